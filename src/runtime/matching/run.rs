//! A text that is being matched, a stretch of bytes at a time.

use super::general::General;
use crate::runtime::tables::{Cause, Dfa, Pushdown};

/// A machine and where it has got to.
pub enum Run<'a> {
    Dfa(&'static Dfa, u32),
    Deterministic(&'static Pushdown, u32, &'a mut Vec<u32>),
    General(&'a mut General),
}

impl Run<'_> {
    /// Takes the next bytes, and returns whether the text can still match.
    #[inline(always)]
    pub fn feed(&mut self, bytes: &[u8]) -> Result<bool, Cause> {
        match self {
            Run::Dfa(dfa, state) => {
                *state = dfa.walk(*state, bytes);
                Ok(*state != 0)
            }
            Run::Deterministic(pushdown, state, stack) => {
                *state = pushdown.advance(*state, bytes, stack)?;
                Ok(*state != 0)
            }
            Run::General(general) => general.take_bytes(bytes, &mut ()),
        }
    }

    /// Whether the text matches if it ends here.
    #[inline(always)]
    pub fn finish(self) -> Result<bool, Cause> {
        match self {
            Run::Dfa(dfa, state) => Ok(dfa.table.at_end(state) != 0),
            Run::Deterministic(pushdown, state, stack) => Ok(pushdown.accepts(state, stack)),
            Run::General(general) => general.take_end(&mut ()),
        }
    }
}
