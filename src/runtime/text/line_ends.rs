//! Finds the line feeds in a buffer without a branch per line.

/// So many bytes are tested at once.
const STRIDE: usize = 64;
/// This many positions are written for every stride, whether it has them or not.
const EAGER: usize = 4;

/// Writes the offset of each line feed to the start of `feeds` and returns how many.
pub fn find_line_feeds(bytes: &[u8], feeds: &mut Vec<u32>) -> usize {
    let mut strides = bytes.chunks_exact(STRIDE);
    let (mut count, mut base) = (0, 0);
    for stride in &mut strides {
        count += record_feeds(feed_bits(stride), base, count, feeds);
        base += STRIDE as u32;
    }
    let mut last = [0; STRIDE];
    last[..strides.remainder().len()].copy_from_slice(strides.remainder());
    count + record_feeds(feed_bits(&last), base, count, feeds)
}

/// The first loop compiles to vector comparisons, and the multiplication gathers
/// eight of their results at a time.
#[inline(always)]
fn feed_bits(bytes: &[u8]) -> u64 {
    let mut flags = [0; STRIDE];
    for (flag, &byte) in flags.iter_mut().zip(&bytes[..STRIDE]) {
        *flag = u8::from(byte == b'\n');
    }
    flags.chunks_exact(8).enumerate().fold(0, |bits, (index, f)| {
        let eight = u64::from_le_bytes([f[0], f[1], f[2], f[3], f[4], f[5], f[6], f[7]]);
        bits | (eight.wrapping_mul(0x0102_0408_1020_4080) >> 56) << (8 * index)
    })
}

#[inline(always)]
fn record_feeds(mut bits: u64, base: u32, count: usize, feeds: &mut Vec<u32>) -> usize {
    if feeds.len() < count + STRIDE {
        feeds.resize(2 * (count + STRIDE), 0);
    }
    let found = bits.count_ones() as usize;
    for group in feeds[count..count + STRIDE].chunks_exact_mut(EAGER) {
        for feed in group {
            *feed = base + bits.trailing_zeros();
            bits &= bits.wrapping_sub(1);
        }
        if bits == 0 {
            break;
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_feed_is_found_at_any_density_and_length() {
        let mut feeds = Vec::new();
        for (len, every) in (0..200).flat_map(|len| [1, 2, 13, 64, 65].map(|every| (len, every))) {
            let bytes: Vec<u8> =
                (1..=len).map(|at| [b'x', b'\n'][usize::from(at % every == 0)]).collect();
            let expected: Vec<u32> = (0..len).filter(|at| (at + 1) % every == 0).collect();
            let count = find_line_feeds(&bytes, &mut feeds);
            assert_eq!(feeds[..count], expected);
        }
    }
}
