//! The steps from the text of the first file to the syntax tree, in order.

use super::bnf::{guess, parse_rule, Entry, Lexed};
use super::diagnostic::Diagnostic;
use super::modes::Standard;
use super::source::{FileId, Source, Span};
use super::tree::{File, Rule, Spacing};
use super::{gaps, include, link, lint, misfit, names, prose, start, unspace};

/// Parses as much as it can, and adds the included files to `source`. A faulty rule is kept with
/// no alternatives, so that its name stays defined. Gives `None` if nothing more can usefully be
/// checked.
pub fn parse(source: &mut Source, diagnostics: &mut Vec<Diagnostic>) -> Option<File> {
    let mut lexed = include::lex_all(source);
    source.allowed = std::mem::take(&mut lexed.settings.allowed);
    if !lexed.is_whole {
        diagnostics.append(&mut lexed.diagnostics);
        return None;
    }
    let first_of_ours =
        lexed.raw_rules().find(|rule| source.file_at(rule.separator.start) == FileId::FIRST);
    let separator = first_of_ours.map_or("::=", |rule| source.slice(rule.separator)).to_owned();
    link::link(&mut lexed, source, diagnostics);
    names::join_abnf(&mut lexed, source);
    prose::replace_rules(&mut lexed);
    names::check_second_rules(&mut lexed, source, diagnostics);
    start::of_gbnf(&mut lexed, diagnostics);
    prose::resolve(&mut lexed, &separator, diagnostics);
    unspace::token_rules(&mut lexed);
    let looks_like_ebnf = guess::notation(&lexed, diagnostics);
    guess::spacing(&lexed, diagnostics);
    start::check(&lexed, diagnostics);
    let notation = |entry: &Entry| (source.file_at(entry.span().start), entry.modes().notation);
    let mut notations = Vec::from_iter(lexed.entries.iter().map(notation));
    notations.dedup();
    let in_iso = lexed.entries.iter().filter(|entry| entry.standard() == Some(Standard::Iso));
    let iso_names = in_iso.flat_map(|entry| entry.uses(&lexed.heads)).map(str::to_owned).collect();
    // Any other error would come from reading the file the wrong way.
    let rules = if looks_like_ebnf { Vec::new() } else { rules(&mut lexed, source, diagnostics) };
    if misfit::replace_errors(source, &lexed.heads, &notations, diagnostics) || rules.is_empty() {
        return None;
    }
    let file = File { rules, settings: lexed.settings, separator, iso_names };
    if file.settings.vocabulary.is_none() {
        lint::tree(&file, source, diagnostics);
    }
    Some(file)
}

fn rules(lexed: &mut Lexed, source: &Source, diagnostics: &mut Vec<Diagnostic>) -> Vec<Rule> {
    if lexed.entries.is_empty() && lexed.diagnostics.is_empty() {
        let error = Diagnostic::error(Span::default(), "the grammar has no rules");
        diagnostics.push(error.help("a rule looks like `<greeting> ::= hello | good morning`"));
    }
    diagnostics.append(&mut lexed.diagnostics);
    lint::tokens(lexed, source, diagnostics);
    let rule = |entry: Entry| {
        let mut rule = match entry {
            Entry::Raw(raw) => parse_rule(&raw, &lexed.heads, source, diagnostics),
            Entry::Published(published) if published.standard == Standard::Antlr => {
                return published.rule
            }
            Entry::Published(mut published) => {
                published.rule.spacing = published.modes.spacing.unwrap_or(Spacing::None);
                lint::published(&published, &lexed.heads, source, diagnostics);
                if published.standard == Standard::W3c {
                    gaps::split_quoted_words(&mut published.rule);
                }
                published.rule
            }
        };
        if lexed.settings.vocabulary.is_none() {
            gaps::refuse_repeated_class(&mut rule, diagnostics);
        }
        rule
    };
    std::mem::take(&mut lexed.entries).into_iter().map(rule).collect()
}
