//! The text that a parser reads.

use crate::format::{Label, Neighbour};

/// A text, or the start of one.
#[derive(Clone, Copy)]
pub(super) struct Input<'a> {
    pub text: &'a [u8],
    /// If not, the parser stops before anything that more text could change.
    pub is_whole: bool,
    /// If a text was cut short and counts as whole: the byte that came next.
    pub cut_before: Option<u8>,
}

impl<'a> Input<'a> {
    pub fn of(text: &'a [u8], is_whole: bool) -> Self {
        Input { text, is_whole, cut_before: None }
    }

    pub fn byte_at(self, at: usize) -> Option<u8> {
        self.text.get(at).copied().or(self.cut_before)
    }

    /// Whether a gap with this test can end at `at` without taking anything.
    pub fn allows(self, test: Label<u32>, at: u32) -> bool {
        let behind = self.text.get((at as usize).wrapping_sub(1)).map_or(b' ', |&byte| byte);
        test.passes(Neighbour::of(behind), self.byte_at(at as usize).map(Neighbour::of))
    }
}
