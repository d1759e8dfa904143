//! Writes the outputs of the records of a tape from left to right, on a heap stack.

use super::tape::Record;
use crate::format::{Source, AS_TYPED, FIRST_TEMPLATE, TURN, WORD_BLOCK};
use crate::runtime::tables::{append_start, make_room, Cause, ErrorKind, TranslatorTables};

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

/// Something to write: whether a gap goes first, which output, and the record that it is of.
#[derive(Clone, Copy)]
struct Task {
    has_gap: bool,
    output: u32,
    record: u32,
}

#[derive(Default)]
pub struct Assembler {
    /// What is left to write, from the last.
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
        let result = self.write_tasks(tables, tape, text, out);
        if result.is_err() {
            out.truncate(start);
        }
        result
    }

    fn write_tasks(
        &mut self,
        tables: &TranslatorTables,
        tape: &[Record],
        text: &[u8],
        out: &mut Vec<u8>,
    ) -> Result<(), Cause> {
        let task_of = |has_gap, record: u32| Task {
            has_gap,
            output: tables.outputs.get(tape[record as usize].kind),
            record,
        };
        let (start, mut gap) = (out.len(), false);
        self.tasks.clear();
        self.tasks.push(task_of(false, tape.len() as u32 - 1));
        for _ in 0..PARTS + PARTS_PER_RECORD * tape.len() as u64 {
            let Task { has_gap, output, record } = match self.tasks.pop() {
                Some(task) => task,
                None => return Ok(()),
            };
            gap |= has_gap;
            let node = &tape[record as usize];
            let (padded, len) = match tables
                .templates
                .get(output.wrapping_sub(FIRST_TEMPLATE) as usize)
            {
                Some(_) if node.start == node.end && tables.parser.role_of(node.kind).0 == TURN => {
                    continue
                }
                Some(parts) => {
                    make_room(&mut self.tasks, parts.len())?;
                    // Children are found from the last, and most outputs take them in order.
                    let (mut passed, mut child) = (0, record.wrapping_sub(1));
                    for &(has_gap, source) in parts.iter().rev() {
                        match source {
                            Source::Text(output) => {
                                self.tasks.push(Task { has_gap, output, record })
                            }
                            Source::Typed => {
                                self.tasks.push(Task { has_gap, output: AS_TYPED, record })
                            }
                            Source::Child(after) => {
                                if after < passed {
                                    passed = 0;
                                    child = record - 1;
                                }
                                while passed < after {
                                    child -= tape[child as usize].size;
                                    passed += 1;
                                }
                                self.tasks.push(task_of(has_gap, child));
                            }
                            Source::Children => {
                                while record.wrapping_sub(child) < node.size {
                                    make_room(&mut self.tasks, 1)?;
                                    self.tasks.push(task_of(has_gap, child));
                                    child = child.wrapping_sub(tape[child as usize].size);
                                }
                            }
                        }
                    }
                    continue;
                }
                None if output == AS_TYPED => {
                    (&text[node.start as usize..], (node.end - node.start) as usize)
                }
                None => {
                    tables.texts.padded(output - FIRST_TEMPLATE - tables.templates.len() as u32)
                }
            };
            if len > 0 {
                // There is also room for a gap, and for the line feed that callers add.
                make_room(out, len + WORD_BLOCK + 2)?;
                let before = out.len();
                out.push(b' ');
                out.truncate(before + usize::from(std::mem::take(&mut gap) & (before > start)));
                append_start::<WORD_BLOCK>(padded, len, out);
                if out.len() - start > LONGEST_OUTPUT {
                    return Err(OUTPUT_TOO_LONG);
                }
            }
        }
        Err(TOO_MANY_PARTS)
    }
}
