//! What the machines share that follow several parses at once.

mod seen;
mod steps;

pub use seen::Seen;
pub use steps::{Steps, MOST_EDGES, TOO_MANY_EDGES};
