//! The texts of a normal form up to a length, as another with one derivation for each.
//!
//! This is the subset construction, over whole stacks of terms. It ends for any language, since a
//! stack that cannot be written within the length is dropped. But it is small only for regular
//! languages, those that merely count their nesting, and short lengths; past a budget it declines.
//! Invariant: states are made in the order of their shortest prefixes, so what a state drops is too
//! long after any of its prefixes.

use crate::runtime::measure::{Bounds, Draft, NormalForm, Term, TermId, EMPTY};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashMap, HashSet};

/// The stacks that may be visited, beside some for each production and letter of the normal form.
const MOST_STACKS: usize = 1 << 19;
const STACKS_PER_ITEM: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct StackId(usize);

const NOTHING_DUE: StackId = StackId(0);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Top {
    term: TermId,
    /// Of a text, the bytes that are written already.
    written: usize,
    below: StackId,
}

/// These characters lead to this stack.
type Onward = ((char, char), StackId);

/// For each set of stacks, the characters that lead to just those, in order.
type Groups = BTreeMap<Vec<StackId>, Vec<(char, char)>>;

struct Subsets<'a> {
    normal_form: &'a NormalForm,
    bounds: Vec<Bounds>,
    /// Each with the fewest bytes that it can still write.
    stacks: Vec<(Top, u64)>,
    known: HashMap<Top, StackId>,
    visits_left: usize,
}

pub fn determinise(normal_form: &NormalForm, most: u64) -> Option<NormalForm> {
    let items = normal_form
        .terms
        .iter()
        .map(|term| term.productions().len() + term.width().unwrap_or(0) as usize);
    let mut subsets = Subsets {
        normal_form,
        bounds: normal_form.bounds(),
        stacks: vec![(Top { term: EMPTY, written: 0, below: NOTHING_DUE }, 0)],
        known: HashMap::new(),
        visits_left: MOST_STACKS + STACKS_PER_ITEM * items.sum::<usize>(),
    };
    let mut draft = Draft::default();
    let root = draft.sum(false);
    let first = vec![subsets.push(normal_form.root, 0, NOTHING_DUE)];
    let mut queue = BinaryHeap::from([Reverse((0, EMPTY, first))]);
    let mut states = HashMap::new();
    let mut shortest_prefixes = HashMap::new();
    // A state's term has the prefixes that lead to it.
    while let Some(Reverse((bytes, state, stacks))) = queue.pop() {
        if let Some(&shortest) = shortest_prefixes.get(&state) {
            debug_assert!(shortest <= bytes, "a state is made for its shortest prefix");
            continue;
        }
        shortest_prefixes.insert(state, bytes);
        let (can_end, onwards) = subsets.close(stacks, most - bytes)?;
        if can_end {
            draft.add_production(root, [EMPTY, state], 1.0);
        }
        for (stacks, ranges) in subsets.group(onwards)? {
            let next = bytes + ranges[0].0.len_utf8() as u64;
            if next <= most {
                let target = *states.entry(stacks.clone()).or_insert_with(|| draft.sum(false));
                let letters = draft.class(ranges);
                draft.add_production(target, [state, letters], 1.0);
                queue.push(Reverse((next, target, stacks)));
            }
        }
    }
    Some(draft.finish(root))
}

impl Subsets<'_> {
    fn push(&mut self, term: TermId, written: usize, below: StackId) -> StackId {
        if self.bounds[term].most == written as u64 {
            return below;
        }
        let top = Top { term, written, below };
        let least =
            (self.bounds[term].least - written as u64).saturating_add(self.stacks[below.0].1);
        *self.known.entry(top).or_insert_with(|| {
            self.stacks.push((top, least));
            StackId(self.stacks.len() - 1)
        })
    }

    /// Whether one of `due` is empty, and where they go on with at most `room` more bytes.
    fn close(&mut self, mut due: Vec<StackId>, room: u64) -> Option<(bool, Vec<Onward>)> {
        let mut seen = HashSet::new();
        let mut onwards = Vec::new();
        let normal_form = self.normal_form;
        while let Some(stack) = due.pop() {
            self.visits_left = self.visits_left.checked_sub(1)?;
            let (Top { term, written, below }, least) = self.stacks[stack.0];
            if least > room || !seen.insert(stack) {
                continue;
            }
            match &normal_form.terms[term] {
                Term::Text(text) => onwards.extend(text[written..].chars().next().map(|letter| {
                    ((letter, letter), self.push(term, written + letter.len_utf8(), below))
                })),
                Term::Letters(ranges) => onwards.extend(ranges.iter().map(|&range| (range, below))),
                Term::Sum(productions) => due.extend(productions.iter().map(|production| {
                    let second = self.push(production.parts[1], 0, below);
                    self.push(production.parts[0], 0, second)
                })),
            }
        }
        Some((seen.contains(&NOTHING_DUE), onwards))
    }

    fn group(&mut self, onwards: Vec<Onward>) -> Option<Groups> {
        let ends = |(low, high): (char, char)| [low as u32, high as u32 + 1];
        let mut cuts = Vec::from_iter(onwards.iter().flat_map(|onward| ends(onward.0)));
        cuts.sort_unstable();
        cuts.dedup();
        let mut between = vec![Vec::new(); cuts.len()];
        for (range, stack) in onwards {
            let [start, end] = ends(range).map(|end| cuts.partition_point(|&cut| cut < end));
            self.visits_left = self.visits_left.checked_sub(end - start)?;
            between[start..end].iter_mut().for_each(|stacks| stacks.push(stack));
        }
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (pair, mut stacks) in
            cuts.windows(2).zip(between).filter(|(_, stacks)| !stacks.is_empty())
        {
            stacks.sort_unstable();
            stacks.dedup();
            groups
                .entry(stacks)
                .or_default()
                .extend(char::from_u32(pair[0]).zip(char::from_u32(pair[1] - 1)));
        }
        Some(groups)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::measure::fixture::{cases, normal_form, texts_by_length};

    #[test]
    fn each_text_up_to_the_length_has_one_derivation() {
        for (seed, normal_form, texts) in cases(100, 7) {
            let [mut expected, mut found] =
                [texts, texts_by_length(&determinise(&normal_form, 7).unwrap(), 7).unwrap()]
                    .map(|texts| texts.concat());
            expected.sort();
            expected.dedup();
            found.sort();
            assert_eq!(found, expected, "seed {seed}");
        }
    }

    #[test]
    fn a_regular_language_stays_small_at_any_length() {
        let terms = determinise(&normal_form(&["BB", "x|xB|yB"]), u64::MAX).unwrap().terms;
        assert!(terms.len() < 20, "{}", terms.len());
    }
}
