//! What `translate` does around each line's translation.

use super::symbols::SymbolId;

pub struct Framing {
    pub extent: Extent,
    /// `%header` and `%footer`, each with its line feed, or empty.
    pub header: &'static str,
    pub footer: &'static str,
    pub prefix: Prefix,
    pub unmatched: Unmatched,
    /// `%stop`.
    pub stop: Option<SymbolId>,
    /// Those whose texts can start with a byte-order mark, which a whole input then keeps.
    pub marked_symbols: &'static [u32],
}

/// Which lines are cases.
#[derive(Clone, Copy)]
pub enum Extent {
    EveryLine,
    /// `%first-line count`.
    Counted,
}

/// What goes before each answer.
#[derive(Clone, Copy)]
pub enum Prefix {
    Absent,
    /// `%prefix`, cut at each `{n}`.
    Parts(&'static [&'static str]),
}

/// What becomes of a line that does not match.
#[derive(Clone, Copy)]
pub enum Unmatched {
    Rejected,
    /// `%otherwise`.
    Answered(&'static str),
}
