//! Gives the rules that use values their skeletons, once all labels are known.

use super::grammar::{Alternative, Grammar, Item, NameId, PerRule, RuleId, RuleKind};
use super::integers::Integers;
use super::values::{Operation, Removed};
use rustc_hash::FxHashMap;

/// An end that still moves after so many rounds, as in `n:<0..$n+1>`, goes as far as it can.
const ROUNDS: usize = 16;

/// Returns the hull of each range symbol with a value, whose numerals are still to be spelt out.
pub fn complete(grammar: &mut Grammar) -> Vec<(RuleId, Integers)> {
    if grammar.values.operations.is_empty() {
        return Vec::new();
    }
    test_exclusions_late(grammar);
    let labelled = labelled_items(grammar);
    find_hulls(grammar, &labelled);
    let mut ranges = Vec::new();
    for (rule, (operation, span)) in grammar.values.operations.clone() {
        let of_item = |item: &Item| Alternative::of(vec![item.clone()], false, span);
        let alternatives = match operation {
            Operation::Again(name) => {
                labelled.get(&name).into_iter().flatten().map(of_item).collect()
            }
            Operation::Member(set) => {
                let adds = |it: &RuleId| matches!(grammar.values.of(*it), Some(&Operation::Add(to)) if to == set);
                let adders = grammar.values.operations.keys().copied().filter(adds);
                adders.map(|adder| of_item(&Item::Call(adder))).collect()
            }
            // It was lowered as a choice of `x*` and `x+`.
            Operation::Repeat(_, ends, _) if operation.is_on_values() => {
                let needs_a_turn = grammar.values.hulls_of(&ends)[0].low > 0;
                vec![grammar[rule].alternatives[usize::from(needs_a_turn)].clone()]
            }
            Operation::Range(_) => {
                ranges.push((rule, hull(grammar, rule).unwrap_or(Integers::only(0))));
                continue;
            }
            _ => continue,
        };
        // With none, there has been an error.
        if !Vec::is_empty(&alternatives) {
            grammar.rules[rule.0].alternatives = alternatives;
        }
    }
    ranges
}

/// Whether each rule reaches an operation on values.
pub fn valued_rules(grammar: &Grammar) -> PerRule<bool> {
    let operations = grammar.values.operations.iter().filter(|entry| entry.1 .0.is_on_values());
    PerRule(grammar.expansions(|_| true).reaching(operations.map(|entry| entry.0 .0)))
}

/// No automaton can stand for what is left of an item with values. So its texts are tested.
fn test_exclusions_late(grammar: &mut Grammar) {
    let is_valued = valued_rules(grammar);
    for rule in grammar.rule_ids() {
        let RuleKind::Exclusion(exclusion) = grammar[rule].kind else { continue };
        let exclusion = grammar[exclusion];
        if is_valued[exclusion.kept] {
            let operation = Operation::Except(vec![Removed::Texts(exclusion.removed)]);
            grammar.values.operations.insert(rule, (operation, exclusion.span));
            grammar.rules[rule.0].kind = RuleKind::Value;
        }
    }
}

fn labelled_items(grammar: &Grammar) -> FxHashMap<NameId, Vec<Item>> {
    let mut items = FxHashMap::<_, Vec<Item>>::default();
    for alternative in grammar.rules.iter().flat_map(|rule| &rule.alternatives) {
        for label in alternative.labels.iter().filter(|label| label.binds) {
            items.entry(label.name).or_default().push(alternative.items[label.item].clone());
        }
    }
    items
}

/// Interval analysis with widening (Cousot and Cousot 1977).
fn find_hulls(grammar: &mut Grammar, labelled: &FxHashMap<NameId, Vec<Item>>) {
    let mut ranges = Vec::new();
    for name in (0..grammar.names.len()).map(NameId) {
        let rules = labelled.get(&name).into_iter().flatten().filter_map(Item::callee);
        ranges.extend(
            rules.filter_map(|rule| grammar.ranges_of(rule)).flatten().map(|it| (name, it)),
        );
    }
    for round in 0.. {
        let mut has_grown = false;
        for &(name, range) in &ranges {
            let Some(Integers { mut low, mut high }) = hull(grammar, range) else { continue };
            let known = grammar.values.hulls.get(&name).copied();
            if let Some(known) = known {
                let is_late = round >= ROUNDS;
                low = if is_late && low < known.low { i64::MIN.into() } else { low.min(known.low) };
                high = if is_late && high > known.high {
                    u64::MAX.into()
                } else {
                    high.max(known.high)
                };
            }
            has_grown |= known != Some(Integers { low, high });
            grammar.values.hulls.insert(name, Integers { low, high });
        }
        if !has_grown {
            return;
        }
    }
}

/// That of a range symbol, if its labels have theirs yet.
fn hull(grammar: &Grammar, range: RuleId) -> Option<Integers> {
    let Some(Operation::Range(ends)) = grammar.values.of(range) else {
        return grammar.integers(grammar.numerals(range)?);
    };
    ends.labels().all(|label| grammar.values.hulls.contains_key(label)).then_some(())?;
    let [low, high] = grammar.values.hulls_of(ends);
    let most = if low.low < 0 { i64::MAX.into() } else { u64::MAX.into() };
    let low = low.low.clamp(i64::MIN.into(), most);
    Some(Integers { low, high: high.high.clamp(low, most) })
}

#[cfg(test)]
mod tests {
    use super::super::fixture::lowered;

    fn ranges(rules: &str) -> Vec<(i128, i128)> {
        let (grammar, _) = lowered(&format!("%notation ebnf\n%spacing none\n{rules}"));
        grammar.ranges.iter().map(|range| (range.low, range.high)).collect()
    }

    #[test]
    fn a_range_with_a_value_has_the_hull_of_all_its_values() {
        assert_eq!(ranges("s = n:<2..9> a:<1..$n> <$a+1..$n-1>"), [(2, 9), (1, 9), (2, 8)]);
    }

    #[test]
    fn a_hull_that_feeds_itself_is_widened() {
        let found = ranges("s = n:<1..3> t\nt = n:<0..$n+1> t | ''");
        assert_eq!(found, [(1, 3), (0, u64::MAX.into())]);
    }
}
