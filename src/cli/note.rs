//! Remarks on standard error that change no answer.

use std::io::Write;

pub fn note(message: &str) {
    // The answer is no worse for a note that nobody reads.
    let _ = writeln!(std::io::stderr(), "bnfkiln: note: {message}");
}
