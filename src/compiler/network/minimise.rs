//! Minimises a DFA with partial transitions in O(m log n), after Valmari and Lehtinen.

use crate::compiler::graph::Graph;

/// The states of a minimal DFA, numbered in the order of their first old state.
pub struct Merged {
    /// For each old state, its new one, or `None` if it can never accept.
    pub new_ids: Vec<Option<usize>>,
    /// For each new state, an old one that it stands for.
    pub representatives: Vec<usize>,
}

/// `edges` are (from, letter, to), and a state accepts if its verdict is not 0.
pub fn merge<L: Ord + Copy>(mut edges: Vec<(usize, L, usize)>, verdicts: &[u32]) -> Merged {
    let accepting = (0..verdicts.len()).filter(|&state| verdicts[state] != 0);
    let alive =
        Graph::new(verdicts.len(), edges.iter().map(|edge| (edge.0, edge.2))).reaching(accepting);
    edges.retain(|edge| alive[edge.2]);
    edges.sort_unstable_by_key(|edge| edge.2);
    let mut first_into = vec![0; verdicts.len() + 1];
    for edge in &edges {
        first_into[edge.2 + 1] += 1;
    }
    for state in 0..verdicts.len() {
        first_into[state + 1] += first_into[state];
    }

    // States are split by which sets of edges leave them, and edges by which set of
    // states they enter, until neither splits the other.
    let mut states = Partition::by_key(verdicts.len(), |state| verdicts[state]);
    let mut bundles = Partition::by_key(edges.len(), |edge| edges[edge].1);
    let mut next_states = 1;
    let mut next_bundle = 0;
    while next_bundle < bundles.sets.len() {
        for &edge in bundles.members(next_bundle) {
            states.mark(edges[edge].0);
        }
        states.split();
        next_bundle += 1;
        while next_states < states.sets.len() {
            for &state in states.members(next_states) {
                (first_into[state]..first_into[state + 1]).for_each(|edge| bundles.mark(edge));
            }
            bundles.split();
            next_states += 1;
        }
    }

    let mut ids = vec![None; states.sets.len()];
    let mut representatives = Vec::new();
    let mut new_id = |state: usize| {
        *ids[states.set_of[state]].get_or_insert_with(|| {
            representatives.push(state);
            representatives.len() - 1
        })
    };
    let new_ids = (0..verdicts.len()).map(|state| alive[state].then(|| new_id(state))).collect();
    Merged { new_ids, representatives }
}

/// A range of `Partition::elements` whose first `marked` are marked.
#[derive(Clone, Copy)]
struct Set {
    start: usize,
    end: usize,
    marked: usize,
}

struct Partition {
    elements: Vec<usize>,
    place_of: Vec<usize>,
    set_of: Vec<usize>,
    sets: Vec<Set>,
    touched: Vec<usize>,
}

impl Partition {
    fn by_key<K: Ord>(len: usize, key: impl Fn(usize) -> K) -> Partition {
        let mut elements: Vec<usize> = (0..len).collect();
        elements.sort_by_key(|&element| key(element));
        let mut place_of = vec![0; len];
        let mut set_of = vec![0; len];
        let mut sets = Vec::new();
        let mut start = 0;
        for same in elements.chunk_by(|&a, &b| key(a) == key(b)) {
            for (offset, &element) in same.iter().enumerate() {
                place_of[element] = start + offset;
                set_of[element] = sets.len();
            }
            sets.push(Set { start, end: start + same.len(), marked: 0 });
            start += same.len();
        }
        Partition { elements, place_of, set_of, sets, touched: Vec::new() }
    }

    fn members(&self, set: usize) -> &[usize] {
        &self.elements[self.sets[set].start..self.sets[set].end]
    }

    /// No element may be marked twice between splits.
    fn mark(&mut self, element: usize) {
        let set = &mut self.sets[self.set_of[element]];
        if set.marked == 0 {
            self.touched.push(self.set_of[element]);
        }
        let old = self.place_of[element];
        let new = set.start + set.marked;
        set.marked += 1;
        self.elements.swap(old, new);
        self.place_of[self.elements[old]] = old;
        self.place_of[element] = new;
    }

    /// Parts the marked from the unmarked. The smaller part becomes the new set.
    fn split(&mut self) {
        while let Some(index) = self.touched.pop() {
            let Set { start, end, marked } = self.sets[index];
            let halves = [
                Set { start, end: start + marked, marked: 0 },
                Set { start: start + marked, end, marked: 0 },
            ];
            let [smaller, larger] =
                if 2 * marked <= end - start { halves } else { [halves[1], halves[0]] };
            self.sets[index] = larger;
            if smaller.start < smaller.end {
                for &element in &self.elements[smaller.start..smaller.end] {
                    self.set_of[element] = self.sets.len();
                }
                self.sets.push(smaller);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{rngs::StdRng, RngExt, SeedableRng};

    /// Moore's refinement of a complete DFA: for each state, the first that is equal to it.
    fn naive_classes(next: &[[usize; 2]], verdicts: &[u32]) -> Vec<usize> {
        let mut classes = vec![0; next.len()];
        for _ in 0..next.len() {
            let key = |state: usize| (verdicts[state], next[state].map(|to| classes[to]));
            let first_equal =
                |state| (0..state).find(|&other| key(other) == key(state)).unwrap_or(state);
            classes = (0..next.len()).map(first_equal).collect();
        }
        classes
    }

    #[test]
    fn equal_states_merge_different_verdicts_do_not_and_dead_states_go() {
        let edges = vec![(0, 'a', 1), (0, 'b', 2), (0, 'c', 3), (1, 'a', 4), (4, 'a', 4)];
        let Merged { new_ids, representatives } = merge(edges, &[0, 1, 1, 2, 0]);
        assert_eq!(representatives.len(), 3);
        assert_eq!(new_ids[1], new_ids[2]);
        assert_ne!(new_ids[1], new_ids[3]);
        assert_eq!(new_ids[4], None);
    }

    #[test]
    fn random_partial_dfas_merge_as_by_naive_refinement() {
        for seed in 0..500 {
            let rng = &mut StdRng::seed_from_u64(seed);
            // An edge to the extra state `sink` is one that the partial DFA lacks.
            let sink = rng.random_range(1..12);
            let mut target = || rng.random_range(0..sink + 3).min(sink);
            let mut next = Vec::from_iter((0..sink).map(|_| [target(), target()]));
            let mut verdicts =
                Vec::from_iter((0..sink).map(|_| [0, 0, 1, 1, 2][rng.random_range(0..5)]));
            let edges =
                (0..sink).flat_map(|from| [0, 1].map(|letter| (from, letter, next[from][letter])));
            let merged = merge(edges.filter(|edge| edge.2 != sink).collect(), &verdicts);

            next.push([sink, sink]);
            verdicts.push(0);
            let classes = naive_classes(&next, &verdicts);
            let ids = [merged.new_ids, vec![None]].concat();
            for a in 0..=sink {
                for b in 0..a {
                    assert_eq!(ids[a] == ids[b], classes[a] == classes[b], "seed {seed}: {a}, {b}");
                }
            }
            for (new, &old) in merged.representatives.iter().enumerate() {
                assert_eq!(ids[old], Some(new), "seed {seed}");
            }
        }
    }
}
