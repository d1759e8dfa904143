//! Choices that follow a route to one alternative, and pick up unused ones on the way.

use crate::runtime::tables::Choice;

/// Which alternatives of one choice point are still to be covered.
#[derive(Clone, Default)]
pub struct Point {
    pub covered: Vec<bool>,
    /// Every alternative before this one is covered.
    pub first_open: usize,
    pub open: u32,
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
    /// The rules on the way to the target and the alternative to take at each, last first.
    pub route: Vec<(u32, u32)>,
    pub detours: Vec<Option<Detour>>,
    pub slack: usize,
}

impl Plan {
    #[inline(never)]
    pub fn follow(&mut self, choice: &Choice) -> u32 {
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
