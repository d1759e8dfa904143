//! Steps the machine of a regular symbol.

use crate::runtime::tables::{Cells, Dfa, Lookup};

impl Dfa {
    #[inline]
    pub fn verdict(&self, text: &[u8]) -> u32 {
        self.table.at_end(self.walk(self.start, text))
    }

    /// The state after `bytes`.
    #[inline]
    pub(super) fn walk(&self, state: u32, bytes: &[u8]) -> u32 {
        match self.table.cells {
            Cells::Dense(cells) => self.walk_on(cells, state, bytes),
            Cells::Wide(cells) => self.walk_on(cells, state, bytes),
            Cells::Sparse(cells) => self.walk_on(cells, state, bytes),
        }
    }

    #[inline]
    fn walk_on(&self, cells: impl Lookup, mut state: u32, bytes: &[u8]) -> u32 {
        for &byte in bytes {
            state = cells.cell(state, self.table.column(byte));
            if state == 0 {
                break;
            }
        }
        state
    }
}
