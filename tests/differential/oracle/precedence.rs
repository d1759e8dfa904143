//! What breaches the levels of `%left`, `%right` and `%unary`.

use crate::model::{Alternative, Fixity, Grammar, Item, SymbolId};

/// Where an alternative counts as standing, and whether it is just after the others there.
pub type Rank = (usize, bool);

/// The ends of an alternative at which its own symbol stands, and its level in the text at hand.
#[derive(Clone, Copy, Default)]
pub struct Operator {
    has_left: bool,
    has_right: bool,
    /// An index into [`Grammar::levels`].
    level: Option<usize>,
}

/// The levels of the operators just before and just after an operand.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Between(Option<usize>, Option<usize>);

impl Operator {
    pub fn of<'a>(
        grammar: &Grammar,
        symbol: SymbolId,
        alternative: &Alternative,
        first_keyword: impl FnOnce() -> Option<&'a str>,
    ) -> Operator {
        let (has_left, has_right) = operands(symbol, alternative);
        let is_operator = (has_left || has_right) && !grammar.levels.is_empty();
        let level = is_operator.then(first_keyword).flatten().and_then(|keyword| {
            let find = |is_unary| {
                grammar.levels.iter().position(|(fixity, keywords)| {
                    (*fixity == Fixity::Unary) == is_unary && keywords.contains(&keyword)
                })
            };
            find(!has_left).or(find(false))
        });
        Operator { has_left, has_right, level }
    }

    /// If one operator of a random symbol has a level, then so have all that have a keyword.
    pub fn rank(self, grammar: &Grammar, symbol: SymbolId) -> Option<Rank> {
        self.level?;
        let first = grammar.alternatives(symbol).position(|it| {
            operands(symbol, it) != (false, false) && it.items.iter().any(|it| is_sign(symbol, it))
        });
        Some((first?, !self.has_left))
    }

    /// Whether it takes an operand that belongs to the operator on the other side of that operand.
    pub fn breaches(self, grammar: &Grammar, Between(before, after): Between) -> bool {
        let goes_right = |earlier: usize, later: usize| {
            later > earlier || later == earlier && grammar.levels[later].0 == Fixity::Right
        };
        self.level.is_some_and(|level| {
            self.has_left && before.is_some_and(|before| !goes_right(before, level))
                || self.has_right && after.is_some_and(|after| goes_right(level, after))
        })
    }

    /// What is on each side of its item at `index`, of `count`.
    pub fn around(self, index: usize, count: usize, Between(before, after): Between) -> Between {
        if self.has_left && index == 0 {
            Between(before, self.level)
        } else if self.has_right && index == count - 1 {
            Between(self.level, after)
        } else {
            Between::default()
        }
    }
}

fn operands(symbol: SymbolId, Alternative { items, .. }: &Alternative) -> (bool, bool) {
    let is_operand = |item: &Item| matches!(*item, Item::Symbol(it) if it == symbol);
    (is_operand(&items[0]), is_operand(&items[items.len() - 1]))
}

/// Whether `item` of an operator is neither an operand nor a gap.
pub fn is_sign(symbol: SymbolId, item: &Item) -> bool {
    !matches!(*item, Item::Blank(_)) && !matches!(*item, Item::Symbol(it) if it == symbol)
}
