//! Cuts a stretch of text into tokens, ahead of the parser.
//!
//! No CPU can predict where a token ends, so this loop does not branch there. It steps a copy of
//! the lexer in which the byte that ends one token also starts the next. The copy is made as a
//! text needs it, so it has one form whatever the lexer's is.

use super::scanner::{Cut, UNCUT};
use crate::format::is_blank;
use crate::runtime::tables::Lexer;
use std::collections::HashMap;
use std::ops::Range;

/// Past this many, the copy is begun anew.
const MOST_STRIDES: usize = 1 << 18;
/// How many bytes are cut at once. Where the parser finds other tokens the rest are lost, so then
/// it starts with few.
const FEWEST_AHEAD: usize = 16;
const MOST_AHEAD: usize = 1024;

/// What one byte does.
#[derive(Clone, Copy)]
struct Stride {
    /// The row for the next byte, or 0 if this has to be worked out.
    next: u32,
    /// `ENDS` and `STARTS`, and above those the lexeme of the token that ends.
    mark: u32,
}

/// A token ends before the byte.
const ENDS: u32 = 1;
/// A token starts with the byte.
const STARTS: u32 = 2;
const MARK_BITS: u32 = 2;
const NO_STRIDE: Stride = Stride { next: 0, mark: 0 };

/// It must always be given the same lexer.
#[derive(Default)]
pub(super) struct Cutter {
    /// Each byte's column. The lexer's own do not tell which bytes a gap takes.
    columns: Vec<u8>,
    width: usize,
    /// Row by row. After each row, a `mark` holds its state in the lexer.
    strides: Vec<Stride>,
    row_of_state: HashMap<u32, u32>,
    cuts: Vec<Cut>,
    /// The cuts that the parser may still want.
    ahead: Range<usize>,
    window_len: usize,
}

/// The row between two tokens.
const BETWEEN: u32 = 1;

/// How far the cutting has got.
struct Cutting<'a> {
    cuts: &'a mut [Cut],
    row: u32,
    /// Of the token in hand.
    start: u32,
    count: usize,
}

impl Cutting<'_> {
    #[inline(always)]
    fn stride(&mut self, Stride { next, mark }: Stride, at: usize) {
        self.cuts[self.count] =
            Cut { lexeme: mark >> MARK_BITS, start: self.start, end: at as u32 };
        self.count += (mark & ENDS) as usize;
        self.start = if mark & STARTS == 0 { self.start } else { at as u32 };
        self.row = next;
    }
}

impl Cutter {
    pub fn begin_text(&mut self) {
        self.cuts.resize(MOST_AHEAD + 2, UNCUT);
        self.ahead = 0..0;
        self.window_len = MOST_AHEAD;
    }

    /// The next tokens from `at` on, as far as the text can be cut in only one way, and then `UNCUT`.
    /// `at` must not go back within a text.
    #[inline(always)]
    pub fn cuts_from(&mut self, lexer: &Lexer, text: &[u8], at: u32) -> &[Cut] {
        let ahead = &self.cuts[self.ahead.clone()];
        let passed = ahead.partition_point(|cut| cut.end <= at);
        if ahead.get(passed).filter(|next| next.start >= at).is_some() {
            self.ahead.start += passed;
        } else {
            let has_lost_cuts = passed < ahead.len();
            self.window_len =
                if has_lost_cuts { FEWEST_AHEAD } else { MOST_AHEAD.min(2 * self.window_len) };
            let window = at as usize..text.len().min(at as usize + self.window_len);
            let mut cuts = std::mem::take(&mut self.cuts);
            self.ahead = 0..self.cut_window(lexer, text, window, &mut cuts);
            self.cuts = cuts;
        }
        &self.cuts[self.ahead.start..=self.ahead.end]
    }

    /// `cuts` has two more places than `window` has bytes. Returns how many there are, before the `UNCUT`.
    #[inline(never)]
    fn cut_window(
        &mut self,
        lexer: &Lexer,
        text: &[u8],
        window: Range<usize>,
        cuts: &mut [Cut],
    ) -> usize {
        if self.strides.is_empty() || self.strides.len() > MOST_STRIDES {
            self.begin_copy(lexer);
        }
        let mut cutting = Cutting { cuts, row: BETWEEN, start: 0, count: 0 };
        let seen = &text[..window.end];
        let mut at = window.start;
        while cutting.row != 0 {
            let strides = &self.strides[..];
            let columns = &self.columns[..256];
            while let Some(&byte) = seen.get(at) {
                let stride =
                    strides[usize::from(columns[usize::from(byte)])..][cutting.row as usize];
                if stride.next == 0 {
                    break;
                }
                cutting.stride(stride, at);
                at += 1;
            }
            if at == seen.len() {
                break;
            }
            cutting.stride(self.work_out_stride(lexer, cutting.row, text, at), at);
            at += 1;
        }
        if at == text.len() && cutting.row != 0 {
            self.cut_at_end(lexer, at, &mut cutting);
        }
        cutting.cuts[cutting.count] = UNCUT;
        cutting.count
    }

    /// Ends the last token, and adds the end of the text as one.
    #[inline(always)]
    fn cut_at_end(&self, lexer: &Lexer, at: usize, cutting: &mut Cutting<'_>) {
        while let Some(lexeme) =
            lexer.table.at_end(self.state_of(cutting.row)).checked_sub(lexer.first_lexeme)
        {
            let is_last = cutting.row == BETWEEN;
            if is_last {
                cutting.start = at as u32;
            }
            cutting.stride(Stride { next: BETWEEN, mark: lexeme << MARK_BITS | ENDS }, at);
            if is_last {
                break;
            }
        }
    }

    /// Its `next` is 0 if the cutting must stop. It is kept unless it depends on more of the text.
    #[cold]
    fn work_out_stride(&mut self, lexer: &Lexer, row: u32, text: &[u8], at: usize) -> Stride {
        let column = lexer.table.column(text[at]);
        let cell = lexer.table.at_column(self.state_of(row), column);
        let ends = cell >= lexer.first_lexeme;
        let is_between = ends || row == BETWEEN;
        let starts = is_between && !lexer.passes_over(text[at]);
        let state = match (is_between, starts) {
            (false, _) => cell,
            (true, false) => lexer.start,
            (true, true) if lexer.can_skip_at(text, at) => 0,
            (true, true) => lexer.table.at_column(lexer.start, column),
        };
        let next = if state == 0 { 0 } else { self.row_of(state) };
        let ending = if ends { (cell - lexer.first_lexeme) << MARK_BITS | ENDS } else { 0 };
        let stride = Stride { next, mark: ending | if starts { STARTS } else { 0 } };
        if !(starts && lexer.opens_comment(text[at])) {
            self.strides[row as usize + usize::from(self.columns[usize::from(text[at])])] = stride;
        }
        stride
    }

    #[cold]
    fn begin_copy(&mut self, lexer: &Lexer) {
        let mut keys = Vec::new();
        let mut column_of = |byte: u8| {
            let key = (lexer.table.column(byte), is_blank(byte), lexer.opens_comment(byte));
            keys.iter().position(|known| *known == key).unwrap_or_else(|| {
                keys.push(key);
                keys.len() - 1
            })
        };
        self.columns = (0..=u8::MAX).map(|byte| column_of(byte) as u8).collect();
        self.width = keys.len();
        self.strides = vec![NO_STRIDE; BETWEEN as usize];
        self.row_of_state.clear();
        self.row_of(lexer.start);
    }

    fn row_of(&mut self, state: u32) -> u32 {
        let strides = &mut self.strides;
        let width = self.width;
        *self.row_of_state.entry(state).or_insert_with(|| {
            let row = strides.len();
            strides.resize(row + width, NO_STRIDE);
            strides.push(Stride { next: 0, mark: state });
            row as u32
        })
    }

    #[inline(always)]
    fn state_of(&self, row: u32) -> u32 {
        self.strides[row as usize + self.width].mark
    }
}
