//! The lengths at which a count table needs each term, and what it will cost.

use crate::runtime::measure::{Bounds, NormalForm, Term, TermId};

/// In multiplications of two 64-bit words.
const MOST_COUNT_TABLE_STEPS: f64 = 1e10;
/// What a product costs before its first word.
const STEPS_PER_PRODUCT: f64 = 40.0;
const MOST_COUNT_TABLE_BYTES: f64 = 1e9;
const BYTES_PER_NUMBER: f64 = 40.0;

pub struct Estimate {
    is_flat: bool,
    bounds: Vec<Bounds>,
    /// For each term, the fewest bytes around it in a whole text.
    around: Vec<u64>,
    /// About the most bits that a count of each term has: in all, and for each byte.
    bits: Vec<f64>,
    bits_per_byte: f64,
}

impl Estimate {
    /// With `is_flat`, all texts count as having no bytes. That takes a finite language.
    pub fn new(normal_form: &NormalForm, is_flat: bool) -> Estimate {
        let bounds =
            normal_form.bounds_by(|term| term.width().map(|width| if is_flat { 0 } else { width }));
        let mut around = vec![u64::MAX; bounds.len()];
        around[normal_form.root] = 0;
        for scc in normal_form.sccs.iter().rev() {
            let mut has_changed = true;
            while std::mem::take(&mut has_changed) {
                for &term in scc.iter().rev() {
                    for &[a, b] in normal_form.terms[term]
                        .productions()
                        .iter()
                        .map(|production| &production.parts)
                    {
                        for [part, beside] in [[a, b], [b, a]] {
                            let bytes = around[term].saturating_add(bounds[beside].least);
                            has_changed |= bytes < around[part];
                            around[part] = around[part].min(bytes);
                        }
                    }
                }
            }
        }
        Estimate {
            is_flat,
            bounds,
            around,
            bits: bits_in_all(normal_form),
            bits_per_byte: bits_per_byte(normal_form),
        }
    }

    /// The lengths of `term` in texts of up to `most` bytes.
    pub fn window(&self, term: TermId, most: u64) -> Option<Bounds> {
        let Bounds { least, most: own } = self.bounds[term];
        let most = own.min(most.checked_sub(self.around[term])?);
        (least <= most).then_some(Bounds { least, most })
    }

    /// An estimate that only grows with `most`, and is the same on every platform.
    pub fn affords(&self, normal_form: &NormalForm, most: u64) -> bool {
        // How many numbers a term has, and how many words they have on average.
        let size = |term: TermId| {
            self.window(term, most).map_or((0.0, 0.0), |Bounds { least, most }| {
                let of_length = (least as f64 + most as f64) / 2.0 * self.bits_per_byte;
                let bits =
                    if self.is_flat { self.bits[term] } else { self.bits[term].min(of_length) };
                ((most - least) as f64 + 1.0, 1.0 + bits / 64.0)
            })
        };
        let mut steps = 0.0;
        let mut bytes = 0.0;
        for &term in normal_form.sccs.iter().flatten() {
            let (numbers, words) = size(term);
            bytes += numbers * (BYTES_PER_NUMBER + 8.0 * words);
            for [a, b] in normal_form.terms[term]
                .productions()
                .iter()
                .map(|production| production.parts.map(size))
            {
                let products = (a.0 * b.0).min(numbers * (a.0.min(b.0) + 1.0) / 2.0);
                steps += products * (STEPS_PER_PRODUCT + a.1 * b.1 / 4.0 + 2.0 * words);
            }
        }
        steps <= MOST_COUNT_TABLE_STEPS && bytes <= MOST_COUNT_TABLE_BYTES
    }

    /// The most bytes below `most` that it affords.
    pub fn reach(&self, normal_form: &NormalForm, most: u64) -> Option<u64> {
        let mut reach = self.affords(normal_form, 0).then_some(0)?;
        for bit in (0..u64::BITS - most.leading_zeros()).rev() {
            let more = reach | 1 << bit;
            reach = if more < most && self.affords(normal_form, more) { more } else { reach };
        }
        Some(reach)
    }
}

fn bits_for(count: usize) -> f64 {
    f64::from(usize::BITS - count.saturating_sub(1).leading_zeros())
}

/// Infinite for a term with no end of derivations.
fn bits_in_all(normal_form: &NormalForm) -> Vec<f64> {
    let mut bits = vec![f64::INFINITY; normal_form.terms.len()];
    for scc in normal_form.sccs.iter().filter(|scc| !normal_form.is_recursive(scc)) {
        let term = &normal_form.terms[scc[0]];
        let productions = term
            .productions()
            .iter()
            .map(|production| bits[production.parts[0]] + bits[production.parts[1]]);
        bits[scc[0]] = productions.fold(0.0, f64::max)
            + bits_for(term.productions().len() + term.variety() as usize - 1);
    }
    bits
}

/// By the letters that are in use, as if there were no ambiguity.
fn bits_per_byte(normal_form: &NormalForm) -> f64 {
    let mut is_used = [false; 256];
    for term in &normal_form.terms {
        match term {
            Term::Text(text) => text.bytes().for_each(|byte| is_used[usize::from(byte)] = true),
            Term::Letters(ranges) => {
                let letters = ranges.iter().flat_map(|&(low, high)| (low..=high).take(256));
                letters.for_each(|letter| is_used[usize::from(letter as u8)] = true);
            }
            Term::Sum(_) => {}
        }
    }
    bits_for(is_used.iter().filter(|&&is_used| is_used).count()).max(1.0)
}
