//! The subset construction, from which both the DFAs and the pushdown automaton come. It follows
//! calls: a *thread* is a state of the network, a context to return to, and a `Phase`.
//!
//! A *gap* is a place between two items where blanks and comments may stand. In the network it is
//! an edge that takes no byte and tests the position, for example that it is not inside a word.
//! The blanks are not skipped there, but earlier, by the thread that shifted the text before them.
//! That thread then *owes* a gap: it must cross one before it shifts text again. So no rule is left
//! or entered until the next token is in sight, and the blanks of a gap cause no conflict.
//!
//! A *comment* is any text of a `%skip` symbol. It is read by that symbol's DFA, as far as it goes.

use super::budget::{Built, Work};
use super::classes::ByteClasses;
use super::contexts::{Call, ContextId, Contexts, Link, Rewrite, Shape};
use super::table::{Cell, Table, TableState};
use crate::compiler::ir::RuleId;
use crate::compiler::network::automaton::{Label, StateId};
use crate::compiler::network::lookahead::Lookahead;
use crate::compiler::network::Network;
use crate::format::Neighbour;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::RangeInclusive;

// Two states that the network does not have. A thread in either follows no edge.

/// The thread's rule or comment has ended, and it waits for a pop.
const RETURNING: StateId = StateId(u32::MAX);
/// The thread reads a comment for others, which are suspended on the stack.
const READING_COMMENT: StateId = StateId(u32::MAX - 1);

/// What a thread has read last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Phase {
    /// It may shift text. The next gap tests this kind of byte, which lies behind it.
    InText(Neighbour),
    /// It has skipped a blank or a comment.
    OwesGap,
    InComment(CommentState),
}

/// A state of the DFA of one `%skip` symbol. It is narrow, since every thread has room for one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct CommentState {
    comment: u32,
    state: u32,
}

impl CommentState {
    fn cell(self, comments: &[Table], byte: Option<u8>) -> Option<Cell> {
        comments[self.comment as usize].cell(TableState(self.state as usize), byte)
    }

    fn after(self, comments: &[Table], byte: Option<u8>) -> Option<Phase> {
        let Cell::State(next) = self.cell(comments, byte)? else { return None };
        Some(Phase::InComment(CommentState { state: next.0 as u32, ..self }))
    }

    /// Whether it loops on some byte, as the states between a comment's two marks do.
    fn is_in_body(self, comments: &[Table]) -> bool {
        let state = TableState(self.state as usize);
        let row = &comments[self.comment as usize].rows[state.0];
        row.iter().any(|&(_, cell)| cell == Cell::State(state))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Thread {
    pub state: StateId,
    phase: Phase,
    pub context: ContextId,
}

/// Threads in order, each once.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Subset(Vec<Thread>);

impl Subset {
    pub fn of(mut threads: Vec<Thread>) -> Subset {
        threads.sort_unstable();
        threads.dedup();
        Subset(threads)
    }

    /// If all the threads are at the same point of a comment: one thread that reads the rest of it
    /// for them, and these threads as they will be after it.
    pub fn suspend_for_comment(&self) -> Option<(Subset, Subset)> {
        let Thread { state, phase, .. } = *self.first()?;
        let can_suspend = matches!(phase, Phase::InComment(_))
            && state != READING_COMMENT
            && self.iter().all(|thread| thread.phase == phase);
        can_suspend.then(|| {
            let reader = Thread { state: READING_COMMENT, phase, context: ContextId::EMPTY };
            let after = self.iter().map(|&thread| Thread { phase: Phase::OwesGap, ..thread });
            (Subset(vec![reader]), Subset(after.collect()))
        })
    }

    pub fn with_context(&self, context: ContextId) -> Subset {
        Subset::of(self.iter().map(|&thread| Thread { context, ..thread }).collect())
    }
}

impl std::ops::Deref for Subset {
    type Target = [Thread];

    fn deref(&self) -> &[Thread] {
        &self.0
    }
}

/// What becomes of a subset on the bytes of one column.
#[derive(Default)]
pub struct Successor {
    /// The threads that shift or skip the byte, as they are after it.
    pub shifted: Subset,
    /// Those that return into a hole before the byte, and may shift it once that is plugged.
    pub returning: Subset,
    /// The rules that `returning` have ended, to name in a conflict.
    pub ended: Vec<RuleId>,
}

#[derive(Default)]
pub struct Successors {
    /// In order. A column in which every thread dies is left out.
    pub by_column: Vec<(usize, Successor)>,
    /// The verdicts of the threads that accept, if the text ends here.
    pub verdicts: Vec<u32>,
}

/// A network with all that the construction needs to know about it.
pub struct PreparedNetwork<'a> {
    pub network: &'a Network,
    pub lookahead: Lookahead,
    pub classes: ByteClasses,
    /// The DFAs of the `%skip` symbols.
    pub comments: &'a [Table],
    /// For each state, the first state that is equivalent to it while a gap is owed. The ends of
    /// all words then share one state for the blanks after them.
    while_skipping: Vec<StateId>,
    /// For each column, the phases of a thread that starts to skip with a byte of it.
    skip_starts: Vec<Vec<Phase>>,
}

impl<'a> PreparedNetwork<'a> {
    pub fn new(network: &'a Network, comments: &'a [Table]) -> Self {
        let lookahead = Lookahead::of(network);
        let while_skipping = equivalents_while_skipping(network, &lookahead);
        let classes = ByteClasses::of(network);
        let skip_starts = classes.first_bytes.iter().map(|&byte| {
            let in_comments = (0..comments.len() as u32).filter_map(|comment| {
                CommentState { comment, state: 0 }.after(comments, Some(byte))
            });
            let in_blanks = network.blanks.contains(byte).then_some(Phase::OwesGap);
            in_blanks.into_iter().chain(in_comments).collect()
        });
        let skip_starts = skip_starts.collect();
        PreparedNetwork { network, lookahead, classes, comments, while_skipping, skip_starts }
    }

    /// If some of `threads` are in the body of one comment and some are not: those two parts.
    pub fn part_at_comment(&self, threads: &Subset) -> Option<(Subset, Subset)> {
        let phase = threads.iter().map(|thread| thread.phase).find(
            |phase| matches!(phase, Phase::InComment(state) if state.is_in_body(self.comments)),
        )?;
        let (inside, others): (_, Vec<_>) =
            threads.iter().partition(|thread| thread.phase == phase);
        (!others.is_empty()).then_some((Subset(inside), Subset(others)))
    }

    /// Whether a thread is at the end of a comment that `ahead` cannot continue.
    fn ends_comment(&self, thread: Thread, ahead: Option<u8>) -> bool {
        let Phase::InComment(state) = thread.phase else { return false };
        state.cell(self.comments, None).is_some()
            && (ahead.is_none() || state.cell(self.comments, ahead).is_none())
    }

    /// Adds to `shifted` what `thread` becomes if it skips a byte of `column`.
    fn skip(&self, thread: Thread, column: usize, shifted: &mut Vec<Thread>) {
        let byte = self.classes.byte(column);
        match thread.phase {
            Phase::InComment(state) if !self.ends_comment(thread, byte) => {
                let phase = state.after(self.comments, byte);
                shifted.extend(phase.map(|phase| Thread { phase, ..thread }));
            }
            _ if self.lookahead.before_gap.get(thread.state.index()) == Some(&true) => {
                let state = self.while_skipping[thread.state.index()];
                for &phase in &self.skip_starts[column] {
                    shifted.push(Thread { state, phase, ..thread });
                }
            }
            _ => {}
        }
    }

    /// Whether `ahead` is in the FOLLOW set of `rule`, given what `thread` has behind it.
    fn may_follow(&self, rule: RuleId, thread: Thread, ahead: Option<u8>) -> bool {
        let behind = match thread.phase {
            Phase::InText(behind) => behind,
            Phase::OwesGap | Phase::InComment(_) => Neighbour::Blank,
        };
        self.lookahead.follow[rule].contains(behind, ahead)
    }
}

/// A thread that owes a gap cannot shift, so only its state's other edges and its return matter.
fn equivalents_while_skipping(network: &Network, lookahead: &Lookahead) -> Vec<StateId> {
    let mut first = FxHashMap::default();
    let equivalent = |id: StateId| {
        if !lookahead.before_gap[id.index()] {
            return id;
        }
        let state = &network.automaton[id];
        let edges = state.edges.iter().filter(|edge| !matches!(edge.label, Label::Range(..)));
        let edges: Vec<_> = edges.map(|edge| (edge.label, edge.to)).collect();
        let follow =
            network.owner(id).filter(|_| state.returns).map(|rule| &lookahead.follow[rule]);
        *first.entry((edges, follow)).or_insert(id)
    };
    network.automaton.ids().map(equivalent).collect()
}

/// Makes the subsets of one network, and holds the contexts that their threads refer to.
pub struct Subsets<'a> {
    pub prepared: &'a PreparedNetwork<'a>,
    pub contexts: Contexts,
}

impl<'a> Subsets<'a> {
    pub fn new(prepared: &'a PreparedNetwork<'a>) -> Self {
        Subsets { prepared, contexts: Contexts::new() }
    }

    pub fn start(&self, state: StateId) -> Subset {
        let phase = Phase::InText(self.prepared.classes.blank);
        Subset(vec![Thread { state, phase, context: ContextId::EMPTY }])
    }

    pub fn shape(&self, subset: &Subset) -> Shape {
        self.contexts.shape(subset.iter().map(|thread| thread.context))
    }

    /// `subset` with its contexts split or plugged.
    pub fn rewrite(
        &mut self,
        subset: &Subset,
        rewrite: &mut impl Rewrite,
        work: &mut Work,
    ) -> Built<Subset> {
        debug_assert!(subset.is_sorted_by(|a, b| a < b), "threads in order, each once");
        let mut threads = Vec::new();
        for same in subset.chunk_by(|a, b| (a.state, a.phase) == (b.state, b.phase)) {
            let contexts: Vec<ContextId> = same.iter().map(|thread| thread.context).collect();
            let rewritten = rewrite.apply(&mut self.contexts, &contexts, work)?;
            threads.extend(rewritten.into_iter().map(|context| Thread { context, ..same[0] }));
        }
        Ok(Subset::of(threads))
    }

    pub fn successors(&mut self, subset: &Subset, work: &mut Work) -> Built<Successors> {
        let prepared = self.prepared;
        let mut successors = Successors::default();
        // Most columns share a closure, since it depends so little on the byte.
        let mut closures: Vec<Closure> = Vec::new();
        for column in 0..=prepared.classes.end() {
            let byte = prepared.classes.byte(column);
            let ahead = prepared.classes.neighbour(column);
            let ends_comment = |thread: &Thread| prepared.ends_comment(*thread, byte);
            let after_comments: Vec<Thread> = subset.iter().copied().filter(ends_comment).collect();
            let known = closures.iter().position(|closure| {
                closure.after_comments == after_comments
                    && (closure.ahead == ahead || !closure.tests_ahead)
            });
            if known.is_none() {
                closures.push(self.closure(subset, after_comments, ahead, work)?);
            }
            let closure = &closures[known.unwrap_or(closures.len() - 1)];
            let successor = self.successor(subset, closure, column);
            let made = successor.shifted.len() + successor.returning.len();
            work.spend(made + (subset.len() + closure.shifts.len()) / 8)?;
            if byte.is_none() {
                successors.verdicts.clone_from(&closure.verdicts);
            }
            if made > 0 {
                successors.by_column.push((column, successor));
            }
        }
        Ok(successors)
    }

    fn successor(&self, subset: &Subset, closure: &Closure, column: usize) -> Successor {
        let prepared = self.prepared;
        let byte = prepared.classes.byte(column);
        let mut shifted = Vec::new();
        if let Some((byte, kind)) = byte.zip(prepared.classes.neighbour(column)) {
            for Shift { bytes, to, context } in &closure.shifts {
                if bytes.contains(&byte.into()) {
                    let phase = Phase::InText(kind);
                    shifted.push(Thread { state: *to, phase, context: *context });
                }
            }
            subset.iter().for_each(|&thread| prepared.skip(thread, column, &mut shifted));
        }
        let returning = closure.returning.iter().filter(|&&(rule, thread)| {
            rule.is_none_or(|rule| prepared.may_follow(rule, thread, byte))
        });
        let (ended, returning): (Vec<_>, _) = returning.copied().unzip();
        Successor {
            shifted: Subset::of(shifted),
            returning: Subset::of(returning),
            ended: ended.into_iter().flatten().collect(),
        }
    }

    fn closure(
        &mut self,
        subset: &Subset,
        after_comments: Vec<Thread>,
        ahead: Option<Neighbour>,
        work: &mut Work,
    ) -> Built<Closure> {
        let outside = subset.iter().filter(|thread| !matches!(thread.phase, Phase::InComment(_)));
        let resumed =
            after_comments.iter().map(|&thread| Thread { phase: Phase::OwesGap, ..thread });
        let pending = outside.copied().chain(resumed);
        let mut walk = ClosureWalk {
            prepared: self.prepared,
            contexts: &mut self.contexts,
            pending: pending.map(|at| (at.state, at.phase, Link::Below(at.context))).collect(),
            calls: Vec::new(),
            call_of: FxHashMap::default(),
            returned_in: Vec::new(),
            shifts: Vec::new(),
            closure: Closure { ahead, after_comments, ..Closure::default() },
        };
        let mut visited = FxHashSet::default();
        while let Some((state, phase, link)) = walk.pending.pop() {
            if visited.insert((state, phase, link)) {
                walk.visit(state, phase, link, work)?;
            }
        }
        walk.finish(work)
    }
}

/// The ε-closure of a subset: all that its threads reach before they read a byte.
#[derive(Default)]
struct Closure {
    /// What it was made for: the kind of byte ahead, and the threads whose comments end here.
    ahead: Option<Neighbour>,
    after_comments: Vec<Thread>,
    /// Whether some gap looked at `ahead`.
    tests_ahead: bool,
    shifts: Vec<Shift<ContextId>>,
    /// The threads that return into a hole. Each comes with the rule that it ends, unless that was
    /// checked against FOLLOW before an earlier pop.
    returning: Vec<(Option<RuleId>, Thread)>,
    verdicts: Vec<u32>,
}

/// An edge that takes a byte, and the context of the thread that has reached it.
struct Shift<Context> {
    bytes: RangeInclusive<u32>,
    to: StateId,
    context: Context,
}

/// A closure in the making. It is one position of a GLL parser, and its calls are one level.
struct ClosureWalk<'a> {
    prepared: &'a PreparedNetwork<'a>,
    contexts: &'a mut Contexts,
    pending: Vec<(StateId, Phase, Link)>,
    calls: Vec<Call>,
    /// Indices of `calls`. Each rule is entered once in each phase, which ends left recursion.
    call_of: FxHashMap<(RuleId, Phase), usize>,
    /// For each call, the phases in which it has returned with no text, for its later callers.
    returned_in: Vec<Vec<Phase>>,
    /// Their contexts can be interned only when every call has all its callers.
    shifts: Vec<Shift<Link>>,
    closure: Closure,
}

impl ClosureWalk<'_> {
    fn visit(&mut self, id: StateId, phase: Phase, link: Link, work: &mut Work) -> Built<()> {
        let PreparedNetwork { network, classes, .. } = self.prepared;
        // `RETURNING` and `READING_COMMENT` are not found.
        let state = network.automaton.states.get(id.index());
        if state.is_none_or(|state| state.returns) {
            self.return_from(network.owner(id), phase, link, work)?;
        }
        let edges = state.map_or(&[][..], |state| &state.edges);
        work.spend(2 + edges.len())?;
        for edge in edges {
            match (edge.label, phase) {
                (Label::Range(low, high), Phase::InText(_)) => {
                    self.shifts.push(Shift { bytes: low..=high, to: edge.to, context: link })
                }
                (Label::Finish(verdict), Phase::InText(_)) => self.closure.verdicts.push(verdict),
                (Label::Range(..) | Label::Finish(_), _) => {}
                // An ε-edge and a tail call.
                (Label::Skip, _) => self.pending.push((edge.to, phase, link)),
                (Label::Jump(rule), _) => self.pending.push((network.entry(rule), phase, link)),
                (Label::Call(rule), _) => self.call(rule, phase, edge.to, link),
                (gap, Phase::InText(behind)) => {
                    self.closure.tests_ahead = true;
                    if gap.passes(behind, self.closure.ahead) {
                        self.pending.push((edge.to, phase, link));
                    }
                }
                // This is the gap that was owed. Every gap's test passes after a blank.
                _ => self.pending.push((edge.to, Phase::InText(classes.blank), link)),
            }
        }
        Ok(())
    }

    /// The caller goes on in `after`, and has the context `link`.
    fn call(&mut self, rule: RuleId, phase: Phase, after: StateId, link: Link) {
        let call = *self.call_of.entry((rule, phase)).or_insert(self.calls.len());
        if call == self.calls.len() {
            let unwinds = self.prepared.lookahead.unwinds[rule];
            self.calls.push(Call { rule: Some(rule), unwinds, callers: Vec::new() });
            self.returned_in.push(Vec::new());
            self.pending.push((self.prepared.network.entry(rule), phase, Link::Within(call)));
        }
        self.calls[call].callers.push((after, link));
        self.pending.extend(self.returned_in[call].iter().map(|&phase| (after, phase, link)));
    }

    fn return_from(
        &mut self,
        rule: Option<RuleId>,
        phase: Phase,
        link: Link,
        work: &mut Work,
    ) -> Built<()> {
        match link {
            Link::Within(call) if self.returned_in[call].contains(&phase) => {}
            Link::Within(call) => {
                self.returned_in[call].push(phase);
                let callers = self.calls[call].callers.iter();
                self.pending.extend(callers.map(|&(state, link)| (state, phase, link)));
            }
            // Only `READING_COMMENT` returns to the empty context, to have its threads popped.
            Link::Below(context)
                if context == ContextId::EMPTY || self.contexts.hole(context).is_some() =>
            {
                self.closure.returning.push((rule, Thread { state: RETURNING, phase, context }));
            }
            Link::Below(context) => {
                for &(state, context) in self.contexts.callers(context, work)?.iter() {
                    self.pending.push((state, phase, Link::Below(context)));
                }
            }
        }
        Ok(())
    }

    fn finish(mut self, work: &mut Work) -> Built<Closure> {
        let mut interned = vec![None; self.calls.len()];
        for Shift { bytes, to, context } in self.shifts {
            let context = match context {
                Link::Below(context) => context,
                Link::Within(call) => match interned[call] {
                    Some(context) => context,
                    None => {
                        *interned[call].insert(self.contexts.of_call(&self.calls, call, work)?)
                    }
                },
            };
            self.closure.shifts.push(Shift { bytes, to, context });
        }
        Ok(self.closure)
    }
}
