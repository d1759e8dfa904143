//! A graph-structured stack (GSS; Tomita 1985): many stacks, with what they share kept once. All
//! the calls of one automaton at one position share a vertex, which makes left recursion finite.

use crate::runtime::tables::{keep_room, Cause, NIL};
use crate::runtime::work::{Seen, MOST_EDGES, TOO_MANY_EDGES};

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct Vertex(pub u32);

#[derive(Clone, Copy)]
pub struct EdgeId(pub u32);

/// Vertices, each with a `Label` and a list of the `Edge`s that lead down from it.
pub struct Gss<Label, Edge> {
    /// Each with its newest edge.
    vertices: Vec<(Label, EdgeId)>,
    /// Each with the one before it in its vertex's list.
    edges: Vec<(Edge, EdgeId)>,
    /// The vertices of the current level, which is what one position of the text adds.
    level: Seen,
}

/// How many vertices and edges there were before a level.
#[derive(Clone, Copy, Default)]
pub struct LevelStart {
    pub vertices: u32,
    pub edges: u32,
}

impl<Label, Edge: Copy> Gss<Label, Edge> {
    pub fn new() -> Self {
        Gss { vertices: Vec::new(), edges: Vec::new(), level: Seen::default() }
    }

    #[inline]
    pub fn next_level(&mut self) -> LevelStart {
        self.level.clear();
        LevelStart { vertices: self.vertices.len() as u32, edges: self.edge_count() }
    }

    /// Forgets the levels from `start` on. That is sound since a level adds edges only to its own
    /// vertices.
    pub fn rewind(&mut self, start: LevelStart) {
        self.level.clear();
        self.vertices.truncate(start.vertices as usize);
        self.edges.truncate(start.edges as usize);
    }

    /// This level's vertex for `automaton` in `mode`, and whether it is new.
    #[inline]
    pub fn vertex_for(&mut self, automaton: u32, mode: u32, label: Label) -> (Vertex, bool) {
        let fresh = self.vertices.len() as u32;
        match self.level.get_or_insert(automaton, mode, fresh) {
            Some(known) => (Vertex(known), false),
            None => (self.add_vertex(label), true),
        }
    }

    /// A vertex that `vertex_for` will not find.
    #[inline]
    pub fn add_vertex(&mut self, label: Label) -> Vertex {
        self.vertices.push((label, EdgeId(NIL)));
        Vertex(self.vertices.len() as u32 - 1)
    }

    /// Whether there is room for some more vertices and edges.
    #[inline]
    pub fn check_room(&mut self) -> Result<(), Cause> {
        if self.edges.len() > MOST_EDGES {
            return Err(TOO_MANY_EDGES);
        }
        keep_room(&mut self.vertices).and_then(|()| keep_room(&mut self.edges))
    }

    #[inline]
    pub fn edges_of(&self, vertex: Vertex) -> impl Iterator<Item = Edge> + '_ {
        let newest = self.edge(self.newest_edge(vertex));
        std::iter::successors(newest, move |&(_, before)| self.edge(before)).map(|(edge, _)| edge)
    }

    #[inline]
    pub fn label(&mut self, vertex: Vertex) -> &mut Label {
        &mut self.vertices[vertex.0 as usize].0
    }

    #[inline]
    pub fn add_edge(&mut self, vertex: Vertex, edge: Edge) {
        let newest = EdgeId(self.edge_count());
        let before = std::mem::replace(&mut self.vertices[vertex.0 as usize].1, newest);
        self.edges.push((edge, before));
    }

    #[inline]
    pub fn newest_edge(&self, vertex: Vertex) -> EdgeId {
        self.vertices[vertex.0 as usize].1
    }

    /// An edge, and the one before it in its vertex's list.
    #[inline]
    pub fn edge(&self, edge: EdgeId) -> Option<(Edge, EdgeId)> {
        self.edges.get(edge.0 as usize).copied()
    }

    #[inline]
    pub fn edge_count(&self) -> u32 {
        self.edges.len() as u32
    }
}
