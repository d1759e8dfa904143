//! GBNF, the notation of llama.cpp.

use super::convert::{Notation, Shape};
use super::values;
use crate::compiler::syntax::diagnostic::{Diagnostic, Parsed};
use crate::compiler::syntax::escape::{self, Members};
use crate::compiler::syntax::modes::Standard;
use crate::compiler::syntax::pair::Pair;
use crate::compiler::syntax::source::{Source, Span};
use crate::compiler::syntax::tree::{Class, Count, Item, ItemKind};

#[derive(pest_derive::Parser)]
#[grammar = "compiler/syntax/published/gbnf/gbnf.pest"]
#[grammar = "compiler/syntax/published/layout.pest"]
pub struct Gbnf;

impl Notation for Gbnf {
    type Rule = Rule;
    const STANDARD: Standard = Standard::Gbnf;
    const HAS_BLANK_ALTERNATIVES: bool = true;

    fn pairs(source: &Source, span: Span) -> (Gbnf, Vec<Pair<'_, Rule>>) {
        (Gbnf, Pair::all::<Gbnf>(source, span, Rule::grammar).collect())
    }

    fn shape(matched: Rule) -> Shape {
        match matched {
            Rule::rule => Shape::Rule,
            Rule::alternates => Shape::Choice,
            Rule::sequence => Shape::Sequence,
            Rule::repetition => Shape::Repetition,
            Rule::operator | Rule::count => Shape::Count,
            Rule::group => Shape::Bracket(None),
            Rule::too_deep => Shape::TooDeep,
            Rule::stray => Shape::Stray,
            _ => Shape::Terminal,
        }
    }

    fn terminal(&self, pair: &Pair<'_, Rule>) -> Parsed<Vec<Item>> {
        let kind = match pair.rule() {
            Rule::literal => {
                let characters =
                    pair.parts().map(|member| values::character(code(&member)?, member.span()));
                ItemKind::Text(characters.collect::<Parsed<_>>()?)
            }
            Rule::class => ItemKind::Class(class(pair)?),
            Rule::any => ItemKind::Class(Class::any()),
            _ => ItemKind::Reference(pair.name()),
        };
        Ok(vec![Item::of(kind, pair.span())])
    }

    fn count(pair: &Pair<'_, Rule>) -> Parsed<Count> {
        match pair.rule() {
            Rule::count => values::count(values::inside(pair.text()), ',', pair.span()),
            _ => Ok(values::operator(pair.text())),
        }
    }

    fn advice(stray: &str) -> Option<&'static str> {
        Some(match stray.chars().next()? {
            '<' | '!' => {
                "a model's token has no text of its own; write the text that it stands for"
            }
            '\'' => "GBNF quotes text with `\"`",
            '{' => "a count is `{3}`, `{3,}` or `{3,5}`, after its item",
            ':' => "start each rule on a line of its own",
            _ => return None,
        })
    }
}

fn class(pair: &Pair<'_, Rule>) -> Parsed<Class> {
    let mut members = Members::default();
    for part in pair.parts() {
        match part.rule() {
            Rule::set => members.add_set(part.text(), part.span())?,
            Rule::range => {
                let ends = part.parts().map(|end| code(&end)).collect::<Parsed<Vec<_>>>()?;
                if let Some(range) = values::range(ends[0], ends[ends.len() - 1], part.span())? {
                    members.add_range(range);
                }
            }
            _ => {}
        }
    }
    let negated = pair.has(Rule::negation);
    if pair.parts().next().is_none() {
        return Err(Diagnostic::error(pair.span(), "this class is empty"));
    }
    Ok(members.into_class(negated))
}

fn code(member: &Pair<'_, Rule>) -> Parsed<u32> {
    let mut characters = member.text().chars();
    let character = match (characters.next(), characters.next()) {
        (only, None) => only.unwrap_or_default(),
        (_, Some('x' | 'u' | 'U')) if !characters.as_str().is_empty() => {
            return Ok(values::hexadecimal(characters.as_str()))
        }
        (_, letter) => letter.and_then(escape::character).ok_or_else(|| {
            escape::unknown(member.text(), member.span(), r"\xHH, \uHHHH, \UHHHHHHHH")
        })?,
    };
    Ok(character.into())
}

#[cfg(test)]
mod tests {
    use crate::compiler::syntax::fixture::shown;

    #[test]
    fn quotes_and_classes_may_hold_line_ends_and_a_negation_surrogates() {
        let rule = "%notation gbnf\nroot ::= \"a\n  b\" [\n] [^\\uD800-\\uDFFF]";
        assert_eq!(shown(rule), ["root: 'a\n  b' CLASS CLASS"]);
    }
}
