//! Labels and sets. Each operation takes the value that has just been read.

use super::notes::Fault;
use super::searcher::{Matched, Pending, Searcher, Undo};
use crate::format::Trim;
use crate::runtime::tables::Dfa;
use crate::runtime::values::{same_start, Value};

impl Searcher {
    /// An item starts whose text is to be a value.
    #[inline(always)]
    pub fn mark_start(&mut self) {
        self.pending.push_node(Pending::Start(self.at));
    }

    /// That item ends. At the ends of `trim`, blanks are those of gaps.
    #[inline]
    pub fn capture(&mut self, trim: Trim) {
        if let Some(Pending::Start(start)) = self.pending.pop_node() {
            self.last = Value::trimmed(&self.text, start, self.ink_end(), trim);
        }
    }

    #[inline(always)]
    pub fn bind(&mut self, label: u32) {
        let hidden = self.rebind(label, self.last);
        self.pending.push_node(Pending::Bound(label, hidden, self.last.start, self.last.end));
    }

    /// The alternative of the last label ends.
    #[inline(always)]
    pub fn unbind(&mut self) {
        if let Some(Pending::Bound(label, hidden, ..)) = self.pending.pop_node() {
            self.rebind(label, hidden);
        }
    }

    #[inline(always)]
    fn rebind(&mut self, label: u32, value: Value) -> Value {
        let before = std::mem::replace(&mut self.values[label as usize], value);
        self.on_backing_up(Undo::Rebind(label, before));
        before
    }

    /// `$tag`
    pub fn same_again(&mut self, label: u32) -> Matched {
        let value = self.values[label as usize];
        let wanted = value.bytes_in(&self.text);
        self.steps.spend_what_is_left(wanted.len() as u64 / 8);
        match same_start(&self.text[self.at..self.len], wanted, self.sets.folds) {
            Some(len) => self.at += len,
            None => {
                self.note_at(self.at, &[], Some(Fault::Differs(value)));
                return None;
            }
        }
        Some(())
    }

    #[inline(always)]
    pub fn add_to(&mut self, set: u32) {
        if self.sets.add_member(set, &self.text, self.last) {
            self.on_backing_up(Undo::Remove);
            if self.memo.is_some() {
                self.renew_version(set);
            }
        }
    }

    #[inline(never)]
    fn renew_version(&mut self, set: u32) {
        let key = [self.version, set, self.last.start, self.last.end];
        if let Some(memo) = &mut self.memo {
            let next = memo.versions.len() as u32 + 1;
            self.version = *memo.versions.entry(key).or_insert(next);
        }
    }

    pub fn open_scope(&mut self) {
        self.pending.push_node(Pending::Scope(self.sets.total(), self.version));
    }

    pub fn close_scope(&mut self) {
        if let Some(Pending::Scope(total, version)) = self.pending.pop_node() {
            self.steps.spend_what_is_left((self.sets.total() - total) as u64);
            for _ in total..self.sets.total() {
                if let Some((set, member)) = self.sets.take_last(&self.text) {
                    self.on_backing_up(Undo::Restore(set, member));
                }
            }
            self.version = version;
        }
    }

    /// `- $tag`
    #[inline(always)]
    pub fn is_not_value(&mut self, label: u32) -> Matched {
        let value = self.values[label as usize];
        if self.last.is_like(value, &self.text, self.sets.folds) {
            return self.refuse(Fault::IsLabel(self.last, label, value.start));
        }
        Some(())
    }

    /// `- $names`
    #[inline(always)]
    pub fn is_not_member(&mut self, set: u32) -> Matched {
        if self.sets.has_bytes(set, &self.text, self.last.bytes_in(&self.text), self.last.number) {
            return self.refuse_member(set);
        }
        Some(())
    }

    #[cold]
    fn refuse_member(&mut self, set: u32) -> Matched {
        self.notes.as_ref().filter(|notes| notes.rank <= self.ink_end())?;
        let mut members = (0..self.sets.size_of(set)).map(|index| self.sets.nth_member(set, index));
        let earlier = members.find(|it| it.is_like(self.last, &self.text, self.sets.folds))?;
        self.refuse(Fault::IsMember(self.last, set, earlier.start))
    }

    /// `- "text"`
    pub fn is_not_text(&mut self, dfa: &Dfa) -> Matched {
        match dfa.verdict(self.last.bytes_in(&self.text)) {
            0 => Some(()),
            _ => self.refuse(Fault::Excluded(self.last)),
        }
    }

    #[cold]
    fn refuse(&mut self, fault: Fault) -> Matched {
        self.note_at(self.at, &[], Some(fault));
        None
    }
}
