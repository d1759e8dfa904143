//! `bnfkiln parse` in its five formats.

mod command;
mod counts;
mod dot;
mod indented;
mod json;
mod lisp;
mod text;
mod walk;

pub use command::{judge, run};
