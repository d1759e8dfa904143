//! Draws integers from ranges that depend on values.

use super::choice::Strategy;
use super::memory::{DeadEnd, Pool, RangeUse};
use super::random::Rng;
use super::writer::Writer;
use crate::runtime::tables::IntegerRange;
use crate::runtime::values::NO_NUMBER;

/// The free values of a range are listed once it has had one draw for so many of its values. That
/// keeps a permutation linear.
const VALUES_PER_DRAW: i128 = 16;
/// No text can use up half of a range that is larger.
const LARGEST_LISTED: i128 = 1 << 28;

impl Writer {
    /// The next integer is to count turns. If those can lead back here, it `recurs`.
    #[inline(always)]
    pub fn counting(&mut self, recurs: bool) {
        self.memory.counts_turns = Some(recurs);
    }

    /// The next integer is one of several uses of its range, and `own` has the ends of this one.
    #[inline(always)]
    pub fn with_ends(&mut self, own: &'static IntegerRange) {
        self.chooser.plan.own_ends = Some(&own.ends);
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
        } else if !range.sets.is_empty() && matches!(self.chooser.strategy, Strategy::Random) {
            self.random_free_value(range, low, high)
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
        self.chooser.plan.own_ends = None;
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
        let has_large = |set| sets.has_bytes(set, text, value.to_string().as_bytes(), value);
        // A loop, unlike `any`, is sure to be unrolled where `range` is known.
        for &set in range.sets {
            if sets.has_small(set, value).unwrap_or_else(|| has_large(set)) {
                return true;
            }
        }
        false
    }

    #[inline(always)]
    fn is_in_labels(&self, range: &RangeUse, value: i128) -> bool {
        range.labels.iter().map(|&label| self.memory.values[label as usize]).any(|other| {
            if other.number != NO_NUMBER {
                return other.number == value;
            }
            other.bytes_in(&self.out[self.start..]) == value.to_string().as_bytes()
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
        match self.chooser.strategy {
            Strategy::Random => self.random_free_value(range, low, high),
            // An end that the plan has wished for is best replaced by the nearest value.
            Strategy::Guided if low < first && first < high => {
                self.random_free_value(range, low, high)
            }
            _ => {
                let size = high - low + 1;
                let direction = if first == high { size - 1 } else { 1 };
                let next = |&value: &i128| Some(low + (value - low + direction) % size);
                let mut onwards =
                    std::iter::successors(next(&first), next).take_while(|&it| it != first);
                onwards.find(|&it| self.is_free(range, it))
            }
        }
    }

    #[inline(always)]
    fn random_free_value(
        &mut self,
        range: &'static RangeUse,
        low: i128,
        high: i128,
    ) -> Option<i128> {
        let key = (range as *const RangeUse as usize, low, high, self.memory.sets.departures);
        let pool = &mut self.memory.pool;
        if pool.key != key {
            pool.key = key;
            pool.draws = 0;
            pool.is_listed = false;
        }
        let size = high - low + 1;
        let mut is_first = matches!(self.chooser.strategy, Strategy::Random);
        while !self.memory.pool.is_listed {
            // Only the first draw is steered, since all that fit may be taken.
            let value = match std::mem::take(&mut is_first) {
                true => self.draw_between(range.hull, low, high),
                false => self.chooser.rng.between(low, high),
            };
            self.memory.pool.draws += 1;
            if self.is_free(range, value) {
                return Some(value);
            } else if size <= LARGEST_LISTED.min(VALUES_PER_DRAW * self.memory.pool.draws) {
                self.list_values(size as u32);
            }
        }
        self.listed_value(range, low)
    }

    #[inline(never)]
    fn list_values(&mut self, size: u32) {
        let pool = &mut self.memory.pool;
        pool.is_listed = true;
        pool.revealed.clear();
        pool.shuffled.clear();
        pool.shuffled.reserve(size as usize);
        for offset in 0..size {
            pool.shuffle_in(offset, &mut self.chooser.rng);
        }
    }

    /// A value leaves the pool for good once it is found in a set.
    #[inline(always)]
    fn listed_value(&mut self, range: &RangeUse, low: i128) -> Option<i128> {
        self.memory.counts_turns = None;
        while let Some(offset) = self.memory.pool.revealed.pop() {
            if !self.is_in_sets(range, low + i128::from(offset)) {
                self.memory.pool.shuffle_in(offset, &mut self.chooser.rng);
            }
        }
        loop {
            let offset = self.memory.pool.shuffled.pop()?;
            self.memory.pool.revealed.push(offset);
            if self.is_free(range, low + i128::from(offset)) {
                return Some(low + i128::from(offset));
            }
        }
    }
}

impl Pool {
    /// A step of Fisher and Yates's shuffle, from the inside out.
    #[inline(always)]
    fn shuffle_in(&mut self, offset: u32, rng: &mut Rng) {
        let last = self.shuffled.len();
        self.shuffled.push(offset);
        self.shuffled.swap(last, rng.below(last + 1));
    }
}
