//! The rules of a grammar before ours are parsed, which needs the names of them all.

use super::token::{Kind, RawRule, Token};
use crate::compiler::graph::Graph;
use crate::compiler::syntax::diagnostic::Diagnostic;
use crate::compiler::syntax::modes::{Modes, Standard};
use crate::compiler::syntax::published::Published;
use crate::compiler::syntax::source::Span;
use crate::compiler::syntax::tree::{Item, ItemKind, Name, Settings};
use indexmap::IndexMap;

pub struct Lexed {
    pub entries: Vec<Entry>,
    pub heads: Heads,
    pub settings: Settings,
    pub diagnostics: Vec<Diagnostic>,
    /// Whether every included file could be read.
    pub is_whole: bool,
}

pub enum Entry {
    Raw(RawRule),
    Published(Published),
}

impl Lexed {
    pub fn raw_rules(&self) -> impl Iterator<Item = &RawRule> + Clone {
        self.entries.iter().filter_map(|entry| match entry {
            Entry::Raw(rule) => Some(rule),
            Entry::Published(_) => None,
        })
    }

    /// Each use of a defined name: the places in `heads` of the user and of the used.
    pub fn uses(&self) -> Vec<(usize, usize)> {
        let mut uses = Vec::new();
        let places = &self.heads.0;
        for entry in &self.entries {
            let user = places.get_index_of(&entry.head().text);
            let names = entry.uses(&self.heads);
            uses.extend(names.into_iter().filter_map(|name| user.zip(places.get_index_of(name))));
        }
        uses
    }

    pub fn graph(&self) -> Graph {
        Graph::new(self.heads.0.len(), self.uses())
    }

    /// Keeps the rules whose places in `heads` are wanted.
    pub fn retain(&mut self, is_wanted: impl Fn(usize) -> bool) {
        self.entries
            .retain(|entry| self.heads.0.get_index_of(&entry.head().text).is_some_and(&is_wanted));
        self.heads = Heads::of(&self.entries);
    }
}

impl Entry {
    pub fn head(&self) -> &Name {
        match self {
            Entry::Raw(rule) => &rule.head,
            Entry::Published(published) => &published.rule.head,
        }
    }

    pub fn span(&self) -> Span {
        match self {
            Entry::Raw(rule) => rule.span(),
            Entry::Published(published) => published.rule.span,
        }
    }

    pub fn modes(&self) -> Modes {
        match self {
            Entry::Raw(rule) => rule.modes,
            Entry::Published(published) => published.modes,
        }
    }

    pub fn modes_mut(&mut self) -> &mut Modes {
        match self {
            Entry::Raw(rule) => &mut rule.modes,
            Entry::Published(published) => &mut published.modes,
        }
    }

    pub fn standard(&self) -> Option<Standard> {
        match self {
            Entry::Raw(_) => None,
            Entry::Published(published) => Some(published.standard),
        }
    }

    pub fn adds(&self) -> bool {
        matches!(self, Entry::Published(Published { adds: true, .. }))
    }

    /// Whether its whole body is.
    pub fn is_prose(&self) -> bool {
        let Entry::Published(Published { rule, adds: false, .. }) = self else { return false };
        matches!(&rule.alternatives[..], [only] if matches!(only.items[..], [Item { kind: ItemKind::Prose(_), .. }]))
    }

    /// The words of each piece of prose in it.
    pub fn prose(&self) -> impl Iterator<Item = &str> {
        let items = match self {
            Entry::Raw(_) => None,
            Entry::Published(published) => Some(published.rule.items()),
        };
        items.into_iter().flatten().filter_map(|item| match &item.kind {
            ItemKind::Prose(text) => Some(&text[..]),
            _ => None,
        })
    }

    /// The names that it refers to, defined or not.
    pub fn uses<'a>(&'a self, heads: &Heads) -> Vec<&'a str> {
        match self {
            Entry::Raw(rule) => rule.input().filter_map(|token| heads.reference(token)).collect(),
            Entry::Published(published) => published.rule.items().filter_map(Item::name).collect(),
        }
    }

    /// Its head, and all that can only be meant as a name.
    pub fn for_each_name(&mut self, visit: &mut impl FnMut(&mut String)) {
        match self {
            Entry::Raw(rule) => {
                visit(&mut rule.head.text);
                for token in rule.tokens.iter_mut().filter(|token| !token.in_output) {
                    match &mut token.kind {
                        Kind::Name(name) => visit(name),
                        Kind::Word(word) if rule.modes.is_ebnf() => visit(word),
                        _ => {}
                    }
                }
            }
            Entry::Published(Published { rule, .. }) => {
                visit(&mut rule.head.text);
                rule.for_each_item(&mut |item| {
                    if let ItemKind::Reference(name) | ItemKind::Prose(name) = &mut item.kind {
                        visit(name)
                    }
                });
            }
        }
    }
}

/// The defined names in order.
#[derive(Default)]
pub struct Heads(pub IndexMap<String, Head>);

pub struct Head {
    /// Whether it is ever without its angle brackets.
    is_bare: bool,
    first: Span,
}

impl Heads {
    pub fn of(entries: &[Entry]) -> Heads {
        let mut heads = IndexMap::new();
        for entry in entries {
            let head = Head { is_bare: false, first: entry.head().span };
            heads.entry(entry.head().text.clone()).or_insert(head).is_bare |= match entry {
                Entry::Raw(rule) => rule.has_bare_head,
                Entry::Published(published) => !published.rule.head.text.contains(' '),
            };
        }
        Heads(heads)
    }

    pub fn is_bare(&self, word: &str) -> bool {
        self.0.get(word).is_some_and(|head| head.is_bare)
    }

    pub fn is_defined_outside(&self, word: &str, file: Span) -> bool {
        self.0.get(word).is_some_and(|head| !(file.start..file.end).contains(&head.first.start))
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
