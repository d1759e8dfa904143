//! The derivation that trees and translations share. Of those with no breach of precedence, the
//! earliest alternative wins, and then the longest first item, and so on.

use super::chart::Chart;
use super::places::{Place, Places};
use super::precedence::{is_sign, Between, Operator, Rank};
use crate::model::{Alternative, Item, Repeat, Spacing, SymbolId};
use std::cmp::{Ordering, Reverse};
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

/// How an item matches a stretch of the text.
#[derive(Clone)]
pub struct Derivation<'a> {
    pub item: &'a Item,
    /// The stretch includes whatever the item's own gaps took.
    pub start: Place,
    pub end: Place,
    /// From the first character that no gap took to the last.
    pub own_text: Option<Range<usize>>,
    /// Which alternative of a symbol or a group is taken.
    pub alternative: usize,
    rank: Rank,
    /// The items of that alternative. Of a repeat, a gap, a turn and the other turns.
    pub parts: Vec<Rc<Derivation<'a>>>,
    /// So many of them are an optional turn that has no text, and its gap.
    silent_parts: usize,
    /// Whether the manual fixes `alternative` and the stretches of `parts`. It does not if that
    /// turns on a cycle, or if every derivation has a breach.
    pub is_specified: bool,
    /// Whether another alternative fits too, or another way to share out the text.
    pub is_contested: bool,
    /// Whether it beat a rival with an item that reaches further, but only over blanks.
    pub beat_blanks: bool,
}

impl<'a> Derivation<'a> {
    /// How `item` matches the whole text, if it does.
    pub fn of(chart: &Chart<'a>, item: &'a Item) -> Option<Rc<Self>> {
        let (start, end) = (Place::at(0), chart.end());
        chart.item(item, Places::of(start)).has(end).then(|| {
            let mut chooser = Chooser { chart, known: HashMap::new() };
            let best = chooser.best(item, (start, end), Between::default());
            best.unwrap_or_else(|| Derivation::unspecified(item, (start, end)))
        })
    }

    fn new(item: &'a Item, (start, end): Stretch, parts: Vec<Rc<Self>>) -> Self {
        let own_text = match item {
            Item::Text(..) | Item::Class(_) | Item::Exclusion(_) => Some(start.at..end.at),
            _ => (parts.iter().filter_map(|part| part.own_text.clone()))
                .reduce(|first, last| first.start..last.end),
        };
        Derivation {
            item,
            start,
            end,
            own_text: own_text.filter(|text| !text.is_empty()),
            alternative: 0,
            rank: (0, false),
            parts,
            silent_parts: 0,
            is_specified: true,
            is_contested: false,
            beat_blanks: false,
        }
    }

    fn unspecified(item: &'a Item, stretch: Stretch) -> Rc<Self> {
        Rc::new(Derivation { is_specified: false, ..Derivation::new(item, stretch, Vec::new()) })
    }

    /// Those that can make nodes and output.
    pub fn shown_parts(&self) -> &[Rc<Self>] {
        &self.parts[self.silent_parts..]
    }

    /// Whether `test` holds of it or of anything in it.
    pub fn any(&self, test: fn(&Self) -> bool) -> bool {
        test(self) || self.parts.iter().any(|part| part.any(test))
    }

    pub fn is_specified_throughout(&self) -> bool {
        !self.any(|it| !it.is_specified)
    }

    /// The keyword that its text starts with, if it starts with one.
    fn first_keyword(&self) -> Option<&'a str> {
        match self.item {
            Item::Text(text, Spacing::Words | Spacing::Tokens) if !text.is_empty() => Some(text),
            _ => self.parts.iter().find(|part| part.own_text.is_some())?.first_keyword(),
        }
    }

    /// As in `e = e e`.
    fn has_only_operands(&self) -> bool {
        let Item::Symbol(symbol) = *self.item else { return false };
        !self.parts.iter().any(|part| is_sign(symbol, part.item))
    }

    /// Whether a part starts with the keyword of `%nearest`, and the symbol before could take it.
    fn breaches_nearest(&self, chart: &Chart) -> bool {
        let Some(keyword) = chart.grammar.nearest else { return false };
        let solid = self.parts.iter().filter_map(|part| Some((part, part.own_text.as_ref()?)));
        solid.clone().zip(solid.skip(1)).any(|((before, _), (part, text))| {
            part.first_keyword() == Some(keyword)
                && matches!(before.item, Item::Symbol(_))
                && chart
                    .item(before.item, Places::of(before.start))
                    .iter()
                    .any(|end| end.at > text.start)
        })
    }

    /// The least wins. An item ends with its last token, but a gap takes all that it can.
    fn key(&self) -> (Rank, Reverse<Vec<usize>>) {
        let end = |part: &Rc<Self>| match part.item {
            Item::Blank(_) => part.end.at,
            _ => part.own_text.as_ref().map_or(0, |text| text.end),
        };
        (self.rank, Reverse(self.parts.iter().map(end).collect()))
    }

    /// From the root down. `Less` wins.
    fn compare(&self, other: &Self) -> Ordering {
        let here = (self.key(), self.alternative).cmp(&(other.key(), other.alternative));
        let pairs = self.parts.iter().zip(&other.parts);
        pairs.fold(here, |order, (own, rival)| order.then_with(|| own.compare(rival)))
    }
}

type Stretch = (Place, Place);
/// An item, how many turns are behind it if it is a repeat, and where it is.
type Use = (*const Item, usize, Stretch, Between);

/// One way to share out a stretch among the items of an alternative.
struct Way<'a> {
    alternative: usize,
    rank: Rank,
    operator: Operator,
    parts: Vec<(&'a Item, Stretch)>,
}

impl<'a> Way<'a> {
    fn new(alternative: usize, parts: Vec<(&'a Item, Stretch)>) -> Self {
        Way { alternative, rank: (alternative, false), operator: Operator::default(), parts }
    }

    /// No derivation of it has a better [`Derivation::key`].
    fn bound(&self) -> (Rank, Reverse<Vec<usize>>) {
        (self.rank, Reverse(self.parts.iter().map(|(_, (_, end))| end.at).collect()))
    }
}

/// Each method is given a stretch that its subject is known to match. `None` is a breach.
struct Chooser<'a, 'c> {
    chart: &'c Chart<'a>,
    known: HashMap<Use, Option<Rc<Derivation<'a>>>>,
}

impl<'a> Chooser<'a, '_> {
    fn best(
        &mut self,
        item: &'a Item,
        at: Stretch,
        between: Between,
    ) -> Option<Rc<Derivation<'a>>> {
        self.best_after(item, 0, at, between)
    }

    /// `taken` counts the turns behind a repeat.
    fn best_after(
        &mut self,
        item: &'a Item,
        taken: usize,
        stretch: Stretch,
        between: Between,
    ) -> Option<Rc<Derivation<'a>>> {
        let key = (std::ptr::from_ref(item), taken, stretch, between);
        if let Some(known) = self.known.get(&key) {
            return known.clone();
        }
        // Only a cycle comes back to this.
        self.known.insert(key, Some(Derivation::unspecified(item, stretch)));
        let best = match item {
            &Item::Symbol(symbol) => {
                let options = Vec::from_iter(self.chart.grammar.alternatives(symbol));
                self.choice(item, &options, stretch, between)
            }
            Item::Group(options) => self.choice(item, &Vec::from_iter(options), stretch, between),
            Item::Repeat(repeat) => self.turns(item, repeat, taken, stretch),
            _ => Some(Derivation::new(item, stretch, Vec::new())),
        };
        let mut best = best.map(Rc::new);
        if between != Between::default() {
            // The manual does not say whether levels reach through an operator that has none.
            let alone = self.best(item, stretch, Between::default());
            let is_same = best.iter().zip(&alone).any(|(a, b)| a.compare(b).is_eq());
            if !is_same && best.iter().chain(&alone).any(|it| it.has_only_operands()) {
                best = Some(Derivation::unspecified(item, stretch));
            }
        }
        self.known.insert(key, best.clone());
        best
    }

    fn choice(
        &mut self,
        item: &'a Item,
        options: &[&'a Alternative],
        stretch: Stretch,
        between: Between,
    ) -> Option<Derivation<'a>> {
        let chart = self.chart;
        let mut ways = Vec::new();
        for (alternative, option) in options.iter().enumerate() {
            for parts in self.cuts(&option.items, stretch) {
                let mut way = Way::new(alternative, parts);
                if let Item::Symbol(symbol) = *item {
                    let keyword = || self.keyword(symbol, &way.parts);
                    way.operator = Operator::of(chart.grammar, symbol, option, keyword);
                    way.rank = way.operator.rank(chart.grammar, symbol).unwrap_or(way.rank);
                }
                ways.push(way);
            }
        }
        self.winner(ways, |chooser, &Way { alternative, rank, operator, ref parts }| {
            if operator.breaches(chart.grammar, between) {
                return None;
            }
            let part = |(index, &(item, stretch))| {
                chooser.best(item, stretch, operator.around(index, parts.len(), between))
            };
            let parts = parts.iter().enumerate().map(part).collect::<Option<_>>()?;
            Some(Derivation { alternative, rank, ..Derivation::new(item, stretch, parts) })
        })
    }

    /// Every way to give each of `items` its own part of a stretch.
    fn cuts(&self, items: &'a [Item], (start, end): Stretch) -> Vec<Vec<(&'a Item, Stretch)>> {
        let chart = self.chart;
        let Some((first, rest)) = items.split_first() else { return vec![Vec::new()] };
        let fits = |&cut: &Place| chart.spans(rest, cut, end) && (!rest.is_empty() || cut == end);
        let mut all = Vec::new();
        for cut in chart.item(first, Places::of(start)).iter().filter(fits) {
            let rests = self.cuts(rest, (cut, end)).into_iter();
            all.extend(rests.map(|rest| [vec![(first, (start, cut))], rest].concat()));
        }
        all
    }

    /// The first keyword of an operator of `symbol`, in the text at hand.
    fn keyword(&mut self, symbol: SymbolId, parts: &[(&'a Item, Stretch)]) -> Option<&'a str> {
        let mut signs = parts.iter().filter(|(item, _)| is_sign(symbol, item));
        signs.find_map(|&(item, at)| self.best(item, at, Between::default())?.first_keyword())
    }

    /// The rest of a repeat: a gap, a turn and the other turns.
    fn turns(
        &mut self,
        item: &'a Item,
        repeat: &'a Repeat,
        taken: usize,
        stretch @ (start, end): Stretch,
    ) -> Option<Derivation<'a>> {
        let chart = self.chart;
        let is_optional = taken >= repeat.min;
        if is_optional && start.at == end.at {
            return Some(Derivation::new(item, stretch, Vec::new()));
        }
        let gap = gap(repeat.spacing_after(taken));
        let mut ways = Vec::new();
        for from in chart.item(gap, Places::of(start)).iter() {
            for cut in chart.item(&repeat.item, Places::of(from)).iter() {
                // An empty first turn is of use, since the second has a gap.
                let is_idle = is_optional && taken > 0 && cut.at == start.at;
                if !is_idle && chart.turns(repeat, taken + 1, Places::of(cut)).has(end) {
                    let parts =
                        [(gap, (start, from)), (&repeat.item, (from, cut)), (item, (cut, end))];
                    ways.push(Way::new(0, parts.to_vec()));
                }
            }
        }
        let mut best = self.winner(ways, |chooser, way| {
            let parts = way.parts.iter().zip([0, 0, taken + 1]);
            let parts =
                parts.map(|(&(item, at), n)| chooser.best_after(item, n, at, Between::default()));
            Some(Derivation::new(item, stretch, parts.collect::<Option<_>>()?))
        })?;
        if is_optional && best.parts[1].own_text.is_none() {
            best.is_specified &= best.parts[1].is_specified_throughout();
            best.silent_parts = 2;
        }
        Some(best)
    }

    fn winner(
        &mut self,
        mut ways: Vec<Way<'a>>,
        derive: impl Fn(&mut Self, &Way<'a>) -> Option<Derivation<'a>>,
    ) -> Option<Derivation<'a>> {
        let chart = self.chart;
        ways.sort_by_cached_key(Way::bound);
        let mut rivals = Vec::<Derivation>::new();
        for way in &ways {
            if rivals.iter().any(|rival| rival.key() < way.bound()) {
                break;
            }
            rivals.extend(derive(self, way).filter(|it| !it.breaches_nearest(chart)));
        }
        let (index, best) = rivals.iter().enumerate().min_by(|a, b| a.1.compare(b.1))?;
        let is_other = |way: &Way| {
            let mut ends = way.parts.iter().zip(&best.parts).map(|(a, b)| (a.1 .1.at, b.end.at));
            way.alternative != best.alternative
                || ends.any(|(a, b)| !chart.is_filling(a.min(b), a.max(b)))
        };
        Some(Derivation {
            is_specified: rivals.len() == 1
                || rivals.iter().all(Derivation::is_specified_throughout),
            is_contested: ways.iter().any(is_other),
            beat_blanks: index > 0 && best.key() == rivals[0].key(),
            ..best.clone()
        })
    }
}

fn gap(spacing: Spacing) -> &'static Item {
    match spacing {
        Spacing::Words => &Item::Blank(Spacing::Words),
        Spacing::Tokens => &Item::Blank(Spacing::Tokens),
        Spacing::None => &Item::Blank(Spacing::None),
    }
}
