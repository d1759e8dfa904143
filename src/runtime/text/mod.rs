//! Lines, as bytes in memory.

pub mod bitmask;
pub mod line_ends;
