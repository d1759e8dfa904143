//! What following several parses at once may cost.

use crate::runtime::tables::{Cause, ErrorKind};

/// The steps allowed for any text, and in addition for each of its bytes.
const WORK: u64 = 200_000_000;
const WORK_PER_BYTE: u64 = 1_000;
const TOO_AMBIGUOUS: Cause = Cause(
    ErrorKind::WorkLimit,
    "is too ambiguous here: it needs more than the limit of 200 million steps, plus 1,000 a byte",
);
/// The most edges, or nodes of a forest, held at once: about 1 GB.
pub const MOST_EDGES: usize = 1 << 25;
pub const TOO_MANY_EDGES: Cause = Cause(
    ErrorKind::MemoryLimit,
    "needs more than the limit of about 1 GB of memory for a text this long",
);

/// The steps that are left for a text. An ambiguous one can take a cubic number.
pub struct Steps(u64);

impl Default for Steps {
    fn default() -> Steps {
        Steps(WORK)
    }
}

impl Steps {
    pub fn earn(&mut self, bytes: usize) {
        self.0 += WORK_PER_BYTE * bytes as u64;
    }

    /// The next `spend` fails if there were too few.
    pub fn spend_what_is_left(&mut self, steps: u64) {
        self.0 = self.0.saturating_sub(steps);
    }

    #[inline]
    pub fn spend(&mut self, steps: u64) -> Result<(), Cause> {
        self.0 = self.0.checked_sub(steps).ok_or(TOO_AMBIGUOUS)?;
        Ok(())
    }
}
