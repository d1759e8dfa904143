//! Writes the outputs of the records of a tape.

use super::parser::{Deriver, Goal};
use super::tape::{first_child, next_below, Record};
use crate::format::{AS_TYPED, FIRST_OP, OP_BLOCK};
use crate::runtime::tables::{
    bytes_at, make_room, Cause, ErrorKind, Order, Then, TranslatorTables,
};
use std::ops::Range;

/// `$1$1` doubles a translation at each level, so both its size and its steps are limited.
const LONGEST_OUTPUT: usize = 1 << 30;
const OUTPUT_TOO_LONG: Cause =
    Cause(ErrorKind::MemoryLimit, "has a translation here that is longer than the limit of 1 GiB");
const PARTS: u64 = 1 << 29;
const PARTS_PER_RECORD: u64 = 16;
const TOO_MANY_PARTS: Cause = Cause(
    ErrorKind::WorkLimit,
    "has a translation here of more parts than the limit of 536 million, plus 16 a node",
);

/// So many bytes are added to the output at once.
const OUTPUT_STEP: usize = 256;
/// A text up to this long is copied before padding, so that a block starts with each of its bytes.
const LONGEST_PADDED: usize = 4096;

/// A record whose output is being written.
#[derive(Clone, Copy)]
struct Task {
    op: u32,
    record: u32,
    /// The child after the last that was written, or 0.
    child: u32,
}

#[derive(Default)]
pub struct Assembler {
    scratch: Scratch,
    padded: Vec<u8>,
}

#[derive(Default)]
struct Scratch {
    tasks: Vec<Task>,
    /// For the insides of tokens.
    inside: Option<Box<(Deriver, Scratch)>>,
}

impl Assembler {
    /// Appends the translation of the tape's last record, or nothing. There is room for a byte
    /// more.
    pub fn assemble(
        &mut self,
        tables: &TranslatorTables,
        tape: &[Record],
        text: &[u8],
        out: &mut Vec<u8>,
    ) -> Result<(), Cause> {
        let mut text = text;
        if text.len() <= LONGEST_PADDED {
            self.padded.clear();
            self.padded.extend_from_slice(text);
            self.padded.extend_from_slice(&[0; OP_BLOCK]);
            text = &self.padded;
        }
        let start = out.len();
        let mut pen = Pen { out, start, end: start, gap: false, text };
        let end = write(tables, tape, &mut self.scratch, &mut pen).map(|()| pen.end);
        out.truncate(end.unwrap_or(start));
        end.map(drop)
    }
}

#[inline(always)]
fn write(
    tables: &TranslatorTables,
    tape: &[Record],
    scratch: &mut Scratch,
    pen: &mut Pen<'_>,
) -> Result<(), Cause> {
    match tables.order {
        Order::TopDown => write_top_down(tables, tape, scratch, pen),
        Order::Postfix { has_gaps } => {
            let mut left = &tape[1..];
            while let Some((record, rest)) =
                pen.copy_short_ones(tables, left, has_gaps).split_first()
            {
                pen.gap |= has_gaps;
                pen.start_on(tables, record)?;
                left = rest;
            }
            Ok(())
        }
    }
}

/// Its stack is on the heap.
#[inline(always)]
fn write_top_down(
    tables: &TranslatorTables,
    tape: &[Record],
    scratch: &mut Scratch,
    pen: &mut Pen<'_>,
) -> Result<(), Cause> {
    let record = tape.len() as u32 - 1;
    let mut task = match pen.start_on(tables, &tape[record as usize])? {
        Some(op) => Task { op, record, child: first_child(tape, record) },
        None => return Ok(()),
    };
    scratch.tasks.clear();
    for _ in 0..PARTS + PARTS_PER_RECORD * tape.len() as u64 {
        let op = &tables.ops[task.op as usize];
        if op.len != 0 {
            pen.gap |= op.gap_first;
            pen.block(op.block.to_le_bytes(), op.len as usize)?;
        }
        pen.gap |= op.gap_then;
        let mut is_last = op.is_last;
        task.op += 1;
        if matches!(op.then, Then::NextChild)
            || task.prepare(op.then, tape, scratch, pen, &mut is_last)?
        {
            let record = task.child;
            task.child = next_below(tape, task.record, record);
            if let Some(op) = pen.start_on(tables, &tape[record as usize])? {
                if !is_last {
                    make_room(&mut scratch.tasks, 1)?;
                    scratch.tasks.push(task);
                }
                task = Task { op, record, child: first_child(tape, record) };
                continue;
            }
        }
        if is_last {
            task = match scratch.tasks.pop() {
                Some(waiting) => waiting,
                None => return Ok(()),
            };
        }
    }
    Err(TOO_MANY_PARTS)
}

/// `pen` has just the token's text. No token lies inside it, so this recurses once.
#[inline(never)]
fn write_inside(
    tables: &TranslatorTables,
    start: u32,
    scratch: &mut Scratch,
    mut pen: Pen<'_>,
) -> Result<(usize, bool), Cause> {
    let (deriver, scratch) = &mut **scratch.inside.get_or_insert_with(Box::default);
    if deriver.derive(tables.parser, start, Goal::Derivation, pen.text)? {
        write(tables, deriver.tape(), scratch, &mut pen)?;
    }
    Ok((pen.end, pen.gap))
}

impl Task {
    /// Does `then` as far as the next child, and says whether that is to be written.
    #[inline(always)]
    fn prepare(
        &mut self,
        then: Then,
        tape: &[Record],
        scratch: &mut Scratch,
        pen: &mut Pen<'_>,
        is_last: &mut bool,
    ) -> Result<bool, Cause> {
        let node = &tape[self.record as usize];
        match then {
            Then::Nothing => {}
            Then::Typed => pen.copy(pen.text, node.start, node.end)?,
            Then::EndIfEmpty => *is_last = node.start == node.end,
            Then::NextChild => return Ok(true),
            Then::Child(before) => {
                let first = first_child(tape, self.record);
                self.child = (0..before).fold(first, |at, _| next_below(tape, self.record, at));
                return Ok(true);
            }
            Then::Children(have_gaps) if self.child != 0 => {
                pen.gap |= have_gaps;
                self.op -= 1;
                *is_last = false;
                return Ok(true);
            }
            Then::Children(_) => {}
            Then::Inside(tables, start) => {
                let text = &pen.text[node.start as usize..node.end as usize];
                let inner = Pen { out: &mut *pen.out, text, ..*pen };
                let (end, gap) = write_inside(tables, start, scratch, inner)?;
                pen.end = end;
                pen.gap = gap;
            }
        }
        Ok(false)
    }
}

/// Writes to `out` from `start` on, where `end` has got to. Unused bytes follow.
struct Pen<'a> {
    out: &'a mut Vec<u8>,
    start: usize,
    end: usize,
    /// Whether one goes before whatever is written next.
    gap: bool,
    /// The input, which may have padding after it.
    text: &'a [u8],
}

impl Pen<'_> {
    /// Whole blocks spare a branch on the length.
    #[inline(always)]
    fn block(&mut self, block: [u8; OP_BLOCK], len: usize) -> Result<(), Cause> {
        if self.out.len() < self.end + OP_BLOCK + 2 {
            extend_output(self.out, self.end - self.start + len)?;
        }
        let room = &mut self.out[self.end..][..OP_BLOCK + 1];
        let gap = usize::from(self.gap & (len > 0) & (self.end > self.start));
        room[0] = b' ';
        room[gap..gap + OP_BLOCK].copy_from_slice(&block);
        self.gap &= len == 0;
        self.end += gap + len;
        Ok(())
    }

    /// The first op of the output of `node`. An output that has none is written at once.
    #[inline(always)]
    fn start_on(&mut self, tables: &TranslatorTables, node: &Record) -> Result<Option<u32>, Cause> {
        match tables.outputs.range(2 * node.kind) {
            Range { start: AS_TYPED, end: 0 } => self.copy(self.text, node.start, node.end)?,
            Range { start: op @ FIRST_OP.., end: 0 } => return Ok(Some(op - FIRST_OP)),
            Range { start, end } => self.copy(tables.texts.as_bytes(), start, end)?,
        }
        Ok(None)
    }

    /// Writes records of a postfix translation while each is one block, with no branch on what it
    /// is. Returns the others.
    #[inline(never)]
    fn copy_short_ones<'t>(
        &mut self,
        tables: &TranslatorTables,
        records: &'t [Record],
        has_gaps: bool,
    ) -> &'t [Record] {
        let (outputs, out) = (tables.outputs, &mut self.out[..]);
        let sources = [tables.texts.as_bytes(), self.text];
        let mut end = self.end;
        let mut gap = u32::from((self.gap || has_gaps) && self.end > self.start);
        let mut left = records.iter();
        while let Some(record) = left.as_slice().first() {
            let fixed = outputs.range(2 * record.kind);
            let typed = u32::from(fixed.start > fixed.end);
            let pick = |fixed: u32, own: u32| fixed ^ (fixed ^ own) & typed.wrapping_neg();
            let start = pick(fixed.start, record.start) as usize;
            let len = pick(fixed.end, record.end) - start as u32;
            let block = sources[typed as usize].get(start..start + OP_BLOCK);
            match (block, out.get_mut(end..end + OP_BLOCK + 2)) {
                (Some(block), Some(room)) if len as usize <= OP_BLOCK => {
                    room[0] = b' ';
                    room[gap as usize & 1..][..OP_BLOCK].copy_from_slice(block);
                }
                _ => break,
            }
            end += if len > 0 { (gap + len) as usize } else { 0 };
            gap = if len > 0 { has_gaps.into() } else { gap };
            left.next();
        }
        self.end = end;
        self.gap = gap == 1;
        left.as_slice()
    }

    #[inline(always)]
    fn copy(&mut self, text: &[u8], start: u32, end: u32) -> Result<(), Cause> {
        let (mut start, end) = (start as usize, end as usize);
        loop {
            let block = match text.get(start..start + OP_BLOCK) {
                Some(block) => bytes_at(block, 0),
                None => padded(&text[start..]),
            };
            self.block(block, OP_BLOCK.min(end - start))?;
            start += OP_BLOCK;
            if start >= end {
                return Ok(());
            }
        }
    }
}

#[inline(never)]
fn padded(bytes: &[u8]) -> [u8; OP_BLOCK] {
    let mut block = [0; OP_BLOCK];
    block[..bytes.len()].copy_from_slice(bytes);
    block
}

#[inline(never)]
fn extend_output(out: &mut Vec<u8>, written: usize) -> Result<(), Cause> {
    if written > LONGEST_OUTPUT {
        return Err(OUTPUT_TOO_LONG);
    }
    make_room(out, OUTPUT_STEP)?;
    out.resize(out.len() + OUTPUT_STEP, 0);
    Ok(())
}
