//! Which symbols a precomputed text expands, so that expansion counts stay exact.

use crate::compiler::ir::{Grammar, RuleId};
use indexmap::IndexSet;

/// Symbols in order, each with how often it is expanded.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Tally(pub Vec<(RuleId, u32)>);

impl Tally {
    /// Counts one expansion of `rule`, if it is a named symbol.
    pub fn enter(&mut self, grammar: &Grammar, rule: RuleId) {
        if rule.0 < grammar.symbols.len() {
            self.add(rule, 1);
        }
    }

    pub fn merge(&mut self, other: &Tally) {
        other.0.iter().for_each(|&(symbol, count)| self.add(symbol, count));
    }

    pub fn total(&self) -> u64 {
        self.0.iter().map(|&(_, count)| u64::from(count)).sum()
    }

    fn add(&mut self, symbol: RuleId, count: u32) {
        match self.0.binary_search_by_key(&symbol, |pair| pair.0) {
            Ok(index) => self.0[index].1 = self.0[index].1.saturating_add(count),
            Err(index) => self.0.insert(index, (symbol, count)),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TallyId(pub u16);

/// The distinct tallies of one grammar's tables.
#[derive(Default)]
pub struct Tallies(pub IndexSet<Tally, rustc_hash::FxBuildHasher>);

impl Tallies {
    pub fn intern(&mut self, tally: Tally) -> Option<TallyId> {
        u16::try_from(self.0.insert_full(tally).0).ok().map(TallyId)
    }
}
