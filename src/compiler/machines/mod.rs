//! Builds the tables that say whether a text matches a symbol.
//!
//! The input is the *network*: a finite automaton for each rule, whose edges take a byte, test the
//! position or call another rule (a recursive transition network; Woods 1970). A *symbol* is a rule
//! that the user has named. The other rules stand for groups and repeats.
//!
//! One subset construction runs over the network and follows the calls. Its items are *threads*, as
//! in an NFA simulation, each with the stacks that it may have. A symbol whose calls nest only so
//! deep gets a DFA, if the budget allows. The others share one pushdown automaton. A symbol that is
//! too costly for that too gets no table, and its parser matches it.
//!
//! A table has a row for each state, a column for each class of bytes, and a *cell* where they
//! meet. A DFA's last column holds *verdicts*: numbers that say what an accepted text is.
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
//! | `conflicts.rs` | Finds a short text at which that automaton forks |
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
