//! Choices among alternatives, and repeats.
//!
//! Each comes in two forms. Where the next byte decides, the compiler takes the one that leaves no
//! choice point.

use super::notes::Fault;
use super::searcher::{Matched, Pending, ReadStep, Retry, Searcher};
use super::tables::{Branches, Lookahead, Repetition};

impl Searcher {
    /// Whether something of `lookahead` can start at `at`.
    #[inline(always)]
    pub(super) fn admits(&self, lookahead: &Lookahead, at: usize) -> bool {
        lookahead.has_at_once(self.text[at])
            || lookahead.has_a_gap() && lookahead.has_after_gap(self.text[self.after_blanks(at)])
    }

    #[inline(always)]
    fn next_fitting(&self, branches: &Branches, first: u32) -> Option<u32> {
        let count = branches.lookaheads.len() as u32;
        (first..count).find(|&it| self.admits(branches.lookaheads[it as usize], self.at))
    }

    /// The one alternative that can start here.
    #[inline(always)]
    pub fn predict(&mut self, branches: &Branches) -> Option<u32> {
        self.could_come(branches.expected);
        self.next_fitting(branches, 0).or(branches.fallback)
    }

    /// The first alternative that can start here. For the next, `rule` is run again.
    pub fn branch(&mut self, branches: &'static Branches, rule: ReadStep) -> Option<u32> {
        let resumed = std::mem::take(&mut self.first_alternative);
        let taken = if resumed == 0 { self.predict(branches)? } else { resumed };
        if let Some(next) = self.next_fitting(branches, taken + 1) {
            if resumed == 0 {
                self.first_visit(branches)?;
            }
            self.leave_choice(Retry::Alternative(rule, next))?;
        }
        Some(taken)
    }

    /// The least and the most turns.
    #[inline(always)]
    fn count_of(&mut self, repetition: &Repetition) -> Option<(u64, u64)> {
        let (least, most) = repetition.count.ends_under(&self.values);
        if least > most {
            self.note_at(self.at, &["a count that is not negative"], None);
            return None;
        }
        Some((least as u64, most as u64))
    }

    /// Reads a whole repeat. `turn` is told whether it is the first.
    #[inline(always)]
    pub fn every_turn(
        &mut self,
        repetition: &'static Repetition,
        turn: impl Fn(&mut Searcher, bool) -> Matched,
    ) -> Matched {
        let (least, most) = self.count_of(repetition)?;
        let mut taken = 0;
        loop {
            if self.notes.is_some() {
                self.note_turn(repetition, taken, least, most);
            }
            if taken >= least && (taken == most || !self.admits(repetition.more, self.at)) {
                return Some(());
            }
            turn(self, taken == 0)?;
            taken += 1;
        }
    }

    /// Starts a repeat, of which `next_turn` is the only step.
    #[inline(always)]
    pub fn begin_turns(&mut self, next_turn: &'static [ReadStep]) -> Matched {
        self.pending.push_node(Pending::Turns(0, None));
        self.after_this(next_turn);
        Some(())
    }

    /// Ends the repeat, or starts a turn and leaves `again` to follow it.
    #[inline(always)]
    pub fn one_turn(
        &mut self,
        repetition: &'static Repetition,
        again: &'static [ReadStep],
        turn: impl Fn(&mut Searcher, bool) -> Matched,
    ) -> Matched {
        let here = (self.at, self.sets.total());
        let taken = match self.pending.pop_node()? {
            Pending::Turns(taken, start) if start != Some(here) => taken,
            _ => return None,
        };
        let (least, most) = self.count_of(repetition)?;
        if self.notes.is_some() {
            self.note_turn(repetition, taken, least, most);
        }
        if taken >= least {
            if taken == most || !self.admits(repetition.more, self.at) {
                return Some(());
            }
            if self.admits(repetition.after, self.at) {
                self.pending.push_node(Pending::Turns(taken, None));
                self.first_visit(repetition)?;
                self.pending.pop_node();
                self.leave_choice(Retry::GoOn)?;
            }
        }
        // With no most, the turns past the least are all alike.
        let counted = if most == u64::MAX { (taken + 1).min(least.max(1)) } else { taken + 1 };
        let start = Some(here).filter(|_| repetition.may_be_empty && taken >= least);
        self.pending.push_node(Pending::Turns(counted, start));
        self.after_this(again);
        turn(self, taken == 0)
    }

    #[cold]
    #[inline(never)]
    fn note_turn(&mut self, repetition: &'static Repetition, taken: u64, least: u64, most: u64) {
        let count = &repetition.count;
        let broken = if taken < least {
            count.low.0.map(|label| (label, least))
        } else {
            let has_more = taken == most && self.admits(repetition.more, self.at);
            count
                .high
                .0
                .map(|label| (label, most))
                .filter(|_| has_more && !self.admits(repetition.after, self.at))
        };
        let fault = broken.map(|(label, wanted)| {
            let said = self.values[label as usize].start;
            Fault::Turns { repetition, wanted, taken, is_exact: least == most, said }
        });
        self.note_at(self.at, if taken < most { repetition.expected } else { &[] }, fault);
    }
}
