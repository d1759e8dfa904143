//! The statics that the generated functions of a search refer to.

use crate::format::{Blanks, Label};
use crate::runtime::tables::{Dfa, Kinds, Machine, Numbers, Parser, SymbolId};
use crate::runtime::values::Interval;

/// What all the searches of a grammar share.
pub struct SearchTables {
    /// The names of the labels, by their numbers, and those of the sets.
    pub label_names: &'static [&'static str],
    pub set_names: &'static [&'static str],
    /// Whether a value is the same in any case.
    pub folds: bool,
    pub blanks: Blanks,
    pub sites: &'static [Site],
    /// A tree has a kind for each alternative of each symbol. These are the first of each symbol.
    pub first_kinds: Numbers,
    pub kinds: Kinds,
}

/// What the gaps of a symbol take besides blanks.
#[derive(Clone, Copy)]
pub enum Skipping {
    Nothing,
    Comments(&'static [&'static Dfa]),
    /// What the lexer of this parser skips.
    ByLexer(&'static Parser),
}

/// What can come next: a bit for each byte that can come at once, and for each that can come after
/// a gap.
pub struct Lookahead(pub [u64; 4], pub [u64; 4]);

/// A rule with several alternatives.
pub struct Branches {
    pub lookaheads: &'static [&'static Lookahead],
    /// The one that can be empty. It is taken where none fits, so that what follows can complain.
    pub fallback: Option<u32>,
    pub expected: &'static [&'static str],
}

pub struct Repetition {
    pub count: Interval,
    /// What a turn can start with, and what can follow the last.
    pub more: &'static Lookahead,
    pub after: &'static Lookahead,
    pub may_be_empty: bool,
    pub expected: &'static [&'static str],
    /// What a message calls a turn, and how many such things stand before the first.
    pub noun: &'static str,
    pub before: u64,
}

/// An item that a machine reads, and that may end at several places.
pub struct Scan {
    pub reader: Reader,
    pub after: &'static Lookahead,
    /// As a message calls it.
    pub what: &'static str,
}

#[derive(Clone, Copy)]
pub enum Reader {
    Integer(&'static Interval),
    Regular(&'static Dfa),
    Member(u32),
    Symbol(&'static Callee),
}

/// A recursive symbol without values.
pub struct Callee {
    pub machine: Machine,
    pub parser: &'static Parser,
    pub start: u32,
    /// Whether its machine takes blanks around a text, which here are not its own.
    pub has_margins: bool,
}

/// The test of a gap, as `Label::passes` makes it.
pub type GapTest = Label<u32>;

/// What a stretch of a derivation is in a tree.
#[derive(Clone, Copy)]
pub struct Site {
    pub shown: Shown,
    /// One more than the number of its label, or 0.
    pub label: u32,
    /// Whether its own node is left out, and whether those inside it are.
    pub is_hidden: bool,
    pub is_leaf: bool,
    /// Whether it is one token, with no node below that of its symbol.
    pub is_word: bool,
}

#[derive(Clone, Copy)]
pub enum Shown {
    Nothing,
    /// A node of this kind.
    Node(u32),
    /// A symbol without values, whose own parser gives its tree.
    Subtree(SymbolId),
}

impl Lookahead {
    #[inline(always)]
    pub fn has_at_once(&self, byte: u8) -> bool {
        self.0[usize::from(byte / 64)] >> (byte % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn has_after_gap(&self, byte: u8) -> bool {
        self.1[usize::from(byte / 64)] >> (byte % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn has_a_gap(&self) -> bool {
        self.1[0] | self.1[1] | self.1[2] | self.1[3] != 0
    }
}
