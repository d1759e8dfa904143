//! Tells how a parser stands at a position of a text that it rejects.
//!
//! The text is cut there, and the graph of stacks makes every move that any token would allow.

use super::glr::Parse;
use super::input::Input;
use super::lexer::Token;
use super::parser::{Deriver, Goal};
use crate::format::{FIRST_TERMINAL, SKIPPED};
use crate::runtime::tables::{Cause, ParseAction, Parser, Scanning, NIL};
use std::ops::Range;

/// The top of some stacks.
#[derive(Clone, Copy)]
pub struct StackHead {
    vertex: u32,
    pub state: u32,
}

/// A token that some stack would take, and that has been read up to the cut.
pub struct Begun {
    pub below: StackHead,
    /// The parser's state after it.
    pub shifted: u32,
    pub terminal: u32,
    pub start: usize,
    pub lexer_state: u32,
}

#[derive(Default)]
pub struct Frontier {
    /// The stacks that wait for a token at the cut.
    pub heads: Vec<StackHead>,
    pub begun: Vec<Begun>,
    pub can_end: bool,
    /// Whether a gap cannot end here without a blank, and whether every token would need one.
    pub needs_blank: bool,
    pub is_blocked: bool,
    /// If the cut lies in a comment: whether that is unfinished, and its start.
    pub comment: Option<(bool, usize)>,
}

impl Frontier {
    /// Whether some text of the language starts with what was surveyed.
    pub fn is_viable(&self) -> bool {
        !self.heads.is_empty() || !self.begun.is_empty() || self.comment.is_some()
    }
}

impl Deriver {
    /// A position up to which `text` is viable. Under `%longest-match`, also the token after it.
    pub fn furthest(
        &mut self,
        parser: &Parser,
        start: u32,
        text: &[u8],
    ) -> Result<(usize, Option<Range<usize>>), Cause> {
        self.glr.level = (0, false);
        self.glr.ink_end = 0;
        self.derive(parser, start, Goal::Mistake, text)?;
        let at = self.settled.progress.at.max(self.glr.level.0) as usize;
        Ok(match parser.lexer.scanning {
            Scanning::ContextAware(_) => (at, None),
            _ => {
                self.scanner.last_token = at..at;
                self.scan(parser, Input::of(text, true), at as u32, Some(start))?;
                (self.scanner.last_token.start, Some(self.scanner.last_token.clone()))
            }
        })
    }

    /// Where the last token ends that the last parse could take.
    pub fn ink_end(&self) -> usize {
        self.settled.progress.ink_end.max(self.glr.ink_end) as usize
    }

    /// Parses as much of `text` as more text cannot change. Surveys then start from there.
    pub fn fast_forward(&mut self, parser: &Parser, start: u32, text: &[u8]) -> Result<(), Cause> {
        self.begin(start, Goal::Verdict);
        self.renew_steps(text.len());
        if text.len() > self.origin() {
            self.resume(parser, Input::of(text, false))?;
        }
        Ok(())
    }

    /// How things stand before the byte at `cut`. The columns of the terminals end at `columns`.
    pub fn survey(
        &mut self,
        parser: &Parser,
        columns: u32,
        text: &[u8],
        cut: usize,
    ) -> Result<Frontier, Cause> {
        let input =
            Input { text: &text[..cut], is_whole: true, cut_before: text.get(cut).copied() };
        let mut frontier = Frontier::default();
        self.renew_steps(cut);
        self.glr.begin(&self.settled);
        while self.glr.next_level(parser, &self.settled, &mut self.steps)? {
            self.look_ahead(parser, input)?;
            let at = self.glr.level.0 as usize;
            let mut tokens = self.scanner.found.clone();
            let own = Some(at).filter(|_| self.scanner.met_the_end());
            for start in self.scanner.open_starts.iter().copied().chain(own) {
                let any = |terminal| Token { terminal, kind: 0, start: start as u32, end: NIL };
                tokens.extend((FIRST_TERMINAL..columns).map(any));
            }
            let parse =
                &mut Parse { parser, input, settled: &self.settled, steps: &mut self.steps };
            self.glr.follow(&tokens, parse)?;
            self.add_level(parser, input, &mut frontier);
        }
        frontier.can_end = self.glr.accepting.is_some();
        Ok(frontier)
    }

    fn add_level(&self, parser: &Parser, input: Input<'_>, frontier: &mut Frontier) {
        let at = self.glr.level.0;
        let heads = || self.glr.here().map(move |(vertex, state)| StackHead { vertex, state });
        let can_skip = parser.implied_gap.is_some() || self.glr.has_met_gap;
        frontier.comment = frontier.comment.max(self.scanner.open_comment.filter(|_| can_skip));
        for &start in &self.scanner.open_starts {
            let lexer = &parser.lexer;
            let read = |state, &byte| lexer.after(state, byte);
            let lexer_state =
                input.text[start..].iter().try_fold(self.scanner.start_at(lexer, start), read);
            if let Some(lexer_state) = lexer_state.filter(|_| start < input.text.len() && can_skip)
            {
                if lexer.reachable_from(lexer_state).any(|terminal| terminal == 0) {
                    let is_unfinished = lexer.accept_in(lexer_state).mark != SKIPPED;
                    frontier.comment = frontier.comment.max(Some((is_unfinished, start)));
                }
            }
            match lexer_state {
                // Its turn comes at the level after the gap.
                _ if start > at as usize && parser.implied_gap.is_none() => {}
                _ if start == input.text.len() => {
                    let fails = |&test: &_| {
                        start == at as usize && !self.glr.level.1 && !input.allows(test, at)
                    };
                    frontier.is_blocked =
                        frontier.heads.is_empty() && parser.implied_gap.filter(fails).is_some();
                    frontier.needs_blank |= self.glr.has_failed_gap;
                    frontier.heads.extend(heads());
                }
                None => {}
                Some(lexer_state) => {
                    for terminal in lexer.reachable_from(lexer_state).filter(|&it| it != 0) {
                        frontier.begun.extend(heads().filter_map(|below| {
                            let shifted =
                                shift_in(parser, parser.cell_before(below.state, terminal))?;
                            Some(Begun { below, shifted, terminal, start, lexer_state })
                        }));
                    }
                }
            }
        }
    }

    /// The state after each symbol of one stack of `head`, and where that symbol starts, from the
    /// top down. It holds until the next survey.
    pub fn stack_of(&self, head: StackHead) -> impl Iterator<Item = (u32, u32)> + '_ {
        let stacks = &self.glr.stacks;
        let below = move |&id: &u32| stacks.oldest_edge(id).map(|edge| edge.below);
        let vertex = move |id| stacks.vertex(id, &self.settled);
        let ids = std::iter::successors(Some(head.vertex), below);
        ids.filter_map(move |id| Some((vertex(id).state, vertex(below(&id)?).at)))
    }
}

/// The state to which `cell` shifts, if it does. A fork has its shift first.
fn shift_in(parser: &Parser, mut cell: u32) -> Option<u32> {
    while let Some(&ParseAction::Fork(first, _)) = parser.action_of(cell) {
        cell = first;
    }
    Some(cell).filter(|&cell| parser.is_state(cell))
}
