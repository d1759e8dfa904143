//! Tables of integers, readable when small and quick to compile when large.

/// A table of `u32`s.
#[derive(Clone, Copy)]
pub enum Numbers {
    Plain(&'static [u32]),
    /// Little-endian numbers of so many bytes each, then padding to make the
    /// last one four bytes long. rustc compiles a byte string about twenty
    /// times faster than an array of the same numbers.
    Packed(usize, &'static [u8]),
}

impl Numbers {
    #[inline(always)]
    pub fn get(&self, index: u32) -> u32 {
        match *self {
            Numbers::Plain(numbers) => numbers[index as usize],
            Numbers::Packed(width, bytes) => {
                let b = &bytes[index as usize * width..][..4];
                u32::from_le_bytes([b[0], b[1], b[2], b[3]]) & (u32::MAX >> (32 - 8 * width))
            }
        }
    }

    /// For a table of offsets: the range from entry `index` to the next entry.
    #[inline(always)]
    pub fn range(&self, index: u32) -> std::ops::Range<u32> {
        match *self {
            Numbers::Plain(numbers) => {
                let pair = &numbers[index as usize..index as usize + 2];
                pair[0]..pair[1]
            }
            Numbers::Packed(..) => self.get(index)..self.get(index + 1),
        }
    }

    /// For a table of lists, each after its length: the one at `index`.
    #[inline]
    pub fn list(self, index: u32) -> impl Iterator<Item = u32> {
        (1..=self.get(index)).map(move |nth| self.get(index + nth))
    }

    pub fn count(&self) -> u32 {
        match *self {
            Numbers::Plain(numbers) => numbers.len() as u32,
            Numbers::Packed(width, bytes) => ((bytes.len() + width - 4) / width) as u32,
        }
    }

    /// For an ascending table: the index of the first entry above `value`.
    pub fn first_above(&self, value: u32) -> u32 {
        let (mut low, mut high) = (0, self.count());
        while low < high {
            let middle = low + (high - low) / 2;
            if self.get(middle) > value {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        low
    }
}
