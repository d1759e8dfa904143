//! Translating: the earliest alternative wins, and earlier items take as much as they can.

use super::characters::BLANKS;
use super::chart::{Chart, Places};
use super::fragment::Fragment;
use super::properties::Properties;
use crate::model::{Alternative, Item, Output, Repeat, Spacing, SymbolId};

pub fn translate(chart: &Chart, properties: &Properties, symbol: SymbolId) -> Option<String> {
    let (translator, end) = (Translator { chart, properties }, chart.text.len());
    chart.matches(symbol).then(|| {
        if properties.item(&Item::Symbol(symbol)).translates {
            translator.sequence(&chart.whole(symbol), 0, end).swap_remove(1).text
        } else {
            translator.item(&Item::Symbol(symbol), 0, end).text
        }
    })
}

/// Each method is given a span that its subject is known to match.
struct Translator<'a> {
    chart: &'a Chart<'a>,
    properties: &'a Properties<'a>,
}

impl Translator<'_> {
    fn item(&self, item: &Item, start: usize, end: usize) -> Fragment {
        let traits = self.properties.item(item);
        match item {
            Item::Blank(spacing) => Fragment::blank(*spacing),
            Item::Symbol(symbol) if traits.translates => {
                self.choice(self.chart.grammar.alternatives(*symbol), start, end)
            }
            Item::Group(options) if traits.translates => self.choice(options.iter(), start, end),
            Item::Repeat(repeat) if traits.translates => self.turns(repeat, 0, start, end),
            _ => {
                let typed = String::from_iter(&self.chart.text[start..end]);
                let mut typed = typed.as_str();
                if !traits.starts_blank {
                    typed = typed.trim_start_matches(BLANKS);
                }
                if !traits.ends_blank {
                    typed = typed.trim_end_matches(BLANKS);
                }
                Fragment::of(typed)
            }
        }
    }

    fn choice<'b>(
        &self,
        mut options: impl Iterator<Item = &'b Alternative>,
        start: usize,
        end: usize,
    ) -> Fragment {
        let winner = options.find(|option| self.chart.spans(&option.items, start, end)).unwrap();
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
    fn sequence(&self, items: &[Item], mut start: usize, end: usize) -> Vec<Fragment> {
        let mut translated = Vec::new();
        for (index, item) in items.iter().enumerate() {
            let rest_fits = |&at: &usize| self.chart.spans(&items[index + 1..], at, end);
            let cut = self.chart.item(item, Places::at(start)).iter().find(rest_fits).unwrap();
            translated.push(self.item(item, start, cut));
            start = cut;
        }
        translated
    }

    fn turns(&self, repeat: &Repeat, taken: usize, start: usize, end: usize) -> Fragment {
        let is_optional = taken >= repeat.min;
        if is_optional && start == end {
            return Fragment::default();
        }
        let farthest_cut = |from: usize| {
            let mut cuts = self.chart.item(&repeat.item, Places::at(from)).iter();
            cuts.find(|&cut| self.chart.turns(repeat, taken + 1, Places::at(cut)).has(end))
        };
        let spacing = repeat.spacing_after(taken);
        let mut after_gap = self.chart.blank(spacing, Places::at(start)).iter();
        let (from, cut) = after_gap.find_map(|from| Some((from, farthest_cut(from)?))).unwrap();
        let mut written = Fragment::blank(spacing);
        if from < cut || !is_optional {
            written = written.then(&self.item(&repeat.item, from, cut));
        }
        written.then(&self.turns(repeat, taken + 1, cut, end))
    }
}
