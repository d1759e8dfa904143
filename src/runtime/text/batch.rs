//! Several lines that are answered together.

use std::ops::Range;

/// One or more whole lines in a buffer.
#[derive(Clone, Copy, Debug)]
pub struct Batch<'a> {
    pub buffer: &'a [u8],
    /// Where the first line starts.
    pub start: usize,
    /// Where each line's line feed is.
    pub feeds: &'a [u32],
}

impl<'a> Batch<'a> {
    /// All the lines with their line ends.
    #[inline]
    pub fn bytes(self) -> &'a [u8] {
        &self.buffer[self.start..self.feeds.last().map_or(self.start, |&feed| feed as usize + 1)]
    }

    /// Where each line lies in the buffer, without its LF or CRLF.
    #[inline]
    pub fn ranges(self) -> impl Iterator<Item = Range<usize>> + 'a {
        let mut start = self.start;
        self.feeds.iter().map(move |&feed| {
            std::mem::replace(&mut start, feed as usize + 1)..self.end_before(feed)
        })
    }

    #[inline]
    pub fn texts(self) -> impl Iterator<Item = &'a [u8]> {
        self.ranges().map(move |range| &self.buffer[range])
    }

    pub fn text_at(self, index: usize) -> &'a [u8] {
        let start = index.checked_sub(1).map_or(self.start, |last| self.feeds[last] as usize + 1);
        &self.buffer[start..self.end_before(self.feeds[index])]
    }

    #[inline(always)]
    pub fn end_before(self, feed: u32) -> usize {
        let feed = feed as usize;
        feed - usize::from(self.buffer.get(feed.wrapping_sub(1)) == Some(&b'\r'))
    }
}
