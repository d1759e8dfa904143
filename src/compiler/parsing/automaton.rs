//! The LR(0) states of the productions, with SLR(1) lookahead. A conflict becomes a fork.

use super::greedy::emptied;
use super::lookahead::{Lookahead, Measure};
use super::productions::{Calls, NonterminalId, Productions, Symbol, TerminalId};
use crate::compiler::bits::Bits;
use crate::compiler::ir::Gap;
use crate::compiler::machines::budget::{Built, Work};
use crate::compiler::machines::table::{ActionId, Cell, Row, TableState};
use crate::format::{DEFAULT_REDUCTION, FIRST_TERMINAL, MAY_SKIP, NO_COLUMN, OTHERWISE};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::collections::BTreeMap;

/// A cell is dearer than a step of the construction, since it is numbers in the generated file.
const WORK_PER_CELL: usize = 8;
/// Where calls are entered, a move with more lookahead than this is made before any token.
const MOST_LOOKAHEAD: usize = 64;

/// What a cell does that takes no token.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum ParseAction {
    /// Ends this production. These come first, in the order of the productions.
    Reduce(usize),
    /// Takes what lies before the token in sight, and goes to this state.
    Gap(Gap, usize),
    Enter(usize),
    Fork(Cell, Cell),
    Accept,
}

/// Where a nonterminal leads.
#[derive(Clone, Copy)]
pub struct Goto {
    /// From most states, which have no cell for it.
    pub default_goto: usize,
    pub column: usize,
}

/// The first states are those where the texts of each root start.
pub struct Automaton {
    pub rows: Vec<Row>,
    pub width: usize,
    pub actions: IndexSet<ParseAction, FxBuildHasher>,
    pub gotos: Vec<Goto>,
}

/// A production, and how many of its symbols have been read.
type LrItem = (usize, usize);

struct Builder<'a> {
    productions: &'a Productions,
    greedy: &'a Bits,
    tokens: Lookahead<'a>,
    /// Its sets are empty unless a gap can come next.
    gaps: Lookahead<'a>,
    kernels: IndexSet<Vec<LrItem>, FxBuildHasher>,
    actions: IndexSet<ParseAction, FxBuildHasher>,
    /// For each nonterminal, the states that it leads from and to.
    gotos: Vec<Vec<(usize, usize)>>,
}

impl Automaton {
    pub fn build(productions: &Productions, greedy: &Bits, work: &mut Work) -> Built<Automaton> {
        let tokens = Measure { of_terminal: &|terminal| Bits::only(terminal.0), of_gap: None };
        let gaps = Measure { of_terminal: &|_| Bits::default(), of_gap: Some(&|_| Bits::only(0)) };
        let roots =
            (0..productions.roots).map(|root| vec![(productions.of(NonterminalId(root)).start, 0)]);
        let mut builder = Builder {
            productions,
            greedy,
            tokens: Lookahead::new(productions, tokens),
            gaps: Lookahead::new(productions, gaps),
            kernels: roots.collect(),
            actions: (0..productions.all.len()).map(ParseAction::Reduce).collect(),
            gotos: vec![Vec::new(); productions.nonterminals()],
        };
        let mut rows = Vec::new();
        while rows.len() < builder.kernels.len() {
            let row = builder.row(rows.len(), work)?;
            work.spend(WORK_PER_CELL * row.len())?;
            rows.push(row);
        }
        let accepting = rows.len();
        rows.push(vec![(column(TerminalId::END), builder.cell(ParseAction::Accept))]);
        let mut width = column(TerminalId(productions.terminals.len()));
        let gotos = builder.gotos.iter().map(|ways| {
            let mut targets: Vec<usize> = ways.iter().map(|way| way.1).collect();
            targets.sort_unstable();
            let commonest = targets.chunk_by(|a, b| a == b).max_by_key(|same| same.len());
            let default_goto = commonest.map_or(accepting, |same| same[0]);
            let mut column = NO_COLUMN as usize;
            for &(from, to) in ways.iter().filter(|way| way.1 != default_goto) {
                column = width;
                rows[from].push((column, Cell::State(TableState(to))));
            }
            width += usize::from(column == width);
            Goto { default_goto, column }
        });
        Ok(Automaton { gotos: gotos.collect(), rows, width, actions: builder.actions })
    }
}

pub fn column(terminal: TerminalId) -> usize {
    FIRST_TERMINAL as usize + terminal.0
}

impl Builder<'_> {
    fn row(&mut self, state: usize, work: &mut Work) -> Built<Row> {
        let all = &self.productions.all;
        let items = self.closure(state, work)?;
        let mut onward: IndexMap<Option<Symbol>, Vec<LrItem>, FxBuildHasher> = IndexMap::default();
        for &(production, dot) in &items {
            onward
                .entry(all[production].body.get(dot).copied())
                .or_default()
                .push((production, dot));
        }
        if let ([(production, _)], true) = (&items[..], onward.contains_key(&None)) {
            let reduce = Cell::Action(ActionId(*production));
            return Ok(vec![(DEFAULT_REDUCTION as usize, reduce), (OTHERWISE as usize, reduce)]);
        }
        let mut cells = BTreeMap::new();
        let mut may_skip = false;
        for (symbol, items) in onward {
            match symbol {
                Some(Symbol::Terminal(terminal)) => {
                    let next = Cell::State(TableState(self.advance(&items)));
                    self.put(&mut cells, column(terminal), next);
                }
                Some(Symbol::Nonterminal(callee)) => {
                    let next = self.advance(&items);
                    self.gotos[callee.0].push((state, next));
                }
                Some(Symbol::Gap(gap)) => {
                    let action = ParseAction::Gap(gap, self.advance(&items));
                    may_skip |= self.put_before(&mut cells, &items, action, work)?;
                }
                Some(Symbol::Enter(_)) => {
                    let action = ParseAction::Enter(self.advance(&items));
                    may_skip |= self.put_before(&mut cells, &items, action, work)?;
                }
                None => {
                    for item in items {
                        may_skip |= self.put_before(
                            &mut cells,
                            &[item],
                            ParseAction::Reduce(item.0),
                            work,
                        )?;
                    }
                }
            }
        }
        if let Some(&otherwise) = cells.get(&(OTHERWISE as usize)) {
            for (_, cell) in cells.range_mut(FIRST_TERMINAL as usize..) {
                *cell = self.cell(ParseAction::Fork(*cell, otherwise));
            }
        }
        cells.extend(may_skip.then_some((MAY_SKIP as usize, Cell::State(TableState(0)))));
        Ok(cells.into_iter().collect())
    }

    fn closure(&self, state: usize, work: &mut Work) -> Built<Vec<LrItem>> {
        let mut items = self.kernels[state].clone();
        let mut called = FxHashSet::default();
        let mut next = 0;
        while let Some(&(production, dot)) = items.get(next) {
            work.spend(1)?;
            match self.productions.all[production].body.get(dot) {
                Some(&Symbol::Nonterminal(callee)) if called.insert(callee) => {
                    items.extend(self.productions.of(callee).map(|production| (production, 0)));
                }
                _ => {}
            }
            next += 1;
        }
        Ok(items)
    }

    /// The state in which `items` have read one more symbol.
    fn advance(&mut self, items: &[LrItem]) -> usize {
        let mut kernel: Vec<LrItem> =
            items.iter().map(|&(production, dot)| (production, dot + 1)).collect();
        kernel.sort_unstable();
        self.kernels.insert_full(kernel).0
    }

    /// Puts `action` before every token that can come next in `items`, and returns whether a gap
    /// can.
    fn put_before(
        &mut self,
        cells: &mut BTreeMap<usize, Cell>,
        items: &[LrItem],
        action: ParseAction,
        work: &mut Work,
    ) -> Built<bool> {
        let mut tokens = Bits::default();
        let mut may_skip = false;
        let cell = self.cell(action);
        for &(production, dot) in items {
            let production = &self.productions.all[production];
            tokens.unite(&self.tokens.after(production, dot));
            may_skip |= !self.gaps.after(production, dot).is_empty();
            work.spend(1 + tokens.words() / 16)?;
        }
        if self.productions.calls == Calls::Entered && tokens.iter().nth(MOST_LOOKAHEAD).is_some() {
            self.put(cells, OTHERWISE as usize, cell);
        } else {
            let loser = if let ParseAction::Reduce(production) = action {
                emptied(self.productions, self.greedy, production)
            } else {
                None
            };
            for terminal in tokens.iter().filter(|&terminal| Some(TerminalId(terminal)) != loser) {
                work.spend(1)?;
                self.put(cells, column(TerminalId(terminal)), cell);
            }
        }
        Ok(may_skip)
    }

    fn put(&mut self, cells: &mut BTreeMap<usize, Cell>, column: usize, cell: Cell) {
        let both =
            cells.get(&column).map_or(cell, |&other| self.cell(ParseAction::Fork(other, cell)));
        cells.insert(column, both);
    }

    fn cell(&mut self, action: ParseAction) -> Cell {
        Cell::Action(ActionId(self.actions.insert_full(action).0))
    }
}
