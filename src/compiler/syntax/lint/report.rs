//! Makes warnings that show the mended line.

use crate::compiler::syntax::diagnostic::{shorten, shorten_start, Diagnostic};
use crate::compiler::syntax::source::{Source, Span};
use crate::compiler::syntax::warning::Warning;

pub struct Report<'a> {
    pub source: &'a Source,
    pub diagnostics: &'a mut Vec<Diagnostic>,
}

impl<'a> Report<'a> {
    pub fn text(&self, span: Span) -> &'a str {
        self.source.slice(span)
    }

    pub fn warn(&mut self, name: Warning, span: Span, reading: impl Into<String>, help: String) {
        self.diagnostics.push(Diagnostic::warning(name, span, reading).help(help));
    }

    /// Says how `span` is read, and shows its line with `fix` in its place, for the `meaning`.
    pub fn mend(
        &mut self,
        name: Warning,
        span: Span,
        reading: impl Into<String>,
        meaning: &str,
        fix: &str,
    ) {
        let pause = if meaning.ends_with(" or") { "" } else { "," };
        let help = format!("{meaning}{pause} write:\n{}", self.line_with(span, fix));
        self.warn(name, span, reading, help);
    }

    pub fn line_with(&self, span: Span, fix: &str) -> String {
        let before = self.text((self.source.line_around(span.start).start..span.start).into());
        let after = self.text((span.end..self.source.line_around(span.end).end).into());
        // Brackets around a range were meant as those of the class.
        let (before, after) = match (before.strip_suffix('['), after.strip_prefix(']')) {
            (Some(before), Some(after)) if fix.starts_with('[') => (before, after),
            _ => (before, after),
        };
        format!("{}{fix}{}", shorten_start(before), shorten(after)).trim().to_owned()
    }
}

/// As a member of a class.
pub fn member(character: char) -> String {
    match character {
        '\\' | ']' | '[' | '^' | '-' | '"' | '\'' | '<' => format!("\\{character}"),
        ' '..='~' | '\n' | '\r' | '\t' => character.escape_default().to_string(),
        _ if character.is_alphanumeric() => character.to_string(),
        _ => character.escape_unicode().to_string(),
    }
}

pub fn class_between(low: char, high: char) -> String {
    format!("[{}-{}]", member(low), member(high))
}
