//! Whole expansions under `%choice global`, looked up by k modulo the grammar's period.

use crate::runtime::api::grammar::SymbolId;
use crate::runtime::tables::words::Words;

/// k after an expansion, and its tally.
pub struct Expansion(pub u16, pub u16);

impl Expansion {
    /// For an expansion that is too long for the table, or endless.
    pub const NONE: Expansion = Expansion(u16::MAX, 0);
}

pub struct Cycle {
    pub period: u32,
    /// `period` entries for each symbol.
    pub expansions: &'static [Expansion],
    pub texts: Words,
}

impl Cycle {
    /// Appends the expansion of `symbol` if the table has it and it fits `limit`.
    #[inline(always)]
    pub(super) fn write(
        &self,
        symbol: SymbolId,
        limit: usize,
        choices_made: &mut u64,
        hits: &mut [u64],
        out: &mut Vec<u8>,
    ) -> bool {
        if *choices_made >= u64::from(self.period) {
            *choices_made %= u64::from(self.period);
        }
        let index = symbol.0 as u32 * self.period + *choices_made as u32;
        match self.expansions[index as usize] {
            Expansion(next, tally)
                if next != Expansion::NONE.0 && self.texts.padded(index).1 <= limit =>
            {
                self.texts.append::<64>(index, out);
                hits[usize::from(tally)] += 1;
                *choices_made = u64::from(next);
                true
            }
            _ => false,
        }
    }
}
