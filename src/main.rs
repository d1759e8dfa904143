//! `bnfkiln`: every compiled grammar, and any grammar file, behind one command line.

mod cli;

// The compiler is a part of this program and not of the library, so a judge neither holds it nor
// waits for it to be built. If the library has it anyway, that one will do.
#[cfg(feature = "compiler")]
use bnfkiln::compiler;
#[cfg(not(feature = "compiler"))]
#[allow(dead_code, unused_imports)] // The parts that only build scripts use.
mod compiler;
#[cfg(not(feature = "compiler"))]
#[allow(dead_code, unused_imports)] // The parts that only the runtime uses.
mod format;

fn main() {
    bnfkiln::console::run_program("bnfkiln", cli::run)
}
