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
        match self.table.cells {
            Cells::Dense(cells) => self.run_on(cells, text),
            Cells::Sparse(cells) => self.run_on(cells, text),
        }
    }

    #[inline]
    fn run_on(&self, cells: impl Lookup, text: &[u8]) -> u32 {
        let mut state = self.start;
        for &byte in text {
            state = cells.cell(state, self.table.column(byte));
            if state == 0 {
                return 0;
            }
        }
        cells.cell(state, self.table.end)
    }
}
