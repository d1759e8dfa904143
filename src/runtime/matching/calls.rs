//! A graph-structured stack, after Tomita: the stacks of many threads, with what they share
//! kept once. Calls of one automaton at one position share a frame, which makes left
//! recursion finite.

use super::seen::Seen;
use crate::runtime::tables::NIL;

/// Frames, each with a `Note` and a list of the `Caller`s that wait for it to return.
pub struct CallGraph<Note, Caller> {
    /// Each with its newest waiter.
    frames: Vec<(Note, u32)>,
    /// Each with the one before it in its frame's list.
    waiters: Vec<(Caller, u32)>,
    /// The frames of the current position.
    opened: Seen,
}

/// How many frames and waiters there were at the start of a position.
#[derive(Clone, Copy, Default)]
pub struct Mark {
    pub frames: u32,
    pub waiters: u32,
}

impl<Note, Caller: Copy> CallGraph<Note, Caller> {
    pub fn new() -> Self {
        CallGraph { frames: Vec::new(), waiters: Vec::new(), opened: Seen::default() }
    }

    #[inline]
    pub fn next_position(&mut self) -> Mark {
        self.opened.clear();
        Mark { frames: self.frames.len() as u32, waiters: self.waiter_count() }
    }

    /// Forgets the positions from `mark` on. Only a position's own frames get waiters there.
    pub fn rewind(&mut self, mark: Mark) {
        self.opened.clear();
        self.frames.truncate(mark.frames as usize);
        self.waiters.truncate(mark.waiters as usize);
    }

    /// This position's frame for `automaton` in `mode`, and whether it is new.
    #[inline]
    pub fn frame_for(&mut self, automaton: u32, mode: u32, note: Note) -> (u32, bool) {
        let fresh = self.frames.len() as u32;
        match self.opened.get_or_insert(automaton, mode, fresh) {
            Some(frame) => (frame, false),
            None => {
                self.frames.push((note, NIL));
                (fresh, true)
            }
        }
    }

    #[inline]
    pub fn note(&mut self, frame: u32) -> &mut Note {
        &mut self.frames[frame as usize].0
    }

    #[inline]
    pub fn wait_for(&mut self, frame: u32, caller: Caller) {
        let newest = self.waiter_count();
        let before = std::mem::replace(&mut self.frames[frame as usize].1, newest);
        self.waiters.push((caller, before));
    }

    #[inline]
    pub fn newest_waiter(&self, frame: u32) -> u32 {
        self.frames[frame as usize].1
    }

    /// A waiter's caller, and the waiter before it in its frame's list.
    #[inline]
    pub fn waiter(&self, waiter: u32) -> Option<(Caller, u32)> {
        self.waiters.get(waiter as usize).copied()
    }

    #[inline]
    pub fn waiter_count(&self) -> u32 {
        self.waiters.len() as u32
    }
}
