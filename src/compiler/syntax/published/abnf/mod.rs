//! ABNF: RFC 5234 and RFC 7405.

use super::convert::{Notation, Shape};
use super::values;
use crate::compiler::syntax::diagnostic::{Diagnostic, Parsed};
use crate::compiler::syntax::modes::Standard;
use crate::compiler::syntax::pair::Pair;
use crate::compiler::syntax::source::{Source, Span};
use crate::compiler::syntax::tree::{Class, Count, Item, ItemKind};
use regex_syntax::hir::ClassUnicode;

#[derive(pest_derive::Parser)]
#[grammar = "compiler/syntax/published/abnf/abnf.pest"]
#[grammar = "compiler/syntax/published/layout.pest"]
pub struct Abnf;

/// Those of appendix B of RFC 5234.
pub const CORE_RULES: &str = include_str!("core.abnf");

pub fn is_core_rule(name: &str) -> bool {
    CORE_RULES.lines().any(|rule| rule.split(' ').next() == Some(name))
}

impl Notation for Abnf {
    type Rule = Rule;
    const STANDARD: Standard = Standard::Abnf;
    const HAS_BLANK_ALTERNATIVES: bool = false;

    fn pairs(source: &Source, span: Span) -> (Abnf, Vec<Pair<'_, Rule>>) {
        (Abnf, Pair::all::<Abnf>(source, span, Rule::rulelist).collect())
    }

    fn shape(matched: Rule) -> Shape {
        match matched {
            Rule::rule => Shape::Rule,
            Rule::incremental => Shape::Adds,
            Rule::alternation => Shape::Choice,
            Rule::concatenation => Shape::Sequence,
            Rule::repetition => Shape::Repetition,
            Rule::repeat => Shape::Count,
            Rule::group => Shape::Bracket(None),
            Rule::option => Shape::Bracket(Some(Count::OPTIONAL)),
            Rule::too_deep => Shape::TooDeep,
            Rule::stray => Shape::Stray,
            _ => Shape::Terminal,
        }
    }

    fn terminal(&self, pair: &Pair<'_, Rule>) -> Parsed<Vec<Item>> {
        let kind = match pair.rule() {
            Rule::char_val => {
                let text = pair.parts().last().map_or("", |quoted| quoted.text()).to_owned();
                match pair.has(Rule::case_sensitive)
                    || !text.contains(|c: char| c.is_ascii_alphabetic())
                {
                    true => ItemKind::Text(text),
                    false => ItemKind::Caseless(text),
                }
            }
            Rule::num_val => numeric_value(pair)?,
            Rule::prose_val => values::prose(pair.text()),
            _ => ItemKind::Reference(pair.name()),
        };
        Ok(vec![Item::of(kind, pair.span())])
    }

    fn count(pair: &Pair<'_, Rule>) -> Parsed<Count> {
        values::count(pair.text(), '*', pair.span())
    }

    fn advice(stray: &str) -> Option<&'static str> {
        Some(match stray.trim_start_matches(|c: char| c.is_ascii_digit()).chars().next()? {
            '|' => "ABNF puts `/` between alternatives",
            '#' => "the lists of HTTP are no part of ABNF; `1#x` stands for `x *(OWS \",\" OWS x)`",
            '\'' => "ABNF quotes text with `\"`",
            '*' => "a count goes right before its item, as in `1*DIGIT`",
            '+' | '?' => "ABNF writes `1*x` for one or more, and `[x]` for an optional",
            '%' => "a value is `%x41`, `%d13.10` or `%x41-5A`, and exact text is `%s\"…\"`",
            '=' => "start each rule on a line of its own",
            _ => return None,
        })
    }
}

fn numeric_value(pair: &Pair<'_, Rule>) -> Parsed<ItemKind> {
    let radix = match pair.text().as_bytes()[1].to_ascii_lowercase() {
        b'b' => 2,
        b'd' => 10,
        _ => 16,
    };
    let mut codes = Vec::new();
    for digits in pair.parts().filter(|part| part.rule() == Rule::digits) {
        if !digits.text().chars().all(|digit| digit.is_digit(radix)) {
            return Err(Diagnostic::error(
                digits.span(),
                format!("this is not a number in base {radix}"),
            ));
        }
        codes.push(u32::from_str_radix(digits.text(), radix).unwrap_or(u32::MAX));
    }
    if pair.has(Rule::to) {
        let members = ClassUnicode::new(values::range(codes[0], codes[1], pair.span())?);
        return Ok(ItemKind::Class(Class { members, negated: false }));
    }
    let characters = codes.into_iter().map(|code| values::character(code, pair.span()));
    Ok(ItemKind::Text(characters.collect::<Parsed<_>>()?))
}
