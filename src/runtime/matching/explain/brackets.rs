//! Brackets and quotes, as bytes.

const BRACKETS: [(u8, u8); 3] = [(b'(', b')'), (b'[', b']'), (b'{', b'}')];

pub(super) fn is_quote(byte: u8) -> bool {
    matches!(byte, b'"' | b'\'' | b'`')
}

pub(super) fn is_closing_bracket(byte: u8) -> bool {
    BRACKETS.iter().any(|pair| pair.1 == byte)
}

/// What closes an opening bracket or a quote.
pub(super) fn closer_of(byte: u8) -> Option<u8> {
    let bracket = BRACKETS.iter().find(|pair| pair.0 == byte).map(|pair| pair.1);
    bracket.or_else(|| Some(byte).filter(|&byte| is_quote(byte)))
}

/// The last `opener` that nothing closes, by plain counting, which brackets in strings mislead.
pub(super) fn last_unclosed(text: &[u8], opener: u8) -> Option<usize> {
    let closer = closer_of(opener)?;
    if closer == opener {
        let is_bare = |&at: &usize| text[at] == opener && !text[..at].ends_with(b"\\");
        return (0..text.len()).rev().find(is_bare);
    }
    let mut closed = 0isize;
    text.iter().rposition(|&byte| {
        closed += isize::from(byte == closer) - isize::from(byte == opener);
        closed < 0
    })
}
