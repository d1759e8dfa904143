//! The typed face of a compiled grammar.

mod generator;
mod grammar;
mod matcher;
mod tree;

pub use generator::Generator;
pub use grammar::{Grammar, Symbol};
pub use matcher::Matcher;
pub use tree::{Children, Descendants, Node, Tree};
