//! The names that generated code uses.

pub use super::api::Grammar;
pub use super::generate::{
    Check, FusedGenerator, Hazard, Hazardous, OnePick, Picker, RangeUse, Root, Settable, Step,
    Straight, StraightLine, TurnCount, Writer,
};
pub use super::search::{
    Branches, Callee, Lookahead, Matched, ReadStep, Reader, Repetition, Scan, SearchTables,
    Searcher, Shown, Site, Skipping, Valued,
};
pub use super::tables::*;
pub use super::values::{Endpoint, Interval};
pub use crate::format::{Blanks, Label, Policy, Trim};
