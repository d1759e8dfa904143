//! `bnfkiln generate` in its four modes.

use super::options::Generate;
use bnfkiln::console::{Failure, Output};
use bnfkiln::runtime::prelude::Grammar;
use bnfkiln::{Error, ErrorKind};
use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

pub fn run(
    grammar: &'static Grammar,
    options: &Generate,
    output: &mut Output,
) -> Result<(), Failure> {
    let symbol = options.start.resolve(grammar)?;
    let mut generator = options.choice.generator(grammar);
    let mut texts = Texts {
        output,
        separator: if options.nul { 0 } else { b'\n' },
        wanted: options.count.or((!options.all && !options.cover).then_some(1)),
        written: 0,
        progress: Progress::new(),
    };
    if options.all {
        texts.write_each(generator.all(symbol))
    } else if options.cover {
        texts.write_each(generator.cover(symbol))
    } else if options.invalid {
        texts.write_each(generator.invalid(symbol))
    } else {
        while texts.left() > 0 {
            let count = generator.generate_some(
                symbol,
                texts.left(),
                texts.separator,
                texts.output.buffer(),
            )?;
            texts.count(count)?;
        }
        Ok(())
    }
}

/// The library knows no flags.
fn with_advice(error: Error) -> Failure {
    match error.kind() {
        ErrorKind::Infinite => Failure::new(format!("{error}; give one with --max-len")),
        _ => error.into(),
    }
}

struct Texts<'a> {
    output: &'a mut Output,
    separator: u8,
    wanted: Option<u64>,
    written: u64,
    progress: Option<Progress>,
}

impl Texts<'_> {
    fn left(&self) -> u64 {
        self.wanted.map_or(u64::MAX, |wanted| wanted - self.written)
    }

    fn write_each(
        &mut self,
        texts: impl Iterator<Item = Result<String, Error>>,
    ) -> Result<(), Failure> {
        for text in texts.take(self.left().try_into().unwrap_or(usize::MAX)) {
            self.output.buffer().extend_from_slice(text.map_err(with_advice)?.as_bytes());
            self.output.buffer().push(self.separator);
            self.count(1)?;
        }
        Ok(())
    }

    #[inline]
    fn count(&mut self, texts: u64) -> Result<(), Failure> {
        self.written += texts;
        self.output.flush_if_full()?;
        if let Some(progress) = self.progress.as_mut().filter(|_| self.output.buffer().is_empty()) {
            progress.show(self.written, self.wanted);
        }
        Ok(())
    }
}

/// A count on standard error for a person who is waiting. It is erased at the end.
struct Progress {
    due: Instant,
    shown: usize,
}

impl Progress {
    const PAUSE: Duration = Duration::from_millis(250);

    fn new() -> Option<Progress> {
        let is_watched = io::stderr().is_terminal() && !io::stdout().is_terminal();
        is_watched.then(|| Progress { due: Instant::now() + 2 * Self::PAUSE, shown: 0 })
    }

    fn show(&mut self, written: u64, wanted: Option<u64>) {
        if Instant::now() >= self.due {
            let line = wanted.map_or(format!("{written} texts"), |wanted| {
                format!("{written} of {wanted} texts")
            });
            let _ = write!(io::stderr(), "\r{line}");
            self.shown = line.len();
            self.due = Instant::now() + Self::PAUSE;
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.shown > 0 {
            let _ = write!(io::stderr(), "\r{}\r", " ".repeat(self.shown));
        }
    }
}
