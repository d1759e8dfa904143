//! A stretch of a text that a label has named, and the ends that such values give.

use crate::format::Trim;

/// The number of a value that is not known to be an integer.
pub const NO_NUMBER: i128 = i128::MIN;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Value {
    pub start: u32,
    pub end: u32,
    pub number: i128,
}

impl Value {
    /// The bytes of `text` from `start` to `end`, without what gaps took at the ends of `trim`.
    pub fn trimmed(text: &[u8], start: usize, end: usize, trim: Trim) -> Value {
        let whole = &text[start.min(end)..end];
        let start = end - Trim { end: false, ..trim }.apply(whole).len();
        let end = start + trim.apply(whole).len();
        Value { start: start as u32, end: end as u32, number: NO_NUMBER }
    }

    #[inline(always)]
    pub fn bytes_in(self, text: &[u8]) -> &[u8] {
        &text[self.start as usize..self.end as usize]
    }

    /// Whether both stand for the same text.
    #[inline(always)]
    pub fn is_like(self, other: Value, text: &[u8], folds: bool) -> bool {
        if self.number != NO_NUMBER && other.number != NO_NUMBER {
            return self.number == other.number;
        }
        let other = other.bytes_in(text);
        same_start(other, self.bytes_in(text), folds) == Some(other.len())
    }
}

/// The length of the start of `text` that is the same as `value`, in any case if it `folds`.
pub fn same_start(text: &[u8], value: &[u8], folds: bool) -> Option<usize> {
    if text.starts_with(value) || !folds {
        return Some(value.len()).filter(|_| text.starts_with(value));
    }
    // No character is more than four times as long as another.
    let text = String::from_utf8_lossy(&text[..text.len().min(4 * value.len())]);
    let mut own = text.chars();
    String::from_utf8_lossy(value).chars().try_fold(0, |len, wanted| {
        let found = own.next().filter(|&it| it != char::REPLACEMENT_CHARACTER)?;
        Some(len + found.len_utf8()).filter(|_| folded(found) == folded(wanted))
    })
}

/// One character for all the cases of `letter`.
pub(super) fn folded(letter: char) -> char {
    fn only(mut all: impl Iterator<Item = char>) -> Option<char> {
        all.next().filter(|_| all.next().is_none())
    }
    let upper = only(letter.to_uppercase()).unwrap_or(letter);
    only(upper.to_lowercase()).unwrap_or(upper)
}

/// A constant, which is added to the value of a label if there is one.
#[derive(Clone, Copy)]
pub struct Endpoint(pub Option<u32>, pub i128);

/// The ends of a count or a range. Both are included.
pub struct Interval {
    pub low: Endpoint,
    pub high: Endpoint,
    /// Whether its integers are those of an `i64`, or else of a `u64`.
    pub is_signed: bool,
}

impl Interval {
    /// `values` has that of each label. The interval is empty if the first end is the greater.
    #[inline(always)]
    pub fn ends_under(&self, values: &[Value]) -> (i128, i128) {
        let end =
            |Endpoint(label, offset)| offset + label.map_or(0, |it| values[it as usize].number);
        let (least, most) = match self.is_signed {
            true => (i64::MIN.into(), i64::MAX.into()),
            false => (0, u64::MAX.into()),
        };
        (end(self.low).max(least), end(self.high).min(most))
    }

    pub fn labels_used(&self) -> impl Iterator<Item = usize> {
        self.low.0.into_iter().chain(self.high.0).map(|label| label as usize)
    }
}
