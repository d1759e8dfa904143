//! From a file's bytes to a syntax tree, with diagnostics that point into the file.

mod bnf;
pub mod diagnostic;
pub mod source;
mod tree;

pub use bnf::parse;
pub use tree::*;
