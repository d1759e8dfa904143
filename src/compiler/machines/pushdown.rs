//! Builds one pushdown automaton for all the symbols that need a stack.
//!
//! A state is a set of threads, as in a DFA. A thread's *context* says where it returns to. A DFA
//! keeps whole contexts in its states, and so cannot nest without bound. Here the calls that a byte
//! opens are split off the contexts and pushed as a *frame*. That leaves *holes* in the contexts,
//! which a pop plugs again. `contexts.rs` has both operations.
//!
//! # Example
//!
//! `s = "(" s ")" | "x"` reads `(x)` like this. A dot shows where a thread is in its rule.
//!
//! | Next | What the threads do | Action | Stack | Threads after it |
//! |---|---|---|---|---|
//! | `(` | The text calls `s`, which shifts | push A | A | `"(" . s ")"` |
//! | `x` | `s` calls `s`, which shifts | push B | A B | `"x" .` |
//! | `)` | `s` returns into a hole | pop B | A | `"(" s . ")"` |
//! | `)` | The caller shifts | | A | `"(" s ")" .` |
//! | end | `s` returns into a hole | pop A | | the text's end |
//! | end | | accept | | |
//!
//! Frame A says "the caller is the whole text", and B says "the caller goes on at `. ")"`". Each
//! thread in between has the same context, a hole, so the states do not grow with the nesting.
//!
//! Now take `s = "(" s "ab" | "x" "ac"?`, after `(x`. On `a`, one thread shifts and the other must
//! return first, which is a shift/reduce conflict in LR(1). Here both go on, within that one byte:
//!
//! 1. The frame is popped, and plugged into the contexts of both threads.
//! 2. The second thread can now return to its caller, and shift the `a` there.
//! 3. What the first thread still needs of the frame is split off and pushed again.
//!
//! The next state holds both threads, and `b` or `c` ends one of them. So such a *conflict pop*
//! puts off the choice as more lookahead would. Where no bounded number of them would do, the cell
//! *forks*, and the runtime follows both branches on a graph-structured stack (GSS).
//!
//! # Steps
//!
//! 1. `LazyPda` works out a state's row, or a pop's goto for one frame, when it is asked to.
//! 2. `Saturation` asks for those that a text may reach. It misses none, and finds few others.
//! 3. `Builder` tries each symbol within a budget, and packs what was reached into a table.
//!
//! # Lineage
//!
//! This is a GLL parser run at build time, on every input at once, with its GSS cut into frames. A
//! pop is then the goto of an LR parser for rules that are automata (ELR: Purdom and Brown 1981).
//! The conflict pop comes from the determinisation of visibly pushdown automata (Alur and
//! Madhusudan 2004), forking from Lang (1974) and Elkhound (McPeak 2002), and saturation from
//! Esparza, Hansel, Rossmanith and Schwoon (2000).
//!
//! # Invariant
//!
//! After any prefix, putting every frame of the stack back into the state gives just the threads,
//! with just the stacks, that the network has after that prefix, less some that the next byte rules
//! out. After a fork, that holds of its branches together. No action guesses, so budgets and the
//! [`LookaheadDepth`] decide only how fast the answer comes.
//!
//! # Limits
//!
//! An LR(1) grammar has a conflict here only where its lookahead token is longer than a byte, or
//! where FOLLOW is too coarse. A few pops settle both, unless any number of rules may end before
//! one token: that forks until the token ends. Like LR(1), the table can be exponential in the
//! grammar. Conflict pops multiply the states by the frames that can lie below them. So a
//! symbol that runs out of budget is tried again at a smaller depth, and at last left to the
//! parser.

use super::budget::{Budget, Built, GaveUp, Work};
use super::contexts::{Frame, Plug, Split};
use super::subsets::{PreparedNetwork, Subset, Subsets, Successor, Successors};
use super::table::{ActionId, Cell, Layout, Row, Table, TableState};
use crate::compiler::bits::Bits;
use crate::compiler::interner::{id, Interner};
use crate::compiler::ir::RuleId;
use crate::compiler::network::automaton::StateId;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::collections::{BTreeSet, VecDeque};

/// When this many levels of a state's contexts repeat a rule, its threads are taken to stay apart
/// for ever.
const MOST_REPEATS: usize = 3;
/// `Shallow` lookahead forks at a conflict if the shifting threads hold this many levels, or more.
const SHALLOW_HEIGHT: usize = 2;
/// How many gotos of conflict pops one symbol may need, besides one for each state that it adds.
/// Past that, the table's size costs more than forking would.
const CONFLICT_GOTOS_IF_UNLIMITED: usize = 30_000;
const CONFLICT_GOTOS_OTHERWISE: usize = 2_000;

id! {
    /// What the stack holds at run time.
    FrameId
}

id! {
    /// A row of gotos.
    PopId
}

/// What a cell does if it is more than a shift.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Action {
    /// Shifts the byte, pushes these frames from the bottom up, and goes to this state.
    Push(Vec<FrameId>, TableState),
    /// Pops a frame, and goes on with the goto for that frame. The byte is not shifted.
    Pop(PopId),
    /// Goes on with both cells. The first is for the threads that shift the byte at once,
    /// and the second for those that return before it or read it as a comment.
    Fork(Cell, Cell),
    Accept,
}

/// Why a cell forks.
#[derive(Clone)]
pub enum ConflictKind {
    /// These rules may end before the byte.
    ShiftReturn(Vec<RuleId>),
    /// The byte may be part of a comment.
    ShiftSkip,
}

/// How far conflict pops may put off a choice before the cell forks. One byte of FOLLOW is used at
/// every depth, and a return into a hole that `unwinds` forks at every depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum LookaheadDepth {
    /// Every conflict forks, as in GLR.
    Zero,
    /// Up to `SHALLOW_HEIGHT`. At this depth and at zero, a text that may or may not be a comment
    /// forks too.
    Shallow,
    /// As far as it takes. The construction gives up if that seems to have no end.
    Unlimited,
}

/// When the calls that a byte opens are pushed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pushing {
    /// At that byte.
    Eager,
    /// Only when more calls are opened above them. Innermost calls then cost nothing at run time,
    /// but each callee's states are copied for each caller.
    Late,
}

/// The finished automaton.
pub struct Pushdown {
    pub table: Table,
    /// By `ActionId`.
    pub actions: Vec<Action>,
    /// By `PopId`: the frames that the pop can find, in order, and the cell that each leads to. A
    /// `Cell::State` right here has yet to read the byte. Anywhere else it has shifted it.
    pub gotos: Vec<Vec<(FrameId, Option<Cell>)>>,
    /// The start state of each symbol, in the order in which they were added.
    pub starts: Vec<TableState>,
    /// By `TableState`: the rules that its threads are in, for the generated comments.
    pub rules: Vec<Vec<RuleId>>,
    /// The conflicts that were not settled. For each fork: the rules that shift the byte, and what
    /// else may happen.
    pub conflicts: FxHashMap<ActionId, (Vec<RuleId>, ConflictKind)>,
}

impl Pushdown {
    pub fn action(&self, action: ActionId) -> &Action {
        &self.actions[action.0]
    }

    /// The cell that goes on with `byte` after `pop` has found `frame`, as if it stood in `table`.
    pub fn goto(&self, pop: PopId, frame: FrameId, byte: Option<u8>) -> Option<Cell> {
        let row = &self.gotos[pop.0];
        let found = row.binary_search_by_key(&frame, |&(frame, _)| frame);
        debug_assert!(found.is_ok(), "saturation finds every frame that a pop can meet");
        match row[found.ok()?].1? {
            Cell::State(state) => self.table.cell(state, byte),
            action => Some(action),
        }
    }
}

// Step 1: rows and gotos.

/// The threads that wait for a frame to be popped.
#[derive(PartialEq, Eq, Hash)]
struct Pop {
    /// Those that have shifted the byte already.
    shifted: Subset,
    /// Those that have returned into a hole.
    returning: Subset,
    /// In a conflict pop there are both. This is then the byte's column, for the returning threads
    /// to catch up.
    column: Option<usize>,
    depth: LookaheadDepth,
}

/// What a `FrameId` stands for.
#[derive(PartialEq, Eq, Hash)]
enum Contents {
    Calls(Frame),
    /// Threads that wait for a comment to end. In the state they would each copy its DFA.
    Suspended(Subset),
}

/// The automaton, as far as it has been asked for.
struct LazyPda<'a> {
    subsets: Subsets<'a>,
    pushing: Pushing,
    states: Interner<TableState, (Subset, LookaheadDepth)>,
    /// The first is the bottom of the stack. Each depth has its own frames, or else saturation
    /// would pair the pops of one depth with the frames of another.
    frames: Interner<FrameId, (Contents, LookaheadDepth)>,
    actions: Interner<ActionId, Action>,
    pops: Interner<PopId, Pop>,
    /// For each fork: the threads of its first branch, and what the second does.
    forks: FxHashMap<ActionId, (Subset, ConflictKind)>,
    rows: FxHashMap<TableState, Row>,
    gotos: FxHashMap<(PopId, FrameId), Option<Cell>>,
    /// How many of `gotos` are those of conflict pops.
    conflict_gotos: usize,
    /// Caches of `shift` and of `catch_up`.
    pushes: FxHashMap<(Subset, LookaheadDepth), Cell>,
    successors: FxHashMap<Subset, Successors>,
}

impl<'a> LazyPda<'a> {
    fn new(prepared: &'a PreparedNetwork<'a>, pushing: Pushing) -> Self {
        let mut frames = Interner::default();
        frames.intern((Contents::Calls(Frame::new()), LookaheadDepth::Unlimited));
        LazyPda {
            subsets: Subsets::new(prepared),
            pushing,
            states: Interner::default(),
            frames,
            actions: Interner::default(),
            pops: Interner::default(),
            forks: FxHashMap::default(),
            rows: FxHashMap::default(),
            gotos: FxHashMap::default(),
            conflict_gotos: 0,
            pushes: FxHashMap::default(),
            successors: FxHashMap::default(),
        }
    }

    fn start(&mut self, state: StateId, depth: LookaheadDepth) -> TableState {
        self.states.intern((self.subsets.start(state), depth))
    }

    /// Whether `frame` fills any hole straight with a hole for the frame below.
    fn has_bare_hole(&self, frame: FrameId) -> bool {
        let (Contents::Calls(frame), _) = &self.frames[frame] else { return false };
        let mut contexts = frame.iter().flat_map(|(_, contexts)| contexts);
        contexts.any(|&context| self.subsets.contexts.hole(context).is_some())
    }

    fn row(&mut self, state: TableState, work: &mut Work) -> Built<&Row> {
        if !self.rows.contains_key(&state) {
            let (subset, depth) = &self.states[state];
            let depth = *depth;
            let Successors { by_column, verdicts } = self.subsets.successors(subset, work)?;
            let end = self.subsets.prepared.classes.end();
            let accepts = !verdicts.is_empty();
            let mut row = Row::new();
            for (column, successor) in by_column {
                if column != end || !accepts {
                    let cell = self.cell(successor, column, depth, work)?;
                    row.extend(cell.map(|cell| (column, cell)));
                }
            }
            if accepts {
                row.push((end, self.action(Action::Accept)));
            }
            self.rows.insert(state, row);
        }
        Ok(&self.rows[&state])
    }

    /// What comes after `pop` has found `frame`. A state here has yet to read the byte.
    fn goto(&mut self, pop: PopId, frame: FrameId, work: &mut Work) -> Built<Option<Cell>> {
        if let Some(&known) = self.gotos.get(&(pop, frame)) {
            return Ok(known);
        }
        // More than it costs here, since each goto is a number in the generated file.
        work.spend(8)?;
        let waiting = &self.pops[pop];
        let Pop { column, depth, .. } = *waiting;
        let (shifted, returned) = match &self.frames[frame].0 {
            // The thread that read the comment has done its job, and the others take its place.
            Contents::Suspended(threads) => (Subset::default(), threads.clone()),
            Contents::Calls(frame) => {
                let mut plug = Plug::new(frame);
                let shifted = self.subsets.rewrite(&waiting.shifted, &mut plug, work)?;
                let returned = self.subsets.rewrite(&waiting.returning, &mut plug, work)?;
                self.conflict_gotos += usize::from(column.is_some());
                (shifted, returned)
            }
        };
        let cell = if shifted.is_empty() {
            Some(Cell::State(self.states.intern((returned, depth))))
        } else {
            let successor = self.catch_up(shifted, returned, column, work)?;
            debug_assert!(column.is_some() || successor.returning.is_empty(), "so 0 is not used");
            // In a goto only an action can shift, so a plain shift is a push of nothing.
            self.cell(successor, column.unwrap_or(0), depth, work)?.map(|cell| match cell {
                Cell::State(next) => self.action(Action::Push(Vec::new(), next)),
                action => action,
            })
        };
        self.gotos.insert((pop, frame), cell);
        Ok(cell)
    }

    /// Lets the threads that have returned read the byte that the others have shifted.
    fn catch_up(
        &mut self,
        shifted: Subset,
        returned: Subset,
        column: Option<usize>,
        work: &mut Work,
    ) -> Built<Successor> {
        if !self.successors.contains_key(&returned) {
            let successors = self.subsets.successors(&returned, work)?;
            self.successors.insert(returned.clone(), successors);
        }
        let by_column = &self.successors[&returned].by_column;
        Ok(match by_column.iter().find(|(own, _)| Some(*own) == column) {
            Some((_, late)) => Successor {
                shifted: Subset::of([&shifted[..], &late.shifted].concat()),
                returning: late.returning.clone(),
                ended: late.ended.clone(),
            },
            None => Successor { shifted, ..Successor::default() },
        })
    }

    /// Chooses between a shift, a pop, a fork and a conflict pop. `None` rejects.
    fn cell(
        &mut self,
        successor: Successor,
        column: usize,
        depth: LookaheadDepth,
        work: &mut Work,
    ) -> Built<Option<Cell>> {
        let Successor { shifted, returning, ended } = successor;
        Ok(Some(match (shifted.is_empty(), returning.is_empty()) {
            (true, true) => return Ok(None),
            (true, false) => self.pop(Pop { shifted, returning, column: None, depth }),
            (false, true) => self.shift(shifted, depth, work)?,
            (false, false) if self.must_fork(&shifted, &returning, depth)? => {
                let shift = self.shift(shifted.clone(), depth, work)?;
                let pop =
                    self.pop(Pop { shifted: Subset::default(), returning, column: None, depth });
                self.fork(shift, pop, shifted, ConflictKind::ShiftReturn(ended))
            }
            (false, false) => self.pop(Pop { shifted, returning, column: Some(column), depth }),
        }))
    }

    fn must_fork(
        &self,
        shifted: &Subset,
        returning: &Subset,
        depth: LookaheadDepth,
    ) -> Built<bool> {
        let shape = self.subsets.shape(shifted);
        let holes = returning.iter().map(|thread| self.subsets.contexts.hole(thread.context));
        if holes.flatten().any(|hole| hole.unwinds) {
            return Ok(true);
        }
        match depth {
            LookaheadDepth::Unlimited if shape.repeats() >= MOST_REPEATS => Err(GaveUp::Nesting),
            LookaheadDepth::Unlimited => Ok(false),
            LookaheadDepth::Shallow => Ok(shape.height >= SHALLOW_HEIGHT),
            LookaheadDepth::Zero => Ok(true),
        }
    }

    /// The cell for `threads`, which have all shifted the byte. As a rule it pushes the levels that
    /// they hold. The two exceptions keep the table and the stack small.
    fn shift(&mut self, threads: Subset, depth: LookaheadDepth, work: &mut Work) -> Built<Cell> {
        // One state for a comment and for text at once squares the table.
        if depth != LookaheadDepth::Unlimited {
            if let Some((in_comment, in_text)) = self.subsets.prepared.part_at_comment(&threads) {
                let shift = self.shift(in_text.clone(), depth, work)?;
                let skip = self.shift(in_comment, depth, work)?;
                return Ok(self.fork(shift, skip, in_text, ConflictKind::ShiftSkip));
            }
        }
        let levels_kept = usize::from(self.pushing == Pushing::Late);
        let shape = self.subsets.shape(&threads);
        if shape.height <= levels_kept {
            return Ok(self.push(Vec::new(), threads, depth));
        }
        // The threads that needed the top frame's calls have died, and these only pass through it.
        // In a loop such frames would pile up, so it is popped before the new ones are pushed.
        if shape.only_forwards() {
            let returning = Subset::default();
            return Ok(self.pop(Pop { shifted: threads, returning, column: None, depth }));
        }
        let key = (threads, depth);
        if let Some(&known) = self.pushes.get(&key) {
            return Ok(known);
        }
        let mut rest = key.0.clone();
        let mut frames = Vec::new();
        for _ in levels_kept..shape.height {
            let mut split = Split::default();
            rest = self.subsets.rewrite(&rest, &mut split, work)?;
            frames.push(self.frames.intern((Contents::Calls(split.into_frame()), depth)));
        }
        debug_assert_eq!(self.subsets.shape(&rest).height, levels_kept, "a split takes one level");
        let push = self.push(frames, rest, depth);
        self.pushes.insert(key, push);
        Ok(push)
    }

    /// The cell that pushes `frames` and goes to the state of `threads`. It pushes up to two more,
    /// where that lets it share states.
    fn push(
        &mut self,
        mut frames: Vec<FrameId>,
        mut threads: Subset,
        depth: LookaheadDepth,
    ) -> Cell {
        // Threads that all return into, say, a frame's third hole would need their own copy of
        // every state to come. With a frame that forwards to that hole, they can use a first one.
        let context = threads[0].context;
        if self.pushing == Pushing::Eager && threads.iter().all(|thread| thread.context == context)
        {
            if let Some((frame, first)) = self.subsets.contexts.as_first_hole(context) {
                frames.push(self.frames.intern((Contents::Calls(frame), depth)));
                threads = threads.with_context(first);
            }
        }
        if let Some((in_comment, suspended)) = threads.suspend_for_comment() {
            frames.push(self.frames.intern((Contents::Suspended(suspended), depth)));
            threads = in_comment;
        }
        let next = self.states.intern((threads, depth));
        if frames.is_empty() {
            Cell::State(next)
        } else {
            self.action(Action::Push(frames, next))
        }
    }

    fn pop(&mut self, pop: Pop) -> Cell {
        let pop = self.pops.intern(pop);
        self.action(Action::Pop(pop))
    }

    fn fork(&mut self, shift: Cell, other: Cell, shifted: Subset, kind: ConflictKind) -> Cell {
        let fork = self.actions.intern(Action::Fork(shift, other));
        self.forks.insert(fork, (shifted, kind));
        Cell::Action(fork)
    }

    fn action(&mut self, action: Action) -> Cell {
        Cell::Action(self.actions.intern(action))
    }
}

// Step 2: what some text reaches.

/// The index of the node for an empty stack.
const BOTTOM: usize = 0;

/// Finds the cells that a text may reach, and the frames that may then be on top. A goto is worked
/// out only for those, as any other would invent threads, and those would invent states.
///
/// The stacks are taken to be all the paths down a finite graph, whose edges say "can lie right
/// on". That is a superset of the real ones, which costs table space and changes no verdict. A
/// frame is one node whoever pushes it, since its callers say which rules the frame below is in. A
/// bare hole does not say that, so a frame with one has a node for each push.
#[derive(Default)]
struct Saturation {
    cells: IndexMap<Cell, Reached, FxBuildHasher>,
    nodes: IndexMap<StackNode, Neighbours, FxBuildHasher>,
    /// The indices of the cells that have `new_tops`.
    queue: VecDeque<usize>,
    /// How many of `cells` are states.
    states: usize,
}

/// What is known of a cell. Its sets hold indices of `Saturation::nodes`.
#[derive(Default)]
struct Reached {
    /// What can be on top of the stack at this cell.
    tops: Bits,
    /// Those that have not been handed on to the next cells yet.
    new_tops: Bits,
    /// For a state: the different cells of its row.
    next: Option<Vec<Cell>>,
}

#[derive(PartialEq, Eq, Hash)]
struct StackNode {
    frame: FrameId,
    /// If the frame has a bare hole: the action that pushes it, and which of its frames it is.
    pushed_by: Option<(ActionId, usize)>,
}

#[derive(Default)]
struct Neighbours {
    /// The nodes that can lie right under this one.
    under: Bits,
    /// The cells that can follow when this one is popped.
    after: IndexSet<Cell, FxBuildHasher>,
}

/// The counts at which to give up.
#[derive(Clone, Copy)]
struct Limits {
    states: usize,
    /// One more is allowed for each new state.
    conflict_gotos: usize,
}

impl Saturation {
    /// Adds all that follows from a text that starts in `start`. An error leaves `self` half done.
    fn add(
        &mut self,
        start: TableState,
        pda: &mut LazyPda<'_>,
        limits: Limits,
        work: &mut Work,
    ) -> Built<()> {
        let states_before = self.states;
        self.nodes.entry(StackNode { frame: FrameId(0), pushed_by: None }).or_default();
        self.reach(Cell::State(start), &Bits::only(BOTTOM), work)?;
        while let Some((&cell, reached)) =
            self.queue.pop_front().and_then(|index| self.cells.get_index_mut(index))
        {
            let tops = std::mem::take(&mut reached.new_tops);
            match cell {
                Cell::State(state) => {
                    if reached.next.is_none() {
                        let cells: IndexSet<Cell, FxBuildHasher> =
                            pda.row(state, work)?.iter().map(|&(_, cell)| cell).collect();
                        reached.next = Some(cells.into_iter().collect());
                        self.states += 1;
                    }
                    for next in reached.next.clone().into_iter().flatten() {
                        self.reach(next, &tops, work)?;
                    }
                }
                Cell::Action(action) => self.follow(action, tops, pda, work)?,
                Cell::Verdict(_) => {}
            }
            let conflict_gotos = pda.conflict_gotos.saturating_sub(self.states - states_before);
            if self.states > limits.states || conflict_gotos > limits.conflict_gotos {
                return Err(GaveUp::States);
            }
        }
        Ok(())
    }

    /// The frames that can be on top at `cell`.
    fn top_frames(&self, cell: Cell) -> BTreeSet<FrameId> {
        let tops = self.cells[&cell].tops.iter().filter(|&top| top != BOTTOM);
        tops.map(|top| self.nodes.keys()[top].frame).collect()
    }

    /// Hands `tops` on through an action.
    fn follow(
        &mut self,
        action: ActionId,
        mut tops: Bits,
        pda: &mut LazyPda<'_>,
        work: &mut Work,
    ) -> Built<()> {
        match pda.actions[action].clone() {
            Action::Push(frames, next) => {
                for (index, frame) in frames.into_iter().enumerate() {
                    let pushed_by = pda.has_bare_hole(frame).then_some((action, index));
                    tops = Bits::only(self.push(StackNode { frame, pushed_by }, &tops, work)?);
                }
                self.reach(Cell::State(next), &tops, work)?;
            }
            Action::Pop(pop) => {
                for top in tops.iter().filter(|&top| top != BOTTOM) {
                    let goto = pda.goto(pop, self.nodes.keys()[top].frame, work)?;
                    if let Some(cell) = goto.filter(|&cell| self.nodes[top].after.insert(cell)) {
                        self.reach(cell, &self.nodes[top].under.clone(), work)?;
                    }
                }
            }
            Action::Fork(shift, other) => {
                self.reach(shift, &tops, work)?;
                self.reach(other, &tops, work)?;
            }
            Action::Accept => {}
        }
        Ok(())
    }

    /// Notes that `node` can lie on any of `under`, and returns its index.
    fn push(&mut self, node: StackNode, under: &Bits, work: &mut Work) -> Built<usize> {
        let entry = self.nodes.entry(node);
        let index = entry.index();
        let neighbours = entry.or_default();
        let mut new_under = Bits::default();
        neighbours.under.add(under, &mut new_under);
        // The pops of this node that were followed already can now uncover these too.
        if !new_under.is_empty() {
            for cell in Vec::from_iter(neighbours.after.iter().copied()) {
                self.reach(cell, &new_under, work)?;
            }
        }
        Ok(index)
    }

    /// Notes that `cell` can be reached with any of `tops` on top.
    fn reach(&mut self, cell: Cell, tops: &Bits, work: &mut Work) -> Built<()> {
        let entry = self.cells.entry(cell);
        let index = entry.index();
        let reached = entry.or_default();
        let was_queued = !reached.new_tops.is_empty();
        reached.tops.add(tops, &mut reached.new_tops);
        if !was_queued && !reached.new_tops.is_empty() {
            self.queue.push_back(index);
        }
        work.spend(1 + tops.words() / 64)
    }
}

// Step 3: the table.

pub struct Builder<'a> {
    pda: LazyPda<'a>,
    saturation: Saturation,
    /// The symbols that succeeded, each by the state of the network where its texts start.
    added: Vec<(StateId, LookaheadDepth)>,
}

impl<'a> Builder<'a> {
    pub fn new(prepared: &'a PreparedNetwork<'a>, pushing: Pushing) -> Self {
        let pda = LazyPda::new(prepared, pushing);
        Builder { pda, saturation: Saturation::default(), added: Vec::new() }
    }

    /// Adds the symbol whose texts begin at `start`. It tries the depths from `deepest` down, and
    /// returns the first that the budget allows.
    pub fn add(
        &mut self,
        start: StateId,
        deepest: LookaheadDepth,
        budget: &mut Budget,
    ) -> Built<LookaheadDepth> {
        let mut result = Err(GaveUp::Work);
        for depth in [LookaheadDepth::Unlimited, LookaheadDepth::Shallow, LookaheadDepth::Zero] {
            if depth <= deepest && result.is_err() {
                result = self.add_at(start, depth, budget).map(|()| depth);
            }
        }
        result
    }

    /// As `add`, but it tries just this depth.
    pub fn add_at(
        &mut self,
        start: StateId,
        depth: LookaheadDepth,
        budget: &mut Budget,
    ) -> Built<()> {
        let state = self.pda.start(start, depth);
        let allowed = match depth {
            LookaheadDepth::Unlimited => CONFLICT_GOTOS_IF_UNLIMITED,
            LookaheadDepth::Shallow | LookaheadDepth::Zero => CONFLICT_GOTOS_OTHERWISE,
        };
        let conflict_gotos = self.pda.conflict_gotos + allowed;
        budget.try_with(|work, states| {
            work.spend(1)?;
            let result =
                self.saturation.add(state, &mut self.pda, Limits { states, conflict_gotos }, work);
            match result {
                Ok(()) => self.added.push((start, depth)),
                Err(_) => work.0 = work.0.saturating_sub(self.saturate_again()),
            }
            result
        })
    }

    /// Forgets what a symbol that failed had reached, and returns the work that this took. The
    /// other symbols' rows and gotos are all cached.
    fn saturate_again(&mut self) -> usize {
        let mut work = Work(usize::MAX);
        let limits = Limits { states: usize::MAX, conflict_gotos: usize::MAX };
        self.saturation = Saturation::default();
        for &(start, depth) in &self.added {
            let state = self.pda.start(start, depth);
            let replayed = self.saturation.add(state, &mut self.pda, limits, &mut work);
            debug_assert!(replayed.is_ok());
        }
        usize::MAX - work.0
    }

    /// `None` if no symbol was added, or no table can hold the rows.
    ///
    /// Pushing late is faster at run time, so a dense table with unlimited lookahead is built a
    /// second time that way. That is taken if it is dense too, and has forks just if the first has.
    pub fn finish(self) -> Option<Pushdown> {
        let prepared = self.pda.subsets.prepared;
        let added = self.added.clone();
        let eager = self.pack()?;
        let build_late = || {
            let mut budget = Budget::for_pushdown(prepared.network);
            budget.states = usize::from(u16::MAX) / (eager.table.end + 1);
            let mut late = Builder::new(prepared, Pushing::Late);
            for &(start, depth) in &added {
                late.add_at(start, depth, &mut budget).ok()?;
            }
            late.pack().filter(|late| {
                late.table.layout == Layout::Dense
                    && late.conflicts.is_empty() == eager.conflicts.is_empty()
            })
        };
        let is_worth_a_try = eager.table.layout == Layout::Dense
            && added.iter().all(|&(_, depth)| depth == LookaheadDepth::Unlimited);
        Some(is_worth_a_try.then(build_late).flatten().unwrap_or(eager))
    }

    /// Renumbers what was reached, which drops what failed tries left behind, and lays it out.
    fn pack(mut self) -> Option<Pushdown> {
        let mut new = Renumbering::default();
        for &cell in self.saturation.cells.keys() {
            new.cell(cell);
        }
        let starts = self.added.iter().map(|&(start, depth)| self.pda.start(start, depth));
        let starts = starts.map(|old| new.states.intern(old)).collect();
        let pda = &self.pda;
        let old_states: Vec<TableState> = new.states.values().copied().collect();
        let rows: Vec<Row> = old_states
            .iter()
            .map(|old| pda.rows[old].iter().map(|&(at, cell)| (at, new.cell(cell))).collect())
            .collect();
        let mut actions = Vec::new();
        let mut gotos = Vec::new();
        let mut conflicts = FxHashMap::default();
        for old in Vec::from_iter(new.actions.values().copied()) {
            actions.push(match pda.actions[old] {
                Action::Push(ref frames, next) => Action::Push(
                    frames.iter().map(|&frame| new.frames.intern(frame)).collect(),
                    new.states.intern(next),
                ),
                Action::Pop(pop) => {
                    let mut row = Vec::new();
                    for frame in self.saturation.top_frames(Cell::Action(old)) {
                        let goto = pda.gotos[&(pop, frame)].map(|cell| new.cell(cell));
                        row.push((new.frames.intern(frame), goto));
                    }
                    row.sort_unstable();
                    gotos.push(row);
                    Action::Pop(PopId(gotos.len() - 1))
                }
                Action::Fork(shift, other) => {
                    let (shifted, kind) = &pda.forks[&old];
                    let conflict = (self.rules_in(shifted), kind.clone());
                    conflicts.insert(ActionId(actions.len()), conflict);
                    Action::Fork(new.cell(shift), new.cell(other))
                }
                Action::Accept => Action::Accept,
            });
        }
        debug_assert_eq!(new.states.values().count(), rows.len(), "saturation is closed");
        if rows.is_empty() {
            return None;
        }
        let rules = old_states.iter().map(|&old| self.rules_in(&pda.states[old].0)).collect();
        let table = Table::pack(rows, actions.len(), &pda.subsets.prepared.classes)?;
        Some(Pushdown { table, actions, gotos, starts, rules, conflicts })
    }

    fn rules_in(&self, subset: &Subset) -> Vec<RuleId> {
        let network = self.pda.subsets.prepared.network;
        let mut rules: Vec<RuleId> =
            subset.iter().filter_map(|thread| network.owner(thread.state)).collect();
        rules.dedup();
        rules
    }
}

/// Interning an old id gives the new one.
#[derive(Default)]
struct Renumbering {
    states: Interner<TableState, TableState>,
    actions: Interner<ActionId, ActionId>,
    frames: Interner<FrameId, FrameId>,
}

impl Renumbering {
    fn cell(&mut self, old: Cell) -> Cell {
        match old {
            Cell::State(state) => Cell::State(self.states.intern(state)),
            Cell::Action(action) => Cell::Action(self.actions.intern(action)),
            Cell::Verdict(_) => old,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::ir::fixture::lowered;
    use crate::compiler::machines::Matchers;

    /// The first symbol's automaton, which pushes eagerly.
    fn pushdown(spacing: &str, rules: &str, depth: LookaheadDepth) -> Pushdown {
        let (grammar, facts) = lowered(&format!("%notation ebnf\n%spacing {spacing}\n{rules}"));
        let Matchers { for_tables, comments, .. } = Matchers::build(&grammar, &facts);
        let prepared = PreparedNetwork::new(&for_tables.network, &comments);
        let mut builder = Builder::new(&prepared, Pushing::Eager);
        builder.add(for_tables.starts[0], depth, &mut Budget::unbounded()).unwrap();
        builder.pack().unwrap()
    }

    /// Runs an automaton with a stack of its own for each branch of a fork.
    #[derive(Clone)]
    struct Run<'a> {
        pushdown: &'a Pushdown,
        heads: BTreeSet<(TableState, Vec<FrameId>)>,
    }

    impl<'a> Run<'a> {
        fn new(pushdown: &'a Pushdown) -> Self {
            Run { pushdown, heads: BTreeSet::from([(pushdown.starts[0], Vec::new())]) }
        }

        /// Returns the actions that this took. Frames are lettered from A.
        fn read(&mut self, byte: Option<u8>) -> Vec<String> {
            let letter = |frame: &FrameId| char::from(b'A' + frame.0 as u8 % 26);
            let heads = std::mem::take(&mut self.heads).into_iter();
            let mut pending: Vec<_> = heads
                .map(|(state, stack)| (self.pushdown.table.cell(state, byte), stack))
                .collect();
            let mut log = Vec::new();
            while let Some((cell, mut stack)) = pending.pop() {
                match cell {
                    Some(Cell::State(state)) => drop(self.heads.insert((state, stack))),
                    Some(Cell::Action(action)) => match self.pushdown.action(action) {
                        Action::Push(frames, next) => {
                            log.extend(
                                frames.iter().map(|frame| format!("push {}", letter(frame))),
                            );
                            stack.extend(frames);
                            self.heads.insert((*next, stack));
                        }
                        Action::Pop(pop) => {
                            let Some(frame) = stack.pop() else { continue };
                            log.push(format!("pop {}", letter(&frame)));
                            pending.push((self.pushdown.goto(*pop, frame, byte), stack));
                        }
                        Action::Fork(shift, other) => {
                            log.push("fork".to_owned());
                            pending.extend([(Some(*shift), stack.clone()), (Some(*other), stack)]);
                        }
                        Action::Accept => log.push("accept".to_owned()),
                    },
                    Some(Cell::Verdict(_)) | None => {}
                }
            }
            log
        }
    }

    /// The actions at each byte of `text`, and at its end.
    fn trace(pushdown: &Pushdown, text: &str) -> Vec<String> {
        let mut run = Run::new(pushdown);
        text.bytes().map(Some).chain([None]).map(|byte| run.read(byte).join(", ")).collect()
    }

    /// The texts of up to `len` of these bytes that are accepted.
    fn language(pushdown: &Pushdown, bytes: &str, len: usize) -> BTreeSet<String> {
        let mut pending = vec![(String::new(), Run::new(pushdown))];
        let mut texts = BTreeSet::new();
        while let Some((text, mut run)) = pending.pop() {
            for byte in bytes.bytes().filter(|_| text.len() < len && !run.heads.is_empty()) {
                let mut longer = run.clone();
                longer.read(Some(byte));
                pending.push((format!("{text}{}", char::from(byte)), longer));
            }
            if run.read(None).iter().any(|action| action == "accept") {
                texts.insert(text);
            }
        }
        texts
    }

    #[test]
    fn the_worked_example_pushes_and_pops_as_its_table_says() {
        let pushdown = pushdown("none", "s = '(' s ')' | 'x'", LookaheadDepth::Unlimited);
        assert_eq!(trace(&pushdown, "(x)"), ["push A", "push B", "pop B", "pop A, accept"]);
    }

    #[test]
    fn the_worked_conflict_is_settled_by_a_pop_and_a_push_or_else_forks() {
        let rules = "s = '(' s 'ab' | 'x' 'ac'?";
        let settled = pushdown("none", rules, LookaheadDepth::Unlimited);
        let forking = pushdown("none", rules, LookaheadDepth::Zero);
        assert!(settled.conflicts.is_empty());
        for text in ["(xab", "(xacab"] {
            let settled = trace(&settled, text);
            assert!(settled[2].starts_with("pop B, push"), "{settled:?}");
            let forking = trace(&forking, text);
            assert!(forking[2].starts_with("fork"), "{forking:?}");
            assert!([settled, forking].iter().all(|trace| trace[text.len()].ends_with("accept")));
        }
    }

    #[test]
    fn the_lookahead_depth_changes_no_verdict() {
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
            let at = |depth| language(&pushdown("tokens", rules, depth), bytes, 6);
            let texts = at(LookaheadDepth::Unlimited);
            assert!(texts.contains(yes) && !texts.contains(no), "{rules}");
            for depth in [LookaheadDepth::Shallow, LookaheadDepth::Zero] {
                assert_eq!(at(depth), texts, "{depth:?}: {rules}");
            }
        }
    }
}
