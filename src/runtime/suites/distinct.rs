//! `--unique`: takes texts from one source after another, and gives none twice.
//!
//! Random texts repeat more and more, and never show that there are no others. So a random source
//! is left once it has been `PATIENCE` times as wasteful as useful, and the last source is a list.

use crate::runtime::tables::{Cause, Error, ErrorKind};
use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

/// A text is remembered by 128 bits, so this takes about 430 MB while the table grows.
pub const MOST_DISTINCT: usize = 10_000_000;
const TOO_MANY_TO_REMEMBER: Cause =
    Cause(ErrorKind::MemoryLimit, "cannot give more than the limit of 10000000 unique texts");
pub const EXHAUSTED: Cause = Cause(ErrorKind::Exhausted, "has no more texts that differ");
/// Drawing all of n equally likely texts takes about ln n draws for each.
const PATIENCE: usize = 20;
const FIRST_PATIENCE: usize = 1000;

type Texts = Box<dyn Iterator<Item = Result<String, Error>> + Send + Sync>;

pub enum Source {
    Random(Texts),
    /// It is read to its end.
    List(Texts),
}

pub struct Distinct {
    /// The next is the last.
    sources: Vec<Source>,
    repeats_left: usize,
    given: HashSet<u128>,
    too_many: Error,
    /// What to say after the last source.
    ending: Option<Error>,
}

impl Distinct {
    pub fn new(mut sources: Vec<Source>, symbol: &'static str, ending: Cause) -> Distinct {
        sources.reverse();
        let too_many = Error::new(TOO_MANY_TO_REMEMBER, symbol);
        let ending = Error::new(ending, symbol);
        Distinct {
            sources,
            repeats_left: FIRST_PATIENCE,
            given: HashSet::new(),
            too_many,
            ending: Some(ending),
        }
    }

    fn find(&mut self) -> Option<Result<String, Error>> {
        loop {
            let drawn = match self.sources.last_mut() {
                None => return self.ending.map(Err),
                Some(Source::Random(_)) if self.repeats_left == 0 => None,
                Some(Source::Random(texts) | Source::List(texts)) => texts.next(),
            };
            match drawn {
                None => {
                    self.sources.pop();
                    self.repeats_left = FIRST_PATIENCE;
                }
                Some(Ok(_)) if self.given.len() == MOST_DISTINCT => {
                    return Some(Err(self.too_many))
                }
                Some(Ok(text)) if !self.given.insert(fingerprint(&text)) => {
                    self.repeats_left = self.repeats_left.saturating_sub(1);
                }
                Some(found) => {
                    self.repeats_left += PATIENCE;
                    return Some(found);
                }
            }
        }
    }
}

impl Iterator for Distinct {
    type Item = Result<String, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let found = self.find()?;
        if found.is_err() {
            (self.sources, self.ending) = (Vec::new(), None);
        }
        Some(found)
    }
}

fn fingerprint(text: &str) -> u128 {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    let high = hasher.finish();
    hasher.write_u8(0);
    u128::from(high) << 64 | u128::from(hasher.finish())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_source_that_only_repeats_gives_way_and_the_end_is_said_once() {
        let owned = |text: &str| Ok(text.to_owned());
        let random = Source::Random(Box::new(["b", "b", "d"].into_iter().cycle().map(owned)));
        let list = Source::List(Box::new(
            std::iter::repeat_n("b", 5000).chain(["a", "d", "c"]).map(owned),
        ));
        let found = Vec::from_iter(Distinct::new(vec![random, list], "s", EXHAUSTED));
        assert_eq!(found[..4], ["b", "d", "a", "c"].map(owned));
        assert_eq!(found[4..], [Err(Error::new(EXHAUSTED, "s"))]);
    }
}
