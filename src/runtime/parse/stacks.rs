//! The stacks of rival parses as one graph, whose lowest vertices are the settled stack.

use super::forest::NO_NODE;
use super::settled::Settled;
use crate::runtime::tables::NIL;
use std::cmp::Ordering;

/// The pairs of vertices that are looked at to compare two edges.
const MOST_COMPARED: usize = 32;
/// How many of the older edges of its vertex an edge is compared with.
const MOST_RIVALS: usize = 6;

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

/// Tells whether the stacks of one vertex leave those of another no chance.
///
/// Stacks with the same states have the same futures. In each, the lowest symbol that differs is an
/// item of the outermost rule, and so decides between them.
struct Contest<'a> {
    stacks: &'a Stacks,
    settled: &'a Settled,
    referee: Referee<'a>,
    /// Vertices from this id on may lie on cycles.
    first_here: u32,
    work: usize,
}

impl Stacks {
    /// Works out `is_alone` for the vertices from the id `first` on.
    pub fn mark_alone(&mut self, first: u32, settled: &Settled, referee: Referee<'_>) {
        for index in (first - self.floor) as usize..self.vertices.len() {
            let newest = self.vertices[index].edge as usize;
            if self.edges[newest].older != NIL {
                self.drop_losers(newest, first, settled, referee);
            }
            let edge = self.edges[newest];
            self.vertices[index].is_alone =
                edge.older == NIL && self.vertex(edge.below, settled).is_alone;
        }
    }

    /// Unlinks those of a vertex's edges that cannot win. Repeats inside repeats, or blanks that two
    /// rules can share, would otherwise keep the parses apart until the end of the rule around them.
    fn drop_losers(&mut self, mut own: usize, first: u32, settled: &Settled, referee: Referee<'_>) {
        'edges: while own != NIL as usize {
            let mut before = own;
            for _ in 0..MOST_RIVALS {
                let rival = match self.edges.get(self.edges[before].older as usize) {
                    Some(&rival) => rival,
                    None => break,
                };
                let mut beats = |one: Edge, other: Edge| {
                    let referee = &mut *referee;
                    Contest {
                        stacks: self,
                        settled,
                        referee,
                        first_here: first,
                        work: MOST_COMPARED,
                    }
                    .beats(one.below, other.below, None)
                };
                if beats(self.edges[own], rival) {
                    self.edges[before].older = rival.older;
                } else if beats(rival, self.edges[own]) {
                    self.edges[before].older = rival.older;
                    self.edges[own] = Edge { older: self.edges[own].older, ..rival };
                    continue 'edges;
                } else {
                    before = self.edges[before].older as usize;
                }
            }
            own = self.edges[own].older as usize;
        }
    }

    /// Unlike the later ones, these form no cycle.
    pub fn oldest_edge(&self, id: u32) -> Option<Edge> {
        self.edges_of(id).last()
    }

    pub fn edges_of(&self, id: u32) -> impl Iterator<Item = Edge> + '_ {
        let older = move |edge: &Edge| self.edges.get(edge.older as usize).copied();
        std::iter::successors(self.newest_edge(id), older)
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

impl Contest<'_> {
    /// Whether each stack of `other` loses to one of `one`. `lowest` has the nodes and the ends of
    /// the lowest symbols above them that differ.
    fn beats(&mut self, one: u32, other: u32, lowest: Option<[(u32, u32); 2]>) -> bool {
        if one == other {
            return lowest.map_or(false, |[a, b]| (self.referee)(a, b) == Ordering::Less);
        }
        let stacks = self.stacks;
        let [a, b] = [stacks.vertex(one, self.settled), stacks.vertex(other, self.settled)];
        let is_plain = |id| id < self.first_here || stacks.edges_of(id).nth(1).is_none();
        if a.state != b.state || self.work == 0 || one.min(other) == 0 || !is_plain(one) {
            return false;
        }
        self.work -= 1;
        stacks.edges_of(other).all(|loser| {
            stacks.edges_of(one).take(MOST_RIVALS).any(|winner| {
                let own = Some([(winner.node, a.at), (loser.node, b.at)]).filter(|_| a.at != b.at);
                self.beats(winner.below, loser.below, own.or(lowest))
            })
        })
    }
}
