//! A program that stands in for `rustc` when the tests run a grammar file. It turns on assertions
//! and overflow checks, and optimises only the crates that all files share.

use std::process::{exit, Command};

fn main() -> std::io::Result<()> {
    let arguments = Vec::from_iter(std::env::args_os().skip(1));
    // Each run of a file asks for this, and the tests make thousands.
    if arguments == ["-vV"] {
        println!("{}with assertions", env!("REAL_VERSION"));
        return Ok(());
    }
    let is_shared = arguments.iter().any(|argument| argument == "--crate-type=rlib");
    let mut rustc = Command::new(env!("REAL_RUSTC"));
    rustc.args(arguments).arg("-Cdebug-assertions").args((!is_shared).then_some("-Copt-level=0"));
    let status = rustc.status()?;
    exit(status.code().unwrap_or(1))
}
