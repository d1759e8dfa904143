//! The values of quoted text, classes, counts and weights.

use super::pairs::{Pair, Rule};
use crate::compiler::syntax::diagnostic::Diagnostic;
use crate::compiler::syntax::ends::{End, Ends};
use crate::compiler::syntax::escape::{self, Members};
use crate::compiler::syntax::source::{Source, Span};
use crate::compiler::syntax::tree::{Class, Count};
use regex_syntax::hir::ClassUnicodeRange;

const HEAVIEST: u32 = 1_000_000;

pub fn quoted(pair: &Pair<'_>) -> Result<String, Diagnostic> {
    if pair.parts().any(|part| part.rule() == Rule::unclosed) {
        let start = pair.span().start;
        let error =
            Diagnostic::error((start..start + 1).into(), "this quote is not closed on its line");
        // An earlier `'\'` on the line swaps what is inside quotes and what is outside.
        let quote =
            ["'", "\""].into_iter().find(|quote| pair.line().contains(&format!("\\{quote}")));
        return Err(match quote {
            Some(quote) => error
                .help(format!("a backslash escapes the quote after it; for the backslash itself, write `{quote}\\\\{quote}`"))
                .help("in `%notation abnf`, `w3c` and `iso`, a backslash is itself"),
            None => error.help("for a quote as text, put it in quotes of the other kind: `\"'\"` or `'\"'`"),
        });
    }
    pair.parts().try_fold(String::new(), |mut text, part| {
        match part.rule() {
            Rule::escape => text.push(escape(&part)?),
            _ => text.push_str(part.text()),
        }
        Ok(text)
    })
}

fn escape(pair: &Pair<'_>) -> Result<char, Diagnostic> {
    let body = &pair.text()[1..];
    let digits = body.get(1..).unwrap_or_default().trim_matches(['{', '}']);
    match body.chars().next() {
        Some('x' | 'u') if !digits.is_empty() => {
            u32::from_str_radix(digits, 16).ok().and_then(char::from_u32).ok_or_else(|| {
                Diagnostic::error(pair.span(), format!("`{}` is not a character", pair.text()))
                    .help(
                    "characters run from U+0 to U+10FFFF, without the surrogates U+D800 to U+DFFF",
                )
            })
        }
        letter => letter
            .and_then(escape::character)
            .ok_or_else(|| escape::unknown(pair.text(), pair.span(), r"\xHH, \uHHHH, \u{…}")),
    }
}

pub fn class(pair: &Pair<'_>) -> Result<Class, Diagnostic> {
    let character = |end: Pair<'_>| match end.rule() {
        Rule::escape => escape(&end),
        _ => Ok(end.text().chars().next().unwrap_or_default()),
    };
    let mut members = Members::default();
    let mut negated = false;
    for part in pair.parts() {
        match part.rule() {
            Rule::negation => negated = true,
            Rule::set => members.add_set(part.text(), part.span())?,
            Rule::unclosed => {
                let error = Diagnostic::error(pair.span(), "this class is not closed on its line");
                return Err(
                    error.help("`[` opens an optional only before a defined name or quoted text")
                );
            }
            _ => {
                let ends = part.parts().map(character).collect::<Result<Vec<_>, _>>()?;
                let (low, high) = (ends[0], ends[ends.len() - 1]);
                if low > high {
                    let error = Diagnostic::error(part.span(), "this range runs backwards");
                    return Err(error.help(match high == '#' && pair.text().contains("-#x") {
                        true => {
                            "`#x7E` is one character only in `%notation w3c`; here it is `\\u{7E}`"
                        }
                        false => "for a hyphen, write `\\-` or put it last",
                    }));
                }
                members.add_range(ClassUnicodeRange::new(low, high));
            }
        }
    }
    if members.is_empty() {
        let error = Diagnostic::error(pair.span(), "this class is empty");
        return Err(error.help("write `\\]` for a bracket, or `.` for any character"));
    }
    Ok(members.into_class(negated))
}

/// If `span` starts with a character as W3C writes it, where that is, and our escape for it.
pub fn code_point(source: &Source, span: Span) -> Option<(Span, String)> {
    let rest = source.slice(span).strip_prefix("#x")?;
    let digits = rest.split(|c: char| !c.is_alphanumeric()).next()?;
    let character = char::from_u32(u32::from_str_radix(digits, 16).ok()?)?;
    Some((
        Span::from(span.start..span.start + 2 + digits.len()),
        character.escape_unicode().to_string(),
    ))
}

/// A number too large for a `u32` is past every limit anyway.
pub fn number(pair: &Pair<'_>) -> u32 {
    pair.text().parse().unwrap_or(u32::MAX)
}

pub fn count(pair: &Pair<'_>) -> Result<Count, Diagnostic> {
    let parts: Vec<_> = pair.parts().collect();
    let min = number(&parts[0]);
    let max = parts.last().filter(|last| last.rule() == Rule::number).map(number);
    Count::checked(min, max, pair.span())
}

pub fn value_count(pair: &Pair<'_>) -> Result<Ends<String>, Diagnostic> {
    let parts: Vec<_> = pair.parts().collect();
    let end = |end: &Pair<'_>| {
        End::parse(end.text())
            .ok_or_else(|| Diagnostic::error(end.span(), "this does not fit 64 bits"))
    };
    let high = parts.last().filter(|last| last.rule() == Rule::end).map(end).transpose()?;
    Ok(Ends { low: end(&parts[0])?, high })
}

pub fn weight(pair: &Pair<'_>) -> Result<u32, Diagnostic> {
    let weight = pair.parts().next().map(|digits| number(&digits));
    weight.filter(|weight| (1..=HEAVIEST).contains(weight)).ok_or_else(|| {
        Diagnostic::error(
            pair.span(),
            format!("`%weight` needs a whole number from 1 to {HEAVIEST}"),
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::syntax::bnf::pairs::Bnf;
    use crate::compiler::syntax::fixture::source;

    /// What `value` makes of `text`, or `None` if it finds fault.
    fn read<T>(rule: Rule, value: fn(&Pair<'_>) -> Result<T, Diagnostic>, text: &str) -> Option<T> {
        value(&Pair::all::<Bnf>(&source(text), (0..text.len()).into(), rule).next().unwrap()).ok()
    }

    #[test]
    fn escapes_name_code_points_and_not_bytes() {
        let text = read(Rule::quoted, quoted, r#""\n\r\t \xe9\u00e9\u{1F980} \"\\'""#);
        assert_eq!(text.unwrap(), "\n\r\t éé🦀 \"\\'");
        for faulty in [r"'\q'", r"'\x4'", r"'\ud800'", r"'\u{110000}'", r"'open\'"] {
            assert_eq!(read(Rule::quoted, quoted, faulty), None, "{faulty}");
        }
    }

    #[test]
    fn a_class_is_a_sorted_set_in_which_a_last_hyphen_is_a_member() {
        let Class { members, negated } = read(Rule::class, class, r"[^b-d\]\x61-c-]").unwrap();
        let ranges = Vec::from_iter(members.iter().map(|range| (range.start(), range.end())));
        assert_eq!((negated, ranges), (true, vec![('-', '-'), (']', ']'), ('a', 'd')]));
        for faulty in ["[]", "[^]", "[z-a]", "[ab"] {
            assert!(read(Rule::class, class, faulty).is_none(), "{faulty}");
        }
    }

    #[test]
    fn a_hyphen_beside_a_set_is_a_member() {
        let members = |text| read(Rule::class, class, text).unwrap().members;
        assert_eq!(members(r"[\d-a]"), members("[0-9a-]"));
        assert_eq!(members(r"[!-\d\f\v\0]"), members(r"[!0-9\x0c\x0b\x00-]"));
    }

    #[test]
    fn a_count_is_exact_open_or_a_range_that_runs_forwards() {
        let bounds = |text| read(Rule::count, count, text).map(|count| (count.min, count.max));
        assert_eq!(bounds("{3}"), Some((3, Some(3))));
        assert_eq!(bounds("{3,}"), Some((3, None)));
        assert_eq!(bounds("{ 0 , 4 }"), Some((0, Some(4))));
        assert_eq!(bounds("{4,3}"), None);
    }

    #[test]
    fn a_weight_is_a_positive_whole_number_that_does_not_wrap() {
        assert_eq!(read(Rule::weight, weight, "%weight 7"), Some(7));
        for faulty in ["%weight", "%weight 0", "%weight 1.5", "%weight 4294967297"] {
            assert_eq!(read(Rule::weight, weight, faulty), None, "{faulty}");
        }
    }
}
