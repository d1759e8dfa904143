//! Determinises and minimises one rule's automaton, taking calls and tests as letters.

use super::automaton::{Automaton, Edge, Label, State, StateId};
use super::minimise;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// Gives `None` if the result would be much larger than `loose`.
pub fn minimal(loose: &Automaton) -> Option<Automaton> {
    let deterministic = depth_first(determinise(loose)?);
    let mut edges = Vec::new();
    for (from, state) in deterministic.states.iter().enumerate() {
        edges.extend(state.edges.iter().map(|edge| (from, edge.label, edge.to.index())));
    }
    let verdicts: Vec<u32> =
        deterministic.states.iter().map(|state| u32::from(state.returns)).collect();
    let merged = minimise::merge(edges, &verdicts);
    let states = merged.representatives.iter().map(|&old| {
        let state = &deterministic.states[old];
        let renamed = |edge: &Edge| {
            Some(Edge { to: StateId(merged.new_ids[edge.to.index()]? as u32), ..*edge })
        };
        State { edges: join_ranges(state.edges.iter().filter_map(renamed)), returns: state.returns }
    });
    Some(Automaton { states: states.collect() })
}

/// Renumbers the states so that those along a word follow each other.
fn depth_first(mut automaton: Automaton) -> Automaton {
    let mut order: IndexSet<StateId, FxBuildHasher> = IndexSet::default();
    let mut pending = vec![StateId::START];
    while let Some(state) = pending.pop() {
        if order.insert(state) {
            pending.extend(automaton[state].edges.iter().rev().map(|edge| edge.to));
        }
    }
    let mut states: Vec<State> =
        order.iter().map(|old| std::mem::take(&mut automaton.states[old.index()])).collect();
    for edge in states.iter_mut().flat_map(|state| &mut state.edges) {
        edge.to = StateId(order.get_index_of(&edge.to).unwrap_or(0) as u32);
    }
    Automaton { states }
}

fn determinise(loose: &Automaton) -> Option<Automaton> {
    let size = loose.states.len() + loose.edges().count();
    let mut work_left = 4096 + 32 * size;
    let mut subsets: IndexSet<Vec<StateId>, FxBuildHasher> = IndexSet::default();
    subsets.insert(vec![StateId::START]);
    let mut result = Automaton::default();
    let mut visited_by = vec![usize::MAX; loose.states.len()];
    while let Some(subset) = subsets.get_index(result.states.len()) {
        let mut pending = subset.clone();
        let mut edges = Vec::new();
        let mut returns = false;
        while let Some(state) = pending.pop() {
            if std::mem::replace(&mut visited_by[state.index()], result.states.len())
                == result.states.len()
            {
                continue;
            }
            returns |= loose[state].returns;
            work_left = work_left.checked_sub(1 + loose[state].edges.len())?;
            for &edge in &loose[state].edges {
                match edge.label {
                    Label::Skip => pending.push(edge.to),
                    _ => edges.push(edge),
                }
            }
        }
        let edges = split_overlaps(edges, &mut work_left)?;
        let merged = edges.chunk_by(|a, b| a.label == b.label).map(|same| {
            let (index, _) = subsets.insert_full(same.iter().map(|edge| edge.to).collect());
            Edge { label: same[0].label, to: StateId(index as u32) }
        });
        result.states.push(State { edges: merged.collect(), returns });
        if subsets.len() > 64 + 2 * loose.states.len() {
            return None;
        }
    }
    Some(result)
}

/// Cuts ranges so that any two are equal or apart, and sorts the edges.
fn split_overlaps(edges: Vec<Edge>, work_left: &mut usize) -> Option<Vec<Edge>> {
    let bounds = |edge: &Edge| match edge.label {
        Label::Range(low, high) => Some([low, high + 1]),
        _ => None,
    };
    let mut cuts: Vec<u32> = edges.iter().filter_map(bounds).flatten().collect();
    cuts.sort_unstable();
    cuts.dedup();
    let mut pieces = Vec::with_capacity(edges.len());
    for edge in edges {
        let Some([first, last]) =
            bounds(&edge).map(|ends| ends.map(|end| cuts.partition_point(|&cut| cut < end)))
        else {
            pieces.push(edge);
            continue;
        };
        *work_left = work_left.checked_sub(last - first)?;
        pieces.extend(
            cuts[first..=last]
                .windows(2)
                .map(|pair| Edge { label: Label::Range(pair[0], pair[1] - 1), ..edge }),
        );
    }
    pieces.sort_unstable();
    pieces.dedup();
    Some(pieces)
}

fn join_ranges(edges: impl Iterator<Item = Edge>) -> Vec<Edge> {
    let mut joined: Vec<Edge> = Vec::new();
    for edge in edges {
        match (joined.last_mut(), edge.label) {
            (Some(Edge { label: Label::Range(_, end), to }), Label::Range(low, high))
                if *to == edge.to && *end + 1 == low =>
            {
                *end = high;
            }
            _ => joined.push(edge),
        }
    }
    joined
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{rngs::StdRng, RngExt, SeedableRng};

    /// The last state is the one that returns.
    fn automaton(len: u32, edges: impl IntoIterator<Item = (u32, Label, u32)>) -> Automaton {
        let mut automaton = Automaton { states: vec![State::default(); len as usize] };
        automaton.states[len as usize - 1].returns = true;
        for (from, label, to) in edges {
            automaton.add_edge(StateId(from), label, StateId(to));
        }
        automaton
    }

    /// Tries every path, so skips must not form a cycle.
    fn accepts(automaton: &Automaton, state: StateId, text: &[u32]) -> bool {
        let leads_on = |edge: &Edge| match (edge.label, text) {
            (Label::Skip, _) => accepts(automaton, edge.to, text),
            (Label::Range(low, high), [first, rest @ ..]) => {
                (low..=high).contains(first) && accepts(automaton, edge.to, rest)
            }
            _ => false,
        };
        text.is_empty() && automaton[state].returns || automaton[state].edges.iter().any(leads_on)
    }

    #[test]
    fn ranges_that_lead_to_equal_states_are_joined_and_tests_stay_letters() {
        let skip = Label::Skip;
        let test = Label::WordEdge;
        let ranges = [(0, Label::Range(1, 5), 1), (0, Label::Range(4, 9), 2)];
        let rest = [(1, test, 4), (2, skip, 3), (3, skip, 2), (3, test, 4)];
        let result = minimal(&automaton(5, ranges.into_iter().chain(rest))).unwrap();
        let mut labels = Vec::from_iter(result.edges().map(|edge| edge.label));
        labels.sort();
        assert_eq!((result.states.len(), labels), (3, vec![Label::Range(1, 9), test]));
    }

    #[test]
    fn a_random_automaton_keeps_its_language_and_has_one_way_for_each_letter() {
        for seed in 0..100 {
            let rng = &mut StdRng::seed_from_u64(seed);
            let mut edges = vec![(rng.random_range(0..2), Label::Skip, rng.random_range(2..5))];
            for from in 0..5 {
                // The first target keeps the last state within reach.
                for to in [4.min(from + 1), rng.random_range(0..5)] {
                    let low = rng.random_range(0..3);
                    edges.push((from, Label::Range(low, rng.random_range(low..3)), to));
                }
            }
            let loose = automaton(5, edges);
            let result = minimal(&loose).unwrap();
            for len in 0..=5 {
                for number in 0..3u32.pow(len) {
                    let text = Vec::from_iter((0..len).map(|place| number / 3u32.pow(place) % 3));
                    let [before, after] =
                        [&loose, &result].map(|a| accepts(a, StateId::START, &text));
                    assert_eq!(before, after, "seed {seed}: {text:?}");
                }
            }
            let apart = |a: &Edge, b: &Edge| matches!((a.label, b.label), (Label::Range(_, high), Label::Range(low, _)) if high < low);
            assert!(
                result.states.iter().all(|state| state.edges.is_sorted_by(apart)),
                "seed {seed}"
            );
        }
    }

    #[test]
    fn an_exponential_result_is_declined() {
        // The letter that is `distance` from the end is a 0, which takes 2^distance states.
        let states = |distance: u32| {
            let first = [(0, Label::Range(0, 1), 0), (0, Label::Range(0, 0), 1)];
            let rest = (1..distance).map(|from| (from, Label::Range(0, 1), from + 1));
            minimal(&automaton(distance + 1, first.into_iter().chain(rest))).map(|a| a.states.len())
        };
        assert_eq!([states(3), states(40)], [Some(8), None]);
    }
}
