//! A derivation as one flat buffer.

use crate::runtime::tables::{make_room, Cause, ErrorKind};

/// Rules that can be empty can give a short text any number of nodes.
const NODES: usize = 1 << 24;
const NODES_PER_BYTE: usize = 256;
const TOO_MANY_NODES: Cause = Cause(
    ErrorKind::MemoryLimit,
    "has a derivation here of more nodes than the limit of 16 million, plus 256 a byte",
);

/// A node. While a text is being parsed it comes after the nodes below it, and then before them.
#[derive(Clone, Copy)]
pub struct Record {
    pub kind: u32,
    pub start: u32,
    pub end: u32,
    /// How many nodes it and those below it are.
    pub size: u32,
}

pub(super) const NO_RECORD: Record = Record { kind: 0, start: 0, end: 0, size: 0 };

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

/// Moves each node in front of those below it, in place. `open` is scratch space.
pub(super) fn put_parents_first(
    tape: &mut [Record],
    open: &mut Vec<(Record, u32)>,
) -> Result<(), Cause> {
    open.clear();
    let mut written = tape.len();
    // Going backwards, a node is held back until the first of those below it has been read.
    for read in (0..tape.len()).rev() {
        let mut node = tape[read];
        if node.start == node.end {
            // A gap may lie between it and the text of its parent, which may be a wider copy.
            for (parent, _) in open.iter().rev().take(2) {
                node.start = node.start.max(parent.start).min(parent.end);
            }
            node.end = node.start;
        }
        if node.size > 1 {
            make_room(open, 1)?;
            open.push((node, read as u32 + 1 - node.size));
            continue;
        }
        written -= 1;
        tape[written] = node;
        while let Some(&(parent, _)) = open.last().filter(|parent| parent.1 as usize == read) {
            written -= 1;
            tape[written] = parent;
            open.pop();
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parents_come_first_and_hold_their_empty_children() {
        // 5(3(1 2) 4), where 4 is empty and lies past a gap.
        let nodes = [(1, 0, 1, 1), (2, 1, 2, 1), (3, 0, 2, 3), (4, 3, 3, 1), (5, 0, 2, 5)];
        let mut tape = nodes.map(|(kind, start, end, size)| Record { kind, start, end, size });
        put_parents_first(&mut tape, &mut Vec::new()).unwrap();
        assert_eq!(
            tape.map(|node| (node.kind, node.start)),
            [(5, 0), (3, 0), (1, 0), (2, 1), (4, 2)]
        );
    }
}
