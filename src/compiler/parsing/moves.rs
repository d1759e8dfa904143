//! Reads a finished automaton back as moves, and tells those of a conflict apart by a second token.
//!
//! A move is followed on a stack of which only the top is known. Where it pops more than that, every
//! state that can lie below is tried. So the tokens that it gives may be too many, and never too
//! few, as in LALR(2).

use super::automaton::{column, Automaton, ParseAction};
use super::productions::{NonterminalId, Productions, Symbol, TerminalId};
use super::states::{predecessors, State};
use crate::compiler::bits::Bits;
use crate::compiler::machines::table::{Cell, TableState};
use rustc_hash::{FxHashMap, FxHashSet};

/// The stacks that are tried for one move, and for all of them together.
const MOST_STACKS: usize = 400;
const WORK: usize = 100_000;

pub struct Moves<'a> {
    pub productions: &'a Productions,
    pub states: &'a [State],
    pub automaton: &'a Automaton,
    predecessors: Vec<Vec<usize>>,
    seconds: FxHashMap<(usize, TerminalId, Cell), Option<Bits>>,
    work: usize,
}

/// The top of a stack, and the move to make on it before the first token. Without one, that token
/// has been taken.
type Attempt = (Vec<usize>, Option<Cell>);

impl<'a> Moves<'a> {
    pub fn new(
        productions: &'a Productions,
        states: &'a [State],
        automaton: &'a Automaton,
    ) -> Self {
        let predecessors = predecessors(states);
        let seconds = FxHashMap::default();
        Moves { productions, states, automaton, predecessors, seconds, work: WORK }
    }

    /// The state after the last is the one that accepts.
    pub fn default_reduction(&self, state: usize) -> Option<usize> {
        self.states.get(state)?.default_reduction()
    }

    pub fn goto(&self, below: usize, head: NonterminalId) -> usize {
        self.states[below].after(Symbol::Nonterminal(head)).unwrap_or(self.states.len())
    }

    pub fn action(&self, cell: Cell) -> Option<ParseAction> {
        match cell {
            Cell::Action(action) => Some(self.automaton.actions[action.0]),
            Cell::State(_) | Cell::Verdict(_) => None,
        }
    }

    /// The terminals for which `state` has cells of their own.
    pub fn terminals(&self, state: usize) -> impl Iterator<Item = TerminalId> + 'a {
        let count = self.productions.terminals.len();
        let columns = self.automaton.rows[state].iter().map(|cell| cell.0);
        let ids = columns.filter_map(|it| it.checked_sub(column(TerminalId::END)));
        ids.take_while(move |&id| id < count).map(TerminalId)
    }

    /// What `state` does before `terminal`, with forks taken apart.
    pub fn before(&self, state: usize, terminal: TerminalId) -> impl Iterator<Item = Cell> + '_ {
        let row = &self.automaton.rows[state];
        let mut left = match self.default_reduction(state) {
            Some(_) => Some(row[0].1),
            None => row.binary_search_by_key(&column(terminal), |it| it.0).ok().map(|at| row[at].1),
        };
        std::iter::from_fn(move || {
            let cell = left.take()?;
            let Some(ParseAction::Fork(others, one)) = self.action(cell) else { return Some(cell) };
            left = Some(others);
            Some(one)
        })
    }

    /// The terminals that can come after `first`, if `state` makes the move of `cell` before it.
    /// `None` if that takes too long to tell.
    pub fn seconds(&mut self, state: usize, first: TerminalId, cell: Cell) -> Option<Bits> {
        if !self.seconds.contains_key(&(state, first, cell)) {
            let found = self.follow(first, (vec![state], Some(cell)));
            self.seconds.insert((state, first, cell), found);
        }
        self.seconds[&(state, first, cell)].clone()
    }

    fn follow(&mut self, first: TerminalId, start: Attempt) -> Option<Bits> {
        let mut seconds = Bits::default();
        let mut seen = FxHashSet::default();
        let mut due = vec![start];
        while let Some(attempt) = due.pop() {
            self.work = self.work.checked_sub(1).filter(|_| seen.len() < MOST_STACKS)?;
            if !seen.insert(attempt.clone()) {
                continue;
            }
            let (stack, cell) = attempt;
            let top = stack[stack.len() - 1];
            let on_top = |next: usize| [&stack[..], &[next]].concat();
            let stacks = match (cell, cell.and_then(|cell| self.action(cell))) {
                (Some(Cell::State(TableState(next))), _) => {
                    due.push((on_top(next), None));
                    continue;
                }
                (_, Some(ParseAction::Reduce(production))) => self.reduced(&stack, production),
                (_, Some(ParseAction::Gap(_, next))) => vec![on_top(next)],
                (Some(_), _) => return None,
                (None, _) => match self.default_reduction(top) {
                    Some(production) => self.reduced(&stack, production),
                    None => {
                        self.terminals(top).for_each(|it| seconds.unite(&Bits::only(it.0)));
                        continue;
                    }
                },
            };
            for stack in stacks {
                let moves = self.before(stack[stack.len() - 1], first);
                match cell {
                    Some(_) => due.extend(moves.map(|next| (stack.clone(), Some(next)))),
                    None => due.push((stack, None)),
                }
            }
        }
        Some(seconds)
    }

    fn reduced(&self, stack: &[usize], production: usize) -> Vec<Vec<usize>> {
        let production = &self.productions.all[production];
        let kept = stack.len().saturating_sub(production.body.len()).max(1);
        let mut belows = vec![stack[kept - 1]];
        for _ in stack.len()..=production.body.len() {
            belows = belows.iter().flat_map(|&it| &self.predecessors[it]).copied().collect();
            belows.sort_unstable();
            belows.dedup();
        }
        let with_goto = |below: usize| {
            [&stack[..kept - 1], &[below, self.goto(below, production.head)]].concat()
        };
        belows.into_iter().map(with_goto).collect()
    }
}
