//! All the rules' automata in one table of states.

use super::alphabet::Alphabet;
use super::automaton::{Automaton, Label, StateId};
use super::rules;
use crate::compiler::graph::Graph;
use crate::compiler::ir::facts::Facts;
use crate::compiler::ir::{Grammar, PerRule, RuleId, Spacing};
use crate::format::{Blanks, MATCH};
use std::collections::VecDeque;

#[derive(Clone)]
pub struct Network {
    pub automaton: Automaton,
    /// Each rule's first state. A rule that was copied into all its callers has none.
    entries: PerRule<Option<StateId>>,
    /// The rule that each state belongs to. States added for whole texts have none.
    owners: Vec<RuleId>,
    /// What its gaps skip.
    pub blanks: Blanks,
}

impl Network {
    pub fn build(grammar: &Grammar, facts: &Facts, alphabet: Alphabet<'_>) -> Network {
        Network::join(grammar, &rules::build(grammar, facts, alphabet), grammar.symbol_ids())
    }

    /// The automata of `roots`, and those that they call.
    pub fn join(
        grammar: &Grammar,
        automata: &PerRule<Automaton>,
        roots: impl Iterator<Item = RuleId>,
    ) -> Network {
        let calls = grammar.rule_ids().flat_map(|rule| {
            automata[rule].edges().filter_map(move |edge| Some((rule.0, edge.label.callee()?.0)))
        });
        let needed = Graph::new(grammar.rules.len(), calls).reached_from(roots.map(|rule| rule.0));

        let mut network = Network {
            automaton: Automaton::default(),
            entries: PerRule::filled(grammar, None),
            owners: Vec::new(),
            blanks: grammar.blanks,
        };
        for rule in grammar.rule_ids().filter(|rule| needed[rule.0]) {
            network.entries[rule] = Some(network.automaton.append(&automata[rule]));
            network.owners.resize(network.automaton.states.len(), rule);
        }
        network
    }

    /// The first state of a rule that something calls.
    pub fn entry(&self, rule: RuleId) -> StateId {
        self.entries[rule].unwrap_or(StateId::START)
    }

    /// The states of a rule's own automaton, from its first.
    pub fn states_of(&self, rule: RuleId) -> impl Iterator<Item = StateId> + '_ {
        let states = self.entries[rule].into_iter().flat_map(|entry| (entry.0..).map(StateId));
        states.take_while(move |&state| self.owner(state) == Some(rule))
    }

    pub fn owner(&self, state: StateId) -> Option<RuleId> {
        self.owners.get(state.index()).copied()
    }

    pub fn rule_count(&self) -> usize {
        self.entries.0.len()
    }

    /// Adds for each symbol a state that matches it as a whole text.
    pub fn add_starts(&mut self, grammar: &Grammar) -> Vec<StateId> {
        let spacing = |symbol: RuleId| grammar.symbols[symbol.0].spacing;
        let ends = [Spacing::Words, Spacing::Tokens, Spacing::None].map(|wanted| {
            let is_used = grammar.symbol_ids().any(|symbol| spacing(symbol) == wanted);
            is_used.then(|| self.add_end(wanted, MATCH))
        });
        let add_start = |symbol: RuleId| {
            let (start, inside) = self.add_margin(spacing(symbol));
            self.automaton.add_edge(inside, Label::Call(symbol), ends[spacing(symbol) as usize]?);
            Some(start)
        };
        grammar.symbol_ids().filter_map(add_start).collect()
    }

    /// The states before and after the gap at an end of the text, whose test always passes.
    pub fn add_margin(&mut self, spacing: Spacing) -> (StateId, StateId) {
        let state = self.automaton.add_state();
        match spacing {
            Spacing::None => (state, state),
            Spacing::Words => (state, self.automaton.extend(state, Label::WordEdge)),
            Spacing::Tokens => (state, self.automaton.extend(state, Label::TokenEdge)),
        }
    }

    pub fn add_end(&mut self, spacing: Spacing, verdict: u32) -> StateId {
        let (first, end) = self.add_margin(spacing);
        self.automaton.add_edge(end, Label::Finish(verdict), end);
        first
    }

    /// Each call or jump: the rule that makes it, if any, its label and its target.
    pub fn calls(&self) -> impl Iterator<Item = (Option<RuleId>, Label, StateId)> + '_ {
        self.automaton.ids().flat_map(move |state| {
            let calls =
                self.automaton[state].edges.iter().filter(|edge| edge.label.callee().is_some());
            calls.map(move |edge| (self.owner(state), edge.label, edge.to))
        })
    }

    /// Whether each rule can nest calls without bound.
    pub fn needs_stack(&self) -> PerRule<bool> {
        let pairs =
            self.calls().filter_map(|(caller, label, _)| Some((caller?.0, label.callee()?.0)));
        let nests = self.on_a_cycle_of_calls(|_| true);
        PerRule(
            Graph::new(self.rule_count(), pairs)
                .reaching((0..nests.0.len()).filter(|&rule| nests.0[rule])),
        )
    }

    /// Whether each rule can call itself other than by jumps alone, using only the calls
    /// whose target `counts`.
    pub fn on_a_cycle_of_calls(&self, counts: impl Fn(StateId) -> bool) -> PerRule<bool> {
        let edges = || {
            let counted = self.calls().filter(|&(_, _, after)| counts(after));
            counted.filter_map(|(caller, label, _)| Some((caller?.0, label, label.callee()?.0)))
        };
        let component =
            Graph::new(self.rule_count(), edges().map(|edge| (edge.0, edge.2))).component_numbers();
        let mut nests = vec![false; self.rule_count()];
        for (caller, label, callee) in edges() {
            nests[component[caller]] |=
                matches!(label, Label::Call(_)) && component[caller] == component[callee];
        }
        PerRule(component.iter().map(|&component| nests[component]).collect())
    }

    /// Finds a value for each state that depends on the values of its successors and
    /// callees, by working `value_of` out again until nothing changes.
    pub fn settle<T: PartialEq + Clone>(
        &self,
        initial: T,
        value_of: impl Fn(StateId, &[T]) -> T,
    ) -> Vec<T> {
        let len = self.automaton.states.len();
        let mut dependents = vec![Vec::new(); len];
        for state in self.automaton.ids() {
            for edge in &self.automaton[state].edges {
                for needed in
                    edge.label.callee().map(|rule| self.entry(rule)).into_iter().chain([edge.to])
                {
                    dependents[needed.index()].push(state);
                }
            }
        }
        let mut values = vec![initial; len];
        let mut queue: VecDeque<StateId> = self.automaton.ids().rev().collect();
        let mut queued = vec![true; len];
        while let Some(state) = queue.pop_front() {
            queued[state.index()] = false;
            let value = value_of(state, &values);
            if value != values[state.index()] {
                values[state.index()] = value;
                let idle = dependents[state.index()]
                    .iter()
                    .filter(|next| !std::mem::replace(&mut queued[next.index()], true));
                queue.extend(idle);
            }
        }
        values
    }
}
