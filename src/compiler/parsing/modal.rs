//! The lexer of an ANTLR grammar: one token for each stretch of text, in the mode that it has.

use super::lexer::{end_of_text, Accept, Lexed, Lexer, Rows, Sort, BETWEEN, FIRST_READING};
use super::nodes::Nodes;
use super::patterns::{Outcome, Patterns, END_BYTE};
use super::productions::{Gap, Productions, Terminal, TerminalId};
use super::recogniser::{Recogniser, Token};
use crate::compiler::ir::{Antlr, Effect, RuleId, TokenId};
use crate::compiler::machines::budget::Built;
use crate::compiler::machines::classes::ByteClasses;
use crate::format::{Blanks, COMMANDS, PLAIN, SKIPPED};
use rustc_hash::FxHashMap;

impl Lexer {
    pub fn modal(
        nodes: &Nodes<'_>,
        productions: &Productions,
        antlr: &Antlr,
        patterns: &Patterns,
    ) -> Built<Lexer> {
        let dfa = recogniser(nodes, productions, antlr, patterns);
        let reachable = dfa.reachable();
        let pattern = |state: usize| match patterns.outcome(state)? {
            Outcome::Pattern(index) => Some(&antlr.patterns[index]),
            Outcome::TooDeep => None,
        };
        let accept = |state: usize| {
            let outcome = patterns.outcome(state);
            let own = dfa.tokens(state).iter().map(|token| (Lexed::Terminal(token.0), token.1));
            let mark = match pattern(state).map(|it| (it.effect, &it.changes[..])) {
                Some((Effect::Skip, [])) => SKIPPED,
                Some((Effect::Token(_), [])) => PLAIN,
                None if outcome.is_none() => PLAIN,
                _ => COMMANDS,
            };
            Accept { tokens: own.collect(), next: None, mark, reachable: Vec::new(), outcome }
        };
        let step = |state: usize, byte: u8| {
            dfa.next(state, Some(byte))
                .filter(|_| byte != END_BYTE)
                .map(|it| Ok(FIRST_READING + it))
        };
        let add_start = |rows: &mut Rows, start: Option<usize>| {
            // A rule that matches the empty text only counts if it changes the mode.
            let empty = start.filter(|&it| pattern(it).is_some_and(|it| !it.changes.is_empty()));
            rows.add(end_of_text(), |byte| match byte {
                END_BYTE => empty.map(|start| Err(accept(start))),
                _ => step(start?, byte),
            });
        };
        let mut rows = Rows::new(ByteClasses::by_key(|byte| {
            (dfa.table.columns[usize::from(byte)], byte == END_BYTE)
        }));
        (0..FIRST_READING).for_each(|_| add_start(&mut rows, patterns.starts[0]));
        for (state, reachable) in reachable.iter().enumerate() {
            let at_end =
                dfa.next(state, Some(END_BYTE)).filter(|&it| patterns.outcome(it).is_some());
            let reachable = reachable.iter().copied().map(Lexed::Terminal).collect();
            rows.add(Accept { reachable, ..accept(at_end.unwrap_or(state)) }, |byte| {
                step(state, byte).or_else(|| patterns.outcome(state).map(|_| Err(accept(state))))
            });
        }
        patterns.starts[1..].iter().for_each(|&start| add_start(&mut rows, start));
        let later = (FIRST_READING + reachable.len()..).take(antlr.modes - 1);
        let starts = Vec::from_iter([BETWEEN].into_iter().chain(later));
        let reading = (0..reachable.len()).map(|it| starts[pattern(it).map_or(0, |it| it.mode)]);
        let betweens = [BETWEEN; FIRST_READING].into_iter().chain(reading);
        let betweens = betweens.chain(starts[1..].iter().copied()).collect();
        let (table, accepts) = rows.pack()?;
        Ok(Lexer {
            table,
            accepts,
            dfa,
            meanings: Vec::new(),
            blanks: Blanks(0),
            tested_gaps: vec![Gap::Untested],
            has_plain_gaps: true,
            sort: Sort::Modal { starts, betweens },
        })
    }
}

/// `patterns`, with the terminals of `productions` as its verdicts.
fn recogniser(
    nodes: &Nodes<'_>,
    productions: &Productions,
    antlr: &Antlr,
    patterns: &Patterns,
) -> Recogniser {
    let mut by_rule = FxHashMap::<RuleId, Vec<Token>>::default();
    for (id, terminal) in productions.terminals.iter().enumerate() {
        let members = match *terminal {
            Terminal::Rule { rule, .. } => vec![rule],
            Terminal::Set { rule, .. } => nodes.grammar[rule].callees().collect(),
            Terminal::End | Terminal::Item(_) => Vec::new(),
        };
        for (alternative, member) in members.into_iter().enumerate() {
            let tokens = by_rule.entry(member).or_default();
            tokens.push((TerminalId(id), alternative));
            tokens.dedup_by_key(|token| token.0);
        }
    }
    let tokens = |token: TokenId| by_rule.get(&antlr.tokens[token.0].rule).cloned();
    patterns.recogniser(antlr, |token| tokens(token).unwrap_or_default())
}
