//! Tells a person who is waiting what for.

use std::io::{stderr, IsTerminal, Write};

pub struct Notice {
    width: usize,
}

impl Notice {
    /// Shows `activity` on standard error while `work` runs, if that is a terminal.
    pub fn during<T>(activity: &str, work: impl FnOnce() -> T) -> T {
        let _shown = stderr().is_terminal().then(|| {
            // A line that wraps cannot be erased.
            let line = format!("bnfkiln: {}...", String::from_iter(activity.chars().take(66)));
            let _ = write!(stderr(), "{line}");
            Notice { width: line.chars().count() }
        });
        work()
    }
}

impl Drop for Notice {
    fn drop(&mut self) {
        let _ = write!(stderr(), "\r{}\r", " ".repeat(self.width));
    }
}
