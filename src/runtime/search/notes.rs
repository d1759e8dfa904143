//! What a search that fails has to say: of all its dead ends, it keeps the furthest.

use super::tables::{Repetition, SearchTables};
use crate::runtime::matching::{in_quotes, Mismatch, END_OF_TEXT};
use crate::runtime::text::Place;
use crate::runtime::values::Value;

/// A message lists no more than so many things that could come.
const MOST_EXPECTED: usize = 24;
/// It quotes so many characters of a value.
const LONGEST_QUOTE: usize = 40;

/// More than that something else was expected. A position is that of the label which says so.
#[derive(Clone, Copy)]
pub enum Fault {
    /// A count has not been reached after so many turns, or has been and more is to come.
    Turns {
        repetition: &'static Repetition,
        wanted: u64,
        taken: u64,
        is_exact: bool,
        said: u32,
    },
    Outside {
        value: Value,
        low: i128,
        high: i128,
        said: Option<u32>,
    },
    /// The value of a label, which was to come again.
    Differs(Value),
    Stranger(u32),
    /// A value, and where it stands already as that label or in that set.
    IsLabel(Value, u32, u32),
    IsMember(Value, u32, u32),
    Excluded(Value),
    /// The DFA of this item has stopped in the middle of it, or the machine of this symbol has.
    Inside(&'static str),
    InSymbol(&'static str),
}

#[derive(Default)]
pub struct Notes {
    /// How far the text had been read, not counting a gap at the end of that.
    pub rank: usize,
    pub offset: usize,
    expected: Vec<&'static str>,
    pub fault: Option<Fault>,
    /// A set of which a member could have come.
    wanted_set: Option<u32>,
    /// The last count that had begun and asked for another turn, and where.
    unfinished: Option<(usize, Fault)>,
}

impl Notes {
    /// Returns whether no dead end lies further.
    pub fn get_to(&mut self, rank: usize, offset: usize) -> bool {
        if rank > self.rank {
            self.rank = rank;
            self.offset = offset;
            self.expected.clear();
            self.fault = None;
            self.wanted_set = None;
        }
        if rank == self.rank {
            self.offset = self.offset.max(offset);
        }
        rank == self.rank
    }

    pub fn add_expected(&mut self, things: &[&'static str]) {
        for thing in things {
            if !self.expected.contains(thing) && self.expected.len() < MOST_EXPECTED {
                self.expected.push(thing);
            }
        }
    }

    /// The first one stays, unless this one is about a value that has been read.
    pub fn add_fault(&mut self, fault: Fault) {
        match fault {
            Fault::Stranger(set) => self.wanted_set = Some(set),
            Fault::Turns { wanted, taken, .. }
                if taken < wanted && (taken > 0 || self.unfinished.is_none()) =>
            {
                self.unfinished = Some((self.offset, fault))
            }
            _ => {}
        }
        if self.fault.map_or(true, |known| known.culprit().is_none() && fault.culprit().is_some()) {
            self.fault = Some(fault);
        }
    }

    /// A count is to blame only where things are missing or too many, not their separators.
    fn review_count(&mut self, text: &[u8]) {
        let rest = &text[self.offset..];
        let is_blank = |bytes: &[u8]| bytes.iter().all(u8::is_ascii_whitespace);
        let first_line = rest.split(|&byte| byte == b'\n').next().unwrap_or(rest);
        self.fault = match (self.fault, self.wanted_set, self.unfinished) {
            (Some(Fault::Turns { .. }), Some(set), _)
                if rest.first().map_or(false, u8::is_ascii_alphanumeric) =>
            {
                Some(Fault::Stranger(set))
            }
            (Some(Fault::Turns { .. }), ..) if !first_line.is_empty() && is_blank(first_line) => {
                None
            }
            (Some(Fault::Turns { wanted, taken, .. }), ..) if taken >= wanted && is_blank(rest) => {
                None
            }
            (None | Some(Fault::Turns { .. }), _, Some((at, count)))
                if rest.is_empty() && is_blank(&text[at..]) =>
            {
                Some(count)
            }
            (fault, ..) => fault,
        };
    }

    pub fn into_mismatch(mut self, text: &[u8], tables: &SearchTables) -> Mismatch {
        self.review_count(text);
        let culprit = self.fault.and_then(Fault::culprit);
        let word =
            culprit.map_or(self.offset..self.offset, |it| it.start as usize..it.end as usize);
        let own_line = Place::FIRST.after(&text[..word.start]).line;
        let place = |at: u32| Place::FIRST.after(&text[..at as usize]);
        let says = |at: u32| match place(at) {
            Place { line, column } if line == own_line && line == 1 => {
                format!("as column {} says", column)
            }
            Place { line, .. } => format!("as line {} says", line),
        };
        let position = |at: u32| match place(at) {
            Place { line, column } if line == own_line => format!("column {}", column),
            Place { line, column } => format!("line {}, column {}", line, column),
        };
        let shown = |value: Value| match value.bytes_in(text) {
            digits
                if !digits.is_empty()
                    && digits.iter().all(|&it| it == b'-' || it.is_ascii_digit()) =>
            {
                start_of(digits)
            }
            other => in_quotes(&start_of(other)),
        };
        self.expected.sort_by_key(|&thing| thing == END_OF_TEXT);
        let expected = match self.fault {
            _ if culprit.is_some() => Vec::new(),
            Some(Fault::Inside(what) | Fault::InSymbol(what)) => vec![format!("more of {}", what)],
            Some(Fault::Differs(value)) => vec![in_quotes(&start_of(value.bytes_in(text)))],
            _ => self.expected.iter().map(|&it| it.to_owned()).collect(),
        };
        let plain = Mismatch::of_word(text, word, expected);
        let found = plain.found().map_or(END_OF_TEXT.to_owned(), in_quotes);
        let message = match self.fault {
            Some(Fault::Inside(_) | Fault::InSymbol(_)) | None => return plain,
            Some(Fault::Turns { repetition, wanted, taken, is_exact, said }) => {
                let bound = if is_exact {
                    ""
                } else if taken < wanted {
                    "at least "
                } else {
                    "at most "
                };
                let outcome = match (taken < wanted, text.get(self.offset)) {
                    (false, _) => "there are more".to_owned(),
                    (true, None) => format!("the input ends after {}", taken + repetition.before),
                    (true, Some(b'\n')) => {
                        format!("the line ends after {}", taken + repetition.before)
                    }
                    (true, _) => format!("found {} after {}", found, taken + repetition.before),
                };
                let things = counted(wanted.saturating_add(repetition.before), repetition.noun);
                format!("expected {}{}, {}, but {}", bound, things, says(said), outcome)
            }
            Some(Fault::Outside { value, low, high, said }) => {
                let source = said.map_or(String::new(), |at| format!(", {}", says(at)));
                format!("expected <{}..{}>{}, found {}", low, high, source, shown(value))
            }
            Some(Fault::Differs(value)) => {
                let quoted = in_quotes(&start_of(value.bytes_in(text)));
                format!("expected {}, as at {}, found {}", quoted, position(value.start), found)
            }
            Some(Fault::Stranger(set)) if plain.found().is_some() => {
                format!("{} is not in {}", found, tables.set_names[set as usize])
            }
            Some(Fault::Stranger(_)) => return plain,
            Some(Fault::IsLabel(value, label, at)) => {
                let name = tables.label_names[label as usize];
                format!("{} is the same as {}, at {}", shown(value), name, position(at))
            }
            Some(Fault::IsMember(value, set, at)) => {
                let name = tables.set_names[set as usize];
                format!("{} is already in {}, at {}", shown(value), name, position(at))
            }
            Some(Fault::Excluded(value)) => format!("{} is excluded here", shown(value)),
        };
        plain.reworded(message)
    }
}

impl Fault {
    /// The value that has been read and is wrong.
    fn culprit(self) -> Option<Value> {
        match self {
            Fault::Outside { value, .. } => Some(value),
            Fault::IsLabel(value, ..) | Fault::IsMember(value, ..) | Fault::Excluded(value) => {
                Some(value)
            }
            _ => None,
        }
    }
}

fn start_of(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(4 * LONGEST_QUOTE + 1)]);
    match text.char_indices().nth(LONGEST_QUOTE) {
        Some((cut, _)) => format!("{}…", &text[..cut]),
        None => text.into_owned(),
    }
}

/// `1 query` or `3 queries`.
fn counted(count: u64, noun: &str) -> String {
    let has_vowel_last = |stem: &str| stem.ends_with(|last| "aeiou".contains(last));
    match noun.strip_suffix('y') {
        _ if noun.len() < 3 => format!("{} of <{}>", count, noun),
        _ if count == 1 => format!("1 {}", noun),
        Some(stem) if !has_vowel_last(stem) => format!("{} {}ies", count, stem),
        _ if ["s", "x", "sh", "ch"].iter().any(|end| noun.ends_with(end)) => {
            format!("{} {}es", count, noun)
        }
        _ => format!("{} {}s", count, noun),
    }
}
