//! The normal form of a symbol, from the spelling network.
//!
//! A term is the rest of an automaton from some state, for one `Pending` before it and one
//! `Ending`. So each space and capital is in the one term that writes it, and each derivation of
//! the grammar is one of the normal form.

use super::draft::Draft;
use super::endings::{Ending, Endings};
use super::normal_form::{NormalForm, TermId, EMPTY};
use crate::format::Label;
use crate::runtime::tables::{GeneratorTables, Network, SymbolId};
use std::collections::HashMap;

/// What the next character will meet.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Pending {
    is_first: bool,
    space: bool,
    capital: bool,
}

impl Pending {
    fn after(self, ending: Ending) -> Pending {
        if ending.has_text {
            Pending { space: ending.has_gap, ..Pending::default() }
        } else {
            Pending { space: self.space || ending.has_gap && !self.is_first, ..self }
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Rest {
    state: u32,
    pending: Pending,
    ending: Ending,
}

struct Speller<'a> {
    network: &'a Network,
    tables: &'a GeneratorTables,
    endings: Endings<'a>,
    draft: Draft,
    terms: HashMap<Rest, TermId>,
    unspelt: Vec<(Rest, TermId)>,
}

pub fn spell_out(network: &Network, tables: &GeneratorTables, symbol: SymbolId) -> NormalForm {
    let entry = network.entries.get(symbol.0 as u32);
    let mut speller = Speller {
        network,
        tables,
        endings: Endings::new(entry, network, tables),
        draft: Draft::default(),
        terms: HashMap::new(),
        unspelt: Vec::new(),
    };
    // Without gaps, the start of a text is like any other place in it.
    let pending = Pending { is_first: network.labels.contains(&Label::Gap), ..Pending::default() };
    let root = speller.draft.sum(false);
    for (ending, chance) in speller.endings.at(entry).each() {
        let whole = speller.term(Rest { state: entry, pending, ending });
        speller.draft.add_production(root, [EMPTY, whole], chance);
    }
    while let Some((rest, term)) = speller.unspelt.pop() {
        speller.spell(rest, term);
    }
    speller.draft.finish(root)
}

impl Speller<'_> {
    fn term(&mut self, mut rest: Rest) -> TermId {
        if !rest.ending.has_text {
            rest.pending = Pending::default();
        }
        *self.terms.entry(rest).or_insert_with(|| {
            let term = self.draft.sum(!rest.ending.has_text);
            self.unspelt.push((rest, term));
            term
        })
    }

    fn spell(&mut self, rest: Rest, term: TermId) {
        let network = self.network;
        let Rest { state, pending, ending } = rest;
        let Some((label, mut to)) = network.edges(state).next() else { return };
        match label {
            Label::Return => self.draft.add_production(term, [EMPTY; 2], 1.0),
            Label::Skip => {
                for ((_, state), edge) in network.edges(state).zip(0..) {
                    for (_, chance) in
                        self.endings.at(state).each().filter(|found| found.0 == ending)
                    {
                        let alternative = self.term(Rest { state, ..rest });
                        self.draft.add_production(
                            term,
                            [EMPTY, alternative],
                            chance * self.endings.odds(rest.state, edge),
                        );
                    }
                }
            }
            _ => {
                let letters = matches!(label, Label::Range(..))
                    .then(|| self.letters(state, pending, &mut to));
                for (head, head_chance) in self.endings.of_label(label).each() {
                    let mut after = pending.after(head);
                    after.capital |= label == Label::Capital;
                    let tails = self.endings.at(to).each();
                    for (tail, tail_chance) in tails.filter(|tail| head.then(tail.0) == ending) {
                        let first = match label {
                            Label::Call(rule) => self.term(Rest {
                                state: network.entries.get(rule),
                                pending,
                                ending: head,
                            }),
                            _ => letters.unwrap_or(EMPTY),
                        };
                        let second = self.term(Rest { state: to, pending: after, ending: tail });
                        self.draft.add_production(term, [first, second], head_chance * tail_chance);
                    }
                }
            }
        }
    }

    /// The class at `state`, or else all the fixed text from there, and then `to` is its end.
    fn letters(&mut self, state: u32, pending: Pending, to: &mut u32) -> TermId {
        let cased =
            |letter: char| if pending.capital { self.tables.capital_of(letter) } else { letter };
        let mut text = String::from(if pending.space { " " } else { "" });
        if let Some((first, _)) = self.only_letter(state) {
            text.push(cased(first));
            while let Some((letter, next)) = self.only_letter(*to) {
                text.push(letter);
                *to = next;
            }
            return self.draft.text(text);
        }
        let mut ranges =
            Vec::from_iter(self.network.edges(state).filter_map(|edge| range_of(edge.0)));
        if pending.capital {
            let capitals = ranges.into_iter().flat_map(|(low, high)| low..=high).map(cased);
            ranges = capitals.map(|capital| (capital, capital)).collect();
        }
        let parts = [self.draft.text(text), self.draft.class(ranges)];
        let spaced = self.draft.sum(false);
        self.draft.add_production(spaced, parts, 1.0);
        spaced
    }

    fn only_letter(&self, state: u32) -> Option<(char, u32)> {
        let mut edges = self.network.edges(state);
        let (label, to) = edges.next().filter(|_| edges.next().is_none())?;
        range_of(label).filter(|range| range.0 == range.1).map(|range| (range.0, to))
    }
}

fn range_of(label: Label<u32>) -> Option<(char, char)> {
    let Label::Range(low, high) = label else { return None };
    char::from_u32(low).zip(char::from_u32(high))
}
