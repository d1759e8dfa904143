//! Lines of input, with their places.

use super::failure::Failure;
use crate::runtime::text::Batch;
use std::fmt;

/// A line of input.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    pub(super) file: &'a str,
    pub(super) number: u64,
    pub(super) bytes: &'a [u8],
}

impl<'a> Line<'a> {
    /// Its bytes, without the LF or CRLF. They need not be UTF-8.
    #[inline]
    pub fn text(self) -> &'a [u8] {
        self.bytes
    }

    /// Its number, from 1.
    #[inline]
    pub fn number(self) -> u64 {
        self.number
    }

    /// A failure whose message names this line and then `cause`.
    pub fn failure(self, cause: impl fmt::Display) -> Failure {
        Failure::new(format_args!("{}: {}", self.place(), cause))
    }

    pub(super) fn place(self) -> String {
        format!("{}:{}", self.file, self.number)
    }
}

/// One or more lines that follow each other.
#[derive(Clone, Copy, Debug)]
pub struct Lines<'a> {
    pub(super) file: &'a str,
    pub(super) first_number: u64,
    pub(super) batch: Batch<'a>,
}

impl<'a> Lines<'a> {
    /// All their bytes, with an LF or CRLF after each line, as
    /// [`Matcher::match_lines`](crate::Matcher::match_lines) takes them.
    #[inline]
    pub fn as_bytes(self) -> &'a [u8] {
        self.batch.bytes()
    }

    /// Each line in turn.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Line<'a>> {
        let numbered = self.batch.texts().zip(self.first_number..);
        numbered.map(move |(bytes, number)| Line { file: self.file, number, bytes })
    }

    pub(super) fn line_at(self, index: usize) -> Line<'a> {
        let number = self.first_number + index as u64;
        Line { file: self.file, number, bytes: self.batch.text_at(index) }
    }
}
