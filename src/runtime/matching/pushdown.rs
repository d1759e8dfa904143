//! The machine of a deterministic symbol: a table and a stack on the heap.

use super::table::{Cells, Lookup, Table};
use crate::runtime::tables::error::ErrorKind;
use crate::runtime::tables::numbers::Numbers;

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

    /// The state after `bytes`.
    pub(super) fn feed(
        &self,
        state: u32,
        bytes: &[u8],
        stack: &mut Vec<u32>,
    ) -> Result<u32, ErrorKind> {
        match self.table.cells {
            Cells::Dense(cells) => self.feed_on(cells, state, bytes, stack),
            Cells::Sparse(cells) => self.feed_on(cells, state, bytes, stack),
        }
    }

    /// Whether the text may end here.
    pub(super) fn accepts(&self, mut state: u32, stack: &mut Vec<u32>) -> bool {
        loop {
            match self.action(self.table.at_end(state)) {
                Some(&Action::Pop(offset)) => state = self.pop(offset, stack),
                action => return matches!(action, Some(Action::Accept)),
            }
        }
    }

    #[inline(always)]
    fn action(&self, cell: u32) -> Option<&Action> {
        self.actions.get(cell.wrapping_sub(self.first_action) as usize)
    }

    #[inline(always)]
    fn pop(&self, offset: u32, stack: &mut Vec<u32>) -> u32 {
        stack.pop().map_or(0, |frame| self.resumes.get(offset + frame))
    }

    fn feed_on(
        &self,
        cells: impl Lookup,
        mut state: u32,
        bytes: &[u8],
        stack: &mut Vec<u32>,
    ) -> Result<u32, ErrorKind> {
        let mut at = 0;
        loop {
            let (stopped_at, cell) = self.skim(cells, state, bytes, at);
            at = stopped_at;
            state = match self.action(cell) {
                Some(&Action::Pop(offset)) => self.pop(offset, stack),
                Some(&Action::Push(frames, next)) if stack.len() < DEEPEST => {
                    for &frame in frames {
                        stack.push(frame);
                    }
                    at += 1;
                    next
                }
                Some(Action::Push(..)) => return Err(ErrorKind::MemoryLimit),
                Some(Action::Accept) | None => return Ok(cell),
            };
        }
    }

    /// Steps from `at` to the first cell that is no state, or to the end, and returns
    /// where it got and that cell. On its own, this loop keeps everything in registers.
    #[inline(never)]
    fn skim(
        &self,
        cells: impl Lookup,
        mut state: u32,
        bytes: &[u8],
        mut at: usize,
    ) -> (usize, u32) {
        let last_state = self.first_action - 1;
        while let Some(&byte) = bytes.get(at) {
            state = cells.cell(state, self.table.column(byte));
            // One comparison catches both 0 and the actions.
            if state.wrapping_sub(1) >= last_state {
                break;
            }
            at += 1;
        }
        (at, state)
    }
}
