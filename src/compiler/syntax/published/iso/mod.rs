//! The EBNF of ISO 14977, and its relatives in Wirth's style.

use super::convert::{Notation, Shape};
use super::values;
use crate::compiler::syntax::diagnostic::{Diagnostic, Parsed};
use crate::compiler::syntax::modes::Standard;
use crate::compiler::syntax::pair::Pair;
use crate::compiler::syntax::source::{Source, Span};
use crate::compiler::syntax::tree::{Class, Count, Item, ItemKind};
use regex_syntax::hir::ClassUnicode;
use std::collections::{HashMap, HashSet};

/// A longer run of words is not tried as one name, unless commas make it one.
const MOST_WORDS: usize = 12;

#[derive(pest_derive::Parser)]
#[grammar = "compiler/syntax/published/iso/iso.pest"]
#[grammar = "compiler/syntax/published/layout.pest"]
struct Grammar;

/// What tells whether words in a row are one name.
pub struct Iso {
    heads: HashSet<String>,
    /// The same without their blanks, which do not count in a name.
    by_letters: HashMap<String, String>,
    has_commas: bool,
}

impl Notation for Iso {
    type Rule = Rule;
    const STANDARD: Standard = Standard::Iso;
    const HAS_BLANK_ALTERNATIVES: bool = true;

    fn pairs(source: &Source, span: Span) -> (Iso, Vec<Pair<'_, Rule>>) {
        let pairs = Vec::from_iter(Pair::all::<Grammar>(source, span, Rule::syntax));
        let names = || pairs.iter().filter_map(|rule| Some(rule.parts().next()?.name()));
        let heads = names().collect();
        let by_letters = names().rev().map(|name| (name.replace(' ', ""), name)).collect();
        let has_commas = pairs.iter().any(|rule| rule.has_below(Rule::comma));
        (Iso { heads, by_letters, has_commas }, pairs)
    }

    fn shape(matched: Rule) -> Shape {
        match matched {
            Rule::syntax_rule => Shape::Rule,
            Rule::definitions_list => Shape::Choice,
            Rule::single_definition => Shape::Sequence,
            Rule::term => Shape::Exclusion,
            Rule::empty_exception => Shape::NoException,
            Rule::factor => Shape::Repetition,
            Rule::integer | Rule::operator => Shape::Count,
            Rule::grouped_sequence => Shape::Bracket(None),
            Rule::optional_sequence => Shape::Bracket(Some(Count::OPTIONAL)),
            Rule::repeated_sequence => Shape::Bracket(Some(Count::ANY)),
            Rule::ellipsis => Shape::Ellipsis,
            Rule::comma | Rule::terminator => Shape::Punctuation,
            Rule::too_deep => Shape::TooDeep,
            Rule::stray => Shape::Stray,
            _ => Shape::Terminal,
        }
    }

    fn terminal(&self, pair: &Pair<'_, Rule>) -> Parsed<Vec<Item>> {
        let kind = match pair.rule() {
            Rule::terminal_string => ItemKind::Text(text(pair)),
            Rule::range => range(pair)?,
            Rule::special_sequence
                if follows_item(pair)
                    && self.heads.contains(values::inside(pair.text()).trim()) =>
            {
                let error = Diagnostic::error(
                    pair.span(),
                    "this could be prose, or a name between two operators",
                );
                return Err(error.help("for an optional, let the `?` touch its item"));
            }
            Rule::special_sequence => values::prose(values::inside(pair.text())),
            Rule::remark => values::remark(pair.text()),
            Rule::bracketed_name => ItemKind::Reference(pair.name()),
            _ => return Ok(self.names(pair)),
        };
        Ok(vec![Item::of(kind, pair.span())])
    }

    fn count(pair: &Pair<'_, Rule>) -> Parsed<Count> {
        match pair.rule() {
            Rule::integer => values::count(pair.text(), '*', pair.span()),
            _ => Ok(values::operator(pair.text())),
        }
    }

    fn advice(stray: &str) -> Option<&'static str> {
        Some(match stray.chars().next()? {
            '"' | '\'' => "a backslash is itself here, so put a quote in quotes of another kind",
            '=' | ':' => "end the rule before this one with `;` or `.`",
            '0'..='9' => "a count is `3 * x`, and text must be quoted",
            _ => return None,
        })
    }
}

type Word<'a> = (&'a str, Span);

impl Iso {
    /// A run of words is one name or several, and only the defined names tell which.
    fn names(&self, pair: &Pair<'_, Rule>) -> Vec<Item> {
        let words = Vec::from_iter(pair.words());
        let whole = || self.defined(&words).map(|item| vec![item]);
        let respelt = |words: &[Word<'_>]| {
            let name = self.by_letters.get(&String::from_iter(words.iter().map(|word| word.0)))?;
            Some(vec![reference(name, words)])
        };
        let is_on_one_line =
            |one: &Word<'_>, next: &Word<'_>| !pair.between(one.1, next.1).contains('\n');
        let lines = || words.chunk_by(is_on_one_line);
        let by_lines = || lines().map(|line| self.cut(line).ok()).collect::<Option<Vec<_>>>();
        let found = whole().filter(|_| self.has_commas && lines().count() > 1);
        let found = found.or_else(|| Some(by_lines()?.into_iter().flatten().collect()));
        let found = found.or_else(|| self.cut(&words).ok()).or_else(|| respelt(&words));
        // Another file may define the rest.
        let unknown = |line| match self.cut(line) {
            Err(_) if self.has_commas => vec![reference(&joined(line), line)],
            Ok(items) | Err(items) => items,
        };
        found.unwrap_or_else(|| lines().flat_map(unknown).collect())
    }

    /// Cuts `words` into the longest names. It is an `Err` if some are not defined.
    fn cut(&self, mut words: &[Word<'_>]) -> Result<Vec<Item>, Vec<Item>> {
        let mut items = Vec::new();
        let mut are_defined = true;
        while let Some(first) = words.first() {
            let mut lengths = (1..=words.len().min(MOST_WORDS)).rev();
            let longest = lengths.find_map(|len| Some((self.defined(&words[..len])?, len)));
            are_defined &= longest.is_some();
            let (item, len) = longest.unwrap_or_else(|| (reference(first.0, &words[..1]), 1));
            items.push(item);
            words = &words[len..];
        }
        if are_defined {
            Ok(items)
        } else {
            Err(items)
        }
    }

    /// `a-b` is an exception if only its halves are defined.
    fn defined(&self, words: &[Word<'_>]) -> Option<Item> {
        let name = joined(words);
        if self.heads.contains(&name) {
            return Some(reference(&name, words));
        }
        let hyphens = name.match_indices('-').take(MOST_WORDS);
        let mut halves = hyphens.map(|(at, _)| [&name[..at], &name[at + 1..]]);
        let both = halves.find(|both| both.iter().all(|half| self.heads.contains(*half)))?;
        let [kept, removed] = both.map(|half| reference(half, words));
        let span = kept.span;
        Some(Item::of(ItemKind::Exclusion(Box::new(kept), vec![removed]), span))
    }
}

fn joined(words: &[Word<'_>]) -> String {
    Vec::from_iter(words.iter().map(|word| word.0)).join(" ")
}

fn reference(name: &str, words: &[Word<'_>]) -> Item {
    Item::of(ItemKind::Reference(name.to_owned()), words[0].1.to(words[words.len() - 1].1))
}

/// Only there could a `?` be an operator.
fn follows_item(pair: &Pair<'_, Rule>) -> bool {
    let before = pair.between(Span::default(), pair.span()).trim_end();
    !before.ends_with(['=', ',', '|', '!', '(', '[', '{', '-']) && !before.ends_with("*)")
}

fn text(string: &Pair<'_, Rule>) -> String {
    let quote = &string.text()[..1];
    values::inside(string.text()).replace(&quote.repeat(2), quote)
}

fn range(pair: &Pair<'_, Rule>) -> Parsed<ItemKind> {
    let code = |end: Pair<'_, Rule>| match text(&end).parse::<char>() {
        Ok(character) => Ok(u32::from(character)),
        Err(_) => Err(Diagnostic::error(end.span(), "each end of a range must be one character")),
    };
    let ends = pair.parts().filter(|part| part.rule() == Rule::terminal_string);
    let ends = ends.map(code).collect::<Parsed<Vec<_>>>()?;
    let members = ClassUnicode::new(values::range(ends[0], ends[1], pair.span())?);
    Ok(ItemKind::Class(Class { members, negated: false }))
}

#[cfg(test)]
mod tests {
    use crate::compiler::syntax::fixture::{errors, shown};

    const NAMES: &str = "a = 'a'; b = 'b'; two words = 'w'; point 2d = 'p';";

    #[track_caller]
    fn assert_read(cases: &[(&str, &str)]) {
        for (body, expected) in cases {
            let rules = shown(&format!("%notation iso\n%spacing none\ns = {body};\n{NAMES}"));
            assert_eq!(rules[0], format!("s: {expected}"), "{body}");
        }
    }

    #[test]
    fn a_hyphen_between_two_names_binds_as_any_exception() {
        assert_read(&[
            ("2 * a-b", "[<a>{2,2} but <b>]"),
            ("2 * a - b", "[<a>{2,2} but <b>]"),
            ("two words-point 2d", "[<two words> but <point 2d>]"),
        ]);
    }

    #[test]
    fn blanks_and_line_ends_do_not_count_in_a_name() {
        assert_read(&[
            ("a, two\n  words, twowords, point 2d", "<a> <two words> <two words> <point 2d>"),
            ("a\n  b two\n words 2 * a", "<a> <b> <two words> <a>{2,2}"),
            ("a\n  b;\na b = 'c'", "<a> <b>"),
            ("long name, a;\nlong\n name = 'c'", "<long name> <a>"),
            ("a\nc = 'c'", "<a>"),
        ]);
    }

    #[test]
    fn any_term_may_be_empty() {
        assert_read(&[("'x', , 'y'", "'x' 'y'"), (", 'x', | 'y'", "'x' | 'y'")]);
    }

    #[test]
    fn a_quoted_text_in_a_comment_is_one_symbol_and_a_stray_quote_is_none() {
        let comments = [
            ["not \"(*\"", "not \"*)\""],
            ["'a *) b'", "(* '(*' *)"],
            ["it's", "that's"],
            ["5\" long", "the \" mark"],
            ["a \" mark", "none"],
        ];
        for [one, other] in comments {
            let body = format!("\"a\" (* {one} *) | \"b\" (* {other} *) | \"+\"");
            assert_read(&[(&body, "'a' | 'b' | '+'")]);
        }
        assert_read(&[("c; (* \" *) c = \"+\" (* \" *)", "<c>")]);
    }

    #[test]
    fn prose_that_is_a_name_is_unclear_only_after_an_item() {
        assert_read(&[("a, ? b ?", "<a> <b>")]);
        let of =
            |rule: &str| errors(&format!("%notation iso\n%spacing none\n{rule}\n{NAMES}")).concat();
        assert!(of("space = ? space ?;").contains("only prose"));
        assert!(of("s = a ? b ?;").contains("between two operators"));
    }
}
