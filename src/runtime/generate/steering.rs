//! Brings the texts of a fused generator to an end, without a branch.
//!
//! A clock counts bytes and moves. Each state on the stack has a deadline, after which its moves
//! only work towards the end. A callee gets a random part of the time that its caller has left, or
//! the first recursive item would use all of it.

use super::choice::{random_budget, UNSTEERED};
use super::random::Rng;
use crate::runtime::tables::{Budget, Unsteered};

pub trait Steering: Sync {
    /// Whether the methods are of any use.
    const HAS_DEADLINES: bool;

    /// The time that a whole text has.
    fn allowance(&self, _max_len: usize, _rng: &mut Rng) -> usize {
        0
    }

    /// What to add to a row that has this deadline.
    fn shift(&self, _clock: usize, _deadline: u32) -> u16 {
        0
    }

    /// `chance` is random.
    fn deadline_of_callee(&self, _clock: usize, deadline: u32, _chance: u16) -> u32 {
        deadline
    }
}

impl Steering for Unsteered {
    const HAS_DEADLINES: bool = false;
}

impl Steering for Budget {
    const HAS_DEADLINES: bool = true;

    #[inline]
    fn allowance(&self, max_len: usize, rng: &mut Rng) -> usize {
        let most = max_len / 4 * 3;
        if self.is_random {
            random_budget(most, rng)
        } else {
            most
        }
    }

    #[inline(always)]
    fn shift(&self, clock: usize, deadline: u32) -> u16 {
        self.finishing & ((i64::from(deadline) - clock as i64) >> 63) as u16
    }

    #[inline(always)]
    fn deadline_of_callee(&self, clock: usize, deadline: u32, chance: u16) -> u32 {
        let spare = (i64::from(deadline) - (clock + UNSTEERED) as i64).max(0);
        let chance = chance & u16::from(self.is_random).wrapping_neg();
        deadline - ((spare * i64::from(chance)) >> 16) as u32
    }
}
