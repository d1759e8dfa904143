//! Turns what a search has logged into a tape.

use crate::runtime::parse::Record;
use crate::runtime::tables::Cause;
use std::ops::Range;

/// Whatever lies between two events and is no gap is text.
#[derive(Clone, Copy)]
pub enum Event {
    /// A site, and a position.
    Open(u32, u32),
    Close(u32),
    Gap(u32, u32),
}

/// A step of the walk over a derivation.
pub enum Visit {
    Enter(u32),
    Text(Range<u32>),
    /// A site, and its span without the gaps around it.
    Leave(u32, Range<u32>),
}

pub fn replay(
    events: &[Event],
    mut visit: impl FnMut(Visit) -> Result<(), Cause>,
) -> Result<(), Cause> {
    // Each open site with its start. Those from `begun` on have had no text yet.
    let mut open: Vec<(u32, u32)> = Vec::new();
    let (mut begun, mut read, mut ink_end) = (0, 0, 0);
    for &event in events {
        let (Event::Open(_, at) | Event::Close(at) | Event::Gap(at, _)) = event;
        if read < at {
            open[begun..].iter_mut().for_each(|site| site.1 = read);
            begun = open.len();
            visit(Visit::Text(read..at))?;
            ink_end = at;
        }
        read = at;
        match event {
            Event::Open(site, _) => {
                open.push((site, at));
                visit(Visit::Enter(site))?;
            }
            Event::Close(_) => {
                let (site, start) = open.pop().unwrap_or_default();
                let end = if begun > open.len() { ink_end } else { start };
                begun = begun.min(open.len());
                visit(Visit::Leave(site, start..end))?;
            }
            Event::Gap(_, end) => read = end,
        }
    }
    Ok(())
}

/// Writes a tape from the top down.
pub struct Tape {
    pub records: Vec<Record>,
    /// For each record that has begun, the place of the first below it.
    firsts: Vec<usize>,
}

impl Tape {
    pub fn empty() -> Tape {
        Tape { records: vec![Record { kind: 0, start: 0, end: 0, link: 0 }], firsts: Vec::new() }
    }

    pub fn begin_record(&mut self) {
        self.firsts.push(self.records.len());
    }

    /// It joins the ring of its first leaf, which may be itself.
    pub fn end_record(&mut self, kind: u32, span: Range<u32>) {
        let own = self.records.len();
        let leaf = self.firsts.pop().unwrap_or(own);
        self.records.push(Record { kind, start: span.start, end: span.end, link: own as u32 });
        self.records[own].link = std::mem::replace(&mut self.records[leaf].link, own as u32);
    }
}
