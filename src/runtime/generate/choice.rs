//! Choosing among alternatives: in turn, at random within a budget, or to a plan.

use super::plan::Plan;
use super::random::Rng;
use crate::format::Policy;
use crate::runtime::tables::{Choice, Class, GeneratorTables, IntegerRange};
use crate::runtime::text::WIDEST_NUMERAL;

/// How often to draw among all the alternatives before counting those that fit.
const REDRAWS: usize = 4;
/// An explosive symbol keeps at least this much slack, so short texts are not steered.
pub const UNSTEERED: usize = 32;

#[derive(Clone, Copy)]
pub enum Strategy {
    Random,
    PerSymbol,
    Global,
    /// The chooser's plan decides.
    Planned,
    /// The plan has its wishes, and the rest is random.
    Guided,
}

impl Strategy {
    pub fn of(policy: Policy) -> Strategy {
        match policy {
            Policy::Random => Strategy::Random,
            Policy::PerSymbol => Strategy::PerSymbol,
            Policy::Global => Strategy::Global,
        }
    }
}

/// An explosive symbol spends whatever it is given, so it gets an amount whose order of magnitude
/// is random.
#[inline]
pub fn random_budget(most: usize, rng: &mut Rng) -> usize {
    let doublings = usize::BITS - (most / UNSTEERED).leading_zeros();
    let least = UNSTEERED << rng.below(doublings as usize);
    most.min(least + rng.below(least))
}

pub struct Chooser {
    pub strategy: Strategy,
    pub rng: Rng,
    /// `Global`: k.
    pub choices_made: u64,
    /// `PerSymbol`: the next alternative at each choice point.
    turns: Vec<u64>,
    /// The bytes that may still be spent on alternatives other than the shortest.
    pub slack: usize,
    /// Expansions have run out: every choice from here on is the shortest.
    pub hurried: bool,
    /// Whether later items get a share of the slack set aside.
    pub sharing: bool,
    pub plan: Plan,
}

impl Chooser {
    pub fn new(tables: &GeneratorTables, strategy: Strategy, rng: Rng) -> Self {
        Chooser {
            strategy,
            rng,
            choices_made: 0,
            turns: vec![0; tables.choice_points],
            slack: 0,
            hurried: false,
            sharing: false,
            plan: Plan::default(),
        }
    }

    /// Sets the budget for the next text.
    #[inline]
    pub fn steer(&mut self, slack: usize, explosive: bool) {
        self.slack = if explosive { random_budget(slack, &mut self.rng) } else { slack };
        self.hurried = false;
        self.sharing = explosive;
    }

    /// Takes a random part of the slack away.
    #[inline(always)]
    pub fn set_aside(&mut self) -> usize {
        let share = self.rng.below(self.slack.saturating_sub(UNSTEERED));
        self.slack -= share;
        share
    }

    #[inline(always)]
    pub fn alternative(&mut self, choice: &Choice) -> u32 {
        match self.strategy {
            Strategy::PerSymbol => self.own_turn(choice.point, choice.alternatives),
            Strategy::Global => self.global_turn(choice.alternatives),
            Strategy::Random => self.at_random(choice),
            Strategy::Planned => self.plan.follow(choice),
            Strategy::Guided => self.guided(choice),
        }
    }

    #[inline(always)]
    pub(super) fn own_turn(&mut self, point: u32, options: u32) -> u32 {
        let turn = &mut self.turns[point as usize];
        let taken = *turn as u32;
        *turn = if taken + 1 == options { 0 } else { *turn + 1 };
        taken
    }

    #[inline(always)]
    pub(super) fn global_turn(&mut self, options: u32) -> u32 {
        self.choices_made += 1;
        (self.choices_made % u64::from(options)) as u32
    }

    #[inline(always)]
    pub(super) fn at_random(&mut self, choice: &Choice) -> u32 {
        self.drawn(choice).unwrap_or_else(|| self.steered(choice))
    }

    /// One draw, if that fits.
    #[inline(always)]
    fn drawn(&mut self, choice: &Choice) -> Option<u32> {
        let drawn = self.rng.below(choice.total_weight() as usize) as u32;
        let alternative = choice.weights.map_or(drawn, |totals| totals.first_above(drawn));
        let fits = !self.hurried && self.spend(choice.extra.get(alternative) as usize);
        Some(alternative).filter(|_| fits)
    }

    #[inline(never)]
    fn steered(&mut self, choice: &Choice) -> u32 {
        if self.hurried {
            return choice.shortest;
        }
        let redrawn = (0..REDRAWS).find_map(|_| self.drawn(choice));
        redrawn.or_else(|| self.among_those_that_fit(choice, |_| true)).unwrap_or(choice.shortest)
    }

    /// They keep their odds against each other.
    pub(super) fn among_those_that_fit(
        &mut self,
        choice: &Choice,
        is_open: impl Fn(u32) -> bool,
    ) -> Option<u32> {
        let slack = self.slack;
        let weight = |index: u32| {
            choice.weight(index)
                * u32::from(choice.extra.get(index) as usize <= slack && is_open(index))
        };
        let total: u32 = (0..choice.alternatives).map(weight).sum();
        if total == 0 || self.hurried {
            return None;
        }
        let mut left = self.rng.below(total as usize) as u32;
        let mut drawn = 0;
        while let Some(rest) = left.checked_sub(weight(drawn)) {
            left = rest;
            drawn += 1;
        }
        self.slack -= choice.extra.get(drawn) as usize;
        Some(drawn)
    }

    pub fn character(&mut self, class: &Class, tables: &GeneratorTables) -> char {
        match self.strategy {
            _ if class.size == 1 => class.nth(0),
            Strategy::PerSymbol => class.nth(self.own_turn(class.point, class.size)),
            Strategy::Global => class.nth(self.global_turn(class.size)),
            Strategy::Random | Strategy::Guided => self.steered_character(class, tables),
            Strategy::Planned if self.plan.oversteps => self.steered_character(class, tables),
            Strategy::Planned => class.nth(0),
        }
    }

    /// Those that fit are equally likely.
    fn steered_character(&mut self, class: &Class, tables: &GeneratorTables) -> char {
        let room = self.slack.saturating_add(class.reserve as usize);
        let narrow =
            if room < 4 { class.count_below([0, 0x80, 0x800, 0x1_0000][room]) } else { class.size };
        // Only a capital can be too wide now, and the first character's is not.
        loop {
            let drawn = class.nth(self.rng.below(narrow as usize) as u32);
            let width = drawn.len_utf8().max(tables.capital_of(drawn).len_utf8());
            if self.spend(width.saturating_sub(class.reserve as usize)) {
                return drawn;
            }
        }
    }

    /// One of the `ends` of `range`, or between them. Random choice keeps to `most`.
    #[inline(always)]
    pub fn integer(&mut self, range: &IntegerRange, (low, high): (i128, i128), most: i128) -> i128 {
        match self.strategy {
            Strategy::Random if self.slack >= WIDEST_NUMERAL => self.rng.between(low, most),
            _ => self.steered_integer(range, (low, high), most),
        }
    }

    #[inline(never)]
    fn steered_integer(
        &mut self,
        range: &IntegerRange,
        (low, high): (i128, i128),
        most: i128,
    ) -> i128 {
        let in_turn = |turn: u64| low + i128::from(turn) % (high - low + 1);
        match self.strategy {
            Strategy::PerSymbol => in_turn(self.next_turn(range.ends.point)),
            Strategy::Global => {
                self.choices_made += u64::from(low < high);
                in_turn(self.choices_made)
            }
            Strategy::Random => self.integer_that_fits(range, low, most),
            Strategy::Planned => self.plan.integer(range),
            Strategy::Guided => {
                let end = self.guided_end(range, (low, high), most);
                end.unwrap_or_else(|| self.integer_that_fits(range, low, most))
            }
        }
    }

    pub(super) fn next_turn(&mut self, point: u32) -> u64 {
        let turn = &mut self.turns[point as usize];
        std::mem::replace(turn, *turn + 1)
    }

    /// Those that fit are equally likely. If values leave none that does, it is a shortest.
    fn integer_that_fits(&mut self, range: &IntegerRange, low: i128, high: i128) -> i128 {
        let bound = 10i128
            .pow(self.slack.saturating_add(range.reserve as usize).min(WIDEST_NUMERAL) as u32);
        self.rng.between((1 - bound / 10).clamp(low, high), (bound - 1).clamp(low, high))
    }

    #[inline(always)]
    pub(super) fn spend(&mut self, bytes: usize) -> bool {
        let affordable = bytes <= self.slack;
        if affordable {
            self.slack -= bytes;
        }
        affordable
    }
}
