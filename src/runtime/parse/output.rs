//! Writes the outputs of the records of a tape, on a heap stack.
//!
//! A record comes after its children, so going from right to left reads the tape in order. The
//! output is written backwards and then turned round.

use super::tape::Record;
use crate::format::{Source, AS_TYPED, FIRST_TEMPLATE, TURN, WORD_BLOCK};
use crate::runtime::tables::{make_room, Cause, ErrorKind, TranslatorTables};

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

/// A record whose output is being written.
#[derive(Clone, Copy)]
struct Task {
    /// Those that are left.
    parts: &'static [(Source<u32>, bool)],
    record: u32,
    /// So many of its children come after the one at `child`.
    passed: u32,
    child: u32,
}

#[derive(Default)]
pub struct Assembler {
    tasks: Vec<Task>,
}

impl Assembler {
    /// Appends the translation of the tape's last record, or nothing.
    pub fn assemble(
        &mut self,
        tables: &TranslatorTables,
        tape: &[Record],
        text: &[u8],
        out: &mut Vec<u8>,
    ) -> Result<(), Cause> {
        let start = out.len();
        let result = self.write_backwards(tables, tape, text, out);
        match result {
            Ok(()) => out[start..].reverse(),
            Err(_) => out.truncate(start),
        }
        result
    }

    fn write_backwards(
        &mut self,
        tables: &TranslatorTables,
        tape: &[Record],
        text: &[u8],
        out: &mut Vec<u8>,
    ) -> Result<(), Cause> {
        let (start, mut gap, record) = (out.len(), false, tape.len() as u32);
        let mut task =
            Task { parts: &[(Source::Child(0), false)], record, passed: 0, child: record - 1 };
        self.tasks.clear();
        for _ in 0..PARTS + PARTS_PER_RECORD * tape.len() as u64 {
            let (&(source, has_gap), rest) = match task.parts.split_last() {
                Some(parts) => parts,
                None => match self.tasks.pop() {
                    Some(waiting) => {
                        task = waiting;
                        continue;
                    }
                    None => return Ok(()),
                },
            };
            let parts = std::mem::replace(&mut task.parts, rest);
            gap |= has_gap;
            let of_child = |child: u32| (tables.outputs.get(tape[child as usize].kind), child);
            let (output, record) = match source {
                Source::Text(output) => (output, task.record),
                Source::Child(after) => of_child(task.seek_child(after, tape)),
                Source::Typed => (AS_TYPED, task.record),
                Source::Children(have_gaps) => {
                    gap |= have_gaps && task.passed > 0;
                    if task.record.wrapping_sub(task.child) == tape[task.record as usize].size {
                        continue;
                    }
                    let child = task.child;
                    task = Task {
                        parts,
                        passed: 1,
                        child: child.wrapping_sub(tape[child as usize].size),
                        ..task
                    };
                    of_child(child)
                }
            };
            let node = &tape[record as usize];
            let (padded, len) = match tables
                .templates
                .get(output.wrapping_sub(FIRST_TEMPLATE) as usize)
            {
                Some(_) if node.start == node.end && tables.parser.role_of(node.kind).0 == TURN => {
                    continue
                }
                Some(parts) => {
                    if !task.parts.is_empty() {
                        make_room(&mut self.tasks, 1)?;
                        self.tasks.push(task);
                    }
                    task = Task { parts, record, passed: 0, child: record.wrapping_sub(1) };
                    continue;
                }
                None if output == AS_TYPED => {
                    (&text[..node.end as usize], (node.end - node.start) as usize)
                }
                None => {
                    // The first of the texts is padding.
                    let span = tables.texts.offsets.range(output - tables.templates.len() as u32);
                    (
                        &tables.texts.text.as_bytes()[..span.end as usize],
                        (span.end - span.start) as usize,
                    )
                }
            };
            if len > 0 {
                // There is also room for a gap, and for the line feed that callers add.
                make_room(out, len + WORD_BLOCK + 2)?;
                let before = out.len();
                out.push(b' ');
                out.truncate(before + usize::from(std::mem::take(&mut gap) & (before > start)));
                append_end_reversed(padded, len, out);
                if out.len() - start > LONGEST_OUTPUT {
                    return Err(OUTPUT_TOO_LONG);
                }
            }
        }
        Err(TOO_MANY_PARTS)
    }
}

impl Task {
    /// Most outputs take the children in order.
    #[inline(always)]
    fn seek_child(&mut self, after: u32, tape: &[Record]) -> u32 {
        if after < self.passed {
            *self = Task { passed: 0, child: self.record - 1, ..*self };
        }
        while self.passed < after {
            self.child -= tape[self.child as usize].size;
            self.passed += 1;
        }
        self.child
    }
}

/// Appends the last `len` bytes of `padded`, the last first. Whole blocks spare a branch on the length.
#[inline(always)]
fn append_end_reversed(mut padded: &[u8], len: usize, out: &mut Vec<u8>) {
    let end = out.len() + len;
    while out.len() < end {
        let (rest, last) = padded.split_at(padded.len().saturating_sub(WORD_BLOCK));
        let block = match last.try_into() {
            Ok(block) => u128::from_be_bytes(block),
            Err(_) => last.iter().fold(0, |block, &byte| block << 8 | u128::from(byte)),
        };
        out.extend_from_slice(&block.to_le_bytes());
        padded = rest;
    }
    out.truncate(end);
}
