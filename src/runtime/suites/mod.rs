//! Test data: every text, a covering set, and near misses.

mod all;
mod cover;
mod invalid;

pub use super::generate::prefixes::Spelling;
pub use all::All;
pub(crate) use cover::Plan;
pub use cover::{Cover, Uses};
pub use invalid::NearMisses;

/// The length limit of `--all` and `--cover` unless the user sets one.
const LONGEST_UNASKED: usize = 16 << 20;
