//! An integer in decimal, without a formatter and with no branch on its length.

/// A sign and the digits of a `u64`.
pub const WIDEST_NUMERAL: usize = 21;
const EIGHT_DIGITS: u64 = 100_000_000;
const ZEROS: u64 = 0x3030_3030_3030_3030;

/// `value` is at most one past what 64 bits hold.
#[inline(always)]
pub fn append_numeral(value: i128, out: &mut Vec<u8>) {
    out.push(b'-');
    out.truncate(out.len() - usize::from(value >= 0));
    let size = value.unsigned_abs();
    if size < EIGHT_DIGITS.into() {
        return append_short(size as u64, out);
    }
    // Halved first, since dividing 128 bits is slow.
    let upper = (size >> 1) as u64 / (EIGHT_DIGITS / 2);
    if upper < EIGHT_DIGITS {
        append_short(upper, out);
    } else {
        append_short(upper / EIGHT_DIGITS, out);
        out.extend_from_slice(&(digits(upper % EIGHT_DIGITS) | ZEROS).to_le_bytes());
    }
    let lower = (size as u64).wrapping_sub(upper.wrapping_mul(EIGHT_DIGITS));
    out.extend_from_slice(&(digits(lower) | ZEROS).to_le_bytes());
}

#[inline(always)]
fn append_short(value: u64, out: &mut Vec<u8>) {
    let digits = digits(value);
    let zeros = (digits | 1 << 56).trailing_zeros() / 8;
    out.extend_from_slice(&(digits >> (8 * zeros) | ZEROS).to_le_bytes());
    out.truncate(out.len() - zeros as usize);
}

/// The eight digits of `value`, a byte for each and the first lowest. Each step halves all the
/// groups at once, and divides by multiplying.
#[inline(always)]
fn digits(value: u64) -> u64 {
    let fours = (value / 10_000) | (value % 10_000) << 32;
    let hundreds = ((fours * 10_486) >> 20) & 0x0000_007f_0000_007f;
    let twos = hundreds | (fours - 100 * hundreds) << 16;
    let tens = ((twos * 103) >> 10) & 0x000f_000f_000f_000f;
    tens | (twos - 10 * tens) << 8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numerals_are_those_of_the_formatter() {
        let near_powers = (0..20).flat_map(|power| [-1, 0, 1].map(|step| 10i128.pow(power) + step));
        let groups = (0..10_000).map(|group| group * 10_001);
        for size in near_powers.chain(groups).chain([1 << 63, 1 << 64]) {
            for value in [size, -size] {
                let mut out = b"x".to_vec();
                append_numeral(value, &mut out);
                assert_eq!(out, format!("x{}", value).into_bytes());
            }
        }
    }
}
