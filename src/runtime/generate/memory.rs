//! What a writer keeps for a symbol that uses values, and the statics that tell it how.

use crate::runtime::tables::{Choice, Dfa, IntegerRange, SymbolId};
use crate::runtime::values::{Interval, Sets, Value};

/// A range with what is taken from it, as in `<1..$n> - $a - $seen`.
pub struct RangeUse {
    pub hull: &'static IntegerRange,
    pub interval: Interval,
    pub labels: &'static [u32],
    pub sets: &'static [u32],
    /// What an error says if it has no value.
    pub complaint: &'static str,
}

/// A repeat that has values in its count or its turns.
pub struct TurnCount {
    pub interval: Interval,
    /// What a plan chooses from: the least and the most turns, and then any number.
    pub ends: &'static IntegerRange,
    pub has_gap: bool,
    /// Whether a turn can lead back to it.
    pub recurs: bool,
    /// The bytes that are enough for a turn.
    pub reserve: u32,
    pub complaint: &'static str,
}

/// A rule that can meet a dead end, and then be tried again.
pub struct Hazardous {
    /// A rule with one alternative has none.
    pub choice: Option<&'static Choice>,
    pub hazards: &'static [Hazard],
    /// For `item - $name`: a bit for each set that is taken away. Any try may then be the lucky one.
    pub redrawn: Option<u64>,
    pub complaint: &'static str,
}

/// What is known of one alternative. Sets are a bit for each.
pub struct Hazard {
    /// In one of these, all sets must have a member.
    pub ways: &'static [u64],
    pub adds: u64,
    /// Its place among the alternatives, from the one that is surest to finish.
    pub rank: u32,
    pub recurs: bool,
}

/// A place where a label can be given its value from outside.
pub struct Settable {
    pub name: &'static str,
    pub label: u32,
    pub rule: u32,
    pub check: Check,
    /// Whether a value that passes the check can be had by the item anywhere.
    pub is_sure: bool,
    pub complaint: &'static str,
}

#[derive(Clone, Copy)]
pub enum Check {
    Regular(&'static Dfa),
    Symbol(SymbolId),
    Nothing,
}

/// How long a text may get.
#[derive(Clone, Copy, Default)]
pub struct Allowance {
    /// The slack of the whole text, and of each turn that a count asks for.
    pub slack: usize,
    /// A number that counts turns keeps within so much of its low end.
    pub most_turns: u64,
    /// Whether the turns of a count must share what is left of the length limit.
    pub is_tight: bool,
}

/// Why a text cannot go on.
#[derive(Clone, Copy, Default)]
pub(super) struct DeadEnd {
    /// How many labels were bound, up to the last that is to blame.
    pub bindings: usize,
    /// A bit for each set that lacks a member, and whether some set has too many.
    pub empty_sets: u64,
    pub is_used_up: bool,
    pub complaint: &'static str,
}

/// How things stood when an attempt began. Most are the heights of stacks.
#[derive(Clone, Copy)]
pub(super) struct Snapshot {
    pub len: usize,
    pub gap: bool,
    pub capitals: u32,
    pub slack: usize,
    pub bindings: usize,
    pub marks: usize,
    pub members: usize,
    pub loops: usize,
    pub turns_taken: usize,
    pub ticks: usize,
}

/// A repeat that has begun.
#[derive(Clone, Copy)]
pub(super) struct Loop {
    pub required: u64,
    pub optional: u64,
    pub is_first: bool,
    /// What there was before it.
    pub slack: usize,
}

/// The last range from which something was taken away.
#[derive(Default)]
pub(super) struct Pool {
    /// Its address, its ends, and the departures from all sets. The rest holds while these do.
    pub key: (usize, i128, i128, u64),
    pub draws: i128,
    pub is_listed: bool,
    /// Together these have every value that is in none of its sets, counted from its low end.
    pub shuffled: Vec<u32>,
    /// Those that the last draw has looked at.
    pub revealed: Vec<u32>,
}

#[derive(Default)]
pub struct Memory {
    /// The value that has just been written. Positions count from the start of the text.
    pub(super) last: Value,
    /// For each label: its value, and how many labels were bound up to it.
    pub(super) values: Vec<Value>,
    pub(super) depths: Vec<usize>,
    /// For each label that is bound: its number, and the value and the depth that it hides.
    pub(super) hidden: Vec<(u32, Value, usize)>,
    /// Where the values that are being written start, and the members before each open scope.
    pub(super) marks: Vec<usize>,
    pub(super) sets: Sets,
    pub(super) loops: Vec<Loop>,
    pub(super) pool: Pool,
    pub(super) dead_end: Option<DeadEnd>,
    /// The bytes that have been taken back, and some more for each dead end.
    pub(super) waste: usize,
    pub(super) allowance: Allowance,
    /// If the next integer is to count turns: whether those can lead back here.
    pub(super) counts_turns: Option<bool>,
}

impl Memory {
    /// How many labels were bound, up to the last of `labels`.
    pub(super) fn depth_of(&self, labels: impl Iterator<Item = usize>) -> usize {
        labels.map(|label| self.depths[label]).max().unwrap_or(0)
    }
}
