//! Steps the pushdown automaton where it has forked, so that a text has several stack heads.
//!
//! Their stacks share a GSS, as in GLR. The frames that one action pushes at one position are one
//! vertex with many parents. So a position adds a bounded number of vertices, and the worst case is
//! cubic. As soon as one head is left, it goes on at table speed with a plain stack on top of its
//! vertex.

use super::gss::{Gss, LevelStart, Vertex};
use crate::runtime::tables::{
    keep_room, make_room, Action, Cause, Cell, Pushdown, State, NIL, REJECT,
};
use crate::runtime::work::{Seen, Steps};

/// Vertices that no head uses are dropped once there are this many more than twice the rest.
const SPARE_VERTICES: u32 = 1 << 12;

/// What lies under the lowest frame.
const BOTTOM: Vertex = Vertex(NIL);

/// In written heads, these come before a vertex's number of parents and before the place where a
/// vertex was written already. No frame has such a number.
const BRANCHES: u32 = NIL - 1;
const AS_BEFORE: u32 = NIL - 2;

#[derive(Clone, Copy, PartialEq)]
struct Head {
    /// Between two bytes, this is a state.
    cell: Cell,
    top: Vertex,
}

pub struct Forks {
    /// A vertex is labelled with a frame, and its edges are its parents, which are older than it.
    gss: Gss<u32, Vertex>,
    collect_at: u32,
    heads: Vec<Head>,
    /// Those whose cells are yet to be followed at this position.
    pending: Vec<Head>,
    seen: Seen,
    steps: Steps,
}

impl Default for Forks {
    fn default() -> Self {
        Forks {
            gss: Gss::new(),
            collect_at: 0,
            heads: Vec::new(),
            pending: Vec::new(),
            seen: Seen::default(),
            steps: Steps::default(),
        }
    }
}

impl Forks {
    pub fn begin_at(&mut self, start: State) {
        self.gss.rewind(LevelStart::default());
        self.collect_at = SPARE_VERTICES;
        self.heads.clear();
        self.pending.clear();
        self.heads.push(Head { cell: Cell(start.0), top: BOTTOM });
        self.steps = Steps::default();
    }

    /// Returns whether any head is left.
    pub(super) fn read_bytes(
        &mut self,
        pushdown: &Pushdown,
        mut bytes: &[u8],
        stack: &mut Vec<u32>,
    ) -> Result<bool, Cause> {
        self.steps.earn(bytes.len());
        while !bytes.is_empty() && !self.heads.is_empty() {
            debug_assert!(self.heads.len() == 1 || stack.is_empty(), "only a lone head has one");
            if let [Head { cell, top }] = self.heads[..] {
                let (taken, cell) = pushdown.advance(cell, bytes, stack)?;
                bytes = &bytes[taken..];
                if bytes.is_empty() {
                    self.heads[0].cell = cell;
                    break;
                }
                if let Some(lower) = self.pop_alone(pushdown, cell, top) {
                    self.heads[0] = lower;
                    continue;
                }
                self.heads.clear();
                if cell == REJECT {
                    break;
                }
                let top = self.lift(stack, top)?;
                self.pending.push(Head { cell, top });
            } else if let Some(taken) = self.read_side_by_side(pushdown, bytes) {
                bytes = &bytes[taken..];
                continue;
            }
            self.read_column(pushdown, pushdown.table.column(bytes[0]))?;
            bytes = &bytes[1..];
        }
        Ok(!self.heads.is_empty())
    }

    /// What a lone head becomes, if `cell` pops its vertex and that has just one parent.
    fn pop_alone(&mut self, pushdown: &Pushdown, cell: Cell, top: Vertex) -> Option<Head> {
        match pushdown.action(cell) {
            Some(&Action::Pop(row)) if top != BOTTOM => {
                let cell = pushdown.goto(row, *self.gss.label(top));
                let mut parents = self.gss.edges_of(top);
                let top = parents.next().filter(|_| parents.next().is_none())?;
                Some(Head { cell, top })
            }
            _ => None,
        }
    }

    /// Most forks leave two heads in one word, which need no stack until one of them ends. Returns
    /// how many bytes that is so for, if any.
    fn read_side_by_side(&mut self, pushdown: &Pushdown, bytes: &[u8]) -> Option<usize> {
        let (mut one, mut other) = match self.heads[..] {
            [one, other] => (one, other),
            _ => return None,
        };
        let table = &pushdown.table;
        let mut taken = 0;
        for &byte in bytes {
            let next = |head: Head| table.at_column(State(head.cell.0), table.column(byte));
            let cells = [next(one), next(other)];
            if cells[0].0.max(cells[1].0) >= pushdown.first_action {
                break;
            }
            one.cell = cells[0];
            other.cell = cells[1];
            taken += 1;
            if one.cell == REJECT || other.cell == REJECT || one == other {
                break;
            }
        }
        self.heads.clear();
        self.heads.extend(Some(one).filter(|_| one.cell != REJECT));
        self.heads.extend(Some(other).filter(|_| other.cell != REJECT && other != one));
        Some(taken).filter(|&taken| taken > 0)
    }

    pub(super) fn read_end(
        &mut self,
        pushdown: &Pushdown,
        stack: &mut Vec<u32>,
    ) -> Result<bool, Cause> {
        if let [head] = self.heads[..] {
            self.heads[0].top = self.lift(stack, head.top)?;
        }
        self.read_column(pushdown, pushdown.table.end)
    }

    /// Appends each head's state and its frames from the top down. It makes no difference which of
    /// them are on the plain stack, nor what numbers the vertices have.
    pub(super) fn write_heads(&mut self, stack: &[u32], out: &mut Vec<u32>) -> Result<(), Cause> {
        let start = out.len();
        let mut unwritten = Vec::new();
        let mut is_one_path = self.heads.len() == 1;
        self.seen.clear();
        for head in &self.heads {
            make_room(out, 1 + stack.len())?;
            out.push(head.cell.0);
            out.extend(stack.iter().rev());
            unwritten.push(head.top);
            while let Some(vertex) = unwritten.pop() {
                make_room(out, 3)?;
                // Until a lone head branches, no vertex can come twice.
                is_one_path &= unwritten.is_empty();
                let place = (out.len() - start) as u32;
                let known = if vertex != BOTTOM && !is_one_path {
                    self.seen.get_or_insert(vertex.0, 0, place)
                } else {
                    None
                };
                match known {
                    Some(place) => out.extend_from_slice(&[AS_BEFORE, place]),
                    None if vertex == BOTTOM => out.push(NIL),
                    None => {
                        let others = unwritten.len();
                        unwritten.extend(self.gss.edges_of(vertex));
                        if unwritten.len() != others + 1 {
                            out.extend_from_slice(&[BRANCHES, (unwritten.len() - others) as u32]);
                        }
                        out.push(*self.gss.label(vertex));
                    }
                }
            }
        }
        Ok(())
    }

    /// Moves the plain stack into the GSS on top of `top`, and returns the new top.
    fn lift(&mut self, stack: &mut Vec<u32>, mut top: Vertex) -> Result<Vertex, Cause> {
        for frame in stack.drain(..) {
            self.gss.check_room()?;
            let parent = std::mem::replace(&mut top, self.gss.add_vertex(frame));
            self.gss.add_edge(top, parent);
        }
        Ok(top)
    }

    /// Moves every head over one byte or the end, and returns whether one accepts the text.
    fn read_column(&mut self, pushdown: &Pushdown, column: u32) -> Result<bool, Cause> {
        let read = |state: Cell| pushdown.table.at_column(State(state.0), column);
        self.pending
            .extend(self.heads.drain(..).map(|head| Head { cell: read(head.cell), ..head }));
        self.seen.clear();
        let level = self.gss.next_level();
        let mut accepted = false;
        while let Some(Head { cell, top }) = self.pending.pop() {
            self.steps.spend(1)?;
            if cell == REJECT || self.seen.get_or_insert(cell.0, top.0, 0).is_some() {
                continue;
            }
            self.gss.check_room()?;
            keep_room(&mut self.pending)?;
            match pushdown.action(cell) {
                None => self.heads.push(Head { cell, top }),
                Some(&Action::Push(frames, next)) => {
                    let top = self.push_frames(cell, frames, top);
                    self.pending.extend(top.map(|top| Head { cell: Cell(next.0), top }));
                }
                Some(&Action::Pop(row)) if top != BOTTOM => {
                    let goto = pushdown.goto(row, *self.gss.label(top));
                    let cell = if goto.0 < pushdown.first_action { read(goto) } else { goto };
                    self.pending.extend(self.gss.edges_of(top).map(|top| Head { cell, top }));
                }
                Some(&Action::Fork(shift, other)) => {
                    self.pending.push(Head { cell: shift, top });
                    self.pending.push(Head { cell: other, top });
                }
                Some(action) => accepted |= matches!(action, Action::Accept),
            }
        }
        if level.vertices > self.collect_at {
            self.collect()?;
        }
        Ok(accepted)
    }

    /// The vertex of the last frame, unless this joins a head that has it already.
    fn push_frames(&mut self, action: Cell, frames: &[u32], mut top: Vertex) -> Option<Vertex> {
        for (index, &frame) in frames.iter().enumerate() {
            let (pushed, is_new) = self.gss.vertex_for(action.0, index as u32, frame);
            debug_assert!(top == BOTTOM || top < pushed, "a parent is older");
            self.gss.add_edge(pushed, top);
            top = Some(pushed).filter(|_| is_new)?;
        }
        Some(top)
    }

    /// Copies the vertices that some head uses. Parents are older, so one pass each way will do.
    #[cold]
    fn collect(&mut self) -> Result<(), Cause> {
        let mut old = std::mem::replace(&mut self.gss, Gss::new());
        // A vertex that is used stands for itself until it is copied. The others have `BOTTOM`.
        let mut copies = vec![BOTTOM; old.next_level().vertices as usize];
        let mark = |copies: &mut [Vertex], used: Vertex| {
            copies.get_mut(used.0 as usize).map_or((), |copy| *copy = used)
        };
        self.heads.iter().for_each(|head| mark(&mut copies, head.top));
        for index in (0..copies.len()).rev() {
            if copies[index] != BOTTOM {
                old.edges_of(copies[index]).for_each(|parent| mark(&mut copies, parent));
            }
        }
        let copy_of = |copies: &[Vertex], old: Vertex| *copies.get(old.0 as usize).unwrap_or(&old);
        for index in 0..copies.len() {
            let vertex = copies[index];
            if vertex != BOTTOM {
                self.gss.check_room()?;
                copies[index] = self.gss.add_vertex(*old.label(vertex));
                for parent in old.edges_of(vertex) {
                    self.gss.add_edge(copies[index], copy_of(&copies, parent));
                }
            }
        }
        self.heads.iter_mut().for_each(|head| head.top = copy_of(&copies, head.top));
        self.collect_at = 2 * self.gss.next_level().vertices + SPARE_VERTICES;
        Ok(())
    }
}
