//! The cheapest way from a symbol to each rule that it reaches.

use crate::format::Label;
use crate::runtime::tables::{Choice, GeneratorTables, Network, SymbolId};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

#[derive(Clone, Copy)]
pub struct Use {
    pub user: usize,
    pub alternative: u32,
    pub used: usize,
}

pub struct Routes {
    /// What a plan can choose at each rule.
    pub choices: Vec<Option<Choice>>,
    /// For each rule, the alternatives that use it.
    pub users: Vec<Vec<Use>>,
    /// For each rule, the use that reaches it in the fewest bytes.
    reached_by: Vec<Option<Use>>,
    /// The rules that the symbol reaches, the farthest last.
    pub reached: Vec<usize>,
}

impl Routes {
    /// Dijkstra's algorithm from `symbol`.
    pub fn new(tables: &GeneratorTables, spelling: &Network, symbol: SymbolId) -> Routes {
        let mut routes = Routes {
            choices: vec![None; tables.rules],
            users: vec![Vec::new(); tables.rules],
            reached_by: vec![None; tables.rules],
            reached: Vec::new(),
        };
        let ends = tables.inventory.ranges.iter().map(|range| range.ends);
        for choice in tables.inventory.each_choice().chain(ends) {
            routes.choices[choice.rule as usize] = Some(choice);
        }
        let mut least = vec![usize::MAX; tables.rules];
        let mut queue = BinaryHeap::from(vec![Reverse((0, symbol.0))]);
        least[symbol.0] = 0;
        while let Some(Reverse((bytes, rule))) = queue.pop() {
            if bytes > least[rule] {
                continue;
            }
            routes.reached.push(rule);
            for edge in uses_by(spelling, rule) {
                routes.users[edge.used].push(edge);
                let bytes = bytes.saturating_add(routes.extra(edge)).min(usize::MAX - 1);
                if bytes < least[edge.used] {
                    least[edge.used] = bytes;
                    routes.reached_by[edge.used] = Some(edge);
                    queue.push(Reverse((bytes, edge.used)));
                }
            }
        }
        routes
    }

    /// The bytes that the alternative of `edge` needs beyond its rule's shortest.
    pub fn extra(&self, edge: Use) -> usize {
        self.choices[edge.user].map_or(0, |choice| choice.extra.get(edge.alternative) as usize)
    }

    /// The uses that lead to `rule`, the last first. The symbol itself has none.
    pub fn way_to(&self, rule: usize) -> impl Iterator<Item = Use> + '_ {
        std::iter::successors(self.reached_by[rule], |edge| self.reached_by[edge.user])
    }
}

/// In the spelling network each alternative of a rule is one path.
fn uses_by(spelling: &Network, user: usize) -> Vec<Use> {
    let entry = spelling.entries.get(user as u32);
    let mut uses = Vec::new();
    for (first, alternative) in spelling.edges(entry).zip(0..) {
        let path = std::iter::successors(Some(first), |&(label, to)| match label {
            Label::Jump(_) | Label::Return => None,
            _ => spelling.edges(to).next(),
        });
        let callees = path.filter_map(|(label, _)| label.callee());
        uses.extend(callees.map(|used| Use { user, alternative, used: used as usize }));
    }
    uses.dedup_by_key(|edge| (edge.alternative, edge.used));
    uses
}
