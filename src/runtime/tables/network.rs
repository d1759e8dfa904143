//! One automaton per rule in a shared table, with edges that call other automata.

use super::numbers::Numbers;
use crate::format::Label;

/// The end of a linked list.
pub const NIL: u32 = u32::MAX;

pub struct Network {
    pub labels: &'static [Label<u32>],
    /// Where each state's edges start.
    pub first_edge: Numbers,
    /// A label and a target state for each edge. A `Jump` has its rule's entry as its target.
    pub pairs: Numbers,
    /// The first state of each rule's automaton.
    pub entries: Numbers,
}

impl Network {
    #[inline(always)]
    pub fn edges(&self, state: u32) -> impl Iterator<Item = (Label<u32>, u32)> + '_ {
        self.first_edge.range(state).map(move |edge| {
            (self.labels[self.pairs.get(2 * edge) as usize], self.pairs.get(2 * edge + 1))
        })
    }
}
