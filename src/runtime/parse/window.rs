//! Lexes a stretch of text, ahead of the parser.
//!
//! No CPU can predict where a token ends, so this loop does not branch there. It steps a table
//! in which the byte that ends one token also starts the next.

use super::input::Input;
use crate::format::ANY_TOKEN;
use crate::runtime::tables::{bytes_at, Shortcuts};
use std::ops::Range;

/// How many bytes are lexed at once. Where the parser finds other tokens the rest are lost, so then
/// it starts with few.
const FEWEST_AHEAD: usize = 16;
const MOST_AHEAD: usize = ROOM - 4;
/// With a power of two, a mask does the work of a bounds check.
const ROOM: usize = 1024;
/// The state between two tokens, unless the lexer has modes.
pub(super) const BETWEEN: u32 = 2 * 4;

/// A stretch of the text that is some token. What lies before it is left to a gap.
#[derive(Clone, Copy)]
pub(super) struct RawToken {
    /// The cell of the lexer that ended it.
    cell: u32,
    pub start: u32,
    pub end: u32,
}

impl RawToken {
    /// Its column in the shortcuts.
    #[inline(always)]
    pub fn class(&self) -> u32 {
        self.cell >> 17
    }
}

#[derive(Default)]
pub(super) struct Window {
    raw_tokens: Vec<RawToken>,
    /// The tokens that the parser may still want.
    ahead: Range<usize>,
    len: usize,
}

/// It ends a row of tokens.
fn no_token(at: u32) -> RawToken {
    RawToken { cell: ANY_TOKEN, start: at, end: at }
}

impl Window {
    pub fn forget(&mut self) {
        self.raw_tokens.resize(ROOM, no_token(0));
        self.ahead = 0..0;
        self.len = MOST_AHEAD;
    }

    /// The next tokens from `at` on, as far as the text can be lexed in only one way, and then
    /// `no_token`. `at` must not go back.
    #[inline(always)]
    pub fn tokens_from(
        &mut self,
        tables: &Shortcuts,
        input: Input<'_>,
        at: u32,
        between: u32,
    ) -> &[RawToken] {
        let ahead = &self.raw_tokens[self.ahead.clone()];
        let passed = ahead.partition_point(|raw| raw.end <= at);
        if ahead.get(passed).filter(|next| next.start >= at).is_some() {
            self.ahead.start += passed;
        } else {
            let has_lost_tokens = passed < ahead.len();
            self.len = if has_lost_tokens { FEWEST_AHEAD } else { MOST_AHEAD.min(2 * self.len) };
            let stretch = at as usize..input.text.len().min(at as usize + self.len);
            self.ahead = 0..lex_stretch(tables, input, stretch, between, &mut self.raw_tokens);
        }
        &self.raw_tokens[self.ahead.start..=self.ahead.end]
    }
}

/// Returns how many tokens there are, before the `no_token`.
#[inline(never)]
fn lex_stretch(
    tables: &Shortcuts,
    input: Input<'_>,
    stretch: Range<usize>,
    between: u32,
    out: &mut [RawToken],
) -> usize {
    let out = &mut out[..ROOM];
    let Shortcuts { lexer, columns, .. } = *tables;
    let cell = |state: u32, column: usize| {
        u32::from_le_bytes(bytes_at(lexer, columns[column] as usize + state as usize))
    };
    let mut state = between;
    let mut start = stretch.start as u32;
    let mut at = start;
    let mut count = 0;
    let mut step = |byte: u8| {
        let cell = cell(state, byte.into());
        out[count % ROOM] = RawToken { cell, start, end: at };
        count += usize::from(cell >> 17 != 0);
        start = if cell >> 16 & 1 == 0 { start } else { at };
        at += 1;
        state = cell & 0xffff;
        state != 0
    };
    let mut chunks = input.text[stretch.clone()].chunks_exact(8);
    if chunks.all(|chunk| chunk.iter().fold(true, |_, &byte| step(byte))) {
        chunks.remainder().iter().all(|&byte| step(byte));
    }
    if input.is_whole && stretch.end == input.text.len() && state != 0 {
        let end = stretch.end as u32;
        out[count] = RawToken { cell: cell(state, 256), start, end };
        count += usize::from(state != between && out[count].class() != ANY_TOKEN);
        out[count] = RawToken { cell: cell(between, 256), start: end, end };
        count += 1;
    }
    out[count] = no_token(out[..count].last().map_or(stretch.start as u32, |last| last.end));
    count
}
