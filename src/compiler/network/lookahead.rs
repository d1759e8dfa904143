//! Which bytes can follow each rule. A gap's test looks one byte behind
//! and one ahead, so these sets are exact about it if they are kept by the byte behind.

use super::automaton::{Label, StateId};
use super::joined::Network;
use crate::compiler::ir::{PerRule, RuleId};
use crate::format::Neighbour;
use std::ops::{BitAnd, BitOr};

/// A set of positions, told apart by what is behind and by the next byte or the end.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Positions([[u64; 5]; 3]);

const END: usize = 256;
/// Stands for a gap, where a gap is an edge of its own.
const GAP: usize = 257;

impl Positions {
    const NONE: Positions = Positions([[0; 5]; 3]);
    const ALL: Positions = Positions([[u64::MAX; 5]; 3]);

    fn before(low: usize, high: usize) -> Positions {
        let below = |bound: usize, word: usize| {
            ((1u128 << bound.saturating_sub(64 * word).min(64)) - 1) as u64
        };
        Positions([std::array::from_fn(|word| below(high + 1, word) & !below(low, word)); 3])
    }

    fn passing(test: Label) -> Positions {
        let mut positions = Positions::NONE;
        for behind in Neighbour::ALL {
            for ahead in (0..=END)
                .filter(|&ahead| test.passes(behind, u8::try_from(ahead).ok().map(Neighbour::of)))
            {
                positions.0[behind as usize][ahead / 64] |= 1 << (ahead % 64);
            }
        }
        positions
    }

    pub fn contains(&self, behind: Neighbour, ahead: Option<u8>) -> bool {
        let ahead = ahead.map_or(END, usize::from);
        self.0[behind as usize][ahead / 64] >> (ahead % 64) & 1 == 1
    }

    pub fn has_gap(&self) -> bool {
        *self & Positions::before(GAP, GAP) != Positions::NONE
    }

    fn combine(mut self, other: Positions, operation: impl Fn(u64, u64) -> u64) -> Positions {
        for (word, other) in self.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened()) {
            *word = operation(*word, *other);
        }
        self
    }
}

impl BitOr for Positions {
    type Output = Positions;

    fn bitor(self, other: Positions) -> Positions {
        self.combine(other, |a, b| a | b)
    }
}

impl BitAnd for Positions {
    type Output = Positions;

    fn bitand(self, other: Positions) -> Positions {
        self.combine(other, |a, b| a & b)
    }
}

/// The positions at which a state can take the next byte, and those at which it can return.
#[derive(Clone, Copy, PartialEq)]
struct Prospects {
    takes: Positions,
    returns: Positions,
}

pub struct Lookahead {
    /// The positions at which each rule's return can come to anything.
    pub follow: PerRule<Positions>,
    /// For each state, whether a gap can come next, in its own rule or after that.
    pub before_gap: Vec<bool>,
    /// Whether each rule's return can lead to its own return again, with no text between,
    /// as in `if … <statement> [else …]`.
    pub unwinds: PerRule<bool>,
}

impl Lookahead {
    pub fn of(network: &Network) -> Lookahead {
        let prospects = prospects(network);
        let follow = follow(network, &prospects);
        let before_gap = network.automaton.ids().zip(&prospects).map(|(state, next)| {
            let is_followed = network.owner(state).is_some_and(|rule| follow[rule].has_gap());
            next.takes.has_gap() || next.returns != Positions::NONE && is_followed
        });
        Lookahead {
            before_gap: before_gap.collect(),
            unwinds: network
                .on_a_cycle_of_calls(|after| prospects[after.index()].returns != Positions::NONE),
            follow,
        }
    }
}

fn prospects(network: &Network) -> Vec<Prospects> {
    let word_edges = Positions::passing(Label::WordEdge);
    let token_edges = Positions::passing(Label::TokenEdge);
    let nothing = Prospects { takes: Positions::NONE, returns: Positions::NONE };
    network.settle(nothing, |state: StateId, known| {
        let state = &network.automaton[state];
        let mut all = Prospects {
            returns: if state.returns { Positions::ALL } else { Positions::NONE },
            ..nothing
        };
        for edge in &state.edges {
            let taking = |takes| Prospects { takes, ..nothing };
            let passing = |returns| Prospects { returns, ..nothing };
            let gap = |returns| Prospects { takes: Positions::before(GAP, GAP), returns };
            let step = match edge.label {
                Label::Range(low, high) => taking(Positions::before(low as usize, high as usize)),
                Label::Finish(_) => taking(Positions::before(END, END)),
                Label::Call(rule) | Label::Jump(rule) => known[network.entry(rule).index()],
                Label::WordEdge => gap(word_edges),
                Label::TokenEdge => gap(token_edges),
                _ => passing(Positions::ALL),
            };
            all.takes = all.takes | step.takes;
            if step.returns != Positions::NONE {
                let next = &known[edge.to.index()];
                all.takes = all.takes | step.returns & next.takes;
                all.returns = all.returns | step.returns & next.returns;
            }
        }
        all
    })
}

fn follow(network: &Network, prospects: &[Prospects]) -> PerRule<Positions> {
    let mut follow = PerRule(vec![Positions::NONE; network.rule_count()]);
    let mut heirs: PerRule<Vec<(RuleId, StateId)>> =
        PerRule(vec![Vec::new(); network.rule_count()]);
    for (caller, label, after) in network.calls() {
        let Some(callee) = label.callee() else { continue };
        follow[callee] = follow[callee] | prospects[after.index()].takes;
        if let Some(caller) = caller {
            heirs[caller].push((callee, after));
        }
    }
    let mut changed: Vec<RuleId> = (0..network.rule_count()).map(RuleId).collect();
    while let Some(caller) = changed.pop() {
        for &(callee, after) in &heirs[caller] {
            let grown = follow[callee] | prospects[after.index()].returns & follow[caller];
            if std::mem::replace(&mut follow[callee], grown) != grown {
                changed.push(callee);
            }
        }
    }
    follow
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::ir::fixture::lowered;
    use crate::compiler::network::alphabet::Alphabet;

    fn lookahead(spacing: &str, rules: &str) -> Lookahead {
        let (grammar, facts) = lowered(&format!("%notation plain\n%spacing {spacing}\n{rules}"));
        let mut network = Network::build(&grammar, &facts, Alphabet::Tables);
        network.add_starts(&grammar);
        Lookahead::of(&network)
    }

    /// The bytes that may be ahead, and then `$` if the end of the text may.
    fn ahead(positions: Positions, behind: Neighbour) -> String {
        let all = (0..=u8::MAX).map(Some).chain([None]);
        let allowed = all.filter(|&ahead| positions.contains(behind, ahead));
        allowed.map(|ahead| ahead.map_or('$', char::from)).collect()
    }

    #[test]
    fn a_last_callee_inherits_what_follows_its_caller() {
        let follow = lookahead("none", "<s> ::= (<s>) | a<t>\n<t> ::= [<t>] | b").follow;
        assert_eq!(ahead(follow[RuleId(0)], Neighbour::Other), ")$");
        assert_eq!(ahead(follow[RuleId(1)], Neighbour::Other), ")]$");
    }

    #[test]
    fn what_follows_across_a_gap_depends_on_the_byte_behind() {
        let past_gap = |spacing| {
            let follow = lookahead(spacing, "<s> ::= ( <s> ) | if <s> z | x").follow[RuleId(0)];
            [Neighbour::Blank, Neighbour::Word, Neighbour::Other]
                .map(|behind| ahead(follow, behind))
        };
        assert_eq!(past_gap("words"), [")z$", "$", "$"]);
        assert_eq!(past_gap("tokens"), [")z$", ")$", ")z$"]);
    }
}
