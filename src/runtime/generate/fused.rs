//! Random generation without a branch per choice.
//!
//! The compiler fuses runs of choices into the moves of a pushdown automaton. A
//! move makes `PICKS` independent picks from tables of short texts, and each text
//! is copied as one block. Nothing here steers, so the automaton is used only
//! where the length limit is far away.

use super::random::{multiply, Rng};

const BLOCK: usize = 32;
/// A batch ends once it has this many bytes.
const BATCH: usize = 32 << 10;

/// A text padded to a block, its length and its tally.
pub struct Piece(pub [u8; BLOCK], pub u8, pub u16);

/// A range of equally likely slots: the first, and how many.
#[derive(Clone, Copy)]
pub struct Pick(pub u32, pub u32);

/// A state's range of alias slots: the first, and how many.
pub struct Row(pub u32, pub u32);

/// Walker's alias method: the first move below the threshold, else the second.
pub struct AliasSlot(pub u32, pub [u16; 2]);

pub struct Move<const PICKS: usize> {
    pub picks: [Pick; PICKS],
    pub tally: u16,
    /// The first `pushes` of these replace the top of the stack.
    pub states: [u16; 2],
    pub pushes: u8,
    /// Added to the new top of the stack: whether a gap or capital is pending.
    pub mode: u8,
}

pub struct Fused<const PICKS: usize> {
    /// The least length limit that is far enough away.
    pub room: usize,
    /// The row where a text starts.
    pub start: usize,
    pub rows: &'static [Row],
    pub aliases: &'static [AliasSlot],
    pub moves: &'static [Move<PICKS>],
    pub slots: &'static [u16],
    pub pieces: &'static [Piece],
}

#[derive(Clone, Copy)]
pub struct Job {
    pub most: u64,
    pub separator: Option<u8>,
    pub max_len: usize,
}

#[derive(Default)]
pub struct Scratch {
    text: Vec<u8>,
    stack: Vec<u16>,
}

pub trait Run: Sync {
    /// Appends up to `job.most` texts and returns how many. It stops before a text
    /// that would pass the limit, leaving `rng` and `hits` as they were then.
    fn run(
        &self,
        job: Job,
        rng: &mut Rng,
        hits: &mut [u64],
        scratch: &mut Scratch,
        out: &mut Vec<u8>,
    ) -> u64;
}

/// Why a text was given up, and after how many moves.
enum Stop {
    TooLong(usize),
    NeedsRoom(usize),
}

impl<const PICKS: usize> Run for Fused<PICKS> {
    fn run(
        &self,
        job: Job,
        rng: &mut Rng,
        hits: &mut [u64],
        scratch: &mut Scratch,
        out: &mut Vec<u8>,
    ) -> u64 {
        if job.max_len < self.room {
            return 0;
        }
        let (mut written, mut len) = (0, 0);
        while written < job.most && len < BATCH {
            let mut ahead = *rng;
            match self.text(len, job.max_len, &mut ahead, hits, scratch) {
                Ok(end) => {
                    scratch.text[end] = job.separator.unwrap_or(0);
                    len = end + usize::from(job.separator.is_some());
                    written += 1;
                    *rng = ahead;
                }
                Err(Stop::NeedsRoom(moves)) => {
                    self.take_back(moves, *rng, hits);
                    scratch.text.resize((2 * scratch.text.len()).max(1024), 0);
                    scratch.stack.resize(scratch.text.len(), 0);
                }
                Err(Stop::TooLong(moves)) => {
                    self.take_back(moves, *rng, hits);
                    break;
                }
            }
        }
        out.extend_from_slice(&scratch.text[..len]);
        written
    }
}

impl<const PICKS: usize> Fused<PICKS> {
    /// Writes one text at `start` and returns its end, which has a byte to spare.
    #[inline(always)]
    fn text(
        &self,
        start: usize,
        max_len: usize,
        rng: &mut Rng,
        hits: &mut [u64],
        scratch: &mut Scratch,
    ) -> Result<usize, Stop> {
        let (mut len, mut depth, mut state, mut moves) = (start, 0, self.start, 0);
        loop {
            let (window, top) = match (
                scratch.text.get_mut(len..len + 256 + BLOCK),
                scratch.stack.get_mut(depth..depth + 2),
            ) {
                (Some(window), Some(top)) => (window, top),
                _ => return Err(Stop::NeedsRoom(moves)),
            };
            // As a `u8` the offset needs no bounds check; a move has at most seven picks.
            let mut offset = 0u8;
            let taken = self.step(state, rng, |piece| {
                window[usize::from(offset)..][..BLOCK].copy_from_slice(&piece.0);
                offset += piece.1;
                hits[usize::from(piece.2)] += 1;
            });
            hits[usize::from(taken.tally)] += 1;
            moves += 1;
            len += usize::from(offset);
            if len - start > max_len {
                return Err(Stop::TooLong(moves));
            }
            top.copy_from_slice(&taken.states);
            depth = match (depth + usize::from(taken.pushes)).checked_sub(1) {
                Some(depth) => depth,
                None => return Ok(len),
            };
            state = usize::from(scratch.stack[depth]) + usize::from(taken.mode);
        }
    }

    #[inline(always)]
    fn step(&self, state: usize, rng: &mut Rng, mut write: impl FnMut(&Piece)) -> &Move<PICKS> {
        let Row(first, count) = self.rows[state];
        let (index, rest) = multiply(rng.draw(), u64::from(count));
        let AliasSlot(threshold, moves) = self.aliases[first as usize + index as usize];
        let taken = &self.moves[usize::from(moves[usize::from((rest >> 32) as u32 >= threshold)])];
        let mut bits = 0;
        for (number, &Pick(first, count)) in taken.picks.iter().enumerate() {
            // A pick uses at most 13 bits, so three leave 25 against rounding.
            if number % 3 == 0 {
                bits = rng.draw();
            }
            let (index, rest) = multiply(bits, u64::from(count));
            bits = rest;
            write(&self.pieces[usize::from(self.slots[first as usize + index as usize])]);
        }
        taken
    }

    /// Repeats the first `moves` moves of an abandoned text to take back their hits.
    #[cold]
    fn take_back(&self, moves: usize, mut rng: Rng, hits: &mut [u64]) {
        let (mut stack, mut mode) = (vec![0], self.start);
        for _ in 0..moves {
            let state = stack.pop().map_or(0, usize::from) + mode;
            let taken = self.step(state, &mut rng, |piece| hits[usize::from(piece.2)] -= 1);
            hits[usize::from(taken.tally)] -= 1;
            stack.extend_from_slice(&taken.states[..usize::from(taken.pushes)]);
            mode = usize::from(taken.mode);
        }
    }
}
