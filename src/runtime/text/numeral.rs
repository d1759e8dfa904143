//! An integer in decimal, without a formatter or the heap.

/// A sign and the digits of a `u64`.
pub const WIDEST_NUMERAL: usize = 21;

pub struct Numeral {
    padded: [u8; WIDEST_NUMERAL],
    start: usize,
}

impl Numeral {
    /// `value` is at most one past what 64 bits hold.
    #[inline]
    pub fn of(value: i128) -> Numeral {
        let mut padded = [b'-'; WIDEST_NUMERAL];
        let mut start = WIDEST_NUMERAL - 1;
        // Halved first, since dividing 128 bits is slow.
        let half = (value.unsigned_abs() >> 1) as u64;
        let odd = value as u8 & 1;
        padded[start] = b'0' + (half % 5) as u8 * 2 + odd;
        let mut rest = half / 5;
        while rest > 0 {
            start -= 1;
            padded[start] = b'0' + (rest % 10) as u8;
            rest /= 10;
        }
        Numeral { padded, start: start - usize::from(value < 0) }
    }

    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.padded[self.start..]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_numeral_is_what_rust_prints() {
        for value in (-1100..1100).chain([i128::from(i64::MIN) - 1, u64::MAX.into(), 1 << 64]) {
            assert_eq!(Numeral::of(value).bytes(), value.to_string().as_bytes());
        }
    }
}
