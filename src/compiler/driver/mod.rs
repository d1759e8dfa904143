//! Runs the stages on files, for a build script.

mod bundle;
mod config;
mod stages;

pub use bundle::bundle;
pub use config::{compile, Config};
pub use stages::{fingerprint, Compiled};
