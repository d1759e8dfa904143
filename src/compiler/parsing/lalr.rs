//! LALR(1) lookahead, as sets that flow along a graph (DeRemer and Pennello 1982).
//!
//! The nodes are the kernel items and the nonterminal transitions. A transition gets FIRST of what
//! follows its nonterminal in each item of the state that it leads to. Those items are the
//! *sources*. Leaving some out tells whether a terminal can come only from them.

use super::lookahead::First;
use super::productions::{Productions, Symbol, TerminalId};
use super::states::{LrItem, State};
use crate::compiler::bits::Bits;
use crate::compiler::graph::Graph;

pub struct Lalr<'a> {
    pub productions: &'a Productions,
    pub states: &'a [State],
    /// The first node of each state, and then their number.
    firsts: Vec<usize>,
    graph: Graph,
    /// About the steps that one `lookahead` takes.
    pub cost: usize,
}

/// A set for each node.
pub struct Lookahead(Vec<Bits>);

impl<'a> Lalr<'a> {
    pub fn new(productions: &'a Productions, states: &'a [State], first: &First<'_>) -> Self {
        let mut firsts = vec![0];
        for (index, state) in states.iter().enumerate() {
            firsts.push(firsts[index] + state.kernel.len() + calls(state).len());
        }
        let mut lalr = Lalr { productions, states, firsts, graph: Graph::new(0, []), cost: 0 };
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
        lalr.cost = lalr.firsts[states.len()] + edges.len();
        lalr.graph = Graph::new(lalr.firsts[states.len()], edges);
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

    pub fn lookahead(&self, first: &First<'_>, is_source: &dyn Fn(LrItem) -> bool) -> Lookahead {
        let reads = Vec::from_iter(self.states.iter().map(|state| {
            let mut set = Bits::default();
            for &item in state.kernel.iter().filter(|&&item| is_source(item)) {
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
        Lookahead(sets)
    }

    /// What can come after the production of `item`, which is in `state`.
    pub fn after<'l>(&self, lookahead: &'l Lookahead, state: usize, item: LrItem) -> &'l Bits {
        &lookahead.0[self.node(state, item)]
    }
}

fn calls(state: &State) -> &[(Symbol, usize)] {
    let others = state.transitions.partition_point(|it| !matches!(it.0, Symbol::Nonterminal(_)));
    &state.transitions[others..]
}
