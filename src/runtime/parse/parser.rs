//! Steps a parser while the text has one reading: a table, a stack on the heap and the tape.

use super::rivals::{Left, Rivals};
use super::scanner::Scanner;
use super::stack::{Settled, BOTH_ENDS};
use super::tape::{put_parents_first, Record};
use crate::format::{AT_ONCE, MAY_SKIP};
use crate::runtime::matching::Steps;
use crate::runtime::tables::{Act, Cause, ErrorKind, Grid, Lookup, Parser, Reduction};

const LONGEST_PARSED: usize = u32::MAX as usize - 1;
const TOO_LONG_TO_PARSE: Cause =
    Cause(ErrorKind::MemoryLimit, "has a text here that is longer than the limit of 4 GiB");
/// So many moves that take no token and leave the stack no lower may be a circle. Only the graph
/// of stacks ends those.
const MOST_IDLE: u32 = 4096;

/// The scratch space for finding derivations, and the last one found.
#[derive(Default)]
pub struct Deriver {
    settled: Settled,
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
        let (settled, scanner) = (&mut self.settled, &mut self.scanner);
        settled.begin_with(start, text.len());
        let mut steps = Steps::new();
        steps.earn(text.len());
        loop {
            let mut left = match parser.grid {
                Grid::Full(cells) => go_alone(parser, cells, text, settled, scanner, &mut steps)?,
                Grid::Overlaid(cells) => {
                    go_alone(parser, cells, text, settled, scanner, &mut steps)?
                }
            };
            if left == Left::Readings {
                left = self.rivals.settle(parser, text, settled, scanner, &mut steps)?;
            }
            match left {
                Left::Readings => {}
                Left::Nothing => return Ok(false),
                Left::Derivation => return Ok(true),
            }
        }
    }

    /// Each record comes after those below it. The last is the root.
    pub fn tape(&self) -> &[Record] {
        &self.settled.tape
    }

    /// The tape, with each record before those below it.
    pub fn take_parents_first(&mut self) -> Result<Vec<Record>, Cause> {
        put_parents_first(&mut self.settled.tape, &mut self.open)?;
        Ok(std::mem::take(&mut self.settled.tape))
    }

    pub fn give_tape(&mut self, tape: Vec<Record>) {
        self.settled.tape = tape;
    }
}

/// Goes on for as long as there is one move to make.
#[inline(never)]
fn go_alone(
    parser: &Parser,
    cells: impl Lookup,
    text: &[u8],
    settled: &mut Settled,
    scanner: &mut Scanner,
    steps: &mut Steps,
) -> Result<Left, Cause> {
    let mut state = settled.stack.last().map_or(0, |top| top.state);
    let mut watch = Watch { idle: 0, at: settled.at, height: settled.stack.len() };
    loop {
        loop {
            state = match parser.act_of(cells.cell(state, AT_ONCE)) {
                None => break,
                Some(Act::Wrap(reduction)) => wrap_all(parser, cells, reduction, AT_ONCE, settled),
                Some(_) if watch.is_in_a_circle(settled) => return Ok(Left::Readings),
                Some(Act::Reduce(reduction)) => {
                    settled.fold_up(reduction, BOTH_ENDS, |below| reduction.goto(cells, below))?
                }
                Some(Act::Copy(reduction, trim)) => {
                    settled.fold_up(reduction, *trim, |below| reduction.goto(cells, below))?
                }
                Some(_) => return Ok(Left::Readings),
            };
        }
        let (at, may_skip) = (settled.at as usize, cells.cell(state, MAY_SKIP) != 0);
        let is_wanted = move |terminal| parser.cell_before(cells, state, terminal) != 0;
        let token = match parser.lexer.only_token(text, at, may_skip, is_wanted) {
            Some(token) => token,
            None => {
                scanner.find_all(&parser.lexer, text, at, may_skip, is_wanted, steps)?;
                match scanner.found[..] {
                    [] => return Ok(Left::Nothing),
                    [token] => token,
                    _ => return Ok(Left::Readings),
                }
            }
        };
        loop {
            let cell = parser.cell_before(cells, state, token.terminal);
            state = match parser.act_of(cell) {
                None if cell == 0 || token.start != settled.at => return Ok(Left::Nothing),
                None => {
                    state = cell;
                    break;
                }
                Some(Act::Wrap(reduction)) => {
                    wrap_all(parser, cells, reduction, token.terminal, settled)
                }
                Some(_) if watch.is_in_a_circle(settled) => return Ok(Left::Readings),
                Some(&Act::Gap(test, next)) => {
                    if (token.start == settled.ink_end)
                        & !test.passes_at(text, token.start as usize)
                    {
                        return Ok(Left::Nothing);
                    }
                    settled.pass(next, token.start).map(|()| next)?
                }
                Some(Act::Reduce(reduction)) => {
                    settled.fold_up(reduction, BOTH_ENDS, |below| reduction.goto(cells, below))?
                }
                Some(Act::Copy(reduction, trim)) => {
                    settled.fold_up(reduction, *trim, |below| reduction.goto(cells, below))?
                }
                Some(Act::Accept) if token.start == settled.at => return Ok(Left::Derivation),
                Some(&Act::Enter(next)) => settled.pass(next, settled.at).map(|()| next)?,
                Some(_) => return Ok(Left::Readings),
            };
        }
        settled.shift(state, token.kind, token.end)?;
    }
}

/// Makes `first` and the wraps that follow it in `column`, and returns the state after them.
#[inline(always)]
fn wrap_all(
    parser: &Parser,
    cells: impl Lookup,
    first: &Reduction,
    column: u32,
    settled: &mut Settled,
) -> u32 {
    let top = settled.stack.len() - 1;
    let below = settled.stack[top - 1].state;
    let (mut state, mut more) = (first.goto(cells, below), first.kind);
    while let Some(Act::Wrap(next)) = parser.act_of(cells.cell(state, column)) {
        state = next.goto(cells, below);
        more += next.kind;
    }
    settled.stack[top].state = state;
    settled.wrap_up(more);
    state
}

/// Counts moves that take no token, and has where the reading was when it last looked.
struct Watch {
    idle: u32,
    at: u32,
    height: usize,
}

impl Watch {
    #[inline(always)]
    fn is_in_a_circle(&mut self, settled: &Settled) -> bool {
        self.idle += 1;
        self.idle == MOST_IDLE && {
            let before = std::mem::replace(
                self,
                Watch { idle: 0, at: settled.at, height: settled.stack.len() },
            );
            self.at == before.at && self.height >= before.height
        }
    }
}
