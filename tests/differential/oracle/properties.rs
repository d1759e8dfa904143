//! What can be said of a symbol or an item without looking at a text.

use super::settle;
use crate::model::{Alternative, Grammar, Item, SymbolId};
use std::collections::BTreeSet;

#[derive(Clone, Default, PartialEq)]
pub struct Traits {
    pub finishes: bool,
    /// It can be empty, or nothing but gaps.
    pub nullable: bool,
    /// It reaches a `=>`.
    pub translates: bool,
    /// Its own text, not a gap, can start with a blank, and end with one.
    pub starts_blank: bool,
    pub ends_blank: bool,
    pub reaches: BTreeSet<SymbolId>,
    /// The symbols that it can derive with no text around them.
    pub derives_just: BTreeSet<SymbolId>,
}

impl Traits {
    fn empty() -> Traits {
        Traits { finishes: true, nullable: true, ..Traits::default() }
    }

    fn or(self, other: Traits) -> Traits {
        Traits {
            finishes: self.finishes || other.finishes,
            nullable: self.nullable || other.nullable,
            translates: self.translates || other.translates,
            starts_blank: self.starts_blank || other.starts_blank,
            ends_blank: self.ends_blank || other.ends_blank,
            reaches: &self.reaches | &other.reaches,
            derives_just: &self.derives_just | &other.derives_just,
        }
    }

    fn then(self, next: Traits) -> Traits {
        let first_alone = self.derives_just.iter().filter(|_| next.nullable);
        let next_alone = next.derives_just.iter().filter(|_| self.nullable);
        Traits {
            finishes: self.finishes && next.finishes,
            nullable: self.nullable && next.nullable,
            translates: self.translates || next.translates,
            starts_blank: self.starts_blank || self.nullable && next.starts_blank,
            ends_blank: next.ends_blank || next.nullable && self.ends_blank,
            reaches: &self.reaches | &next.reaches,
            derives_just: first_alone.chain(next_alone).copied().collect(),
        }
    }
}

pub struct Properties<'a> {
    grammar: &'a Grammar,
    symbols: Vec<Traits>,
}

impl<'a> Properties<'a> {
    pub fn of(grammar: &'a Grammar) -> Self {
        let symbols = settle(vec![Traits::default(); grammar.symbols.len()], |symbols| {
            let known = Properties { grammar, symbols: symbols.clone() };
            grammar.symbol_ids().map(|symbol| known.choice(grammar.alternatives(symbol))).collect()
        });
        Properties { grammar, symbols }
    }

    pub fn every_symbol_finishes(&self) -> bool {
        self.symbols.iter().all(|traits| traits.finishes)
    }

    pub fn has_circular_translation(&self) -> bool {
        let mut symbols = self.grammar.symbol_ids();
        symbols.any(|symbol| self.symbols[symbol].translates && self.is_circular(symbol))
    }

    /// Whether an expansion of `symbol` can grow without end and still write nothing.
    pub fn can_grow_silently(&self, symbol: SymbolId) -> bool {
        let mut reached = self.reached_from(symbol).into_iter();
        reached.any(|symbol| self.symbols[symbol].nullable && self.is_circular(symbol))
    }

    /// `symbol` and all that it uses.
    pub fn reached_from(&self, symbol: SymbolId) -> BTreeSet<SymbolId> {
        self.item(&Item::Symbol(symbol)).reaches
    }

    pub fn symbol(&self, symbol: SymbolId) -> &Traits {
        &self.symbols[symbol]
    }

    fn is_circular(&self, symbol: SymbolId) -> bool {
        self.symbols[symbol].derives_just.contains(&symbol)
    }

    fn choice<'b>(&self, alternatives: impl IntoIterator<Item = &'b Alternative>) -> Traits {
        let sequence = |alternative: &Alternative| {
            let start = Traits { translates: alternative.output.is_some(), ..Traits::empty() };
            alternative.items.iter().map(|item| self.item(item)).fold(start, Traits::then)
        };
        alternatives.into_iter().map(sequence).fold(Traits::default(), Traits::or)
    }

    pub fn item(&self, item: &Item) -> Traits {
        match item {
            Item::Blank(_) => Traits::empty(),
            Item::Text(text, _) => Traits {
                nullable: text.is_empty(),
                starts_blank: text.starts_with(self.grammar.blanks()),
                ends_blank: text.ends_with(self.grammar.blanks()),
                ..Traits::empty()
            },
            Item::Class(class) => {
                let blank = self.grammar.blanks().iter().any(|&blank| class.matches(blank, false));
                let solid = Traits { finishes: true, ..Traits::default() };
                Traits { starts_blank: blank, ends_blank: blank, ..solid }
            }
            &Item::Symbol(symbol) => {
                let mut traits = self.symbols[symbol].clone();
                traits.reaches.insert(symbol);
                traits.derives_just.insert(symbol);
                traits
            }
            Item::Group(alternatives) => self.choice(alternatives),
            Item::Exclusion(exclusion) => {
                let kept = self.item(&exclusion.kept);
                Traits {
                    nullable: kept.nullable && !self.item(&exclusion.removed).nullable,
                    ..kept
                }
            }
            Item::Repeat(repeat) => {
                let turn = self.item(&repeat.item);
                match repeat.min {
                    0 => turn.or(Traits::empty()),
                    1 => turn,
                    _ => turn.clone().then(turn),
                }
            }
        }
    }
}
