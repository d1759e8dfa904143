//! Finds whether a symbol's texts can reach a fork, and a shortest text that does.

use super::budget::{Built, Work};
use super::moves::{Action, Rival};
use super::pushdown::Pushdown;
use super::table::{legibility, Cell};
use crate::compiler::ir::RuleId;
use rustc_hash::{FxHashMap, FxHashSet};

/// The steps for the examples of one grammar.
const WORK: usize = 2_000_000;
/// Two texts count as one if they lead to the same state and agree in so many top frames.
/// These are tried in turn.
const FRAMES_COMPARED: [usize; 2] = [3, 12];

pub struct Conflict {
    /// The rules that may take the byte.
    pub going_on: Vec<RuleId>,
    pub rival: Rival,
    /// A text whose last byte is that byte, unless the search ran out of steps.
    pub example: Option<Vec<u8>>,
}

pub struct Finder<'a> {
    pushdown: &'a Pushdown,
    /// For each state, the different cells of its row.
    next: Vec<Vec<Cell>>,
    /// A byte of each column, the most legible first.
    bytes: Vec<u8>,
    work: Work,
}

/// A text, by the one before its last byte, and where it leads.
struct Visit {
    before: Option<(usize, u8)>,
    state: usize,
    stack: Vec<usize>,
}

impl<'a> Finder<'a> {
    pub fn new(pushdown: &'a Pushdown) -> Self {
        let next = pushdown.table.rows.iter().map(|row| {
            let mut cells: Vec<Cell> = row.iter().map(|cell| cell.1).collect();
            cells.sort_unstable();
            cells.dedup();
            cells
        });
        let mut bytes = pushdown.table.typical_bytes();
        bytes.sort_by_key(|&byte| std::cmp::Reverse(legibility(byte)));
        Finder { pushdown, next: next.collect(), bytes, work: Work(WORK) }
    }

    pub fn conflict(&mut self, start: usize) -> Option<Conflict> {
        let any = self.some_fork(start)?;
        let nearest =
            FRAMES_COMPARED.iter().find_map(|&frames| self.nearest_fork(start, frames).ok()?);
        let (fork, example) = nearest.unzip();
        let (going_on, rival) = self.pushdown.conflicts[&fork.unwrap_or(any)].clone();
        Some(Conflict { going_on, rival, example })
    }

    /// Follows a pop only into the frames that this symbol pushes, as the others are other
    /// symbols'.
    fn some_fork(&self, start: usize) -> Option<usize> {
        let mut seen = FxHashSet::default();
        let mut pushed = FxHashSet::<usize>::default();
        let mut after: FxHashMap<usize, Vec<Cell>> = FxHashMap::default();
        let mut pending =
            Vec::from_iter((!self.pushdown.conflicts.is_empty()).then_some(Cell::State(start)));
        while let Some(cell) = pending.pop() {
            match cell {
                _ if !seen.insert(cell) => {}
                Cell::State(state) => pending.extend(&self.next[state]),
                Cell::Action(action) => match &self.pushdown.actions[action] {
                    Action::Fork(..) => return Some(action),
                    Action::Push(frames, next) => {
                        pushed.extend(frames);
                        pending.extend(
                            frames.iter().filter_map(|frame| after.remove(frame)).flatten(),
                        );
                        pending.push(Cell::State(*next));
                    }
                    Action::Pop(pop) => {
                        for (frame, cell) in &self.pushdown.resumes[*pop] {
                            let list = if pushed.contains(frame) {
                                &mut pending
                            } else {
                                after.entry(*frame).or_default()
                            };
                            list.extend(cell);
                        }
                    }
                    Action::Accept => {}
                },
                Cell::Verdict(_) => {}
            }
        }
        None
    }

    /// Runs the machine on all texts, the shortest first.
    fn nearest_fork(
        &mut self,
        start: usize,
        frames_compared: usize,
    ) -> Built<Option<(usize, Vec<u8>)>> {
        let mut visits = vec![Visit { before: None, state: start, stack: Vec::new() }];
        let mut seen = FxHashSet::default();
        let mut at = 0;
        while at < visits.len() {
            self.work.spend(self.bytes.len())?;
            for &byte in &self.bytes {
                let Some(cell) = self.pushdown.table.cell(visits[at].state, Some(byte)) else {
                    continue;
                };
                let mut stack = visits[at].stack.clone();
                match self.take(cell, byte, &mut stack) {
                    Some(Cell::State(state))
                        if seen.insert((
                            state,
                            stack[stack.len().saturating_sub(frames_compared)..].to_vec(),
                        )) =>
                    {
                        visits.push(Visit { before: Some((at, byte)), state, stack });
                    }
                    Some(Cell::Action(fork)) => {
                        let back = std::iter::successors(Some((at, byte)), |&(visit, _)| {
                            visits[visit].before
                        });
                        let mut text: Vec<u8> = back.map(|(_, byte)| byte).collect();
                        text.reverse();
                        return Ok(Some((fork, text)));
                    }
                    _ => {}
                }
            }
            at += 1;
        }
        Ok(None)
    }

    /// The state after `byte`, or the fork that it meets.
    fn take(&self, mut cell: Cell, byte: u8, stack: &mut Vec<usize>) -> Option<Cell> {
        while let Cell::Action(action) = cell {
            cell = match &self.pushdown.actions[action] {
                Action::Push(frames, next) => {
                    stack.extend(frames);
                    Cell::State(*next)
                }
                Action::Pop(pop) => {
                    let row = &self.pushdown.resumes[*pop];
                    let frame = stack.pop()?;
                    match row[row.binary_search_by_key(&frame, |entry| entry.0).ok()?].1? {
                        Cell::State(state) => self.pushdown.table.cell(state, Some(byte))?,
                        action => action,
                    }
                }
                Action::Fork(..) => break,
                Action::Accept => return None,
            };
        }
        Some(cell)
    }
}
