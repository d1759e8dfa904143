//! The typed face of a compiled grammar.

mod generator;
mod grammar;
mod matcher;

pub use generator::Generator;
pub use grammar::{Grammar, Symbol};
pub use matcher::Matcher;
