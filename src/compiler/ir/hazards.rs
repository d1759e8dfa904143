//! Where a generator can meet a dead end: an empty set, a range with no value, or one that is used
//! up.
//!
//! Whether an alternative can be written is a monotone function of which sets have members. That
//! is found here in disjunctive normal form, as a least fixed point. So `e = $v | "(" e ")"` is
//! known to need a `v` either way. All else shows only while a text is written.

use super::facts::{shortest, Facts};
use super::grammar::{Alternative, Grammar, Item, NameId, PerRule, RuleId};
use super::values::Operation;
use crate::compiler::syntax::Ends;

/// With more ways than this, a rule counts as needing nothing.
const MOST_WAYS: usize = 16;
/// A rule that can fail by itself counts as this long, so that the safest way to finish avoids it.
const PENALTY: u64 = 1 << 20;

/// A bit for each set.
pub type SetBits = u64;

/// Alternatives, each of which is the sets that must all have a member. None is a part of another.
pub type Ways = Vec<SetBits>;

pub struct Hazards {
    pub can_fail: PerRule<bool>,
    /// The sets that a rule may add to, with nothing that its own scope forgets.
    pub adds: PerRule<SetBits>,
    ways: PerRule<Ways>,
    /// The bytes and the expansions of the safest way to finish.
    safest: PerRule<(u64, u64)>,
    component: PerRule<usize>,
}

impl Hazards {
    pub fn of(grammar: &Grammar, facts: &Facts) -> Hazards {
        let fails = |rule: RuleId| match facts.values.operation(grammar, rule) {
            Some(Operation::Member(_) | Operation::Except(_)) => true,
            Some(Operation::Range(ends)) => may_be_empty(grammar, ends, i128::MIN),
            Some(Operation::Repeat(_, ends, _)) => may_be_empty(grammar, ends, 0),
            _ => false,
        };
        let failing = grammar.rule_ids().filter(|&rule| fails(rule)).map(|rule| rule.0);
        let safest = shortest(grammar, |_| 1, |rule| PENALTY * u64::from(fails(rule)));
        let is_valued = &facts.values.is_valued;
        let mut hazards = Hazards {
            can_fail: PerRule(facts.values.expansions.reaching(failing)),
            adds: PerRule::filled(grammar, 0),
            ways: PerRule(
                is_valued.0.iter().map(|&it| Vec::from_iter((!it).then_some(0))).collect(),
            ),
            safest: PerRule(
                safest
                    .0
                    .iter()
                    .map(|it| it.map_or((0, 0), |it| (it.bytes, it.expansions)))
                    .collect(),
            ),
            component: PerRule(facts.values.expansions.component_numbers()),
        };
        let rules = facts.values.valued_callees_first();
        hazards.find_adds(grammar, facts, &rules);
        hazards.find_ways(grammar, &rules);
        hazards
    }

    fn find_adds(&mut self, grammar: &Grammar, facts: &Facts, rules: &[RuleId]) {
        let is_scope = |rule: RuleId| grammar.symbols.get(rule.0).is_some_and(|it| it.is_scope);
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for &rule in rules.iter().filter(|&&rule| !is_scope(rule)) {
                let own = match grammar.values.of(rule) {
                    Some(Operation::Add(set)) => 1 << set.0,
                    _ => 0,
                };
                let callees = facts.values.expansions.successors(rule.0);
                let adds = callees.fold(own, |adds, callee| adds | self.adds.0[callee]);
                has_changed |= std::mem::replace(&mut self.adds[rule], adds) != adds;
            }
        }
    }

    fn find_ways(&mut self, grammar: &Grammar, rules: &[RuleId]) {
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for &rule in rules {
                let found = match grammar.values.of(rule) {
                    Some(Operation::Member(set)) => vec![1 << set.0],
                    Some(Operation::Repeat(turn, ends, _))
                        if grammar.values.hulls_of(ends)[0].low > 0 =>
                    {
                        self.ways[*turn].clone()
                    }
                    Some(Operation::Again(_) | Operation::Repeat(..)) => vec![0],
                    _ => {
                        grammar[rule].alternatives.iter().flat_map(|it| self.ways_of(it)).collect()
                    }
                };
                let ways = simplest([&self.ways[rule][..], &found].concat());
                has_changed |= self.ways[rule] != ways;
                self.ways[rule] = ways;
            }
        }
    }

    /// The sets that must have members before `alternative` starts.
    pub fn ways_of(&self, alternative: &Alternative) -> Ways {
        let mut ways = vec![0];
        let mut added = 0;
        for callee in alternative.callees() {
            let with = |way: &SetBits| {
                Vec::from_iter(self.ways[callee].iter().map(|own| way | own & !added))
            };
            ways = simplest(ways.iter().flat_map(with).collect());
            added |= self.adds[callee];
        }
        ways
    }

    pub fn adds_of(&self, alternative: &Alternative) -> SetBits {
        alternative.callees().fold(0, |adds, callee| adds | self.adds[callee])
    }

    /// The lower this is, the sooner `alternative` finishes without a dead end.
    pub fn risk_of(&self, alternative: &Alternative) -> (u64, u64) {
        let of_item = |item: &Item| item.callee().map_or((1, 0), |callee| self.safest[callee]);
        let sum = |a: (u64, u64), b: (u64, u64)| (a.0.saturating_add(b.0), a.1.saturating_add(b.1));
        alternative.items.iter().map(of_item).fold((0, 0), sum)
    }

    /// Whether `callee` can lead back to `rule`.
    pub fn recurs(&self, rule: RuleId, callee: RuleId) -> bool {
        self.component[rule] == self.component[callee]
    }

    /// Whether another try of `rule` can get round a dead end inside it: by another alternative, or
    /// with other values than it has bound or added before the dead end.
    pub fn is_retried(&self, grammar: &Grammar, facts: &Facts, rule: RuleId) -> bool {
        let alternatives = &grammar[rule].alternatives;
        let Some(only) = alternatives.first().filter(|_| alternatives.len() == 1) else {
            return self.can_fail[rule];
        };
        let can_fail = |item: &Item| item.callee().is_some_and(|callee| self.can_fail[callee]);
        let Some(last) = only.items.iter().rposition(can_fail) else { return false };
        let binds = |label: &_| facts.values.need_of(only, label).is_some();
        only.labels.iter().filter(|label| label.item < last).any(binds)
            || only.items[..last].iter().filter_map(Item::callee).any(|it| self.adds[it] != 0)
    }
}

fn may_be_empty(grammar: &Grammar, ends: &Ends<NameId>, least: i128) -> bool {
    let [low, high] = grammar.values.hulls_of(ends);
    let is_exact = ends.high == Some(ends.low);
    high.low < least || !is_exact && high.low < low.high
}

fn simplest(mut ways: Ways) -> Ways {
    ways.sort_unstable();
    let mut kept = Ways::new();
    for way in ways {
        if kept.iter().all(|part| part & !way != 0) {
            kept.push(way);
        }
    }
    if kept.len() > MOST_WAYS {
        return vec![0];
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::super::fixture::lowered;
    use super::*;

    fn of(rules: &str) -> Hazards {
        let (grammar, facts) = lowered(&format!("%notation ebnf\n%spacing none\n{rules}"));
        Hazards::of(&grammar, &facts)
    }

    #[test]
    fn recursion_is_no_way_round_an_empty_set() {
        let hazards = of("s = a+:'a' b+:'b' e f\ne = $a | $b | '(' e ')'\nf = a+:'x' $a $b");
        assert_eq!(hazards.ways.0[..3], [vec![0], vec![1, 2], vec![2]]);
    }

    #[test]
    fn a_range_can_fail_only_if_its_ends_can_cross() {
        let hazards = of("s = n:<1..9> t u\nt = <1..$n> 'x'{$n-1}\nu = <2..$n>");
        assert_eq!(hazards.can_fail.0[..3], [true, false, true]);
    }
}
