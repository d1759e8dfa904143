//! Many texts in one string, copied out in blocks of a fixed size.

use super::numbers::Numbers;

/// A table of texts. `text` ends in padding, so that a block can be read at any offset.
pub struct Words {
    pub text: &'static str,
    pub offsets: Numbers,
}

impl Words {
    /// The text at `index` and everything after it, with that text's length.
    #[inline(always)]
    pub fn padded(&self, index: u32) -> (&'static [u8], usize) {
        let range = self.offsets.range(index);
        (&self.text.as_bytes()[range.start as usize..], (range.end - range.start) as usize)
    }

    pub fn nth(&self, index: u32) -> &'static str {
        let range = self.offsets.range(index);
        &self.text[range.start as usize..range.end as usize]
    }

    pub fn count(&self) -> u32 {
        self.offsets.count() - 1
    }

    #[inline(always)]
    pub fn append<const BLOCK: usize>(&self, index: u32, out: &mut Vec<u8>) {
        let (padded, len) = self.padded(index);
        append_start::<BLOCK>(padded, len, out);
    }
}

/// Appends the first `len` bytes of `padded`. Copying a whole `BLOCK` and cutting it
/// back spares `memcpy` a branch on the length, which no CPU can predict.
#[inline(always)]
pub fn append_start<const BLOCK: usize>(padded: &[u8], len: usize, out: &mut Vec<u8>) {
    match padded.get(..BLOCK) {
        Some(block) if len <= BLOCK => {
            let end = out.len() + len;
            out.extend_from_slice(block);
            out.truncate(end);
        }
        _ => out.extend_from_slice(&padded[..len]),
    }
}
