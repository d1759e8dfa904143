//! Which rules depend on values, and on which labels.

use super::grammar::{Alternative, Grammar, Label, NameId, PerRule, RuleId};
use super::skeleton::valued_rules;
use super::values::{Operation, Removed};
use crate::compiler::graph::Graph;
use crate::compiler::syntax::source::Span;
use std::collections::BTreeMap;

/// A use of a label that is bound further out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Need {
    pub span: Span,
    /// Whether it is the end of a count or a range.
    pub is_number: bool,
}

/// By `NameId`.
pub type Needs = BTreeMap<usize, Need>;

pub struct Dependence {
    /// Whether a rule reaches an operation on values.
    pub is_valued: PerRule<bool>,
    /// The free variables of each rule.
    pub needs: PerRule<Needs>,
    /// From each rule to those that a generator expands for it.
    pub expansions: Graph,
}

impl Dependence {
    pub fn of(grammar: &Grammar) -> Dependence {
        let is_valued = valued_rules(grammar);
        let mut dependence = Dependence {
            expansions: grammar.expansions(|rule| is_valued[rule]),
            needs: PerRule::filled(grammar, Needs::new()),
            is_valued,
        };
        let rules = dependence.valued_callees_first();
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for &rule in &rules {
                let found = dependence.needs_of(grammar, rule);
                has_changed |= join(&mut dependence.needs[rule], &found);
            }
        }
        dependence
    }

    pub fn valued_callees_first(&self) -> Vec<RuleId> {
        let rules = self.expansions.components().into_iter().flatten().map(RuleId);
        rules.filter(|&rule| self.is_valued[rule]).collect()
    }

    /// The operation by which `rule` is generated, if it is not by its alternatives alone.
    pub fn operation<'a>(&self, grammar: &'a Grammar, rule: RuleId) -> Option<&'a Operation> {
        grammar.values.of(rule).filter(|_| self.is_valued[rule])
    }

    /// What a generator expands for `rule`, if that is not its alternatives.
    pub fn operands<'a>(&self, grammar: &'a Grammar, rule: RuleId) -> Option<&'a [RuleId]> {
        grammar.operands(rule).filter(|_| self.is_valued[rule])
    }

    /// What the rest of `alternative` needs of `label`. With nothing, it need not be bound.
    pub fn need_of(&self, alternative: &Alternative, label: &Label) -> Option<Need> {
        label.binds.then(|| self.needs_from(alternative, label.item + 1).remove(&label.name.0))?
    }

    fn needs_from(&self, alternative: &Alternative, first: usize) -> Needs {
        let mut needs = Needs::new();
        let mut labels = alternative.labels.iter().rev().filter(|label| label.binds).peekable();
        for (index, item) in alternative.items.iter().enumerate().skip(first).rev() {
            if let Some(label) = labels.next_if(|label| label.item == index) {
                needs.remove(&label.name.0);
            }
            item.callee().map(|callee| join(&mut needs, &self.needs[callee]));
        }
        needs
    }

    fn needs_of(&self, grammar: &Grammar, rule: RuleId) -> Needs {
        let mut needs = Needs::new();
        if let Some(&(ref operation, span)) = grammar.values.operations.get(&rule) {
            let (labels, is_number): (Vec<NameId>, _) = match operation {
                Operation::Again(name) => (vec![*name], false),
                Operation::Range(ends) | Operation::Repeat(_, ends, _) => {
                    (ends.labels().copied().collect(), true)
                }
                Operation::Except(removed) => {
                    (removed.iter().filter_map(Removed::label).collect(), false)
                }
                Operation::Member(_) | Operation::Add(_) => (Vec::new(), false),
            };
            needs.extend(labels.into_iter().map(|name| (name.0, Need { span, is_number })));
        }
        match grammar.operands(rule) {
            Some(operands) => operands.iter().for_each(|&it| _ = join(&mut needs, &self.needs[it])),
            None => {
                for alternative in &grammar[rule].alternatives {
                    join(&mut needs, &self.needs_from(alternative, 0));
                }
            }
        }
        needs
    }
}

/// Of two uses, one as a number says more. Returns whether `needs` has changed.
fn join(needs: &mut Needs, more: &Needs) -> bool {
    let mut has_changed = false;
    for (&name, &need) in more {
        if needs.get(&name).is_none_or(|known| need.is_number && !known.is_number) {
            needs.insert(name, need);
            has_changed = true;
        }
    }
    has_changed
}

#[cfg(test)]
mod tests {
    use super::super::fixture::lowered;

    #[test]
    fn a_label_is_bound_for_the_rest_of_its_alternative_only() {
        let rules = "s = a:'x' t (b:'y') u\nt = $a u\nu = c:'z' $c $b\nv = 'v'";
        let (grammar, facts) = lowered(&format!("%notation ebnf\n%spacing none\n{rules}"));
        let free = grammar.symbol_ids().map(|symbol| {
            String::from_iter(facts.values.needs[symbol].keys().map(|&it| &grammar.names[it][..]))
        });
        assert_eq!(Vec::from_iter(free), ["b", "ab", "b", ""]);
        assert_eq!(facts.values.is_valued.0[..4], [true, true, true, false]);
    }
}
