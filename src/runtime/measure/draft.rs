//! A normal form in the making, and the step that puts its terms in order.

use super::normal_form::{NormalForm, Production, Term, TermId, EMPTY};
use super::scc::sccs;
use std::collections::HashMap;

pub struct Draft {
    terms: Vec<Term>,
    /// Whether each term has only the empty text.
    is_blank: Vec<bool>,
    texts: HashMap<String, TermId>,
    classes: HashMap<Vec<(char, char)>, TermId>,
}

impl Default for Draft {
    fn default() -> Draft {
        let texts = HashMap::from([(String::new(), EMPTY)]);
        Draft {
            terms: vec![Term::Text(String::new())],
            is_blank: vec![true],
            texts,
            classes: HashMap::new(),
        }
    }
}

impl Draft {
    fn add(&mut self, term: Term, is_blank: bool) -> TermId {
        self.terms.push(term);
        self.is_blank.push(is_blank);
        TermId(self.terms.len() - 1)
    }

    /// A sum with no productions yet.
    pub fn sum(&mut self, is_blank: bool) -> TermId {
        self.add(Term::Sum(Vec::new()), is_blank)
    }

    pub fn add_production(&mut self, sum: TermId, parts: [TermId; 2], odds: f64) {
        if let Term::Sum(productions) = &mut self.terms[sum] {
            productions.push(Production { parts, odds });
        }
    }

    pub fn text(&mut self, text: String) -> TermId {
        self.texts.get(&text).copied().unwrap_or_else(|| {
            let term = self.add(Term::Text(text.clone()), false);
            *self.texts.entry(text).or_insert(term)
        })
    }

    /// One character from `ranges`, which may overlap. None may span the surrogates.
    pub fn class(&mut self, ranges: Vec<(char, char)>) -> TermId {
        if let Some(&known) = self.classes.get(&ranges) {
            return known;
        }
        let widths = [
            ('\0', '\x7f'),
            ('\u{80}', '\u{7ff}'),
            ('\u{800}', '\u{ffff}'),
            ('\u{10000}', char::MAX),
        ];
        let letters = widths.map(|width| Term::Letters(joined_within(&ranges, width)));
        let sum = self.sum(false);
        let total = letters.iter().map(Term::variety).sum::<u32>();
        for term in letters.into_iter().filter(|term| term.variety() > 0) {
            let odds = f64::from(term.variety()) / f64::from(total);
            let term = self.add(term, false);
            self.add_production(sum, [EMPTY, term], odds);
        }
        *self.classes.entry(ranges).or_insert(sum)
    }

    /// Terms that derive just each other have the same texts. They become one, without the
    /// productions that go round, and a term that only names another is replaced by it.
    pub fn finish(self, root: TermId) -> NormalForm {
        let reached =
            sccs(self.terms.len(), [root.0], |term| self.terms[term].parts().map(|part| part.0));
        let starts = std::iter::once(EMPTY.0).chain(reached.into_iter().flatten());
        let alike = sccs(self.terms.len(), starts, |term| {
            self.terms[term]
                .productions()
                .iter()
                .flat_map(|production| self.whole_parts(production))
                .map(|part| part.0)
        });
        let mut renamed = vec![None; self.terms.len()];
        let mut terms = Vec::new();
        for members in alike {
            let leads_out = |production: &&Production| {
                self.whole_parts(production).all(|part| renamed[part].is_some())
            };
            let productions = members.iter().flat_map(|&member| self.terms[member].productions());
            let productions = Vec::from_iter(productions.filter(leads_out).copied());
            let named = match productions[..] {
                [Production { parts: [a, b], .. }] if renamed[a] == Some(EMPTY) => renamed[b],
                [Production { parts: [a, b], .. }] if renamed[b] == Some(EMPTY) => renamed[a],
                _ => None,
            };
            members
                .iter()
                .for_each(|&member| renamed[member] = named.or(Some(TermId(terms.len()))));
            terms.extend(named.is_none().then(|| match &self.terms[members[0]] {
                Term::Sum(_) => Term::Sum(productions),
                leaf => leaf.clone(),
            }));
        }
        let rename = |term: TermId| renamed[term].unwrap_or(EMPTY);
        for term in &mut terms {
            if let Term::Sum(productions) = term {
                productions
                    .iter_mut()
                    .for_each(|production| production.parts = production.parts.map(rename));
            }
        }
        NormalForm::new(terms, rename(root))
    }

    /// The parts that have all the text of `production`.
    fn whole_parts(&self, production: &Production) -> impl Iterator<Item = TermId> {
        let [a, b] = production.parts;
        self.is_blank[b].then_some(a).into_iter().chain(self.is_blank[a].then_some(b))
    }
}

/// What `ranges` have within `bounds`, in order and apart.
fn joined_within(ranges: &[(char, char)], bounds: (char, char)) -> Vec<(char, char)> {
    let cut = ranges.iter().map(|range| (range.0.max(bounds.0), range.1.min(bounds.1)));
    let mut joined = Vec::from_iter(cut.filter(|range| range.0 <= range.1));
    joined.sort_unstable();
    joined.dedup_by(|next, kept| {
        let touches = next.0 as u32 <= kept.1 as u32 + 1;
        kept.1 = if touches { kept.1.max(next.1) } else { kept.1 };
        touches
    });
    joined
}
