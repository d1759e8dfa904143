//! Whole expansions under `%choice global`, looked up by k modulo the grammar's period.

use crate::format::EXPANSION_BLOCK;
use crate::runtime::tables::{append_start, Cycle, SymbolId, NO_TEXT};

impl Cycle {
    /// Appends the expansion of `symbol` if the table has it and it fits `limit`, and
    /// returns which text it was.
    #[inline(always)]
    pub fn expand_at(
        &self,
        symbol: SymbolId,
        k: &mut u64,
        limit: usize,
        out: &mut Vec<u8>,
    ) -> Option<usize> {
        if *k >= u64::from(self.period) {
            *k %= u64::from(self.period);
        }
        let turn = &self.turns[2 * (symbol.0 * self.period as usize + *k as usize)..][..2];
        let text = turn[0];
        let next = turn[1];
        let (padded, len) = (text != NO_TEXT)
            .then(|| self.texts.padded(text.into()))
            .filter(|text| text.1 <= limit)?;
        append_start::<EXPANSION_BLOCK>(padded, len, out);
        *k = next.into();
        Some(text.into())
    }
}
