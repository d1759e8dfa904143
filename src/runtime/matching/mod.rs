//! The steppers of each kind of machine, and explanations.

mod calls;
mod dfa;
mod explain;
mod forks;
mod general;
mod lanes;
mod pushdown;
mod run;
mod seen;

pub use calls::{CallGraph, Mark};
pub use explain::{Explainer, Mismatch, Trail};
pub use forks::Forks;
pub use general::{Callee, General, Trace, NO_CALLEE};
pub use lanes::Lanes;
pub use run::Run;
pub use seen::Seen;
