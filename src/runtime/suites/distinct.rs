//! `--unique`: takes texts from one supply after another, and gives none twice.
//!
//! Random texts repeat more and more, and never show that there are no others. So a random supply
//! is left once it has been `REPEATS_PER_TEXT` times as wasteful as useful, and the last supply is
//! a list.

use crate::runtime::tables::{Cause, Error, ErrorKind};
use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

/// A text is remembered by 128 bits, so this takes about 430 MB while the table grows.
pub const MOST_DISTINCT: usize = 10_000_000;
const TOO_MANY_TO_REMEMBER: Cause =
    Cause(ErrorKind::MemoryLimit, "cannot give more than the limit of 10000000 unique texts");
pub const EXHAUSTED: Cause = Cause(ErrorKind::Exhausted, "has no more texts that differ");
/// Drawing all of n equally likely texts takes about ln n draws for each.
const REPEATS_PER_TEXT: usize = 20;
const FIRST_REPEATS: usize = 1000;

type Texts = Box<dyn Iterator<Item = Result<String, Error>> + Send + Sync>;

pub enum Supply {
    Random(Texts),
    /// It is read to its end.
    List(Texts),
}

pub struct Distinct {
    /// The next is the last.
    supplies: Vec<Supply>,
    repeats_left: usize,
    given: HashSet<u128>,
    too_many: Error,
    /// What to say after the last supply.
    ending: Option<Error>,
}

impl Distinct {
    pub fn new(mut supplies: Vec<Supply>, symbol: &'static str, ending: Cause) -> Distinct {
        supplies.reverse();
        let too_many = Error::new(TOO_MANY_TO_REMEMBER, symbol);
        let ending = Error::new(ending, symbol);
        Distinct {
            supplies,
            repeats_left: FIRST_REPEATS,
            given: HashSet::new(),
            too_many,
            ending: Some(ending),
        }
    }

    fn find(&mut self) -> Option<Result<String, Error>> {
        loop {
            let drawn = match self.supplies.last_mut() {
                None => return self.ending.map(Err),
                Some(Supply::Random(_)) if self.repeats_left == 0 => None,
                Some(Supply::Random(texts) | Supply::List(texts)) => texts.next(),
            };
            match drawn {
                None => {
                    self.supplies.pop();
                    self.repeats_left = FIRST_REPEATS;
                }
                Some(Ok(_)) if self.given.len() == MOST_DISTINCT => {
                    return Some(Err(self.too_many))
                }
                Some(Ok(text)) if !self.given.insert(fingerprint(&text)) => {
                    self.repeats_left = self.repeats_left.saturating_sub(1);
                }
                Some(found) => {
                    self.repeats_left += REPEATS_PER_TEXT;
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
            (self.supplies, self.ending) = (Vec::new(), None);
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
    fn a_supply_that_only_repeats_gives_way_and_the_end_is_said_once() {
        let owned = |text: &str| Ok(text.to_owned());
        let random = Supply::Random(Box::new(["b", "b", "d"].into_iter().cycle().map(owned)));
        let list = Supply::List(Box::new(
            std::iter::repeat_n("b", 5000).chain(["a", "d", "c"]).map(owned),
        ));
        let found = Vec::from_iter(Distinct::new(vec![random, list], "s", EXHAUSTED));
        assert_eq!(found[..4], ["b", "d", "a", "c"].map(owned));
        assert_eq!(found[4..], [Err(Error::new(EXHAUSTED, "s"))]);
    }
}
