//! The bytes that a network treats alike, which share a column of its tables.

use crate::compiler::network::automaton::Label;
use crate::compiler::network::Network;
use crate::format::Neighbour;
use indexmap::IndexSet;
use rustc_hash::FxHashSet;

/// Sets of bytes that no edge or test of the network tells apart.
pub struct ByteClasses {
    pub of_byte: [u8; 256],
    /// The lowest byte of each class.
    pub first_bytes: Vec<u8>,
    /// The kind of each class, as far as the gaps of this network tell kinds apart.
    neighbours: Vec<Neighbour>,
    /// The kind of a blank, which the start of the text has too.
    pub blank: Neighbour,
}

impl ByteClasses {
    pub fn of(network: &Network) -> ByteClasses {
        let has = |test: Label| network.automaton.edges().any(|edge| edge.label == test);
        // A word edge asks whether a blank is behind, and a token edge whether two word bytes meet.
        let has_word_edge = has(Label::WordEdge);
        let has_token_edge = has(Label::TokenEdge);
        let neighbour = |byte: u8| match Neighbour::of(byte) {
            Neighbour::Blank if has_word_edge => Neighbour::Blank,
            Neighbour::Word if has_token_edge => Neighbour::Word,
            _ => Neighbour::Other,
        };
        // The line feed stays apart, for the runtime to step over many lines.
        let mut of_byte =
            classes_by(|byte| (neighbour(byte), network.blanks.contains(byte), byte == b'\n'));
        for set in byte_sets(network) {
            of_byte = classes_by(|byte| {
                (of_byte[usize::from(byte)], set[usize::from(byte / 128)] >> (byte % 128) & 1)
            });
        }
        ByteClasses::new(of_byte, neighbour)
    }

    /// The bytes that have the same key and are the same to every test.
    pub fn by_key<K: std::hash::Hash + Eq>(key: impl Fn(u8) -> K) -> ByteClasses {
        ByteClasses::new(classes_by(|byte| (key(byte), Neighbour::of(byte))), Neighbour::of)
    }

    fn new(of_byte: [u8; 256], neighbour: impl Fn(u8) -> Neighbour) -> ByteClasses {
        let is_first =
            |&byte: &u8| !of_byte[..usize::from(byte)].contains(&of_byte[usize::from(byte)]);
        let first_bytes: Vec<u8> = (0..=u8::MAX).filter(is_first).collect();
        ByteClasses {
            of_byte,
            neighbours: first_bytes.iter().map(|&byte| neighbour(byte)).collect(),
            first_bytes,
            blank: neighbour(b' '),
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

/// Numbers the bytes' keys in the order in which they first come.
fn classes_by<K: std::hash::Hash + Eq>(key: impl Fn(u8) -> K) -> [u8; 256] {
    let mut keys = IndexSet::<K, rustc_hash::FxBuildHasher>::default();
    std::array::from_fn(|byte| keys.insert_full(key(byte as u8)).0 as u8)
}

/// Each set of bytes that leads from some state to some other, as a bit for each byte.
fn byte_sets(network: &Network) -> FxHashSet<[u128; 2]> {
    let mut sets = FxHashSet::default();
    for state in &network.automaton.states {
        let mut edges = state.edges.clone();
        edges.sort_unstable_by_key(|edge| edge.to);
        for same in edges.chunk_by(|a, b| a.to == b.to) {
            let mut set = [0; 2];
            for edge in same {
                let Label::Range(low, high) = edge.label else { continue };
                (low..=high).for_each(|byte| set[byte as usize / 128] |= 1 << (byte % 128));
            }
            sets.insert(set);
        }
    }
    sets
}
