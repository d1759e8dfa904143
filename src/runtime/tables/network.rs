//! One automaton per symbol in a shared table, with edges that call other automata.

use super::numbers::Numbers;

/// What following an edge takes.
#[derive(Clone, Copy)]
pub enum Label {
    /// One byte in this range, or in a spelling network one character.
    Range(u32, u32),
    /// Nothing.
    Skip,
    /// A position that follows a blank or is an end of the text.
    WordEdge,
    /// A position that is not between two word bytes.
    TokenEdge,
    /// Spelling: a space, if text comes both before and after.
    Gap,
    /// Spelling: the next character is a capital.
    Capital,
    /// A run of this automaton. The edge's target is where it returns to.
    Call(u32),
    /// The end of the current automaton.
    Return,
    /// The end of the text.
    Finish,
}

pub struct Network {
    pub labels: &'static [Label],
    /// Where each state's edges start.
    pub first_edge: Numbers,
    /// A label and a target state for each edge. A tail call is a `Skip`.
    pub edges: Numbers,
    /// The first state of each automaton.
    pub entries: Numbers,
}

impl Network {
    pub const NONE: Network = Network {
        labels: &[],
        first_edge: Numbers::Plain(&[]),
        edges: Numbers::Plain(&[]),
        entries: Numbers::Plain(&[]),
    };

    #[inline(always)]
    pub fn edges(&self, state: u32) -> impl Iterator<Item = (Label, u32)> + '_ {
        self.first_edge.range(state).map(move |edge| {
            (self.labels[self.edges.get(2 * edge) as usize], self.edges.get(2 * edge + 1))
        })
    }
}

/// The end of a linked list.
pub const NIL: u32 = u32::MAX;

#[inline(always)]
pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\n')
}

#[inline(always)]
pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}
