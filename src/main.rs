//! `bnfkiln`: every compiled grammar behind one command line.

mod cli;

use bnfkiln::console::Console;
use clap::Parser;

fn main() {
    let arguments = cli::Arguments::parse();
    Console::run("bnfkiln", |console| cli::run(arguments.command, console))
}
