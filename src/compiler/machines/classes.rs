//! The bytes that a network treats alike, which share a column of its tables.

use crate::compiler::network::automaton::Label;
use crate::compiler::network::Network;
use crate::format::{Neighbour, BLANKS};

/// Runs of bytes that no edge or test of the network tells apart.
pub struct ByteClasses {
    pub of_byte: [u8; 256],
    pub first_bytes: Vec<u8>,
    /// What each class is to the tests that the network has.
    neighbours: Vec<Neighbour>,
    /// What the start of the text is to them.
    pub at_start: Neighbour,
}

impl ByteClasses {
    pub fn of(network: &Network) -> ByteClasses {
        let has = |test: Label| network.automaton.edges().any(|edge| edge.label == test);
        let (has_word_edge, has_token_edge) = (has(Label::WordEdge), has(Label::TokenEdge));
        let neighbour = |byte: u8| match Neighbour::of(byte) {
            Neighbour::Blank if has_word_edge => Neighbour::Blank,
            Neighbour::Word if has_token_edge => Neighbour::Word,
            _ => Neighbour::Other,
        };
        let mut starts_class = [false; 257];
        let ranges = network
            .automaton
            .edges()
            .map(|edge| edge.label)
            .chain(BLANKS.map(|blank| Label::Range(blank.into(), blank.into())));
        for label in ranges {
            if let Label::Range(low, high) = label {
                starts_class[low as usize] = true;
                starts_class[high as usize + 1] = true;
            }
        }
        let is_first = |&byte: &u8| {
            byte == 0 || starts_class[usize::from(byte)] || neighbour(byte) != neighbour(byte - 1)
        };
        let first_bytes: Vec<u8> = (0..=u8::MAX).filter(is_first).collect();
        ByteClasses {
            of_byte: std::array::from_fn(|byte| {
                (first_bytes.partition_point(|&first| usize::from(first) <= byte) - 1) as u8
            }),
            neighbours: first_bytes.iter().map(|&byte| neighbour(byte)).collect(),
            first_bytes,
            at_start: neighbour(b' '),
        }
    }

    /// The number of classes, which is also the column for the end of the text.
    pub fn end(&self) -> usize {
        self.first_bytes.len()
    }

    /// A byte of the class, or `None` for the end column.
    pub fn byte(&self, column: usize) -> Option<u8> {
        self.first_bytes.get(column).copied()
    }

    /// `None` for the end column.
    pub fn neighbour(&self, column: usize) -> Option<Neighbour> {
        self.neighbours.get(column).copied()
    }
}
