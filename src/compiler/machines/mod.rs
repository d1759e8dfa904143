//! Builds the tables that say whether a text matches a symbol.
//!
//! The input is the *network*: a finite automaton for each rule, whose edges take a byte, test a
//! gap or call another rule (a recursive transition network; Woods 1970). One subset construction
//! runs over it and follows the calls. A symbol whose calls nest only so deep gets a DFA. The
//! others share one pushdown automaton.
//!
//! Each file uses only those above it:
//!
//! | File | Job |
//! |---|---|
//! | `budget.rs` | Bounds the work and the states, so that a construction can give up |
//! | `classes.rs` | Groups the bytes that share a column |
//! | `table.rs` | Lays rows of cells out for the runtime |
//! | `contexts.rs` | Stands for the stacks of threads |
//! | `subsets.rs` | Finds a set of threads' successor on each byte |
//! | `dfa.rs` | Makes a minimal DFA of those sets |
//! | `pushdown.rs` | Makes a pushdown automaton of them. Its worked example is the best start. |
//! | `conflicts.rs` | Finds a shortest text at which that automaton forks |
//! | `matchers.rs` | Chooses each symbol's machine |
//! | `answers.rs` | Makes a DFA whose verdict is a text's translation |
//!
//! `names.rs` stands apart. Its table finds a symbol by its name.

pub mod answers;
pub mod budget;
pub mod classes;
mod conflicts;
mod contexts;
pub mod dfa;
mod matchers;
pub mod names;
pub mod pushdown;
pub mod subsets;
pub mod table;

pub use budget::GaveUp;
pub use conflicts::Conflict;
pub use matchers::{Machine, Matchers};
