//! The steppers of each kind of machine, and explanations.

mod dfa;
mod explain;
mod forks;
mod general;
mod gss;
mod lanes;
mod pushdown;
mod run;
mod seen;

pub use explain::{Explainer, Mismatch, Trail};
pub use forks::Forks;
pub use general::General;
pub use gss::{CallGraph, Mark, Steps, MOST_WAITERS, TOO_MANY_WAITERS};
pub use lanes::Lanes;
pub use run::Run;
pub use seen::Seen;
