//! Why a machine could not finish its job.

use std::fmt;

/// Why a text could not be generated, matched or translated.
///
/// A text that is not in the language is an answer, not an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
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

impl Error {
    pub(crate) fn new(kind: ErrorKind, symbol: &'static str) -> Self {
        Error { kind, symbol }
    }

    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{}> ", self.symbol)?;
        match self.kind {
            ErrorKind::TooLong(limit) => {
                write!(f, "does not finish within the limit of {} bytes", limit)
            }
            ErrorKind::Endless => write!(
                f,
                "does not finish within the limit of {} expansions without output",
                crate::runtime::generate::ENDLESS
            ),
            ErrorKind::Infinite => f.write_str("has an infinite language, so it needs --max-len"),
            ErrorKind::NoNearMiss => {
                f.write_str("has no near miss: every edit tried still matches")
            }
            ErrorKind::WorkLimit => {
                f.write_str("is too ambiguous here: the work limit was reached")
            }
            ErrorKind::MemoryLimit => f.write_str("needs more than the memory limit allows"),
        }
    }
}

impl std::error::Error for Error {}
