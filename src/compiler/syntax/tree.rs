//! The syntax tree: a file as it was written, with spans.

use super::diagnostic::{Diagnostic, Parsed};
use super::ends::Ends;
pub use super::source::Name;
use super::source::Span;
use super::vocabulary::Vocabulary;
use super::warning::Warning;
use crate::format::Policy;
use regex_syntax::hir::{ClassUnicode, ClassUnicodeRange};
use std::collections::HashSet;

/// How deep brackets may nest, and how many operators may follow one item. Later
/// stages recurse over the tree, and this keeps them shallow.
pub const DEEPEST: usize = 64;
pub const MOST_OPERATORS: usize = 4;

pub struct File {
    pub settings: Settings,
    pub rules: Vec<Rule>,
    /// The one that a rule added to the first file must have.
    pub separator: String,
    /// The names that rules in ISO's notation use. Wirth's style has keywords among them.
    pub iso_names: HashSet<String>,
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
    pub soft: Vec<Keyword>,
    pub kept_case: Vec<Keyword>,
    pub shortest: Vec<Name>,
    pub skips: Vec<Name>,
    pub longest_match: bool,
    pub split: Vec<Keyword>,
    pub blanks: Option<Keyword>,
    /// From the one that binds least.
    pub levels: Vec<Level>,
    pub nearest: Vec<Keyword>,
    /// The rules that these reach already have `Spacing::None`.
    pub tokens: Vec<Name>,
    pub leaves: Vec<Name>,
    pub hidden: Vec<Name>,
    pub scopes: Vec<Name>,
    pub is_typed: bool,
    pub descriptions: Vec<Description>,
    /// If there are rules in ANTLR's notation.
    pub vocabulary: Option<Vocabulary>,
    /// These hold only for their own file, and are gone once that has been read.
    pub replaced: Vec<Name>,
    pub allowed: Vec<(Warning, Span)>,
}

impl Settings {
    pub fn names(&self) -> impl Iterator<Item = &Name> {
        let Settings {
            start,
            stop,
            capitalized,
            reserved,
            shortest,
            skips,
            tokens,
            leaves,
            hidden,
            scopes,
            levels,
            descriptions,
            ..
        } = self;
        let lists = [capitalized, reserved, shortest, skips, tokens, leaves, hidden, scopes];
        let described = descriptions.iter().flat_map(|it| &it.symbols);
        let operators = levels.iter().flat_map(|level| &level.symbols).chain(described);
        start.iter().chain(stop).chain(lists.into_iter().flatten()).chain(operators)
    }

    pub fn names_mut(&mut self) -> impl Iterator<Item = &mut Name> {
        let Settings {
            start,
            stop,
            capitalized,
            reserved,
            shortest,
            skips,
            tokens,
            leaves,
            hidden,
            scopes,
            levels,
            descriptions,
            ..
        } = self;
        let lists = [capitalized, reserved, shortest, skips, tokens, leaves, hidden, scopes];
        let described = descriptions.iter_mut().flat_map(|it| &mut it.symbols);
        let operators = levels.iter_mut().flat_map(|level| &mut level.symbols).chain(described);
        start.iter_mut().chain(stop).chain(lists.into_iter().flatten()).chain(operators)
    }

    /// Where only one value can hold, it is the including file's.
    pub fn add_included(&mut self, inner: Settings) {
        fn or<T>(outer: &mut Option<T>, inner: Option<T>) {
            *outer = outer.take().or(inner);
        }
        or(&mut self.start, inner.start);
        or(&mut self.stop, inner.stop);
        or(&mut self.policy, inner.policy);
        or(&mut self.framing.first_line, inner.framing.first_line);
        or(&mut self.framing.header, inner.framing.header);
        or(&mut self.framing.footer, inner.framing.footer);
        or(&mut self.framing.prefix, inner.framing.prefix);
        or(&mut self.framing.otherwise, inner.framing.otherwise);
        or(&mut self.blanks, inner.blanks);
        self.longest_match |= inner.longest_match;
        self.split.extend(inner.split);
        self.levels.splice(..0, inner.levels);
        self.nearest.extend(inner.nearest);
        self.ignore_case |= inner.ignore_case;
        self.ignore_keyword_case |= inner.ignore_keyword_case;
        self.capitalized.extend(inner.capitalized);
        self.reserved.extend(inner.reserved);
        self.soft.extend(inner.soft);
        self.kept_case.extend(inner.kept_case);
        self.shortest.extend(inner.shortest);
        self.skips.extend(inner.skips);
        self.tokens.extend(inner.tokens);
        self.leaves.extend(inner.leaves);
        self.hidden.extend(inner.hidden);
        self.scopes.extend(inner.scopes);
        self.is_typed |= inner.is_typed;
        self.descriptions.extend(inner.descriptions);
        self.allowed.extend(inner.allowed);
        Vocabulary::join(&mut self.vocabulary, inner.vocabulary);
    }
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

/// A keyword as a directive quotes it.
pub struct Keyword {
    pub text: String,
    pub span: Span,
}

/// One line of `%describe`.
pub struct Description {
    pub phrase: String,
    pub keywords: Vec<Keyword>,
    pub symbols: Vec<Name>,
}

/// One line of `%left`, `%right` or `%unary`.
pub struct Level {
    pub fixity: Fixity,
    pub keywords: Vec<Keyword>,
    pub symbols: Vec<Name>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fixity {
    Left,
    Right,
    Unary,
}

pub struct Rule {
    pub head: Name,
    pub span: Span,
    pub spacing: Spacing,
    /// Empty only if the rule has a syntax error.
    pub alternatives: Vec<Alternative>,
}

impl Rule {
    /// At any depth, each before those inside it.
    pub fn items(&self) -> impl Iterator<Item = &Item> {
        fn of(alternatives: &[Alternative]) -> impl Iterator<Item = &Item> {
            alternatives.iter().flat_map(|alternative| &alternative.items).rev()
        }
        let mut waiting = Vec::from_iter(of(&self.alternatives));
        std::iter::from_fn(move || {
            let item = waiting.pop()?;
            match &item.kind {
                ItemKind::Group(alternatives) => waiting.extend(of(alternatives)),
                ItemKind::Repeat(inner, _) => waiting.push(inner),
                ItemKind::Exclusion(kept, removed) => {
                    waiting.extend(removed.iter().rev().chain([&**kept]))
                }
                _ => {}
            }
            Some(item)
        })
    }

    /// Its own alternatives, and then those of each group in it.
    pub fn choices(&self) -> impl Iterator<Item = &[Alternative]> {
        let groups = self.items().filter_map(|item| match &item.kind {
            ItemKind::Group(alternatives) => Some(&alternatives[..]),
            _ => None,
        });
        std::iter::once(&self.alternatives[..]).chain(groups)
    }

    /// In the order of `items`.
    pub fn for_each_item(&mut self, visit: &mut impl FnMut(&mut Item)) {
        let items = self.alternatives.iter_mut().flat_map(|alternative| &mut alternative.items);
        items.for_each(|item| item.for_each(visit));
    }
}

pub struct Alternative {
    pub items: Vec<Item>,
    pub output: Option<Vec<OutputItem>>,
    pub weight: u32,
    /// ANTLR's `<assoc=right>`.
    pub is_right_associative: bool,
    /// `@Name`.
    pub name: Option<Name>,
    pub span: Span,
}

impl Alternative {
    pub fn of(items: Vec<Item>, span: Span) -> Alternative {
        Alternative {
            items,
            output: None,
            weight: 1,
            is_right_associative: false,
            name: None,
            span,
        }
    }
}

pub struct Item {
    pub kind: ItemKind,
    pub span: Span,
    pub after_blank: bool,
    pub label: Option<Name>,
    pub binding: Binding,
    /// For a repeat whose count names a value. Its own count is then that of `*`.
    pub ends: Option<Box<Ends<String>>>,
}

/// What the label of an item does with its text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Binding {
    /// There is no label, or it was written further out.
    Nothing,
    /// `name:item`
    Value,
    /// `names+:item`
    Member,
}

impl Item {
    /// In the published notations, items that touch are not glued.
    pub fn of(kind: ItemKind, span: Span) -> Item {
        Item { kind, span, after_blank: true, label: None, binding: Binding::Nothing, ends: None }
    }

    pub fn name(&self) -> Option<&str> {
        match &self.kind {
            ItemKind::Reference(name) => Some(name),
            _ => None,
        }
    }

    pub fn text(&self) -> Option<&str> {
        match &self.kind {
            ItemKind::Text(text) | ItemKind::Caseless(text) => Some(text),
            _ => None,
        }
    }

    pub fn character(&self) -> Option<char> {
        self.text()?.parse().ok()
    }

    fn for_each(&mut self, visit: &mut impl FnMut(&mut Item)) {
        visit(self);
        match &mut self.kind {
            ItemKind::Group(alternatives) => {
                let items = alternatives.iter_mut().flat_map(|alternative| &mut alternative.items);
                items.for_each(|item| item.for_each(visit))
            }
            ItemKind::Repeat(inner, _) => inner.for_each(visit),
            ItemKind::Exclusion(kept, removed) => {
                std::iter::once(&mut **kept).chain(removed).for_each(|item| item.for_each(visit))
            }
            _ => {}
        }
    }
}

pub enum ItemKind {
    Text(String),
    /// Text whose ASCII letters match in either case, and in ANTLR's notation the others too.
    Caseless(String),
    Reference(String),
    /// `$name`
    Value(String),
    /// Only a grammar with errors still has any after parsing.
    Prose(String),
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

impl Class {
    pub fn any() -> Class {
        Class { members: ClassUnicode::empty(), negated: true }
    }

    pub fn matched(&self) -> ClassUnicode {
        match self.negated {
            true => complement(&self.members),
            false => self.members.clone(),
        }
    }

    pub fn between(first: char, last: char) -> Class {
        Class { members: ClassUnicode::new([ClassUnicodeRange::new(first, last)]), negated: false }
    }
}

/// Every character that is not in `class`. `ClassUnicode::negate` will not do: between ranges
/// that meet at the surrogates it finds a range, made of their two ends.
pub fn complement(class: &ClassUnicode) -> ClassUnicode {
    let mut all = Class::between('\0', char::MAX).members;
    all.difference(class);
    all
}

/// The two cases that ANTLR gives a letter. One that would be several characters is the letter.
pub fn lower_and_upper(letter: char) -> [char; 2] {
    let only = |text: String| text.parse().unwrap_or(letter);
    [only(letter.to_lowercase().collect()), only(letter.to_uppercase().collect())]
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Count {
    pub min: u32,
    pub max: Option<u32>,
    /// Whether it prefers fewer turns, as ANTLR's `*?` does.
    pub is_lazy: bool,
    /// Whether its turns cannot all be empty, as in ISO's `{x}-`.
    pub needs_text: bool,
}

impl Count {
    pub const OPTIONAL: Count = Count { max: Some(1), ..Count::ANY };
    pub const ANY: Count = Count { min: 0, max: None, is_lazy: false, needs_text: false };
    pub const SOME: Count = Count { min: 1, ..Count::ANY };

    pub fn checked(min: u32, max: Option<u32>, span: Span) -> Parsed<Count> {
        match max.is_some_and(|max| max < min) {
            true => Err(Diagnostic::error(span, "this count runs backwards")),
            false => Ok(Count { min, max, ..Count::ANY }),
        }
    }

    pub fn can_repeat(self) -> bool {
        self.max.is_none_or(|max| max > 1)
    }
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
