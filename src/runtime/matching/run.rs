//! A text that is being matched, a stretch of bytes at a time.

use super::forks::Forks;
use crate::runtime::parse::{Deriver, Stream};
use crate::runtime::tables::{make_room, Cause, Cell, Dfa, Machine, Parser, Pushdown, State, DEAD};

/// A machine and where it has got to.
pub enum Run<'a> {
    Dfa(&'static Dfa, State),
    Deterministic(&'static Pushdown, State, &'a mut Vec<u32>),
    Forking(&'static Pushdown, &'a mut Forks, &'a mut Vec<u32>),
    Parser(Stream<'a>),
    Whole(&'a mut dyn WholeText),
    /// No text matches.
    Dead,
}

/// A machine that starts only when it has all the text.
pub trait WholeText {
    fn append_bytes(&mut self, bytes: &[u8]) -> Result<(), Cause>;
    fn judge_whole(&mut self) -> Result<bool, Cause>;
}

/// The scratch space of the machines.
#[derive(Default)]
pub struct Engines {
    stack: Vec<u32>,
    forks: Forks,
    pub deriver: Deriver,
}

impl Engines {
    /// `parser` gives the symbol's, with the state where its texts start. A search is not among
    /// these engines, and is started by its owner.
    #[inline(always)]
    pub fn start_machine(
        &mut self,
        machine: Machine,
        parser: impl FnOnce() -> (&'static Parser, u32),
    ) -> Run<'_> {
        match machine {
            Machine::Dfa(dfa) => Run::Dfa(dfa, dfa.start),
            Machine::Deterministic(pushdown, start) => {
                self.stack.clear();
                Run::Deterministic(pushdown, start, &mut self.stack)
            }
            Machine::Forking(pushdown, start) => {
                self.stack.clear();
                self.forks.begin_at(start);
                Run::Forking(pushdown, &mut self.forks, &mut self.stack)
            }
            Machine::Search => Run::Dead,
            Machine::Parser => {
                let (parser, start) = parser();
                Run::Parser(Stream::new(parser, start, &mut self.deriver))
            }
        }
    }
}

impl Run<'_> {
    /// Takes the next bytes, and returns whether the text can still match.
    #[inline(always)]
    pub fn feed(&mut self, bytes: &[u8]) -> Result<bool, Cause> {
        match self {
            Run::Dfa(dfa, state) => {
                *state = dfa.walk(*state, bytes);
                Ok(*state != DEAD)
            }
            Run::Deterministic(pushdown, state, stack) => {
                let (taken, cell) = pushdown.advance(Cell(state.0), bytes, stack)?;
                *state = if taken == bytes.len() { State(cell.0) } else { DEAD };
                Ok(*state != DEAD)
            }
            Run::Forking(pushdown, forks, stack) => forks.read_bytes(pushdown, bytes, stack),
            Run::Parser(stream) => stream.read_more(bytes),
            Run::Whole(machine) => machine.append_bytes(bytes).map(|()| true),
            Run::Dead => Ok(false),
        }
    }

    /// Appends numbers that are the same for two runs only if their futures are. A parser
    /// appends none.
    pub(super) fn write_configuration(&mut self, out: &mut Vec<u32>) -> Result<(), Cause> {
        let (state, stack): (State, &[u32]) = match self {
            Run::Dfa(_, state) => (*state, &[]),
            Run::Deterministic(_, state, stack) => (*state, stack),
            Run::Forking(_, forks, stack) => return forks.write_heads(stack, out),
            Run::Parser(_) | Run::Whole(_) | Run::Dead => return Ok(()),
        };
        make_room(out, 1 + stack.len())?;
        out.push(state.0);
        out.extend_from_slice(stack);
        Ok(())
    }

    /// Whether the text matches if it ends here.
    #[inline(always)]
    pub fn finish(self) -> Result<bool, Cause> {
        match self {
            Run::Dfa(dfa, state) => Ok(dfa.verdict_in(state) != 0),
            Run::Deterministic(pushdown, state, stack) => Ok(pushdown.accepts(state, stack)),
            Run::Forking(pushdown, forks, stack) => forks.read_end(pushdown, stack),
            Run::Parser(stream) => stream.read_last(),
            Run::Whole(machine) => machine.judge_whole(),
            Run::Dead => Ok(false),
        }
    }
}
