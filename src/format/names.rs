//! The hash under which the compiler files symbols' names and the runtime finds them.

/// How many bytes of a name are hashed and compared, as three words.
pub const NAME_KEY: usize = 24;

/// Ones and then zeros, so that a window on it masks any length.
const KEY_MASKS: [u8; 2 * NAME_KEY] = {
    let mut masks = [0; 2 * NAME_KEY];
    let mut at = 0;
    while at < NAME_KEY {
        masks[at] = 0xff;
        at += 1;
    }
    masks
};

/// The first `len` bytes of `padded`, with no branch on that length. Gives `None` if they
/// are more than a key, or `padded` is less.
#[inline(always)]
pub fn name_key(padded: &[u8], len: usize) -> Option<[u64; 3]> {
    let bytes = padded.get(..NAME_KEY)?;
    let mask = &KEY_MASKS[NAME_KEY.checked_sub(len)?..][..NAME_KEY];
    let word = |bytes: &[u8], at: usize| {
        let mut word = [0; 8];
        word.copy_from_slice(&bytes[at..at + 8]);
        u64::from_le_bytes(word)
    };
    let masked = |at: usize| word(bytes, at) & word(mask, at);
    Some([masked(0), masked(8), masked(16)])
}

/// `slots` is a power of two, and at most 2^16.
#[inline(always)]
pub fn name_slot(key: [u64; 3], multiplier: u64, slots: usize) -> usize {
    let mixed = key[0] ^ key[1].rotate_left(21) ^ key[2].rotate_left(42);
    (mixed.wrapping_mul(multiplier) >> 48) as usize & (slots - 1)
}
