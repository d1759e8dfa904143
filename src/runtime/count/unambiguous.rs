//! Shows that no text has two derivations, where that can be seen without a stack.
//!
//! This is Schmitz's noncanonical unambiguity test, on LR(0) items. Two readers take the same
//! letters, or step over the same term together. Where one ends a production and the other does
//! not, they have *parted*, and the first goes on after any use of that term. Invariant: two
//! derivations of one text always bring parted readers to the same place. The converse fails, so
//! the test may find fault with an unambiguous grammar, though with no SLR one. Past a budget it
//! gives up.

use crate::runtime::measure::{NormalForm, Term, TermId, EMPTY};
use std::collections::HashSet;

const MOST_PAIRS: usize = 1 << 21;

/// What comes next at a place in a production. The next place in the list follows it.
#[derive(Clone, Copy)]
enum Ahead<'a> {
    Letter(char),
    Letters(&'a [(char, char)]),
    Sum(TermId),
    EndOf(TermId),
    EndOfText,
}

struct Places<'a> {
    ahead: Vec<Ahead<'a>>,
    /// For each term, where its productions start, and where its users go on.
    starts: Vec<Vec<usize>>,
    resumes: Vec<Vec<usize>>,
}

impl<'a> Places<'a> {
    fn of(normal_form: &'a NormalForm) -> Places<'a> {
        let lists = vec![Vec::new(); normal_form.terms.len()];
        let mut places = Places { ahead: Vec::new(), starts: lists.clone(), resumes: lists };
        places.add(normal_form, normal_form.root);
        places.ahead.push(Ahead::EndOfText);
        for &term in normal_form.sccs.iter().flatten() {
            for production in normal_form.terms[term].productions() {
                places.starts[term].push(places.ahead.len());
                production
                    .parts
                    .into_iter()
                    .filter(|&part| part != EMPTY)
                    .for_each(|part| places.add(normal_form, part));
                places.ahead.push(Ahead::EndOf(term));
            }
        }
        places
    }

    fn add(&mut self, normal_form: &'a NormalForm, part: TermId) {
        match &normal_form.terms[part] {
            Term::Text(text) => self.ahead.extend(text.chars().map(Ahead::Letter)),
            Term::Letters(ranges) => self.ahead.push(Ahead::Letters(ranges)),
            Term::Sum(_) => {
                self.ahead.push(Ahead::Sum(part));
                self.resumes[part].push(self.ahead.len());
            }
        }
    }
}

impl Ahead<'_> {
    /// Whether both readers can step on together.
    fn agrees_with(self, other: Ahead<'_>) -> bool {
        let meets = |ranges: &[(char, char)], (low, high): (char, char)| {
            ranges
                .get(ranges.partition_point(|range| range.1 < low))
                .is_some_and(|range| range.0 <= high)
        };
        match (self, other) {
            (Ahead::Sum(a), Ahead::Sum(b)) => a == b,
            (Ahead::Letter(a), Ahead::Letter(b)) => a == b,
            (Ahead::Letter(one), Ahead::Letters(many))
            | (Ahead::Letters(many), Ahead::Letter(one)) => meets(many, (one, one)),
            (Ahead::Letters(a), Ahead::Letters(b)) => a.iter().any(|&range| meets(b, range)),
            _ => false,
        }
    }
}

pub fn is_surely_unambiguous(normal_form: &NormalForm) -> bool {
    let Places { ahead, starts, resumes } = Places::of(normal_form);
    let mut seen = HashSet::new();
    let mut due = vec![(0, 0, false)];
    let mut pairs = 0;
    while let Some((a, b, have_parted)) = due.pop() {
        pairs += 1;
        if a == b && have_parted || pairs + due.len() > MOST_PAIRS {
            return false;
        }
        if !seen.insert((a.min(b), a.max(b), have_parted)) {
            continue;
        }
        if ahead[a].agrees_with(ahead[b]) {
            due.push((a + 1, b + 1, have_parted));
        }
        for (own, other) in [(a, b), (b, a)] {
            match (ahead[own], ahead[other]) {
                (Ahead::Sum(term), _) => {
                    due.extend(starts[term].iter().map(|&start| (start, other, have_parted)))
                }
                (Ahead::EndOf(_), Ahead::Sum(_)) => {}
                (Ahead::EndOf(term), _) if own != other => {
                    due.extend(resumes[term].iter().map(|&after| (after, other, true)))
                }
                _ => {}
            }
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::measure::fixture::{cases, normal_form};

    #[test]
    fn what_it_passes_has_no_text_twice() {
        let passed = Vec::from_iter(cases(300, 10).filter(|case| is_surely_unambiguous(&case.1)));
        assert!(passed.len() > 100, "{}", passed.len());
        for (seed, _, texts) in passed {
            let texts = texts.concat();
            assert_eq!(HashSet::<_>::from_iter(&texts).len(), texts.len(), "seed {seed}");
        }
    }

    #[test]
    fn it_passes_the_usual_grammars_and_no_ambiguous_one() {
        let verdict = |rules: &[&str]| is_surely_unambiguous(&normal_form(rules));
        assert!(verdict(&["|(A)A|[A]A"]));
        assert!(verdict(&["B|A + B", "C|B * C", "x|(A)"]));
        assert!(verdict(&["x|[]|[B]", "A|A,B"]));
        assert!(!verdict(&["x|A+A"]) && !verdict(&["x|iA|iAeA"]) && !verdict(&["x|x"]));
    }
}
