//! The machine for any grammar: the network on a graph-structured stack (GLL).
//!
//! All threads advance through the text together, so the worst case is cubic.

use super::calls::{CallGraph, Mark};
use super::seen::Seen;
use crate::format::{Label, Neighbour};
use crate::runtime::tables::{Cause, ErrorKind, MatcherTables, NIL};

/// The steps allowed for any text, and in addition for each of its bytes.
const WORK: u64 = 200_000_000;
const WORK_PER_BYTE: u64 = 1_000;
const TOO_AMBIGUOUS: Cause = Cause(
    ErrorKind::WorkLimit,
    "is too ambiguous here: it needs more than the limit of 200 million steps, plus 1,000 a byte",
);
/// The most waiters, or records of a trace, held at once: about 1 GB.
const MOST_WAITERS: usize = 1 << 25;
const TOO_MANY_WAITERS: Cause = Cause(
    ErrorKind::MemoryLimit,
    "needs more than the limit of about 1 GB of memory for a text this long",
);

/// Watches threads come into being. A thread's id is whatever `thread` returned.
pub trait Trace {
    /// Whether to call automata that cannot start with the next byte.
    const CALLS_EVERYTHING: bool = false;

    fn thread(&mut self, _state: u32, _at: u32) -> u32 {
        NIL
    }

    /// Thread `to` continues `from`, after a call that ended in thread `callee`, if any.
    fn link(&mut self, _from: u32, _to: u32, _callee: u32) {}

    fn accept(&mut self, _thread: u32) {}

    fn records(&self) -> usize {
        0
    }
}

impl Trace for () {}

#[derive(Clone, Copy)]
struct Thread {
    state: u32,
    frame: u32,
    /// Its id in the trace or, until it is added, the id of the thread it continues.
    id: u32,
}

/// The last position at which a frame returned, and the thread that did.
struct Returned {
    at: u32,
    by: u32,
}

const NOT_RETURNED: Returned = Returned { at: NIL, by: NIL };

pub struct General {
    matching: &'static MatcherTables,
    /// How far the run has got, and the byte before that.
    at: u32,
    behind: Neighbour,
    work_left: u64,
    threads: Vec<Thread>,
    /// The threads that take the current byte.
    advancing: Vec<Thread>,
    calls: CallGraph<Returned, Thread>,
    seen: Seen,
}

impl General {
    pub fn new(matching: &'static MatcherTables) -> Self {
        General {
            matching,
            at: 0,
            behind: Neighbour::Blank,
            work_left: 0,
            threads: Vec::new(),
            advancing: Vec::new(),
            calls: CallGraph::new(),
            seen: Seen::default(),
        }
    }

    /// The furthest position of the last run, and the states that were alive there.
    pub fn furthest(&self) -> (usize, impl Iterator<Item = u32> + '_) {
        (self.at as usize, self.threads.iter().map(|thread| thread.state))
    }

    /// Whether the whole of `text` matches from the state `start`.
    pub fn traverse<T: Trace>(
        &mut self,
        start: u32,
        text: &[u8],
        trace: &mut T,
    ) -> Result<bool, Cause> {
        self.begin(start);
        self.take_bytes(text, trace)?;
        self.take_end(trace)
    }

    pub fn begin(&mut self, start: u32) {
        self.at = 0;
        self.behind = Neighbour::Blank;
        self.work_left = WORK;
        self.calls.rewind(Mark::default());
        let (frame, _) = self.calls.frame_for(NIL, 0, NOT_RETURNED);
        self.advancing.clear();
        self.advancing.push(Thread { state: start, frame, id: NIL });
    }

    /// Returns whether any thread is left.
    pub(super) fn take_bytes<T: Trace>(
        &mut self,
        bytes: &[u8],
        trace: &mut T,
    ) -> Result<bool, Cause> {
        if bytes.len() >= (NIL - self.at) as usize {
            return Err(TOO_MANY_WAITERS);
        }
        self.work_left += WORK_PER_BYTE * bytes.len() as u64;
        for &byte in bytes {
            self.take_position(Some(byte), trace)?;
            if self.advancing.is_empty() {
                return Ok(false);
            }
            self.at += 1;
            self.behind = Neighbour::of(byte);
        }
        Ok(!self.advancing.is_empty())
    }

    pub(super) fn take_end<T: Trace>(&mut self, trace: &mut T) -> Result<bool, Cause> {
        self.take_position(None, trace)
    }

    /// Follows every thread up to `ahead`, and returns whether one accepts the text.
    fn take_position<T: Trace>(&mut self, ahead: Option<u8>, trace: &mut T) -> Result<bool, Cause> {
        if self.advancing.is_empty() {
            return Ok(false);
        }
        self.threads.clear();
        self.seen.clear();
        self.calls.next_position();
        while let Some(thread) = self.advancing.pop() {
            self.add(thread, NIL, trace);
        }
        let (mut accepted, mut next) = (false, 0);
        while let Some(&thread) = self.threads.get(next) {
            accepted |= self.follow_edges(thread, ahead, trace);
            next += 1;
            if self.work_left == 0 {
                return Err(TOO_AMBIGUOUS);
            }
            if trace.records().max(self.calls.waiter_count() as usize) > MOST_WAITERS {
                return Err(TOO_MANY_WAITERS);
            }
        }
        Ok(accepted)
    }

    /// Returns whether the thread accepts the text.
    #[inline]
    fn follow_edges<T: Trace>(&mut self, thread: Thread, ahead: Option<u8>, trace: &mut T) -> bool {
        let (tables, mut accepted) = (self.matching, false);
        for (label, state) in tables.network.edges(thread.state) {
            let moved = Thread { state, ..thread };
            match label {
                Label::Range(low, high) => {
                    if matches!(ahead, Some(byte) if (low..=high).contains(&u32::from(byte))) {
                        self.advancing.push(moved);
                    }
                }
                Label::Call(rule) | Label::Derive(rule)
                    if !T::CALLS_EVERYTHING && !self.may_open(rule, ahead) => {}
                Label::Call(rule) => self.call(tables.network.entries.get(rule), moved, trace),
                Label::Derive(rule) => self.call(tables.deriving.get(rule), moved, trace),
                Label::Return => self.resume_callers(thread, trace),
                Label::Finish(_) => {
                    if ahead.is_none() {
                        trace.accept(thread.id);
                        accepted = true;
                    }
                }
                _ if label.passes(self.behind, ahead.map(Neighbour::of)) => {
                    self.add(moved, NIL, trace)
                }
                _ => {}
            }
        }
        accepted
    }

    #[inline]
    fn may_open(&self, rule: u32, ahead: Option<u8>) -> bool {
        let set = &self.matching.byte_sets[self.matching.openers.get(rule) as usize];
        !matches!(ahead, Some(byte) if set[usize::from(byte >> 6)] >> (byte & 63) & 1 == 0)
    }

    #[inline]
    fn add<T: Trace>(&mut self, thread: Thread, callee: u32, trace: &mut T) {
        self.work_left = self.work_left.saturating_sub(1);
        let fresh = self.threads.len() as u32;
        let id = match self.seen.get_or_insert(thread.state, thread.frame, fresh) {
            Some(index) => self.threads[index as usize].id,
            None => {
                let id = trace.thread(thread.state, self.at);
                self.threads.push(Thread { id, ..thread });
                id
            }
        };
        trace.link(thread.id, id, callee);
    }

    fn call<T: Trace>(&mut self, entry: u32, resume: Thread, trace: &mut T) {
        let (frame, is_new) = self.calls.frame_for(entry, 0, NOT_RETURNED);
        if is_new {
            self.add(Thread { state: entry, frame, id: NIL }, NIL, trace);
        }
        self.calls.wait_for(frame, resume);
        // The callee may have matched the empty text before this caller came.
        let Returned { at, by } = *self.calls.note(frame);
        if at == self.at {
            self.add(resume, by, trace);
        }
    }

    fn resume_callers<T: Trace>(&mut self, thread: Thread, trace: &mut T) {
        let returned = self.calls.note(thread.frame);
        if returned.at == self.at {
            return;
        }
        *returned = Returned { at: self.at, by: thread.id };
        let mut waiter = self.calls.newest_waiter(thread.frame);
        while let Some((resume, before)) = self.calls.waiter(waiter) {
            self.add(resume, thread.id, trace);
            waiter = before;
        }
    }
}
