//! Reads input in batches of whole lines, as people really save it.

use super::failure::Failure;
use super::line::{Line, Lines};
use super::output::Output;
use crate::format::NAME_KEY;
use crate::runtime::tables::could_grow;
use crate::runtime::text::{find_line_feeds, Batch};
use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

const READ_SIZE: usize = 64 << 10;
const LONGEST_LINE: usize = 64 << 20;
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";
pub(super) const NO_MEMORY: &str = "the system has no more memory for the input";
const UTF_16: &str = "the input is UTF-16; save it as UTF-8";
const BARE_CR: &str = "lines end in a bare CR; save the input with LF or CRLF line ends";

/// What ends a text.
pub(super) enum Terminator {
    LineFeed,
    /// With the place of the text in hand.
    Nul(String),
}

/// A program's input.
///
/// A byte-order mark and the CR of CRLF are dropped, and the last line needs no line end.
pub struct Input {
    pub(super) name: String,
    reader: Box<dyn Read>,
    /// Its length if it is a file, and otherwise 0.
    pub(super) size: u64,
    buffer: Vec<u8>,
    /// The bytes of `buffer` that were read and not handed out.
    unread: Range<usize>,
    feeds: Vec<u32>,
    /// Which of `feeds` end lines that were not handed out.
    ready: Range<usize>,
    next_number: u64,
    at_end: bool,
    first_line_has_crs: bool,
    is_utf16: bool,
    pub(super) stopped: bool,
    pub(super) terminator: Terminator,
}

impl Input {
    pub(super) fn stdin() -> Self {
        Input::new("<stdin>".to_owned(), Box::new(io::stdin()), Path::new("/dev/stdin"))
    }

    /// `-` is standard input.
    #[doc(hidden)]
    pub fn open(path: &Path) -> Result<Self, Failure> {
        if path == Path::new("-") {
            return Ok(Input::stdin());
        }
        let file = File::open(path).map_err(|error| Failure::of_input(path.display(), error))?;
        Ok(Input::new(path.display().to_string(), Box::new(file), path))
    }

    fn new(name: String, reader: Box<dyn Read>, path: &Path) -> Self {
        Input {
            name,
            reader,
            size: path.metadata().map_or(0, |file| file.len()),
            buffer: Vec::new(),
            unread: 0..0,
            feeds: Vec::new(),
            ready: 0..0,
            next_number: 1,
            at_end: false,
            first_line_has_crs: false,
            is_utf16: false,
            stopped: false,
            terminator: Terminator::LineFeed,
        }
    }

    /// The next line, or `None` at the end. `output` is written before each wait for
    /// input, so a dialogue through pipes does not stall.
    ///
    /// # Errors
    ///
    /// If reading or writing fails, a line is longer than 64 MiB, or the input is UTF-16 or
    /// has bare CRs for line ends.
    pub fn next_line(&mut self, output: &mut Output) -> Result<Option<Line<'_>>, Failure> {
        match self.terminator {
            Terminator::LineFeed => Ok(self.take_lines(1, output)?.map(|lines| lines.line_at(0))),
            Terminator::Nul(_) => self.next_before_nul(output),
        }
    }

    /// From here on `next_line` gives texts that end with NUL, with their bytes as they are.
    #[doc(hidden)]
    pub fn split_at_nul(&mut self) {
        self.terminator = Terminator::Nul(String::new());
    }

    /// All the lines that are at hand, or `None` at the end. Many lines are matched
    /// faster together.
    ///
    /// # Errors
    ///
    /// As [`next_line`](Self::next_line).
    pub fn next_lines(&mut self, output: &mut Output) -> Result<Option<Lines<'_>>, Failure> {
        self.take_lines(usize::MAX, output)
    }

    /// Whether a line matched `%stop`, after which no other input is to be read either.
    #[doc(hidden)]
    pub fn was_stopped(&self) -> bool {
        self.stopped
    }

    pub(super) fn take_lines(
        &mut self,
        most: usize,
        output: &mut Output,
    ) -> Result<Option<Lines<'_>>, Failure> {
        if self.ready.is_empty() {
            output.flush()?;
            self.refill()?;
        }
        let feeds = &self.feeds[self.ready.start..][..self.ready.len().min(most)];
        let batch = Batch { buffer: &self.buffer, start: self.unread.start, feeds };
        let lines = Lines { file: &self.name, first_number: self.next_number, batch };
        self.unread.start += batch.bytes().len();
        self.ready.start += feeds.len();
        self.next_number += feeds.len() as u64;
        Ok(Some(lines).filter(|_| !feeds.is_empty()))
    }

    /// Starts a job that takes no lines. Returns the length of a byte-order mark that is dropped.
    pub(super) fn begin_whole(&mut self, keeps_mark: bool) -> Result<usize, Failure> {
        // A pipe is not waited for once its bytes are no mark.
        while !self.at_end
            && self.unread.end < 3
            && BYTE_ORDER_MARK.starts_with(&self.buffer[..self.unread.end])
        {
            self.read_more()?;
        }
        let bytes = &self.buffer[..self.unread.end];
        self.is_utf16 = looks_like_utf16(bytes);
        if !keeps_mark && bytes.starts_with(BYTE_ORDER_MARK) {
            self.unread.start = BYTE_ORDER_MARK.len();
        }
        Ok(self.unread.start)
    }

    /// The next bytes as they are, for such a job. None are left at the end.
    pub(super) fn next_bytes(&mut self) -> Result<&[u8], Failure> {
        if self.unread.is_empty() && !self.at_end {
            self.unread = 0..0;
            self.read_more()?;
        }
        Ok(&self.buffer[std::mem::replace(&mut self.unread, 0..0)])
    }

    /// After a whole text that does not match, names its encoding if that is why.
    pub(super) fn blame_encoding(&self, output: &mut Output) -> Result<(), Failure> {
        if self.is_utf16 {
            output.mention(&self.fault(UTF_16))?;
        }
        Ok(())
    }

    fn next_before_nul(&mut self, output: &mut Output) -> Result<Option<Line<'_>>, Failure> {
        let mut length = 0;
        let mut is_ended = false;
        while !is_ended {
            let rest = &self.buffer[self.unread.clone()][length..];
            let nul = rest.iter().position(|&byte| byte == 0);
            length += nul.unwrap_or(rest.len());
            if length > LONGEST_LINE {
                let cause = "is longer than the limit of 64 MiB";
                return Err(self.fault(format_args!("text {} {}", self.next_number, cause)));
            }
            is_ended = nul.is_some() || self.at_end;
            if !is_ended {
                output.flush()?;
                self.move_unread_to_front();
                self.read_more()?;
            }
        }
        let start = self.unread.start;
        let number = self.next_number;
        self.unread.start = self.unread.end.min(start + length + 1);
        self.next_number += 1;
        Ok(match &mut self.terminator {
            Terminator::Nul(place) if start < self.unread.end => {
                *place = format!("{}, text {}", self.name, number);
                Some(Line { file: place, number: 1, bytes: &self.buffer[start..][..length] })
            }
            _ => None,
        })
    }

    fn move_unread_to_front(&mut self) {
        if self.unread.start > 0 {
            self.buffer.copy_within(self.unread.clone(), 0);
            self.unread = 0..self.unread.len();
        }
    }

    fn refill(&mut self) -> Result<(), Failure> {
        self.move_unread_to_front();
        while !self.at_end && !self.is_overlong() && !self.read_more()?.contains(&b'\n') {}
        if self.next_number == 1 {
            self.check_encoding()?;
        }
        if self.unread.is_empty() {
            let had_crs = self.first_line_has_crs && self.next_number == 2;
            return if had_crs { Err(self.fault(BARE_CR)) } else { Ok(()) };
        }
        if self.at_end {
            self.buffer[self.unread.end] = b'\n';
            self.unread.end += 1;
        }
        self.ready = 0..find_line_feeds(&self.buffer[..self.unread.end], &mut self.feeds);
        let batch = Batch { buffer: &self.buffer, start: self.unread.start, feeds: &self.feeds };
        if self.ready.is_empty() || batch.text_at(0).len() > LONGEST_LINE {
            let cause = "the line is longer than the limit of 64 MiB";
            return Err(Failure::new(format_args!(
                "{}:{}: {}",
                self.name, self.next_number, cause
            )));
        }
        Ok(())
    }

    fn is_overlong(&self) -> bool {
        self.unread.end > LONGEST_LINE + READ_SIZE
    }

    fn read_more(&mut self) -> Result<&[u8], Failure> {
        let filled = self.unread.end;
        // With room to spare, a name's key can be read at any line.
        let lacking = (filled + READ_SIZE + NAME_KEY).saturating_sub(self.buffer.len());
        if !could_grow(&mut self.buffer, lacking) {
            return Err(self.fault(NO_MEMORY));
        }
        self.buffer.resize(self.buffer.len() + lacking, 0);
        let read = loop {
            match self.reader.read(&mut self.buffer[filled..filled + READ_SIZE]) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => break result.map_err(|error| self.fault(error))?,
            }
        };
        self.unread.end += read;
        self.at_end = read == 0;
        Ok(&self.buffer[filled..filled + read])
    }

    /// Looks at the first line, and skips a byte-order mark.
    fn check_encoding(&mut self) -> Result<(), Failure> {
        let bytes = &self.buffer[..self.unread.end];
        if looks_like_utf16(bytes) {
            return Err(self.fault(UTF_16));
        }
        // A CR inside a line is a blank, unless that line is all the input there is. A pipe
        // cannot tell without a wait, so there the line is answered and the fault comes after.
        let line = bytes.strip_suffix(b"\n").unwrap_or(bytes);
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        self.first_line_has_crs = !line.contains(&b'\n') && line.contains(&b'\r');
        let is_all = self.at_end || self.is_overlong() || bytes.len() as u64 == self.size;
        if self.first_line_has_crs && is_all {
            return Err(self.fault(BARE_CR));
        }
        if bytes.starts_with(BYTE_ORDER_MARK) {
            self.unread.start = BYTE_ORDER_MARK.len();
        }
        Ok(())
    }

    /// A failure that leaves other inputs readable.
    pub(super) fn fault(&self, cause: impl fmt::Display) -> Failure {
        Failure::of_input(&self.name, cause)
    }
}

fn looks_like_utf16(bytes: &[u8]) -> bool {
    matches!(
        bytes,
        [0xff, 0xfe, ..]
            | [0xfe, 0xff, ..]
            | [1..=127, 0, 1..=127, 0, ..]
            | [0, 1..=127, 0, 1..=127, ..]
    )
}

impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Input").field(&self.name).finish()
    }
}
