//! Gives each symbol the fastest machine that it can have.

use super::dfa::{self, Dfa};
use super::pushdown::{self, Pushdown, Pushing};
use super::subsets::Budget;
use crate::compiler::ir::facts::Facts;
use crate::compiler::ir::{Grammar, PerRule, RuleId};
use crate::compiler::network::automaton::StateId;
use crate::compiler::network::lookahead::Lookahead;
use crate::compiler::network::reading::Reading;
use crate::compiler::network::Network;

/// A DFA holds a copy of each rule for each place that uses it. Inner symbols are seldom
/// matched on their own, so their DFAs share this many such states, past a few for each.
const COPIED_FOR_INNER_SYMBOLS: usize = 256;
const FEW_STATES: usize = 8;

/// How a symbol is matched.
pub enum Machine {
    Dfa(Box<Dfa>),
    /// The pushdown automaton, from this state.
    Deterministic(usize),
    General,
}

impl Machine {
    pub fn kind(&self) -> &'static str {
        match self {
            Machine::Dfa(_) => "DFA",
            Machine::Deterministic(_) => "deterministic",
            Machine::General => "general",
        }
    }
}

pub struct Matchers {
    pub network: Network,
    /// For each symbol, the state of the network where a whole text starts.
    pub starts: Vec<StateId>,
    pub lookahead: Lookahead,
    pub machines: Vec<Machine>,
    pub pushdown: Option<Pushdown>,
}

impl Matchers {
    pub fn build(grammar: &Grammar, facts: &Facts) -> Matchers {
        let mut network = Network::build(grammar, facts, Reading::Bytes);
        let starts = network.add_starts(grammar, Reading::Bytes);
        let lookahead = Lookahead::of(&network);
        let mut machines: Vec<Machine> = grammar.symbol_ids().map(|_| Machine::General).collect();

        let needs_stack = network.needs_stack();
        let (is_inner, mut allowance) = (inner_symbols(grammar), COPIED_FOR_INNER_SYMBOLS);
        let mut dfas = dfa::Builder::new(&network);
        let mut budget = Budget::for_network(&network);
        for_each_hopeful(grammar, facts, |symbol| {
            let dfa =
                (!needs_stack[symbol]).then(|| dfas.build(starts[symbol.0], &mut budget)).flatten();
            let Some(dfa) = dfa else { return false };
            let copied =
                dfa.table.rows.len().saturating_sub(network.states_of(symbol).count() + FEW_STATES);
            let cost = if is_inner[symbol] { copied } else { 0 };
            if let Some(left) = allowance.checked_sub(cost) {
                allowance = left;
                machines[symbol.0] = Machine::Dfa(Box::new(dfa));
            }
            true
        });

        let build = |pushing: Pushing| {
            let mut builder = pushdown::Builder::new(&network, &lookahead, pushing);
            let mut budget = Budget::for_network(&network);
            let mut added = Vec::new();
            for_each_hopeful(grammar, facts, |symbol| {
                matches!(machines[symbol.0], Machine::Dfa(_))
                    || builder
                        .add(starts[symbol.0], &mut budget)
                        .map(|state| added.push((symbol, state)))
                        .is_some()
            });
            builder.finish().map(|pushdown| (pushdown, added))
        };
        // Pushing late is faster, and is taken if it loses no symbol and its table stays dense.
        let built = build(Pushing::AtOnce).map(|at_once| {
            let late = at_once.0.table.is_dense.then(|| build(Pushing::Late)).flatten();
            late.filter(|late| late.0.table.is_dense && late.1.len() == at_once.1.len())
                .unwrap_or(at_once)
        });
        let (pushdown, added) = built.unzip();
        for (symbol, state) in added.unwrap_or_default() {
            machines[symbol.0] = Machine::Deterministic(state);
        }
        Matchers { network, starts, lookahead, machines, pushdown }
    }
}

/// Whether each symbol is there only to be used by others.
fn inner_symbols(grammar: &Grammar) -> PerRule<bool> {
    let mut is_inner = PerRule::filled(grammar, false);
    for rule in &grammar.rules {
        rule.callees().for_each(|callee| is_inner[callee] |= callee != rule.owner);
    }
    grammar.stop.into_iter().chain([grammar.start]).for_each(|symbol| is_inner[symbol] = false);
    is_inner
}

/// Tries the start symbol, so that it is served first, and then the others from the
/// bottom up. A symbol that calls one that failed would fail too, and is spared the try.
fn for_each_hopeful(grammar: &Grammar, facts: &Facts, mut succeeds: impl FnMut(RuleId) -> bool) {
    let start_failed = !succeeds(grammar.start);
    let mut failed = PerRule::filled(grammar, false);
    for members in &facts.components {
        let mut hopeless = (start_failed && members.contains(&grammar.start))
            || members.iter().any(|&rule| grammar[rule].callees().any(|callee| failed[callee]));
        for &symbol in
            members.iter().filter(|&&rule| rule.0 < grammar.symbols.len() && rule != grammar.start)
        {
            hopeless = hopeless || !succeeds(symbol);
        }
        for &rule in members {
            failed[rule] = hopeless;
        }
    }
}
