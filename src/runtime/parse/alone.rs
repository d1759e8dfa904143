//! Steps a parser while the text has one parse: a table, a stack on the heap and the tape.

use super::dead_ends::DeadEnds;
use super::glr::Left;
use super::input::Input;
use super::lexer::{Token, UNTOLD};
use super::settled::{Mover, Progress, Settled, BOTH_ENDS};
use crate::runtime::tables::{Cause, Optional, ParseAction, Parser};

/// So many moves that take no token and leave the stack no lower may be a cycle. Only the graph
/// of stacks ends those.
const MOST_IDLE: usize = 4096;

/// Makes the moves that need no token. They never form a cycle.
pub(super) fn reduce_by_default(
    parser: &Parser,
    input: Input<'_>,
    settled: &mut Settled,
) -> Result<(), Cause> {
    let token = Token { terminal: UNTOLD, kind: 0, start: 0, end: 0 };
    while let cell @ 1.. = parser.default_reduction(settled.state()) {
        settled.advance(|mover| make_move(parser, cell, input, token, mover))?;
    }
    Ok(())
}

/// Makes moves for as long as there is just one. Says what is left, unless `token` was taken.
pub(super) fn take_token(
    parser: &Parser,
    token: Token,
    input: Input<'_>,
    settled: &mut Settled,
    dead_ends: &mut DeadEnds,
) -> Result<Option<Left>, Cause> {
    settled.advance(|mover| mover.sight(token.start))?;
    if parser.implied_gap.is_some() {
        settled.progress.at = token.start;
    }
    let mut idle = 0;
    let mut lowest = settled.progress.height;
    while idle < MOST_IDLE {
        let mut cell = parser.cell_before(settled.state(), token.terminal);
        if Optional::ParserShortcuts.is_kept() {
            cell = dead_ends.prune(parser, cell, token.terminal, settled);
        }
        let left = settled.advance(|mover| make_move(parser, cell, input, token, mover))?;
        if Optional::TokenSpans.is_kept() && left.is_none() && parser.is_state(cell) {
            settled.note_token(token.start..token.end)?;
        }
        if left.is_some() || parser.is_state(cell) {
            return Ok(left);
        }
        idle = if settled.progress.height < lowest { 0 } else { idle + 1 };
        lowest = lowest.min(settled.progress.height);
    }
    Ok(Some(Left::Several))
}

/// Makes the move of `cell` before `token`, or else says what is left.
fn make_move(
    parser: &Parser,
    cell: u32,
    input: Input<'_>,
    token: Token,
    mover: &mut Mover<'_>,
) -> Option<Left> {
    let Progress { at, ink_end, .. } = mover.progress;
    let start = token.start;
    match parser.action_of(cell) {
        None if cell != 0 && start == at => mover.shift(cell, token.kind, token.end),
        Some(ParseAction::UnitReduce(unit)) => mover.reduce_unit(unit.kind),
        Some(ParseAction::Reduce(it)) => mover.reduce(it.len, it.kind, BOTH_ENDS, start),
        Some(ParseAction::Copy(it, trim)) => mover.reduce(it.len, it.kind, *trim, start),
        Some(&ParseAction::Gap(test, next)) if start > ink_end || input.allows(test, start) => {
            mover.push(next, start, start)
        }
        Some(&ParseAction::Enter(next)) => mover.push(next, at, start),
        Some(ParseAction::Accept) if start == at => return Some(Left::Derivation),
        Some(ParseAction::Fork(..)) => return Some(Left::Several),
        _ => return Some(Left::Nothing),
    }
    if let Some(reduction) = parser.reduction_of(cell) {
        *mover.state_at(0) = reduction.goto(parser.grid, *mover.state_at(1));
    }
    None
}
