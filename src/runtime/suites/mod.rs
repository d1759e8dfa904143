//! Sets of texts for testing: every text, a covering set, near misses, and no text twice.

mod all;
mod cover;
mod distinct;
mod guided;
mod invalid;
mod oversteps;
mod routes;

pub use all::{All, LONGEST_UNASKED};
pub use cover::Cover;
pub use distinct::{Distinct, Supply, EXHAUSTED, MOST_DISTINCT};
pub use invalid::{Language, NearMisses};
pub use oversteps::Oversteps;
pub use routes::Routes;
