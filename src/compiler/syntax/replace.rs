//! `%replace`: a file's own rules for a symbol stand in place of those that it includes.

use super::bnf::{Entry, Lexed};
use super::diagnostic::{Diagnostic, Parsed};
use super::modes::Standard;
use super::source::{FileId, Source};
use super::tree::Name;

/// `lexed` holds `file` and all that it includes.
pub fn apply(lexed: &mut Lexed, file: FileId, source: &Source) {
    let mut names = std::mem::take(&mut lexed.settings.replaced);
    let mut seen = std::collections::HashSet::new();
    names.retain(|name| seen.insert(name.text.clone()));
    for name in names {
        let fault = replace(lexed, &name, |entry| source.file_at(entry.span().start) == file).err();
        lexed.diagnostics.extend(fault);
    }
}

fn replace(lexed: &mut Lexed, name: &Name, is_own: impl Fn(&Entry) -> bool) -> Parsed<()> {
    let is_abnf = |entry: &Entry| entry.standard() == Some(Standard::Abnf);
    let defines = |entry: &Entry| {
        let head = &entry.head().text;
        *head == name.text || is_abnf(entry) && head.eq_ignore_ascii_case(&name.text)
    };
    let fault = |what: &str| Diagnostic::error(name.span, format!("{what} `<{}>`", name.text));
    let Some(first) = lexed.entries.iter().find(|entry| !is_own(entry) && defines(entry)) else {
        let included = lexed.entries.iter().filter(|entry| !is_own(entry));
        let known = included.map(|entry| &entry.head().text[..]);
        let error = fault("no file that this one includes defines");
        return Err(error.suggest(&name.text, known, |name| format!("<{name}>")));
    };
    let old_spelling = first.head().text.clone();
    // A file in between may have added to the symbol, by the name that it has there.
    let defines = |entry: &Entry| defines(entry) || entry.head().text == old_spelling;
    if !lexed.entries.iter().any(|entry| is_own(entry) && defines(entry)) {
        return Err(fault("this file has no rule for").help("write the new rule in this file"));
    }

    // The new rules go where the first old one was, which may be the start of the grammar.
    let mut own = Vec::new();
    let mut place = None;
    for entry in std::mem::take(&mut lexed.entries) {
        if !defines(&entry) {
            lexed.entries.push(entry);
        } else if is_own(&entry) {
            own.push(entry);
        } else {
            place.get_or_insert(lexed.entries.len());
            // A rule that cannot be read is one good reason to replace it.
            let span = entry.span();
            lexed.diagnostics.retain(|one| !(span.start..=span.end).contains(&one.span.start));
        }
    }
    let place = place.unwrap_or_default();
    lexed.entries.splice(place..place, own);

    // An ABNF name may be spelt in any case, and must not fall back on a core rule.
    let respell = |spelling: &mut String, in_abnf: bool| {
        if *spelling == old_spelling || in_abnf && spelling.eq_ignore_ascii_case(&name.text) {
            spelling.clone_from(&name.text);
        }
    };
    for entry in &mut lexed.entries {
        let in_abnf = is_abnf(entry);
        entry.for_each_name(&mut |spelling| respell(spelling, in_abnf));
    }
    lexed.settings.names_mut().for_each(|named| respell(&mut named.text, false));
    Ok(())
}
