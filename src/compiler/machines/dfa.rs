//! A minimal DFA for a symbol that needs no stack.

use super::subsets::{Budget, Subset, Subsets, Work};
use super::table::{Cell, Table};
use crate::compiler::network::automaton::StateId;
use crate::compiler::network::minimise;
use crate::compiler::network::Network;
use crate::format::MATCH;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// Its start is its first state.
pub struct Dfa {
    pub table: Table,
}

pub struct Builder<'a> {
    subsets: Subsets<'a>,
}

/// Transitions as (from, column, to), and each state's verdict.
type Explored = (Vec<(usize, usize, usize)>, Vec<u32>);

impl<'a> Builder<'a> {
    pub fn new(network: &'a Network) -> Self {
        Builder { subsets: Subsets::new(network) }
    }

    pub fn build(&mut self, start: StateId, budget: &mut Budget) -> Option<Dfa> {
        let (edges, verdicts) =
            budget.try_with(|work, most_states| self.explore(start, work, most_states))?;
        let merged = minimise::merge(edges.clone(), &verdicts);
        let end = self.subsets.classes.end();
        // A symbol that matches nothing still gets a start state.
        let mut rows = vec![Vec::new(); merged.representatives.len().max(1)];
        for (from, column, to) in edges {
            if let (Some(row), Some(to)) = (merged.new_ids[from], merged.new_ids[to]) {
                if merged.representatives[row] == from {
                    rows[row].push((column, Cell::State(to)));
                }
            }
        }
        for (row, &old) in rows.iter_mut().zip(&merged.representatives) {
            row.extend((verdicts[old] != 0).then_some((end, Cell::Verdict(verdicts[old]))));
        }
        budget.states -= rows.len();
        Some(Dfa { table: Table::pack(rows, 0, &self.subsets.classes)? })
    }

    fn explore(&mut self, start: StateId, work: &mut Work, most_states: usize) -> Option<Explored> {
        let mut states: IndexSet<Subset, FxBuildHasher> = IndexSet::default();
        states.insert(self.subsets.start(start));
        let (mut edges, mut verdicts) = (Vec::new(), Vec::new());
        while let Some(subset) = states.get_index(verdicts.len()) {
            let outlook = self.subsets.outlook(subset, work)?;
            for (column, next) in outlook.moves {
                edges.push((verdicts.len(), column, states.insert_full(next).0));
            }
            verdicts.push(combine(&outlook.verdicts)?);
            if states.len() > most_states {
                return None;
            }
        }
        Some((edges, verdicts))
    }
}

/// A text may have `MATCH` and one other verdict, which is even. Two others conflict.
fn combine(verdicts: &[u32]) -> Option<u32> {
    let all = verdicts.iter().fold(0, |all, verdict| all | verdict);
    verdicts.iter().all(|&verdict| verdict == MATCH || verdict == all & !MATCH).then_some(all)
}
