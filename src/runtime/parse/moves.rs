//! Remembers what a parser does in each situation that it has met, as a lazy DFA does.
//!
//! Between two tokens the tables have many small steps: which token the lexeme is, a reduction for
//! each level above an operand, a gap. They depend only on the top two signs and the lexeme, so
//! they are joined into one move. A table of all such moves would be cubic in the grammar, but a
//! text meets few of them.

use super::scanner::Lexed;
use crate::format::{Label, AT_ONCE};
use crate::runtime::tables::{Act, Lookup, Parser};

const FEWEST_MOVES: usize = 1 << 8;
const MOST_MOVES: usize = 1 << 16;
/// More reductions of one sign than this in a row may be a circle.
const MOST_JOINED: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Situation {
    /// The state under the top sign.
    pub below: u32,
    /// The state after the top sign, or the cell of the reduction that made it.
    pub top: u32,
    /// As in `Cut`.
    pub lexeme: u32,
}

/// The steps of one move.
#[derive(Clone, Copy)]
pub(super) struct Joined {
    situation: Situation,
    /// First this is added to the kind of the last record, and the top sign gets this state.
    pub more: u32,
    pub state: u32,
    pub deed: Deed,
}

#[derive(Clone, Copy)]
pub(super) enum Deed {
    /// Takes the token, after a gap that leads to `gap` unless that is 0.
    Shift {
        gap: u32,
        next: u32,
        kind: u32,
    },
    Fold {
        len: u32,
        kind: u32,
        cell: u32,
    },
    Pass(u32),
    /// Any other cell.
    Rare(u32),
    /// The lexeme does not tell which token comes.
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
            let situation = Situation { below: 0, top: 0, lexeme: 0 };
            let unused = Joined { situation, more: 0, state: 0, deed: Deed::Undecided };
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
        .wrapping_add(now.lexeme.wrapping_mul(0xc2b2_ae35))
        >> 16;
    let known = &mut moves[hash as usize & (moves.len() - 1)];
    if known.situation != now {
        *misses += 1;
        join_steps(parser, now.below, now.top, now.lexeme, known);
    }
    known
}

#[cold]
#[inline(never)]
fn join_steps(parser: &Parser, below: u32, top: u32, lexeme: u32, joined: &mut Joined) {
    let mut state = match parser.act_of(top) {
        Some(Act::Reduce(reduction)) => reduction.goto(parser.grid, below),
        _ => top,
    };
    let mut more = 0;
    let mut count = 0;
    let deed = loop {
        let (cell, token) = match cell_in(parser, state, lexeme) {
            Some(found) => found,
            None => break Deed::Undecided,
        };
        count += 1;
        match parser.act_of(cell) {
            Some(Act::Wrap(reduction)) => {
                more += reduction.kind;
                state = reduction.goto(parser.grid, below);
            }
            Some(Act::Reduce(reduction)) if reduction.len != 1 || reduction.kind != 0 => {
                break Deed::Fold { len: reduction.len, kind: reduction.kind, cell }
            }
            Some(Act::Reduce(reduction)) if count < MOST_JOINED => {
                state = reduction.goto(parser.grid, below)
            }
            Some(&Act::Gap(Label::Skip, gap)) => match cell_in(parser, gap, lexeme) {
                Some((next, Some(Lexed { kind, .. }))) if parser.is_state(next) => {
                    break Deed::Shift { gap, next, kind }
                }
                _ => break Deed::Pass(gap),
            },
            _ => match token {
                Some(Lexed { kind, .. }) if parser.is_state(cell) => {
                    break Deed::Shift { gap: 0, next: cell, kind }
                }
                _ => break Deed::Rare(cell),
            },
        }
    };
    *joined = Joined { situation: Situation { below, top, lexeme }, more, state, deed };
}

/// What `state` does before `lexeme`, and which token it takes that for if it needs one.
fn cell_in(parser: &Parser, state: u32, lexeme: u32) -> Option<(u32, Option<Lexed>)> {
    let cell_before = |terminal| parser.cell_before(state, terminal);
    match parser.grid.cell(state, AT_ONCE) {
        0 => parser
            .lexer
            .tell(lexeme, |terminal| cell_before(terminal) != 0)
            .map(|token| (cell_before(token.terminal), Some(token))),
        cell => Some((cell, None)),
    }
}
