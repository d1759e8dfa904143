//! Follows every derivation of a text, as the manual defines values.

use super::model::{End, File, Item, Spacing};
use std::collections::{BTreeMap, BTreeSet};

type Labels = BTreeMap<char, String>;

/// A position, and the members of all sets.
type State = (usize, BTreeSet<(char, String)>);

struct Oracle<'a> {
    file: &'a File,
    text: &'a str,
}

pub fn matches(file: &File, start: usize, text: &str) -> bool {
    let text = if file.spacing == Spacing::None { text } else { text.trim() };
    let ends = Oracle { file, text }.item(&Item::Rule(start), &Labels::new(), State::default());
    ends.iter().any(|end| end.0 == text.len())
}

fn value_of(End(label, constant): End, labels: &Labels) -> i64 {
    constant + label.map_or(0, |label| labels[&label].parse().unwrap())
}

impl Oracle<'_> {
    fn gap(&self, (at, sets): State) -> Option<State> {
        let end = self.text.len() - self.text[at..].trim_start().len();
        let [before, after] = [self.text[..end].chars().last(), self.text[end..].chars().next()];
        let is_word = |it: Option<char>| it.is_some_and(char::is_alphanumeric);
        match self.file.spacing {
            Spacing::None => Some((at, sets)),
            Spacing::Tokens => (!is_word(before) || !is_word(after)).then_some((end, sets)),
            Spacing::Words => {
                (before.is_none_or(|it| it == ' ') || after.is_none()).then_some((end, sets))
            }
        }
    }

    fn between(&self, start: usize, end: usize) -> String {
        let text = &self.text[start..end];
        (if self.file.spacing == Spacing::None { text } else { text.trim() }).to_owned()
    }

    fn sequence(&self, items: &[Item], labels: &Labels, state: State) -> BTreeSet<State> {
        let mut ways = BTreeSet::from([(state, labels.clone())]);
        for (index, item) in items.iter().enumerate() {
            for (state, labels) in std::mem::take(&mut ways) {
                let Some(state) = (if index == 0 { Some(state) } else { self.gap(state) }) else {
                    continue;
                };
                for end in self.item(item, &labels, state.clone()) {
                    let mut labels = labels.clone();
                    if let Item::Named(label @ 'a'..='z', _) = item {
                        labels.insert(*label, self.between(state.0, end.0));
                    }
                    ways.insert((end, labels));
                }
            }
        }
        ways.into_iter().map(|way| way.0).collect()
    }

    fn item(&self, item: &Item, labels: &Labels, state: State) -> BTreeSet<State> {
        let (at, sets) = state.clone();
        let any_of = |texts: Vec<String>| {
            let found = texts.into_iter().filter(|text| self.text[at..].starts_with(text));
            found.map(|text| (at + text.len(), sets.clone())).collect()
        };
        let choice = |all: &[Vec<Item>]| {
            BTreeSet::from_iter(
                all.iter().flat_map(|items| self.sequence(items, labels, state.clone())),
            )
        };
        match item {
            Item::Text(text) => any_of(vec![text.to_string()]),
            Item::Letter => any_of(vec!["a".to_owned(), "b".to_owned()]),
            Item::Range(low, high) => any_of(
                (value_of(*low, labels)..=value_of(*high, labels))
                    .map(|it| it.to_string())
                    .collect(),
            ),
            Item::Value(set @ 'A'..='Z') => {
                any_of(sets.iter().filter(|it| it.0 == *set).map(|it| it.1.clone()).collect())
            }
            Item::Value(label) => any_of(vec![labels[label].clone()]),
            Item::Group(all) => choice(all),
            Item::Rule(rule) => {
                let rule = &self.file.rules[*rule];
                let ends = choice(&rule.alternatives).into_iter();
                ends.map(|end| if rule.is_scope { (end.0, sets.clone()) } else { end }).collect()
            }
            Item::Named(name, inner) => {
                let add = |(end, mut sets): State| {
                    sets.extend(name.is_uppercase().then(|| (*name, self.between(at, end))));
                    (end, sets)
                };
                self.item(inner, labels, state).into_iter().map(add).collect()
            }
            Item::Except(kept, removed) => {
                let is_removed = |(end, sets): &State| {
                    let text = self.between(at, *end);
                    removed.iter().any(|removed| match removed {
                        Item::Value(name) => {
                            sets.contains(&(*name, text.clone())) || labels.get(name) == Some(&text)
                        }
                        Item::Text(own) => *own == text,
                        _ => unreachable!(),
                    })
                };
                self.item(kept, labels, state).into_iter().filter(|end| !is_removed(end)).collect()
            }
            Item::Repeat(turn, low, high) => {
                // Turns that take nothing can only add to the sets, and soon have nothing to add.
                let least = value_of(*low, labels);
                let most =
                    high.map_or(least + self.text.len() as i64 + 4, |it| value_of(it, labels));
                let mut ends = BTreeSet::new();
                let mut now = BTreeSet::from([state]);
                for taken in 0..=most {
                    if taken >= least {
                        ends.extend(now.clone());
                    }
                    let starts = now.into_iter().filter_map(|it| {
                        if taken == 0 {
                            Some(it)
                        } else {
                            self.gap(it)
                        }
                    });
                    now = starts.flat_map(|start| self.item(turn, labels, start)).collect();
                }
                ends
            }
        }
    }
}
