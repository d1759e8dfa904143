//! What a command asks of a grammar.

use super::wire::Wire;
use bnfkiln::console::{run_program, Failure, Output};
use bnfkiln::runtime::prelude::Grammar;

/// A family of jobs. The two families share little code, and each is set up for grammar files only
/// when it is first needed.
pub trait Job: Wire {
    /// The name of its module, which is also that of its crate in a set-up.
    const FAMILY: &str;

    fn run(&self, grammar: &'static Grammar, output: &mut Output) -> Result<(), Failure>;
}

/// In a grammar file's program: does the job that the arguments name and exits, if it is a `J`.
pub fn serve<J: Job>(grammar: &'static Grammar) {
    if let Some(job) = J::take(&mut std::env::args_os().skip(1)) {
        run_program("bnfkiln", |output| job.run(grammar, output))
    }
}

/// Prints an answer for the command to read, a word a line.
pub fn tell(answer: &impl Wire, output: &mut Output) -> Result<(), Failure> {
    answer
        .to_words()
        .iter()
        .try_for_each(|word| output.write(format!("{}\n", word.to_string_lossy())))
}
