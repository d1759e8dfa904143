//! The machine of a deterministic symbol: a table and a stack on the heap.

use super::table::{Cells, Lookup, Table};
use crate::runtime::error::ErrorKind;
use crate::runtime::numbers::Numbers;

/// The deepest stack: 1 GB.
const DEEPEST: usize = 1 << 28;

#[derive(Clone, Copy)]
pub enum Action {
    /// Takes the byte, pushes these frames and goes to this state.
    Push(&'static [u32], u32),
    /// Leaves the byte, pops a frame and goes to the state at this offset plus the
    /// frame in `resumes`.
    Pop(u32),
    Accept,
}

pub struct Pushdown {
    pub table: Table,
    /// A cell from this value on is an index into `actions`; a lower one is a state.
    pub first_action: u32,
    pub actions: &'static [Action],
    pub resumes: Numbers,
}

impl Pushdown {
    pub const NONE: Pushdown = Pushdown {
        table: Table { classes: [0; 256], end: 0, cells: Cells::Dense(&[]) },
        first_action: 1,
        actions: &[],
        resumes: Numbers::Plain(&[]),
    };

    pub(super) fn run(
        &self,
        start: u32,
        text: &[u8],
        stack: &mut Vec<u32>,
    ) -> Result<bool, ErrorKind> {
        stack.clear();
        match self.table.cells {
            Cells::Dense(cells) => self.run_on(cells, start, text, stack),
            Cells::Sparse(cells) => self.run_on(cells, start, text, stack),
        }
    }

    fn run_on(
        &self,
        cells: impl Lookup,
        mut state: u32,
        text: &[u8],
        stack: &mut Vec<u32>,
    ) -> Result<bool, ErrorKind> {
        let mut at = 0;
        loop {
            let cell = loop {
                let byte = match text.get(at) {
                    Some(&byte) => byte,
                    None => break cells.cell(state, self.table.end),
                };
                let cell = cells.cell(state, self.table.column(byte));
                // One comparison catches both 0 and the actions.
                if cell.wrapping_sub(1) >= self.first_action - 1 {
                    break cell;
                }
                state = cell;
                at += 1;
            };
            match self.actions.get(cell.wrapping_sub(self.first_action) as usize) {
                Some(&Action::Push(frames, next)) => {
                    if stack.len() > DEEPEST {
                        return Err(ErrorKind::MemoryLimit);
                    }
                    for &frame in frames {
                        stack.push(frame);
                    }
                    state = next;
                    at += 1;
                }
                Some(&Action::Pop(offset)) => {
                    state = stack.pop().map_or(0, |frame| self.resumes.get(offset + frame));
                }
                Some(Action::Accept) => return Ok(true),
                None => return Ok(false),
            }
        }
    }
}
