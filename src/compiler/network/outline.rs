//! The rules' automata over whole items, which generated code shows beside each rule. They
//! come from the same construction as those over bytes.

use super::alphabet::Alphabet;
use super::joined::Network;
use crate::compiler::ir::facts::Facts;
use crate::compiler::ir::{Grammar, Item};
use indexmap::IndexSet;

pub struct Outline {
    pub network: Network,
    items: IndexSet<Item>,
}

impl Outline {
    pub fn build(grammar: &Grammar, facts: &Facts) -> Outline {
        let items = grammar.rules.iter().flat_map(|rule| rule.items()).cloned().collect();
        Outline { network: Network::build(grammar, facts, Alphabet::Items(&items)), items }
    }

    /// The item that a `Range` from `unit` stands for.
    pub fn item(&self, unit: u32) -> &Item {
        &self.items[unit as usize / 2]
    }
}
