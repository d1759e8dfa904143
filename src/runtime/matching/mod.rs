//! The steppers of each kind of machine, and explanations.

mod calls;
mod dfa;
mod explain;
mod forks;
#[allow(dead_code)]
mod general;
mod lanes;
mod pushdown;
mod run;
mod seen;

pub use calls::{CallGraph, Mark, Steps, MOST_WAITERS, TOO_MANY_WAITERS};
pub use explain::{explain_text, Mismatch};
pub use forks::Forks;
pub use general::General;
pub use lanes::Lanes;
pub use run::Run;
pub use seen::Seen;
