//! Random generation without a branch per choice.
//!
//! The compiler fuses runs of choices into the moves of a pushdown automaton. A
//! move makes `PICKS` independent picks from tables of short texts, and each text
//! is copied as one block. Nothing here steers, so the automaton is used only
//! where the length limit is far away.

use super::random::{multiply, Rng};
use crate::format::PIECE_BLOCK;
use crate::runtime::tables::{AliasSlot, Fused, Move, Piece};

/// A move's offsets fit a `u8`, so a window of this size needs no bounds checks.
const WINDOW: usize = 256 + PIECE_BLOCK;
/// A burst ends at about this many bytes, which leaves the first-level cache to the tables.
pub const BURST: usize = 2 << 10;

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

impl<const PICKS: usize> FusedGenerator for Fused<PICKS> {
    fn write_texts(&self, mut job: Job<'_>, scratch: &mut Scratch, out: &mut Vec<u8>) -> u64 {
        if job.max_len < self.room {
            return 0;
        }
        let run_burst =
            if job.hits.is_empty() { Self::burst::<false> } else { Self::burst::<true> };
        loop {
            let burst = run_burst(self, &mut job, &mut scratch.text, &mut scratch.stack);
            if burst.texts > 0 || burst.abandoned > job.max_len {
                out.extend_from_slice(&scratch.text[..burst.len]);
                return burst.texts;
            }
            scratch.text.resize((2 * scratch.text.len()).max(2 * BURST), 0);
            scratch.stack.resize(scratch.text.len() / 2, 0);
        }
    }
}

struct Burst {
    texts: u64,
    len: usize,
    /// The length of the text that passed the limit or outgrew the scratch space, if one did.
    abandoned: usize,
}

impl<const PICKS: usize> Fused<PICKS> {
    fn burst<const COUNTING: bool>(
        &self,
        job: &mut Job<'_>,
        text: &mut [u8],
        stack: &mut [u16],
    ) -> Burst {
        let (mut rng, mut texts, mut start) = (*job.rng, 0, 0);
        while texts < job.most && start < BURST {
            let (mut len, mut depth, mut row, mut moves) = (start, 0, self.start, 0);
            while let (Some(window), true) =
                (text.get_mut(len..len + WINDOW), depth < stack.len().saturating_sub(1))
            {
                let taken = self.choose(self.rows[usize::from(row)], &mut rng);
                row = taken.follow(stack, &mut depth);
                len += taken.write::<COUNTING>(&mut rng, window, job.hits);
                moves += usize::from(COUNTING);
            }
            if depth != FINISHED || len - start > job.max_len {
                self.take_back(moves, *job.rng, job.hits, stack);
                return Burst { texts, len: start, abandoned: len - start };
            }
            text[len] = job.separator.unwrap_or(0);
            start = len + usize::from(job.separator.is_some());
            texts += 1;
            *job.rng = rng;
        }
        Burst { texts, len: start, abandoned: 0 }
    }

    #[inline(always)]
    fn choose(&self, row: &[AliasSlot], rng: &mut Rng) -> &Move<PICKS> {
        let (index, rest) = multiply(rng.draw(), row.len() as u64);
        let (threshold, moves) = &row[index as usize];
        &self.moves[usize::from(moves[usize::from((rest >> 32) as u32 >= *threshold)])]
    }

    /// Repeats the first `moves` moves of an abandoned text to take back their hits.
    #[cold]
    fn take_back(&self, moves: usize, mut rng: Rng, hits: &mut [u64], stack: &mut [u16]) {
        let (mut row, mut depth) = (self.start, 0);
        for _ in 0..moves {
            let taken = self.choose(self.rows[usize::from(row)], &mut rng);
            row = taken.follow(stack, &mut depth);
            taken.pick(&mut rng, |piece| hits[usize::from(piece.2)] -= 1);
            hits[usize::from(taken.tally)] -= 1;
        }
    }
}

/// The depth after a pop from the empty stack.
const FINISHED: usize = usize::MAX;

impl<const PICKS: usize> Move<PICKS> {
    /// Updates the stack and returns the next row.
    #[inline(always)]
    fn follow(&self, stack: &mut [u16], depth: &mut usize) -> u16 {
        // All ones after a pop and otherwise zero: a mask cannot be mispredicted.
        let popping = (self.depth >> 7) as u16;
        let row = self.next + (stack[*depth] & popping);
        stack[*depth + 1] = self.waiting;
        *depth = depth.wrapping_add(self.depth as usize);
        row
    }

    /// The picks of a move need at most 40 bits, so one draw leaves 24 against rounding.
    #[inline(always)]
    fn pick(&self, rng: &mut Rng, mut visit: impl FnMut(&Piece)) {
        let mut bits = rng.draw();
        for slots in &self.picks {
            let (index, rest) = multiply(bits, slots.len() as u64);
            bits = rest;
            visit(slots[index as usize]);
        }
    }

    /// Writes its pieces at the start of `window` and returns their length.
    #[inline(always)]
    fn write<const COUNTING: bool>(
        &self,
        rng: &mut Rng,
        window: &mut [u8],
        hits: &mut [u64],
    ) -> usize {
        let mut offset = 0u8;
        self.pick(rng, |piece| {
            window[usize::from(offset)..][..PIECE_BLOCK].copy_from_slice(&piece.0);
            offset += piece.1;
            if COUNTING {
                hits[usize::from(piece.2)] += 1;
            }
        });
        if COUNTING {
            hits[usize::from(self.tally)] += 1;
        }
        usize::from(offset)
    }
}
