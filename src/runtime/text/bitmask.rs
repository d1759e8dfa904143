//! Tests 64 bytes at once, in safe Rust.

pub const BLOCK: usize = 64;

/// One bit for each of the first `BLOCK` bytes, lowest first, set where `test` passes.
/// The first loop compiles to vector comparisons, and the multiplication gathers
/// eight of their results at a time.
#[inline(always)]
pub fn bitmask(bytes: &[u8], test: impl Fn(u8) -> bool) -> u64 {
    let mut flags = [0; BLOCK];
    for (flag, &byte) in flags.iter_mut().zip(&bytes[..BLOCK]) {
        *flag = u8::from(test(byte));
    }
    flags.chunks_exact(8).enumerate().fold(0, |bits, (index, f)| {
        let eight = u64::from_le_bytes([f[0], f[1], f[2], f[3], f[4], f[5], f[6], f[7]]);
        bits | (eight.wrapping_mul(0x0102_0408_1020_4080) >> 56) << (8 * index)
    })
}
