//! Finds the tokens that can come next, where the window cannot tell.

use super::input::Input;
use super::lexer::{Accept, Token};
use super::modes::ModeStacks;
use crate::format::{OPENS, SKIPPED, SPLITS};
use crate::runtime::tables::{keep_room, Cause, Dfa, Lexer, Nested, Optional, Scanning, DEAD};
use crate::runtime::work::Steps;
use std::ops::Range;

/// The longest start of an input that a nested token takes.
pub(super) enum Prefix {
    Nothing,
    /// Its length and its alternative.
    Taken(usize, u32),
    /// It depends on more text.
    Open,
}

type Measure<'a> = &'a mut dyn FnMut(&Nested, Input<'_>, &mut Steps) -> Result<Prefix, Cause>;

/// What one search is for, and what it needs.
pub(super) struct Search<'a> {
    pub lexer: &'a Lexer,
    pub input: Input<'a>,
    pub is_wanted: &'a dyn Fn(u32) -> bool,
    pub measure: Measure<'a>,
    pub steps: &'a mut Steps,
}

#[derive(Default)]
pub(super) struct Scanner {
    pub found: Vec<Token>,
    /// Where the tokens start that were read up to the end of the input.
    pub open_starts: Vec<usize>,
    /// If a comment was: whether it then could not end, and its start.
    pub open_comment: Option<(bool, usize)>,
    /// Under `%longest-match`: the last token, wanted or not, and the last that may be split.
    pub last_token: Range<usize>,
    pub split: Range<usize>,
    pub modes: ModeStacks,
    /// What it has skipped, if that is asked for. Without a lexer of its own, these may overlap.
    pub skipped: Option<Vec<Range<usize>>>,
    /// Where a gap can end and that has not been looked at yet, from the furthest.
    starts: Vec<usize>,
}

impl Scanner {
    /// Finds the wanted tokens at `at`, and wherever a gap from there can end.
    pub fn find(&mut self, search: &mut Search<'_>, at: u32, may_skip: bool) -> Result<(), Cause> {
        self.found.clear();
        self.open_starts.clear();
        self.open_comment = None;
        match search.lexer.scanning {
            Scanning::ContextAware(comments) => {
                self.find_every(search, comments, at as usize, may_skip)?
            }
            Scanning::LongestMatch(nested) => self.find_longest(search, nested, at as usize)?,
            Scanning::Modal(modes) => {
                let Search { lexer, input, .. } = *search;
                let skipped = &mut self.skipped;
                let note = &mut |span| note_skipped(skipped, span);
                let munch =
                    self.modes.munch(lexer, modes, input, at as usize, search.steps, note)?;
                let Range { start, end } = munch.span;
                let accept = munch.token.into_iter().map(|token| token.0);
                self.found.extend(accept.flat_map(|accept| lexer.tokens_of(accept, start, end)));
                self.open_starts.extend(munch.open_start);
                self.open_starts.extend(
                    Some(start)
                        .filter(|&it| it == input.text.len() && munch.open_start != Some(it)),
                );
                self.last_token = start..end;
            }
        }
        self.found.retain(|token| (search.is_wanted)(token.terminal));
        Ok(())
    }

    /// The state in which `lexer` reads a token that starts at `at`.
    pub fn start_at(&self, lexer: &Lexer, at: usize) -> u32 {
        match lexer.scanning {
            Scanning::Modal(modes) => self.modes.starts_at(modes, at).start,
            _ => lexer.start,
        }
    }

    /// Whether more text could have changed what was found.
    pub fn met_the_end(&self) -> bool {
        !self.open_starts.is_empty() || self.open_comment.is_some()
    }

    fn find_every(
        &mut self,
        search: &mut Search<'_>,
        comments: &[Dfa],
        at: usize,
        may_skip: bool,
    ) -> Result<(), Cause> {
        self.starts.clear();
        self.starts.push(at);
        while let Some(start) = self.starts.pop() {
            self.find_at(search, start)?;
            if may_skip {
                self.may_start_at(blank_end(search, start));
                for dfa in comments {
                    let end = self.comment_end(search, dfa, start)?;
                    note_skipped(&mut self.skipped, start..end.unwrap_or(start));
                    self.may_start_at(end);
                }
            }
        }
        Ok(())
    }

    fn may_start_at(&mut self, start: Option<usize>) {
        if let Some(start) = start {
            if let Err(index) = self.starts.binary_search_by(|other| start.cmp(other)) {
                self.starts.insert(index, start);
            }
        }
    }

    fn find_at(&mut self, search: &mut Search<'_>, start: usize) -> Result<(), Cause> {
        let Search { lexer, input, is_wanted, .. } = *search;
        let mut stop = lexer.next_accept(lexer.start, input.text, start);
        while let (Some(accept), end) = stop {
            keep_room(&mut self.found)?;
            let tokens = lexer.tokens_of(accept, start, end);
            self.found.extend(tokens.filter(|token| is_wanted(token.terminal)));
            if !lexer.is_worth_more(accept, is_wanted) {
                break;
            }
            stop = lexer.next_accept(accept.next, input.text, end + 1);
        }
        self.note_scan(search, start, stop.1)
    }

    fn note_scan(
        &mut self,
        search: &mut Search<'_>,
        start: usize,
        end: usize,
    ) -> Result<(), Cause> {
        if end == search.input.text.len() {
            self.open_starts.push(start);
        }
        search.steps.spend((1 + end - start) as u64)
    }

    /// Where the comment that starts at `start` ends, if one does.
    fn comment_end(
        &mut self,
        search: &mut Search<'_>,
        dfa: &Dfa,
        start: usize,
    ) -> Result<Option<usize>, Cause> {
        let input = search.input;
        let after = |state, at| input.byte_at(at).map_or(DEAD, |byte| dfa.walk(state, &[byte]));
        let mut state = dfa.start;
        let mut end = start;
        while end < input.text.len() && after(state, end) != DEAD {
            state = after(state, end);
            end += 1;
        }
        search.steps.spend((end - start) as u64)?;
        let is_complete = dfa.verdict_in(state) != 0;
        if start < end && end == input.text.len() {
            self.open_comment = self.open_comment.max(Some((!is_complete, start)));
        }
        Ok(Some(end).filter(|_| start < end && is_complete && after(state, end) == DEAD))
    }

    fn find_longest(
        &mut self,
        search: &mut Search<'_>,
        nested: &[Nested],
        mut start: usize,
    ) -> Result<(), Cause> {
        if self.split.start < start && start < self.split.end {
            self.add_pieces(search, start);
            return Ok(());
        }
        while self.munch(search, nested, start)? {
            self.found.clear();
            note_skipped(&mut self.skipped, self.last_token.clone());
            start = self.last_token.end;
        }
        Ok(())
    }

    /// Finds what the longest match at `start` can be, and returns whether it is to be skipped.
    fn munch(
        &mut self,
        search: &mut Search<'_>,
        nested: &[Nested],
        start: usize,
    ) -> Result<bool, Cause> {
        let lexer = search.lexer;
        let (accept, mut end, may_nest) = self.longest_regular(search, start)?;
        let mut mark = accept.mark;
        self.found.extend(lexer.tokens_of(accept, start, end));
        if let Some(blank_end) = blank_end(search, start).filter(|&blank_end| blank_end >= end) {
            end = blank_end;
            mark = SKIPPED;
        }
        for token in nested.iter().filter(|_| may_nest) {
            let rest = Input { text: &search.input.text[start..], ..search.input };
            match (search.measure)(token, rest, search.steps)? {
                Prefix::Taken(len, alternative) if len > 0 && start + len >= end => {
                    if start + len > std::mem::replace(&mut end, start + len) {
                        self.found.clear();
                        mark = OPENS;
                    }
                    mark = if token.terminal == 0 { SKIPPED } else { mark };
                    let kind = token.kinds[(alternative as usize).min(token.kinds.len() - 1)];
                    let terminal = token.terminal;
                    self.found.push(Token { terminal, kind, start: start as u32, end: end as u32 });
                }
                Prefix::Open => self.open_starts.push(start),
                Prefix::Taken(..) | Prefix::Nothing => {}
            }
        }
        self.last_token = start..end;
        if mark == SPLITS {
            self.split = start..end;
            self.found.clear();
            self.add_pieces(search, start);
        }
        Ok(mark == SKIPPED)
    }

    /// The last accept action with some text from `start` on, its end, and whether a nested token
    /// may start there.
    fn longest_regular(
        &mut self,
        search: &mut Search<'_>,
        start: usize,
    ) -> Result<(Accept, usize, bool), Cause> {
        let Search { lexer, input, .. } = *search;
        let mut may_nest = false;
        let mut state = lexer.start;
        let mut longest = (lexer.accept_in(state), start);
        let mut at = start;
        while let Some(next) = input.text.get(at).and_then(|&byte| lexer.after(state, byte)) {
            state = next;
            at += 1;
            let accept = lexer.accept_in(state);
            may_nest |= accept.next != 0;
            if accept.mark == SKIPPED || lexer.tokens_of(accept, 0, 0).next().is_some() {
                longest = (accept, at);
            }
        }
        // The token of the start state is the end of the text.
        if longest.1 == start && start < input.text.len() {
            longest.0 = longest.0.without_tokens();
        }
        self.note_scan(search, start, at)?;
        Ok((longest.0, longest.1, may_nest))
    }

    /// Adds every token that lies at `start` within the keyword that is being split.
    fn add_pieces(&mut self, search: &Search<'_>, start: usize) {
        let lexer = search.lexer;
        let mut state = Some(lexer.start);
        for at in start..self.split.end.min(search.input.text.len()) {
            state = state.and_then(|state| lexer.after(state, search.input.text[at]));
            let accept = state.map(|state| lexer.accept_in(state));
            self.found.extend(accept.into_iter().flat_map(|it| lexer.tokens_of(it, start, at + 1)));
        }
    }
}

#[inline]
fn note_skipped(skipped: &mut Option<Vec<Range<usize>>>, span: Range<usize>) {
    if Optional::TokenSpans.is_kept() {
        skipped.iter_mut().for_each(|all| all.push(span.clone()));
    }
}

fn blank_end(search: &Search<'_>, start: usize) -> Option<usize> {
    let byte = *search.input.text.get(start)?;
    Some(start + 1).filter(|_| search.lexer.blanks.contains(byte))
}
