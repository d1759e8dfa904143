//! Grammars for unit tests.

use super::bnf::Lexed;
use super::diagnostic::{render, Severity};
use super::source::Source;
use super::tree::{Alternative, Count, File, Item, ItemKind};
use std::path::Path;

pub fn source(text: &str) -> Source {
    Source::decode(Path::new("test.bnf"), text.as_bytes()).0
}

pub fn lexed(text: &str) -> Lexed {
    super::include::lex_all(&mut source(text))
}

fn parsed(text: &str, severity: Severity) -> (Option<File>, Vec<String>) {
    let mut source = source(text);
    let mut diagnostics = Vec::new();
    let file = super::parse(&mut source, &mut diagnostics);
    let shown = render(diagnostics, &source).into_iter().filter(|one| one.0 == severity);
    (file, shown.map(|one| one.1).collect())
}

pub fn errors(text: &str) -> Vec<String> {
    parsed(text, Severity::Error).1
}

pub fn shown_warnings(text: &str) -> Vec<String> {
    parsed(text, Severity::Warning).1
}

/// The names of the warnings of a grammar without errors.
#[track_caller]
pub fn warnings(text: &str) -> Vec<String> {
    assert_eq!(errors(text), [""; 0]);
    let name = |shown: &String| shown.split(['[', ']']).nth(1).unwrap().to_owned();
    shown_warnings(text).iter().map(name).collect()
}

/// After `start`, each of `loud` draws just the warning `name`, and each of `quiet` none.
#[track_caller]
pub fn assert_warns(name: &str, start: &str, loud: &[&str], quiet: &[&str]) {
    let expected = loud
        .iter()
        .map(|text| (text, vec![name]))
        .chain(quiet.iter().map(|text| (text, Vec::new())));
    let wrong = Vec::from_iter(
        expected.filter(|(text, names)| warnings(&format!("{start}{text}")) != *names),
    );
    assert!(wrong.is_empty(), "these do not get the warnings beside them: {wrong:?}");
}

/// Each rule of a grammar without errors, as `head: alternatives`.
#[track_caller]
pub fn shown(text: &str) -> Vec<String> {
    let (file, errors) = parsed(text, Severity::Error);
    assert_eq!(errors, [""; 0]);
    let rules = file.unwrap().rules;
    rules.iter().map(|rule| format!("{}: {}", rule.head.text, show(&rule.alternatives))).collect()
}

pub fn show(alternatives: &[Alternative]) -> String {
    let items = |one: &Alternative| Vec::from_iter(one.items.iter().map(show_item)).join(" ");
    Vec::from_iter(alternatives.iter().map(items)).join(" | ")
}

fn show_item(item: &Item) -> String {
    match &item.kind {
        ItemKind::Text(text) => format!("'{text}'"),
        ItemKind::Caseless(text) => format!("i'{text}'"),
        ItemKind::Reference(name) => format!("<{name}>"),
        ItemKind::Value(name) => format!("${name}"),
        ItemKind::Prose(text) => format!("?{text}?"),
        ItemKind::Class(_) => "CLASS".to_owned(),
        ItemKind::Group(alternatives) => format!("({})", show(alternatives)),
        ItemKind::Repeat(item, Count { min, max, .. }) => {
            let max = max.map(|max| max.to_string()).unwrap_or_default();
            format!("{}{{{min},{max}}}", show_item(item))
        }
        ItemKind::Exclusion(kept, removed) => {
            let removed = Vec::from_iter(removed.iter().map(show_item)).join(", ");
            format!("[{} but {removed}]", show_item(kept))
        }
    }
}
