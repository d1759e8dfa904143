//! The typed face of a compiled grammar.

mod generator;
mod grammar;
mod matcher;
#[clippy::msrv = "1.89"]
mod recovery;
#[clippy::msrv = "1.89"]
mod searched;
#[clippy::msrv = "1.89"]
mod steering;
mod tree;
mod valued;

pub use generator::{Generator, LONGEST_TEXT};
pub use grammar::{Grammar, Symbol, UnknownSymbol};
pub use matcher::{Comment, Matcher};
#[cfg(feature = "count")]
pub use steering::counting::{Count, Subject, Uniform};
pub use tree::{Children, Descendants, Node, Tree};
