//! A regular rule's DFA, for stages that have no use for how it was made.

use super::dfa::Dfa;
use super::fault::Work;
use super::nfa::Nfa;
use super::shape::Shape;
use crate::compiler::ir::grammar::{Grammar, RuleId};
use indexmap::IndexSet;
use regex_syntax::hir::ClassUnicode;

pub struct State {
    pub accepts: bool,
    pub edges: Vec<(ClassUnicode, usize)>,
}

/// The first state is the start. Gives `None` if the rule is not regular, or too large.
pub fn automaton_of(grammar: &Grammar, rule: RuleId) -> Option<Vec<State>> {
    let work = &mut Work::default();
    let nfa = Nfa::of_rule(grammar, &Shape::of(grammar, rule, work).ok()?, work).ok()?;
    let dfa = Dfa::of(grammar, nfa, work).ok()?;
    let mut reached = IndexSet::from([Dfa::START]);
    let mut states = Vec::new();
    while let Some(&state) = reached.get_index(states.len()) {
        let edges = dfa
            .edges(state)
            .into_iter()
            .filter_map(|(set, to)| Some((set, reached.insert_full(to?).0)));
        states.push(State { accepts: dfa.accepts(state), edges: edges.collect() });
    }
    Some(states)
}
