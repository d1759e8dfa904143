//! Exact counts, and texts that are all equally likely.
//!
//! A count table counts the derivations of a normal form. They are texts if it is shown to be
//! unambiguous, or are a deterministic automaton's. Whether any grammar is ambiguous cannot be
//! decided, so where neither can be had, derivations are what is counted.

mod count_table;
mod determinise;
mod estimate;
mod survey;
mod unambiguous;

pub use count_table::CountTable;
pub use survey::{survey, Counted};
