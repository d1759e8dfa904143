//! The nodes that a derivation makes.

use super::chart::Chart;
use super::derivation::Derivation;
use crate::model::{Grammar, Item, Spacing, SymbolId};
use std::fmt::{self, Display, Formatter};
use std::ops::Range;

#[derive(Clone, PartialEq)]
pub struct Node {
    pub symbol: SymbolId,
    pub alternative: usize,
    /// In characters. A node without text has no fixed place.
    pub span: Option<Range<usize>>,
    pub children: Vec<Node>,
}

pub enum Parse {
    Mismatch,
    /// The text matches, and the rules of precedence do not say how.
    Unspecified,
    Chosen {
        tree: Node,
        is_one_of_several: bool,
        /// Another would win if the blanks after an item made it longer.
        beat_blanks: bool,
    },
}

pub fn parse(chart: &Chart, symbol: SymbolId) -> Parse {
    let whole = Item::sequence(chart.whole(symbol));
    match Derivation::of(chart, &whole) {
        None => Parse::Mismatch,
        Some(derivation) if !derivation.is_specified_throughout() => Parse::Unspecified,
        Some(derivation) => Parse::Chosen {
            tree: node(chart.grammar, symbol, Spacing::None, &derivation.parts[1]),
            is_one_of_several: derivation.any(|it| it.is_contested),
            beat_blanks: derivation.any(|it| it.beat_blanks),
        },
    }
}

/// Whether `symbol` is a leaf in a rule under `spacing`. The root counts as under none.
pub(super) fn is_leaf(grammar: &Grammar, symbol: SymbolId, spacing: Spacing) -> bool {
    let is_token = spacing != Spacing::None && grammar.margin(symbol) == Spacing::None;
    is_token || grammar.symbols[symbol].is_leaf || grammar.symbols[symbol].reserved
}

/// The node for a use of `symbol` in a rule under `spacing`.
fn node(grammar: &Grammar, symbol: SymbolId, spacing: Spacing, derivation: &Derivation) -> Node {
    let alternative = derivation.alternative;
    let mut children = Vec::new();
    if !is_leaf(grammar, symbol, spacing) {
        let (own_spacing, _) = grammar.spaced_alternatives(symbol).nth(alternative).unwrap();
        add_nodes(grammar, own_spacing, derivation, &mut children);
    }
    Node { symbol, alternative, span: derivation.own_text.clone(), children }
}

fn add_nodes(grammar: &Grammar, spacing: Spacing, whole: &Derivation, nodes: &mut Vec<Node>) {
    for part in whole.shown_parts() {
        match *part.item {
            Item::Symbol(symbol) if grammar.symbols[symbol].is_hidden => {
                nodes.extend(node(grammar, symbol, spacing, part).children);
            }
            Item::Symbol(symbol) => nodes.push(node(grammar, symbol, spacing, part)),
            _ => add_nodes(grammar, spacing, part, nodes),
        }
    }
}

/// As in `s0/1@0..3(s1/0@0..1 s2/0)`: symbol, alternative, span and children.
impl Display for Node {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "s{}/{}", self.symbol, self.alternative)?;
        if let Some(span) = &self.span {
            write!(f, "@{span:?}")?;
        }
        if !self.children.is_empty() {
            let children = Vec::from_iter(self.children.iter().map(Node::to_string));
            write!(f, "({})", children.join(" "))?;
        }
        Ok(())
    }
}
