//! `A - B`, `%reserve` and `%shortest`, worked out into plain rules so that no later stage knows of
//! them, and the check that `%skip` symbols are as simple as those need to be.
//!
//! `shape` tells whether a rule is regular, `nfa` and `dfa` make automata over characters,
//! `product` runs one of each side by side, and `rules` writes the result back.

mod apply;
mod dfa;
mod empty;
mod fault;
mod nfa;
mod product;
mod rules;
mod shape;
mod states;

pub use apply::{apply, Named};
pub use states::automaton_of;
