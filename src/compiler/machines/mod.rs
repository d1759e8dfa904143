//! Where the subset construction can follow the network's calls, a symbol gets a table:
//! a DFA if it needs no stack, or else a place in the grammar's pushdown automaton.

pub mod answers;
pub mod budget;
pub mod classes;
mod conflicts;
mod contexts;
pub mod dfa;
mod matchers;
mod moves;
pub mod names;
pub mod pushdown;
mod reach;
pub mod subsets;
pub mod table;

pub use budget::GaveUp;
pub use conflicts::Conflict;
pub use matchers::{Machine, Matchers};
pub use moves::{Action, Patience, Rival};
