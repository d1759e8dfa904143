//! Tells a file in a published notation from one of ours with mistakes, by reading it as each.

use super::bnf::{lex, parse_rule, Heads, LexOptions, Lexed, Part};
use super::diagnostic::{Diagnostic, Severity};
use super::lint;
use super::modes::{Modes, Notation, Standard};
use super::published::is_core_rule;
use super::source::{FileId, Source};
use super::tree::Spacing;
use std::collections::HashSet;

const SPACINGS: &str = "%spacing none     # if its rules spell out the blanks\n\
                        %spacing tokens   # if blanks may stand between any items";

/// Gives each file that has errors, and is plainly in another notation, one error in their place.
/// `notations` has where each rule is, and its notation. Returns whether there is such a file.
pub fn replace_errors(
    source: &Source,
    known: &Heads,
    notations: &[(FileId, Option<Notation>)],
    diagnostics: &mut Vec<Diagnostic>,
) -> bool {
    let mut errors = Vec::from_iter(
        diagnostics.iter().filter(|one| one.severity() == Severity::Error).map(|one| one.span),
    );
    errors.sort();
    errors.dedup_by_key(|span| source.file_at(span.start));
    let mut has_misfit = false;
    for span in errors {
        let file = source.file_at(span.start);
        let said = Vec::from_iter(
            notations.iter().filter(|rule| rule.0 == file).filter_map(|rule| rule.1),
        );
        if said.contains(&Notation::Published(Standard::Antlr)) {
            continue;
        }
        let in_file = || diagnostics.iter().filter(|one| source.file_at(one.span.start) == file);
        let count = lines_with(in_file(), source);
        let first = in_file()
            .find(|one| one.span == span)
            .map(|one| one.message.clone())
            .unwrap_or_default();
        let is_new = |standard: &Standard| !said.contains(&Notation::Published(*standard));
        let Some(standard) =
            better_notation(source, file, known, (!said.is_empty()).then_some(count))
                .filter(is_new)
        else {
            continue;
        };
        diagnostics.retain(|one| source.file_at(one.span.start) != file);
        let notation = Notation::Published(standard);
        let place = if file == FileId::FIRST { "its rules" } else { "its `%include`" };
        let mut help = format!("put this line above {place}:\n%notation {}", notation.keyword());
        if !notation.is_unspaced() {
            help += &format!("\nand one of these:\n{SPACINGS}");
        }
        let message =
            format!("this file looks like {}, and no `%notation` says so", standard.title());
        diagnostics.push(
            Diagnostic::error(span, message).help(help).help(format!("as it is read now, {first}")),
        );
        has_misfit = true;
    }
    has_misfit
}

/// `as_said` is how many faults it has, if it names a notation.
fn better_notation(
    source: &Source,
    file: FileId,
    known: &Heads,
    as_said: Option<usize>,
) -> Option<Standard> {
    let as_ours = read_as(source, file, known, Notation::Ebnf);
    let faults = Some(faults_as_ebnf(&as_ours, source))
        .filter(|&faults| faults > 0)?
        .max(as_said.unwrap_or(0));
    let standards = [Standard::Abnf, Standard::Gbnf, Standard::W3c, Standard::Iso].into_iter();
    let readings = standards
        .map(|standard| (standard, read_as(source, file, known, Notation::Published(standard))));
    let fitting = readings.filter(|(standard, lexed)| is_plausible(*standard, lexed, source));
    let (standard, best) = fitting.min_by_key(|(_, lexed)| lexed.diagnostics.len())?;
    // One slip in a file that names its notation is best shown as it is.
    (faults > 3 * best.diagnostics.len() + usize::from(as_said.is_some())).then_some(standard)
}

fn read_as(source: &Source, file: FileId, known: &Heads, notation: Notation) -> Lexed {
    let mut modes = Modes::default();
    modes.set_spacing(Spacing::None);
    let (parts, mut lexed) =
        lex(source, file, LexOptions { modes, known, instead: Some(notation) });
    lexed.entries.extend(parts.into_iter().filter_map(|part| match part {
        Part::Rule(entry) => Some(entry),
        Part::Include(_) => None,
    }));
    lexed.heads = Heads::of(&lexed.entries);
    lexed
}

/// Misreads count too.
fn faults_as_ebnf(lexed: &Lexed, source: &Source) -> usize {
    let mut faults = lexed.diagnostics.clone();
    for rule in lexed.raw_rules() {
        parse_rule(rule, &lexed.heads, source, &mut faults);
    }
    lint::tokens(lexed, source, &mut faults);
    lines_with(faults.iter(), source)
}

fn lines_with<'a>(faults: impl Iterator<Item = &'a Diagnostic>, source: &Source) -> usize {
    HashSet::<usize>::from_iter(faults.map(|fault| source.line_number(fault.span.start))).len()
}

/// Prose without quotes would pass for names, and most rules pass for GBNF or for ISO without their
/// ends.
fn is_plausible(standard: Standard, lexed: &Lexed, source: &Source) -> bool {
    let defined: HashSet<String> = lexed.heads.names().map(str::to_ascii_uppercase).collect();
    let is_core = |name: &str| standard == Standard::Abnf && is_core_rule(name);
    let used: HashSet<String> = lexed
        .entries
        .iter()
        .flat_map(|entry| entry.uses(&lexed.heads))
        .map(str::to_ascii_uppercase)
        .collect();
    let undefined = used.iter().filter(|name| !defined.contains(*name) && !is_core(name)).count();
    let ended = lexed
        .entries
        .iter()
        .filter(|entry| source.slice(entry.span()).ends_with([';', '.']))
        .count();
    let has_its_marks = match standard {
        Standard::Abnf | Standard::W3c | Standard::Antlr => true,
        Standard::Iso => 2 * ended > lexed.entries.len(),
        Standard::Gbnf => defined.contains("ROOT"),
    };
    has_its_marks && !lexed.entries.is_empty() && 2 * undefined <= used.len()
}

#[cfg(test)]
mod tests {
    use crate::compiler::syntax::fixture::errors;

    /// The notation that the only error offers first.
    fn offered(text: &str) -> Option<String> {
        let [error] = &errors(text)[..] else { return None };
        let line = error.lines().find_map(|line| line.trim().strip_prefix("%notation "));
        line.filter(|_| error.contains("looks like")).map(str::to_owned)
    }

    #[test]
    fn each_notation_is_known_with_or_without_a_wrong_directive() {
        let files = [
            ("abnf", "list = item *(\",\" item)\nitem = 1*DIGIT / \"x\" ; two kinds\nsign = \"+\" / \"-\"\nlist =/ [sign]"),
            ("w3c", "[1] list ::= item (',' item)*\n[2] item ::= [^#x2C]+ | '\\'"),
            ("iso", "list = item, {\",\", item};\nitem = \"0\" | \"x\", list;"),
            ("iso", "list = item {\",\" item} .\nitem = \"0\" … \"9\" ."),
            ("gbnf", "root ::= ws (\"a\" ws)*\nws ::= | \" \"\nend ::= \"\\U0001F980\""),
        ];
        for (notation, text) in files {
            for directives in ["", "%notation ebnf\n%spacing none\n"] {
                assert_eq!(
                    offered(&format!("{directives}{text}")).as_deref(),
                    Some(notation),
                    "{directives}{text}"
                );
            }
        }
    }

    #[test]
    fn our_own_notations_with_mistakes_are_not_taken_for_another() {
        let ebnf = "%notation ebnf\n%spacing none\n";
        let texts = [
            "<s> ::= hello, world [again];",
            "s = \"a\" {\"b\"};",
            &format!("{ebnf}s = \"a\", \"b\";"),
            &format!("{ebnf}s = (\"a\"\nt = \"b\")"),
        ];
        for text in texts {
            assert!(errors(text).iter().all(|error| !error.contains("looks like")), "{text}");
        }
    }
}
