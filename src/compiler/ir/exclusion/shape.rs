//! Whether a rule is regular by its shape.
//!
//! Whether a context-free language is regular cannot be decided, so this takes the *strongly
//! regular* grammars of Mohri and Nederhof: in each set of rules that call each other, those
//! calls are all last items or all first items.

use super::fault::{Fault, Work};
use crate::compiler::graph::Graph;
use crate::compiler::ir::grammar::{Grammar, Item, RuleId};
use crate::compiler::ir::values::Operation;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

pub struct Shape {
    /// The root, and then the rules that it reaches.
    reached: IndexSet<RuleId, FxBuildHasher>,
    /// The sets of rules that call each other by their first items, each in order.
    cycles: Vec<Vec<RuleId>>,
    cycle_of: FxHashMap<RuleId, usize>,
}

impl Shape {
    /// Fails if `root` reaches a gap, a value or a rule that nests.
    pub fn of(grammar: &Grammar, root: RuleId, work: &mut Work) -> Result<Shape, Fault> {
        let mut reached = IndexSet::from_iter([root]);
        let mut calls = Vec::new();
        let mut caller = 0;
        while let Some(&rule) = reached.get_index(caller) {
            work.spend(1 + grammar[rule].items().count())?;
            if grammar[rule].items().any(|item| matches!(item, Item::Gap(_))) {
                return Err(Fault::Gap(rule));
            }
            if grammar.values.of(rule).is_some_and(Operation::is_on_values) {
                return Err(Fault::Value(rule));
            }
            calls.extend(
                grammar[rule].callees().map(|callee| (caller, reached.insert_full(callee).0)),
            );
            caller += 1;
        }
        let mut shape = Shape { reached, cycles: Vec::new(), cycle_of: FxHashMap::default() };
        for places in Graph::new(shape.reached.len(), calls).components() {
            let mut members = Vec::from_iter(places.iter().map(|&place| shape.reached[place]));
            members.sort_unstable();
            shape.add_component(grammar, members)?;
        }
        Ok(shape)
    }

    fn add_component(&mut self, grammar: &Grammar, members: Vec<RuleId>) -> Result<(), Fault> {
        let is_member = |item: &Item| {
            item.callee().is_some_and(|callee| members.binary_search(&callee).is_ok())
        };
        // The first member that calls another, leaving out so many items at each end.
        let calls_inside = |first: usize, last: usize| {
            members.iter().copied().find(|&member| {
                grammar[member].alternatives.iter().any(|alternative| {
                    alternative.items.iter().skip(first).rev().skip(last).any(is_member)
                })
            })
        };
        match (calls_inside(0, 1), calls_inside(1, 0)) {
            (None, _) => {}
            (Some(rule), Some(_)) => return Err(Fault::Nests(calls_inside(1, 1).unwrap_or(rule))),
            (Some(_), None) => {
                self.cycle_of.extend(members.iter().map(|&member| (member, self.cycles.len())));
                self.cycles.push(members);
            }
        }
        Ok(())
    }

    pub fn root(&self) -> RuleId {
        self.reached[0]
    }

    pub fn rules(&self) -> impl Iterator<Item = RuleId> + '_ {
        self.reached.iter().copied()
    }

    /// If `rule` is left-recursive, the rules that it is so with, in order.
    pub fn left_cycle(&self, rule: RuleId) -> Option<&[RuleId]> {
        Some(&self.cycles[*self.cycle_of.get(&rule)?])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::ir::fixture::lowered;

    fn fault(rules: &str) -> Option<Fault> {
        let (grammar, _) = lowered(&format!("%spacing none\n{rules}"));
        Shape::of(&grammar, RuleId(0), &mut Work::default()).err()
    }

    #[test]
    fn each_cycle_may_recurse_on_one_side() {
        assert_eq!(fault("<s> ::= <l>x<r>\n<l> ::= <l>a | b\n<r> ::= a<q> | b\n<q> ::= <r>"), None);
        for body in ["(<t>)", "<t><t>", "a<t> | <t>b"] {
            let rules = format!("<s> ::= <t>\n<t> ::= {body} | c");
            assert_eq!(fault(&rules), Some(Fault::Nests(RuleId(1))), "{body}");
        }
    }

    #[test]
    fn a_gap_is_found_however_deep() {
        assert_eq!(fault("<s> ::= <t>\n%spacing words\n<t> ::= a b"), Some(Fault::Gap(RuleId(1))));
    }
}
