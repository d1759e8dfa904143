//! The alternatives that a fused generator keeps to once a text has spent its budget.

use crate::compiler::ir::facts::Facts;
use crate::compiler::ir::growth::Growth;
use crate::compiler::ir::{Alternative, Grammar, Item, PerRule, RuleId};

/// A rule that is over either mean is restrained. Digits, names and the like keep their odds.
const SMALL_MEAN_BYTES: f64 = 16.0;
const SMALL_MEAN_EXPANSIONS: f64 = 64.0;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Pace {
    Free,
    Finishing,
}

/// For each rule, the numbers of those alternatives.
///
/// Among rules that call each other, a restrained one calls only those whose shortest way to finish
/// is fewer calls deep than its own. That is so of its own shortest alternative, so it always has
/// one.
pub fn finishing_alternatives(
    grammar: &Grammar,
    facts: &Facts,
    growth: &Growth,
) -> PerRule<Vec<usize>> {
    let depths = depths(grammar, facts);
    let is_large = |&rule: &RuleId| {
        growth.mean[rule].bytes > SMALL_MEAN_BYTES
            || growth.mean[rule].expansions > SMALL_MEAN_EXPANSIONS
    };
    let is_restrained =
        Vec::from_iter(facts.components.iter().map(|members| members.iter().any(is_large)));
    let of_rule = |rule: RuleId| {
        let is_kept = |alternative: &Alternative| {
            !is_restrained[facts.component[rule]]
                || fellows(facts, rule, alternative).all(|callee| depths[callee] < depths[rule])
        };
        let numbered = grammar[rule].alternatives.iter().enumerate();
        numbered.filter(|(_, alternative)| is_kept(alternative)).map(|(number, _)| number).collect()
    };
    PerRule(grammar.rule_ids().map(of_rule).collect())
}

/// The callees that can call `rule` back.
fn fellows<'a>(
    facts: &'a Facts,
    rule: RuleId,
    alternative: &'a Alternative,
) -> impl Iterator<Item = RuleId> + 'a {
    let callees = alternative.items.iter().filter_map(Item::callee);
    callees.filter(move |&callee| facts.component[callee] == facts.component[rule])
}

/// The shortest alternatives lead in no cycle.
fn depths(grammar: &Grammar, facts: &Facts) -> PerRule<Option<usize>> {
    let mut depths: PerRule<Option<usize>> = PerRule::filled(grammar, None);
    let mut due = Vec::from_iter(grammar.rule_ids());
    while let Some(&rule) = due.last() {
        let shortest = facts.shortest[rule].filter(|_| depths[rule].is_none());
        let shortest = shortest.map(|way| &grammar[rule].alternatives[way.alternative]);
        let callees = || shortest.into_iter().flat_map(|shortest| fellows(facts, rule, shortest));
        let waiting = due.len();
        due.extend(callees().filter(|&callee| depths[callee].is_none()));
        if due.len() == waiting {
            let deepest = callees().filter_map(|callee| depths[callee]).max();
            depths[rule].get_or_insert(deepest.map_or(0, |depth| depth + 1));
            due.pop();
        }
    }
    depths
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::ir::fixture::lowered;

    #[test]
    fn nesting_stops_and_small_loops_go_on() {
        let (grammar, facts) = lowered(
            "<e> ::= <e> + <t> %weight 3 | <t>
             <t> ::= (<e>) %weight 3 | <n> | x
             <n> ::= 1 | 1<n>",
        );
        let kept = finishing_alternatives(&grammar, &facts, &Growth::of(&grammar, &facts));
        assert_eq!(kept.0, [vec![1], vec![1, 2], vec![0, 1]]);
    }
}
