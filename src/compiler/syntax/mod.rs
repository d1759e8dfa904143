//! From a file's bytes to a syntax tree, with diagnostics that point into the files.
//! `read.rs` lists the steps.

mod bnf;
pub mod diagnostic;
mod ends;
pub mod escape;
#[cfg(test)]
pub mod fixture;
mod gaps;
mod include;
mod labels;
mod link;
mod lint;
mod misfit;
mod modes;
mod names;
mod pair;
mod prose;
mod published;
mod read;
mod replace;
pub mod source;
mod start;
mod tree;
mod unspace;
pub mod usual;
pub mod vocabulary;
mod warning;

pub use ends::{End, Ends};
pub use include::include_all;
pub use read::parse;
pub use tree::*;
pub use warning::Warning;
