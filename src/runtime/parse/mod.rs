//! Finds how a text was derived, as a flat tape of nodes. Trees and translations read only that.

mod forest;
mod glr;
mod lazy_lexer;
mod moves;
mod ops;
mod output;
mod parser;
mod scanner;
mod settled;
mod stacks;
mod tape;

pub use output::Assembler;
pub use parser::Deriver;
pub use tape::Record;
