//! The tables that make a parser's common moves in fewer steps.

use crate::format::CLASS_BITS;

/// An LR automaton without unit reductions, over the classes of tokens that a lexer tells apart.
/// A row stands for a state of the parser, and for what matters of the state below it.
///
/// The numbers in its strings of bytes are little-endian.
#[derive(Clone, Copy)]
pub struct Shortcuts {
    /// The lexer, for a loop that does not stop between tokens. A cell has two numbers of two
    /// bytes: the offset of the next state in a column, and twice the class of a token that ends,
    /// plus one if another may start.
    pub lexer: &'static [u8],
    /// The offset in that of the column of each byte, and then of the end of the text.
    pub columns: &'static [u32; 257],
    /// Rows that overlap, with a `Shortcut` in each cell.
    pub cells: &'static [u8],
    /// Four bytes for each state of the parser, without its low `state_shift` bits: the row that
    /// knows nothing of the state below. Only those have cells for nonterminals.
    pub rows: &'static [u8],
    pub state_shift: u32,
    /// Whether the parser has moves for gaps.
    pub has_gaps: bool,
}

/// Some unit reductions, and then one other move.
#[derive(Clone, Copy)]
pub struct Shortcut(&'static [u8]);

impl Shortcuts {
    #[inline(always)]
    pub fn row_of(&self, state: u32) -> u32 {
        u32::from_le_bytes(bytes_at(self.rows, 4 * (state >> self.state_shift) as usize))
    }

    /// A cell that `row` is known to have.
    #[inline(always)]
    pub fn cell(&self, row: u32, column: u32) -> Shortcut {
        let at = 16 * ((row >> CLASS_BITS) + column) as usize;
        Shortcut(&self.cells[at..at + 16])
    }

    #[inline(always)]
    pub fn before(&self, row: u32, class: u32) -> Option<Shortcut> {
        Some(self.cell(row, class & row)).filter(|cell| cell.half(0) == class & row)
    }
}

impl Shortcut {
    #[inline(always)]
    fn half(self, at: usize) -> u32 {
        u16::from_le_bytes(bytes_at(self.0, at)).into()
    }

    /// `SHIFT`, or another of those numbers.
    #[inline(always)]
    pub fn action(self) -> u32 {
        self.half(2)
    }

    /// What the unit reductions add to the kind of the last record.
    #[inline(always)]
    pub fn more(self) -> u32 {
        self.half(4)
    }

    /// Of the record that the other move leaves, or 0 for none.
    #[inline(always)]
    pub fn kind(self) -> u32 {
        self.half(6)
    }

    /// The state after the unit reductions.
    #[inline(always)]
    pub fn state(self) -> u32 {
        u32::from_le_bytes(bytes_at(self.0, 8))
    }

    /// The row that it leads to or, if it pops symbols, the column of its nonterminal.
    #[inline(always)]
    pub fn next(self) -> u32 {
        u32::from_le_bytes(bytes_at(self.0, 12))
    }
}

#[inline(always)]
pub fn bytes_at<const LEN: usize>(bytes: &[u8], at: usize) -> [u8; LEN] {
    let mut copy = [0; LEN];
    copy.copy_from_slice(&bytes[at..at + LEN]);
    copy
}
