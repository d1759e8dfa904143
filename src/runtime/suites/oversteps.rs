//! Texts that go one past an end of an integer range, or one turn past a count. Random edits would
//! seldom find them, as random texts seldom come near those ends.

use super::guided::text_along;
use super::routes::Routes;
use crate::runtime::generate::{Rng, Root, Strategy, Writer, DEFAULT_MAX_LEN};
use crate::runtime::tables::{GeneratorTables, IntegerRange, Turns};

#[derive(Clone, Copy)]
enum End {
    /// A range's rule, and which of its ends.
    Integer(u32, u32),
    /// The rule of a count's last turn.
    LastTurn(u32),
}

pub struct Oversteps {
    root: &'static Root,
    writer: Writer,
    routes: Routes,
    ends: Vec<End>,
    limit: usize,
}

impl Oversteps {
    /// The strategy of `writer` is `Planned` or `Guided`.
    pub fn new(
        tables: &'static GeneratorTables,
        mut writer: Writer,
        root: &'static Root,
        routes: Routes,
        limit: usize,
    ) -> Self {
        let is_reached = |rule: &u32| routes.way_to(*rule as usize).next().is_some();
        let ranges = tables.inventory.ranges.iter().map(|range| range.ends.rule).filter(is_reached);
        let counts = tables.inventory.repeats.iter().filter_map(|repeat| repeat.last);
        let ends = ranges
            .flat_map(|rule| {
                [IntegerRange::LOW, IntegerRange::HIGH].map(|end| End::Integer(rule, end))
            })
            .chain(counts.filter(is_reached).map(End::LastTurn))
            .collect();
        writer.chooser.plan.oversteps = true;
        Oversteps { root, writer, routes, ends, limit }
    }

    pub fn ends(&self) -> usize {
        self.ends.len()
    }

    /// A text past one of the ends, if it fits. It may still match in some other way.
    pub fn past(&mut self, end: usize, rng: Rng) -> Option<String> {
        let text = match *self.ends.get(end)? {
            End::Integer(rule, end) => self.text_with(rule, end, rng)?,
            End::LastTurn(rule) => {
                // The two part where the last turn starts, and the rest is as long in both.
                let short = self.text_with(rule, Turns::STOP, rng)?;
                let mut full = self.text_with(rule, Turns::GO_ON, rng)?;
                let shared = short.chars().zip(full.chars()).take_while(|(a, b)| a == b);
                let at: usize = shared.map(|(character, _)| character.len_utf8()).sum();
                let turn = full.get(at..(at + full.len()).checked_sub(short.len())?)?.to_owned();
                full.insert_str(at, &turn);
                full
            }
        };
        (text.len() <= self.limit).then_some(text)
    }

    fn text_with(&mut self, rule: u32, alternative: u32, rng: Rng) -> Option<String> {
        let routes = &self.routes;
        let way = routes.way_to(rule as usize).filter(|edge| routes.choices[edge.user].is_some());
        let steps = way.map(|edge| (edge.user as u32, edge.alternative));
        let route: Vec<_> = std::iter::once((rule, alternative)).chain(steps).collect();
        self.writer.chooser.rng = rng;
        let mut text = Vec::new();
        if let Strategy::Guided = self.writer.chooser.strategy {
            let bytes =
                routes.way_to(rule as usize).map(|edge| 1 + routes.extra(edge)).sum::<usize>();
            text = text_along(
                &mut self.writer,
                self.root,
                &route,
                DEFAULT_MAX_LEN + bytes,
                self.limit,
            )
            .ok()?;
        } else {
            self.writer.chooser.plan.route = route;
            self.writer.write_text(self.root.write, self.limit, &mut text).ok()?;
        }
        String::from_utf8(text).ok()
    }
}
