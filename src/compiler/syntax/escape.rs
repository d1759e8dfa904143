//! The escapes that `plain`, `ebnf` and `gbnf` share: control characters, and named sets in a
//! class.

use super::diagnostic::{Diagnostic, Parsed};
use super::source::Span;
use super::tree::{complement, Class};
use regex_syntax::hir::{self, ClassUnicode, ClassUnicodeRange, HirKind};

/// What a backslash before `letter` stands for, if that is one character with no digits to follow.
pub fn character(letter: char) -> Option<char> {
    match letter {
        'n' => Some('\n'),
        'r' => Some('\r'),
        't' => Some('\t'),
        'f' => Some('\x0c'),
        'v' => Some('\x0b'),
        '0' => Some('\0'),
        mark => Some(mark).filter(|mark| !mark.is_alphanumeric()),
    }
}

/// `numeric` lists the notation's own escapes.
pub fn unknown(escape: &str, span: Span, numeric: &str) -> Diagnostic {
    let error = Diagnostic::error(span, format!("unknown escape `{escape}`"));
    error.help(if escape[1..].starts_with(['d', 'D', 's', 'S', 'w', 'W', 'p', 'P']) {
        r"a set of characters stands in a class, as in `[\d]` or `[\p{L}]`".to_owned()
    } else {
        format!(
            r"the escapes are \n, \r, \t, \f, \v, \0, {numeric} and a backslash before punctuation"
        )
    })
}

/// What stands between the brackets of a class.
#[derive(Default)]
pub struct Members {
    ranges: Vec<ClassUnicodeRange>,
    has_negated_set: bool,
}

impl Members {
    pub fn add_range(&mut self, range: ClassUnicodeRange) {
        self.ranges.push(range);
    }

    /// `escape` is `\d`, `\s`, `\w` or `\p{…}`, or the complement of one, with a capital.
    pub fn add_set(&mut self, escape: &str, span: Span) -> Parsed<()> {
        let (letter, name) = escape[1..].split_at(1);
        let pattern = match letter {
            "d" | "D" => "[0-9]".to_owned(),
            "s" | "S" => r"[ \t-\r]".to_owned(),
            "w" | "W" => "[0-9A-Z_a-z]".to_owned(),
            _ => format!(r"\p{name}"),
        };
        let mut set = set_of(&pattern).ok_or_else(|| {
            Diagnostic::error(span, format!("`{escape}` is no Unicode class")).help(
                r"name a general category, a script or a property, as in `\p{Lu}`, `\p{Greek}` or `\p{XID_Start}`",
            )
        })?;
        if letter.starts_with(char::is_uppercase) {
            self.has_negated_set = true;
            set = complement(&set);
        }
        self.ranges.extend(set.iter());
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.ranges.is_empty() && !self.has_negated_set
    }

    /// `[\P{L}]` is made `[^\p{L}]`, so that it too generates only printable characters.
    pub fn into_class(self, negated: bool) -> Class {
        let members = ClassUnicode::new(self.ranges);
        let others = complement(&members);
        if self.has_negated_set && !(negated && others.ranges().is_empty()) {
            Class { members: others, negated: !negated }
        } else {
            Class { members, negated }
        }
    }
}

/// The characters of a regular expression that is one class, unless it has none.
pub fn set_of(pattern: &str) -> Option<ClassUnicode> {
    match regex_syntax::parse(pattern).ok()?.into_kind() {
        HirKind::Class(hir::Class::Unicode(set)) => Some(set),
        // A class of one character, such as `\p{Zl}`.
        HirKind::Literal(text) => {
            let only = std::str::from_utf8(&text.0).ok()?.parse().ok()?;
            Some(Class::between(only, only).members)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether the class is a negation, and which of some characters it matches.
    fn class(escapes: &[&str], negated: bool) -> Option<(bool, String)> {
        let mut members = Members::default();
        for escape in escapes {
            members.add_set(escape, Span::default()).ok()?;
        }
        let Class { members, negated } = members.into_class(negated);
        let has = |c: &char| members.iter().any(|range| (range.start()..=range.end()).contains(c));
        Some((negated, "aZ_7٣λ \x0b\u{2028}".chars().filter(|c| has(c) != negated).collect()))
    }

    #[test]
    fn the_short_sets_are_ascii_and_the_named_ones_are_not() {
        let cases = [
            (r"\d", "7"),
            (r"\w", "aZ_7"),
            (r"\s", " \x0b"),
            (r"\p{Nd}", "7٣"),
            (r"\p{Greek}", "λ"),
            (r"\p{XID_Start}", "aZλ"),
            (r"\p{Zl}", "\u{2028}"),
        ];
        for (escape, members) in cases {
            assert_eq!(class(&[escape], false), Some((false, members.to_owned())), "{escape}");
        }
        for unknown in [r"\p{Klingon}", r"\p{}", r"\p", r"\p{Cs}"] {
            assert_eq!(class(&[unknown], false), None, "{unknown}");
        }
    }

    #[test]
    fn a_complement_turns_its_class_round() {
        assert_eq!(class(&[r"\P{L}", r"\w"], false), Some((true, "aZ_7٣ \x0b\u{2028}".to_owned())));
        assert_eq!(class(&[r"\P{L}", r"\w"], true), Some((false, "λ".to_owned())));
        // Lowering refuses a negation that leaves nothing.
        assert_eq!(class(&[r"\S", r"\s"], true), Some((true, String::new())));
    }
}
