//! Fuses runs of random choices into the moves of a pushdown automaton.
//!
//! A state is what remains to be written. Its moves are the leaves of its tree of
//! choices, and what each leaf leaves unwritten is another state. A symbol whose texts are long
//! or endless gets a second row for each state, whose moves only work towards the end.

use super::finishing::Pace;
use super::leaves::{Grower, Leaf, Task};
use super::picks::{Mode, Pick, Picks, Position};
use super::straight::{straighten, Straight};
use super::tally::{Tallies, Tally, TallyId};
use crate::compiler::ir::facts::Facts;
use crate::compiler::ir::growth::Growth;
use crate::compiler::ir::{Grammar, Item, RuleId};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// The size, in pieces, that the start symbol may have, and then all the others together.
const SIZE_FOR_START: usize = 4200;
const SIZE_FOR_OTHERS: usize = 600;
/// A move takes as much generated code as this many pieces.
const MOVE_SIZE: usize = 3;
/// And so does straight-line code with several picks.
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
/// A symbol that would need more than the usual limit gets a budget, and then needs the lesser room.
const MOST_ROOM: u64 = 4096;
const ROOM_WITH_BUDGET: u64 = 1024;
const MOST_MEAN_EXPANSIONS: f64 = 10_000.0;

pub struct Move {
    pub probability: f64,
    pub picks: Vec<Pick>,
    pub tally: TallyId,
    /// What replaces the top of the stack, from the bottom up.
    pub pushes: Vec<usize>,
    pub mode: Mode,
}

pub struct Row {
    pub state: usize,
    pub mode: Mode,
    pub pace: Pace,
    /// The rules that are expanded first from here.
    pub origins: Vec<RuleId>,
    pub moves: Vec<Move>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Budget {
    /// The limit is far away.
    None,
    /// A text starts to finish when the limit is near.
    NearLimit,
    /// Each text gets a random one, which is shared out among its parts.
    Random,
}

pub struct Fused {
    pub budget: Budget,
    pub room: u64,
    pub states: usize,
    /// A text starts at the first.
    pub rows: Vec<Row>,
}

#[derive(Default)]
pub struct FusedGenerators {
    pub straight: Vec<(RuleId, Straight)>,
    pub machines: Vec<(RuleId, Fused)>,
    pub picks: Picks,
}

pub fn fuse(
    grammar: &Grammar,
    facts: &Facts,
    growth: &Growth,
    tallies: &mut Tallies,
) -> FusedGenerators {
    let mut fuser = Fuser::new(grammar, facts, growth, tallies);
    let (mut straight, mut machines) = (Vec::new(), Vec::new());
    // The modes have no way to take back a capital that found no text.
    let has_empty_capital = facts.reaches(|rule| grammar[rule].capitalized && facts.nullable[rule]);
    let recurses = facts.reaches(|rule| facts.is_recursive(grammar, rule));
    for symbol in grammar.start_first() {
        let is_possible = fuser.work_left > 0 && !has_empty_capital[symbol];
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
                    let built = FAN_OUTS.iter().find_map(|&fan_out| {
                        fuser.attempt(|fuser| fuser.machine(symbol, budget, fan_out))
                    });
                    machines.extend(
                        built.map(|(states, rows)| (symbol, Fused { budget, room, states, rows })),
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
    let (mean, longest) = (growth.mean[symbol], growth.longest[symbol]);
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

    /// Builds something within both budgets, or leaves the tables as they were. `build` also gives its size.
    fn attempt<T>(&mut self, build: impl FnOnce(&mut Self) -> Option<(T, usize)>) -> Option<T> {
        let (tables, tallies) = (self.picks.tables.len(), self.tallies.0.len());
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
            let (first_table, start) = (fuser.picks.tables.len(), (symbol, fuser.first_mode));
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

    /// The number of states and their rows, and what these cost.
    fn machine(
        &mut self,
        symbol: RuleId,
        budget: Budget,
        fan_out: usize,
    ) -> Option<((usize, Vec<Row>), usize)> {
        let first_table = self.picks.tables.len();
        let mut states: IndexSet<Vec<Task<'a>>, FxBuildHasher> =
            IndexSet::from_iter([vec![Task::Call(symbol)]]);
        let paces =
            if budget == Budget::None { &[Pace::Free][..] } else { &[Pace::Free, Pace::Finishing] };
        let at_each_pace =
            |state: usize, mode: Mode| paces.iter().map(move |&pace| (state, mode, pace));
        let mut wanted: IndexSet<_, FxBuildHasher> =
            IndexSet::from_iter([(0, self.first_mode, Pace::Free)]);
        // A state that waits on the stack may be resumed in any mode that a move returns in.
        let (mut waiting, mut return_modes) = (IndexSet::<usize>::new(), IndexSet::<Mode>::new());
        let (mut rows, mut moves_in_all, mut size) = (Vec::new(), 0, 0);
        while let Some(&(state, mode, pace)) = wanted.get_index(rows.len()) {
            self.grower.pace = pace;
            let tasks = states[state].clone();
            let origins = tasks.iter().rev().filter_map(Task::callee).take(4).collect();
            let root =
                Leaf { probability: 1.0, picks: Vec::new(), tally: Tally::default(), mode, tasks };
            let mut moves = Vec::new();
            for leaf in self.grower.grow(root, fan_out)? {
                let parts =
                    leaf.tasks.split(|task| *task == Task::Return).filter(|part| !part.is_empty());
                let pushes: Vec<usize> =
                    parts.map(|part| states.insert_full(part.to_vec()).0).collect();
                match pushes.split_last() {
                    Some((&top, below)) => {
                        // Only a return can end the finishing.
                        let later = at_each_pace(top, leaf.mode);
                        wanted.extend(later.filter(|later| pace == Pace::Free || later.2 == pace));
                        waiting.extend(below);
                    }
                    None => drop(return_modes.insert(leaf.mode)),
                }
                let picks = leaf
                    .picks
                    .iter()
                    .map(|(sample, origins)| self.picks.intern(sample, origins, self.tallies));
                let picks = picks.collect::<Option<_>>()?;
                moves.push(Move {
                    probability: leaf.probability,
                    picks,
                    tally: self.tallies.intern(leaf.tally)?,
                    pushes,
                    mode: leaf.mode,
                });
            }
            self.grower.spend(waiting.len())?;
            wanted.extend(waiting.iter().flat_map(|&state| {
                return_modes.iter().flat_map(move |&mode| at_each_pace(state, mode))
            }));
            moves_in_all += moves.len();
            size = MOVE_SIZE * moves_in_all + self.picks.size_from(first_table);
            (size <= self.size_left).then_some(())?;
            rows.push(Row { state, mode, pace, origins, moves });
        }
        Some(((states.len(), rows), size))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::ir::fixture::lowered;

    /// The first symbol's machine, with the tables that it picks from.
    fn fused(text: &str) -> Option<(Fused, Picks)> {
        let (grammar, facts) = lowered(text);
        let growth = Growth::of(&grammar, &facts);
        let all = fuse(&grammar, &facts, &growth, &mut Tallies::default());
        let (_, machine) = all.machines.into_iter().find(|machine| machine.0 == RuleId(0))?;
        Some((machine, all.picks))
    }

    /// The chance that the machine goes on to write exactly `text`.
    fn chance(rows: &[Row], picks: &Picks, stack: &[usize], mode: Mode, text: &str) -> f64 {
        let Some((&top, below)) = stack.split_last() else { return f64::from(text.is_empty()) };
        let row = rows
            .iter()
            .find(|row| (row.state, row.mode, row.pace) == (top, mode, Pace::Free))
            .unwrap();
        let mut total = 0.0;
        for step in &row.moves {
            let mut ways = vec![(text, step.probability)];
            for pick in &step.picks {
                let pieces = &picks.tables[pick.0].pieces;
                let slots = pieces.iter().map(|piece| piece.slots).sum::<usize>() as f64;
                for (text, odds) in std::mem::take(&mut ways) {
                    ways.extend(pieces.iter().filter_map(|piece| {
                        Some((text.strip_prefix(&piece.text)?, odds * piece.slots as f64 / slots))
                    }));
                }
            }
            for (rest, odds) in ways {
                total +=
                    odds * chance(rows, picks, &[below, &step.pushes].concat(), step.mode, rest);
            }
        }
        total
    }

    #[track_caller]
    fn assert_odds(grammar: &str, odds: &[(&str, f64)]) {
        let (Fused { rows, .. }, picks) = fused(grammar).unwrap();
        for row in &rows {
            let total: f64 = row.moves.iter().map(|step| step.probability).sum();
            assert!((total - 1.0).abs() < 1e-12, "a row adds up to {total}");
        }
        for &(text, expected) in odds {
            let found = chance(&rows, &picks, &[rows[0].state], rows[0].mode, text);
            assert!((found - expected).abs() <= 1e-9 * expected, "{text}: {found}, not {expected}");
        }
    }

    #[test]
    fn nested_texts_keep_the_odds_of_the_rules() {
        let (nest, leaf): (f64, f64) = (0.25, 0.75);
        assert_odds(
            "<s> ::= (<s>)<s> | x %weight 3",
            &[
                ("x", leaf),
                ("(x)x", nest * leaf * leaf),
                ("((((x)x)x)(x)x)x", nest.powi(5) * leaf.powi(6)),
                ("(x)", 0.0),
            ],
        );
    }

    #[test]
    fn a_loop_keeps_its_odds_past_the_turns_that_were_unrolled() {
        assert_odds(
            "%notation ebnf\n%spacing none\ns = [01]* '.'",
            &[(".", 0.5), ("10.", 0.5 / 16.0), ("01101001100101101001.", 0.5 * 0.25f64.powi(20))],
        );
    }

    #[test]
    fn gaps_and_capitals_are_carried_from_move_to_move() {
        assert_odds(
            "%ignore-case
         %capitalize <pet>
         <pet> ::= <size> <animal>
         <size> ::= ε | big | very <size>
         <animal> ::= cat | dog",
            &[
                ("Cat", 1.0 / 6.0),
                ("Very cat", 1.0 / 18.0),
                ("Very very big dog", 1.0 / 54.0),
                ("cat", 0.0),
                (" Cat", 0.0),
            ],
        );
    }

    #[test]
    fn only_long_or_endless_texts_get_a_budget() {
        let budget = |body: &str| fused(&format!("<e> ::= {body}")).unwrap().0.budget;
        assert!(budget("<e> + <e> | 1 | 2") == Budget::None);
        assert!(
            budget("<e> + <e> | 1") == Budget::NearLimit
                && budget("a <e> %weight 99 | b") == Budget::NearLimit
        );
        assert!(budget("<e> + <e> | <e> * <e> | 1") == Budget::Random);
        assert_odds("<e> ::= + <e> <e> | * <e> <e> | 1", &[("+ 1 * 1 1", 1.0 / 243.0)]);
    }

    #[test]
    fn capitals_that_may_find_no_text_are_declined() {
        let rules = "%ignore-case\n%capitalize <t>\n<s> ::= <t> b | c <s>\n<t> ::= a";
        assert!(fused(rules).is_some());
        assert!(fused(&format!("{rules} | ε")).is_none());
    }
}
