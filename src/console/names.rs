//! Finds the symbol that a person means by a name.

use crate::runtime::api::grammar::{Grammar, SymbolId};
use std::collections::HashMap;
use std::ops::Range;

/// How many bytes of a name the quick lookup compares, as three words.
const KEY: usize = 24;
/// Only so many characters of a request are compared with names, or shown.
const LONGEST_COMPARED: usize = 64;

type Key = [u64; KEY / 8];

#[derive(Clone, Copy)]
struct Slot {
    key: Key,
    len: usize,
    symbol: SymbolId,
}

pub struct Names {
    grammar: &'static Grammar,
    /// Exact names, with no probing: one that collides is left to the maps.
    slots: Vec<Slot>,
    multiplier: u64,
    /// For each length, the bits of a key that belong to the name.
    masks: [Key; KEY + 1],
    exact: HashMap<&'static str, SymbolId>,
    lower_case: HashMap<String, SymbolId>,
}

impl Names {
    pub fn new(grammar: &'static Grammar) -> Self {
        let symbols =
            || grammar.symbols.iter().enumerate().map(|(index, name)| (*name, SymbolId(index)));
        let mut names = Names {
            grammar,
            slots: Vec::new(),
            multiplier: 0x9e37_79b9_7f4a_7c15,
            masks: [Key::default(); KEY + 1],
            exact: symbols().collect(),
            lower_case: symbols()
                .rev()
                .map(|(name, symbol)| (name.to_lowercase(), symbol))
                .collect(),
        };
        for (len, mask) in names.masks.iter_mut().enumerate() {
            *mask = key_of(&padded(&[0xff; KEY][..len]));
        }
        for _ in 0..16 {
            names.multiplier = names.multiplier.wrapping_mul(0xd134_2543_de82_ef95);
            if names.fill_slots() {
                break;
            }
        }
        names
    }

    /// Returns whether every name that is short enough got a slot.
    fn fill_slots(&mut self) -> bool {
        let empty = Slot { key: Key::default(), len: usize::MAX, symbol: SymbolId(0) };
        self.slots =
            vec![empty; (16 * self.grammar.symbols.len()).next_power_of_two().min(1 << 14)];
        let mut perfect = true;
        for (index, name) in
            self.grammar.symbols.iter().enumerate().filter(|(_, name)| name.len() <= KEY)
        {
            let key = key_of(&padded(name.as_bytes()));
            let place = self.place(key);
            perfect &= self.slots[place].len == empty.len;
            self.slots[place] = Slot { key, len: name.len(), symbol: SymbolId(index) };
        }
        perfect
    }

    #[inline(always)]
    fn place(&self, key: Key) -> usize {
        let mixed = key[0] ^ key[1].rotate_left(21) ^ key[2].rotate_left(42);
        (mixed.wrapping_mul(self.multiplier) >> 50) as usize & (self.slots.len() - 1)
    }

    /// Looks up `bytes[name]` as it stands, with no branch on its length. It may
    /// miss a name that `find` knows.
    #[inline(always)]
    pub fn find_quickly(&self, bytes: &[u8], name: Range<usize>) -> Option<SymbolId> {
        let len = name.end - name.start;
        let mask = self.masks.get(len)?;
        let whole = key_of(bytes.get(name.start..name.start + KEY)?);
        let key = [whole[0] & mask[0], whole[1] & mask[1], whole[2] & mask[2]];
        let slot = &self.slots[self.place(key)];
        let difference = (slot.key[0] ^ key[0]) | (slot.key[1] ^ key[1]) | (slot.key[2] ^ key[2]);
        (difference == 0 && slot.len == len).then(|| slot.symbol)
    }

    /// Allows blanks around the name, angle brackets and another case. The error
    /// is a message that suggests the nearest name.
    pub fn find(&self, request: &str) -> Result<SymbolId, String> {
        let request = request.trim();
        let name = request
            .strip_prefix('<')
            .and_then(|rest| rest.strip_suffix('>'))
            .unwrap_or(request)
            .trim();
        let found = self.exact.get(name).or_else(|| self.lower_case.get(&name.to_lowercase()));
        found.copied().ok_or_else(|| {
            let shown: String = name.chars().take(LONGEST_COMPARED).collect();
            let nearest = nearest(name, self.grammar.symbols.iter().copied()).unwrap_or_default();
            format!("unknown symbol {:?}; the nearest is {:?}", shown, nearest)
        })
    }
}

fn padded(name: &[u8]) -> [u8; KEY] {
    let mut bytes = [0; KEY];
    bytes[..name.len()].copy_from_slice(name);
    bytes
}

#[inline(always)]
fn key_of(bytes: &[u8]) -> Key {
    [0, 8, 16].map(|at| {
        let mut word = [0; 8];
        word.copy_from_slice(&bytes[at..at + 8]);
        u64::from_le_bytes(word)
    })
}

/// The first of `names` with the least edit distance from `request`, ignoring case.
pub fn nearest<'a>(request: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let letters =
        |text: &str| text.chars().take(LONGEST_COMPARED).flat_map(char::to_lowercase).collect();
    let request: Vec<char> = letters(request);
    names.min_by_key(|name| {
        let name: Vec<char> = letters(name);
        let mut row: Vec<usize> = (0..=request.len()).collect();
        for letter in name {
            let mut diagonal = row[0];
            row[0] += 1;
            for (index, &wanted) in request.iter().enumerate() {
                let replaced = diagonal + usize::from(wanted != letter);
                diagonal = row[index + 1];
                row[index + 1] = replaced.min(diagonal + 1).min(row[index] + 1);
            }
        }
        row[request.len()]
    })
}
