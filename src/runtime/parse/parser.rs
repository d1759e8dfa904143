//! Steps a parser while the text has one reading: a table, a stack on the heap and the tape.

use super::rivals::{Left, Rivals};
use super::scanner::{Lexed, Scanner};
use super::stack::{Settled, BOTH_ENDS};
use super::tape::{put_parents_first, Record};
use crate::format::{AT_ONCE, MAY_SKIP};
use crate::runtime::matching::Steps;
use crate::runtime::tables::{Act, Cause, ErrorKind, Grid, Lookup, Parser};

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
        self.settled.begin_with(start, text.len());
        let mut steps = Steps::new();
        steps.earn(text.len());
        loop {
            let mut left = match parser.grid {
                Grid::Full(cells) => self.go_alone(parser, cells, text, &mut steps)?,
                Grid::Overlaid(cells) => self.go_alone(parser, cells, text, &mut steps)?,
            };
            if left == Left::Readings {
                left = self.rivals.settle(
                    parser,
                    text,
                    &mut self.settled,
                    &mut self.scanner,
                    &mut steps,
                )?;
            }
            match left {
                Left::Readings => {}
                Left::Nothing => return Ok(false),
                Left::Derivation => {
                    return put_parents_first(&mut self.settled.tape, &mut self.open).map(|()| true)
                }
            }
        }
    }

    /// Each node comes before those below it. The first is the root.
    pub fn tape(&mut self) -> &mut Vec<Record> {
        &mut self.settled.tape
    }

    /// Goes on for as long as there is one move to make.
    fn go_alone(
        &mut self,
        parser: &Parser,
        cells: impl Lookup,
        text: &[u8],
        steps: &mut Steps,
    ) -> Result<Left, Cause> {
        let settled = &mut self.settled;
        let mut state = settled.stack.last().map_or(0, |top| top.state);
        let (mut idle, mut progress) = (0, (settled.at, settled.stack.len()));
        let mut in_sight: Option<Lexed> = None;
        loop {
            let cell = match in_sight {
                Some(token) => parser.cell_before(cells, state, token.terminal),
                None => cells.cell(state, AT_ONCE),
            };
            let act = match (parser.act_of(cell), in_sight) {
                (Some(act), _) => act,
                (None, Some(token)) if cell == 0 || token.start != settled.at => {
                    return Ok(Left::Nothing)
                }
                (None, Some(token)) => {
                    settled.shift(cell, token.kind, token.end)?;
                    state = cell;
                    in_sight = None;
                    continue;
                }
                (None, None) => {
                    let (at, may_skip) = (settled.at as usize, cells.cell(state, MAY_SKIP) != 0);
                    let is_wanted = |terminal| parser.cell_before(cells, state, terminal) != 0;
                    in_sight = parser.lexer.only_token(text, at, may_skip, is_wanted);
                    if in_sight.is_none() {
                        self.scanner.find_all(
                            &parser.lexer,
                            text,
                            at,
                            may_skip,
                            is_wanted,
                            steps,
                        )?;
                        match self.scanner.found[..] {
                            [] => return Ok(Left::Nothing),
                            [token] => in_sight = Some(token),
                            _ => return Ok(Left::Readings),
                        }
                    }
                    continue;
                }
            };
            state = match (act, in_sight) {
                (Act::Reduce(reduction), _) => {
                    settled.fold_up(reduction, BOTH_ENDS, |below| reduction.goto(cells, below))?
                }
                (&Act::Gap(test, next), Some(token)) => {
                    if token.start == settled.ink_end && !test.passes_at(text, token.start as usize)
                    {
                        return Ok(Left::Nothing);
                    }
                    settled.pass(next, token.start).map(|()| next)?
                }
                (&Act::Copy(ref reduction, trim), _) => {
                    settled.fold_up(reduction, trim, |below| reduction.goto(cells, below))?
                }
                (&Act::Enter(next), _) => settled.pass(next, settled.at).map(|()| next)?,
                (Act::Accept, Some(token)) if token.start == settled.at => {
                    return Ok(Left::Derivation)
                }
                _ => return Ok(Left::Readings),
            };
            idle += 1;
            if idle % MOST_IDLE == 0 {
                let before = std::mem::replace(&mut progress, (settled.at, settled.stack.len()));
                if progress.0 == before.0 && progress.1 >= before.1 {
                    return Ok(Left::Readings);
                }
                idle = 0;
            }
        }
    }
}
