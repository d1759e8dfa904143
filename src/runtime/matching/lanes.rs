//! Runs a DFA over a batch of lines at several places at once.
//!
//! One DFA waits on its own loads, and its loop ends unpredictably with each line.
//! Here a line end resets the state instead, and a block of input is cut into
//! lanes of a fixed length that are stepped side by side. A lane that starts in
//! mid-line is wrong only up to its first line end, and that part is stepped again.

use super::dfa::Dfa;
use super::table::Cells;
use crate::console::Batch;

const LANES: usize = 8;
/// Not a power of two, or all lanes would compete for the same cache sets.
const LANE: usize = 1008;
const BLOCK: usize = LANES * LANE;
/// A larger batch is one long line, which lanes cannot speed up.
const LARGEST_BATCH: usize = 1 << 20;

/// Indexed by a `u16`, this needs no bounds checks.
type Cells16 = [u16; 1 << 16];

#[derive(Default)]
pub(super) struct Lanes {
    /// The DFA that `cells` was copied from.
    dfa: Option<&'static Dfa>,
    cells: Vec<u16>,
    /// The state before each byte of the batch.
    states: Vec<u16>,
}

impl Lanes {
    /// Appends each line's verdict, or returns `false` if lanes do not suit the job.
    pub fn run(&mut self, dfa: &'static Dfa, batch: &Batch<'_>, verdicts: &mut Vec<u32>) -> bool {
        let bytes = batch.bytes();
        let dense = match dfa.table.cells {
            Cells::Dense(dense) if (BLOCK..LARGEST_BATCH).contains(&bytes.len()) => dense,
            _ => return false,
        };
        if !matches!(self.dfa, Some(loaded) if std::ptr::eq(loaded, dfa)) {
            self.load(dfa, dense);
        }
        let cells: &Cells16 = match self.cells[..].try_into() {
            Ok(cells) => cells,
            Err(_) => return false,
        };
        if self.states.len() <= bytes.len() {
            self.states.resize(bytes.len() + 1, 0);
        }
        let stepper = Stepper { classes: &dfa.table.classes, cells };
        stepper.fill(dfa.start as u16, bytes, &mut self.states);
        let (states, end) = (&self.states, dfa.table.end as u16);
        verdicts.extend(
            batch.ends().map(|at| u32::from(cells[usize::from(states[at].wrapping_add(end))])),
        );
        true
    }

    /// The compiler gives the line feed a column of its own for this.
    fn load(&mut self, dfa: &'static Dfa, dense: &[u16]) {
        self.dfa = Some(dfa);
        self.cells = vec![0; 1 << 16];
        self.cells[..dense.len()].copy_from_slice(dense);
        for row in self.cells[..dense.len()].chunks_mut(dfa.table.end as usize + 1) {
            row[dfa.table.column(b'\n') as usize] = dfa.start as u16;
        }
    }
}

struct Stepper<'a> {
    classes: &'a [u8; 256],
    cells: &'a Cells16,
}

impl Stepper<'_> {
    #[inline(always)]
    fn step(&self, state: u16, byte: u8) -> u16 {
        self.cells[usize::from(state.wrapping_add(u16::from(self.classes[usize::from(byte)])))]
    }

    fn fill(&self, start: u16, bytes: &[u8], states: &mut [u16]) {
        states[0] = start;
        let mut at = 0;
        while bytes.len() - at >= BLOCK {
            self.block(&bytes[at..at + BLOCK], &mut states[at..=at + BLOCK]);
            at += BLOCK;
        }
        for at in at..bytes.len() {
            states[at + 1] = self.step(states[at], bytes[at]);
        }
    }

    #[inline(never)]
    fn block(&self, bytes: &[u8], states: &mut [u16]) {
        let (bytes, states) = (&bytes[..BLOCK], &mut states[..=BLOCK]);
        let mut current = [states[0]; LANES];
        for offset in 0..LANE {
            for (lane, state) in current.iter_mut().enumerate() {
                let at = lane * LANE + offset;
                *state = self.step(*state, bytes[at]);
                states[at + 1] = *state;
            }
        }
        for lane in 1..LANES {
            for at in lane * LANE..(lane + 1) * LANE {
                let state = self.step(states[at], bytes[at]);
                if std::mem::replace(&mut states[at + 1], state) == state {
                    break;
                }
            }
        }
    }
}
