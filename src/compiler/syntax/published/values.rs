//! The values of the terminals that several notations have.

use crate::compiler::syntax::diagnostic::{Diagnostic, Parsed};
use crate::compiler::syntax::source::Span;
use crate::compiler::syntax::tree::{Count, ItemKind};
use regex_syntax::hir::ClassUnicodeRange;

const SURROGATES: std::ops::RangeInclusive<u32> = 0xd800..=0xdfff;

/// What is between the first and the last character, which are ASCII.
pub fn inside(text: &str) -> &str {
    &text[1..text.len() - 1]
}

/// A number too large for a `u32` is past every limit anyway.
pub fn hexadecimal(digits: &str) -> u32 {
    u32::from_str_radix(digits, 16).unwrap_or(u32::MAX)
}

pub fn character(code: u32, span: Span) -> Parsed<char> {
    char::from_u32(code).ok_or_else(|| no_character(span))
}

pub fn no_character(span: Span) -> Diagnostic {
    Diagnostic::error(span, "this is not a character")
        .help("characters run from U+0 to U+10FFFF, without the surrogates U+D800 to U+DFFF")
}

/// The characters among the code points from `low` to `high`, if there are any.
pub fn range(low: u32, high: u32, span: Span) -> Parsed<Option<ClassUnicodeRange>> {
    if low > high {
        return Err(Diagnostic::error(span, "this range runs backwards"));
    }
    let first = if SURROGATES.contains(&low) { SURROGATES.end() + 1 } else { low };
    let last = if SURROGATES.contains(&high) { SURROGATES.start() - 1 } else { high };
    let ends = char::from_u32(first).zip(char::from_u32(last.min(char::MAX.into())));
    Ok(ends.filter(|_| first <= last).map(|(first, last)| ClassUnicodeRange::new(first, last)))
}

/// `?`, `*` or `+`.
pub fn operator(text: &str) -> Count {
    match text {
        "?" => Count::OPTIONAL,
        "*" => Count::ANY,
        _ => Count::SOME,
    }
}

/// One number, or two around `mark`, of which either may be missing.
pub fn count(text: &str, mark: char, span: Span) -> Parsed<Count> {
    let number = |digits: &str| {
        Some(digits.trim())
            .filter(|digits| !digits.is_empty())
            .map(|digits| digits.parse().unwrap_or(u32::MAX))
    };
    let (min, max) = text.split_once(mark).unwrap_or((text, text));
    Count::checked(number(min).unwrap_or(0), number(max), span)
}

/// Prose, under the name by which a rule can be given for it.
pub fn prose(text: &str) -> ItemKind {
    let words = text
        .split(|c: char| c.is_whitespace() || "<>|".contains(c))
        .filter(|word| !word.is_empty());
    ItemKind::Prose(Vec::from_iter(words).join(" "))
}

/// A `/* */` comment that is all of a rule.
pub fn remark(comment: &str) -> ItemKind {
    match inside(inside(comment)).trim() {
        "" | "empty" | "nothing" | "epsilon" | "ε" => ItemKind::Text(String::new()),
        text => prose(text),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_keeps_the_characters_among_its_code_points() {
        let ends = |low, high| {
            range(low, high, Span::default()).ok()?.map(|range| (range.start(), range.end()))
        };
        assert_eq!(ends(0x80, 0xffff_ffff), Some(('\u{80}', char::MAX)));
        assert_eq!(ends(0, 0xd900), Some(('\0', '\u{d7ff}')));
        assert_eq!(ends(0xd800, 0xe001), Some(('\u{e000}', '\u{e001}')));
        assert_eq!([ends(0xd800, 0xdfff), ends(2, 1), ends(0x11_0000, 0x11_0001)], [None; 3]);
    }

    #[test]
    fn either_end_of_a_count_may_be_missing() {
        let bounds =
            |text| count(text, '*', Span::default()).ok().map(|count| (count.min, count.max));
        assert_eq!(
            ["3", "*", "2*", "*3", "2*3", "3*2"].map(bounds),
            [
                Some((3, Some(3))),
                Some((0, None)),
                Some((2, None)),
                Some((0, Some(3))),
                Some((2, Some(3))),
                None
            ]
        );
    }
}
