//! The names that generated code uses.

pub use super::api::Grammar;
pub use super::generate::{
    FusedGenerator, OnePick, Picker, Root, Step, Straight, StraightLine, Writer,
};
pub use super::tables::*;
pub use crate::format::{Blanks, Label, Policy, Trim};
