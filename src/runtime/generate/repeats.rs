//! Writes the repeats that have values in their counts or their turns.

use super::choice::Strategy;
use super::memory::{DeadEnd, Loop, TurnCount};
use super::writer::{Step, Writer};
use crate::runtime::tables::{Choice, Turns};

impl Writer {
    /// Works out how many turns a repeat must and may take. `write_turns` is the next step.
    #[inline(never)]
    pub fn begin_turns(&mut self, count: &TurnCount) {
        let (mut least, mut most) = count.interval.ends_under(&self.memory.values);
        if least > most {
            let bindings = self.memory.depth_of(count.interval.labels_used());
            self.dead_end(DeadEnd { bindings, complaint: count.complaint, ..DeadEnd::default() });
            most = most.max(0);
            least = most;
        } else if let Strategy::Guided = self.chooser.strategy {
            let wished = self.chooser.guided_turns(count.ends, least, most);
            least = wished.0;
            most = wished.1;
        }
        let optional = (most - least) as u64;
        self.memory.loops.push(Loop {
            required: least as u64,
            optional,
            is_first: true,
            slack: self.chooser.slack,
        });
    }

    /// Writes the turns that are left. `again` is the step that calls this.
    #[inline(always)]
    pub fn write_turns(&mut self, count: &TurnCount, turn: Step, again: Step) {
        while self.fuel > 0 {
            let state = match self.memory.loops.last_mut() {
                Some(state) => state,
                None => return,
            };
            let has_gap = count.has_gap && !std::mem::take(&mut state.is_first);
            let is_optional = state.required == 0;
            if !is_optional {
                state.required -= 1;
                let turns_left = state.required + 1;
                self.renew_slack(count, turns_left);
            } else if !self.takes_another_turn(count) {
                return;
            }
            if has_gap {
                self.gap();
            }
            self.run_step(turn, 0);
            if is_optional {
                self.commit();
            }
        }
        self.put_off(again, 0);
    }

    /// Each turn that a count asks for is like a text of its own.
    #[inline(always)]
    fn renew_slack(&mut self, count: &TurnCount, turns_left: u64) {
        if !count.recurs {
            let mut slack = self.memory.allowance.slack;
            if self.memory.allowance.is_tight {
                let share = self.limit.saturating_sub(self.text_len()) as u64 / turns_left;
                slack = slack.min(share.saturating_sub(count.reserve.into()) as usize);
            }
            self.chooser.steer(slack, self.chooser.sharing);
        }
    }

    /// Starts an attempt at a turn that is not required, or ends the repeat.
    #[inline(never)]
    fn takes_another_turn(&mut self, count: &TurnCount) -> bool {
        let mut state = match self.memory.loops.pop() {
            Some(state) => state,
            None => return false,
        };
        if !count.recurs {
            let room = self.limit.saturating_sub(self.text_len());
            self.chooser.slack = self.chooser.slack.min(state.slack).min(room);
        }
        let reserve = count.reserve.max(1);
        let choice = Choice { alternatives: 2, ..count.ends.ends };
        if state.optional == 0 || self.chooser.stop_or_go_on(&choice, reserve) == Turns::STOP {
            return false;
        }
        state.optional -= 1;
        state.slack = self.chooser.slack;
        self.memory.loops.push(state);
        self.attempt_turn();
        true
    }
}
