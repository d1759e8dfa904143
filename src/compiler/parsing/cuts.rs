//! How a grammar's texts are cut into tokens, for the search for an ambiguous one.

use super::lexer::{Lexed, Lexer};
use super::nodes::{Nodes, Tokens, View};
use super::patterns::{Outcome, Patterns};
use super::productions::TerminalId;
use super::recogniser::Recogniser;
use crate::compiler::ir::facts::Facts;
use crate::compiler::ir::{Antlr, Effect, Grammar, ModeChange, Pattern, PerRule, TokenId};
use crate::compiler::network::{alphabet::Alphabet, rules};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

/// Whether each rule would be a token under `%longest-match`.
pub fn token_rules(grammar: &Grammar, facts: &Facts) -> PerRule<bool> {
    let nodes = Nodes::new(grammar, facts, &rules::build(grammar, facts, Alphabet::Tables));
    let view = View { is_shown: true, is_open: false };
    PerRule(grammar.rule_ids().map(|rule| nodes.is_token(rule, view, Tokens::Longest)).collect())
}

impl Lexer {
    /// Whether, under `%longest-match`, none of the tokens that end at `cuts` gives way to a longer
    /// one or to a comment.
    pub fn cuts_at(&self, text: &[u8], cuts: &[usize]) -> bool {
        let starts = std::iter::once(&0).chain(cuts);
        starts.zip(cuts).all(|(&after, &end)| {
            let start = (after..end).find(|&at| !self.blanks.contains(text[at])).unwrap_or(after);
            let states = text[start..].iter().scan(0, |state, &byte| {
                *state = self.dfa.next(*state, Some(byte))?;
                Some(*state)
            });
            (start + 1..).zip(states).all(|(at, state)| {
                self.dfa.tokens(state).iter().all(|token| {
                    at < end || at == end && self.meanings[token.0 .0] != Some(Lexed::Skipped)
                })
            })
        })
    }
}

/// A shortest text for each of ANTLR's tokens. Its lexer gives a text one type, so that one text
/// can stand for them all.
pub struct TokenTexts<'a> {
    antlr: &'a Antlr,
    patterns: Patterns,
    /// Its terminals are the token types.
    dfa: Recogniser,
    texts: BTreeMap<TerminalId, Vec<u8>>,
}

impl<'a> TokenTexts<'a> {
    pub fn of(grammar: &'a Grammar) -> Option<Self> {
        let antlr = grammar.antlr.as_ref()?;
        let patterns = Patterns::build(grammar, antlr).ok()?;
        let dfa = patterns.recogniser(antlr, |token| vec![(TerminalId(token.0), 0)]);
        let mut texts = dfa.examples();
        // Two modes may have one text.
        let mut seen = FxHashSet::default();
        texts.retain(|_, text| seen.insert(text.clone()));
        Some(TokenTexts { antlr, patterns, dfa, texts })
    }

    pub fn of_token(&self, token: TokenId) -> Option<&str> {
        std::str::from_utf8(self.texts.get(&TerminalId(token.0))?).ok()
    }

    /// Whether the lexer reads a token up to each of `cuts`, and that of whose text it is.
    pub fn cuts_at(&self, text: &[u8], cuts: &[usize]) -> bool {
        let mut modes = vec![0];
        let mut ends = Vec::new();
        let mut start = 0;
        while let Some((pattern, len)) =
            modes.last().and_then(|&it| self.longest(it, &text[start..]))
        {
            if let Effect::Token(token) = pattern.effect {
                let is_own = self
                    .texts
                    .get(&TerminalId(token.0))
                    .is_some_and(|it| *it == text[start..][..len]);
                ends.extend(is_own.then_some(start + len));
            }
            for change in &pattern.changes {
                match *change {
                    ModeChange::Push(mode) => modes.push(mode),
                    ModeChange::Set(mode) => modes.last_mut().into_iter().for_each(|it| *it = mode),
                    ModeChange::Pop => drop(modes.pop()),
                }
            }
            start += len;
        }
        start == text.len() && ends == cuts
    }

    fn longest(&self, mode: usize, text: &[u8]) -> Option<(&Pattern, usize)> {
        let states = text.iter().scan(self.patterns.starts[mode]?, |state, &byte| {
            *state = self.dfa.next(*state, Some(byte))?;
            Some(*state)
        });
        let ended =
            states.zip(1..).filter_map(|(state, len)| match self.patterns.outcome(state)? {
                Outcome::Pattern(index) => Some((&self.antlr.patterns[index], len)),
                Outcome::TooDeep => None,
            });
        ended.last()
    }
}
