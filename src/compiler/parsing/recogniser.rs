//! A DFA that tells which tokens a text is, and what the lexer needs to know about its states.

use super::nodes::{as_typed, Kind, Nodes, Role};
use super::productions::{Terminal, TerminalId};
use crate::compiler::bits::Bits;
use crate::compiler::graph::Graph;
use crate::compiler::ir::Item;
use crate::compiler::machines::budget::{Budget, Built};
use crate::compiler::machines::dfa;
use crate::compiler::machines::subsets::PreparedNetwork;
use crate::compiler::machines::table::{legibility, Cell, Table, TableState};
use crate::compiler::network::alphabet::Alphabet;
use crate::compiler::network::automaton::Label;
use crate::compiler::network::Network;
use crate::format::Neighbour;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};

/// The end of the text, in a set of bytes.
pub const END: usize = 256;
const LONGEST_EXAMPLE: usize = 40;

/// A terminal, and the earliest of its alternatives that matches.
pub type Token = (TerminalId, usize);

/// The node that a token leaves, if any.
pub fn kind_of(nodes: &Nodes<'_>, terminal: &Terminal, alternative: usize) -> Option<Kind> {
    match *terminal {
        Terminal::End => None,
        Terminal::Item(ref item) => {
            nodes.is_counted(item).then(|| Kind::of(Role::Lifted, as_typed()))
        }
        Terminal::Rule { rule, is_shown } => nodes.token_kind(rule, is_shown, alternative),
        // All its members must leave a record, or none.
        Terminal::Set { rule, view } => (nodes.kind(rule, view.is_shown, alternative, as_typed()))
            .or(Some(Kind::of(Role::Lifted, as_typed()))),
    }
}

/// The node of the member of a set, which lies below that of the set.
pub fn member_kind(nodes: &Nodes<'_>, terminal: &Terminal, alternative: usize) -> Option<Kind> {
    let Terminal::Set { rule, view } = *terminal else { return None };
    let alternative = &nodes.grammar[rule].alternatives[alternative];
    let member = alternative.callees().next()?;
    nodes.token_kind(member, true, 0).filter(|_| nodes.view(view, alternative, member).is_shown)
}

/// How many of its alternatives a token must tell apart.
pub fn alternatives_told(nodes: &Nodes<'_>, terminal: &Terminal) -> usize {
    match *terminal {
        Terminal::Rule { rule, is_shown } if is_shown || nodes.facts.translates[rule] => {
            nodes.written(rule).len()
        }
        Terminal::Set { rule, .. } => nodes.written(rule).len(),
        _ => 1,
    }
}

/// A minimal DFA whose verdicts are sets of tokens.
pub struct Recogniser {
    pub table: Table,
    pub verdicts: Vec<Vec<Token>>,
    /// One for each of ANTLR's modes, or else just the first state.
    pub starts: Vec<usize>,
}

impl Recogniser {
    pub fn build(
        nodes: &Nodes<'_>,
        terminals: &[Terminal],
        budget: fn(&Network) -> Budget,
    ) -> Built<Recogniser> {
        let mut network = nodes.gapless.clone();
        let start = network.automaton.add_state();
        // For each path: whether it makes a token of its terminal, and the alternative that it
        // tells.
        let mut paths: Vec<(TerminalId, bool, usize)> = Vec::new();
        let mut add = |items: &[Item], path| {
            let automaton = &mut network.automaton;
            let last = items.iter().fold(start, |at, item| {
                Alphabet::Tables.add_item(nodes.grammar, automaton, at, item)
            });
            automaton.add_edge(last, Label::Finish(paths.len() as u32), last);
            paths.push(path);
        };
        for (id, terminal) in terminals.iter().enumerate() {
            let id = TerminalId(id);
            match *terminal {
                Terminal::End | Terminal::Set { .. } => {}
                Terminal::Item(ref item) => add(std::slice::from_ref(item), (id, true, 0)),
                Terminal::Rule { rule, .. } if nodes.nests[rule] => {}
                Terminal::Rule { rule, .. } => {
                    let written = nodes.written(rule);
                    let is_narrowed = nodes.narrowed(rule).is_some();
                    let told = alternatives_told(nodes, terminal);
                    if is_narrowed || told == 1 {
                        add(&[Item::Call(rule)], (id, true, told - 1));
                    }
                    for (index, alternative) in written.iter().enumerate().filter(|_| told > 1) {
                        add(&alternative.items, (id, !is_narrowed, index));
                    }
                }
            }
        }
        let mut verdicts = IndexSet::<_, FxBuildHasher>::from_iter([Vec::new()]);
        let combine = |ended: &[u32]| {
            let mut ended: Vec<_> = ended.iter().map(|&path| paths[path as usize]).collect();
            ended.sort_unstable_by_key(|&(terminal, _, alternative)| (terminal, alternative));
            let made =
                ended.chunk_by(|a, b| a.0 == b.0).filter(|same| same.iter().any(|path| path.1));
            Some(verdicts.insert_full(made.map(|same| (same[0].0, same[0].2)).collect()).0 as u32)
        };
        let mut budget = budget(&network);
        let prepared = PreparedNetwork::new(&network, &[]);
        let table =
            dfa::Builder::new(&prepared).build_with(start, usize::MAX, &mut budget, combine)?.table;
        Ok(Recogniser { table, verdicts: Vec::from_iter(verdicts), starts: vec![0] })
    }

    pub fn tokens(&self, state: usize) -> &[Token] {
        match self.table.cell(TableState(state), None) {
            Some(Cell::Verdict(verdict)) => &self.verdicts[verdict as usize],
            _ => &[],
        }
    }

    pub fn next(&self, state: usize, byte: Option<u8>) -> Option<usize> {
        let Cell::State(next) = self.table.cell(TableState(state), byte)? else { return None };
        Some(next.0)
    }

    /// Each as (from, column, to).
    fn edges(&self) -> impl Iterator<Item = (usize, usize, usize)> + '_ {
        self.table.rows.iter().enumerate().flat_map(|(from, row)| {
            row.iter().filter_map(move |&(column, cell)| match cell {
                Cell::State(to) => Some((from, column, to.0)),
                _ => None,
            })
        })
    }

    /// For each terminal, the bytes that start it.
    pub fn first_bytes(&self, terminals: usize) -> Vec<Bits> {
        let mut by_state = vec![Bits::default(); self.table.rows.len()];
        for byte in 0..=u8::MAX {
            self.next(0, Some(byte))
                .into_iter()
                .for_each(|state| by_state[state].unite(&Bits::only(byte.into())));
        }
        Graph::new(by_state.len(), self.edges().map(|edge| (edge.2, edge.0)))
            .gather(&mut by_state, Bits::unite);
        let mut first_bytes = vec![Bits::default(); terminals];
        first_bytes[TerminalId::END.0] = Bits::only(END);
        for (state, bytes) in by_state.iter().enumerate() {
            self.tokens(state).iter().for_each(|token| first_bytes[token.0 .0].unite(bytes));
        }
        first_bytes
    }

    /// For each state, the terminals that it has read or can lead to.
    pub fn reachable(&self) -> Vec<Vec<TerminalId>> {
        let own = |state| self.tokens(state).iter().map(|token| token.0).collect();
        let mut reachable: Vec<Vec<TerminalId>> = (0..self.table.rows.len()).map(own).collect();
        let mut edges = Vec::from_iter(self.edges().map(|edge| (edge.0, edge.2)));
        edges.sort_unstable();
        edges.dedup();
        Graph::new(reachable.len(), edges).gather(&mut reachable, |all, more| {
            all.extend(more);
            all.sort();
            all.dedup();
        });
        reachable
    }

    pub fn has_read(&self, state: usize, terminal: TerminalId) -> bool {
        self.tokens(state).iter().any(|token| token.0 == terminal)
    }

    /// For each terminal, a shortest text of it.
    pub fn examples(&self) -> BTreeMap<TerminalId, Vec<u8>> {
        let mut bytes = self.table.typical_bytes();
        bytes.sort_by_key(|&byte| Reverse(legibility(byte)));
        let mut examples = BTreeMap::new();
        let mut is_seen = vec![false; self.table.rows.len()];
        let mut due = VecDeque::from_iter(self.starts.iter().map(|&start| (start, Vec::new())));
        while let Some((state, text)) = due.pop_front() {
            for &byte in &bytes {
                let Some(next) = self.next(state, Some(byte)) else { continue };
                if !std::mem::replace(&mut is_seen[next], true) {
                    let text = [&text[..text.len().min(LONGEST_EXAMPLE)], &[byte]].concat();
                    for token in self.tokens(next) {
                        examples.entry(token.0).or_insert_with(|| text.clone());
                    }
                    due.push_back((next, text));
                }
            }
        }
        examples
    }

    /// For each state and kind of byte, whether such a byte leads to it.
    pub fn behind(&self) -> Vec<[bool; 3]> {
        let mut of_column = vec![Vec::new(); self.table.end];
        for byte in 0..=u8::MAX {
            let kinds = &mut of_column[usize::from(self.table.columns[usize::from(byte)])];
            kinds.extend(Some(Neighbour::of(byte)).filter(|kind| !kinds.contains(kind)));
        }
        let mut behind = vec![[false; 3]; self.table.rows.len()];
        for (_, column, to) in self.edges() {
            of_column[column].iter().for_each(|&kind| behind[to][kind as usize] = true);
        }
        behind
    }
}
