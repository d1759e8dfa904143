//! Finds how a text was derived, as a flat tape of nodes. Trees and translations read only that.
//! Without the tape, the same parser matches a text, and tells what could have come next.

mod alone;
mod dead_ends;
mod forest;
mod glr;
mod input;
mod lexer;
mod modes;
mod output;
mod parser;
mod scanner;
mod settled;
mod shortcuts;
mod stacks;
mod stream;
mod survey;
mod tape;
mod window;

pub use modes::Proofreader;
pub use output::Assembler;
pub use parser::{Deriver, Goal};
pub use stream::Stream;
pub use survey::{Frontier, StackHead};
pub use tape::{first_child, next_below, Record};
