//! The conflicts that precedence and `%nearest` decide.

use super::rules::{LrItem, Rules, Symbol};
use crate::compiler::ir::facts::Facts;
use crate::compiler::ir::operators::Operators;
use crate::compiler::ir::{characters, Alternative, Grammar, Item, RuleId};
use rustc_hash::FxHashMap;

/// How many calls deep a keyword of `%nearest` is looked for.
const DEEPEST_KEYWORD: usize = 4;

/// Alternatives of rules, each with the symbol that is its operand.
type Operands = FxHashMap<(RuleId, usize), RuleId>;

pub struct Declared<'a> {
    grammar: &'a Grammar,
    rules: &'a Rules,
    /// Where an operator with a level has its left operand, and its right one.
    left: Operands,
    right: Operands,
    nearest: Vec<&'a str>,
}

impl<'a> Declared<'a> {
    pub fn of(grammar: &'a Grammar, facts: &Facts, rules: &'a Rules) -> Self {
        let [mut left, mut right] = <[Operands; 2]>::default();
        for operation in Operators::of(grammar, facts).with_levels(&grammar.precedence) {
            let symbol = operation.symbol;
            let own = grammar[symbol].alternatives.iter().position(|it| it.span == operation.span);
            let own = own.map(|nth| (symbol, nth));
            left.extend(own.filter(|_| operation.operands.left).map(|own| (own, symbol)));
            // The right operand may stand in groups.
            let mut due = Vec::from_iter(own.filter(|_| operation.operands.right));
            while let Some((rule, nth)) = due.pop() {
                right.insert((rule, nth), symbol);
                let last = grammar[rule].alternatives[nth].items.last().and_then(Item::callee);
                if let Some(group) = last.filter(|&last| last != symbol) {
                    due.extend((0..grammar[group].alternatives.len()).map(|nth| (group, nth)));
                }
            }
        }
        // In ANTLR's notation, each alternative is a level.
        for symbol in grammar.symbol_ids().filter(|_| grammar.antlr.is_some()) {
            let own = Some(&Item::Call(symbol));
            for (nth, Alternative { items, .. }) in grammar[symbol].alternatives.iter().enumerate()
            {
                left.extend((items.first() == own).then_some(((symbol, nth), symbol)));
                right.extend((items.last() == own).then_some(((symbol, nth), symbol)));
            }
        }
        let nearest = grammar.precedence.declared.iter().filter(|it| it.level.is_none());
        Declared {
            grammar,
            rules,
            left,
            right,
            nearest: nearest.map(|it| &it.keyword[..]).collect(),
        }
    }

    pub fn has_any(&self) -> bool {
        !self.grammar.precedence.declared.is_empty() || !self.left.is_empty()
    }

    /// Whether a directive chooses between ending `reduced` and going on with `taker`.
    pub fn decides(&self, reduced: LrItem, taker: LrItem) -> bool {
        let operand = |operands: &Operands, item| operands.get(&self.alternative(item)?).copied();
        let shares_operand = taker.dot == 1
            && operand(&self.left, taker)
                .is_some_and(|it| Some(it) == operand(&self.right, reduced));
        let owner = |item| Some(self.grammar[self.alternative(item)?.0].owner);
        let read = self.rules.before(reduced);
        let can_go_on = owner(reduced) == owner(taker)
            || read == self.rules.before(taker)
                && read.iter().any(|it| matches!(it, Symbol::Call(_)));
        shares_operand || can_go_on && self.is_before_nearest(taker, DEEPEST_KEYWORD)
    }

    fn alternative(&self, item: LrItem) -> Option<(RuleId, usize)> {
        let production = self.rules.production(item);
        self.rules.rules[production.node.0].zip(production.alternative)
    }

    fn is_before_nearest(&self, item: LrItem, depth: usize) -> bool {
        let symbols = self.rules.after(item).iter().skip_while(|it| matches!(it, Symbol::Gap(_)));
        if let Some(Symbol::Call(node)) = symbols.clone().next() {
            let mut starts = self.rules.starts[node.0].iter();
            return depth > 0 && starts.all(|&start| self.is_before_nearest(start, depth - 1));
        }
        let sets = symbols.map_while(|symbol| match *symbol {
            Symbol::Character(set) => Some(&self.rules.sets[set]),
            _ => None,
        });
        self.nearest.iter().any(|keyword| {
            sets.clone().count() == keyword.chars().count()
                && sets.clone().zip(keyword.chars()).all(|(set, it)| characters::contains(set, it))
        })
    }
}
