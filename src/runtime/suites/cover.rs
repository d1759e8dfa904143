//! `--cover`: a chooser that steers the generator to every alternative.
//!
//! Each text has one target, an unused alternative, and a route of choices that
//! reaches it. Choices off the route pick up whatever else is still unused.

use super::LONGEST_UNASKED;
use crate::runtime::api::grammar::{Grammar, SymbolId};
use crate::runtime::generate::{Choice, Policy, Rng, Writer, DEFAULT_MAX_LEN};
use crate::runtime::tables::error::{Error, ErrorKind};
use crate::runtime::tables::numbers::Numbers;
use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

/// Which rules each alternative leads to. Groups and repeats count as rules.
pub struct Uses {
    pub rules: u32,
    pub choices: &'static [&'static Choice],
    /// Triples: a rule, one of its alternatives, and a rule which that uses.
    pub edges: Numbers,
}

impl Uses {
    pub const NONE: Uses = Uses { rules: 0, choices: &[], edges: Numbers::Plain(&[]) };
}

#[derive(Clone, Copy)]
struct Use {
    user: usize,
    alternative: u32,
    used: usize,
}

/// Which alternatives of one choice point are still to be covered.
#[derive(Clone, Default)]
struct Point {
    covered: Vec<bool>,
    /// Every alternative before this one is covered.
    first_open: usize,
    open: u32,
}

/// A way from a rule to the nearest choice point with something open.
#[derive(Clone, Copy)]
struct Detour {
    alternative: u32,
    point: usize,
    /// How much was open there when this detour was last taken. It is not taken
    /// again until that changes, or left recursion would take it for ever.
    taken_at: u32,
}

/// The choices for the text being written.
#[derive(Default)]
pub(crate) struct Plan {
    points: Vec<Point>,
    /// The rules on the way to the target and the alternative to take at each, last first.
    route: Vec<(u32, u32)>,
    detours: Vec<Option<Detour>>,
    slack: usize,
}

impl Plan {
    pub fn choose(&mut self, choice: &Choice) -> u32 {
        let alternative = match self.route.last() {
            Some(&(rule, alternative)) if rule == choice.rule => {
                self.route.pop();
                alternative
            }
            _ => self.off_route(choice).unwrap_or(choice.shortest),
        };
        let point = &mut self.points[choice.point as usize];
        if !std::mem::replace(&mut point.covered[alternative as usize], true) {
            point.open -= 1;
            while point.covered.get(point.first_open) == Some(&true) {
                point.first_open += 1;
            }
        }
        alternative
    }

    fn off_route(&mut self, choice: &Choice) -> Option<u32> {
        let point = &self.points[choice.point as usize];
        let alternative = if point.open > 0 {
            point.first_open as u32
        } else {
            let detour = self.detours[choice.rule as usize].as_mut()?;
            let open = self.points[detour.point].open;
            if open == 0 || std::mem::replace(&mut detour.taken_at, open) == open {
                return None;
            }
            detour.alternative
        };
        self.slack = self.slack.checked_sub(choice.extra.get(alternative) as usize)?;
        Some(alternative)
    }
}

pub struct Cover {
    grammar: &'static Grammar,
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
    pub fn new(grammar: &'static Grammar, symbol: SymbolId, max_len: Option<usize>) -> Self {
        let tables = grammar.generator;
        let rules = tables.uses.rules as usize;
        let mut cover = Cover {
            grammar,
            symbol,
            max_len,
            writer: Writer::new(grammar, Policy::Planned, Rng::new(0)),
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
        cover.find_cheapest_ways(&tables.uses);
        cover
    }

    fn extra(&self, rule: usize, alternative: u32) -> usize {
        self.choices[rule].map_or(0, |choice| choice.extra.get(alternative) as usize)
    }

    /// Dijkstra's algorithm from the start symbol.
    fn find_cheapest_ways(&mut self, uses: &Uses) {
        let mut used_by = vec![Vec::new(); self.choices.len()];
        for edge in (0..uses.edges.count()).step_by(3) {
            let field = |offset| uses.edges.get(edge + offset);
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
        self.grammar.generator.roots[self.symbol.0].reserve as usize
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
    type Item = Result<String, Error>;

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
        let write = self.grammar.generator.roots[self.symbol.0].write;
        let result: Result<(), ErrorKind> = self.writer.run(write, limit, &mut text);
        if let Err(kind) = result {
            self.targets.clear();
            return Some(Err(self.grammar.error(self.symbol, kind)));
        }
        Some(Ok(String::from_utf8_lossy(&text).into_owned()))
    }
}
