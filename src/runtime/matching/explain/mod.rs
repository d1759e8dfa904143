//! Says where a text stopped matching and what could have come next.
//!
//! A table knows that a text is wrong, but not what its states stand for. The general machine
//! does, and is far slower. So the table leaves `Checkpoints`, which show what can be cut out of
//! the text, and the general machine replays the rest.

mod brackets;
mod checkpoints;
mod diagnosis;
mod exits;
mod listing;
mod mismatch;
mod prospects;
mod replay;

pub use checkpoints::Checkpoints;
pub use diagnosis::Explainer;
pub use mismatch::Mismatch;
