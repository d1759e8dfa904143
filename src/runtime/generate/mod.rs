//! Generating: the state of the generated functions, the tables that stand in for them,
//! and the walk over a language's prefixes.

mod attempts;
mod calls;
mod choice;
mod cycle;
mod fused;
mod guide;
mod memory;
mod plan;
mod prefixes;
mod random;
mod ranges;
mod repeats;
mod steering;
mod straight;
mod variables;
mod writer;

pub use attempts::MOST_WASTE;
pub use choice::Strategy;
pub use fused::{FusedGenerator, Job, Scratch};
pub use memory::{Allowance, Check, Hazard, Hazardous, RangeUse, Settable, TurnCount};
pub use plan::{Detour, Point};
pub use prefixes::Prefixes;
pub use random::Rng;
pub use straight::{OnePick, Picker, Straight, StraightLine};
pub use writer::{Root, Step, Writer, DEFAULT_MAX_LEN};
