//! Everything that was compiled from one `.bnf` file.

use crate::runtime::generate::GeneratorTables;
use crate::runtime::matching::MatcherTables;
use crate::runtime::suites::Spelling;
use crate::runtime::tables::error::{Error, ErrorKind};

/// A symbol's place among its grammar's symbols, in the order of the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SymbolId(pub usize);

pub struct Grammar {
    pub name: &'static str,
    /// The symbols' names, without angle brackets.
    pub symbols: &'static [&'static str],
    pub start: usize,
    pub generator: &'static GeneratorTables,
    pub matcher: &'static MatcherTables,
    pub spelling: &'static Spelling,
}

impl Grammar {
    pub fn start(&self) -> SymbolId {
        SymbolId(self.start)
    }

    /// The symbol with exactly this name.
    pub fn symbol(&self, name: &str) -> Option<SymbolId> {
        self.symbols.iter().position(|symbol| *symbol == name).map(SymbolId)
    }

    pub(crate) fn error(&self, symbol: SymbolId, kind: ErrorKind) -> Error {
        Error::new(kind, self.symbols[symbol.0])
    }
}
