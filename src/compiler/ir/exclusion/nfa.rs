//! A regular rule as a nondeterministic automaton over characters, with the odds of its choices.
//!
//! This is Nederhof's construction, built from the end backwards. A call is spelt out once for
//! each state that it returns to, so a tail call finds its own state again and makes a loop.
//! Left recursion gets a state for "just finished" for each rule of its cycle. The odds are
//! exact, except around loops that take no character and cycles of several rules.

use super::fault::{Fault, Work};
use super::shape::Shape;
use crate::compiler::ir::characters;
use crate::compiler::ir::grammar::{Alternative, Grammar, Item, Rule, RuleId, Text};
use indexmap::IndexMap;
use regex_syntax::hir::ClassUnicode;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// What a state costs, since it takes memory as well as time.
const STEPS_PER_STATE: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NfaState(usize);

impl NfaState {
    /// The one state that accepts. Nothing leads out of it.
    pub const END: NfaState = NfaState(0);
}

#[derive(Default)]
struct State {
    /// The item that all texts from here start with, and the state after it. A text is one
    /// character. For a call, `forks` spells the same out.
    next: Option<(Item, NfaState)>,
    /// Moves that take no character, each with its share.
    forks: Vec<(f64, NfaState)>,
}

/// A transition on one character.
pub struct Transition {
    pub matched: ClassUnicode,
    pub generated: ClassUnicode,
    pub odds: f64,
    pub to: NfaState,
}

/// All that can happen next in a state.
pub struct Moves {
    /// The odds of ending here, if it can.
    pub end: Option<f64>,
    pub steps: Vec<Transition>,
}

pub struct Nfa {
    pub start: NfaState,
    states: Vec<State>,
    /// The state before each call, by its rule and the state that it returns to.
    calls: IndexMap<(RuleId, NfaState), NfaState>,
    moves: FxHashMap<NfaState, Rc<Moves>>,
}

impl Nfa {
    fn empty() -> Nfa {
        let (calls, moves) = Default::default();
        Nfa { start: NfaState::END, states: vec![State::default()], calls, moves }
    }

    pub fn of_words(words: &[Text], work: &mut Work) -> Result<Nfa, Fault> {
        let mut nfa = Nfa::empty();
        nfa.start = nfa.add_state(None, work)?;
        for word in words {
            let first = nfa.add_items(&[Item::Text(word.clone())], NfaState::END, work)?;
            nfa.states[nfa.start.0].forks.push((1.0, first));
        }
        Ok(nfa)
    }

    pub fn of_rule(grammar: &Grammar, shape: &Shape, work: &mut Work) -> Result<Nfa, Fault> {
        let mut nfa = Nfa::empty();
        nfa.start = nfa.add_items(&[Item::Call(shape.root())], NfaState::END, work)?;
        let mut done = 0;
        while let Some((&(rule, to), &from)) = nfa.calls.get_index(done) {
            done += 1;
            if let Some(cycle) = shape.left_cycle(rule) {
                nfa.add_cycle(grammar, cycle, rule, (from, to), work)?;
                continue;
            }
            for (share, alternative) in shares(&grammar[rule]) {
                let first = nfa.add_items(&alternative.items, to, work)?;
                nfa.states[from.0].forks.push((share, first));
            }
        }
        Ok(nfa)
    }

    fn add_cycle(
        &mut self,
        grammar: &Grammar,
        cycle: &[RuleId],
        rule: RuleId,
        (from, to): (NfaState, NfaState),
        work: &mut Work,
    ) -> Result<(), Fault> {
        let finished: Vec<NfaState> =
            cycle.iter().map(|_| self.add_state(None, work)).collect::<Result<_, _>>()?;
        let finished = |rule: RuleId| Some(finished[cycle.binary_search(&rule).ok()?]);
        let mut way_out = 0.0;
        for (member, end) in cycle.iter().filter_map(|&member| Some((member, finished(member)?))) {
            for (share, alternative) in shares(&grammar[member]) {
                let corner = alternative.items.first().and_then(Item::callee).and_then(finished);
                let items = &alternative.items[usize::from(corner.is_some())..];
                let first = self.add_items(items, end, work)?;
                self.states[corner.unwrap_or(from).0].forks.push((share, first));
                way_out += if corner.is_none() { share } else { 0.0 };
            }
        }
        if let Some(end) = finished(rule) {
            self.states[end.0].forks.push((way_out, to));
        }
        Ok(())
    }

    /// The state from which `items` lead to `to`.
    fn add_items(
        &mut self,
        items: &[Item],
        mut to: NfaState,
        work: &mut Work,
    ) -> Result<NfaState, Fault> {
        work.spend(1 + items.len())?;
        for item in items.iter().rev() {
            match item {
                Item::Text(text) => {
                    for character in text.chars().rev() {
                        let one = Text { written: character.into(), case: text.case };
                        to = self.add_state(Some((Item::Text(one), to)), work)?;
                    }
                }
                &Item::Call(rule) => {
                    if !self.calls.contains_key(&(rule, to)) {
                        let before = self.add_state(Some((item.clone(), to)), work)?;
                        self.calls.insert((rule, to), before);
                    }
                    to = self.calls[&(rule, to)];
                }
                Item::Class(_) | Item::Gap(_) => {
                    to = self.add_state(Some((item.clone(), to)), work)?
                }
            }
        }
        Ok(to)
    }

    fn add_state(
        &mut self,
        next: Option<(Item, NfaState)>,
        work: &mut Work,
    ) -> Result<NfaState, Fault> {
        work.spend(STEPS_PER_STATE)?;
        self.states.push(State { next, forks: Vec::new() });
        Ok(NfaState(self.states.len() - 1))
    }

    /// The item of the grammar that all texts from `state` start with, and the state after it.
    pub fn next_item(&self, state: NfaState) -> Option<(Item, NfaState)> {
        self.states[state.0].next.clone()
    }

    pub fn moves(
        &mut self,
        grammar: &Grammar,
        from: NfaState,
        work: &mut Work,
    ) -> Result<Rc<Moves>, Fault> {
        if let Some(moves) = self.moves.get(&from) {
            return Ok(Rc::clone(moves));
        }
        let mut odds = FxHashMap::from_iter([(from, 1.0)]);
        // Characters that lead to one state and are equally likely make one step, so that
        // `a | b | c` costs no more than `[abc]`.
        let mut steps: IndexMap<(NfaState, u32), Transition> = IndexMap::new();
        for state in self.forks_in_order(from) {
            let State { next, forks } = &self.states[state.0];
            let here = odds[&state];
            work.spend(1 + forks.len())?;
            let total = forks.iter().map(|fork| fork.0).sum::<f64>().max(f64::MIN_POSITIVE);
            for &(share, to) in forks {
                *odds.entry(to).or_default() += here * share / total;
            }
            let Some((item, to)) = next else { continue };
            let Some((matched, generated)) = characters_of(grammar, item) else { continue };
            let each = (here / characters::count(&generated) as f64) as f32;
            let step = steps.entry((*to, each.to_bits())).or_insert_with(|| Transition {
                matched: ClassUnicode::empty(),
                generated: ClassUnicode::empty(),
                odds: 0.0,
                to: *to,
            });
            step.matched.union(&matched);
            step.generated.union(&generated);
            step.odds += here;
            work.spend(step.matched.ranges().len())?;
        }
        let end = odds.get(&NfaState::END).copied();
        let moves = Rc::new(Moves { end, steps: steps.into_values().collect() });
        self.moves.insert(from, Rc::clone(&moves));
        Ok(moves)
    }

    /// The states that forks lead to, in reverse postorder: each after those that lead to it.
    fn forks_in_order(&self, from: NfaState) -> Vec<NfaState> {
        let mut seen = FxHashSet::from_iter([from]);
        let mut order = Vec::new();
        let mut path = vec![(from, self.states[from.0].forks.iter())];
        while let Some((state, forks)) = path.last_mut() {
            match forks.next_back() {
                Some(&(_, to)) if seen.insert(to) => {
                    path.push((to, self.states[to.0].forks.iter()))
                }
                Some(_) => {}
                None => {
                    order.push(*state);
                    path.pop();
                }
            }
        }
        order.reverse();
        order
    }
}

fn shares(rule: &Rule) -> impl Iterator<Item = (f64, &Alternative)> {
    let total = rule.total_weight() as f64;
    rule.alternatives
        .iter()
        .map(move |alternative| (f64::from(alternative.weight) / total, alternative))
}

/// What an item of one character matches, and what it generates.
fn characters_of(grammar: &Grammar, item: &Item) -> Option<(ClassUnicode, ClassUnicode)> {
    match item {
        Item::Text(text) => {
            let character = text.chars().next()?;
            let written = characters::set([(character, character)]);
            Some((text.case.matched(character), written))
        }
        &Item::Class(class) => {
            Some((grammar[class].matched.clone(), grammar[class].generated.clone()))
        }
        Item::Gap(_) | Item::Call(_) => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::ir::fixture::lowered;

    /// After one character: the odds of ending, and each step's size and odds.
    fn second_moves(rules: &str) -> (Option<f64>, Vec<(usize, f64)>) {
        let (grammar, _) = lowered(&format!("%notation ebnf\n%spacing none\n{rules}"));
        let work = &mut Work::default();
        let shape = Shape::of(&grammar, RuleId(0), work).unwrap();
        let mut nfa = Nfa::of_rule(&grammar, &shape, work).unwrap();
        let second = nfa.moves(&grammar, nfa.start, work).unwrap().steps[0].to;
        let moves = nfa.moves(&grammar, second, work).unwrap();
        let step = |step: &Transition| (characters::count(&step.matched), step.odds);
        (moves.end, moves.steps.iter().map(step).collect())
    }

    #[test]
    fn a_loop_has_the_odds_of_its_rule_however_it_is_written() {
        let expected = (Some(0.5), vec![(2, 0.25), (10, 0.25)]);
        assert_eq!(second_moves("s = 'x' (('a' | 'b') | [0-9])*"), expected);
        assert_eq!(second_moves("s = 'x' %weight 2 | s ('a' | 'b') | s [0-9]"), expected);
    }

    #[test]
    fn odds_that_part_and_meet_again_add_up() {
        assert_eq!(second_moves("s = 'x' ('' | '' '') 'y'"), (None, vec![(1, 1.0)]));
    }
}
