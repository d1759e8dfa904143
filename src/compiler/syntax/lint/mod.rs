//! Warnings for what builds, and probably means something that its author did not.
//!
//! A false warning is a fault too. So each of these needs a second sign beside the spelling, and
//! its tests have the prose that must stay quiet.

mod classes;
mod comments;
mod ebnf;
mod foreign;
mod octets;
mod plain;
mod report;
mod rules;
mod words;

use super::bnf::{Heads, Kind, Lexed, RawRule};
use super::diagnostic::Diagnostic;
use super::published::Published;
use super::source::Source;
use super::tree::File;
use report::Report;

/// For the rules in our notations, as they were typed.
pub fn tokens(lexed: &Lexed, source: &Source, diagnostics: &mut Vec<Diagnostic>) {
    let report = &mut Report { source, diagnostics };
    let vocabulary = words::Vocabulary::of(lexed);
    let mut plain = lexed.raw_rules().filter(|rule| !rule.modes.is_ebnf()).flat_map(RawRule::input);
    let has_bar = plain.any(|token| matches!(token.kind, Kind::Bar));
    for rule in lexed.raw_rules().filter(|rule| !rule.faulty) {
        comments::check(rule, &lexed.heads, report);
        if rule.modes.is_ebnf() {
            ebnf::check(rule, report);
            classes::check(rule, &lexed.heads, report);
        } else {
            plain::check(rule, &lexed.heads, report);
            foreign::check_plain(rule, &lexed.heads, has_bar, report);
            vocabulary.check(rule, report);
        }
    }
    foreign::check_closing_dots(lexed, report);
}

pub fn published(
    published: &Published,
    heads: &Heads,
    source: &Source,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let report = &mut Report { source, diagnostics };
    foreign::check_backslashes(published, report);
    foreign::check_operators(&published.rule, report);
    foreign::check_negations(&published.rule, report);
    classes::check_published(&published.rule, heads, report);
}

/// For the rules of every notation.
pub fn tree(file: &File, source: &Source, diagnostics: &mut Vec<Diagnostic>) {
    let report = &mut Report { source, diagnostics };
    rules::check(file, report);
    octets::check(file, report);
}
