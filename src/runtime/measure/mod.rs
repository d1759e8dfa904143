//! The lengths that a symbol's texts can have, and texts of a given length.
//!
//! The spelling network is turned into a normal form whose terms know exactly where spaces and
//! capitals fall. They are derived when they are first needed, so a program that asks for no length
//! pays nothing for them.

mod draft;
mod endings;
#[cfg(test)]
pub mod fixture;
mod lengths;
mod normal_form;
mod runs;
mod scc;
mod spell_out;
mod stretch;

pub use draft::Draft;
pub use normal_form::{Bounds, NormalForm, Production, Term, TermId, EMPTY};
pub use spell_out::spell_out;
pub use stretch::{Stretch, Stretches};
