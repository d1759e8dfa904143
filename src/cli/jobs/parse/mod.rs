//! `bnfkiln parse` in its four formats.

mod command;
mod counts;
mod dot;
mod indented;
mod json;
mod text;
mod walk;

pub use command::run;
