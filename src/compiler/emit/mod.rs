//! Writes a compiled grammar as Rust, and as a page of diagrams.

mod comment;
mod data;
pub mod diagram;
mod emitter;
mod file;
mod generator;
mod index;
mod matcher;
mod names;
mod network;
mod precomputed;
mod program;
mod symbols;
mod translator;

pub use file::rust;
pub use index::index;
pub use program::Program;
