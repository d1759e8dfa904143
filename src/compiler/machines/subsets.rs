//! The subset construction over the network, which both the DFAs and the pushdown
//! automaton come from. It follows calls: each thread carries its own short stack.

use crate::compiler::ir::RuleId;
use crate::compiler::network::automaton::{Label, StateId};
use crate::compiler::network::Network;
use crate::format::Neighbour;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

/// A thread's stack holds at most this many frames, and one frame at most twice.
/// More means that no bounded delay will decide between the threads.
const DEEPEST: usize = 256;
const MOST_REPEATS: usize = 2;

/// What the machines of one kind may cost in one grammar. It grows with the
/// network, so that build time grows in step with the grammar.
pub struct Budget {
    work: usize,
    work_per_try: usize,
    /// How many states may still be kept.
    pub states: usize,
}

impl Budget {
    pub fn for_network(network: &Network) -> Budget {
        let states = network.automaton.states.len();
        let work_per_try = 500_000 + 32 * (states + network.automaton.edges().count());
        Budget { work: 4 * work_per_try, work_per_try, states: 20_000 + 4 * states }
    }

    /// Runs `attempt` with the work that one try may take, and charges what it used.
    pub fn try_with<T>(
        &mut self,
        attempt: impl FnOnce(&mut Work, usize) -> Option<T>,
    ) -> Option<T> {
        let granted = self.work.min(self.work_per_try);
        let mut work = Work(granted);
        let result = attempt(&mut work, self.states);
        self.work -= granted - work.0;
        result
    }
}

/// The work that is left for one try.
pub struct Work(usize);

impl Work {
    pub fn spend(&mut self, amount: usize) -> Option<()> {
        self.0 = self.0.checked_sub(amount)?;
        Some(())
    }
}

/// Runs of bytes that no edge or test of the network tells apart.
pub struct ByteClasses {
    pub of_byte: [u8; 256],
    pub first_bytes: Vec<u8>,
    /// What each class is to the tests that the network has.
    neighbours: Vec<Neighbour>,
    /// What the start of the text is to them.
    at_start: Neighbour,
}

impl ByteClasses {
    fn of(network: &Network) -> ByteClasses {
        let has = |test: Label| network.automaton.edges().any(|edge| edge.label == test);
        let (has_word_edge, has_token_edge) = (has(Label::WordEdge), has(Label::TokenEdge));
        let neighbour = |byte: u8| match Neighbour::of(byte) {
            Neighbour::Blank if has_word_edge => Neighbour::Blank,
            Neighbour::Word if has_token_edge => Neighbour::Word,
            _ => Neighbour::Other,
        };
        let mut starts_class = [false; 257];
        let ranges = network.automaton.edges().map(|edge| edge.label).chain([Label::Range(10, 10)]);
        for label in ranges {
            if let Label::Range(low, high) = label {
                starts_class[low as usize] = true;
                starts_class[high as usize + 1] = true;
            }
        }
        let is_first = |&byte: &u8| {
            byte == 0 || starts_class[usize::from(byte)] || neighbour(byte) != neighbour(byte - 1)
        };
        let first_bytes: Vec<u8> = (0..=u8::MAX).filter(is_first).collect();
        ByteClasses {
            of_byte: std::array::from_fn(|byte| {
                (first_bytes.partition_point(|&first| usize::from(first) <= byte) - 1) as u8
            }),
            neighbours: first_bytes.iter().map(|&byte| neighbour(byte)).collect(),
            first_bytes,
            at_start: neighbour(b' '),
        }
    }

    /// The number of classes, which is also the column for the end of the text.
    pub fn end(&self) -> usize {
        self.first_bytes.len()
    }

    /// `None` for the end column.
    pub fn neighbour(&self, column: usize) -> Option<Neighbour> {
        self.neighbours.get(column).copied()
    }
}

/// An interned stack of states to return to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Stack(u32);

impl Stack {
    pub const EMPTY: Stack = Stack(u32::MAX);
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Thread {
    pub state: StateId,
    pub stack: Stack,
}

/// A state of the machine being built.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Subset {
    pub threads: Vec<Thread>,
    pub behind: Neighbour,
}

/// What a subset can do next.
#[derive(Default)]
pub struct Outlook {
    /// By column, in order.
    pub moves: Vec<(usize, Subset)>,
    /// The rules that return past the bottom of a thread's stack, and before what.
    pub returns: Vec<(RuleId, Option<Neighbour>)>,
    /// The verdicts that the end of the text would give.
    pub verdicts: Vec<u32>,
}

pub struct Subsets<'a> {
    network: &'a Network,
    pub classes: ByteClasses,
    /// Each stack's top and the stack below it.
    stacks: IndexSet<(StateId, Stack), FxBuildHasher>,
    visited: FxHashSet<Thread>,
}

impl<'a> Subsets<'a> {
    pub fn new(network: &'a Network) -> Self {
        Subsets {
            network,
            classes: ByteClasses::of(network),
            stacks: IndexSet::default(),
            visited: FxHashSet::default(),
        }
    }

    pub fn start(&self, state: StateId) -> Subset {
        Subset {
            threads: vec![Thread { state, stack: Stack::EMPTY }],
            behind: self.classes.at_start,
        }
    }

    fn pop(&self, stack: Stack) -> Option<(StateId, Stack)> {
        self.stacks.get_index(stack.0 as usize).copied()
    }

    fn top_down(&self, stack: Stack) -> impl Iterator<Item = StateId> + '_ {
        std::iter::successors(self.pop(stack), |&(_, below)| self.pop(below))
            .map(|(frame, _)| frame)
    }

    /// The frames of `stack` from the bottom up.
    pub fn frames(&self, stack: Stack) -> Vec<StateId> {
        let mut frames: Vec<StateId> = self.top_down(stack).collect();
        frames.reverse();
        frames
    }

    pub fn stack_of(
        &mut self,
        bottom_up: impl IntoIterator<Item = StateId>,
        work: &mut Work,
    ) -> Option<Stack> {
        bottom_up.into_iter().try_fold(Stack::EMPTY, |stack, frame| self.push(stack, frame, work))
    }

    fn push(&mut self, stack: Stack, frame: StateId, work: &mut Work) -> Option<Stack> {
        work.spend(1)?;
        if let Some(index) = self.stacks.get_index_of(&(frame, stack)) {
            return Some(Stack(index as u32));
        }
        let (depth, repeats) = self.top_down(stack).fold((0, 0), |(depth, repeats), below| {
            (depth + 1, repeats + usize::from(below == frame))
        });
        work.spend(depth / 8)?;
        (depth < DEEPEST && repeats < MOST_REPEATS)
            .then(|| Stack(self.stacks.insert_full((frame, stack)).0 as u32))
    }

    pub fn outlook(&mut self, subset: &Subset, work: &mut Work) -> Option<Outlook> {
        const AHEADS: [Option<Neighbour>; 4] =
            [None, Some(Neighbour::Blank), Some(Neighbour::Word), Some(Neighbour::Other)];
        let mut outlook = Outlook::default();
        let mut steps = Vec::new();
        let mut closure = Closure { depends_on_ahead: true, ..Closure::default() };
        for ahead in AHEADS {
            if closure.depends_on_ahead {
                closure = self.closure(subset, ahead, work)?;
            }
            outlook.returns.extend(closure.returning.iter().map(|&rule| (rule, ahead)));
            if ahead.is_none() {
                outlook.verdicts.clone_from(&closure.verdicts);
            }
            for &(low, high, thread) in &closure.taking {
                let columns = usize::from(self.classes.of_byte[low as usize])
                    ..=usize::from(self.classes.of_byte[high as usize]);
                steps.extend(
                    columns
                        .filter(|&column| self.classes.neighbour(column) == ahead)
                        .map(|column| (column, thread)),
                );
            }
        }
        work.spend(steps.len())?;
        steps.sort_unstable();
        steps.dedup();
        for same in steps.chunk_by(|a, b| a.0 == b.0) {
            let threads = same.iter().map(|step| step.1).collect();
            outlook
                .moves
                .push((same[0].0, Subset { threads, behind: self.classes.neighbours[same[0].0] }));
        }
        Some(outlook)
    }

    /// Follows every edge that takes no byte.
    fn closure(
        &mut self,
        subset: &Subset,
        ahead: Option<Neighbour>,
        work: &mut Work,
    ) -> Option<Closure> {
        let network = self.network;
        let mut closure = Closure::default();
        let mut pending = subset.threads.clone();
        // Clearing costs as much as the set's capacity, which one wide subset may have raised.
        self.visited.clear();
        self.visited.shrink_to(64);
        while let Some(thread) = pending.pop() {
            if !self.visited.insert(thread) {
                continue;
            }
            let state = &network.automaton[thread.state];
            work.spend(1 + state.edges.len())?;
            if state.returns {
                match self.pop(thread.stack) {
                    Some((state, stack)) => pending.push(Thread { state, stack }),
                    None => closure.returning.extend(network.owner(thread.state)),
                }
            }
            for edge in &state.edges {
                let moved = Thread { state: edge.to, ..thread };
                match edge.label {
                    Label::Range(low, high) => closure.taking.push((low, high, moved)),
                    Label::Finish(verdict) => closure.verdicts.push(verdict),
                    Label::Jump(rule) => {
                        pending.push(Thread { state: network.entry(rule), ..thread })
                    }
                    Label::Call(rule) => {
                        pending.push(Thread {
                            state: network.entry(rule),
                            stack: self.push(thread.stack, edge.to, work)?,
                        });
                    }
                    test => {
                        closure.depends_on_ahead |= test != Label::Skip;
                        if test.passes(subset.behind, ahead) {
                            pending.push(moved);
                        }
                    }
                }
            }
        }
        Some(closure)
    }
}

#[derive(Default)]
struct Closure {
    /// Ranges of bytes, each with the thread that taking one leads to.
    taking: Vec<(u32, u32, Thread)>,
    returning: Vec<RuleId>,
    verdicts: Vec<u32>,
    depends_on_ahead: bool,
}
