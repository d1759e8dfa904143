//! The machine that runs the network itself, on a graph-structured stack (GLL). It explains,
//! and matches the symbols whose tables would be too large.
//!
//! All threads advance through the text together, so the worst case is cubic.

use super::gss::{Gss, LevelStart, Steps, Vertex, TOO_MANY_EDGES};
use super::seen::Seen;
use crate::format::{Label, Neighbour};
use crate::runtime::tables::{Cause, Dfa, MatcherTables, State, DEAD, NIL};

/// Watches the calls that are made.
pub trait Trace {
    /// `rule` is called at `at` and has this frame, which other calls there share.
    fn called(&mut self, _rule: u32, _frame: u32, _at: u32) {}
}

impl Trace for () {}

#[derive(Clone, Copy)]
struct Thread {
    state: u32,
    frame: u32,
    /// Whether it has just skipped a comment, which counts as a blank.
    skipped: bool,
}

/// The last position at which a frame returned, without and with a comment behind.
type Returned = [u32; 2];

const NOT_RETURNED: Returned = [NIL; 2];

/// A comment that is being skipped, and the frame of the threads that wait for its end.
struct Comment {
    dfa: &'static Dfa,
    state: State,
    frame: u32,
}

impl Comment {
    fn ends_before(&self, ahead: Option<u8>) -> bool {
        self.dfa.verdict_in(self.state) != 0
            && ahead.map_or(DEAD, |byte| self.dfa.walk(self.state, &[byte])) == DEAD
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
    calls: Gss<Returned, Thread>,
    seen: Seen,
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
            calls: Gss::new(),
            seen: Seen::default(),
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
            is_in_comment: self.skipping.iter().any(|c| c.dfa.verdict_in(c.state) == 0),
            ahead,
        }
    }

    /// The state and frame of each thread that waits for `frame` to return.
    pub(super) fn callers(&self, frame: u32) -> impl Iterator<Item = (u32, u32)> + '_ {
        self.calls.edges_of(Vertex(frame)).map(|caller| (caller.state, caller.frame))
    }

    pub fn begin(&mut self, start: u32) {
        self.at = 0;
        self.behind = Neighbour::Blank;
        self.steps = Steps::new();
        self.calls.rewind(LevelStart::default());
        let Vertex(frame) = self.calls.add_vertex(NOT_RETURNED);
        self.skipping.clear();
        self.advancing.clear();
        self.advancing.push(Thread { state: start, frame, skipped: false });
    }

    /// Returns whether the text can still match.
    pub(super) fn take_bytes<T: Trace>(
        &mut self,
        bytes: &[u8],
        trace: &mut T,
    ) -> Result<bool, Cause> {
        if bytes.len() >= (NIL - self.at) as usize {
            return Err(TOO_MANY_EDGES);
        }
        self.steps.earn(bytes.len());
        for &byte in bytes {
            self.take_position(Some(byte), trace)?;
            for comment in &mut self.skipping {
                comment.state = comment.dfa.walk(comment.state, &[byte]);
            }
            self.skipping.retain(|comment| comment.state != DEAD);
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
        self.calls.next_level();
        while let Some(thread) = self.advancing.pop() {
            self.add(thread);
        }
        for index in 0..self.skipping.len() {
            if self.skipping[index].ends_before(ahead) {
                self.resume(self.skipping[index].frame, true);
            }
        }
        let mut accepted = false;
        let mut next = 0;
        while let Some(&thread) = self.threads.get(next) {
            accepted |= self.follow_edges(thread, ahead, trace);
            next += 1;
            self.steps.spend(std::mem::take(&mut self.added))?;
            self.calls.check_room()?;
        }
        Ok(accepted)
    }

    /// Returns whether the thread accepts the text.
    #[inline]
    fn follow_edges<T: Trace>(&mut self, thread: Thread, ahead: Option<u8>, trace: &mut T) -> bool {
        let tables = self.matching;
        let mut accepted = false;
        let behind = if thread.skipped { Neighbour::Blank } else { self.behind };
        for (label, state) in tables.network.edges(thread.state) {
            let moved = Thread { state, ..thread };
            match label {
                Label::Range(low, high) => {
                    if matches!(ahead, Some(byte) if (low..=high).contains(&u32::from(byte))) {
                        self.advancing.push(Thread { skipped: false, ..moved });
                    }
                }
                Label::Call(rule) if !self.may_start(rule, ahead) => {}
                Label::Call(rule) => {
                    let frame = self.call(tables.network.entries.get(rule), moved);
                    trace.called(rule, frame, self.at);
                }
                Label::Comment => self.open_comments(moved, ahead),
                Label::Return => self.give_back(thread),
                Label::Finish(_) => accepted |= ahead.is_none(),
                _ if label.passes(behind, ahead.map(Neighbour::of)) => self.add(moved),
                _ => {}
            }
        }
        accepted
    }

    #[inline]
    fn may_start(&self, rule: u32, ahead: Option<u8>) -> bool {
        let set = &self.matching.byte_sets[self.matching.first_sets.get(rule) as usize];
        !matches!(ahead, Some(byte) if set[usize::from(byte >> 6)] >> (byte & 63) & 1 == 0)
    }

    #[inline]
    fn add(&mut self, thread: Thread) {
        self.added += 1;
        let key = 2 * thread.state + u32::from(thread.skipped);
        if self.seen.get_or_insert(key, thread.frame, 0).is_none() {
            self.threads.push(thread);
        }
    }

    fn call(&mut self, entry: u32, caller: Thread) -> u32 {
        let (Vertex(frame), is_new) =
            self.calls.vertex_for(entry, caller.skipped.into(), NOT_RETURNED);
        if is_new {
            self.add(Thread { state: entry, frame, ..caller });
        }
        self.calls.add_edge(Vertex(frame), caller);
        // The callee may have matched the empty text before this caller came.
        if self.calls.label(Vertex(frame))[usize::from(caller.skipped)] == self.at {
            self.add(caller);
        }
        frame
    }

    fn open_comments(&mut self, thread: Thread, ahead: Option<u8>) {
        let opens = |dfa: &&Dfa| ahead.map_or(DEAD, |byte| dfa.walk(dfa.start, &[byte])) != DEAD;
        for (index, dfa) in self.matching.comments.iter().enumerate().filter(|pair| opens(&pair.1))
        {
            let (Vertex(frame), is_new) = self.calls.vertex_for(NIL, index as u32, NOT_RETURNED);
            if is_new {
                self.skipping.push(Comment { dfa, state: dfa.start, frame });
            }
            self.calls.add_edge(Vertex(frame), thread);
        }
    }

    fn give_back(&mut self, thread: Thread) {
        let returned = &mut self.calls.label(Vertex(thread.frame))[usize::from(thread.skipped)];
        if std::mem::replace(returned, self.at) != self.at {
            self.resume(thread.frame, thread.skipped);
        }
    }

    fn resume(&mut self, frame: u32, skipped: bool) {
        let mut edge = self.calls.newest_edge(Vertex(frame));
        while let Some((caller, before)) = self.calls.edge(edge) {
            self.add(Thread { skipped, ..caller });
            edge = before;
        }
    }
}
