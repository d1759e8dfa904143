//! The choices of a text with values: among the alternatives that are open, and towards a target.
//!
//! A plan cannot be followed step by step there, since its target may first need a name to be
//! declared. So its route is only a wish at each of its rules, and other choices are random.

use super::choice::{Chooser, Strategy};
use crate::runtime::tables::{Choice, IntegerRange, Turns};

/// Off the route, the high end of a count is taken only if it is no more than so many turns away.
const FEW_TURNS: i128 = 16;

impl Chooser {
    #[inline(never)]
    pub(super) fn guided(&mut self, choice: &Choice) -> u32 {
        self.one_that_is_open(choice, &|_| true, Some(choice.shortest)).unwrap_or(choice.shortest)
    }

    /// Those that fit keep their odds. If none does, it is `surest`.
    pub(super) fn one_that_is_open(
        &mut self,
        choice: &Choice,
        is_open: &dyn Fn(u32) -> bool,
        surest: Option<u32>,
    ) -> Option<u32> {
        match self.strategy {
            Strategy::PerSymbol | Strategy::Global => {
                let turn = self.alternative(choice);
                (turn..choice.alternatives).chain(0..turn).find(|&it| is_open(it))
            }
            Strategy::Guided => {
                let wished = self.plan.wish(choice, is_open, &mut self.rng);
                let taken =
                    wished.or_else(|| self.among_those_that_fit(choice, is_open)).or(surest)?;
                self.plan.note_taken(choice, taken);
                Some(taken)
            }
            _ => self.among_those_that_fit(choice, is_open).or(surest),
        }
    }

    /// One of so many members of a set.
    pub(super) fn one_of(&mut self, point: u32, size: usize) -> usize {
        match self.strategy {
            _ if size == 1 => 0,
            Strategy::PerSymbol => (self.next_turn(point) % size as u64) as usize,
            Strategy::Global => self.global_turn(size as u32) as usize,
            _ => self.rng.below(size),
        }
    }

    /// The choice before a turn that a repeat need not take, and that needs `reserve` bytes.
    pub(super) fn stop_or_go_on(&mut self, choice: &Choice, reserve: u32) -> u32 {
        match self.strategy {
            Strategy::PerSymbol | Strategy::Global => self.alternative(choice),
            Strategy::Guided if self.plan.wants_another_turn(choice.rule, reserve) => Turns::GO_ON,
            _ => u32::from(!self.hurried && self.rng.below(2) == 1 && self.spend(reserve as usize)),
        }
    }

    /// An end of the range, or one past it, if the plan wishes for that. An end beyond `most` is
    /// taken only as its target.
    pub(super) fn guided_end(
        &mut self,
        range: &IntegerRange,
        (low, high): (i128, i128),
        most: i128,
    ) -> Option<i128> {
        let own = self.plan.own_ends.take().filter(|_| !self.plan.is_target(range.ends.rule));
        let ends = own.unwrap_or(&range.ends);
        if self.plan.wants_two_ends && low == high && range.low < range.high {
            return None;
        }
        let is_target = self.plan.is_target(ends.rule);
        let is_near =
            |end: u32| end == IntegerRange::LOW || is_target || high <= most.max(low + FEW_TURNS);
        let end = self.plan.wish_for_end(ends, &is_near)?;
        self.plan.note_taken(ends, end);
        self.plan.note_taken(&range.ends, end);
        let past = i128::from(self.plan.oversteps && is_target);
        Some(if end == IntegerRange::LOW { low - past } else { high + past })
    }

    /// The least and the most turns of a repeat, as the plan wishes them.
    pub(super) fn guided_turns(
        &mut self,
        ends: &IntegerRange,
        least: i128,
        most: i128,
    ) -> (i128, i128) {
        let high = if most == u64::MAX.into() { least + 1 } else { most };
        match self.guided_end(ends, (least, high), least) {
            Some(turns) => (turns.max(0), turns.max(0)),
            None => (least, most),
        }
    }
}
