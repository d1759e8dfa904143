//! Where the subset construction can follow the network's calls, a symbol gets a table:
//! a DFA if it needs no stack, or else a place in the grammar's pushdown automaton.

pub mod answers;
pub mod dfa;
mod matchers;
pub mod names;
pub mod pushdown;
mod subsets;
pub mod table;

pub use matchers::{Machine, Matchers};
