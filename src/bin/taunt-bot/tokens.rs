//! A token is a run of bytes between spaces or tabs, and a word is a token with a letter.

pub fn has_tokens(line: &[u8]) -> bool {
    !line.iter().all(|&byte| is_separator(byte))
}

/// Appends the tokens of `line`, one space apart, and returns how many are words.
///
/// A branch for each byte would often be mispredicted. So every byte is written, and the
/// end of the output moves past it only if it belongs there.
pub fn echo_tokens(line: &[u8], out: &mut Vec<u8>) -> u64 {
    let start = out.len();
    out.extend_from_slice(line);
    let (echo, mut len, mut words) = (&mut out[start..], 0, 0);
    let (mut in_token, mut in_word) = (false, false);
    for &byte in line {
        let (is_token, is_letter) = (!is_separator(byte), byte.is_ascii_alphabetic());
        echo[len] = if byte == b'\t' { b' ' } else { byte };
        len += usize::from(is_token | in_token);
        words += u64::from(is_letter & !in_word);
        in_word = is_letter | (in_word & is_token);
        in_token = is_token;
    }
    out.truncate(start + len.saturating_sub(usize::from(!in_token)));
    words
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
