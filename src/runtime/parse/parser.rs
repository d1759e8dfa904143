//! Steps a parser while the text has one reading: a table, a stack on the heap and the tape.

use super::glr::{Left, Rivals};
use super::lazy_lexer::Cutter;
use super::moves::{recall, Deed, Memo, Situation};
use super::scanner::{Cut, Scanner, UNCUT};
use super::settled::{Mover, Progress, Settled, BOTH_ENDS};
use super::tape::{put_parents_first, Record};
use crate::format::MAY_SKIP;
use crate::runtime::matching::Steps;
use crate::runtime::tables::{Act, Cause, ErrorKind, Lookup, Optional, Parser};

const LONGEST_PARSED: usize = u32::MAX as usize - 1;
const TOO_LONG_TO_PARSE: Cause =
    Cause(ErrorKind::MemoryLimit, "has a text here that is longer than the limit of 4 GiB");
/// So many moves that take no token and leave the stack no lower may be a circle. Only the graph
/// of stacks ends those.
const MOST_IDLE: usize = 4096;

/// The scratch space for finding derivations, and the last one found.
#[derive(Default)]
pub struct Deriver {
    settled: Settled,
    /// One of both for each of a grammar's parsers.
    cutters: [Cutter; 2],
    memos: [Memo; 2],
    scanner: Scanner,
    rivals: Rivals,
    open: Vec<(Record, u32)>,
}

impl Deriver {
    /// Whether `text` matches from the state `start`. If so, the tape has its derivation.
    pub fn derive(&mut self, parser: &Parser, start: u32, text: &[u8]) -> Result<bool, Cause> {
        if text.len() > LONGEST_PARSED {
            return Err(TOO_LONG_TO_PARSE);
        }
        self.settled.begin_with(start, text.len());
        let Deriver { settled, cutters, memos, scanner, rivals, .. } = self;
        let cutter = &mut cutters[parser.number];
        let memo = &mut memos[parser.number];
        let mut steps = Steps::new();
        steps.earn(text.len());
        if Optional::ParserShortcuts.is_kept() {
            cutter.begin_text();
        }
        loop {
            let cuts = if Optional::ParserShortcuts.is_kept() {
                cutter.cuts_from(&parser.lexer, text, settled.progress.at)
            } else {
                &[UNCUT]
            };
            let (taken, mut left) = take_cuts(parser, memo, cuts, text, settled)?;
            if left.is_none() && (taken == 0 || taken + 1 < cuts.len()) {
                // The lexeme was not enough, so the next token is looked for in every way.
                let state = settled.state();
                let at = settled.progress.at as usize;
                let is_wanted = |terminal| parser.cell_before(state, terminal) != 0;
                let may_skip = parser.grid.cell(state, MAY_SKIP) != 0;
                scanner.find_all(&parser.lexer, text, at, may_skip, is_wanted, &mut steps)?;
                left = match scanner.found[..] {
                    [] => Some(Left::Nothing),
                    [token] => take_cuts(parser, memo, &[token.cut, UNCUT], text, settled)?.1,
                    _ => Some(Left::Readings),
                };
            }
            if left == Some(Left::Readings) {
                left = Some(rivals.settle(parser, text, settled, scanner, &mut steps)?);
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

/// Takes `cuts`, which end with `UNCUT`, for as long as there is one move to make, and returns how
/// many it took. It says what is left unless it stopped at a token that is undecided.
fn take_cuts(
    parser: &Parser,
    memo: &mut Memo,
    cuts: &[Cut],
    text: &[u8],
    settled: &mut Settled,
) -> Result<(usize, Option<Left>), Cause> {
    memo.grow_if_crowded();
    let mut taken = 0;
    let mut watch = Watch { rounds: 0, then: settled.progress };
    loop {
        let (count, deed) = go_alone(parser, memo, &cuts[taken..], settled)?;
        taken += count;
        let start = cuts[taken].start;
        let left = match deed {
            Deed::Undecided => return Ok((taken, None)),
            Deed::Rare(cell) => {
                settled.advance(|mover| rare_move(parser, cell, text, start, mover))?
            }
            Deed::Shift { .. } | Deed::Fold { .. } | Deed::Pass(_) => None,
        };
        if left.is_some() || watch.is_in_a_circle(settled.progress) {
            return Ok((taken, left.or(Some(Left::Readings))));
        }
    }
}

/// Takes `cuts` up to the first deed that is rare or finds no room.
/// Returns how many it took, and that deed.
#[inline(never)]
fn go_alone(
    parser: &Parser,
    memo: &mut Memo,
    cuts: &[Cut],
    settled: &mut Settled,
) -> Result<(usize, Deed), Cause> {
    let moves = &mut memo.moves[..];
    let misses = &mut memo.misses;
    settled.advance(|mover| {
        let mut below = *mover.state_at(1);
        let mut top = *mover.state_at(0);
        let mut left = cuts;
        mover.sight(cuts[0].start);
        let deed = loop {
            let cut = &left[0];
            let known = recall(moves, misses, parser, Situation { below, top, lexeme: cut.lexeme });
            mover.wrap_up(known.more);
            *mover.state_at(0) = known.state;
            match known.deed {
                deed if !mover.has_room() => break deed,
                Deed::Shift { gap, next, kind } => {
                    if (gap == 0) & (cut.start != mover.progress.at) {
                        break Deed::Rare(0);
                    }
                    mover.stack_up(gap, cut.start, cut.start);
                    mover.shift(next, kind, cut.end);
                    below = if gap == 0 { known.state } else { gap };
                    top = next;
                    left = &left[1..];
                }
                Deed::Fold { len, kind, cell } => {
                    mover.fold_up(len, kind, BOTH_ENDS, cut.start);
                    below = *mover.state_at(1);
                    top = cell;
                }
                Deed::Pass(next) => {
                    mover.stack_up(next, cut.start, cut.start);
                    below = known.state;
                    top = next;
                }
                deed => break deed,
            }
        };
        (cuts.len() - left.len(), deed)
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
    match parser.act_of(cell) {
        Some(Act::Copy(reduction, trim)) => {
            mover.fold_up(reduction.len, reduction.kind, *trim, start);
            *mover.state_at(0) = reduction.goto(parser.grid, *mover.state_at(1));
        }
        Some(&Act::Gap(test, next)) if start > ink_end || test.passes_at(text, start as usize) => {
            mover.stack_up(next, start, start)
        }
        Some(&Act::Enter(next)) => mover.stack_up(next, at, start),
        Some(Act::Accept) if start == at => return Some(Left::Derivation),
        Some(Act::Fork(..) | Act::Reduce(_) | Act::Wrap(_)) => return Some(Left::Readings),
        Some(Act::Gap(..) | Act::Accept) | None => return Some(Left::Nothing),
    }
    None
}

/// Counts the rounds of moves since the reading was as it was `then`.
struct Watch {
    rounds: usize,
    then: Progress,
}

impl Watch {
    fn is_in_a_circle(&mut self, now: Progress) -> bool {
        self.rounds += 1;
        self.rounds + (now.nodes - self.then.nodes) >= MOST_IDLE && {
            let then = std::mem::replace(self, Watch { rounds: 0, then: now }).then;
            now.at == then.at && now.height >= then.height
        }
    }
}
