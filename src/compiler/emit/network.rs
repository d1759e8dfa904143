//! The network of what is generated.

use super::comment::{comment, describe};
use super::data::{row, saturated};
use super::emitter::Emitter;
use crate::compiler::network::automaton::{Edge, Label, StateId};
use crate::compiler::network::Network;
use indexmap::{IndexMap, IndexSet};
use proc_macro2::TokenStream;
use quote::quote;
use rustc_hash::FxBuildHasher;

/// A state's comment lists this many of its edges.
const EDGES_DESCRIBED: usize = 12;
/// The most states along a word that share a row.
const LONGEST_RUN: usize = 16;
const ABOUT_PAIRS: &str =
    "A pair is a label's number and a target. States along a word share a row.";

/// Writes a byte or character of a range.
type Show<'a> = &'a dyn Fn(u32) -> String;

impl Emitter<'_> {
    pub(super) fn spelling(&self) -> TokenStream {
        let grammar = &self.program.grammar;
        let spelling = &self.program.spelling;
        let show = |unit| char::from_u32(unit).unwrap_or_default().escape_debug().to_string();
        let (network, pairs) = self.network(quote!(LETTER_PAIRS), &spelling.network, &show);
        let mut distinct = IndexSet::<_, FxBuildHasher>::default();
        let rest_of = self
            .data
            .numbers(spelling.rests.iter().map(|rest| saturated(distinct.insert_full(rest).0)));
        let rests = self.data.numbers(distinct.into_iter().flatten().flatten().copied());
        let longest = grammar.symbol_ids().map(|symbol| self.program.growth.longest[symbol]);
        let longest = self.data.numbers(
            longest.map(|bytes| bytes.map_or(u32::MAX, |bytes| saturated(bytes).min(u32::MAX - 1))),
        );
        let about = comment(ABOUT_PAIRS);
        quote! {
            #about
            const LETTER_PAIRS: Numbers = #pairs;
            static SPELLING: Spelling = Spelling { network: #network, rest_of: #rest_of, rests: #rests, longest: #longest };
        }
    }

    /// A `Network`, and its pairs to go under `name`.
    fn network(
        &self,
        name: TokenStream,
        network: &Network,
        show: Show<'_>,
    ) -> (TokenStream, TokenStream) {
        let grammar = &self.program.grammar;
        let mut labels = IndexSet::<_, FxBuildHasher>::default();
        let mut first_edge = vec![0];
        let mut pairs = Vec::new();
        for state in network.automaton.ids() {
            pairs.extend(
                edges(network, state)
                    .flat_map(|edge| [saturated(labels.insert_full(edge.label).0), edge.to.0]),
            );
            first_edge.push(saturated(pairs.len() / 2));
        }
        let pairs = self.data.packed(&pairs).unwrap_or_else(|| {
            let mut rows = Vec::new();
            let states: Vec<StateId> = network.automaton.ids().collect();
            let runs =
                states.chunk_by(|&a, &b| letter(network, a).and(letter(network, b)).is_some());
            for run in runs.flat_map(|run| run.chunks(LONGEST_RUN)) {
                let state = run[0];
                let after = run[0].index() + run.len();
                let owner = network.owner(state).filter(|&rule| network.entry(rule) == state);
                rows.extend(owner.map(|rule| format!("// {}", describe(grammar, rule))));
                let word: Option<String> =
                    run.iter().map(|&state| letter(network, state).map(show)).collect();
                let said = word.map_or_else(
                    || self.describe_edges(network, state, show),
                    |word| format!("\"{word}\" → {after}"),
                );
                let numbers =
                    row(&pairs
                        [2 * first_edge[state.index()] as usize..2 * first_edge[after] as usize]);
                rows.push(format!("{numbers} // {}: {said}", state.0));
            }
            let rows = self.data.lines(rows);
            quote!(Numbers::Plain(&[#rows]))
        });
        let labels: Vec<String> =
            labels.into_iter().map(|label| format!("Label::{},", label_code(label))).collect();
        let labels = self.data.lines(labels.chunks(4).map(|labels| labels.join(" ")));
        let first_edge = self.data.numbers(first_edge);
        let entries = self.data.numbers(grammar.rule_ids().map(|rule| network.entry(rule).0));
        (
            quote!(Network { labels: &[#labels], pairs: #name, first_edge: #first_edge, entries: #entries }),
            pairs,
        )
    }

    fn describe_edges(&self, network: &Network, state: StateId, show: Show<'_>) -> String {
        let mut ranges = IndexMap::<StateId, String>::new();
        let mut others = Vec::new();
        for Edge { label, to } in edges(network, state).take(EDGES_DESCRIBED) {
            match label {
                Label::Range(low, high) if low == high => {
                    *ranges.entry(to).or_default() += &show(low)
                }
                Label::Range(low, high) => {
                    *ranges.entry(to).or_default() += &format!("{}-{}", show(low), show(high))
                }
                Label::Call(rule) | Label::Jump(rule) => {
                    others.push(format!("{} → {}", describe(&self.program.grammar, rule), to.0));
                }
                Label::Finish(_) | Label::Return => others.push(label_code(label)),
                _ => others.push(format!("{} → {}", label_code(label), to.0)),
            }
        }
        others.extend(edges(network, state).nth(EDGES_DESCRIBED).map(|_| "…".to_owned()));
        let ranges = ranges.iter().map(|(to, units)| format!("[{units}] → {}", to.0));
        ranges.chain(others).collect::<Vec<_>>().join(", ")
    }
}

/// A state's edges as the runtime has them.
fn edges(network: &Network, id: StateId) -> impl Iterator<Item = Edge> + '_ {
    let state = &network.automaton[id];
    let edges = state.edges.iter().map(|&edge| match edge.label {
        Label::Jump(rule) => Edge { to: network.entry(rule), ..edge },
        _ => edge,
    });
    edges.chain(state.returns.then_some(Edge { label: Label::Return, to: StateId::START }))
}

/// The one letter, in either case, that takes a state to the next, if it has nothing else.
fn letter(network: &Network, state: StateId) -> Option<u32> {
    let only = |edge: Edge| match edge.label {
        Label::Range(low, high) if low == high && edge.to.0 == state.0 + 1 => Some(low),
        _ => None,
    };
    match edges(network, state).take(3).map(only).collect::<Option<Vec<u32>>>()?[..] {
        [unit] => Some(unit),
        [upper, lower] if lower == upper + 32 && (65..=90).contains(&upper) => Some(lower),
        _ => None,
    }
}

fn label_code(label: Label) -> String {
    match label {
        Label::Range(low, high) => format!("Range({low}, {high})"),
        Label::Skip => "Skip".to_owned(),
        Label::WordEdge => "WordEdge".to_owned(),
        Label::TokenEdge => "TokenEdge".to_owned(),
        Label::Gap => "Gap".to_owned(),
        Label::Capital => "Capital".to_owned(),
        Label::Call(rule) => format!("Call({})", rule.0),
        Label::Jump(rule) => format!("Jump({})", rule.0),
        Label::Finish(verdict) => format!("Finish({verdict})"),
        Label::Return => "Return".to_owned(),
    }
}
