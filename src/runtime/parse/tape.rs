//! A derivation as one flat buffer, in the order in which an LR parser finds it: each record comes
//! after those below it, and the root is last.
//!
//! To be read from the top down, it is threaded. The records that start with one leaf form a ring:
//! each links to its first child, and the leaf links to the topmost. A new record joins its ring in
//! two writes, so nothing is ever moved.

use crate::runtime::tables::{make_room, Cause, ErrorKind};

/// Rules that can be empty can give a short text any number of nodes.
const NODES: usize = 1 << 24;
const NODES_PER_BYTE: usize = 256;
const TOO_MANY_NODES: Cause = Cause(
    ErrorKind::MemoryLimit,
    "has a derivation here of more nodes than the limit of 16 million, plus 256 a byte",
);

/// A node, or a chain of nodes with one span.
#[derive(Clone, Copy)]
pub struct Record {
    pub kind: u32,
    pub start: u32,
    pub end: u32,
    /// The index of the next in its ring. Only that of a leaf does not point back.
    pub link: u32,
}

/// It lies at index 0, which so stands for no record.
pub(super) const NO_RECORD: Record = Record { kind: 0, start: 0, end: 0, link: 0 };

#[inline(always)]
pub fn first_child(tape: &[Record], index: u32) -> u32 {
    Some(tape[index as usize].link).filter(|&link| link < index).unwrap_or(0)
}

/// The record that is read after `index` and those below it, if that is still below `root`.
#[inline(always)]
pub fn next_below(tape: &[Record], root: u32, mut index: u32) -> u32 {
    loop {
        index += 1;
        match tape.get(index as usize) {
            Some(record) if index < root && record.link < index => {}
            Some(leaf) if index < root => return leaf.link,
            _ => return 0,
        }
    }
}

/// The record right above `index`, which is not the root.
pub fn parent_of(tape: &[Record], mut index: u32) -> u32 {
    loop {
        index += 1;
        match tape[index as usize].link {
            link if link < index => return index,
            sibling => index = sibling,
        }
    }
}

/// Adds places for nodes of a text of `len` bytes: few enough to stay in the cache until they are
/// used.
#[cold]
pub(super) fn extend_tape(tape: &mut Vec<Record>, len: usize) -> Result<(), Cause> {
    let most = NODES.saturating_add(len.saturating_mul(NODES_PER_BYTE)).min(1 << 30);
    if tape.len() >= most {
        return Err(TOO_MANY_NODES);
    }
    let more = tape.len().clamp(64, 1024);
    make_room(tape, more)?;
    tape.resize(tape.len() + more, NO_RECORD);
    Ok(())
}

/// Moves each empty node into the span of its parent, from which a gap may part it. Those in an
/// empty turn of a repeat are no nodes of a tree, and lose their kinds.
pub fn tidy_empty_nodes(tape: &mut [Record], is_turn: impl Fn(u32) -> bool) {
    if tape[1..].iter().all(|record| record.start < record.end) {
        return;
    }
    for parent in (1..tape.len() as u32).rev() {
        let Record { kind, start, end, .. } = tape[parent as usize];
        let is_dropped = start == end && (kind == NO_RECORD.kind || is_turn(kind));
        let mut child = first_child(tape, parent);
        while child != 0 {
            let record = &mut tape[child as usize];
            record.start = record.start.clamp(start, end);
            record.end = record.end.clamp(start, end);
            record.kind = if is_dropped { NO_RECORD.kind } else { record.kind };
            child = next_below(tape, parent, child);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// 5(3(1 2) 4), where 4 is empty and lies past a gap.
    fn tape() -> [Record; 6] {
        let records = [(0, 0, 0), (0, 1, 5), (1, 2, 2), (0, 2, 1), (3, 3, 4), (0, 2, 3)];
        records.map(|(start, end, link)| Record { kind: 1, start, end, link })
    }

    #[test]
    fn the_links_lead_from_the_top_down_and_from_left_to_right() {
        let tape = tape();
        assert_eq!([5, 3, 1, 4].map(|index| first_child(&tape, index)), [3, 1, 0, 0]);
        assert_eq!([1, 2, 3, 4].map(|index| next_below(&tape, 5, index)), [2, 4, 4, 0]);
        assert_eq!(next_below(&tape, 3, 2), 0);
        assert_eq!([1, 2, 3, 4].map(|index| parent_of(&tape, index)), [3, 3, 5, 5]);
    }

    #[test]
    fn an_empty_node_lies_within_its_parent() {
        let mut tape = tape();
        tidy_empty_nodes(&mut tape, |_| false);
        assert_eq!(tape.map(|record| record.start), [0, 0, 1, 0, 2, 0]);
    }
}
