//! `bnfkiln generate` in its four modes.

use super::arguments::Generate;
use bnfkiln::console::{Console, Failure};
use bnfkiln::runtime::suites::{All, Cover, NearMisses};
use bnfkiln::Error;
use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

pub fn run(options: &Generate, console: &mut Console) -> Result<(), Failure> {
    let (grammar, symbol) = options.start.resolve()?;
    let mut producer = options.choice.producer(grammar);
    let wanted = options.count.or((!options.all && !options.cover).then_some(1));
    let mut output = Output {
        console,
        separator: if options.nul { 0 } else { b'\n' },
        wanted,
        written: 0,
        progress: Progress::new(),
    };
    if options.all {
        output.write_each(All::new(grammar, symbol, producer.max_len()))
    } else if options.cover {
        output.write_each(Cover::new(grammar, symbol, producer.max_len()))
    } else if options.invalid {
        output.write_each(NearMisses::new(grammar, symbol, producer.fork()))
    } else {
        while output.left() > 0 {
            let count = producer.generate_some(
                symbol,
                output.left(),
                output.separator,
                &mut output.console.out,
            )?;
            output.count(count)?;
        }
        Ok(())
    }
}

struct Output<'a> {
    console: &'a mut Console,
    separator: u8,
    wanted: Option<u64>,
    written: u64,
    progress: Option<Progress>,
}

impl Output<'_> {
    fn left(&self) -> u64 {
        self.wanted.map_or(u64::MAX, |wanted| wanted - self.written)
    }

    fn write_each(
        &mut self,
        texts: impl Iterator<Item = Result<String, Error>>,
    ) -> Result<(), Failure> {
        for text in texts.take(self.left().try_into().unwrap_or(usize::MAX)) {
            self.console.out.extend_from_slice(text?.as_bytes());
            self.console.out.push(self.separator);
            self.count(1)?;
        }
        Ok(())
    }

    #[inline]
    fn count(&mut self, texts: u64) -> Result<(), Failure> {
        self.written += texts;
        self.console.flush_if_full()?;
        if let Some(progress) = self.progress.as_mut().filter(|_| self.console.out.is_empty()) {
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
