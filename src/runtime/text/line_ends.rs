//! Finds the line feeds in a buffer without a branch per line.

const STRIDE: usize = 64;
/// So many offsets are written at a time, needed or not.
const EAGER: usize = 3;

/// Writes the offset of each line feed to the start of `feeds` and returns how many.
pub fn find_line_feeds(bytes: &[u8], feeds: &mut Vec<u32>) -> usize {
    let mut count = 0;
    let mut base = 0;
    let mut masks = [0; 64];
    for block in bytes.chunks(masks.len() * STRIDE) {
        feeds.resize(feeds.len().max(count + block.len() + EAGER), 0);
        let feeds = &mut feeds[..];
        let strides = block.chunks_exact(STRIDE);
        let masks = &mut masks[..strides.len()];
        let rest = strides.remainder();
        // Apart, both loops vectorise.
        masks.iter_mut().zip(strides).for_each(|(mask, stride)| *mask = columns(stride));
        masks.iter_mut().for_each(transpose);
        for &mut mut bits in masks {
            loop {
                for feed in &mut feeds[count..count + EAGER] {
                    *feed = base + bits.trailing_zeros();
                    count += usize::from(bits != 0);
                    bits &= bits.wrapping_sub(1);
                }
                if bits == 0 {
                    break;
                }
            }
            base += STRIDE as u32;
        }
        for (at, &byte) in (base..).zip(rest) {
            feeds[count] = at;
            count += usize::from(byte == b'\n');
        }
    }
    count
}

/// A feed at `at` sets bit `at / 8` of byte `at % 8`.
fn columns(stride: &[u8]) -> u64 {
    let mut flags = [0; STRIDE];
    for (flag, &byte) in flags.iter_mut().zip(stride) {
        *flag = if byte == b'\n' { 255 } else { 0 };
    }
    flags.chunks_exact(8).zip(0..8).fold(0, |bits, (f, row)| {
        let eight = u64::from_le_bytes([f[0], f[1], f[2], f[3], f[4], f[5], f[6], f[7]]);
        bits | eight & (0x0101_0101_0101_0101 << row)
    })
}

fn transpose(bits: &mut u64) {
    for (shift, mask) in [(7, 0xaa_00aa_00aa_00aa), (14, 0xcccc_0000_cccc), (28, 0xf0f0_f0f0)] {
        let moved = (*bits ^ (*bits >> shift)) & mask;
        *bits ^= moved | (moved << shift);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_feed_is_found_at_any_density_and_length() {
        let mut feeds = Vec::new();
        let lens = (0..200).chain(4090..4170);
        for (len, every) in lens.flat_map(|len| [1, 2, 13, 64, 65].map(|every| (len, every))) {
            let bytes: Vec<u8> =
                (1..=len).map(|at| [b'x', b'\n'][usize::from(at % every == 0)]).collect();
            let expected: Vec<u32> = (0..len).filter(|at| (at + 1) % every == 0).collect();
            let count = find_line_feeds(&bytes, &mut feeds);
            assert_eq!(feeds[..count], expected);
        }
    }
}
