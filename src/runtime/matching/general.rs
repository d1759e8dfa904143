//! The machine for any grammar: the network on a graph-structured stack (GLL).
//!
//! All threads advance through the text together. Calls of one automaton at one
//! position share a frame, which makes left recursion finite and the worst case cubic.

use super::MatcherTables;
use crate::format::Neighbour;
use crate::runtime::matching::seen::Seen;
use crate::runtime::tables::error::ErrorKind;
use crate::runtime::tables::network::{Label, NIL};

/// The steps allowed for any text, and in addition for each of its bytes.
const WORK: u64 = 200_000_000;
const WORK_PER_BYTE: u64 = 1_000;
/// The most waiters, or records of a trace, held at once: about 1 GB.
const MOST_RECORDS: usize = 1 << 25;

/// Watches threads come into being. A thread's id is whatever `thread` returned.
pub(crate) trait Trace {
    /// Whether to call automata that cannot start with the next byte.
    const CALLS_EVERYTHING: bool = false;

    fn thread(&mut self, _state: u32, _at: usize) -> u32 {
        NIL
    }

    /// Thread `to` continues `from`, after a call that ended in thread `callee`, if any.
    fn link(&mut self, _from: u32, _to: u32, _callee: u32) {}

    fn finish(&mut self, _thread: u32) {}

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

struct Frame {
    first_waiter: u32,
    /// The last position at which it returned, and the thread that did.
    returned_at: u32,
    returned_by: u32,
}

impl Frame {
    const FRESH: Frame = Frame { first_waiter: NIL, returned_at: NIL, returned_by: NIL };
}

struct Waiter {
    resume: Thread,
    next: u32,
}

pub(crate) struct General {
    tables: &'static MatcherTables,
    /// How far the last run got.
    at: usize,
    work: u64,
    threads: Vec<Thread>,
    /// The threads that take the current byte.
    advancing: Vec<Thread>,
    frames: Vec<Frame>,
    waiters: Vec<Waiter>,
    seen: Seen,
    calls: Seen,
}

impl General {
    pub fn new(tables: &'static MatcherTables) -> Self {
        General {
            tables,
            at: 0,
            work: 0,
            threads: Vec::new(),
            advancing: Vec::new(),
            frames: Vec::new(),
            waiters: Vec::new(),
            seen: Seen::default(),
            calls: Seen::default(),
        }
    }

    /// The furthest position of the last run, and the states that were alive there.
    pub fn furthest(&self) -> (usize, impl Iterator<Item = u32> + '_) {
        (self.at, self.threads.iter().map(|thread| thread.state))
    }

    pub fn run<T: Trace>(
        &mut self,
        start: u32,
        text: &[u8],
        trace: &mut T,
    ) -> Result<bool, ErrorKind> {
        if text.len() >= NIL as usize {
            return Err(ErrorKind::MemoryLimit);
        }
        let most_work = WORK + WORK_PER_BYTE * text.len() as u64;
        self.at = 0;
        self.work = 0;
        self.waiters.clear();
        self.frames.clear();
        self.frames.push(Frame::FRESH);
        self.advancing.clear();
        self.advancing.push(Thread { state: start, frame: 0, id: NIL });
        loop {
            self.threads.clear();
            self.seen.clear();
            self.calls.clear();
            while let Some(thread) = self.advancing.pop() {
                self.add(thread, NIL, trace);
            }
            let mut finished = false;
            let mut next = 0;
            while let Some(&thread) = self.threads.get(next) {
                finished |= self.follow_edges(thread, text, trace);
                next += 1;
                if self.work > most_work {
                    return Err(ErrorKind::WorkLimit);
                }
                if self.waiters.len().max(trace.records()) > MOST_RECORDS {
                    return Err(ErrorKind::MemoryLimit);
                }
            }
            if self.advancing.is_empty() {
                return Ok(finished);
            }
            self.at += 1;
        }
    }

    /// Returns whether the thread accepts the text.
    #[inline]
    fn follow_edges<T: Trace>(&mut self, thread: Thread, text: &[u8], trace: &mut T) -> bool {
        let ahead = text.get(self.at).copied();
        let behind = self.at.checked_sub(1).map_or(b' ', |at| text[at]);
        let mut finished = false;
        for (label, state) in self.tables.network.edges(thread.state) {
            let moved = Thread { state, ..thread };
            match label {
                Label::Range(low, high) => {
                    if matches!(ahead, Some(byte) if (low..=high).contains(&u32::from(byte))) {
                        self.advancing.push(moved);
                    }
                }
                Label::WordEdge | Label::TokenEdge
                    if !label.passes(Neighbour::of(behind), ahead.map(Neighbour::of)) => {}
                Label::Call(automaton) => {
                    if T::CALLS_EVERYTHING || self.may_open(automaton, ahead) {
                        self.call(automaton, moved, trace);
                    }
                }
                Label::Return => self.resume_callers(thread, trace),
                Label::Finish(_) => {
                    if ahead.is_none() {
                        trace.finish(thread.id);
                        finished = true;
                    }
                }
                _ => self.add(moved, NIL, trace),
            }
        }
        finished
    }

    #[inline]
    fn may_open(&self, automaton: u32, ahead: Option<u8>) -> bool {
        let set = &self.tables.byte_sets[self.tables.openers.get(automaton) as usize];
        !matches!(ahead, Some(byte) if set[usize::from(byte >> 6)] >> (byte & 63) & 1 == 0)
    }

    #[inline]
    fn add<T: Trace>(&mut self, thread: Thread, callee: u32, trace: &mut T) {
        self.work += 1;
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

    fn call<T: Trace>(&mut self, automaton: u32, resume: Thread, trace: &mut T) {
        let fresh = self.frames.len() as u32;
        let callee = self.calls.get_or_insert(automaton, 0, fresh).unwrap_or(fresh);
        if callee == fresh {
            self.frames.push(Frame::FRESH);
            let state = self.tables.network.entries.get(automaton);
            self.add(Thread { state, frame: callee, id: NIL }, NIL, trace);
        }
        let frame = &mut self.frames[callee as usize];
        self.waiters.push(Waiter { resume, next: frame.first_waiter });
        frame.first_waiter = self.waiters.len() as u32 - 1;
        // The callee may have matched the empty text before this caller came.
        if frame.returned_at == self.at as u32 {
            let returned_by = frame.returned_by;
            self.add(resume, returned_by, trace);
        }
    }

    fn resume_callers<T: Trace>(&mut self, thread: Thread, trace: &mut T) {
        let frame = &mut self.frames[thread.frame as usize];
        if frame.returned_at == self.at as u32 {
            return;
        }
        frame.returned_at = self.at as u32;
        frame.returned_by = thread.id;
        let mut waiter = frame.first_waiter;
        while let Some(&Waiter { resume, next }) = self.waiters.get(waiter as usize) {
            self.add(resume, thread.id, trace);
            waiter = next;
        }
    }
}
