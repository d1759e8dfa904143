//! Finds the cells of the pushdown automaton that a text can reach, and the frames that can
//! then be on top. A pop is worked out only for those, as any other would invent threads.
//!
//! What lies under a frame is kept for each frame, since its callers say which rules those
//! frames are in. A frame that passes on to the one below does not say, so it is kept for each
//! push, as in the saturation of Esparza, Hansel, Rossmanith and Schwoon (2000).

use super::budget::{Built, GaveUp, Work};
use super::moves::{Action, Moves};
use super::table::Cell;
use crate::compiler::bits::Bits;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;
use std::collections::{BTreeSet, VecDeque};

/// The number of the frame that stands for an empty stack.
const BOTTOM: usize = 0;

#[derive(Default)]
pub struct Site {
    /// The frames that can be on top, by their place in `Reach::frames`.
    tops: Bits,
    /// Those of them that have not been passed on yet.
    news: Bits,
    /// For a state: the different cells of its row.
    next: Option<Vec<Cell>>,
}

/// A frame and, if it passes on, the action that pushes it and its place there.
type Top = (usize, Option<(usize, usize)>);

#[derive(Default)]
struct FrameUse {
    /// The frames that can lie right under it.
    under: Bits,
    /// What can come after it is popped.
    after: IndexSet<Cell, FxBuildHasher>,
}

/// The counts at which to give up.
#[derive(Clone, Copy)]
pub struct Limits {
    pub states: usize,
    /// One more is allowed for each new state.
    pub merges: usize,
}

#[derive(Default)]
pub struct Reach {
    pub sites: IndexMap<Cell, Site, FxBuildHasher>,
    frames: IndexMap<Top, FrameUse, FxBuildHasher>,
    queue: VecDeque<usize>,
    pub states: usize,
}

impl Reach {
    /// Adds all that follows from a text that starts in `state`. After an error this is of no use.
    pub fn add(
        &mut self,
        state: usize,
        moves: &mut Moves<'_>,
        most: Limits,
        work: &mut Work,
    ) -> Built<()> {
        let before = self.states;
        self.frames.entry((BOTTOM, None)).or_default();
        self.offer(Cell::State(state), &Bits::only(BOTTOM), work)?;
        while let Some((&cell, site)) =
            self.queue.pop_front().and_then(|index| self.sites.get_index_mut(index))
        {
            let tops = std::mem::take(&mut site.news);
            match cell {
                Cell::State(state) => {
                    if site.next.is_none() {
                        let cells: IndexSet<Cell, FxBuildHasher> =
                            moves.row(state, work)?.iter().map(|cell| cell.1).collect();
                        site.next = Some(cells.into_iter().collect());
                        self.states += 1;
                    }
                    for next in site.next.clone().into_iter().flatten() {
                        self.offer(next, &tops, work)?;
                    }
                }
                Cell::Action(action) => self.act(action, tops, moves, work)?,
                Cell::Verdict(_) => {}
            }
            if self.states > most.states
                || moves.merges.saturating_sub(self.states - before) > most.merges
            {
                return Err(GaveUp::States);
            }
        }
        Ok(())
    }

    /// The frames that can be on top at `cell`.
    pub fn tops(&self, cell: Cell) -> BTreeSet<usize> {
        self.sites[&cell]
            .tops
            .iter()
            .filter(|&top| top != BOTTOM)
            .map(|top| self.frames.keys()[top].0)
            .collect()
    }

    fn act(
        &mut self,
        action: usize,
        mut tops: Bits,
        moves: &mut Moves<'_>,
        work: &mut Work,
    ) -> Built<()> {
        match moves.actions[action].clone() {
            Action::Push(frames, next) => {
                for (index, frame) in frames.into_iter().enumerate() {
                    let entry = self
                        .frames
                        .entry((frame, moves.passes_on(frame).then_some((action, index))));
                    let top = entry.index();
                    let pushed = entry.or_default();
                    let mut news = Bits::default();
                    pushed.under.add(&tops, &mut news);
                    let after: Vec<Cell> =
                        pushed.after.iter().copied().take_while(|_| !news.is_empty()).collect();
                    after.into_iter().try_for_each(|cell| self.offer(cell, &news, work))?;
                    tops = Bits::only(top);
                }
                self.offer(Cell::State(next), &tops, work)
            }
            Action::Pop(pop) => tops.iter().filter(|&top| top != BOTTOM).try_for_each(|top| {
                let frame = self.frames.keys()[top].0;
                let popped = &mut self.frames[top];
                match moves.resume(pop, frame, work)? {
                    Some(cell) if popped.after.insert(cell) => {
                        let under = popped.under.clone();
                        self.offer(cell, &under, work)
                    }
                    _ => Ok(()),
                }
            }),
            Action::Fork(taking, returning) => {
                [taking, returning].into_iter().try_for_each(|cell| self.offer(cell, &tops, work))
            }
            Action::Accept => Ok(()),
        }
    }

    fn offer(&mut self, cell: Cell, tops: &Bits, work: &mut Work) -> Built<()> {
        let entry = self.sites.entry(cell);
        let index = entry.index();
        let site = entry.or_default();
        let was_queued = !site.news.is_empty();
        site.tops.add(tops, &mut site.news);
        if !was_queued && !site.news.is_empty() {
            self.queue.push_back(index);
        }
        work.spend(1 + tops.words() / 64)
    }
}
