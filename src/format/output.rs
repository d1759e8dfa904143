//! The outputs of alternatives.

use super::blanks::is_blank;
use std::ops::Range;

/// An output is the span of a fixed text, or else one of these numbers and 0.
pub const AS_TYPED: u32 = 1;
pub const FIRST_OP: u32 = 2;
/// The most bytes of fixed text in one output op.
pub const OP_BLOCK: usize = 16;

/// The ends of an item where any blanks were taken by gaps and are not its own text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Trim {
    pub start: bool,
    pub end: bool,
}

impl Trim {
    /// What is copied of `whole`, where `ink` runs from its first token to its last.
    #[inline(always)]
    pub fn around(self, ink: Range<usize>, whole: Range<usize>) -> Range<usize> {
        if ink.start == ink.end && (self.start || self.end) {
            return ink;
        }
        (if self.start { ink.start } else { whole.start })..if self.end {
            ink.end
        } else {
            whole.end
        }
    }

    pub fn apply(self, mut text: &[u8]) -> &[u8] {
        if self.start {
            text = &text[text.iter().take_while(|&&byte| is_blank(byte)).count()..];
        }
        if self.end {
            let blanks = text.iter().rev().take_while(|&&byte| is_blank(byte)).count();
            text = &text[..text.len() - blanks];
        }
        text
    }
}
