//! The texts of an NFA that a DFA does not accept, by the product construction.
//!
//! A node pairs the two states that some start of a text leads to. The NFA is not made
//! deterministic, so each production keeps the odds that the rule gave it. Once the DFA has no
//! state, nothing can be excluded any more, and a production goes on with the grammar's own items.

use super::dfa::{Dfa, DfaState};
use super::fault::{Fault, Work, MOST_STATES};
use super::nfa::{Nfa, NfaState, Transition};
use crate::compiler::graph::Graph;
use crate::compiler::ir::characters;
use crate::compiler::ir::grammar::{push_item, Grammar, Item};
use indexmap::IndexSet;
use regex_syntax::hir::ClassUnicode;

/// How many of the grammar's own items or characters one production takes before it goes to a node.
const MOST_OWN_ITEMS: usize = 16;
/// What a production costs, since every later stage has to deal with it.
const STEPS_PER_PRODUCTION: usize = 50;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct NodeId(pub usize);

/// One character, then `items`, then a text of `next`. The production that ends a text has none of
/// them.
#[derive(Default)]
pub struct Production {
    /// What it matches and what it generates.
    pub character: Option<(ClassUnicode, ClassUnicode)>,
    pub items: Vec<Item>,
    pub next: Option<NodeId>,
    pub odds: f64,
}

pub struct Node {
    pub place: NfaState,
    /// Each of them can finish.
    pub productions: Vec<Production>,
    pub is_on_a_loop: bool,
}

pub struct Product {
    /// The first is the start.
    pub nodes: Vec<Node>,
    pub excludes_any: bool,
}

type Pairs = IndexSet<(NfaState, Option<DfaState>)>;

impl Product {
    pub fn of(
        grammar: &Grammar,
        mut kept: Nfa,
        removed: &Dfa,
        work: &mut Work,
    ) -> Result<Product, Fault> {
        let mut pairs = Pairs::from([(kept.start, Some(Dfa::START))]);
        let mut product = Product { nodes: Vec::new(), excludes_any: false };
        while let Some(&(place, state)) = pairs.get_index(product.nodes.len()) {
            if pairs.len() > MOST_STATES {
                return Err(Fault::TooManyStates);
            }
            let moves = kept.moves(grammar, place, work)?;
            let is_excluded = state.is_some_and(|state| removed.accepts(state));
            product.excludes_any |= is_excluded && moves.end.is_some();
            let end = moves.end.filter(|_| !is_excluded);
            let mut productions =
                Vec::from_iter(end.map(|odds| Production { odds, ..Production::default() }));
            let edges = match state {
                Some(state) => removed.edges(state),
                None => vec![(characters::set([('\0', char::MAX)]), None)],
            };
            for step in &moves.steps {
                for (class, state) in &edges {
                    work.spend(class.ranges().len() + step.matched.ranges().len())?;
                    let Some(mut production) = narrowed(step, class) else { continue };
                    work.spend(STEPS_PER_PRODUCTION)?;
                    // At the end of the NFA, all that matters of the DFA is whether it accepts.
                    let state =
                        state.filter(|&state| step.to != NfaState::END || removed.accepts(state));
                    go_on(&mut production, &kept, (step.to, state), &mut pairs);
                    productions.push(production);
                }
            }
            product.nodes.push(Node { place, productions, is_on_a_loop: false });
        }
        product.drop_dead_ends();
        Ok(product)
    }

    fn drop_dead_ends(&mut self) {
        let nodes = || self.nodes.iter().enumerate();
        let edges = nodes().flat_map(|(from, node)| {
            node.productions.iter().filter_map(move |production| Some((from, production.next?.0)))
        });
        let graph = Graph::new(self.nodes.len(), edges);
        let ends = nodes().filter(|(_, node)| {
            node.productions.iter().any(|production| production.next.is_none())
        });
        let can_finish = graph.reaching(ends.map(|(index, _)| index));
        let component = graph.component_numbers();
        for (index, node) in self.nodes.iter_mut().enumerate() {
            node.productions
                .retain(|production| production.next.is_none_or(|next| can_finish[next.0]));
            let mut nexts = node.productions.iter().filter_map(|production| production.next);
            node.is_on_a_loop = nexts.any(|next| component[next.0] == component[index]);
        }
    }
}

/// The part of `step` that takes a character of `class`, with that part of its odds.
fn narrowed(step: &Transition, class: &ClassUnicode) -> Option<Production> {
    let within = |own: &ClassUnicode| {
        let mut both = own.clone();
        both.intersect(class);
        (!both.ranges().is_empty()).then_some(both)
    };
    let matched = within(&step.matched)?;
    let generated = within(&step.generated);
    let share = generated.as_ref().map_or(0, characters::count) as f64
        / characters::count(&step.generated) as f64;
    // A class cannot match without generating, so it makes do with what it has.
    let generated = generated
        .or_else(|| characters::generated_by_negation(&matched))
        .unwrap_or_else(|| matched.clone());
    Some(Production {
        character: Some((matched, generated)),
        odds: step.odds * share,
        ..Production::default()
    })
}

/// Says what follows the character of `production`, which led to this pair of states.
fn go_on(
    production: &mut Production,
    kept: &Nfa,
    (mut place, state): (NfaState, Option<DfaState>),
    pairs: &mut Pairs,
) {
    if state.is_none() {
        let own = std::iter::successors(kept.next_item(place), |(_, to)| kept.next_item(*to));
        for (item, to) in own.take(MOST_OWN_ITEMS) {
            push_item(&mut production.items, item);
            place = to;
        }
    }
    if (place, state) != (NfaState::END, None) {
        production.next = Some(NodeId(pairs.insert_full((place, state)).0));
    }
}
