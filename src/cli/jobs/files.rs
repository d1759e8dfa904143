//! Opens the files that a command names.

use super::options::{Files, Reading};
use bnfkiln::console::{Failure, Input, Output};
use std::path::PathBuf;

/// A file that cannot be read is reported, and the rest are still read.
pub fn each_file(
    files: &Files,
    output: &mut Output,
    mut read: impl FnMut(&mut Input, &mut Output) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let standard_input = [PathBuf::from("-")];
    for path in if files.paths.is_empty() { &standard_input } else { &files.paths[..] } {
        let stopped = Input::open(path)
            .and_then(|mut input| read(&mut input, output).map(|()| input.was_stopped()));
        match stopped {
            Ok(true) => break,
            Ok(false) => output.flush()?,
            Err(failure) => output.get_past(failure)?,
        }
    }
    Ok(())
}

/// As `each_file`, with texts that end as `reading` says.
pub fn each_input(
    reading: &Reading,
    output: &mut Output,
    mut read: impl FnMut(&mut Input, &mut Output) -> Result<(), Failure>,
) -> Result<(), Failure> {
    each_file(&reading.files, output, |input, output| {
        if reading.nul {
            input.split_at_nul();
        }
        read(input, output)
    })
}
