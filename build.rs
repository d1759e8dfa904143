//! Compiles `grammars/*.bnf` to Rust. Another crate that uses only the library
//! turns `bundled` off, and then nothing is compiled here.

#[cfg(feature = "bundled")]
#[allow(dead_code, unused_imports)] // The parts that only other crates' build scripts use.
#[path = "src/compiler/mod.rs"]
mod compiler;

#[cfg(feature = "bundled")]
#[allow(dead_code, unused_imports)] // The parts that only the runtime uses.
#[path = "src/format/mod.rs"]
mod format;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "bundled")]
    compiler::bundle();
}
