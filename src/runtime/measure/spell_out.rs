//! The equations of a symbol, from the spelling network.
//!
//! A term is the rest of an automaton from some state, for one `Pending` before it and one
//! `Ending`. So each space and capital is in the one term that writes it, and each derivation of the
//! grammar is one of the equations.

use super::circles::circles;
use super::draft::Draft;
use super::equations::{Equations, TermId, EMPTY};
use crate::format::Label;
use crate::runtime::tables::{Choice, GeneratorTables, Network, SymbolId};
use std::collections::HashMap;

/// What a stretch of a derivation leaves behind.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Ending {
    has_text: bool,
    /// Whether there is a gap with no text after it.
    has_gap: bool,
}

const SILENT: Ending = Ending { has_text: false, has_gap: false };
const ONLY_GAP: Ending = Ending { has_text: false, has_gap: true };
const IN_TEXT: Ending = Ending { has_text: true, has_gap: false };
const IN_GAP: Ending = Ending { has_text: true, has_gap: true };

impl Ending {
    fn then(self, next: Ending) -> Ending {
        if next.has_text {
            next
        } else {
            Ending { has_gap: self.has_gap || next.has_gap, ..self }
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Endings([[bool; 2]; 2]);

impl Endings {
    fn with(mut self, ending: Ending) -> Endings {
        self.0[usize::from(ending.has_text)][usize::from(ending.has_gap)] = true;
        self
    }

    fn has(self, ending: Ending) -> bool {
        self.with(ending) == self
    }

    fn each(self) -> impl Iterator<Item = Ending> + Clone {
        [SILENT, ONLY_GAP, IN_TEXT, IN_GAP].into_iter().filter(move |&ending| self.has(ending))
    }
}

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
    /// By the first state of their rules.
    choices: HashMap<u32, &'a Choice>,
    endings: Vec<Endings>,
    draft: Draft,
    terms: HashMap<Rest, TermId>,
    unspelt: Vec<(Rest, TermId)>,
}

pub fn spell_out(network: &Network, tables: &GeneratorTables, symbol: SymbolId) -> Equations {
    let entry = network.entries.get(symbol.0 as u32);
    let choices = tables.inventory.choices.iter();
    let mut speller = Speller {
        network,
        tables,
        choices: choices.map(|&choice| (network.entries.get(choice.rule), choice)).collect(),
        endings: endings_from(network, entry),
        draft: Draft::default(),
        terms: HashMap::new(),
        unspelt: Vec::new(),
    };
    // Without gaps, the start of a text is like any other place in it.
    let pending = Pending { is_first: network.labels.contains(&Label::Gap), ..Pending::default() };
    let root = speller.draft.sum(false);
    for ending in speller.endings[entry as usize].each() {
        let whole = speller.term(Rest { state: entry, pending, ending });
        speller.draft.add_way(root, [EMPTY, whole], 1.0);
    }
    while let Some((rest, term)) = speller.unspelt.pop() {
        speller.spell(rest, term);
    }
    speller.draft.finish(root)
}

/// How the rest of an automaton can end, for each state that `entry` reaches.
fn endings_from(network: &Network, entry: u32) -> Vec<Endings> {
    let needs = |state: usize| {
        network.edges(state as u32).flat_map(|(label, to)| {
            let callee = label.callee().map(|rule| network.entries.get(rule));
            callee.into_iter().chain((label != Label::Return).then_some(to)).map(|to| to as usize)
        })
    };
    let mut endings = vec![Endings::default(); network.first_edge.count() as usize];
    for circle in circles(endings.len(), [entry as usize], needs) {
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for &state in &circle {
                let ways = network.edges(state as u32).flat_map(|(label, to)| {
                    let rests = match label {
                        Label::Return => Endings::default().with(SILENT),
                        _ => endings[to as usize],
                    };
                    let heads = head_endings(network, &endings, label).each();
                    heads.flat_map(move |head| rests.each().map(move |rest| head.then(rest)))
                });
                let found = ways.fold(Endings::default(), Endings::with);
                has_grown |= std::mem::replace(&mut endings[state], found) != found;
            }
        }
    }
    endings
}

fn head_endings(network: &Network, endings: &[Endings], label: Label<u32>) -> Endings {
    match label {
        Label::Call(rule) => endings[network.entries.get(rule) as usize],
        Label::Range(..) => Endings::default().with(IN_TEXT),
        Label::Gap => Endings::default().with(ONLY_GAP),
        _ => Endings::default().with(SILENT),
    }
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
        let (network, Rest { state, pending, ending }) = (self.network, rest);
        let Some((label, mut to)) = network.edges(state).next() else { return };
        match label {
            Label::Return => self.draft.add_way(term, [EMPTY; 2], 1.0),
            Label::Skip => {
                for ((_, state), index) in network.edges(state).zip(0..) {
                    if self.endings[state as usize].has(ending) {
                        let alternative = self.term(Rest { state, ..rest });
                        let odds = self.choices.get(&rest.state).map_or(1.0, |choice| {
                            f64::from(choice.weight(index)) / f64::from(choice.total_weight())
                        });
                        self.draft.add_way(term, [EMPTY, alternative], odds);
                    }
                }
            }
            _ => {
                let letters = matches!(label, Label::Range(..))
                    .then(|| self.letters(state, pending, &mut to));
                for head in head_endings(network, &self.endings, label).each() {
                    let mut after = pending.after(head);
                    after.capital |= label == Label::Capital;
                    let tails = self.endings[to as usize].each();
                    for tail in tails.filter(|&tail| head.then(tail) == ending) {
                        let first = match label {
                            Label::Call(rule) => self.term(Rest {
                                state: network.entries.get(rule),
                                pending,
                                ending: head,
                            }),
                            _ => letters.unwrap_or(EMPTY),
                        };
                        let second = self.term(Rest { state: to, pending: after, ending: tail });
                        self.draft.add_way(term, [first, second], 1.0);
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
        let (parts, spaced) =
            ([self.draft.text(text), self.draft.class(ranges)], self.draft.sum(false));
        self.draft.add_way(spaced, parts, 1.0);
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
