//! The derivation that trees and translations share: the earliest alternative wins, and
//! earlier items, gaps among them, take as much as they can.

use super::chart::Chart;
use super::places::{Place, Places};
use crate::model::{Alternative, Item, Repeat, Spacing, SymbolId};
use std::ops::Range;

/// How an item matches a stretch of the text.
pub struct Derivation<'a> {
    pub item: &'a Item,
    /// The stretch includes whatever the item's own gaps took.
    pub start: Place,
    pub end: Place,
    /// Which alternative of a symbol or a group is taken.
    pub alternative: usize,
    /// The items of that alternative, or a repeat's turns, each after its gap.
    pub parts: Vec<Derivation<'a>>,
    /// Whether the rules of precedence fix `alternative` and the stretches of `parts`. They do
    /// not if that turns on whether something is a comment, or if they form a cycle.
    pub is_specified: bool,
    /// Whether another alternative fits too, or another way to share out the text.
    pub is_contested: bool,
}

impl<'a> Derivation<'a> {
    /// How `item` matches the whole text, if it does.
    pub fn of(chart: &Chart<'a>, item: &'a Item) -> Option<Self> {
        let (start, end) = (Place::at(0), chart.end());
        let matches = chart.item(item, Places::of(start)).has(end);
        matches.then(|| Chooser { chart, open: Vec::new() }.item(item, start, end))
    }

    fn bare(item: &'a Item, start: Place, end: Place) -> Self {
        let parts = Vec::new();
        Self { item, start, end, alternative: 0, parts, is_specified: true, is_contested: false }
    }

    pub fn is_specified_throughout(&self) -> bool {
        self.is_specified && self.parts.iter().all(Self::is_specified_throughout)
    }

    pub fn is_one_of_several(&self) -> bool {
        self.is_contested || self.parts.iter().any(Self::is_one_of_several)
    }

    /// From the first character that no gap took to the last.
    pub fn own_text(&self) -> Option<Range<usize>> {
        if let Item::Text(..) | Item::Class(_) | Item::Exclusion(_) = self.item {
            return (self.start.at < self.end.at).then_some(self.start.at..self.end.at);
        }
        self.parts.iter().filter_map(Self::own_text).reduce(|first, last| first.start..last.end)
    }

    /// The first of the `options` for `end`. It must not matter whether a comment has to end
    /// there. `differ` says whether two options make different derivations.
    fn decide<T: Copy + PartialEq>(
        &mut self,
        options: impl Fn(Place) -> Vec<T>,
        differ: impl Fn(T, T) -> bool,
    ) -> T {
        let all = options(self.end);
        let winner = all[0];
        self.is_specified &=
            !self.end.after_comment || options(Place::at(self.end.at))[0] == winner;
        self.is_contested |= all[1..].iter().any(|&rival| differ(rival, winner));
        winner
    }
}

/// Each method is given a stretch that its subject is known to match.
struct Chooser<'a, 'c> {
    chart: &'c Chart<'a>,
    /// The symbols that are being derived, with their stretches.
    open: Vec<(SymbolId, Range<usize>)>,
}

impl<'a> Chooser<'a, '_> {
    fn item(&mut self, item: &'a Item, start: Place, end: Place) -> Derivation<'a> {
        let mut derivation = Derivation::bare(item, start, end);
        match item {
            Item::Symbol(symbol) => self.symbol(*symbol, &mut derivation),
            Item::Group(options) => self.choice(&Vec::from_iter(options), &mut derivation),
            Item::Repeat(repeat) => self.turns(repeat, &mut derivation),
            Item::Text(..) | Item::Class(_) | Item::Blank(_) | Item::Exclusion(_) => {}
        }
        derivation
    }

    fn symbol(&mut self, symbol: SymbolId, whole: &mut Derivation<'a>) {
        let this_use = (symbol, whole.start.at..whole.end.at);
        if self.open.contains(&this_use) {
            whole.is_specified = false;
            return;
        }
        self.open.push(this_use);
        self.choice(&Vec::from_iter(self.chart.grammar.alternatives(symbol)), whole);
        self.open.pop();
    }

    fn choice(&mut self, options: &[&'a Alternative], whole: &mut Derivation<'a>) {
        let chart = self.chart;
        let mut start = whole.start;
        let fitting = |end| {
            (0..options.len()).filter(|&n| chart.spans(&options[n].items, start, end)).collect()
        };
        whole.alternative = whole.decide(fitting, |_, _| true);
        let items = &options[whole.alternative].items;
        for (index, item) in items.iter().enumerate() {
            let cuts = chart.item(item, Places::of(start));
            let rest = &items[index + 1..];
            let cut = whole.decide(
                |end| cuts.iter().filter(|&cut| chart.spans(rest, cut, end)).collect(),
                |near, far| !chart.is_filling(near.at, far.at),
            );
            whole.parts.push(self.item(item, start, cut));
            start = cut;
        }
    }

    fn turns(&mut self, repeat: &'a Repeat, whole: &mut Derivation<'a>) {
        let chart = self.chart;
        let mut start = whole.start;
        let mut taken = 0;
        while taken < repeat.min || start.at < whole.end.at {
            let spacing = repeat.spacing_after(taken);
            let stretches = |end| {
                let goes_on = move |cut| chart.turns(repeat, taken + 1, Places::of(cut)).has(end);
                let turns_from = |from| {
                    let cuts = chart.item(&repeat.item, Places::of(from)).iter();
                    cuts.filter(move |&cut| goes_on(cut)).map(move |cut| (from, cut))
                };
                chart.blank(spacing, Places::of(start)).iter().flat_map(turns_from).collect()
            };
            let (from, cut) = whole.decide(stretches, |(from, cut): (Place, Place), (_, far)| {
                from.at < cut.at && !chart.is_filling(cut.at.min(far.at), cut.at.max(far.at))
            });
            let is_optional = taken >= repeat.min;
            if !is_optional || from.at < cut.at {
                let turn = self.item(&repeat.item, from, cut);
                let may_be_empty = is_optional && chart.is_filling(from.at, cut.at);
                whole.is_specified &= !may_be_empty || turn.is_specified_throughout();
                if !may_be_empty || turn.own_text().is_some() {
                    whole.parts.extend([Derivation::bare(gap(spacing), start, from), turn]);
                }
            }
            (start, taken) = (cut, taken + 1);
        }
    }
}

fn gap(spacing: Spacing) -> &'static Item {
    match spacing {
        Spacing::Words => &Item::Blank(Spacing::Words),
        Spacing::Tokens => &Item::Blank(Spacing::Tokens),
        Spacing::None => &Item::Blank(Spacing::None),
    }
}
