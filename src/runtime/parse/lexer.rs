//! Reads the tables of a lexer.

use super::input::Input;
use crate::format::DEFAULT_REDUCTION;
use crate::runtime::tables::{Cells, Lexer, Lookup, Modes, State};

/// The numbers of one accept action.
const ACCEPT_LEN: u32 = 4;

#[derive(Clone, Copy)]
pub(super) struct Token {
    pub terminal: u32,
    /// Of the node that it leaves, or 0 for none.
    pub kind: u32,
    pub start: u32,
    pub end: u32,
}

/// The terminal of a token of which nothing is known. Its column has the moves that need none.
pub(super) const UNTOLD: u32 = DEFAULT_REDUCTION;

/// What an accept action says beyond its tokens.
#[derive(Clone, Copy)]
pub(super) struct Accept {
    pub number: u32,
    /// The state after the byte, or 0. At the end of the text, it is not 0 if a nested token may
    /// have begun.
    pub next: u32,
    pub mark: u32,
    tokens: u32,
    reachable: u32,
}

impl Accept {
    /// The first list is empty.
    pub fn without_tokens(self) -> Accept {
        Accept { tokens: 0, ..self }
    }
}

impl Lexer {
    fn accept(&self, number: u32) -> Accept {
        let field = |nth: u32| self.accepts.get(ACCEPT_LEN * number + nth);
        Accept { number, next: field(0), mark: field(1), tokens: field(2), reachable: field(3) }
    }

    pub(super) fn tokens_of(
        &self,
        accept: Accept,
        start: usize,
        end: usize,
    ) -> impl Iterator<Item = Token> + '_ {
        (0..self.lists.get(accept.tokens) / 2).map(move |nth| {
            let pair = self.lists.range(accept.tokens + 1 + 2 * nth);
            Token { terminal: pair.start, kind: pair.end, start: start as u32, end: end as u32 }
        })
    }

    /// Whether a token that is longer than those of `accept` can be wanted.
    pub(super) fn is_worth_more(&self, accept: Accept, is_wanted: impl Fn(u32) -> bool) -> bool {
        accept.next != 0 && self.lists.list(accept.reachable).any(is_wanted)
    }

    /// What has been read if the text ends in `state`.
    pub(super) fn accept_in(&self, state: u32) -> Accept {
        self.accept(self.table.at_end(State(state)).0 - self.first_accept)
    }

    /// The state after `byte`, whatever tokens end before it.
    pub fn after(&self, state: u32, byte: u8) -> Option<u32> {
        let cell = self.table.at_column(State(state), self.table.column(byte)).0;
        let next = cell.checked_sub(self.first_accept).map_or(cell, |nth| self.accept(nth).next);
        Some(next).filter(|&next| next != 0)
    }

    /// Whether a token of `terminal` has been read in `state`.
    pub fn has_read(&self, state: u32, terminal: u32) -> bool {
        self.tokens_of(self.accept_in(state), 0, 0).any(|token| token.terminal == terminal)
    }

    /// The terminals that have been read in `state`, or can be from there.
    pub fn reachable_from(&self, state: u32) -> impl Iterator<Item = u32> {
        self.lists.list(self.accept_in(state).reachable)
    }

    /// For ANTLR's lexer: the longest match from `state` with its end, and how far it has read.
    pub(super) fn longest(
        &self,
        modes: &Modes,
        mut state: u32,
        input: Input<'_>,
        mut at: usize,
    ) -> (Option<(Accept, usize)>, usize) {
        let cell =
            |state: u32, byte: u8| self.table.at_column(State(state), self.table.column(byte)).0;
        let mut longest = (0, at);
        loop {
            // No token goes on with this byte.
            let ended = cell(state, 0xff);
            longest = if ended == 0 { longest } else { (ended, at) };
            match input.text.get(at).map(|&byte| cell(state, byte)) {
                Some(next) if next != 0 && next < self.first_accept => state = next,
                None if input.cut_before.is_none() => {
                    let last =
                        Some(self.accept_in(state)).filter(|it| modes.commands.get(it.number) != 0);
                    longest = last.map_or(longest, |last| (self.first_accept + last.number, at));
                    break;
                }
                _ => break,
            }
            at += 1;
        }
        let accept = longest.0.checked_sub(self.first_accept).map(|number| self.accept(number));
        (accept.map(|accept| (accept, longest.1)), at)
    }

    /// Steps from `at` until some tokens end or none can, and returns where that is.
    pub(super) fn next_accept(
        &self,
        state: u32,
        text: &[u8],
        at: usize,
    ) -> (Option<Accept>, usize) {
        let (cell, end) = match self.table.cells {
            Cells::Dense(cells) => self.scan_on(cells, state, text, at),
            Cells::Wide(cells) => self.scan_on(cells, state, text, at),
            Cells::Sparse(cells) => self.scan_on(cells, state, text, at),
        };
        (cell.checked_sub(self.first_accept).map(|number| self.accept(number)), end)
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
