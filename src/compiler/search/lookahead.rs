//! FIRST and FOLLOW sets of bytes, which look across a gap.

use crate::compiler::ir::facts::Facts;
use crate::compiler::ir::values::Operation;
use crate::compiler::ir::{characters, Grammar, Item, PerRule, RuleId, RuleKind, Spacing};
use crate::format::{Blanks, END_BYTE};
use regex_syntax::hir::ClassUnicode;
use std::ops::BitOr;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Bytes(pub [u64; 4]);

impl Bytes {
    pub fn has(self, byte: u8) -> bool {
        self.0[usize::from(byte / 64)] >> (byte % 64) & 1 == 1
    }

    pub fn iter(self) -> impl Iterator<Item = u8> {
        (0..=u8::MAX).filter(move |&byte| self.has(byte))
    }

    pub fn is_empty(self) -> bool {
        self == Bytes::default()
    }

    fn meets(self, other: Bytes) -> bool {
        (0..4).any(|word| self.0[word] & other.0[word] != 0)
    }

    fn leading(class: &ClassUnicode) -> Bytes {
        let first = |character: char| character.encode_utf8(&mut [0; 4]).as_bytes()[0];
        characters::ranges(class).flat_map(|(low, high)| first(low)..=first(high)).collect()
    }
}

impl FromIterator<u8> for Bytes {
    fn from_iter<I: IntoIterator<Item = u8>>(bytes: I) -> Bytes {
        let mut words = [0; 4];
        bytes.into_iter().for_each(|byte| words[usize::from(byte / 64)] |= 1 << (byte % 64));
        Bytes(words)
    }
}

impl BitOr for Bytes {
    type Output = Bytes;

    fn bitor(self, other: Bytes) -> Bytes {
        Bytes(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

/// The bytes that can come next, at once and after the blanks of a gap.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Lookahead {
    pub at_once: Bytes,
    pub after_gap: Bytes,
}

impl Lookahead {
    /// Whether some text could go on as both say.
    pub fn meets(self, other: Lookahead, blanks: Blanks) -> bool {
        let first_bytes = |it: Lookahead| match it.after_gap.is_empty() {
            true => it.at_once,
            false => it.at_once | it.after_gap | Bytes([blanks.0, 0, 0, 0]),
        };
        self.at_once.meets(first_bytes(other))
            || other.at_once.meets(first_bytes(self))
            || self.after_gap.meets(other.after_gap)
    }
}

impl BitOr for Lookahead {
    type Output = Lookahead;

    fn bitor(self, other: Lookahead) -> Lookahead {
        Lookahead {
            at_once: self.at_once | other.at_once,
            after_gap: self.after_gap | other.after_gap,
        }
    }
}

/// How some items can start.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct First {
    pub bytes: Lookahead,
    /// Whether they can be nothing at all, and whether just a gap.
    pub is_empty: bool,
    pub is_gap: bool,
}

impl First {
    const NOTHING: First = First {
        bytes: Lookahead { at_once: Bytes([0; 4]), after_gap: Bytes([0; 4]) },
        is_empty: true,
        is_gap: false,
    };

    /// What can come first, if `next` follows the items.
    pub fn before(self, next: Lookahead) -> Lookahead {
        let across = Lookahead { after_gap: next.at_once | next.after_gap, ..Lookahead::default() };
        let through = [(self.is_empty, next), (self.is_gap, across)];
        through.into_iter().filter(|it| it.0).fold(self.bytes, |all, it| all | it.1)
    }

    fn then(self, next: First) -> First {
        First {
            bytes: self.before(next.bytes),
            is_empty: self.is_empty && next.is_empty,
            is_gap: self.is_gap && (next.is_empty || next.is_gap) || self.is_empty && next.is_gap,
        }
    }

    fn or(self, other: First) -> First {
        First {
            bytes: self.bytes | other.bytes,
            is_empty: self.is_empty || other.is_empty,
            is_gap: self.is_gap || other.is_gap,
        }
    }
}

pub struct Lookaheads<'a> {
    grammar: &'a Grammar,
    /// Those of the skeletons.
    first: PerRule<First>,
    pub follow: PerRule<Lookahead>,
}

impl<'a> Lookaheads<'a> {
    pub fn of(grammar: &'a Grammar, facts: &Facts) -> Self {
        let mut sets = Lookaheads {
            grammar,
            first: PerRule::filled(grammar, First::default()),
            follow: PerRule::filled(grammar, Lookahead::default()),
        };
        sets.find_first(facts);
        sets.find_follow(facts);
        sets
    }

    fn find_first(&mut self, facts: &Facts) {
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for rule in facts.callees_first() {
                let alternatives = self.grammar[rule].alternatives.iter();
                let mut first =
                    alternatives.fold(self.first[rule], |all, it| all.or(self.first_of(&it.items)));
                // A value has lost the gaps at its ends.
                if self.grammar[rule].kind == RuleKind::Value {
                    first.bytes.at_once = first.bytes.at_once | first.bytes.after_gap;
                    first.is_empty |= first.is_gap;
                }
                has_changed |= std::mem::replace(&mut self.first[rule], first) != first;
            }
        }
    }

    fn find_follow(&mut self, facts: &Facts) {
        let grammar = self.grammar;
        for symbol in grammar.symbol_ids().filter(|&symbol| facts.values.is_valued[symbol]) {
            let end = Lookahead { at_once: Bytes::from_iter([END_BYTE]), ..Lookahead::default() };
            self.follow[symbol] = self.between(grammar.symbols[symbol.0].spacing).before(end);
        }
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for rule in facts.components.iter().flatten().rev().copied() {
                for (callee, more) in self.uses_by(rule) {
                    let follow = self.follow[callee] | more;
                    has_changed |= std::mem::replace(&mut self.follow[callee], follow) != follow;
                }
            }
        }
    }

    /// The callees of `rule`, each with what can follow it there.
    fn uses_by(&self, rule: RuleId) -> Vec<(RuleId, Lookahead)> {
        match self.grammar.values.of(rule) {
            Some(&Operation::Repeat(turn, ..)) => vec![(turn, self.after_turn(rule))],
            Some(Operation::Again(_) | Operation::Member(_)) => Vec::new(),
            _ => {
                let uses = self.grammar[rule].alternatives.iter().flat_map(|alternative| {
                    let follows = self.after_each(&alternative.items, self.follow[rule]);
                    alternative.items.iter().zip(follows)
                });
                uses.filter_map(|(item, follow)| Some((item.callee()?, follow))).collect()
            }
        }
    }

    /// What can follow each of `items`, if `last` follows them all.
    pub fn after_each(&self, items: &[Item], last: Lookahead) -> Vec<Lookahead> {
        let before = |next: &mut Lookahead, item| {
            Some(std::mem::replace(next, self.first_of(std::slice::from_ref(item)).before(*next)))
        };
        let mut follows = Vec::from_iter(items.iter().rev().scan(last, before));
        follows.reverse();
        follows
    }

    /// What can follow a turn of `repeat`.
    pub fn after_turn(&self, repeat: RuleId) -> Lookahead {
        let after = self.follow[repeat];
        match self.grammar.values.of(repeat) {
            Some(&Operation::Repeat(turn, ends, spacing)) if !ends.is_optional() => {
                after | self.between(spacing).then(self.first[turn]).before(after)
            }
            _ => after,
        }
    }

    /// What can come where `repeat` takes a turn.
    pub fn before_turn(&self, repeat: RuleId, turn: RuleId, spacing: Spacing) -> Lookahead {
        let first = self.first[turn];
        first.or(self.between(spacing).then(first)).before(self.after_turn(repeat))
    }

    pub fn between(&self, spacing: Spacing) -> First {
        if spacing == Spacing::None {
            First::NOTHING
        } else {
            self.gap()
        }
    }

    pub fn gap(&self) -> First {
        let comments = self.grammar.skips.iter().map(|&skip| self.first[skip].bytes.at_once);
        let mut after_gap = comments.fold(Bytes::default(), BitOr::bitor);
        // A comment that starts with a blank may have any byte next.
        if after_gap.meets(Bytes([self.grammar.blanks.0, 0, 0, 0])) {
            after_gap = Bytes([u64::MAX; 4]);
        }
        First {
            bytes: Lookahead { after_gap, ..Lookahead::default() },
            is_empty: false,
            is_gap: true,
        }
    }

    pub fn first_of(&self, items: &[Item]) -> First {
        let solid = |class: &ClassUnicode| First {
            bytes: Lookahead { at_once: Bytes::leading(class), ..Lookahead::default() },
            ..First::default()
        };
        let mut first = First::NOTHING;
        for item in items {
            if !first.is_empty && !first.is_gap {
                break;
            }
            first = first.then(match item {
                Item::Text(text) => {
                    text.chars().next().map_or(First::NOTHING, |it| solid(&text.case.matched(it)))
                }
                Item::Class(class) => solid(&self.grammar[*class].matched),
                Item::Gap(_) => self.gap(),
                Item::Call(rule) => self.first[*rule],
            });
        }
        first
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::ir::fixture::lowered;

    #[test]
    fn what_follows_a_gap_is_kept_apart() {
        let text = "%notation ebnf\n%spacing tokens\ns = n:<1..9> (t'x'?){$n} 'y'\nt = 't'";
        let (grammar, facts) = lowered(text);
        let Lookahead { at_once, after_gap } = Lookaheads::of(&grammar, &facts).follow[RuleId(1)];
        assert_eq!([at_once, after_gap].map(|it| Vec::from_iter(it.iter())), [&b"x"[..], b"ty"]);
    }
}
