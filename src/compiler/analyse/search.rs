//! Runs two parsers over the same characters, the shortest whole text first.

use super::bounds::Bounds;
use super::rules::{LrItem, Node, Rules, Symbol};
use super::seams::{samples, Seam, Shortest};
use super::side::{Action, Side};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Pair {
    sides: [Side; 2],
    /// The symbols that one side has claimed and the other has not, from right to left, and that
    /// side.
    debt: Vec<Symbol>,
    creditor: usize,
    /// The seam before all that has been claimed.
    left: Seam,
    phase: Phase,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Phase {
    /// The sides are equal, so just one must take a blank as text.
    Conflict,
    Reading,
    /// The first side has made a node, and waits for the second to make the same.
    Meeting,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum State {
    Apart(Pair),
    /// A node with two derivations inside it, and the seams around it.
    Joined(Node, Seam, Seam),
}

/// Some symbols, and the seams around them.
pub type Stretch = (Vec<Symbol>, Seam, Seam);

#[derive(Clone)]
pub enum Event {
    Nothing,
    /// These lie to the left of all so far.
    Claimed(Stretch),
    Gap(usize),
    Cut,
    Reduce(usize, LrItem),
    /// The end of the text is `None`. Each side takes it as text, or else in a gap.
    Character(Option<char>, [bool; 2]),
    /// What lies before and after the joined node in its parent.
    Context(Box<[Stretch; 2]>),
}

pub enum Outcome {
    /// With the length of its text.
    Found(Vec<Event>, u32),
    /// No text shorter than this is ambiguous.
    NoneBelow(u32),
}

/// How a state was reached.
struct Arrival {
    len: u32,
    from: Option<usize>,
    event: Event,
}

pub struct Search<'a> {
    rules: &'a Rules,
    shortest: &'a Shortest<'a>,
    bounds: &'a Bounds<'a>,
    longest: u32,
    states: IndexMap<State, Arrival, FxBuildHasher>,
    /// A state counts once, and once more for each eight of its frames and claims.
    pub size: usize,
    most: usize,
    /// The least length of a whole text, the length so far, and the state.
    due: BinaryHeap<(Reverse<u32>, u32, Reverse<usize>)>,
    /// The state whose moves are being made, and its length so far.
    from: Option<usize>,
    len: u32,
}

impl<'a> Search<'a> {
    pub fn new(
        rules: &'a Rules,
        shortest: &'a Shortest<'a>,
        bounds: &'a Bounds<'a>,
        longest: u32,
        most: usize,
    ) -> Self {
        let (states, due) = Default::default();
        Search { rules, shortest, bounds, longest, states, size: 0, most, due, from: None, len: 0 }
    }

    pub fn run(&mut self, conflicts: &[[LrItem; 2]]) -> Outcome {
        for &places in conflicts {
            Seam::ALL.into_iter().for_each(|seam| self.part(places, seam));
            if self.size > self.most {
                return Outcome::NoneBelow(0);
            }
        }
        let mut cleared = 0;
        while let Some((Reverse(least), len, Reverse(index))) = self.due.pop() {
            cleared = least.max(cleared);
            let Some((state, _)) =
                self.states.get_index(index).filter(|(_, arrival)| arrival.len == len)
            else {
                continue;
            };
            (self.from, self.len) = (Some(index), len);
            match state.clone() {
                State::Joined(Node::TOP, Seam::Blank, _) => {
                    return Outcome::Found(self.events(index), len)
                }
                _ if self.size > self.most => return Outcome::NoneBelow(cleared),
                State::Joined(node, left, right) => self.widen(node, left, right),
                State::Apart(pair) => self.step(&pair),
            }
        }
        Outcome::NoneBelow(self.longest + 1)
    }

    fn events(&self, last: usize) -> Vec<Event> {
        let arrival = std::iter::successors(Some(last), |&index| self.states[index].from);
        let mut events = Vec::from_iter(arrival.map(|index| self.states[index].event.clone()));
        events.reverse();
        events
    }

    fn reach(&mut self, state: State, more: u32, event: Event) {
        let len = self.len.saturating_add(more);
        let (to_come, size) = self.estimate(&state);
        let least = len.saturating_add(to_come);
        if least <= self.longest && self.states.get(&state).is_none_or(|known| len < known.len) {
            let index = self.states.insert_full(state, Arrival { len, from: self.from, event }).0;
            self.size += 1 + size / 8;
            self.due.push((Reverse(least), len, Reverse(index)));
        }
    }

    /// The least text that is still to come, and the size of the state.
    fn estimate(&self, state: &State) -> (u32, usize) {
        let pair = match state {
            State::Joined(node, ..) => return (self.bounds.outside(*node), 0),
            State::Apart(pair) => pair,
        };
        let debt = pair
            .debt
            .iter()
            .fold(0u32, |len, &symbol| len.saturating_add(self.bounds.len_of(symbol)));
        let of_side = |side: usize| {
            let (rest, outside) = pair.sides[side].least(self.rules, self.bounds);
            rest.saturating_add(outside.saturating_sub(if side == pair.creditor {
                0
            } else {
                debt
            }))
        };
        (of_side(0).max(of_side(1)), pair.debt.len() + pair.sides[0].size() + pair.sides[1].size())
    }

    fn part(&mut self, mut places: [LrItem; 2], seam: Seam) {
        // One stack leads to both, so the symbols before the shorter are the end of the other's.
        places.sort_by_key(|place| Reverse(place.dot));
        let symbols = self.rules.before(places[0]);
        let shared = places[1].dot as usize;
        let phase = if places[0] == places[1] { Phase::Conflict } else { Phase::Reading };
        let debt = symbols.iter().rev().skip(shared).copied().collect();
        self.pay(
            Pair {
                sides: places.map(|place| Side::at(place, seam)),
                debt,
                creditor: 0,
                left: seam,
                phase,
            },
            symbols,
        );
    }

    /// Goes on with `symbols` put before what `pair` has claimed.
    fn pay(&mut self, pair: Pair, symbols: &[Symbol]) {
        for left in Seam::ALL {
            if let Some(found) = &self.shortest.yields(symbols, left)[pair.left as usize] {
                let event = Event::Claimed((symbols.to_vec(), left, pair.left));
                self.reach(State::Apart(Pair { left, ..pair.clone() }), found.len, event);
            }
        }
    }

    fn step(&mut self, pair: &Pair) {
        let [first, second] = &pair.sides;
        match (first.awaited(self.rules), second.awaited(self.rules)) {
            _ if pair.phase == Phase::Meeting => {
                let is_level = pair.debt.is_empty()
                    && first.seam == second.seam
                    && first.whole() == second.whole();
                match first.whole().filter(|_| is_level) {
                    Some(node) => {
                        self.reach(State::Joined(node, pair.left, first.seam), 0, Event::Nothing)
                    }
                    None => self.move_side(pair, 1),
                }
            }
            (Some(Symbol::Cut), Some(Symbol::Cut)) => {
                let sides = [first, second].map(|side| side.past_character(side.seam));
                self.reach(State::Apart(Pair { sides, ..pair.clone() }), 0, Event::Cut)
            }
            (Some(Symbol::Cut), Some(_)) | (Some(_), Some(Symbol::Cut)) => {}
            (Some(one), Some(other)) => self.read(pair, [one, other]),
            (Some(_), None) => self.move_side(pair, 1),
            (None, _) => {
                if first.whole().is_some() {
                    self.reach(
                        State::Apart(Pair { phase: Phase::Meeting, ..pair.clone() }),
                        0,
                        Event::Nothing,
                    );
                }
                self.move_side(pair, 0)
            }
        }
    }

    fn move_side(&mut self, pair: &Pair, side: usize) {
        let wanted = pair.sides[1 - side].next(self.bounds);
        for (moved, action) in pair.sides[side].moves(self.rules, self.bounds, wanted) {
            let mut next = pair.clone();
            next.sides[side] = moved;
            match action {
                Action::Nothing => self.reach(State::Apart(next), 0, Event::Nothing),
                Action::Gap => self.reach(State::Apart(next), 0, Event::Gap(side)),
                Action::Reduce(place) => {
                    self.reach(State::Apart(next), 0, Event::Reduce(side, place))
                }
                Action::Claim(place) => self.claim(next, side, self.rules.before(place)),
            }
        }
    }

    fn claim(&mut self, mut pair: Pair, side: usize, symbols: &[Symbol]) {
        let owed = if side == pair.creditor { 0 } else { pair.debt.len().min(symbols.len()) };
        let (fresh, shared) = symbols.split_at(symbols.len() - owed);
        if pair.debt.drain(..owed).eq(shared.iter().rev().copied()) {
            pair.debt.extend(fresh.iter().rev());
            pair.creditor = match (pair.debt.is_empty(), fresh.is_empty()) {
                (true, _) => 0,
                (false, true) => pair.creditor,
                (false, false) => side,
            };
            self.pay(pair, fresh);
        }
    }

    /// Both sides take one character, each as text or in a gap.
    fn read(&mut self, pair: &Pair, symbols: [Symbol; 2]) {
        let sets = symbols.map(|symbol| match symbol {
            Symbol::Character(set) => Some(&self.rules.sets[set]),
            _ => None,
        });
        let blank_of = |side: usize| match symbols[side] {
            Symbol::Character(set) => self.rules.blanks[set],
            _ => None,
        };
        let mut yields = Vec::from_iter(blank_of(0).map(|blank| (Some(blank), [true, false])));
        if pair.phase == Phase::Reading {
            yields.extend(blank_of(1).map(|blank| (Some(blank), [false, true])));
            yields.push((Some(' '), [false, false]));
            match sets {
                [Some(one), Some(other)] => {
                    let mut both = one.clone();
                    both.intersect(other);
                    yields.extend(
                        samples(&both).into_iter().map(|character| (Some(character), [true, true])),
                    );
                }
                [None, None] => yields.push((None, [true, true])),
                _ => {}
            }
        }
        for (character, as_text) in yields {
            let take = |side: &Side, is_text: bool| match character {
                _ if !is_text => side.past_blank_in_gap(),
                Some(character) => Some(side.past_character(side.seam.after_character(character)?)),
                None => Some(side.past_character(Seam::Blank)),
            };
            if let Some(sides) =
                take(&pair.sides[0], as_text[0]).zip(take(&pair.sides[1], as_text[1]))
            {
                let next = Pair {
                    sides: sides.into(),
                    debt: pair.debt.clone(),
                    phase: Phase::Reading,
                    ..*pair
                };
                let len = match as_text {
                    [false, false] => self.rules.blank_len,
                    _ => character.map_or(0, char::len_utf8) as u32,
                };
                self.reach(State::Apart(next), len, Event::Character(character, as_text));
            }
        }
    }

    /// Puts a joined node into each production that calls it.
    fn widen(&mut self, node: Node, left: Seam, right: Seam) {
        for &place in &self.rules.uses[node.0] {
            let (before, after) = (self.rules.before(place), self.rules.after(place.next()));
            let endings = self.shortest.yields(after, right);
            for start in Seam::ALL {
                let Some(opening) = &self.shortest.yields(before, start)[left as usize] else {
                    continue;
                };
                for (end, ending) in Seam::ALL.into_iter().zip(&endings) {
                    let Some(ending) = ending else { continue };
                    let context =
                        Box::new([(before.to_vec(), start, left), (after.to_vec(), right, end)]);
                    let state = State::Joined(self.rules.production(place).node, start, end);
                    self.reach(
                        state,
                        opening.len.saturating_add(ending.len),
                        Event::Context(context),
                    );
                }
            }
        }
    }
}
