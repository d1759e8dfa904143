//! Writes a compiled grammar as Rust, and as a page of diagrams.

mod ast;
mod ast_names;
mod comment;
mod data;
pub mod diagram;
mod emitter;
mod expectations;
mod file;
mod functions;
mod generator;
mod index;
mod lexer;
mod loops;
mod matcher;
mod names;
mod network;
mod operations;
mod outline;
mod outputs;
mod parser;
mod precomputed;
mod program;
mod reasons;
mod search;
mod search_tables;
mod straight;
mod symbols;
mod transitions;
mod translator;

pub use file::{rust, Rust};
pub use index::{index, sources_index, Listed};
pub use program::Program;
pub use reasons::{conflicts, machine_of, slow_symbols};
