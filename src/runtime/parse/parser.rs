//! Steps a parser while the text has one parse: a table, a stack on the heap and the tape.

use super::glr::{Glr, Left};
use super::lazy_lexer::LazyLexer;
use super::moves::{recall, JoinedAction, Memo, Situation};
use super::scanner::{RawToken, Scanner, NO_TOKEN};
use super::settled::{Mover, Progress, Settled, BOTH_ENDS};
use super::tape::{put_parents_first, Record};
use crate::format::MAY_SKIP;
use crate::runtime::matching::Steps;
use crate::runtime::tables::{Cause, ErrorKind, Lookup, Optional, ParseAction, Parser};

const LONGEST_PARSED: usize = u32::MAX as usize - 1;
const TOO_LONG_TO_PARSE: Cause =
    Cause(ErrorKind::MemoryLimit, "has a text here that is longer than the limit of 4 GiB");
/// So many moves that take no token and leave the stack no lower may be a cycle. Only the graph
/// of stacks ends those.
const MOST_IDLE: usize = 4096;

/// The scratch space for finding derivations, and the last one found.
#[derive(Default)]
pub struct Deriver {
    settled: Settled,
    /// One of both for each of a grammar's parsers.
    lexers: [LazyLexer; 2],
    memos: [Memo; 2],
    scanner: Scanner,
    glr: Glr,
    open: Vec<(Record, u32)>,
}

impl Deriver {
    /// Whether `text` matches from the state `start`. If so, the tape has its derivation.
    pub fn derive(&mut self, parser: &Parser, start: u32, text: &[u8]) -> Result<bool, Cause> {
        if text.len() > LONGEST_PARSED {
            return Err(TOO_LONG_TO_PARSE);
        }
        self.settled.begin_with(start, text.len());
        let Deriver { settled, lexers, memos, scanner, glr, .. } = self;
        let lexer = &mut lexers[parser.number];
        let memo = &mut memos[parser.number];
        let mut steps = Steps::new();
        steps.earn(text.len());
        if Optional::ParserShortcuts.is_kept() {
            lexer.begin_text();
        }
        loop {
            let raw_tokens = if Optional::ParserShortcuts.is_kept() {
                lexer.tokens_from(&parser.lexer, text, settled.progress.at)
            } else {
                &[NO_TOKEN]
            };
            let (taken, mut left) = take_tokens(parser, memo, raw_tokens, text, settled)?;
            if left.is_none() && (taken == 0 || taken + 1 < raw_tokens.len()) {
                // The accept action was not enough, so the next token is looked for in every way.
                let state = settled.state();
                let at = settled.progress.at as usize;
                let is_wanted = |terminal| parser.cell_before(state, terminal) != 0;
                let may_skip = parser.grid.cell(state, MAY_SKIP) != 0;
                scanner.find_all(&parser.lexer, text, at, may_skip, is_wanted, &mut steps)?;
                left = match scanner.found[..] {
                    [] => Some(Left::Nothing),
                    [token] => take_tokens(parser, memo, &[token.raw, NO_TOKEN], text, settled)?.1,
                    _ => Some(Left::Several),
                };
            }
            if left == Some(Left::Several) {
                left = Some(glr.settle(parser, text, settled, scanner, &mut steps)?);
            }
            if let Some(Left::Nothing | Left::Derivation) = left {
                return Ok(left == Some(Left::Derivation));
            }
        }
    }

    /// Each record comes after those below it. The last is the root.
    pub fn tape(&self) -> &[Record] {
        &self.settled.tape[..self.settled.progress.nodes]
    }

    /// The tape, with each record before those below it. Unused places follow.
    pub fn take_parents_first(&mut self) -> Result<Vec<Record>, Cause> {
        put_parents_first(&mut self.settled.tape[..self.settled.progress.nodes], &mut self.open)?;
        Ok(std::mem::take(&mut self.settled.tape))
    }

    pub fn give_tape(&mut self, tape: Vec<Record>) {
        self.settled.tape = tape;
    }
}

/// Takes `raw_tokens`, which end with `NO_TOKEN`, for as long as there is one move to make, and
/// returns how many it took. It says what is left unless it stopped at a token that is undecided.
fn take_tokens(
    parser: &Parser,
    memo: &mut Memo,
    raw_tokens: &[RawToken],
    text: &[u8],
    settled: &mut Settled,
) -> Result<(usize, Option<Left>), Cause> {
    memo.grow_if_crowded();
    let mut taken = 0;
    let mut watch = Watch { rounds: 0, then: settled.progress };
    loop {
        let (count, action) = go_alone(parser, memo, &raw_tokens[taken..], settled)?;
        taken += count;
        let start = raw_tokens[taken].start;
        let left = match action {
            JoinedAction::Undecided => return Ok((taken, None)),
            JoinedAction::Rare(cell) => {
                settled.advance(|mover| rare_move(parser, cell, text, start, mover))?
            }
            JoinedAction::Shift { .. } | JoinedAction::Reduce { .. } | JoinedAction::Pass(_) => {
                None
            }
        };
        if left.is_some() || watch.is_in_a_cycle(settled.progress) {
            return Ok((taken, left.or(Some(Left::Several))));
        }
    }
}

/// Takes `raw_tokens` up to the first action that is rare or finds no room.
/// Returns how many it took, and that action.
#[inline(never)]
fn go_alone(
    parser: &Parser,
    memo: &mut Memo,
    raw_tokens: &[RawToken],
    settled: &mut Settled,
) -> Result<(usize, JoinedAction), Cause> {
    let moves = &mut memo.moves[..];
    let misses = &mut memo.misses;
    settled.advance(|mover| {
        let mut below = *mover.state_at(1);
        let mut top = *mover.state_at(0);
        let mut left = raw_tokens;
        mover.sight(raw_tokens[0].start);
        let action = loop {
            let raw = &left[0];
            let known = recall(moves, misses, parser, Situation { below, top, accept: raw.accept });
            mover.reduce_unit(known.more);
            *mover.state_at(0) = known.state;
            match known.action {
                action if !mover.has_room() => break action,
                JoinedAction::Shift { gap, next, kind } => {
                    if (gap == 0) & (raw.start != mover.progress.at) {
                        break JoinedAction::Rare(0);
                    }
                    mover.push(gap, raw.start, raw.start);
                    mover.shift(next, kind, raw.end);
                    below = if gap == 0 { known.state } else { gap };
                    top = next;
                    left = &left[1..];
                }
                JoinedAction::Reduce { len, kind, cell } => {
                    mover.reduce(len, kind, BOTH_ENDS, raw.start);
                    below = *mover.state_at(1);
                    top = cell;
                }
                JoinedAction::Pass(next) => {
                    mover.push(next, raw.start, raw.start);
                    below = known.state;
                    top = next;
                }
                action => break action,
            }
        };
        (raw_tokens.len() - left.len(), action)
    })
}

/// Makes the move of `cell` before a token at `start`, or says what is left.
fn rare_move(
    parser: &Parser,
    cell: u32,
    text: &[u8],
    start: u32,
    mover: &mut Mover<'_>,
) -> Option<Left> {
    let Progress { at, ink_end, .. } = mover.progress;
    match parser.action_of(cell) {
        Some(ParseAction::Copy(reduction, trim)) => {
            mover.reduce(reduction.len, reduction.kind, *trim, start);
            *mover.state_at(0) = reduction.goto(parser.grid, *mover.state_at(1));
        }
        Some(&ParseAction::Gap(test, next))
            if start > ink_end || test.passes_at(text, start as usize) =>
        {
            mover.push(next, start, start)
        }
        Some(&ParseAction::Enter(next)) => mover.push(next, at, start),
        Some(ParseAction::Accept) if start == at => return Some(Left::Derivation),
        Some(ParseAction::Fork(..) | ParseAction::Reduce(_) | ParseAction::UnitReduce(_)) => {
            return Some(Left::Several)
        }
        Some(ParseAction::Gap(..) | ParseAction::Accept) | None => return Some(Left::Nothing),
    }
    None
}

/// Counts the rounds of moves since the parse was as it was `then`.
struct Watch {
    rounds: usize,
    then: Progress,
}

impl Watch {
    fn is_in_a_cycle(&mut self, now: Progress) -> bool {
        self.rounds += 1;
        self.rounds + (now.nodes - self.then.nodes) >= MOST_IDLE && {
            let then = std::mem::replace(self, Watch { rounds: 0, then: now }).then;
            now.at == then.at && now.height >= then.height
        }
    }
}
