//! What generated code calls. Each folder imports only those before it here: `tables`,
//! `text`, `work`, `parse`, `matching`, `values`, `search`, `generate`, `measure`, `count`,
//! `suites`, `api`.
//!
//! `bnfkiln export` copies the items that a program uses. They keep to Rust 1.56, and to what
//! editions 2015 and 2021 have in common. It takes nothing from `measure`, `count`, `suites` and
//! `api/steering`.

#[clippy::msrv = "1.56"]
pub mod api;
#[cfg(feature = "count")]
mod count;
#[clippy::msrv = "1.56"]
pub(crate) mod generate;
#[clippy::msrv = "1.56"]
pub(crate) mod matching;
pub mod measure;
#[clippy::msrv = "1.56"]
pub(crate) mod parse;
pub mod prelude;
#[clippy::msrv = "1.56"]
mod search;
pub mod suites;
#[clippy::msrv = "1.56"]
pub(crate) mod tables;
#[clippy::msrv = "1.56"]
pub(crate) mod text;
#[clippy::msrv = "1.56"]
mod values;
#[clippy::msrv = "1.56"]
mod work;
