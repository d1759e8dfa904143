//! What the compiler and the runtime must agree on. Both halves import this module and
//! neither imports the other.

mod blanks;
mod label;
mod layout;
mod output;

pub use blanks::{is_blank, Neighbour, BLANKS};
pub use label::Label;
pub use layout::*;
pub use output::{Part, Trim};
