//! Steps the pushdown automaton while it has not forked: a table and a stack on the heap.

use crate::runtime::tables::{
    make_room, Action, Cause, Cell, Cells, ErrorKind, Lookup, Pushdown, State, REJECT,
};

/// The deepest stack: 1 GB.
const DEEPEST: usize = 1 << 28;
const TOO_DEEP: Cause =
    Cause(ErrorKind::MemoryLimit, "is nested deeper here than the limit of 268 million levels");

impl Pushdown {
    /// Steps through `bytes`, and returns how many it took and the cell that it stopped at. That is
    /// a state if it took them all. Otherwise it is `REJECT`, a fork, or a pop with no frame left.
    pub(super) fn advance(
        &self,
        from: Cell,
        bytes: &[u8],
        stack: &mut Vec<u32>,
    ) -> Result<(usize, Cell), Cause> {
        match self.table.cells {
            Cells::Dense(cells) => self.advance_on(cells, from, bytes, stack),
            Cells::Wide(cells) => self.advance_on(cells, from, bytes, stack),
            Cells::Sparse(cells) => self.advance_on(cells, from, bytes, stack),
        }
    }

    /// Whether the text may end here. Nothing is shifted past the end, so nothing forks there.
    pub(super) fn accepts(&self, mut state: State, stack: &mut Vec<u32>) -> bool {
        loop {
            match self.action(self.table.at_end(state)) {
                Some(&Action::Pop(row)) => {
                    state = State(stack.pop().map_or(REJECT, |frame| self.goto(row, frame)).0)
                }
                action => return matches!(action, Some(Action::Accept)),
            }
        }
    }

    #[inline(always)]
    pub(super) fn action(&self, cell: Cell) -> Option<&Action> {
        self.actions.get(cell.0.wrapping_sub(self.first_action) as usize)
    }

    /// What comes after a pop has found `frame`. A state here has yet to read the byte.
    #[inline(always)]
    pub(super) fn goto(&self, row: u32, frame: u32) -> Cell {
        Cell(self.gotos.get(row + frame))
    }

    fn advance_on(
        &self,
        cells: impl Lookup,
        mut cell: Cell,
        bytes: &[u8],
        stack: &mut Vec<u32>,
    ) -> Result<(usize, Cell), Cause> {
        let mut at = 0;
        loop {
            match self.action(cell) {
                None if cell == REJECT || at == bytes.len() => return Ok((at, cell)),
                None => {
                    let stop = self.skim(cells, cell, bytes, at);
                    at = stop.0;
                    cell = stop.1;
                }
                Some(&Action::Pop(row)) => match stack.pop() {
                    Some(frame) => cell = self.goto(row, frame),
                    None => return Ok((at, cell)),
                },
                Some(&Action::Push(frames, next)) if stack.len() < DEEPEST => {
                    make_room(stack, frames.len())?;
                    for &frame in frames {
                        stack.push(frame);
                    }
                    at += 1;
                    cell = Cell(next.0);
                }
                Some(Action::Push(..)) => return Err(TOO_DEEP),
                Some(_) => return Ok((at, cell)),
            }
        }
    }

    /// Steps from a cell that is a state to the first that is not, or to the end of `bytes`, and
    /// returns where it got and that cell. On its own, this loop keeps everything in registers.
    #[inline(never)]
    fn skim(
        &self,
        cells: impl Lookup,
        mut cell: Cell,
        bytes: &[u8],
        mut at: usize,
    ) -> (usize, Cell) {
        let last_state = self.first_action - 1;
        while let Some(&byte) = bytes.get(at) {
            cell = Cell(cells.cell(cell.0, self.table.column(byte)));
            // One comparison catches both `REJECT` and the actions.
            if cell.0.wrapping_sub(1) >= last_state {
                break;
            }
            at += 1;
        }
        (at, cell)
    }
}
