//! One pushdown automaton for all the symbols that need a stack. `moves.rs` says how it works.

use super::budget::{Budget, Built, GaveUp, Work};
use super::moves::{Action, Moves, Patience, Pushing, Rival};
use super::reach::{Limits, Reach};
use super::subsets::{Setting, Subset};
use super::table::{Cell, Layout, Table};
use crate::compiler::ir::RuleId;
use crate::compiler::network::automaton::StateId;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// How many frames one symbol may pop into states, besides one for each state that it adds.
/// Past that, the table is larger than forking is slow.
const MERGES_IF_FULL: usize = 30_000;
const MERGES_IF_BRIEF: usize = 2_000;

pub struct Pushdown {
    pub table: Table,
    pub actions: Vec<Action>,
    /// For each pop, the frames that it can find, in order, and what each leads to.
    pub resumes: Vec<Vec<(usize, Option<Cell>)>>,
    /// The state where the texts of each symbol start, in the order in which they were added.
    pub starts: Vec<usize>,
    /// For each state, the rules that its threads are in.
    pub places: Vec<Vec<RuleId>>,
    /// For each action that forks: the rules that may take the byte, and what else may happen.
    pub conflicts: FxHashMap<usize, (Vec<RuleId>, Rival)>,
}

pub struct Builder<'a> {
    moves: Moves<'a>,
    reach: Reach,
    added: Vec<(StateId, Patience)>,
}

impl<'a> Builder<'a> {
    pub fn new(setting: &'a Setting<'a>, pushing: Pushing) -> Self {
        Builder { moves: Moves::new(setting, pushing), reach: Reach::default(), added: Vec::new() }
    }

    /// Adds the symbol whose texts begin at `start`, with the most patience up to `most` that
    /// the budget allows, and returns which that was.
    pub fn add(&mut self, start: StateId, most: Patience, budget: &mut Budget) -> Built<Patience> {
        let mut result = Err(GaveUp::Work);
        for patience in [Patience::Full, Patience::Brief, Patience::None] {
            if patience >= most && result.is_err() {
                result = self.try_adding(start, patience, budget).map(|()| patience);
            }
        }
        result
    }

    /// As `add`, with just this patience.
    pub fn try_adding(
        &mut self,
        start: StateId,
        patience: Patience,
        budget: &mut Budget,
    ) -> Built<()> {
        let state = self.moves.start(start, patience);
        let allowed = if patience == Patience::Full { MERGES_IF_FULL } else { MERGES_IF_BRIEF };
        let merges = self.moves.merges + allowed;
        budget.try_with(|work, states| {
            work.spend(1)?;
            let result = self.reach.add(state, &mut self.moves, Limits { states, merges }, work);
            match result {
                Ok(()) => self.added.push((start, patience)),
                Err(_) => work.0 = work.0.saturating_sub(self.start_afresh()),
            }
            result
        })
    }

    /// Forgets a symbol that failed, and returns the work of that. The others' moves are all known.
    fn start_afresh(&mut self) -> usize {
        let mut work = Work(usize::MAX);
        self.reach = Reach::default();
        for &(start, patience) in &self.added {
            let state = self.moves.start(start, patience);
            let replayed = self.reach.add(
                state,
                &mut self.moves,
                Limits { states: usize::MAX, merges: usize::MAX },
                &mut work,
            );
            debug_assert!(replayed.is_ok());
        }
        usize::MAX - work.0
    }

    /// Pushing late is faster. It is taken if its table stays dense and has no more conflicts.
    pub fn finish(self) -> Option<Pushdown> {
        let setting = self.moves.subsets.setting;
        let added = self.added.clone();
        let at_once = self.into_table()?;
        let late = || {
            let mut budget = Budget::for_pushdown(setting.network);
            budget.states = usize::from(u16::MAX) / (at_once.table.end + 1);
            let mut late = Builder::new(setting, Pushing::Late);
            added
                .iter()
                .try_for_each(|&(start, patience)| late.try_adding(start, patience, &mut budget))
                .ok()?;
            late.into_table().filter(|late| {
                late.table.layout == Layout::Dense
                    && late.conflicts.is_empty() == at_once.conflicts.is_empty()
            })
        };
        let is_worth_a_try = at_once.table.layout == Layout::Dense
            && added.iter().all(|symbol| symbol.1 == Patience::Full);
        Some(is_worth_a_try.then(late).flatten().unwrap_or(at_once))
    }

    /// Numbers what can be reached, and lays it out.
    fn into_table(mut self) -> Option<Pushdown> {
        let mut numbers = Numbering::default();
        for &cell in self.reach.sites.keys() {
            numbers.cell(cell);
        }
        let starts = self
            .added
            .iter()
            .map(|&(start, patience)| numbers.state(self.moves.start(start, patience)))
            .collect();
        let moves = &self.moves;
        let states = numbers.states.clone();
        let row = |state: &usize| {
            moves.rows[state].iter().map(|&(column, cell)| (column, numbers.cell(cell))).collect()
        };
        let rows: Vec<_> = states.iter().map(row).collect();
        let mut actions = Vec::new();
        let mut resumes = Vec::new();
        let mut conflicts = FxHashMap::default();
        for old in numbers.actions.clone() {
            let action = match moves.actions[old] {
                Action::Push(ref frames, next) => Action::Push(
                    frames.iter().map(|&frame| numbers.frame(frame)).collect(),
                    numbers.state(next),
                ),
                Action::Pop(pop) => {
                    let found = self.reach.tops(Cell::Action(old)).into_iter();
                    let mut row: Vec<_> = found
                        .map(|frame| {
                            (
                                numbers.frame(frame),
                                moves.resumes[&(pop, frame)].map(|cell| numbers.cell(cell)),
                            )
                        })
                        .collect();
                    row.sort_unstable();
                    resumes.push(row);
                    Action::Pop(resumes.len() - 1)
                }
                Action::Fork(taking, returning) => {
                    let (threads, rival) = &moves.forks[&Cell::Action(old)];
                    conflicts.insert(actions.len(), (self.rules_in(threads), rival.clone()));
                    Action::Fork(numbers.cell(taking), numbers.cell(returning))
                }
                Action::Accept => Action::Accept,
            };
            actions.push(action);
        }
        let places = states.iter().map(|&state| self.rules_in(&moves.states[state].0)).collect();
        let table = (!rows.is_empty())
            .then(|| Table::pack(rows, actions.len(), &moves.subsets.setting.classes))??;
        Some(Pushdown { table, actions, resumes, starts, places, conflicts })
    }

    fn rules_in(&self, subset: &Subset) -> Vec<RuleId> {
        let mut rules: Vec<RuleId> = subset
            .iter()
            .filter_map(|thread| self.moves.subsets.setting.network.owner(thread.state))
            .collect();
        rules.dedup();
        rules
    }
}

/// The old number of each thing that is kept.
#[derive(Default)]
struct Numbering {
    states: IndexSet<usize, FxBuildHasher>,
    actions: IndexSet<usize, FxBuildHasher>,
    frames: IndexSet<usize, FxBuildHasher>,
}

impl Numbering {
    fn state(&mut self, old: usize) -> usize {
        self.states.insert_full(old).0
    }

    fn frame(&mut self, old: usize) -> usize {
        self.frames.insert_full(old).0
    }

    fn cell(&mut self, old: Cell) -> Cell {
        match old {
            Cell::State(state) => Cell::State(self.state(state)),
            Cell::Action(action) => Cell::Action(self.actions.insert_full(action).0),
            Cell::Verdict(_) => old,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::ir::fixture::lowered;
    use crate::compiler::machines::Matchers;
    use std::collections::BTreeSet;

    /// A state and its stack.
    type Head = (usize, Vec<usize>);

    /// The readings after `byte`, and whether one of them accepts the text.
    fn step(
        pushdown: &Pushdown,
        readings: &BTreeSet<Head>,
        byte: Option<u8>,
    ) -> (BTreeSet<Head>, bool) {
        let cell_of = |state: usize| pushdown.table.cell(state, byte);
        let mut pending: Vec<_> =
            readings.iter().map(|(state, stack)| (cell_of(*state), stack.clone())).collect();
        let mut after = BTreeSet::new();
        let mut accepts = false;
        while let Some((cell, mut stack)) = pending.pop() {
            match cell {
                Some(Cell::State(state)) => drop(after.insert((state, stack))),
                Some(Cell::Action(action)) => match &pushdown.actions[action] {
                    Action::Push(frames, next) => {
                        stack.extend(frames);
                        after.insert((*next, stack));
                    }
                    Action::Pop(pop) => {
                        let Some(frame) = stack.pop() else { continue };
                        let resume = pushdown.resumes[*pop].iter().find(|entry| entry.0 == frame);
                        pending.push(match resume.expect("every frame on top has a cell").1 {
                            Some(Cell::State(state)) => (cell_of(state), stack),
                            cell => (cell, stack),
                        });
                    }
                    Action::Fork(a, b) => {
                        pending.extend([(Some(*a), stack.clone()), (Some(*b), stack)])
                    }
                    Action::Accept => accepts = true,
                },
                Some(Cell::Verdict(_)) | None => {}
            }
        }
        (after, accepts)
    }

    /// The texts of up to `len` of these bytes that the first symbol's table accepts.
    fn language(rules: &str, bytes: &str, len: usize, patience: Patience) -> BTreeSet<String> {
        let (grammar, facts) = lowered(&format!("%notation ebnf\n%spacing tokens\n{rules}"));
        let Matchers { source, comments, .. } = Matchers::build(&grammar, &facts);
        let setting = Setting::new(&source.network, &comments);
        let mut builder = Builder::new(&setting, Pushing::AtOnce);
        builder.add(source.starts[0], patience, &mut Budget::unbounded()).unwrap();
        let pushdown = builder.finish().unwrap();
        let mut pending = vec![(String::new(), BTreeSet::from([(pushdown.starts[0], Vec::new())]))];
        let mut texts = BTreeSet::new();
        while let Some((text, readings)) = pending.pop() {
            for byte in bytes.bytes().filter(|_| text.len() < len && !readings.is_empty()) {
                pending.push((
                    format!("{text}{}", char::from(byte)),
                    step(&pushdown, &readings, Some(byte)).0,
                ));
            }
            texts.extend(step(&pushdown, &readings, None).1.then_some(text));
        }
        texts
    }

    #[test]
    fn patience_changes_no_verdict() {
        let cases = [
            ("s = '?' s (':' s)? | '(' s ')' | 'x'", "?:()x", "??x:x", "?x:x:x"),
            (
                "s = a '+-' | b '++'\na = '(' a ')' | '!'\nb = '(' b ')' | '!'",
                "()!+-",
                "(!)++",
                "(!)+",
            ),
            ("s = '(' s ')' | '(' s | 'x' '!'*", "()!x ", "((x!)", "(x))"),
            (
                "%token c\n%skip c\nt = 'x' | '-' t | '(' t ')'\nc = '--' [^\\n]*",
                "x-()\n",
                "--x--(",
                "(--x)(",
            ),
        ];
        for (rules, bytes, yes, no) in cases {
            let full = language(rules, bytes, 6, Patience::Full);
            assert!(full.contains(yes) && !full.contains(no), "{rules}");
            for patience in [Patience::Brief, Patience::None] {
                assert_eq!(language(rules, bytes, 6, patience), full, "{patience:?}: {rules}");
            }
        }
    }
}
