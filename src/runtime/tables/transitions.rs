//! Transition tables over byte classes, in three forms.

use super::numbers::Numbers;
use crate::format::COLUMN_BITS;

/// A row of a table. What the number means depends on the form of its `Cells`.
#[derive(Clone, Copy, PartialEq)]
pub struct State(pub u32);

/// The state that rejects everything.
pub const DEAD: State = State(0);

/// What a state does in one column. The low numbers are the states themselves, and each kind of
/// machine gives a meaning to those above them.
#[derive(Clone, Copy, PartialEq)]
pub struct Cell(pub u32);

/// The cell that goes to `DEAD`.
pub const REJECT: Cell = Cell(0);

pub struct Table {
    /// Each byte's column.
    pub classes: [u8; 256],
    /// The column for the end of the text, after all the others.
    pub end: u32,
    pub cells: Cells,
}

pub enum Cells {
    /// Row by row. A state is the offset of its row.
    Dense(&'static [u16]),
    Wide(Columns),
    /// Rows overlap where they have holes. A cell holds its column plus one in the
    /// low `COLUMN_BITS` bits, which tells whose it is, and its value above them.
    Sparse(Numbers),
}

/// Column by column, so that a state is just its number and 16 bits go further.
#[derive(Clone, Copy)]
pub struct Columns {
    pub height: usize,
    /// Little-endian cells of two bytes each.
    pub bytes: &'static [u8],
}

/// Lays out a dense table while the program is compiled. `rows` has pairs of a column and a
/// cell for each state from 1 on. A cell is a state if there is one of that number, except
/// in the end column.
pub const fn dense<const CELLS: usize>(width: usize, rows: &[&[u16]]) -> [u16; CELLS] {
    let mut cells = [0; CELLS];
    let mut state = 0;
    let states = rows.len();
    while state < states {
        let mut row = rows[state];
        state += 1;
        while let [column, cell, rest @ ..] = row {
            let is_state = *cell as usize <= states && *column as usize + 1 < width;
            cells[state * width + *column as usize] =
                if is_state { *cell * width as u16 } else { *cell };
            row = rest;
        }
    }
    cells
}

/// Reads the bare numbers of one form of table, so that a stepper can be compiled once for each.
pub trait Lookup: Copy {
    fn cell(self, state: u32, column: u32) -> u32;
}

impl Lookup for &[u16] {
    #[inline(always)]
    fn cell(self, state: u32, column: u32) -> u32 {
        // The column is added first, as it does not have to wait for the state.
        u32::from(self[column as usize..][state as usize])
    }
}

impl Lookup for Columns {
    #[inline(always)]
    fn cell(self, state: u32, column: u32) -> u32 {
        let column = &self.bytes[2 * self.height * column as usize..];
        let at = 2 * state as usize;
        let pair = &column[at..at + 2];
        u16::from_le_bytes([pair[0], pair[1]]).into()
    }
}

impl Lookup for Numbers {
    #[inline(always)]
    fn cell(self, state: u32, column: u32) -> u32 {
        let cell = self.get(state + column);
        if cell & ((1 << COLUMN_BITS) - 1) == column + 1 {
            cell >> COLUMN_BITS
        } else {
            0
        }
    }
}

impl Table {
    #[inline]
    pub fn at_end(&self, state: State) -> Cell {
        self.at_column(state, self.end)
    }

    #[inline]
    pub fn at_column(&self, state: State, column: u32) -> Cell {
        // An export keeps a trait only where it is named.
        Cell(match self.cells {
            Cells::Dense(cells) => Lookup::cell(cells, state.0, column),
            Cells::Wide(cells) => Lookup::cell(cells, state.0, column),
            Cells::Sparse(cells) => Lookup::cell(cells, state.0, column),
        })
    }

    #[inline(always)]
    pub fn column(&self, byte: u8) -> u32 {
        u32::from(self.classes[usize::from(byte)])
    }
}
