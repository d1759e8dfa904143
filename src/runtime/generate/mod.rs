//! Generating: the state of the generated functions, the tables that stand in for them,
//! and the walk over a language's prefixes.

mod calls;
mod choice;
mod cycle;
mod fused;
mod plan;
mod prefixes;
mod random;
mod steering;
mod straight;
mod writer;

pub use choice::Strategy;
pub use fused::{FusedGenerator, Job, Scratch};
pub use plan::{Detour, Point};
pub use prefixes::Prefixes;
pub use random::Rng;
pub use straight::{OnePick, Picker, Straight, StraightLine};
pub use writer::{Root, Step, Writer, DEFAULT_MAX_LEN};
