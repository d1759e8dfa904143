//! Small languages of short texts, listed with their exact probabilities.

use super::arithmetic::least_common_multiple;
use super::tally::Tally;
use crate::compiler::ir::facts::Facts;
use crate::compiler::ir::fragment::Fragment;
use crate::compiler::ir::{Alternative, Grammar, Item, PerRule, RuleId};
use crate::format::PIECE_BLOCK;
use std::rc::Rc;

/// The longest text of an outcome, which leaves room in a block for a space before
/// it and for a capital that is one byte wider.
pub const LONGEST: usize = PIECE_BLOCK - 2;
/// The most equally likely slots that a sample may need.
pub const MOST_SLOTS: u64 = 1 << 13;
/// The most outcomes that joining two samples may make.
pub const MOST_JOINED: usize = 256;
const MOST_OUTCOMES: usize = 4096;
const MOST_INTEGERS: u128 = 256;
const MOST_EXPANSIONS: u64 = 256;
/// The outcomes that are worked out for one grammar.
const BUDGET: usize = 200_000;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Outcome {
    pub fragment: Fragment,
    pub tally: Tally,
    pub slots: u64,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Sample {
    pub outcomes: Vec<Outcome>,
}

impl Sample {
    pub fn evenly(fragments: impl IntoIterator<Item = Fragment>) -> Sample {
        let outcome = |fragment| Outcome { fragment, tally: Tally::default(), slots: 1 };
        Sample { outcomes: fragments.into_iter().map(outcome).collect() }
    }

    pub fn union(parts: impl IntoIterator<Item = Sample>) -> Sample {
        Sample { outcomes: parts.into_iter().flat_map(|part| part.outcomes).collect() }
    }

    /// The same outcomes with `change` made to the slots of each.
    pub fn with_slots(mut self, change: impl Fn(u64) -> u64) -> Sample {
        self.outcomes.iter_mut().for_each(|outcome| outcome.slots = change(outcome.slots));
        self
    }

    pub fn slots(&self) -> u64 {
        self.outcomes.iter().map(|outcome| outcome.slots).sum()
    }

    pub fn longest(&self) -> usize {
        self.outcomes.iter().map(|outcome| outcome.fragment.text.len()).max().unwrap_or(0)
    }

    /// One of these and then one of `next`.
    pub fn then(&self, next: &Sample) -> Sample {
        let join = |first: &Outcome, second: &Outcome| {
            let mut joined = Outcome { slots: first.slots * second.slots, ..first.clone() };
            joined.fragment.append(&second.fragment);
            joined.tally.merge(&second.tally);
            joined
        };
        let pairs = self
            .outcomes
            .iter()
            .flat_map(|first| next.outcomes.iter().map(move |second| join(first, second)));
        Sample { outcomes: pairs.collect() }
    }

    pub fn can_join(&self, next: &Sample, most_outcomes: usize) -> bool {
        self.outcomes.len() * next.outcomes.len() <= most_outcomes
            && self.slots() * next.slots() <= MOST_SLOTS
    }
}

/// The sample of each rule that has one.
pub struct Samples<'a> {
    grammar: &'a Grammar,
    pub of_rule: PerRule<Option<Rc<Sample>>>,
    budget: usize,
}

impl<'a> Samples<'a> {
    pub fn of(grammar: &'a Grammar, facts: &Facts) -> Self {
        let mut samples =
            Samples { grammar, of_rule: PerRule::filled(grammar, None), budget: BUDGET };
        for rule in facts.callees_first() {
            samples.of_rule[rule] = samples.of_whole_rule(rule).map(Rc::new);
        }
        samples
    }

    pub fn of_item(&self, item: &Item) -> Option<Rc<Sample>> {
        let sample = match item {
            Item::Call(rule) => return self.of_rule[*rule].clone(),
            Item::Text(text) if text.len() <= LONGEST => Sample::evenly([Fragment::of(text)]),
            Item::Gap(_) => Sample::evenly([Fragment::gap()]),
            Item::Class(class) if self.grammar[*class].size() <= MOST_OUTCOMES => {
                Sample::evenly(self.grammar[*class].characters().map(Fragment::of))
            }
            Item::Text(_) | Item::Class(_) => return None,
        };
        Some(Rc::new(sample))
    }

    fn of_whole_rule(&mut self, rule: RuleId) -> Option<Sample> {
        if let Some(range) = self.grammar.integers(rule) {
            let values = Some(range.low..=range.high).filter(|_| range.count() <= MOST_INTEGERS)?;
            self.budget = self.budget.checked_sub(range.count() as usize)?;
            return Some(Sample::evenly(values.map(|value| Fragment::of(value.to_string()))));
        }
        let parts = self.of_alternatives(rule, |alternative| &alternative.items)?;
        let sample = Sample::union(parts);
        let is_small = sample.outcomes.len() <= MOST_OUTCOMES
            && sample.outcomes.iter().all(|outcome| outcome.tally.total() <= MOST_EXPANSIONS);
        (is_small && sample.longest() <= LONGEST).then_some(sample)
    }

    /// A sample of the `items` of each alternative, with slots in proportion to its weight.
    pub fn of_alternatives(
        &mut self,
        id: RuleId,
        items: impl Fn(&Alternative) -> &[Item],
    ) -> Option<Vec<Sample>> {
        let rule = &self.grammar[id];
        let mut callees = rule.alternatives.iter().flat_map(&items).filter_map(Item::callee);
        if rule.alternatives.len() > MOST_OUTCOMES
            || callees.any(|callee| self.of_rule[callee].is_none())
        {
            return None;
        }
        let samples = rule.alternatives.iter().map(|alternative| self.of_items(items(alternative)));
        let weights =
            Vec::from_iter(rule.alternatives.iter().map(|alternative| alternative.weight));
        let mut samples = in_proportion(samples.collect::<Option<_>>()?, &weights)?;
        for outcome in samples.iter_mut().flat_map(|sample| &mut sample.outcomes) {
            outcome.tally.enter(self.grammar, id);
            if rule.capitalized {
                outcome.fragment.capitalize();
            }
        }
        Some(samples)
    }

    fn of_items(&mut self, items: &[Item]) -> Option<Sample> {
        let mut whole = Sample::evenly([Fragment::default()]);
        for item in items {
            self.budget = self.budget.checked_sub(whole.outcomes.len())?;
            let next = self.of_item(item)?;
            self.budget = self.budget.checked_sub(next.outcomes.len())?;
            let no_larger = whole.outcomes.len().max(next.outcomes.len());
            whole = whole.can_join(&next, MOST_JOINED.max(no_larger)).then(|| whole.then(&next))?;
            (whole.longest() <= LONGEST).then_some(())?;
        }
        Some(whole)
    }
}

/// Gives each sample slots in proportion to its weight, unless that takes too many.
pub fn in_proportion(samples: Vec<Sample>, weights: &[u32]) -> Option<Vec<Sample>> {
    let common = samples.iter().map(Sample::slots).fold(1, least_common_multiple);
    let total_weight = weights.iter().copied().map(u64::from).sum();
    let scaled = samples.into_iter().zip(weights).map(|(sample, &weight)| {
        let scale = common / sample.slots() * u64::from(weight);
        sample.with_slots(|slots| slots * scale)
    });
    (common.saturating_mul(total_weight) <= MOST_SLOTS).then(|| scaled.collect())
}

/// Cuts `text` into pieces that are short enough for an outcome.
pub fn chunks(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (chunk, rest) = (1..=LONGEST).rev().find_map(|end| text.split_at_checked(end))?;
        text = rest;
        Some(chunk)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::ir::fixture::lowered;

    /// That of the first symbol.
    fn sample(text: &str) -> Option<Rc<Sample>> {
        let (grammar, facts) = lowered(text);
        Samples::of(&grammar, &facts).of_rule[RuleId(0)].clone()
    }

    /// Each outcome's text, and how many of `parts` equal parts it gets.
    fn odds(sample: &Sample, parts: u64) -> Vec<(&str, f64)> {
        let share = |outcome: &Outcome| (outcome.slots * parts) as f64 / sample.slots() as f64;
        sample
            .outcomes
            .iter()
            .map(|outcome| (outcome.fragment.text.as_str(), share(outcome)))
            .collect()
    }

    #[test]
    fn an_alternatives_weight_is_shared_among_its_texts() {
        let sample = sample("<s> ::= <t> x %weight 3 | y\n<t> ::= a | b %weight 2 | c").unwrap();
        assert_eq!(odds(&sample, 16), [("a x", 3.0), ("b x", 6.0), ("c x", 3.0), ("y", 4.0)]);
    }

    #[test]
    fn an_optional_and_a_class_are_each_a_choice_of_their_own() {
        let sample = sample("%notation ebnf\n%spacing none\ns = [a-c]?").unwrap();
        assert_eq!(odds(&sample, 6), [("", 3.0), ("a", 1.0), ("b", 1.0), ("c", 1.0)]);
    }

    #[test]
    fn an_outcome_has_its_capitals_and_counts_the_symbols_that_it_expands() {
        let text = "%notation ebnf\n%spacing words\n%ignore-case\n%capitalize <t>\n\
                s = 'a' (t t | 'b')\nt = 'éé'";
        let sample = sample(text).unwrap();
        assert_eq!(odds(&sample, 2), [("a Éé Éé", 1.0), ("a b", 1.0)]);
        assert_eq!(sample.outcomes[0].tally.0, [(RuleId(0), 1), (RuleId(1), 2)]);
        assert_eq!(sample.outcomes[1].tally.0, [(RuleId(0), 1)]);
    }

    #[test]
    fn recursion_and_texts_that_overflow_a_block_are_declined() {
        let spaced = |len: usize| format!("<s> ::= a {}", "b".repeat(len - 2));
        assert!(sample(&spaced(LONGEST)).is_some());
        assert!(sample(&spaced(LONGEST + 1)).is_none());
        assert!(sample("<s> ::= a<s> | b").is_none());
    }
}
