//! `bnfkiln export`: one Rust file made of a driver, a grammar's code and the library, the
//! very sources that the binaries are built from, less all that the driver cannot reach.

mod compact;
mod driver;
mod edits;
mod file;
mod flatten;
mod imports;
mod library;
mod names;
mod optional;
mod per_symbol;
mod rename;
mod shake;
mod shorten;
mod units;

pub use file::run;
