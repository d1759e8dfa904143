//! The `bnfkiln` command.

mod arguments;
mod built;
mod catalogue;
mod check;
mod commands;
mod count;
mod export;
mod grammar;
mod jobs;

pub use commands::run;
