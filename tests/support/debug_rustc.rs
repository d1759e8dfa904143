//! A program that stands in for `rustc` when the tests run a grammar file. It builds without
//! optimisation, which is several times quicker and turns on assertions and overflow checks.

use std::process::{exit, Command};

fn main() -> std::io::Result<()> {
    let arguments = Vec::from_iter(std::env::args_os().skip(1));
    // Each run of a file asks for this, and the tests make thousands.
    if arguments == ["-vV"] {
        println!("{}unoptimised", env!("REAL_VERSION"));
        return Ok(());
    }
    let status = Command::new(env!("REAL_RUSTC")).args(arguments).arg("-Copt-level=0").status()?;
    exit(status.code().unwrap_or(1))
}
