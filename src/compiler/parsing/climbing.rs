//! ANTLR's reading of a left-recursive rule, which is precedence climbing (Clarke 1986).
//!
//! An earlier alternative binds tighter. An expression is an operand, and then the *rest* of any
//! number of the alternatives that start with the rule. One that ends with the rule has there an
//! expression of only the tighter operators.

use crate::compiler::ir::{Grammar, Item, RuleId};

/// The alternatives of `rule` that start with it, in the order in which ANTLR tries them: those
/// that also end with it come first.
pub fn operators(grammar: &Grammar, rule: RuleId) -> Vec<usize> {
    let alternatives = &grammar[rule].alternatives;
    let starts = |&nth: &usize| matches!(alternatives[nth].items[..], [Item::Call(first), _, ..] if first == rule);
    let mut operators = Vec::from_iter((0..alternatives.len()).filter(starts));
    operators.sort_by_key(|&nth| alternatives[nth].items.last() != Some(&Item::Call(rule)));
    operators
}

/// If an alternative ends with its own rule: the operators before this place may stand there.
pub fn bound_at_end(grammar: &Grammar, rule: RuleId, nth: usize) -> Option<usize> {
    let [_, .., Item::Call(last)] = grammar[rule].alternatives[nth].items[..] else { return None };
    let is_right = grammar.antlr.as_ref()?.right_associative.contains(&(rule, nth));
    let operators = operators(grammar, rule);
    let is_within = |&other: &usize| other < nth || other == nth && is_right;
    let bound = operators.into_iter().filter(is_within).max().map_or(0, |loosest| loosest + 1);
    (last == rule).then_some(bound)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::ir::fixture::lowered;

    #[test]
    fn a_right_operand_has_the_earlier_operators_and_its_own_only_to_the_right() {
        let rules = "e : e '!' | <assoc=right> e '^' e | '-' e | e '+' e | '(' e ')' | 'x' ;";
        let (grammar, _) = lowered(&format!("%notation antlr\n{rules}"));
        assert_eq!(operators(&grammar, grammar.start), [1, 3, 0]);
        let bounds = [0, 1, 2, 3, 4].map(|nth| bound_at_end(&grammar, grammar.start, nth));
        assert_eq!(bounds, [None, Some(2), Some(2), Some(2), None]);
    }
}
