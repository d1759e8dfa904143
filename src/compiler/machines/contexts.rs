//! A thread's *context* is the set of stacks that it may have: where it returns to, where that
//! returns to, and so on. It is a node of a graph-structured stack, like a prediction context in
//! ALL(*). Contexts are interned, so two threads with the same future are equal.
//!
//! The calls that were opened at one position of the text form a *level*. A call's callers lie in
//! its own level, as with left recursion, or in a lower one. Under the lowest level there is either
//! nothing, or a *hole*, which stands for whatever the pushdown automaton has on its stack.
//!
//! Two rewrites move a level between the contexts and that stack. A hole in a state is filled by
//! the top frame, and a hole in a frame by the frame below it. Say that `a` has called `b`:
//!
//! ```text
//!                      Split, before a push
//! b ─▶ a ─▶ old hole   ────────────────────▶   b ─▶ new hole
//!                      ◀────────────────────   frame { new hole: a ─▶ old hole }
//!                       Plug, after a pop
//! ```

use super::budget::{Built, Work};
use crate::compiler::ir::RuleId;
use crate::compiler::network::automaton::StateId;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ContextId(u32);

impl ContextId {
    /// The empty stack, of the states around a whole text.
    pub const EMPTY: ContextId = ContextId(0);
}

/// Names one entry of a frame. The name says as little as it can of what will fill the hole, since
/// threads that differ only in their holes make different states.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Hole {
    /// Whether the split that made it moved only holes, and no call. A return into it is then
    /// forwarded to the frame below.
    forwards: bool,
    /// Whether a return into it can lead to any number of others before the next byte, as at the
    /// end of the `if`s in `if … if … if …`, each of which may still take an `else`.
    pub unwinds: bool,
    /// Tells apart the holes of one frame that are otherwise alike. It counts from 0.
    rank: usize,
}

/// For each hole, in order, the contexts that fill it. Each has at most one level.
pub type Frame = Vec<(Hole, Vec<ContextId>)>;

/// An open call of a rule.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Call {
    /// `None` if no rule calls it, but only the states around a whole text. The lowest frame is
    /// then the same for every symbol, which spares a column of gotos for each.
    pub rule: Option<RuleId>,
    /// As for `Hole`.
    pub unwinds: bool,
    /// The state in which each caller goes on, and that caller's context.
    pub callers: Vec<(StateId, Link)>,
}

/// A caller's context.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Link {
    /// The call at this index of the same level.
    Within(usize),
    Below(ContextId),
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Context {
    Empty,
    Hole(Hole),
    /// The first of these calls. The others are those of its level that it can return through.
    Level(Rc<[Call]>),
}

/// A summary of some contexts and all that lies below them.
#[derive(Clone, Copy, Default)]
pub struct Shape {
    /// The most levels on one path down.
    pub height: usize,
    /// A bit for the rule of each level's first call, modulo 63. The last bit is for `None`.
    rules: u64,
    has_forwarding_hole: bool,
    has_other_hole: bool,
}

impl Shape {
    /// About how many levels repeat a rule that is open below them.
    pub fn repeats(self) -> usize {
        self.height.saturating_sub(self.rules.count_ones() as usize)
    }

    /// Whether these contexts use the top frame only to reach the one below it.
    pub fn only_forwards(self) -> bool {
        self.has_forwarding_hole && !self.has_other_hole
    }

    fn union(self, other: Shape) -> Shape {
        Shape {
            height: self.height.max(other.height),
            rules: self.rules | other.rules,
            has_forwarding_hole: self.has_forwarding_hole | other.has_forwarding_hole,
            has_other_hole: self.has_other_hole | other.has_other_hole,
        }
    }
}

pub struct Contexts {
    /// By `ContextId`.
    interned: IndexMap<Context, Shape, FxBuildHasher>,
    /// The cache of `callers`.
    callers: FxHashMap<ContextId, Rc<[(StateId, ContextId)]>>,
}

impl Contexts {
    pub fn new() -> Contexts {
        let interned = IndexMap::from_iter([(Context::Empty, Shape::default())]);
        Contexts { interned, callers: FxHashMap::default() }
    }

    pub fn hole(&self, context: ContextId) -> Option<Hole> {
        match self.get(context) {
            Context::Hole(hole) => Some(hole),
            Context::Empty | Context::Level(_) => None,
        }
    }

    pub fn shape(&self, contexts: impl IntoIterator<Item = ContextId>) -> Shape {
        let shapes = contexts.into_iter().map(|context| self.interned[context.0 as usize]);
        shapes.fold(Shape::default(), Shape::union)
    }

    /// If `context` is a hole with a rank above 0: a frame that fills the like hole of rank 0 with
    /// it, and the context that is that hole. Only the rank changes, and not `forwards`.
    pub fn as_first_hole(&mut self, context: ContextId) -> Option<(Frame, ContextId)> {
        let first = Hole { rank: 0, ..self.hole(context).filter(|hole| hole.rank > 0)? };
        Some((vec![(first, vec![context])], self.intern(Context::Hole(first))))
    }

    /// The threads that go on when a thread returns to `context`. A hole has none.
    pub fn callers(
        &mut self,
        context: ContextId,
        work: &mut Work,
    ) -> Built<Rc<[(StateId, ContextId)]>> {
        if let Some(known) = self.callers.get(&context) {
            return Ok(Rc::clone(known));
        }
        let Context::Level(calls) = self.get(context) else { return Ok(Rc::default()) };
        let callers = calls[0].callers.iter().map(|&(state, link)| match link {
            Link::Within(call) => Ok((state, self.of_call(&calls, call, work)?)),
            Link::Below(context) => Ok((state, context)),
        });
        let callers: Rc<[_]> = callers.collect::<Built<_>>()?;
        self.callers.insert(context, Rc::clone(&callers));
        Ok(callers)
    }

    /// The context of a thread in `calls[first]`, where `calls` are a level.
    ///
    /// Only the calls that it can return through are kept, in breadth-first order and with their
    /// callers sorted, so that equal graphs are interned as one.
    pub fn of_call(&mut self, calls: &[Call], first: usize, work: &mut Work) -> Built<ContextId> {
        let mut order = IndexSet::<usize, FxBuildHasher>::from_iter([first]);
        let mut level = Vec::new();
        while let Some(&index) = order.get_index(level.len()) {
            let mut callers = calls[index].callers.clone();
            work.spend(4 + callers.len())?;
            callers.sort_unstable_by_key(|&(state, link)| match link {
                Link::Within(call) => (state, Some(calls[call].rule), link),
                Link::Below(_) => (state, None, link),
            });
            callers.dedup();
            for (_, link) in &mut callers {
                if let Link::Within(call) = link {
                    *call = order.insert_full(*call).0;
                }
            }
            let is_called_by_a_rule =
                callers.iter().any(|caller| below(caller) != Some(ContextId::EMPTY));
            let rule = calls[index].rule.filter(|_| is_called_by_a_rule);
            level.push(Call { rule, callers, ..calls[index] });
        }
        Ok(self.intern(Context::Level(level.into())))
    }

    fn get(&self, context: ContextId) -> Context {
        self.interned.keys()[context.0 as usize].clone()
    }

    fn intern(&mut self, context: Context) -> ContextId {
        if let Some(index) = self.interned.get_index_of(&context) {
            return ContextId(index as u32);
        }
        let shape = match &context {
            Context::Empty => Shape::default(),
            Context::Hole(hole) => Shape {
                has_forwarding_hole: hole.forwards,
                has_other_hole: !hole.forwards,
                ..Shape::default()
            },
            Context::Level(calls) => {
                let below =
                    self.shape(calls.iter().flat_map(|call| &call.callers).filter_map(below));
                Shape {
                    height: below.height + 1,
                    rules: below.rules | 1 << calls[0].rule.map_or(63, |rule| rule.0 % 63),
                    ..below
                }
            }
        };
        ContextId(self.interned.insert_full(context, shape).0 as u32)
    }

    /// `context` with its top level kept, and with `rewrite` applied to what lies below that.
    fn rewrite_below(
        &mut self,
        context: ContextId,
        rewrite: &mut impl Rewrite,
        work: &mut Work,
    ) -> Built<ContextId> {
        let Context::Level(calls) = self.get(context) else { return Ok(context) };
        let mut rewritten = Vec::new();
        for call in calls.iter() {
            let mut callers = Vec::new();
            for same_state in call.callers.chunk_by(|a, b| a.0 == b.0) {
                let (state, _) = same_state[0];
                callers.extend(same_state.iter().filter(|caller| below(caller).is_none()));
                let lower: Vec<ContextId> = same_state.iter().filter_map(below).collect();
                let lower = rewrite.apply(self, &lower, work)?;
                callers.extend(lower.into_iter().map(|context| (state, Link::Below(context))));
            }
            rewritten.push(Call { callers, ..*call });
        }
        self.of_call(&rewritten, 0, work)
    }
}

/// A caller's context, if that lies in a lower level.
fn below(&(_, link): &(StateId, Link)) -> Option<ContextId> {
    match link {
        Link::Within(_) => None,
        Link::Below(context) => Some(context),
    }
}

/// `Plug` or `Split`.
pub trait Rewrite {
    /// What becomes of `contexts`, which are those of some threads or callers in one state, in
    /// order.
    fn apply(
        &mut self,
        all: &mut Contexts,
        contexts: &[ContextId],
        work: &mut Work,
    ) -> Built<Vec<ContextId>>;
}

/// After a pop: fills each hole with what the frame has for it.
pub struct Plug<'a> {
    frame: &'a Frame,
    done: FxHashMap<ContextId, ContextId>,
}

impl<'a> Plug<'a> {
    pub fn new(frame: &'a Frame) -> Self {
        debug_assert!(frame.is_sorted_by(|a, b| a.0 < b.0), "each hole once, in order");
        Plug { frame, done: FxHashMap::default() }
    }
}

impl Rewrite for Plug<'_> {
    fn apply(
        &mut self,
        all: &mut Contexts,
        contexts: &[ContextId],
        work: &mut Work,
    ) -> Built<Vec<ContextId>> {
        let mut plugged = Vec::new();
        for &context in contexts {
            if let Some(hole) = all.hole(context) {
                // Saturation may pair a state with a frame that no text puts under it.
                if let Ok(index) = self.frame.binary_search_by_key(&hole, |&(hole, _)| hole) {
                    plugged.extend(&self.frame[index].1);
                }
            } else if let Some(&known) = self.done.get(&context) {
                plugged.push(known);
            } else {
                let rewritten = all.rewrite_below(context, self, work)?;
                self.done.insert(context, rewritten);
                plugged.push(rewritten);
            }
        }
        work.spend(plugged.len())?;
        Ok(plugged)
    }
}

/// Before a push: moves the lowest level of each path into a new frame, and leaves holes where they
/// were. The old holes move into the frame too, since it will lie on top of theirs.
///
/// The contexts that move together share a hole. So a frame has a hole for each distinct set of
/// contexts, and not for each parse.
#[derive(Default)]
pub struct Split {
    holes: IndexMap<Vec<ContextId>, Hole, FxBuildHasher>,
    done: FxHashMap<ContextId, ContextId>,
}

impl Split {
    pub fn into_frame(self) -> Frame {
        let mut frame: Frame = self.holes.into_iter().map(|(moved, hole)| (hole, moved)).collect();
        frame.sort_unstable_by_key(|&(hole, _)| hole);
        frame
    }

    /// The hole that stands for `moved`, unless that is empty.
    fn hole_for(&mut self, all: &Contexts, moved: Vec<ContextId>) -> Option<Hole> {
        debug_assert!(all.shape(moved.iter().copied()).height <= 1, "a frame holds one level");
        let kinds = moved.iter().filter_map(|&context| match all.get(context) {
            Context::Empty => None,
            Context::Hole(hole) => Some(Hole { forwards: true, rank: 0, ..hole }),
            Context::Level(calls) => {
                Some(Hole { forwards: false, unwinds: calls[0].unwinds, rank: 0 })
            }
        });
        let kind = kinds.reduce(|a, b| Hole {
            forwards: a.forwards && b.forwards,
            unwinds: a.unwinds || b.unwinds,
            rank: 0,
        })?;
        let rank = self.holes.values().filter(|&&hole| Hole { rank: 0, ..hole } == kind).count();
        Some(*self.holes.entry(moved).or_insert(Hole { rank, ..kind }))
    }
}

impl Rewrite for Split {
    fn apply(
        &mut self,
        all: &mut Contexts,
        contexts: &[ContextId],
        work: &mut Work,
    ) -> Built<Vec<ContextId>> {
        work.spend(contexts.len())?;
        let (moved, kept): (Vec<ContextId>, Vec<ContextId>) = contexts
            .iter()
            .partition(|&&context| context != ContextId::EMPTY && all.shape([context]).height <= 1);
        let hole = self.hole_for(all, moved).map(|hole| all.intern(Context::Hole(hole)));
        let mut rest = Vec::from_iter(hole);
        for context in kept {
            let rewritten = match self.done.get(&context) {
                Some(&known) => known,
                None => all.rewrite_below(context, self, work)?,
            };
            self.done.insert(context, rewritten);
            rest.push(rewritten);
        }
        Ok(rest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_split_takes_one_level_and_a_plug_gives_it_back() {
        let work = &mut Work(usize::MAX);
        let mut all = Contexts::new();
        let mut context = ContextId::EMPTY;
        for rule in 0..3 {
            // Each level is left recursive.
            let callers = vec![(StateId(1), Link::Below(context)), (StateId(2), Link::Within(0))];
            let call = Call { rule: Some(RuleId(rule)), unwinds: false, callers };
            context = all.of_call(&[call], 0, work).unwrap();
        }
        let mut rest = vec![context];
        let mut stack = Vec::new();
        for height in [2, 1, 0] {
            let mut split = Split::default();
            rest = split.apply(&mut all, &rest, work).unwrap();
            stack.push(split.into_frame());
            assert_eq!(all.shape(rest.iter().copied()).height, height);
        }
        while let Some(frame) = stack.pop() {
            rest = Plug::new(&frame).apply(&mut all, &rest, work).unwrap();
        }
        assert_eq!(rest, [context]);
    }
}
