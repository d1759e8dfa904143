//! Everything that was compiled from one `.bnf` file.

use crate::runtime::generate::{FusedGenerator, Root, Settable};
use crate::runtime::search::Valued;
use crate::runtime::tables::{
    Cause, Error, Expectations, Framing, GeneratorTables, Kinds, Machine, Parser, ReadBack,
    Spelling, SymbolId, SymbolNames, Translation,
};
use std::fmt;

/// A grammar's `Symbol` enum. Only generated code implements this trait.
pub trait Symbol: Copy + Into<SymbolId> + 'static {
    #[doc(hidden)]
    fn grammar() -> &'static Grammar;

    #[doc(hidden)]
    fn all_symbols() -> &'static [Self];
}

/// The error of parsing a name that no symbol has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UnknownSymbol;

impl fmt::Display for UnknownSymbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("no symbol has this name")
    }
}

impl std::error::Error for UnknownSymbol {}

/// Each slice has an entry for each symbol.
pub struct Grammar {
    pub names: &'static SymbolNames,
    /// Those that are ANTLR's tokens. It has an entry for each of them instead.
    pub token_symbols: &'static [u32],
    /// The same for those whose texts are skipped.
    pub skip_symbols: &'static [u32],
    pub start_symbol: SymbolId,
    pub roots: &'static [Root],
    pub fused: &'static [Option<&'static dyn FusedGenerator>],
    pub machines: &'static [Machine],
    /// It is empty if no symbol uses values.
    pub valued: &'static [Option<&'static Valued>],
    /// The word for its machine, and why that is no plain table if it is not.
    pub reasons: &'static [(&'static str, &'static str)],
    /// Each with the state where a text starts.
    pub parsers: &'static [(&'static Parser, u32)],
    /// What the states of that parser stand for.
    pub expectations: &'static [&'static Expectations],
    /// Where the parser of the start symbol forks. It has an entry for each conflict instead.
    pub conflicts: &'static [&'static str],
    pub translations: &'static [Translation],
    pub framing: &'static Framing,
    pub generating: &'static GeneratorTables,
    /// It has an entry for each place where a label stands instead.
    pub settable: &'static [Settable],
    pub read_back: ReadBack,
    pub spelling: &'static Spelling,
}

impl Grammar {
    #[inline(always)]
    pub fn values_of(&self, symbol: SymbolId) -> Option<&'static Valued> {
        *self.valued.get(symbol.0)?
    }

    /// Those of the records of its trees.
    pub fn kinds_of(&self, symbol: SymbolId) -> &'static Kinds {
        self.values_of(symbol).map_or(&self.parsers[symbol.0].0.kinds, |it| &it.tables.kinds)
    }

    pub(crate) fn error(&self, symbol: SymbolId, cause: Cause) -> Error {
        Error::new(cause, self.names.name_of(symbol))
    }
}
