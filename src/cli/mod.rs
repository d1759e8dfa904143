//! The `bnfkiln` command.

mod arguments;
mod catalogue;
mod commands;
mod export;
mod files;
mod generate;
mod parse;

pub use commands::run;
