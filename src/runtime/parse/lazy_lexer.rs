//! Lexes a stretch of text, ahead of the parser.
//!
//! No CPU can predict where a token ends, so this loop does not branch there. It steps a copy of
//! the lexer in which the byte that ends one token also starts the next. The copy is made as a
//! text needs it, so it has one form whatever the lexer's is.

use super::scanner::{RawToken, NO_TOKEN};
use crate::format::is_blank;
use crate::runtime::tables::{Lexer, State};
use std::collections::HashMap;
use std::ops::Range;

/// Past this many, the copy is begun anew.
const MOST_TRANSITIONS: usize = 1 << 18;
/// How many bytes are lexed at once. Where the parser finds other tokens the rest are lost, so then
/// it starts with few.
const FEWEST_AHEAD: usize = 16;
const MOST_AHEAD: usize = 1024;

/// What one byte does.
#[derive(Clone, Copy)]
struct Transition {
    /// The row for the next byte, or 0 if this has to be worked out.
    next: u32,
    /// `ENDS` and `STARTS`, and above those the accept action of the token that ends.
    mark: u32,
}

/// A token ends before the byte.
const ENDS: u32 = 1;
/// A token starts with the byte.
const STARTS: u32 = 2;
const MARK_BITS: u32 = 2;
const NO_TRANSITION: Transition = Transition { next: 0, mark: 0 };

/// It must always be given the same lexer.
#[derive(Default)]
pub(super) struct LazyLexer {
    /// Each byte's column. The lexer's own do not tell which bytes a gap takes.
    columns: Vec<u8>,
    width: usize,
    /// Row by row. After each row, a `mark` holds its state in the lexer.
    transitions: Vec<Transition>,
    row_of_state: HashMap<u32, u32>,
    raw_tokens: Vec<RawToken>,
    /// The tokens that the parser may still want.
    ahead: Range<usize>,
    window_len: usize,
}

/// The row between two tokens.
const BETWEEN: u32 = 1;

/// How far the lexing has got.
struct Cursor<'a> {
    raw_tokens: &'a mut [RawToken],
    row: u32,
    /// Of the token in hand.
    start: u32,
    count: usize,
}

impl Cursor<'_> {
    #[inline(always)]
    fn transition(&mut self, Transition { next, mark }: Transition, at: usize) {
        self.raw_tokens[self.count] =
            RawToken { accept: mark >> MARK_BITS, start: self.start, end: at as u32 };
        self.count += (mark & ENDS) as usize;
        self.start = if mark & STARTS == 0 { self.start } else { at as u32 };
        self.row = next;
    }
}

impl LazyLexer {
    pub fn begin_text(&mut self) {
        self.raw_tokens.resize(MOST_AHEAD + 2, NO_TOKEN);
        self.ahead = 0..0;
        self.window_len = MOST_AHEAD;
    }

    /// The next tokens from `at` on, as far as the text can be lexed in only one way, and then
    /// `NO_TOKEN`. `at` must not go back within a text.
    #[inline(always)]
    pub fn tokens_from(&mut self, lexer: &Lexer, text: &[u8], at: u32) -> &[RawToken] {
        let ahead = &self.raw_tokens[self.ahead.clone()];
        let passed = ahead.partition_point(|raw| raw.end <= at);
        if ahead.get(passed).filter(|next| next.start >= at).is_some() {
            self.ahead.start += passed;
        } else {
            let has_lost_tokens = passed < ahead.len();
            self.window_len =
                if has_lost_tokens { FEWEST_AHEAD } else { MOST_AHEAD.min(2 * self.window_len) };
            let window = at as usize..text.len().min(at as usize + self.window_len);
            let mut raw_tokens = std::mem::take(&mut self.raw_tokens);
            self.ahead = 0..self.lex_window(lexer, text, window, &mut raw_tokens);
            self.raw_tokens = raw_tokens;
        }
        &self.raw_tokens[self.ahead.start..=self.ahead.end]
    }

    /// `raw_tokens` has two more places than `window` has bytes. Returns how many there are, before
    /// the `NO_TOKEN`.
    #[inline(never)]
    fn lex_window(
        &mut self,
        lexer: &Lexer,
        text: &[u8],
        window: Range<usize>,
        raw_tokens: &mut [RawToken],
    ) -> usize {
        if self.transitions.is_empty() || self.transitions.len() > MOST_TRANSITIONS {
            self.begin_copy(lexer);
        }
        let mut cursor = Cursor { raw_tokens, row: BETWEEN, start: 0, count: 0 };
        let seen = &text[..window.end];
        let mut at = window.start;
        while cursor.row != 0 {
            let transitions = &self.transitions[..];
            let columns = &self.columns[..256];
            while let Some(&byte) = seen.get(at) {
                let transition =
                    transitions[usize::from(columns[usize::from(byte)])..][cursor.row as usize];
                if transition.next == 0 {
                    break;
                }
                cursor.transition(transition, at);
                at += 1;
            }
            if at == seen.len() {
                break;
            }
            cursor.transition(self.work_out_transition(lexer, cursor.row, text, at), at);
            at += 1;
        }
        if at == text.len() && cursor.row != 0 {
            self.lex_end(lexer, at, &mut cursor);
        }
        cursor.raw_tokens[cursor.count] = NO_TOKEN;
        cursor.count
    }

    /// Ends the last token, and adds the end of the text as one.
    #[inline(always)]
    fn lex_end(&self, lexer: &Lexer, at: usize, cursor: &mut Cursor<'_>) {
        while let Some(accept) =
            lexer.table.at_end(State(self.state_of(cursor.row))).0.checked_sub(lexer.first_accept)
        {
            let is_last = cursor.row == BETWEEN;
            if is_last {
                cursor.start = at as u32;
            }
            cursor.transition(Transition { next: BETWEEN, mark: accept << MARK_BITS | ENDS }, at);
            if is_last {
                break;
            }
        }
    }

    /// Its `next` is 0 if the lexing must stop. It is kept unless it depends on more of the text.
    #[cold]
    fn work_out_transition(
        &mut self,
        lexer: &Lexer,
        row: u32,
        text: &[u8],
        at: usize,
    ) -> Transition {
        let column = lexer.table.column(text[at]);
        let cell = lexer.table.at_column(State(self.state_of(row)), column).0;
        let ends = cell >= lexer.first_accept;
        let is_between = ends || row == BETWEEN;
        let starts = is_between && !lexer.passes_over(text[at]);
        let state = match (is_between, starts) {
            (false, _) => cell,
            (true, false) => lexer.start,
            (true, true) if lexer.can_skip_at(text, at) => 0,
            (true, true) => lexer.table.at_column(State(lexer.start), column).0,
        };
        let next = if state == 0 { 0 } else { self.row_of(state) };
        let ending = if ends { (cell - lexer.first_accept) << MARK_BITS | ENDS } else { 0 };
        let transition = Transition { next, mark: ending | if starts { STARTS } else { 0 } };
        if !(starts && lexer.opens_comment(text[at])) {
            self.transitions[row as usize + usize::from(self.columns[usize::from(text[at])])] =
                transition;
        }
        transition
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
        self.transitions = vec![NO_TRANSITION; BETWEEN as usize];
        self.row_of_state.clear();
        self.row_of(lexer.start);
    }

    fn row_of(&mut self, state: u32) -> u32 {
        let transitions = &mut self.transitions;
        let width = self.width;
        *self.row_of_state.entry(state).or_insert_with(|| {
            let row = transitions.len();
            transitions.resize(row + width, NO_TRANSITION);
            transitions.push(Transition { next: 0, mark: state });
            row as u32
        })
    }

    #[inline(always)]
    fn state_of(&self, row: u32) -> u32 {
        self.transitions[row as usize + self.width].mark
    }
}
