//! `--all`: a depth-first walk over the prefixes of a language, so in byte order.

use crate::runtime::generate::{Prefixes, Rng};
use crate::runtime::tables::{Cause, ErrorKind, GeneratorTables, Spelling, SymbolId};

/// The length limit of `all` and `cover` unless the user sets one.
pub(super) const LONGEST_UNASKED: usize = 16 << 20;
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
    /// With this, each new prefix starts at a random character instead of the lowest.
    shuffle: Option<Rng>,
}

impl All {
    pub fn new(
        spelling: &'static Spelling,
        generator: &'static GeneratorTables,
        symbol: SymbolId,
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
        All { symbol, prefixes, stage, shuffle: None }
    }

    /// Starts each new prefix at a random character, so texts are skipped.
    pub fn shuffled(self, rng: Rng) -> All {
        All { shuffle: Some(rng), ..self }
    }

    /// Walks on to the next text and returns whether there is one.
    fn advance(&mut self) -> Result<bool, Cause> {
        match std::mem::replace(&mut self.stage, Stage::Walking) {
            Stage::Refused(cause) => return Err(cause),
            Stage::Done => return Ok(false),
            Stage::Fresh if self.prefixes.start(self.symbol)? => return Ok(true),
            Stage::Fresh | Stage::Walking => {}
        }
        self.prefixes.work = 0;
        let mut least = self.first_to_try();
        while self.prefixes.work < MOST_SEARCH_STEPS {
            if let Some(character) = self.prefixes.next_character(least) {
                if self.prefixes.push(character)? {
                    return Ok(true);
                }
                least = self.first_to_try();
            } else if let Some(last) = self.prefixes.pop() {
                least = last as u32 + 1;
            } else {
                return Ok(false);
            }
        }
        Err(SEARCH_TOO_LONG)
    }

    fn first_to_try(&mut self) -> u32 {
        let prefixes = &self.prefixes;
        self.shuffle.as_mut().map_or(0, |rng| {
            let ranges = prefixes.next_ranges();
            let range = ranges.get(rng.below(ranges.len()));
            range.map_or(0, |&(low, high)| low + rng.below((high - low + 1) as usize) as u32)
        })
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
