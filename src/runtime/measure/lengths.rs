//! The exact lengths of each term's texts.
//!
//! By Parikh's theorem they are a finite union of progressions. This is Kleene iteration with
//! acceleration, as for flat counter automata. Every cycle of terms passes through a *pivot*, and a
//! pivot that can derive itself beside `n` more bytes has `n` more than any of its lengths.
//!
//! Invariant: a pivot holds only endless progressions, so each round can only lower the starts of
//! finitely many, and the iteration ends. The limit is a budget of steps, which only a grammar with
//! many thousand lengths that follow no pattern can spend.

use super::normal_form::{Bounds, NormalForm, TermId};
use super::runs::{Lengths, Progression, HORIZON};
use crate::runtime::tables::{Cause, ErrorKind};
use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};

const MOST_LENGTH_STEPS: usize = 1 << 29;
/// The steps that one progression is charged, which bounds the memory too.
const STEPS_PER_PROGRESSION: usize = 16;
const TOO_IRREGULAR: Cause = Cause(
    ErrorKind::WorkLimit,
    "has lengths too irregular to work out within the limit of 536 million steps",
);

struct Pivot {
    /// Every multiple of the bytes that it can add to itself.
    turns: Progression,
    found: Vec<Progression>,
}

struct Solver<'a> {
    normal_form: &'a NormalForm,
    bounds: &'a [Bounds],
    scc_of: Vec<usize>,
    lengths: Vec<Lengths>,
    steps_left: usize,
}

pub fn lengths_of(normal_form: &NormalForm, bounds: &[Bounds]) -> Result<Vec<Lengths>, Cause> {
    let lengths = vec![Lengths::default(); normal_form.terms.len()];
    let scc_of = normal_form.scc_of();
    let mut solver = Solver { normal_form, bounds, scc_of, lengths, steps_left: MOST_LENGTH_STEPS };
    normal_form.sccs.iter().try_for_each(|scc| solver.solve(scc)).ok_or(TOO_IRREGULAR)?;
    Ok(solver.lengths)
}

impl Solver<'_> {
    fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps_left = self.steps_left.checked_sub(steps)?;
        Some(())
    }

    fn solve(&mut self, scc: &[TermId]) -> Option<()> {
        let mut pivots = self.pivots(scc)?;
        let mut has_grown = true;
        // The last round changes no pivot, so what the others make of them is final.
        while std::mem::take(&mut has_grown) {
            for &term in scc {
                let mut lengths = self.of_productions(term)?;
                if let Some(pivot) = pivots.get_mut(&term) {
                    let endless = self.sums(&lengths.0, &[pivot.turns])?;
                    self.spend(endless.len() * (endless.len() + pivot.found.len()))?;
                    has_grown |= pivot.take_in(endless);
                    lengths = self.tidied(pivot.found.clone())?;
                }
                self.lengths[term] = lengths;
            }
        }
        Some(())
    }

    /// The terms that a round uses before it comes to them.
    fn pivots(&mut self, scc: &[TermId]) -> Option<HashMap<TermId, Pivot>> {
        let mut pivots = HashMap::new();
        let mut passed = HashSet::new();
        let normal_form = self.normal_form;
        for &term in scc {
            for part in normal_form.terms[term].parts() {
                let is_ahead = self.scc_of[part] == self.scc_of[term] && !passed.contains(&part);
                if is_ahead && !pivots.contains_key(&part) {
                    let turns = Progression::new(0, HORIZON, self.shortest_turn(part)?.max(1))?;
                    pivots.insert(part, Pivot { turns, found: Vec::new() });
                }
            }
            passed.insert(term);
        }
        Some(pivots)
    }

    /// Dijkstra's algorithm from `pivot` back to itself.
    fn shortest_turn(&mut self, pivot: TermId) -> Option<u64> {
        let mut queue = BinaryHeap::from([Reverse((0u64, pivot))]);
        let mut settled = HashSet::new();
        loop {
            let Reverse((bytes, term)) = queue.pop()?;
            if !settled.insert(term) {
                if term == pivot {
                    return Some(bytes);
                }
                continue;
            }
            let productions = self.normal_form.terms[term].productions();
            self.spend(STEPS_PER_PROGRESSION * productions.len())?;
            for [part, beside] in productions.iter().flat_map(|production| {
                [production.parts, [production.parts[1], production.parts[0]]]
            }) {
                if self.scc_of[part] == self.scc_of[pivot] {
                    queue.push(Reverse((bytes.saturating_add(self.bounds[beside].least), part)));
                }
            }
        }
    }

    fn of_productions(&mut self, term: TermId) -> Option<Lengths> {
        let term = &self.normal_form.terms[term];
        let mut parts = Vec::from_iter(term.width().map(Progression::only));
        for production in term.productions() {
            let [a, b] = production.parts.map(|part| self.lengths[part].clone());
            parts.extend(self.sums(&a.0, &b.0)?);
        }
        self.tidied(parts)
    }

    fn sums(&mut self, a: &[Progression], b: &[Progression]) -> Option<Vec<Progression>> {
        self.spend(a.len() * b.len())?;
        let sums = a.iter().flat_map(|x| b.iter().flat_map(|&y| x.plus(y)));
        sums.map(|sum| self.spend(STEPS_PER_PROGRESSION).map(|()| sum)).collect()
    }

    fn tidied(&mut self, parts: Vec<Progression>) -> Option<Lengths> {
        Lengths::tidied(parts, &mut self.steps_left)
    }
}

impl Pivot {
    /// Returns whether any of `endless` was new.
    fn take_in(&mut self, mut endless: Vec<Progression>) -> bool {
        let covers = |a: Progression, b: Progression| a.swallows_start_of(b) && b.last <= a.last;
        debug_assert!(endless.iter().all(|part| part.step == 1 || part.last + part.step > HORIZON));
        let mut has_grown = false;
        endless.sort_unstable_by_key(|part| (part.step, part.first));
        for new in endless {
            if !self.found.iter().any(|&old| covers(old, new)) {
                self.found.retain(|&old| !covers(new, old));
                self.found.push(new);
                has_grown = true;
            }
        }
        has_grown
    }
}

#[cfg(test)]
mod tests {
    use super::super::fixture::{cases, normal_form};
    use super::*;

    fn of_root(normal_form: &NormalForm) -> Lengths {
        lengths_of(normal_form, &normal_form.bounds()).unwrap().swap_remove(normal_form.root.0)
    }

    #[test]
    fn lengths_are_those_of_the_texts() {
        for (seed, normal_form, texts) in cases(300, 9) {
            let lengths = of_root(&normal_form);
            for (length, texts) in texts.iter().enumerate() {
                assert_eq!(lengths.has(length as u64), !texts.is_empty(), "seed {seed}, {length}");
            }
        }
    }

    #[test]
    fn a_pattern_holds_however_far_out() {
        let lengths = of_root(&normal_form(&["B|C", "x|xxxxxxxB", "|xxxxxCxxxxxxC"]));
        for length in 1_000_000..1_000_200 {
            assert_eq!(lengths.has(length), length % 7 == 1 || length % 11 == 0, "{length}");
        }
    }
}
