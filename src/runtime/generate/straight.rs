//! Runs the straight-line code of a symbol that does not recurse.

use super::fused::{FusedGenerator, Job, Scratch, BURST};
use super::random::{multiply, Rng};
use crate::format::PIECE_BLOCK;
use crate::runtime::tables::Piece;

/// Generated code that writes one random text.
pub trait StraightLine: Sync {
    /// No text is longer.
    const WIDEST: usize;

    fn put_all(&self, picker: &mut Picker<'_>);
}

pub struct Straight<L> {
    pub longest: usize,
    pub line: L,
}

/// A symbol with one table needs no code of its own.
pub struct OnePick(pub &'static [&'static Piece]);

impl StraightLine for OnePick {
    const WIDEST: usize = PIECE_BLOCK;

    #[inline(always)]
    fn put_all(&self, picker: &mut Picker<'_>) {
        picker.redraw();
        picker.put_one(self.0, true);
    }
}

pub struct Picker<'a> {
    rng: &'a mut Rng,
    /// What is left of the last random number.
    bits: u64,
    window: &'a mut [u8],
    written: usize,
    hits: Option<&'a mut [u64]>,
}

impl Picker<'_> {
    #[inline(always)]
    pub fn redraw(&mut self) {
        self.bits = self.rng.draw();
    }

    /// Copies a random piece, but steps past it only if it `counts`. It returns the slot, or else
    /// none that exists.
    #[inline(always)]
    pub fn put_one(&mut self, slots: &[&Piece], counts: bool) -> usize {
        let (slot, rest) = multiply(self.bits, slots.len() as u64);
        let piece = slots[slot as usize];
        let mask = usize::from(counts).wrapping_neg();
        self.bits = rest;
        self.window[self.written..self.written + PIECE_BLOCK].copy_from_slice(&piece.0);
        self.written += usize::from(piece.1) & mask;
        if let Some(hits) = &mut self.hits {
            hits[usize::from(piece.2)] += u64::from(counts);
        }
        slot as usize | !mask
    }
}

impl<L: StraightLine> Straight<L> {
    /// Writes a text from `start` on, and returns its end.
    #[inline(always)]
    fn put_at(
        &self,
        start: usize,
        out: &mut [u8],
        rng: &mut Rng,
        hits: Option<&mut [u64]>,
    ) -> usize {
        let window = &mut out[start..][..L::WIDEST + PIECE_BLOCK];
        let mut picker = Picker { rng, bits: 0, window, written: 0, hits };
        self.line.put_all(&mut picker);
        start + picker.written
    }

    fn put_burst<const COUNTING: bool>(&self, job: Job<'_>, out: &mut Vec<u8>) -> u64 {
        let mut len = out.len();
        let mut rng = *job.rng;
        let mut left = job.most;
        let separator = job.separator.unwrap_or(0);
        let separator_len = usize::from(job.separator.is_some());
        let end = len + BURST;
        out.resize(end + L::WIDEST + PIECE_BLOCK, 0);
        let text = &mut out[..];
        while len < end && left > 0 {
            len = self.put_at(
                len,
                text,
                &mut rng,
                if COUNTING { Some(&mut *job.hits) } else { None },
            );
            text[len] = separator;
            len += separator_len;
            left -= 1;
        }
        out.truncate(len);
        *job.rng = rng;
        job.most - left
    }
}

impl<L: StraightLine> FusedGenerator for Straight<L> {
    fn write_texts(&self, job: Job<'_>, _: &mut Scratch, out: &mut Vec<u8>) -> u64 {
        match job.hits {
            _ if job.max_len < self.longest => 0,
            [] => self.put_burst::<false>(job, out),
            _ => self.put_burst::<true>(job, out),
        }
    }

    fn write_one(
        &self,
        max_len: usize,
        rng: &mut Rng,
        hits: &mut [u64],
        _: &mut Scratch,
        out: &mut Vec<u8>,
    ) -> bool {
        if max_len >= self.longest {
            let start = out.len();
            out.resize(start + L::WIDEST + PIECE_BLOCK, 0);
            let end = self.put_at(start, out, rng, Some(hits).filter(|hits| !hits.is_empty()));
            out.truncate(end);
        }
        max_len >= self.longest
    }
}
