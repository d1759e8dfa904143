//! An explanation, and how it reads.

use super::exits::{is_in_words, LONGEST_WORD};
use std::fmt;
use std::ops::Range;

pub(super) const END_OF_TEXT: &str = "the end of the text";

/// Where and why a text does not match. It displays on one line as `expected …, found …`,
/// and then says what is still open if that may be the trouble.
///
/// ```
/// use bnfkiln::grammars::postfix::{Matcher, Symbol};
///
/// let mismatch = Matcher::new().explain(Symbol::START, "2 * (3 +")?.unwrap();
/// assert_eq!((mismatch.line(), mismatch.column()), (1, 9));
/// assert_eq!(
///     mismatch.to_string(),
///     "expected <number>, <variable> or \"(\", found the end of the text; \
///      the \"(\" at column 5 is still open"
/// );
/// # Ok::<(), bnfkiln::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mismatch {
    offset: usize,
    line: usize,
    column: usize,
    found: Range<usize>,
    message: String,
}

/// Something that has begun and not ended.
pub(super) struct Unclosed {
    /// Its bracket or quote, if it starts with one.
    pub opener: Option<u8>,
    pub name: Option<&'static str>,
    pub offset: Option<usize>,
}

impl Mismatch {
    /// `expected` could have come at `word`, which holds `offset` or is empty there. It is quoted
    /// with whatever else belongs to that word.
    pub(super) fn new(
        text: &[u8],
        word: Range<usize>,
        offset: usize,
        expected: &[String],
        unclosed: Option<Unclosed>,
    ) -> Mismatch {
        let (line, column) = line_and_column(&text[..offset]);
        let from = word.start;
        let rest = valid_start(&text[from..text.len().min(offset + 4 * LONGEST_WORD)]);
        let found =
            from..from + first_word(rest, word.len().min(offset - from + LONGEST_WORD)).len();
        let message = match text.get(offset) {
            Some(byte) if rest.len() <= offset - from => {
                let message = format!("the text is not UTF-8: found the byte 0x{:02X}", byte);
                return Mismatch { offset, line, column, found: offset..offset + 1, message };
            }
            _ if found.is_empty() => contrast(expected, END_OF_TEXT),
            _ => contrast(expected, &in_quotes(&rest[..found.len()])),
        };
        let remark = unclosed.map_or(String::new(), |open| open.remark(text, line));
        Mismatch { offset, line, column, found, message: message + &remark }
    }

    /// The byte offset of the first character that no text of the language has there.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// That character's line, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// That character's column, in characters from 1.
    pub fn column(&self) -> usize {
        self.column
    }

    /// The bytes that the message quotes as found. They start before [`offset`](Self::offset)
    /// if a word began well, and are none at the end of the text.
    pub fn span(&self) -> Range<usize> {
        self.found.clone()
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl Unclosed {
    /// The mismatch's own line goes unsaid, as a caller may have another number for it.
    fn remark(&self, text: &[u8], own_line: usize) -> String {
        let place = match self.offset.map(|offset| line_and_column(&text[..offset])) {
            Some((line, column)) if line == own_line => format!(" at column {}", column),
            Some((line, column)) => format!(" at line {}, column {}", line, column),
            None => String::new(),
        };
        let article = if self.offset.is_some() { "the" } else { "an earlier" };
        let opener = self.opener.map(|byte| in_quotes(&char::from(byte).to_string()));
        let name = self.name.map(|name| format!("<{}>", name));
        let state = if opener.is_some() { "is still open" } else { "is not finished" };
        let subject: Vec<String> = opener.into_iter().chain(name).collect();
        format!("; {} {}{} {}", article, subject.join(" of "), place, state)
    }
}

fn contrast(expected: &[String], found: &str) -> String {
    match expected.split_last() {
        None => format!("did not expect {}", found),
        Some((only, [])) => format!("expected {}, found {}", only, found),
        Some((last, rest)) => format!("expected {} or {}, found {}", rest.join(", "), last, found),
    }
}

/// With escapes for what cannot be seen, and in single quotes if that spares one.
pub(super) fn in_quotes(text: &str) -> String {
    let quoted = format!("{:?}", text);
    if text.contains('"') && !text.contains('\'') {
        format!("'{}'", quoted[1..quoted.len() - 1].replace("\\\"", "\""))
    } else {
        quoted
    }
}

pub(super) fn valid_start(bytes: &[u8]) -> &str {
    let len = std::str::from_utf8(bytes).map_or_else(|error| error.valid_up_to(), str::len);
    std::str::from_utf8(&bytes[..len]).unwrap_or_default()
}

/// The word or the one other character that `text` starts with, which has `begun` bytes or more.
fn first_word(text: &str, begun: usize) -> &str {
    let is_word = text.starts_with(is_in_words);
    let is_past = |&(at, character): &(usize, char)| {
        at >= begun.max(1) && (!is_word || !is_in_words(character) || at >= begun + LONGEST_WORD)
    };
    &text[..text.char_indices().find(is_past).map_or(text.len(), |past| past.0)]
}

/// Of the character after `before`, which is UTF-8.
fn line_and_column(before: &[u8]) -> (usize, usize) {
    let is_feed = |byte: u8| byte == b'\n';
    let feeds = count_bytes(before, is_feed);
    let last_feed = (feeds > 0).then(|| before.iter().rposition(|&byte| is_feed(byte))).flatten();
    let line = &before[last_feed.map_or(0, |at| at + 1)..];
    (1 + feeds, 1 + count_bytes(line, |byte| byte & 0xc0 != 0x80))
}

/// Sums of one byte let the compiler count many at once.
fn count_bytes(bytes: &[u8], counts: impl Fn(u8) -> bool) -> usize {
    let count = |block: &[u8]| block.iter().map(|&byte| u8::from(counts(byte))).sum::<u8>();
    bytes.chunks(128).map(|block| usize::from(count(block))).sum()
}
