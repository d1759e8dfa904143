//! The steppers of each kind of machine, and explanations.

mod dfa;
mod explain;
mod forks;
mod gss;
mod lanes;
mod pushdown;
mod run;

pub use explain::{in_quotes, Checkpoints, Explainer, Mismatch, END_OF_TEXT};
pub use gss::{EdgeId, Gss, LevelStart, Vertex};
pub use lanes::Lanes;
pub use run::{Engines, Run, WholeText};
