//! A symbol's normal form, on its way from a grammar file's program to the command.

use super::options::Start;
use super::wire::{wired, Wire, Words};
use bnfkiln::console::Failure;
use bnfkiln::runtime::measure::{NormalForm, Production, Term, TermId};
use bnfkiln::runtime::prelude::Grammar;
use std::ffi::OsString;

wired! {
    pub struct SymbolForm {
        pub symbol: String,
        pub normal_form: NormalForm,
    }
}

impl SymbolForm {
    pub fn of(grammar: &'static Grammar, start: &Start) -> Result<SymbolForm, Failure> {
        let symbol = start.resolve(grammar)?;
        Ok(SymbolForm {
            symbol: grammar.names.name_of(symbol).to_owned(),
            normal_form: grammar.countable_form(symbol)?,
        })
    }
}

impl Wire for NormalForm {
    fn put(&self, words: &mut Vec<OsString>) {
        self.terms.put(words);
        self.root.0.put(words);
    }

    fn take(words: Words<'_>) -> Option<Self> {
        Some(NormalForm::new(Wire::take(words)?, TermId(Wire::take(words)?)))
    }
}

/// Characters travel as numbers, since a word cannot hold a line end. Counting needs no odds.
impl Wire for Term {
    fn put(&self, words: &mut Vec<OsString>) {
        let (kind, numbers): (&str, Vec<usize>) = match self {
            Term::Text(text) => ("text", text.chars().map(|letter| letter as usize).collect()),
            Term::Letters(ranges) => (
                "letters",
                ranges.iter().flat_map(|&(low, high)| [low as usize, high as usize]).collect(),
            ),
            Term::Sum(_) => ("sum", self.parts().map(|part| part.0).collect()),
        };
        words.push(kind.into());
        numbers.put(words);
    }

    fn take(words: Words<'_>) -> Option<Self> {
        let kind = String::take(words)?;
        let numbers = Vec::<usize>::take(words)?;
        let pairs = numbers.as_chunks().0.iter();
        let letter = |number: usize| char::from_u32(number as u32);
        match kind.as_str() {
            "text" => numbers.iter().copied().map(letter).collect::<Option<_>>().map(Term::Text),
            "letters" => pairs
                .map(|&[low, high]| letter(low).zip(letter(high)))
                .collect::<Option<_>>()
                .map(Term::Letters),
            _ => Some(Term::Sum(
                pairs.map(|parts| Production { parts: parts.map(TermId), odds: 1.0 }).collect(),
            )),
        }
    }
}
