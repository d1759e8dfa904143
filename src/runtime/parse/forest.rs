//! The derivations of rival parses, of which only the best for each stretch is kept.
//!
//! The rule for choosing goes from the top down: the earliest alternative, and then the longest
//! first item, and so on. So the best derivation of a stretch is made of the best of its parts.
//! A production is kept as its first symbol and *the rest*, which is shared and chosen in the same
//! way. That keeps the worst case cubic, as in BRNGLR (Scott, Johnstone and Economopoulos 2007).

use super::settled::{Settled, BOTH_ENDS};
use crate::runtime::matching::{Seen, Steps};
use crate::runtime::tables::{keep_room, Cause, ParseAction, Parser, NIL};

/// The id of a symbol that is on the settled stack already, and of the rest after a last symbol.
pub(super) const NO_NODE: u32 = NIL;

#[derive(Clone, Copy)]
pub(super) enum SppfNode {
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
        packed: PackedNode,
    },
}

/// How a production, or the rest of one, takes a stretch.
#[derive(Clone, Copy)]
pub(super) struct PackedNode {
    /// The cell of its reduction.
    pub cell: u32,
    pub first: u32,
    /// Where `first` ends.
    pub split: u32,
    pub rest: u32,
}

#[derive(Default)]
pub(super) struct Forest {
    pub nodes: Vec<SppfNode>,
    /// Those that end at the current position, by what they are and where they start.
    wholes: Seen,
    rests: Seen,
    visited: Seen,
    /// Nodes to walk, and whether their parts are done.
    walk: Vec<(u32, bool)>,
}

impl Forest {
    pub fn move_on(&mut self) {
        self.wholes.clear();
        self.rests.clear();
    }

    pub fn add_node(&mut self, node: SppfNode) -> u32 {
        self.nodes.push(node);
        self.nodes.len() as u32 - 1
    }

    /// The node for `name` over `span`, which takes `packed` if that is better than its own. One
    /// that takes in the settled symbols above `base` fits nowhere else, even at the same position.
    pub fn offer(
        &mut self,
        is_whole: bool,
        name: u32,
        base: Option<u32>,
        span: (u32, u32),
        packed: PackedNode,
        steps: &mut Steps,
    ) -> Result<u32, Cause> {
        let known = if is_whole { &mut self.wholes } else { &mut self.rests };
        let made = SppfNode::Made { is_whole, span, packed };
        let id = match known.get_or_insert(
            2 * name + u32::from(base.is_some()),
            base.unwrap_or(span.0),
            self.nodes.len() as u32,
        ) {
            Some(id) => id,
            None => return Ok(self.add_node(made)),
        };
        let is_better = matches!(self.nodes[id as usize], SppfNode::Made { packed: old, .. } if (packed.cell, old.split) < (old.cell, packed.split));
        if is_better && !self.leads_to(packed, id, span, steps)? {
            self.nodes[id as usize] = made;
        }
        Ok(id)
    }

    /// Whether `packed` would make `target` a part of itself.
    fn leads_to(
        &mut self,
        packed: PackedNode,
        target: u32,
        whole: (u32, u32),
        steps: &mut Steps,
    ) -> Result<bool, Cause> {
        self.visited.clear();
        self.walk.clear();
        self.walk.extend_from_slice(&[(packed.first, false), (packed.rest, false)]);
        while let Some((id, _)) = self.walk.pop() {
            steps.spend(1)?;
            match self.nodes.get(id as usize) {
                _ if id == target => return Ok(true),
                Some(&SppfNode::Made { span, packed, .. })
                    if span == whole && self.visited.get_or_insert(id, 0, 0).is_none() =>
                {
                    self.walk.extend_from_slice(&[(packed.first, false), (packed.rest, false)]);
                }
                _ => {}
            }
        }
        Ok(false)
    }

    /// Makes the moves that derive `node`. The states that they leave on the stack are `NIL`.
    pub fn replay(
        &mut self,
        node: u32,
        parser: &Parser,
        settled: &mut Settled,
        steps: &mut Steps,
    ) -> Result<(), Cause> {
        self.walk.clear();
        self.walk.push((node, false));
        while let Some((id, is_done)) = self.walk.pop() {
            steps.spend(1)?;
            match self.nodes.get(id as usize) {
                None => {}
                Some(&SppfNode::Token { kind, end }) => settled.advance(|mover| {
                    mover.sight(mover.progress.at);
                    mover.shift(NIL, kind, end)
                })?,
                Some(&SppfNode::Blanks { end }) => {
                    settled.advance(|mover| mover.push(NIL, end, NIL))?
                }
                Some(&SppfNode::Made { packed, .. }) if is_done => {
                    settled.advance(|mover| match parser.action_of(packed.cell) {
                        Some(ParseAction::Reduce(reduction)) => {
                            mover.reduce(reduction.len, reduction.kind, BOTH_ENDS, NIL)
                        }
                        Some(ParseAction::UnitReduce(reduction)) => {
                            mover.reduce_unit(reduction.kind)
                        }
                        Some(ParseAction::Copy(reduction, trim)) => {
                            mover.reduce(reduction.len, reduction.kind, *trim, NIL)
                        }
                        _ => {}
                    })?
                }
                Some(&SppfNode::Made { is_whole, packed, .. }) => {
                    keep_room(&mut self.walk)?;
                    self.walk.extend(Some((id, true)).filter(|_| is_whole));
                    self.walk.extend_from_slice(&[(packed.rest, false), (packed.first, false)]);
                }
            }
        }
        Ok(())
    }
}
