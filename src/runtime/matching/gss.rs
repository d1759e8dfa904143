//! A graph-structured stack, after Tomita: the stacks of many threads, with what they share
//! kept once. Calls of one automaton at one position share a frame, which makes left
//! recursion finite.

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

/// Frames, each with a `Note` and a list of the `Caller`s that wait for it to return.
pub struct Gss<Note, Caller> {
    /// Each with its newest edge.
    frames: Vec<(Note, u32)>,
    /// Each with the one before it in its frame's list.
    edges: Vec<(Caller, u32)>,
    /// The frames of the current position.
    opened: Seen,
}

/// How many frames and edges there were at the start of a position.
#[derive(Clone, Copy, Default)]
pub struct Mark {
    pub frames: u32,
    pub edges: u32,
}

impl<Note, Caller: Copy> Gss<Note, Caller> {
    pub fn new() -> Self {
        Gss { frames: Vec::new(), edges: Vec::new(), opened: Seen::default() }
    }

    #[inline]
    pub fn next_position(&mut self) -> Mark {
        self.opened.clear();
        Mark { frames: self.frames.len() as u32, edges: self.edge_count() }
    }

    /// Forgets the positions from `mark` on. Only a position's own frames get edges there.
    pub fn rewind(&mut self, mark: Mark) {
        self.opened.clear();
        self.frames.truncate(mark.frames as usize);
        self.edges.truncate(mark.edges as usize);
    }

    /// This position's frame for `automaton` in `mode`, and whether it is new.
    #[inline]
    pub fn frame_for(&mut self, automaton: u32, mode: u32, note: Note) -> (u32, bool) {
        let fresh = self.frames.len() as u32;
        match self.opened.get_or_insert(automaton, mode, fresh) {
            Some(frame) => (frame, false),
            None => (self.add_frame(note), true),
        }
    }

    /// A frame that nobody else will find.
    #[inline]
    pub fn add_frame(&mut self, note: Note) -> u32 {
        self.frames.push((note, NIL));
        self.frames.len() as u32 - 1
    }

    /// Whether there is room for some more frames and edges.
    #[inline]
    pub fn check_room(&mut self) -> Result<(), Cause> {
        if self.edges.len() > MOST_EDGES {
            return Err(TOO_MANY_EDGES);
        }
        keep_room(&mut self.frames).and_then(|()| keep_room(&mut self.edges))
    }

    #[inline]
    pub fn callers_of(&self, frame: u32) -> impl Iterator<Item = Caller> + '_ {
        let newest = self.edge(self.newest_edge(frame));
        std::iter::successors(newest, move |edge| self.edge(edge.1)).map(|edge| edge.0)
    }

    #[inline]
    pub fn note(&mut self, frame: u32) -> &mut Note {
        &mut self.frames[frame as usize].0
    }

    #[inline]
    pub fn add_edge(&mut self, frame: u32, caller: Caller) {
        let newest = self.edge_count();
        let before = std::mem::replace(&mut self.frames[frame as usize].1, newest);
        self.edges.push((caller, before));
    }

    #[inline]
    pub fn newest_edge(&self, frame: u32) -> u32 {
        self.frames[frame as usize].1
    }

    /// An edge's caller, and the edge before it in its frame's list.
    #[inline]
    pub fn edge(&self, edge: u32) -> Option<(Caller, u32)> {
        self.edges.get(edge as usize).copied()
    }

    #[inline]
    pub fn edge_count(&self) -> u32 {
        self.edges.len() as u32
    }
}
