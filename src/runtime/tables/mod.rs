//! The static types that generated code fills in, and errors.

pub mod error;
pub mod network;
pub mod numbers;
pub mod words;
