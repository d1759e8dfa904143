//! What the generator's functions and the suites need to know.

use super::network::Network;
use super::numbers::Numbers;
use super::words::Words;
use crate::format::Policy;

pub struct GeneratorTables {
    pub policy: Policy,
    pub symbols: usize,
    /// Groups and repeats count as rules too.
    pub rules: usize,
    /// How many places keep a turn of their own under `%choice per-symbol`.
    pub choice_points: usize,
    /// How many labels and sets there are, and whether their values are the same in any case.
    pub variables: (usize, usize, bool),
    /// Non-ASCII characters and their capitals, in order.
    pub capital_pairs: &'static [(char, char)],
    pub inventory: &'static Inventory,
    pub cycle: Option<&'static Cycle>,
    /// The most tallies that the cycle or the fused generators have.
    pub most_tallies: usize,
    /// Each piece and move of a fused generator names one of these.
    pub fused_tallies: &'static [Tally],
}

impl GeneratorTables {
    /// For a program that generates nothing.
    pub const NONE: GeneratorTables = GeneratorTables {
        policy: Policy::Random,
        symbols: 0,
        rules: 0,
        choice_points: 0,
        variables: (0, 0, false),
        capital_pairs: &[],
        inventory: &Inventory { choices: &[], loops: &[], ranges: &[], repeats: &[] },
        cycle: None,
        most_tallies: 0,
        fused_tallies: &[],
    };

    pub fn capital_of(&self, letter: char) -> char {
        if letter.is_ascii() {
            return letter.to_ascii_uppercase();
        }
        match self.capital_pairs.binary_search_by_key(&letter, |pair| pair.0) {
            Ok(index) => self.capital_pairs[index].1,
            Err(_) => letter,
        }
    }
}

/// The symbols that a precomputed text expands, in order, each with how often.
pub type Tally = &'static [(u32, u32)];

/// A rule with several alternatives.
#[derive(Clone, Copy)]
pub struct Choice {
    pub rule: u32,
    /// Where its turn is kept. The turns of one repeat share a point.
    pub point: u32,
    pub alternatives: u32,
    /// The alternative that finishes soonest.
    pub shortest: u32,
    /// The bytes that each alternative needs beyond the shortest.
    pub extra: Numbers,
    /// Running totals of the weights, unless they are all equal.
    pub weights: Option<Numbers>,
}

impl Choice {
    /// A choice without weights, in a form that keeps a table's rows short.
    pub const fn even(rule: u32, point: u32, shortest: u32, extra: &'static [u32]) -> Choice {
        let alternatives = extra.len() as u32;
        Choice { rule, point, alternatives, shortest, extra: Numbers::Plain(extra), weights: None }
    }

    #[inline(always)]
    pub fn weight(&self, index: u32) -> u32 {
        match self.weights {
            Some(totals) if index > 0 => totals.get(index) - totals.get(index - 1),
            Some(totals) => totals.get(0),
            None => 1,
        }
    }

    #[inline(always)]
    pub fn total_weight(&self) -> u32 {
        self.weights.map_or(self.alternatives, |totals| totals.get(self.alternatives - 1))
    }
}

/// The characters that a class generates.
pub struct Class {
    pub point: u32,
    pub size: u32,
    /// Bytes reserved for it: the width of its first character.
    pub reserve: u32,
    /// The first character of each range, with how many characters come before it.
    pub ranges: &'static [(char, u32)],
}

impl Class {
    pub fn nth(&self, index: u32) -> char {
        let (first, before) = self.ranges[self.ranges.partition_point(|r| r.1 <= index) - 1];
        char::from_u32(first as u32 + index - before).unwrap_or(first)
    }

    /// How many of its characters have a lower code point.
    pub fn count_below(&self, code: u32) -> u32 {
        let started = self.ranges.partition_point(|range| (range.0 as u32) < code);
        let most = self.ranges.get(started).map_or(self.size, |range| range.1);
        self.ranges[..started]
            .last()
            .map_or(0, |&(first, before)| most.min(before + code - first as u32))
    }
}

/// The integers from `low` to `high`, of which there are at most 2⁶⁴.
pub struct IntegerRange {
    pub low: i128,
    pub high: i128,
    /// Bytes reserved for it: those of its shortest numeral.
    pub reserve: u32,
    /// What a plan chooses from: the two ends, and then a shortest value.
    pub ends: Choice,
}

impl IntegerRange {
    pub const LOW: u32 = 0;
    pub const HIGH: u32 = 1;
}

/// The rules of the first and the last turn that a repeat may take.
pub struct Turns {
    pub first: u32,
    pub last: Option<u32>,
}

impl Turns {
    pub const STOP: u32 = 0;
    pub const GO_ON: u32 = 1;
}

/// Every place where the generator chooses, but for classes.
pub struct Inventory {
    pub choices: &'static [&'static Choice],
    /// Each of these stands for so many turns of a count, whose rules go down from its own.
    pub loops: &'static [(&'static Choice, u32)],
    pub ranges: &'static [&'static IntegerRange],
    pub repeats: &'static [Turns],
}

impl Inventory {
    /// The choice of every rule that has one.
    pub fn each_choice(&self) -> impl Iterator<Item = Choice> {
        let single = self.choices.iter().map(|&choice| (choice, 1));
        single.chain(self.loops.iter().copied()).flat_map(|(first, turns)| {
            (0..turns).map(move |taken| Choice { rule: first.rule - taken, ..*first })
        })
    }
}

/// Whole expansions under `%choice global`, which repeats after `period` choices.
pub struct Cycle {
    pub period: u32,
    /// For each symbol and each k below the period: one of `texts`, and k afterwards.
    pub turns: &'static [u16],
    pub texts: Words,
    /// One for each of `texts`.
    pub tallies: &'static [Tally],
}

/// In a `Cycle`, an expansion that is too long for the table, or endless.
pub const NO_TEXT: u16 = u16::MAX;

/// Automata over characters for exactly the texts that the generator can write. A rule's first
/// state has a `Skip` for each alternative, and from there one path leads to the end.
pub struct Spelling {
    pub network: Network,
    /// For each state, which of `rests` it has.
    pub rest_of: Numbers,
    /// Fours: the fewest bytes from a state to its automaton's end, by whether a
    /// gap is pending at the state and then by whether one is pending at the end.
    pub rests: Numbers,
    /// For each symbol, the bytes in its longest text, or `u32::MAX` if there is none.
    pub longest: Numbers,
}

/// Whether each generated text is matched before it is given. Under `%longest-match`, tokens that
/// were written one after the other may be read as others.
#[derive(Clone, Copy, PartialEq)]
pub enum ReadBack {
    Never,
    Always,
}

impl Spelling {
    /// For a program that generates nothing.
    pub const NONE: Spelling = {
        let none = Numbers::Plain(&[]);
        let network = Network { labels: &[], first_edge: none, pairs: none, entries: none };
        Spelling { network, rest_of: none, rests: none, longest: none }
    };
}
