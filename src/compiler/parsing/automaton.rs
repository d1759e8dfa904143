//! The table of a parser. A conflict that cannot be settled becomes a fork.

use super::lalr::Lalr;
use super::lookahead::{First, Measure};
use super::nodes::Nodes;
use super::productions::{Gap, Productions, Symbol, TerminalId};
use super::settle::{Move, Settler};
use super::states::{LrItem, State};
use crate::compiler::bits::Bits;
use crate::compiler::machines::budget::{Built, Work};
use crate::compiler::machines::table::{ActionId, Cell, Row, TableState};
use crate::format::{DEFAULT_REDUCTION, FIRST_TERMINAL, MAY_SKIP, NO_COLUMN, OTHERWISE};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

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
    pub conflicts: Vec<Conflict>,
}

pub struct Conflict {
    pub state: usize,
    pub terminal: TerminalId,
    pub moves: Vec<Move>,
}

struct Builder<'a> {
    lalr: &'a Lalr<'a>,
    tokens: &'a First<'a>,
    /// Their sets are empty unless a gap can come next.
    gaps: &'a First<'a>,
    gaps_after: &'a [Bits],
    settler: Settler<'a>,
    actions: IndexSet<ParseAction, FxBuildHasher>,
    conflicts: Vec<Conflict>,
}

impl Automaton {
    /// `is_uniform` says that all tokens touch, or that one kind of gap stands between all.
    pub fn build(
        nodes: &Nodes<'_>,
        productions: &Productions,
        states: &[State],
        is_uniform: bool,
        work: &mut Work,
    ) -> Built<Automaton> {
        let tokens = &First::new(productions, Measure::TERMINALS);
        let gaps = &First::new(productions, Measure::GAPS);
        let gaps_after = &gaps.follow().of_nonterminals;
        let lalr = &Lalr::new(productions, states, tokens);
        let mut builder = Builder {
            lalr,
            tokens,
            gaps,
            gaps_after,
            settler: Settler::new(nodes, lalr, tokens, is_uniform, gaps_after),
            actions: (0..productions.all.len()).map(ParseAction::Reduce).collect(),
            conflicts: Vec::new(),
        };
        let mut rows: Vec<Row> =
            (0..states.len()).map(|state| builder.row(state, work)).collect::<Built<_>>()?;
        rows.push(vec![(column(TerminalId::END), builder.cell(ParseAction::Accept))]);
        let mut width = column(TerminalId(productions.terminals.len()));
        let gotos = add_gotos(productions, states, &mut rows, &mut width);
        Ok(Automaton { rows, width, actions: builder.actions, gotos, conflicts: builder.conflicts })
    }
}

pub fn column(terminal: TerminalId) -> usize {
    FIRST_TERMINAL as usize + terminal.0
}

/// A whole text leads to the last row, which accepts.
fn add_gotos(
    productions: &Productions,
    states: &[State],
    rows: &mut [Row],
    width: &mut usize,
) -> Vec<Goto> {
    let mut ways = vec![Vec::new(); productions.nonterminals.len()];
    for (from, state) in states.iter().enumerate() {
        for &(symbol, to) in &state.transitions {
            if let Symbol::Nonterminal(callee) = symbol {
                ways[callee.0].push((from, to));
            }
        }
    }
    let goto = |ways: Vec<(usize, usize)>| {
        let mut targets: Vec<usize> = ways.iter().map(|way| way.1).collect();
        targets.sort_unstable();
        let commonest = targets.chunk_by(|a, b| a == b).max_by_key(|same| same.len());
        let default_goto = commonest.map_or(states.len(), |same| same[0]);
        let mut column = NO_COLUMN as usize;
        for &(from, to) in ways.iter().filter(|way| way.1 != default_goto) {
            column = *width;
            rows[from].push((column, Cell::State(TableState(to))));
        }
        *width += usize::from(column == *width);
        Goto { default_goto, column }
    };
    ways.into_iter().map(goto).collect()
}

impl Builder<'_> {
    fn row(&mut self, index: usize, work: &mut Work) -> Built<Row> {
        let Lalr { productions, states, .. } = *self.lalr;
        let state = &states[index];
        if let Some(production) = state.default_reduction() {
            let reduce = Cell::Action(ActionId(production));
            return Ok(vec![(DEFAULT_REDUCTION as usize, reduce), (OTHERWISE as usize, reduce)]);
        }
        let mut moves = Vec::new();
        let mut otherwise = Vec::new();
        let mut may_skip = false;
        for item in state.items(productions) {
            let rest = item.rest(productions);
            let next =
                rest.first().and_then(|&symbol| Some(Move::Take(symbol, state.after(symbol)?)));
            match next.unwrap_or(Move::Reduce(item.production)) {
                Move::Take(Symbol::Nonterminal(_), _) => {}
                shift @ Move::Take(Symbol::Terminal(terminal), _) => moves.push((terminal, shift)),
                other => {
                    let tokens = self.next_tokens(index, item);
                    work.spend(1 + tokens.words() / 16)?;
                    if productions.enters_calls && tokens.iter().nth(MOST_LOOKAHEAD).is_some() {
                        otherwise.push(other);
                    } else {
                        moves.extend(tokens.iter().map(|terminal| (TerminalId(terminal), other)));
                    }
                    let after = &self.gaps_after[productions.all[item.production].head.0];
                    may_skip |= !self.gaps.of(rest).is_empty()
                        || self.gaps.can_vanish(rest) && !after.is_empty();
                }
            }
        }
        moves.sort_unstable();
        moves.dedup();
        work.spend(WORK_PER_CELL * (moves.len() + state.transitions.len()))?;
        let mut row = Row::from_iter(self.fork(&otherwise).map(|cell| (OTHERWISE as usize, cell)));
        row.extend(may_skip.then_some((MAY_SKIP as usize, Cell::State(TableState(0)))));
        for same in moves.chunk_by(|a, b| a.0 == b.0) {
            let terminal = same[0].0;
            let mut moves =
                Vec::from_iter(same.iter().map(|it| it.1).chain(otherwise.iter().copied()));
            if moves.len() > 1 && !productions.enters_calls {
                self.settler.settle(index, terminal, &mut moves);
            }
            row.extend(self.fork(&moves).map(|cell| (column(terminal), cell)));
            if moves.len() > 1 {
                self.conflicts.push(Conflict { state: index, terminal, moves });
            }
        }
        Ok(row)
    }

    fn next_tokens(&self, state: usize, item: LrItem) -> Bits {
        if self.lalr.productions.all[item.production].is_end {
            return Bits::only(TerminalId::END.0);
        }
        let rest = item.rest(self.lalr.productions);
        let mut tokens = self.tokens.of(rest);
        if self.tokens.can_vanish(rest) {
            tokens.unite(self.lalr.after(state, item));
        }
        tokens
    }

    /// The cell for all of `moves`. The first of them is the first way of its innermost fork.
    fn fork(&mut self, moves: &[Move]) -> Option<Cell> {
        let mut all = None;
        for &one in moves {
            let cell = match one {
                Move::Take(Symbol::Gap(gap), next) => self.cell(ParseAction::Gap(gap, next)),
                Move::Take(Symbol::Enter(_), next) => self.cell(ParseAction::Enter(next)),
                Move::Take(_, next) => Cell::State(TableState(next)),
                Move::Reduce(production) => Cell::Action(ActionId(production)),
            };
            all = Some(all.map_or(cell, |others| self.cell(ParseAction::Fork(others, cell))));
        }
        all
    }

    fn cell(&mut self, action: ParseAction) -> Cell {
        Cell::Action(ActionId(self.actions.insert_full(action).0))
    }
}
