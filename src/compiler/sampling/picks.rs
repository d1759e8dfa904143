//! The tables of padded texts that fused generators pick from.

use super::samples::Sample;
use super::tally::{Tallies, TallyId};
use crate::compiler::ir::fragment::Fragment;
use crate::compiler::ir::RuleId;
use indexmap::IndexMap;
use std::rc::Rc;

/// The picks that share one random number have so many slots together, which leaves 24 bits against
/// rounding.
pub const MOST_SLOTS_PER_DRAW: u64 = 1 << 40;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Position {
    Start,
    AfterText,
    AfterGap,
}

/// What is pending between one text and the next. The runtime has no such state,
/// so each sample gets a table for each mode that it is met in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Mode {
    pub position: Position,
    pub capital: bool,
}

impl Mode {
    pub const COUNT: usize = 6;

    pub fn index(self) -> usize {
        self.position as usize + 3 * usize::from(self.capital)
    }

    /// The bytes that `fragment` comes to in this mode, and the mode after it.
    pub fn write(self, fragment: &Fragment) -> (Fragment, Mode) {
        let spaced = self.position == Position::AfterGap
            || self.position == Position::AfterText && fragment.gap_before;
        let mut written = Fragment::of(&fragment.text);
        if written.text.is_empty() {
            return (
                written,
                Mode { position: if spaced { Position::AfterGap } else { self.position }, ..self },
            );
        }
        if self.capital {
            written.capitalize();
        }
        if spaced {
            written.text.insert(0, ' ');
        }
        (
            written,
            Mode {
                position: if fragment.gap_after { Position::AfterGap } else { Position::AfterText },
                capital: false,
            },
        )
    }

    /// `sample` as bytes, if all its outcomes leave the same mode.
    pub fn apply(self, sample: &Sample) -> Option<(Sample, Mode)> {
        let mut written = sample.clone();
        let mut after = None;
        for outcome in &mut written.outcomes {
            let (fragment, mode) = self.write(&outcome.fragment);
            outcome.fragment = fragment;
            (*after.get_or_insert(mode) == mode).then_some(())?;
        }
        Some((written, after?))
    }
}

/// An index into [`Picks::tables`].
#[derive(Clone, Copy)]
pub struct Pick(pub usize);

pub struct Piece {
    pub text: String,
    pub tally: TallyId,
    pub slots: usize,
}

pub struct PickTable {
    pub pieces: Vec<Piece>,
    /// The rules that it came from.
    pub origins: Vec<RuleId>,
}

/// One grammar's tables, which its fused generators share.
#[derive(Default)]
pub struct Picks {
    pub tables: IndexMap<Rc<Sample>, PickTable, rustc_hash::FxBuildHasher>,
}

impl Picks {
    pub fn intern(
        &mut self,
        sample: &Rc<Sample>,
        origins: &[RuleId],
        tallies: &mut Tallies,
    ) -> Option<Pick> {
        if let Some(index) = self.tables.get_index_of(sample) {
            return Some(Pick(index));
        }
        let mut pieces = Vec::new();
        for outcome in &sample.outcomes {
            let tally = tallies.intern(outcome.tally.clone())?;
            pieces.push(Piece {
                text: outcome.fragment.text.clone(),
                tally,
                slots: outcome.slots as usize,
            });
        }
        let table = PickTable { pieces, origins: origins.to_vec() };
        Some(Pick(self.tables.insert_full(Rc::clone(sample), table).0))
    }

    /// What the tables from `first` on cost, counting a piece as one.
    pub fn size_from(&self, first: usize) -> usize {
        self.tables[first..]
            .keys()
            .map(|sample| sample.outcomes.len() + sample.slots() as usize / 8)
            .sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Position::{AfterGap, AfterText, Start};

    /// `_` at either end of `pattern` is a pending gap.
    fn fragment(pattern: &str) -> Fragment {
        let text = pattern.trim_matches('_').to_owned();
        let gap_after = pattern.ends_with('_') && !text.is_empty();
        Fragment { gap_before: pattern.starts_with('_'), text, gap_after }
    }

    #[test]
    fn a_gap_is_a_space_only_between_texts() {
        let cases = [
            (Start, "_a", "a", AfterText),
            (Start, "_", "", Start),
            (AfterText, "a_", "a", AfterGap),
            (AfterText, "_a", " a", AfterText),
            (AfterText, "_", "", AfterGap),
            (AfterGap, "_a", " a", AfterText),
            (AfterGap, "a", " a", AfterText),
            (AfterGap, "", "", AfterGap),
        ];
        for (number, (position, pattern, text, after)) in cases.into_iter().enumerate() {
            let (written, mode) = Mode { position, capital: false }.write(&fragment(pattern));
            assert!(written.text == text && mode.position == after, "case {number}");
        }
    }

    #[test]
    fn a_capital_waits_for_the_next_text() {
        let (_, waiting) = Mode { position: AfterText, capital: true }.write(&fragment("_"));
        let (written, after) = waiting.write(&fragment("été"));
        assert_eq!((written.text.as_str(), after.capital), (" Été", false));
    }

    #[test]
    fn a_sample_has_a_table_only_in_a_mode_that_all_its_outcomes_leave_alike() {
        let optional = Sample::evenly(["a", ""].map(fragment));
        let has_table = |position| Mode { position, capital: false }.apply(&optional).is_some();
        assert_eq!([Start, AfterText, AfterGap].map(has_table), [false, true, false]);
    }

    #[test]
    fn equal_samples_share_a_table() {
        let mut picks = Picks::default();
        let mut tallies = Tallies::default();
        let [first, other, again] = [["a", "b"], ["a", "c"], ["a", "b"]].map(|texts| {
            picks
                .intern(&Rc::new(Sample::evenly(texts.map(fragment))), &[], &mut tallies)
                .unwrap()
                .0
        });
        assert_eq!((first, picks.tables.len()), (again, 2));
        assert_eq!(picks.tables[other].pieces[1].text, "c");
    }
}
