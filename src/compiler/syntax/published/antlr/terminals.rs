//! What literals, ranges and sets match.

use super::pairs::{Pair, Rule};
use crate::compiler::syntax::diagnostic::{Diagnostic, Parsed};
use crate::compiler::syntax::escape::{set_of, Members};
use crate::compiler::syntax::published::values;
use crate::compiler::syntax::source::Span;
use crate::compiler::syntax::tree::{lower_and_upper, Class, ItemKind};

#[derive(Clone, Copy)]
pub struct Terminals {
    pub is_caseless: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Piece<'a> {
    Code(u32),
    /// A `-` without a backslash.
    Dash,
    /// `\p{…}` or `\P{…}`.
    Property(&'a str),
}

pub fn outside_the_lexer(span: Span) -> Diagnostic {
    Diagnostic::error(span, "a parser rule reads tokens, and this is a set of characters")
        .help("give it a lexer rule, whose name starts with a capital")
}

impl Terminals {
    pub fn literal(self, pair: &Pair<'_>) -> Parsed<ItemKind> {
        let text = codes(pair)?.into_iter().map(char::from_u32).collect::<Option<String>>();
        Ok(match text {
            Some(text) if self.is_caseless => ItemKind::Caseless(text),
            Some(text) => ItemKind::Text(text),
            // No text has a lone surrogate.
            None => ItemKind::Class(Members::default().into_class(false)),
        })
    }

    pub fn class(self, pair: &Pair<'_>) -> Parsed<Class> {
        let span = pair.span();
        let only = |literal: &Pair<'_>| match codes(literal)?[..] {
            [only] => Ok(only),
            _ => Err(Diagnostic::error(literal.span(), "this must be one character")),
        };
        let mut members = Members::default();
        match (pair.rule(), &Vec::from_iter(pair.parts())[..]) {
            (Rule::set, _) => self.add_set(&mut members, pair)?,
            (Rule::range, [low, high]) => self.add(&mut members, only(low)?, only(high)?, span)?,
            (Rule::literal, _) => self.add(&mut members, only(pair)?, only(pair)?, span)?,
            _ => {
                let error = Diagnostic::error(span, "in a lexer rule, `~` takes only characters");
                return Err(error.help("write the characters of this rule in its place"));
            }
        }
        Ok(members.into_class(false))
    }

    fn add_set(self, members: &mut Members, pair: &Pair<'_>) -> Parsed<()> {
        let span = pair.span();
        let pieces = pieces(pair)?;
        let code = |piece: Piece<'_>| match piece {
            Piece::Code(code) => Ok(code),
            Piece::Dash => Ok('-'.into()),
            Piece::Property(_) => Err(Diagnostic::error(span, "a property cannot end a range")),
        };
        let mut rest = &pieces[..];
        while let Some((&first, after)) = rest.split_first() {
            rest = after;
            match (first, after) {
                (_, [Piece::Dash, last, after @ ..]) => {
                    self.add(members, code(first)?, code(*last)?, span)?;
                    rest = after;
                }
                (Piece::Property(r"\p{Cs}" | r"\p{Surrogate}"), _) => {}
                (Piece::Property(escape), _) => add_property(members, escape, span)?,
                _ => self.add(members, code(first)?, code(first)?, span)?,
            }
        }
        Ok(())
    }

    /// ANTLR folds a range only if its ends have one case, and lie as far apart in the other.
    fn add(self, members: &mut Members, low: u32, high: u32, span: Span) -> Parsed<()> {
        let cases = |code: u32| {
            char::from_u32(code).map_or([code; 2], |it| lower_and_upper(it).map(u32::from))
        };
        let ([lower_low, upper_low], [lower_high, upper_high]) = (cases(low), cases(high));
        let is_folded = self.is_caseless
            && (lower_low == low) == (lower_high == high)
            && lower_high.checked_sub(lower_low).is_some()
            && lower_high.checked_sub(lower_low) == upper_high.checked_sub(upper_low);
        let ranges = match is_folded {
            true => [(lower_low, lower_high), (upper_low, upper_high)],
            false => [(low, high); 2],
        };
        for (low, high) in ranges {
            if let Some(range) = values::range(low, high, span)? {
                members.add_range(range);
            }
        }
        Ok(())
    }
}

/// `EmojiPresentation` with these values is ANTLR's own.
fn add_property(members: &mut Members, escape: &str, span: Span) -> Parsed<()> {
    let pattern = match &escape[2..] {
        "{EmojiPresentation=EmojiDefault}" => r"\p{Emoji_Presentation}",
        "{EmojiPresentation=TextDefault}" => r"\p{Emoji}--\p{Emoji_Presentation}",
        "{EmojiPresentation=Text}" => r"\P{Emoji}",
        _ => return members.add_set(escape, span),
    };
    let negation = if escape.starts_with(r"\P") { "^" } else { "" };
    let set = set_of(&format!("[{negation}{pattern}]"));
    set.iter().flat_map(|set| set.iter()).for_each(|&range| members.add_range(range));
    Ok(())
}

/// Those of a literal, in which two surrogates are one character.
fn codes(literal: &Pair<'_>) -> Parsed<Vec<u32>> {
    let mut codes: Vec<u32> = Vec::new();
    for piece in pieces(literal)? {
        match (piece, codes.last_mut()) {
            (Piece::Code(low @ 0xdc00..=0xdfff), Some(high @ 0xd800..=0xdbff)) => {
                *high = 0x10000 + ((*high - 0xd800) << 10) + (low - 0xdc00)
            }
            (Piece::Code(code), _) => codes.push(code),
            (Piece::Dash, _) => codes.push('-'.into()),
            (Piece::Property(escape), _) => return Err(unknown(escape, literal.span())),
        }
    }
    Ok(codes)
}

/// What stands between the quotes or the brackets of `pair`.
fn pieces<'a>(pair: &Pair<'a>) -> Parsed<Vec<Piece<'a>>> {
    let mut rest = values::inside(pair.text());
    if rest.is_empty() {
        return Err(Diagnostic::error(pair.span(), "ANTLR has no empty literal or set"));
    }
    let mut pieces = Vec::new();
    while let Some(first) = rest.chars().next() {
        let (piece, len) = match first {
            '\\' => escape(rest).ok_or_else(|| {
                let start = pair.span().end - 1 - rest.len();
                let escape = &rest[..rest.chars().take(2).map(char::len_utf8).sum()];
                unknown(escape, Span::from(start..start + escape.len()))
            })?,
            '-' => (Piece::Dash, 1),
            _ => (Piece::Code(first.into()), first.len_utf8()),
        };
        pieces.push(piece);
        rest = &rest[len..];
    }
    Ok(pieces)
}

/// The one at the start of `text`, and its length.
fn escape(text: &str) -> Option<(Piece<'_>, usize)> {
    let braced = || text[2..].strip_prefix('{')?.split_once('}').map(|split| split.0);
    let code = |digits: &str| {
        let code = u32::from_str_radix(digits, 16).ok()?;
        (code <= char::MAX.into() && !digits.starts_with('+')).then_some(Piece::Code(code))
    };
    let character = match text[1..].chars().next()? {
        'p' | 'P' => {
            return braced().map(|name| (Piece::Property(&text[..name.len() + 4]), name.len() + 4))
        }
        'u' => match braced() {
            Some(digits) => return Some((code(digits)?, digits.len() + 4)),
            None => return Some((code(text.get(2..6)?)?, 6)),
        },
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'b' => '\x08',
        'f' => '\x0c',
        mark @ ('\\' | '\'' | ']' | '-') => mark,
        _ => return None,
    };
    Some((Piece::Code(character.into()), 2))
}

fn unknown(escape: &str, span: Span) -> Diagnostic {
    Diagnostic::error(span, format!("unknown escape `{escape}`")).help(
        r"ANTLR has \n, \r, \t, \b, \f, \\, \', \uHHHH and \u{H…}, and in a set \], \- and \p{…}",
    )
}
