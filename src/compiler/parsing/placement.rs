//! Lays the rows of an automaton out as the runtime's `Grid`.

use super::automaton::Automaton;
use crate::compiler::machines::table::Cell;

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
        let mut offsets = Vec::new();
        let mut len = if is_full { width } else { 1 };
        for row in rows {
            offsets.push(len);
            len += if is_full { width } else { 1 + 2 * row.len() };
        }
        Placement { offsets, len, is_full }
    }

    pub fn value(&self, cell: Cell) -> usize {
        match cell {
            Cell::State(state) => self.offsets[state.0],
            Cell::Action(action) => self.len + action.0,
            Cell::Verdict(_) => 0,
        }
    }
}
