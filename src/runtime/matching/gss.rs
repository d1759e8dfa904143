//! A graph-structured stack (GSS; Tomita 1985): many stacks, with what they share kept once. All
//! the calls of one automaton at one position share a vertex, which makes left recursion finite.

use super::seen::Seen;
use crate::runtime::tables::{keep_room, Cause, ErrorKind, NIL};

/// The steps allowed for any text, and in addition for each of its bytes.
const WORK: u64 = 200_000_000;
const WORK_PER_BYTE: u64 = 1_000;
const TOO_AMBIGUOUS: Cause = Cause(
    ErrorKind::WorkLimit,
    "is too ambiguous here: it needs more than the limit of 200 million steps, plus 1,000 a byte",
);
/// The most edges, or nodes of a forest, held at once: about 1 GB.
pub const MOST_EDGES: usize = 1 << 25;
pub const TOO_MANY_EDGES: Cause = Cause(
    ErrorKind::MemoryLimit,
    "needs more than the limit of about 1 GB of memory for a text this long",
);

/// The steps that are left for a text. An ambiguous one can take a cubic number.
pub struct Steps(u64);

impl Steps {
    pub fn new() -> Steps {
        Steps(WORK)
    }

    pub fn earn(&mut self, bytes: usize) {
        self.0 += WORK_PER_BYTE * bytes as u64;
    }

    #[inline]
    pub fn spend(&mut self, steps: u64) -> Result<(), Cause> {
        self.0 = self.0.checked_sub(steps).ok_or(TOO_AMBIGUOUS)?;
        Ok(())
    }
}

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
