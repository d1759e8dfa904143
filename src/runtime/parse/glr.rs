//! GLR: steps a parser where a text has several parses, until one is left.
//!
//! Parses may lex the text differently, so they are taken in *levels* by position, the
//! earliest first. A reduction goes down the graph of stacks one edge at a time, and waits at the
//! vertices of its own level for edges that come later. So empty rules and cycles need nothing
//! special.

use super::forest::{Forest, PackedNode, SppfNode, NO_NODE};
use super::scanner::{Scanner, Token, UNTOLD};
use super::settled::{Progress, Settled};
use super::stacks::{Edge, Stacks, Vertex};
use crate::format::{DEFAULT_REDUCTION, MAY_SKIP};
use crate::runtime::matching::{Seen, Steps, MOST_EDGES, TOO_MANY_EDGES};
use crate::runtime::tables::{keep_room, Cause, Lookup, ParseAction, Parser, Reduction, NIL};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// What is left of a text's parses when a stepper hands over.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Left {
    Several,
    Nothing,
    /// The whole text has been derived.
    Derivation,
}

/// A reduction that has so many symbols left to pop, and has made `rest` of the others.
#[derive(Clone, Copy)]
struct Popping {
    cell: u32,
    left: u32,
    rest: u32,
    /// Where it has got to.
    at: u32,
}

/// A position, and whether a gap has just taken something.
type Level = (u32, bool);

#[derive(Default)]
pub(super) struct Glr {
    stacks: Stacks,
    forest: Forest,
    /// Parses that go on later: the level, the state, the vertex below and the SPPF node between.
    ahead: BinaryHeap<Reverse<(Level, u32, u32, u32)>>,
    level: Level,
    /// The id of the first vertex of this level, and of the one that accepts the text if any.
    first_here: u32,
    accepting: Option<u32>,
    by_state: Seen,
    linked: Seen,
    /// The cells that were followed from each vertex, and the symbols that reductions got to there.
    followed: Seen,
    reached: Seen,
    /// Each with the one that came to its vertex before it.
    waiting: Vec<(Popping, u32)>,
    /// Reductions, each with an edge to go down.
    crossing: Vec<(Popping, Edge)>,
    cells: Vec<u32>,
}

/// What one run of the GLR parser works on.
struct Run<'a> {
    parser: &'a Parser,
    text: &'a [u8],
    settled: &'a mut Settled,
    steps: &'a mut Steps,
}

impl Glr {
    /// Goes on from `settled`, and leaves there the one parse that is left.
    pub fn settle(
        &mut self,
        parser: &Parser,
        text: &[u8],
        settled: &mut Settled,
        scanner: &mut Scanner,
        steps: &mut Steps,
    ) -> Result<Left, Cause> {
        let run = &mut Run { parser, text, settled, steps };
        self.begin(run.settled);
        while self.next_level(run.settled)? {
            let is_first = self.first_here == self.stacks.floor;
            if !is_first && self.ahead.is_empty() && self.accepting.is_none() {
                if let [Vertex { is_alone: true, .. }] = self.here() {
                    return self.write_down(self.first_here, run).map(|()| Left::Several);
                }
            }
            self.work_through(scanner, run)?;
        }
        match self.accepting {
            Some(vertex) => self.write_down(vertex, run).map(|()| Left::Derivation),
            None => Ok(Left::Nothing),
        }
    }

    fn begin(&mut self, settled: &Settled) {
        let Progress { height, at, ink_end, .. } = settled.progress;
        self.stacks.floor = height as u32 - 1;
        self.stacks.vertices.clear();
        self.stacks.edges.clear();
        self.crossing.clear();
        self.forest.nodes.clear();
        self.ahead.clear();
        self.level = (NIL, false);
        self.first_here = self.stacks.floor;
        self.accepting = None;
        self.ahead.push(Reverse((
            (at, at > ink_end),
            settled.state(),
            self.stacks.floor - 1,
            NO_NODE,
        )));
    }

    /// Makes the first vertices of the next level, if there is one.
    fn next_level(&mut self, settled: &Settled) -> Result<bool, Cause> {
        self.stacks.mark_alone(self.first_here, settled);
        let level = match self.ahead.peek() {
            Some(next) => next.0 .0,
            None => return Ok(false),
        };
        if std::mem::replace(&mut self.level, level).0 != level.0 {
            self.forest.move_on();
        }
        self.first_here = self.stacks.floor + self.stacks.vertices.len() as u32;
        self.waiting.clear();
        for seen in [&mut self.by_state, &mut self.linked, &mut self.followed, &mut self.reached] {
            seen.clear();
        }
        while let Some(&Reverse((_, state, below, node))) =
            self.ahead.peek().filter(|next| next.0 .0 == level)
        {
            self.ahead.pop();
            self.link(state, below, node)?;
        }
        self.stacks.mark_alone(self.first_here, settled);
        Ok(true)
    }

    fn here(&self) -> &[Vertex] {
        &self.stacks.vertices[(self.first_here - self.stacks.floor) as usize..]
    }

    /// Makes every move of this level. Those that need no token go first, as they narrow down the
    /// tokens.
    fn work_through(&mut self, scanner: &mut Scanner, run: &mut Run<'_>) -> Result<(), Cause> {
        let parser = run.parser;
        self.visit_all(&[UNTOLD], |state, _| parser.grid.cell(state, DEFAULT_REDUCTION), run)?;
        let undecided = || {
            self.here()
                .iter()
                .map(|vertex| vertex.state)
                .filter(|&state| parser.grid.cell(state, DEFAULT_REDUCTION) == 0)
        };
        let may_skip =
            !self.level.1 && undecided().any(|state| parser.grid.cell(state, MAY_SKIP) != 0);
        let is_wanted =
            |terminal| undecided().any(|state| parser.cell_before(state, terminal) != 0);
        scanner.find_all(
            &parser.lexer,
            run.text,
            self.level.0 as usize,
            may_skip,
            is_wanted,
            run.steps,
        )?;
        self.visit_all(&scanner.found, |state, terminal| parser.cell_before(state, terminal), run)
    }

    /// Follows the cell that each vertex has for each token, also of the vertices that this makes.
    fn visit_all(
        &mut self,
        tokens: &[Token],
        cell_of: impl Fn(u32, u32) -> u32,
        run: &mut Run<'_>,
    ) -> Result<(), Cause> {
        let mut id = self.first_here;
        while let Some(&Vertex { state, .. }) =
            self.stacks.vertices.get((id - self.stacks.floor) as usize)
        {
            for token in tokens {
                self.cells.clear();
                self.cells.push(cell_of(state, token.terminal));
                while let Some(cell) = self.cells.pop() {
                    self.follow_cell(id, cell, token, run)?;
                }
            }
            while let Some((popping, edge)) = self.crossing.pop() {
                self.cross(popping, edge, run)?;
            }
            id += 1;
        }
        Ok(())
    }

    fn follow_cell(
        &mut self,
        id: u32,
        cell: u32,
        token: &Token,
        run: &mut Run<'_>,
    ) -> Result<(), Cause> {
        run.steps.spend(1)?;
        let (at, has_skipped) = self.level;
        match run.parser.action_of(cell) {
            None if cell != 0 && token.raw.start == at => self.go_on_later(
                (token.raw.end, false),
                cell,
                id,
                SppfNode::Token { kind: token.kind, end: token.raw.end },
            )?,
            Some(&ParseAction::Gap(_, next)) if token.raw.start > at => self.go_on_later(
                (token.raw.start, true),
                next,
                id,
                SppfNode::Blanks { end: token.raw.start },
            )?,
            Some(&ParseAction::Gap(test, _))
                if !has_skipped && !test.passes_at(run.text, at as usize) => {}
            Some(&ParseAction::Gap(_, next)) | Some(&ParseAction::Enter(next)) => {
                let node = self.forest.add_node(SppfNode::Blanks { end: at });
                self.link(next, id, node)?;
            }
            Some(&ParseAction::Fork(one, other)) => self.cells.extend_from_slice(&[one, other]),
            Some(ParseAction::Accept) if token.raw.start == at => self.accepting = Some(id),
            Some(
                ParseAction::Reduce(reduction)
                | ParseAction::UnitReduce(reduction)
                | ParseAction::Copy(reduction, _),
            ) => {
                if self.followed.get_or_insert(cell, id, 0).is_none() {
                    let popping = Popping { cell, left: reduction.len, rest: NO_NODE, at };
                    match reduction.len {
                        0 => self
                            .crossing
                            .push((popping, Edge { below: id, node: NO_NODE, older: NIL })),
                        _ => self.pop_from(id, popping)?,
                    }
                }
            }
            None | Some(ParseAction::Accept) => {}
        }
        Ok(())
    }

    fn go_on_later(
        &mut self,
        level: Level,
        state: u32,
        below: u32,
        node: SppfNode,
    ) -> Result<(), Cause> {
        self.check_size()?;
        self.ahead.push(Reverse((level, state, below, self.forest.add_node(node))));
        Ok(())
    }

    /// Sends `popping` down every edge that the vertex has or will get.
    fn pop_from(&mut self, id: u32, popping: Popping) -> Result<(), Cause> {
        let vertex = match id.checked_sub(self.stacks.floor) {
            Some(index) => &mut self.stacks.vertices[index as usize],
            None => {
                self.crossing.push((popping, Edge { below: id - 1, node: NO_NODE, older: NIL }));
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

    fn cross(&mut self, popping: Popping, edge: Edge, run: &mut Run<'_>) -> Result<(), Cause> {
        run.steps.spend(1)?;
        let reduction: &Reduction = match run.parser.action_of(popping.cell) {
            Some(
                ParseAction::Reduce(reduction)
                | ParseAction::UnitReduce(reduction)
                | ParseAction::Copy(reduction, _),
            ) => reduction,
            _ => return Ok(()),
        };
        let below = self.stacks.vertex(edge.below, run.settled);
        let span = (below.at, self.level.0);
        let left = popping.left.saturating_sub(1);
        let base = Some(edge.below).filter(|&below| below < self.stacks.floor);
        let packed = PackedNode {
            cell: popping.cell,
            first: edge.node,
            split: popping.at,
            rest: popping.rest,
        };
        if left == 0 {
            let node =
                self.forest.offer(true, reduction.default_goto, base, span, packed, run.steps)?;
            return self.link(reduction.goto(run.parser.grid, below.state), edge.below, node);
        }
        let symbol = reduction.first_symbol + left;
        let rest = self.forest.offer(false, symbol, base, span, packed, run.steps)?;
        match self.reached.get_or_insert(symbol, edge.below, 0) {
            Some(_) => Ok(()),
            None => self.check_size().and_then(|()| {
                self.pop_from(edge.below, Popping { left, rest, at: below.at, ..popping })
            }),
        }
    }

    /// Puts this level's vertex for `state` on top of `below`.
    fn link(&mut self, state: u32, below: u32, node: u32) -> Result<(), Cause> {
        if self.linked.get_or_insert(state, below, 0).is_some() {
            return Ok(());
        }
        self.check_size()?;
        let fresh = self.stacks.vertices.len() as u32;
        let index = self.by_state.get_or_insert(state, 0, fresh).unwrap_or(fresh);
        if index == fresh {
            self.stacks.vertices.push(Vertex {
                state,
                at: self.level.0,
                edge: NIL,
                waiting: NIL,
                is_alone: false,
            });
        }
        let vertex = &mut self.stacks.vertices[index as usize];
        let edge = Edge {
            below,
            node,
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
        if self.stacks.edges.len().max(self.forest.nodes.len()) > MOST_EDGES {
            return Err(TOO_MANY_EDGES);
        }
        keep_room(&mut self.stacks.vertices)
            .and(keep_room(&mut self.stacks.edges))
            .and(keep_room(&mut self.forest.nodes))
    }

    /// Makes the moves of the one stack that leads to `top` on the settled stack.
    fn write_down(&mut self, mut top: u32, run: &mut Run<'_>) -> Result<(), Cause> {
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
                self.stacks.edges[edge as usize].node,
                run.parser,
                run.settled,
                run.steps,
            )?;
            top += 1;
            run.settled.stack[top as usize].state = state;
        }
        self.cells = path;
        Ok(())
    }
}
