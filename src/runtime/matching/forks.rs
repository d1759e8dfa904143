//! Steps the pushdown automaton where a text has several heads.
//!
//! Their stacks share a graph, as in GLR. Frames that one action pushes at one position are one
//! node with many parents, so a position adds a bounded number of nodes and the worst case is
//! cubic. As soon as one head is left, it goes on at table speed with a plain stack, whose
//! floor is its node.

use super::gss::{Gss, Mark, Steps};
use super::seen::Seen;
use crate::runtime::tables::{keep_room, make_room, Action, Cause, Pushdown, NIL};

/// Nodes that no head uses are dropped once there are this many more than twice the rest.
const SPARE_NODES: u32 = 1 << 12;

/// In written heads, these come before a node's number of parents and before the place where
/// a node was written already. No frame has such a number.
const BRANCHES: u32 = NIL - 1;
const AS_BEFORE: u32 = NIL - 2;

pub struct Forks {
    /// Each node has a frame, and edges that are the nodes under it.
    nodes: Gss<u32, u32>,
    collect_at: u32,
    /// The state and the node of each head.
    heads: Vec<(u32, u32)>,
    /// Cells that are yet to be followed at this position, each with its node.
    pending: Vec<(u32, u32)>,
    seen: Seen,
    steps: Steps,
}

impl Forks {
    pub fn new() -> Self {
        Forks {
            nodes: Gss::new(),
            collect_at: 0,
            heads: Vec::new(),
            pending: Vec::new(),
            seen: Seen::default(),
            steps: Steps::new(),
        }
    }

    pub fn begin_at(&mut self, start: u32) {
        self.nodes.rewind(Mark::default());
        self.collect_at = SPARE_NODES;
        self.heads.clear();
        self.pending.clear();
        self.heads.push((start, NIL));
        self.steps = Steps::new();
    }

    /// Returns whether any head is left. `stack` is empty unless just one is.
    pub(super) fn read_bytes(
        &mut self,
        pushdown: &Pushdown,
        mut bytes: &[u8],
        stack: &mut Vec<u32>,
    ) -> Result<bool, Cause> {
        self.steps.earn(bytes.len());
        while !bytes.is_empty() && !self.heads.is_empty() {
            if let [(state, floor)] = self.heads[..] {
                let (taken, cell) = pushdown.advance(state, bytes, stack)?;
                bytes = &bytes[taken..];
                if bytes.is_empty() {
                    self.heads[0].0 = cell;
                    break;
                }
                if let Some(lower) = self.pop_floor(pushdown, cell, floor) {
                    self.heads[0] = lower;
                    continue;
                }
                self.heads.clear();
                if cell == 0 {
                    break;
                }
                let node = self.lift(stack, floor)?;
                self.pending.push((cell, node));
            } else if let Some(taken) = self.read_side_by_side(pushdown, bytes) {
                bytes = &bytes[taken..];
                continue;
            }
            self.read_column(pushdown, pushdown.table.column(bytes[0]))?;
            bytes = &bytes[1..];
        }
        Ok(!self.heads.is_empty())
    }

    /// The cell and the floor of a lone head after `cell`, if that pops its floor and it stays
    /// alone.
    fn pop_floor(&mut self, pushdown: &Pushdown, cell: u32, floor: u32) -> Option<(u32, u32)> {
        match pushdown.action(cell) {
            Some(&Action::Pop(offset)) if floor != NIL => {
                let frame = *self.nodes.note(floor);
                let mut parents = self.nodes.callers_of(floor);
                let parent = parents.next().filter(|_| parents.next().is_none())?;
                Some((pushdown.gotos.get(offset + frame), parent))
            }
            _ => None,
        }
    }

    /// Most forks leave two heads of one word, which need no stack until one of them ends.
    /// Returns how many bytes that is so for, if any.
    fn read_side_by_side(&mut self, pushdown: &Pushdown, bytes: &[u8]) -> Option<usize> {
        let (mut one, mut other, mut taken) = match self.heads[..] {
            [one, other] => (one, other, 0),
            _ => return None,
        };
        for &byte in bytes {
            let table = &pushdown.table;
            let column = pushdown.table.column(byte);
            let cells = (table.at_column(one.0, column), table.at_column(other.0, column));
            if cells.0.max(cells.1) >= pushdown.first_action {
                break;
            }
            one.0 = cells.0;
            other.0 = cells.1;
            taken += 1;
            if one.0 == 0 || other.0 == 0 || one == other {
                break;
            }
        }
        self.heads.clear();
        self.heads.extend(Some(one).filter(|_| one.0 != 0));
        self.heads.extend(Some(other).filter(|_| other.0 != 0 && other != one));
        Some(taken).filter(|&taken| taken > 0)
    }

    pub(super) fn read_end(
        &mut self,
        pushdown: &Pushdown,
        stack: &mut Vec<u32>,
    ) -> Result<bool, Cause> {
        if let [(state, floor)] = self.heads[..] {
            self.heads[0] = (state, self.lift(stack, floor)?);
        }
        self.read_column(pushdown, pushdown.table.end)
    }

    /// Appends each head's state and its frames from the top down. It makes no difference
    /// which of them are on the plain stack, nor what numbers the nodes have.
    pub(super) fn write_heads(&mut self, stack: &[u32], out: &mut Vec<u32>) -> Result<(), Cause> {
        let start = out.len();
        let mut unwritten = Vec::new();
        let mut is_one_path = self.heads.len() == 1;
        self.seen.clear();
        for &(state, top) in &self.heads {
            make_room(out, 1 + stack.len())?;
            out.push(state);
            out.extend(stack.iter().rev());
            unwritten.push(top);
            while let Some(node) = unwritten.pop() {
                make_room(out, 3)?;
                // Until a lone head branches, no node can come twice.
                is_one_path &= unwritten.is_empty();
                let place = (out.len() - start) as u32;
                let known = if node != NIL && !is_one_path {
                    self.seen.get_or_insert(node, 0, place)
                } else {
                    None
                };
                match known {
                    Some(place) => out.extend_from_slice(&[AS_BEFORE, place]),
                    None if node == NIL => out.push(NIL),
                    None => {
                        let others = unwritten.len();
                        unwritten.extend(self.nodes.callers_of(node));
                        if unwritten.len() != others + 1 {
                            out.extend_from_slice(&[BRANCHES, (unwritten.len() - others) as u32]);
                        }
                        out.push(*self.nodes.note(node));
                    }
                }
            }
        }
        Ok(())
    }

    /// Moves the plain stack into the graph, and returns the node of its top.
    fn lift(&mut self, stack: &mut Vec<u32>, mut node: u32) -> Result<u32, Cause> {
        for frame in stack.drain(..) {
            self.nodes.check_room()?;
            let parent = std::mem::replace(&mut node, self.nodes.add_frame(frame));
            self.nodes.add_edge(node, parent);
        }
        Ok(node)
    }

    /// Moves every head over one byte or the end, and returns whether one accepts the text.
    fn read_column(&mut self, pushdown: &Pushdown, column: u32) -> Result<bool, Cause> {
        let table = &pushdown.table;
        self.pending.extend(
            self.heads.drain(..).map(|(state, node)| (table.at_column(state, column), node)),
        );
        self.seen.clear();
        let now = self.nodes.next_position();
        let mut accepted = false;
        while let Some((cell, node)) = self.pending.pop() {
            self.steps.spend(1)?;
            if cell == 0 || self.seen.get_or_insert(cell, node, 0).is_some() {
                continue;
            }
            self.nodes.check_room()?;
            keep_room(&mut self.pending)?;
            match pushdown.action(cell) {
                None => self.heads.push((cell, node)),
                Some(&Action::Push(frames, next)) => {
                    let top = self.push_frames(cell, frames, node);
                    self.pending.extend(top.map(|top| (next, top)));
                }
                Some(&Action::Pop(offset)) if node != NIL => {
                    let resume = pushdown.gotos.get(offset + *self.nodes.note(node));
                    let cell = if resume < pushdown.first_action {
                        table.at_column(resume, column)
                    } else {
                        resume
                    };
                    self.pending.extend(self.nodes.callers_of(node).map(|parent| (cell, parent)));
                }
                Some(&Action::Fork(taking, returning)) => {
                    self.pending.extend_from_slice(&[(taking, node), (returning, node)])
                }
                Some(action) => accepted |= matches!(action, Action::Accept),
            }
        }
        if now.frames > self.collect_at {
            self.collect()?;
        }
        Ok(accepted)
    }

    /// The node of the last frame, unless this joins a head that has it already.
    fn push_frames(&mut self, action: u32, frames: &[u32], mut node: u32) -> Option<u32> {
        for (index, &frame) in frames.iter().enumerate() {
            let (pushed, is_new) = self.nodes.frame_for(action, index as u32, frame);
            self.nodes.add_edge(pushed, node);
            node = Some(pushed).filter(|_| is_new)?;
        }
        Some(node)
    }

    /// Copies the nodes that some head uses. A node's parents are older than it.
    #[cold]
    fn collect(&mut self) -> Result<(), Cause> {
        let mut old = std::mem::replace(&mut self.nodes, Gss::new());
        let mut new_ids = vec![NIL; old.next_position().frames as usize];
        let mark = |new_ids: &mut [u32], node: u32| {
            new_ids.get_mut(node as usize).map_or((), |id| *id = 0)
        };
        self.heads.iter().for_each(|head| mark(&mut new_ids, head.1));
        for node in (0..new_ids.len()).rev() {
            if new_ids[node] != NIL {
                old.callers_of(node as u32).for_each(|parent| mark(&mut new_ids, parent));
            }
        }
        let new_id = |new_ids: &[u32], node: u32| new_ids.get(node as usize).map_or(NIL, |&id| id);
        for node in 0..new_ids.len() {
            if new_ids[node] != NIL {
                self.nodes.check_room()?;
                new_ids[node] = self.nodes.add_frame(*old.note(node as u32));
                for parent in old.callers_of(node as u32) {
                    self.nodes.add_edge(new_ids[node], new_id(&new_ids, parent));
                }
            }
        }
        self.heads.iter_mut().for_each(|head| head.1 = new_id(&new_ids, head.1));
        self.collect_at = 2 * self.nodes.next_position().frames + SPARE_NODES;
        Ok(())
    }
}
