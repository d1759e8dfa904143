//! Finds the turns of a large count that one function can write in a loop.
//!
//! Each turn that a count may take is a rule, which stops or goes on to the rule before it. A
//! function and a choice for each of thousands would take rustc minutes.

use crate::compiler::ir::facts::Facts;
use crate::compiler::ir::{Grammar, Item, PerRule, RuleId, RuleKind};

/// Fewer turns are cheap to build one by one, and then run faster.
const FEWEST_TURNS: usize = 16;

/// What a rule is to a loop.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Looping {
    Outside,
    /// The first of so many turns. Its function starts the loop.
    First(usize),
    /// Its function writes each of so many turns.
    Second(usize),
    /// It has no function.
    Later,
}

/// The turns of a loop are all `deep` or all not, so that they queue the same steps.
pub fn loops(grammar: &Grammar, facts: &Facts, deep: &PerRule<bool>) -> PerRule<Looping> {
    let mut calls = PerRule::filled(grammar, 0);
    let used = Vec::from_iter(grammar.rule_ids().filter(|&rule| facts.used[rule]));
    used.iter().flat_map(|&rule| grammar[rule].callees()).for_each(|callee| calls[callee] += 1);
    let is_next_turn = |&next: &RuleId, &rule: &RuleId| {
        turn(grammar, next).is_some_and(|items| turn(grammar, rule) == Some(items))
            && rule.0 == next.0 + 1
            && grammar[rule].point.0 == grammar[next].point.0
            && deep[rule] == deep[next]
            && calls[next] == 1
    };
    let mut loops = PerRule::filled(grammar, Looping::Outside);
    for turns in used.chunk_by(is_next_turn).filter(|turns| turns.len() >= FEWEST_TURNS) {
        let [later @ .., second, first] = turns else { continue };
        loops[*first] = Looping::First(turns.len());
        loops[*second] = Looping::Second(turns.len());
        later.iter().for_each(|&rule| loops[rule] = Looping::Later);
    }
    loops
}

/// What `rule` writes, if it is a turn that goes on to the rule before it.
fn turn(grammar: &Grammar, rule: RuleId) -> Option<&[Item]> {
    let (last, items) = grammar[rule].alternatives.last()?.items.split_last()?;
    (grammar[rule].kind == RuleKind::Turns && last.callee()?.0 + 1 == rule.0).then_some(items)
}
