//! The two networks: one for the general matcher and the translator, one for `--all`.

use super::comment::describe;
use super::data::{row, saturated};
use super::emitter::Emitter;
use crate::compiler::ir::RuleId;
use crate::compiler::network::automaton::{Label, StateId};
use crate::compiler::network::Network;
use indexmap::IndexSet;
use proc_macro2::TokenStream;
use quote::quote;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// A state's comment lists this many of its edges.
const EDGES_DESCRIBED: usize = 8;

/// An edge as the runtime has it, where `None` is the label `Return`.
type Edge = (Option<Label>, StateId);

impl Emitter<'_> {
    /// Each rule has an automaton, and a second one in a grammar that translates.
    pub(super) fn automaton_count(&self) -> usize {
        self.program.grammar.rules.len()
            * if self.program.facts.translates.0.contains(&true) { 2 } else { 1 }
    }

    pub(super) fn matching_network(&self) -> TokenStream {
        let (grammar, network) = (&self.program.grammar, &self.program.matchers.network);
        let deriving = &self.program.translator.entries;
        let entries = grammar
            .rule_ids()
            .map(|rule| network.entry(rule))
            .chain(deriving.0.iter().map(|entry| entry.unwrap_or(StateId::START)));
        let translating =
            grammar.rule_ids().filter_map(|rule| Some((deriving[rule]?, rule))).collect();
        self.network(network, entries.take(self.automaton_count()), &translating, |unit| {
            (unit as u8).escape_ascii().to_string()
        })
    }

    pub(super) fn spelling(&self) -> TokenStream {
        let (grammar, spelling) = (&self.program.grammar, &self.program.spelling);
        let entries = grammar.rule_ids().map(|rule| spelling.network.entry(rule));
        let show = |unit| char::from_u32(unit).unwrap_or_default().escape_debug().to_string();
        let network = self.network(&spelling.network, entries, &FxHashMap::default(), show);
        let mut distinct = IndexSet::<_, FxBuildHasher>::default();
        let rest_of = self
            .data
            .numbers(spelling.rests.iter().map(|rest| saturated(distinct.insert_full(rest).0)));
        let rests = self.data.numbers(distinct.into_iter().flatten().flatten().copied());
        let longest = grammar.symbol_ids().map(|symbol| self.program.growth.longest[symbol]);
        let longest = self.data.numbers(
            longest.map(|bytes| bytes.map_or(u32::MAX, |bytes| saturated(bytes).min(u32::MAX - 1))),
        );
        quote! {
            pub static TABLES: Spelling = Spelling { network: #network, rest_of: #rest_of, rests: #rests, longest: #longest };
        }
    }

    /// `translating` holds the first states of the automata that translate, and
    /// `show` writes a byte or character of a range.
    fn network(
        &self,
        network: &Network,
        entries: impl Iterator<Item = StateId>,
        translating: &FxHashMap<StateId, RuleId>,
        show: impl Fn(u32) -> String,
    ) -> TokenStream {
        let grammar = &self.program.grammar;
        let mut labels = IndexSet::<_, FxBuildHasher>::default();
        let (mut first_edge, mut pairs) = (vec![0], Vec::new());
        for state in network.automaton.ids() {
            pairs.extend(
                edges(network, state)
                    .flat_map(|(label, to)| [saturated(labels.insert_full(label).0), to.0]),
            );
            first_edge.push(saturated(pairs.len() / 2));
        }
        let edges = self.data.packed(&pairs).unwrap_or_else(|| {
            let mut rows = Vec::new();
            for (state, range) in network.automaton.ids().zip(first_edge.windows(2)) {
                let owner = network.owner(state).filter(|&rule| network.entry(rule) == state);
                rows.extend(owner.map(|rule| format!("// {}", describe(grammar, rule))));
                rows.extend(
                    translating
                        .get(&state)
                        .map(|&rule| format!("// translating {}", describe(grammar, rule))),
                );
                let described: Vec<String> = edges(network, state)
                    .take(EDGES_DESCRIBED)
                    .map(|edge| self.describe_edge(edge, &show))
                    .collect();
                let more = if range[1] - range[0] > EDGES_DESCRIBED as u32 { ", …" } else { "" };
                let numbers = row(&pairs[2 * range[0] as usize..2 * range[1] as usize]);
                rows.push(format!("{numbers} // {}: {}{more}", state.0, described.join(", ")));
            }
            let rows = self.data.lines(rows);
            quote!(Plain(&[#rows]))
        });
        let labels: Vec<String> =
            labels.into_iter().map(|label| format!("Label::{},", self.label(label))).collect();
        let labels = self.data.lines(labels.chunks(4).map(|labels| labels.join(" ")));
        let (first_edge, entries) =
            (self.data.numbers(first_edge), self.data.numbers(entries.map(|entry| entry.0)));
        quote!(Network { labels: &[#labels], first_edge: #first_edge, edges: #edges, entries: #entries })
    }

    fn label(&self, label: Option<Label>) -> String {
        match label.unwrap_or(Label::Return) {
            Label::Range(low, high) => format!("Range({low}, {high})"),
            Label::Skip => "Skip".to_owned(),
            Label::WordEdge => "WordEdge".to_owned(),
            Label::TokenEdge => "TokenEdge".to_owned(),
            Label::Gap => "Gap".to_owned(),
            Label::Capital => "Capital".to_owned(),
            Label::Call(rule) => format!("Call({})", rule.0),
            Label::Jump(rule) => format!("Jump({})", rule.0),
            Label::Derive(rule) => format!("Call({})", self.program.grammar.rules.len() + rule.0),
            Label::Finish(verdict) => format!("Finish({verdict})"),
            Label::Return => "Return".to_owned(),
        }
    }

    fn describe_edge(&self, (label, to): Edge, show: impl Fn(u32) -> String) -> String {
        let step = match label {
            None | Some(Label::Finish(_)) => return self.label(label),
            Some(Label::Range(low, high)) if low == high => format!("'{}'", show(low)),
            Some(Label::Range(low, high)) => format!("'{}'..'{}'", show(low), show(high)),
            Some(Label::Call(rule) | Label::Derive(rule)) => describe(&self.program.grammar, rule),
            Some(_) => self.label(label),
        };
        format!("{step} → {}", to.0)
    }
}

fn edges(network: &Network, id: StateId) -> impl Iterator<Item = Edge> + '_ {
    let state = &network.automaton[id];
    let edges = state.edges.iter().map(|edge| match edge.label {
        Label::Jump(rule) => (Some(Label::Skip), network.entry(rule)),
        label => (Some(label), edge.to),
    });
    edges.chain(state.returns.then_some((None, id)))
}
