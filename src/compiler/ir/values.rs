//! What the rules do with values.
//!
//! Such a rule keeps plain alternatives too: its *skeleton*, which has every text that it has with
//! any values. So the stages that only need a bound on its texts know nothing of values.

use super::ids::{NameId, RuleId, SetId};
use super::integers::Integers;
use crate::compiler::syntax::source::Span;
use crate::compiler::syntax::{Ends, Spacing};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

/// Some sets are a bit for each.
pub const MOST_SETS: usize = 64;

#[derive(Default)]
pub struct Values {
    /// The rules that stand for an operation, each with the place where that is written.
    pub operations: IndexMap<RuleId, (Operation, Span)>,
    pub sets: IndexSet<String>,
    /// For each label on an integer range, a range that has all its values.
    pub hulls: FxHashMap<NameId, Integers>,
}

#[derive(Clone)]
pub enum Operation {
    /// `$tag`
    Again(NameId),
    /// `$names`
    Member(SetId),
    /// `<1..$n>`. The rule is that symbol.
    Range(Ends<NameId>),
    /// In a grammar with values, every repeat has one. The spacing is that between the turns.
    Repeat(RuleId, Ends<NameId>, Spacing),
    /// `names+:item`. The rule has that item.
    Add(SetId),
    /// `item - $tag`. The rule has that item.
    Except(Vec<Removed>),
}

#[derive(Clone, Copy)]
pub enum Removed {
    Value(NameId),
    Members(SetId),
    /// The texts of a regular rule, which are taken from an item that uses values.
    Texts(RuleId),
}

impl Values {
    pub fn of(&self, rule: RuleId) -> Option<&Operation> {
        self.operations.get(&rule).map(|entry| &entry.0)
    }

    /// Bounds on the low end, and on the high one.
    pub fn hulls_of(&self, ends: &Ends<NameId>) -> [Integers; 2] {
        [Some(ends.low), ends.high].map(|end| {
            let Some(end) = end else { return Integers::only(u64::MAX.into()) };
            let hull = end.label.and_then(|label| self.hulls.get(&label).copied());
            let Integers { low, high } = hull.unwrap_or(Integers::only(0));
            Integers { low: low + end.offset, high: high + end.offset }
        })
    }
}

impl Operation {
    /// Whether it is more than a repeat with a written count.
    pub fn is_on_values(&self) -> bool {
        !matches!(self, Operation::Repeat(_, ends, _) if ends.labels().next().is_none())
    }
}

impl Removed {
    pub fn label(&self) -> Option<NameId> {
        if let Removed::Value(label) = *self {
            Some(label)
        } else {
            None
        }
    }

    pub fn set(&self) -> Option<SetId> {
        if let Removed::Members(set) = *self {
            Some(set)
        } else {
            None
        }
    }

    pub fn rule(&self) -> Option<RuleId> {
        if let Removed::Texts(rule) = *self {
            Some(rule)
        } else {
            None
        }
    }
}
