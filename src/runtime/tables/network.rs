//! One automaton per symbol in a shared table, with edges that call other automata.

use super::numbers::Numbers;

pub type Label = crate::format::Label<u32>;

pub struct Network {
    pub labels: &'static [Label],
    /// Where each state's edges start.
    pub first_edge: Numbers,
    /// A label and a target state for each edge. A tail call is a `Skip`.
    pub edges: Numbers,
    /// The first state of each automaton.
    pub entries: Numbers,
}

impl Network {
    pub const NONE: Network = Network {
        labels: &[],
        first_edge: Numbers::Plain(&[]),
        edges: Numbers::Plain(&[]),
        entries: Numbers::Plain(&[]),
    };

    #[inline(always)]
    pub fn edges(&self, state: u32) -> impl Iterator<Item = (Label, u32)> + '_ {
        self.first_edge.range(state).map(move |edge| {
            (self.labels[self.edges.get(2 * edge) as usize], self.edges.get(2 * edge + 1))
        })
    }
}

/// The end of a linked list.
pub const NIL: u32 = u32::MAX;
