//! The stack of the one parse that is settled, and the tape that its moves write.

use super::tape::{extend_tape, Record, NO_RECORD};
use crate::format::Trim;
use crate::runtime::tables::{keep_room, make_room, Cause, Optional, NIL};
use std::ops::Range;

/// A `Mover` has room for so many moves.
pub(super) const MOST_MOVES: usize = 64;

/// A symbol that has been read.
#[derive(Clone, Copy)]
pub(super) struct Stacked {
    /// The state after it.
    pub state: u32,
    /// Where it starts, and where the first token from there on does. That is not yet certain
    /// while no such token has been read.
    pub from: u32,
    pub ink: u32,
    /// Its nodes start here on the tape.
    pub first_node: u32,
}

const NO_SYMBOL: Stacked = Stacked { state: 0, from: 0, ink: NIL, first_node: 0 };

/// How far a parse has got.
#[derive(Clone, Copy, Default)]
pub(super) struct Progress {
    /// How much of the stack and of the tape is in use.
    pub height: usize,
    pub nodes: usize,
    /// How far it has read, and where the last token ended.
    pub at: u32,
    pub ink_end: u32,
}

#[derive(Default)]
pub(super) struct Settled {
    pub stack: Vec<Stacked>,
    /// The first record is unused, so that there is always a last.
    pub tape: Vec<Record>,
    pub progress: Progress,
    pub text_len: usize,
    /// If not, records are overwritten as soon as the tape is full.
    pub keeps_tape: bool,
    /// The spans of all the tokens so far, if it keeps both those and the tape.
    pub tokens: Vec<Range<u32>>,
    pub keeps_tokens: bool,
}

/// Makes moves in the room that there is. It never allocates, so it stays in registers.
pub(super) struct Mover<'a> {
    stack: &'a mut [Stacked],
    tape: &'a mut [Record],
    pub progress: Progress,
}

pub(super) const BOTH_ENDS: Trim = Trim { start: true, end: true };

impl Settled {
    pub fn begin_with(&mut self, state: u32, keeps_tape: bool) {
        self.stack.resize(self.stack.len().max(MOST_MOVES), NO_SYMBOL);
        self.tape.resize(self.tape.len().max(1), NO_RECORD);
        // With two, the top always has something under it.
        self.stack[..2].fill(Stacked { state, ..NO_SYMBOL });
        self.progress = Progress { height: 2, nodes: 1, at: 0, ink_end: 0 };
        self.keeps_tape = keeps_tape;
        if Optional::TokenSpans.is_kept() {
            self.tokens.clear();
        }
    }

    #[inline]
    pub fn note_token(&mut self, span: Range<u32>) -> Result<(), Cause> {
        if self.keeps_tokens && self.keeps_tape {
            keep_room(&mut self.tokens)?;
            self.tokens.push(span);
        }
        Ok(())
    }

    /// Makes the symbol at `index` the top one, with no derivation.
    pub fn put_at(
        &mut self,
        index: usize,
        span: Range<u32>,
        ends_in_gap: bool,
    ) -> Result<(), Cause> {
        let ink_end = span.end.saturating_sub(ends_in_gap.into());
        self.progress = Progress { height: index, nodes: 1, at: span.start, ink_end };
        self.advance(|mover| mover.push(NIL, span.end, 0))
    }

    /// For when the text so far is dropped.
    pub fn forget_starts(&mut self) {
        let symbols = self.stack[..self.progress.height].iter_mut();
        symbols.for_each(|symbol| *symbol = Stacked { state: symbol.state, ink: 0, ..NO_SYMBOL });
    }

    pub fn state(&self) -> u32 {
        self.stack[self.progress.height - 1].state
    }

    #[inline(always)]
    pub fn advance<T>(&mut self, moves: impl FnOnce(&mut Mover<'_>) -> T) -> Result<T, Cause> {
        let Progress { height, nodes, .. } = self.progress;
        if height + MOST_MOVES > self.stack.len() || nodes + MOST_MOVES > self.tape.len() {
            self.grow()?;
        }
        let mut mover =
            Mover { stack: &mut self.stack, tape: &mut self.tape, progress: self.progress };
        let result = moves(&mut mover);
        self.progress = mover.progress;
        Ok(result)
    }

    #[cold]
    fn grow(&mut self) -> Result<(), Cause> {
        if self.progress.height + MOST_MOVES > self.stack.len() {
            make_room(&mut self.stack, MOST_MOVES)?;
            self.stack.resize(self.stack.len() + MOST_MOVES, NO_SYMBOL);
        }
        if !self.keeps_tape {
            self.progress.nodes = 1;
        }
        if self.progress.nodes + MOST_MOVES > self.tape.len() {
            extend_tape(&mut self.tape, self.text_len)?;
        }
        Ok(())
    }
}

impl Mover<'_> {
    /// The state of the symbol that has `depth` above it.
    #[inline(always)]
    pub fn state_at(&mut self, depth: usize) -> &mut u32 {
        &mut self.stack[self.progress.height - 1 - depth].state
    }

    /// Tells the symbols since the last token where the next one starts.
    #[inline(always)]
    pub fn sight(&mut self, start: u32) {
        let ink_end = self.progress.ink_end;
        let symbols = self.stack[..self.progress.height].iter_mut().rev();
        symbols.take_while(|symbol| symbol.ink >= ink_end).for_each(|symbol| symbol.ink = start);
    }

    /// Reads a symbol that ends at `end`, while the token in sight starts at `ink`.
    #[inline(always)]
    pub fn push(&mut self, state: u32, end: u32, ink: u32) {
        let Progress { height, nodes, at, .. } = self.progress;
        self.stack[height] = Stacked { state, from: at, ink, first_node: nodes as u32 };
        self.progress.height += 1;
        self.progress.at = end;
    }

    /// Reads the token in sight.
    #[inline(always)]
    pub fn shift(&mut self, state: u32, kind: u32, end: u32) {
        let start = self.progress.at;
        self.push(state, end, start);
        self.progress.ink_end = end;
        self.record(kind, start..end, self.progress.nodes as u32);
    }

    /// Makes one symbol of the top `len`, and leaves its state to the caller. `ink` is as for
    /// `push`.
    #[inline(always)]
    pub fn reduce(&mut self, len: u32, kind: u32, trim: Trim, ink: u32) {
        match len {
            0 => self.push(NIL, self.progress.at, ink),
            _ => self.progress.height -= len as usize - 1,
        }
        let Progress { height, at, ink_end, .. } = self.progress;
        let symbol = self.stack[height - 1];
        let from = symbol.from as usize;
        let ink = symbol.ink as usize..ink_end as usize;
        let span = trim.around(if ink.is_empty() { from..from } else { ink }, from..at as usize);
        self.record(kind, span.start as u32..span.end as u32, symbol.first_node);
    }

    /// Puts nodes on top of the last record's, which is that of the top symbol.
    #[inline(always)]
    pub fn reduce_unit(&mut self, more: u32) {
        let record = &mut self.tape[self.progress.nodes - 1];
        record.kind = record.kind.wrapping_add(more);
    }

    #[inline(always)]
    fn record(&mut self, kind: u32, Range { start, end }: Range<u32>, first_node: u32) {
        if kind != NO_RECORD.kind {
            let own = self.progress.nodes;
            self.tape[own].link = own as u32;
            let link = std::mem::replace(&mut self.tape[first_node as usize].link, own as u32);
            self.tape[own] = Record { kind, start, end, link };
            self.progress.nodes += 1;
        }
    }
}
