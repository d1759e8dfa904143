//! Choices that follow a route to one alternative, and pick up unused ones on the way.

use crate::runtime::tables::{Choice, IntegerRange};

/// Which alternatives of one choice point are still to be covered.
#[derive(Clone, Default)]
pub struct Point {
    pub covered: Vec<bool>,
    /// Every alternative before this one is covered.
    pub first_open: usize,
    pub open: u32,
    /// A repeat's way out counts only if it took no turn, which is the low end of its count.
    pub is_repeat: bool,
    /// The last text in which it took a turn.
    turned_in: u64,
}

impl Point {
    pub fn all_open(alternatives: u32) -> Point {
        let covered = vec![false; alternatives as usize];
        Point { covered, open: alternatives, ..Point::default() }
    }

    pub fn tick_off(&mut self, alternative: u32) {
        if !std::mem::replace(&mut self.covered[alternative as usize], true) {
            self.open -= 1;
            while self.covered.get(self.first_open) == Some(&true) {
                self.first_open += 1;
            }
        }
    }
}

/// A way from a rule to the nearest choice point with something open.
#[derive(Clone, Copy)]
pub struct Detour {
    pub alternative: u32,
    pub point: usize,
    /// How much was open there when this detour was last taken. It is not taken
    /// again until that changes, or left recursion would take it for ever.
    pub taken_at: u32,
}

/// The choices for the text being written.
#[derive(Default)]
pub struct Plan {
    pub points: Vec<Point>,
    /// Each rule's place in `points`. Without these, choices off the route are the shortest.
    pub point_of: Vec<usize>,
    /// The rules on the way to the target and the alternative to take at each, last first.
    pub route: Vec<(u32, u32)>,
    pub detours: Vec<Option<Detour>>,
    pub slack: usize,
    /// The number of this text, from 1.
    pub text: u64,
    /// For a near miss: characters are random, and an integer at the target is one past its end.
    pub oversteps: bool,
}

impl Plan {
    #[inline(never)]
    pub fn follow(&mut self, choice: &Choice) -> u32 {
        let routed = self.route.last().filter(|step| step.0 == choice.rule).map(|step| step.1);
        if routed.is_some() {
            self.route.pop();
        }
        let alternative = routed.or_else(|| self.off_route(choice)).unwrap_or(choice.shortest);
        if let Some(&place) = self.point_of.get(choice.rule as usize) {
            let point = &mut self.points[place];
            if alternative > 0 {
                point.turned_in = self.text;
            }
            let is_late_stop = point.is_repeat && alternative == 0 && point.turned_in == self.text;
            if routed.is_some() || !is_late_stop {
                point.tick_off(alternative);
            }
        }
        alternative
    }

    pub fn integer(&mut self, range: &IntegerRange) -> i128 {
        let is_target = matches!(self.route[..], [(rule, _)] if rule == range.ends.rule);
        let past = i128::from(self.oversteps && is_target);
        match self.follow(&range.ends) {
            IntegerRange::LOW => range.low - past,
            IntegerRange::HIGH => range.high + past,
            _ => 0.clamp(range.low, range.high),
        }
    }

    fn off_route(&mut self, choice: &Choice) -> Option<u32> {
        let point = &self.points[*self.point_of.get(choice.rule as usize)?];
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
