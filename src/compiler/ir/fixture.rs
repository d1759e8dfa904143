//! Grammars for unit tests.

use super::facts::Facts;
use super::grammar::Grammar;
use super::lower::lower;
use crate::compiler::syntax::{self, diagnostic::Severity, source::Source};
use std::path::Path;

/// Parses and lowers `text`, which must draw no error. The whole grammar is not checked.
#[track_caller]
pub fn lowered(text: &str) -> (Grammar, Facts) {
    let (mut source, _) = Source::decode(Path::new("test.bnf"), text.as_bytes());
    let mut diagnostics = Vec::new();
    let file = syntax::parse(&mut source, &mut diagnostics);
    let grammar = file.map(|file| lower(&file, &mut diagnostics));
    assert!(diagnostics.iter().all(|one| one.severity() == Severity::Warning), "{diagnostics:#?}");
    let grammar = grammar.unwrap();
    let facts = Facts::of(&grammar);
    (grammar, facts)
}
