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

pub use explain::{Checkpoints, Explainer, Mismatch};
pub use forks::Forks;
pub use general::General;
pub use gss::{EdgeId, Gss, LevelStart, Steps, Vertex, MOST_EDGES, TOO_MANY_EDGES};
pub use lanes::Lanes;
pub use run::Run;
pub use seen::Seen;
