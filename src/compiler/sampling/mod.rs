//! Tables and straight-line code that stand in for a generator's functions. Each pass has a size
//! budget, serves the start symbol first, and may decline: the functions give the same odds.

mod arithmetic;
pub mod cycle;
pub mod finishing;
pub mod fuse;
pub mod generators;
pub mod guard;
mod leaves;
pub mod picks;
mod samples;
pub mod straight;
pub mod tally;
mod unroll;
