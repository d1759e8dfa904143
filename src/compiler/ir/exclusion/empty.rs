//! Takes the empty text from ISO's `{x}-`, whose `x` need not be regular.
//!
//! This is the textbook removal of ε-rules, for the first turn only. A text that is not empty has a
//! first item that is not, so each item that can be that one gives an alternative. The rules on the
//! way down to it are copied, and a copy of a symbol makes no node.

use crate::compiler::ir::facts;
use crate::compiler::ir::grammar::{
    push_item, Alternative, Grammar, Item, PerRule, Rule, RuleId, RuleKind,
};
use crate::compiler::syntax::diagnostic::Diagnostic;
use crate::compiler::syntax::{Warning, DEEPEST};
use std::collections::HashMap;

/// The way down is left-recursive or too long, or a copy would lose an output.
struct CannotCopy;

struct Copier<'a> {
    grammar: &'a mut Grammar,
    nullable: PerRule<bool>,
    /// `None` for a rule that has only the empty text.
    copies: HashMap<RuleId, Option<RuleId>>,
}

/// The one alternative of `repeat` is its first turn, and then the others. A repeat that cannot be
/// rewritten stays as it is, with a warning.
pub fn require_text(grammar: &mut Grammar, repeat: RuleId) -> Option<Diagnostic> {
    let nullable = facts::nullable(grammar);
    let Alternative { ref items, span, .. } = grammar[repeat].alternatives[0];
    let turn = items[0].callee().filter(|_| nullable[repeat])?;
    let Ok(Some(copy)) = (Copier { grammar, nullable, copies: HashMap::new() }).copy(turn, 0)
    else {
        let reading = "what is repeated here may be empty, and so may the whole";
        let warning = Diagnostic::warning(Warning::RepeatedBracket, span, reading);
        return Some(warning.help("repeat a rule that cannot be empty"));
    };
    grammar.rules[repeat.0].alternatives[0].items[0] = Item::Call(copy);
    None
}

impl Copier<'_> {
    /// A rule with all the texts of `rule` but the empty one.
    fn copy(&mut self, rule: RuleId, depth: usize) -> Result<Option<RuleId>, CannotCopy> {
        if let Some(&known) = self.copies.get(&rule) {
            return Ok(known);
        }
        let written = self.grammar[rule].clone();
        if depth > DEEPEST || written.alternatives.iter().any(|it| it.output.is_some()) {
            return Err(CannotCopy);
        }
        let mut alternatives = Vec::new();
        for alternative in &written.alternatives {
            self.add_ways(rule, alternative, depth, &mut alternatives)?;
        }
        let copy = (!alternatives.is_empty()).then(|| {
            let point = self.grammar.add_choice_point();
            self.grammar.rules.push(Rule { kind: RuleKind::Group, point, alternatives, ..written });
            RuleId(self.grammar.rules.len() - 1)
        });
        self.copies.insert(rule, copy);
        Ok(copy)
    }

    fn add_ways(
        &mut self,
        rule: RuleId,
        alternative: &Alternative,
        depth: usize,
        ways: &mut Vec<Alternative>,
    ) -> Result<(), CannotCopy> {
        let mut gaps = Vec::new();
        for (index, item) in alternative.items.iter().enumerate() {
            let optional = item.callee().filter(|&callee| self.nullable[callee]);
            let first = match optional {
                _ if matches!(item, Item::Gap(_)) => {
                    push_item(&mut gaps, item.clone());
                    continue;
                }
                // A loop gains nothing by a turn that is empty.
                Some(callee) if callee == rule && index + 1 == alternative.items.len() => break,
                Some(callee) => self.copy(callee, depth + 1)?.map(Item::Call),
                None => Some(item.clone()),
            };
            ways.extend(first.map(|first| {
                let items = [&gaps, &[first][..], &alternative.items[index + 1..]].concat();
                Alternative::of(items, alternative.is_spaced, alternative.span)
            }));
            if optional.is_none() {
                break;
            }
        }
        Ok(())
    }
}
