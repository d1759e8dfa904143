//! GLR: steps a parser where a text has several parses, until one is left.
//!
//! Parses may lex the text differently, so they are taken in *levels* by position, the
//! earliest first. A reduction goes down the graph of stacks one edge at a time, and waits at the
//! vertices of its own level for edges that come later. So empty rules and cycles need nothing
//! special.

use super::forest::{Forest, PackedNode, SppfNode, EMPTY, NO_NODE};
use super::input::Input;
use super::lexer::{Token, UNTOLD};
use super::settled::{Progress, Settled};
use super::stacks::{Edge, Stacks, Vertex};
use crate::runtime::tables::{keep_room, Cause, ParseAction, Parser, NIL};
use crate::runtime::work::{Seen, Steps, MOST_EDGES, TOO_MANY_EDGES};
use std::cmp::{Ordering, Reverse};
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
pub(super) type Level = (u32, bool);

#[derive(Default)]
pub(super) struct Glr {
    pub stacks: Stacks,
    forest: Forest,
    /// Parses that go on later: the level, the state, the vertex below and the SPPF node between.
    ahead: BinaryHeap<Reverse<(Level, u32, u32, u32)>>,
    pub level: Level,
    /// Where the last token ends that some parse has taken.
    pub ink_end: u32,
    /// The id of the first vertex of this level, and of the one that accepts the text if any.
    first_here: u32,
    pub accepting: Option<u32>,
    /// Whether a gap was tried at this level, and whether the test of one failed.
    pub has_met_gap: bool,
    pub has_failed_gap: bool,
    keeps_forest: bool,
    unchecked: u8,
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

/// What the moves of a level work on.
pub(super) struct Parse<'a> {
    pub parser: &'a Parser,
    pub input: Input<'a>,
    pub settled: &'a Settled,
    pub steps: &'a mut Steps,
}

impl Glr {
    pub fn begin(&mut self, settled: &Settled) {
        let Progress { height, at, ink_end, .. } = settled.progress;
        self.stacks.floor = height as u32 - 1;
        self.stacks.vertices.clear();
        self.stacks.edges.clear();
        self.crossing.clear();
        self.forest.clear();
        self.keeps_forest = settled.keeps_tape;
        self.ahead.clear();
        self.level = (NIL, false);
        self.ink_end = ink_end;
        self.first_here = self.stacks.floor;
        self.accepting = None;
        let level = (at, at > ink_end);
        self.ahead.push(Reverse((level, settled.state(), self.stacks.floor - 1, NO_NODE)));
    }

    /// Makes the first vertices of the next level, if there is one.
    pub fn next_level(
        &mut self,
        parser: &Parser,
        settled: &Settled,
        steps: &mut Steps,
    ) -> Result<bool, Cause> {
        self.forest.choose(parser, steps)?;
        self.mark_alone(parser, settled);
        let level = match self.ahead.peek() {
            Some(next) => next.0 .0,
            None => return Ok(false),
        };
        if std::mem::replace(&mut self.level, level).0 != level.0 {
            self.forest.move_on();
        }
        self.ink_end = if level.1 { self.ink_end } else { level.0 };
        self.first_here = self.stacks.floor + self.stacks.vertices.len() as u32;
        self.has_met_gap = false;
        self.has_failed_gap = false;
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
        self.mark_alone(parser, settled);
        Ok(true)
    }

    fn mark_alone(&mut self, parser: &Parser, settled: &Settled) {
        let Glr { stacks, forest, first_here, keeps_forest, .. } = self;
        stacks.mark_alone(*first_here, settled, &mut |one, other| match *keeps_forest {
            true => forest.compare_stacked(parser, one, other),
            false => Ordering::Less,
        });
    }

    /// The ids and the states of this level's vertices.
    pub fn here(&self) -> impl Iterator<Item = (u32, u32)> + '_ {
        let vertices = &self.stacks.vertices[(self.first_here - self.stacks.floor) as usize..];
        (self.first_here..).zip(vertices.iter().map(|vertex| vertex.state))
    }

    /// The top of the one stack, if the parses have come together since they began.
    pub fn lone_head(&self) -> Option<u32> {
        let first = self.first_here - self.stacks.floor;
        let is_one =
            matches!(self.stacks.vertices[first as usize..], [Vertex { is_alone: true, .. }]);
        let is_all = first > 0 && self.ahead.is_empty() && self.accepting.is_none();
        Some(self.first_here).filter(|_| is_one && is_all)
    }

    pub fn reduce_by_default(&mut self, parse: &mut Parse<'_>) -> Result<(), Cause> {
        let parser = parse.parser;
        let token = Token { terminal: UNTOLD, kind: 0, start: self.level.0, end: NIL };
        self.visit_all(&[token], &|state, _| parser.default_reduction(state), parse)
    }

    /// Makes every move that `tokens` allow. One that ends at `NIL` is not taken.
    pub fn follow(&mut self, tokens: &[Token], parse: &mut Parse<'_>) -> Result<(), Cause> {
        let parser = parse.parser;
        self.visit_all(tokens, &|state, terminal| parser.cell_before(state, terminal), parse)
    }

    /// Follows the cell that each vertex has for each token, also of the vertices that this makes.
    fn visit_all(
        &mut self,
        tokens: &[Token],
        cell_of: &dyn Fn(u32, u32) -> u32,
        parse: &mut Parse<'_>,
    ) -> Result<(), Cause> {
        let mut id = self.first_here;
        while let Some(&Vertex { state, .. }) =
            self.stacks.vertices.get((id - self.stacks.floor) as usize)
        {
            for token in tokens {
                self.cells.clear();
                self.cells.push(cell_of(state, token.terminal));
                while let Some(cell) = self.cells.pop() {
                    self.follow_cell(id, cell, token, parse)?;
                }
            }
            while let Some((popping, edge)) = self.crossing.pop() {
                self.cross(popping, edge, parse)?;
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
        parse: &mut Parse<'_>,
    ) -> Result<(), Cause> {
        parse.steps.spend(1)?;
        let (at, has_skipped) = self.level;
        let Token { kind, start, end, .. } = *token;
        let is_next = start == at || parse.parser.implied_gap.is_some();
        let action = parse.parser.action_of(cell);
        self.has_met_gap |= matches!(action, Some(ParseAction::Gap(..)));
        match action {
            None if cell != 0 && is_next && end != NIL => {
                self.go_on_later((end, false), cell, id, SppfNode::Token { kind, start, end })?
            }
            Some(&ParseAction::Gap(_, next)) if start > at => {
                self.go_on_later((start, true), next, id, SppfNode::Blanks { end: start })?
            }
            Some(&ParseAction::Gap(test, _)) if !has_skipped && !parse.input.allows(test, at) => {
                self.has_failed_gap = true
            }
            Some(&ParseAction::Gap(_, next)) | Some(&ParseAction::Enter(next)) => {
                let node = self.forest.add_node(SppfNode::Blanks { end: at });
                self.link(next, id, node)?;
            }
            Some(&ParseAction::Fork(one, other)) => self.cells.extend_from_slice(&[one, other]),
            Some(ParseAction::Accept) if is_next && end != NIL => self.accepting = Some(id),
            _ => match parse.parser.reduction_of(cell) {
                Some(reduction) if self.followed.get_or_insert(cell, id, 0).is_none() => {
                    let popping = Popping { cell, left: reduction.len, rest: NO_NODE, at };
                    if reduction.len > 0 {
                        return self.pop_from(id, popping);
                    }
                    let popping = Popping { at: if is_next { start } else { at }, ..popping };
                    self.crossing.push((popping, Edge { below: id, node: EMPTY, older: NIL }));
                }
                _ => {}
            },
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

    fn cross(&mut self, popping: Popping, edge: Edge, parse: &mut Parse<'_>) -> Result<(), Cause> {
        parse.steps.spend(1)?;
        let reduction = match parse.parser.reduction_of(popping.cell) {
            Some(reduction) => reduction,
            None => return Ok(()),
        };
        let below = self.stacks.vertex(edge.below, parse.settled);
        let left = popping.left.saturating_sub(1);
        let symbol = reduction.first_symbol + left;
        let mut rest = NO_NODE;
        if self.keeps_forest {
            self.check_size()?;
            let Popping { cell, at: split, .. } = popping;
            let packed = PackedNode { cell, symbol, first: edge.node, split, rest: popping.rest };
            let name = if left == 0 { reduction.default_goto } else { symbol };
            let base = Some(edge.below).filter(|&below| below < self.stacks.floor);
            let span = (below.at, self.level.0);
            rest = self.forest.offer(parse.parser, left == 0, name, base, span, packed);
        }
        if left == 0 {
            return self.link(reduction.goto(parse.parser.grid, below.state), edge.below, rest);
        }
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

    /// Each call comes before a few new vertices, edges and nodes, so not every one need look.
    #[inline(always)]
    fn check_size(&mut self) -> Result<(), Cause> {
        self.unchecked = (self.unchecked + 1) % 16;
        if self.unchecked == 0 {
            self.make_room()
        } else {
            Ok(())
        }
    }

    #[inline(never)]
    fn make_room(&mut self) -> Result<(), Cause> {
        if self.stacks.edges.len().max(self.forest.checked_size()?) > MOST_EDGES {
            return Err(TOO_MANY_EDGES);
        }
        keep_room(&mut self.stacks.vertices).and(keep_room(&mut self.stacks.edges))
    }

    /// Makes the moves of the one stack that leads to `top` on the settled stack.
    pub fn write_down(
        &mut self,
        mut top: u32,
        parser: &Parser,
        settled: &mut Settled,
        steps: &mut Steps,
    ) -> Result<(), Cause> {
        let mut path = std::mem::take(&mut self.cells);
        path.clear();
        while let Some(index) = top.checked_sub(self.stacks.floor) {
            keep_room(&mut path)?;
            path.push(index);
            top = self.stacks.edges[self.stacks.vertices[index as usize].edge as usize].below;
        }
        let mut from = self.stacks.vertex(top, settled).at;
        for &index in path.iter().rev() {
            let Vertex { state, edge, at, .. } = self.stacks.vertices[index as usize];
            let node = self.stacks.edges[edge as usize].node;
            top += 1;
            if self.keeps_forest {
                self.forest.replay(node, parser, settled, steps)?;
            } else {
                let from = std::mem::replace(&mut from, at);
                settled.put_at(top as usize, from..at, self.level.1)?;
            }
            settled.stack[top as usize].state = state;
        }
        self.cells = path;
        Ok(())
    }
}
