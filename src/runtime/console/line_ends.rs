//! Finds the line feeds in a buffer without a branch per line.

const BLOCK: usize = 64;
/// This many positions are written for every block, whether it has them or not.
const EAGER: usize = 4;

/// Writes the offset of each line feed to the start of `ends` and returns how many.
pub(super) fn find(bytes: &[u8], ends: &mut Vec<u32>) -> usize {
    let mut blocks = bytes.chunks_exact(BLOCK);
    let (mut count, mut base) = (0, 0);
    for block in &mut blocks {
        count += record(line_feeds(block), base, count, ends);
        base += BLOCK as u32;
    }
    let mut last = [0; BLOCK];
    last[..blocks.remainder().len()].copy_from_slice(blocks.remainder());
    count + record(line_feeds(&last), base, count, ends)
}

/// One bit for each line feed of a block. The first loop compiles to vector
/// comparisons, and the multiplication gathers eight of their results at a time.
#[inline(always)]
fn line_feeds(block: &[u8]) -> u64 {
    let mut flags = [0; BLOCK];
    for (flag, &byte) in flags.iter_mut().zip(&block[..BLOCK]) {
        *flag = u8::from(byte == b'\n');
    }
    flags.chunks_exact(8).enumerate().fold(0, |bits, (index, f)| {
        let eight = u64::from_le_bytes([f[0], f[1], f[2], f[3], f[4], f[5], f[6], f[7]]);
        bits | (eight.wrapping_mul(0x0102_0408_1020_4080) >> 56) << (8 * index)
    })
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
