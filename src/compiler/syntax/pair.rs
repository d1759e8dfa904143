//! What pest matched, placed in the source.

use super::diagnostic::{is_invisible, Diagnostic};
use super::source::{Source, Span};
use pest::error::Error;
use pest::iterators::Pair as PestPair;
use pest::{Parser, RuleType};

/// Something that pest matched in the text from `offset` on.
pub struct Pair<'a, R> {
    pair: PestPair<'a, R>,
    source: &'a Source,
    offset: usize,
}

impl<'a, R: RuleType> Pair<'a, R> {
    /// What `rule` matches at the start of `span`.
    pub fn all<P: Parser<R>>(
        source: &'a Source,
        span: Span,
        rule: R,
    ) -> impl Iterator<Item = Self> + use<'a, R, P> {
        Pair::try_all::<P>(source, span, rule).into_iter().flatten()
    }

    /// As `all`, for a rule that can fail.
    pub fn try_all<P: Parser<R>>(
        source: &'a Source,
        span: Span,
        rule: R,
    ) -> Result<impl Iterator<Item = Self> + use<'a, R, P>, Box<Error<R>>> {
        let pairs = P::parse(rule, source.slice(span))?;
        Ok(pairs.map(move |pair| Pair { pair, source, offset: span.start }))
    }

    pub fn rule(&self) -> R {
        self.pair.as_rule()
    }

    pub fn text(&self) -> &'a str {
        self.pair.as_str()
    }

    pub fn span(&self) -> Span {
        let span = self.pair.as_span();
        Span::from(self.offset + span.start()..self.offset + span.end())
    }

    /// The whole line in which it starts.
    pub fn line(&self) -> &'a str {
        self.source.slice(self.source.line_around(self.span().start))
    }

    /// The text of the source from the end of one span to the start of another.
    pub fn between(&self, one: Span, other: Span) -> &'a str {
        self.source.slice(Span::from(one.end..other.start))
    }

    pub fn parts(&self) -> impl Iterator<Item = Self> + use<'a, R> {
        let Pair { source, offset, .. } = *self;
        self.pair.clone().into_inner().map(move |pair| Pair { pair, source, offset })
    }

    pub fn has(&self, rule: R) -> bool {
        self.parts().any(|part| part.rule() == rule)
    }

    pub fn has_below(&self, rule: R) -> bool {
        self.pair.clone().into_inner().flatten().any(|pair| pair.as_rule() == rule)
    }

    /// Its runs of characters that are not blanks.
    pub fn words(&self) -> impl Iterator<Item = (&'a str, Span)> + use<'a, R> {
        let mut at = self.span().start;
        let words = self.text().split_inclusive(char::is_whitespace).map(move |part| {
            let word = part.trim_end();
            let start = at;
            at += part.len();
            (word, Span::from(start..start + word.len()))
        });
        words.filter(|(word, _)| !word.is_empty())
    }

    /// As a name: without its brackets, and with each run of blanks as one space.
    pub fn name(&self) -> String {
        let text = self.text();
        let inner = text.strip_prefix('<').and_then(|text| text.strip_suffix('>')).unwrap_or(text);
        Vec::from_iter(inner.split(is_blank).filter(|part| !part.is_empty())).join(" ")
    }
}

pub fn is_blank(character: char) -> bool {
    character.is_whitespace() && !is_invisible(character) || character == '\x0c'
}

/// Refuses the characters that a word processor slips in.
pub fn odd_character(character: char, span: Span) -> Option<Diagnostic> {
    match character {
        '“' | '”' | '„' | '‘' | '’' => Some(
            Diagnostic::error(span, format!("`{character}` is a curly quote, as a word processor types it"))
                .help("quote with straight `\"` or `'`; a curly quote that is meant as text goes inside them"),
        ),
        _ if is_invisible(character) => Some(
            Diagnostic::error(span, format!("invisible character U+{:04X}", u32::from(character)))
                .help(format!("delete it, or write `\"{}\"` if it is meant", character.escape_unicode())),
        ),
        _ => None,
    }
}
