//! What the search can tell of a parser's future without running it.

use super::rules::{LrItem, Node, Production, Rules, Symbol};
use super::seams::Shortest;
use crate::compiler::graph::Graph;
use crate::compiler::ir::characters;
use indexmap::IndexMap;
use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The length of what has no text.
pub const ENDLESS: u32 = u32::MAX;

/// The characters that can come next, gaps aside: a bit for each in ASCII. Bit 0 also stands for
/// all others, bit 1 for the end, bit 2 for a cut, and that of the space for any blank.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Next(u128);

const BLANK: u128 = 1 << b' ';

impl Next {
    /// Where one parser takes a blank as text, a gap of the other may take it.
    pub fn meets(self, other: Next) -> bool {
        self.0 & other.0 != 0 || (self.0 | other.0) & BLANK != 0
    }
}

pub struct Bounds<'a> {
    rules: &'a Rules,
    /// For each item: the least length of the symbols after it, and what can come next.
    ahead: Vec<Vec<(u32, Next)>>,
    /// For each node: its least length, the least around it, what can follow it, and its left
    /// corners.
    least: Vec<u32>,
    outside: IndexMap<Node, u32>,
    follow: Vec<Next>,
    corners: Vec<OnceCell<IndexMap<Node, u32>>>,
    /// Whether each production lies on a cycle by which a node derives just itself.
    circular: Vec<bool>,
    pub longest_cycle: usize,
}

impl<'a> Bounds<'a> {
    pub fn of(rules: &'a Rules, shortest: &Shortest<'_>) -> Self {
        let nodes = rules.starts.len();
        let least = |symbol| shortest.least(symbol).unwrap_or(ENDLESS);
        let mut bounds = Bounds {
            rules,
            ahead: Vec::new(),
            least: (0..nodes).map(|node| least(Symbol::Call(Node(node)))).collect(),
            outside: IndexMap::new(),
            follow: Vec::new(),
            corners: vec![OnceCell::new(); nodes],
            circular: Vec::new(),
            longest_cycle: 0,
        };
        bounds.look_ahead();
        bounds.outside = nearest(Node::TOP, |node| {
            let calls = rules.starts[node.0].iter().flat_map(|&start| {
                let all = bounds.rest(start);
                let callees =
                    rules.after(start).iter().filter_map(callee).filter(move |_| all != ENDLESS);
                callees.map(move |callee| (callee, all))
            });
            calls.map(|(callee, all)| (callee, all - bounds.least[callee.0])).collect()
        });
        bounds.find_cycles();
        bounds
    }

    pub fn len_of(&self, symbol: Symbol) -> u32 {
        match symbol {
            Symbol::Call(node) => self.least[node.0],
            Symbol::Character(set) => self.rules.sets[set]
                .iter()
                .next()
                .map_or(ENDLESS, |range| range.start().len_utf8() as u32),
            Symbol::Gap(_) | Symbol::Cut | Symbol::End => 0,
        }
    }

    pub fn rest(&self, place: LrItem) -> u32 {
        self.ahead[place.production as usize][place.dot as usize].0
    }

    pub fn next_at(&self, place: LrItem) -> Next {
        self.ahead[place.production as usize][place.dot as usize].1
    }

    pub fn next_after(&self, node: Node) -> Next {
        self.follow[node.0]
    }

    pub fn outside(&self, node: Node) -> u32 {
        self.outside.get(&node).copied().unwrap_or(ENDLESS)
    }

    pub fn is_circular(&self, place: LrItem) -> bool {
        self.circular[place.production as usize]
    }

    /// The nodes that `goal` can start with, each with the least that comes after it in `goal`.
    pub fn corners(&self, goal: Node) -> &IndexMap<Node, u32> {
        let corner = |&start: &LrItem| {
            Some((callee(self.rules.after(start).first()?)?, self.rest(start.next())))
        };
        self.corners[goal.0].get_or_init(|| {
            nearest(goal, |node| self.rules.starts[node.0].iter().filter_map(corner).collect())
        })
    }

    fn look_ahead(&mut self) {
        let rules = self.rules;
        let nodes = self.least.len();
        let sets = Vec::from_iter(rules.sets.iter().zip(&rules.blanks).map(|(set, blank)| {
            let ascii = ('\0'..='\x7f').filter(|&character| characters::contains(set, character));
            let is_wide = set.iter().any(|range| !range.end().is_ascii());
            let others = u128::from(is_wide) | blank.map_or(0, |_| BLANK);
            ascii.fold(others, |bits, character| bits | 1 << u32::from(character))
        }));
        let first_of = |symbol: Symbol, firsts: &[u128]| match symbol {
            Symbol::Call(node) => firsts[node.0],
            Symbol::Character(set) => sets[set],
            Symbol::Gap(_) => 0,
            Symbol::End => 2,
            Symbol::Cut => 4,
        };
        let is_empty = |symbol: Symbol| {
            !matches!(symbol, Symbol::Cut | Symbol::End) && self.len_of(symbol) == 0
        };
        let unite = |all: &mut u128, more: &u128| *all |= more;

        let mut firsts = vec![0; nodes];
        let mut edges = Vec::new();
        for production in &rules.productions {
            let empty = production.symbols.iter().take_while(|&&symbol| is_empty(symbol)).count();
            for symbol in production.symbols.iter().take(empty + 1) {
                firsts[production.node.0] |= first_of(*symbol, &firsts);
                edges.extend(callee(symbol).map(|callee| (production.node.0, callee.0)));
            }
        }
        Graph::new(nodes, edges).gather(&mut firsts, unite);

        // Each item's length, its first characters, and whether the production can end there.
        let own = Vec::from_iter(rules.productions.iter().map(|production| {
            let mut places = vec![(0u32, 0, true); production.symbols.len() + 1];
            for (dot, &symbol) in production.symbols.iter().enumerate().rev() {
                let (len, first, ends) = places[dot + 1];
                let more = if is_empty(symbol) { first } else { 0 };
                places[dot] = (
                    len.saturating_add(self.len_of(symbol)),
                    first_of(symbol, &firsts) | more,
                    ends && is_empty(symbol),
                );
            }
            places
        }));
        let mut follow = vec![0; nodes];
        let mut edges = Vec::new();
        for (node, uses) in rules.uses.iter().enumerate() {
            for &place in uses {
                let (_, first, ends) = own[place.production as usize][place.dot as usize + 1];
                follow[node] |= first;
                edges.extend(ends.then_some((node, rules.production(place).node.0)));
            }
        }
        // Both parsers finish the whole text after its end.
        follow[Node::TOP.0] = 2;
        Graph::new(nodes, edges).gather(&mut follow, unite);
        let with_follow = |(places, production): (Vec<(u32, u128, bool)>, &Production)| {
            Vec::from_iter(places.into_iter().map(|(len, first, ends)| {
                (len, Next(first | if ends { follow[production.node.0] } else { 0 }))
            }))
        };
        self.ahead = own.into_iter().zip(&rules.productions).map(with_follow).collect();
        self.follow = follow.into_iter().map(Next).collect();
    }

    fn find_cycles(&mut self) {
        let rules = self.rules;
        let nodes = self.least.len();
        let is_alone = |place: &&LrItem| {
            self.rest(LrItem { dot: 0, ..**place }) == self.len_of(rules.after(**place)[0])
        };
        let steps = rules.uses.iter().enumerate().flat_map(|(callee, uses)| {
            uses.iter().filter(is_alone).map(move |&place| (place, callee))
        });
        let graph = Graph::new(
            nodes,
            steps.clone().map(|(place, callee)| (rules.production(place).node.0, callee)),
        );
        let cycle = graph.component_numbers();
        let mut circular = vec![false; rules.productions.len()];
        for (place, callee) in steps {
            circular[place.production as usize] |=
                cycle[rules.production(place).node.0] == cycle[callee];
        }
        self.circular = circular;
        self.longest_cycle = graph.components().iter().map(Vec::len).max().unwrap_or(0);
    }
}

fn callee(symbol: &Symbol) -> Option<Node> {
    match symbol {
        Symbol::Call(node) => Some(*node),
        _ => None,
    }
}

/// The distance to each node that `edges` lead to from `source`, by Dijkstra's algorithm.
fn nearest(source: Node, edges: impl Fn(Node) -> Vec<(Node, u32)>) -> IndexMap<Node, u32> {
    let mut distances = IndexMap::new();
    let mut due = BinaryHeap::from([Reverse((0u32, source.0))]);
    while let Some(Reverse((distance, node))) = due.pop() {
        if distance != ENDLESS && !distances.contains_key(&Node(node)) {
            distances.insert(Node(node), distance);
            due.extend(
                edges(Node(node))
                    .into_iter()
                    .map(|(next, len)| Reverse((distance.saturating_add(len), next.0))),
            );
        }
    }
    distances
}
