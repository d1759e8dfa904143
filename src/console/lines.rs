//! Reads input in batches of whole lines, as people really save it.

use super::Failure;
use crate::runtime::text::line_ends;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::ops::Range;
use std::path::Path;

const READ_SIZE: usize = 64 << 10;
const LONGEST_LINE: usize = 64 << 20;
const LARGEST_WHOLE: u64 = 1 << 30;
/// A batch has this many bytes after it, so that a line can be read in whole blocks.
const PADDING: usize = 2 * crate::runtime::text::bitmask::BLOCK;
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// A file or standard input.
pub struct Input {
    name: String,
    reader: Box<dyn Read>,
    size_hint: u64,
}

impl Input {
    pub fn stdin() -> Self {
        Input { name: "<stdin>".to_owned(), reader: Box::new(io::stdin()), size_hint: 0 }
    }

    /// `-` is standard input.
    pub fn open(path: &Path) -> Result<Self, String> {
        if path == Path::new("-") {
            return Ok(Input::stdin());
        }
        let name = path.display().to_string();
        let file = File::open(path).map_err(|error| format!("{}: {}", name, error))?;
        let size_hint = file.metadata().map_or(0, |metadata| metadata.len());
        Ok(Input { name, reader: Box::new(file), size_hint })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// All the bytes, as they are.
    pub fn read_whole(&mut self) -> Result<Vec<u8>, Failure> {
        let mut bytes = Vec::new();
        if self.size_hint <= LARGEST_WHOLE {
            bytes.reserve(self.size_hint as usize + 1);
            let result = self.reader.by_ref().take(LARGEST_WHOLE + 1).read_to_end(&mut bytes);
            result.map_err(|error| self.failure(error))?;
        }
        if self.size_hint.max(bytes.len() as u64) > LARGEST_WHOLE {
            return Err(self.failure("the text is longer than the limit of 1 GiB"));
        }
        Ok(bytes)
    }

    /// Passes `value` through `step` with each stretch of bytes in turn.
    pub fn fold<T>(
        &mut self,
        mut value: T,
        mut step: impl FnMut(T, &[u8]) -> T,
    ) -> Result<T, Failure> {
        let mut buffer = vec![0; READ_SIZE];
        loop {
            match self.read(&mut buffer)? {
                0 => return Ok(value),
                read => value = step(value, &buffer[..read]),
            }
        }
    }

    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Failure> {
        loop {
            match self.reader.read(buffer) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                result => return result.map_err(|error| self.failure(error)),
            }
        }
    }

    pub fn failure(&self, cause: impl Display) -> Failure {
        Failure::Fatal(format!("{}: {}", self.name, cause))
    }
}

/// One or more whole lines.
pub struct Batch<'a> {
    name: &'a str,
    first_line: u64,
    /// The lines, each with its line feed, and then padding.
    padded: &'a [u8],
    feeds: &'a [u32],
}

impl<'a> Batch<'a> {
    /// The first lines of a text in memory, unless its first line is long or has no end.
    pub(crate) fn at_start_of(text: &'a [u8], feeds: &'a mut Vec<u32>) -> Option<Self> {
        let count = line_ends::find(&text[..text.len().min(READ_SIZE)], feeds);
        (count > 0).then(move || Batch {
            name: "",
            first_line: 1,
            padded: text,
            feeds: &feeds[..count],
        })
    }

    /// All the lines with their line ends.
    #[inline]
    pub fn bytes(&self) -> &'a [u8] {
        &self.padded[..self.feeds.last().map_or(0, |&feed| feed as usize + 1)]
    }

    /// `bytes`, and whatever lies after them: from an `Input`, at least 127 bytes.
    #[inline]
    pub fn padded(&self) -> &'a [u8] {
        self.padded
    }

    /// Where each line ends, before its LF or CRLF.
    #[inline]
    pub fn ends(&self) -> impl ExactSizeIterator<Item = usize> + 'a {
        let padded = self.padded;
        self.feeds.iter().map(move |&feed| end_before(padded, feed))
    }

    #[inline]
    pub fn ranges(&self) -> impl Iterator<Item = Range<usize>> + 'a {
        let (padded, mut start) = (self.padded, 0);
        self.feeds.iter().map(move |&feed| {
            std::mem::replace(&mut start, feed as usize + 1)..end_before(padded, feed)
        })
    }

    #[inline]
    pub fn lines(&self) -> impl Iterator<Item = &'a [u8]> + 'a {
        let padded = self.padded;
        self.ranges().map(move |range| &padded[range])
    }

    pub fn line(&self, index: usize) -> &'a [u8] {
        let start = index.checked_sub(1).map_or(0, |before| self.feeds[before] as usize + 1);
        &self.padded[start..end_before(self.padded, self.feeds[index])]
    }

    /// `file:line` for the line at `index`.
    pub fn place(&self, index: usize) -> String {
        format!("{}:{}", self.name, self.first_line + index as u64)
    }

    /// Makes an error into a failure at the line at `index`.
    pub fn failure(&self, index: usize, cause: impl Display) -> Failure {
        Failure::Fatal(format!("{}: {}", self.place(index), cause))
    }
}

#[inline(always)]
fn end_before(bytes: &[u8], feed: u32) -> usize {
    let feed = feed as usize;
    feed - usize::from(bytes.get(feed.wrapping_sub(1)) == Some(&b'\r'))
}

pub(super) struct Lines {
    input: Input,
    buffer: Vec<u8>,
    /// The bytes that were read but are in no batch yet.
    unread: Range<usize>,
    feeds: Vec<u32>,
    next_line: u64,
    at_end: bool,
}

impl Lines {
    pub fn new(input: Input) -> Self {
        Lines {
            input,
            buffer: Vec::new(),
            unread: 0..0,
            feeds: Vec::new(),
            next_line: 1,
            at_end: false,
        }
    }

    pub fn next_batch(&mut self) -> Result<Option<Batch<'_>>, Failure> {
        self.buffer.copy_within(self.unread.clone(), 0);
        self.unread = 0..self.unread.len();
        self.read_past_a_line_feed()?;
        if self.next_line == 1 {
            self.check_encoding()?;
        }
        if self.unread.is_empty() {
            return Ok(None);
        }
        if self.at_end {
            self.buffer[self.unread.end] = b'\n';
            self.unread.end += 1;
        }
        let start = self.unread.start;
        let count = line_ends::find(&self.buffer[self.unread.clone()], &mut self.feeds);
        let batch = Batch {
            name: &self.input.name,
            first_line: self.next_line,
            padded: &self.buffer[start..],
            feeds: &self.feeds[..count],
        };
        if count == 0 || batch.line(0).len() > LONGEST_LINE {
            return Err(self.line_too_long());
        }
        self.unread.start += batch.bytes().len();
        self.next_line += count as u64;
        Ok(Some(batch))
    }

    /// Stops early at the end of the input, and in a line that is past the limit.
    fn read_past_a_line_feed(&mut self) -> Result<(), Failure> {
        while !self.at_end && !self.is_overlong() {
            let read = self.read_more()?;
            if self.buffer[self.unread.end - read..self.unread.end].contains(&b'\n') {
                break;
            }
        }
        Ok(())
    }

    fn is_overlong(&self) -> bool {
        self.unread.end > LONGEST_LINE + READ_SIZE
    }

    fn read_more(&mut self) -> Result<usize, Failure> {
        let filled = self.unread.end;
        if self.buffer.len() < filled + READ_SIZE + PADDING {
            self.buffer.resize(filled + READ_SIZE + PADDING, 0);
        }
        let read = self.input.read(&mut self.buffer[filled..filled + READ_SIZE])?;
        self.unread.end += read;
        self.at_end = read == 0;
        Ok(read)
    }

    fn line_too_long(&self) -> Failure {
        let cause = "the line is longer than the limit of 64 MiB";
        Failure::Fatal(format!("{}:{}: {}", self.input.name, self.next_line, cause))
    }

    /// Looks at the first line, and skips a byte-order mark.
    fn check_encoding(&mut self) -> Result<(), Failure> {
        if let [0xff, 0xfe, ..]
        | [0xfe, 0xff, ..]
        | [1..=127, 0, 1..=127, 0, ..]
        | [0, 1..=127, 0, 1..=127, ..] = self.buffer[self.unread.clone()]
        {
            return Err(self.input.failure("the input is UTF-16; save it as UTF-8"));
        }
        // A CR inside a line is a blank, unless that line is all the input there is.
        if self.is_one_line_with_crs()
            && (self.at_end || self.is_overlong() || self.read_more()? == 0)
        {
            let cause = "lines end in a bare CR; save the input with LF or CRLF line ends";
            return Err(self.input.failure(cause));
        }
        if self.buffer[self.unread.clone()].starts_with(BYTE_ORDER_MARK) {
            self.unread.start += BYTE_ORDER_MARK.len();
        }
        Ok(())
    }

    fn is_one_line_with_crs(&self) -> bool {
        let bytes = &self.buffer[self.unread.clone()];
        let line = bytes.strip_suffix(b"\n").unwrap_or(bytes);
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        !line.contains(&b'\n') && line.contains(&b'\r')
    }
}
