//! Errors and warnings about a grammar, and how they are shown.

use super::source::{Source, Span};
use super::warning::Warning;
use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};

/// More diagnostics than this for one file are counted, not shown.
pub const MOST_SHOWN: usize = 100;
/// Of a long line, this many characters are shown before and after the place.
const CONTEXT: usize = 80;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    /// `None` for an error.
    warning: Option<Warning>,
    pub span: Span,
    pub message: String,
    helps: Vec<String>,
}

pub type Parsed<T> = Result<T, Diagnostic>;

impl Diagnostic {
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Diagnostic { warning: None, span, message: message.into(), helps: Vec::new() }
    }

    pub fn warning(name: Warning, span: Span, message: impl Into<String>) -> Self {
        Diagnostic { warning: Some(name), ..Diagnostic::error(span, message) }
    }

    pub fn severity(&self) -> Severity {
        self.warning.map_or(Severity::Error, |_| Severity::Warning)
    }

    /// `%allow` holds for its file and those that it includes.
    pub fn is_allowed(&self, source: &Source) -> bool {
        let covers = |allow: Span| {
            source
                .includers(source.file_at(self.span.start))
                .any(|file| file == source.file_at(allow.start))
        };
        source.allowed.iter().any(|&(name, allow)| Some(name) == self.warning && covers(allow))
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.helps.push(help.into());
        self
    }

    /// Suggests whichever of `known` is a likely spelling of `word`, shown by `show`.
    pub fn suggest<'a>(
        self,
        word: &str,
        known: impl IntoIterator<Item = &'a str>,
        show: impl Fn(&str) -> String,
    ) -> Self {
        match similar(word, known) {
            Some(name) => self.help(format!("did you mean `{}`?", show(name))),
            None => self,
        }
    }

    fn render(&self, source: &Source) -> String {
        let line = source.line_around(self.span.start);
        let number = source.line_number(self.span.start);
        let before = &source.text[line.start..self.span.start];
        let marked = &source.text[self.span.start..self.span.end.min(line.end)];
        let after = &source.text[self.span.start + marked.len()..line.end];
        let column = before.chars().count() + 1;
        let [before, marked, after] =
            [shorten_start(before), shorten(marked), shorten(after)].map(|part| printable(&part));

        let title = match self.warning {
            None => Level::ERROR.primary_title(printable(&self.message)),
            Some(name) => Level::WARNING.primary_title(printable(&self.message)).id(name.name()),
        };
        let path = source[source.file_at(self.span.start)].path.to_string_lossy();
        let allow = self
            .warning
            .map(|name| format!("if it is meant, `%allow {}` silences this", name.name()));
        let snippet = Snippet::source(format!("{before}{marked}{after}"))
            .line_start(number)
            .annotation(AnnotationKind::Primary.span(before.len()..before.len() + marked.len()));
        let group = title
            .element(Origin::path(printable(&path)).line(number).char_column(column))
            .element(snippet)
            .elements(self.helps.iter().map(|help| Level::HELP.message(printable(help))))
            .elements(allow.map(|note| Level::NOTE.message(note)));
        let rendered = Renderer::plain().term_width(usize::MAX / 2).render(&[group]);
        // The snippet is an excerpt with no path of its own, which leaves an empty heading.
        rendered.lines().filter(|line| line.trim() != ":::").collect::<Vec<_>>().join("\n")
    }
}

/// Each diagnostic as text, in the order of the file.
pub fn render(mut diagnostics: Vec<Diagnostic>, source: &Source) -> Vec<(Severity, String)> {
    diagnostics.retain(|diagnostic| !diagnostic.is_allowed(source));
    // Errors go first, so that a flood of warnings cannot hide them.
    diagnostics.sort_by_key(|diagnostic| diagnostic.severity() == Severity::Warning);
    let hidden = diagnostics.split_off(diagnostics.len().min(MOST_SHOWN));
    diagnostics.sort_by_key(|diagnostic| diagnostic.span);
    let shown =
        diagnostics.iter().map(|diagnostic| (diagnostic.severity(), diagnostic.render(source)));
    let rest = hidden.first().map(|first| {
        let path = source[source.file_at(first.span.start)].path.to_string_lossy();
        (first.severity(), format!("and {} more in {}", hidden.len(), printable(&path)))
    });
    shown.chain(rest).collect()
}

/// The one of `known` that `word` is most likely a misspelling of.
pub fn similar<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let tolerance = (word.chars().count() / 3).max(usize::from(word.len() > 1));
    let near = known
        .into_iter()
        .filter(|name| word.len() <= CONTEXT && name.len().abs_diff(word.len()) <= 4 * tolerance);
    let distances = near.map(|name| (strsim::osa_distance(&word, &name.to_lowercase()), name));
    distances
        .filter(|&(distance, _)| distance <= tolerance)
        .min_by_key(|pair| pair.0)
        .map(|pair| pair.1)
}

pub fn shorten_start(text: &str) -> String {
    match text.char_indices().rev().nth(CONTEXT) {
        Some((cut, _)) => format!("…{}", &text[cut..]),
        None => text.to_owned(),
    }
}

pub fn shorten(text: &str) -> String {
    match text.char_indices().nth(CONTEXT) {
        Some((cut, _)) => format!("{}…", &text[..cut]),
        None => text.to_owned(),
    }
}

/// Spells out the characters that would act on a terminal, an editor or rustc
/// instead of being seen, and those that XML forbids. Line feeds and tabs stay.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if is_invisible(character) || matches!(character, '\u{fffe}' | '\u{ffff}') {
            shown.extend(character.escape_unicode());
        } else {
            shown.push(character);
        }
    }
    shown
}

pub fn is_invisible(character: char) -> bool {
    let is_format = matches!(
        character,
        '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}'
    );
    is_format || character.is_control() && !matches!(character, '\n' | '\t')
}
