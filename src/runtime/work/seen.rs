//! A hash map from integers that is emptied in constant time, once per input byte.

#[derive(Clone, Copy, Default)]
struct SeenSlot {
    key: u64,
    value: u32,
    /// A slot from an earlier round is free.
    round: u32,
}

pub struct Seen {
    slots: Vec<SeenSlot>,
    len: usize,
    round: u32,
}

impl Default for Seen {
    fn default() -> Self {
        Seen { slots: Vec::new(), len: 0, round: 1 }
    }
}

impl Seen {
    #[inline]
    pub fn clear(&mut self) {
        if self.round == u32::MAX {
            *self = Seen::default();
        }
        self.round += 1;
        self.len = 0;
    }

    /// Returns the value under `(high, low)`, or stores `value` if there is none.
    #[inline]
    pub fn get_or_insert(&mut self, high: u32, low: u32, value: u32) -> Option<u32> {
        if self.len * 2 >= self.slots.len() {
            self.grow();
        }
        let key = u64::from(high) << 32 | u64::from(low);
        let round = self.round;
        let slot = self.slot(key);
        if slot.round == round {
            return Some(slot.value);
        }
        *slot = SeenSlot { key, value, round };
        self.len += 1;
        None
    }

    #[inline]
    fn slot(&mut self, key: u64) -> &mut SeenSlot {
        let mask = self.slots.len() - 1;
        let hash = key.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mut index = (hash >> (mask as u64).leading_zeros()) as usize;
        while self.slots[index].round == self.round && self.slots[index].key != key {
            index = (index + 1) & mask;
        }
        &mut self.slots[index]
    }

    #[cold]
    fn grow(&mut self) {
        let larger = vec![SeenSlot::default(); (self.slots.len() * 2).max(64)];
        for slot in std::mem::replace(&mut self.slots, larger) {
            if slot.round == self.round {
                *self.slot(slot.key) = slot;
            }
        }
    }
}
