//! A nearly perfect hash table of the symbols' names. The `expand` command reads a name from each
//! line of its input, and looks it up here in one step.

use crate::compiler::ir::Grammar;
use crate::format::{name_key, name_slot, NAME_KEY};

/// Slots for each name: these are tried in turn until no two names share one.
const SPREADS: [usize; 3] = [2, 4, 8];
const MOST_SLOTS: usize = 1 << 14;
/// How many names are hashed in the search, for each spread.
const MOST_HASHED: usize = 50_000;

pub struct NameTable {
    pub multiplier: u64,
    /// A symbol for each slot. The runtime compares the name, so an empty slot holds any.
    pub slots: Vec<u32>,
    /// How many names lost their slot, and are left to a slower search.
    clashes: usize,
}

impl NameTable {
    pub fn build(grammar: &Grammar) -> NameTable {
        let keys: Vec<(u32, [u64; 3])> = (0..=u32::from(u16::MAX))
            .zip(&grammar.symbols)
            .filter_map(|(index, symbol)| {
                let padded = [symbol.name.as_bytes(), &[0; NAME_KEY]].concat();
                Some((index, name_key(&padded, symbol.name.len())?))
            })
            .collect();
        let mut best = NameTable { multiplier: 0, slots: vec![0], clashes: keys.len() };
        let mut multiplier = 0x9e37_79b9_7f4a_7c15_u64;
        for spread in SPREADS {
            let slots = (spread * keys.len()).next_power_of_two().min(MOST_SLOTS);
            for _ in 0..=MOST_HASHED / (keys.len() + 1) {
                if best.clashes == 0 {
                    return best;
                }
                multiplier = multiplier.wrapping_mul(0xd134_2543_de82_ef95);
                best = std::cmp::min_by_key(
                    best,
                    NameTable::fill(&keys, multiplier, slots),
                    |table| table.clashes,
                );
            }
        }
        best
    }

    fn fill(keys: &[(u32, [u64; 3])], multiplier: u64, len: usize) -> NameTable {
        let mut slots = vec![None; len];
        let taken = keys.iter().filter(|&&(symbol, key)| {
            slots[name_slot(key, multiplier, len)].replace(symbol).is_some()
        });
        let clashes = taken.count();
        NameTable {
            multiplier,
            slots: slots.into_iter().map(Option::unwrap_or_default).collect(),
            clashes,
        }
    }
}
