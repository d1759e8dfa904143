//! The machine of a regular symbol.

use super::table::{Cells, Lookup, Table};

/// A minimal DFA. The end column holds a verdict, which is 0 for "no".
pub struct Dfa {
    pub start: u32,
    pub table: Table,
}

impl Dfa {
    #[inline]
    pub fn run(&self, text: &[u8]) -> u32 {
        self.verdict(self.feed(self.start, text))
    }

    /// The state after `bytes`.
    #[inline]
    pub(super) fn feed(&self, state: u32, bytes: &[u8]) -> u32 {
        match self.table.cells {
            Cells::Dense(cells) => self.feed_on(cells, state, bytes),
            Cells::Sparse(cells) => self.feed_on(cells, state, bytes),
        }
    }

    #[inline]
    pub(super) fn verdict(&self, state: u32) -> u32 {
        self.table.at_end(state)
    }

    #[inline]
    fn feed_on(&self, cells: impl Lookup, mut state: u32, bytes: &[u8]) -> u32 {
        for &byte in bytes {
            state = cells.cell(state, self.table.column(byte));
            if state == 0 {
                break;
            }
        }
        state
    }
}
