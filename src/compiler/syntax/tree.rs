//! The syntax tree: a file as it was written, with spans.

use super::source::Span;
use crate::format::Policy;
use regex_syntax::hir::ClassUnicode;

pub struct File {
    pub settings: Settings,
    pub rules: Vec<Rule>,
}

/// The directives that hold for the whole file.
#[derive(Default)]
pub struct Settings {
    pub start: Option<Name>,
    pub stop: Option<Name>,
    pub framing: Framing,
    pub policy: Option<Policy>,
    pub ignore_case: bool,
    pub ignore_keyword_case: bool,
    pub capitalized: Vec<Name>,
    pub reserved: Vec<Name>,
    pub skips: Vec<Name>,
    /// The rules that these reach already have `Spacing::None`.
    pub tokens: Vec<Name>,
    pub leaves: Vec<Name>,
    pub hidden: Vec<Name>,
}

/// What `translate` reads and prints besides each line and its translation.
#[derive(Clone, Default)]
pub struct Framing {
    pub first_line: Option<FirstLine>,
    pub header: Option<String>,
    pub footer: Option<String>,
    pub prefix: Option<String>,
    pub otherwise: Option<String>,
}

#[derive(Clone, Copy)]
pub enum FirstLine {
    Count,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spacing {
    Words,
    Tokens,
    None,
}

/// A name without its angle brackets.
#[derive(Clone)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

pub struct Rule {
    pub head: Name,
    pub span: Span,
    pub spacing: Spacing,
    /// Empty only if the rule has a syntax error.
    pub alternatives: Vec<Alternative>,
}

pub struct Alternative {
    pub items: Vec<Item>,
    pub output: Option<Vec<OutputItem>>,
    pub weight: u32,
    pub span: Span,
}

pub struct Item {
    pub kind: ItemKind,
    pub span: Span,
    pub after_blank: bool,
}

pub enum ItemKind {
    Text(String),
    Reference(String),
    Class(Class),
    Group(Vec<Alternative>),
    Repeat(Box<Item>, Count),
    /// `a - b - c`: the first item, and the one or more that are taken from it.
    Exclusion(Box<Item>, Vec<Item>),
}

/// `.` is the negation of an empty class.
#[derive(Clone)]
pub struct Class {
    pub members: ClassUnicode,
    pub negated: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Count {
    pub min: u32,
    pub max: Option<u32>,
}

impl Count {
    pub const OPTIONAL: Count = Count { min: 0, max: Some(1) };
    pub const ANY: Count = Count { min: 0, max: None };
    pub const SOME: Count = Count { min: 1, max: None };
}

pub struct OutputItem {
    pub kind: OutputKind,
    pub after_blank: bool,
}

pub enum OutputKind {
    Text(String),
    /// `$n`, counted from 0 and known to be in range.
    Placeholder(usize),
}
