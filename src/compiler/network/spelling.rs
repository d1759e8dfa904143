//! The automata over the characters that the generator writes, with each state's shortest way to
//! its end.
//!
//! They are not determinised. A rule's first state has a `Skip` for each of its alternatives, in
//! order, so paths are derivations and the odds of the rule's choice hold for those edges.

use super::alphabet::Alphabet;
use super::automaton::{Automaton, Label, StateId};
use super::joined::Network;
use crate::compiler::ir::facts::Facts;
use crate::compiler::ir::{characters, Alternative, Grammar, Item, PerRule, Rule, RuleId};
use crate::compiler::syntax::source::Span;

/// Bytes, by whether a gap is pending before and whether one is pending after.
pub type Lengths = [[u32; 2]; 2];

const NEVER: u32 = u32::MAX;
const NOTHING: Lengths = [[0, NEVER], [NEVER, 0]];
const GAP: Lengths = [[NEVER, 0], [NEVER, 0]];

pub struct Spelling {
    pub network: Network,
    pub rests: Vec<Lengths>,
    /// The non-ASCII characters of the grammar that have a capital, if it uses capitals.
    pub capitals: Vec<(char, char)>,
}

impl Spelling {
    pub fn build(grammar: &Grammar, facts: &Facts) -> Spelling {
        // For a rule with values, it shows only which rules are expanded.
        let of_rule = |id: RuleId| match facts.values.operands(grammar, id) {
            Some(operands) => {
                let items = operands.iter().copied().map(Item::Call).collect();
                let alternatives = vec![Alternative::of(items, false, Span::default())];
                paths(grammar, &Rule { alternatives, ..grammar[id].clone() })
            }
            None => paths(grammar, &grammar[id]),
        };
        let automata = PerRule(grammar.rule_ids().map(of_rule).collect());
        let network = Network::join(grammar, &automata, grammar.symbol_ids());
        let capitals = if facts.has_capitals() { capitals(grammar) } else { Vec::new() };
        let narrower: Vec<_> = capitals
            .iter()
            .filter(|(letter, capital)| capital.len_utf8() < letter.len_utf8())
            .collect();
        let least_width = |low: u32, high: u32| {
            let capitals = narrower
                .iter()
                .filter(|pair| (low..=high).contains(&pair.0.into()))
                .map(|pair| pair.1);
            capitals.chain(char::from_u32(low)).map(char::len_utf8).min().unwrap_or(1) as u32
        };
        let rests = network.settle([[NEVER; 2]; 2], |state, known| {
            let state = &network.automaton[state];
            let ways = state.edges.iter().map(|edge| {
                let step = match edge.label {
                    Label::Range(low, high) => {
                        [0, 1].map(|space| [least_width(low, high) + space, NEVER])
                    }
                    Label::Gap => GAP,
                    Label::Call(rule) | Label::Jump(rule) => known[network.entry(rule).index()],
                    _ => NOTHING,
                };
                let next = known[edge.to.index()];
                each(|before, after| {
                    (0..2)
                        .map(|between| step[before][between].saturating_add(next[between][after]))
                        .min()
                        .unwrap_or(NEVER)
                })
            });
            let stopping = if state.returns { NOTHING } else { [[NEVER; 2]; 2] };
            ways.fold(stopping, |best, way| {
                each(|before, after| best[before][after].min(way[before][after]))
            })
        });
        Spelling { network, rests, capitals }
    }
}

fn paths(grammar: &Grammar, rule: &Rule) -> Automaton {
    let mut automaton = Automaton::default();
    let start = automaton.add_state();
    // The states before the end of each alternative. The end itself is added last.
    let mut lasts = Vec::new();
    for alternative in &rule.alternatives {
        let mut at = automaton.extend(start, Label::Skip);
        if rule.capitalized {
            at = automaton.extend(at, Label::Capital);
        }
        for (index, item) in alternative.items.iter().enumerate() {
            at = match item.callee().filter(|_| index + 1 == alternative.items.len()) {
                Some(callee) => automaton.extend(at, Label::Jump(callee)),
                None => Alphabet::Characters.add_item(grammar, &mut automaton, at, item),
            };
        }
        automaton.states.pop();
        let has_own_states = rule.capitalized || !alternative.items.is_empty();
        let before = if has_own_states { StateId(at.0 - 1) } else { start };
        let edges = automaton[before].edges.len();
        lasts.push((before, if has_own_states { 0..edges } else { edges - 1..edges }));
    }
    let end = automaton.add_state();
    automaton.states[end.index()].returns = true;
    for (state, edges) in lasts {
        automaton.states[state.index()].edges[edges].iter_mut().for_each(|edge| edge.to = end);
    }
    automaton
}

fn each(length: impl Fn(usize, usize) -> u32) -> Lengths {
    [[length(0, 0), length(0, 1)], [length(1, 0), length(1, 1)]]
}

fn capitals(grammar: &Grammar) -> Vec<(char, char)> {
    let first_letters =
        grammar.rules.iter().flat_map(|rule| rule.items()).filter_map(|item| match item {
            Item::Text(text) => text.chars().next().map(|first| (first, first)),
            _ => None,
        });
    let members = grammar.classes.iter().flat_map(|class| characters::ranges(&class.generated));
    characters::capitals(&characters::set(first_letters.chain(members)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::ir::{fixture::lowered, RuleId};

    fn spelling(text: &str) -> Spelling {
        let (grammar, facts) = lowered(text);
        Spelling::build(&grammar, &facts)
    }

    fn shortest(text: &str) -> Lengths {
        let spelling = spelling(text);
        spelling.rests[spelling.network.entry(RuleId(0)).index()]
    }

    #[test]
    fn each_alternative_is_a_path_of_its_own_in_order() {
        let network = spelling("%spacing none\n<s> ::= ab | ε | ab | a<s>").network;
        let path = |&first| {
            let edges =
                std::iter::successors(Some(first), |edge: &super::super::automaton::Edge| {
                    network.automaton[edge.to].edges.first().copied()
                });
            Vec::from_iter(edges.skip(1).map(|edge| edge.label))
        };
        let [a, b] = [97, 98].map(|unit| Label::Range(unit, unit));
        assert_eq!(
            Vec::from_iter(network.automaton[StateId::START].edges.iter().map(path)),
            [vec![a, b], vec![], vec![a, b], vec![a, Label::Jump(RuleId(0))]]
        );
    }

    #[test]
    fn a_pending_gap_costs_a_byte_only_once_text_follows() {
        assert_eq!(shortest("<s> ::= ab c | vwxyz"), [[4, NEVER], [5, NEVER]]);
        assert_eq!(shortest("<s> ::= x | ε"), [[0, NEVER], [2, 0]]);
        assert_eq!(shortest("<s> ::= é <t>\n<t> ::= x | ε"), [[4, 2], [5, 3]]);
    }

    #[test]
    fn a_call_costs_its_callees_shortest_text() {
        assert_eq!(shortest("<s> ::= <t> <t>\n<t> ::= (<t>) | abc")[0][0], "abc abc".len() as u32);
    }

    #[test]
    fn a_letter_counts_as_its_capital_where_that_is_narrower() {
        let rule = "%ignore-case\n<s> ::= ſa | ébc | ßcd";
        let capitalized = format!("{rule}\n%capitalize <s>");
        assert_eq!(shortest(rule)[0][0], "ſa".len() as u32);
        assert_eq!(shortest(&capitalized)[0][0], "Sa".len() as u32);
        assert_eq!(spelling(&capitalized).capitals, [('é', 'É'), ('ſ', 'S')]);
    }
}
