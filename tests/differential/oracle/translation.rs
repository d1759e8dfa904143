//! The output that a derivation makes.

use super::chart::Chart;
use super::derivation::Derivation;
use super::fragment::Fragment;
use super::places::Place;
use super::properties::{Properties, Traits};
use crate::model::{Alternative, Item, Output, Spacing, SymbolId};
use std::cell::Cell;
use std::collections::BTreeSet;

/// The translation depends on a choice that the manual leaves open.
#[derive(Debug, PartialEq)]
pub struct Unspecified;

pub fn translate(
    chart: &Chart,
    properties: &Properties,
    symbol: SymbolId,
) -> Result<Option<String>, Unspecified> {
    let translator = Translator { chart, properties, is_specified: Cell::new(true) };
    let whole = Item::sequence(chart.whole(symbol));
    let translation = Derivation::of(chart, &whole).map(|whole| translator.item(&whole).text);
    translator.is_specified.get().then_some(translation).ok_or(Unspecified)
}

struct Translator<'a> {
    chart: &'a Chart<'a>,
    properties: &'a Properties<'a>,
    is_specified: Cell<bool>,
}

impl Translator<'_> {
    fn item(&self, derivation: &Derivation) -> Fragment {
        let &Derivation { item, start, end, alternative, .. } = derivation;
        if let Item::Blank(spacing) = item {
            return Fragment::blank(*spacing);
        }
        let traits = self.properties.item(item);
        if !traits.translates {
            return self.as_typed(std::slice::from_ref(item), &traits, start, end);
        }
        self.require(derivation.is_specified);
        let translated =
            Vec::from_iter(derivation.shown_parts().iter().map(|part| self.item(part)));
        let winner = match item {
            Item::Symbol(symbol) => self.chart.grammar.alternatives(*symbol).nth(alternative),
            _ => None,
        };
        let Some(Alternative { items, output: Some(output), .. }) = winner else {
            return translated.iter().fold(Fragment::default(), Fragment::then);
        };
        let numbered = items.iter().zip(&translated).filter(|(item, _)| item.is_numbered());
        output.iter().fold(Fragment::default(), |written, part| match part {
            Output::Text(text) => written.then(&Fragment::of(text)),
            Output::Gap => written.then(&Fragment::blank(Spacing::Words)),
            Output::Placeholder(n) => written.then(numbered.clone().nth(n - 1).unwrap().1),
        })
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
            typed = typed.trim_start_matches(chart.grammar.blanks());
        }
        if !traits.ends_blank {
            typed = typed.trim_end_matches(chart.grammar.blanks());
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
        // Where the first and the last character of its own may be. `None` drops nothing.
        let edges = |keeps_blanks: bool, fits: &dyn Fn(usize) -> bool| -> Vec<Option<usize>> {
            let solid = (start.at..end.at).filter(|&at| !chart.grammar.is_blank(chart.text[at]));
            if keeps_blanks {
                vec![None]
            } else {
                solid.filter(|&at| fits(at)).map(Some).collect()
            }
        };
        let firsts = edges(traits.starts_blank, &|at| chart.is_filling(start.at, at));
        let lasts = edges(traits.ends_blank, &|at| chart.is_filling(at + 1, end.at));
        let mut readings = Vec::new();
        for (first, last) in firsts.iter().flat_map(|&a| lasts.iter().map(move |&z| (a, z))) {
            let kept = first.unwrap_or(start.at)..last.map_or(end.at, |last| last + 1);
            if !kept.is_empty() {
                readings.push((kept, Vec::from_iter(first.into_iter().chain(last))));
            }
        }
        if !(traits.starts_blank && traits.ends_blank) && chart.is_filling(start.at, end.at) {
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
}
