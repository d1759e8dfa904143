//! Seeded files of small grammars with values.

use super::model::{End, File, Item, Rule, Spacing};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

const STARTS: usize = 8;
/// The first two rules: a word, and brackets that nest. Neither has values.
const WORD: Item = Item::Rule(0);
const NESTED: Item = Item::Rule(1);

/// The labels that are bound: `m` and `n` are numbers, and `t` and `u` any texts.
type Bound = Vec<char>;

struct Maker {
    rng: StdRng,
    rules: Vec<Rule>,
    is_spaced: bool,
}

pub fn file(seed: u64) -> File {
    let spacing =
        [Spacing::None, Spacing::Tokens, Spacing::None, Spacing::Words][seed as usize % 4];
    let plain = |alternatives| Rule { alternatives, is_scope: false, has_output: false };
    let rules = vec![
        plain(vec![vec![Item::Repeat(Box::new(Item::Letter), End(None, 1), None)]]),
        plain(vec![vec![Item::Text("("), NESTED, NESTED, Item::Text(")")], vec![Item::Letter]]),
        // It defines both sets, whatever the others do.
        plain(vec![['A', 'B'].map(|set| Item::Named(set, Box::new(Item::Letter))).into()]),
    ];
    let mut maker =
        Maker { rng: StdRng::seed_from_u64(seed), rules, is_spaced: spacing != Spacing::None };
    let starts = (0..STARTS).map(|_| maker.rule(&Bound::new(), 3)).collect();
    File { spacing, rules: maker.rules, starts }
}

impl Maker {
    fn pick<T: Clone>(&mut self, options: &[T]) -> Option<T> {
        options.get(self.rng.random_range(0..options.len().max(1))).cloned()
    }

    fn rule(&mut self, bound: &Bound, depth: u32) -> usize {
        let own = self.rules.len();
        let [is_scope, has_output, recurs] =
            [0.2, 0.3, 0.25].map(|odds| self.rng.random_bool(odds));
        self.rules.push(Rule { alternatives: Vec::new(), is_scope, has_output });
        let mut alternatives = self.alternatives(bound, depth);
        if recurs {
            let mut items = vec![Item::Text("(")];
            items.extend(self.sequence(bound, 1));
            items.insert(self.rng.random_range(1..=items.len()), Item::Rule(own));
            alternatives.push(items);
        }
        self.rules[own].alternatives = alternatives;
        own
    }

    fn alternatives(&mut self, bound: &Bound, depth: u32) -> Vec<Vec<Item>> {
        (0..self.rng.random_range(1..=2)).map(|_| self.sequence(bound, depth)).collect()
    }

    fn sequence(&mut self, bound: &Bound, depth: u32) -> Vec<Item> {
        let mut bound = bound.clone();
        let mut items = Vec::new();
        for _ in 0..self.rng.random_range(1..=1 + depth) {
            let name = self
                .pick(&['m', 'n', 'n', 't', 'u', 'A', 'A', 'B'])
                .filter(|_| self.rng.random_bool(0.45));
            let item = match name {
                Some('m' | 'n') => self.number(&bound),
                _ => self.item(&bound, depth.saturating_sub(1)),
            };
            items.push(name.map_or(item.clone(), |name| Item::Named(name, Box::new(item))));
            bound.extend(name.filter(char::is_ascii_lowercase));
        }
        items
    }

    fn end(&mut self, bound: &Bound, constant: i64) -> End {
        let numbers = Vec::from_iter(bound.iter().copied().filter(|label| "mn".contains(*label)));
        match self.pick(&numbers).filter(|_| self.rng.random_bool(0.7)) {
            Some(label) => End(Some(label), self.pick(&[0, 0, -1, 1]).unwrap()),
            None => End(None, constant),
        }
    }

    fn name(&mut self, bound: &Bound) -> Item {
        Item::Value(self.pick(&[&bound[..], &bound[..], &['A', 'B']].concat()).unwrap())
    }

    fn number(&mut self, bound: &Bound) -> Item {
        let low = self.pick(&[End(None, 0), End(None, 1), End(None, -1)]).unwrap();
        let low = if self.rng.random_bool(0.2) { self.end(bound, 1) } else { low };
        let high = self.pick(&[2, 3, 3, 11]).unwrap();
        let range = Item::Range(low, self.end(bound, high));
        match self.rng.random_bool(0.3) {
            true => Item::Except(Box::new(range), vec![self.name(bound)]),
            false => range,
        }
    }

    fn item(&mut self, bound: &Bound, depth: u32) -> Item {
        match self.rng.random_range(0..if depth == 0 { 7 } else { 13 }) {
            0 => Item::Text(self.pick(&["a", "ab", ",", ",", "1", ""]).unwrap()),
            1 => self.pick(&[Item::Letter, WORD, NESTED]).unwrap(),
            2 => self.number(bound),
            3 | 4 => self.name(bound),
            5 => {
                let kept = [Item::Letter, WORD, NESTED, self.name(bound)];
                Item::Except(Box::new(self.pick(&kept).unwrap()), vec![self.name(bound)])
            }
            6 if self.is_spaced => Item::Letter,
            6 => Item::Except(Box::new(self.name(bound)), vec![Item::Text("a")]),
            7 | 8 => Item::Group(self.alternatives(bound, depth)),
            9 => Item::Rule(self.rule(bound, depth)),
            _ => {
                let turn = Box::new(Item::Group(vec![self.sequence(bound, depth.min(1))]));
                let low = self.end(bound, 0);
                let highs = [None, Some(self.end(bound, 2)), Some(low).filter(|it| it.0.is_some())];
                Item::Repeat(turn, low, self.pick(&highs).unwrap())
            }
        }
    }
}
