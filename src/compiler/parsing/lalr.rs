//! LALR(1) lookahead, as sets that flow along a graph (DeRemer and Pennello 1982).
//!
//! The nodes are the kernel items and the nonterminal transitions. A transition gets FIRST of what
//! follows its nonterminal in each item of the state that it leads to. Those items are the
//! *sources*. A walk back along the graph finds those of one terminal.

use super::lookahead::First;
use super::productions::{Productions, Symbol, TerminalId};
use super::states::{LrItem, State};
use crate::compiler::bits::Bits;
use crate::compiler::graph::Graph;
use crate::compiler::machines::budget::Work;
use rustc_hash::FxHashSet;

pub struct Lalr<'a> {
    pub productions: &'a Productions,
    pub states: &'a [State],
    /// The first node of each state, and then their number.
    firsts: Vec<usize>,
    graph: Graph,
    /// For each node.
    lookahead: Vec<Bits>,
}

/// The nodes that are known to lead to no source of some sort.
#[derive(Default)]
pub struct Cleared(FxHashSet<usize>);

impl<'a> Lalr<'a> {
    pub fn new(productions: &'a Productions, states: &'a [State], first: &First<'_>) -> Self {
        let mut firsts = vec![0];
        for (index, state) in states.iter().enumerate() {
            firsts.push(firsts[index] + state.kernel.len() + calls(state).len());
        }
        let mut lalr =
            Lalr { productions, states, firsts, graph: Graph::new(0, []), lookahead: Vec::new() };
        let mut edges = Vec::new();
        for (index, state) in states.iter().enumerate() {
            for item in state.items(productions) {
                let Some((&symbol, rest)) = item.rest(productions).split_first() else { continue };
                let own = lalr.node(index, item);
                let next =
                    state.after(symbol).filter(|&next| states[next].default_reduction().is_none());
                edges.extend(next.map(|next| (lalr.node(next, item.advanced()), own)));
                if matches!(symbol, Symbol::Nonterminal(_)) && first.can_vanish(rest) {
                    edges.push((lalr.call_node(index, symbol), own));
                }
            }
        }
        lalr.graph = Graph::new(lalr.firsts[states.len()], edges);
        lalr.lookahead = lalr.propagate(first);
        lalr
    }

    fn node(&self, state: usize, item: LrItem) -> usize {
        match self.states[state].kernel.binary_search(&item) {
            Ok(place) => self.firsts[state] + place,
            Err(_) => self
                .call_node(state, Symbol::Nonterminal(self.productions.all[item.production].head)),
        }
    }

    /// They are counted from the end, as the nonterminals are the last transitions.
    fn call_node(&self, state: usize, symbol: Symbol) -> usize {
        let own = &self.states[state];
        self.firsts[state + 1] - (own.transitions.len() - own.place_of(symbol).unwrap_or(0))
    }

    fn propagate(&self, first: &First<'_>) -> Vec<Bits> {
        let reads = Vec::from_iter(self.states.iter().map(|state| {
            let mut set = Bits::default();
            for item in &state.kernel {
                set.unite(&first.of(item.rest(self.productions)));
            }
            set
        }));
        let mut sets = vec![Bits::default(); self.firsts[self.states.len()]];
        for (index, state) in self.states.iter().enumerate() {
            for &(symbol, next) in calls(state) {
                sets[self.call_node(index, symbol)].clone_from(&reads[next]);
            }
        }
        (0..self.productions.roots)
            .for_each(|root| sets[self.firsts[root]] = Bits::only(TerminalId::END.0));
        self.graph.gather(&mut sets, Bits::unite);
        sets
    }

    /// What can come after the production of `item`, which is in `state`.
    pub fn after(&self, state: usize, item: LrItem) -> &Bits {
        &self.lookahead[self.node(state, item)]
    }

    /// Whether `terminal` can come after that production from an item that `gives` it, or it takes
    /// too long to tell.
    pub fn has_source(
        &self,
        (state, item): (usize, LrItem),
        terminal: TerminalId,
        gives: &dyn Fn(LrItem) -> bool,
        cleared: &mut Cleared,
        work: &mut Work,
    ) -> bool {
        let mut seen = FxHashSet::default();
        let mut due = vec![self.node(state, item)];
        while let Some(node) = due.pop() {
            let is_open = self.lookahead[node].contains(terminal.0) && !cleared.0.contains(&node);
            if work.spend(1).is_err() {
                return true;
            } else if is_open && seen.insert(node) {
                let state = self.firsts.partition_point(|&first| first <= node) - 1;
                let call =
                    calls(&self.states[state]).iter().nth_back(self.firsts[state + 1] - 1 - node);
                let is_source = match call {
                    Some(&(_, next)) => self.states[next].kernel.iter().any(|&it| gives(it)),
                    None => state < self.productions.roots,
                };
                if is_source {
                    return true;
                }
                due.extend(self.graph.successors(node));
            }
        }
        cleared.0.extend(seen);
        false
    }
}

fn calls(state: &State) -> &[(Symbol, usize)] {
    let others = state.transitions.partition_point(|it| !matches!(it.0, Symbol::Nonterminal(_)));
    &state.transitions[others..]
}
