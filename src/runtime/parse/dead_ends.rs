//! Spares a fork whose reduction leads nowhere.
//!
//! LALR(1) allows a reduction before any token that can follow it on some stack. With a dangling
//! `else`, each `else` of a chain is then tried against every `if` below it. So the reductions are
//! first followed on this stack alone, as in Bison's lookahead correction, and failures are
//! remembered. The next try stops where the last began.

use super::settled::Settled;
use crate::runtime::tables::{ParseAction, Parser};

/// A place on the stack from which a terminal cannot be taken.
#[derive(Clone, Copy, PartialEq)]
struct DeadEnd {
    /// Its index and its start tell that all below it is as it was.
    index: usize,
    from: u32,
    state: u32,
    terminal: u32,
}

/// By ascending index.
#[derive(Default)]
pub(super) struct DeadEnds(Vec<DeadEnd>);

impl DeadEnds {
    pub fn forget(&mut self) {
        self.0.clear();
    }

    /// `cell`, or the one of its two ways that may lead somewhere.
    pub fn prune(&mut self, parser: &Parser, cell: u32, terminal: u32, settled: &Settled) -> u32 {
        match parser.action_of(cell) {
            Some(&ParseAction::Fork(one, other))
                if self.fails(parser, other, terminal, settled) =>
            {
                one
            }
            _ => cell,
        }
    }

    fn fails(&mut self, parser: &Parser, mut cell: u32, terminal: u32, settled: &Settled) -> bool {
        let mut index = settled.progress.height - 1;
        let mut first = None;
        // Past this many in a row, reductions of one symbol may be a cycle.
        let mut units_left = 0;
        while let Some(reduction) = parser.reduction_of(cell) {
            units_left = match reduction.len {
                0 => return false,
                1 if units_left == 0 => return false,
                1 => units_left - 1,
                _ => 16,
            };
            index -= reduction.len as usize - 1;
            let state = reduction.goto(parser.grid, settled.stack[index - 1].state);
            let here = DeadEnd { index, from: settled.stack[index].from, state, terminal };
            self.0.truncate(self.0.partition_point(|known| known.index <= index));
            cell =
                if self.0.last() == Some(&here) { 0 } else { parser.cell_before(state, terminal) };
            first = first.or(Some(here));
        }
        let is_new = |first: &DeadEnd| self.0.last().map_or(true, |last| last.index < first.index);
        let has_text = |first: &DeadEnd| first.from < settled.progress.ink_end;
        let failed = first.filter(|first| cell == 0 && is_new(first) && has_text(first));
        self.0.extend(failed);
        cell == 0
    }
}
