//! `--all`: a depth-first walk over the prefixes of a language, so in byte order.

use crate::runtime::generate::Prefixes;
use crate::runtime::tables::{Cause, ErrorKind, GeneratorTables, Spelling, SymbolId};

/// The length limit of `all` and `cover` unless the user sets one.
pub const LONGEST_UNASKED: usize = 16 << 20;
const UNBOUNDED: Cause =
    Cause(ErrorKind::Infinite, "has an infinite language, so listing it needs a length limit");
/// The most steps between one text and the next.
const MOST_SEARCH_STEPS: u64 = 1 << 28;
const SEARCH_TOO_LONG: Cause = Cause(
    ErrorKind::WorkLimit,
    "needs more than the limit of 268 million steps to find its next text",
);

enum Stage {
    Refused(Cause),
    Fresh,
    Walking,
    Done,
}

pub struct All {
    symbol: SymbolId,
    prefixes: Prefixes,
    stage: Stage,
    min_len: usize,
}

impl All {
    pub fn new(
        spelling: &'static Spelling,
        generator: &'static GeneratorTables,
        symbol: SymbolId,
        min_len: usize,
        max_len: Option<usize>,
    ) -> Self {
        let stage = match (max_len, spelling.longest.get(symbol.0 as u32)) {
            (None, u32::MAX) => Stage::Refused(UNBOUNDED),
            (None, longest) if longest as usize > LONGEST_UNASKED => {
                Stage::Refused(Cause::too_long(LONGEST_UNASKED))
            }
            _ => Stage::Fresh,
        };
        let prefixes = Prefixes::new(spelling, generator, max_len.unwrap_or(LONGEST_UNASKED));
        All { symbol, prefixes, stage, min_len }
    }

    /// Walks on to the next text and returns whether there is one.
    fn advance(&mut self) -> Result<bool, Cause> {
        match std::mem::replace(&mut self.stage, Stage::Walking) {
            Stage::Refused(cause) => return Err(cause),
            Stage::Done => return Ok(false),
            Stage::Fresh if self.prefixes.start(self.symbol)? && self.min_len == 0 => {
                return Ok(true)
            }
            Stage::Fresh | Stage::Walking => {}
        }
        self.prefixes.work = 0;
        let mut least = 0;
        while self.prefixes.work < MOST_SEARCH_STEPS {
            if let Some(character) = self.prefixes.next_character(least) {
                if self.prefixes.push(character)? && self.prefixes.text.len() >= self.min_len {
                    return Ok(true);
                }
                least = 0;
            } else if let Some(last) = self.prefixes.pop() {
                least = last as u32 + 1;
            } else {
                return Ok(false);
            }
        }
        Err(SEARCH_TOO_LONG)
    }
}

impl Iterator for All {
    type Item = Result<String, Cause>;

    fn next(&mut self) -> Option<Self::Item> {
        let found = self.advance();
        if found == Ok(true) {
            return Some(Ok(self.prefixes.text.clone()));
        }
        self.stage = Stage::Done;
        found.err().map(Err)
    }
}
