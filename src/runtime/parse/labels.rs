//! Gives the records of a tape their labels.
//!
//! A label belongs to a place in a production, so it is known only once the parent is. Each item up
//! to an alternative's last label leaves one record or none, and the parent's kind says which.

use super::tape::{first_child, next_below, Record};
use crate::format::{LIFTED, TEXT};
use crate::runtime::tables::{make_room, Cause, Kinds};

/// The label of the top node of each record, or 0. A record of labelled text becomes a node.
pub fn label_records(kinds: &Kinds, tape: &mut [Record]) -> Result<Vec<u32>, Cause> {
    let mut labels = Vec::new();
    let tables = match kinds.labels {
        Some(tables) => tables,
        None => return Ok(labels),
    };
    make_room(&mut labels, tape.len())?;
    labels.resize(tape.len(), 0);
    let text_kind = kinds.text_kind();
    for parent in (1..tape.len() as u32).rev() {
        let kind = tape[parent as usize].kind;
        let list = tables.by_kind.get(2 * kind + 1);
        let mut inherited = labels[parent as usize];
        if inherited != 0 && kinds.role_of(kind).0 >= TEXT {
            inherited = 0;
        }
        let mut slots = tables.lists.list(list);
        let mut child = if list | inherited == 0 { 0 } else { first_child(tape, parent) };
        while child != 0 {
            let record = &mut tape[child as usize];
            // Text that recovery has supplied has a record where it otherwise has none.
            if record.kind != text_kind {
                let slot = slots.next().unwrap_or(0);
                labels[child as usize] = if slot == 0 { inherited } else { slot / 2 };
                if slot % 2 == 1 && kinds.role_of(record.kind).0 == LIFTED {
                    record.kind = text_kind;
                }
            }
            child = next_below(tape, parent, child);
        }
    }
    Ok(labels)
}
