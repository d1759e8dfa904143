//! The stacks of rival parses as one graph, whose lowest vertices are the settled stack.

use super::forest::NO_NODE;
use super::settled::Settled;
use crate::runtime::tables::NIL;
use std::cmp::Ordering;

/// Two stacks are compared down to this depth.
const MOST_COMPARED: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Vertex {
    pub state: u32,
    pub at: u32,
    /// The newest of its edges, and of the reductions that wait here.
    pub edge: u32,
    pub waiting: u32,
    /// Whether just one stack leads to it. This is known once it can get no more edges.
    pub is_alone: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub below: u32,
    pub node: u32,
    pub older: u32,
}

/// Given the SPPF nodes of one symbol from one position, each with its end: which wins, as `Less`.
pub(super) type Referee<'a> = &'a mut dyn FnMut((u32, u32), (u32, u32)) -> Ordering;

#[derive(Default)]
pub(super) struct Stacks {
    /// Ids below this are places on the settled stack, and the others are in `vertices`.
    pub floor: u32,
    pub vertices: Vec<Vertex>,
    pub edges: Vec<Edge>,
}

impl Stacks {
    /// Works out `is_alone` for the vertices from the id `first` on.
    pub fn mark_alone(&mut self, first: u32, settled: &Settled, referee: Referee<'_>) {
        for index in (first - self.floor) as usize..self.vertices.len() {
            self.drop_losers(index, settled, referee);
            let edge = self.edges[self.vertices[index].edge as usize];
            self.vertices[index].is_alone =
                edge.older == NIL && self.vertex(edge.below, settled).is_alone;
        }
    }

    /// Unlinks the newer or older of neighbouring edges where it cannot win. Blanks that two rules
    /// can share would otherwise keep the parses apart until the end of the rule around them.
    fn drop_losers(&mut self, index: usize, settled: &Settled, referee: Referee<'_>) {
        let mut kept = self.vertices[index].edge as usize;
        while let Some(&older) = self.edges.get(self.edges[kept].older as usize) {
            let lowest = self.lowest_difference(self.edges[kept].below, older.below, settled);
            match lowest.map_or(Ordering::Equal, |[one, other]| referee(one, other)) {
                Ordering::Less => self.edges[kept].older = older.older,
                Ordering::Greater => self.edges[kept] = older,
                Ordering::Equal => kept = self.edges[kept].older as usize,
            }
        }
    }

    /// Stacks with the same states have the same futures. In each, the lowest symbol that differs
    /// is an item of the outermost rule, and so decides between them. This gives its node and end.
    fn lowest_difference(
        &self,
        mut one: u32,
        mut other: u32,
        settled: &Settled,
    ) -> Option<[(u32, u32); 2]> {
        let mut lowest = None;
        for _ in 0..MOST_COMPARED {
            if one == other {
                return lowest;
            }
            let [a, b] = [self.vertex(one, settled), self.vertex(other, settled)];
            let edge_a = self.newest_edge(one).filter(|edge| edge.older == NIL)?;
            let edge_b = self.newest_edge(other).filter(|edge| edge.older == NIL)?;
            if a.state != b.state {
                break;
            }
            if a.at != b.at {
                lowest = Some([(edge_a.node, a.at), (edge_b.node, b.at)]);
            }
            one = edge_a.below;
            other = edge_b.below;
        }
        None
    }

    /// Unlike the later ones, these form no cycle.
    pub fn oldest_edge(&self, id: u32) -> Option<Edge> {
        let older = |edge: &Edge| self.edges.get(edge.older as usize).copied();
        std::iter::successors(self.newest_edge(id), older).last()
    }

    fn newest_edge(&self, id: u32) -> Option<Edge> {
        match id.checked_sub(self.floor) {
            Some(index) => self.edges.get(self.vertices[index as usize].edge as usize).copied(),
            None => id.checked_sub(1).map(|below| Edge { below, node: NO_NODE, older: NIL }),
        }
    }

    #[inline]
    pub fn vertex(&self, id: u32, settled: &Settled) -> Vertex {
        match id.checked_sub(self.floor) {
            Some(index) => self.vertices[index as usize],
            None => {
                let state = settled.stack[id as usize].state;
                let at = settled.stack[id as usize + 1].from;
                Vertex { state, at, edge: NIL, waiting: NIL, is_alone: true }
            }
        }
    }
}
