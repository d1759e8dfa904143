//! What a blank is, and what else a gap's test can tell about a byte.

pub const BLANKS: [char; 4] = ['\t', '\n', '\r', ' '];

#[inline(always)]
pub fn is_blank(byte: u8) -> bool {
    BLANKS.iter().any(|&blank| blank == char::from(byte))
}

/// Those of the `BLANKS` that a grammar's gaps skip, as a bit for each.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Blanks(pub u64);

impl Blanks {
    #[inline(always)]
    pub fn contains(self, byte: u8) -> bool {
        byte <= b' ' && self.0 >> byte & 1 == 1
    }
}

/// The kind of the byte before or after a position. The start of a text counts as a blank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Neighbour {
    Blank,
    /// An ASCII letter or digit, `_`, or anything that is not ASCII.
    Word,
    Other,
}

impl Neighbour {
    pub const ALL: [Neighbour; 3] = [Neighbour::Blank, Neighbour::Word, Neighbour::Other];

    #[inline(always)]
    pub fn of(byte: u8) -> Neighbour {
        match byte {
            b'_' | 0x80..=0xff => Neighbour::Word,
            _ if byte.is_ascii_alphanumeric() => Neighbour::Word,
            _ if is_blank(byte) => Neighbour::Blank,
            _ => Neighbour::Other,
        }
    }
}
