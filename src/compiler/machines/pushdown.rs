//! One deterministic pushdown automaton for all the symbols that can have one.
//!
//! A call is not pushed when it is made. It stays in the threads of a subset until
//! they all agree on it. Likewise a frame that some thread needs back is popped into
//! the subset while the others go on. So an ambiguity that a few bytes settle, such
//! as which of two rules takes a blank, costs nothing at run time.

use super::subsets::{Budget, Outlook, Stack, Subset, Subsets, Thread, Work};
use super::table::{Cell, Row, Table};
use crate::compiler::ir::{PerRule, RuleId};
use crate::compiler::network::automaton::{Label, StateId};
use crate::compiler::network::lookahead::Lookahead;
use crate::compiler::network::Network;
use crate::format::Neighbour;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// When to push a frame that all threads agree on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pushing {
    AtOnce,
    /// Only when another call is made above it. Innermost calls then cost nothing at
    /// run time, but each callee's states are copied for each caller.
    Late,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Action {
    /// Frames from the bottom up, and the next state.
    Push(Vec<usize>, usize),
    /// An index into `resumes`.
    Pop(usize),
    Accept,
}

pub struct Pushdown {
    pub table: Table,
    pub actions: Vec<Action>,
    /// For each kind of pop, the state that each frame leads to.
    pub resumes: Vec<Vec<Option<usize>>>,
    /// For each state, the rules that its threads are in.
    pub places: Vec<Vec<RuleId>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Pop {
    /// Every thread has returned: go on from the frame alone.
    Plain(Neighbour),
    /// Some threads go on: put the frame under all those of this state. The rule is
    /// one that has returned, which tells the frames that can be there.
    Into(usize, RuleId),
}

type Set<T> = IndexSet<T, FxBuildHasher>;

pub struct Builder<'a> {
    network: &'a Network,
    lookahead: &'a Lookahead,
    subsets: Subsets<'a>,
    pushing: Pushing,
    /// For each rule, its calls (with where they return to) and jumps (with who jumps).
    callers: PerRule<Vec<Caller>>,
    return_addresses: FxHashMap<RuleId, FxHashSet<StateId>>,
    states: Set<Subset>,
    rows: Vec<Row>,
    frames: Set<StateId>,
    actions: Set<Action>,
    pops: Set<Pop>,
    resumes: Vec<Vec<Option<usize>>>,
}

#[derive(Clone, Copy)]
enum Caller {
    Call(StateId),
    Jump(RuleId),
}

impl<'a> Builder<'a> {
    pub fn new(network: &'a Network, lookahead: &'a Lookahead, pushing: Pushing) -> Self {
        let mut callers = PerRule(vec![Vec::new(); network.rule_count()]);
        for (caller, label, after) in network.calls() {
            match (label, caller) {
                (Label::Call(callee), _) => callers[callee].push(Caller::Call(after)),
                (Label::Jump(callee), Some(caller)) => callers[callee].push(Caller::Jump(caller)),
                _ => {}
            }
        }
        Builder {
            network,
            lookahead,
            subsets: Subsets::new(network),
            pushing,
            callers,
            return_addresses: FxHashMap::default(),
            states: Set::default(),
            rows: Vec::new(),
            frames: Set::default(),
            actions: Set::default(),
            pops: Set::default(),
            resumes: Vec::new(),
        }
    }

    /// Adds the symbol whose texts begin at `start` and returns its state, or leaves
    /// everything as it was.
    pub fn add(&mut self, start: StateId, budget: &mut Budget) -> Option<usize> {
        let (states, frames, actions, pops) =
            (self.states.len(), self.frames.len(), self.actions.len(), self.pops.len());
        let result = budget.try_with(|work, most_states| {
            let state = self.states.insert_full(self.subsets.start(start)).0;
            self.explore(work, most_states).map(|()| state)
        });
        if result.is_none() {
            self.states.truncate(states);
            self.rows.truncate(states);
            self.frames.truncate(frames);
            self.actions.truncate(actions);
            self.pops.truncate(pops);
            self.resumes.truncate(pops);
            self.resumes.iter_mut().for_each(|resumes| resumes.truncate(frames));
        }
        result
    }

    pub fn finish(self) -> Option<Pushdown> {
        let place = |subset: &Subset| {
            let mut rules: Vec<RuleId> = subset
                .threads
                .iter()
                .filter_map(|thread| self.network.owner(thread.state))
                .collect();
            rules.dedup();
            rules
        };
        let places = self.states.iter().map(place).collect();
        let table = (!self.rows.is_empty())
            .then(|| Table::pack(self.rows, self.actions.len(), &self.subsets.classes))??;
        Some(Pushdown {
            table,
            actions: self.actions.into_iter().collect(),
            resumes: self.resumes,
            places,
        })
    }

    fn explore(&mut self, work: &mut Work, most_states: usize) -> Option<()> {
        while self.rows.len() < self.states.len() {
            let known = (self.frames.len(), self.pops.len());
            while self.rows.len() < self.states.len() {
                let row =
                    self.row(self.rows.len(), work).filter(|_| self.states.len() <= most_states)?;
                self.rows.push(row);
            }
            if known != (self.frames.len(), self.pops.len()) {
                self.complete_pops(work)?;
            }
        }
        Some(())
    }

    fn row(&mut self, state: usize, work: &mut Work) -> Option<Row> {
        let Outlook { moves, returns, verdicts } =
            self.subsets.outlook(&self.states[state], work)?;
        let behind = self.states[state].behind;
        work.spend(returns.len() * self.subsets.classes.end() / 8)?;

        let mut moves = moves.into_iter().peekable();
        let mut row = Vec::new();
        for column in 0..=self.subsets.classes.end() {
            let classes = &self.subsets.classes;
            let byte = classes.first_bytes.get(column).copied();
            let may_return = returns.iter().any(|&(rule, ahead)| {
                ahead == classes.neighbour(column)
                    && self.lookahead.follow[rule].contains(behind, byte)
            });
            let cell = match (moves.next_if(|step| step.0 == column), may_return) {
                _ if byte.is_none() && !verdicts.is_empty() => self.action(Action::Accept),
                (None, false) => continue,
                (Some((_, next)), false) => self.take_byte(next, work)?,
                (None, true) => self.pop(Pop::Plain(behind)),
                (Some(_), true) => self.pop(Pop::Into(state, returns[0].0)),
            };
            row.push((column, cell));
        }
        Some(row)
    }

    fn action(&mut self, action: Action) -> Cell {
        Cell::Action(self.actions.insert_full(action).0)
    }

    fn pop(&mut self, pop: Pop) -> Cell {
        let (index, _) = self.pops.insert_full(pop);
        self.resumes.resize(self.pops.len(), Vec::new());
        self.action(Action::Pop(index))
    }

    /// Goes to `next`, after pushing the frames that all its threads have at the bottom.
    fn take_byte(&mut self, next: Subset, work: &mut Work) -> Option<Cell> {
        let stacks: Vec<Vec<StateId>> =
            next.threads.iter().map(|thread| self.subsets.frames(thread.stack)).collect();
        work.spend(stacks.iter().map(Vec::len).sum())?;
        let agreeing =
            |stack: &Vec<StateId>| stack.iter().zip(&stacks[0]).take_while(|(a, b)| a == b).count();
        let mut shared = stacks.iter().map(agreeing).min().unwrap_or(0);

        if self.pushing == Pushing::Late && stacks.iter().any(|stack| stack.len() == shared) {
            shared = shared.saturating_sub(1);
        }
        if shared == 0 {
            return Some(Cell::State(self.states.insert_full(next).0));
        }
        let pushed =
            stacks[0][..shared].iter().map(|&frame| self.frames.insert_full(frame).0).collect();
        let state = self.restack(&next, work, |frames| drop(frames.drain(..shared)))?;
        Some(self.action(Action::Push(pushed, state)))
    }

    /// The state that is `subset` with `change` made to the frames of each thread.
    fn restack(
        &mut self,
        subset: &Subset,
        work: &mut Work,
        change: impl Fn(&mut Vec<StateId>),
    ) -> Option<usize> {
        let mut threads = Vec::new();
        for thread in &subset.threads {
            let mut frames = self.subsets.frames(thread.stack);
            change(&mut frames);
            threads.push(Thread { stack: self.subsets.stack_of(frames, work)?, ..*thread });
        }
        threads.sort_unstable();
        Some(self.states.insert_full(Subset { threads, behind: subset.behind }).0)
    }

    /// Gives every pop a state for every frame that it may find.
    fn complete_pops(&mut self, work: &mut Work) -> Option<()> {
        work.spend(self.pops.len())?;
        for index in 0..self.pops.len() {
            let pop = self.pops[index];
            while let Some(&frame) = self.frames.get_index(self.resumes[index].len()) {
                // Dearer than it is here, since each of these is a number in the generated file.
                work.spend(4)?;
                let resume = match pop {
                    Pop::Plain(behind) => {
                        let threads = vec![Thread { state: frame, stack: Stack::EMPTY }];
                        Some(self.states.insert_full(Subset { threads, behind }).0)
                    }
                    Pop::Into(state, rule) if self.can_return_to(rule, frame, work)? => {
                        Some(self.restack(&self.states[state].clone(), work, |frames| {
                            frames.insert(0, frame)
                        })?)
                    }
                    Pop::Into(..) => None,
                };
                self.resumes[index].push(resume);
            }
        }
        Some(())
    }

    fn can_return_to(&mut self, rule: RuleId, frame: StateId, work: &mut Work) -> Option<bool> {
        if !self.return_addresses.contains_key(&rule) {
            let mut addresses = FxHashSet::default();
            let mut jumpers = Set::from_iter([rule]);
            let mut next = 0;
            while let Some(&jumper) = jumpers.get_index(next) {
                work.spend(self.callers[jumper].len())?;
                for &caller in &self.callers[jumper] {
                    match caller {
                        Caller::Call(address) => addresses.insert(address),
                        Caller::Jump(rule) => jumpers.insert(rule),
                    };
                }
                next += 1;
            }
            self.return_addresses.insert(rule, addresses);
        }
        Some(self.return_addresses[&rule].contains(&frame))
    }
}
