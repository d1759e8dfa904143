//! Why a job ends early.

use crate::runtime::tables::Error;
use std::fmt;
use std::io;

/// Why a job ends early. [`judge`](super::judge) reports it and exits with status 2, unless
/// it is only that nobody reads the output any more.
#[derive(Debug)]
pub struct Failure {
    pub(super) reach: Reach,
    pub(super) message: String,
}

/// What a failure puts an end to.
#[derive(Clone, Copy, Debug)]
pub(super) enum Reach {
    /// One file cannot be read, and others may be.
    OneInput,
    Program,
    /// A pipe was closed, which ends the program without a word.
    Reader,
}

impl Failure {
    /// A failure with this message.
    pub fn new(message: impl fmt::Display) -> Self {
        Failure { reach: Reach::Program, message: message.to_string() }
    }

    #[doc(hidden)]
    pub fn of_input(place: impl fmt::Display, cause: impl fmt::Display) -> Self {
        Failure { reach: Reach::OneInput, message: format!("{}: {}", place, cause) }
    }

    #[doc(hidden)]
    pub fn of_output(error: io::Error) -> Self {
        let is_closed = error.kind() == io::ErrorKind::BrokenPipe;
        let reach = if is_closed { Reach::Reader } else { Reach::Program };
        Failure { reach, message: format!("cannot write the output: {}", error) }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Failure::new(error)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Failure {}
