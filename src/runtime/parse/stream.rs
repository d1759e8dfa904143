//! Matches a text that comes a stretch at a time, and keeps only what the parser has not settled.

use super::glr::Left;
use super::input::Input;
use super::parser::{Deriver, Goal};
use crate::runtime::tables::{make_room, Cause, Parser, Scanning};

/// What the parser knows of its stack goes with the text that is dropped, and takes a step for each
/// symbol to learn again.
const DROPPED_PER_SYMBOL: usize = 64;

pub struct Stream<'a> {
    parser: &'static Parser,
    deriver: &'a mut Deriver,
    unsettled: Vec<u8>,
    /// A long token or fork is read again only when the text after its start has doubled.
    due: usize,
    is_alive: bool,
}

impl<'a> Stream<'a> {
    pub fn new(parser: &'static Parser, start: u32, deriver: &'a mut Deriver) -> Self {
        deriver.begin(start, Goal::Verdict);
        deriver.renew_steps(0);
        Stream { parser, deriver, unsettled: Vec::new(), due: 0, is_alive: true }
    }

    /// Returns whether the text can still match.
    pub fn read_more(&mut self, bytes: &[u8]) -> Result<bool, Cause> {
        make_room(&mut self.unsettled, bytes.len())?;
        self.unsettled.extend_from_slice(bytes);
        self.deriver.steps.earn(bytes.len());
        if self.is_alive && self.unsettled.len() >= self.due {
            let input = Input::of(&self.unsettled, false);
            self.is_alive = self.deriver.resume(self.parser, input)? != Left::Nothing;
            self.drop_settled();
            self.due = 2 * self.unsettled.len() - self.deriver.settled.progress.at as usize;
        }
        Ok(self.is_alive)
    }

    pub fn read_last(self) -> Result<bool, Cause> {
        let input = Input::of(&self.unsettled, true);
        Ok(self.is_alive && self.deriver.resume(self.parser, input)? == Left::Derivation)
    }

    /// One byte stays, for the test of a gap.
    fn drop_settled(&mut self) {
        let progress = &mut self.deriver.settled.progress;
        let dropped = progress.ink_end.saturating_sub(1);
        let is_splitting = self.deriver.scanner.split.end > progress.at as usize;
        if dropped as usize >= DROPPED_PER_SYMBOL * progress.height && !is_splitting {
            self.unsettled.drain(..dropped as usize);
            if let Scanning::Modal(_) = self.parser.lexer.scanning {
                self.deriver.scanner.modes.rebase(progress.at as usize);
            }
            progress.at -= dropped;
            progress.ink_end -= dropped;
            self.deriver.settled.forget_starts();
            self.deriver.forget_positions();
        }
    }
}
