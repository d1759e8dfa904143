//! Lays the rows of an automaton out as the runtime's `Grid`.

use super::automaton::Automaton;
use crate::compiler::machines::table::{overlap, Cell};

/// Where the rows of a parser lie at run time.
pub struct Placement {
    pub offsets: Vec<usize>,
    /// The number of cells, which is also the value of the first act.
    pub len: usize,
    pub is_full: bool,
}

impl Placement {
    pub fn of(automaton: &Automaton) -> Placement {
        // The runtime's `dense` takes no cell of the last column for a state.
        let (rows, width) = (&automaton.rows, automaton.width + 1);
        let is_full = (rows.len() + 1) * width + automaton.acts.len() <= usize::from(u16::MAX);
        let offsets = if is_full {
            (1..=rows.len()).map(|row| row * width).collect()
        } else {
            overlap(rows, width)
        };
        Placement { len: offsets.iter().max().unwrap_or(&0) + width, offsets, is_full }
    }

    pub fn value(&self, cell: Cell) -> usize {
        match cell {
            Cell::State(state) => self.offsets[state],
            Cell::Action(act) => self.len + act,
            Cell::Verdict(_) => 0,
        }
    }
}
