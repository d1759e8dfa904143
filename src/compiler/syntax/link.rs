//! Makes one grammar of ANTLR's files: each rule once, a symbol for each token, and a start.

use super::bnf::{Entry, Heads, Lexed};
use super::diagnostic::Diagnostic;
use super::modes::{Modes, Standard};
use super::published::Published;
use super::source::{Source, Span};
use super::tree::{Alternative, Item, ItemKind, Name, Rule, Settings, Spacing};
use super::vocabulary::{is_token_name, Vocabulary, END};
use super::warning::Warning;
use indexmap::IndexMap;
use std::collections::{HashMap, HashSet};
use std::path::Path;

pub fn link(lexed: &mut Lexed, source: &mut Source, diagnostics: &mut Vec<Diagnostic>) {
    let Some(mut vocabulary) = lexed.settings.vocabulary.take() else { return };
    report_code(&vocabulary, source, diagnostics);
    diagnostics.extend(conflicting_directive(&lexed.settings));
    drop_overridden(lexed, source, diagnostics);
    let mut seen = HashSet::new();
    vocabulary.rules.retain(|rule| seen.insert(rule.name.text.clone()));
    if lexed.entries.first().is_some_and(|first| antlr_rule(first).is_some()) {
        lexed.settings.start = lexed.settings.start.take().or_else(|| start(&lexed.entries));
    }
    if !lexed.entries.is_empty() {
        add_tokens(lexed, &mut vocabulary, source, diagnostics);
    }
    lexed.heads = Heads::of(&lexed.entries);
    lexed.settings.vocabulary = Some(vocabulary);
}

fn antlr_rule(entry: &Entry) -> Option<&Rule> {
    match entry {
        Entry::Published(Published { rule, standard: Standard::Antlr, .. }) => Some(rule),
        _ => None,
    }
}

fn report_code(vocabulary: &Vocabulary, source: &Source, diagnostics: &mut Vec<Diagnostic>) {
    if let Some(&first) = vocabulary.actions.first() {
        let message = match vocabulary.actions.len() {
            1 => "this code is left out".to_owned(),
            count => format!("this code is left out, here and in {} more places", count - 1),
        };
        let warning = Diagnostic::warning(Warning::IgnoredAction, first, message);
        diagnostics.push(warning.help("if it steers the lexer or the parser, ANTLR may differ"));
    }
    let is_allowed =
        |span: Span| Diagnostic::warning(Warning::IgnoredPredicate, span, "").is_allowed(source);
    let refused = vocabulary.predicates.iter().find(|&&span| !is_allowed(span));
    diagnostics.extend(refused.map(|&span| {
        let is_antlr = |path: &&Path| path.extension() == Some("g4".as_ref());
        let first = source.files.iter().map(|file| file.below.as_path()).find(is_antlr);
        Diagnostic::error(span, "this predicate is code, which cannot be run").help(format!(
            "to count every predicate as true, include the grammar from a .bnf file:\n\
             %allow ignored-predicate\n%include \"{}\"",
            first.unwrap_or(Path::new("…")).display()
        ))
    }));
}

/// ANTLR's own rules say all that these directives would.
fn conflicting_directive(settings: &Settings) -> Option<Diagnostic> {
    let lists = [
        ("%skip", settings.skips.first().map(|it| it.span)),
        ("%reserve", settings.reserved.first().map(|it| it.span)),
        ("%split", settings.split.first().map(|it| it.span)),
        ("%blanks", settings.blanks.as_ref().map(|it| it.span)),
        ("%nearest", settings.nearest.first().map(|it| it.span)),
        ("%capitalize", settings.capitalized.first().map(|it| it.span)),
    ];
    let level = settings.levels.iter().find_map(|level| {
        let symbols = level.symbols.iter().map(|it| it.span);
        level.keywords.iter().map(|it| it.span).chain(symbols).next()
    });
    let listed = lists.into_iter().find_map(|(name, span)| Some((format!("`{name}`"), span?)));
    let (what, span) = listed.or(level.map(|span| ("a level of precedence".to_owned(), span)))?;
    let error = Diagnostic::error(span, format!("{what} cannot be used with ANTLR's rules"));
    Some(error.help("they have a lexer and precedence of their own; change one with `%replace`"))
}

/// Of the rules that ANTLR's files have for one name, only the first counts.
fn drop_overridden(lexed: &mut Lexed, source: &Source, diagnostics: &mut Vec<Diagnostic>) {
    let mut firsts = HashMap::<String, Span>::new();
    lexed.entries.retain(|entry| {
        let Some(Rule { head, .. }) = antlr_rule(entry) else { return true };
        let first = *firsts.entry(head.text.clone()).or_insert(head.span);
        if first != head.span && source.file_at(first.start) == source.file_at(head.span.start) {
            let message =
                format!("`{}` is defined at {} too", head.text, source.place(first.start));
            diagnostics.push(Diagnostic::error(head.span, message));
        }
        first == head.span
    });
}

/// The first parser rule that ends in `EOF`, or else the first.
fn start(entries: &[Entry]) -> Option<Name> {
    fn ends(alternatives: &[Alternative]) -> bool {
        alternatives.iter().filter_map(|it| it.items.last()).any(|last| match &last.kind {
            ItemKind::Group(inner) => inner.iter().all(|it| ends(std::slice::from_ref(it))),
            _ => last.name() == Some(END),
        })
    }
    let mut rules = entries.iter().filter_map(antlr_rule).filter(|it| it.spacing != Spacing::None);
    let start = rules.clone().find(|rule| ends(&rule.alternatives)).or(rules.next());
    start.or(antlr_rule(&entries[0])).map(|rule| rule.head.clone())
}

/// Adds a rule for `EOF`, and for each token that has none. It has the texts of the lexer rules
/// that make it, or else a text that the lexer never gives for it.
fn add_tokens(
    lexed: &mut Lexed,
    vocabulary: &mut Vocabulary,
    source: &mut Source,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let mut defined: HashSet<&str> = lexed.entries.iter().map(|it| &it.head().text[..]).collect();
    if let Some(own) = lexed.entries.iter().map(Entry::head).find(|head| head.text == END) {
        diagnostics
            .push(Diagnostic::error(own.span, "`EOF` is the end of the text, and has no rule"));
    }
    defined.insert(END);
    let mut tokens = IndexMap::new();
    for name in vocabulary.declared.iter().filter(|name| !defined.contains(&name.text[..])) {
        tokens.entry(name.text.clone()).or_insert(name.span);
    }
    let parser_rules = lexed.entries.iter().filter_map(antlr_rule);
    for item in parser_rules.filter(|it| it.spacing != Spacing::None).flat_map(Rule::items) {
        let name = item.name().filter(|name| is_token_name(name) && !defined.contains(name));
        if let Some(name) = name.filter(|&name| !tokens.contains_key(name)) {
            tokens.insert(name.to_owned(), item.span);
            vocabulary.declared.push(Name { text: name.to_owned(), span: item.span });
            let message = format!("no lexer rule makes `{name}`, so it never matches");
            let warning = Diagnostic::warning(Warning::UndefinedToken, item.span, message);
            let mut known = Vec::from_iter(defined.iter().copied());
            known.sort_unstable();
            diagnostics.push(warning.suggest(name, known, str::to_owned));
        }
    }
    let mut add = |text: String, span: Span, alternatives: Vec<Alternative>| {
        let mut modes = Modes::default();
        modes.set_spacing(Spacing::None);
        let rule = Rule { head: Name { text, span }, span, spacing: Spacing::None, alternatives };
        let published = Published { rule, modes, standard: Standard::Antlr, adds: false };
        lexed.entries.push(Entry::Published(published));
    };
    for (name, span) in tokens {
        let makers = vocabulary.rules.iter().filter(|rule| rule.token().text == name);
        let mut kinds = Vec::from_iter(makers.map(|it| ItemKind::Reference(it.name.text.clone())));
        kinds.extend(kinds.is_empty().then(|| ItemKind::Text(name.clone())));
        let only = |kind| Alternative::of(vec![Item::of(kind, span)], span);
        add(name, span, kinds.into_iter().map(only).collect());
    }
    let file = source.add_built_in("ANTLR's own tokens", END);
    add(END.to_owned(), source[file].span, vec![Alternative::of(Vec::new(), source[file].span)]);
}
