//! What the judges and the `bnfkiln` command share: input, output and exit status.

pub mod commands;
mod lines;
mod names;

pub use lines::{Batch, Input};
pub use names::{nearest, Names};

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

/// Output is written once this much has gathered.
const FLUSH_AT: usize = 64 << 10;

/// Why a program ends early.
pub enum Failure {
    /// Nobody reads the output any more.
    ClosedPipe,
    /// Bad usage, an I/O failure or a limit.
    Fatal(String),
}

impl From<crate::runtime::tables::error::Error> for Failure {
    fn from(error: crate::runtime::tables::error::Error) -> Self {
        Failure::Fatal(error.to_string())
    }
}

/// Whether to read more input.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    Continue,
    Stop,
}

pub struct Console {
    program: &'static str,
    /// Output that has not been written yet.
    pub out: Vec<u8>,
    status: i32,
}

impl Console {
    /// Runs `job` and exits. What was answered before a failure is still written.
    pub fn run(program: &'static str, job: impl FnOnce(&mut Console) -> Result<(), Failure>) -> ! {
        let mut console = Console { program, out: Vec::with_capacity(2 * FLUSH_AT), status: 0 };
        let results = [job(&mut console), console.flush()];
        for result in results {
            if let Err(Failure::Fatal(message)) = result {
                console.fail(message);
            }
        }
        std::process::exit(console.status)
    }

    /// As `run`, for a program that answers standard input and has no options of its own.
    pub fn judge(
        program: &'static str,
        about: &str,
        job: impl FnOnce(&mut Console, Input) -> Result<Flow, Failure>,
    ) -> ! {
        Console::run(program, |console| {
            let usage = format!("Usage: {} < INPUT", program);
            let text = match std::env::args_os().nth(1) {
                None => return job(console, Input::stdin()).map(drop),
                Some(flag) if flag == "--help" || flag == "-h" => {
                    format!("{}\n\n{}\n", about, usage)
                }
                Some(flag) if flag == "--version" || flag == "-V" => {
                    format!("{} {}\n", program, crate::VERSION)
                }
                Some(other) => {
                    return Err(Failure::Fatal(format!(
                        "unexpected argument {:?}\n{}",
                        other, usage
                    )))
                }
            };
            console.out.extend_from_slice(text.as_bytes());
            Ok(())
        })
    }

    /// Hands `answer` the lines of `input` a batch at a time. Output is written
    /// before each wait for input, so a dialogue through pipes does not stall.
    pub fn answer(
        &mut self,
        input: Input,
        mut answer: impl FnMut(&mut Console, &Batch<'_>) -> Result<Flow, Failure>,
    ) -> Result<Flow, Failure> {
        let mut lines = lines::Lines::new(input);
        while let Some(batch) = lines.next_batch()? {
            if answer(self, &batch)? == Flow::Stop {
                return Ok(Flow::Stop);
            }
            self.flush()?;
        }
        Ok(Flow::Continue)
    }

    #[inline]
    pub fn flush_if_full(&mut self) -> Result<(), Failure> {
        if self.out.len() >= FLUSH_AT {
            self.flush()?;
        }
        Ok(())
    }

    pub fn flush(&mut self) -> Result<(), Failure> {
        let mut stdout = io::stdout();
        let result = stdout.write_all(&self.out).and_then(|()| stdout.flush());
        let had_output = !self.out.is_empty();
        self.out.clear();
        match result {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Err(Failure::ClosedPipe),
            Err(error) if had_output => {
                Err(Failure::Fatal(format!("cannot write the output: {}", error)))
            }
            _ => Ok(()),
        }
    }

    /// Makes the exit status at least 1.
    pub fn reject(&mut self) {
        self.status = self.status.max(1);
    }

    /// Rejects with a line on standard error, after the answers that came before.
    pub fn reject_with(&mut self, message: impl Display) -> Result<(), Failure> {
        self.reject();
        self.flush()?;
        complain(message);
        Ok(())
    }

    /// Reports a failure that the program can work past, and makes the exit status 2.
    pub fn fail(&mut self, message: impl Display) {
        self.status = 2;
        complain(format_args!("{}: {}", self.program, message));
    }

    /// Whether a person is watching the output. `IsTerminal` is too new for exports.
    pub fn is_interactive() -> bool {
        #[cfg(unix)]
        {
            use std::os::unix::fs::FileTypeExt;
            matches!(std::fs::metadata("/dev/stdout"), Ok(file) if file.file_type().is_char_device())
        }
        #[cfg(not(unix))]
        false
    }
}

/// With standard error gone there is nowhere left to report to, so its errors are dropped.
fn complain(message: impl Display) {
    let _ = io::stderr().write_all(format!("{}\n", message).as_bytes());
}
