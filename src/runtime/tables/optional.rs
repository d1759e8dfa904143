//! The parts of the runtime that an exported file can do without.

/// Code that needs such a part asks for it in one of two forms, with the plainer way beside it:
///
/// ```text
/// if Optional::Explanations.is_kept() { explain(line) } else { reject(line) }
/// Optional::NewerStd.is_kept() && stdout().is_terminal()
/// ```
///
/// The library compiles both ways and always takes the first. An export copies only one, as
/// `cli/export/optional.rs` decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Optional {
    /// What Rust 1.56 lacks: asking for a terminal, for memory or for a file descriptor.
    NewerStd,
    /// Texts of a least length, and the nearest lengths in an error.
    ExactLengths,
    /// The test of each line against `%stop`.
    StopSymbol,
    /// Exit status 1 after a rejected line.
    RejectionStatus,
    /// The tables that stand in for a generator's functions.
    GeneratorTables,
    /// Why a text does not match.
    Explanations,
    /// The parser's second table, and asking the matcher where the parser hits a limit.
    ParserShortcuts,
    /// The spans of the tokens of a tree.
    TokenSpans,
    /// Going on after a mistake.
    Recovery,
    /// What a generator does with values.
    Values,
    /// Values that labels are given from outside.
    Settings,
}

impl Optional {
    #[inline(always)]
    pub const fn is_kept(self) -> bool {
        true
    }
}
