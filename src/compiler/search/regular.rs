//! The DFAs of single items, made as they are asked for.

use super::lookahead::{Bytes, Lookahead};
use crate::compiler::ir::facts::Facts;
use crate::compiler::ir::{Grammar, Item, Spacing};
use crate::compiler::machines::budget::Budget;
use crate::compiler::machines::dfa::{Builder, Dfa};
use crate::compiler::machines::subsets::PreparedNetwork;
use crate::compiler::machines::table::{Cell, TableState};
use crate::compiler::machines::Matchers;
use crate::compiler::network::alphabet::Alphabet;
use crate::compiler::network::automaton::{Label, StateId};
use crate::compiler::network::Network;
use crate::format::{Neighbour, MATCH};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

/// A place in `Searches::dfas`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct DfaId(pub usize);

pub struct Regular<'a> {
    builder: Builder<'a>,
    budget: Budget,
    /// Those of the items that are regular and have not been tried.
    starts: FxHashMap<Item, StateId>,
    dfas: IndexMap<Item, Dfa>,
}

/// Lets `work` ask for the DFAs of any of `items`, and returns those that it has got.
pub fn with_dfas<T>(
    grammar: &Grammar,
    facts: &Facts,
    matchers: &Matchers,
    mut items: Vec<Item>,
    work: impl FnOnce(&mut Regular<'_>) -> T,
) -> (T, IndexMap<Item, Dfa>) {
    items.retain(|item| {
        !matches!(item, Item::Gap(_)) && item.callee().is_none_or(|it| !facts.has_gaps[it])
    });
    let mut network =
        Network::join(grammar, &matchers.automata, items.iter().filter_map(Item::callee));
    let needs_stack = network.needs_stack();
    let end = network.add_end(Spacing::None, MATCH);
    let mut starts = FxHashMap::default();
    for item in items.into_iter().filter(|item| item.callee().is_none_or(|it| !needs_stack[it])) {
        starts.entry(item).or_insert_with_key(|item| {
            let start = network.automaton.add_state();
            let last = Alphabet::Tables.add_item(grammar, &mut network.automaton, start, item);
            network.automaton.add_edge(last, Label::Skip, end);
            start
        });
    }
    let prepared = PreparedNetwork::new(&network, &[]);
    let budget = Budget::for_dfas(&network);
    let mut regular =
        Regular { builder: Builder::new(&prepared), budget, starts, dfas: IndexMap::new() };
    (work(&mut regular), regular.dfas)
}

impl Regular<'_> {
    /// That of the skeleton of `item`, if that is regular and fits the budget.
    pub fn dfa(&mut self, item: &Item) -> Option<DfaId> {
        if let Some(start) = self.starts.remove(item) {
            let dfa = self.builder.build(start, usize::MAX, &mut self.budget).ok()?;
            self.dfas.insert(item.clone(), dfa);
        }
        self.dfas.get_index_of(item).map(DfaId)
    }

    /// For a text, a class, or a rule whose size `ir` has bounded. `dfa` must not have been asked.
    pub fn bounded_dfa(&mut self, item: &Item) -> Option<DfaId> {
        let budget = std::mem::replace(&mut self.budget, Budget::unbounded());
        let dfa = self.dfa(item);
        self.budget = budget;
        dfa
    }

    /// Whether a text of the DFA can go on with a byte that may also follow it. `tests_words` is
    /// whether a gap cannot stand between two word bytes.
    pub fn may_overrun(
        &self,
        dfa: DfaId,
        after: Lookahead,
        blanks: Bytes,
        tests_words: bool,
    ) -> bool {
        let table = &self.dfas[dfa.0].table;
        let accepts = |state: TableState| table.cell(state, None).is_some();
        let steps = |state: TableState| {
            (0..=u8::MAX).filter_map(move |byte| match table.cell(state, Some(byte))? {
                Cell::State(next) => Some((byte, next)),
                _ => None,
            })
        };
        let states = || (0..table.rows.len()).map(TableState);
        let is_word = |byte: u8| Neighbour::of(byte) == Neighbour::Word;
        let ends_in_word = tests_words
            && !accepts(TableState::FIRST)
            && states().flat_map(steps).all(|(byte, next)| is_word(byte) || !accepts(next));
        let can_follow = |byte: u8| {
            after.at_once.has(byte)
                || after.after_gap.has(byte) && !(ends_in_word && is_word(byte))
                || blanks.has(byte) && !after.after_gap.is_empty()
        };
        states().filter(|&state| accepts(state)).flat_map(steps).any(|(byte, _)| can_follow(byte))
    }
}
