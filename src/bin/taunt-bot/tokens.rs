//! A token is a run of bytes between spaces or tabs, and a word is a token with a letter.

const CHUNK: usize = 64;

pub fn has_tokens(line: &[u8]) -> bool {
    !line.iter().all(|&byte| is_separator(byte))
}

/// Appends the tokens of `line`, one space apart, and returns how many are words.
///
/// It works on a bit for each byte, as a branch for each byte is often mispredicted.
pub fn echo_tokens(line: &[u8], out: &mut Vec<u8>) -> u64 {
    let start = out.len();
    let mut words = 0;
    let mut ended_in_token = false;
    let mut ended_in_word = false;
    for chunk in line.chunks(CHUNK) {
        let mut bytes = [b' '; 2 * CHUNK];
        bytes[..chunk.len()].copy_from_slice(chunk);
        for byte in &mut bytes[..CHUNK] {
            *byte = if is_separator(*byte) { b' ' } else { *byte };
        }
        let tokens = bits_where(&bytes, |byte| byte != b' ');
        let letters = bits_where(&bytes, |byte| byte.is_ascii_alphabetic());

        // Adding its letters to a token's bits carries a one past the end of the token.
        let sum = u128::from(tokens) + u128::from(letters) + u128::from(ended_in_word);
        words += u64::from((sum as u64 & !tokens).count_ones());
        ended_in_word = sum >> CHUNK != 0;

        // Each token and the space after it. A run of them is copied as a block and cut back.
        let mut kept = tokens | tokens << 1 | u64::from(ended_in_token);
        ended_in_token = tokens >> (CHUNK - 1) != 0;
        while kept != 0 {
            let first = kept.trailing_zeros() as usize;
            let end = out.len() + (kept >> first).trailing_ones() as usize;
            out.extend_from_slice(&bytes[first..first + CHUNK]);
            out.truncate(end);
            kept &= kept.wrapping_add(1 << first);
        }
    }
    out.truncate(out.len() - usize::from(out[start..].ends_with(b" ")));
    words + u64::from(ended_in_word)
}

/// A bit for each of the first `CHUNK` bytes. The multiplication gathers eight at a time.
#[inline(always)]
fn bits_where(bytes: &[u8], test: impl Fn(u8) -> bool) -> u64 {
    let mut flags = [0; CHUNK];
    for (flag, &byte) in flags.iter_mut().zip(&bytes[..CHUNK]) {
        *flag = u8::from(test(byte));
    }
    flags.chunks_exact(8).enumerate().fold(0, |bits, (index, f)| {
        let eight = u64::from_le_bytes([f[0], f[1], f[2], f[3], f[4], f[5], f[6], f[7]]);
        bits | (eight.wrapping_mul(0x0102_0408_1020_4080) >> 56) << (8 * index)
    })
}

fn is_separator(byte: u8) -> bool {
    (byte == b' ') | (byte == b'\t')
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(2000) })]

        #[test]
        fn echo_agrees_with_the_obvious_version(line in "[ \t]{0,3}([aZ1?é@{]{1,5}[ \t]{0,3}){0,40}") {
            let tokens: Vec<&str> = line.split([' ', '\t']).filter(|token| !token.is_empty()).collect();
            let is_word = |token: &&&str| token.contains(|c: char| c.is_ascii_alphabetic());
            let mut out = b"kept ".to_vec();
            let words = echo_tokens(line.as_bytes(), &mut out);
            prop_assert_eq!(String::from_utf8(out).unwrap(), format!("kept {}", tokens.join(" ")));
            prop_assert_eq!(words as usize, tokens.iter().filter(is_word).count());
            prop_assert_eq!(has_tokens(line.as_bytes()), !tokens.is_empty());
        }
    }
}
