//! Gives each symbol straight-line code, a fused automaton or neither, within one grammar's
//! budgets.

use super::fuse::{fuse, Budget, Fused, Wish, MOVE_SIZE};
use super::leaves::Grower;
use super::picks::{Mode, Picks, Position};
use super::straight::{straighten, Straight};
use super::tally::{Tallies, Tally};
use crate::compiler::ir::facts::Facts;
use crate::compiler::ir::growth::Growth;
use crate::compiler::ir::{Grammar, Item, RuleId};

/// The size, in pieces, that the start symbol may have, and then all the others together.
const SIZE_FOR_START: usize = 4200;
const SIZE_FOR_OTHERS: usize = 600;
/// Straight-line code with several picks takes as much generated code as this many pieces.
const CODE_SIZE: usize = 16;
/// The steps of work for one try, and for a whole grammar.
const WORK_PER_TRY: usize = 400_000;
const WORK: usize = 1_600_000;
/// The most moves per state: each of these is tried until the machine fits.
const FAN_OUTS: [usize; 3] = [32, 12, 4];
/// The most picks per move. Every move pays for all of them, so a machine that
/// loops, whose moves are uneven, gets fewer.
const PICKS_IF_FINITE: usize = 7;
const PICKS_IF_INFINITE: usize = 2;
/// The length limit is far enough away at this multiple of the mean length.
const ROOM_PER_MEAN_BYTE: f64 = 32.0;
/// A symbol that would need more than the usual limit gets a budget, and then needs the lesser
/// room.
const MOST_ROOM: u64 = 4096;
const ROOM_WITH_BUDGET: u64 = 1024;
const MOST_MEAN_EXPANSIONS: f64 = 10_000.0;

#[derive(Default)]
pub struct FusedGenerators {
    pub straight: Vec<(RuleId, Straight)>,
    pub machines: Vec<(RuleId, Fused)>,
    pub picks: Picks,
}

pub fn fused_generators(
    grammar: &Grammar,
    facts: &Facts,
    growth: &Growth,
    tallies: &mut Tallies,
) -> FusedGenerators {
    let mut fuser = Fuser::new(grammar, facts, growth, tallies);
    let mut straight = Vec::new();
    let mut machines = Vec::new();
    // The modes have no way to take back a capital that found no text.
    let has_empty_capital = facts.reaches(|rule| grammar[rule].capitalized && facts.nullable[rule]);
    let recurses = facts.reaches(|rule| facts.is_recursive(grammar, rule));
    // ANTLR's tokens are checked one by one, which only the functions do.
    for symbol in grammar.start_first().filter(|_| grammar.antlr.is_none()) {
        let is_possible =
            fuser.work_left > 0 && !has_empty_capital[symbol] && !facts.values.is_valued[symbol];
        if let Some((budget, room)) =
            budget_and_room(grammar, facts, growth, symbol).filter(|_| is_possible)
        {
            if symbol == grammar.start && budget != Budget::None {
                // So much for each pace.
                fuser.size_left *= 2;
            }
            match (!recurses[symbol]).then(|| fuser.try_straight(grammar, symbol)).flatten() {
                Some(code) => straight.push((symbol, code)),
                None => {
                    let is_finite = growth.longest[symbol].is_some();
                    fuser.grower.most_picks =
                        if is_finite { PICKS_IF_FINITE } else { PICKS_IF_INFINITE };
                    machines.extend(
                        fuser.try_automaton(symbol, budget, room).map(|machine| (symbol, machine)),
                    );
                }
            }
        }
        if symbol == grammar.start {
            fuser.size_left = SIZE_FOR_OTHERS;
        }
    }
    FusedGenerators { straight, machines, picks: fuser.picks }
}

fn budget_and_room(
    grammar: &Grammar,
    facts: &Facts,
    growth: &Growth,
    symbol: RuleId,
) -> Option<(Budget, u64)> {
    let mean = growth.mean[symbol];
    let longest = growth.longest[symbol];
    let room = ((mean.bytes * ROOM_PER_MEAN_BYTE) as u64).min(longest.unwrap_or(u64::MAX));
    if longest.is_none() && room > MOST_ROOM {
        let budget = if growth.explosive[symbol] { Budget::Random } else { Budget::NearLimit };
        Some((
            budget,
            ROOM_WITH_BUDGET.max(facts.reserve(grammar, &Item::Call(symbol)).saturating_mul(8)),
        ))
    } else {
        (mean.expansions <= MOST_MEAN_EXPANSIONS).then_some((Budget::None, room))
    }
}

struct Fuser<'a> {
    grower: Grower<'a>,
    first_mode: Mode,
    picks: Picks,
    tallies: &'a mut Tallies,
    size_left: usize,
    work_left: usize,
}

impl<'a> Fuser<'a> {
    fn new(grammar: &'a Grammar, facts: &Facts, growth: &Growth, tallies: &'a mut Tallies) -> Self {
        // Without gaps, the start of a text is like any other place in it.
        let mut items = grammar.rules.iter().flat_map(|rule| rule.items());
        let has_gaps = items.any(|item| matches!(item, Item::Gap(_)));
        let position = if has_gaps { Position::Start } else { Position::AfterText };
        let first_mode = Mode { position, capital: false };
        Fuser {
            grower: Grower::new(grammar, facts, growth),
            first_mode,
            picks: Picks::default(),
            tallies,
            size_left: SIZE_FOR_START,
            work_left: WORK,
        }
    }

    /// Builds something within both budgets, or leaves the tables as they were. `build` also gives
    /// its size.
    fn attempt<T>(&mut self, build: impl FnOnce(&mut Self) -> Option<(T, usize)>) -> Option<T> {
        let tables = self.picks.tables.len();
        let tallies = self.tallies.0.len();
        let granted = WORK_PER_TRY.min(self.work_left);
        self.grower.work_left = granted;
        // The runtime's empty piece has tally 0.
        self.tallies.intern(Tally::default())?;
        let built = build(self).filter(|built| built.1 <= self.size_left);
        self.work_left = self.work_left.saturating_sub(granted - self.grower.work_left + 100);
        match &built {
            Some((_, size)) => self.size_left -= size,
            None => {
                self.picks.tables.truncate(tables);
                self.tallies.0.truncate(tallies);
            }
        }
        built.map(|built| built.0)
    }

    fn try_straight(&mut self, grammar: &Grammar, symbol: RuleId) -> Option<Straight> {
        self.attempt(|fuser| {
            let first_table = fuser.picks.tables.len();
            let start = (symbol, fuser.first_mode);
            let code = straighten(
                grammar,
                &fuser.grower.samples,
                start,
                &mut fuser.picks,
                fuser.tallies,
                &mut fuser.grower.work_left,
            )?;
            let size = if code.picks.len() == 1 { MOVE_SIZE } else { CODE_SIZE };
            Some((code, size + fuser.picks.size_from(first_table)))
        })
    }

    fn try_automaton(&mut self, symbol: RuleId, budget: Budget, room: u64) -> Option<Fused> {
        let start = (symbol, self.first_mode);
        let most_size = self.size_left;
        FAN_OUTS.into_iter().find_map(|fan_out| {
            let wish = Wish { start, budget, room, fan_out, most_size };
            self.attempt(|fuser| fuse(wish, &mut fuser.grower, &mut fuser.picks, fuser.tallies))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::ir::fixture::lowered;

    fn generators(text: &str) -> FusedGenerators {
        let (grammar, facts) = lowered(text);
        fused_generators(&grammar, &facts, &Growth::of(&grammar, &facts), &mut Tallies::default())
    }

    #[test]
    fn only_long_or_endless_texts_get_a_budget() {
        let budget = |body: &str| generators(&format!("<e> ::= {body}")).machines[0].1.budget;
        assert!(budget("<e> + <e> | 1 | 2") == Budget::None);
        assert!(budget("<e> + <e> | 1") == Budget::NearLimit);
        assert!(budget("a <e> %weight 99 | b") == Budget::NearLimit);
        assert!(budget("<e> + <e> | <e> * <e> | 1") == Budget::Random);
    }

    #[test]
    fn capitals_that_may_find_no_text_are_declined() {
        let rules = "%ignore-case\n%capitalize <t>\n<s> ::= <t> b | c <s>\n<t> ::= a";
        let kinds = |all: FusedGenerators| (all.machines.len(), all.straight.len());
        assert_eq!(kinds(generators(rules)), (1, 1));
        assert_eq!(kinds(generators(&format!("{rules} | ε"))), (0, 0));
    }
}
