//! Shows that a long job is getting on.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

/// A count on standard error for a person who is waiting. It is erased at the end.
pub struct Progress {
    due: Instant,
    shown: usize,
}

impl Progress {
    const PAUSE: Duration = Duration::from_millis(250);

    pub fn new() -> Option<Progress> {
        let is_watched = io::stderr().is_terminal() && !io::stdout().is_terminal();
        is_watched.then(|| Progress { due: Instant::now() + 2 * Self::PAUSE, shown: 0 })
    }

    pub fn show(&mut self, written: u64, wanted: Option<u64>) {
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
