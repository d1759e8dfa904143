//! The machine of a deterministic symbol: a table and a stack on the heap.

use crate::runtime::tables::{Action, Cause, Cells, ErrorKind, Lookup, Pushdown};

/// The deepest stack: 1 GB.
const DEEPEST: usize = 1 << 28;
const TOO_DEEP: Cause =
    Cause(ErrorKind::MemoryLimit, "is nested deeper here than the limit of 268 million levels");

impl Pushdown {
    /// The state after `bytes`.
    pub(super) fn advance(
        &self,
        state: u32,
        bytes: &[u8],
        stack: &mut Vec<u32>,
    ) -> Result<u32, Cause> {
        match self.table.cells {
            Cells::Dense(cells) => self.advance_on(cells, state, bytes, stack),
            Cells::Sparse(cells) => self.advance_on(cells, state, bytes, stack),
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

    fn advance_on(
        &self,
        cells: impl Lookup,
        mut state: u32,
        bytes: &[u8],
        stack: &mut Vec<u32>,
    ) -> Result<u32, Cause> {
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
                Some(Action::Push(..)) => return Err(TOO_DEEP),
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
