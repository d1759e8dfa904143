//! Steps the spelling network through a prefix one character at a time, and back.
//!
//! All derivations of the prefix advance together on a graph-structured stack, so
//! a text is met once however ambiguous it is. Each state knows its shortest way
//! to finish, so no prefix is entered that leads to no text within the limit.

use crate::format::Label;
use crate::runtime::matching::{EdgeId, Gss, LevelStart, Vertex};
use crate::runtime::tables::{Cause, ErrorKind, GeneratorTables, Spelling, SymbolId, NIL};
use crate::runtime::work::Seen;

/// The most edges, exits and levels held at once: about 1 GB.
const MOST_PREFIX_RECORDS: usize = 1 << 24;
const PREFIX_TOO_LARGE: Cause = Cause(
    ErrorKind::MemoryLimit,
    "needs more than the limit of about 1 GB of memory to list texts this long",
);

/// The frame under all the others.
const WHOLE_TEXT: Vertex = Vertex(0);

#[derive(Clone, Copy)]
struct Thread {
    state: u32,
    frame: Vertex,
    gap: bool,
    capital: bool,
}

struct Frame {
    /// The fewest bytes after this call returns, by whether a gap is then pending.
    rest: [u32; 2],
    /// Whether it has returned without writing, with no gap or with a gap pending.
    returned_empty: [bool; 2],
}

/// Characters that may come next, and where they lead.
#[derive(Clone, Copy)]
struct Exit {
    low: u32,
    high: u32,
    state: u32,
    frame: Vertex,
    /// A space has to come first.
    spaced: bool,
}

impl Exit {
    fn next_range(&self) -> (u32, u32) {
        if self.spaced {
            (' ' as u32, ' ' as u32)
        } else {
            (self.low, self.high)
        }
    }
}

/// Where the records of one prefix length start.
#[derive(Clone, Copy)]
struct Level {
    calls: LevelStart,
    exits: usize,
}

pub struct Prefixes {
    spelling: &'static Spelling,
    generator: &'static GeneratorTables,
    limit: usize,
    pub text: String,
    /// Steps taken, for the caller to limit.
    pub work: u64,
    levels: Vec<Level>,
    /// Each caller comes with the frame that it waits for.
    calls: Gss<Frame, (Thread, Vertex)>,
    exits: Vec<Exit>,
    pending: Vec<Thread>,
    seen: Seen,
}

impl Prefixes {
    pub fn new(
        spelling: &'static Spelling,
        generator: &'static GeneratorTables,
        limit: usize,
    ) -> Self {
        Prefixes {
            spelling,
            generator,
            limit,
            text: String::new(),
            work: 0,
            levels: Vec::new(),
            calls: Gss::new(),
            exits: Vec::new(),
            pending: Vec::new(),
            seen: Seen::default(),
        }
    }

    /// Enters the empty prefix and returns whether it is a text.
    pub fn start(&mut self, symbol: SymbolId) -> Result<bool, Cause> {
        self.open_level();
        self.calls.vertex_for(NIL, 0, Frame { rest: [0, 0], returned_empty: [false; 2] });
        let state = self.spelling.network.entries.get(symbol.0 as u32);
        self.add(Thread { state, frame: WHOLE_TEXT, gap: false, capital: false });
        self.close_level()
    }

    /// The lowest character from `least` on that can follow the prefix.
    pub fn next_character(&mut self, least: u32) -> Option<char> {
        let exits = &self.exits[self.levels.last()?.exits..];
        self.work += exits.len() as u64;
        let ranges = exits.iter().map(Exit::next_range).filter(|range| range.1 >= least);
        char::from_u32(ranges.map(|range| range.0.max(least)).min()?)
    }

    /// Extends the prefix and returns whether it is now a text.
    pub fn push(&mut self, character: char) -> Result<bool, Cause> {
        let before = self.levels.last().map_or(0, |level| level.exits)..self.exits.len();
        self.open_level();
        self.text.push(character);
        for index in before {
            let exit = self.exits[index];
            let (low, high) = exit.next_range();
            if !(low..=high).contains(&(character as u32)) {
                continue;
            }
            if exit.spaced {
                self.exits.push(Exit { spaced: false, ..exit });
            } else {
                self.add(Thread {
                    state: exit.state,
                    frame: exit.frame,
                    gap: false,
                    capital: false,
                });
            }
        }
        self.close_level()
    }

    /// Shortens the prefix and returns the character that was its last.
    pub fn pop(&mut self) -> Option<char> {
        let level = self.levels.pop()?;
        self.calls.rewind(level.calls);
        self.exits.truncate(level.exits);
        self.text.pop()
    }

    fn open_level(&mut self) {
        self.seen.clear();
        self.levels.push(Level { calls: self.calls.next_level(), exits: self.exits.len() });
    }

    fn add(&mut self, thread: Thread) {
        self.work += 1;
        let key = thread.state << 2 | u32::from(thread.gap) << 1 | u32::from(thread.capital);
        if self.seen.get_or_insert(key, thread.frame.0, 0).is_none() {
            self.pending.push(thread);
        }
    }

    fn close_level(&mut self) -> Result<bool, Cause> {
        let level = self.levels[self.levels.len() - 1];
        let mut complete = false;
        while let Some(thread) = self.pending.pop() {
            for (label, state) in self.spelling.network.edges(thread.state) {
                let moved = Thread { state, ..thread };
                match label {
                    Label::Range(low, high) => self.add_exits(low, high, moved),
                    Label::Gap => self.add(Thread { gap: !self.text.is_empty(), ..moved }),
                    Label::Capital => self.add(Thread { capital: true, ..moved }),
                    Label::Call(automaton) => self.call(automaton, moved),
                    Label::Return => {
                        complete |= thread.frame == WHOLE_TEXT;
                        self.resume_callers(thread, thread.frame.0 >= level.calls.vertices);
                    }
                    _ => self.add(moved),
                }
            }
            if self.calls.edge_count() as usize + self.exits.len() + self.levels.len()
                > MOST_PREFIX_RECORDS
            {
                return Err(PREFIX_TOO_LARGE);
            }
        }
        self.settle_rests(level);
        self.drop_exits_that_cannot_finish(level);
        Ok(complete)
    }

    fn add_exits(&mut self, low: u32, high: u32, to: Thread) {
        let exit = Exit { low, high, state: to.state, frame: to.frame, spaced: to.gap };
        if !to.capital {
            return self.exits.push(exit);
        }
        let first = self.exits.len();
        for letter in (low..=high).filter_map(char::from_u32) {
            let capital = self.generator.capital_of(letter) as u32;
            match self.exits[first..].last_mut() {
                Some(last) if last.high + 1 == capital => last.high = capital,
                _ => self.exits.push(Exit { low: capital, high: capital, ..exit }),
            }
        }
    }

    fn call(&mut self, automaton: u32, caller: Thread) {
        let mode = u32::from(caller.gap) << 1 | u32::from(caller.capital);
        let fresh = Frame { rest: [u32::MAX; 2], returned_empty: [false; 2] };
        let (callee, is_new) = self.calls.vertex_for(automaton, mode, fresh);
        if is_new {
            let state = self.spelling.network.entries.get(automaton);
            self.add(Thread { state, frame: callee, ..caller });
        }
        self.calls.add_edge(callee, (caller, callee));
        let returned_empty = self.calls.label(callee).returned_empty;
        for gap in [false, true] {
            if returned_empty[usize::from(gap)] {
                self.add(Thread { gap, ..caller });
            }
        }
    }

    /// A call that wrote nothing leaves its caller's capital pending, and no other.
    fn resume_callers(&mut self, thread: Thread, empty: bool) {
        self.calls.label(thread.frame).returned_empty[usize::from(thread.gap)] |= empty;
        let mut edge = self.calls.newest_edge(thread.frame);
        while let Some(((caller, _), before)) = self.calls.edge(edge) {
            edge = before;
            self.add(Thread { gap: thread.gap, capital: caller.capital && empty, ..caller });
        }
    }

    /// The fewest bytes from `state` in `frame` to the end of the whole text.
    fn rest(&mut self, state: u32, frame: Vertex, gap: bool) -> u32 {
        let first = 4 * self.spelling.rest_of.get(state) + 2 * u32::from(gap);
        let after = self.calls.label(frame).rest;
        let rests = self.spelling.rests;
        let through = |end: u32| rests.get(first + end).saturating_add(after[end as usize]);
        through(0).min(through(1))
    }

    /// Left recursion lets this level's frames wait on each other in a cycle.
    fn settle_rests(&mut self, level: Level) {
        let mut changed = true;
        while std::mem::take(&mut changed) {
            let mut edge = level.calls.edges;
            while let Some(((caller, callee), _)) = self.calls.edge(EdgeId(edge)) {
                edge += 1;
                for gap in [false, true] {
                    let rest = self.rest(caller.state, caller.frame, gap);
                    let best = &mut self.calls.label(callee).rest[usize::from(gap)];
                    changed |= rest < *best;
                    *best = rest.min(*best);
                }
            }
        }
    }

    fn drop_exits_that_cannot_finish(&mut self, level: Level) {
        const HIGHEST_OF_WIDTH: [u32; 4] = [0x7f, 0x7ff, 0xffff, 0x10_ffff];
        let mut kept = level.exits;
        for index in level.exits..self.exits.len() {
            let exit = self.exits[index];
            let rest = self.rest(exit.state, exit.frame, false) as usize;
            let needed = rest.saturating_add(self.text.len() + usize::from(exit.spaced));
            let room = self.limit.saturating_sub(needed).min(4);
            if room > 0 && exit.low <= HIGHEST_OF_WIDTH[room - 1] {
                self.exits[kept] = Exit { high: exit.high.min(HIGHEST_OF_WIDTH[room - 1]), ..exit };
                kept += 1;
            }
        }
        self.exits.truncate(kept);
    }
}
