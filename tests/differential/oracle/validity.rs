//! Whether a tree comes from any derivation, for texts where precedence does not pick one.

use super::chart::Chart;
use super::places::{Place, Places};
use super::properties::Properties;
use super::tree::{is_leaf, Node};
use crate::model::{Item, Repeat, Spacing, SymbolId};
use std::collections::HashMap;

/// Where a blank or a comment at the edge of a node could be its text, it may count either way.
pub fn is_valid_tree(chart: &Chart, properties: &Properties, root: &Node) -> bool {
    let margin = chart.grammar.margin(root.symbol);
    let mut checker = Checker { chart, properties, known: HashMap::new() };
    let ends = checker.ends(root, Spacing::None, chart.blank(margin, Places::at(0)));
    chart.blank(margin, ends).has(chart.end())
}

struct Checker<'a> {
    chart: &'a Chart<'a>,
    properties: &'a Properties<'a>,
    /// Where a node can end, by whether it is a leaf and by its start.
    known: HashMap<(*const Node, bool, Place), Places>,
}

impl Checker<'_> {
    /// Where `node` can end, in a rule under `spacing`.
    fn ends(&mut self, node: &Node, spacing: Spacing, from: Places) -> Places {
        let is_leaf = is_leaf(self.chart.grammar, node.symbol, spacing);
        let mut all = Places::default();
        for start in from.iter() {
            let key = (std::ptr::from_ref(node), is_leaf, start);
            if !self.known.contains_key(&key) {
                let ends = self.ends_from(node, is_leaf, start);
                self.known.insert(key, ends);
            }
            all = all.or(self.known[&key]);
        }
        all
    }

    fn ends_from(&mut self, node: &Node, is_leaf: bool, start: Place) -> Places {
        let chart = self.chart;
        let chosen = chart.grammar.spaced_alternatives(node.symbol).nth(node.alternative);
        let Some((spacing, alternative)) = chosen else { return Places::default() };
        let span = node.span.clone().unwrap_or(start.at..start.at);
        if !chart.is_filling(start.at, span.start) || !self.has_plausible_span(node) {
            return Places::default();
        }
        let ends = if is_leaf {
            chart.sequence(&alternative.items, Places::of(start)).only_if(node.children.is_empty())
        } else {
            Reader::new(self, &node.children).read_all(&alternative.items, spacing, start)
        };
        // Only the symbol knows which words are reserved.
        let allowed = chart.item(&Item::Symbol(node.symbol), Places::of(start));
        ends.filter(|end| allowed.has(end) && chart.is_filling(span.end, end.at))
    }

    fn has_plausible_span(&self, node: &Node) -> bool {
        let mut inner = node.children.iter().filter_map(|child| child.span.as_ref());
        let traits = self.properties.symbol(node.symbol);
        let Some(span) = &node.span else { return traits.nullable && inner.next().is_none() };
        let is_solid = |at: usize| !self.chart.grammar.is_blank(self.chart.text[at]);
        (traits.starts_blank || is_solid(span.start))
            && (traits.ends_blank || is_solid(span.end - 1))
            && inner.all(|inner| span.start <= inner.start && inner.end <= span.end)
    }
}

/// The places that can be reached, by how many children are behind them.
type Progress = Vec<Places>;

fn union(left: &Progress, right: &Progress) -> Progress {
    left.iter().zip(right).map(|(left, right)| left.or(*right)).collect()
}

/// Matches items against the text and the children of one node at once.
struct Reader<'a, 'b> {
    checker: &'b mut Checker<'a>,
    children: &'b [Node],
    /// How far each use of a hidden symbol is known to get, by the children and the place
    /// behind it. Hidden symbols can be left-recursive, so this grows until it settles.
    lifted: HashMap<(SymbolId, usize, Place), Progress>,
    /// The uses in the order in which they were met.
    uses: Vec<(SymbolId, usize, Place)>,
}

impl<'a, 'b> Reader<'a, 'b> {
    fn new(checker: &'b mut Checker<'a>, children: &'b [Node]) -> Self {
        Reader { checker, children, lifted: HashMap::new(), uses: Vec::new() }
    }

    /// Where `items` can end with every child behind them.
    fn read_all(&mut self, items: &[Item], spacing: Spacing, start: Place) -> Places {
        loop {
            let reached = self.sequence(items, spacing, self.only(0, start));
            if !self.learn() {
                return reached[self.children.len()];
            }
        }
    }

    /// Tries every use of a hidden symbol once more, and returns whether anything is new.
    fn learn(&mut self) -> bool {
        let grammar = self.checker.chart.grammar;
        let uses = self.uses.clone();
        let mut is_new = false;
        for &key @ (symbol, behind, start) in uses.iter().rev() {
            for (spacing, alternative) in grammar.spaced_alternatives(symbol) {
                let reached = self.sequence(&alternative.items, spacing, self.only(behind, start));
                let known = self.lifted.get_mut(&key).unwrap();
                let all = union(known, &reached);
                is_new |= all != *known;
                *known = all;
            }
        }
        is_new || self.uses.len() > uses.len()
    }

    fn nowhere(&self) -> Progress {
        vec![Places::default(); self.children.len() + 1]
    }

    fn only(&self, behind: usize, place: Place) -> Progress {
        let mut progress = self.nowhere();
        progress[behind] = Places::of(place);
        progress
    }

    fn sequence(&mut self, items: &[Item], spacing: Spacing, from: Progress) -> Progress {
        items.iter().fold(from, |from, item| self.item(item, spacing, from))
    }

    fn item(&mut self, item: &Item, spacing: Spacing, from: Progress) -> Progress {
        let chart = self.checker.chart;
        let mut reached = self.nowhere();
        match item {
            &Item::Symbol(symbol) if !chart.grammar.symbols[symbol].is_hidden => {
                let children = self.children.iter().enumerate();
                for (index, child) in children.filter(|(_, child)| child.symbol == symbol) {
                    reached[index + 1] = self.checker.ends(child, spacing, from[index]);
                }
                reached
            }
            &Item::Symbol(symbol) if !is_leaf(chart.grammar, symbol, spacing) => {
                self.hidden(symbol, &from)
            }
            Item::Group(options) => options.iter().fold(reached, |reached, option| {
                union(&reached, &self.sequence(&option.items, spacing, from.clone()))
            }),
            Item::Repeat(repeat) => self.turns(repeat, spacing, from),
            _ => from.into_iter().map(|from| chart.item(item, from)).collect(),
        }
    }

    fn hidden(&mut self, symbol: SymbolId, from: &Progress) -> Progress {
        let mut reached = self.nowhere();
        for (behind, places) in from.iter().enumerate() {
            for key in places.iter().map(|start| (symbol, behind, start)) {
                if let Some(known) = self.lifted.get(&key) {
                    reached = union(&reached, known);
                } else {
                    self.lifted.insert(key, self.nowhere());
                    self.uses.push(key);
                }
            }
        }
        reached
    }

    fn turns(&mut self, repeat: &Repeat, spacing: Spacing, mut from: Progress) -> Progress {
        let chart = self.checker.chart;
        let mut taken = 0;
        let mut reached = if repeat.min == 0 { from.clone() } else { self.nowhere() };
        while Some(taken) != repeat.max {
            let gap = repeat.spacing_after(taken);
            let before = Vec::from_iter(from.iter().map(|&from| chart.blank(gap, from)));
            from = self.item(&repeat.item, spacing, before.clone());
            if taken >= repeat.min {
                // An optional turn of nothing but gaps leaves no children behind.
                from = union(&from, &self.empty_turn(repeat, &before));
            }
            taken += 1;
            if taken > repeat.min.max(1) && union(&reached, &from) == reached {
                break;
            }
            if taken >= repeat.min {
                reached = union(&reached, &from);
            }
        }
        reached
    }

    fn empty_turn(&self, repeat: &Repeat, from: &Progress) -> Progress {
        let chart = self.checker.chart;
        let ends = |start: Place| {
            let ends = chart.item(&repeat.item, Places::of(start));
            ends.filter(|end| chart.is_filling(start.at, end.at))
        };
        from.iter().map(|from| from.flat_map(ends)).collect()
    }
}
