//! Everything that was compiled from one `.bnf` file.

use crate::runtime::generate::{FusedGenerator, Root};
use crate::runtime::tables::{
    Cause, Error, Framing, GeneratorTables, Machine, MatcherTables, Parser, Spelling, SymbolId,
    SymbolNames, Translation,
};

/// A grammar's `Symbol` enum. Only generated code implements this trait.
pub trait Symbol: Copy + Into<SymbolId> + 'static {
    #[doc(hidden)]
    fn grammar() -> &'static Grammar;

    #[doc(hidden)]
    fn all_symbols() -> &'static [Self];
}

/// Each slice has an entry for each symbol.
pub struct Grammar {
    pub names: &'static SymbolNames,
    pub start_symbol: SymbolId,
    pub roots: &'static [Root],
    pub fused: &'static [Option<&'static dyn FusedGenerator>],
    pub machines: &'static [Machine],
    /// Why a symbol is not on a plain table, or nothing if it is.
    pub reasons: &'static [&'static str],
    /// Each with the state where a text starts.
    pub parsers: &'static [(&'static Parser, u32)],
    pub translations: &'static [Translation],
    pub framing: &'static Framing,
    pub generating: &'static GeneratorTables,
    pub matching: &'static MatcherTables,
    pub spelling: &'static Spelling,
}

impl Grammar {
    pub(crate) fn error(&self, symbol: SymbolId, cause: Cause) -> Error {
        Error::new(cause, self.names.name_of(symbol))
    }
}
