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
    /// Pairs of a word or a `<symbol>`, and what `%describe` calls it.
    pub descriptions: Words,
    /// The words of `%reserve`, and the ids of the symbols that they are kept out of.
    pub reserved: Words,
    pub reserving: Numbers,
    /// Pairs of ids: a symbol, and the range of integers that it is.
    pub ranges: Numbers,
    /// If the text is cut into tokens whatever the parser expects.
    pub completions: Option<&'static Completions>,
}

/// What recovery needs to supply tokens.
pub struct Completions {
    /// For each state, as in `Expectations::states`: the place in `lists` of a production, of how
    /// many of its symbols have been read, and of the terminals of a shortest rest.
    pub places: Numbers,
    pub lists: Numbers,
    /// For each terminal, the kind of its record.
    pub kinds: Numbers,
}

impl Expectations {
    pub fn index_of(&self, state: u32) -> u32 {
        self.states.first_above(state) - 1
    }

    pub fn description_of(&self, word: &str) -> Option<&'static str> {
        let pairs = &self.descriptions;
        (0..pairs.count() / 2)
            .find(|nth| pairs.nth(2 * nth) == word)
            .map(|nth| pairs.nth(2 * nth + 1))
    }
}
