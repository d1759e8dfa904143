//! Lays the rows of an automaton out as the runtime's `Grid`.

use super::automaton::Automaton;
use crate::compiler::machines::table::{overlap, Cell};

/// A table with more states than this is overlaid, unless it is quite full.
const MOST_SHOWN: usize = 300;
const MOST_WASTE: usize = 16;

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
        let (cells, used) = ((rows.len() + 1) * width, rows.iter().map(Vec::len).sum::<usize>());
        let is_full = cells + automaton.acts.len() <= usize::from(u16::MAX)
            && (rows.len() <= MOST_SHOWN || cells <= MOST_WASTE * used);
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
