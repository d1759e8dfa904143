//! Why a machine could not finish its job.

use super::optional::Optional;
use std::fmt;

/// Why a text could not be generated, matched or translated.
///
/// A text that is not in the language is an answer, not an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Error {
    cause: Cause,
    symbol: &'static str,
    /// If no text has a length that was asked for: the nearest lower and higher ones that exist.
    nearest: [Option<u64>; 2],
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
    /// No text is as long as the least length and within the limit.
    NoSuchLength,
    /// There are no more texts that differ from those already given.
    Exhausted,
    /// Texts can be counted only up to this many bytes.
    TooLongToCount(usize),
    /// The symbol has no lexer of its own, or no repair of the text was found.
    NoRecovery,
    /// The job cannot be done exactly for a symbol that uses values, or the symbol uses a label
    /// that only a rule above it binds.
    UsesValues,
    /// No text was found that keeps all its values.
    DeadEnd,
    /// No label has this name, or its item cannot have this value.
    BadSetting,
}

/// What an engine reports: the kind of error, and what its message says of the symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cause(pub ErrorKind, pub &'static str);

/// The parser and the matcher have the same language, so this stands in for a panic.
pub const NO_DERIVATION: Cause = Cause(
    ErrorKind::WorkLimit,
    "matches this text, but its parser does not, which is a bug in bnfkiln",
);

impl Cause {
    pub fn too_long(limit: usize) -> Cause {
        Cause(ErrorKind::TooLong(limit), "does not finish within the limit of")
    }
}

impl Error {
    pub(crate) fn new(cause: Cause, symbol: &'static str) -> Self {
        Error { cause, symbol, nearest: [None; 2] }
    }

    pub(crate) fn with_nearest(self, nearest: [Option<u64>; 2]) -> Self {
        Error { nearest, ..self }
    }

    fn write_nearest(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.nearest {
            [Some(a), Some(b)] => {
                write!(f, "; the nearest lengths that it has are {} and {}", a, b)
            }
            [Some(length), None] => write!(f, "; the greatest length that it has is {}", length),
            [None, Some(length)] => write!(f, "; the least length that it has is {}", length),
            [None, None] => Ok(()),
        }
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
            ErrorKind::TooLong(limit) => write!(f, " {} bytes", limit)?,
            ErrorKind::TooLongToCount(limit) => write!(f, " {} bytes", limit)?,
            _ => {}
        }
        if Optional::ExactLengths.is_kept() {
            self.write_nearest(f)?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {}
