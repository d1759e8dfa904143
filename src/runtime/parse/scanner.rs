//! Finds the tokens that can come next.

use crate::format::{is_blank, DEFAULT_REDUCTION};
use crate::runtime::matching::Steps;
use crate::runtime::tables::{keep_room, Cause, Cells, Dfa, Lexer, Lookup, DEAD, NIL};

/// A stretch of the text that is some token. What lies before it is left to a gap.
#[derive(Clone, Copy)]
pub(super) struct RawToken {
    /// Its place in the lexer's `accepts`, or `TOLD` plus the place of one token there.
    pub accept: u32,
    pub start: u32,
    pub end: u32,
}

const TOLD: u32 = 1 << 31;
/// Stands for a token of which nothing is known.
pub(super) const NO_TOKEN: RawToken = RawToken { accept: NIL, start: NIL, end: NIL };

#[derive(Clone, Copy)]
pub(super) struct Token {
    pub terminal: u32,
    /// Of the node that it leaves, or 0 for none.
    pub kind: u32,
    pub raw: RawToken,
}

/// Its column has the moves that need no token.
pub(super) const UNTOLD: Token = Token { terminal: DEFAULT_REDUCTION, kind: 0, raw: NO_TOKEN };

impl Lexer {
    pub(super) fn passes_over(&self, byte: u8) -> bool {
        byte <= b' ' && self.passed_blanks >> byte & 1 == 1
    }

    pub(super) fn opens_comment(&self, byte: u8) -> bool {
        self.comments.iter().any(|dfa| dfa.walk(dfa.start, &[byte]) != DEAD)
    }

    pub(super) fn can_skip_at(&self, text: &[u8], start: usize) -> bool {
        self.blanks_are_both && matches!(text.get(start), Some(&byte) if is_blank(byte))
            || self.comments.iter().any(|dfa| comment_end(dfa, text, start).0.is_some())
    }

    /// The token that a raw token with `accept` is, if it is plain that just one `is_wanted`.
    pub(super) fn tell(&self, accept: u32, is_wanted: impl Fn(u32) -> bool) -> Option<Token> {
        if accept >= TOLD {
            return Some(accept - TOLD)
                .filter(|_| accept != NIL)
                .map(|at| self.token_at(at, NO_TOKEN));
        }
        if self.accepts.get(accept) != 0 && self.is_worth_more(accept, &is_wanted) {
            return None;
        }
        let mut wanted = self
            .tokens_of(RawToken { accept, ..NO_TOKEN })
            .filter(|token| is_wanted(token.terminal));
        wanted.next().filter(|_| wanted.next().is_none())
    }

    fn tokens_of(&self, raw: RawToken) -> impl Iterator<Item = Token> + '_ {
        (1..=self.accepts.get(raw.accept + 1))
            .map(move |nth| self.token_at(raw.accept + 2 * nth, raw))
    }

    fn token_at(&self, place: u32, raw: RawToken) -> Token {
        let pair = self.accepts.range(place);
        Token {
            terminal: pair.start,
            kind: pair.end,
            raw: RawToken { accept: TOLD + place, ..raw },
        }
    }

    /// Whether a token that is longer than those of `accept` can be wanted.
    fn is_worth_more(&self, accept: u32, is_wanted: impl Fn(u32) -> bool) -> bool {
        let at = accept + 2 + 2 * self.accepts.get(accept + 1);
        let count = self.accepts.get(at);
        count == 0 || (1..=count).any(|index| is_wanted(self.accepts.get(at + index)))
    }

    /// Steps from `at` until some tokens end or none can, and returns where that is.
    fn next_accept(&self, state: u32, text: &[u8], at: usize) -> (Option<u32>, usize) {
        let (cell, end) = match self.table.cells {
            Cells::Dense(cells) => self.scan_on(cells, state, text, at),
            Cells::Wide(cells) => self.scan_on(cells, state, text, at),
            Cells::Sparse(cells) => self.scan_on(cells, state, text, at),
        };
        (cell.checked_sub(self.first_accept), end)
    }

    #[inline(always)]
    fn scan_on(
        &self,
        cells: impl Lookup,
        mut state: u32,
        text: &[u8],
        mut at: usize,
    ) -> (u32, usize) {
        let last_state = self.first_accept - 1;
        while let Some(&byte) = text.get(at) {
            state = cells.cell(state, self.table.column(byte));
            // One comparison catches both 0 and the accept actions.
            if state.wrapping_sub(1) >= last_state {
                return (state, at);
            }
            at += 1;
        }
        (cells.cell(state, self.table.end), at)
    }
}

/// Where the comment that starts at `start` ends, if one does, and how many bytes that took to see.
#[inline]
fn comment_end(dfa: &Dfa, text: &[u8], start: usize) -> (Option<usize>, usize) {
    let mut state = dfa.start;
    let mut end = start;
    while let Some(next) =
        text.get(end).map(|&byte| dfa.walk(state, &[byte])).filter(|&next| next != DEAD)
    {
        state = next;
        end += 1;
    }
    (Some(end).filter(|_| end > start && dfa.verdict_in(state) != 0), end - start)
}

#[derive(Default)]
pub(super) struct Scanner {
    pub found: Vec<Token>,
    /// Where a gap can end and that has not been looked at yet, from the furthest.
    starts: Vec<usize>,
}

impl Scanner {
    /// Finds every token that `is_wanted`, at `at` and wherever a gap from there can end.
    pub fn find_all(
        &mut self,
        lexer: &Lexer,
        text: &[u8],
        at: usize,
        may_skip: bool,
        is_wanted: impl Fn(u32) -> bool,
        steps: &mut Steps,
    ) -> Result<(), Cause> {
        self.found.clear();
        self.starts.clear();
        self.starts.push(at);
        while let Some(start) = self.starts.pop() {
            let end = self.find_at(lexer, text, start, &is_wanted)?;
            steps.spend((1 + end - start) as u64)?;
            if may_skip {
                self.may_start_at(
                    text.get(start).filter(|&&byte| is_blank(byte)).map(|_| start + 1),
                );
                for dfa in lexer.comments {
                    let (end, read) = comment_end(dfa, text, start);
                    steps.spend(read as u64)?;
                    self.may_start_at(end);
                }
            }
        }
        Ok(())
    }

    fn may_start_at(&mut self, start: Option<usize>) {
        if let Some(start) = start {
            if let Err(index) = self.starts.binary_search_by(|other| start.cmp(other)) {
                self.starts.insert(index, start);
            }
        }
    }

    /// Returns how far it looked.
    fn find_at(
        &mut self,
        lexer: &Lexer,
        text: &[u8],
        start: usize,
        is_wanted: impl Fn(u32) -> bool,
    ) -> Result<usize, Cause> {
        let mut state = lexer.start;
        let mut at = start;
        loop {
            let (accept, end) = match lexer.next_accept(state, text, at) {
                (Some(accept), end) => (accept, end),
                (None, end) => return Ok(end),
            };
            keep_room(&mut self.found)?;
            let tokens = lexer.tokens_of(RawToken { accept, start: start as u32, end: end as u32 });
            self.found.extend(tokens.filter(|token| is_wanted(token.terminal)));
            state = lexer.accepts.get(accept);
            if state == 0 || !lexer.is_worth_more(accept, &is_wanted) {
                return Ok(end);
            }
            at = end + 1;
        }
    }
}
