//! What the states of a parser stand for, in the words of its grammar.

use super::numbers::Numbers;
use super::words::Words;

/// A symbol is given as its id plus one, so that 0 stands for none.
pub struct Expectations {
    /// The parser's states, in ascending order.
    pub states: Numbers,
    /// Five numbers for each: the places in `lists` of what it expects, in detail and in brief; the
    /// named symbol that it lies inside of; the one that has just ended; and the bracket or quote
    /// that has just been read, or 0.
    pub rows: Numbers,
    /// An entry is twice a terminal's column, or twice a symbol's id plus one.
    pub lists: Numbers,
    /// For each terminal's column: its named symbol, and the first word of its fixed text.
    pub symbols: Numbers,
    pub words: Words,
}
