//! Steps a parser while the text has one parse: a table, a stack on the heap and the tape.

use super::dead_ends::DeadEnds;
use super::glr::Left;
use super::lexer::{RawToken, Token, UNTOLD};
use super::scanner::Input;
use super::settled::{Mover, Progress, Settled, BOTH_ENDS, MOST_MOVES};
use crate::format::{Label, DEFAULT_REDUCTION};
use crate::runtime::tables::{Cause, Grid, Lookup, Optional, ParseAction, Parser};

/// So many moves that take no token and leave the stack no lower may be a cycle. Only the graph
/// of stacks ends those.
const MOST_IDLE: usize = 4096;

/// The token in sight, and the raw tokens after it. The last of all is no token.
pub(super) struct Cursor<'a> {
    pub token: Token,
    pub raw_tokens: &'a [RawToken],
}

/// Takes tokens for as long as there is one move to make. It says what is left, unless it stopped
/// at a raw token that it could not tell.
#[inline(always)]
pub(super) fn take_tokens(
    parser: &Parser,
    cursor: &mut Cursor<'_>,
    input: Input<'_>,
    settled: &mut Settled,
    dead_ends: &mut DeadEnds,
) -> Result<Option<Left>, Cause> {
    let mut chosen = None;
    let mut idle = 0;
    let mut lowest = settled.progress;
    loop {
        let is_stuck = match parser.grid {
            Grid::Full(cells) => go_alone(parser, cells, cursor, chosen.take(), settled)?,
            Grid::Overlapped(cells) => go_alone(parser, cells, cursor, chosen.take(), settled)?,
        };
        let token = cursor.token;
        let state = settled.state();
        if is_stuck && token.terminal == UNTOLD {
            let is_wanted = |terminal| parser.cell_before(state, terminal) != 0;
            match parser.lexer.tell(cursor.raw_tokens[0], is_wanted) {
                Some(told) => cursor.token = told,
                None => return Ok(None),
            }
        } else if is_stuck {
            let mut cell = parser.cell_before(state, token.terminal);
            if Optional::ParserShortcuts.is_kept() {
                cell = dead_ends.prune(parser, cell, token.terminal, settled);
            }
            match settled.advance(|mover| rare_move(parser, cell, input, token.start, mover))? {
                Rare::Made => {}
                Rare::Common => chosen = Some(cell),
                Rare::Ends(left) => return Ok(Some(left)),
            }
        }
        idle += if is_stuck { 1 } else { MOST_MOVES };
        if settled.progress.at != lowest.at || settled.progress.height < lowest.height {
            lowest = settled.progress;
            idle = 0;
        } else if idle > MOST_IDLE {
            return Ok(Some(Left::Several));
        }
    }
}

/// Makes the common moves, starting with `chosen`. Returns whether it met another before the room
/// ran out.
#[inline(never)]
fn go_alone(
    parser: &Parser,
    cells: impl Lookup,
    cursor: &mut Cursor<'_>,
    chosen: Option<u32>,
    settled: &mut Settled,
) -> Result<bool, Cause> {
    let Parser { first_action, actions, .. } = *parser;
    let skips_to_tokens = parser.implied_gap.is_some();
    let Cursor { mut token, mut raw_tokens } = *cursor;
    // A state with a default reduction has no cells for terminals.
    let cell_of = |state, column| cells.cell(state, column) | cells.cell(state, DEFAULT_REDUCTION);
    let is_stuck = settled.advance(|mover| {
        let state = *mover.state_at(0);
        let mut cell = chosen.unwrap_or_else(|| cell_of(state, token.terminal));
        mover.sight(token.start);
        if skips_to_tokens {
            mover.progress.at = token.start;
        }
        for _ in 0..MOST_MOVES {
            let state = if cell < first_action {
                if cell == 0 || token.start != mover.progress.at {
                    return true;
                }
                mover.shift(cell, token.kind, token.end);
                raw_tokens = &raw_tokens[1..];
                token = parser.lexer.only_token(raw_tokens[0]);
                if skips_to_tokens {
                    mover.progress.at = token.start;
                }
                cell
            } else {
                let state = match &actions[(cell - first_action) as usize] {
                    ParseAction::UnitReduce(first) => {
                        // Those above an operand come in a row, and never form a cycle.
                        let below = *mover.state_at(1);
                        let mut more = first.kind;
                        let mut state = first.goto(cells, below);
                        cell = cell_of(state, token.terminal);
                        while let Some(ParseAction::UnitReduce(next)) =
                            actions.get(cell.wrapping_sub(first_action) as usize)
                        {
                            more += next.kind;
                            state = next.goto(cells, below);
                            cell = cell_of(state, token.terminal);
                        }
                        mover.reduce_unit(more);
                        *mover.state_at(0) = state;
                        continue;
                    }
                    ParseAction::Reduce(reduction) => {
                        mover.reduce(reduction.len, reduction.kind, BOTH_ENDS, token.start);
                        reduction.goto(cells, *mover.state_at(1))
                    }
                    &ParseAction::Gap(Label::Skip, next) => {
                        mover.push(next, token.start, token.start);
                        next
                    }
                    _ => return true,
                };
                *mover.state_at(0) = state;
                state
            };
            cell = cell_of(state, token.terminal);
        }
        false
    });
    *cursor = Cursor { token, raw_tokens };
    is_stuck
}

enum Rare {
    Made,
    /// The move is one for `go_alone`.
    Common,
    Ends(Left),
}

/// Makes the move of `cell` before a token at `start`.
fn rare_move(
    parser: &Parser,
    cell: u32,
    input: Input<'_>,
    start: u32,
    mover: &mut Mover<'_>,
) -> Rare {
    let Progress { at, ink_end, .. } = mover.progress;
    match parser.action_of(cell) {
        Some(ParseAction::Copy(reduction, trim)) => {
            mover.reduce(reduction.len, reduction.kind, *trim, start);
            *mover.state_at(0) = reduction.goto(parser.grid, *mover.state_at(1));
        }
        Some(&ParseAction::Gap(test, next)) if start > ink_end || input.allows(test, start) => {
            mover.push(next, start, start)
        }
        Some(&ParseAction::Enter(next)) => mover.push(next, at, start),
        Some(ParseAction::Accept) if start == at => return Rare::Ends(Left::Derivation),
        Some(ParseAction::Fork(..)) => return Rare::Ends(Left::Several),
        Some(ParseAction::Reduce(_) | ParseAction::UnitReduce(_)) => return Rare::Common,
        None if cell != 0 && start == at => return Rare::Common,
        _ => return Rare::Ends(Left::Nothing),
    }
    Rare::Made
}
