//! Says where a text stopped matching and what could have come next.
//!
//! A matcher's table knows that a text is wrong, but not what its states stand for. A parser's
//! states do, and it is slower. So the table leaves `Checkpoints`, which show what can be cut out
//! of the text, and the parser reads the rest.

mod brackets;
mod checkpoints;
mod diagnosis;
mod exits;
mod listing;
mod mismatch;
mod scene;

pub use checkpoints::Checkpoints;
pub use diagnosis::Explainer;
pub use mismatch::{in_quotes, Mismatch, END_OF_TEXT};
