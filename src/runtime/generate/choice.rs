//! Choosing among alternatives: in turn, at random within a budget, or to a plan.

use super::random::Rng;
use super::GeneratorTables;
use crate::runtime::suites::Plan;
use crate::runtime::tables::numbers::Numbers;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Policy {
    Random,
    PerSymbol,
    Global,
    /// `--cover` decides.
    Planned,
}

/// A rule with several alternatives.
pub struct Choice {
    pub rule: u32,
    /// Where its turn is kept. The turns of one repeat share a point.
    pub point: u32,
    pub alternatives: u32,
    /// The alternative that finishes soonest.
    pub shortest: u32,
    /// The bytes that each alternative needs beyond the shortest.
    pub extra: Numbers,
    /// Running totals of the weights, unless they are all equal.
    pub weights: Option<Numbers>,
}

/// The characters that a class generates.
pub struct Class {
    pub point: u32,
    pub size: u32,
    /// Bytes reserved for it: the width of its first character.
    pub reserve: u32,
    /// The first character of each range, with how many characters come before it.
    pub ranges: &'static [(char, u32)],
}

impl Class {
    fn nth(&self, index: u32) -> char {
        let (first, before) = self.ranges[self.ranges.partition_point(|r| r.1 <= index) - 1];
        char::from_u32(first as u32 + index - before).unwrap_or(first)
    }
}

/// How often to draw again for an alternative that fits before taking the shortest.
const REDRAWS: usize = 4;
/// An explosive symbol keeps at least this much slack, so short texts are not steered.
const UNSTEERED: usize = 32;

pub(crate) struct Chooser {
    pub policy: Policy,
    pub rng: Rng,
    /// `Global`: k.
    pub choices_made: u64,
    /// `PerSymbol`: the next alternative at each choice point.
    turns: Vec<u32>,
    /// The bytes that may still be spent on alternatives other than the shortest.
    pub slack: usize,
    /// Expansions have run out: every choice from here on is the shortest.
    pub hurried: bool,
    /// Whether later items get a share of the slack set aside.
    pub sharing: bool,
    pub plan: Plan,
}

impl Chooser {
    pub fn new(tables: &GeneratorTables, policy: Policy, rng: Rng) -> Self {
        Chooser {
            policy,
            rng,
            choices_made: 0,
            turns: vec![0; tables.choice_points],
            slack: 0,
            hurried: false,
            sharing: false,
            plan: Plan::default(),
        }
    }

    /// Sets the budget for the next text. An explosive symbol spends whatever it is
    /// given, so it gets an amount whose order of magnitude is random.
    pub fn steer(&mut self, slack: usize, explosive: bool) {
        self.slack = slack;
        self.hurried = false;
        self.sharing = explosive;
        if explosive && slack > UNSTEERED {
            let doublings = usize::BITS - (slack / UNSTEERED).leading_zeros();
            let least = UNSTEERED << self.rng.below(doublings as usize);
            self.slack = slack.min(least + self.rng.below(least));
        }
    }

    /// Takes a random part of the slack away for an item that comes later, or the
    /// first recursive item would use all of it.
    pub fn set_aside(&mut self) -> usize {
        let share = self.rng.below(self.slack.saturating_sub(UNSTEERED));
        self.slack -= share;
        share
    }

    #[inline(always)]
    pub fn alternative(&mut self, choice: &Choice) -> u32 {
        match self.in_turn(choice.point, choice.alternatives) {
            Some(alternative) => alternative,
            None => self.steered(choice),
        }
    }

    #[inline(always)]
    fn in_turn(&mut self, point: u32, options: u32) -> Option<u32> {
        match self.policy {
            Policy::PerSymbol => {
                let turn = &mut self.turns[point as usize];
                let taken = *turn;
                *turn = if taken + 1 == options { 0 } else { taken + 1 };
                Some(taken)
            }
            Policy::Global => {
                self.choices_made += 1;
                Some((self.choices_made % u64::from(options)) as u32)
            }
            Policy::Random | Policy::Planned => None,
        }
    }

    #[inline(never)]
    fn steered(&mut self, choice: &Choice) -> u32 {
        if self.policy == Policy::Planned {
            return self.plan.choose(choice);
        }
        for _ in 0..if self.hurried { 0 } else { REDRAWS } {
            let alternative = match choice.weights {
                None => self.rng.below(choice.alternatives as usize) as u32,
                Some(totals) => {
                    let total = totals.get(choice.alternatives - 1);
                    totals.first_above(self.rng.below(total as usize) as u32)
                }
            };
            if self.spend(choice.extra.get(alternative) as usize) {
                return alternative;
            }
        }
        choice.shortest
    }

    pub fn character(&mut self, class: &Class, tables: &GeneratorTables) -> char {
        if class.size == 1 || self.policy == Policy::Planned {
            return class.nth(0);
        }
        if let Some(index) = self.in_turn(class.point, class.size) {
            return class.nth(index);
        }
        let drawn = class.nth(self.rng.below(class.size as usize) as u32);
        let width = drawn.len_utf8().max(tables.capital(drawn).len_utf8());
        if self.spend(width.saturating_sub(class.reserve as usize)) {
            drawn
        } else {
            class.nth(0)
        }
    }

    fn spend(&mut self, bytes: usize) -> bool {
        let affordable = bytes <= self.slack;
        if affordable {
            self.slack -= bytes;
        }
        affordable
    }
}
