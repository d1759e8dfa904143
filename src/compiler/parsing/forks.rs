//! The conflicts that a parser's table keeps, each once and with an example.

use super::automaton::Conflict;
use super::lexer::Lexer;
use super::nodes::Nodes;
use super::productions::{Productions, Symbol, TerminalId};
use super::settle::Move;
use super::states::State;
use crate::compiler::graph::Graph;
use crate::compiler::ir::RuleId;
use indexmap::IndexMap;
use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

/// Of a longer example, only the last so many tokens are shown.
const LONGEST_EXAMPLE: usize = 16;
/// The passes over the productions in which their shortest texts are sought.
const MOST_PASSES: usize = 32;

pub struct Fork {
    /// A short text up to the token before which the parser forks, and that token unless it is the
    /// end of the text.
    pub before: Vec<u8>,
    pub token: Option<Vec<u8>>,
    /// The symbols that may go on there, and those that may end.
    pub going_on: Vec<RuleId>,
    pub ending: Vec<RuleId>,
}

pub fn forking_roots(states: &[State], conflicts: &[Conflict], roots: usize) -> Vec<bool> {
    if conflicts.is_empty() {
        return vec![false; roots];
    }
    let edges = states
        .iter()
        .enumerate()
        .flat_map(|(from, it)| it.transitions.iter().map(move |to| (from, to.1)));
    let mut reaching =
        Graph::new(states.len(), edges).reaching(conflicts.iter().map(|it| it.state));
    reaching.truncate(roots);
    reaching
}

/// Those that the first root can reach, the shortest first. Conflicts between the same symbols are
/// one.
pub fn forks(
    nodes: &Nodes<'_>,
    productions: &Productions,
    states: &[State],
    conflicts: &[Conflict],
    lexer: &Lexer,
) -> Vec<Fork> {
    if conflicts.is_empty() {
        return Vec::new();
    }
    let paths = shortest_paths(productions, states);
    let mut conflicts =
        Vec::from_iter(conflicts.iter().filter_map(|it| Some((paths[it.state].as_ref()?, it))));
    conflicts.sort_by_key(|(path, _)| path.len());
    let examples = lexer.dfa.examples();
    let space: &[u8] = if lexer.blanks.contains(b' ') { b" " } else { b"" };
    let owner = |production: usize| nodes.grammar[productions.rule_of(production)].owner;
    let mut forks = IndexMap::new();
    for (path, Conflict { terminal, moves, .. }) in conflicts {
        let mut going_on = BTreeSet::new();
        let mut ending = BTreeSet::new();
        for &one in moves {
            match one {
                Move::Reduce(production) => ending.extend([owner(production)]),
                Move::Take(_, next) => {
                    going_on.extend(states[next].kernel.iter().map(|it| owner(it.production)))
                }
            }
        }
        let text = |terminal: &TerminalId| examples.get(terminal).cloned();
        forks.entry((going_on.clone(), ending.clone())).or_insert_with(|| Fork {
            before: Vec::from_iter(path.iter().filter_map(text)).join(space),
            token: text(terminal),
            going_on: Vec::from_iter(going_on),
            ending: Vec::from_iter(ending),
        });
    }
    forks.into_values().collect()
}

/// For each state that the first root reaches, the last tokens of a short text that leads there.
fn shortest_paths(productions: &Productions, states: &[State]) -> Vec<Option<Vec<TerminalId>>> {
    let mut texts: Vec<Option<Vec<TerminalId>>> = vec![None; productions.nonterminals.len()];
    let extended =
        |texts: &[Option<Vec<TerminalId>>], mut text: Vec<TerminalId>, symbol: Symbol| {
            match symbol {
                Symbol::Terminal(terminal) => text.push(terminal),
                Symbol::Nonterminal(callee) => text.extend(texts[callee.0].as_ref()?),
                Symbol::Gap(_) | Symbol::Enter(_) => {}
            }
            text.drain(..text.len().saturating_sub(LONGEST_EXAMPLE));
            Some(text)
        };
    for _ in 0..MOST_PASSES {
        let mut has_changed = false;
        for production in productions.all.iter().rev() {
            let text =
                production.body.iter().try_fold(Vec::new(), |text, &it| extended(&texts, text, it));
            let known = &mut texts[production.head.0];
            if text
                .as_ref()
                .is_some_and(|text| known.as_ref().is_none_or(|it| text.len() < it.len()))
            {
                *known = text;
                has_changed = true;
            }
        }
        if !has_changed {
            break;
        }
    }
    let mut paths = vec![None; states.len()];
    let mut due = BinaryHeap::from([Reverse((0, 0, Vec::new()))]);
    while let Some(Reverse((_, state, path))) = due.pop() {
        if paths[state].is_none() {
            for &(symbol, next) in
                states[state].transitions.iter().filter(|it| paths[it.1].is_none())
            {
                due.extend(
                    extended(&texts, path.clone(), symbol).map(|it| Reverse((it.len(), next, it))),
                );
            }
            paths[state] = Some(path);
        }
    }
    paths
}
