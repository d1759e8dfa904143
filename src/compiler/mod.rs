//! The grammar compiler, for use in a build script.
//!
//! In `build.rs`:
//!
//! ```no_run
//! fn main() -> std::io::Result<()> {
//!     bnfkiln::compiler::compile(&["grammars"])
//! }
//! ```
//!
//! Each `NAME.bnf` becomes `NAME.rs` in Cargo's `OUT_DIR`, for
//! `bnfkiln::include_grammar!("NAME")` to include. Use [`Config`] for more control.

mod analyse;
mod bits;
mod driver;
mod emit;
mod graph;
mod interner;
mod ir;
mod machines;
mod network;
mod parsing;
mod sampling;
mod search;
mod syntax;

pub use driver::{compile, Config};
#[doc(hidden)]
pub use {
    analyse::Ambiguity,
    driver::{bundle, fingerprint, Compiled},
    syntax::source::LARGEST as LARGEST_GRAMMAR,
};
