//! Every short text that a symbol generates, with its probability under random choice.
//! Where an exclusion or `%reserve` has taken texts away, only the texts are right.

use super::chart::{is_spelling_of, Chart};
use super::fragment::Fragment;
use crate::model::{Alternative, Grammar, Item, Repeat, SymbolId};
use std::collections::BTreeMap;

const LONGEST: usize = 6;
/// A length at which some part of the grammar has more texts than this is given up.
const MOST_FRAGMENTS: usize = 400;
/// An iteration ends once a round finds no new text and adds less probability than this.
const NEGLIGIBLE: f64 = 1e-4;

pub struct ShortTexts {
    /// Every text of up to this many bytes is known.
    pub max_len: usize,
    by_symbol: Vec<Odds>,
}

impl ShortTexts {
    /// Goes as far in length as it can afford.
    pub fn of(grammar: &Grammar) -> ShortTexts {
        (0..=LONGEST).map_while(|max_len| Self::up_to(grammar, max_len)).last().unwrap()
    }

    /// In byte order.
    pub fn probabilities(&self, symbol: SymbolId) -> BTreeMap<String, f64> {
        let mut texts = BTreeMap::new();
        for (Fragment { text, .. }, probability) in &self.by_symbol[symbol].0 {
            if text.len() <= self.max_len {
                *texts.entry(text.clone()).or_default() += probability;
            }
        }
        texts
    }

    fn up_to(grammar: &Grammar, max_len: usize) -> Option<ShortTexts> {
        let by_symbol = vec![Odds::default(); grammar.symbols.len()];
        let mut known = ShortTexts { max_len, by_symbol };
        let mut is_settled = false;
        while !is_settled {
            is_settled = true;
            for symbol in grammar.symbol_ids().rev() {
                let mut odds = known.choice(grammar, grammar.alternatives(symbol))?;
                if grammar.symbols[symbol].capitalized {
                    odds = odds.0.into_iter().map(|(text, p)| (text.capitalized(), p)).collect();
                }
                if grammar.symbols[symbol].reserved {
                    let keywords = grammar.keywords();
                    odds.remove(|word| keywords.iter().any(|it| is_spelling_of(grammar, word, it)));
                }
                is_settled &= odds.is_close_to(&known.by_symbol[symbol]);
                known.by_symbol[symbol] = odds;
            }
        }
        Some(known)
    }

    fn choice<'a>(
        &self,
        grammar: &Grammar,
        alternatives: impl Iterator<Item = &'a Alternative> + Clone,
    ) -> Option<Odds> {
        let total: u32 = alternatives.clone().map(|alternative| alternative.weight).sum();
        let mut all = Odds::default();
        for alternative in alternatives {
            let mut odds = Odds::certain(Fragment::default());
            for item in &alternative.items {
                odds = self.join(&odds, &self.item(grammar, item)?)?;
            }
            all.add(&odds, f64::from(alternative.weight) / f64::from(total));
        }
        Some(all)
    }

    fn item(&self, grammar: &Grammar, item: &Item) -> Option<Odds> {
        match item {
            Item::Text(text, _) => Some(Odds::certain(Fragment::of(text))),
            Item::Blank(spacing) => Some(Odds::certain(Fragment::blank(*spacing))),
            Item::Class(class) => {
                let members = class.generated(grammar.folds_classes());
                let share = 1.0 / members.len() as f64;
                Some(members.into_iter().map(|member| (Fragment::of(member), share)).collect())
            }
            Item::Symbol(symbol) => Some(self.by_symbol[*symbol].clone()),
            Item::Group(alternatives) => self.choice(grammar, alternatives.iter()),
            Item::Repeat(repeat) => self.repeat(repeat, &self.item(grammar, &repeat.item)?),
            Item::Exclusion(exclusion) => {
                let mut odds = self.item(grammar, &exclusion.kept)?;
                odds.remove(|text| Chart::is_text_of(grammar, &exclusion.removed, text));
                Some(odds)
            }
        }
    }

    fn repeat(&self, repeat: &Repeat, turn: &Odds) -> Option<Odds> {
        let mut all = Odds::default();
        let mut so_far = Odds::certain(Fragment::default());
        // The probability of taking at least `taken` turns.
        let mut reached = 1.0;
        for taken in 0.. {
            if Some(taken) == repeat.max {
                all.add(&so_far, reached);
                break;
            }
            if taken >= repeat.min {
                let before = all.clone();
                reached /= 2.0;
                all.add(&so_far, reached);
                if taken > repeat.min && all.is_close_to(&before) {
                    break;
                }
            }
            let gap = Odds::certain(Fragment::blank(repeat.spacing_after(taken)));
            so_far = self.join(&self.join(&so_far, &gap)?, turn)?;
        }
        Some(all)
    }

    fn join(&self, left: &Odds, right: &Odds) -> Option<Odds> {
        let mut right: Vec<_> =
            right.0.iter().map(|(text, p)| (least_len(text), text, p)).collect();
        right.sort_by_key(|&(len, ..)| len);
        let mut joined = Odds::default();
        for (first, p) in &left.0 {
            let used = least_len(first);
            for &(_, second, q) in right.iter().take_while(|(len, ..)| used + len <= self.max_len) {
                let both = first.clone().then(second);
                if least_len(&both) <= self.max_len {
                    *joined.0.entry(both).or_default() += p * q;
                }
            }
            if joined.0.len() > MOST_FRAGMENTS {
                return None;
            }
        }
        Some(joined)
    }
}

/// The fewest bytes that it can come to: a first `ſ` may yet become `S`.
fn least_len(fragment: &Fragment) -> usize {
    fragment.text.len() - usize::from(fragment.text.starts_with('ſ'))
}

/// Fragments and their probabilities.
#[derive(Clone, Default)]
struct Odds(BTreeMap<Fragment, f64>);

impl Odds {
    fn certain(fragment: Fragment) -> Odds {
        Odds(BTreeMap::from([(fragment, 1.0)]))
    }

    fn add(&mut self, other: &Odds, share: f64) {
        for (fragment, probability) in &other.0 {
            *self.0.entry(fragment.clone()).or_default() += share * probability;
        }
    }

    fn remove(&mut self, is_unwanted: impl Fn(&[char]) -> bool) {
        self.0.retain(|fragment, _| !is_unwanted(&Vec::from_iter(fragment.text.chars())));
    }

    fn is_close_to(&self, earlier: &Odds) -> bool {
        let total = |odds: &Odds| odds.0.values().sum::<f64>();
        self.0.len() == earlier.0.len() && total(self) - total(earlier) < NEGLIGIBLE
    }
}

impl FromIterator<(Fragment, f64)> for Odds {
    fn from_iter<I: IntoIterator<Item = (Fragment, f64)>>(pairs: I) -> Odds {
        let mut odds = Odds::default();
        for (fragment, probability) in pairs {
            *odds.0.entry(fragment).or_default() += probability;
        }
        odds
    }
}
