//! The labels that `generate --set` can give a value, and how that value is checked.

use super::regular::{DfaId, Regular};
use crate::compiler::ir::facts::Facts;
use crate::compiler::ir::{Grammar, Item, NameId, RuleId};

pub struct Settable {
    pub label: NameId,
    /// The rule in which it stands.
    pub rule: RuleId,
    pub item: Item,
    pub check: Check,
    /// Whether the item can have every value that passes, or else tests it when it is written.
    pub is_sure: bool,
}

pub enum Check {
    Regular(DfaId),
    Symbol(RuleId),
    Nothing,
}

/// Each with its rule and its item.
pub fn labels<'a>(
    grammar: &'a Grammar,
    facts: &'a Facts,
) -> impl Iterator<Item = (RuleId, NameId, &'a Item)> {
    let rules = grammar.rule_ids().filter(|&rule| facts.used[rule] && grammar.antlr.is_none());
    rules.flat_map(move |rule| {
        grammar[rule].alternatives.iter().flat_map(move |alternative| {
            let binding = alternative.labels.iter().filter(|label| label.binds);
            binding.map(move |label| {
                (rule, label.name, grammar.unbracketed(&alternative.items[label.item]))
            })
        })
    })
}

/// A symbol without values has a machine already.
pub fn plain_symbol(grammar: &Grammar, facts: &Facts, item: &Item) -> Option<RuleId> {
    item.callee().filter(|&it| it.0 < grammar.symbols.len() && !facts.values.is_valued[it])
}

pub fn settable(grammar: &Grammar, facts: &Facts, regular: &mut Regular<'_>) -> Vec<Settable> {
    let site = |(rule, label, item): (RuleId, NameId, &Item)| {
        let check = match plain_symbol(grammar, facts, item) {
            Some(symbol) => Check::Symbol(symbol),
            None => regular.dfa(item).map_or(Check::Nothing, Check::Regular),
        };
        let is_valued =
            item.callee().is_some_and(|it| facts.values.is_valued[it] && !grammar.is_range(it));
        // A symbol's machine also takes blanks around its text.
        let has_gaps = item.callee().is_some_and(|it| facts.has_gaps[it]);
        let is_sure = !is_valued && !has_gaps && !matches!(check, Check::Nothing);
        Settable { label, rule, item: item.clone(), check, is_sure }
    };
    labels(grammar, facts).map(site).collect()
}
