//! Random generation without a branch per choice.
//!
//! The compiler fuses runs of choices into the moves of a pushdown automaton. A
//! move makes `PICKS` independent picks from tables of short texts, and each text
//! is copied as one block. Lengths are not exact here, so the automaton is used only
//! where the limit is far away, and a text that passes it all the same is abandoned.

use super::random::{multiply, Rng};
use super::steering::Steering;
use crate::format::PIECE_BLOCK;
use crate::runtime::tables::{AliasSlot, Fused, Move};

/// A move's offsets fit a `u8`, so a window of this size needs no bounds checks.
const WINDOW: usize = 256 + PIECE_BLOCK;
/// A burst ends at about this many bytes, which leaves the first-level cache to the tables.
pub const BURST: usize = 2 << 10;
const FIRST_DEPTH: usize = 128;

pub struct Job<'a> {
    pub most: u64,
    pub separator: Option<u8>,
    pub max_len: usize,
    pub rng: &'a mut Rng,
    /// How often each tally's texts were written. If empty, they are not counted.
    pub hits: &'a mut [u64],
}

#[derive(Default)]
pub struct Scratch {
    text: Vec<u8>,
    stack: Vec<u16>,
    /// That of each depth is kept one place up, so the bottom has a caller's to read.
    deadlines: Vec<u32>,
}

/// A `Fused` with any number of picks, or straight-line code.
pub trait FusedGenerator: Sync {
    /// Appends up to `job.most` texts and returns how many. It stops before a text
    /// that would pass the limit, leaving the job's `rng` and `hits` as they were then.
    fn write_texts(&self, job: Job<'_>, scratch: &mut Scratch, out: &mut Vec<u8>) -> u64;

    /// The same for one text with nothing after it.
    fn write_one(
        &self,
        max_len: usize,
        rng: &mut Rng,
        hits: &mut [u64],
        scratch: &mut Scratch,
        out: &mut Vec<u8>,
    ) -> bool {
        self.write_texts(Job { most: 1, separator: None, max_len, rng, hits }, scratch, out) == 1
    }
}

impl<S: Steering, const PICKS: usize> FusedGenerator for Fused<S, PICKS> {
    fn write_texts(&self, mut job: Job<'_>, scratch: &mut Scratch, out: &mut Vec<u8>) -> u64 {
        if job.max_len < self.room {
            return 0;
        }
        let run_burst =
            if job.hits.is_empty() { Self::burst::<false> } else { Self::burst::<true> };
        loop {
            let Burst { texts, len, stop_reason } = run_burst(self, &mut job, scratch);
            out.extend_from_slice(&scratch.text[..len]);
            match stop_reason {
                Some(StopReason::TextIsFull) => {
                    scratch.text.resize(2 * scratch.text.len().max(BURST), 0)
                }
                Some(StopReason::StackIsFull) => {
                    scratch.stack.resize(2 * scratch.stack.len().max(FIRST_DEPTH), 0);
                    scratch.deadlines.resize(scratch.stack.len(), 0);
                }
                Some(StopReason::Abandoned) | None => return texts,
            }
            if texts > 0 {
                return texts;
            }
        }
    }
}

struct Burst {
    texts: u64,
    len: usize,
    /// What was wrong with the next text.
    stop_reason: Option<StopReason>,
}

enum StopReason {
    TextIsFull,
    StackIsFull,
    Abandoned,
}

impl<S: Steering, const PICKS: usize> Fused<S, PICKS> {
    fn burst<const COUNTING: bool>(&self, job: &mut Job<'_>, scratch: &mut Scratch) -> Burst {
        let mut rng = *job.rng;
        let mut texts = 0;
        let mut len = 0;
        let max_len = job.max_len;
        let text = &mut scratch.text[..];
        let stack = &mut scratch.stack[..];
        let hits = &mut *job.hits;
        let deadlines = &mut scratch.deadlines[..stack.len()];
        while texts < job.most && len < BURST {
            let count = |tally: u16| {
                if COUNTING {
                    hits[usize::from(tally)] += 1
                }
            };
            match self.run_moves(&mut rng, (len, max_len), text, (stack, deadlines), count) {
                Ok(end) => len = end,
                Err(stop_reason) => {
                    if COUNTING {
                        // The same moves again take back what they counted.
                        let mut rng = *job.rng;
                        let uncount = |tally: u16| hits[usize::from(tally)] -= 1;
                        let _ = self.run_moves(
                            &mut rng,
                            (len, max_len),
                            text,
                            (stack, deadlines),
                            uncount,
                        );
                    }
                    return Burst { texts, len, stop_reason: Some(stop_reason) };
                }
            }
            text[len] = job.separator.unwrap_or(0);
            len += usize::from(job.separator.is_some());
            texts += 1;
            *job.rng = rng;
        }
        Burst { texts, len, stop_reason: None }
    }

    /// Writes one text from `start` on, and returns its end.
    #[inline(always)]
    fn run_moves(
        &self,
        rng: &mut Rng,
        (start, max_len): (usize, usize),
        text: &mut [u8],
        (stack, deadlines): (&mut [u16], &mut [u32]),
        mut count: impl FnMut(u16),
    ) -> Result<usize, StopReason> {
        let mut len = start;
        let mut row = self.start;
        let mut depth = 0;
        let mut moves = 0;
        // A text that takes more moves than this cannot be writing much.
        let is_stuck = |moves: usize| S::HAS_DEADLINES && moves > max_len.saturating_mul(2);
        if let (Some(whole), true) = (deadlines.get_mut(1), S::HAS_DEADLINES) {
            *whole = (start + self.steering.allowance(max_len, rng)) as u32;
        }
        while let (Some(window), true, false) = (
            text.get_mut(len..len + WINDOW),
            depth < stack.len().saturating_sub(2),
            is_stuck(moves),
        ) {
            let bits = rng.draw();
            let mut own = 0;
            let mut callers = 0;
            if S::HAS_DEADLINES {
                // Nothing here waits for the move. A callee starts at its caller's pace.
                moves += 1;
                let clock = len + moves;
                let deadline = deadlines[depth + 1];
                own = self.steering.shift(clock, deadline);
                callers = self.steering.shift(clock, deadlines[depth]);
                deadlines[depth + 2] =
                    self.steering.deadline_of_callee(clock, deadline, bits as u16);
            }
            let taken = self.choose(self.rows[usize::from(row)], bits);
            row = taken.follow(stack, &mut depth, [own, callers]);
            len += taken.put_pieces(rng, window, &mut count);
        }
        match depth {
            _ if len - start > max_len || is_stuck(moves) => Err(StopReason::Abandoned),
            FINISHED => Ok(len),
            _ if len + WINDOW > text.len() => Err(StopReason::TextIsFull),
            _ => Err(StopReason::StackIsFull),
        }
    }

    #[inline(always)]
    fn choose(&self, row: &[AliasSlot], bits: u64) -> &Move<PICKS> {
        let (index, rest) = multiply(bits, row.len() as u64);
        let (threshold, moves) = &row[index as usize];
        &self.moves[usize::from(moves[usize::from((rest >> 32) as u32 >= *threshold)])]
    }
}

/// The depth after a pop from the empty stack.
const FINISHED: usize = usize::MAX;

impl<const PICKS: usize> Move<PICKS> {
    /// Updates the stack and returns the next row, with the shift for going on or that for
    /// returning.
    #[inline(always)]
    fn follow(&self, stack: &mut [u16], depth: &mut usize, [own, callers]: [u16; 2]) -> u16 {
        // All ones after a pop and otherwise zero: a mask cannot be mispredicted.
        let popping = (self.depth >> 7) as u16;
        let row = self.next + (own ^ ((own ^ (stack[*depth] + callers)) & popping));
        stack[*depth + 1] = self.waiting;
        *depth = depth.wrapping_add(self.depth as usize);
        row
    }

    /// Writes its pieces at the start of `window` and returns their length. One draw does for them
    /// all.
    #[inline(always)]
    fn put_pieces(&self, rng: &mut Rng, window: &mut [u8], count: &mut impl FnMut(u16)) -> usize {
        let mut bits = rng.draw();
        let mut offset = 0u8;
        for slots in &self.picks {
            let (index, rest) = multiply(bits, slots.len() as u64);
            let piece = slots[index as usize];
            bits = rest;
            window[usize::from(offset)..][..PIECE_BLOCK].copy_from_slice(&piece.0);
            offset += piece.1;
            count(piece.2);
        }
        count(self.tally);
        usize::from(offset)
    }
}
