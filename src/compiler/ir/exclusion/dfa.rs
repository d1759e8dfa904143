//! The subset construction over characters.
//!
//! It is not minimised in full. States are merged as in a DAWG, from the ends backwards, which
//! takes one pass and is minimal for a list of words.

use super::fault::{Fault, Work, MOST_STATES};
use super::nfa::{Nfa, NfaState, Transition};
use crate::compiler::graph::Graph;
use crate::compiler::ir::characters;
use crate::compiler::ir::grammar::Grammar;
use indexmap::{IndexMap, IndexSet};
use regex_syntax::hir::ClassUnicode;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct DfaState(usize);

/// The ranges of a state in order, each with the state that it leads to.
type Row = Vec<((char, char), DfaState)>;

pub struct Dfa {
    /// Whether each state accepts, and its row.
    states: Vec<(bool, Row)>,
}

impl Dfa {
    pub const START: DfaState = DfaState(0);

    pub fn of(grammar: &Grammar, mut nfa: Nfa, work: &mut Work) -> Result<Dfa, Fault> {
        let mut subsets = IndexSet::from([vec![nfa.start]]);
        let mut states = Vec::new();
        while let Some(subset) = subsets.get_index(states.len()) {
            if subsets.len() > MOST_STATES {
                return Err(Fault::TooManyStates);
            }
            let moves: Vec<_> = subset
                .iter()
                .map(|&state| nfa.moves(grammar, state, work))
                .collect::<Result<_, _>>()?;
            work.spend(moves.len())?;
            let row = split(moves.iter().flat_map(|moves| &moves.steps), work)?
                .into_iter()
                .map(|(range, subset)| (range, DfaState(subsets.insert_full(subset).0)));
            states.push((moves.iter().any(|moves| moves.end.is_some()), row.collect()));
        }
        let mut dfa = Dfa { states };
        dfa.merge_equal_ends();
        Ok(dfa)
    }

    /// A state that is merged away stays, with nothing leading to it.
    fn merge_equal_ends(&mut self) {
        let edges = (self.states.iter().enumerate())
            .flat_map(|(from, (_, row))| row.iter().map(move |&(_, to)| (from, to.0)));
        let order = Graph::new(self.states.len(), edges).components();
        let mut merged: Vec<DfaState> = (0..self.states.len()).map(DfaState).collect();
        let mut known = FxHashMap::default();
        for state in order.into_iter().flatten() {
            for (_, to) in &mut self.states[state].1 {
                *to = merged[to.0];
            }
            merged[state] = *known.entry(self.states[state].clone()).or_insert(DfaState(state));
        }
    }

    /// The DFA of the texts that are longer than one of this DFA's, and start with it.
    pub fn into_extensions(mut self) -> Dfa {
        let beyond = DfaState(self.states.len());
        let all = characters::set([('\0', char::MAX)]);
        let onward: Row = characters::ranges(&all).map(|range| (range, beyond)).collect();
        for (accepts, row) in &mut self.states {
            if std::mem::take(accepts) {
                row.clone_from(&onward);
            }
        }
        self.states.push((true, onward));
        self
    }

    pub fn accepts(&self, state: DfaState) -> bool {
        self.states[state.0].0
    }

    /// All characters, by where they lead. `None` is where no text of the DFA goes on.
    pub fn edges(&self, state: DfaState) -> Vec<(ClassUnicode, Option<DfaState>)> {
        let row = &self.states[state.0].1;
        let mut by_target: IndexMap<DfaState, Vec<(char, char)>> = IndexMap::new();
        for &(range, to) in row {
            by_target.entry(to).or_default().push(range);
        }
        let others = characters::complement(&characters::set(row.iter().map(|cell| cell.0)));
        let edges = by_target.into_iter().map(|(to, ranges)| (characters::set(ranges), Some(to)));
        edges.chain([(others, None)]).collect()
    }
}

type Cell = ((char, char), Vec<NfaState>);

/// Cuts the characters of `steps` into ranges that no step tells apart, each with its targets.
fn split<'a>(
    steps: impl Iterator<Item = &'a Transition>,
    work: &mut Work,
) -> Result<Vec<Cell>, Fault> {
    let mut ranges = Vec::new();
    for step in steps {
        work.spend(step.matched.ranges().len())?;
        let own = characters::ranges(&step.matched);
        ranges.extend(own.map(|(low, high)| (u32::from(low), u32::from(high) + 1, step.to)));
    }
    let mut cuts: Vec<u32> = ranges.iter().flat_map(|&(low, past, _)| [low, past]).collect();
    cuts.sort_unstable();
    cuts.dedup();
    let mut targets = vec![Vec::new(); cuts.len()];
    for (low, past, to) in ranges {
        let [low, past] = [low, past].map(|end| cuts.partition_point(|&cut| cut < end));
        work.spend(past - low)?;
        targets[low..past].iter_mut().for_each(|subset| subset.push(to));
    }
    let cell = |(ends, mut subset): (&[u32], Vec<NfaState>)| {
        subset.sort_unstable();
        subset.dedup();
        let range = (char::from_u32(ends[0])?, char::from_u32(ends[1] - 1)?);
        (!subset.is_empty()).then_some((range, subset))
    };
    Ok(cuts.windows(2).zip(targets).filter_map(cell).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::ir::fixture::lowered;
    use crate::compiler::ir::grammar::{Case, Text};

    #[test]
    fn words_share_their_ends_and_fold_where_they_say() {
        let words = [("tap", Case::Exact), ("top", Case::Exact), ("it", Case::Any)]
            .map(|(word, case)| Text { written: word.to_owned(), case });
        let grammar = lowered("<s> ::= x").0;
        let work = &mut Work::default();
        let dfa = Dfa::of(&grammar, Nfa::of_words(&words, work).unwrap(), work).unwrap();
        let after = |text: &str| {
            text.chars().try_fold(Dfa::START, |state, character| {
                dfa.edges(state).iter().find(|edge| characters::contains(&edge.0, character))?.1
            })
        };
        let accepts = |text| after(text).is_some_and(|state| dfa.accepts(state));
        assert_eq!(
            ["top", "Top", "to", "iT", "its"].map(accepts),
            [true, false, false, true, false]
        );
        assert!(after("ta") == after("to"));
    }
}
