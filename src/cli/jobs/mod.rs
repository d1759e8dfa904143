//! The commands that run a grammar. They use no other crate, because a grammar file's program is
//! built from these sources by `rustc` alone, and gets its job as arguments.

mod files;
mod folder;
mod generate;
pub mod generating;
mod job;
mod list;
mod normal_form;
mod options;
mod parse;
mod progress;
pub mod reading;
mod texts;
mod wire;

pub use generating::GeneratingJob;
pub use job::Job;
pub use normal_form::SymbolForm;
pub use options::*;
pub use reading::{ReadingJob, Traits};
pub use texts::{deliver, with_advice};
pub use wire::Wire;
