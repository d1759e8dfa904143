//! Writes the outputs of the nodes of a tape from left to right, on a heap stack.

use super::tape::Record;
use crate::format::{Part, TURN};
use crate::runtime::tables::{make_room, Cause, ErrorKind, TranslatorTables};

/// `$1$1` doubles a translation at each level, so both its size and its steps are limited.
const LONGEST_OUTPUT: usize = 1 << 30;
const OUTPUT_TOO_LONG: Cause =
    Cause(ErrorKind::MemoryLimit, "has a translation here that is longer than the limit of 1 GiB");
const PARTS: u64 = 1 << 29;
const PARTS_PER_NODE: u64 = 16;
const TOO_MANY_PARTS: Cause = Cause(
    ErrorKind::WorkLimit,
    "has a translation here of more parts than the limit of 536 million, plus 16 a node",
);

/// A node whose output is being written.
#[derive(Clone, Copy)]
struct Task {
    parts: &'static [Part<&'static str>],
    node: u32,
    /// Its child with this number is at this place. Most outputs take them in order.
    number: u32,
    child: u32,
}

#[derive(Default)]
pub struct Assembler {
    tasks: Vec<Task>,
}

/// The output so far.
struct Written<'a> {
    out: &'a mut Vec<u8>,
    start: usize,
    gap: bool,
}

impl Assembler {
    /// Appends the translation of the tape's root, or nothing.
    pub fn assemble(
        &mut self,
        tables: &TranslatorTables,
        tape: &[Record],
        text: &[u8],
        out: &mut Vec<u8>,
    ) -> Result<(), Cause> {
        let start = out.len();
        let result = self.write_all_parts(tables, tape, text, Written { out, start, gap: false });
        if result.is_err() {
            out.truncate(start);
        }
        result
    }

    fn write_all_parts(
        &mut self,
        tables: &TranslatorTables,
        tape: &[Record],
        text: &[u8],
        mut written: Written<'_>,
    ) -> Result<(), Cause> {
        self.tasks.clear();
        let mut task = Task { parts: &[Part::Child(0)], node: 0, number: 0, child: 0 };
        for _ in 0..PARTS + PARTS_PER_NODE * tape.len() as u64 {
            let (part, rest) = match task.parts.split_first() {
                Some(parts) => parts,
                None => match self.tasks.pop() {
                    Some(waiting) => {
                        task = waiting;
                        continue;
                    }
                    None => return Ok(()),
                },
            };
            let (node, parts) =
                (&tape[task.node as usize], std::mem::replace(&mut task.parts, rest));
            let child = match *part {
                Part::Text(fixed) => {
                    written.add_text(fixed.as_bytes())?;
                    continue;
                }
                Part::Gap => {
                    written.add_gap();
                    continue;
                }
                Part::Typed => {
                    written.add_text(&text[node.start as usize..node.end as usize])?;
                    continue;
                }
                Part::Child(number) => task.seek_child(number, tape),
                Part::Children(_) if task.child == task.node + node.size => continue,
                Part::Children(has_gap) => {
                    if has_gap {
                        written.add_gap();
                    }
                    task.parts = parts;
                    let next = task.child + tape[task.child as usize].size;
                    std::mem::replace(&mut task.child, next)
                }
            };
            let Record { kind, start, end, .. } = tape[child as usize];
            if start == end && tables.parser.roles.get(kind) == TURN {
                continue;
            }
            let output = tables.outputs.get(kind);
            match tables.templates.get(output as usize) {
                Some([Part::Typed]) => written.add_text(&text[start as usize..end as usize])?,
                Some(parts) => {
                    if !task.parts.is_empty() {
                        make_room(&mut self.tasks, 1)?;
                        self.tasks.push(task);
                    }
                    task = Task { parts, node: child, number: 0, child: child + 1 };
                }
                None => written.add_text(
                    tables.constants.nth(output - tables.templates.len() as u32).as_bytes(),
                )?,
            }
        }
        Err(TOO_MANY_PARTS)
    }
}

impl Task {
    #[inline(always)]
    fn seek_child(&mut self, number: u32, tape: &[Record]) -> u32 {
        if number < self.number {
            *self = Task { number: 0, child: self.node + 1, ..*self };
        }
        while self.number < number {
            self.child += tape[self.child as usize].size;
            self.number += 1;
        }
        self.child
    }
}

impl Written<'_> {
    #[inline(always)]
    fn add_gap(&mut self) {
        self.gap = self.out.len() > self.start;
    }

    #[inline(always)]
    fn add_text(&mut self, text: &[u8]) -> Result<(), Cause> {
        if text.is_empty() {
            return Ok(());
        }
        // Two more, for a gap and for the line feed that callers add.
        make_room(self.out, text.len() + 2)?;
        if std::mem::take(&mut self.gap) {
            self.out.push(b' ');
        }
        match *text {
            [byte] => self.out.push(byte),
            _ => self.out.extend_from_slice(text),
        }
        if self.out.len() - self.start > LONGEST_OUTPUT {
            return Err(OUTPUT_TOO_LONG);
        }
        Ok(())
    }
}
