//! The outputs of alternatives.

use super::blanks::is_blank;

/// A part of an output. Items are numbered within their alternative, gaps included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part<Text> {
    Text(Text),
    Gap,
    /// An item's input as typed.
    Typed(usize, Trim),
    Translated(usize),
    /// The translation of a repeat's item, unless it matched nothing.
    Turn(usize),
}

/// The ends of an item where any blanks were taken by gaps and are not its own text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Trim {
    pub start: bool,
    pub end: bool,
}

impl Trim {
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
