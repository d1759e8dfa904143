//! The tables of a fused generator.

use crate::format::PIECE_BLOCK;

/// A text padded to a block, its length and its tally.
pub struct Piece(pub [u8; PIECE_BLOCK], pub u8, pub u16);

/// The table for a move with a pick to spare.
pub const NOTHING: &[&Piece] = &[&Piece([0; PIECE_BLOCK], 0, 0)];

/// A piece and its share of a table's slots. This runs at compile time.
pub const fn piece(text: &str, tally: u16, slots: usize) -> (Piece, usize) {
    let text = text.as_bytes();
    let mut block = [0; PIECE_BLOCK];
    let mut at = 0;
    let len = text.len();
    while at < len {
        block[at] = text[at];
        at += 1;
    }
    (Piece(block, len as u8, tally), slots)
}

/// A table that holds each piece in so many slots. This runs at compile time.
pub const fn slots<const SLOTS: usize>(
    pieces: &'static [(Piece, usize)],
) -> [&'static Piece; SLOTS] {
    let mut slots = [&pieces[0].0; SLOTS];
    let mut slot = 0;
    let mut piece = 0;
    let mut end = pieces[0].1;
    while slot < SLOTS {
        if slot == end {
            piece += 1;
            end += pieces[piece].1;
        }
        slots[slot] = &pieces[piece].0;
        slot += 1;
    }
    slots
}

/// Walker's alias method: the first move below the threshold, else the second.
pub type AliasSlot = (u32, [u16; 2]);

pub struct Move<const PICKS: usize> {
    /// Each is a table of equally likely slots.
    pub picks: [&'static [&'static Piece]; PICKS],
    pub tally: u16,
    /// The next row. After a pop, it is added to the row that was popped, and says
    /// whether a gap or capital is pending.
    pub next: u16,
    /// What it does to the stack: -1 pops, and 1 pushes `waiting`.
    pub depth: i8,
    pub waiting: u16,
}

/// A `Move` with its fields in order, which keeps a table's rows short.
pub const fn step<const PICKS: usize>(
    picks: [&'static [&'static Piece]; PICKS],
    tally: u16,
    next: u16,
    depth: i8,
    waiting: u16,
) -> Move<PICKS> {
    Move { picks, tally, next, depth, waiting }
}

pub struct Fused<S, const PICKS: usize> {
    pub steering: S,
    /// The least length limit that is far enough away.
    pub room: usize,
    /// The row where a text starts.
    pub start: u16,
    pub rows: &'static [&'static [AliasSlot]],
    pub moves: &'static [Move<PICKS>],
}

/// For a symbol whose texts seldom come near the limit.
pub struct Unsteered;

pub struct Budget {
    /// How much later than each row comes the one whose moves only work towards the end.
    pub finishing: u16,
    /// Whether it is random and shared out. Otherwise it is most of the limit.
    pub is_random: bool,
}
