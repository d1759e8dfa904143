//! Matches the symbols that use values, by running their generated functions.
//!
//! # Lineage
//!
//! This is recursive descent with backtracking, with the stacks of Warren's abstract machine: a
//! *choice point* remembers a way that has not been tried, and a *trail* what to undo to get back
//! there. The functions read text that has no values through the usual machines.
//!
//! # Invariant
//!
//! Every derivation is either followed or held by a choice point, so a `no` means that none keeps
//! the values. A way is left out only if the next byte rules it out, or the same configuration has
//! been tried before. Where the next byte always decides, there is no choice point, and the
//! functions call each other directly.
//!
//! # Limits
//!
//! Matching with repeated names is NP-hard, so some texts end at the limit on steps. Once a search
//! has backed up over its text several times, it starts again and remembers its configurations,
//! which keeps plain ambiguity polynomial.

mod branching;
mod cactus;
mod derivation;
mod notes;
mod scans;
mod searcher;
mod tables;
mod terminals;
mod variables;

pub use derivation::{replay, Tape, Visit};
pub use searcher::{Matched, ReadStep, Searcher, Valued};
pub use tables::*;
