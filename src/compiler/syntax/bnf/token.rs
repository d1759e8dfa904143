//! What the lexer hands to the parser.

use crate::compiler::syntax::diagnostic::Diagnostic;
use crate::compiler::syntax::source::Span;
use crate::compiler::syntax::tree::{Class, Count, Name, Settings, Spacing};
use indexmap::IndexMap;

pub struct Lexed {
    pub rules: Vec<RawRule>,
    pub heads: Heads,
    pub settings: Settings,
    pub diagnostics: Vec<Diagnostic>,
}

impl Lexed {
    /// Each use of a defined name: the places in `heads` of the user and of the used.
    pub fn uses(&self) -> Vec<(usize, usize)> {
        let mut uses = Vec::new();
        for rule in &self.rules {
            let items = rule.tokens.iter().filter(|token| !token.in_output);
            let names = items.filter_map(|token| self.heads.reference(token));
            let user = self.heads.0.get_index_of(&rule.head.text);
            uses.extend(names.filter_map(|name| user.zip(self.heads.0.get_index_of(name))));
        }
        uses
    }
}

/// The defined names in the order of the file, and whether each is ever a bare head.
#[derive(Default)]
pub struct Heads(pub IndexMap<String, bool>);

impl Heads {
    pub fn is_bare(&self, word: &str) -> bool {
        self.0.get(word) == Some(&true)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// The places of those of `names` that are defined.
    pub fn places<'a>(&'a self, names: &'a [Name]) -> impl Iterator<Item = usize> + 'a {
        names.iter().filter_map(|name| self.0.get_index_of(&name.text))
    }

    /// A defined name as a rule would refer to it.
    pub fn spelling(&self, name: &str) -> String {
        if self.is_bare(name) {
            name.to_owned()
        } else {
            format!("<{name}>")
        }
    }

    /// The name that `token` refers to, defined or not.
    pub fn reference<'a>(&self, token: &'a Token) -> Option<&'a str> {
        match &token.kind {
            Kind::Name(name) => Some(name),
            Kind::Word(word) if self.is_bare(word) => Some(word),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Notation {
    Plain,
    Ebnf,
}

/// The directives in force at a rule. `None` means that the file has not said.
#[derive(Clone, Copy, Default)]
pub struct Modes {
    pub notation: Option<Notation>,
    pub spacing: Option<Spacing>,
}

impl Modes {
    pub fn is_ebnf(self) -> bool {
        self.notation == Some(Notation::Ebnf)
    }
}

pub struct RawRule {
    pub head: Name,
    pub separator: Span,
    pub modes: Modes,
    pub tokens: Vec<Token>,
    /// Whether its first token is on a later line than its head.
    pub starts_below: bool,
    /// A line below it that holds only `;`.
    pub lone_semicolon: Option<Span>,
    /// Whether the lexer reported an error in it.
    pub faulty: bool,
}

pub struct Token {
    pub kind: Kind,
    pub span: Span,
    pub after_blank: bool,
    pub in_output: bool,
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
    Bar,
    Arrow,
}
