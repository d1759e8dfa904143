//! What each alternative translates to.

use super::facts::Facts;
use super::grammar::{Alternative, Case, Grammar, Item, Output, RuleId, RuleKind};

/// Where a part of an output comes from. Items are numbered within their alternative, gaps
/// included.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    Text(String),
    Gap,
    /// An item's input as typed.
    Typed(usize),
    Translated(usize),
    /// The translation of a repeat's item, unless that has no text.
    Turn(usize),
}

/// The output of one alternative of `rule`: its `=>`, or else its items joined.
pub fn template(
    grammar: &Grammar,
    facts: &Facts,
    rule: RuleId,
    alternative: &Alternative,
) -> Vec<Part> {
    let part = |index: usize| match &alternative.items[index] {
        Item::Gap(_) => Part::Gap,
        Item::Text(text) if text.case == Case::Exact => Part::Text(text.into()),
        Item::Text(_) | Item::Class(_) => Part::Typed(index),
        &Item::Call(callee) if !facts.translates[callee] => Part::Typed(index),
        &Item::Call(callee) => {
            let is_turn = grammar[rule].kind == RuleKind::Turns
                && alternative.items[..index].iter().all(|item| matches!(item, Item::Gap(_)));
            if is_turn && facts.nullable[callee] {
                Part::Turn(index)
            } else {
                Part::Translated(index)
            }
        }
    };
    let Some(output) = &alternative.output else {
        // Between ANTLR's tokens, no item stands for the gap.
        let gap = (grammar.antlr.is_some() && alternative.is_spaced).then_some(Part::Gap);
        return (0..alternative.items.len())
            .flat_map(|it| gap.clone().into_iter().chain([part(it)]))
            .collect();
    };
    let written = |output: &Output| match output {
        Output::Text(text) => Part::Text(text.clone()),
        Output::Gap => Part::Gap,
        Output::Item(index) => part(*index),
    };
    output.iter().map(written).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::ir::fixture::lowered;

    /// The template of the last alternative of the first rule of this kind.
    fn last_template(kind: RuleKind, text: &str) -> Vec<Part> {
        let (grammar, facts) = lowered(text);
        let rule = grammar.rule_ids().find(|&rule| grammar[rule].kind == kind).unwrap();
        template(&grammar, &facts, rule, grammar[rule].alternatives.last().unwrap())
    }

    #[test]
    fn an_item_is_translated_if_it_reaches_an_output_and_otherwise_copied() {
        let rules = "<copied> ::= x\n<changed> ::= y => z";
        let of = |first: &str| last_template(RuleKind::Symbol, &format!("{first}\n{rules}"));
        assert_eq!(
            of("<s> ::= a<copied> <changed>"),
            [Part::Text("a".into()), Part::Typed(1), Part::Gap, Part::Translated(3)]
        );
        assert_eq!(
            of("<s> ::= a<copied> <changed> => $2-$1"),
            [Part::Translated(3), Part::Text("-".into()), Part::Typed(1)]
        );
        assert_eq!(of("%ignore-case\n<s> ::= a<changed>"), [Part::Typed(0), Part::Translated(1)]);
    }

    #[test]
    fn a_turn_that_could_be_empty_is_marked_as_a_turn() {
        let of = |body: &str| {
            last_template(
                RuleKind::Turns,
                &format!("%notation ebnf\n%spacing none\ns = t*\nt = {body}"),
            )
        };
        assert_eq!(of("'x'? => y"), [Part::Turn(0), Part::Translated(1)]);
        assert_eq!(of("'x' => y"), [Part::Translated(0), Part::Translated(1)]);
    }
}
