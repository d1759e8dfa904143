//! Gets a writer out of a dead end: an empty set, or a range with no value left.
//!
//! A rule that can get round one is written as an *attempt*, which remembers how things stood. A
//! dead end takes away the fuel, so that all that is still to be written goes to the heap. The
//! driver drops it up to the end of the innermost attempt, and takes back what that has written.
//!
//! As in backjumping, the dead end says what is to blame. If that came about inside the attempt,
//! the same alternative is tried again. Otherwise it is ruled out, and once all are, the dead end
//! goes on to the attempt around. An attempt that has ended is never taken up again, so this is no
//! full search: it is bounded by its waste, and may give up on a text that exists.

use super::memory::{DeadEnd, Hazardous, Snapshot};
use super::writer::{Attempt, Attempts, Step, Waiting, Writer};
use crate::runtime::tables::{Cause, ErrorKind};

/// So often is one alternative tried, if chance may help.
const TRIES: usize = 64;
/// `item - $names` gets so many more tries for each member, in case few of its texts are left.
const TRIES_PER_MEMBER: usize = 16;
/// Each try after the first few gets so much more slack, as the shortest way may be the dead end.
const SLACK_PER_TRY: usize = 4;
const TRIES_WITHOUT_SLACK: usize = 2;
/// A dead end counts as so many bytes of waste.
const WASTE_PER_DEAD_END: usize = 16;
/// A text may waste so much, and so much more for each of its bytes.
pub const MOST_WASTE: usize = 1 << 24;
const WASTE_PER_BYTE: usize = 256;

impl Attempts {
    pub(super) fn forget_all(&mut self) {
        self.open.clear();
        self.ruled_out.clear();
        self.is_resuming = false;
    }

    #[inline(always)]
    fn close_last(&mut self) -> Option<Attempt> {
        let attempt = self.open.pop()?;
        self.ruled_out.truncate(attempt.first_ruled_out);
        Some(attempt)
    }
}

impl Writer {
    /// Begins an attempt at `rule`, whose function is `again`, and chooses its alternative. The
    /// function ends it with `commit`.
    #[inline(always)]
    pub fn attempt(&mut self, rule: &'static Hazardous, again: Step) -> Option<u32> {
        if std::mem::take(&mut self.attempts.is_resuming) {
            return self.attempts.open.last().map(|attempt| attempt.alternative);
        }
        self.open_attempt(Some((rule, again)));
        if rule.choice.is_none() {
            return Some(0);
        }
        let alternative = self.next_alternative(rule);
        if alternative.is_none() {
            self.attempts.close_last();
            let empty_sets = self.missing_sets(rule);
            self.dead_end(DeadEnd { empty_sets, complaint: rule.complaint, ..DeadEnd::default() });
        }
        alternative
    }

    pub(super) fn attempt_turn(&mut self) {
        self.open_attempt(None);
    }

    #[inline(always)]
    fn open_attempt(&mut self, rule: Option<(&'static Hazardous, Step)>) {
        let before = Snapshot {
            len: self.out.len(),
            gap: self.gap,
            capitals: self.capitals,
            slack: self.chooser.slack,
            bindings: self.memory.hidden.len(),
            marks: self.memory.marks.len(),
            members: self.memory.sets.total(),
            loops: self.memory.loops.len(),
            turns_taken: self.turns_taken.len(),
            ticks: self.chooser.plan.ticks.len(),
        };
        let first_ruled_out = self.attempts.ruled_out.len();
        let blame = DeadEnd::default();
        self.attempts.open.push(Attempt {
            rule,
            alternative: 0,
            tries: 0,
            first_ruled_out,
            blame,
            before,
        });
    }

    /// The innermost attempt has succeeded, once the steps before this have run.
    #[inline(always)]
    pub fn commit(&mut self) {
        if self.fuel > 0 {
            self.attempts.close_last();
        } else {
            let step: Step = |w| {
                w.attempts.close_last();
            };
            self.waiting.push(Waiting { step, share: 0, ends_attempt: true });
        }
    }

    /// Returns whether the text stops here. A near miss that has its mistake goes on regardless.
    #[cold]
    pub(super) fn dead_end(&mut self, dead_end: DeadEnd) -> bool {
        let stops = !self.chooser.plan.has_overstepped();
        if stops {
            self.memory.dead_end = Some(dead_end);
            self.fuel = 0;
        }
        stops
    }

    fn missing_sets(&self, rule: &Hazardous) -> u64 {
        let needed =
            rule.hazards.iter().flat_map(|hazard| hazard.ways).fold(0, |all, way| all | way);
        needed & self.memory.sets.empty_ones()
    }

    /// Chooses for the innermost attempt, among the alternatives that are left.
    fn next_alternative(&mut self, rule: &Hazardous) -> Option<u32> {
        let attempt = self.attempts.open.last_mut()?;
        let ruled_out = &self.attempts.ruled_out[attempt.first_ruled_out..];
        let empty = self.memory.sets.empty_ones();
        let is_open = |index: u32| {
            rule.hazards[index as usize].ways.iter().any(|way| way & empty == 0)
                && !ruled_out.contains(&index)
        };
        // To recur without the slack for it might never end, unless no other way is surer.
        let is_last_resort =
            |index: u32| ruled_out.is_empty() || !rule.hazards[index as usize].recurs;
        let resorts =
            (0..rule.hazards.len() as u32).filter(|&it| is_open(it) && is_last_resort(it));
        let surest = resorts.min_by_key(|&it| rule.hazards[it as usize].rank);
        attempt.alternative = self.chooser.one_that_is_open(rule.choice?, &is_open, surest)?;
        attempt.tries = 0;
        Some(attempt.alternative)
    }

    /// Leaves on the heap what goes on after `dead_end`.
    pub(super) fn back_out(&mut self, mut dead_end: DeadEnd) -> Result<(), Cause> {
        let most_waste = MOST_WASTE + WASTE_PER_BYTE * self.text_len();
        loop {
            let cause = Cause(ErrorKind::DeadEnd, dead_end.complaint);
            let end = self.waiting.iter().rposition(|it| it.ends_attempt).ok_or(cause)?;
            self.waiting.truncate(end);
            let attempt = self.attempts.open.last_mut().ok_or(cause)?;
            let Attempt { rule, alternative, before, .. } = *attempt;
            attempt.tries += 1;
            let tries = attempt.tries;
            let has_added = self.memory.sets.total() > before.members;
            self.memory.waste += WASTE_PER_DEAD_END + self.out.len() - before.len;
            if self.memory.waste > most_waste {
                return Err(cause);
            }
            self.restore(before);
            let (rule, again) = match rule {
                Some(rule) => rule,
                None => {
                    self.give_up_turn();
                    return Ok(());
                }
            };
            let is_to_blame = dead_end.bindings > before.bindings
                || dead_end.is_used_up && has_added
                || dead_end.empty_sets & rule.hazards[alternative as usize].adds != 0;
            if tries < self.most_tries(rule, is_to_blame) {
                self.chooser.slack +=
                    SLACK_PER_TRY * tries.saturating_sub(TRIES_WITHOUT_SLACK).min(TRIES);
                self.chooser.hurried = false;
                self.chooser.plan.repeat_tick(rule.choice, alternative);
            } else {
                dead_end = self.rule_out(dead_end).ok_or(cause)?;
                if self.next_alternative(rule).is_none() {
                    dead_end.empty_sets |= self.missing_sets(rule);
                    self.attempts.close_last();
                    continue;
                }
            }
            self.attempts.is_resuming = true;
            self.put_off(again, 0);
            return Ok(());
        }
    }

    /// That of the last text.
    pub(crate) fn bytes_wasted(&self) -> usize {
        self.memory.waste
    }

    fn most_tries(&self, rule: &Hazardous, is_to_blame: bool) -> usize {
        let sets = (0..64).filter(|set| rule.redrawn.unwrap_or(0) >> set & 1 == 1);
        let members: usize = sets.map(|set| self.memory.sets.size_of(set)).sum();
        if is_to_blame || rule.redrawn.is_some() {
            TRIES + TRIES_PER_MEMBER * members
        } else {
            1
        }
    }

    /// Rules out the alternative of the innermost attempt, and returns all that it has to blame.
    fn rule_out(&mut self, dead_end: DeadEnd) -> Option<DeadEnd> {
        let attempt = self.attempts.open.last_mut()?;
        self.attempts.ruled_out.push(attempt.alternative);
        attempt.blame = DeadEnd {
            bindings: attempt.blame.bindings.max(dead_end.bindings),
            empty_sets: attempt.blame.empty_sets | dead_end.empty_sets,
            is_used_up: attempt.blame.is_used_up || dead_end.is_used_up,
            complaint: dead_end.complaint,
        };
        Some(attempt.blame)
    }

    /// The next step on the heap is that of its repeat, which then ends.
    fn give_up_turn(&mut self) {
        self.attempts.close_last();
        if let Some(state) = self.memory.loops.last_mut() {
            state.optional = 0;
        }
    }

    fn restore(&mut self, before: Snapshot) {
        self.memory.sets.keep_first(before.members, &self.out[self.start..]);
        while self.memory.hidden.len() > before.bindings {
            self.unbind();
        }
        self.out.truncate(before.len);
        self.gap = before.gap;
        self.capitals = before.capitals;
        self.chooser.slack = before.slack;
        self.chooser.plan.take_back_ticks(before.ticks);
        self.memory.marks.truncate(before.marks);
        self.memory.loops.truncate(before.loops);
        self.memory.counts_turns = None;
        self.turns_taken.truncate(before.turns_taken);
    }
}
