//! The stack of the one reading that is settled, and the tape that its moves write.

use super::tape::{extend_tape, Record};
use crate::format::Trim;
use crate::runtime::tables::{make_room, Cause, Reduction, NIL};

/// A sign that has been read.
#[derive(Clone, Copy)]
pub(super) struct Stacked {
    /// The state after it.
    pub state: u32,
    /// Where it starts, and where its first token does or `NIL`.
    pub from: u32,
    ink: u32,
    /// Its nodes start here on the tape.
    first_node: u32,
}

#[derive(Default)]
pub(super) struct Settled {
    pub stack: Vec<Stacked>,
    pub tape: Vec<Record>,
    /// How far it has read, and where the last token ended.
    pub at: u32,
    pub ink_end: u32,
    text_len: usize,
}

pub(super) const BOTH_ENDS: Trim = Trim { start: true, end: true };

impl Settled {
    pub fn begin_with(&mut self, state: u32, text_len: usize) {
        self.stack.clear();
        self.tape.clear();
        self.at = 0;
        self.ink_end = 0;
        self.text_len = text_len;
        // With two, the top always has something under it.
        self.stack.extend_from_slice(&[Stacked { state, from: 0, ink: NIL, first_node: 0 }; 2]);
    }

    pub fn state(&self) -> u32 {
        self.stack.last().map_or(0, |top| top.state)
    }

    /// Reads a token that ends at `end`.
    #[inline(always)]
    pub fn shift(&mut self, state: u32, kind: u32, end: u32) -> Result<(), Cause> {
        let start = self.at;
        self.stack_up(state, start, end)?;
        self.ink_end = end;
        self.record(Record { kind, start, end, size: 1 })
    }

    /// Reads a gap that ends at `end`.
    #[inline(always)]
    pub fn pass(&mut self, state: u32, end: u32) -> Result<(), Cause> {
        self.stack_up(state, NIL, end)
    }

    /// Makes one sign of the top ones, and returns the state that `goto` makes of the one below.
    #[inline(always)]
    pub fn fold_up(
        &mut self,
        reduction: &Reduction,
        trim: Trim,
        goto: impl Fn(u32) -> u32,
    ) -> Result<u32, Cause> {
        if reduction.len == 0 {
            self.pass(0, self.at)?;
        }
        let first = self.stack.len() - reduction.len.max(1) as usize;
        let state = goto(self.stack[first - 1].state);
        let mut sign = self.stack[first];
        if sign.ink == NIL {
            sign.ink = self.stack[first..].iter().fold(NIL, |ink, sign| ink.min(sign.ink));
        }
        sign.state = state;
        self.stack[first] = sign;
        self.stack.truncate(first + 1);
        let (from, to) = (sign.from as usize, self.at as usize);
        let ink =
            if sign.ink == NIL { from..from } else { sign.ink as usize..self.ink_end as usize };
        let span = trim.around(ink, from..to);
        let (start, end) = (span.start as u32, span.end as u32);
        let size = self.tape.len() as u32 + 1 - sign.first_node;
        self.record(Record { kind: reduction.kind, start, end, size })?;
        Ok(state)
    }

    /// Puts nodes on top of the last record's, which is that of the top sign.
    #[inline(always)]
    pub fn wrap_up(&mut self, more: u32) {
        if let Some(record) = self.tape.last_mut() {
            record.kind += more;
        }
    }

    #[inline(always)]
    fn stack_up(&mut self, state: u32, ink: u32, end: u32) -> Result<(), Cause> {
        make_room(&mut self.stack, 1)?;
        self.stack.push(Stacked { state, from: self.at, ink, first_node: self.tape.len() as u32 });
        self.at = end;
        Ok(())
    }

    #[inline(always)]
    fn record(&mut self, node: Record) -> Result<(), Cause> {
        if node.kind != 0 {
            if self.tape.len() == self.tape.capacity() {
                extend_tape(&mut self.tape, self.text_len)?;
            }
            self.tape.push(node);
        }
        Ok(())
    }
}
