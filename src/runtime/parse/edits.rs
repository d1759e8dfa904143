//! The repairs of a text, through which a parser reads it.
//!
//! The parser tells its tokens apart by their positions. So each supplied token takes one, and all
//! that follows moves up: these are *edited* positions.

use super::tape::Record;
use std::ops::Range;

/// What is supplied and left out between two tokens.
#[derive(Clone)]
pub struct Edit {
    /// The end of the token before it.
    pub at: u32,
    /// Each is a terminal and the kind of its record.
    pub supplied: Vec<(u32, u32)>,
    /// It is empty at `at` if there is none.
    pub left_out: Range<u32>,
}

/// In order, each with the number of tokens that are supplied before it.
#[derive(Default)]
pub struct Edits(Vec<(Edit, u32)>);

/// What lies at an edited position.
pub(super) enum Reading {
    Supplied {
        terminal: u32,
        kind: u32,
    },
    /// The text from `at` on, but for what lies before `resume`. It has moved up by `shift`.
    Text {
        at: u32,
        resume: u32,
        shift: u32,
    },
}

/// What the repairs have done to a record.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flaw {
    None,
    Broken,
    Missing,
}

impl Edits {
    pub fn push(&mut self, edit: Edit) {
        let before = self.0.last().map_or(0, |(last, before)| before + last.supplied.len() as u32);
        self.0.push((edit, before));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn left_out(&self) -> impl Iterator<Item = Range<u32>> + '_ {
        self.0.iter().map(|it| it.0.left_out.clone()).filter(|span| !span.is_empty())
    }

    /// The last that starts at or before an edited position.
    fn last_from(&self, at: u32) -> Option<&(Edit, u32)> {
        self.0[..self.0.partition_point(|(edit, before)| edit.at + before <= at)].last()
    }

    pub(super) fn read(&self, at: u32) -> Reading {
        match self.last_from(at) {
            None => Reading::Text { at, resume: 0, shift: 0 },
            Some((edit, before)) => match edit.supplied.get((at - edit.at - before) as usize) {
                Some(&(terminal, kind)) => Reading::Supplied { terminal, kind },
                None => {
                    let shift = before + edit.supplied.len() as u32;
                    Reading::Text { at: at - shift, resume: edit.left_out.end, shift }
                }
            },
        }
    }

    /// The offset in the text of an edited position.
    pub fn offset_of(&self, at: u32) -> u32 {
        self.last_from(at).map_or(at, |(edit, before)| {
            edit.at.max((at - before).saturating_sub(edit.supplied.len() as u32))
        })
    }

    /// Gives `record` its offsets in the text.
    pub fn undo(&self, record: &mut Record) -> Flaw {
        let Record { start, end, .. } = *record;
        record.start = self.offset_of(start);
        record.end = self.offset_of(end);
        let last = end.checked_sub(1).and_then(|last| self.last_from(last));
        let is_inside = |(edit, before): &(Edit, u32)| {
            start < edit.left_out.end + before + edit.supplied.len() as u32
        };
        match last.filter(|it| start < end && is_inside(it)) {
            None => Flaw::None,
            Some(_) if record.start == record.end => Flaw::Missing,
            Some(_) => Flaw::Broken,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_is_broken_by_what_lies_inside_it_and_not_by_its_neighbours() {
        // In `ab ?? cd`, two tokens are supplied after `ab`, and `??` is left out.
        let mut edits = Edits::default();
        edits.push(Edit { at: 2, supplied: vec![(0, 0); 2], left_out: 3..5 });
        let undone = |(start, end)| {
            let mut record = Record { kind: 1, start, end, link: 0 };
            let flaw = edits.undo(&mut record);
            (record.start, record.end, flaw as u8)
        };
        let records = [(0, 2), (3, 4), (0, 3), (8, 10), (0, 10)].map(undone);
        assert_eq!(records, [(0, 2, 0), (2, 2, 2), (0, 2, 1), (6, 8, 0), (0, 8, 1)]);
    }
}
