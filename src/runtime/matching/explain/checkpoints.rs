//! Finds the stretches of a text that make no difference to how it can go on.
//!
//! Equal configurations of a table have equal futures, so what lies between two of them can
//! be cut out. They are only copied while the table runs, and compared if it says no.

use crate::runtime::matching::run::Run;
use crate::runtime::tables::{make_room, Cause};
use std::collections::HashMap;
use std::ops::Range;

/// The fewest bytes between two checkpoints.
const SHORTEST_INTERVAL: usize = 512;
/// A deep stack is copied less often, which keeps time and memory linear.
const INTERVAL_PER_FRAME: usize = 16;
/// Nothing is cut after this many checkpoints from the last, since a message tells of that text.
const LAST_INTERVALS: usize = 4;

/// A position, and where its configuration lies in `Checkpoints::configurations`.
struct Checkpoint {
    at: usize,
    configuration: Range<usize>,
}

/// Some of the configurations that a run went through.
pub struct Checkpoints {
    taken: Vec<Checkpoint>,
    configurations: Vec<u32>,
    fed: usize,
    next_at: usize,
}

impl Checkpoints {
    pub fn new() -> Checkpoints {
        Checkpoints {
            taken: Vec::new(),
            configurations: Vec::new(),
            fed: 0,
            next_at: SHORTEST_INTERVAL,
        }
    }

    /// As `Run::feed`.
    pub fn follow(&mut self, run: &mut Run<'_>, mut bytes: &[u8]) -> Result<bool, Cause> {
        loop {
            let (now, later) = bytes.split_at(bytes.len().min(self.next_at - self.fed));
            let is_alive = run.feed(now)?;
            self.fed += now.len();
            if !is_alive || self.fed < self.next_at {
                return Ok(is_alive);
            }
            self.take_checkpoint(run)?;
            bytes = later;
        }
    }

    fn take_checkpoint(&mut self, run: &mut Run<'_>) -> Result<(), Cause> {
        let start = self.configurations.len();
        run.write_configuration(&mut self.configurations)?;
        let configuration = start..self.configurations.len();
        self.next_at = self.fed + SHORTEST_INTERVAL.max(INTERVAL_PER_FRAME * configuration.len());
        if !configuration.is_empty() {
            make_room(&mut self.taken, 1)?;
            self.taken.push(Checkpoint { at: self.fed, configuration });
        }
        Ok(())
    }

    /// The stretches to keep of a text of `len` bytes, in order. One of them holds `pinned`.
    pub(super) fn abridge(&self, len: usize, pinned: usize) -> Vec<Range<usize>> {
        let taken = &self.taken[..self.taken.len().saturating_sub(LAST_INTERVALS)];
        let (before, after) = taken.split_at(taken.partition_point(|f| f.at <= pinned));
        let mut kept = Vec::new();
        let mut end = len;
        for cut in self.cuts_among(after).into_iter().chain(self.cuts_among(before)) {
            kept.push(cut.end..end);
            end = cut.start;
        }
        kept.push(0..end);
        kept.reverse();
        kept
    }

    /// From the last to the first. Each goes back as far as it can, so few intervals are left.
    fn cuts_among(&self, taken: &[Checkpoint]) -> Vec<Range<usize>> {
        let key = |index: usize| &self.configurations[taken[index].configuration.clone()];
        let mut firsts = HashMap::new();
        for index in 0..taken.len() {
            firsts.entry(key(index)).or_insert(index);
        }
        let mut cuts = Vec::new();
        let mut left = taken.len();
        while let Some(last) = left.checked_sub(1) {
            left = firsts[key(last)];
            if left < last {
                cuts.push(taken[left].at..taken[last].at);
            }
        }
        cuts
    }
}
