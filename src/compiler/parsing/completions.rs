//! For each state, a short way towards the end of the text, which recovery takes where no small
//! repair works.
//!
//! This is the continuation of Röhrich (1980). A state finishes one of its kernel items. If that
//! has read two symbols or more, the stack gets lower. If not, it is one whose head leads out of
//! any left recursion, so that the walk ends unless symbols are left-recursive through each other.

use super::productions::{Productions, Symbol};
use super::sentences::{Sentence, Sentences};
use super::states::{LrItem, State};
use crate::compiler::graph::Graph;

pub struct Completion {
    pub item: LrItem,
    /// A shortest sentence of its rest.
    pub rest: Sentence,
}

pub fn completions(productions: &Productions, states: &[State]) -> Vec<Option<Completion>> {
    let sentences = Sentences::new(productions);
    let corners =
        productions.all.iter().filter_map(|production| match production.body.first()? {
            Symbol::Nonterminal(first) => Some((production.head.0, first.0)),
            _ => None,
        });
    let component = Graph::new(productions.nonterminals.len(), corners).component_numbers();
    let recursion = |item: LrItem| {
        let production = &productions.all[item.production];
        match production.body[..item.dot] {
            [Symbol::Nonterminal(first)] => {
                (component[first.0] == component[production.head.0], first == production.head)
            }
            _ => (false, false),
        }
    };
    let completion = |state: &State| {
        let all = state.kernel.iter().filter_map(|&item| {
            Some(Completion { item, rest: sentences.of(item.rest(productions))? })
        });
        all.min_by_key(|it| (recursion(it.item), it.rest.len()))
    };
    states.iter().map(completion).collect()
}

#[cfg(test)]
mod tests {
    use crate::compiler::parsing::fixture::parser;

    #[test]
    fn a_state_does_not_finish_an_item_that_leads_back_to_it() {
        let parser = parser("tokens", "%longest-match\ns = e 'a' 'b' 'c'\ne = e '!' | 'x'");
        let completions = parser.expectations.unwrap().completions;
        let after_one = completions.iter().flatten().filter(|it| it.item.dot == 1);
        let lens = Vec::from_iter(after_one.map(|it| it.rest.len()));
        assert!(lens.contains(&3) && !lens.contains(&1), "{lens:?}");
    }
}
