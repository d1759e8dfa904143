//! Finds how a text was derived, as a flat tape of nodes. Trees and translations read only that.
//! Without the tape, the same parser matches a text, and tells what could have come next.

mod alone;
mod comments;
mod dead_ends;
mod edits;
mod forest;
mod glr;
mod input;
mod labels;
mod lexer;
mod modes;
mod output;
mod parser;
#[clippy::msrv = "1.89"]
mod repair;
mod scanner;
mod settled;
mod shortcuts;
mod stacks;
mod stream;
mod survey;
mod tape;
mod trials;
mod window;

pub use edits::{Edit, Edits, Flaw};
pub use labels::label_records;
pub use modes::Proofreader;
pub use output::Assembler;
pub use parser::{Deriver, Goal};
pub use repair::{Repair, Repairer};
pub use stream::Stream;
pub use survey::{Frontier, StackHead};
pub use tape::{first_child, next_below, parent_of, tidy_empty_nodes, Record};
