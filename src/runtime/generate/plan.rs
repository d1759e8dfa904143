//! Choices that follow a route to one alternative, and pick up unused ones on the way.

use super::random::Rng;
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

    /// Returns whether it was open.
    pub fn tick_off(&mut self, alternative: u32) -> bool {
        let was_open = !std::mem::replace(&mut self.covered[alternative as usize], true);
        if was_open {
            self.open -= 1;
            while self.covered.get(self.first_open) == Some(&true) {
                self.first_open += 1;
            }
        }
        was_open
    }

    fn reopen(&mut self, alternative: u32) {
        self.covered[alternative as usize] = false;
        self.open += 1;
        self.first_open = self.first_open.min(alternative as usize);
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
    /// Whether an end counts only where the values let it differ from the other.
    pub wants_two_ends: bool,
    /// Those of the next integer, if they are not its range's.
    pub own_ends: Option<&'static Choice>,
    /// What this text has done, which a dead end may take back.
    pub ticks: Vec<Tick>,
    /// For a guided text: the first step of the route, until it is taken. The others are by rule.
    target: Option<(u32, u32)>,
    /// About how many wishes of the route are passed over on one way along it.
    doubts: usize,
}

#[derive(Clone, Copy)]
pub enum Tick {
    /// A place in `points`, and an alternative.
    Covered(usize, u32),
    Arrived((u32, u32)),
}

impl Plan {
    #[inline(never)]
    pub fn follow(&mut self, choice: &Choice) -> u32 {
        let routed = self.route.last().filter(|step| step.0 == choice.rule).map(|step| step.1);
        if routed.is_some() {
            self.route.pop();
        }
        let alternative = routed.or_else(|| self.off_route(choice)).unwrap_or(choice.shortest);
        self.tick(choice, alternative, routed.is_some());
        alternative
    }

    fn tick(&mut self, choice: &Choice, alternative: u32, is_routed: bool) {
        if let Some(&place) = self.point_of.get(choice.rule as usize) {
            let point = &mut self.points[place];
            if alternative > 0 {
                point.turned_in = self.text;
            }
            let is_late_stop = point.is_repeat && alternative == 0 && point.turned_in == self.text;
            if (is_routed || !is_late_stop) && point.tick_off(alternative) {
                self.ticks.push(Tick::Covered(place, alternative));
            }
        }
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

/// For a guided text.
impl Plan {
    pub fn guide_along(&mut self, route: &[(u32, u32)], doubts: usize) {
        self.target = route.first().copied();
        self.route = route.iter().skip(1).copied().collect();
        self.route.sort_unstable();
        self.doubts = doubts;
        self.ticks.clear();
    }

    pub fn has_arrived(&self) -> bool {
        self.target.is_none()
    }

    pub(super) fn has_overstepped(&self) -> bool {
        self.oversteps && self.has_arrived()
    }

    pub(super) fn is_target(&self, rule: u32) -> bool {
        matches!(self.target, Some((own, _)) if own == rule)
    }

    fn routed(&self, rule: u32) -> Option<u32> {
        let place = self.route.binary_search_by_key(&rule, |step| step.0).ok();
        self.target.and(place).map(|place| self.route[place].1)
    }

    /// A wish is paid for, so that one that never leads to the target ends too.
    fn pay(&mut self, bytes: u32) -> Option<()> {
        self.slack = self.slack.checked_sub(bytes.max(1) as usize)?;
        Some(())
    }

    pub(super) fn wish(
        &mut self,
        choice: &Choice,
        is_open: &dyn Fn(u32) -> bool,
        rng: &mut Rng,
    ) -> Option<u32> {
        let wished = match (self.target, self.routed(choice.rule)) {
            (Some((rule, alternative)), _) if rule == choice.rule => Some(alternative),
            (_, Some(_)) if rng.below(self.route.len() + 2) < self.doubts => None,
            (_, Some(alternative)) => Some(alternative),
            _ => return self.off_route(choice).filter(|&it| is_open(it)),
        };
        wished.filter(|&it| is_open(it) && self.pay(choice.extra.get(it)).is_some())
    }

    /// As `wish`, for the ends of a range or a count. Neither is taken on the way to the target.
    pub(super) fn wish_for_end(
        &mut self,
        ends: &Choice,
        is_near: &dyn Fn(u32) -> bool,
    ) -> Option<u32> {
        match self.target {
            Some((rule, end)) => Some(end).filter(|_| rule == ends.rule),
            None => {
                let point = &self.points[*self.point_of.get(ends.rule as usize)?];
                (IntegerRange::LOW..=IntegerRange::HIGH)
                    .find(|&end| !point.covered[end as usize] && is_near(end))
            }
        }
    }

    pub(super) fn wants_another_turn(&mut self, rule: u32, bytes: u32) -> bool {
        self.routed(rule).and_then(|_| self.pay(bytes)).is_some()
    }

    pub(super) fn note_taken(&mut self, choice: &Choice, alternative: u32) {
        let is_target = self.target == Some((choice.rule, alternative));
        self.tick(choice, alternative, is_target);
        if is_target {
            self.ticks.extend(self.target.take().map(Tick::Arrived));
        }
    }

    /// An alternative is tried again, after its ticks have been taken back.
    pub(super) fn repeat_tick(&mut self, choice: Option<&Choice>, alternative: u32) {
        choice.into_iter().for_each(|choice| self.note_taken(choice, alternative));
    }

    /// So many stay.
    pub fn take_back_ticks(&mut self, kept: usize) {
        while let Some(&tick) = self.ticks.get(kept..).and_then(|later| later.last()) {
            self.ticks.pop();
            match tick {
                Tick::Covered(place, alternative) => self.points[place].reopen(alternative),
                Tick::Arrived(target) => self.target = Some(target),
            }
        }
    }
}
