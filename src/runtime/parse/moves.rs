//! Remembers what a parser does in each situation that it has met, as a lazy DFA does.
//!
//! Between two tokens the tables have many small steps: which token the accept action is, a
//! reduction for each level above an operand, a gap. They depend only on the top two symbols and
//! the accept action, so they are joined into one move. A table of all such moves would be cubic in
//! the grammar, but a text meets few of them.

use super::scanner::Token;
use crate::format::{Label, DEFAULT_REDUCTION};
use crate::runtime::tables::{Lookup, ParseAction, Parser};

const FEWEST_MOVES: usize = 1 << 8;
const MOST_MOVES: usize = 1 << 16;
/// More reductions of one symbol than this in a row may be a cycle.
const MOST_JOINED: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Situation {
    /// The state under the top symbol.
    pub below: u32,
    /// The state after the top symbol, or the cell of the reduction that made it.
    pub top: u32,
    /// As in `RawToken`.
    pub accept: u32,
}

/// The steps of one move.
#[derive(Clone, Copy)]
pub(super) struct Joined {
    situation: Situation,
    /// First this is added to the kind of the last record, and the top symbol gets this state.
    pub more: u32,
    pub state: u32,
    pub action: JoinedAction,
}

#[derive(Clone, Copy)]
pub(super) enum JoinedAction {
    /// Takes the token, after a gap that leads to `gap` unless that is 0.
    Shift {
        gap: u32,
        next: u32,
        kind: u32,
    },
    Reduce {
        len: u32,
        kind: u32,
        cell: u32,
    },
    Pass(u32),
    /// Any other cell.
    Rare(u32),
    /// The accept action does not tell which token comes.
    Undecided,
}

/// Each situation has one place, which it takes over from any other.
#[derive(Default)]
pub(super) struct Memo {
    pub moves: Vec<Joined>,
    /// How often a move was not there since it last grew.
    pub misses: usize,
}

impl Memo {
    #[inline(always)]
    pub fn grow_if_crowded(&mut self) {
        if self.misses >= self.moves.len() && self.moves.len() < MOST_MOVES {
            let situation = Situation { below: 0, top: 0, accept: 0 };
            let unused = Joined { situation, more: 0, state: 0, action: JoinedAction::Undecided };
            let len = FEWEST_MOVES.max(4 * self.moves.len());
            *self = Memo { moves: vec![unused; len], misses: 0 };
        }
    }
}

/// `moves` must always be those of the same parser.
#[inline(always)]
pub(super) fn recall<'a>(
    moves: &'a mut [Joined],
    misses: &mut usize,
    parser: &Parser,
    now: Situation,
) -> &'a Joined {
    let hash = now
        .below
        .wrapping_mul(0x9e37_79b1)
        .wrapping_add(now.top.wrapping_mul(0x85eb_ca6b))
        .wrapping_add(now.accept.wrapping_mul(0xc2b2_ae35))
        >> 16;
    let known = &mut moves[hash as usize & (moves.len() - 1)];
    if known.situation != now {
        *misses += 1;
        join_steps(parser, now.below, now.top, now.accept, known);
    }
    known
}

#[cold]
#[inline(never)]
fn join_steps(parser: &Parser, below: u32, top: u32, accept: u32, joined: &mut Joined) {
    let mut state = match parser.action_of(top) {
        Some(ParseAction::Reduce(reduction)) => reduction.goto(parser.grid, below),
        _ => top,
    };
    let mut more = 0;
    let mut count = 0;
    let action = loop {
        let (cell, token) = match cell_in(parser, state, accept) {
            Some(found) => found,
            None => break JoinedAction::Undecided,
        };
        count += 1;
        match parser.action_of(cell) {
            Some(ParseAction::UnitReduce(reduction)) => {
                more += reduction.kind;
                state = reduction.goto(parser.grid, below);
            }
            Some(ParseAction::Reduce(reduction)) if reduction.len != 1 || reduction.kind != 0 => {
                break JoinedAction::Reduce { len: reduction.len, kind: reduction.kind, cell }
            }
            Some(ParseAction::Reduce(reduction)) if count < MOST_JOINED => {
                state = reduction.goto(parser.grid, below)
            }
            Some(&ParseAction::Gap(Label::Skip, gap)) => match cell_in(parser, gap, accept) {
                Some((next, Some(Token { kind, .. }))) if parser.is_state(next) => {
                    break JoinedAction::Shift { gap, next, kind }
                }
                _ => break JoinedAction::Pass(gap),
            },
            _ => match token {
                Some(Token { kind, .. }) if parser.is_state(cell) => {
                    break JoinedAction::Shift { gap: 0, next: cell, kind }
                }
                _ => break JoinedAction::Rare(cell),
            },
        }
    };
    *joined = Joined { situation: Situation { below, top, accept }, more, state, action };
}

/// What `state` does before `accept`, and which token it takes that for if it needs one.
fn cell_in(parser: &Parser, state: u32, accept: u32) -> Option<(u32, Option<Token>)> {
    let cell_before = |terminal| parser.cell_before(state, terminal);
    match parser.grid.cell(state, DEFAULT_REDUCTION) {
        0 => parser
            .lexer
            .tell(accept, |terminal| cell_before(terminal) != 0)
            .map(|token| (cell_before(token.terminal), Some(token))),
        cell => Some((cell, None)),
    }
}
