//! Sets of texts for testing: every text, a covering set, and near misses.

mod all;
mod cover;
mod invalid;

pub use all::All;
pub use cover::Cover;
pub use invalid::{Language, NearMisses};
