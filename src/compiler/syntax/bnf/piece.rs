//! The pest parser, and its matches placed in the file.

use crate::compiler::syntax::diagnostic::is_invisible;
use crate::compiler::syntax::source::{Source, Span};
use pest::iterators::Pair;
use pest::Parser;

#[derive(pest_derive::Parser)]
#[grammar = "compiler/syntax/bnf/bnf.pest"]
struct Bnf;

/// Something that pest matched at `offset` in the file.
pub struct Piece<'a> {
    pair: Pair<'a, Rule>,
    offset: usize,
}

impl<'a> Piece<'a> {
    /// What `rule` matches at the start of `span`.
    pub fn at(source: &'a Source, span: Span, rule: Rule) -> Option<Piece<'a>> {
        let pair = Bnf::parse(rule, source.slice(span)).ok()?.next()?;
        Some(Piece { pair, offset: span.start })
    }

    pub fn rule(&self) -> Rule {
        self.pair.as_rule()
    }

    pub fn text(&self) -> &'a str {
        self.pair.as_str()
    }

    pub fn span(&self) -> Span {
        let span = self.pair.as_span();
        Span::from(self.offset + span.start()..self.offset + span.end())
    }

    pub fn parts(&self) -> impl Iterator<Item = Piece<'a>> + use<'a> {
        let offset = self.offset;
        self.pair.clone().into_inner().map(move |pair| Piece { pair, offset })
    }
}

pub fn is_blank(character: char) -> bool {
    character.is_whitespace() && !is_invisible(character) || character == '\x0c'
}
