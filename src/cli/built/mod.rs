//! A grammar file that is not compiled in. The same compiler writes the same Rust, `rustc` builds
//! that into a program with the `jobs`, and a cache keeps both.

mod cache;
mod file;
mod notice;
mod place;
mod program;
mod rustc;
mod setup;

pub use file::{read_grammar, GrammarFile};
pub use notice::Notice;
