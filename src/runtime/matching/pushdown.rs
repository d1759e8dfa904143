//! Steps the pushdown automaton while there is one reading: a table and a stack on the heap.

use crate::runtime::tables::{make_room, Action, Cause, Cells, ErrorKind, Lookup, Pushdown};

/// The deepest stack: 1 GB.
const DEEPEST: usize = 1 << 28;
const TOO_DEEP: Cause =
    Cause(ErrorKind::MemoryLimit, "is nested deeper here than the limit of 268 million levels");

impl Pushdown {
    /// Steps through `bytes`, and returns how many it took and the cell that it stopped at.
    /// That is a state if it took them all. Otherwise it is 0, a fork, or a pop with no frame left.
    pub(super) fn advance(
        &self,
        state: u32,
        bytes: &[u8],
        stack: &mut Vec<u32>,
    ) -> Result<(usize, u32), Cause> {
        match self.table.cells {
            Cells::Dense(cells) => self.advance_on(cells, state, bytes, stack),
            Cells::Wide(cells) => self.advance_on(cells, state, bytes, stack),
            Cells::Sparse(cells) => self.advance_on(cells, state, bytes, stack),
        }
    }

    /// Whether the text may end here. Nothing goes on past the end, so nothing forks there.
    pub(super) fn accepts(&self, mut state: u32, stack: &mut Vec<u32>) -> bool {
        loop {
            match self.action(self.table.at_end(state)) {
                Some(&Action::Pop(offset)) => {
                    state = stack.pop().map_or(0, |frame| self.gotos.get(offset + frame))
                }
                action => return matches!(action, Some(Action::Accept)),
            }
        }
    }

    #[inline(always)]
    pub(super) fn action(&self, cell: u32) -> Option<&Action> {
        self.actions.get(cell.wrapping_sub(self.first_action) as usize)
    }

    fn advance_on(
        &self,
        cells: impl Lookup,
        mut cell: u32,
        bytes: &[u8],
        stack: &mut Vec<u32>,
    ) -> Result<(usize, u32), Cause> {
        let mut at = 0;
        loop {
            match self.action(cell) {
                None if cell == 0 || at == bytes.len() => return Ok((at, cell)),
                None => {
                    let stop = self.skim(cells, cell, bytes, at);
                    at = stop.0;
                    cell = stop.1;
                }
                Some(&Action::Pop(offset)) => match stack.pop() {
                    Some(frame) => cell = self.gotos.get(offset + frame),
                    None => return Ok((at, cell)),
                },
                Some(&Action::Push(frames, next)) if stack.len() < DEEPEST => {
                    make_room(stack, frames.len())?;
                    for &frame in frames {
                        stack.push(frame);
                    }
                    at += 1;
                    cell = next;
                }
                Some(Action::Push(..)) => return Err(TOO_DEEP),
                Some(_) => return Ok((at, cell)),
            }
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
