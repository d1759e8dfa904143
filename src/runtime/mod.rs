//! What generated code calls: table steppers, buffers, choice and line I/O.
//!
//! `bnfkiln export` copies this module into a single file for online judges, so
//! it has no dependencies and keeps to Rust 1.56, the first with edition 2021.

pub mod api;
pub mod console;
pub mod error;
pub mod generate;
pub mod grammar;
pub mod network;
pub mod numbers;
pub mod recognise;
mod seen;
pub mod test_data;
pub mod translate;
pub mod words;

/// The names that generated code uses.
pub mod prelude {
    pub use super::generate::{
        slots, AliasSlot, Choice, Class, Cycle, Expansion, Fused, GeneratorTables, Move, Piece,
        Policy, Root, Step, Writer, NOTHING,
    };
    pub use super::grammar::Grammar;
    pub use super::network::{Label, Network};
    pub use super::numbers::Numbers::{Packed, Plain};
    pub use super::recognise::{Action, Cells, Dfa, Machine, MatcherTables, Pushdown, Table};
    pub use super::test_data::{Spelling, Uses};
    pub use super::translate::{Answers, Part, Translation, TranslatorTables, Trim};
    pub use super::words::Words;
}
