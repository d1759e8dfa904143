//! The derivations of rival readings, of which only the best for each stretch is kept.
//!
//! The rule for choosing goes from the top down: the earliest alternative, and then the longest
//! first item, and so on. So the best derivation of a stretch is made of the best of its parts.
//! A production is kept as its first sign and *the rest*, which is shared and chosen in the same
//! way. That keeps the worst case cubic, as in BRNGLR (Scott, Johnstone and Economopoulos 2007).

use super::settled::{Settled, BOTH_ENDS};
use crate::runtime::matching::{Seen, Steps};
use crate::runtime::tables::{keep_room, Act, Cause, Parser, NIL};

/// The id of a sign that is on the settled stack already, and of the rest after a last sign.
pub(super) const NO_BRANCH: u32 = NIL;

#[derive(Clone, Copy)]
pub(super) enum Branch {
    Token {
        kind: u32,
        end: u32,
    },
    Blanks {
        end: u32,
    },
    /// A whole production, or else the rest of one.
    Made {
        is_whole: bool,
        span: (u32, u32),
        way: Way,
    },
}

/// How a production, or the rest of one, takes a stretch.
#[derive(Clone, Copy)]
pub(super) struct Way {
    /// The cell of its reduction.
    pub cell: u32,
    pub first: u32,
    /// Where `first` ends.
    pub split: u32,
    pub rest: u32,
}

#[derive(Default)]
pub(super) struct Forest {
    pub branches: Vec<Branch>,
    /// Those that end at the current position, by what they are and where they start.
    wholes: Seen,
    rests: Seen,
    visited: Seen,
    /// Branches to walk, and whether their parts are done.
    walk: Vec<(u32, bool)>,
}

impl Forest {
    pub fn move_on(&mut self) {
        self.wholes.clear();
        self.rests.clear();
    }

    pub fn grow_branch(&mut self, branch: Branch) -> u32 {
        self.branches.push(branch);
        self.branches.len() as u32 - 1
    }

    /// The branch for `name` over `span`, which takes `way` if that is better than its own. One
    /// that takes in the settled signs above `base` fits nowhere else, even at the same position.
    pub fn offer(
        &mut self,
        is_whole: bool,
        name: u32,
        base: Option<u32>,
        span: (u32, u32),
        way: Way,
        steps: &mut Steps,
    ) -> Result<u32, Cause> {
        let known = if is_whole { &mut self.wholes } else { &mut self.rests };
        let made = Branch::Made { is_whole, span, way };
        let id = match known.get_or_insert(
            2 * name + u32::from(base.is_some()),
            base.unwrap_or(span.0),
            self.branches.len() as u32,
        ) {
            Some(id) => id,
            None => return Ok(self.grow_branch(made)),
        };
        let is_better = matches!(self.branches[id as usize], Branch::Made { way: old, .. } if (way.cell, old.split) < (old.cell, way.split));
        if is_better && !self.leads_to(way, id, span, steps)? {
            self.branches[id as usize] = made;
        }
        Ok(id)
    }

    /// Whether `way` would make `target` a part of itself.
    fn leads_to(
        &mut self,
        way: Way,
        target: u32,
        whole: (u32, u32),
        steps: &mut Steps,
    ) -> Result<bool, Cause> {
        self.visited.clear();
        self.walk.clear();
        self.walk.extend_from_slice(&[(way.first, false), (way.rest, false)]);
        while let Some((id, _)) = self.walk.pop() {
            steps.spend(1)?;
            match self.branches.get(id as usize) {
                _ if id == target => return Ok(true),
                Some(&Branch::Made { span, way, .. })
                    if span == whole && self.visited.get_or_insert(id, 0, 0).is_none() =>
                {
                    self.walk.extend_from_slice(&[(way.first, false), (way.rest, false)]);
                }
                _ => {}
            }
        }
        Ok(false)
    }

    /// Makes the moves that derive `branch`. The states that they leave on the stack are `NIL`.
    pub fn replay(
        &mut self,
        branch: u32,
        parser: &Parser,
        settled: &mut Settled,
        steps: &mut Steps,
    ) -> Result<(), Cause> {
        self.walk.clear();
        self.walk.push((branch, false));
        while let Some((id, is_done)) = self.walk.pop() {
            steps.spend(1)?;
            match self.branches.get(id as usize) {
                None => {}
                Some(&Branch::Token { kind, end }) => settled.advance(|mover| {
                    mover.sight(mover.progress.at);
                    mover.shift(NIL, kind, end)
                })?,
                Some(&Branch::Blanks { end }) => {
                    settled.advance(|mover| mover.stack_up(NIL, end, NIL))?
                }
                Some(&Branch::Made { way, .. }) if is_done => {
                    settled.advance(|mover| match parser.act_of(way.cell) {
                        Some(Act::Reduce(reduction)) => {
                            mover.fold_up(reduction.len, reduction.kind, BOTH_ENDS, NIL)
                        }
                        Some(Act::Wrap(reduction)) => mover.wrap_up(reduction.kind),
                        Some(Act::Copy(reduction, trim)) => {
                            mover.fold_up(reduction.len, reduction.kind, *trim, NIL)
                        }
                        _ => {}
                    })?
                }
                Some(&Branch::Made { is_whole, way, .. }) => {
                    keep_room(&mut self.walk)?;
                    self.walk.extend(Some((id, true)).filter(|_| is_whole));
                    self.walk.extend_from_slice(&[(way.rest, false), (way.first, false)]);
                }
            }
        }
        Ok(())
    }
}
