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
mod note;

pub use commands::run;
