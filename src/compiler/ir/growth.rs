//! How large each rule's texts get: at most, and on average under random choice.

use super::facts::Facts;
use super::grammar::{Grammar, Item, PerRule, RuleId};

/// The rounds of iteration over a set of rules that call each other.
const ROUNDS: usize = 256;

#[derive(Clone, Copy, Default)]
pub struct Mean {
    pub bytes: f64,
    pub expansions: f64,
}

pub struct Growth {
    /// About the bytes of the longest text, or `None` if the language is infinite.
    pub longest: PerRule<Option<u64>>,
    /// Infinite if the iteration did not settle.
    pub mean: PerRule<Mean>,
    /// Whether random choice, left alone, has a real chance of never finishing.
    pub explosive: PerRule<bool>,
}

impl Growth {
    pub fn of(grammar: &Grammar, facts: &Facts) -> Growth {
        let mut mean = PerRule::filled(grammar, Mean::default());
        let explodes: Vec<bool> = facts
            .components
            .iter()
            .map(|members| settle_means(grammar, facts, members, &mut mean))
            .collect();
        let explosive = facts.reaches(|rule| explodes[facts.component[rule]]);
        Growth { longest: longest(grammar, facts), mean, explosive }
    }
}

fn own_bytes(grammar: &Grammar, item: &Item) -> u64 {
    match item {
        Item::Text(text) => text.len() as u64,
        Item::Class(class) => grammar[*class].generated.maximum_len().unwrap_or(0) as u64,
        Item::Gap(_) => 1,
        Item::Call(_) => 0,
    }
}

/// A language is infinite if a rule can call itself next to some text.
fn longest(grammar: &Grammar, facts: &Facts) -> PerRule<Option<u64>> {
    let is_text = |item: &Item| matches!(item, Item::Text(_) | Item::Class(_));
    let has_text = facts.reaches(|rule| grammar[rule].items().any(is_text));
    let can_write =
        |item: &Item| is_text(item) || item.callee().is_some_and(|callee| has_text[callee]);
    let infinite = facts.reaches(|rule| {
        let recurs = |item: &Item| {
            item.callee().is_some_and(|callee| facts.component[callee] == facts.component[rule])
        };
        grammar[rule].alternatives.iter().any(|alternative| {
            alternative.items.iter().any(recurs)
                && alternative.items.iter().filter(|item| can_write(item)).count() > 1
        })
    });
    let mut longest = PerRule::filled(grammar, None);
    for members in facts.components.iter().filter(|members| !infinite[members[0]]) {
        let bytes = |item: &Item| {
            item.callee().map_or(own_bytes(grammar, item), |callee| longest[callee].unwrap_or(0))
        };
        let alternatives = members.iter().flat_map(|&rule| &grammar[rule].alternatives);
        let most = alternatives
            .map(|alternative| alternative.items.iter().map(bytes).fold(0, u64::saturating_add))
            .max();
        for &rule in members {
            longest[rule] = if has_text[rule] { most } else { Some(0) };
        }
    }
    longest
}

/// Iterates the means of one component, and returns whether they grow exponentially.
/// Only `+`, `*` and `/` are used, so every platform gets the same result.
fn settle_means(
    grammar: &Grammar,
    facts: &Facts,
    members: &[RuleId],
    mean: &mut PerRule<Mean>,
) -> bool {
    let rounds = if facts.is_recursive(grammar, members[0]) { ROUNDS } else { 1 };
    // The expansions of this component's rules alone, which do not depend on its callees.
    let mut own = rustc_hash::FxHashMap::<RuleId, f64>::default();
    let mut totals = vec![0.0];
    for _ in 0..rounds {
        for &rule in members {
            let total_weight = grammar[rule].total_weight() as f64;
            let mut sum = Mean { bytes: 0.0, expansions: 1.0 };
            let mut own_sum = 1.0;
            for alternative in &grammar[rule].alternatives {
                let share = f64::from(alternative.weight) / total_weight;
                for item in &alternative.items {
                    sum.bytes += share * own_bytes(grammar, item) as f64;
                    if let Some(callee) = item.callee() {
                        sum.bytes += share * mean[callee].bytes;
                        sum.expansions += share * mean[callee].expansions;
                        own_sum += share * own.get(&callee).unwrap_or(&0.0);
                    }
                }
            }
            mean[rule] = sum;
            own.insert(rule, own_sum);
        }
        totals.push(members.iter().map(|rule| own[rule]).sum::<f64>());
    }
    if rounds == 1 {
        return false;
    }
    let increase = |round: usize| totals[round] - totals[round - 1];
    let settled = increase(ROUNDS) < 1e-3;
    if !settled {
        for &rule in members {
            mean[rule] = Mean { bytes: f64::INFINITY, expansions: f64::INFINITY };
        }
    }
    !settled && (totals[ROUNDS].is_infinite() || increase(ROUNDS) > 1.5 * increase(ROUNDS / 2))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::ir::fixture::lowered;

    fn growth(rules: &str) -> Growth {
        let (grammar, facts) = lowered(&format!("%notation plain\n{rules}"));
        Growth::of(&grammar, &facts)
    }

    #[test]
    fn a_language_is_infinite_only_if_a_rule_recurs_beside_text() {
        let longest = |rules| growth(rules).longest[RuleId(0)];
        assert_eq!(longest("<s> ::= <t> <t> | a\n<t> ::= b | éé"), Some(9));
        assert_eq!(longest("<s> ::= <s> | abc"), Some(3));
        assert_eq!(longest("<s> ::= <s> <s> | ε"), Some(0));
        assert_eq!(longest("<s> ::= <s><s> | a"), None);
        assert_eq!(longest("<s> ::= <t>\n<t> ::= a<t> | ε"), None);
    }

    #[test]
    fn means_follow_the_weights() {
        // Three turns are expected before the way out: 3 × 2 + 1 bytes.
        let mean = growth("<s> ::= ab<s> %weight 3 | c").mean[RuleId(0)];
        assert!((mean.bytes - 7.0).abs() < 1e-9, "{}", mean.bytes);
        assert!((mean.expansions - 4.0).abs() < 1e-9, "{}", mean.expansions);
    }

    #[test]
    fn a_rule_explodes_if_it_expects_more_than_one_call_of_itself() {
        let fate = |body: &str| {
            let growth = growth(&format!("<top> ::= <e>\n<e> ::= {body}"));
            (growth.mean[RuleId(0)].bytes.is_finite(), growth.explosive[RuleId(0)])
        };
        assert_eq!(fate("<e> + <e> | 1 | 2"), (true, false));
        assert_eq!(fate("<e> + <e> | 1"), (false, false));
        assert_eq!(fate("<e> + <e> | <e> * <e> | 1"), (false, true));
    }
}
