//! The DFA of an ANTLR lexer, in which a rule that has met a lazy repeat stops at its first end.
//!
//! # Lineage
//!
//! It is the subset construction with ordered threads, which ANTLR runs lazily (Parr, Harwell and
//! Fisher 2014), as RE2 does for leftmost-first matches. A thread carries its stack of calls.
//!
//! # Invariant
//!
//! The threads of a state are in the order of their patterns, and then of their choices. Once one
//! ends its pattern, the later ones of that pattern are dropped if they have met a lazy repeat.
//!
//! # Limits
//!
//! A recursive rule has states without end. They are made from the shallowest on, within a budget,
//! and a text that needs another gets `Outcome::TooDeep`.

use super::recogniser::{Recogniser, Token};
use crate::compiler::ir::{Antlr, Effect, Grammar, Item, Pattern, RuleId, RuleKind, TokenId};
use crate::compiler::machines::budget::{Built, GaveUp, Work};
use crate::compiler::machines::classes::ByteClasses;
use crate::compiler::machines::dfa;
use crate::compiler::machines::table::{Cell, Table, TableState};
use crate::compiler::network::alphabet::Alphabet;
use crate::compiler::network::automaton::{Automaton, Label, StateId};
use crate::compiler::network::{determinise::minimal, minimise};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

/// No UTF-8 has this byte.
pub const END_BYTE: u8 = 0xff;
const WORK: usize = 100_000_000;
const MOST_STATES: usize = 200_000;
/// For the states inside a rule that is inside itself: those that know how deep, and those that
/// are many more, since an opener may also be plain text.
const MOST_NESTED_STATES: [usize; 2] = [2000, 3000];
const DEEPEST: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The first of the patterns that end there.
    Pattern(usize),
    TooDeep,
}

pub struct Patterns {
    /// `END_BYTE` stands for `EOF`.
    pub table: Table,
    /// For each mode, unless it matches nothing.
    pub starts: Vec<Option<usize>>,
    /// By verdict.
    pub outcomes: Vec<Option<Outcome>>,
}

/// An index into `Builder::frames`, or `None` at the end of the pattern.
type Stack = Option<usize>;

/// What is left of an alternative, and of those that called it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Frame {
    rule: RuleId,
    alternative: usize,
    next: usize,
    below: Stack,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place {
    /// In the automaton of a text or a class.
    Reading(StateId),
    Calling(RuleId),
    /// Before what is on top of the stack.
    Returning,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Thread {
    pattern: usize,
    place: Place,
    stack: Stack,
    has_met_lazy: bool,
}

struct Builder<'a> {
    grammar: &'a Grammar,
    antlr: &'a Antlr,
    /// The automata of the texts and classes, and where each starts.
    leaves: Automaton,
    entries: FxHashMap<Item, StateId>,
    frames: IndexSet<Frame, FxBuildHasher>,
    /// For each frame: how often one place recurs at or below it.
    depths: Vec<usize>,
    work: Work,
}

impl Patterns {
    pub fn build(grammar: &Grammar, antlr: &Antlr) -> Built<Patterns> {
        let mut builder = Builder::new(grammar, antlr);
        let classes = builder.classes();
        let mut states = IndexSet::<Vec<Thread>, FxBuildHasher>::default();
        let mut starts = Vec::new();
        for mode in 0..antlr.modes {
            starts.push(states.insert_full(builder.start(mode)?).0);
        }
        let too_deep = antlr.patterns.len() as u32 + 1;
        let mut due = BinaryHeap::from_iter((0..states.len()).map(|state| Reverse((0, state))));
        let mut verdicts = vec![too_deep; states.len()];
        let mut edges = Vec::new();
        let mut targets = FxHashMap::default();
        let mut nested = [0; 2];
        while let Some(Reverse((depth, state))) = due.pop() {
            let least = builder.depths_of(&states[state]).min().unwrap_or(0);
            let sort = usize::from(least + 1 < depth);
            nested[sort] += usize::from(depth > 0);
            if depth > DEEPEST || depth > 0 && nested[sort] > MOST_NESTED_STATES[sort] {
                continue;
            } else if states.len() > MOST_STATES {
                return Err(GaveUp::States);
            }
            let ended = states[state].iter().find(|thread| thread.place == Place::Returning);
            verdicts[state] = ended.map_or(0, |thread| thread.pattern as u32 + 1);
            for (column, moved) in builder.step(&states[state], &classes)? {
                if !targets.contains_key(&moved) {
                    let (target, is_new) = states.insert_full(builder.closure(&moved)?);
                    if is_new {
                        due.push(Reverse((
                            builder.depths_of(&states[target]).max().unwrap_or(0),
                            target,
                        )));
                        verdicts.push(too_deep);
                    }
                    targets.insert(moved.clone(), target);
                }
                edges.push((state, column, targets[&moved]));
            }
        }
        let merged = minimise::merge(edges.clone(), &verdicts);
        let table = Table::pack(dfa::rows(&merged, &edges, &verdicts, classes.end()), 0, &classes);
        let patterns = (0..antlr.patterns.len()).map(Outcome::Pattern).chain([Outcome::TooDeep]);
        Ok(Patterns {
            table: table.ok_or(GaveUp::States)?,
            starts: starts.into_iter().map(|start| merged.new_ids[start]).collect(),
            outcomes: [None].into_iter().chain(patterns.map(Some)).collect(),
        })
    }

    /// Its table, where a pattern that makes a token type has the `tokens` of that.
    pub fn recogniser(&self, antlr: &Antlr, tokens: impl Fn(TokenId) -> Vec<Token>) -> Recogniser {
        let verdict = |outcome: &Option<Outcome>| {
            let Outcome::Pattern(index) = (*outcome)? else { return None };
            let Effect::Token(token) = antlr.patterns[index].effect else { return None };
            Some(tokens(token))
        };
        Recogniser {
            table: self.table.clone(),
            verdicts: self.outcomes.iter().map(|it| verdict(it).unwrap_or_default()).collect(),
            starts: self.starts.iter().flatten().copied().collect(),
        }
    }

    pub fn outcome(&self, state: usize) -> Option<Outcome> {
        match self.table.cell(TableState(state), None)? {
            Cell::Verdict(verdict) => self.outcomes[verdict as usize],
            _ => None,
        }
    }
}

impl<'a> Builder<'a> {
    fn new(grammar: &'a Grammar, antlr: &'a Antlr) -> Self {
        let mut leaves = Automaton::default();
        let mut entries = FxHashMap::default();
        let end = Item::Call(antlr.end);
        let of_rules = grammar.rules.iter().flat_map(|rule| rule.items());
        let items = of_rules.chain(antlr.patterns.iter().map(|it| &it.item));
        for item in items.filter(|it| matches!(it, Item::Text(_) | Item::Class(_))).chain([&end]) {
            entries.entry(item.clone()).or_insert_with(|| {
                let mut leaf = Automaton::default();
                let start = leaf.add_state();
                let last = match *item == end {
                    true => leaf.extend(start, Label::Range(END_BYTE.into(), END_BYTE.into())),
                    false => Alphabet::Tables.add_item(grammar, &mut leaf, start, item),
                };
                leaf.states[last.index()].returns = true;
                leaves.append(&minimal(&leaf).unwrap_or(leaf))
            });
        }
        let (frames, depths) = Default::default();
        Builder { grammar, antlr, leaves, entries, frames, depths, work: Work(WORK) }
    }

    fn classes(&self) -> ByteClasses {
        let mut cuts = BTreeSet::new();
        for edge in self.leaves.edges() {
            if let Label::Range(low, high) = edge.label {
                cuts.extend([low, high + 1]);
            }
        }
        ByteClasses::by_key(|byte| cuts.range(..=u32::from(byte)).count())
    }

    fn start(&mut self, mode: usize) -> Built<Vec<Thread>> {
        let own = self.antlr.patterns.iter().enumerate().filter(|it| it.1.mode == mode);
        let first = |(pattern, it): (usize, &Pattern)| {
            Some(Thread {
                pattern,
                place: self.before(&it.item)?,
                stack: None,
                has_met_lazy: false,
            })
        };
        self.closure(&Vec::from_iter(own.filter_map(first)))
    }

    fn before(&self, item: &Item) -> Option<Place> {
        match self.entries.get(item) {
            Some(&entry) => Some(Place::Reading(entry)),
            // The only token that a lexer rule calls is one that never matches.
            None => {
                item.callee().filter(|&it| self.grammar.token(it).is_none()).map(Place::Calling)
            }
        }
    }

    fn depths_of<'t>(&'t self, threads: &'t [Thread]) -> impl Iterator<Item = usize> + 't {
        threads.iter().map(|thread| thread.stack.map_or(0, |top| self.depths[top]))
    }

    /// The threads that each column moves on.
    fn step(
        &mut self,
        threads: &[Thread],
        classes: &ByteClasses,
    ) -> Built<Vec<(usize, Vec<Thread>)>> {
        let mut moved = vec![Vec::new(); classes.end()];
        for &thread in threads {
            let Place::Reading(state) = thread.place else { continue };
            for edge in &self.leaves[state].edges {
                let Label::Range(low, high) = edge.label else { continue };
                let [low, high] = [low, high + 1]
                    .map(|end| classes.first_bytes.partition_point(|&it| u32::from(it) < end));
                let place = if self.leaves[edge.to].returns {
                    Place::Returning
                } else {
                    Place::Reading(edge.to)
                };
                self.work.spend(high - low)?;
                moved[low..high].iter_mut().for_each(|all| all.push(Thread { place, ..thread }));
            }
        }
        Ok(moved.into_iter().enumerate().filter(|it| !it.1.is_empty()).collect())
    }

    /// Follows `threads` until each must read a byte, or has ended its pattern.
    fn closure(&mut self, threads: &[Thread]) -> Built<Vec<Thread>> {
        let mut closed = Vec::new();
        let mut seen = FxHashSet::default();
        let mut ended = None;
        let mut due = Vec::from_iter(threads.iter().rev().copied());
        while let Some(thread) = due.pop() {
            self.work.spend(1)?;
            if ended == Some(thread.pattern) && thread.has_met_lazy || !seen.insert(thread) {
                continue;
            }
            match (thread.place, thread.stack) {
                (Place::Reading(_), _) => closed.push(thread),
                (Place::Returning, None) => {
                    closed.extend(
                        ended.is_none().then_some(Thread { has_met_lazy: false, ..thread }),
                    );
                    ended = Some(thread.pattern);
                }
                (Place::Returning, Some(top)) => due.extend(self.go_on(thread, self.frames[top])),
                (Place::Calling(rule), below) => {
                    let is_lazy = self.grammar.is_lazy(rule);
                    let thread = Thread { has_met_lazy: thread.has_met_lazy || is_lazy, ..thread };
                    let first = due.len();
                    for alternative in 0..self.grammar[rule].alternatives.len() {
                        due.extend(self.go_on(thread, Frame { rule, alternative, next: 0, below }));
                    }
                    // The last is taken first, and that is the turn of a greedy repeat.
                    if is_lazy || self.grammar[rule].kind != RuleKind::Turns {
                        due[first..].reverse();
                    }
                }
            }
        }
        Ok(closed)
    }

    /// Puts `thread` before the next item of `frame`. A last item leaves no frame.
    fn go_on(&mut self, thread: Thread, frame: Frame) -> Option<Thread> {
        let items = &self.grammar[frame.rule].alternatives[frame.alternative].items[frame.next..];
        let (place, stack) = match items {
            [] => (Place::Returning, frame.below),
            [last] => (self.before(last)?, frame.below),
            [next, ..] => (self.before(next)?, self.push(Frame { next: frame.next + 1, ..frame })),
        };
        Some(Thread { place, stack, ..thread })
    }

    fn push(&mut self, frame: Frame) -> Stack {
        let (index, is_new) = self.frames.insert_full(frame);
        if is_new {
            let below = std::iter::successors(frame.below, |&it| self.frames[it].below);
            let own = below.filter(|&it| Frame { below: frame.below, ..self.frames[it] } == frame);
            self.depths.push(own.count().max(frame.below.map_or(0, |it| self.depths[it])));
        }
        Some(index)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::ir::fixture::lowered;

    /// The pattern that ends after each byte of `text`, as a digit, for as long as any goes on.
    fn outcomes(rules: &str, text: &str) -> String {
        let (grammar, _) = lowered(&format!("%notation antlr\n{rules}"));
        let patterns = Patterns::build(&grammar, grammar.antlr.as_ref().unwrap()).ok().unwrap();
        let step = |state: &mut usize, byte| {
            let Cell::State(next) = patterns.table.cell(TableState(*state), Some(byte))? else {
                return None;
            };
            *state = next.0;
            Some(match patterns.outcome(next.0) {
                Some(Outcome::Pattern(index)) => index.to_string(),
                Some(Outcome::TooDeep) => "!".to_owned(),
                None => ".".to_owned(),
            })
        };
        text.bytes().scan(patterns.starts[0].unwrap(), step).collect()
    }

    #[test]
    fn the_first_pattern_wins_a_tie() {
        assert_eq!(outcomes("A : 'ab' ; B : ~'!'+ ;", "ab R!"), "1011");
    }

    #[test]
    fn a_lazy_repeat_stops_its_own_rule_and_no_other() {
        assert_eq!(outcomes("A : '<' .*? '>' ;", "<a>b>"), "..0");
        assert_eq!(outcomes("A : '<' .*? '>' ; B : '<' .* '>' ;", "<a>b>"), "..0.1");
    }

    #[test]
    fn a_recursive_rule_is_followed_to_a_depth() {
        let rule = "A : '(' A* ')' ;";
        assert_eq!(outcomes(rule, "(()())("), ".....0");
        assert!(outcomes(rule, &"(".repeat(2 * DEEPEST)).ends_with(&(".".repeat(DEEPEST) + "!")));
    }
}
