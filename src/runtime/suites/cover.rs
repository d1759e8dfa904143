//! `--cover`: a chooser that steers the generator to every alternative.
//!
//! Each text has one target, an unused alternative, and a route of choices that
//! reaches it. Choices off the route pick up whatever else is still unused.

use super::all::LONGEST_UNASKED;
use crate::runtime::generate::{Detour, Point, Rng, Root, Strategy, Writer, DEFAULT_MAX_LEN};
use crate::runtime::tables::{Cause, Choice, GeneratorTables, SymbolId, Uses};
use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

#[derive(Clone, Copy)]
struct Use {
    user: usize,
    alternative: u32,
    used: usize,
}

pub struct Cover {
    root: &'static Root,
    symbol: SymbolId,
    max_len: Option<usize>,
    writer: Writer,
    /// Each rule's choice, if it has one.
    choices: Vec<Option<&'static Choice>>,
    /// For each rule, the alternatives that use it.
    users: Vec<Vec<Use>>,
    /// For each rule, the use that reaches it in the fewest bytes.
    reached_by: Vec<Option<Use>>,
    /// The reachable choices that may still have something open, the farthest last.
    targets: Vec<&'static Choice>,
    started: bool,
}

impl Cover {
    pub fn new(
        tables: &'static GeneratorTables,
        root: &'static Root,
        symbol: SymbolId,
        max_len: Option<usize>,
    ) -> Self {
        let rules = tables.rules;
        let mut cover = Cover {
            root,
            symbol,
            max_len,
            writer: Writer::new(tables, Strategy::Planned, Rng::new(0)),
            choices: vec![None; rules],
            users: vec![Vec::new(); rules],
            reached_by: vec![None; rules],
            targets: Vec::new(),
            started: false,
        };
        let plan = &mut cover.writer.chooser.plan;
        plan.points = vec![Point::default(); tables.choice_points];
        for &choice in tables.uses.choices {
            cover.choices[choice.rule as usize] = Some(choice);
            let covered = vec![false; choice.alternatives as usize];
            plan.points[choice.point as usize] =
                Point { covered, first_open: 0, open: choice.alternatives };
        }
        cover.find_cheapest_ways(tables.uses);
        cover
    }

    fn extra(&self, rule: usize, alternative: u32) -> usize {
        self.choices[rule].map_or(0, |choice| choice.extra.get(alternative) as usize)
    }

    /// Dijkstra's algorithm from the start symbol.
    fn find_cheapest_ways(&mut self, uses: &Uses) {
        let mut used_by = vec![Vec::new(); self.choices.len()];
        for edge in (0..uses.triples.count()).step_by(3) {
            let field = |offset| uses.triples.get(edge + offset);
            let edge =
                Use { user: field(0) as usize, alternative: field(1), used: field(2) as usize };
            used_by[edge.user].push(edge);
        }
        let mut least = vec![usize::MAX; used_by.len()];
        let mut has_target = vec![false; self.writer.chooser.plan.points.len()];
        let mut queue = BinaryHeap::from(vec![Reverse((0, self.symbol.0))]);
        least[self.symbol.0] = 0;
        while let Some(Reverse((bytes, rule))) = queue.pop() {
            if bytes > least[rule] {
                continue;
            }
            if let Some(choice) = self.choices[rule] {
                if !std::mem::replace(&mut has_target[choice.point as usize], true) {
                    self.targets.push(choice);
                }
            }
            for &edge in &used_by[rule] {
                self.users[edge.used].push(edge);
                let bytes =
                    bytes.saturating_add(self.extra(rule, edge.alternative)).min(usize::MAX - 1);
                if bytes < least[edge.used] {
                    least[edge.used] = bytes;
                    self.reached_by[edge.used] = Some(edge);
                    queue.push(Reverse((bytes, edge.used)));
                }
            }
        }
    }

    fn point(&self, choice: &Choice) -> &Point {
        &self.writer.chooser.plan.points[choice.point as usize]
    }

    /// The route to the first open alternative of `target`, and the bytes it needs.
    /// On the way it prefers open alternatives, where `limit` leaves room for them.
    fn route_to(&self, target: &Choice, limit: usize) -> (Vec<(u32, u32)>, usize) {
        let alternative = self.point(target).first_open as u32;
        let first = self.reached_by[target.rule as usize];
        let way: Vec<Use> =
            std::iter::successors(first, |edge| self.reached_by[edge.user]).collect();
        let mut bytes = way.iter().fold(self.reserve(), |bytes, edge| {
            bytes.saturating_add(self.extra(edge.user, edge.alternative))
        });
        bytes = bytes.saturating_add(target.extra.get(alternative) as usize);
        let mut route = vec![(target.rule, alternative)];
        for cheapest in way {
            if let Some(choice) = self.choices[cheapest.user] {
                let without = bytes - self.extra(cheapest.user, cheapest.alternative);
                let with =
                    |edge: &Use| without.saturating_add(self.extra(edge.user, edge.alternative));
                let open = self.users[cheapest.used].iter().find(|edge| {
                    edge.user == cheapest.user
                        && !self.point(choice).covered[edge.alternative as usize]
                        && with(edge) <= limit
                });
                let edge = open.unwrap_or(&cheapest);
                bytes = with(edge);
                route.push((choice.rule, edge.alternative));
            }
        }
        (route, bytes)
    }

    fn reserve(&self) -> usize {
        self.root.reserve as usize
    }

    /// A breadth-first search backwards from the choices that have something open.
    fn detours(&self) -> Vec<Option<Detour>> {
        let mut detours = vec![None; self.choices.len()];
        let open = self.targets.iter().filter(|choice| self.point(choice).open > 0);
        let mut queue: VecDeque<_> = open.map(|c| (c.rule as usize, c.point as usize)).collect();
        while let Some((rule, point)) = queue.pop_front() {
            for edge in &self.users[rule] {
                if detours[edge.user].is_none() && edge.user != rule {
                    detours[edge.user] =
                        Some(Detour { alternative: edge.alternative, point, taken_at: 0 });
                    queue.push_back((edge.user, point));
                }
            }
        }
        detours
    }
}

impl Iterator for Cover {
    type Item = Result<String, Cause>;

    fn next(&mut self) -> Option<Self::Item> {
        while matches!(self.targets.last(), Some(choice) if self.point(choice).open == 0) {
            self.targets.pop();
        }
        let limit = self.max_len.unwrap_or(LONGEST_UNASKED);
        let comfortable = self.max_len.unwrap_or(DEFAULT_MAX_LEN);
        let (route, bytes) = match (self.targets.last(), self.started) {
            (Some(target), _) => self.route_to(target, comfortable),
            (None, false) => (Vec::new(), self.reserve()),
            (None, true) => return None,
        };
        self.started = true;
        let detours = self.detours();
        let plan = &mut self.writer.chooser.plan;
        plan.route = route;
        plan.detours = detours;
        plan.slack = comfortable.saturating_sub(bytes);

        let mut text = Vec::new();
        if let Err(cause) = self.writer.write_text(self.root.write, limit, &mut text) {
            self.targets.clear();
            return Some(Err(cause));
        }
        Some(Ok(String::from_utf8_lossy(&text).into_owned()))
    }
}
