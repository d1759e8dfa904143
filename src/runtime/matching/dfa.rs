//! Steps the machine of a regular symbol.

use crate::runtime::tables::{Cells, Dfa, Lookup, State, DEAD};

impl Dfa {
    #[inline]
    pub fn verdict(&self, text: &[u8]) -> u32 {
        self.verdict_in(self.walk(self.start, text))
    }

    /// The verdict of a text that ends in `state`.
    #[inline]
    pub fn verdict_in(&self, state: State) -> u32 {
        self.table.at_end(state).0
    }

    /// The state after `bytes`.
    #[inline]
    pub fn walk(&self, state: State, bytes: &[u8]) -> State {
        match self.table.cells {
            Cells::Dense(cells) => self.walk_on(cells, state, bytes),
            Cells::Wide(cells) => self.walk_on(cells, state, bytes),
            Cells::Sparse(cells) => self.walk_on(cells, state, bytes),
        }
    }

    #[inline]
    fn walk_on(&self, cells: impl Lookup, mut state: State, bytes: &[u8]) -> State {
        for &byte in bytes {
            state = State(cells.cell(state.0, self.table.column(byte)));
            if state == DEAD {
                break;
            }
        }
        state
    }
}
