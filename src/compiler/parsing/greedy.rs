//! Finds where a token need not end, because it would rather take what the next one starts with.
//!
//! Earlier items take as much as they can. So if the border between two tokens that touch can be
//! moved to the right, with each still of its kind, the derivation before the move never wins. That
//! also holds if the second is used up, provided that it is optional. In `word+` no word then ends
//! before a letter, and of two `[ \t]*` the first has all the blanks. Without this, a run of n
//! letters would be n² tokens.

use super::lookahead::{First, Measure};
use super::productions::{Form, Production, Productions, Slot, Symbol, TerminalId};
use super::recogniser::Recogniser;
use crate::compiler::bits::Bits;
use crate::compiler::graph::Graph;
use rustc_hash::{FxHashMap, FxHashSet};

/// The pairs of states that all the comparisons for one lexer may visit.
const MOST_PAIRS: usize = 20_000;

/// For each terminal, what can come right after it and cannot be left out there.
pub fn required_after(productions: &Productions, measure: Measure<'_>) -> Vec<Bits> {
    let first = First::new(productions, measure);
    let is_optional = |production: &Production, index: usize| {
        let is_turn =
            !matches!(production.form, Form::Alternative(_)) && production.body.len() <= 2;
        let is_own = |symbol: &Symbol| !matches!(symbol, Symbol::Gap(_));
        is_turn && production.body.iter().all(is_own)
            || production.filled_slots().nth(index) == Some(Slot::Present)
            || first.is_nullable(production.body[index])
    };
    // Two sets for each nonterminal: the tokens that it can be all of, and those that it needs.
    let [alone, needed] = [0, 1].map(|half| move |id: usize| 2 * id + half);
    let mut sets = vec![Bits::default(); 2 * productions.nonterminals.len()];
    let mut edges = Vec::new();
    for production in &productions.all {
        let head = production.head.0;
        for (index, &symbol) in first.leading(&production.body).iter().enumerate() {
            let target = if production.slots.len() == 1 { alone(head) } else { needed(head) };
            let target = Some(target).filter(|_| !is_optional(production, index));
            if let Symbol::Nonterminal(callee) = symbol {
                edges.push((needed(head), needed(callee.0)));
                edges.extend(target.map(|target| (target, alone(callee.0))));
            } else if let Some(target) = target {
                sets[target].unite(&first.of(&[symbol]));
            }
        }
    }
    Graph::new(sets.len(), edges).gather(&mut sets, Bits::unite);
    let add = |production: &Production, index: usize, set: &mut Bits| {
        let is_required = !is_optional(production, index);
        match production.body[index] {
            Symbol::Nonterminal(callee) => {
                set.unite(&sets[needed(callee.0)]);
                is_required.then(|| set.unite(&sets[alone(callee.0)]))
            }
            symbol => is_required.then(|| set.unite(&first.of(&[symbol]))),
        };
    };
    first.follow_by(&add).of_terminals
}

/// The texts that lead from a state of the lexer to a token of a terminal.
type Rest = (usize, TerminalId);

pub struct Absorber<'a> {
    dfa: &'a Recogniser,
    reachable: &'a [Vec<TerminalId>],
    bytes: Vec<u8>,
    known: FxHashMap<(Rest, Rest), bool>,
    pairs_left: usize,
}

impl<'a> Absorber<'a> {
    pub fn new(dfa: &'a Recogniser, reachable: &'a [Vec<TerminalId>]) -> Self {
        let bytes = dfa.table.typical_bytes();
        Absorber { dfa, reachable, bytes, known: FxHashMap::default(), pairs_left: MOST_PAIRS }
    }

    /// Whether a token that has been `read` can always take from one of `next` that starts with
    /// `byte`: all of it, or just that byte.
    pub fn absorbs(&mut self, read: Rest, byte: u8, next: TerminalId, is_optional: bool) -> bool {
        let dfa = self.dfa;
        let Some((longer, begun)) = dfa.next(read.0, Some(byte)).zip(dfa.next(0, Some(byte)))
        else {
            return false;
        };
        let can_lose_byte =
            dfa.has_read(longer, read.1) && (is_optional || !dfa.has_read(begun, next));
        is_optional
            && dfa.has_read(longer, read.1) >= dfa.has_read(begun, next)
            && self.is_within((begun, next), (longer, read.1))
            || can_lose_byte && self.is_within((begun, next), (0, next))
    }

    /// Whether each text of `inner` that is not empty is one of `outer`.
    fn is_within(&mut self, inner: Rest, outer: Rest) -> bool {
        if let Some(&known) = self.known.get(&(inner, outer)) {
            return known;
        }
        let dfa = self.dfa;
        let mut seen = FxHashSet::default();
        let mut due = vec![(inner.0, outer.0)];
        let mut holds = true;
        while let Some((one, other)) = due.pop().filter(|_| holds) {
            self.pairs_left = self.pairs_left.saturating_sub(1);
            holds = self.pairs_left > 0;
            for &byte in &self.bytes {
                let leads_on = |next: &usize| self.reachable[*next].binary_search(&inner.1).is_ok();
                let Some(one) = dfa.next(one, Some(byte)).filter(leads_on) else { continue };
                match dfa.next(other, Some(byte)) {
                    Some(other) if dfa.has_read(other, outer.1) >= dfa.has_read(one, inner.1) => {
                        due.extend(seen.insert((one, other)).then_some((one, other)))
                    }
                    _ => holds = false,
                }
            }
        }
        self.known.insert((inner, outer), holds);
        holds
    }
}
