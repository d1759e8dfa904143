//! Lines, as bytes in memory.

mod batch;
mod line_ends;
mod places;

pub use batch::Batch;
pub use line_ends::find_line_feeds;
pub use places::{Place, Places};
