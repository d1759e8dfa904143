//! The EBNF of W3C's standards.

use super::convert::{Notation, Shape};
use super::values;
use crate::compiler::syntax::diagnostic::Parsed;
use crate::compiler::syntax::modes::Standard;
use crate::compiler::syntax::pair::Pair;
use crate::compiler::syntax::source::{Source, Span};
use crate::compiler::syntax::tree::{Class, Count, Item, ItemKind};
use regex_syntax::hir::ClassUnicode;

#[derive(pest_derive::Parser)]
#[grammar = "compiler/syntax/published/w3c/w3c.pest"]
#[grammar = "compiler/syntax/published/layout.pest"]
pub struct W3c;

impl Notation for W3c {
    type Rule = Rule;
    const STANDARD: Standard = Standard::W3c;
    const HAS_BLANK_ALTERNATIVES: bool = false;

    fn pairs(source: &Source, span: Span) -> (W3c, Vec<Pair<'_, Rule>>) {
        (W3c, Pair::all::<W3c>(source, span, Rule::grammar).collect())
    }

    fn shape(matched: Rule) -> Shape {
        match matched {
            Rule::rule => Shape::Rule,
            Rule::terminals => Shape::Terminals,
            Rule::choice => Shape::Choice,
            Rule::sequence => Shape::Sequence,
            Rule::exception => Shape::Exclusion,
            Rule::item => Shape::Repetition,
            Rule::operator => Shape::Count,
            Rule::group => Shape::Bracket(None),
            Rule::too_deep => Shape::TooDeep,
            Rule::stray => Shape::Stray,
            _ => Shape::Terminal,
        }
    }

    fn terminal(&self, pair: &Pair<'_, Rule>) -> Parsed<Vec<Item>> {
        let kind = match pair.rule() {
            Rule::string => ItemKind::Text(values::inside(pair.text()).to_owned()),
            Rule::code_point => ItemKind::Text(values::character(code(pair), pair.span())?.into()),
            Rule::class => {
                let ranges = pair.parts().filter(|part| part.rule() == Rule::range).map(|range| {
                    let ends = Vec::from_iter(range.parts().map(|end| code(&end)));
                    values::range(ends[0], ends[ends.len() - 1], range.span())
                });
                let members = ClassUnicode::new(ranges.collect::<Parsed<Vec<_>>>()?);
                ItemKind::Class(Class { members, negated: pair.has(Rule::negation) })
            }
            Rule::link => values::prose(pair.text()),
            Rule::remark => values::remark(pair.text()),
            _ => ItemKind::Reference(pair.name()),
        };
        Ok(vec![Item::of(kind, pair.span())])
    }

    fn count(pair: &Pair<'_, Rule>) -> Parsed<Count> {
        Ok(values::operator(pair.text()))
    }

    fn advice(stray: &str) -> Option<&'static str> {
        Some(match stray.chars().next()? {
            '"' | '\'' => "a backslash is itself here, so put a quote in quotes of the other kind",
            '{' => "this notation has no counts, and repeats with `*` and `+`",
            '@' => "only `@terminals` is read; for `@pass`, name the comment's symbol in `%skip`",
            ':' => "start each rule on a line of its own",
            _ => return None,
        })
    }
}

fn code(member: &Pair<'_, Rule>) -> u32 {
    match member.rule() {
        Rule::code_point => values::hexadecimal(&member.text()[2..]),
        _ => member.text().chars().next().map_or(0, u32::from),
    }
}
