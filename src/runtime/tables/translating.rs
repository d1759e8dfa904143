//! How symbols are translated.

use super::matching::Dfa;
use super::numbers::Numbers;
use super::parsing::Parser;
use super::words::Words;
use crate::format::Trim;

#[derive(Clone, Copy)]
pub enum Translation {
    /// It reaches no `=>`, so its input is its output.
    AsTyped(Trim),
    /// As `AsTyped`, in a grammar where only a derivation can tell what gaps took at the ends.
    WithoutComments(&'static Parser, u32, Trim),
    Answers(&'static Answers),
    /// By its derivation, found from this state of the parser.
    Derived(&'static TranslatorTables, u32),
    /// By the derivation that the search for its values finds.
    Searched(&'static TranslatorTables),
}

/// A DFA whose verdicts are the few outputs that its symbol has.
pub struct Answers {
    /// A verdict has `MATCH` if the line matches `%stop`, and above that the index of a text.
    pub dfa: Dfa,
    /// Each ends in a line feed. The first stands for "no match" and is `%otherwise`.
    pub texts: Words,
}

pub struct TranslatorTables {
    pub parser: &'static Parser,
    /// For each kind of record, the two numbers of its output.
    pub outputs: Numbers,
    pub ops: &'static [OutputOp],
    /// The fixed outputs, and padding.
    pub texts: &'static str,
    pub order: Order,
}

/// The order in which the records of a tape are written.
#[derive(Clone, Copy)]
pub enum Order {
    TopDown,
    /// As they lie, with a gap between any two or none. Each output is what follows its children.
    Postfix {
        has_gaps: bool,
    },
}

/// Writes some fixed text, and then more.
#[derive(Clone, Copy)]
pub struct OutputOp {
    /// With its first byte lowest.
    pub block: u128,
    pub len: u32,
    /// Whether a gap is written before the text, and after it.
    pub gap_first: bool,
    pub gap_then: bool,
    pub then: Then,
    pub is_last: bool,
}

#[derive(Clone, Copy)]
pub enum Then {
    Nothing,
    /// The record's input as typed.
    Typed,
    NextChild,
    /// The child that has so many before it.
    Child(u32),
    /// Each child, and whether a gap goes before each.
    Children(bool),
    /// An empty turn of a repeat writes nothing.
    EndIfEmpty,
    /// The translation of a token, whose inside another parser derives from this state.
    Inside(&'static TranslatorTables, u32),
}

impl OutputOp {
    pub const fn new(gap_first: bool, text: &str, gap_then: bool, then: Then) -> OutputOp {
        let mut block = 0;
        let mut len = 0;
        while len < text.len() {
            block |= (text.as_bytes()[len] as u128) << (8 * len);
            len += 1;
        }
        OutputOp { block, len: len as u32, gap_first, gap_then, then, is_last: false }
    }

    pub const fn and_end(self) -> OutputOp {
        OutputOp { is_last: true, ..self }
    }
}
