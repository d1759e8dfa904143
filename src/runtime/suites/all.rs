//! `--all`: a depth-first walk over the prefixes of a language, so in byte order.

use super::LONGEST_UNASKED;
use crate::runtime::api::grammar::{Grammar, SymbolId};
use crate::runtime::generate::prefixes::Prefixes;
use crate::runtime::generate::Rng;
use crate::runtime::tables::error::{Error, ErrorKind};

/// The most steps between one text and the next.
const MOST_WORK: u64 = 1 << 28;

enum Stage {
    Refused(ErrorKind),
    Fresh,
    Walking,
    Done,
}

pub struct All {
    grammar: &'static Grammar,
    symbol: SymbolId,
    prefixes: Prefixes,
    stage: Stage,
    /// With this, each new prefix starts at a random character instead of the lowest.
    shuffle: Option<Rng>,
}

impl All {
    pub fn new(grammar: &'static Grammar, symbol: SymbolId, max_len: Option<usize>) -> Self {
        let stage = match (max_len, grammar.spelling.longest.get(symbol.0 as u32)) {
            (None, u32::MAX) => Stage::Refused(ErrorKind::Infinite),
            (None, longest) if longest as usize > LONGEST_UNASKED => {
                Stage::Refused(ErrorKind::TooLong(LONGEST_UNASKED))
            }
            _ => Stage::Fresh,
        };
        let prefixes = Prefixes::new(grammar, max_len.unwrap_or(LONGEST_UNASKED));
        All { grammar, symbol, prefixes, stage, shuffle: None }
    }

    /// Some text within `limit`, if there is one.
    pub(crate) fn any(
        grammar: &'static Grammar,
        symbol: SymbolId,
        limit: usize,
        rng: &mut Rng,
    ) -> Option<Result<String, Error>> {
        if grammar.spelling.longest.count() == 0 {
            return None;
        }
        let in_order = || All::new(grammar, symbol, Some(limit));
        All { shuffle: Some(Rng::new(rng.draw())), ..in_order() }
            .next()
            .or_else(|| in_order().next())
    }

    /// Walks on to the next text and returns whether there is one.
    fn advance(&mut self) -> Result<bool, ErrorKind> {
        match std::mem::replace(&mut self.stage, Stage::Walking) {
            Stage::Refused(kind) => return Err(kind),
            Stage::Done => return Ok(false),
            Stage::Fresh if self.prefixes.start(self.symbol)? => return Ok(true),
            Stage::Fresh | Stage::Walking => {}
        }
        self.prefixes.work = 0;
        let mut least = self.first_to_try();
        while self.prefixes.work < MOST_WORK {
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
        Err(ErrorKind::WorkLimit)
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
    type Item = Result<String, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let found = self.advance();
        if found == Ok(true) {
            return Some(Ok(self.prefixes.text.clone()));
        }
        self.stage = Stage::Done;
        found.err().map(|kind| Err(self.grammar.error(self.symbol, kind)))
    }
}
