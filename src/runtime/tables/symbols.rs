//! A grammar's symbols and their names.

use super::words::Words;
use crate::format::{name_key, name_slot};

/// A symbol by its place in its grammar's file, for code that serves any grammar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SymbolId(pub usize);

pub struct SymbolNames {
    /// Without angle brackets.
    pub texts: Words,
    /// A hash table of symbols with no probing. The compiler searched for this multiplier.
    pub multiplier: u64,
    pub by_hash: &'static [u16],
}

impl SymbolNames {
    pub fn name_of(&self, symbol: SymbolId) -> &'static str {
        self.texts.nth(symbol.0 as u32)
    }

    pub fn each(&self) -> impl DoubleEndedIterator<Item = (&'static str, SymbolId)> + '_ {
        (0..self.texts.count() as usize).map(SymbolId).map(move |id| (self.name_of(id), id))
    }

    /// The symbol with exactly this name.
    pub fn exactly(&self, name: &str) -> Option<SymbolId> {
        self.each().find(|known| known.0 == name).map(|known| known.1)
    }

    /// Looks up the first `len` bytes of `padded` as they stand. It misses a long name, and
    /// one that lost its slot to another.
    #[inline(always)]
    pub fn find_quickly(&self, padded: &[u8], len: usize) -> Option<SymbolId> {
        let key = name_key(padded, len)?;
        let symbol = self.by_hash[name_slot(key, self.multiplier, self.by_hash.len())];
        let (name, name_len) = self.texts.padded(symbol.into());
        let known = name_key(name, len)?;
        let difference = (known[0] ^ key[0]) | (known[1] ^ key[1]) | (known[2] ^ key[2]);
        (difference == 0 && name_len == len).then(|| SymbolId(symbol.into()))
    }
}
