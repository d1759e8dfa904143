//! How the generated functions call each other: natively, and through the heap only when deep.
//!
//! This is a trampoline with an allowance, as in Baker's "Cheney on the M.T.A.". A function that
//! may recurse runs as a *step*, and each step uses up one unit of fuel. Without fuel, a step is
//! not run but put on the heap. So are all the steps that its callers still have, as they return.
//! The driver then checks the limits, and goes on with fresh fuel.
//!
//! Invariant: steps run in the order of the text. No step is put off while there is fuel, and
//! after a step a function does nothing but further steps.

use super::writer::{Step, Waiting, Writer, FUEL};
use crate::runtime::tables::{Cause, Choice, ErrorKind, Optional};

/// A text fails after this many expansions in a row that neither write nor reserve a byte.
const ENDLESS: u64 = 1 << 24;
const NO_OUTPUT: Cause = Cause(
    ErrorKind::Endless,
    "does not finish within the limit of 16777216 expansions without output",
);
/// Random choice hurries to finish after this many, plus two for each rule of the grammar.
const IDLE: u64 = 4096;
/// Random choice hurries when this many steps are waiting. Four times as many fail the text.
const DEEP: usize = 1 << 20;
const TOO_MANY_WAITING: Cause = Cause(
    ErrorKind::Endless,
    "does not finish within the limit of 4194304 items waiting to be written",
);

impl Writer {
    /// Runs `steps` in order.
    #[inline(always)]
    pub fn then(&mut self, steps: &[Step]) {
        // Without shares for the later steps, the first that recurses would use all the slack.
        let mut later = 0;
        if steps.len() > 1 && self.chooser.sharing {
            later = self.chooser.set_aside();
        }
        for (index, &step) in steps.iter().enumerate() {
            let share = match index {
                0 => 0,
                _ if index + 1 == steps.len() || later == 0 => later,
                _ => self.chooser.rng.below(later),
            };
            later -= share;
            self.run_step(step, share);
        }
    }

    #[inline(never)]
    pub fn then_apart(&mut self, steps: &[Step]) {
        self.then(steps);
    }

    /// As `then`, for the turns that a count must take: `turn` so many times, and then `rest`.
    #[inline(never)]
    pub fn then_times(&mut self, times: usize, turn: &[Step], rest: &[Step]) {
        let mut steps = turn.repeat(times);
        steps.extend(rest);
        self.then_apart(&steps);
    }

    #[inline(always)]
    pub(super) fn run_step(&mut self, step: Step, share: usize) {
        if self.fuel > 0 {
            self.fuel -= 1;
            self.chooser.slack += share;
            step(self);
        } else {
            self.put_off(step, share);
        }
    }

    #[cold]
    #[inline(never)]
    pub(super) fn put_off(&mut self, step: Step, share: usize) {
        self.waiting.push(Waiting { step, share, ends_attempt: false });
    }

    /// Starts a loop over the turns that a count may take.
    #[inline(never)]
    pub fn start_loop(&mut self) {
        self.turns_taken.push(0);
    }

    /// Gives 0 to stop, 1 for a turn, and 2 for the last of the loop's `turns`.
    #[inline(never)]
    pub fn choose_turn(&mut self, first: &Choice, turns: u32) -> u32 {
        let taken = self.turns_taken.pop().unwrap_or(0);
        match self.choose_apart(&Choice { rule: first.rule - taken, ..*first }) {
            0 => 0,
            _ if taken + 1 == turns => 2,
            _ => {
                self.turns_taken.push(taken + 1);
                1
            }
        }
    }

    /// Runs `first` and all the steps that it puts off.
    #[inline]
    pub(super) fn run_to_the_end(&mut self, first: Step) -> Result<(), Cause> {
        let left = self.waiting.len();
        first(self);
        // With fuel left, nothing has been put off and no dead end has been met.
        if self.fuel > 0 && self.text_len() <= self.limit {
            return Ok(());
        }
        self.run_waiting_steps(left)
    }

    /// So many steps are `left` waiting. Those above them have just been put off.
    fn run_waiting_steps(&mut self, left: usize) -> Result<(), Cause> {
        let most_idle = IDLE + 2 * self.tables.rules as u64;
        let mut progress = (self.text_len(), self.chooser.slack);
        let mut idle = 0;
        let mut older = left;
        loop {
            self.waiting[older..].reverse();
            if self.text_len() > self.limit {
                return Err(Cause::too_long(self.limit));
            }
            if Optional::Values.is_kept() {
                if let Some(dead_end) = self.memory.dead_end.take() {
                    self.back_out(dead_end)?;
                    idle = 0;
                }
            }
            let next = match self.waiting[left..].last() {
                Some(&next) => next,
                None => return Ok(()),
            };
            self.waiting.pop();
            older = self.waiting.len();
            self.chooser.slack += next.share;
            idle += u64::from(1 + FUEL - std::mem::replace(&mut self.fuel, FUEL));
            let now = (self.text_len(), self.chooser.slack);
            if now != progress {
                progress = now;
                idle = 0;
            }
            if idle > most_idle || older > DEEP {
                self.chooser.hurried = true;
                if idle > ENDLESS || older > 4 * DEEP {
                    return Err(if idle > ENDLESS { NO_OUTPUT } else { TOO_MANY_WAITING });
                }
            }
            (next.step)(self);
        }
    }
}
