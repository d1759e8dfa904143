//! The moves of the pushdown automaton, each worked out when it is first asked for.
//!
//! # Lineage
//!
//! A GLL parser keeps all its stacks in one graph. This construction runs that parser at
//! build time on every input at once. It cuts the graph into frames, one for the calls of one
//! position, and keeps only the top of it in a state. A frame is thus a set of callers, and a
//! pop is the goto of an LR parser for rules that are automata (ELR: Purdom and Brown 1981).
//! Where one thread must return while another takes the byte, LR has a conflict. Here the
//! frame is popped *into* the state, both go on, and what survives is pushed again, as in the
//! determinisation of visibly pushdown automata (Alur and Madhusudan 2004). That gives any
//! lookahead that a bounded number of frames settles. Where none does, the cell forks, and
//! the runtime runs the same table on a graph of stacks (Lang 1974; Elkhound, McPeak 2002).
//!
//! # Invariant
//!
//! After any prefix, unfolding every frame of the stack into the state gives just the threads,
//! with just the stacks, that the network has after that prefix, less some that the next byte
//! rules out. After a fork, that holds of all its branches together. No move guesses, so
//! patience and budgets decide only how fast the answer comes.
//!
//! # Limits
//!
//! In an LR(1) grammar no byte is both taken and returned before, except where lookahead is
//! longer than a byte or a rule is followed by it only elsewhere; a few pops settle both,
//! unless any number of rules may end before a word: that forks until the word does. Like
//! LR(1), the table can be exponential in the grammar. Popping into a state multiplies states
//! by the frames that can lie below them, so a symbol that runs out of budget is tried again
//! with less patience, and then left to the general machine. With less patience a text that may
//! be a comment or not also forks, since one state for both readings squares the table.

use super::budget::{Built, GaveUp, Work};
use super::contexts::{Frame, Peel, Unfold};
use super::subsets::{Outlook, Setting, Step, Subset, Subsets};
use super::table::{Cell, Row};
use crate::compiler::ir::RuleId;
use crate::compiler::network::automaton::StateId;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// With this many layers of rules that are already open, no number of pops will settle it.
const MOST_REPEATS: usize = 3;
/// Brief patience forks rather than hold this many layers.
const BRIEF_HEIGHT: usize = 2;

/// How long to go on popping frames into a state before forking.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Patience {
    /// Forks only where returns have no bound. It may give up instead.
    Full,
    Brief,
    /// Forks at every conflict, as GLR does.
    None,
}

/// When to push the calls that are made.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pushing {
    AtOnce,
    /// Only when more are made above them. Innermost calls then cost nothing at run time,
    /// but each callee's states are copied for each caller.
    Late,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Action {
    /// Takes the byte, pushes these frames from the bottom up, and goes to this state.
    Push(Vec<usize>, usize),
    /// Pops a frame, and does what this pop says for it.
    Pop(usize),
    /// Does both: one takes the byte, and the other returns first or skips it.
    Fork(Cell, Cell),
    Accept,
}

/// What may happen at a fork besides taking the byte as text.
#[derive(Clone)]
pub enum Rival {
    /// These rules end before it.
    Ending(Vec<RuleId>),
    /// It is part of a comment.
    Comment,
}

/// The threads that wait for a frame.
#[derive(PartialEq, Eq, Hash)]
struct Pop {
    /// These have taken the byte already.
    advanced: Subset,
    returning: Subset,
    /// The byte's column, if there are both.
    column: Option<usize>,
    patience: Patience,
}

/// What a frame of the real stack stands for.
#[derive(PartialEq, Eq, Hash)]
pub enum Pushed {
    Calls(Frame),
    /// Threads that wait for the end of a comment, whose states they would otherwise all copy.
    Skipping(Subset),
}

type Set<T> = IndexSet<T, FxBuildHasher>;

pub struct Moves<'a> {
    pub subsets: Subsets<'a>,
    pushing: Pushing,
    pub states: Set<(Subset, Patience)>,
    /// The first is the bottom of the stack. Each patience has its own, or the states of one
    /// would seem to find the frames of another.
    frames: Set<(Pushed, Patience)>,
    pub actions: Set<Action>,
    pops: Set<Pop>,
    /// For each fork, the threads of its first branch and what the second does.
    pub forks: FxHashMap<Cell, (Subset, Rival)>,
    pub rows: FxHashMap<usize, Row>,
    pub resumes: FxHashMap<(usize, usize), Option<Cell>>,
    /// How often a frame was popped into a state.
    pub merges: usize,
    shifts: FxHashMap<(Subset, Patience), Cell>,
    outlooks: FxHashMap<Subset, Outlook>,
}

impl<'a> Moves<'a> {
    pub fn new(setting: &'a Setting<'a>, pushing: Pushing) -> Self {
        Moves {
            subsets: Subsets::new(setting),
            pushing,
            states: Set::default(),
            frames: Set::from_iter([(Pushed::Calls(Frame::new()), Patience::Full)]),
            actions: Set::default(),
            pops: Set::default(),
            forks: FxHashMap::default(),
            rows: FxHashMap::default(),
            resumes: FxHashMap::default(),
            merges: 0,
            shifts: FxHashMap::default(),
            outlooks: FxHashMap::default(),
        }
    }

    pub fn start(&mut self, state: StateId, patience: Patience) -> usize {
        self.states.insert_full((self.subsets.start(state), patience)).0
    }

    /// Whether a slot of `frame` leads straight to one of the frame below.
    pub fn passes_on(&self, frame: usize) -> bool {
        let Pushed::Calls(frame) = &self.frames[frame].0 else { return false };
        frame
            .iter()
            .flat_map(|slot| &slot.1)
            .any(|&place| self.subsets.places.slot(place).is_some())
    }

    /// In a row, a state takes the byte.
    pub fn row(&mut self, state: usize, work: &mut Work) -> Built<&Row> {
        if !self.rows.contains_key(&state) {
            let (subset, patience) = &self.states[state];
            let Outlook { steps, verdicts } = self.subsets.outlook(subset, work)?;
            let patience = *patience;
            let end = self.subsets.setting.classes.end();
            let mut row = Row::new();
            for (column, step) in
                steps.into_iter().filter(|step| step.0 != end || verdicts.is_empty())
            {
                row.extend(self.decide(step, column, patience, work)?.map(|cell| (column, cell)));
            }
            row.extend((!verdicts.is_empty()).then(|| (end, self.action(Action::Accept))));
            self.rows.insert(state, row);
        }
        Ok(&self.rows[&state])
    }

    /// What comes after `pop` has found `frame`. Here a state has yet to take the byte.
    pub fn resume(&mut self, pop: usize, frame: usize, work: &mut Work) -> Built<Option<Cell>> {
        if let Some(&known) = self.resumes.get(&(pop, frame)) {
            return Ok(known);
        }
        // Dearer than it is here, since each of these is a number in the generated file.
        work.spend(8)?;
        let waiting = &self.pops[pop];
        let mut unfold = match &self.frames[frame].0 {
            Pushed::Calls(frame) => Unfold::new(frame),
            Pushed::Skipping(threads) => {
                let cell = Some(Cell::State(
                    self.states.insert_full((threads.clone(), waiting.patience)).0,
                ));
                return Ok(*self.resumes.entry((pop, frame)).or_insert(cell));
            }
        };
        let advanced = self.subsets.change(&waiting.advanced, &mut unfold, work)?;
        let returning = self.subsets.change(&waiting.returning, &mut unfold, work)?;
        let Pop { column, patience, .. } = *waiting;
        self.merges += usize::from(column.is_some());
        let cell = if advanced.is_empty() {
            Some(Cell::State(self.states.insert_full((returning, patience)).0))
        } else {
            let step = self.catch_up(advanced, returning, column, work)?;
            self.decide(step, column.unwrap_or(0), patience, work)?.map(|cell| match cell {
                Cell::State(next) => self.action(Action::Push(Vec::new(), next)),
                action => action,
            })
        };
        self.resumes.insert((pop, frame), cell);
        Ok(cell)
    }

    /// Lets the threads that have returned take the byte that the others have taken.
    fn catch_up(
        &mut self,
        advanced: Subset,
        returned: Subset,
        column: Option<usize>,
        work: &mut Work,
    ) -> Built<Step> {
        if !self.outlooks.contains_key(&returned) {
            let outlook = self.subsets.outlook(&returned, work)?;
            self.outlooks.insert(returned.clone(), outlook);
        }
        Ok(match self.outlooks[&returned].steps.iter().find(|step| Some(step.0) == column) {
            Some((_, step)) => Step {
                advanced: Subset::of([&advanced[..], &step.advanced].concat()),
                returning: step.returning.clone(),
                ended: step.ended.clone(),
            },
            None => Step { advanced, ..Step::default() },
        })
    }

    fn decide(
        &mut self,
        step: Step,
        column: usize,
        patience: Patience,
        work: &mut Work,
    ) -> Built<Option<Cell>> {
        let nobody = Subset::default;
        Ok(Some(match (step.advanced.is_empty(), step.returning.is_empty()) {
            (true, true) => return Ok(None),
            (true, false) => self.pop(nobody(), step.returning, None, patience),
            (false, true) => self.shift(step.advanced, patience, work)?,
            (false, false) if self.must_fork(&step, patience)? => {
                let taking = self.shift(step.advanced.clone(), patience, work)?;
                let returning = self.pop(nobody(), step.returning.clone(), None, patience);
                let fork = self.action(Action::Fork(taking, returning));
                self.forks.insert(fork, (step.advanced, Rival::Ending(step.ended)));
                fork
            }
            (false, false) => self.pop(step.advanced, step.returning, Some(column), patience),
        }))
    }

    fn must_fork(&self, step: &Step, patience: Patience) -> Built<bool> {
        let shape = self.subsets.shape(&step.advanced);
        let unwinds = |place| self.subsets.places.slot(place).is_some_and(|slot| slot.unwinds);
        let has_no_bound = step.returning.iter().any(|thread| unwinds(thread.place));
        match patience {
            _ if has_no_bound => Ok(true),
            Patience::Full if shape.repeats() >= MOST_REPEATS => Err(GaveUp::Nesting),
            Patience::Full => Ok(false),
            Patience::Brief => Ok(shape.height >= BRIEF_HEIGHT),
            Patience::None => Ok(true),
        }
    }

    /// Goes on with `threads`, after pushing their layers.
    fn shift(&mut self, threads: Subset, patience: Patience, work: &mut Work) -> Built<Cell> {
        let parts = match patience {
            Patience::Full => None,
            Patience::Brief | Patience::None => self.subsets.setting.part_at_comment(&threads),
        };
        if let Some((inside, others)) = parts {
            let taking = self.shift(others.clone(), patience, work)?;
            let skipping = self.shift(inside, patience, work)?;
            let fork = self.action(Action::Fork(taking, skipping));
            self.forks.insert(fork, (others, Rival::Comment));
            return Ok(fork);
        }
        let kept = usize::from(self.pushing == Pushing::Late);
        let shape = self.subsets.shape(&threads);
        if shape.height <= kept {
            return Ok(self.go_on(Vec::new(), threads, patience));
        }
        // A frame whose calls are all given up would otherwise stay until its caller ends.
        if shape.only_passes() {
            return Ok(self.pop(threads, Subset::default(), None, patience));
        }
        let key = (threads, patience);
        if let Some(&known) = self.shifts.get(&key) {
            return Ok(known);
        }
        let mut rest = key.0.clone();
        let mut frames = Vec::new();
        for _ in kept..shape.height {
            let mut peel = Peel::default();
            rest = self.subsets.change(&rest, &mut peel, work)?;
            frames.push(self.frames.insert_full((Pushed::Calls(peel.into_frame()), patience)).0);
        }
        let push = self.go_on(frames, rest, patience);
        self.shifts.insert(key, push);
        Ok(push)
    }

    /// Pushes `frames` and goes on with `threads`, which have no layer left to push.
    fn go_on(&mut self, mut frames: Vec<usize>, mut threads: Subset, patience: Patience) -> Cell {
        // All that is left of a frame with many slots would need its own copy of every state
        // to come. A small frame gives it the usual slot.
        let place = threads[0].place;
        let is_one_place =
            self.pushing == Pushing::AtOnce && threads.iter().all(|thread| thread.place == place);
        if let Some((frame, place)) =
            is_one_place.then(|| self.subsets.places.renamed(place)).flatten()
        {
            frames.push(self.frames.insert_full((Pushed::Calls(frame), patience)).0);
            threads = threads.with_place(place);
        }
        if let Some((stand_in, waiting)) = threads.split_off_comment() {
            frames.push(self.frames.insert_full((Pushed::Skipping(waiting), patience)).0);
            threads = stand_in;
        }
        let next = self.states.insert_full((threads, patience)).0;
        if frames.is_empty() {
            Cell::State(next)
        } else {
            self.action(Action::Push(frames, next))
        }
    }

    fn pop(
        &mut self,
        advanced: Subset,
        returning: Subset,
        column: Option<usize>,
        patience: Patience,
    ) -> Cell {
        let (pop, _) = self.pops.insert_full(Pop { advanced, returning, column, patience });
        self.action(Action::Pop(pop))
    }

    fn action(&mut self, action: Action) -> Cell {
        Cell::Action(self.actions.insert_full(action).0)
    }
}
