//! Steps a parser while the text has one reading: a table, a stack on the heap and the tape.

use super::rivals::{Left, Rivals};
use super::scanner::{Lexed, Scanner, UNTOLD};
use super::settled::{Settled, BOTH_ENDS};
use super::tape::{put_parents_first, Record};
use crate::format::{Label, AT_ONCE, MAY_SKIP, OTHERWISE};
use crate::runtime::matching::Steps;
use crate::runtime::tables::{Act, Cause, ErrorKind, Grid, Lookup, Parser, Reduction};

const LONGEST_PARSED: usize = u32::MAX as usize - 1;
const TOO_LONG_TO_PARSE: Cause =
    Cause(ErrorKind::MemoryLimit, "has a text here that is longer than the limit of 4 GiB");
/// So many moves that take no token and leave the stack no lower may be a circle. Only the graph
/// of stacks ends those.
const MOST_IDLE: u32 = 4096;
/// How many bytes are cut into tokens at once. After a fork the rest are lost, so then it starts
/// with few.
const FEWEST_AHEAD: usize = 16;
const MOST_AHEAD: usize = 1024;

/// The scratch space for finding derivations, and the last one found.
#[derive(Default)]
pub struct Deriver {
    settled: Settled,
    tokens: Vec<Lexed>,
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
        self.tokens.resize(MOST_AHEAD + 2, UNTOLD);
        let (mut steps, mut ahead) = (Steps::new(), MOST_AHEAD);
        steps.earn(text.len());
        loop {
            let at = self.settled.at as usize;
            let count =
                parser.lexer.read_ahead(text, at..text.len().min(at + ahead), &mut self.tokens);
            let (taken, mut left) = self.take_tokens(parser, text, count)?;
            ahead = if taken < count || count == 0 && ahead == MOST_AHEAD {
                FEWEST_AHEAD
            } else {
                MOST_AHEAD.min(2 * ahead)
            };
            if left.is_none() && (taken < count || count == 0) {
                left = self.take_any_token(parser, text, &mut steps)?;
            }
            if left == Some(Left::Readings) {
                ahead = FEWEST_AHEAD;
                left = Some(self.rivals.settle(
                    parser,
                    text,
                    &mut self.settled,
                    &mut self.scanner,
                    &mut steps,
                )?);
            }
            if let Some(Left::Nothing | Left::Derivation) = left {
                return Ok(left == Some(Left::Derivation));
            }
        }
    }

    /// As `go_alone` over the first `count` tokens, but it tells those that the state can tell.
    fn take_tokens(
        &mut self,
        parser: &Parser,
        text: &[u8],
        count: usize,
    ) -> Result<(usize, Option<Left>), Cause> {
        let mut next = 0;
        loop {
            let (tokens, settled) = (&self.tokens[next..=count], &mut self.settled);
            let (taken, left) = match parser.grid {
                Grid::Full(cells) => go_alone(parser, cells, text, tokens, settled)?,
                Grid::Listed(cells) => go_alone(parser, cells, text, tokens, settled)?,
            };
            next += taken;
            let is_wanted =
                |terminal| parser.cell_before(parser.grid, settled.state(), terminal) != 0;
            let told =
                if left.is_none() { parser.lexer.tell(self.tokens[next], is_wanted) } else { None };
            match told {
                Some(token) => self.tokens[next] = token,
                None => return Ok((next, left)),
            }
        }
    }

    /// Looks for the next token in every way, and takes it if there is just one.
    fn take_any_token(
        &mut self,
        parser: &Parser,
        text: &[u8],
        steps: &mut Steps,
    ) -> Result<Option<Left>, Cause> {
        let (state, at) = (self.settled.state(), self.settled.at as usize);
        let is_wanted = |terminal| parser.cell_before(parser.grid, state, terminal) != 0;
        self.scanner.find_all(
            &parser.lexer,
            text,
            at,
            parser.grid.cell(state, MAY_SKIP) != 0,
            is_wanted,
            steps,
        )?;
        match self.scanner.found[..] {
            [] => Ok(Some(Left::Nothing)),
            [token] => {
                self.tokens[..2].copy_from_slice(&[token, UNTOLD]);
                Ok(self.take_tokens(parser, text, 1)?.1)
            }
            _ => Ok(Some(Left::Readings)),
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

/// Takes `tokens` for as long as there is one move to make, and returns how many it took. It
/// says what is left unless it stopped at a token that is untold.
#[inline(never)]
fn go_alone(
    parser: &Parser,
    cells: impl Lookup,
    text: &[u8],
    tokens: &[Lexed],
    settled: &mut Settled,
) -> Result<(usize, Option<Left>), Cause> {
    let (mut state, last_state) = (settled.state(), parser.first_act - 1);
    let mut watch = Watch { idle: 0, at: settled.at, height: settled.stack.len() };
    for (taken, token) in tokens.iter().enumerate() {
        let mut cell = cells.cell(state, token.terminal);
        // One comparison catches both 0 and the acts.
        while cell.wrapping_sub(1) >= last_state {
            let goto = |reduction: &Reduction, below| reduction.goto(cells, below);
            let act = parser.act_of(cell).or_else(|| parser.act_of(cells.cell(state, AT_ONCE)));
            state = if let Some(&Act::Gap(Label::Skip, next)) = act {
                settled.pass(next, token.start)?;
                cell = cells.cell(next, token.terminal);
                if cell.wrapping_sub(1) < last_state {
                    break;
                }
                next
            } else if let Some(Act::Wrap(reduction)) = act {
                wrap_all(parser, cells, reduction, token.terminal, settled)
            } else if let Some(Act::Reduce(reduction)) = act {
                settled.fold_up(reduction, BOTH_ENDS, |below| goto(reduction, below))?
            } else {
                match rare_move(parser, state, act, text, token, settled)? {
                    Ok(state) => state,
                    Err(halt) => return Ok((taken, halt)),
                }
            };
            if watch.is_in_a_circle(settled) {
                return Ok((taken, Some(Left::Readings)));
            }
            cell = cells.cell(state, token.terminal);
        }
        if token.start != settled.at {
            return Ok((taken, Some(Left::Nothing)));
        }
        state = cell;
        settled.shift(state, token.kind, token.end)?;
    }
    Ok((tokens.len(), None))
}

/// Makes any move but a shift, and gives the state after it or else what `go_alone` says is left.
#[inline(never)]
fn rare_move(
    parser: &Parser,
    state: u32,
    act: Option<&Act>,
    text: &[u8],
    token: &Lexed,
    settled: &mut Settled,
) -> Result<Result<u32, Option<Left>>, Cause> {
    let act = match act {
        None if token.terminal == UNTOLD.terminal => return Ok(Err(None)),
        None => parser.act_of(parser.grid.cell(state, OTHERWISE)),
        Some(_) => act,
    };
    let goto = |reduction: &Reduction, below| reduction.goto(parser.grid, below);
    Ok(Ok(match act {
        Some(Act::Wrap(reduction)) => {
            wrap_all(parser, parser.grid, reduction, token.terminal, settled)
        }
        Some(Act::Reduce(reduction)) => {
            settled.fold_up(reduction, BOTH_ENDS, |below| goto(reduction, below))?
        }
        Some(Act::Copy(reduction, trim)) => {
            settled.fold_up(reduction, *trim, |below| goto(reduction, below))?
        }
        Some(&Act::Gap(test, next))
            if token.start > settled.ink_end || test.passes_at(text, token.start as usize) =>
        {
            settled.pass(next, token.start).map(|()| next)?
        }
        Some(&Act::Enter(next)) => settled.pass(next, settled.at).map(|()| next)?,
        Some(Act::Accept) if token.start == settled.at => return Ok(Err(Some(Left::Derivation))),
        Some(Act::Fork(..)) => return Ok(Err(Some(Left::Readings))),
        Some(Act::Gap(..) | Act::Accept) | None => return Ok(Err(Some(Left::Nothing))),
    }))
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
