//! The methods of a generator that make test data: of a length, in sets, and counted.

#[cfg(feature = "count")]
pub mod counting;
mod lengths;
mod sets;
mod settings;
mod unique;
