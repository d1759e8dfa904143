//! How symbols are translated.

use super::matching::Dfa;
use super::numbers::Numbers;
use super::words::Words;
use crate::format::{Part, Trim};

#[derive(Clone, Copy)]
pub enum Translation {
    /// It reaches no `=>`, so its input is its output.
    AsTyped(Trim),
    /// As `AsTyped`, in a grammar where only a derivation can tell what gaps took at the ends.
    WithoutComments(Trim),
    Answers(&'static Answers),
    /// By its derivation, found from this state of the network.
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
    /// The network's states from this one on keep their alternatives apart.
    pub first_state: u32,
    /// For each of those: 0 inside an item, 1 between items, and otherwise two
    /// more than the index of an output, counting `templates` and then `constants`.
    pub marks: Numbers,
    pub templates: &'static [&'static [Part<&'static str>]],
    pub constants: Words,
}
