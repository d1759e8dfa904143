//! `bnfkiln`: every compiled grammar behind one command line.

mod cli;

fn main() {
    bnfkiln::console::run_program("bnfkiln", cli::run)
}
