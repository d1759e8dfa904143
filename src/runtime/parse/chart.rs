//! Records how the general machine's threads followed from each other, and picks
//! one derivation from that record: viable threads are marked backwards, and the
//! best of them chosen forwards.

use crate::runtime::matching::{Callee, Trace, NO_CALLEE};
use crate::runtime::tables::{keep_room, Cause, NIL};

struct Record {
    state: u32,
    at: u32,
    first_link: u32,
    /// The search that last found this thread viable, and its best link onwards in it.
    search: u32,
    best: u32,
}

struct Link {
    from: u32,
    to: u32,
    callee: Callee,
    /// The next link to the same thread.
    next: u32,
}

/// One thread on the chosen path through a call.
#[derive(Clone, Copy)]
pub(super) struct Stop {
    pub state: u32,
    pub at: u32,
    /// If it goes on through a call, how that call ended.
    pub callee: Callee,
}

#[derive(Default)]
pub struct Chart {
    /// Threads in lower states are inside items that are copied as typed.
    first_state: u32,
    threads: Vec<Record>,
    links: Vec<Link>,
    search: u32,
    pending: Vec<u32>,
    /// The thread that accepted the text.
    pub(super) last: u32,
    /// Links followed so far.
    pub(super) work: u64,
}

impl Trace for Chart {
    #[inline]
    fn thread(&mut self, state: u32, at: u32) -> u32 {
        if state < self.first_state {
            return NIL;
        }
        self.threads.push(Record { state, at, first_link: NIL, search: 0, best: NIL });
        self.threads.len() as u32 - 1
    }

    #[inline]
    fn link(&mut self, from: u32, to: u32, callee: Callee) {
        if from != NIL && to != NIL {
            let first_link = &mut self.threads[to as usize].first_link;
            let next = std::mem::replace(first_link, self.links.len() as u32);
            self.links.push(Link { from, to, callee, next });
        }
    }

    fn accept(&mut self, thread: u32) {
        self.last = thread;
    }

    fn records(&mut self) -> Result<usize, Cause> {
        keep_room(&mut self.threads)?;
        keep_room(&mut self.links)?;
        Ok(self.links.len())
    }
}

impl Chart {
    pub fn reset(&mut self, first_state: u32) {
        self.first_state = first_state;
        self.threads.clear();
        self.links.clear();
        self.search = 0;
        self.work = 0;
    }

    /// The best path through the call that ended in thread `last`.
    pub(super) fn path_to(&mut self, last: u32) -> impl Iterator<Item = Stop> + '_ {
        let first = self.mark_viable(last);
        let (threads, links) = (&self.threads, &self.links);
        let onwards = move |thread: &Record| links.get(thread.best as usize);
        let next = move |thread: &&Record| onwards(thread).map(|link| &threads[link.to as usize]);
        std::iter::successors(Some(&threads[first as usize]), next).map(move |thread| Stop {
            state: thread.state,
            at: thread.at,
            callee: onwards(thread).map_or(NO_CALLEE, |link| link.callee),
        })
    }

    /// Gives each thread that leads to `last` its best link, and returns the call's
    /// first thread.
    fn mark_viable(&mut self, last: u32) -> u32 {
        self.search += 1;
        self.threads[last as usize].best = NIL;
        self.pending.push(last);
        let mut first = last;
        while let Some(thread) = self.pending.pop() {
            first = first.min(thread);
            let mut link = self.threads[thread as usize].first_link;
            while let Some(&Link { from, next, .. }) = self.links.get(link as usize) {
                let before = &self.threads[from as usize];
                let is_new = before.search != self.search;
                if is_new || self.merit(link) > self.merit(before.best) {
                    self.threads[from as usize].search = self.search;
                    self.threads[from as usize].best = link;
                }
                if is_new {
                    self.pending.push(from);
                }
                self.work += 1;
                link = next;
            }
        }
        first
    }

    /// An item takes as much as it can, and earlier alternatives have lower states.
    fn merit(&self, link: u32) -> (u32, std::cmp::Reverse<u32>) {
        let to = &self.threads[self.links[link as usize].to as usize];
        (to.at, std::cmp::Reverse(to.state))
    }
}
