//! `--invalid`: edits random texts or oversteps an end, and keeps what the matcher rejects.

use super::oversteps::Oversteps;
use crate::runtime::generate::Rng;
use crate::runtime::tables::{Cause, Error, ErrorKind};
use std::collections::hash_map::DefaultHasher;
use std::collections::HashSet;
use std::hash::{Hash, Hasher};
use std::ops::{Range, RangeInclusive};

/// The edits tried for one near miss before giving up.
const MOST_TRIES: usize = 10_000;
/// The bytes of text edited for one near miss before giving up.
const MOST_BYTES: usize = 4 << 20;
/// A near miss that was given before is passed over this many times.
const TRIES_FOR_A_NEW_ONE: usize = 32;
/// How many near misses are remembered for that.
const REMEMBERED: usize = 1 << 18;
/// Once each end has had its turn, one try in so many oversteps one.
const OVERSTEP_ODDS: usize = 8;
const ALL_EDITS_MATCH: Cause =
    Cause(ErrorKind::NoNearMiss, "has no near miss: every edit tried still matches");

#[derive(Clone, Copy)]
enum Unit {
    Word,
    Character,
}

#[derive(Clone, Copy)]
enum Edit {
    Drop,
    Double,
    Swap,
    Glue,
    /// By a unit from the same place in another text, which gives the subtlest mistakes.
    ReplaceInPlace,
    Replace,
    Insert,
}

/// Drawn from evenly.
const EDITS: [(Edit, Unit); 16] = [
    (Edit::Drop, Unit::Word),
    (Edit::Double, Unit::Word),
    (Edit::Swap, Unit::Word),
    (Edit::Glue, Unit::Word),
    (Edit::Replace, Unit::Word),
    (Edit::Replace, Unit::Word),
    (Edit::ReplaceInPlace, Unit::Word),
    (Edit::ReplaceInPlace, Unit::Word),
    (Edit::ReplaceInPlace, Unit::Word),
    (Edit::ReplaceInPlace, Unit::Word),
    (Edit::ReplaceInPlace, Unit::Word),
    (Edit::Drop, Unit::Character),
    (Edit::Double, Unit::Character),
    (Edit::Swap, Unit::Character),
    (Edit::Replace, Unit::Character),
    (Edit::Insert, Unit::Character),
];

/// The language of one symbol, as far as editing its texts needs it.
pub trait Language {
    fn rng(&mut self) -> &mut Rng;
    /// The bytes that a text may have.
    fn lengths(&self) -> RangeInclusive<usize>;
    fn random_text(&mut self) -> Result<String, Error>;
    /// A random text of any symbol of the grammar, or an empty one.
    fn foreign_text(&mut self) -> String;
    fn rejects(&mut self, text: &str) -> Result<bool, Error>;
    fn blame(&self, cause: Cause) -> Error;
}

pub struct NearMisses<L> {
    language: L,
    oversteps: Oversteps,
    /// The ends that have had no turn yet. They get every other text.
    fresh_ends: Range<usize>,
    is_turn_of_ends: bool,
    given: HashSet<u64>,
    last_given: Option<String>,
    failed: bool,
}

impl<L: Language> NearMisses<L> {
    pub fn new(language: L, oversteps: Oversteps) -> Self {
        let fresh_ends = 0..oversteps.ends();
        let given = HashSet::new();
        NearMisses {
            language,
            oversteps,
            fresh_ends,
            is_turn_of_ends: false,
            given,
            last_given: None,
            failed: false,
        }
    }

    /// A text to take a word or character from. Now and then it is of any symbol,
    /// so that a language with few characters of its own can borrow some.
    fn donor(&mut self, edit: Edit) -> Result<String, Error> {
        match edit {
            Edit::Replace | Edit::Insert if self.language.rng().below(4) == 0 => {
                Ok(self.language.foreign_text())
            }
            Edit::Replace | Edit::Insert | Edit::ReplaceInPlace => self.language.random_text(),
            _ => Ok(String::new()),
        }
    }

    fn is_new(&mut self, text: &str) -> bool {
        if self.given.len() == REMEMBERED {
            self.given.clear();
        }
        let mut hasher = DefaultHasher::new();
        text.hash(&mut hasher);
        self.given.insert(hasher.finish())
    }

    /// The end that the next try is to overstep, if any.
    fn next_end(&mut self) -> Option<usize> {
        let ends = self.oversteps.ends();
        let rng = self.language.rng();
        if self.fresh_ends.is_empty() {
            (ends > 0 && rng.below(OVERSTEP_ODDS) == 0).then(|| rng.below(ends))
        } else if self.is_turn_of_ends || self.last_given.is_none() {
            self.fresh_ends.next()
        } else {
            None
        }
    }

    /// One try, which adds the bytes that it handles to `bytes`. Only a limit that the user has set
    /// holds for an overstep.
    fn candidate(&mut self, bytes: &mut usize) -> Result<Option<String>, Error> {
        let lengths = self.language.lengths();
        if let Some(end) = self.next_end() {
            let text = self.oversteps.past(end, Rng::new(self.language.rng().draw()));
            *bytes += text.as_ref().map_or(0, String::len);
            return Ok(text.filter(|text| text.len() >= *lengths.start()));
        }
        let (edit, unit) = EDITS[self.language.rng().below(EDITS.len())];
        let valid = self.language.random_text()?;
        let donor = self.donor(edit)?;
        *bytes += valid.len();
        let breaks_line = |text: &str| text.contains(['\n', '\r', '\0']);
        let edited = apply(edit, unit, &valid, &donor, self.language.rng());
        Ok(edited.filter(|text| {
            lengths.contains(&text.len()) && breaks_line(text) <= breaks_line(&valid)
        }))
    }

    fn search(&mut self) -> Result<String, Error> {
        let mut repeats = 0;
        let mut bytes = 0;
        self.is_turn_of_ends = !self.is_turn_of_ends;
        for _ in 0..MOST_TRIES {
            if let Some(text) = self.candidate(&mut bytes)? {
                if self.language.rejects(&text)? {
                    let is_new = self.is_new(&text);
                    self.last_given = Some(text);
                    repeats += 1;
                    if is_new || repeats > TRIES_FOR_A_NEW_ONE {
                        break;
                    }
                }
            }
            if bytes > MOST_BYTES {
                break;
            }
        }
        self.last_given.clone().ok_or_else(|| self.language.blame(ALL_EDITS_MATCH))
    }
}

impl<L: Language> Iterator for NearMisses<L> {
    type Item = Result<String, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.failed {
            return None;
        }
        let result = self.search();
        self.failed = result.is_err();
        Some(result)
    }
}

/// The characters of `text`, or its words: runs of letters and digits, and any
/// other visible character on its own.
fn units(text: &str, unit: Unit) -> Vec<Range<usize>> {
    let mut units: Vec<Range<usize>> = Vec::new();
    let mut in_word = false;
    for (at, character) in text.char_indices() {
        let end = at + character.len_utf8();
        let is_letter = character.is_ascii_alphanumeric() || !character.is_ascii();
        match (unit, units.last_mut()) {
            (Unit::Word, Some(word)) if in_word && is_letter => word.end = end,
            (Unit::Word, _) if character.is_ascii_whitespace() => {}
            _ => units.push(at..end),
        }
        in_word = is_letter;
    }
    units
}

/// Makes one edit at a random place, if the texts have what it needs.
fn apply(edit: Edit, unit: Unit, text: &str, donor: &str, rng: &mut Rng) -> Option<String> {
    let own = units(text, unit);
    let others = units(donor, unit);
    let index = rng.below(own.len());
    let here = own.get(index).cloned().unwrap_or(0..0);
    let next = own.get(index + 1).cloned();
    // The blanks that go with a word: those after it, or before it if it is the last.
    let blanks = match (&next, index.checked_sub(1)) {
        (Some(next), _) => here.end..next.start,
        (None, Some(previous)) => own[previous].end..here.start,
        (None, None) => here.end..here.end,
    };
    let borrowed = |index: usize| others.get(index).map(|range| donor[range.clone()].to_owned());
    let (range, replacement) = match edit {
        Edit::Drop => (here.start.min(blanks.start)..here.end.max(blanks.end), String::new()),
        Edit::Double => (here.end..here.end, [&text[blanks], &text[here]].concat()),
        Edit::Swap => {
            let next = next?;
            (here.start..next.end, [&text[next], &text[blanks], &text[here]].concat())
        }
        Edit::Glue => (blanks, String::new()),
        Edit::ReplaceInPlace => (here, borrowed(index)?),
        Edit::Replace => (here, borrowed(rng.below(others.len()))?),
        Edit::Insert => (here.end..here.end, borrowed(rng.below(others.len()))?),
    };
    Some([&text[..range.start], &replacement, &text[range.end..]].concat())
}
