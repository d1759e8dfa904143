//! The EBNF of ISO 14977, and its relatives in Wirth's style.

use super::convert::{Notation, Shape};
use super::values;
use crate::compiler::syntax::diagnostic::{Diagnostic, Parsed};
use crate::compiler::syntax::modes::Standard;
use crate::compiler::syntax::pair::Pair;
use crate::compiler::syntax::source::{Source, Span};
use crate::compiler::syntax::tree::{Class, Count, Item, ItemKind};
use regex_syntax::hir::ClassUnicode;
use std::collections::HashSet;

/// A longer run of words is not tried as one name, unless commas make it one.
const MOST_WORDS: usize = 12;

#[derive(pest_derive::Parser)]
#[grammar = "compiler/syntax/published/iso/iso.pest"]
#[grammar = "compiler/syntax/published/layout.pest"]
struct Grammar;

/// What tells whether words in a row are one name.
pub struct Iso {
    heads: HashSet<String>,
    has_commas: bool,
}

impl Notation for Iso {
    type Rule = Rule;
    const STANDARD: Standard = Standard::Iso;
    const HAS_BLANK_ALTERNATIVES: bool = true;

    fn pairs(source: &Source, span: Span) -> (Iso, Vec<Pair<'_, Rule>>) {
        let pairs = Vec::from_iter(Pair::all::<Grammar>(source, span, Rule::syntax));
        let heads = pairs.iter().filter_map(|rule| Some(rule.parts().next()?.name())).collect();
        let has_commas = pairs.iter().any(|rule| rule.has_below(Rule::comma));
        (Iso { heads, has_commas }, pairs)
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
            Rule::special_sequence if self.heads.contains(values::inside(pair.text()).trim()) => {
                let error = Diagnostic::error(
                    pair.span(),
                    "this could be prose, or a name between two operators",
                );
                return Err(error.help("for an optional, let the `?` touch its item"));
            }
            Rule::special_sequence => values::prose(values::inside(pair.text())),
            Rule::remark => values::remark(pair.text()),
            _ if pair.text().starts_with('<') => ItemKind::Reference(pair.name()),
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
            ',' => "a comma needs an item on each side",
            _ => return None,
        })
    }
}

impl Iso {
    /// Cuts a run of words into the longest names that are defined.
    fn names(&self, pair: &Pair<'_, Rule>) -> Vec<Item> {
        let words = Vec::from_iter(pair.words());
        let mut items = Vec::new();
        let mut are_defined = true;
        let joined =
            |words: &[(&str, Span)]| Vec::from_iter(words.iter().map(|word| word.0)).join(" ");
        let mut left = &words[..];
        while !left.is_empty() {
            let len = (1..=left.len().min(MOST_WORDS))
                .rfind(|&len| self.heads.contains(&joined(&left[..len])));
            let (name, rest) = left.split_at(len.unwrap_or(1));
            items.push(self.name(joined(name), name[0].1.to(name[name.len() - 1].1)));
            are_defined &= len.is_some();
            left = rest;
        }
        match self.has_commas && !are_defined {
            true => vec![self.name(pair.name(), pair.span())],
            false => items,
        }
    }

    /// `a-b` is an exception if only its halves are defined.
    fn name(&self, name: String, span: Span) -> Item {
        let reference = |name: &str| Item::of(ItemKind::Reference(name.to_owned()), span);
        match name.split_once('-') {
            Some((kept, removed))
                if !self.heads.contains(&name)
                    && self.heads.contains(kept)
                    && self.heads.contains(removed) =>
            {
                Item::of(
                    ItemKind::Exclusion(Box::new(reference(kept)), vec![reference(removed)]),
                    span,
                )
            }
            _ => reference(&name),
        }
    }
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
    let members = ClassUnicode::new([values::range(ends[0], ends[1], pair.span())?]);
    Ok(ItemKind::Class(Class { members, negated: false }))
}
