//! Finds how a text was derived, as a flat tape of nodes. Trees and translations read only that.

mod cutter;
mod forest;
mod moves;
mod output;
mod parser;
mod rivals;
mod scanner;
mod settled;
mod stacks;
mod strokes;
mod tape;

pub use output::Assembler;
pub use parser::Deriver;
pub use tape::Record;
