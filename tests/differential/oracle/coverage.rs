//! Which alternatives the derivations of some texts use.

use super::chart::Chart;
use super::places::{Place, Places};
use super::properties::Properties;
use crate::model::{Alternative, Grammar, Item, Repeat, SymbolId};
use std::collections::HashSet;

/// How many alternatives that `symbol` reaches, those of groups included, are in
/// no derivation of any of `texts`.
pub fn unused_alternatives(grammar: &Grammar, symbol: SymbolId, texts: &[String]) -> usize {
    let reached = Properties::of(grammar).reached_from(symbol);
    let mut unused = HashSet::new();
    for alternative in reached.into_iter().flat_map(|symbol| grammar.alternatives(symbol)) {
        insert_with_nested(alternative, &mut unused);
    }
    // Short texts are far cheaper, and may leave the long ones little to find.
    let mut texts = Vec::from_iter(texts);
    texts.sort_by_key(|text| text.len());
    for text in texts {
        let chart = &Chart::new(grammar, text);
        let mut walk = Walk { chart, unused: &mut unused, visited: HashSet::new() };
        walk.sequence(&chart.whole(symbol), Place::at(0), chart.end());
    }
    unused.len()
}

fn insert_with_nested(alternative: &Alternative, all: &mut HashSet<*const Alternative>) {
    all.insert(alternative);
    for mut item in &alternative.items {
        while let Item::Repeat(repeat) = item {
            item = &repeat.item;
        }
        if let Item::Group(alternatives) = item {
            alternatives.iter().for_each(|alternative| insert_with_nested(alternative, all));
        }
    }
}

/// A visit to every derivation of one text.
struct Walk<'a> {
    chart: &'a Chart<'a>,
    unused: &'a mut HashSet<*const Alternative>,
    visited: HashSet<(*const Alternative, Place, Place)>,
}

impl Walk<'_> {
    fn alternative(&mut self, alternative: &Alternative, start: Place, end: Place) {
        if self.visited.insert((alternative, start, end))
            && self.chart.spans(&alternative.items, start, end)
        {
            self.unused.remove(&std::ptr::from_ref(alternative));
            self.sequence(&alternative.items, start, end);
        }
    }

    fn sequence(&mut self, items: &[Item], start: Place, end: Place) {
        let chart = self.chart;
        let mut from = Places::of(start);
        for (index, item) in items.iter().enumerate() {
            self.item_before(item, from, |cut| chart.spans(&items[index + 1..], cut, end));
            from = chart.item(item, from);
        }
    }

    fn turns(&mut self, repeat: &Repeat, start: Place, end: Place) {
        let chart = self.chart;
        let mut from = Places::of(start);
        // A further turn could only be one more empty one.
        let enough = repeat.min + 2 + end.at - start.at;
        for taken in 0..repeat.max.unwrap_or(enough) {
            from = chart.blank(repeat.spacing_after(taken), from);
            let rest_fits = |cut| chart.turns(repeat, taken + 1, Places::of(cut)).has(end);
            self.item_before(&repeat.item, from, rest_fits);
            from = chart.item(&repeat.item, from);
        }
    }

    /// Visits each span of `item` that starts in `from` and after which the rest fits.
    fn item_before(&mut self, item: &Item, from: Places, rest_fits: impl Fn(Place) -> bool) {
        for end in self.chart.item(item, from).iter().filter(|&end| rest_fits(end)) {
            for start in from.iter() {
                if !self.unused.is_empty() && self.chart.item(item, Places::of(start)).has(end) {
                    self.item(item, start, end);
                }
            }
        }
    }

    fn item(&mut self, item: &Item, start: Place, end: Place) {
        let grammar = self.chart.grammar;
        let visit = |alternative| self.alternative(alternative, start, end);
        match item {
            Item::Symbol(symbol) => grammar.alternatives(*symbol).for_each(visit),
            Item::Group(alternatives) => alternatives.iter().for_each(visit),
            Item::Repeat(repeat) => self.turns(repeat, start, end),
            Item::Text(..) | Item::Blank(_) | Item::Class(_) | Item::Exclusion(_) => {}
        }
    }
}
