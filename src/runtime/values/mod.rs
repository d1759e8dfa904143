//! Values and sets of them, as both the generator and the search keep them.

mod sets;
mod value;

pub use sets::Sets;
pub use value::{same_start, Endpoint, Interval, Value, NO_NUMBER};
