//! The `bnfkiln` command.

mod arguments;
mod built;
mod check;
mod commands;
mod count;
mod export;
mod grammar;
mod jobs;
mod note;
mod sources;

pub use commands::run;
