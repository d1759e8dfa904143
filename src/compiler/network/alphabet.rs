//! The edges for one item, for matching bytes, spelling characters or showing a rule.

use super::automaton::{Automaton, Label, StateId};
use crate::compiler::ir::{characters, Case, Gap, Grammar, Item};
use indexmap::IndexSet;
use regex_syntax::hir::ClassUnicode;
use regex_syntax::utf8::Utf8Sequences;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Alphabet<'a> {
    /// Whatever matches, as UTF-8. A gap is only its test, and the tables see to what it skips.
    Tables,
    /// Exactly what is generated.
    Characters,
    /// Whole items, for people to read. The range of an item is twice its place in this set.
    Items(&'a IndexSet<Item>),
}

impl Alphabet<'_> {
    /// Adds a path for `item` from `from`, with no edge back into `from`, and returns its end.
    pub fn add_item(
        self,
        grammar: &Grammar,
        automaton: &mut Automaton,
        from: StateId,
        item: &Item,
    ) -> StateId {
        match (self, item) {
            (_, Item::Call(rule)) => automaton.extend(from, Label::Call(*rule)),
            (Alphabet::Items(items), _) => {
                let unit = 2 * items.get_index_of(item).unwrap_or(0) as u32;
                automaton.extend(from, Label::Range(unit, unit))
            }
            (_, Item::Text(text)) => text.chars().fold(from, |at, character| {
                self.add_character(automaton, at, character, text.case)
            }),
            (Alphabet::Tables, Item::Class(class)) => {
                add_utf8(automaton, from, &grammar[*class].matched)
            }
            (Alphabet::Characters, Item::Class(class)) => {
                let to = automaton.add_state();
                for (low, high) in characters::ranges(&grammar[*class].generated) {
                    automaton.add_edge(from, Label::Range(low.into(), high.into()), to);
                }
                to
            }
            (Alphabet::Tables, Item::Gap(gap)) => automaton.extend(from, test_of(*gap)),
            (Alphabet::Characters, Item::Gap(_)) => automaton.extend(from, Label::Gap),
        }
    }

    pub fn add_character(
        self,
        automaton: &mut Automaton,
        from: StateId,
        character: char,
        case: Case,
    ) -> StateId {
        let only = |unit: u32| Label::Range(unit, unit);
        match self {
            Alphabet::Characters | Alphabet::Items(_) => {
                automaton.extend(from, only(character.into()))
            }
            Alphabet::Tables if case != Case::Exact => {
                add_utf8(automaton, from, &case.matched(character))
            }
            Alphabet::Tables => character
                .encode_utf8(&mut [0; 4])
                .bytes()
                .fold(from, |at, byte| automaton.extend(at, only(byte.into()))),
        }
    }
}

pub fn test_of(gap: Gap) -> Label {
    match gap {
        Gap::Words => Label::WordEdge,
        Gap::Tokens => Label::TokenEdge,
    }
}

fn add_utf8(automaton: &mut Automaton, from: StateId, class: &ClassUnicode) -> StateId {
    let to = automaton.add_state();
    for sequence in class.iter().flat_map(|range| Utf8Sequences::new(range.start(), range.end())) {
        let mut at = from;
        for (index, range) in sequence.as_slice().iter().enumerate() {
            let next = if index + 1 == sequence.len() { to } else { automaton.add_state() };
            automaton.add_edge(at, Label::Range(range.start.into(), range.end.into()), next);
            at = next;
        }
    }
    to
}
