//! Numbers the kinds of record on the tape.
//!
//! A rule that is just one other rule has that rule's span, and an operator grammar has ten such
//! above each operand. So a kind stands for a whole chain of nodes. The kinds of a symbol are
//! numbered in a row, and a production of just that symbol has a copy of the row with its own node
//! on top. Its reduction then only adds a number to the last record's kind.

use super::nodes::{Kind, Nodes, OutputPart, Part, Role};
use super::productions::{NonterminalId, Production, Productions, Symbol, TerminalId};
use super::recogniser::{alternatives_told, kind_of, member_kind};
use crate::compiler::graph::Graph;
use crate::compiler::ir::Label;
use std::ops::Range;

/// A longer row is not copied.
const MOST_COPIED: usize = 64;

/// What a record on the tape stands for.
#[derive(Clone, PartialEq)]
pub struct Chain {
    /// That of its top node.
    pub role: Role,
    /// The kind that stands for the nodes below that, or 0 if there are none.
    pub inner: usize,
    pub output: Vec<Part>,
    /// Those of its lowest node, as only that has records below it.
    pub labels: Vec<Label>,
}

/// What a reduction does to the tape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Writing {
    /// A record of this kind, or none for 0.
    Record(usize),
    /// Adds this to the kind of the last record.
    UnitReduce(usize),
}

pub struct Kinds {
    /// The first stands for no record.
    pub chains: Vec<Chain>,
    pub of_productions: Vec<Writing>,
    /// For each terminal, those of its alternatives, or none.
    pub of_terminals: Vec<Range<usize>>,
}

impl Kinds {
    pub fn number(nodes: &Nodes<'_>, productions: &Productions) -> Kinds {
        let mut kinds = Kinds {
            chains: vec![Chain::from(Kind::of(Role::Lifted, Vec::new()))],
            of_productions: vec![Writing::Record(0); productions.all.len()],
            of_terminals: Vec::new(),
        };
        for (id, terminal) in productions.terminals.iter().enumerate() {
            let mut chains = Vec::new();
            for index in 0..alternatives_told(nodes, terminal) {
                let Some(kind) = kind_of(nodes, terminal, index) else { continue };
                chains.push(match member_kind(nodes, terminal, index) {
                    None => Chain::from(kind),
                    Some(member) if kind.role == Role::Lifted => Chain::from(member),
                    Some(member) => {
                        kinds.chains.push(Chain::from(member));
                        Chain { inner: kinds.chains.len() - 1, ..Chain::from(kind) }
                    }
                });
            }
            let first = kinds.chains.len();
            kinds.chains.extend(chains);
            if let Some(text) = productions.echoes.get(&TerminalId(id)) {
                let output = vec![(OutputPart::Text(text.clone()), false)];
                kinds.chains.push(Chain::from(Kind::of(Role::Lifted, output)));
            }
            kinds.of_terminals.push(first..kinds.chains.len());
        }
        let units = productions.all.iter().filter_map(|production| match production.body[..] {
            [Symbol::Nonterminal(only)] => Some((production.head.0, only.0)),
            _ => None,
        });
        // For each nonterminal that always leaves one record with its own span, the kinds of that.
        let mut rows = vec![0..0; productions.nonterminals.len()];
        for head in Graph::new(rows.len(), units).postorder(0..rows.len()) {
            let first = kinds.chains.len();
            let mut has_row = true;
            for index in productions.of(NonterminalId(head)) {
                let production = &productions.all[index];
                let below = match production.body[..] {
                    [Symbol::Nonterminal(only)] => rows[only.0].clone(),
                    [Symbol::Terminal(only)] => kinds.of_terminals[only.0].clone(),
                    _ => 0..0,
                };
                kinds.of_productions[index] = kinds.add(production, below, first);
                has_row &=
                    is_plain(production) && kinds.of_productions[index] != Writing::Record(0);
            }
            rows[head] = first..if has_row { kinds.chains.len() } else { first };
        }
        kinds
    }

    /// The kind of a token's record, or 0 for none.
    pub fn of_token(&self, terminal: TerminalId, alternative: usize) -> usize {
        let kinds = self.of_terminals[terminal.0].clone();
        kinds.take(alternative + 1).next_back().unwrap_or(0)
    }

    /// `below` are the kinds of the production's only symbol, if it has just one. The
    /// row of its head starts at `row_start`.
    fn add(&mut self, production: &Production, below: Range<usize>, row_start: usize) -> Writing {
        let first = self.chains.len();
        let kind = production.kind.as_ref();
        let own_output = kind
            .map(|kind| &kind.output)
            .filter(|output| **output != [(OutputPart::Child(0), false)]);
        let needs_child = kind.is_some_and(|kind| !kind.labels.is_empty())
            || own_output
                .into_iter()
                .flatten()
                .any(|part| matches!(part.0, OutputPart::Child(_) | OutputPart::Children(_)));
        if below.is_empty() || below.len() > MOST_COPIED || needs_child || !is_plain(production) {
            let chain = kind.cloned().map(Chain::from);
            // The variants of one alternative mostly have the same.
            if first > row_start && chain.as_ref() == self.chains.last() {
                return Writing::Record(first - 1);
            }
            self.chains.extend(chain);
            return Writing::Record(kind.map_or(0, |_| first));
        }
        for inner in below.clone() {
            let mut chain = self.chains[inner].clone();
            if let Some(role) = kind.map(|kind| kind.role).filter(|&role| role != Role::Lifted) {
                (chain.role, chain.inner) =
                    (role, if chain.role == Role::Lifted { 0 } else { inner });
            }
            self.chains
                .push(Chain { output: own_output.cloned().unwrap_or(chain.output), ..chain });
        }
        Writing::UnitReduce(first - below.start)
    }
}

/// Whether its record has the usual span, and counts even if that is empty.
fn is_plain(production: &Production) -> bool {
    production.trim.is_none() && production.kind.as_ref().is_none_or(|kind| kind.role != Role::Turn)
}

impl From<Kind> for Chain {
    fn from(Kind { role, output, labels }: Kind) -> Chain {
        Chain { role, inner: 0, output, labels }
    }
}
