//! A text that is being matched, a stretch of bytes at a time.

use super::forks::Forks;
use crate::runtime::parse::Stream;
use crate::runtime::tables::{make_room, Cause, Cell, Dfa, Pushdown, State, DEAD};

/// A machine and where it has got to.
pub enum Run<'a> {
    Dfa(&'static Dfa, State),
    Deterministic(&'static Pushdown, State, &'a mut Vec<u32>),
    Forking(&'static Pushdown, &'a mut Forks, &'a mut Vec<u32>),
    Parser(Stream<'a>),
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
        }
    }

    /// Appends numbers that are the same for two runs only if their futures are. A parser
    /// appends none.
    pub(super) fn write_configuration(&mut self, out: &mut Vec<u32>) -> Result<(), Cause> {
        let (state, stack): (State, &[u32]) = match self {
            Run::Dfa(_, state) => (*state, &[]),
            Run::Deterministic(_, state, stack) => (*state, stack),
            Run::Forking(_, forks, stack) => return forks.write_heads(stack, out),
            Run::Parser(_) => return Ok(()),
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
        }
    }
}
