//! Labels and sets in a text that is being written. Each operation takes the value that has just
//! been written.

use super::memory::{Allowance, DeadEnd};
use super::writer::{Root, Writer};
use crate::format::Trim;
use crate::runtime::tables::{Cause, Dfa};
use crate::runtime::values::{Value, NO_NUMBER};

impl Writer {
    /// As `write_text`, for a symbol that uses values.
    pub(crate) fn write_with_values(
        &mut self,
        root: &Root,
        allowance: Allowance,
        limit: usize,
        out: &mut Vec<u8>,
    ) -> Result<(), Cause> {
        let (labels, sets, folds) = self.tables.variables;
        let memory = &mut self.memory;
        memory.values.resize(labels, Value::default());
        memory.depths.resize(labels, 0);
        memory.sets.prepare_for(sets, folds);
        memory.hidden.clear();
        memory.marks.clear();
        memory.loops.clear();
        memory.dead_end = None;
        memory.counts_turns = None;
        memory.waste = 0;
        memory.allowance = allowance;
        self.attempts.forget_all();
        self.chooser.steer(allowance.slack, root.explosive);
        self.swap_in(out, limit);
        let result = self.run_to_the_end(root.write);
        self.memory.sets.keep_first(0, &self.out[self.start..]);
        self.swap_out(out, result)
    }

    /// An item starts whose text is to be a value.
    #[inline(always)]
    pub fn mark_start(&mut self) {
        self.memory.marks.push(self.text_len() + usize::from(self.gap));
    }

    /// That item ends. At the ends of `trim`, blanks are those of gaps.
    #[inline]
    pub fn capture(&mut self, trim: Trim) {
        let start = self.memory.marks.pop().unwrap_or(0);
        self.memory.last = Value::trimmed(&self.out[self.start..], start, self.text_len(), trim);
    }

    #[inline(always)]
    pub fn bind(&mut self, label: u32) {
        let memory = &mut self.memory;
        let slot = label as usize;
        memory.hidden.push((label, memory.values[slot], memory.depths[slot]));
        memory.values[slot] = memory.last;
        memory.depths[slot] = memory.hidden.len();
    }

    /// The alternative of the last label ends.
    #[inline(always)]
    pub fn unbind(&mut self) {
        if let Some((label, value, depth)) = self.memory.hidden.pop() {
            self.memory.values[label as usize] = value;
            self.memory.depths[label as usize] = depth;
        }
    }

    /// `$tag`
    pub fn same_again(&mut self, label: u32) {
        self.copy_value(self.memory.values[label as usize]);
    }

    /// `$names`. Its `point` keeps the turn under cyclic choice.
    pub fn any_member(&mut self, set: u32, point: u32, complaint: &'static str) {
        match self.memory.sets.size_of(set) {
            0 => drop(self.dead_end(DeadEnd {
                empty_sets: 1 << set,
                complaint,
                ..DeadEnd::default()
            })),
            size => {
                let index = self.chooser.one_of(point, size);
                self.copy_value(self.memory.sets.nth_member(set, index));
            }
        }
    }

    fn copy_value(&mut self, value: Value) {
        // Each copy may double the text, so the limit cannot wait for the driver.
        if self.text_len() > self.limit {
            self.fuel = 0;
        } else if value.start < value.end {
            self.put_gap();
            let at = self.out.len();
            self.out.extend_from_within(
                self.start + value.start as usize..self.start + value.end as usize,
            );
            self.close(at);
        }
    }

    #[inline(always)]
    pub fn add_to(&mut self, set: u32) {
        self.memory.sets.add_member(set, &self.out[self.start..], self.memory.last);
    }

    pub fn open_scope(&mut self) {
        self.memory.marks.push(self.memory.sets.total());
    }

    pub fn close_scope(&mut self) {
        let total = self.memory.marks.pop().unwrap_or(0);
        self.memory.sets.keep_first(total, &self.out[self.start..]);
    }

    /// `- $tag - $names - "text"`
    pub fn is_none_of(
        &mut self,
        labels: &[u32],
        sets: &[u32],
        texts: Option<&Dfa>,
        complaint: &'static str,
    ) {
        let (memory, text) = (&self.memory, &self.out[self.start..]);
        let (last, bytes) = (memory.last, memory.last.bytes_in(text));
        let is_member =
            sets.iter().any(|&set| memory.sets.has_bytes(set, text, bytes, last.number));
        let is_value =
            |&label: &u32| last.is_like(memory.values[label as usize], text, memory.sets.folds);
        if is_member
            || labels.iter().any(is_value)
            || texts.map_or(false, |dfa| dfa.verdict(bytes) != 0)
        {
            let bindings = memory.depth_of(labels.iter().map(|&label| label as usize));
            self.dead_end(DeadEnd { bindings, empty_sets: 0, is_used_up: is_member, complaint });
        }
    }

    /// Whether `label` has its value from outside.
    #[inline(always)]
    pub fn is_fixed(&self, label: u32) -> bool {
        matches!(self.fixed.get(label as usize), Some(Some(_)))
    }

    /// Writes that value, in place of the item of `label`.
    #[inline(never)]
    pub fn write_fixed(&mut self, label: u32) {
        let text = self.fixed[label as usize].take().unwrap_or_default();
        if !text.is_empty() {
            self.text_apart(&text);
        }
        let end = self.text_len() as u32;
        let number = str::parse(&text).unwrap_or(NO_NUMBER);
        self.memory.last = Value { start: end.saturating_sub(text.len() as u32), end, number };
        self.memory.counts_turns = None;
        self.fixed[label as usize] = Some(text);
    }
}
