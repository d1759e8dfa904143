//! Lines and numerals, as bytes in memory.

mod batch;
mod line_ends;
mod numeral;
mod places;

pub use batch::Batch;
pub use line_ends::find_line_feeds;
pub use numeral::{append_numeral, WIDEST_NUMERAL};
pub use places::{Place, Places};
