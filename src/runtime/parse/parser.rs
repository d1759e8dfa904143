//! Hands a text back and forth between the lexer, the plain stack and the graph of stacks.

use super::alone::{take_tokens, Cursor};
use super::dead_ends::DeadEnds;
use super::glr::{Glr, Left, Parse};
use super::lexer::Token;
use super::scanner::{Input, Prefix, Scanner, Search};
use super::settled::Settled;
use super::tape::{put_parents_first, Record};
use super::window::{no_token, Window};
use crate::format::MAY_SKIP;
use crate::runtime::tables::{Cause, ErrorKind, Lookup, Nested, Optional, Parser, Scanning};
use crate::runtime::work::Steps;

const LONGEST_PARSED: usize = u32::MAX as usize - 1;
const TOO_LONG_TO_PARSE: Cause =
    Cause(ErrorKind::MemoryLimit, "has a text here that is longer than the limit of 4 GiB");

#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    Verdict,
    Derivation,
}

/// The scratch space for parsing, and the last derivation found.
#[derive(Default)]
pub struct Deriver {
    pub(super) settled: Settled,
    pub(super) scanner: Scanner,
    pub(super) glr: Glr,
    pub(super) steps: Steps,
    window: Window,
    dead_ends: DeadEnds,
    /// For the tokens that nest.
    inner: Option<Box<Deriver>>,
    open: Vec<(Record, u32)>,
}

impl Deriver {
    /// Whether `text` matches from the state `start`. If so, the tape has what `goal` asks for.
    pub fn derive(
        &mut self,
        parser: &Parser,
        start: u32,
        goal: Goal,
        text: &[u8],
    ) -> Result<bool, Cause> {
        self.begin(start, goal);
        self.steps.earn(text.len());
        Ok(self.resume(parser, Input::of(text, true))? == Left::Derivation)
    }

    pub(super) fn begin(&mut self, start: u32, goal: Goal) {
        self.settled.begin_with(start, goal == Goal::Derivation);
        self.steps = Steps::default();
        self.forget_positions();
    }

    pub(super) fn forget_positions(&mut self) {
        self.scanner.split = 0..0;
        if Optional::ParserShortcuts.is_kept() {
            self.dead_ends.forget();
        }
    }

    /// Parses as far as it can. If that is not to the end, `Several` is left.
    pub(super) fn resume(&mut self, parser: &Parser, input: Input<'_>) -> Result<Left, Cause> {
        if input.text.len() > LONGEST_PARSED {
            return Err(TOO_LONG_TO_PARSE);
        }
        self.settled.text_len = input.text.len();
        if Optional::ParserShortcuts.is_kept() {
            self.window.forget();
        }
        loop {
            let mut left = self.take_window(parser, input)?;
            if left.is_none() {
                let state = self.settled.state();
                self.scan(parser, input, self.settled.progress.at, Some(state))?;
                left = match self.scanner.found[..] {
                    _ if !input.is_whole && self.scanner.met_the_end() => return Ok(Left::Several),
                    [] => Some(Left::Nothing),
                    [token] => self.take_token(parser, input, token)?,
                    _ => Some(Left::Several),
                };
            }
            match left {
                None => {}
                Some(Left::Several) => match self.fork(parser, input)? {
                    Some(left) => return Ok(left),
                    None => continue,
                },
                Some(left) => return Ok(left),
            }
        }
    }

    /// Takes the tokens that can be lexed ahead. Says what is left, unless the next one has to be
    /// looked for in every way.
    #[inline(always)]
    fn take_window(&mut self, parser: &Parser, input: Input<'_>) -> Result<Option<Left>, Cause> {
        if Optional::ParserShortcuts.is_kept() {
            while self.settled.progress.at as usize >= self.scanner.split.end {
                let at = self.settled.progress.at;
                let raw_tokens = self.window.tokens_from(&parser.lexer, input, at);
                let token = parser.lexer.only_token(raw_tokens[0]);
                let cursor = &mut Cursor { token, raw_tokens };
                let left =
                    take_tokens(parser, cursor, input, &mut self.settled, &mut self.dead_ends)?;
                if left.is_some() || raw_tokens.len() == 1 || cursor.raw_tokens.len() > 1 {
                    return Ok(left);
                }
            }
        }
        Ok(None)
    }

    fn take_token(
        &mut self,
        parser: &Parser,
        input: Input<'_>,
        token: Token,
    ) -> Result<Option<Left>, Cause> {
        let cursor = &mut Cursor { token, raw_tokens: &[no_token(token.end); 2] };
        take_tokens(parser, cursor, input, &mut self.settled, &mut self.dead_ends)
    }

    /// Follows all parses. Says what is left, unless one has been settled and goes on.
    fn fork(&mut self, parser: &Parser, input: Input<'_>) -> Result<Option<Left>, Cause> {
        self.glr.begin(&self.settled);
        while self.glr.next_level(parser, &self.settled, &mut self.steps)? {
            if let Some(vertex) = self.glr.lone_head() {
                self.glr.write_down(vertex, parser, &mut self.settled, &mut self.steps)?;
                return Ok(None);
            }
            self.look_ahead(parser, input)?;
            if !input.is_whole && self.scanner.met_the_end() {
                return Ok(Some(Left::Several));
            }
            let parse =
                &mut Parse { parser, input, settled: &self.settled, steps: &mut self.steps };
            self.glr.follow(&self.scanner.found, parse)?;
        }
        match self.glr.accepting {
            Some(vertex) => {
                self.glr.write_down(vertex, parser, &mut self.settled, &mut self.steps)?
            }
            None => return Ok(Some(Left::Nothing)),
        }
        Ok(Some(Left::Derivation))
    }

    /// Finds the tokens of a level. The moves that need none go first, as they narrow them down.
    pub(super) fn look_ahead(&mut self, parser: &Parser, input: Input<'_>) -> Result<(), Cause> {
        let parse = &mut Parse { parser, input, settled: &self.settled, steps: &mut self.steps };
        self.glr.reduce_by_default(parse)?;
        self.scan(parser, input, self.glr.level.0, None)
    }

    /// Finds the tokens that `state` wants, or else the vertices of the level.
    pub(super) fn scan(
        &mut self,
        parser: &Parser,
        input: Input<'_>,
        at: u32,
        state: Option<u32>,
    ) -> Result<(), Cause> {
        let Deriver { glr, scanner, inner, steps, .. } = self;
        let any_state = |test: &dyn Fn(u32) -> bool| match state {
            Some(state) => test(state),
            None => glr.here().any(|(_, at)| parser.default_reduction(at) == 0 && test(at)),
        };
        let may_skip = parser.implied_gap.is_some()
            || (state.is_some() || !glr.level.1)
                && any_state(&|state| parser.grid.cell(state, MAY_SKIP) != 0);
        let is_wanted = &|terminal| any_state(&|state| parser.cell_before(state, terminal) != 0);
        let measure =
            &mut |nested: &Nested, input: Input<'_>, steps: &mut Steps| match parser.lexer.scanning
            {
                Scanning::LongestMatch(_) => {
                    inner.get_or_insert_with(Box::default).longest_prefix(nested, input, steps)
                }
                Scanning::ContextAware(_) => Ok(Prefix::Nothing),
            };
        let search = &mut Search { lexer: &parser.lexer, input, is_wanted, measure, steps };
        scanner.find(search, at, may_skip)
    }

    fn longest_prefix(
        &mut self,
        nested: &Nested,
        input: Input<'_>,
        steps: &mut Steps,
    ) -> Result<Prefix, Cause> {
        self.begin(nested.start, Goal::Derivation);
        std::mem::swap(&mut self.steps, steps);
        let left = self.resume(nested.parser, input);
        std::mem::swap(&mut self.steps, steps);
        // Only forks count their own steps, and the next token may read the same text again.
        steps.spend(self.settled.progress.at.into())?;
        Ok(match (left?, self.tape().last()) {
            (Left::Derivation, Some(root)) => {
                Prefix::Taken(root.end as usize, nested.parser.alternatives.get(root.kind))
            }
            (Left::Several, _) => Prefix::Open,
            _ => Prefix::Nothing,
        })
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
