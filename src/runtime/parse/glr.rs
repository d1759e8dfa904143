//! Steps a parser where a text has several readings, until one is left.
//!
//! Readings may cut the text into different tokens, so they are taken in *tiers* by position, the
//! earliest first. A reduction goes down the graph of stacks one edge at a time, and waits at the
//! vertices of its own tier for edges that come later. So empty rules and circles need nothing
//! special.

use super::forest::{Branch, Forest, Way, NO_BRANCH};
use super::scanner::{Lexed, Scanner, UNTOLD};
use super::settled::{Progress, Settled};
use super::stacks::{Edge, Stacks, Vertex};
use crate::format::{AT_ONCE, MAY_SKIP};
use crate::runtime::matching::{Seen, Steps, MOST_WAITERS, TOO_MANY_WAITERS};
use crate::runtime::tables::{keep_room, Act, Cause, Lookup, Parser, Reduction, NIL};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// What is left of a text's readings when a stepper hands over.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Left {
    Readings,
    Nothing,
    /// The whole text has been derived.
    Derivation,
}

/// A reduction that has so many signs left to pop, and has made `rest` of the others.
#[derive(Clone, Copy)]
struct Popping {
    cell: u32,
    left: u32,
    rest: u32,
    /// Where it has got to.
    at: u32,
}

/// A position, and whether a gap has just taken something.
type Tier = (u32, bool);

#[derive(Default)]
pub(super) struct Rivals {
    stacks: Stacks,
    forest: Forest,
    /// Readings that go on later: the tier, the state, the vertex below and the branch between.
    ahead: BinaryHeap<Reverse<(Tier, u32, u32, u32)>>,
    tier: Tier,
    /// The id of the first vertex of this tier, and of the one that accepts the text if any.
    first_here: u32,
    accepting: Option<u32>,
    by_state: Seen,
    linked: Seen,
    /// The cells that were followed from each vertex, and the signs that reductions got to there.
    followed: Seen,
    reached: Seen,
    /// Each with the one that came to its vertex before it.
    waiting: Vec<(Popping, u32)>,
    /// Reductions, each with an edge to go down.
    crossing: Vec<(Popping, Edge)>,
    cells: Vec<u32>,
}

/// What one stretch of rivalry works on.
struct Contest<'a> {
    parser: &'a Parser,
    text: &'a [u8],
    settled: &'a mut Settled,
    steps: &'a mut Steps,
}

impl Rivals {
    /// Goes on from `settled`, and leaves there the one reading that is left.
    pub fn settle(
        &mut self,
        parser: &Parser,
        text: &[u8],
        settled: &mut Settled,
        scanner: &mut Scanner,
        steps: &mut Steps,
    ) -> Result<Left, Cause> {
        let contest = &mut Contest { parser, text, settled, steps };
        self.start_contest(contest.settled);
        while self.next_tier(contest.settled)? {
            let is_first = self.first_here == self.stacks.floor;
            if !is_first && self.ahead.is_empty() && self.accepting.is_none() {
                if let [Vertex { is_alone: true, .. }] = self.here() {
                    return self.write_down(self.first_here, contest).map(|()| Left::Readings);
                }
            }
            self.work_through(scanner, contest)?;
        }
        match self.accepting {
            Some(vertex) => self.write_down(vertex, contest).map(|()| Left::Derivation),
            None => Ok(Left::Nothing),
        }
    }

    fn start_contest(&mut self, settled: &Settled) {
        let Progress { height, at, ink_end, .. } = settled.progress;
        self.stacks.floor = height as u32 - 1;
        self.stacks.vertices.clear();
        self.stacks.edges.clear();
        self.crossing.clear();
        self.forest.branches.clear();
        self.ahead.clear();
        self.tier = (NIL, false);
        self.first_here = self.stacks.floor;
        self.accepting = None;
        self.ahead.push(Reverse((
            (at, at > ink_end),
            settled.state(),
            self.stacks.floor - 1,
            NO_BRANCH,
        )));
    }

    /// Makes the first vertices of the next tier, if there is one.
    fn next_tier(&mut self, settled: &Settled) -> Result<bool, Cause> {
        self.stacks.mark_alone(self.first_here, settled);
        let tier = match self.ahead.peek() {
            Some(next) => next.0 .0,
            None => return Ok(false),
        };
        if std::mem::replace(&mut self.tier, tier).0 != tier.0 {
            self.forest.move_on();
        }
        self.first_here = self.stacks.floor + self.stacks.vertices.len() as u32;
        self.waiting.clear();
        for seen in [&mut self.by_state, &mut self.linked, &mut self.followed, &mut self.reached] {
            seen.clear();
        }
        while let Some(&Reverse((_, state, below, branch))) =
            self.ahead.peek().filter(|next| next.0 .0 == tier)
        {
            self.ahead.pop();
            self.link(state, below, branch)?;
        }
        self.stacks.mark_alone(self.first_here, settled);
        Ok(true)
    }

    fn here(&self) -> &[Vertex] {
        &self.stacks.vertices[(self.first_here - self.stacks.floor) as usize..]
    }

    /// Makes every move of this tier. Those that need no token go first, as they narrow down the tokens.
    fn work_through(
        &mut self,
        scanner: &mut Scanner,
        contest: &mut Contest<'_>,
    ) -> Result<(), Cause> {
        let parser = contest.parser;
        self.visit_all(&[UNTOLD], |state, _| parser.grid.cell(state, AT_ONCE), contest)?;
        let undecided = || {
            self.here()
                .iter()
                .map(|vertex| vertex.state)
                .filter(|&state| parser.grid.cell(state, AT_ONCE) == 0)
        };
        let may_skip =
            !self.tier.1 && undecided().any(|state| parser.grid.cell(state, MAY_SKIP) != 0);
        let is_wanted =
            |terminal| undecided().any(|state| parser.cell_before(state, terminal) != 0);
        scanner.find_all(
            &parser.lexer,
            contest.text,
            self.tier.0 as usize,
            may_skip,
            is_wanted,
            contest.steps,
        )?;
        self.visit_all(
            &scanner.found,
            |state, terminal| parser.cell_before(state, terminal),
            contest,
        )
    }

    /// Follows the cell that each vertex has for each token, also of the vertices that this makes.
    fn visit_all(
        &mut self,
        tokens: &[Lexed],
        cell_of: impl Fn(u32, u32) -> u32,
        contest: &mut Contest<'_>,
    ) -> Result<(), Cause> {
        let mut id = self.first_here;
        while let Some(&Vertex { state, .. }) =
            self.stacks.vertices.get((id - self.stacks.floor) as usize)
        {
            for token in tokens {
                self.cells.clear();
                self.cells.push(cell_of(state, token.terminal));
                while let Some(cell) = self.cells.pop() {
                    self.follow_cell(id, cell, token, contest)?;
                }
            }
            while let Some((popping, edge)) = self.crossing.pop() {
                self.cross(popping, edge, contest)?;
            }
            id += 1;
        }
        Ok(())
    }

    fn follow_cell(
        &mut self,
        id: u32,
        cell: u32,
        token: &Lexed,
        contest: &mut Contest<'_>,
    ) -> Result<(), Cause> {
        contest.steps.spend(1)?;
        let (at, has_skipped) = self.tier;
        match contest.parser.act_of(cell) {
            None if cell != 0 && token.cut.start == at => self.go_on_later(
                (token.cut.end, false),
                cell,
                id,
                Branch::Token { kind: token.kind, end: token.cut.end },
            )?,
            Some(&Act::Gap(_, next)) if token.cut.start > at => self.go_on_later(
                (token.cut.start, true),
                next,
                id,
                Branch::Blanks { end: token.cut.start },
            )?,
            Some(&Act::Gap(test, _))
                if !has_skipped && !test.passes_at(contest.text, at as usize) => {}
            Some(&Act::Gap(_, next)) | Some(&Act::Enter(next)) => {
                let branch = self.forest.grow_branch(Branch::Blanks { end: at });
                self.link(next, id, branch)?;
            }
            Some(&Act::Fork(one, other)) => self.cells.extend_from_slice(&[one, other]),
            Some(Act::Accept) if token.cut.start == at => self.accepting = Some(id),
            Some(Act::Reduce(reduction) | Act::Wrap(reduction) | Act::Copy(reduction, _)) => {
                if self.followed.get_or_insert(cell, id, 0).is_none() {
                    let popping = Popping { cell, left: reduction.len, rest: NO_BRANCH, at };
                    match reduction.len {
                        0 => self
                            .crossing
                            .push((popping, Edge { below: id, branch: NO_BRANCH, older: NIL })),
                        _ => self.pop_from(id, popping)?,
                    }
                }
            }
            None | Some(Act::Accept) => {}
        }
        Ok(())
    }

    fn go_on_later(
        &mut self,
        tier: Tier,
        state: u32,
        below: u32,
        branch: Branch,
    ) -> Result<(), Cause> {
        self.check_size()?;
        self.ahead.push(Reverse((tier, state, below, self.forest.grow_branch(branch))));
        Ok(())
    }

    /// Sends `popping` down every edge that the vertex has or will get.
    fn pop_from(&mut self, id: u32, popping: Popping) -> Result<(), Cause> {
        let vertex = match id.checked_sub(self.stacks.floor) {
            Some(index) => &mut self.stacks.vertices[index as usize],
            None => {
                self.crossing
                    .push((popping, Edge { below: id - 1, branch: NO_BRANCH, older: NIL }));
                return Ok(());
            }
        };
        if id >= self.first_here {
            keep_room(&mut self.waiting)?;
            let older = std::mem::replace(&mut vertex.waiting, self.waiting.len() as u32);
            self.waiting.push((popping, older));
        }
        let mut next = vertex.edge;
        while let Some(&edge) = self.stacks.edges.get(next as usize) {
            keep_room(&mut self.crossing)?;
            self.crossing.push((popping, edge));
            next = edge.older;
        }
        Ok(())
    }

    fn cross(
        &mut self,
        popping: Popping,
        edge: Edge,
        contest: &mut Contest<'_>,
    ) -> Result<(), Cause> {
        contest.steps.spend(1)?;
        let reduction: &Reduction = match contest.parser.act_of(popping.cell) {
            Some(Act::Reduce(reduction) | Act::Wrap(reduction) | Act::Copy(reduction, _)) => {
                reduction
            }
            _ => return Ok(()),
        };
        let below = self.stacks.vertex(edge.below, contest.settled);
        let span = (below.at, self.tier.0);
        let left = popping.left.saturating_sub(1);
        let base = Some(edge.below).filter(|&below| below < self.stacks.floor);
        let way =
            Way { cell: popping.cell, first: edge.branch, split: popping.at, rest: popping.rest };
        if left == 0 {
            let branch =
                self.forest.offer(true, reduction.usual, base, span, way, contest.steps)?;
            return self.link(reduction.goto(contest.parser.grid, below.state), edge.below, branch);
        }
        let sign = reduction.first_sign + left;
        let rest = self.forest.offer(false, sign, base, span, way, contest.steps)?;
        match self.reached.get_or_insert(sign, edge.below, 0) {
            Some(_) => Ok(()),
            None => self.check_size().and_then(|()| {
                self.pop_from(edge.below, Popping { left, rest, at: below.at, ..popping })
            }),
        }
    }

    /// Puts this tier's vertex for `state` on top of `below`.
    fn link(&mut self, state: u32, below: u32, branch: u32) -> Result<(), Cause> {
        if self.linked.get_or_insert(state, below, 0).is_some() {
            return Ok(());
        }
        self.check_size()?;
        let fresh = self.stacks.vertices.len() as u32;
        let index = self.by_state.get_or_insert(state, 0, fresh).unwrap_or(fresh);
        if index == fresh {
            self.stacks.vertices.push(Vertex {
                state,
                at: self.tier.0,
                edge: NIL,
                waiting: NIL,
                is_alone: false,
            });
        }
        let vertex = &mut self.stacks.vertices[index as usize];
        let edge = Edge {
            below,
            branch,
            older: std::mem::replace(&mut vertex.edge, self.stacks.edges.len() as u32),
        };
        self.stacks.edges.push(edge);
        let mut next = vertex.waiting;
        while let Some(&(popping, older)) = self.waiting.get(next as usize) {
            self.crossing.push((popping, edge));
            next = older;
        }
        Ok(())
    }

    #[inline]
    fn check_size(&mut self) -> Result<(), Cause> {
        if self.stacks.edges.len().max(self.forest.branches.len()) > MOST_WAITERS {
            return Err(TOO_MANY_WAITERS);
        }
        keep_room(&mut self.stacks.vertices)
            .and(keep_room(&mut self.stacks.edges))
            .and(keep_room(&mut self.forest.branches))
    }

    /// Makes the moves of the one stack that leads to `top` on the settled stack.
    fn write_down(&mut self, mut top: u32, contest: &mut Contest<'_>) -> Result<(), Cause> {
        let mut path = std::mem::take(&mut self.cells);
        path.clear();
        while let Some(index) = top.checked_sub(self.stacks.floor) {
            keep_room(&mut path)?;
            path.push(index);
            top = self.stacks.edges[self.stacks.vertices[index as usize].edge as usize].below;
        }
        for &index in path.iter().rev() {
            let Vertex { state, edge, .. } = self.stacks.vertices[index as usize];
            self.forest.replay(
                self.stacks.edges[edge as usize].branch,
                contest.parser,
                contest.settled,
                contest.steps,
            )?;
            top += 1;
            contest.settled.stack[top as usize].state = state;
        }
        self.cells = path;
        Ok(())
    }
}
