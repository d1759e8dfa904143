//! Runs a DFA over a batch of lines at several places at once.
//!
//! One DFA waits on its own loads, and its loop ends unpredictably with each line.
//! Here a line end resets the state instead, and a block of input is cut into
//! lanes of a fixed length that are stepped side by side. A lane that starts in
//! mid-line is wrong only up to its first line end, and that part is stepped again.

use crate::runtime::tables::{Cells, Dfa};
use crate::runtime::text::Batch;

const LANES: usize = 8;
/// Not a power of two, or all lanes would compete for the same cache sets.
const LANE: usize = 1008;
const LANE_BLOCK: usize = LANES * LANE;
/// A larger batch is one long line, which lanes cannot speed up.
const LARGEST_BATCH: usize = 1 << 20;

/// Indexed by a `u16`, this needs no bounds checks.
type Cells16 = [u16; 1 << 16];

#[derive(Default)]
pub struct Lanes {
    /// The DFA that `cells` was copied from.
    dfa: Option<&'static Dfa>,
    cells: Vec<u16>,
    /// The state before each byte of the batch.
    states: Vec<u16>,
}

impl Lanes {
    /// Sets `verdicts` to what `dfa` says of each line.
    pub fn judge_lines(&mut self, dfa: &'static Dfa, batch: Batch<'_>, verdicts: &mut Vec<u32>) {
        verdicts.clear();
        if self.in_lanes(dfa, batch, verdicts).is_none() {
            verdicts.extend(batch.texts().map(|line| dfa.verdict(line)));
        }
    }

    /// Gives `None` if lanes do not suit the job.
    fn in_lanes(
        &mut self,
        dfa: &'static Dfa,
        batch: Batch<'_>,
        verdicts: &mut Vec<u32>,
    ) -> Option<()> {
        let bytes = batch.bytes();
        match dfa.table.cells {
            Cells::Dense(dense) if (LANE_BLOCK..LARGEST_BATCH).contains(&bytes.len()) => {
                self.load(dfa, dense)
            }
            _ => return None,
        }
        let cells: &Cells16 = self.cells[..].try_into().ok()?;
        self.states.resize(self.states.len().max(bytes.len() + 1), 0);
        let stepper = Stepper { classes: &dfa.table.classes, cells };
        stepper.fill(dfa.start.0 as u16, bytes, &mut self.states);
        let states = &self.states;
        let end = dfa.table.end as u16;
        verdicts.extend(batch.feeds.iter().map(|&feed| {
            let state = states[batch.end_before(feed) - batch.start];
            u32::from(cells[usize::from(state.wrapping_add(end))])
        }));
        Some(())
    }

    /// The compiler gives the line feed a column of its own for this.
    fn load(&mut self, dfa: &'static Dfa, dense: &[u16]) {
        if !matches!(self.dfa.replace(dfa), Some(loaded) if std::ptr::eq(loaded, dfa)) {
            self.cells = vec![0; 1 << 16];
            self.cells[..dense.len()].copy_from_slice(dense);
            for row in self.cells[..dense.len()].chunks_mut(dfa.table.end as usize + 1) {
                row[dfa.table.column(b'\n') as usize] = dfa.start.0 as u16;
            }
        }
    }
}

struct Stepper<'a> {
    classes: &'a [u8; 256],
    cells: &'a Cells16,
}

impl Stepper<'_> {
    #[inline(always)]
    fn next_state(&self, state: u16, byte: u8) -> u16 {
        self.cells[usize::from(state.wrapping_add(u16::from(self.classes[usize::from(byte)])))]
    }

    fn fill(&self, start: u16, bytes: &[u8], states: &mut [u16]) {
        states[0] = start;
        let mut at = 0;
        while bytes.len() - at >= LANE_BLOCK {
            self.block(&bytes[at..at + LANE_BLOCK], &mut states[at..=at + LANE_BLOCK]);
            at += LANE_BLOCK;
        }
        for at in at..bytes.len() {
            states[at + 1] = self.next_state(states[at], bytes[at]);
        }
    }

    #[inline(never)]
    fn block(&self, bytes: &[u8], states: &mut [u16]) {
        let bytes = &bytes[..LANE_BLOCK];
        let states = &mut states[..=LANE_BLOCK];
        let mut current = [states[0]; LANES];
        for offset in 0..LANE {
            for (lane, state) in current.iter_mut().enumerate() {
                let at = lane * LANE + offset;
                *state = self.next_state(*state, bytes[at]);
                states[at + 1] = *state;
            }
        }
        for lane in 1..LANES {
            for at in lane * LANE..(lane + 1) * LANE {
                let state = self.next_state(states[at], bytes[at]);
                if std::mem::replace(&mut states[at + 1], state) == state {
                    break;
                }
            }
        }
    }
}
