//! Where threads return to: the part of a graph-structured stack that a table's state keeps
//! in mind, and the frames that the rest of it is cut into.
//!
//! The calls that were made at one position of the text form a *layer*, which may have
//! cycles. Its callers lie in the same layer, in a lower one, or in a *slot* of the frame on
//! top of the real stack. Places are interned, so equal futures are equal numbers.

use super::budget::{Built, Work};
use crate::compiler::ir::RuleId;
use crate::compiler::network::automaton::StateId;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place(u32);

impl Place {
    /// That of the states around a whole text, which never return.
    pub const NOWHERE: Place = Place(0);
}

/// An entrance of a frame. Its name says as little as it can, since every state has a copy
/// for each slot that its threads can return to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slot {
    /// Whether it only leads on to slots of the frame below.
    is_passage: bool,
    /// Whether returns from the rule that was called can have no bound.
    pub unwinds: bool,
    /// Tells apart the slots that are otherwise alike.
    rank: usize,
}

/// What the real stack holds: for each slot, places of at most one layer.
pub type Frame = Vec<(Slot, Vec<Place>)>;

/// A rule that was called, and the state and place of each caller.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Call {
    /// `None` in the place of a call of a whole text. All symbols then share that frame, where
    /// each one's own would have to be followed through the whole table.
    pub rule: Option<RuleId>,
    /// Whether returns from the rule can have no bound.
    pub unwinds: bool,
    pub callers: Vec<(StateId, Link)>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Link {
    /// Another call of the same layer.
    Within(usize),
    Below(Place),
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Target {
    Nowhere,
    Slot(Slot),
    /// The first of these calls. The others are those that it leads to.
    Layer(Rc<[Call]>),
}

/// What lies at and below some places.
#[derive(Clone, Copy, Default)]
pub struct Shape {
    /// The most layers on a way down.
    pub height: usize,
    /// A bit for each rule that a layer starts with, modulo 63, and one for a whole text.
    rules: u64,
    has_passage: bool,
    has_other_slot: bool,
}

impl Shape {
    /// At least this many layers repeat a rule that is open below them.
    pub fn repeats(self) -> usize {
        self.height.saturating_sub(self.rules.count_ones() as usize)
    }

    /// Whether the calls in the top frame are all given up.
    pub fn only_passes(self) -> bool {
        self.has_passage && !self.has_other_slot
    }
}

pub struct Places {
    targets: IndexMap<Target, Shape, FxBuildHasher>,
    callers: FxHashMap<Place, Rc<[(StateId, Place)]>>,
}

impl Places {
    pub fn new() -> Places {
        let targets = IndexMap::from_iter([(Target::Nowhere, Shape::default())]);
        Places { targets, callers: FxHashMap::default() }
    }

    pub fn slot(&self, place: Place) -> Option<Slot> {
        match self.target(place) {
            Target::Slot(slot) => Some(slot),
            Target::Nowhere | Target::Layer(_) => None,
        }
    }

    pub fn shape(&self, places: impl IntoIterator<Item = Place>) -> Shape {
        places.into_iter().map(|place| self.targets[place.0 as usize]).fold(
            Shape::default(),
            |a, b| Shape {
                height: a.height.max(b.height),
                rules: a.rules | b.rules,
                has_passage: a.has_passage | b.has_passage,
                has_other_slot: a.has_other_slot | b.has_other_slot,
            },
        )
    }

    /// If `place` is a slot that is not the first of its kind: a frame whose first slot of
    /// that kind leads to it, and the place of that slot.
    pub fn renamed(&mut self, place: Place) -> Option<(Frame, Place)> {
        let first = Slot { rank: 0, ..self.slot(place).filter(|slot| slot.rank > 0)? };
        Some((vec![(first, vec![place])], self.intern(Target::Slot(first))))
    }

    /// Who goes on when the call at `place` returns. A slot has nobody until it is unfolded.
    pub fn callers(&mut self, place: Place, work: &mut Work) -> Built<Rc<[(StateId, Place)]>> {
        if let Some(known) = self.callers.get(&place) {
            return Ok(Rc::clone(known));
        }
        let Target::Layer(calls) = self.target(place) else { return Ok(Rc::default()) };
        let callers = calls[0].callers.iter().map(|&(state, link)| match link {
            Link::Within(call) => Ok((state, self.of_call(&calls, call, work)?)),
            Link::Below(place) => Ok((state, place)),
        });
        let callers: Rc<[_]> = callers.collect::<Built<_>>()?;
        self.callers.insert(place, Rc::clone(&callers));
        Ok(callers)
    }

    /// The place of one of a layer's `calls`, without those that it does not lead to.
    pub fn of_call(&mut self, calls: &[Call], first: usize, work: &mut Work) -> Built<Place> {
        let mut order = IndexSet::<usize, FxBuildHasher>::from_iter([first]);
        let mut layer = Vec::new();
        while let Some(&index) = order.get_index(layer.len()) {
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
            let is_inner = callers.iter().any(|caller| below(caller) != Some(Place::NOWHERE));
            let rule = calls[index].rule.filter(|_| is_inner);
            layer.push(Call { rule, callers, ..calls[index] });
        }
        Ok(self.intern(Target::Layer(layer.into())))
    }

    fn target(&self, place: Place) -> Target {
        self.targets.keys()[place.0 as usize].clone()
    }

    fn intern(&mut self, target: Target) -> Place {
        if let Some(index) = self.targets.get_index_of(&target) {
            return Place(index as u32);
        }
        let shape = match &target {
            Target::Nowhere => Shape::default(),
            Target::Slot(slot) => Shape {
                has_passage: slot.is_passage,
                has_other_slot: !slot.is_passage,
                ..Shape::default()
            },
            Target::Layer(calls) => {
                let below =
                    self.shape(calls.iter().flat_map(|call| &call.callers).filter_map(below));
                Shape {
                    height: below.height + 1,
                    rules: below.rules | 1 << calls[0].rule.map_or(63, |rule| rule.0 % 63),
                    ..below
                }
            }
        };
        Place(self.targets.insert_full(target, shape).0 as u32)
    }

    /// The layer at `place`, with `change` made to the lower places of each returning state.
    fn relink(&mut self, place: Place, change: &mut impl Change, work: &mut Work) -> Built<Place> {
        let Target::Layer(calls) = self.target(place) else { return Ok(place) };
        let mut changed = Vec::new();
        for call in calls.iter() {
            let mut callers = Vec::new();
            for same in call.callers.chunk_by(|a, b| a.0 == b.0) {
                callers.extend(same.iter().filter(|caller| below(caller).is_none()));
                let lower: Vec<Place> = same.iter().filter_map(below).collect();
                callers.extend(
                    change
                        .apply(self, &lower, work)?
                        .into_iter()
                        .map(|place| (same[0].0, Link::Below(place))),
                );
            }
            changed.push(Call { callers, ..*call });
        }
        self.of_call(&changed, 0, work)
    }
}

fn below(&(_, link): &(StateId, Link)) -> Option<Place> {
    match link {
        Link::Within(_) => None,
        Link::Below(place) => Some(place),
    }
}

/// Moves a frame between the real stack and the places that are kept in mind.
pub trait Change {
    /// What becomes of the places that one state returns to. They are in order.
    fn apply(&mut self, all: &mut Places, places: &[Place], work: &mut Work) -> Built<Vec<Place>>;
}

/// After a pop: puts the places of a frame where its slots were.
pub struct Unfold<'a> {
    frame: &'a Frame,
    done: FxHashMap<Place, Place>,
}

impl<'a> Unfold<'a> {
    pub fn new(frame: &'a Frame) -> Self {
        Unfold { frame, done: FxHashMap::default() }
    }
}

impl Change for Unfold<'_> {
    fn apply(&mut self, all: &mut Places, places: &[Place], work: &mut Work) -> Built<Vec<Place>> {
        let mut unfolded = Vec::new();
        for &place in places {
            if let Some(slot) = all.slot(place) {
                let entry = self.frame.binary_search_by_key(&slot, |entry| entry.0);
                unfolded.extend(entry.iter().flat_map(|&index| &self.frame[index].1));
            } else if let Some(&known) = self.done.get(&place) {
                unfolded.push(known);
            } else {
                let changed = all.relink(place, self, work)?;
                self.done.insert(place, changed);
                unfolded.push(changed);
            }
        }
        work.spend(unfolded.len())?;
        Ok(unfolded)
    }
}

/// Before a push: makes a frame of the lowest layer, and puts its slots where that layer was.
///
/// All the low places of one state share a slot. So a frame has no more slots than there
/// are states, however many readings it stands for.
#[derive(Default)]
pub struct Peel {
    slots: IndexMap<Vec<Place>, Slot, FxBuildHasher>,
    done: FxHashMap<Place, Place>,
}

impl Peel {
    pub fn into_frame(self) -> Frame {
        let mut frame: Frame =
            self.slots.into_iter().map(|(places, slot)| (slot, places)).collect();
        frame.sort_unstable_by_key(|entry| entry.0);
        frame
    }

    fn slot_for(&mut self, all: &Places, low: Vec<Place>) -> Option<Slot> {
        let names = low.iter().filter_map(|&place| match all.target(place) {
            Target::Nowhere => None,
            Target::Slot(slot) => Some(Slot { is_passage: true, rank: 0, ..slot }),
            Target::Layer(calls) => {
                Some(Slot { is_passage: false, unwinds: calls[0].unwinds, rank: 0 })
            }
        });
        let name = names.reduce(|a, b| Slot {
            is_passage: a.is_passage && b.is_passage,
            unwinds: a.unwinds || b.unwinds,
            rank: 0,
        })?;
        let rank = self.slots.values().filter(|&&slot| Slot { rank: 0, ..slot } == name).count();
        Some(*self.slots.entry(low).or_insert(Slot { rank, ..name }))
    }
}

impl Change for Peel {
    fn apply(&mut self, all: &mut Places, places: &[Place], work: &mut Work) -> Built<Vec<Place>> {
        work.spend(places.len())?;
        let (low, high): (Vec<Place>, Vec<Place>) = places
            .iter()
            .partition(|&&place| place != Place::NOWHERE && all.shape([place]).height <= 1);
        let mut peeled =
            Vec::from_iter(self.slot_for(all, low).map(|slot| all.intern(Target::Slot(slot))));
        for place in high {
            let changed = match self.done.get(&place) {
                Some(&known) => known,
                None => all.relink(place, self, work)?,
            };
            self.done.insert(place, changed);
            peeled.push(changed);
        }
        Ok(peeled)
    }
}
