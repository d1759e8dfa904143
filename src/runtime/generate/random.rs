//! The wyrand generator: one addition and one multiplication a draw, and the
//! same numbers on every platform.

use std::collections::hash_map::RandomState;
use std::hash::{BuildHasher, Hasher};

#[derive(Clone, Copy)]
pub struct Rng(u64);

impl Rng {
    pub fn new(seed: u64) -> Self {
        // Scrambled, so that neighbouring seeds start far apart.
        Rng(Rng(seed).draw())
    }

    pub fn unseeded() -> Self {
        Rng(RandomState::new().build_hasher().finish())
    }

    #[inline(always)]
    pub fn draw(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x2d35_8dcc_aa6c_78a5);
        let (high, low) = multiply(self.0, self.0 ^ 0x8bb8_4b93_962e_acc9);
        high ^ low
    }

    /// A number below `bound`, or 0 if `bound` is 0.
    #[inline(always)]
    pub fn below(&mut self, bound: usize) -> usize {
        self.below_wide(bound as u64) as usize
    }

    #[inline(always)]
    pub fn below_wide(&mut self, bound: u64) -> u64 {
        multiply(self.draw(), bound).0
    }

    /// One of at most 2⁶⁴ integers, with exactly even odds (Lemire's method).
    #[inline]
    pub fn between(&mut self, low: i128, high: i128) -> i128 {
        let count = (high - low + 1) as u64;
        loop {
            let bits = self.draw();
            let (offset, rest) = if count == 0 { (bits, 0) } else { multiply(bits, count) };
            if rest >= count || rest >= count.wrapping_neg() % count {
                return low + i128::from(offset);
            }
        }
    }
}

/// The high and low halves of the product. With random `bits`, the high half is
/// a number below `bound` and the low half is the randomness that is left.
#[inline(always)]
pub fn multiply(bits: u64, bound: u64) -> (u64, u64) {
    let product = u128::from(bits) * u128::from(bound);
    ((product >> 64) as u64, product as u64)
}
