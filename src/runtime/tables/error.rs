//! Why a machine could not finish its job.

use std::fmt;

/// Why a text could not be generated, matched or translated.
///
/// A text that is not in the language is an answer, not an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Error {
    cause: Cause,
    symbol: &'static str,
}

/// The cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// No text fits in this many bytes, or cyclic choice ran past them.
    TooLong(usize),
    /// The expansion went on without writing anything, or nested too deeply.
    Endless,
    /// Every text of an infinite language was asked for, with no length limit.
    Infinite,
    /// The search for a near miss found only texts that match.
    NoNearMiss,
    /// The job needs more steps than the work limit allows.
    WorkLimit,
    /// The job needs more memory than the limit allows.
    MemoryLimit,
}

/// What an engine reports: the kind of error, and what its message says of the symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cause(pub ErrorKind, pub &'static str);

impl Cause {
    pub fn too_long(limit: usize) -> Cause {
        Cause(ErrorKind::TooLong(limit), "does not finish within the limit of")
    }
}

impl Error {
    pub(crate) fn new(cause: Cause, symbol: &'static str) -> Self {
        Error { cause, symbol }
    }

    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.cause.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{}> {}", self.symbol, self.cause.1)?;
        match self.cause.0 {
            ErrorKind::TooLong(limit) => write!(f, " {} bytes", limit),
            _ => Ok(()),
        }
    }
}

impl std::error::Error for Error {}
