//! Lexes a stretch of text, ahead of the parser.
//!
//! No CPU can predict where a token ends, so this loop does not branch there. It steps a table
//! in which the byte that ends one token also starts the next.

use super::lexer::RawToken;
use super::scanner::Input;
use crate::runtime::tables::{Columns, Lexer};
use std::ops::Range;

/// How many bytes are lexed at once. Where the parser finds other tokens the rest are lost, so then
/// it starts with few.
const FEWEST_AHEAD: usize = 16;
const MOST_AHEAD: usize = 1024;
/// The state between two tokens.
const BETWEEN: usize = 2;

#[derive(Default)]
pub(super) struct Window {
    raw_tokens: Vec<RawToken>,
    /// The tokens that the parser may still want.
    ahead: Range<usize>,
    len: usize,
}

/// It ends a row of tokens.
pub(super) fn no_token(at: u32) -> RawToken {
    RawToken { accept: 0, start: at, end: at }
}

impl Window {
    pub fn forget(&mut self) {
        self.raw_tokens.resize(MOST_AHEAD + 3, no_token(0));
        self.ahead = 0..0;
        self.len = MOST_AHEAD;
    }

    /// The next tokens from `at` on, as far as the text can be lexed in only one way, and then
    /// `no_token`. `at` must not go back.
    #[inline(always)]
    pub fn tokens_from(&mut self, lexer: &Lexer, input: Input<'_>, at: u32) -> &[RawToken] {
        let ahead = &self.raw_tokens[self.ahead.clone()];
        let passed = ahead.partition_point(|raw| raw.end <= at);
        if ahead.get(passed).filter(|next| next.start >= at).is_some() {
            self.ahead.start += passed;
        } else {
            let has_lost_tokens = passed < ahead.len();
            self.len = if has_lost_tokens { FEWEST_AHEAD } else { MOST_AHEAD.min(2 * self.len) };
            let stretch = at as usize..input.text.len().min(at as usize + self.len);
            self.ahead = 0..lex_stretch(lexer, input, stretch, &mut self.raw_tokens);
        }
        &self.raw_tokens[self.ahead.start..=self.ahead.end]
    }
}

/// Returns how many tokens there are, before the `no_token`.
#[inline(never)]
fn lex_stretch(
    lexer: &Lexer,
    input: Input<'_>,
    stretch: Range<usize>,
    out: &mut [RawToken],
) -> usize {
    let Columns { height, bytes } = lexer.unbroken;
    let cell =
        |state: usize, column: u32| match bytes.get(4 * height * column as usize + 4 * state..) {
            Some(&[a, b, c, d, ..]) => {
                (u16::from_le_bytes([a, b]).into(), u16::from_le_bytes([c, d]).into())
            }
            _ => (0, 0),
        };
    let mut state = BETWEEN;
    let mut start = stretch.start as u32;
    let mut count = 0;
    for (&byte, at) in input.text[stretch.clone()].iter().zip(start..) {
        let (next, mark): (usize, u32) = cell(state, lexer.table.column(byte));
        out[count] = RawToken { accept: mark / 2, start, end: at };
        count += usize::from(mark > 1);
        start = if mark & 1 == 0 { start } else { at };
        state = next;
        if state == 0 {
            break;
        }
    }
    if input.is_whole && stretch.end == input.text.len() && state != 0 {
        let end = stretch.end as u32;
        out[count] = RawToken { accept: cell(state, lexer.table.end).1 / 2, start, end };
        count += usize::from(state != BETWEEN);
        out[count] = RawToken { accept: cell(BETWEEN, lexer.table.end).1 / 2, start: end, end };
        count += 1;
    }
    out[count] = no_token(out[..count].last().map_or(stretch.start as u32, |last| last.end));
    count
}
