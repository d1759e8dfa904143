//! Steps the spelling network through a prefix one character at a time, and back.
//!
//! All derivations of the prefix advance together on a graph-structured stack, so
//! a text is met once however ambiguous it is. Each state knows its shortest way
//! to finish, so no prefix is entered that leads to no text within the limit.

use crate::runtime::api::grammar::{Grammar, SymbolId};
use crate::runtime::generate::GeneratorTables;
use crate::runtime::matching::seen::Seen;
use crate::runtime::tables::error::ErrorKind;
use crate::runtime::tables::network::{Label, Network, NIL};
use crate::runtime::tables::numbers::Numbers;

/// Automata over characters for exactly the texts that the generator can write.
pub struct Spelling {
    pub network: Network,
    /// For each state, which of `rests` it has.
    pub rest_of: Numbers,
    /// Fours: the fewest bytes from a state to its automaton's end, by whether a
    /// gap is pending at the state and then by whether one is pending at the end.
    pub rests: Numbers,
    /// For each symbol, the bytes in its longest text, or `u32::MAX` if there is none.
    pub longest: Numbers,
}

impl Spelling {
    /// Stands in for the network in an exported file, which makes no test data.
    pub const NONE: Spelling = Spelling {
        network: Network::NONE,
        rest_of: Numbers::Plain(&[]),
        rests: Numbers::Plain(&[]),
        longest: Numbers::Plain(&[]),
    };
}

/// The most waiters, exits and levels held at once: about 1 GB.
const MOST_RECORDS: usize = 1 << 24;

#[derive(Clone, Copy)]
struct Thread {
    state: u32,
    frame: u32,
    gap: bool,
    capital: bool,
}

struct Frame {
    first_waiter: u32,
    /// The fewest bytes after this call returns, by whether a gap is then pending.
    rest: [u32; 2],
    /// Whether it has returned without writing, with no gap or with a gap pending.
    returned_empty: [bool; 2],
}

struct Waiter {
    caller: Thread,
    callee: u32,
    next: u32,
}

/// Characters that may come next, and where they lead.
#[derive(Clone, Copy)]
struct Exit {
    low: u32,
    high: u32,
    state: u32,
    frame: u32,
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
    frames: usize,
    waiters: usize,
    exits: usize,
}

pub(crate) struct Prefixes {
    spelling: &'static Spelling,
    generator: &'static GeneratorTables,
    limit: usize,
    pub text: String,
    /// Steps taken, for the caller to limit.
    pub work: u64,
    levels: Vec<Level>,
    frames: Vec<Frame>,
    waiters: Vec<Waiter>,
    exits: Vec<Exit>,
    pending: Vec<Thread>,
    seen: Seen,
    calls: Seen,
}

impl Prefixes {
    pub fn new(grammar: &'static Grammar, limit: usize) -> Self {
        Prefixes {
            spelling: grammar.spelling,
            generator: grammar.generator,
            limit,
            text: String::new(),
            work: 0,
            levels: Vec::new(),
            frames: Vec::new(),
            waiters: Vec::new(),
            exits: Vec::new(),
            pending: Vec::new(),
            seen: Seen::default(),
            calls: Seen::default(),
        }
    }

    /// Enters the empty prefix and returns whether it is a text.
    pub fn start(&mut self, symbol: SymbolId) -> Result<bool, ErrorKind> {
        self.open_level();
        self.frames.push(Frame { first_waiter: NIL, rest: [0, 0], returned_empty: [false; 2] });
        let state = self.spelling.network.entries.get(symbol.0 as u32);
        self.add(Thread { state, frame: 0, gap: false, capital: false });
        self.close_level()
    }

    /// The lowest character from `least` on that can follow the prefix.
    pub fn next_character(&mut self, least: u32) -> Option<char> {
        let exits = &self.exits[self.levels.last()?.exits..];
        self.work += exits.len() as u64;
        let ranges = exits.iter().map(Exit::next_range).filter(|range| range.1 >= least);
        char::from_u32(ranges.map(|range| range.0.max(least)).min()?)
    }

    /// The ranges of characters that can follow the prefix. They may overlap.
    pub fn next_ranges(&self) -> Vec<(u32, u32)> {
        let first = self.levels.last().map_or(0, |level| level.exits);
        self.exits[first..].iter().map(Exit::next_range).collect()
    }

    /// Extends the prefix and returns whether it is now a text.
    pub fn push(&mut self, character: char) -> Result<bool, ErrorKind> {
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
        self.frames.truncate(level.frames);
        self.waiters.truncate(level.waiters);
        self.exits.truncate(level.exits);
        self.text.pop()
    }

    fn open_level(&mut self) {
        self.seen.clear();
        self.calls.clear();
        self.levels.push(Level {
            frames: self.frames.len(),
            waiters: self.waiters.len(),
            exits: self.exits.len(),
        });
    }

    fn add(&mut self, thread: Thread) {
        self.work += 1;
        let key = thread.state << 2 | u32::from(thread.gap) << 1 | u32::from(thread.capital);
        if self.seen.get_or_insert(key, thread.frame, 0).is_none() {
            self.pending.push(thread);
        }
    }

    fn close_level(&mut self) -> Result<bool, ErrorKind> {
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
                        complete |= thread.frame == 0;
                        self.resume_callers(thread, thread.frame as usize >= level.frames);
                    }
                    _ => self.add(moved),
                }
            }
            if self.waiters.len() + self.exits.len() + self.levels.len() > MOST_RECORDS {
                return Err(ErrorKind::MemoryLimit);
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
            let capital = self.generator.capital(letter) as u32;
            match self.exits[first..].last_mut() {
                Some(last) if last.high + 1 == capital => last.high = capital,
                _ => self.exits.push(Exit { low: capital, high: capital, ..exit }),
            }
        }
    }

    fn call(&mut self, automaton: u32, caller: Thread) {
        let fresh = self.frames.len() as u32;
        let mode = u32::from(caller.gap) << 1 | u32::from(caller.capital);
        let callee = self.calls.get_or_insert(automaton, mode, fresh).unwrap_or(fresh);
        if callee == fresh {
            let rest = [u32::MAX; 2];
            self.frames.push(Frame { first_waiter: NIL, rest, returned_empty: [false; 2] });
            let state = self.spelling.network.entries.get(automaton);
            self.add(Thread { state, frame: callee, ..caller });
        }
        let frame = &mut self.frames[callee as usize];
        self.waiters.push(Waiter { caller, callee, next: frame.first_waiter });
        frame.first_waiter = self.waiters.len() as u32 - 1;
        let returned_empty = frame.returned_empty;
        for gap in [false, true] {
            if returned_empty[usize::from(gap)] {
                self.add(Thread { gap, ..caller });
            }
        }
    }

    /// A call that wrote nothing leaves its caller's capital pending, and no other.
    fn resume_callers(&mut self, thread: Thread, empty: bool) {
        let frame = &mut self.frames[thread.frame as usize];
        frame.returned_empty[usize::from(thread.gap)] |= empty;
        let mut next = frame.first_waiter;
        while let Some(waiter) = self.waiters.get(next as usize) {
            let caller = waiter.caller;
            next = waiter.next;
            self.add(Thread { gap: thread.gap, capital: caller.capital && empty, ..caller });
        }
    }

    /// The fewest bytes from `state` in `frame` to the end of the whole text.
    fn rest(&self, state: u32, frame: u32, gap: bool) -> u32 {
        let first = 4 * self.spelling.rest_of.get(state) + 2 * u32::from(gap);
        let after = self.frames[frame as usize].rest;
        let through =
            |end: u32| self.spelling.rests.get(first + end).saturating_add(after[end as usize]);
        through(0).min(through(1))
    }

    /// Left recursion lets this level's frames wait on each other in a circle.
    fn settle_rests(&mut self, level: Level) {
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for index in level.waiters..self.waiters.len() {
                let Waiter { caller, callee, .. } = self.waiters[index];
                for gap in [false, true] {
                    let rest = self.rest(caller.state, caller.frame, gap);
                    let best = &mut self.frames[callee as usize].rest[usize::from(gap)];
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
