//! How symbols are translated.

use super::matching::Dfa;
use super::numbers::Numbers;
use super::parsing::Parser;
use super::words::Words;
use crate::format::{OutputPart, Trim};

#[derive(Clone, Copy)]
pub enum Translation {
    /// It reaches no `=>`, so its input is its output.
    AsTyped(Trim),
    /// As `AsTyped`, in a grammar where only a derivation can tell what gaps took at the ends.
    WithoutComments(&'static Parser, u32, Trim),
    Answers(&'static Answers),
    /// By its derivation, found from this state of the parser.
    Derived(&'static TranslatorTables, u32),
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
    /// For each kind of record, the number of its output.
    pub outputs: Numbers,
    /// Each part says whether a gap follows it. A text is the number of an output.
    pub templates: &'static [&'static [(OutputPart<u32>, bool)]],
    pub texts: Words,
}
