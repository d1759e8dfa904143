//! Cuts a text into tokens as ANTLR's lexer does, with its stack of modes.
//!
//! A parser may go back to an earlier token. So every stack is kept, by the position from which it
//! holds.

use super::input::Input;
use super::lexer::Accept;
use crate::format::{FIRST_TYPE, POP_MODE, READ_MORE, SET_MODE, SKIP_TEXT, TOO_DEEP};
use crate::runtime::tables::{keep_room, Cause, ErrorKind, Lexer, Modes, Scanning, NIL};
use crate::runtime::work::Steps;
use std::ops::Range;

const NESTS_TOO_DEEPLY: Cause =
    Cause(ErrorKind::WorkLimit, "has a token here that nests deeper than the limit of its lexer");

#[derive(Clone, Copy)]
struct Entry {
    from: usize,
    mode: u32,
    /// The index of the entry that a pop leaves.
    below: u32,
}

const BOTTOM: Entry = Entry { from: 0, mode: 0, below: NIL };

#[derive(Default)]
pub(super) struct ModeStacks(Vec<Entry>);

/// The next token, or where there is none.
pub(super) struct Munch {
    pub span: Range<usize>,
    /// With the number of its type, which the end of the text does not have.
    pub token: Option<(Accept, u32)>,
    /// The start of the first pattern that was read up to the end of the input.
    pub open_start: Option<usize>,
}

impl ModeStacks {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    fn top_at(&self, at: usize) -> Entry {
        self.0.iter().rfind(|entry| entry.from <= at).map_or(BOTTOM, |&entry| entry)
    }

    /// The pair of `Modes::starts` for the mode at a position.
    pub fn starts_at(&self, modes: &Modes, at: usize) -> Range<u32> {
        modes.starts.range(2 * self.top_at(at).mode)
    }

    /// Keeps only the stack at a position, for when the text before it is dropped.
    pub fn rebase(&mut self, at: usize) {
        let below = |entry: &Entry| self.0.get(entry.below as usize).copied();
        let mut kept: Vec<Entry> = std::iter::successors(Some(self.top_at(at)), below).collect();
        kept.reverse();
        let renumbered = |(index, entry): (u32, &Entry)| Entry {
            from: 0,
            below: index.wrapping_sub(1),
            ..*entry
        };
        self.0 = (0..).zip(&kept).map(renumbered).collect();
    }

    /// Returns whether there was a mode to go back to.
    fn change(&mut self, command: u32, from: usize) -> Result<bool, Cause> {
        keep_room(&mut self.0)?;
        if self.0.is_empty() {
            self.0.push(BOTTOM);
        }
        let top = self.0.len() - 1;
        let entry = match command {
            POP_MODE => self.0.get(self.0[top].below as usize).copied(),
            _ if command % 2 == SET_MODE % 2 => {
                Some(Entry { mode: command / 2 - 1, ..self.0[top] })
            }
            _ => Some(Entry { from, mode: command / 2, below: top as u32 }),
        };
        self.0.extend(entry.map(|entry| Entry { from, ..entry }));
        Ok(entry.is_some())
    }

    /// The first token from `at` on that is not skipped.
    pub fn munch(
        &mut self,
        lexer: &Lexer,
        modes: &Modes,
        input: Input<'_>,
        mut at: usize,
        steps: &mut Steps,
        note_skipped: &mut dyn FnMut(Range<usize>),
    ) -> Result<Munch, Cause> {
        while self.0.last().map_or(false, |last| last.from > at) {
            self.0.pop();
        }
        let mut munch = Munch { span: at..at, token: None, open_start: None };
        loop {
            let start = self.starts_at(modes, at).start;
            let (longest, reached) = lexer.longest(modes, start, input, at);
            steps.spend((1 + reached - at) as u64)?;
            if reached == input.text.len() {
                munch.open_start = munch.open_start.or(Some(at));
            }
            if munch.span.start == input.text.len() {
                munch.token = Some((lexer.accept_in(start), NIL));
            }
            let (accept, end) = match longest {
                Some(longest)
                    if at < input.text.len() && (input.is_whole || munch.open_start.is_none()) =>
                {
                    longest
                }
                _ => return Ok(munch),
            };
            let mut commands = lexer.lists.list(modes.commands.get(accept.number));
            let effect = commands.next();
            for command in commands {
                if !self.change(command, end)? {
                    return Ok(Munch { span: munch.span.start..end, ..munch });
                }
            }
            at = end;
            match effect {
                Some(SKIP_TEXT) => {
                    note_skipped(std::mem::replace(&mut munch.span, end..end).start..end)
                }
                Some(READ_MORE) => {}
                Some(TOO_DEEP) => return Err(NESTS_TOO_DEEPLY),
                _ => {
                    let token = effect.map(|effect| (accept, effect - FIRST_TYPE));
                    return Ok(Munch { span: munch.span.start..end, token, ..munch });
                }
            }
        }
    }
}

/// Tells a generator whether each token that it writes is read as one of its type.
#[derive(Default)]
pub struct Proofreader {
    stacks: ModeStacks,
    /// Where the search for the last token began, and its type.
    last: Option<(usize, u32)>,
}

impl Proofreader {
    pub fn begin_text(&mut self) {
        self.stacks.clear();
        self.last = None;
    }

    /// Whether `text` ends with the last token and then one of type `token`, which is then the last.
    pub fn accepts(&mut self, lexer: &Lexer, text: &[u8], token: u32) -> bool {
        let modes = match lexer.scanning {
            Scanning::Modal(modes) => modes,
            _ => return true,
        };
        let input = Input { text, is_whole: true, cut_before: Some(b' ') };
        let mut steps = Steps::default();
        steps.earn(text.len());
        let stacks = &mut self.stacks;
        let mut end_of = |(at, wanted): (usize, u32)| {
            let munch = stacks.munch(lexer, modes, input, at, &mut steps, &mut drop).ok()?;
            munch.token.filter(|found| found.1 == wanted).map(|_| munch.span.end)
        };
        let own = self.last.map_or(Some(0), &mut end_of).map(|at| (at, token));
        let is_read = own.and_then(end_of) == Some(text.len());
        self.last = if is_read { own } else { self.last };
        is_read
    }
}
