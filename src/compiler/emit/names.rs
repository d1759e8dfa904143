//! Rust identifiers for names that may hold anything. They are ASCII, so that no two
//! can be the same identifier to rustc, and a clash gets a number.

use crate::compiler::ir::{ClassId, Grammar, PerRule, RuleId};
use crate::compiler::sampling::picks::Pick;
use proc_macro2::{Ident, Span};
use rustc_hash::FxHashMap;

pub fn ident(name: &str) -> Ident {
    Ident::new(name, Span::call_site())
}

/// Hands out each name once.
#[derive(Default)]
pub struct Namespace {
    /// For each name that is taken, the last number that was tried after it.
    taken: FxHashMap<String, usize>,
}

impl Namespace {
    pub fn claim(&mut self, wanted: &str, joiner: &str) -> String {
        let mut number = self.taken.get(wanted).copied().unwrap_or(1);
        let mut name = wanted.to_owned();
        while self.taken.contains_key(&name) {
            number += 1;
            name = format!("{wanted}{joiner}{number}");
        }
        self.taken.insert(name.clone(), 1);
        self.taken.insert(wanted.to_owned(), number);
        name
    }
}

/// The runs of letters and digits in `name`, after `fallback` if they do not start with a letter.
fn words<'a>(name: &'a str, fallback: &'a str) -> Vec<&'a str> {
    let mut words: Vec<&str> =
        name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if !words.first().is_some_and(|word| word.starts_with(|c: char| c.is_ascii_alphabetic())) {
        words.insert(0, fallback);
    }
    words
}

pub fn snake_case(name: &str, fallback: &str) -> String {
    words(name, fallback).join("_").to_ascii_lowercase()
}

/// `noun-phrase`, `NOUN_PHRASE` and `nounPhrase` all give `NounPhrase`.
pub fn camel_case(name: &str) -> String {
    let capitalized = |word: &str| {
        let is_shouted = !word.contains(|c: char| c.is_ascii_lowercase());
        let rest = if is_shouted { word[1..].to_ascii_lowercase() } else { word[1..].to_owned() };
        word[..1].to_ascii_uppercase() + &rest
    };
    words(name, "symbol").into_iter().map(capitalized).collect()
}

pub struct Names {
    pub variants: Vec<Ident>,
    stems: PerRule<String>,
}

impl Names {
    pub fn of(grammar: &Grammar) -> Names {
        let mut variants = Namespace::default();
        let mut stems = Namespace::default();
        for reserved in ["Self", "START", "ALL"] {
            variants.claim(reserved, "");
        }
        Names {
            variants: grammar
                .symbols
                .iter()
                .map(|symbol| ident(&variants.claim(&camel_case(&symbol.name), "")))
                .collect(),
            stems: PerRule(
                grammar
                    .rule_ids()
                    .map(|rule| stems.claim(&snake_case(grammar.name(rule), "symbol"), "_"))
                    .collect(),
            ),
        }
    }

    pub fn stem(&self, rule: RuleId) -> &str {
        &self.stems[rule]
    }

    pub fn function(&self, rule: RuleId) -> Ident {
        ident(&format!("write_{}", self.stems[rule]))
    }

    pub fn reader(&self, rule: RuleId) -> Ident {
        ident(&format!("read_{}", self.stems[rule]))
    }

    /// The name of a static. `kind` goes first and is one word, so no two can clash.
    pub fn table(&self, kind: &str, rule: RuleId) -> Ident {
        ident(&format!("{kind}_{}", self.stems[rule].to_ascii_uppercase()))
    }
}

pub fn pick_name(pick: Pick) -> String {
    format!("PICK_{}", pick.0)
}

pub fn class_name(class: ClassId) -> Ident {
    ident(&format!("CLASS_{}", class.0))
}
