//! The subset construction over the network, which both the DFAs and the pushdown
//! automaton come from. It follows calls: each thread has a place to return to.
//!
//! A blank or comment is skipped by the thread that took the text before it, which then
//! *owes* a gap: it must cross one before it takes text again. So no rule is left or
//! entered until the next token is in sight, and blanks never cause a conflict.

use super::budget::{Built, Work};
use super::classes::ByteClasses;
use super::contexts::{Call, Change, Link, Place, Places, Shape};
use super::table::{Cell, Table};
use crate::compiler::ir::RuleId;
use crate::compiler::network::automaton::{Label, StateId};
use crate::compiler::network::lookahead::Lookahead;
use crate::compiler::network::Network;
use crate::format::{is_blank, Neighbour};
use rustc_hash::{FxHashMap, FxHashSet};

/// The state of a thread whose rule has ended, and which waits for its slot to be unfolded.
const RETURNING: StateId = StateId(u32::MAX);
/// That of a thread in a comment, which stands for those that wait on the stack for its end.
const STANDING_IN: StateId = StateId(u32::MAX - 1);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Phase {
    /// It may take text. This is the kind of byte behind it.
    Free(Neighbour),
    Owing,
    /// In this state of the DFA of this `%skip` symbol.
    InComment(u32, u32),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Thread {
    pub state: StateId,
    phase: Phase,
    pub place: Place,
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

    /// If all are at the same point of a comment: one thread to stand in for them until it
    /// ends, and what they are then.
    pub fn split_off_comment(&self) -> Option<(Subset, Subset)> {
        let first = self.first().filter(|first| {
            matches!(first.phase, Phase::InComment(..)) && first.state != STANDING_IN
        })?;
        self.iter().all(|thread| thread.phase == first.phase).then(|| {
            let waiting = self.iter().map(|&thread| Thread { phase: Phase::Owing, ..thread });
            (
                Subset(vec![Thread { state: STANDING_IN, place: Place::NOWHERE, ..*first }]),
                Subset(waiting.collect()),
            )
        })
    }

    pub fn with_place(&self, place: Place) -> Subset {
        Subset::of(self.iter().map(|&thread| Thread { place, ..thread }).collect())
    }
}

impl std::ops::Deref for Subset {
    type Target = [Thread];

    fn deref(&self) -> &[Thread] {
        &self.0
    }
}

/// What a subset does before the bytes of one column.
#[derive(Default)]
pub struct Step {
    /// The threads that take the byte, after it.
    pub advanced: Subset,
    /// Those that return into the real stack, and may take it there.
    pub returning: Subset,
    /// The rules that have ended for that.
    pub ended: Vec<RuleId>,
}

#[derive(Default)]
pub struct Outlook {
    /// By column, in order. A column in which every thread dies has none.
    pub steps: Vec<(usize, Step)>,
    /// The verdicts that the end of the text would give.
    pub verdicts: Vec<u32>,
}

/// All that some threads reach without taking a byte.
#[derive(Default)]
struct Closure {
    /// Ranges of bytes, each with the state and place that taking one leads to.
    taking: Vec<(u32, u32, StateId, Place)>,
    /// Each with the rule that has ended, unless that was already allowed to.
    returning: Vec<(Option<RuleId>, Thread)>,
    verdicts: Vec<u32>,
    depends_on_ahead: bool,
}

/// What every subset of one network is made with.
pub struct Setting<'a> {
    pub network: &'a Network,
    pub lookahead: Lookahead,
    pub classes: ByteClasses,
    /// The DFAs of the `%skip` symbols.
    pub comments: &'a [Table],
    /// For each state, the first that does the same once it can take no more text.
    resting: Vec<StateId>,
    /// For each column, the phases in which its bytes start to be skipped.
    skips: Vec<Vec<Phase>>,
}

impl<'a> Setting<'a> {
    pub fn new(network: &'a Network, comments: &'a [Table]) -> Self {
        let lookahead = Lookahead::of(network);
        let mut first = FxHashMap::default();
        let resting = network.automaton.ids().map(|id| {
            let state = &network.automaton[id];
            let silent: Vec<_> = state
                .edges
                .iter()
                .filter(|edge| !matches!(edge.label, Label::Range(..)))
                .map(|edge| (edge.label, edge.to))
                .collect();
            let follow =
                network.owner(id).filter(|_| state.returns).map(|rule| &lookahead.follow[rule]);
            if lookahead.before_gap[id.index()] {
                *first.entry((silent, follow)).or_insert(id)
            } else {
                id
            }
        });
        let resting = resting.collect();
        let classes = ByteClasses::of(network);
        let skips = classes.first_bytes.iter().map(|&byte| {
            let comments = (0..)
                .zip(comments)
                .filter_map(|(comment, table)| in_comment(comment, table.cell(0, Some(byte))));
            is_blank(byte).then_some(Phase::Owing).into_iter().chain(comments).collect()
        });
        Setting { network, skips: skips.collect(), classes, comments, resting, lookahead }
    }

    /// Whether a thread is at the end of a comment that `ahead` cannot continue.
    fn ends_comment(&self, thread: Thread, ahead: Option<u8>) -> bool {
        let Phase::InComment(comment, state) = thread.phase else { return false };
        let cell = |byte| self.comments[comment as usize].cell(state as usize, byte);
        cell(None).is_some() && (ahead.is_none() || cell(ahead).is_none())
    }

    /// Adds the ways in which `thread` can skip a byte of `column`.
    fn skip(&self, thread: Thread, column: usize, advanced: &mut Vec<Thread>) {
        let byte = self.classes.byte(column);
        match thread.phase {
            Phase::InComment(comment, state) if !self.ends_comment(thread, byte) => {
                let next = self.comments[comment as usize].cell(state as usize, byte);
                advanced.extend(in_comment(comment, next).map(|phase| Thread { phase, ..thread }));
            }
            _ if self.lookahead.before_gap.get(thread.state.index()) == Some(&true) => {
                for &phase in &self.skips[column] {
                    advanced.push(Thread {
                        state: self.resting[thread.state.index()],
                        phase,
                        ..thread
                    });
                }
            }
            _ => {}
        }
    }

    /// If only some of `threads` are in the body of one comment: those, and the others. Side by
    /// side they would copy every state that the others reach before the comment ends.
    pub fn part_at_comment(&self, threads: &Subset) -> Option<(Subset, Subset)> {
        let is_in_body = |phase: &Phase| {
            let Phase::InComment(comment, state) = *phase else { return false };
            let row = &self.comments[comment as usize].rows[state as usize];
            row.iter().any(|cell| cell.1 == Cell::State(state as usize))
        };
        let phase = threads.iter().map(|thread| thread.phase).find(is_in_body)?;
        let (inside, others): (_, Vec<_>) =
            threads.iter().partition(|thread| thread.phase == phase);
        (!others.is_empty()).then_some((Subset(inside), Subset(others)))
    }

    /// Whether anything can take `ahead` after `rule` has returned with this thread.
    fn may_follow(&self, rule: RuleId, thread: Thread, ahead: Option<u8>) -> bool {
        let behind = if let Phase::Free(behind) = thread.phase { behind } else { Neighbour::Blank };
        self.lookahead.follow[rule].contains(behind, ahead)
    }
}

fn in_comment(comment: u32, cell: Option<Cell>) -> Option<Phase> {
    let Cell::State(state) = cell? else { return None };
    Some(Phase::InComment(comment, state as u32))
}

pub struct Subsets<'a> {
    pub setting: &'a Setting<'a>,
    pub places: Places,
}

impl<'a> Subsets<'a> {
    pub fn new(setting: &'a Setting<'a>) -> Self {
        Subsets { setting, places: Places::new() }
    }

    pub fn start(&self, state: StateId) -> Subset {
        Subset(vec![Thread {
            state,
            phase: Phase::Free(self.setting.classes.at_start),
            place: Place::NOWHERE,
        }])
    }

    pub fn shape(&self, subset: &Subset) -> Shape {
        self.places.shape(subset.iter().map(|thread| thread.place))
    }

    pub fn change(
        &mut self,
        subset: &Subset,
        change: &mut impl Change,
        work: &mut Work,
    ) -> Built<Subset> {
        let mut threads = Vec::new();
        for same in subset.chunk_by(|a, b| (a.state, a.phase) == (b.state, b.phase)) {
            let places: Vec<Place> = same.iter().map(|thread| thread.place).collect();
            let changed = change.apply(&mut self.places, &places, work)?;
            threads.extend(changed.into_iter().map(|place| Thread { place, ..same[0] }));
        }
        Ok(Subset::of(threads))
    }

    pub fn outlook(&mut self, subset: &Subset, work: &mut Work) -> Built<Outlook> {
        let setting = self.setting;
        let mut outlook = Outlook::default();
        // A closure depends on the kind of byte ahead, if at all, and on the comments that it ends.
        let mut closures: Vec<(Option<Neighbour>, Vec<Thread>, Closure)> = Vec::new();
        for column in 0..=setting.classes.end() {
            let byte = setting.classes.byte(column);
            let ahead = setting.classes.neighbour(column);
            let ended: Vec<Thread> = subset
                .iter()
                .copied()
                .filter(|&thread| setting.ends_comment(thread, byte))
                .collect();
            let fits = |(kind, threads, closure): &(_, Vec<Thread>, Closure)| {
                *threads == ended && (*kind == ahead || !closure.depends_on_ahead)
            };
            let index = closures.iter().position(fits).unwrap_or(closures.len());
            if index == closures.len() {
                let closure = self.closure(subset, &ended, ahead, work)?;
                closures.push((ahead, ended, closure));
            }
            let closure = &closures[index].2;
            let step = self.step(subset, closure, column);
            work.spend(
                step.advanced.len()
                    + step.returning.len()
                    + (subset.len() + closure.taking.len()) / 8,
            )?;
            if byte.is_none() {
                outlook.verdicts.clone_from(&closure.verdicts);
            }
            if !step.advanced.is_empty() || !step.returning.is_empty() {
                outlook.steps.push((column, step));
            }
        }
        Ok(outlook)
    }

    fn step(&self, subset: &Subset, closure: &Closure, column: usize) -> Step {
        let setting = self.setting;
        let mut advanced = Vec::new();
        let byte = setting.classes.byte(column);
        if let Some((byte, kind)) = byte.zip(setting.classes.neighbour(column)) {
            let taking =
                closure.taking.iter().filter(|edge| (edge.0..=edge.1).contains(&byte.into()));
            advanced.extend(taking.map(|&(_, _, state, place)| Thread {
                state,
                phase: Phase::Free(kind),
                place,
            }));
            subset.iter().for_each(|&thread| setting.skip(thread, column, &mut advanced));
        }
        let returning = closure.returning.iter().filter(|&&(rule, thread)| {
            rule.is_none_or(|rule| setting.may_follow(rule, thread, byte))
        });
        let (ended, returning): (Vec<_>, _) = returning.copied().unzip();
        Step {
            advanced: Subset::of(advanced),
            returning: Subset::of(returning),
            ended: ended.into_iter().flatten().collect(),
        }
    }

    /// `ended` are the threads of `subset` whose comments end here.
    fn closure(
        &mut self,
        subset: &Subset,
        ended: &[Thread],
        ahead: Option<Neighbour>,
        work: &mut Work,
    ) -> Built<Closure> {
        let outside =
            subset.iter().copied().filter(|thread| !matches!(thread.phase, Phase::InComment(..)));
        let threads =
            outside.chain(ended.iter().map(|&thread| Thread { phase: Phase::Owing, ..thread }));
        let mut walk = Walk {
            setting: self.setting,
            pending: threads
                .map(|thread| (thread.state, thread.phase, Link::Below(thread.place)))
                .collect(),
            calls: Vec::new(),
            call_of: FxHashMap::default(),
            returned: Vec::new(),
            taking: Vec::new(),
            closure: Closure::default(),
        };
        let mut visited = FxHashSet::default();
        while let Some((state, phase, link)) = walk.pending.pop() {
            if visited.insert((state, phase, link)) {
                walk.visit(state, phase, link, ahead, &mut self.places, work)?;
            }
        }
        let mut place_of = vec![None; walk.calls.len()];
        for (low, high, state, link) in walk.taking {
            let place = match link {
                Link::Below(place) => place,
                Link::Within(call) => match place_of[call] {
                    Some(place) => place,
                    None => *place_of[call].insert(self.places.of_call(&walk.calls, call, work)?),
                },
            };
            walk.closure.taking.push((low, high, state, place));
        }
        Ok(walk.closure)
    }
}

/// A closure in the making, with the layer of the calls that it makes.
struct Walk<'a> {
    setting: &'a Setting<'a>,
    pending: Vec<(StateId, Phase, Link)>,
    calls: Vec<Call>,
    call_of: FxHashMap<(RuleId, Phase), usize>,
    /// For each call, the phases in which it has returned without text.
    returned: Vec<Vec<Phase>>,
    taking: Vec<(u32, u32, StateId, Link)>,
    closure: Closure,
}

impl Walk<'_> {
    fn visit(
        &mut self,
        id: StateId,
        phase: Phase,
        link: Link,
        ahead: Option<Neighbour>,
        places: &mut Places,
        work: &mut Work,
    ) -> Built<()> {
        let Setting { network, classes, .. } = self.setting;
        let state = network.automaton.states.get(id.index());
        if state.is_none_or(|state| state.returns) {
            self.give_back(network.owner(id), phase, link, places, work)?;
        }
        let edges = state.map_or(&[][..], |state| &state.edges);
        work.spend(2 + edges.len())?;
        for edge in edges {
            match (edge.label, phase) {
                (Label::Range(low, high), Phase::Free(_)) => {
                    self.taking.push((low, high, edge.to, link))
                }
                (Label::Finish(verdict), Phase::Free(_)) => self.closure.verdicts.push(verdict),
                (Label::Range(..) | Label::Finish(_), _) => {}
                (Label::Skip, _) => self.pending.push((edge.to, phase, link)),
                (Label::Jump(rule), _) => self.pending.push((network.entry(rule), phase, link)),
                (Label::Call(rule), _) => self.call(rule, phase, (edge.to, link)),
                (gap, Phase::Free(behind)) => {
                    self.closure.depends_on_ahead = true;
                    self.pending
                        .extend(gap.passes(behind, ahead).then_some((edge.to, phase, link)));
                }
                _ => self.pending.push((edge.to, Phase::Free(classes.at_start), link)),
            }
        }
        Ok(())
    }

    fn call(&mut self, rule: RuleId, phase: Phase, caller: (StateId, Link)) {
        let call = *self.call_of.entry((rule, phase)).or_insert(self.calls.len());
        if call == self.calls.len() {
            let unwinds = self.setting.lookahead.unwinds[rule];
            self.calls.push(Call { rule: Some(rule), unwinds, callers: Vec::new() });
            self.returned.push(Vec::new());
            self.pending.push((self.setting.network.entry(rule), phase, Link::Within(call)));
        }
        self.calls[call].callers.push(caller);
        self.pending.extend(self.returned[call].iter().map(|&phase| (caller.0, phase, caller.1)));
    }

    fn give_back(
        &mut self,
        rule: Option<RuleId>,
        phase: Phase,
        link: Link,
        places: &mut Places,
        work: &mut Work,
    ) -> Built<()> {
        match link {
            Link::Within(call) if self.returned[call].contains(&phase) => {}
            Link::Within(call) => {
                self.returned[call].push(phase);
                self.pending.extend(
                    self.calls[call].callers.iter().map(|&(state, link)| (state, phase, link)),
                );
            }
            Link::Below(place) if place == Place::NOWHERE || places.slot(place).is_some() => {
                self.closure.returning.push((rule, Thread { state: RETURNING, phase, place }));
            }
            Link::Below(place) => {
                let callers = places.callers(place, work)?;
                self.pending.extend(
                    callers.iter().map(|&(state, place)| (state, phase, Link::Below(place))),
                );
            }
        }
        Ok(())
    }
}
