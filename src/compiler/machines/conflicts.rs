//! Finds whether a symbol's texts may reach a fork of the pushdown automaton, and a short text that
//! does. Without a fork the runtime needs no GSS. The text is what `bnfkiln list` shows the user.

use super::budget::{Built, Work};
use super::pushdown::{Action, ConflictKind, FrameId, Pushdown};
use super::table::{legibility, ActionId, Cell, TableState};
use crate::compiler::ir::RuleId;
use rustc_hash::{FxHashMap, FxHashSet};

/// The steps for the examples of one grammar.
const WORK: usize = 2_000_000;
/// The search takes two texts for one if they lead to the same state and agree in so many top
/// frames. If it finds nothing with the first number, it tries the second.
const FRAMES_COMPARED: [usize; 2] = [3, 12];

pub struct Conflict {
    /// The rules that may shift the byte.
    pub shifting: Vec<RuleId>,
    pub kind: ConflictKind,
    /// A text that ends with that byte, if the search found one within its steps.
    pub example: Option<Vec<u8>>,
}

pub struct ConflictFinder<'a> {
    pushdown: &'a Pushdown,
    /// For each state, the different cells of its row.
    next: Vec<Vec<Cell>>,
    /// A byte of each column, the most legible first.
    bytes: Vec<u8>,
    work: Work,
}

/// A text of the search, and the configuration that it leads to.
struct Visit {
    /// The index of the visit for the text without its last byte, and that byte.
    before: Option<(usize, u8)>,
    state: TableState,
    stack: Vec<FrameId>,
}

impl<'a> ConflictFinder<'a> {
    pub fn new(pushdown: &'a Pushdown) -> Self {
        let next = pushdown.table.rows.iter().map(|row| {
            let mut cells: Vec<Cell> = row.iter().map(|&(_, cell)| cell).collect();
            cells.sort_unstable();
            cells.dedup();
            cells
        });
        let mut bytes = pushdown.table.typical_bytes();
        bytes.sort_by_key(|&byte| std::cmp::Reverse(legibility(byte)));
        ConflictFinder { pushdown, next: next.collect(), bytes, work: Work(WORK) }
    }

    /// `None` proves that no text from `start` forks.
    pub fn conflict(&mut self, start: TableState) -> Option<Conflict> {
        let any = self.some_fork(start)?;
        let nearest =
            FRAMES_COMPARED.iter().find_map(|&frames| self.nearest_fork(start, frames).ok()?);
        let (fork, example) = nearest.unzip();
        let (shifting, kind) = self.pushdown.conflicts[&fork.unwrap_or(any)].clone();
        Some(Conflict { shifting, kind, example })
    }

    /// Searches the cells as a graph, with no stack, so it may find a fork that no text reaches. It
    /// follows a goto only once its frame has been pushed, as the other frames are other symbols'.
    fn some_fork(&self, start: TableState) -> Option<ActionId> {
        if self.pushdown.conflicts.is_empty() {
            return None;
        }
        let mut seen = FxHashSet::default();
        let mut pushed = FxHashSet::<FrameId>::default();
        let mut waiting_for_push: FxHashMap<FrameId, Vec<Cell>> = FxHashMap::default();
        let mut pending = vec![Cell::State(start)];
        while let Some(cell) = pending.pop() {
            match cell {
                _ if !seen.insert(cell) => {}
                Cell::State(state) => pending.extend(&self.next[state.0]),
                Cell::Action(action) => match self.pushdown.action(action) {
                    Action::Fork(..) => return Some(action),
                    Action::Push(frames, next) => {
                        for frame in frames {
                            pushed.insert(*frame);
                            pending.extend(waiting_for_push.remove(frame).unwrap_or_default());
                        }
                        pending.push(Cell::State(*next));
                    }
                    Action::Pop(pop) => {
                        for (frame, goto) in &self.pushdown.gotos[pop.0] {
                            if pushed.contains(frame) {
                                pending.extend(goto);
                            } else {
                                waiting_for_push.entry(*frame).or_default().extend(goto);
                            }
                        }
                    }
                    Action::Accept => {}
                },
                Cell::Verdict(_) => {}
            }
        }
        None
    }

    /// Runs the automaton on all texts, breadth first, until one forks.
    fn nearest_fork(
        &mut self,
        start: TableState,
        frames_compared: usize,
    ) -> Built<Option<(ActionId, Vec<u8>)>> {
        let mut visits = vec![Visit { before: None, state: start, stack: Vec::new() }];
        let mut seen = FxHashSet::default();
        let mut at = 0;
        while at < visits.len() {
            self.work.spend(self.bytes.len())?;
            for &byte in &self.bytes {
                let Some(cell) = self.pushdown.table.cell(visits[at].state, Some(byte)) else {
                    continue;
                };
                let before = Some((at, byte));
                let mut stack = visits[at].stack.clone();
                match self.follow(cell, byte, &mut stack) {
                    Some(Cell::State(state)) => {
                        let top = stack[stack.len().saturating_sub(frames_compared)..].to_vec();
                        if seen.insert((state, top)) {
                            visits.push(Visit { before, state, stack });
                        }
                    }
                    Some(Cell::Action(fork)) => {
                        let back = std::iter::successors(before, |&(at, _)| visits[at].before);
                        let mut text: Vec<u8> = back.map(|(_, byte)| byte).collect();
                        text.reverse();
                        return Ok(Some((fork, text)));
                    }
                    Some(Cell::Verdict(_)) | None => {}
                }
            }
            at += 1;
        }
        Ok(None)
    }

    /// Follows actions from `cell` to the state after `byte`, or to a fork.
    fn follow(&self, mut cell: Cell, byte: u8, stack: &mut Vec<FrameId>) -> Option<Cell> {
        while let Cell::Action(action) = cell {
            cell = match self.pushdown.action(action) {
                Action::Push(frames, next) => {
                    stack.extend(frames);
                    Cell::State(*next)
                }
                Action::Pop(pop) => self.pushdown.goto(*pop, stack.pop()?, Some(byte))?,
                Action::Fork(..) => break,
                Action::Accept => return None,
            };
        }
        Some(cell)
    }
}
