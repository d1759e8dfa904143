//! Turns outputs into steps that are quick to take. The output of a kind of record is turned when
//! it is first met.

use crate::format::{OutputPart, AS_TYPED, FIRST_TEMPLATE, TURN};
use crate::runtime::tables::TranslatorTables;

/// The bytes that an output op writes at once.
pub(super) const OP_BLOCK: usize = 16;

/// Writes some fixed text, and then more. Outputs are written from right to left.
#[derive(Clone, Copy)]
pub(super) struct OutputOp {
    /// With its last byte lowest.
    pub block: u128,
    pub len: u32,
    /// Whether a gap goes before the text, and after it.
    pub gap_first: bool,
    pub gap_then: bool,
    pub then: Then,
    pub is_last: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Then {
    Nothing,
    Typed,
    NextChild,
    /// The child that has so many after it.
    Child(u32),
    /// Each child, and whether a gap follows each.
    Children(bool),
    /// An empty turn of a repeat writes nothing.
    EndIfEmpty,
}

const NO_OP: OutputOp = OutputOp {
    block: 0,
    len: 0,
    gap_first: false,
    gap_then: false,
    then: Then::Nothing,
    is_last: false,
};
/// Stands for the one op of an output that is just the text as typed.
pub(super) const JUST_TYPED: u32 = u32::MAX;

/// It must always be given the same tables.
#[derive(Default)]
pub(super) struct OutputOps {
    pub all: Vec<OutputOp>,
    /// For each kind of record, or 0.
    firsts: Vec<u32>,
}

impl OutputOps {
    #[inline(always)]
    pub fn first_of(&mut self, tables: &TranslatorTables, kind: u32) -> u32 {
        match self.firsts.get(kind as usize) {
            Some(&first) if first != 0 => first,
            _ => self.add_kind(tables, kind),
        }
    }

    #[cold]
    #[inline(never)]
    fn add_kind(&mut self, tables: &TranslatorTables, kind: u32) -> u32 {
        if self.all.is_empty() {
            self.all.push(NO_OP);
        }
        let output = tables.outputs.get(kind);
        let mut first = self.all.len() as u32;
        match tables.templates.get(output.wrapping_sub(FIRST_TEMPLATE) as usize) {
            Some(parts) => {
                if tables.parser.role_of(kind).0 == TURN {
                    self.all.push(OutputOp { then: Then::EndIfEmpty, ..NO_OP });
                }
                self.add_parts(tables, parts);
            }
            None if output == AS_TYPED => first = JUST_TYPED,
            None => self.add_parts(tables, &[(OutputPart::Text(output), false)]),
        }
        self.firsts.resize(self.firsts.len().max(kind as usize + 1), 0);
        self.firsts[kind as usize] = first;
        first
    }

    /// Adds at least one op.
    fn add_parts(&mut self, tables: &TranslatorTables, parts: &[(OutputPart<u32>, bool)]) {
        let mut open = NO_OP;
        let mut passed = 0;
        for &(source, has_gap) in parts.iter().rev() {
            if open.then != Then::Nothing {
                self.all.push(std::mem::replace(&mut open, NO_OP));
            }
            open.gap_then |= has_gap;
            match source {
                OutputPart::Text(output) => {
                    let index = output - FIRST_TEMPLATE - tables.templates.len() as u32;
                    for chunk in tables.texts.nth(index).as_bytes().rchunks(OP_BLOCK) {
                        if open.len != 0 {
                            self.all.push(std::mem::replace(&mut open, NO_OP));
                        }
                        let block = block_of(chunk);
                        let len = chunk.len() as u32;
                        open = OutputOp { block, len, gap_first: open.gap_then, ..NO_OP };
                    }
                }
                OutputPart::Typed => open.then = Then::Typed,
                OutputPart::Child(after) => {
                    open.then = if after == passed { Then::NextChild } else { Then::Child(after) };
                    passed = after + 1;
                }
                OutputPart::Children(have_gaps) => open.then = Then::Children(have_gaps),
            }
        }
        self.all.push(OutputOp { is_last: true, ..open });
    }
}

#[inline(never)]
pub(super) fn block_of(chunk: &[u8]) -> u128 {
    chunk.iter().fold(0, |block, &byte| block << 8 | u128::from(byte))
}
