//! An explanation, and how it reads.

use super::exits::{is_in_words, LONGEST_WORD};
use crate::runtime::parse::Edit;
use crate::runtime::text::{Place, Places};
use std::fmt;
use std::ops::Range;

pub(super) const REST_OF_COMMENT: &str = "the rest of a comment";
pub const END_OF_TEXT: &str = "the end of the text";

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
    span: Range<usize>,
    expected: Vec<String>,
    found: Option<String>,
    message: String,
}

/// What is known of a mismatch, before it is put into words.
pub struct Diagnosis {
    pub(super) stop: usize,
    /// Where `expected` could have come. It holds `stop` or is empty there, and is quoted with
    /// whatever else belongs to that word.
    pub(super) word: Range<usize>,
    pub(super) expected: Vec<String>,
    /// Why that word is none of them, as in `which is reserved`.
    pub(super) reason: Option<String>,
    pub(super) unclosed: Option<Unclosed>,
    /// Where the token before it ends.
    pub(super) ink_end: usize,
    /// A place that may be the cause, and the word that is likely to be missing there. They are told
    /// only if that is on an earlier line.
    pub(super) blamed: Option<usize>,
    pub(super) likely: Option<String>,
    /// Whether the mistake is then placed there.
    pub(super) is_lexed: bool,
}

/// Something that has begun and not ended. With no opener and no name, it is a comment.
pub(super) struct Unclosed {
    /// Its bracket or quote, if it starts with one.
    pub opener: Option<u8>,
    pub name: Option<&'static str>,
    pub offset: Option<usize>,
}

impl Diagnosis {
    /// For one that a lexer of its own has found to have no end.
    pub(super) fn of_comment(Range { start, end }: Range<usize>) -> Diagnosis {
        Diagnosis {
            stop: end,
            word: end..end,
            expected: vec![REST_OF_COMMENT.to_owned()],
            reason: None,
            unclosed: Some(Unclosed { opener: None, name: None, offset: Some(start) }),
            ink_end: start,
            blamed: Some(start),
            likely: None,
            is_lexed: true,
        }
    }

    /// Whether the rest of the text is a comment that never ends.
    pub fn has_open_comment(&self) -> bool {
        matches!(self.unclosed, Some(Unclosed { opener: None, name: None, .. }))
    }

    /// Takes the place of the mistake from its repair, which begins with `edit`. That may have
    /// `supplied` a word first.
    pub fn set_repair(&mut self, text: &[u8], edit: &Edit, supplied: &str) {
        let at = edit.at as usize;
        let is_here = !supplied.is_empty() && at == self.ink_end;
        self.likely = Some(in_quotes(supplied)).filter(|_| is_here);
        // Little but a `;` follows these on their line.
        let opens_line = supplied != ";" && matches!(text[..at].last(), Some(b';' | b'{' | b'}'));
        let gap = text.get(at..self.word.start).unwrap_or_default();
        self.blamed = if !edit.left_out.is_empty() {
            Some(edit.left_out.start as usize)
        } else if opens_line {
            gap.iter().position(|&byte| byte == b'\n').map(|feed| at + feed + 1)
        } else {
            Some(at).filter(|_| !supplied.is_empty() || self.word.start == text.len())
        };
    }
}

impl Mismatch {
    /// Puts `diagnosis` into words.
    #[doc(hidden)]
    pub fn new(text: &[u8], diagnosis: Diagnosis, places: &mut Places) -> Mismatch {
        let Diagnosis { stop: mut offset, word, mut expected, .. } = diagnosis;
        let from = word.start;
        let rest = valid_start(&text[from..text.len().min(offset + 4 * LONGEST_WORD)]);
        let quoted = first_word(rest, word.len().min(offset - from + LONGEST_WORD));
        let mut span = from..from + quoted.len();
        let mut found = Some(quoted.to_owned()).filter(|it| !it.is_empty());
        let mut said = found.as_deref().map_or(END_OF_TEXT.to_owned(), in_quotes);
        said.extend(diagnosis.reason.map(|reason| format!(", {}", reason)));
        let odd_byte = text.get(offset).filter(|_| rest.len() <= offset - from);
        let is_earlier =
            |&at: &usize| at > 0 && text.get(at..from).map_or(false, |gap| gap.contains(&b'\n'));
        let mut hint = String::new();
        if let Some(blamed) = diagnosis.blamed.filter(|at| is_earlier(at) && odd_byte.is_none()) {
            if diagnosis.is_lexed {
                said.extend(found.as_ref().map(|_| " on a later line"));
                offset = blamed;
                span = blamed..blamed;
            } else {
                let Place { line, column } = places.of(text, blamed);
                let likely = diagnosis.likely.as_deref().unwrap_or_default();
                hint = format!("; a {} may be missing at line {}, column {}", likely, line, column);
            }
            if let Some(likely) = diagnosis.likely {
                expected.retain(|other| *other != likely);
                expected.insert(0, likely);
            }
        }
        let Place { line, column } = places.of(text, offset);
        let remark =
            diagnosis.unclosed.map_or(String::new(), |open| open.remark(text, line, places));
        let mut message = contrast(&expected, &said) + &hint + &remark;
        if let Some(byte) = odd_byte {
            message = format!("the text is not UTF-8: found the byte 0x{:02X}", byte);
            span = offset..offset + 1;
            found = Some(char::REPLACEMENT_CHARACTER.to_string());
        }
        Mismatch { offset, line, column, span, expected, found, message }
    }

    /// Of the word that starts with the bytes of `word`.
    pub(crate) fn of_word(text: &[u8], word: Range<usize>, expected: Vec<String>) -> Mismatch {
        let diagnosis = Diagnosis {
            stop: word.start,
            ink_end: word.start,
            word,
            expected,
            reason: None,
            unclosed: None,
            blamed: None,
            likely: None,
            is_lexed: false,
        };
        Mismatch::new(text, diagnosis, &mut Places::default())
    }

    pub(crate) fn reworded(self, message: String) -> Mismatch {
        Mismatch { message, ..self }
    }

    /// The byte offset of the first character that no text of the language has there. Under
    /// `%longest-match` it is that of the first such token, or a place on an earlier line if that is
    /// the likely cause, as where a `;` is missing.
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
        self.span.clone()
    }

    /// What could have come, in the words of the message: `<number>`, `"+"` with its quotes, or
    /// `a digit`.
    pub fn expected(&self) -> &[String] {
        &self.expected
    }

    /// The word that came instead, or `None` at the end of the text.
    pub fn found(&self) -> Option<&str> {
        self.found.as_deref()
    }
}

impl std::error::Error for Mismatch {}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl Unclosed {
    /// The mismatch's own line goes unsaid, as a caller may have another number for it.
    fn remark(&self, text: &[u8], own_line: usize, places: &mut Places) -> String {
        let place = match self.offset.map(|offset| places.of(text, offset)) {
            Some(Place { line, column }) if line == own_line => format!(" at column {}", column),
            Some(Place { line, column }) => format!(" at line {}, column {}", line, column),
            None => String::new(),
        };
        let article = if self.offset.is_some() { "the" } else { "an earlier" };
        let opener = self.opener.map(|byte| in_quotes(&char::from(byte).to_string()));
        let name = self.name.map(|name| format!("<{}>", name));
        let state =
            if opener.is_none() && name.is_some() { "is not finished" } else { "is still open" };
        let mut subject: Vec<String> = opener.into_iter().chain(name).collect();
        if subject.is_empty() {
            subject.push("comment".to_owned());
        }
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
pub fn in_quotes(text: &str) -> String {
    // Unlike `Debug`, this leaves the marks on their letters.
    let escaped = text.escape_debug().to_string().replace("\\'", "'");
    if text.contains('"') && !text.contains('\'') {
        format!("'{}'", escaped.replace("\\\"", "\""))
    } else {
        format!("\"{}\"", escaped)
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
