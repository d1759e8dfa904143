//! Standard output, standard error and the exit status.

use super::failure::{Failure, Reach};
use super::line::Line;
use crate::runtime::tables::Optional;
use std::fmt;
use std::io::{self, Write};

/// Output is written once this much has gathered.
const FLUSH_AT: usize = 64 << 10;
/// The exit status after a rejection.
const REJECTED: i32 = if Optional::RejectionStatus.is_kept() { 1 } else { 0 };

/// Buffered standard output, and the program's exit status.
#[derive(Debug)]
pub struct Output {
    program: &'static str,
    pub(super) pending: Vec<u8>,
    pub(super) status: i32,
}

impl Output {
    pub(super) fn new(program: &'static str) -> Self {
        Output { program, pending: Vec::with_capacity(2 * FLUSH_AT), status: 0 }
    }

    /// Adds `text` to the output, and writes what has gathered if that is much.
    ///
    /// # Errors
    ///
    /// If standard output cannot be written.
    #[inline]
    pub fn write(&mut self, text: impl AsRef<[u8]>) -> Result<(), Failure> {
        self.pending.extend_from_slice(text.as_ref());
        self.flush_if_full()
    }

    /// What has not been written yet, for a generator or translator to append to.
    #[inline]
    pub fn buffer(&mut self) -> &mut Vec<u8> {
        &mut self.pending
    }

    /// Says on standard error what is wrong with `line`, after the answers before it, and
    /// makes the exit status 1. The job can go on.
    ///
    /// # Errors
    ///
    /// If standard output cannot be written, or standard error is a closed pipe.
    pub fn reject(&mut self, line: Line<'_>, why: impl fmt::Display) -> Result<(), Failure> {
        self.reject_with(format_args!("{}: {}", line.place(), why))
    }

    /// Whether a person is watching the output.
    #[clippy::msrv = "1.70"]
    pub fn is_terminal(&self) -> bool {
        Optional::NewerStd.is_kept() && io::IsTerminal::is_terminal(&io::stdout())
    }

    #[doc(hidden)]
    #[inline]
    pub fn flush_if_full(&mut self) -> Result<(), Failure> {
        if self.pending.len() >= FLUSH_AT {
            self.flush()?;
        }
        Ok(())
    }

    #[doc(hidden)]
    pub fn flush(&mut self) -> Result<(), Failure> {
        if self.pending.is_empty() {
            return Ok(());
        }
        let result = write_out(&self.pending).and_then(|()| io::stdout().flush());
        self.pending.clear();
        result.map_err(Failure::of_output)
    }

    /// Reports a failure of one input, so that the program can go on to the next.
    #[doc(hidden)]
    pub fn get_past(&mut self, failure: Failure) -> Result<(), Failure> {
        match failure.reach {
            Reach::OneInput => self.flush().and_then(|()| self.report(&failure)),
            Reach::Program | Reach::Reader => Err(failure),
        }
    }

    pub(super) fn report(&mut self, failure: &Failure) -> Result<(), Failure> {
        if let Reach::Reader = failure.reach {
            return Ok(());
        }
        self.status = 2;
        complain(format_args!("{}: {}", self.program, failure))
    }

    /// As `report`, after the answers so far, and with no effect on the status.
    pub(super) fn mention(&mut self, failure: &Failure) -> Result<(), Failure> {
        self.flush()?;
        complain(format_args!("{}: {}", self.program, failure))
    }

    #[doc(hidden)]
    pub fn note_rejection(&mut self) {
        self.status = self.status.max(REJECTED);
    }

    pub(super) fn reject_with(&mut self, message: impl fmt::Display) -> Result<(), Failure> {
        self.note_rejection();
        self.flush()?;
        complain(message)
    }
}

/// `Stdout` looks for the last line feed in all that it is given, which is slow where there is
/// none.
#[clippy::msrv = "1.66"]
fn write_out(bytes: &[u8]) -> io::Result<()> {
    #[cfg(unix)]
    if Optional::NewerStd.is_kept() && bytes.ends_with(&[0]) {
        io::stdout().flush()?;
        let descriptor = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()?;
        return std::fs::File::from(descriptor).write_all(bytes);
    }
    io::stdout().write_all(bytes)
}

/// Any other trouble with standard error leaves nowhere to report it, and is dropped.
fn complain(message: impl fmt::Display) -> Result<(), Failure> {
    match io::stderr().write_all(format!("{}\n", message).as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Err(Failure::of_output(error)),
        _ => Ok(()),
    }
}
