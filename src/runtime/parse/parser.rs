//! Hands a text back and forth between the lexer, the plain stack and the graph of stacks.

use super::alone::{reduce_by_default, take_token};
use super::dead_ends::DeadEnds;
use super::edits::{Edits, Reading};
use super::glr::{Glr, Left, Parse};
use super::input::Input;
use super::lexer::Token;
use super::scanner::{Prefix, Scanner, Search};
use super::settled::{Progress, Settled, Stacked};
use super::shortcuts::{take_shortcuts, Halt};
use super::tape::Record;
use super::window::{Window, BETWEEN};
use crate::format::MAY_SKIP;
use crate::runtime::tables::{Cause, ErrorKind, Lookup, Nested, Optional, Parser, Scanning, NIL};
use crate::runtime::work::Steps;
use std::ops::Range;

const LONGEST_PARSED: usize = u32::MAX as usize - 1;
const TOO_LONG_TO_PARSE: Cause =
    Cause(ErrorKind::MemoryLimit, "has a text here that is longer than the limit of 4 GiB");

#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    Verdict,
    /// As `Verdict`, and a text that does not match is read up to its first wrong token.
    Mistake,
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
    may_guess: bool,
    dead_ends: DeadEnds,
    /// For the tokens that nest.
    inner: Option<Box<Deriver>>,
    /// While a text is being repaired: the stack after the last repair, from which each parse starts.
    pub(super) origin: Option<(Vec<Stacked>, Progress)>,
    /// What the parser reads the text through.
    pub edits: Edits,
}

/// What a lexer of its own reads next, whatever the parser wants.
#[derive(Clone)]
pub(super) struct Lexeme {
    /// What it may be. With none, it is another parser's token, or else one character, or as much
    /// of a line as was the start of a token.
    pub tokens: Vec<Token>,
    pub span: Range<u32>,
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
        self.renew_steps(text.len());
        Ok(self.resume(parser, Input::of(text, true))? == Left::Derivation)
    }

    pub(super) fn begin(&mut self, start: u32, goal: Goal) {
        self.settled.begin_with(start, goal == Goal::Derivation);
        self.may_guess = goal != Goal::Mistake;
        self.forget_positions();
        if Optional::Recovery.is_kept() && self.origin.is_some() {
            self.go_back_to_origin();
        } else {
            self.scanner.modes.clear();
        }
    }

    fn go_back_to_origin(&mut self) {
        if let Some((stack, progress)) = &self.origin {
            self.settled.stack[..stack.len()].copy_from_slice(stack);
            self.settled.progress = *progress;
            self.steps.spend_what_is_left(stack.len() as u64);
        }
    }

    /// Where the parses start.
    pub fn origin(&self) -> usize {
        if Optional::Recovery.is_kept() {
            self.origin.as_ref().map_or(0, |origin| origin.1.at as usize)
        } else {
            0
        }
    }

    /// All the parses that repair one text share their steps.
    pub(super) fn renew_steps(&mut self, len: usize) {
        if self.origin() == 0 {
            self.steps = Steps::default();
            self.steps.earn(len);
        }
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
            if Optional::ParserShortcuts.is_kept() && self.take_windows(parser, input)? {
                return Ok(Left::Derivation);
            }
            reduce_by_default(parser, input, &mut self.settled)?;
            self.scan(parser, input, self.settled.progress.at, Some(self.settled.state()))?;
            let left = match self.scanner.found[..] {
                _ if !input.is_whole && self.scanner.met_the_end() => return Ok(Left::Several),
                [] => Some(Left::Nothing),
                [token] => {
                    take_token(parser, token, input, &mut self.settled, &mut self.dead_ends)?
                }
                _ => Some(Left::Several),
            };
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

    /// Takes tokens for as long as they can be lexed ahead and have shortcuts. Returns whether that
    /// derives the text.
    #[inline(always)]
    fn take_windows(&mut self, parser: &Parser, input: Input<'_>) -> Result<bool, Cause> {
        if Optional::Recovery.is_kept() && !self.edits.is_empty() {
            return Ok(false);
        }
        let Deriver { settled, window, may_guess, scanner, .. } = self;
        let tables = match parser.shortcuts {
            Some(tables) if settled.progress.at as usize >= scanner.split.end => tables,
            _ => return Ok(false),
        };
        let take = match tables.has_gaps {
            true => take_shortcuts::<true>,
            false => take_shortcuts::<false>,
        };
        loop {
            let at = settled.progress.at;
            let between = match parser.lexer.scanning {
                Scanning::Modal(modes) => scanner.modes.starts_at(modes, at as usize).end,
                _ => BETWEEN,
            };
            let mut tokens = window.tokens_from(tables, input, at, between);
            let count = tokens.len();
            loop {
                let before = tokens;
                settled.advance(|mover| mover.sight(tokens[0].start))?;
                let halt = take(tables, &mut tokens, *may_guess, settled);
                if Optional::TokenSpans.is_kept() && settled.keeps_tokens {
                    let taken = &before[..before.len() - tokens.len()];
                    taken
                        .iter()
                        .try_for_each(|token| settled.note_token(token.start..token.end))?;
                }
                match halt {
                    Halt::Accepted => return Ok(true),
                    // Many moves without a token may be a cycle.
                    Halt::OutOfRoom if tokens.len() < before.len() => {}
                    _ if tokens.len() == 1 && count > 1 => break,
                    _ => return Ok(false),
                }
            }
        }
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
        if Optional::Recovery.is_kept() && !self.edits.is_empty() {
            self.scan_edited(parser, input, at, state)
        } else {
            self.scan_text(parser, input, at, state)
        }
    }

    fn scan_edited(
        &mut self,
        parser: &Parser,
        input: Input<'_>,
        edited: u32,
        state: Option<u32>,
    ) -> Result<(), Cause> {
        match self.edits.read(edited) {
            Reading::Supplied { terminal, kind } => {
                self.scanner.found = vec![Token { terminal, kind, start: edited, end: edited + 1 }]
            }
            Reading::Text { mut at, resume, shift } => {
                // What is left out may still change the lexer's mode.
                while at < resume && resume as usize != input.text.len() {
                    at = self.lexeme(parser, input, at)?.span.end;
                }
                self.scan_text(parser, input, at.max(resume), state)?;
                for token in &mut self.scanner.found {
                    token.start += shift;
                    token.end += shift;
                }
            }
        }
        Ok(())
    }

    pub(super) fn lexeme(
        &mut self,
        parser: &Parser,
        input: Input<'_>,
        at: u32,
    ) -> Result<Lexeme, Cause> {
        self.scan_text(parser, input, at, Some(NIL))?;
        let tokens = self.scanner.found.clone();
        let Range { start, end } = self.scanner.last_token;
        let span = match tokens.iter().max_by_key(|token| token.end) {
            Some(longest) => longest.start..longest.end,
            None if start < end || start >= input.text.len() => start as u32..end as u32,
            None => {
                let lexer = &parser.lexer;
                let line = input.text[start..].iter().take_while(|&&byte| byte != b'\n');
                let read = line.scan(self.scanner.start_at(lexer, start), |state, &byte| {
                    lexer.after(*state, byte).map(|next| *state = next)
                });
                let end = start + read.count().max(1);
                let rest = input.text[end..].iter().take_while(|&byte| byte & 0xc0 == 0x80);
                start as u32..(end + rest.count()) as u32
            }
        };
        Ok(Lexeme { tokens, span })
    }

    /// The state `NIL` wants every token.
    fn scan_text(
        &mut self,
        parser: &Parser,
        input: Input<'_>,
        at: u32,
        state: Option<u32>,
    ) -> Result<(), Cause> {
        let Deriver { glr, scanner, inner, steps, .. } = self;
        let any_state = |test: &dyn Fn(u32) -> bool| match state {
            Some(state) => state == NIL || test(state),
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
                _ => Ok(Prefix::Nothing),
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
                Prefix::Taken(root.end as usize, nested.parser.kinds.alternatives.get(root.kind))
            }
            (Left::Several, _) => Prefix::Open,
            _ => Prefix::Nothing,
        })
    }

    /// Its last record is the root.
    pub fn tape(&self) -> &[Record] {
        &self.settled.tape[..self.settled.progress.nodes]
    }

    /// The tape for a tree, and how many of its places are in use.
    pub fn take_tape(&mut self) -> (Vec<Record>, usize) {
        (std::mem::take(&mut self.settled.tape), self.settled.progress.nodes)
    }

    /// From now on, each derivation comes with the spans of its tokens.
    pub fn keep_tokens(&mut self) {
        self.settled.keeps_tokens = true;
    }

    pub fn is_keeping_tokens(&self) -> bool {
        self.settled.keeps_tokens
    }

    pub fn take_tokens(&mut self) -> Vec<Range<u32>> {
        std::mem::take(&mut self.settled.tokens)
    }

    pub fn give_tape(&mut self, tape: Vec<Record>) {
        self.settled.tape = tape;
    }
}
