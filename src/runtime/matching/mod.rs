//! The steppers of the three kinds of machine, and explanations.

mod calls;
mod dfa;
mod explain;
mod general;
mod lanes;
mod pushdown;
mod run;
mod seen;

pub use calls::{CallGraph, Mark};
pub use explain::{explain_text, Mismatch};
pub use general::{General, Trace};
pub use lanes::Lanes;
pub use run::Run;
pub use seen::Seen;
