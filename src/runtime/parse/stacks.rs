//! The stacks of rival parses as one graph, whose lowest vertices are the settled stack.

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

#[derive(Default)]
pub(super) struct Stacks {
    /// Ids below this are places on the settled stack, and the others are in `vertices`.
    pub floor: u32,
    pub vertices: Vec<Vertex>,
    pub edges: Vec<Edge>,
}

impl Stacks {
    /// Works out `is_alone` for the vertices from the id `first` on.
    pub fn mark_alone(&mut self, first: u32, settled: &Settled) {
        for index in (first - self.floor) as usize..self.vertices.len() {
            self.drop_losers(index, settled);
            let edge = self.edges[self.vertices[index].edge as usize];
            self.vertices[index].is_alone =
                edge.older == NIL && self.vertex(edge.below, settled).is_alone;
        }
    }

    /// Unlinks the newer or older of neighbouring edges where it cannot win. Blanks that two rules
    /// can share would otherwise keep the parses apart until the end of the rule around them.
    fn drop_losers(&mut self, index: usize, settled: &Settled) {
        let mut kept = self.vertices[index].edge as usize;
        while let Some(&older) = self.edges.get(self.edges[kept].older as usize) {
            match self.compare_stacks(self.edges[kept].below, older.below, settled) {
                Ordering::Greater => self.edges[kept].older = older.older,
                Ordering::Less => self.edges[kept] = older,
                Ordering::Equal => kept = self.edges[kept].older as usize,
            }
        }
    }

    /// Stacks with the same states have the same futures. In each, the lowest symbol that differs
    /// is an item of the outermost rule, so the stack where that takes more wins. Others are
    /// `Equal`.
    fn compare_stacks(&self, mut one: u32, mut other: u32, settled: &Settled) -> Ordering {
        let mut order = Ordering::Equal;
        for _ in 0..MOST_COMPARED {
            if one == other {
                return order;
            }
            let (a, b) = (self.vertex(one, settled), self.vertex(other, settled));
            match (self.only_below(one, a), self.only_below(other, b)) {
                (Some(below_one), Some(below_other)) if a.state == b.state => {
                    order = a.at.cmp(&b.at).then(order);
                    one = below_one;
                    other = below_other;
                }
                _ => break,
            }
        }
        Ordering::Equal
    }

    fn only_below(&self, id: u32, vertex: Vertex) -> Option<u32> {
        match self.edges.get(vertex.edge as usize) {
            Some(edge) => Some(edge.below).filter(|_| edge.older == NIL),
            None => id.checked_sub(1),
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
