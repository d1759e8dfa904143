//! The derivations of rival parses, of which only the best for each stretch is kept.
//!
//! The rule for choosing goes from the top down: the fewest clashes with precedence, the lowest
//! rank, and then the longest first item, and so on. So the best derivation of a stretch is made of
//! the best of its parts. A production is kept as its first symbol and *the rest*, which is shared
//! and chosen in the same way. That keeps the worst case cubic, as in BRNGLR (Scott, Johnstone and
//! Economopoulos 2007).
//!
//! An item is as long as its last token, whatever its gaps take after that. Between two of one
//! length, the rule goes on into the items themselves. In ANTLR's order it always does.

use super::settled::{Settled, BOTH_ENDS};
use crate::format::{FIRST_ALTERNATIVE, LATER_TURN};
use crate::runtime::tables::{keep_room, Cause, Optional, ParseAction, Parser, Preference, NIL};
use crate::runtime::work::{Seen, Steps};
use std::cmp::{Ordering, Reverse};

/// The id of a symbol that is on the settled stack already, and of the rest after a last symbol.
pub(super) const NO_NODE: u32 = NIL;
/// The id of the first symbol of a production that has none.
pub(super) const EMPTY: u32 = NIL - 1;
/// Nodes of one stretch may hold each other, and are then weighed again, at most so often.
const MOST_ROUNDS: usize = 16;

#[derive(Clone, Copy)]
pub(super) enum SppfNode {
    Token { kind: u32, start: u32, end: u32 },
    Blanks { end: u32 },
    Made(Made),
}

/// A whole production, or else the rest of one.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Made {
    is_whole: bool,
    span: (u32, u32),
    /// Where its last token ends, or 0.
    ink_end: u32,
    clashes: u32,
    packed: PackedNode,
}

/// How a production, or the rest of one, takes a stretch.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct PackedNode {
    /// The cell of its reduction.
    pub cell: u32,
    /// The number of `first` among the symbols of all productions.
    pub symbol: u32,
    pub first: u32,
    /// Where `first` ends, or where it lies if it is `EMPTY`.
    pub split: u32,
    pub rest: u32,
}

#[derive(Default)]
pub(super) struct Forest {
    nodes: Vec<SppfNode>,
    /// Those from this id on were made at the current position.
    first_here: usize,
    /// Those by what they are and where they start.
    wholes: Seen,
    rests: Seen,
    /// Other ways to make them, which are weighed when all are known.
    rivals: Vec<(u32, PackedNode)>,
    /// Steps that have not been charged yet.
    work: u64,
    visited: Seen,
    /// Nodes to walk, and whether their parts are done.
    walk: Vec<(u32, bool)>,
}

impl Forest {
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.rivals.clear();
    }

    pub fn move_on(&mut self) {
        self.first_here = self.nodes.len();
        self.wholes.clear();
        self.rests.clear();
    }

    /// How many nodes it has, once there is room for more.
    pub fn checked_size(&mut self) -> Result<usize, Cause> {
        keep_room(&mut self.nodes).and(keep_room(&mut self.rivals))?;
        Ok(self.nodes.len() + self.rivals.len())
    }

    pub fn add_node(&mut self, node: SppfNode) -> u32 {
        self.nodes.push(node);
        self.nodes.len() as u32 - 1
    }

    /// The node for `name` over `span`, which may take `packed`. One that takes in the settled
    /// symbols above `base` fits nowhere else, even at the same position.
    pub fn offer(
        &mut self,
        parser: &Parser,
        is_whole: bool,
        name: u32,
        base: Option<u32>,
        span: (u32, u32),
        packed: PackedNode,
    ) -> u32 {
        let known = if is_whole { &mut self.wholes } else { &mut self.rests };
        let name = 2 * name + u32::from(base.is_some());
        if let Some(id) = known.get_or_insert(name, base.unwrap_or(span.0), self.nodes.len() as u32)
        {
            self.rivals.push((id, packed));
            return id;
        }
        let made = self.weighed(parser, Made { is_whole, span, ink_end: 0, clashes: 0, packed });
        self.add_node(SppfNode::Made(made))
    }

    fn made(&self, id: u32) -> Option<Made> {
        match self.nodes.get(id as usize) {
            Some(&SppfNode::Made(made)) => Some(made),
            _ => None,
        }
    }

    fn ink_end_of(&self, id: u32, end: u32) -> u32 {
        match self.nodes.get(id as usize) {
            Some(SppfNode::Made(made)) => made.ink_end,
            Some(SppfNode::Blanks { .. }) => 0,
            _ if id == EMPTY => 0,
            _ => end,
        }
    }

    /// `made`, with what follows from its parts as they are now.
    fn weighed(&mut self, parser: &Parser, made: Made) -> Made {
        let PackedNode { symbol, first, split, rest, .. } = made.packed;
        let inside = |id| self.made(id).map_or(0, |made| made.clashes);
        let clashes = inside(first).saturating_add(inside(rest));
        let clashes = clashes.saturating_add(self.ends_in_a_clash(parser, symbol, first).into());
        let ink_end = self.ink_end_of(first, split).max(self.ink_end_of(rest, 0));
        Made { ink_end, clashes, ..made }
    }

    /// Whether the right edge of `node` has a production that is forbidden in `symbol`.
    fn ends_in_a_clash(&mut self, parser: &Parser, symbol: u32, node: u32) -> bool {
        let symbols = parser.clashing_symbols;
        let past = symbols.first_above(symbol);
        let pairs = || (0..past).rev().take_while(|&pair| symbols.get(pair) == symbol);
        self.walk.clear();
        self.walk.extend(pairs().next().map(|_| (node, false)));
        while let Some((id, _)) = self.walk.pop() {
            self.work += 1;
            if let Some(Made { is_whole, packed, .. }) = self.made(id) {
                let production = packed.cell - parser.first_action;
                if is_whole && pairs().any(|at| parser.clashing_productions.get(at) == production) {
                    return true;
                }
                if self.ink_end_of(packed.rest, 0) == 0 {
                    self.walk.push((packed.first, false));
                }
                self.walk.push((packed.rest, false));
            }
        }
        false
    }

    /// Gives each node of this position the best of its ways, the shortest nodes first.
    pub fn choose(&mut self, parser: &Parser, steps: &mut Steps) -> Result<(), Cause> {
        if !self.rivals.is_empty() {
            let mut ways = std::mem::take(&mut self.rivals);
            let ids = self.first_here as u32..self.nodes.len() as u32;
            ways.extend(ids.filter_map(|id| self.made(id).map(|made| (id, made.packed))));
            let start = |forest: &Forest, id| forest.made(id).map_or(0, |made| made.span.0);
            ways.sort_unstable_by_key(|way| (Reverse(start(self, way.0)), way.0));
            let mut left = &ways[..];
            while let Some(first) = left.first().map(|way| start(self, way.0)) {
                let count = left.partition_point(|way| start(self, way.0) == first);
                for _ in 0..MOST_ROUNDS {
                    let mut has_changed = false;
                    for &(id, packed) in &left[..count] {
                        has_changed |= self.challenge(parser, id, packed);
                        steps.spend(1 + std::mem::take(&mut self.work))?;
                    }
                    if !has_changed {
                        break;
                    }
                }
                left = &left[count..];
            }
            ways.clear();
            self.rivals = ways;
        }
        steps.spend(std::mem::take(&mut self.work))
    }

    /// Returns whether the node has changed.
    fn challenge(&mut self, parser: &Parser, id: u32, packed: PackedNode) -> bool {
        self.made(id).map_or(false, |old| {
            let mut best = self.weighed(parser, old);
            if packed != old.packed {
                let rival = self.weighed(parser, Made { packed, ..old });
                let order = (rival.clashes.cmp(&best.clashes))
                    .then_with(|| self.compare(parser, packed, old.packed, old.is_whole));
                if order == Ordering::Less && !self.leads_to(packed, id, old.span) {
                    best = rival;
                }
            }
            self.nodes[id as usize] = SppfNode::Made(best);
            best != old
        })
    }

    /// Which of two nodes of one symbol, each with its end, wins whatever comes after them.
    pub fn compare_stacked(&mut self, parser: &Parser, a: (u32, u32), b: (u32, u32)) -> Ordering {
        let is_repeat = |id| {
            self.made(id).map_or(false, |made| rank_of(parser, made.packed)[1] < FIRST_ALTERNATIVE)
        };
        let is_open = match parser.preference {
            Preference::LongestItem => is_repeat(a.0) || is_repeat(b.0),
            // Where one is the start of the other, its next turn decides.
            Preference::EarliestChoice => match self.made(a.0).zip(self.made(b.0)) {
                Some((Made { packed: mut one, .. }, Made { packed: mut other, .. })) => {
                    is_repeat(a.0)
                        && (self.find_differing_turns(parser, &mut one, &mut other).is_err()
                            || one == other)
                }
                None => true,
            },
        };
        if is_open || parser.clashing_symbols.count() > 0 {
            return Ordering::Equal;
        }
        let item = |(first, split)| PackedNode { cell: 0, symbol: 0, first, split, rest: NO_NODE };
        self.compare(parser, item(a), item(b), false)
    }

    /// `Less` if `a` wins. Both start at one position, and are whole productions of one nonterminal
    /// or else the same rest.
    fn compare(
        &mut self,
        parser: &Parser,
        mut a: PackedNode,
        mut b: PackedNode,
        mut is_whole: bool,
    ) -> Ordering {
        let mut longer_first = Ordering::Equal;
        loop {
            let mut tie = a.cell.cmp(&b.cell);
            let mut shared = u32::MAX;
            if is_whole {
                let [rank_a, rank_b] = [rank_of(parser, a), rank_of(parser, b)];
                if rank_a[1] < FIRST_ALTERNATIVE {
                    if let Err(order) = self.find_differing_turns(parser, &mut a, &mut b) {
                        return order;
                    } else if a.cell != b.cell {
                        return rank_of(parser, a)[0].cmp(&rank_of(parser, b)[0]);
                    }
                    // If no turn differs, one repeat goes on where the other stops.
                    tie = longer_first;
                } else if rank_a[0] != rank_b[0] {
                    return rank_a[0].cmp(&rank_b[0]);
                } else {
                    shared = shared_items(rank_a, rank_b);
                }
            }
            while shared > 0 && a.split == b.split {
                self.work += 1;
                shared -= 1;
                match self.made(a.rest).zip(self.made(b.rest)) {
                    Some((rest_a, rest_b)) => {
                        a = rest_a.packed;
                        b = rest_b.packed;
                    }
                    None => return tie,
                }
            }
            if shared == 0 {
                return tie;
            }
            longer_first = b.split.cmp(&a.split);
            let items = self.made(a.first).zip(self.made(b.first));
            if let Preference::EarliestChoice = parser.preference {
                // An item that is settled is the start of the other, so they are repeats.
                match items {
                    Some((item_a, item_b)) => {
                        a = item_a.packed;
                        b = item_b.packed;
                    }
                    None => return longer_first,
                }
                is_whole = true;
                continue;
            }
            let by_ink = self.ink_end_of(b.first, b.split).cmp(&self.ink_end_of(a.first, a.split));
            match items {
                _ if by_ink != Ordering::Equal => return by_ink,
                None if self.made(a.first).or(self.made(b.first)).is_none() => return longer_first,
                // If the longer holds the other, it is a cycle that has only taken blanks.
                None => return longer_first.reverse(),
                Some((item_a, item_b)) => {
                    if self.leads_to(item_a.packed, b.first, item_b.span)
                        || self.leads_to(item_b.packed, a.first, item_a.span)
                    {
                        return longer_first.reverse();
                    }
                    a = item_a.packed;
                    b = item_b.packed;
                    is_whole = true;
                }
            }
        }
    }

    /// Replaces two ways to make a repeat by their first turns that differ, or says which wins.
    fn find_differing_turns(
        &mut self,
        parser: &Parser,
        a: &mut PackedNode,
        b: &mut PackedNode,
    ) -> Result<(), Ordering> {
        let is_later = |way: &PackedNode| rank_of(parser, *way)[1] == LATER_TURN;
        let turn_start = |way: &PackedNode| Some(way.split).filter(|_| is_later(way));
        loop {
            self.work += 1;
            // A turn that reaches past the settled ones of the other way is the longer.
            match turn_start(a).cmp(&turn_start(b)) {
                Ordering::Equal => break,
                Ordering::Greater => *a = self.made(a.first).ok_or(Ordering::Greater)?.packed,
                Ordering::Less => *b = self.made(b.first).ok_or(Ordering::Less)?.packed,
            }
        }
        for way in [a, b] {
            *way = self.made(way.rest).filter(|_| is_later(way)).map_or(*way, |turn| turn.packed);
        }
        Ok(())
    }

    /// Whether `target`, which covers `span`, is a part of `packed`.
    fn leads_to(&mut self, packed: PackedNode, target: u32, span: (u32, u32)) -> bool {
        self.visited.clear();
        self.walk.clear();
        self.walk.extend_from_slice(&[(packed.first, false), (packed.rest, false)]);
        while let Some((id, _)) = self.walk.pop() {
            self.work += 1;
            if id == target {
                return true;
            }
            let holder = self.made(id).filter(|it| it.span.0 == span.0 && it.span.1 >= span.1);
            if let Some(made) = holder.filter(|_| self.visited.get_or_insert(id, 0, 0).is_none()) {
                self.walk
                    .extend_from_slice(&[(made.packed.first, false), (made.packed.rest, false)]);
            }
        }
        false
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
                Some(&SppfNode::Token { kind, start, end }) => {
                    settled.advance(|mover| {
                        mover.progress.at = start;
                        mover.sight(start);
                        mover.shift(NIL, kind, end)
                    })?;
                    if Optional::TokenSpans.is_kept() {
                        settled.note_token(start..end)?;
                    }
                }
                Some(&SppfNode::Blanks { end }) => {
                    settled.advance(|mover| mover.push(NIL, end, NIL))?
                }
                Some(&SppfNode::Made(Made { packed, .. })) if is_done => {
                    if packed.first == EMPTY {
                        settled.progress.at = packed.split;
                    }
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
                Some(&SppfNode::Made(Made { is_whole, packed, .. })) => {
                    keep_room(&mut self.walk)?;
                    self.walk.extend(Some((id, true)).filter(|_| is_whole));
                    self.walk.extend_from_slice(&[(packed.rest, false), (packed.first, false)]);
                }
            }
        }
        Ok(())
    }
}

fn rank_of(parser: &Parser, packed: PackedNode) -> [u32; 3] {
    let at = 3 * (packed.cell - parser.first_action);
    [parser.ranks.get(at), parser.ranks.get(at + 1), parser.ranks.get(at + 2)]
}

/// How many symbols at the start of two productions of one rank stand for the same items. Those of
/// two alternatives are operators, and share the left operand.
fn shared_items(a: [u32; 3], b: [u32; 3]) -> u32 {
    let differing = a[2] ^ b[2];
    match differing {
        _ if a[1] != b[1] => 1,
        0 => u32::MAX,
        _ => (!a[2] & !differing & (differing - 1)).count_ones(),
    }
}
