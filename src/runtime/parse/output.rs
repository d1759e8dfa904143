//! Writes the outputs of the records of a tape, on a heap stack.
//!
//! A record comes after its children, so going from right to left reads the tape in order. The
//! output is written backwards and then turned round.

use super::parser::{Deriver, Goal};
use super::tape::Record;
use crate::format::{AS_TYPED, OP_BLOCK};
use crate::runtime::tables::{make_room, Cause, ErrorKind, Then, TranslatorTables};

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
/// A text up to this long is copied behind padding, so that a block ends with each of its bytes.
const LONGEST_PADDED: usize = 4096;

/// A record whose output is being written.
#[derive(Clone, Copy)]
struct Task {
    op: u32,
    record: u32,
    /// The record of the last child that was written, less those below it.
    passed: u32,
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
        let mut padding = 0;
        if text.len() <= LONGEST_PADDED {
            padding = OP_BLOCK;
            self.padded.resize(padding, 0);
            self.padded.extend_from_slice(text);
            text = &self.padded;
        }
        // So the output always has a gap at its end, which is easier to drop than to avoid.
        let start = out.len();
        let gap = true;
        let mut pen = Pen { out, start, end: start, gap, text, padding };
        let end = write_backwards(tables, tape, &mut self.scratch, &mut pen).map(|()| pen.end);
        out.truncate(end.unwrap_or(start));
        out[start..].reverse();
        out.truncate(start.max(out.len().saturating_sub(1)));
        end.map(drop)
    }
}

#[inline(always)]
fn write_backwards(
    tables: &TranslatorTables,
    tape: &[Record],
    scratch: &mut Scratch,
    pen: &mut Pen<'_>,
) -> Result<(), Cause> {
    let record = tape.len() as u32 - 1;
    let mut task = match pen.start_on(tables, &tape[record as usize])? {
        Some(op) => Task { op, record, passed: record },
        None => return Ok(()),
    };
    scratch.tasks.clear();
    for _ in 0..PARTS + PARTS_PER_RECORD * tape.len() as u64 {
        let op = &tables.ops[task.op as usize];
        if op.len != 0 {
            pen.gap |= op.gap_first;
            pen.block(op.block, op.len as usize)?;
        }
        pen.gap |= op.gap_then;
        let mut is_last = op.is_last;
        task.op += 1;
        if matches!(op.then, Then::NextChild)
            || task.prepare(op.then, tape, scratch, pen, &mut is_last)?
        {
            let record = task.passed - 1;
            let child = &tape[record as usize];
            task.passed -= child.size;
            if let Some(op) = pen.start_on(tables, child)? {
                if !is_last {
                    make_room(&mut scratch.tasks, 1)?;
                    scratch.tasks.push(task);
                }
                task = Task { op, record, passed: record };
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
fn write_inside<'a>(
    tables: &TranslatorTables,
    start: u32,
    scratch: &mut Scratch,
    mut pen: Pen<'a>,
) -> Result<(usize, bool), Cause> {
    let (deriver, scratch) = &mut **scratch.inside.get_or_insert_with(Box::default);
    if deriver.derive(tables.parser, start, Goal::Derivation, &pen.text[pen.padding..])? {
        write_backwards(tables, deriver.tape(), scratch, &mut pen)?;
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
            Then::Typed => pen.typed(node)?,
            Then::EndIfEmpty => *is_last = node.start == node.end,
            Then::NextChild => return Ok(true),
            Then::Child(after) => {
                self.passed = (0..after).fold(self.record, |at, _| at - tape[at as usize - 1].size);
                return Ok(true);
            }
            Then::Children(have_gaps) => {
                pen.gap |= have_gaps && self.passed < self.record;
                if self.record - self.passed + 1 < node.size {
                    self.op -= 1;
                    *is_last = false;
                    return Ok(true);
                }
            }
            Then::Inside(tables, start) => {
                let text = &pen.text[..pen.padding + node.end as usize];
                let padding = pen.padding + node.start as usize;
                let inner = Pen { out: &mut *pen.out, text, padding, ..*pen };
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
    /// The input, behind `padding`.
    text: &'a [u8],
    padding: usize,
}

impl Pen<'_> {
    /// Whole blocks spare a branch on the length.
    #[inline(always)]
    fn block(&mut self, block: u128, len: usize) -> Result<(), Cause> {
        if self.out.len() < self.end + OP_BLOCK + 1 {
            extend_output(self.out, self.end - self.start + len)?;
        }
        let room = &mut self.out[self.end..][..OP_BLOCK + 1];
        let gap = usize::from(std::mem::take(&mut self.gap));
        room[0] = b' ';
        room[gap..gap + OP_BLOCK].copy_from_slice(&block.to_le_bytes());
        self.end += gap + len;
        Ok(())
    }

    /// The first op of the output of `node`. An output that has none is written at once.
    #[inline(always)]
    fn start_on(&mut self, tables: &TranslatorTables, node: &Record) -> Result<Option<u32>, Cause> {
        let output = tables.outputs.get(node.kind);
        match output.checked_sub(tables.ops.len() as u32) {
            None if output == AS_TYPED => self.typed(node)?,
            None => return Ok(Some(output)),
            Some(index) => {
                let span = tables.texts.offsets.range(index);
                self.copy(tables.texts.text.as_bytes(), span.start as usize, span.end as usize)?
            }
        }
        Ok(None)
    }

    #[inline(always)]
    fn typed(&mut self, node: &Record) -> Result<(), Cause> {
        self.copy(self.text, self.padding + node.start as usize, self.padding + node.end as usize)
    }

    #[inline(always)]
    fn copy(&mut self, text: &[u8], start: usize, mut end: usize) -> Result<(), Cause> {
        while end > start {
            let last = &text[end.saturating_sub(OP_BLOCK)..end];
            let len = OP_BLOCK.min(end - start);
            self.block(last.try_into().map_or_else(|_| block_of(last), u128::from_be_bytes), len)?;
            end -= len;
        }
        Ok(())
    }
}

#[inline(never)]
fn block_of(chunk: &[u8]) -> u128 {
    chunk.iter().fold(0, |block, &byte| block << 8 | u128::from(byte))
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
