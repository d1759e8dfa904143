//! `--cover`: a chooser that steers the generator to every alternative, and to both ends of every
//! count and integer range.
//!
//! Each text has one target, an unused alternative, and a route of choices that
//! reaches it. Choices off the route pick up whatever else is still unused.

use super::all::LONGEST_UNASKED;
use super::guided::text_along;
use super::routes::{Routes, Use};
use crate::runtime::generate::{Detour, Point, Root, Strategy, Writer, DEFAULT_MAX_LEN};
use crate::runtime::tables::{Cause, Choice, GeneratorTables, IntegerRange, Turns};
use std::collections::VecDeque;

pub struct Cover {
    root: &'static Root,
    max_len: Option<usize>,
    writer: Writer,
    routes: Routes,
    /// The points from here on are the last turns of counts.
    first_last_turn: usize,
    /// The reachable choices that may still have something open, the farthest last.
    targets: Vec<Choice>,
    has_given: bool,
}

impl Cover {
    /// The strategy of `writer` is `Planned` or `Guided`.
    pub fn new(
        tables: &'static GeneratorTables,
        mut writer: Writer,
        root: &'static Root,
        routes: Routes,
        max_len: Option<usize>,
    ) -> Self {
        let plan = &mut writer.chooser.plan;
        plan.points = vec![Point::default(); tables.choice_points];
        plan.point_of = vec![0; tables.rules];
        for choice in routes.choices.iter().flatten() {
            plan.point_of[choice.rule as usize] = choice.point as usize;
            plan.points[choice.point as usize] = Point::all_open(choice.alternatives);
        }
        for range in tables.inventory.ranges {
            let point = &mut plan.points[range.ends.point as usize];
            point.tick_off(range.ends.shortest);
            if range.low == range.high {
                point.tick_off(IntegerRange::HIGH);
            }
        }
        for repeat in tables.inventory.repeats {
            plan.points[plan.point_of[repeat.first as usize]].is_repeat = true;
            if let Some(last) = repeat.last.filter(|&last| last != repeat.first) {
                let mut point = Point::all_open(2);
                point.tick_off(Turns::STOP);
                plan.point_of[last as usize] = plan.points.len();
                plan.points.push(point);
            }
        }
        let mut has_target = vec![false; plan.points.len()];
        let reached = routes.reached.iter().filter_map(|&rule| routes.choices[rule]);
        let is_first = |choice: &Choice| {
            !std::mem::replace(&mut has_target[plan.point_of[choice.rule as usize]], true)
        };
        let targets = reached.filter(is_first).collect();
        Cover {
            root,
            max_len,
            writer,
            routes,
            first_last_turn: tables.choice_points,
            targets,
            has_given: false,
        }
    }

    fn place(&self, choice: &Choice) -> usize {
        self.writer.chooser.plan.point_of[choice.rule as usize]
    }

    fn point(&self, choice: &Choice) -> &Point {
        &self.writer.chooser.plan.points[self.place(choice)]
    }

    /// The route to the first open alternative of `target`, and the bytes it needs.
    /// On the way it prefers open alternatives, where `limit` leaves room for them.
    fn route_to(&self, target: &Choice, limit: usize) -> (Vec<(u32, u32)>, usize) {
        let routes = &self.routes;
        let alternative = self.point(target).first_open as u32;
        let way = || routes.way_to(target.rule as usize);
        let own =
            (self.root.reserve as usize).saturating_add(target.extra.get(alternative) as usize);
        let mut bytes = way().map(|edge| routes.extra(edge)).fold(own, usize::saturating_add);
        let mut route = vec![(target.rule, alternative)];
        for cheapest in way() {
            if let Some(choice) = &routes.choices[cheapest.user] {
                let without = bytes - routes.extra(cheapest);
                let with = |edge: Use| without.saturating_add(routes.extra(edge));
                let open = routes.users[cheapest.used].iter().copied().find(|&edge| {
                    edge.user == cheapest.user
                        && !self.point(choice).covered[edge.alternative as usize]
                        && with(edge) <= limit
                });
                let edge = open.unwrap_or(cheapest);
                bytes = with(edge);
                route.push((choice.rule, edge.alternative));
            }
        }
        (route, bytes)
    }

    /// The route for the next text. The high end of a count is left out if it passes `limit`.
    fn next_route(&mut self, comfortable: usize, limit: usize) -> Option<(Vec<(u32, u32)>, usize)> {
        while let Some(target) = self.targets.last() {
            if self.point(target).open > 0 {
                let (route, bytes) = self.route_to(target, comfortable);
                if bytes <= limit || self.place(target) < self.first_last_turn {
                    return Some((route, bytes));
                }
            }
            self.targets.pop();
        }
        (!self.has_given).then(|| (Vec::new(), self.root.reserve as usize))
    }

    fn planned_text(
        &mut self,
        route: Vec<(u32, u32)>,
        slack: usize,
        limit: usize,
    ) -> Result<Vec<u8>, Cause> {
        let plan = &mut self.writer.chooser.plan;
        plan.route = route;
        plan.slack = slack;
        plan.text += 1;
        let mut text = Vec::new();
        self.writer.write_text(self.root.write, limit, &mut text).map(|()| text)
    }

    /// A breadth-first search backwards from the choices that have something open. The last turn
    /// of a count is too far for a detour.
    fn detours(&self) -> Vec<Option<Detour>> {
        let mut detours = vec![None; self.routes.choices.len()];
        let open = self.targets.iter().filter(|choice| self.point(choice).open > 0);
        let open = open.map(|choice| (choice.rule as usize, self.place(choice)));
        let mut queue: VecDeque<_> = open.filter(|open| open.1 < self.first_last_turn).collect();
        while let Some((rule, point)) = queue.pop_front() {
            for edge in &self.routes.users[rule] {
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
        let limit = self.max_len.unwrap_or(LONGEST_UNASKED);
        let comfortable = self.max_len.unwrap_or(DEFAULT_MAX_LEN);
        let text = loop {
            let (route, bytes) = self.next_route(comfortable, limit)?;
            self.writer.chooser.plan.detours = self.detours();
            let Strategy::Guided = self.writer.chooser.strategy else {
                break self.planned_text(route, comfortable.saturating_sub(bytes), limit);
            };
            let text = text_along(&mut self.writer, self.root, &route, comfortable + bytes, limit);
            // The values may rule a target out, or make its text too long.
            let plan = &mut self.writer.chooser.plan;
            match route.first().filter(|_| text.is_err()) {
                Some(&(rule, alternative)) => {
                    plan.points[plan.point_of[rule as usize]].tick_off(alternative)
                }
                None => break text,
            };
        };
        self.has_given = true;
        if text.is_err() {
            self.targets.clear();
        }
        Some(text.map(|text| String::from_utf8_lossy(&text).into_owned()))
    }
}
