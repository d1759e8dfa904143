//! Sets of stretches of one text, from which members leave in the reverse order of their coming.
//!
//! A small numeral is a bit in a bitmap. Any other member is in a table with linear probing. The
//! last member to come lies in no other's run of probes, so emptying its slot takes it out.

use super::value::{folded, same_start, Value, NO_NUMBER};
use std::collections::hash_map::RandomState;
use std::hash::{BuildHasher, Hasher};

/// A numeral of up to so many digits is small. The bitmap then has at most 1.25 MB.
const SMALL_DIGITS: usize = 7;
const FIRST_LARGE: i128 = 10_000_000;
/// With more members than this, wiping the tables is quicker than taking each out.
const FEW_MEMBERS: usize = 1024;

#[derive(Clone, Default)]
struct Set {
    /// The start and the end of each, in the order of their coming.
    members: Vec<(u32, u32)>,
    bitmap: Vec<u64>,
    /// A slot has one more than a place in `members`, or 0. At most half are in use.
    slots: Vec<u32>,
    hashed: usize,
    /// No member that is not a small numeral is longer.
    longest: usize,
}

#[derive(Default)]
pub struct Sets {
    all: Vec<Set>,
    /// The set of each member, in the order of their coming.
    order: Vec<u8>,
    /// Whether texts that differ only in case are the same.
    pub folds: bool,
    /// It grows whenever a member leaves.
    pub departures: u64,
    seeds: RandomState,
}

/// `number` is that of `bytes`, or `NO_NUMBER` if that is not known.
#[inline(always)]
fn small_numeral(bytes: &[u8], number: i128) -> Option<usize> {
    if number != NO_NUMBER {
        return Some(number as usize).filter(|_| (0..FIRST_LARGE).contains(&number));
    }
    let is_numeral = matches!(bytes, [b'0'] | [b'1'..=b'9', ..])
        && bytes.len() <= SMALL_DIGITS
        && bytes.iter().all(u8::is_ascii_digit);
    is_numeral.then(|| bytes.iter().fold(0, |sum, digit| 10 * sum + usize::from(digit - b'0')))
}

impl Sets {
    /// Makes room for so many sets.
    pub fn prepare_for(&mut self, count: usize, folds: bool) {
        self.all.resize(count, Set::default());
        self.folds = folds;
    }

    /// The members of all sets together.
    #[inline(always)]
    pub fn total(&self) -> usize {
        self.order.len()
    }

    pub fn size_of(&self, set: u32) -> usize {
        self.all[set as usize].members.len()
    }

    pub fn nth_member(&self, set: u32, index: usize) -> Value {
        let (start, end) = self.all[set as usize].members[index];
        Value { start, end, number: NO_NUMBER }
    }

    /// No text that is the same as a member is longer.
    pub fn longest_in(&self, set: u32) -> usize {
        SMALL_DIGITS.max(self.all[set as usize].longest * if self.folds { 4 } else { 1 })
    }

    /// A bit for each set that has no member.
    pub fn empty_ones(&self) -> u64 {
        self.all.iter().rev().fold(0, |bits, set| bits << 1 | u64::from(set.members.is_empty()))
    }

    /// Whether the numeral of `number` is a member, if it is small.
    #[inline(always)]
    pub fn has_small(&self, set: u32, number: i128) -> Option<bool> {
        small_numeral(&[], number).map(|bit| self.has_bit(set, bit))
    }

    #[inline(always)]
    fn has_bit(&self, set: u32, bit: usize) -> bool {
        self.all[set as usize]
            .bitmap
            .get(bit / 64)
            .map_or(false, |word| word >> (bit % 64) & 1 == 1)
    }

    /// The members lie in `text`.
    #[inline(always)]
    pub fn has_bytes(&self, set: u32, text: &[u8], bytes: &[u8], number: i128) -> bool {
        match small_numeral(bytes, number) {
            Some(bit) => self.has_bit(set, bit),
            None => self.all[set as usize].hashed > 0 && self.probe(set, text, bytes).is_ok(),
        }
    }

    /// Returns whether it is new.
    #[inline(always)]
    pub fn add_member(&mut self, set: u32, text: &[u8], value: Value) -> bool {
        let is_new = match small_numeral(value.bytes_in(text), value.number) {
            Some(bit) => {
                let bitmap = &mut self.all[set as usize].bitmap;
                if bitmap.len() <= bit / 64 {
                    bitmap.resize(bit / 64 + 1, 0);
                }
                let before = bitmap[bit / 64];
                bitmap[bit / 64] |= 1 << (bit % 64);
                bitmap[bit / 64] != before
            }
            None => self.add_hashed(set, text, value.bytes_in(text)),
        };
        if is_new {
            self.all[set as usize].members.push((value.start, value.end));
            self.order.push(set as u8);
        }
        is_new
    }

    /// Takes out the member that came last.
    pub fn take_last(&mut self, text: &[u8]) -> Option<(u32, Value)> {
        let set = u32::from(self.order.pop()?);
        let value = self.nth_member(set, self.size_of(set) - 1);
        let bytes = value.bytes_in(text);
        match small_numeral(bytes, NO_NUMBER) {
            Some(bit) => self.all[set as usize].bitmap[bit / 64] &= !(1 << (bit % 64)),
            None => {
                let slot = self.probe(set, text, bytes).ok()?;
                self.all[set as usize].slots[slot] = 0;
                self.all[set as usize].hashed -= 1;
            }
        }
        self.all[set as usize].members.pop();
        self.departures += 1;
        Some((set, value))
    }

    /// Takes out members until only so many are left in all.
    pub fn keep_first(&mut self, total: usize, text: &[u8]) {
        if total == 0 && self.total() > FEW_MEMBERS {
            self.all.fill(Set::default());
            self.order.clear();
            self.departures += 1;
        }
        while self.total() > total {
            self.take_last(text);
        }
    }

    /// Gives a slot to the next member, unless one has those bytes.
    fn add_hashed(&mut self, set: u32, text: &[u8], bytes: &[u8]) -> bool {
        let own = &mut self.all[set as usize];
        if own.slots.len() < 2 * (own.hashed + 1) {
            own.slots = vec![0; 2 * own.slots.len().max(8)];
            for index in 0..self.size_of(set) {
                let member = self.nth_member(set, index).bytes_in(text);
                if small_numeral(member, NO_NUMBER).is_none() {
                    self.fill_slot(set, text, member, index);
                }
            }
        }
        let is_new = self.fill_slot(set, text, bytes, self.size_of(set));
        let own = &mut self.all[set as usize];
        own.hashed += usize::from(is_new);
        own.longest = own.longest.max(bytes.len());
        is_new
    }

    fn fill_slot(&mut self, set: u32, text: &[u8], bytes: &[u8], index: usize) -> bool {
        let free = self.probe(set, text, bytes).err();
        free.map(|slot| self.all[set as usize].slots[slot] = index as u32 + 1).is_some()
    }

    /// The slot that has `bytes`, or else the free one where they would go.
    fn probe(&self, set: u32, text: &[u8], bytes: &[u8]) -> Result<usize, usize> {
        let mut hasher = self.seeds.build_hasher();
        if self.folds {
            String::from_utf8_lossy(bytes)
                .chars()
                .for_each(|it| hasher.write_u32(folded(it).into()));
        } else {
            hasher.write(bytes);
        }
        let slots = &self.all[set as usize].slots;
        let mut slot = hasher.finish() as usize & (slots.len() - 1);
        while let Some(index) = (slots[slot] as usize).checked_sub(1) {
            let member = self.nth_member(set, index).bytes_in(text);
            if same_start(bytes, member, self.folds) == Some(bytes.len()) {
                return Ok(slot);
            }
            slot = (slot + 1) & (slots.len() - 1);
        }
        Err(slot)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn members_leave_in_the_reverse_order_of_their_coming() {
        let words =
            Vec::from_iter((0..300).map(|it| ["", "0", "w"][it % 3].to_owned() + &it.to_string()));
        let text = words.concat();
        let text = text.as_bytes();
        let mut sets = Sets::default();
        sets.prepare_for(1, false);
        let mut start = 0;
        for word in &words {
            let value = Value { start, end: start + word.len() as u32, number: NO_NUMBER };
            assert!(sets.add_member(0, text, value) && !sets.add_member(0, text, value));
            start = value.end;
        }
        sets.keep_first(100, text);
        for (index, word) in words.iter().enumerate() {
            assert_eq!(sets.has_bytes(0, text, word.as_bytes(), NO_NUMBER), index < 100, "{word}");
        }
        assert_eq!([99, 1].map(|number| sets.has_small(0, number)), [Some(true), Some(false)]);
    }

    #[test]
    fn folded_members_may_differ_in_length() {
        let text = "Kelvin".as_bytes();
        let mut sets = Sets::default();
        sets.prepare_for(1, true);
        sets.add_member(0, text, Value { start: 0, end: 6, number: NO_NUMBER });
        assert!(sets.has_bytes(0, text, "\u{212a}ELVIN".as_bytes(), NO_NUMBER));
        assert!(!sets.has_bytes(0, text, b"kelvi", NO_NUMBER));
    }
}
