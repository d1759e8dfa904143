//! The `bnfkiln` command.

mod arguments;
mod catalogue;
mod commands;
mod export;
mod files;
mod generate;

pub use commands::run;
