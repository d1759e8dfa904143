//! Fuses runs of random choices into the moves of a pushdown automaton.
//!
//! A state is what remains to be written. Its moves are the leaves of its tree of
//! choices, and what each leaf leaves unwritten is another state. A symbol whose texts are long
//! or endless gets a second row for each state, whose moves only work towards the end.

use super::finishing::Pace;
use super::leaves::{Grower, Leaf, Task};
use super::picks::{Mode, Pick, Picks};
use super::tally::{Tallies, Tally, TallyId};
use crate::compiler::ir::RuleId;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// A move takes as much generated code as this many pieces.
pub const MOVE_SIZE: usize = 3;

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

pub struct Wish {
    pub start: (RuleId, Mode),
    pub budget: Budget,
    pub room: u64,
    /// The most moves per state.
    pub fan_out: usize,
    pub most_size: usize,
}

/// The automaton and its size. It may leave tables and tallies behind when it declines.
pub fn fuse<'a>(
    wish: Wish,
    grower: &mut Grower<'a>,
    picks: &mut Picks,
    tallies: &mut Tallies,
) -> Option<(Fused, usize)> {
    let Wish { start: (symbol, first_mode), budget, room, fan_out, most_size } = wish;
    let first_table = picks.tables.len();
    let mut states: IndexSet<Vec<Task<'a>>, FxBuildHasher> =
        IndexSet::from_iter([vec![Task::Call(symbol)]]);
    let paces =
        if budget == Budget::None { &[Pace::Free][..] } else { &[Pace::Free, Pace::Finishing] };
    let at_each_pace =
        |state: usize, mode: Mode| paces.iter().map(move |&pace| (state, mode, pace));
    let mut wanted: IndexSet<_, FxBuildHasher> = IndexSet::from_iter([(0, first_mode, Pace::Free)]);
    // A state that waits on the stack may be resumed in any mode that a move returns in.
    let mut waiting = IndexSet::<usize>::new();
    let mut return_modes = IndexSet::<Mode>::new();
    let mut rows = Vec::new();
    let mut moves_in_all = 0;
    let mut size = 0;
    while let Some(&(state, mode, pace)) = wanted.get_index(rows.len()) {
        grower.pace = pace;
        let tasks = states[state].clone();
        let origins = tasks.iter().rev().filter_map(Task::callee).take(4).collect();
        let root =
            Leaf { probability: 1.0, picks: Vec::new(), tally: Tally::default(), mode, tasks };
        let mut moves = Vec::new();
        for leaf in grower.grow(root, fan_out)? {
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
            let chosen =
                leaf.picks.iter().map(|(sample, origins)| picks.intern(sample, origins, tallies));
            let chosen = chosen.collect::<Option<_>>()?;
            moves.push(Move {
                probability: leaf.probability,
                picks: chosen,
                tally: tallies.intern(leaf.tally)?,
                pushes,
                mode: leaf.mode,
            });
        }
        grower.spend(waiting.len())?;
        wanted.extend(waiting.iter().flat_map(|&state| {
            return_modes.iter().flat_map(move |&mode| at_each_pace(state, mode))
        }));
        moves_in_all += moves.len();
        size = MOVE_SIZE * moves_in_all + picks.size_from(first_table);
        (size <= most_size).then_some(())?;
        rows.push(Row { state, mode, pace, origins, moves });
    }
    Some((Fused { budget, room, states: states.len(), rows }, size))
}

#[cfg(test)]
mod tests {
    use super::super::generators::fused_generators;
    use super::*;
    use crate::compiler::ir::fixture::lowered;
    use crate::compiler::ir::growth::Growth;

    /// The first symbol's machine, with the tables that it picks from.
    fn fused(text: &str) -> Option<(Fused, Picks)> {
        let (grammar, facts) = lowered(text);
        let growth = Growth::of(&grammar, &facts);
        let all = fused_generators(&grammar, &facts, &growth, &mut Tallies::default());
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
    fn an_explosive_rule_keeps_its_odds_at_the_free_pace() {
        assert_odds("<e> ::= + <e> <e> | * <e> <e> | 1", &[("+ 1 * 1 1", 1.0 / 243.0)]);
    }
}
