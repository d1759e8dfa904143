//! The grammars that were compiled in, as the `bnfkiln` command sees them.
//!
//! This is in the library so that nothing in the command depends on what a grammar says, and an
//! edit of one does not have the command optimised anew. A judge never refers to it, so the linker
//! leaves it out there.

use crate::runtime::prelude::Grammar;

pub struct Entry {
    pub name: &'static str,
    pub grammar: &'static Grammar,
    /// The file that it was compiled from, and what `fingerprint` gave for that.
    pub source: &'static str,
    pub fingerprint: u64,
    /// Where the build wrote `code`. After `cargo install` that folder may be gone.
    pub path: &'static str,
    pub code: &'static str,
    /// The files that `code` includes: each one's path from its folder, and its text.
    pub tables: &'static [(&'static str, &'static str)],
    pub diagram: &'static str,
}

include!(concat!(env!("OUT_DIR"), "/catalogue.rs"));
