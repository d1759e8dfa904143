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
                let members =
                    ClassUnicode::new(ranges.collect::<Parsed<Vec<_>>>()?.into_iter().flatten());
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

#[cfg(test)]
mod tests {
    use crate::compiler::syntax::fixture::{errors, shown};

    const W3C: &str = "%notation w3c\n%spacing none\n";

    #[test]
    fn a_number_alone_on_its_line_belongs_to_the_next_rule_unless_a_class_is_due() {
        let first = |rules: &str| shown(&format!("{W3C}{rules} ::= 'y'")).swap_remove(0);
        for numbered in ["[1]\na ::= b\n[2]\nb", "a ::= b\n\n [2a] \n\n  b"] {
            assert_eq!(first(numbered), "a: <b>");
        }
        assert_eq!(first("a ::= b\n  [12]\nb"), "a: <b> CLASS");
        assert_eq!(first("a ::= b |\n[12]\nb"), "a: <b> | CLASS");
        assert_eq!(first("a ::=\n[12]\nb"), "a: CLASS");
    }

    #[test]
    fn surrogates_can_be_left_out_and_are_no_characters() {
        let rule = format!("{W3C}a ::= [^#xD800-#xDFFF] [a#xD800] [a-z] - [#xD800-#xDBFF]");
        assert_eq!(shown(&rule), ["a: CLASS CLASS CLASS"]);
        assert!(errors(&format!("{W3C}a ::= [#xD800-#xDFFF]+"))[0].contains("not a character"));
    }
}
