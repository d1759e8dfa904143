//! Draws integers from ranges that depend on values.

use super::choice::Strategy;
use super::memory::{DeadEnd, Pool, RangeUse};
use super::writer::Writer;
use crate::runtime::tables::IntegerRange;
use crate::runtime::text::Numeral;
use crate::runtime::values::{same_start, NO_NUMBER};

/// After so many draws in a row that are all taken, the free values are listed. That keeps a
/// permutation linear.
const DRAWS_BEFORE_LISTING: usize = 8;

impl Writer {
    /// The next integer is to count turns. If those can lead back here, it `recurs`.
    #[inline(always)]
    pub fn counting(&mut self, recurs: bool) {
        self.memory.counts_turns = Some(recurs);
    }

    /// A value from `low` to `high`, which are within `hull`.
    #[inline(always)]
    pub(super) fn draw_between(&mut self, hull: &IntegerRange, low: i128, high: i128) -> i128 {
        match self.memory.counts_turns {
            None => self.chooser.integer(hull, (low, high), high),
            Some(recurs) => self.draw_count(hull, low, high, recurs),
        }
    }

    /// A count that recurs pays for its turns from the slack, so that the text ends.
    #[inline(never)]
    fn draw_count(&mut self, hull: &IntegerRange, low: i128, high: i128, recurs: bool) -> i128 {
        self.memory.counts_turns = None;
        let spare = if self.chooser.hurried { 0 } else { self.chooser.slack as u64 };
        let most = self.memory.allowance.most_turns.min(if recurs { spare } else { u64::MAX });
        let value = self.chooser.integer(hull, (low, high), high.min(low + i128::from(most)));
        if recurs {
            self.chooser.slack = self.chooser.slack.saturating_sub((value - low).max(0) as usize);
        }
        value
    }

    #[inline(always)]
    pub fn integer_in(&mut self, range: &'static RangeUse) {
        let (low, high) = range.interval.ends_under(&self.memory.values);
        let value = if low > high {
            None
        } else if self.memory.pool.key == self.pool_key(range, low, high) {
            self.listed_value(range, low)
        } else {
            let first = self.draw_between(range.hull, low, high);
            Some(first)
                .filter(|&it| self.is_free(range, it))
                .or_else(|| self.other_value(range, first, low, high))
        };
        match value {
            Some(value) => self.put_integer(range.hull, value),
            None if self.no_value_in(range, low <= high) => {}
            None => self.put_integer(range.hull, low.clamp(range.hull.low, range.hull.high)),
        }
    }

    /// A value from outside must be one that `range` has here.
    pub fn check_fixed(&mut self, range: &RangeUse) {
        let (low, high) = range.interval.ends_under(&self.memory.values);
        if !(low..=high).contains(&self.memory.last.number) {
            self.no_value_in(range, false);
        }
    }

    #[cold]
    fn no_value_in(&mut self, range: &RangeUse, is_used_up: bool) -> bool {
        let labels = range.interval.labels_used().chain(range.labels.iter().map(|&it| it as usize));
        let bindings = self.memory.depth_of(labels);
        let is_used_up = is_used_up && !range.sets.is_empty();
        self.dead_end(DeadEnd { bindings, empty_sets: 0, is_used_up, complaint: range.complaint })
    }

    #[inline(always)]
    fn is_free(&self, range: &RangeUse, value: i128) -> bool {
        !self.is_in_sets(range, value) && !self.is_in_labels(range, value)
    }

    #[inline(always)]
    fn is_in_sets(&self, range: &RangeUse, value: i128) -> bool {
        let (sets, text) = (&self.memory.sets, &self.out[self.start..]);
        let has_large = |set| sets.has_bytes(set, text, Numeral::of(value).bytes(), value);
        range.sets.iter().any(|&set| sets.has_small(set, value).unwrap_or_else(|| has_large(set)))
    }

    #[inline(always)]
    fn is_in_labels(&self, range: &RangeUse, value: i128) -> bool {
        range.labels.iter().map(|&label| self.memory.values[label as usize]).any(|other| {
            if other.number != NO_NUMBER {
                return other.number == value;
            }
            let text = other.bytes_in(&self.out[self.start..]);
            same_start(text, Numeral::of(value).bytes(), false) == Some(text.len())
        })
    }

    /// `first` is taken. Random choice draws again, and any other goes on from there.
    #[inline(never)]
    fn other_value(
        &mut self,
        range: &'static RangeUse,
        first: i128,
        low: i128,
        high: i128,
    ) -> Option<i128> {
        let size = high - low + 1;
        let members: usize = range.sets.iter().map(|&set| self.memory.sets.size_of(set)).sum();
        let taken = (members + range.labels.len()) as i128;
        let is_random = match self.chooser.strategy {
            Strategy::Random => true,
            // An end that the plan has wished for is best replaced by the nearest.
            Strategy::Guided => low < first && first < high,
            _ => false,
        };
        if !is_random {
            let direction = if first == high { size - 1 } else { 1 };
            let onwards = (1..size).map(|step| low + (first - low + step * direction) % size);
            return onwards.take(taken as usize).find(|&it| self.is_free(range, it));
        }
        // While half are free, a draw soon finds one.
        let draws = if size > 2 * taken { usize::MAX } else { DRAWS_BEFORE_LISTING };
        for _ in 0..draws {
            let value = self.chooser.rng.between(low, high);
            if self.is_free(range, value) {
                return Some(value);
            }
        }
        let free = (0..size as u32).filter(|&it| !self.is_in_sets(range, low + i128::from(it)));
        self.memory.pool = Pool { key: self.pool_key(range, low, high), offsets: free.collect() };
        self.listed_value(range, low)
    }

    #[inline(always)]
    fn pool_key(
        &self,
        range: &'static RangeUse,
        low: i128,
        high: i128,
    ) -> (usize, i128, i128, u64) {
        (range as *const RangeUse as usize, low, high, self.memory.sets.departures)
    }

    /// A value leaves the pool when it is drawn and found in a set.
    #[inline(never)]
    fn listed_value(&mut self, range: &RangeUse, low: i128) -> Option<i128> {
        self.memory.counts_turns = None;
        // The values of labels are moved to the front, where they stay for the next time.
        let mut first = 0;
        while first < self.memory.pool.offsets.len() {
            let index = first + self.chooser.rng.below(self.memory.pool.offsets.len() - first);
            let value = low + i128::from(self.memory.pool.offsets[index]);
            if self.is_in_sets(range, value) {
                self.memory.pool.offsets.swap_remove(index);
            } else if self.is_in_labels(range, value) {
                self.memory.pool.offsets.swap(first, index);
                first += 1;
            } else {
                return Some(value);
            }
        }
        None
    }
}
