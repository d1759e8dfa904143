//! A minimal DFA for a symbol that needs no stack: the subset construction with whole contexts in
//! its states, and then minimisation.

use super::budget::{Budget, Built, GaveUp, Work};
use super::subsets::{PreparedNetwork, Subset, Subsets};
use super::table::{Cell, Row, Table, TableState};
use crate::compiler::network::automaton::StateId;
use crate::compiler::network::minimise::{self, Merged};
use crate::format::MATCH;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// The most levels of calls that a state may hold.
const DEEPEST: usize = 256;

/// It starts in `TableState::FIRST`.
pub struct Dfa {
    pub table: Table,
}

pub struct Builder<'a> {
    subsets: Subsets<'a>,
}

/// Transitions as (from, column, to), and each state's verdict.
type Explored = (Vec<(usize, usize, usize)>, Vec<u32>);

impl<'a> Builder<'a> {
    pub fn new(prepared: &'a PreparedNetwork<'a>) -> Self {
        Builder { subsets: Subsets::new(prepared) }
    }

    /// Gives up past `most` states, counted before equal ones are merged.
    pub fn build(&mut self, start: StateId, most: usize, budget: &mut Budget) -> Built<Dfa> {
        self.build_with(start, most, budget, combine)
    }

    /// `combine` makes one verdict of all those that a text has, and 0 of none. If it cannot, the
    /// construction gives up.
    pub fn build_with(
        &mut self,
        start: StateId,
        most: usize,
        budget: &mut Budget,
        combine: impl FnMut(&[u32]) -> Option<u32>,
    ) -> Built<Dfa> {
        let (edges, verdicts) = budget.try_with(|work, most_states| {
            self.explore(start, work, most.min(most_states), combine)
        })?;
        let merged = minimise::merge(edges.clone(), &verdicts);
        let rows = rows(&merged, &edges, &verdicts, self.subsets.prepared.classes.end());
        budget.states -= rows.len();
        Ok(Dfa {
            table: Table::pack(rows, 0, &self.subsets.prepared.classes).ok_or(GaveUp::States)?,
        })
    }

    fn explore(
        &mut self,
        start: StateId,
        work: &mut Work,
        most_states: usize,
        mut combine: impl FnMut(&[u32]) -> Option<u32>,
    ) -> Built<Explored> {
        let mut states: IndexSet<Subset, FxBuildHasher> = IndexSet::default();
        states.insert(self.subsets.start(start));
        let mut edges = Vec::new();
        let mut verdicts = Vec::new();
        while let Some(subset) = states.get_index(verdicts.len()) {
            if self.subsets.shape(subset).height > DEEPEST {
                return Err(GaveUp::Nesting);
            }
            let successors = self.subsets.successors(subset, work)?;
            for (column, successor) in successors.by_column {
                debug_assert!(successor.returning.is_empty(), "nothing is split, so no holes");
                edges.push((verdicts.len(), column, states.insert_full(successor.shifted).0));
            }
            verdicts.push(combine(&successors.verdicts).ok_or(GaveUp::TwoVerdicts)?);
            if states.len() > most_states {
                return Err(GaveUp::States);
            }
        }
        Ok((edges, verdicts))
    }
}

/// Those of the minimal DFA, whose column for the end of the text is `end`.
pub fn rows(
    merged: &Merged,
    edges: &[(usize, usize, usize)],
    verdicts: &[u32],
    end: usize,
) -> Vec<Row> {
    // A symbol that matches nothing still gets a start state.
    let mut rows = vec![Vec::new(); merged.representatives.len().max(1)];
    for &(from, column, to) in edges {
        if let (Some(row), Some(to)) = (merged.new_ids[from], merged.new_ids[to]) {
            if merged.representatives[row] == from {
                rows[row].push((column, Cell::State(TableState(to))));
            }
        }
    }
    for (row, &old) in rows.iter_mut().zip(&merged.representatives) {
        row.extend((verdicts[old] != 0).then_some((end, Cell::Verdict(verdicts[old]))));
    }
    rows
}

/// The usual verdict is the bit `MATCH`. `answers.rs` also has verdicts that name an output in the
/// bits above it. A text may have `MATCH` and one of those, but not two.
fn combine(verdicts: &[u32]) -> Option<u32> {
    let all = verdicts.iter().fold(0, |all, verdict| all | verdict);
    verdicts.iter().all(|&verdict| verdict == MATCH || verdict == all & !MATCH).then_some(all)
}

/// The verdict of `text`, which is 0 if it is rejected.
#[cfg(test)]
pub fn verdict(dfa: &Dfa, text: &str) -> u32 {
    let last = text.bytes().map(Some).chain([None]).try_fold(
        Cell::State(TableState::FIRST),
        |cell, byte| {
            let Cell::State(state) = cell else { return None };
            dfa.table.cell(state, byte)
        },
    );
    match last {
        Some(Cell::Verdict(verdict)) => verdict,
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::ir::fixture::lowered;
    use crate::compiler::network::{alphabet::Alphabet, Network};

    fn dfa(spacing: &str, rules: &str) -> Option<Dfa> {
        let (grammar, facts) = lowered(&format!("%notation ebnf\n%spacing {spacing}\n{rules}"));
        let mut network = Network::build(&grammar, &facts, Alphabet::Tables);
        let start = network.add_starts(&grammar)[0];
        Builder::new(&PreparedNetwork::new(&network, &[]))
            .build(start, usize::MAX, &mut Budget::for_dfas(&network))
            .ok()
    }

    #[test]
    fn a_gap_takes_the_blanks_that_its_spacing_allows() {
        let texts = ["a b +", " a\t\r\nb  + ", "a b+", "ab +", "ab+", "a b"];
        let verdicts = |spacing| {
            let dfa = dfa(spacing, "s = 'a' 'b' '+'").unwrap();
            texts.map(|text| verdict(&dfa, text) == MATCH)
        };
        assert_eq!(verdicts("words"), [true, true, false, false, false, false]);
        assert_eq!(verdicts("tokens"), [true, true, true, false, false, false]);
        assert_eq!(verdicts("none"), [false, false, false, false, true, false]);
    }

    #[test]
    fn rules_that_say_the_same_share_their_states() {
        // Four rules, which jump to each other, for an even number of `a`s.
        let rules = "s = 'a' t | ''\nt = 'a' u\nu = 'a' v | ''\nv = 'a' s";
        let dfa = dfa("none", rules).unwrap();
        assert_eq!(dfa.table.rows.len(), 2);
        for len in 0..9 {
            assert_eq!(verdict(&dfa, &"a".repeat(len)) == MATCH, len % 2 == 0, "{len}");
        }
    }

    #[test]
    fn nesting_without_bound_is_declined() {
        assert!(dfa("none", "s = '(' s ')' | 'x'").is_none());
    }

    #[test]
    fn a_text_may_match_and_have_one_answer_but_not_two() {
        assert_eq!(combine(&[]), Some(0));
        assert_eq!(combine(&[4, MATCH, 4]), Some(4 | MATCH));
        assert_eq!(combine(&[2, 4]), None);
        assert_eq!(combine(&[2, 6]), None);
    }
}
