//! What the compiler and the runtime must agree on. Both halves import this module and
//! neither imports the other.

mod blanks;
mod label;
mod layout;
mod names;
mod output;

pub use blanks::{is_blank, Blanks, Neighbour, BLANKS};
pub use label::Label;
pub use layout::*;
pub use names::{name_key, name_slot, NAME_KEY};
pub use output::{Trim, AS_TYPED, FIRST_OP, OP_BLOCK};
