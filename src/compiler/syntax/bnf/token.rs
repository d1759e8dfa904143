//! A rule in one of our notations, as the lexer hands it to the parser.

use crate::compiler::syntax::ends::Ends;
use crate::compiler::syntax::modes::Modes;
use crate::compiler::syntax::source::Span;
use crate::compiler::syntax::tree::{Binding, Class, Count, Name};

pub struct RawRule {
    pub head: Name,
    pub has_bare_head: bool,
    pub separator: Span,
    pub modes: Modes,
    pub tokens: Vec<Token>,
    /// Whether its first token is on a later line than its head.
    pub starts_below: bool,
    /// A line below it that holds only `;`.
    pub lone_semicolon: Option<Span>,
    /// Whether the lexer reported an error in it.
    pub faulty: bool,
    /// The comments in it that start with `#`.
    pub hash_comments: Vec<Span>,
}

impl RawRule {
    pub fn end(&self) -> Span {
        self.tokens.last().map_or(self.separator, |token| token.span)
    }

    pub fn span(&self) -> Span {
        self.head.span.to(self.end())
    }

    /// Its tokens, without those of its outputs.
    pub fn input(&self) -> impl Iterator<Item = &Token> {
        self.tokens.iter().filter(|token| !token.in_output)
    }
}

pub struct Token {
    pub kind: Kind,
    pub span: Span,
    pub after_blank: bool,
    pub in_output: bool,
}

impl Token {
    pub fn is(&self, mark: char) -> bool {
        matches!(self.kind, Kind::Mark(own) if own == mark)
    }

    pub fn word(&self) -> Option<&str> {
        match &self.kind {
            Kind::Word(word) => Some(word),
            _ => None,
        }
    }

    pub fn quoted(&self) -> Option<&str> {
        match &self.kind {
            Kind::Quoted(text) => Some(text),
            _ => None,
        }
    }
}

pub enum Kind {
    Name(String),
    Word(String),
    /// A character that is no part of a word.
    Mark(char),
    Quoted(String),
    Class(Class),
    Count(Count),
    Placeholder(usize),
    Weight(u32),
    /// `left:` or `names+:`
    Label(String, Binding),
    /// `$name`
    Value(String),
    /// `{1,$n}`
    ValueCount(Box<Ends<String>>),
    /// `@Negate`
    AlternativeName(String),
    Bar,
    Arrow,
}
