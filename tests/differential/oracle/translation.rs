//! Translating: the earliest alternative wins, and earlier items take as much as they can.

use super::characters::BLANKS;
use super::chart::Chart;
use super::fragment::Fragment;
use super::places::{Place, Places};
use super::properties::{Properties, Traits};
use crate::model::{Alternative, Item, Output, Repeat, Spacing, SymbolId};
use std::cell::Cell;
use std::collections::BTreeSet;

/// The translation depends on whether some characters are read as a comment or as text,
/// and the rules of precedence do not say.
#[derive(Debug, PartialEq)]
pub struct Unspecified;

pub fn translate(
    chart: &Chart,
    properties: &Properties,
    symbol: SymbolId,
) -> Result<Option<String>, Unspecified> {
    let translator = Translator { chart, properties, is_specified: Cell::new(true) };
    let (start, end) = (Place::at(0), chart.end());
    let translation = chart.matches(symbol).then(|| {
        let (whole, traits) = (chart.whole(symbol), properties.item(&Item::Symbol(symbol)));
        if traits.translates {
            translator.sequence(&whole, start, end).swap_remove(1).text
        } else {
            translator.as_typed(&whole, &traits, start, end).text
        }
    });
    translator.is_specified.get().then_some(translation).ok_or(Unspecified)
}

/// Each method is given a span that its subject is known to match.
struct Translator<'a> {
    chart: &'a Chart<'a>,
    properties: &'a Properties<'a>,
    is_specified: Cell<bool>,
}

impl Translator<'_> {
    fn item(&self, item: &Item, start: Place, end: Place) -> Fragment {
        let traits = self.properties.item(item);
        match item {
            Item::Blank(spacing) => Fragment::blank(*spacing),
            Item::Symbol(symbol) if traits.translates => {
                self.choice(self.chart.grammar.alternatives(*symbol), start, end)
            }
            Item::Group(options) if traits.translates => self.choice(options.iter(), start, end),
            Item::Repeat(repeat) if traits.translates => self.turns(repeat, 0, start, end),
            _ => self.as_typed(std::slice::from_ref(item), &traits, start, end),
        }
    }

    fn as_typed(&self, items: &[Item], traits: &Traits, start: Place, end: Place) -> Fragment {
        let chart = self.chart;
        if chart.comments.iter().any(|comment| start.at <= comment.start && comment.end <= end.at) {
            let mut copies = self.copies_without_comments(items, traits, start, Place::at(end.at));
            self.require(copies.len() == 1);
            return Fragment::of(copies.pop_first().unwrap());
        }
        let typed = String::from_iter(&chart.text[start.at..end.at]);
        let mut typed = typed.as_str();
        if !traits.starts_blank {
            typed = typed.trim_start_matches(BLANKS);
        }
        if !traits.ends_blank {
            typed = typed.trim_end_matches(BLANKS);
        }
        Fragment::of(typed)
    }

    /// What is left, in each derivation, without what gaps took at the ends that drop blanks.
    fn copies_without_comments(
        &self,
        items: &[Item],
        traits: &Traits,
        start: Place,
        end: Place,
    ) -> BTreeSet<String> {
        let chart = self.chart;
        let is_filling = |from, to| chart.past_filling(Places::at(from)).has(Place::at(to));
        // Where the first and the last character of its own may be. `None` drops nothing.
        let edges = |keeps_blanks: bool, fits: &dyn Fn(usize) -> bool| -> Vec<Option<usize>> {
            let solid = (start.at..end.at).filter(|&at| !BLANKS.contains(&chart.text[at]));
            if keeps_blanks {
                vec![None]
            } else {
                solid.filter(|&at| fits(at)).map(Some).collect()
            }
        };
        let firsts = edges(traits.starts_blank, &|at| is_filling(start.at, at));
        let lasts = edges(traits.ends_blank, &|at| is_filling(at + 1, end.at));
        let mut readings = Vec::new();
        for (first, last) in firsts.iter().flat_map(|&a| lasts.iter().map(move |&z| (a, z))) {
            let kept = first.unwrap_or(start.at)..last.map_or(end.at, |last| last + 1);
            if !kept.is_empty() {
                readings.push((kept, Vec::from_iter(first.into_iter().chain(last))));
            }
        }
        if !(traits.starts_blank && traits.ends_blank) && is_filling(start.at, end.at) {
            readings.push((0..0, Vec::new()));
        }
        if readings.len() > 1 {
            readings
                .retain(|(kept, own)| chart.narrowed(kept.clone(), own).spans(items, start, end));
        }
        readings.into_iter().map(|(kept, _)| String::from_iter(&chart.text[kept])).collect()
    }

    fn require(&self, is_specified: bool) {
        self.is_specified.set(self.is_specified.get() && is_specified);
    }

    /// What `decide` says for `end`. It must not matter whether a comment has to end there.
    fn decided<T: PartialEq>(&self, end: Place, decide: impl Fn(Place) -> Option<T>) -> T {
        let decision = decide(end);
        self.require(!end.after_comment || decide(Place::at(end.at)) == decision);
        decision.unwrap()
    }

    fn choice<'b>(
        &self,
        options: impl Iterator<Item = &'b Alternative> + Clone,
        start: Place,
        end: Place,
    ) -> Fragment {
        let earliest = |end| options.clone().position(|it| self.chart.spans(&it.items, start, end));
        let winner = options.clone().nth(self.decided(end, earliest)).unwrap();
        let translated = self.sequence(&winner.items, start, end);
        let Some(output) = &winner.output else {
            return translated.iter().fold(Fragment::default(), Fragment::then);
        };
        let numbered = winner.items.iter().zip(&translated).filter(|(item, _)| item.is_numbered());
        output.iter().fold(Fragment::default(), |written, part| match part {
            Output::Text(text) => written.then(&Fragment::of(text)),
            Output::Gap => written.then(&Fragment::blank(Spacing::Words)),
            Output::Placeholder(n) => written.then(numbered.clone().nth(n - 1).unwrap().1),
        })
    }

    /// The translation of each item.
    fn sequence(&self, items: &[Item], mut start: Place, end: Place) -> Vec<Fragment> {
        let mut translated = Vec::new();
        for (index, item) in items.iter().enumerate() {
            let cuts = self.chart.item(item, Places::of(start));
            let cut = self.decided(end, |end| {
                cuts.iter().find(|&cut| self.chart.spans(&items[index + 1..], cut, end))
            });
            translated.push(self.item(item, start, cut));
            start = cut;
        }
        translated
    }

    fn turns(&self, repeat: &Repeat, taken: usize, start: Place, end: Place) -> Fragment {
        let is_optional = taken >= repeat.min;
        if is_optional && start.at == end.at {
            return Fragment::default();
        }
        let farthest_cut = |from: Place, end: Place| {
            let mut cuts = self.chart.item(&repeat.item, Places::of(from)).iter();
            cuts.find(|&cut| self.chart.turns(repeat, taken + 1, Places::of(cut)).has(end))
        };
        let spacing = repeat.spacing_after(taken);
        let after_gap = self.chart.blank(spacing, Places::of(start));
        let (from, cut) = self.decided(end, |end| {
            after_gap.iter().find_map(|from| Some((from, farthest_cut(from, end)?)))
        });
        let mut written = Fragment::blank(spacing);
        if from.at < cut.at || !is_optional {
            written = written.then(&self.item(&repeat.item, from, cut));
        }
        written.then(&self.turns(repeat, taken + 1, cut, end))
    }
}
