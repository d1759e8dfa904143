//! Reads the body of a rule.

use super::pairs::{part, value_of, Pair, Rule};
use super::terminals::{self, Terminals};
use crate::compiler::syntax::diagnostic::{Diagnostic, Parsed};
use crate::compiler::syntax::published::values;
use crate::compiler::syntax::tree::{Alternative, Binding, Class, Count, Item, ItemKind, Name};
use crate::compiler::syntax::vocabulary::{is_token_name, Vocabulary, END};
use regex_syntax::hir::ClassUnicode;

/// `EOF` is right only at the end, so the generator prefers any other way by this much.
const WEIGHT_BESIDE_END: u32 = 32;

pub struct Elements<'a> {
    pub vocabulary: &'a mut Vocabulary,
    pub is_lexical: bool,
    pub is_caseless: bool,
}

impl Elements<'_> {
    pub fn choice(&mut self, pair: &Pair<'_>, may_command: bool) -> Parsed<Vec<Alternative>> {
        let sequences = Vec::from_iter(pair.parts().filter(|it| it.rule() == Rule::sequence));
        let commands = sequences.iter().find_map(|sequence| part(sequence, Rule::commands));
        if let Some(commands) = commands.filter(|_| !may_command || sequences.len() > 1) {
            let message = "a command must end a lexer rule that has one alternative";
            return Err(Diagnostic::error(commands.span(), message)
                .help("put the alternatives in brackets, as in `S : (' ' | '\\t') -> skip ;`"));
        }
        let mut alternatives =
            sequences.iter().map(|it| self.sequence(it)).collect::<Parsed<Vec<_>>>()?;
        let ends = |it: &Alternative| it.items.iter().any(|item| item.name() == Some(END));
        if alternatives.iter().any(ends) {
            alternatives
                .iter_mut()
                .filter(|it| !ends(it))
                .for_each(|it| it.weight = WEIGHT_BESIDE_END);
        }
        Ok(alternatives)
    }

    fn sequence(&mut self, pair: &Pair<'_>) -> Parsed<Alternative> {
        let mut items = Vec::new();
        for part in pair.parts() {
            match part.rule() {
                Rule::element => {
                    let item = self.element(&part)?;
                    items.push(
                        self.word(&part)
                            .into_iter()
                            .fold(item, |item, label| item.labelled(label, Binding::Nothing)),
                    );
                }
                Rule::action => self.vocabulary.actions.push(part.span()),
                Rule::predicate => self.vocabulary.predicates.push(part.span()),
                _ => {}
            }
        }
        let is_right_associative = value_of(pair, "assoc").is_some_and(|it| it.text() == "right");
        let name = self.word(pair);
        Ok(Alternative { is_right_associative, name, ..Alternative::of(items, pair.span()) })
    }

    /// The label of an element, or the name of an alternative.
    fn word(&self, pair: &Pair<'_>) -> Option<Name> {
        let word = part(pair, Rule::word).filter(|_| !self.is_lexical)?;
        Some(Name { text: word.text().to_owned(), span: word.span() })
    }

    fn element(&mut self, pair: &Pair<'_>) -> Parsed<Item> {
        let atom = pair.parts().find(|part| part.rule() != Rule::word);
        let item = self.atom(atom.as_ref().unwrap_or(pair))?;
        let Some(operator) = part(pair, Rule::operator) else { return Ok(item) };
        let (sign, rest) = operator.text().split_at(1);
        let count = Count { is_lazy: rest.ends_with('?'), ..values::operator(sign) };
        let span = item.span.to(operator.span());
        Ok(Item::of(ItemKind::Repeat(Box::new(item), count), span))
    }

    fn atom(&mut self, pair: &Pair<'_>) -> Parsed<Item> {
        let terminals = Terminals { is_caseless: self.is_caseless };
        let kind = match pair.rule() {
            Rule::group => {
                let choice = part(pair, Rule::choice);
                ItemKind::Group(self.choice(choice.as_ref().unwrap_or(pair), false)?)
            }
            Rule::call => return self.call(pair),
            Rule::literal => terminals.literal(pair)?,
            Rule::any => ItemKind::Class(Class::any()),
            Rule::negation if self.is_lexical => {
                let mut all = ClassUnicode::empty();
                for member in members(pair) {
                    all.union(&terminals.class(&member)?.matched());
                }
                ItemKind::Class(Class { members: all, negated: true })
            }
            Rule::negation => {
                let any = Item::of(ItemKind::Class(Class::any()), pair.span());
                let others = members(pair).map(|member| self.atom(&member));
                ItemKind::Exclusion(Box::new(any), others.collect::<Parsed<_>>()?)
            }
            _ if self.is_lexical => ItemKind::Class(terminals.class(pair)?),
            _ => return Err(terminals::outside_the_lexer(pair.span())),
        };
        Ok(Item::of(kind, pair.span()))
    }

    fn call(&mut self, pair: &Pair<'_>) -> Parsed<Item> {
        self.vocabulary.actions.extend(part(pair, Rule::arguments).map(|it| it.span()));
        let name = part(pair, Rule::name);
        let name = name.as_ref().unwrap_or(pair);
        if self.is_lexical && !is_token_name(name.text()) {
            let error = Diagnostic::error(name.span(), "a lexer rule cannot use a parser rule");
            return Err(error.help("the name of a lexer rule starts with a capital"));
        }
        Ok(Item::of(ItemKind::Reference(name.text().to_owned()), name.span()))
    }
}

fn members<'a>(negation: &Pair<'a>) -> impl Iterator<Item = Pair<'a>> + use<'a> {
    negation.parts().filter(|it| !matches!(it.rule(), Rule::bar | Rule::closer | Rule::settings))
}
