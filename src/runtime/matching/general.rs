//! The machine that runs the network itself, on a graph-structured stack (GLL). It derives
//! and explains, and matches the symbols whose tables would be too large.
//!
//! All threads advance through the text together, so the worst case is cubic.

use super::calls::{CallGraph, Mark, Steps, MOST_WAITERS, TOO_MANY_WAITERS};
use super::seen::Seen;
use crate::format::{is_blank, Label, Neighbour, Trim};
use crate::runtime::tables::{Cause, Dfa, MatcherTables, NIL};
use std::ops::Range;

/// Watches threads come into being. A thread's id is whatever `thread` returned.
pub trait Trace {
    /// `rule` is called at `at` and has this frame, which other calls there share.
    fn called(&mut self, _rule: u32, _frame: u32, _at: u32) {}

    fn thread(&mut self, _state: u32, _at: u32) -> u32 {
        NIL
    }

    /// Thread `to` continues `from`, perhaps after a call.
    fn link(&mut self, _from: u32, _to: u32, _callee: Callee) {}

    fn accept(&mut self, _thread: u32) {}

    /// How many records it holds, if it has room for more.
    fn records(&mut self) -> Result<usize, Cause> {
        Ok(0)
    }
}

impl Trace for () {}

/// The stretch of a call from its first to its last byte that is neither a blank nor in a comment.
#[derive(Clone, Copy)]
pub struct Ink {
    from: u32,
    to: u32,
}

impl Ink {
    const NONE: Ink = Ink { from: NIL, to: 0 };

    fn and(self, other: Ink) -> Ink {
        Ink { from: self.from.min(other.from), to: self.to.max(other.to) }
    }

    /// The call's `span` without what gaps took at the ends that `trim` names.
    pub fn trim(self, span: Range<usize>, trim: Trim) -> Range<usize> {
        let end = if trim.end { self.to as usize } else { span.end };
        (if trim.start { self.from as usize } else { span.start }).min(end)..end
    }
}

/// A call that has ended: its last thread, and its own text.
#[derive(Clone, Copy)]
pub struct Callee {
    pub thread: u32,
    pub ink: Ink,
}

pub const NO_CALLEE: Callee = Callee { thread: NIL, ink: Ink::NONE };

#[derive(Clone, Copy)]
struct Thread {
    state: u32,
    frame: u32,
    /// Its id in the trace or, until it is added, the id of the thread it continues.
    id: u32,
    /// Whether it has just skipped a comment, which counts as a blank.
    skipped: bool,
    ink: Ink,
}

/// The last position at which a frame returned and how, without and with a comment behind.
type Returned = [(u32, Callee); 2];

const NOT_RETURNED: Returned = [(NIL, NO_CALLEE); 2];

/// A comment that is being skipped, and the frame of the threads that wait for its end.
struct Comment {
    dfa: &'static Dfa,
    state: u32,
    frame: u32,
}

impl Comment {
    fn ends_before(&self, ahead: Option<u8>) -> bool {
        self.dfa.table.at_end(self.state) != 0
            && ahead.map_or(0, |byte| self.dfa.walk(self.state, &[byte])) == 0
    }
}

/// The threads between two bytes, before they follow any edge.
pub struct Frontier {
    /// The state and frame of each, and what it has behind it.
    pub waiting: Vec<(u32, u32, Neighbour)>,
    pub is_in_comment: bool,
    pub ahead: Option<u8>,
}

pub struct General {
    matching: &'static MatcherTables,
    /// How far the run has got, and the byte before that.
    at: u32,
    behind: Neighbour,
    steps: Steps,
    /// The steps that have not been charged yet.
    added: u64,
    threads: Vec<Thread>,
    /// The threads that take the current byte.
    advancing: Vec<Thread>,
    skipping: Vec<Comment>,
    calls: CallGraph<Returned, Thread>,
    seen: Seen,
    /// That of the last text that matched.
    pub ink: Ink,
}

impl General {
    pub fn new(matching: &'static MatcherTables) -> Self {
        General {
            matching,
            at: 0,
            behind: Neighbour::Blank,
            steps: Steps::new(),
            added: 0,
            threads: Vec::new(),
            advancing: Vec::new(),
            skipping: Vec::new(),
            calls: CallGraph::new(),
            seen: Seen::default(),
            ink: Ink::NONE,
        }
    }

    /// The furthest position of the last run, and the states that were alive there.
    pub fn furthest(&self) -> (usize, impl Iterator<Item = u32> + '_) {
        (self.at as usize, self.threads.iter().map(|thread| thread.state))
    }

    /// The threads that have taken the bytes so far, if `ahead` comes next.
    pub(super) fn frontier(&self, ahead: Option<u8>) -> Frontier {
        let advancing =
            self.advancing.iter().map(|thread| (thread.state, thread.frame, self.behind));
        let ended = self.skipping.iter().filter(|comment| comment.ends_before(ahead));
        let resumed = ended.flat_map(|comment| self.callers(comment.frame));
        Frontier {
            waiting: advancing.chain(resumed.map(|at| (at.0, at.1, Neighbour::Blank))).collect(),
            is_in_comment: self.skipping.iter().any(|c| c.dfa.table.at_end(c.state) == 0),
            ahead,
        }
    }

    /// The state and frame of each thread that waits for `frame` to return.
    pub(super) fn callers(&self, frame: u32) -> impl Iterator<Item = (u32, u32)> + '_ {
        self.calls.callers_of(frame).map(|caller| (caller.state, caller.frame))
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
        self.steps = Steps::new();
        self.calls.rewind(Mark::default());
        let frame = self.calls.add_frame(NOT_RETURNED);
        self.skipping.clear();
        self.advancing.clear();
        self.advancing.push(Thread {
            state: start,
            frame,
            id: NIL,
            skipped: false,
            ink: Ink::NONE,
        });
    }

    /// Returns whether the text can still match.
    pub(super) fn take_bytes<T: Trace>(
        &mut self,
        bytes: &[u8],
        trace: &mut T,
    ) -> Result<bool, Cause> {
        if bytes.len() >= (NIL - self.at) as usize {
            return Err(TOO_MANY_WAITERS);
        }
        self.steps.earn(bytes.len());
        for &byte in bytes {
            self.take_position(Some(byte), trace)?;
            for comment in &mut self.skipping {
                comment.state = comment.dfa.walk(comment.state, &[byte]);
            }
            self.skipping.retain(|comment| comment.state != 0);
            if !self.is_alive() {
                break;
            }
            self.at += 1;
            self.behind = Neighbour::of(byte);
        }
        Ok(self.is_alive())
    }

    pub(super) fn take_end<T: Trace>(&mut self, trace: &mut T) -> Result<bool, Cause> {
        self.take_position(None, trace)
    }

    fn is_alive(&self) -> bool {
        !self.advancing.is_empty() || !self.skipping.is_empty()
    }

    /// Follows every thread up to `ahead`, and returns whether one accepts the text.
    fn take_position<T: Trace>(&mut self, ahead: Option<u8>, trace: &mut T) -> Result<bool, Cause> {
        if !self.is_alive() {
            return Ok(false);
        }
        self.threads.clear();
        self.seen.clear();
        self.calls.next_position();
        while let Some(thread) = self.advancing.pop() {
            self.add(thread, NO_CALLEE, trace);
        }
        for index in 0..self.skipping.len() {
            if self.skipping[index].ends_before(ahead) {
                self.resume(self.skipping[index].frame, true, NO_CALLEE, trace);
            }
        }
        let (mut accepted, mut next) = (false, 0);
        while let Some(&thread) = self.threads.get(next) {
            accepted |= self.follow_edges(thread, ahead, trace);
            next += 1;
            self.steps.spend(std::mem::take(&mut self.added))?;
            self.calls.check_room()?;
            if trace.records()? > MOST_WAITERS {
                return Err(TOO_MANY_WAITERS);
            }
        }
        Ok(accepted)
    }

    /// Returns whether the thread accepts the text.
    #[inline]
    fn follow_edges<T: Trace>(&mut self, thread: Thread, ahead: Option<u8>, trace: &mut T) -> bool {
        let (tables, mut accepted) = (self.matching, false);
        let behind = if thread.skipped { Neighbour::Blank } else { self.behind };
        for (label, state) in tables.network.edges(thread.state) {
            let moved = Thread { state, ..thread };
            match label {
                Label::Range(low, high) => {
                    if let Some(byte) =
                        ahead.filter(|&byte| (low..=high).contains(&u32::from(byte)))
                    {
                        let own = if is_blank(byte) {
                            Ink::NONE
                        } else {
                            Ink { from: self.at, to: self.at + 1 }
                        };
                        self.advancing.push(Thread {
                            skipped: false,
                            ink: thread.ink.and(own),
                            ..moved
                        });
                    }
                }
                Label::Call(rule) if !self.may_open(rule, ahead) => {}
                Label::Call(rule) => {
                    let frame = self.call(tables.network.entries.get(rule), moved, trace);
                    trace.called(rule, frame, self.at);
                }
                Label::Comment => self.open_comments(moved, ahead),
                Label::Return => self.give_back(thread, trace),
                Label::Finish(_) if ahead.is_some() => {}
                Label::Finish(_) => {
                    trace.accept(thread.id);
                    self.ink = thread.ink;
                    accepted = true;
                }
                _ if label.passes(behind, ahead.map(Neighbour::of)) => {
                    self.add(moved, NO_CALLEE, trace)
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
    fn add<T: Trace>(&mut self, thread: Thread, callee: Callee, trace: &mut T) {
        self.added += 1;
        let (key, fresh) =
            (2 * thread.state + u32::from(thread.skipped), self.threads.len() as u32);
        let id = match self.seen.get_or_insert(key, thread.frame, fresh) {
            Some(index) => self.threads[index as usize].id,
            None => {
                let id = trace.thread(thread.state, self.at);
                self.threads.push(Thread { id, ink: thread.ink.and(callee.ink), ..thread });
                id
            }
        };
        trace.link(thread.id, id, callee);
    }

    fn call<T: Trace>(&mut self, entry: u32, caller: Thread, trace: &mut T) -> u32 {
        let (frame, is_new) = self.calls.frame_for(entry, caller.skipped.into(), NOT_RETURNED);
        if is_new {
            self.add(
                Thread { state: entry, frame, id: NIL, ink: Ink::NONE, ..caller },
                NO_CALLEE,
                trace,
            );
        }
        self.calls.wait_for(frame, caller);
        // The callee may have matched the empty text before this caller came.
        let (at, callee) = self.calls.note(frame)[usize::from(caller.skipped)];
        if at == self.at {
            self.add(caller, callee, trace);
        }
        frame
    }

    fn open_comments(&mut self, thread: Thread, ahead: Option<u8>) {
        let opens = |dfa: &&Dfa| ahead.map_or(0, |byte| dfa.walk(dfa.start, &[byte])) != 0;
        for (index, dfa) in self.matching.comments.iter().enumerate().filter(|pair| opens(&pair.1))
        {
            let (frame, is_new) = self.calls.frame_for(NIL, index as u32, NOT_RETURNED);
            if is_new {
                self.skipping.push(Comment { dfa, state: dfa.start, frame });
            }
            self.calls.wait_for(frame, thread);
        }
    }

    fn give_back<T: Trace>(&mut self, thread: Thread, trace: &mut T) {
        let callee = Callee { thread: thread.id, ink: thread.ink };
        let returned = &mut self.calls.note(thread.frame)[usize::from(thread.skipped)];
        if returned.0 != self.at {
            *returned = (self.at, callee);
            self.resume(thread.frame, thread.skipped, callee, trace);
        }
    }

    fn resume<T: Trace>(&mut self, frame: u32, skipped: bool, callee: Callee, trace: &mut T) {
        let mut waiter = self.calls.newest_waiter(frame);
        while let Some((caller, before)) = self.calls.waiter(waiter) {
            self.add(Thread { skipped, ..caller }, callee, trace);
            waiter = before;
        }
    }
}
