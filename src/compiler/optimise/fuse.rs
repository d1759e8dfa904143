//! Fuses runs of random choices into the moves of a pushdown automaton.
//!
//! A state is what remains to be written. Its moves are the leaves of a tree of
//! choices, grown at its likeliest leaf, and each carries the exact probability of
//! its path. Small sub-languages are not branched over but picked from tables.

use super::picks::{Mode, Pick, Picks, Position, BLOCK};
use super::samples::{Sample, Samples, LONGEST};
use super::start_first;
use super::tally::{Tallies, Tally, TallyId};
use super::unroll::{unroll, Unrolled};
use crate::compiler::ir::facts::Facts;
use crate::compiler::ir::fragment::Fragment;
use crate::compiler::ir::growth::Growth;
use crate::compiler::ir::{ClassId, Grammar, Item, PerRule, RuleId, RuleKind};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::rc::Rc;

/// The moves and pieces that the start symbol may have, and then all the others together.
const SIZE_FOR_START: usize = 4000;
const SIZE_FOR_OTHERS: usize = 600;
/// The steps of work for one try, and for a whole grammar.
const WORK_PER_TRY: usize = 400_000;
const WORK: usize = 1_600_000;
/// The most moves per state: each of these is tried until the machine fits.
const FAN_OUTS: [usize; 3] = [32, 12, 4];
/// The most picks per move. Every move pays for all of them, so a machine that
/// loops, whose moves are uneven, gets fewer.
const PICKS_IF_FINITE: usize = 7;
const PICKS_IF_INFINITE: usize = 2;
/// The runtime makes all the picks of a move from one random number.
const MOST_SLOTS_PER_MOVE: u64 = 1 << 40;
/// Neighbouring picks become one if that has no more outcomes than this.
const MOST_MERGED: usize = 32;
/// The length limit is far enough away at this multiple of the mean length.
const ROOM_PER_MEAN_BYTE: f64 = 32.0;
const MOST_MEAN_EXPANSIONS: f64 = 10_000.0;

pub struct Move {
    pub probability: f64,
    pub picks: Vec<Pick>,
    /// The most bytes that the picks write.
    pub longest: usize,
    pub tally: TallyId,
    /// What replaces the top of the stack, from the bottom up.
    pub pushes: Vec<usize>,
    pub mode: Mode,
}

pub struct Row {
    pub state: usize,
    pub mode: Mode,
    /// The rules that are expanded first from here.
    pub origins: Vec<RuleId>,
    pub moves: Vec<Move>,
}

pub struct Fused {
    pub room: u64,
    pub states: usize,
    /// A text starts at the first.
    pub rows: Vec<Row>,
}

#[derive(Default)]
pub struct FusedGenerators {
    pub machines: Vec<(RuleId, Fused)>,
    pub picks: Picks,
}

pub fn fuse(
    grammar: &Grammar,
    facts: &Facts,
    growth: &Growth,
    tallies: &mut Tallies,
) -> FusedGenerators {
    let mut fuser = Fuser::new(grammar, facts, tallies);
    let mut machines = Vec::new();
    let (mut size_left, mut work_left) = (SIZE_FOR_START, WORK);
    // The modes have no way to take back a capital that found no text.
    let has_empty_capital = facts.reaches(|rule| grammar[rule].capitalized && facts.nullable[rule]);
    for symbol in start_first(grammar) {
        let mean = growth.mean[symbol];
        if work_left > 0 && !has_empty_capital[symbol] && mean.expansions <= MOST_MEAN_EXPANSIONS {
            let longest = growth.longest[symbol];
            let room = ((mean.bytes * ROOM_PER_MEAN_BYTE) as u64).min(longest.unwrap_or(u64::MAX));
            fuser.most_picks = if longest.is_some() { PICKS_IF_FINITE } else { PICKS_IF_INFINITE };
            let built = FAN_OUTS.iter().find_map(|&fan_out| {
                fuser.try_machine(symbol, fan_out, &mut size_left, &mut work_left)
            });
            machines.extend(built.map(|(states, rows)| (symbol, Fused { room, states, rows })));
        }
        if symbol == grammar.start {
            size_left = SIZE_FOR_OTHERS;
        }
    }
    FusedGenerators { machines, picks: fuser.picks }
}

/// One thing that remains to be written.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Task<'a> {
    Text(&'a str),
    Gap,
    Class(ClassId),
    Call(RuleId),
    /// The two samples of an unrolled loop.
    Ending(RuleId),
    GoingOn(RuleId),
    /// What follows belongs to a caller, and goes on the stack as a state of its own.
    Return,
}

/// A path through a state's tree of choices.
#[derive(Clone)]
struct Leaf<'a> {
    probability: f64,
    picks: Vec<(Rc<Sample>, Vec<RuleId>)>,
    tally: Tally,
    mode: Mode,
    /// The next one last.
    tasks: Vec<Task<'a>>,
}

struct Fuser<'a> {
    grammar: &'a Grammar,
    samples: Samples<'a>,
    /// Whether a symbol can be called inside itself other than last.
    nests: PerRule<bool>,
    first_mode: Mode,
    unrolled: FxHashMap<RuleId, Option<Unrolled>>,
    written: FxHashMap<(Task<'a>, Mode), Option<(Rc<Sample>, Mode)>>,
    picks: Picks,
    tallies: &'a mut Tallies,
    most_picks: usize,
    work_left: usize,
}

impl<'a> Fuser<'a> {
    fn new(grammar: &'a Grammar, facts: &Facts, tallies: &'a mut Tallies) -> Self {
        let nests_itself = |rule: &RuleId| {
            let mut not_last = grammar[*rule]
                .alternatives
                .iter()
                .flat_map(|alternative| alternative.items.iter().rev().skip(1));
            not_last.any(|item| {
                item.callee()
                    .is_some_and(|callee| facts.component[callee] == facts.component[*rule])
            })
        };
        let nesting: Vec<bool> =
            facts.components.iter().map(|members| members.iter().any(nests_itself)).collect();
        // Without gaps, the start of a text is like any other place in it.
        let has_gaps = grammar
            .rules
            .iter()
            .flat_map(|rule| rule.items())
            .any(|item| matches!(item, Item::Gap(_)));
        Fuser {
            grammar,
            samples: Samples::of(grammar, facts),
            nests: PerRule(
                grammar
                    .rule_ids()
                    .map(|rule| {
                        grammar[rule].kind == RuleKind::Symbol && nesting[facts.component[rule]]
                    })
                    .collect(),
            ),
            first_mode: Mode {
                position: if has_gaps { Position::Start } else { Position::AfterText },
                capital: false,
            },
            unrolled: FxHashMap::default(),
            written: FxHashMap::default(),
            picks: Picks::default(),
            tallies,
            most_picks: 0,
            work_left: 0,
        }
    }

    /// Builds a machine within both budgets, or leaves the tables as they were.
    fn try_machine(
        &mut self,
        symbol: RuleId,
        fan_out: usize,
        size_left: &mut usize,
        work_left: &mut usize,
    ) -> Option<(usize, Vec<Row>)> {
        let (tables, tallies) = (self.picks.tables.len(), self.tallies.0.len());
        let granted = WORK_PER_TRY.min(*work_left);
        self.work_left = granted;
        let machine = self.machine(symbol, fan_out, *size_left);
        *work_left = work_left.saturating_sub(granted - self.work_left + 100);
        match machine {
            Some((states, rows, size)) => {
                *size_left -= size;
                Some((states, rows))
            }
            None => {
                self.picks.tables.truncate(tables);
                self.tallies.0.truncate(tallies);
                None
            }
        }
    }

    /// The number of states, their rows, and what these cost.
    fn machine(
        &mut self,
        symbol: RuleId,
        fan_out: usize,
        most_size: usize,
    ) -> Option<(usize, Vec<Row>, usize)> {
        let first_table = self.picks.tables.len();
        // The runtime's empty piece has tally 0.
        self.tallies.intern(Tally::default())?;
        let mut states: IndexSet<Vec<Task<'a>>, FxBuildHasher> =
            IndexSet::from_iter([vec![Task::Call(symbol)]]);
        let mut wanted: IndexSet<(usize, Mode), FxBuildHasher> =
            IndexSet::from_iter([(0, self.first_mode)]);
        // A state that waits on the stack may be resumed in any mode that a move returns in.
        let (mut waiting, mut return_modes) = (IndexSet::<usize>::new(), IndexSet::<Mode>::new());
        let (mut rows, mut moves_in_all, mut size) = (Vec::new(), 0, 0);
        while let Some(&(state, mode)) = wanted.get_index(rows.len()) {
            let tasks = states[state].clone();
            let origins = tasks.iter().rev().filter_map(Task::callee).take(4).collect();
            let root =
                Leaf { probability: 1.0, picks: Vec::new(), tally: Tally::default(), mode, tasks };
            let mut moves = Vec::new();
            for leaf in self.grow(root, fan_out)? {
                let parts =
                    leaf.tasks.split(|task| *task == Task::Return).filter(|part| !part.is_empty());
                let pushes: Vec<usize> =
                    parts.map(|part| states.insert_full(part.to_vec()).0).collect();
                match pushes.split_last() {
                    Some((&top, below)) => {
                        wanted.insert((top, leaf.mode));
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
                    longest: leaf.picks.iter().map(|(sample, _)| sample.longest()).sum(),
                    tally: self.tallies.intern(leaf.tally)?,
                    pushes,
                    mode: leaf.mode,
                });
            }
            self.spend(waiting.len())?;
            wanted.extend(
                waiting
                    .iter()
                    .flat_map(|&state| return_modes.iter().map(move |&mode| (state, mode))),
            );
            moves_in_all += moves.len();
            size = moves_in_all + self.picks.size_from(first_table);
            (size <= most_size).then_some(())?;
            rows.push(Row { state, mode, origins, moves });
        }
        Some((states.len(), rows, size))
    }

    fn spend(&mut self, work: usize) -> Option<()> {
        self.work_left = self.work_left.checked_sub(work)?;
        Some(())
    }

    fn grow(&mut self, mut root: Leaf<'a>, fan_out: usize) -> Option<Vec<Leaf<'a>>> {
        let first_branch = self.advance(&mut root)?;
        let mut leaves = vec![(root, first_branch)];
        loop {
            let grammar = self.grammar;
            let fits = |rule: RuleId| {
                leaves.len() == 1 || leaves.len() + grammar[rule].alternatives.len() - 1 <= fan_out
            };
            let open = (0..leaves.len())
                .filter_map(|index| Some((index, leaves[index].1.filter(|&rule| fits(rule))?)));
            let Some((index, rule)) =
                open.max_by(|a, b| leaves[a.0].0.probability.total_cmp(&leaves[b.0].0.probability))
            else {
                return Some(leaves.into_iter().map(|(leaf, _)| leaf).collect());
            };
            let (parent, _) = leaves.swap_remove(index);
            if let Some(branches) = self.unrolled_branches(&parent, rule) {
                for mut leaf in branches {
                    self.spend(leaf.tasks.len())?;
                    let branch = self.advance(&mut leaf)?;
                    leaves.push((leaf, branch));
                }
                continue;
            }
            let total_weight = grammar[rule].total_weight() as f64;
            for (number, alternative) in grammar[rule].alternatives.iter().enumerate() {
                let mut leaf = parent.clone();
                leaf.probability *= f64::from(alternative.weight) / total_weight;
                self.expand(&mut leaf, rule, number)?;
                let branch = self.advance(&mut leaf)?;
                leaves.push((leaf, branch));
            }
        }
    }

    /// The two ways on from `parent`, if its next task is a loop that can be unrolled in its mode.
    fn unrolled_branches(&mut self, parent: &Leaf<'a>, rule: RuleId) -> Option<[Leaf<'a>; 2]> {
        let unrolled = self
            .unrolled
            .entry(rule)
            .or_insert_with(|| unroll(self.grammar, &mut self.samples, rule));
        let chance = unrolled.as_ref()?.chance_to_go_on;
        self.write(Task::Ending(rule), parent.mode)
            .and(self.write(Task::GoingOn(rule), parent.mode))?;
        let [mut ending, mut going_on] = [1.0 - chance, chance]
            .map(|share| Leaf { probability: parent.probability * share, ..parent.clone() });
        ending.tasks.pop();
        ending.tasks.push(Task::Ending(rule));
        going_on.tasks.push(Task::GoingOn(rule));
        Some([ending, going_on])
    }

    /// Does the leaf's tasks until it is full or comes to a choice, and returns that choice's rule.
    fn advance(&mut self, leaf: &mut Leaf<'a>) -> Option<Option<RuleId>> {
        while let Some(&task) = leaf.tasks.last() {
            self.spend(1)?;
            if task == Task::Return {
                leaf.tasks.pop();
            } else if let Some((sample, mode)) = self.write(task, leaf.mode) {
                if !self.add_pick(leaf, &sample, task)? {
                    break;
                }
                leaf.mode = mode;
                leaf.tasks.pop();
            } else {
                // A class too large for a table ends the try.
                let rule = task.callee()?;
                // A move pushes two states at most, which also keeps the states finite.
                if self.needs_return(leaf, rule) && leaf.tasks.contains(&Task::Return) {
                    break;
                }
                if self.grammar[rule].alternatives.len() > 1 {
                    return Some(Some(rule));
                }
                self.expand(leaf, rule, 0)?;
            }
        }
        Some(None)
    }

    /// Whether the call of `rule` that is the leaf's next task has to come back to it.
    fn needs_return(&self, leaf: &Leaf<'a>, rule: RuleId) -> bool {
        self.nests[rule] && !matches!(leaf.tasks[..], [_] | [.., Task::Return, _])
    }

    fn expand(&mut self, leaf: &mut Leaf<'a>, rule: RuleId, alternative: usize) -> Option<()> {
        let needs_return = self.needs_return(leaf, rule);
        leaf.tasks.pop();
        leaf.tasks.extend(needs_return.then_some(Task::Return));
        leaf.tally.enter(self.grammar, rule);
        leaf.mode.capital |= self.grammar[rule].capitalized;
        let first = leaf.tasks.len();
        for item in &self.grammar[rule].alternatives[alternative].items {
            match item {
                Item::Text(text) => leaf.tasks.extend(chunks(text).map(Task::Text)),
                Item::Gap(_) => leaf.tasks.push(Task::Gap),
                Item::Class(class) => leaf.tasks.push(Task::Class(*class)),
                Item::Call(callee) => leaf.tasks.push(Task::Call(*callee)),
            }
        }
        leaf.tasks[first..].reverse();
        self.spend(8 + leaf.tasks.len())
    }

    /// The table for `task` in `mode` and the mode after it, if it has one.
    fn write(&mut self, task: Task<'a>, mode: Mode) -> Option<(Rc<Sample>, Mode)> {
        let written = self.written.entry((task, mode)).or_insert_with(|| {
            let sample = match task {
                Task::Text(text) => Rc::new(Sample::evenly([Fragment::of(text)])),
                Task::Gap | Task::Return => Rc::new(Sample::evenly([Fragment::gap()])),
                Task::Class(class) => self.samples.of_item(&Item::Class(class))?,
                Task::Call(rule) => self.samples.of_rule[rule].clone()?,
                Task::Ending(rule) => Rc::clone(&self.unrolled.get(&rule)?.as_ref()?.ending),
                Task::GoingOn(rule) => Rc::clone(&self.unrolled.get(&rule)?.as_ref()?.going_on),
            };
            self.work_left = self.work_left.saturating_sub(sample.outcomes.len());
            mode.apply(&sample).map(|(sample, mode)| (Rc::new(sample), mode))
        });
        written.clone()
    }

    /// Returns whether the leaf had room for it.
    fn add_pick(
        &mut self,
        leaf: &mut Leaf<'a>,
        sample: &Rc<Sample>,
        task: Task<'a>,
    ) -> Option<bool> {
        let origin = match task {
            Task::Class(class) => Some(self.grammar[class].owner),
            _ => task.callee(),
        };
        self.spend(sample.outcomes.len() / 8)?;
        let slots =
            leaf.picks.iter().fold(sample.slots(), |slots, (earlier, _)| slots * earlier.slots());
        let is_full = leaf.picks.len() == self.most_picks;
        match (&sample.outcomes[..], leaf.picks.last_mut()) {
            ([only], _) if only.fragment.text.is_empty() => leaf.tally.merge(&only.tally),
            _ if slots > MOST_SLOTS_PER_MOVE => return Some(false),
            (_, Some((last, origins)))
                if last.can_join(sample, MOST_MERGED)
                    && last.longest() + sample.longest() <= BLOCK =>
            {
                *last = Rc::new(last.then(sample));
                origins.extend(origin);
                self.spend(last.outcomes.len())?;
            }
            _ if is_full => return Some(false),
            _ => leaf.picks.push((Rc::clone(sample), origin.into_iter().collect())),
        }
        Some(true)
    }
}

impl Task<'_> {
    fn callee(&self) -> Option<RuleId> {
        match *self {
            Task::Call(rule) | Task::Ending(rule) | Task::GoingOn(rule) => Some(rule),
            _ => None,
        }
    }
}

/// Cuts `text` into pieces that are short enough for an outcome.
fn chunks(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (chunk, rest) = (1..=LONGEST).rev().find_map(|end| text.split_at_checked(end))?;
        text = rest;
        Some(chunk)
    })
}
