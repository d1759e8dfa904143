//! Random generation without a branch per choice.
//!
//! The compiler fuses runs of choices into the moves of a pushdown automaton. A
//! move makes `PICKS` independent picks from tables of short texts, and each text
//! is copied as one block. Nothing here steers, so the automaton is used only
//! where the length limit is far away.

use super::random::{multiply, Rng};

const BLOCK: usize = 32;
/// A move's offsets fit a `u8`, so a window of this size needs no bounds checks.
const WINDOW: usize = 256 + BLOCK;
/// A batch ends once it has this many bytes.
const BATCH: usize = 8 << 10;

/// A text padded to a block, its length and its tally.
pub struct Piece(pub [u8; BLOCK], pub u8, pub u16);

/// A table that holds each piece in so many slots. This runs at compile time.
pub const fn slots<const SLOTS: usize>(
    pieces: &'static [(Piece, usize)],
) -> [&'static Piece; SLOTS] {
    let mut slots = [&pieces[0].0; SLOTS];
    let (mut slot, mut piece, mut end) = (0, 0, pieces[0].1);
    while slot < SLOTS {
        if slot == end {
            piece += 1;
            end += pieces[piece].1;
        }
        slots[slot] = &pieces[piece].0;
        slot += 1;
    }
    slots
}

/// Walker's alias method: the first move below the threshold, else the second.
pub struct AliasSlot(pub u32, pub [u16; 2]);

pub struct Move<const PICKS: usize> {
    /// Each is a table of equally likely slots.
    pub picks: [&'static [&'static Piece]; PICKS],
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
    pub rows: &'static [&'static [AliasSlot]],
    pub moves: &'static [Move<PICKS>],
}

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

pub trait Run: Sync {
    /// Appends up to `job.most` texts and returns how many. It stops before a text
    /// that would pass the limit, leaving the job's `rng` and `hits` as they were then.
    fn run(&self, job: Job<'_>, scratch: &mut Scratch, out: &mut Vec<u8>) -> u64;
}

impl<const PICKS: usize> Run for Fused<PICKS> {
    fn run(&self, mut job: Job<'_>, scratch: &mut Scratch, out: &mut Vec<u8>) -> u64 {
        if job.max_len < self.room {
            return 0;
        }
        loop {
            let batch = if job.hits.is_empty() {
                self.batch::<false>(&mut job, &mut scratch.text, &mut scratch.stack)
            } else {
                self.batch::<true>(&mut job, &mut scratch.text, &mut scratch.stack)
            };
            if batch.texts > 0 || batch.abandoned > job.max_len {
                out.extend_from_slice(&scratch.text[..batch.len]);
                return batch.texts;
            }
            scratch.text.resize((2 * scratch.text.len()).max(2 * BATCH), 0);
            scratch.stack.resize(scratch.text.len() / 2, 0);
        }
    }
}

struct Batch {
    texts: u64,
    len: usize,
    /// The length of the text that passed the limit or outgrew the scratch space, if one did.
    abandoned: usize,
}

impl<const PICKS: usize> Fused<PICKS> {
    #[inline(never)]
    fn batch<const COUNTING: bool>(
        &self,
        job: &mut Job<'_>,
        text: &mut [u8],
        stack: &mut [u16],
    ) -> Batch {
        let (hits, mut rng) = (&mut *job.hits, *job.rng);
        let (separator, separator_len) =
            (job.separator.unwrap_or(0), usize::from(job.separator.is_some()));
        let (mut texts, mut start) = (0, 0);
        while texts < job.most && start < BATCH {
            let (mut len, mut depth, mut row, mut moves) = (start, 0, self.start, 0);
            let finished = loop {
                let (window, top) =
                    match (text.get_mut(len..len + WINDOW), stack.get_mut(depth..depth + 4)) {
                        (Some(window), Some(top)) => (window, top),
                        _ => break false,
                    };
                let mut offset = 0u8;
                let taken = self.step(row, &mut rng, |piece| {
                    window[usize::from(offset)..][..BLOCK].copy_from_slice(&piece.0);
                    offset += piece.1;
                    if COUNTING {
                        hits[usize::from(piece.2)] += 1;
                    }
                });
                if COUNTING {
                    hits[usize::from(taken.tally)] += 1;
                    moves += 1;
                }
                window[usize::from(offset)] = separator;
                len += usize::from(offset);
                // `top[1]` is the top of the stack, and `top[0]` what lies under it.
                top[1..3].copy_from_slice(&taken.states);
                row = usize::from(top[usize::from(taken.pushes) % 4]) + usize::from(taken.mode);
                depth = match (depth + usize::from(taken.pushes)).checked_sub(1) {
                    Some(depth) => depth,
                    None => break true,
                };
            };
            if !finished || len - start > job.max_len {
                self.take_back(moves, *job.rng, hits);
                return Batch { texts, len: start, abandoned: len - start };
            }
            start = len + separator_len;
            texts += 1;
            *job.rng = rng;
        }
        Batch { texts, len: start, abandoned: 0 }
    }

    #[inline(always)]
    fn step(&self, row: usize, rng: &mut Rng, mut write: impl FnMut(&Piece)) -> &Move<PICKS> {
        let row = self.rows[row];
        let (index, rest) = multiply(rng.draw(), row.len() as u64);
        let AliasSlot(threshold, moves) = &row[index as usize];
        let taken = &self.moves[usize::from(moves[usize::from((rest >> 32) as u32 >= *threshold)])];
        let mut bits = 0;
        for (number, slots) in taken.picks.iter().enumerate() {
            // A pick uses at most 13 bits, so three leave 25 against rounding.
            if number % 3 == 0 {
                bits = rng.draw();
            }
            let (index, rest) = multiply(bits, slots.len() as u64);
            bits = rest;
            write(slots[index as usize]);
        }
        taken
    }

    /// Repeats the first `moves` moves of an abandoned text to take back their hits.
    #[cold]
    fn take_back(&self, moves: usize, mut rng: Rng, hits: &mut [u64]) {
        let (mut stack, mut mode) = (vec![0], self.start);
        for _ in 0..moves {
            let row = stack.pop().map_or(0, usize::from) + mode;
            let taken = self.step(row, &mut rng, |piece| hits[usize::from(piece.2)] -= 1);
            hits[usize::from(taken.tally)] -= 1;
            stack.extend_from_slice(&taken.states[..usize::from(taken.pushes)]);
            mode = usize::from(taken.mode);
        }
    }
}
