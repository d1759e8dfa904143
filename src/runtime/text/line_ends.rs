//! Finds the line feeds in a buffer without a branch per line.

use super::bitmask::{bitmask, BLOCK};

/// This many positions are written for every block, whether it has them or not.
const EAGER: usize = 4;

/// Writes the offset of each line feed to the start of `ends` and returns how many.
pub fn find(bytes: &[u8], ends: &mut Vec<u32>) -> usize {
    let is_line_feed = |byte| byte == b'\n';
    let mut blocks = bytes.chunks_exact(BLOCK);
    let (mut count, mut base) = (0, 0);
    for block in &mut blocks {
        count += record(bitmask(block, is_line_feed), base, count, ends);
        base += BLOCK as u32;
    }
    let mut last = [0; BLOCK];
    last[..blocks.remainder().len()].copy_from_slice(blocks.remainder());
    count + record(bitmask(&last, is_line_feed), base, count, ends)
}

#[inline(always)]
fn record(mut bits: u64, base: u32, count: usize, ends: &mut Vec<u32>) -> usize {
    if ends.len() < count + BLOCK {
        ends.resize(2 * (count + BLOCK), 0);
    }
    let found = bits.count_ones() as usize;
    for group in ends[count..count + BLOCK].chunks_exact_mut(EAGER) {
        for end in group {
            *end = base + bits.trailing_zeros();
            bits &= bits.wrapping_sub(1);
        }
        if bits == 0 {
            break;
        }
    }
    found
}
