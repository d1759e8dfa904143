//! A grammar in a normal form like Chomsky's: each term is a text, a letter, or a sum of
//! productions of two terms each.

use super::scc::sccs;
use std::ops::{Index, IndexMut, RangeInclusive};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TermId(pub usize);

/// The empty text.
pub const EMPTY: TermId = TermId(0);

#[derive(Clone, Debug)]
pub enum Term {
    Text(String),
    /// One character from these ranges. They are in order and apart, and all of one width.
    Letters(Vec<(char, char)>),
    Sum(Vec<Production>),
}

/// A text of one term and then a text of another.
#[derive(Clone, Copy, Debug)]
pub struct Production {
    pub parts: [TermId; 2],
    /// Against the other productions of its sum, under random choice.
    pub odds: f64,
}

/// Every term but the root has only the empty text, or only others. A term comes after the parts
/// that can make up the whole of a text of it, so none derives just itself.
#[derive(Clone, Debug)]
pub struct NormalForm {
    pub terms: Vec<Term>,
    pub root: TermId,
    /// The terms that reach each other, each set after the sets that it reaches.
    pub sccs: Vec<Vec<TermId>>,
}

/// The least and most bytes in a term's texts. `u64::MAX` stands for any more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub least: u64,
    pub most: u64,
}

impl Bounds {
    pub fn lengths(self) -> RangeInclusive<u64> {
        self.least..=self.most
    }
}

impl Term {
    pub fn productions(&self) -> &[Production] {
        match self {
            Term::Sum(productions) => productions,
            Term::Text(_) | Term::Letters(_) => &[],
        }
    }

    pub fn parts(&self) -> impl Iterator<Item = TermId> + '_ {
        self.productions().iter().flat_map(|production| production.parts)
    }

    /// The bytes in each text, unless it is a sum.
    pub fn width(&self) -> Option<u64> {
        match self {
            Term::Text(text) => Some(text.len() as u64),
            Term::Letters(ranges) => ranges.first().map(|range| range.0.len_utf8() as u64),
            Term::Sum(_) => None,
        }
    }

    /// How many texts it has, if it is no sum.
    pub fn variety(&self) -> u32 {
        match self {
            Term::Letters(ranges) => {
                ranges.iter().map(|&(low, high)| high as u32 - low as u32 + 1).sum()
            }
            Term::Text(_) | Term::Sum(_) => 1,
        }
    }

    /// Appends one of those.
    pub fn write_nth(&self, mut index: u32, out: &mut Vec<u8>) {
        match self {
            Term::Text(text) => out.extend_from_slice(text.as_bytes()),
            Term::Letters(ranges) => {
                for &(low, high) in ranges {
                    if let Some(letter) = (low..=high).nth(index as usize) {
                        return out.extend_from_slice(letter.encode_utf8(&mut [0; 4]).as_bytes());
                    }
                    index -= high as u32 - low as u32 + 1;
                }
            }
            Term::Sum(_) => {}
        }
    }
}

impl NormalForm {
    pub fn new(terms: Vec<Term>, root: TermId) -> NormalForm {
        let found = sccs(terms.len(), [root.0], |term| terms[term].parts().map(|part| part.0));
        let sccs = found.into_iter().map(|scc| scc.into_iter().map(TermId).collect());
        NormalForm { sccs: sccs.collect(), terms, root }
    }

    pub fn is_recursive(&self, scc: &[TermId]) -> bool {
        scc.len() > 1 || self.terms[scc[0]].parts().any(|part| part == scc[0])
    }

    /// For each term, its place in `sccs`.
    pub fn scc_of(&self) -> Vec<usize> {
        let mut places = vec![usize::MAX; self.terms.len()];
        for (place, scc) in self.sccs.iter().enumerate() {
            scc.iter().for_each(|&term| places[term] = place);
        }
        places
    }

    pub fn bounds(&self) -> Vec<Bounds> {
        self.bounds_by(Term::width)
    }

    /// As `bounds`, with another measure for the terms that are no sums.
    pub fn bounds_by(&self, width: impl Fn(&Term) -> Option<u64>) -> Vec<Bounds> {
        let mut bounds = vec![Bounds { least: u64::MAX, most: 0 }; self.terms.len()];
        for scc in &self.sccs {
            let is_recursive = self.is_recursive(scc);
            let mut has_changed = true;
            while std::mem::take(&mut has_changed) {
                for &term in scc {
                    let productions = self.terms[term]
                        .productions()
                        .iter()
                        .map(|production| production.parts.map(|part| bounds[part]));
                    let least =
                        productions.clone().map(|[a, b]| a.least.saturating_add(b.least)).min();
                    let most = productions.map(|[a, b]| a.most.saturating_add(b.most)).max();
                    let own = width(&self.terms[term]);
                    let least = own.or(least).unwrap_or(u64::MAX);
                    let most = if is_recursive { u64::MAX } else { own.or(most).unwrap_or(0) };
                    has_changed |= is_recursive && least < bounds[term].least;
                    bounds[term] = Bounds { least, most };
                }
            }
        }
        bounds
    }
}

impl<T> Index<TermId> for [T] {
    type Output = T;

    fn index(&self, term: TermId) -> &T {
        &self[term.0]
    }
}

impl<T> Index<TermId> for Vec<T> {
    type Output = T;

    fn index(&self, term: TermId) -> &T {
        &self[term.0]
    }
}

impl<T> IndexMut<TermId> for Vec<T> {
    fn index_mut(&mut self, term: TermId) -> &mut T {
        &mut self[term.0]
    }
}
