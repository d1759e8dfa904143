//! The grammar as plain rules, what is known about them, and the faults that this shows.

pub mod characters;
mod check;
mod check_values;
pub mod dependence;
mod exclusion;
pub mod facts;
#[cfg(test)]
pub mod fixture;
pub mod fragment;
mod grammar;
pub mod growth;
pub mod hazards;
mod ids;
pub mod integers;
mod keywords;
mod lower;
pub mod operators;
pub mod precedence;
pub mod shapes;
mod skeleton;
pub mod template;
mod token_rules;
mod tokens;
mod undefined;
pub mod values;
mod variables;

pub use check::check;
pub use exclusion::automaton_of;
pub use grammar::*;
pub use lower::lower;
