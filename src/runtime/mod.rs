//! What generated code calls: table steppers, buffers, choice and line I/O.
//!
//! `bnfkiln export` copies this module into a single file for online judges, so
//! it has no dependencies and keeps to Rust 1.56, the first with edition 2021.

pub mod api;
pub mod generate;
pub mod matching;
pub mod parse;
pub mod suites;
pub mod tables;
pub mod text;

/// The names that generated code uses.
pub mod prelude {
    pub use super::api::grammar::Grammar;
    pub use super::generate::{
        slots, AliasSlot, Choice, Class, Cycle, Expansion, Fused, GeneratorTables, Move, Piece,
        Policy, Root, Step, Writer, NOTHING,
    };
    pub use super::matching::{Action, Cells, Dfa, Machine, MatcherTables, Pushdown, Table};
    pub use super::parse::{Answers, Part, Translation, TranslatorTables, Trim};
    pub use super::suites::{Spelling, Uses};
    pub use super::tables::network::{Label, Network};
    pub use super::tables::numbers::Numbers::{Packed, Plain};
    pub use super::tables::words::Words;
}
