//! Comments in generated code. `quote!` drops `//` comments, so they travel as marked
//! doc attributes, and `Data::format` turns them back. As plain comments, no text of
//! a grammar can become a doc test or Markdown.

use super::program::Program;
use crate::compiler::ir::{characters, Grammar, RuleId, RuleKind};
use crate::compiler::syntax::diagnostic::printable;
use crate::compiler::syntax::source::Span;
use proc_macro2::TokenStream;
use quote::quote;
use regex_syntax::hir::ClassUnicode;

pub const MARKER: &str = "///~";
/// A rule is quoted up to this many characters.
const LONGEST_RULE: usize = 3000;
const LONGEST_EXCERPT: usize = 80;
const MOST_RANGES: usize = 16;

pub fn comment(text: &str) -> TokenStream {
    let lines = printable(text).lines().map(|line| format!("~ {line}")).collect::<Vec<_>>();
    quote!(#(#[doc = #lines])*)
}

pub fn one_line(text: &str) -> String {
    printable(text).replace('\n', "\\n")
}

/// A symbol's `file:line` in each file that has it, and its rules as they were written.
pub fn definition(program: &Program, symbol: RuleId) -> (String, String) {
    let source = &program.source;
    let symbol = &program.grammar.symbols[symbol.0];
    let mut characters = symbol
        .definitions
        .iter()
        .flat_map(|&span| std::iter::once('\n').chain(source.slice(span).chars()))
        .skip(1);
    let mut text: String = characters.by_ref().take(LONGEST_RULE).collect();
    text.extend(characters.next().map(|_| '…'));
    let mut starts = Vec::from_iter(symbol.definitions.iter().map(|span| span.start));
    starts.dedup_by_key(|start| source.file_at(*start));
    (Vec::from_iter(starts.into_iter().map(|start| source.place(start))).join(", "), text)
}

pub fn rule_comment(program: &Program, symbol: RuleId) -> TokenStream {
    let (place, text) = definition(program, symbol);
    let notes: String = notes(&program.grammar, symbol).map(|note| format!("\n{note}")).collect();
    comment(&format!("{place}\n{text}{notes}"))
}

/// What directives say of a symbol that its rules do not show.
pub fn notes(grammar: &Grammar, id: RuleId) -> impl Iterator<Item = &'static str> {
    let symbol = &grammar.symbols[id.0];
    let notes = [
        (symbol.is_reserved, "%reserve: no keyword is one of its texts."),
        (symbol.is_shortest, "%shortest: it ends at the first place where it can."),
        (symbol.is_token, "%token: it and the rules that it reaches have no gaps."),
        (symbol.is_leaf, "%leaf: its node has no children."),
        (symbol.is_hidden, "%hide: its children stand in place of its node."),
        (symbol.is_scope, "%scope: what it adds to a set is forgotten at its end."),
        (grammar.skips.contains(&id), "%skip: a gap takes its texts as it takes blanks."),
        (
            symbol.has_folded_text && !grammar.ignore_case,
            "%ignore-case keywords: its fixed text matches in any case.",
        ),
    ];
    notes.into_iter().filter_map(|(holds, note)| holds.then_some(note))
}

/// The start of what stands at `span`, on one line.
pub fn excerpt(program: &Program, span: Span) -> String {
    let text = program.source.slice(span);
    let start: String = text.chars().take(LONGEST_EXCERPT).collect();
    one_line(&format!("{start}{}", if start.len() < text.len() { "…" } else { "" }))
}

/// The operation on values that `rule` stands for, as it was written.
pub fn operation_text(program: &Program, rule: RuleId) -> Option<String> {
    let (operation, span) = program.grammar.values.operations.get(&rule)?;
    operation.is_on_values().then(|| excerpt(program, *span))
}

/// How a comment names a rule.
pub fn describe(grammar: &Grammar, rule: RuleId) -> String {
    let name = one_line(grammar.name(rule));
    match grammar[rule].kind {
        RuleKind::Symbol => format!("<{name}>"),
        RuleKind::Group => format!("a group in <{name}>"),
        RuleKind::Turns => format!("a repeat in <{name}>"),
        RuleKind::Exclusion(_) => format!("an exclusion in <{name}>"),
        RuleKind::Token(_) => match grammar.token(rule).map(|it| (it.symbol, &it.text)) {
            Some((Some(_), _)) => format!("the token <{name}>"),
            Some((None, Some(text))) => one_line(&format!("the token {text:?}")),
            _ => "nothing that a text can have".to_owned(),
        },
        RuleKind::Integers(_) => format!("the numerals of <{name}>"),
        RuleKind::Value => format!("a value in <{name}>"),
        RuleKind::Remainder => format!("the rest of a text that is not excluded from <{name}>"),
    }
}

pub fn describe_all(grammar: &Grammar, rules: &[RuleId]) -> String {
    let mut names: Vec<String> =
        rules.iter().take(3).map(|&rule| describe(grammar, rule)).collect();
    names.dedup();
    names.join(", ")
}

/// A class as a grammar could write it.
pub fn class_text(class: &ClassUnicode) -> String {
    let complement = characters::complement(class);
    let is_wide = class.ranges().last().is_some_and(|range| range.end() == char::MAX);
    let (opening, ranges) =
        if is_wide { ("[^", complement.ranges()) } else { ("[", class.ranges()) };
    let show = |character: char| match character {
        '\\' | ']' | '-' | '^' => format!("\\{character}"),
        '\0' => "\\x00".to_owned(),
        '"' | '\'' => character.to_string(),
        _ => character.escape_debug().to_string(),
    };
    let shown = ranges.iter().take(MOST_RANGES).map(|range| {
        match range.end() as u32 - range.start() as u32 {
            0 => show(range.start()),
            1 => show(range.start()) + &show(range.end()),
            _ => format!("{}-{}", show(range.start()), show(range.end())),
        }
    });
    match ranges.len() {
        0 => "any character".to_owned(),
        len => format!(
            "{opening}{}{}]",
            shown.collect::<String>(),
            if len > MOST_RANGES { "…" } else { "" }
        ),
    }
}
