//! Lays the rows of an automaton out as the runtime's `Grid`.

use super::automaton::Automaton;
use crate::compiler::machines::table::{overlap, Cell};

/// Where the rows of a parser lie at run time.
pub struct Placement {
    pub offsets: Vec<usize>,
    /// The size of the grid, which is also the value of the first action.
    pub len: usize,
    pub is_full: bool,
}

impl Placement {
    pub fn of(automaton: &Automaton) -> Placement {
        // The runtime's `dense` takes no cell of the last column for a state.
        let rows = &automaton.rows;
        let width = automaton.width + 1;
        let is_full = (rows.len() + 1) * width + automaton.actions.len() <= usize::from(u16::MAX);
        let offsets = match is_full {
            true => (1..=rows.len()).map(|row| row * width).collect(),
            false => overlap(rows, width),
        };
        Placement { len: offsets.iter().max().unwrap_or(&0) + width, offsets, is_full }
    }

    /// No two rows are closer than this.
    pub fn least_distance(&self) -> usize {
        if self.is_full {
            self.offsets[0]
        } else {
            1
        }
    }

    pub fn value(&self, cell: Cell) -> usize {
        match cell {
            Cell::State(state) => self.offsets[state.0],
            Cell::Action(action) => self.len + action.0,
            Cell::Verdict(_) => 0,
        }
    }
}
