//! Exact counts, and texts that are all equally likely.
//!
//! A census counts derivations of equations. Those are texts if the equations are shown to be
//! unambiguous, or are a deterministic automaton's. Whether any grammar is ambiguous cannot be
//! decided, so where neither can be had, derivations are what is counted.

mod count_table;
mod determinise;
mod estimate;
mod survey;
mod unambiguous;

pub use count_table::Census;
pub use survey::{survey, Counted};
