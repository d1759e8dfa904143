//! Passes that trade table space for speed. Each has a size budget, serves the start
//! symbol first, and may decline: the plain machines give the same results.

pub mod answers;
pub mod cycle;
pub mod fuse;
mod leaves;
pub mod picks;
mod samples;
pub mod tally;
mod unroll;

use super::ir::{Grammar, RuleId};

fn start_first(grammar: &Grammar) -> impl Iterator<Item = RuleId> + '_ {
    std::iter::once(grammar.start)
        .chain(grammar.symbol_ids().filter(|&symbol| symbol != grammar.start))
}

fn greatest_common_divisor(mut a: u64, mut b: u64) -> u64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

fn least_common_multiple(a: u64, b: u64) -> u64 {
    (a / greatest_common_divisor(a, b)).saturating_mul(b)
}
