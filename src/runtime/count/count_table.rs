//! Counts the derivations of each term at each length, and finds the one of a given rank.
//!
//! This is the recursive method of Nijenhuis and Wilf, with the boustrophedon order of Flajolet,
//! Zimmermann and Van Cutsem for a production's splits. Invariant: a count is made only from those
//! of shorter lengths or of earlier terms. A product of two infinite terms takes a number of
//! multiplications that is quadratic in the length, so `Estimate` says beforehand what is
//! affordable.

use super::estimate::Estimate;
use crate::runtime::generate::Rng;
use crate::runtime::measure::{Bounds, NormalForm, Production, TermId};
use num_bigint::BigUint;

/// A term's counts, from its least length on.
#[derive(Clone, Default)]
struct Counts {
    least: u64,
    by_length: Vec<BigUint>,
}

impl Counts {
    fn at(&self, length: u64) -> Option<&BigUint> {
        self.by_length
            .get(usize::try_from(length.checked_sub(self.least)?).ok()?)
            .filter(|count| count.bits() > 0)
    }

    fn end(&self) -> u64 {
        self.least + self.by_length.len() as u64
    }
}

pub struct CountTable {
    normal_form: NormalForm,
    counts: Vec<Counts>,
    /// The lengths that are asked for, each with the derivations before it.
    starts: Vec<(u64, BigUint)>,
    pub total: BigUint,
}

impl CountTable {
    pub(super) fn new(normal_form: NormalForm, estimate: &Estimate, wanted: Bounds) -> CountTable {
        let mut counts = vec![Counts::default(); normal_form.terms.len()];
        for scc in &normal_form.sccs {
            let windows =
                scc.iter().filter_map(|&term| Some((term, estimate.window(term, wanted.most)?)));
            let mut windows = Vec::from_iter(windows);
            windows.sort_unstable_by_key(|window| window.0);
            windows.iter().for_each(|&(term, window)| counts[term].least = window.least);
            let least = windows.iter().map(|window| window.1.least).min().unwrap_or(1);
            for length in least..=windows.iter().map(|window| window.1.most).max().unwrap_or(0) {
                for &(id, _) in windows.iter().filter(|window| window.1.lengths().contains(&length))
                {
                    let term = &normal_form.terms[id];
                    let products =
                        |production| cuts(&counts, production, length).map(|(_, [a, b])| a * b);
                    let count = match term.width() {
                        Some(_) => term.variety().into(),
                        None => term.productions().iter().flat_map(products).sum(),
                    };
                    debug_assert_eq!(counts[id].end(), length, "lengths are counted in order");
                    counts[id].by_length.push(count);
                }
            }
        }
        let root = &counts[normal_form.root];
        let mut starts = Vec::new();
        let mut total = BigUint::ZERO;
        for length in wanted.least.max(root.least)..root.end() {
            if let Some(count) = root.at(length) {
                starts.push((length, total.clone()));
                total += count;
            }
        }
        CountTable { normal_form, counts, starts, total }
    }

    /// A rank below the total, each as likely as any other. There must be one.
    pub fn random_rank(&self, rng: &mut Rng) -> BigUint {
        let bits = self.total.bits();
        loop {
            let words = Vec::from_iter((0..bits.div_ceil(32)).map(|_| rng.draw() as u32));
            let rank = BigUint::new(words) >> (bits.next_multiple_of(32) - bits);
            if rank < self.total {
                return rank;
            }
        }
    }

    /// The text of the derivation with this rank, which is below the total.
    pub fn text(&self, rank: &BigUint) -> String {
        debug_assert!(*rank < self.total);
        let passed = self.starts.partition_point(|start| start.1 <= *rank);
        let start = self.starts[..passed].last();
        let mut due =
            Vec::from_iter(start.map(|start| (self.normal_form.root, start.0, rank - &start.1)));
        let mut text = Vec::new();
        while let Some((term, length, rank)) = due.pop() {
            match self.normal_form.terms[term].width() {
                Some(_) => self.normal_form.terms[term]
                    .write_nth(u32::try_from(&rank).unwrap_or(0), &mut text),
                None => due.extend(self.parts(term, length, rank).into_iter().flatten().rev()),
            }
        }
        String::from_utf8_lossy(&text).into_owned()
    }

    /// The two parts of a sum's derivation, each with its length and rank.
    fn parts(
        &self,
        term: TermId,
        length: u64,
        mut rank: BigUint,
    ) -> Option<[(TermId, u64, BigUint); 2]> {
        for production in self.normal_form.terms[term].productions() {
            for (cut, [a, b]) in cuts(&self.counts, production, length) {
                let count = a * b;
                if rank < count {
                    return Some([
                        (production.parts[0], cut, &rank / b),
                        (production.parts[1], length - cut, rank % b),
                    ]);
                }
                rank -= count;
            }
        }
        None
    }
}

/// Each length that the first part can have, from both ends inwards, with the counts of the parts.
fn cuts<'a>(
    counts: &'a [Counts],
    production: &Production,
    length: u64,
) -> impl Iterator<Item = (u64, [&'a BigUint; 2])> {
    let [a, b] = production.parts.map(|part| &counts[part]);
    let start = a.least.max((length + 1).saturating_sub(b.end()));
    let end = a.end().min((length + 1).saturating_sub(b.least));
    let inwards =
        move |turn: u64| if turn.is_multiple_of(2) { start + turn / 2 } else { end - 1 - turn / 2 };
    let cuts = (0..end.saturating_sub(start)).map(inwards);
    cuts.filter_map(move |cut| Some((cut, [a.at(cut)?, b.at(length - cut)?])))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::measure::fixture::cases;

    #[test]
    fn the_ranks_are_the_derivations_each_once() {
        for (seed, normal_form, texts) in cases(100, 7) {
            let mut expected = texts[2..].concat();
            let estimate = Estimate::new(&normal_form, false);
            let count_table = CountTable::new(normal_form, &estimate, Bounds { least: 2, most: 7 });
            assert_eq!(count_table.total, expected.len().into(), "seed {seed}");
            let mut texts = Vec::from_iter(
                (0..expected.len()).map(|rank| count_table.text(&rank.into()).into_bytes()),
            );
            texts.sort();
            expected.sort();
            assert_eq!(texts, expected, "seed {seed}");
        }
    }
}
