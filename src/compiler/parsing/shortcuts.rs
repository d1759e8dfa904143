//! A second table for a parser's common moves, which takes about one step a token and one a node.
//!
//! # Lineage
//!
//! Unit reductions are eliminated much as in Pager (1977). Where they lead depends only on the state
//! below the top, and a shift or a goto knows that state. So each of those leads to a row for the
//! *context* of the two, whose cells make a whole chain of unit reductions and the move after it.
//! Its columns are the classes of tokens that the lexer tells apart, so that it also settles which
//! of several tokens a word is. Where the parser would fork, it may look at a second token.
//!
//! # Invariant
//!
//! A shortcut makes the very moves that the parser would, on the same stack and tape. Where a cell
//! is empty the parser takes over for one token, so a missing shortcut only costs time. In a row with
//! a *usual* reduction, as yacc has them, an empty cell makes that. It then differs from the parser
//! only before a token that is wrong anyway.
//!
//! # Limits
//!
//! Past a budget, further contexts forget the state below, and their unit reductions are steps
//! again. A parser that is too large even so has no shortcuts.

use super::automaton::{Automaton, ParseAction};
use super::kinds::{Kinds, Writing};
use super::lexer::{Accept, Lexed, Lexer, Sort};
use super::moves::Moves;
use super::placement::Placement;
use super::productions::{NonterminalId, Productions, Symbol, TerminalId};
use super::states::State;
use crate::compiler::machines::table::{overlap, ActionId, Cell, TableState};
use crate::format::{
    ACCEPT, ANY_TOKEN, CLASS_BITS, FIRST_CLASS, NO_SHORTCUT, OWN_STATE, PEEK, PLAIN, REDUCE,
    REDUCE_EMPTY, SHIFT, SKIPPED, TAKE_BLANKS, TAKE_GAP,
};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;
use std::collections::BTreeMap;

/// The rows that may know the state below, for each state of the parser.
const CONTEXTS_PER_STATE: usize = 2;
/// A longer chain of unit reductions may be a cycle.
const LONGEST_CHAIN: usize = 64;
/// The cells that are worked out, of which a usual reduction may stand for many.
const WORK: usize = 2_000_000;
/// With so many classes, a reduction that fills so many cells of a row becomes its usual one.
const MANY_CLASSES: usize = 128;
const MANY_CELLS: usize = 12;
const LARGEST_VALUE: usize = (u32::MAX >> CLASS_BITS) as usize;

type Set<T> = IndexSet<T, FxBuildHasher>;

/// The numbers of the runtime's type of this name.
pub struct Shortcuts {
    pub lexer: Vec<[u16; 2]>,
    pub cells: Vec<u8>,
    pub rows: Vec<u32>,
    pub state_shift: u32,
}

/// The parts of a parser that its shortcuts are made from.
pub struct Plain<'a> {
    pub productions: &'a Productions,
    pub lexer: &'a Lexer,
    pub automaton: &'a Automaton,
    pub placement: &'a Placement,
    pub kinds: &'a Kinds,
}

/// What a stretch of text may be, by the accept action at its end.
#[derive(PartialEq, Eq, Hash)]
enum Class {
    /// The terminals with the kinds of their records, and then those of longer tokens.
    Tokens(Vec<(TerminalId, usize)>, Vec<TerminalId>),
    /// Only the scanner can tell.
    Unclear,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Row {
    /// A state, and where the unit reductions that can follow it lead, if that is known.
    Context(usize, BTreeMap<NonterminalId, usize>),
    /// The shortcut for each column of a second token, which only names a `Chosen` row.
    Peek(Vec<(usize, usize)>),
    /// A state, with the shortcut that a second token has chosen.
    Chosen(usize, usize),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Next {
    Row(usize),
    Goto(NonterminalId),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Shortcut {
    action: u32,
    /// The state after the unit reductions, and what they add to the last record's kind.
    state: usize,
    more: usize,
    kind: usize,
    next: Next,
}

/// A move before a class of token, which is taken for one terminal.
#[derive(Clone, Copy)]
struct Candidate {
    cell: Cell,
    terminal: TerminalId,
    /// `None` if the token is longer than what has been read.
    kind: Option<usize>,
}

struct Builder<'a> {
    parser: &'a Plain<'a>,
    moves: Moves<'a>,
    classes: &'a Set<Class>,
    /// For each terminal, the classes that may be it.
    classes_of: Vec<Vec<usize>>,
    /// For each state, the heads of the unit reductions that it makes.
    unit_heads: Vec<Vec<NonterminalId>>,
    /// The first are those of the states, with nothing known.
    rows: Set<Row>,
    shortcuts: Set<Shortcut>,
    work: usize,
}

impl Shortcuts {
    pub fn of(parser: &Plain<'_>, states: &[State]) -> Option<Shortcuts> {
        let mut classes = Set::default();
        let columns = parser.lexer.accepts.iter().map(|accept| match accept.mark {
            SKIPPED if accept.next.is_none() => ANY_TOKEN as usize,
            _ => FIRST_CLASS as usize + classes.insert_full(Class::of(parser, accept)).0,
        });
        let lexer = parser.lexer.unbroken(&Vec::from_iter(columns))?;
        let mut builder = Builder::new(parser, states, &classes);
        let mut rows = Vec::new();
        let mut size = 0;
        while let Some(row) = builder.rows.get_index(rows.len()).cloned() {
            let cells = builder.cells(rows.len(), row);
            size += cells.len();
            rows.push(Some(cells).filter(|_| size <= LARGEST_VALUE && builder.work <= WORK)?);
        }
        builder.lay_out(lexer, &rows)
    }
}

impl Class {
    fn of(parser: &Plain<'_>, accept: &Accept) -> Class {
        let own = |lexed: &Lexed| match *lexed {
            Lexed::Terminal(terminal) => Some(terminal),
            Lexed::Skipped | Lexed::Foreign => None,
        };
        let token = |(lexed, alternative): &(Lexed, usize)| {
            own(lexed).map(|terminal| (terminal, parser.kinds.of_token(terminal, *alternative)))
        };
        let longer = accept.reachable.iter().filter(|_| accept.next.is_some());
        match accept.mark {
            PLAIN => Class::Tokens(
                accept.tokens.iter().filter_map(token).collect(),
                longer.filter_map(own).collect(),
            ),
            _ => Class::Unclear,
        }
    }

    fn terminals(&self) -> impl Iterator<Item = (TerminalId, Option<usize>)> + '_ {
        let (tokens, longer) = match self {
            Class::Tokens(tokens, longer) => (&tokens[..], &longer[..]),
            Class::Unclear => (&[][..], &[][..]),
        };
        let longer = longer.iter().map(|&terminal| (terminal, None));
        tokens.iter().map(|&(terminal, kind)| (terminal, Some(kind))).chain(longer)
    }
}

impl<'a> Builder<'a> {
    fn new(parser: &'a Plain<'a>, states: &'a [State], classes: &'a Set<Class>) -> Self {
        let mut classes_of = vec![Vec::new(); parser.productions.terminals.len()];
        for (index, class) in classes.iter().enumerate() {
            class.terminals().for_each(|(terminal, _)| classes_of[terminal.0].push(index));
        }
        let unit_heads = |state: &State| {
            let ended = state.kernel.iter().filter(|it| it.rest(parser.productions).is_empty());
            ended.filter_map(|item| Some(unit(parser, item.production)?.0)).collect()
        };
        Builder {
            parser,
            moves: Moves::new(parser.productions, states, parser.automaton),
            classes,
            classes_of,
            unit_heads: states.iter().map(unit_heads).chain([Vec::new()]).collect(),
            rows: (0..=states.len()).map(|state| Row::Context(state, BTreeMap::new())).collect(),
            shortcuts: Set::default(),
            work: 0,
        }
    }

    fn goto_column(&self, head: NonterminalId) -> usize {
        FIRST_CLASS as usize + self.classes.len() + head.0
    }

    /// The row for `top` right above `below`.
    fn context(&mut self, below: usize, top: usize) -> usize {
        let mut gotos = BTreeMap::new();
        let mut due = vec![top];
        while let Some(state) = due.pop().filter(|_| gotos.len() < LONGEST_CHAIN) {
            for &head in &self.unit_heads[state] {
                let next = self.moves.goto(below, head);
                due.extend(gotos.insert(head, next).is_none().then_some(next));
            }
        }
        let row = Row::Context(top, gotos);
        match self.rows.len() < (1 + CONTEXTS_PER_STATE) * self.unit_heads.len() {
            true => self.rows.insert_full(row).0,
            false => self.rows.get_index_of(&row).unwrap_or(top),
        }
    }

    /// A cell has a row as a state, and a shortcut as an action.
    fn cells(&mut self, index: usize, row: Row) -> Vec<(usize, Cell)> {
        let action = |(column, shortcut)| (column, Cell::Action(ActionId(shortcut)));
        let (top, gotos) = match row {
            Row::Context(top, gotos) => (top, gotos),
            Row::Peek(cells) => return cells.into_iter().map(action).collect(),
            Row::Chosen(top, shortcut) => {
                let own = self.intern(Shortcut { state: top, ..Shortcut::bare(NO_SHORTCUT, 0) });
                return [(ANY_TOKEN as usize, shortcut), (OWN_STATE as usize, own)]
                    .map(action)
                    .into();
            }
        };
        let mut shortcuts = self.shortcuts_of(top, &gotos);
        self.work += shortcuts.len();
        let usual = self.usual_reduction(&shortcuts);
        let no_shortcut = Shortcut::bare(NO_SHORTCUT, 0);
        shortcuts.retain(|it| it.1 != usual.unwrap_or(no_shortcut));
        if let Some(unclear) = usual.and(self.classes.get_index_of(&Class::Unclear)) {
            shortcuts.push((FIRST_CLASS as usize + unclear, no_shortcut));
        }
        shortcuts
            .push((OWN_STATE as usize, Shortcut { state: top, ..usual.unwrap_or(no_shortcut) }));
        let mut cells =
            Vec::from_iter(shortcuts.into_iter().map(|it| action((it.0, self.intern(it.1)))));
        if let Some(state) = self.moves.states.get(index) {
            let root = (index < self.parser.productions.roots).then_some(NonterminalId(index));
            let called = state.transitions.iter().filter_map(|it| match it.0 {
                Symbol::Nonterminal(callee) => Some(callee),
                _ => None,
            });
            for head in called.chain(root) {
                let row = self.context(index, self.moves.goto(index, head));
                cells.push((self.goto_column(head), Cell::State(TableState(row))));
            }
        }
        cells.sort_unstable_by_key(|cell| cell.0);
        cells
    }

    /// Pairs of a column and a shortcut.
    fn shortcuts_of(
        &mut self,
        top: usize,
        gotos: &BTreeMap<NonterminalId, usize>,
    ) -> Vec<(usize, Shortcut)> {
        let (state, more) = self.past_default_units(top, &|head| gotos.get(&head).copied());
        if let Some(production) = self.moves.default_reduction(state) {
            let shortcut = self.reduction(state, more, production);
            return Vec::from_iter(shortcut.map(|it| (ANY_TOKEN as usize, it)));
        }
        let wanted = self.moves.terminals(state).flat_map(|it| &self.classes_of[it.0]).copied();
        let mut classes = Vec::from_iter(wanted);
        classes.sort_unstable();
        classes.dedup();
        let cell = |class: usize| {
            Some((FIRST_CLASS as usize + class, self.shortcut(top, state, more, gotos, class)?))
        };
        classes.into_iter().filter_map(cell).collect()
    }

    /// Only a lexer that ignores the parser gives tokens that are wrong where a row lacks them.
    fn usual_reduction(&self, cells: &[(usize, Shortcut)]) -> Option<Shortcut> {
        if self.classes.len() < MANY_CLASSES || matches!(self.parser.lexer.sort, Sort::ContextAware)
        {
            return None;
        }
        let mut counts = IndexMap::<Shortcut, usize, FxBuildHasher>::default();
        cells.iter().for_each(|cell| *counts.entry(cell.1).or_default() += 1);
        let least = MANY_CELLS + counts.get(&Shortcut::bare(NO_SHORTCUT, 0)).unwrap_or(&0);
        let reductions = counts.into_iter().filter(|it| it.0.action >= REDUCE && it.1 >= least);
        reductions.max_by_key(|it| it.1).map(|it| it.0)
    }

    fn intern(&mut self, shortcut: Shortcut) -> usize {
        self.shortcuts.insert_full(shortcut).0
    }

    /// The state after the unit reductions that need no token, and what they add to a kind.
    fn past_default_units(
        &self,
        mut state: usize,
        goto: &dyn Fn(NonterminalId) -> Option<usize>,
    ) -> (usize, usize) {
        let mut more = 0;
        while let Some((head, added)) =
            self.moves.default_reduction(state).and_then(|it| unit(self.parser, it))
        {
            let Some(next) = goto(head) else { break };
            state = next;
            more += added;
        }
        (state, more)
    }

    /// `None` if a token of `class` is wrong there.
    fn shortcut(
        &mut self,
        top: usize,
        mut state: usize,
        mut more: usize,
        gotos: &BTreeMap<NonterminalId, usize>,
        class: usize,
    ) -> Option<Shortcut> {
        let class = &self.classes[class];
        let no_shortcut = Some(Shortcut::bare(NO_SHORTCUT, 0));
        for _ in 0..LONGEST_CHAIN {
            let candidates = Vec::from_iter(class.terminals().flat_map(|(terminal, kind)| {
                self.moves.before(state, terminal).map(move |cell| Candidate {
                    cell,
                    terminal,
                    kind,
                })
            }));
            let Some(only) = only_move(&candidates) else {
                candidates.first()?;
                return self.peek(top, state, more, &candidates).or(no_shortcut);
            };
            let step = match self.moves.action(only.cell) {
                Some(ParseAction::Reduce(production)) => unit(self.parser, production),
                _ => None,
            };
            match step.and_then(|(head, added)| Some((*gotos.get(&head)?, added))) {
                Some((next, added)) => (state, more) = (next, more + added),
                None => return self.last_move(state, more, only).or(no_shortcut),
            }
        }
        no_shortcut
    }

    fn last_move(&mut self, state: usize, more: usize, only: Candidate) -> Option<Shortcut> {
        let (action, top, kind) = match (only.cell, self.moves.action(only.cell)) {
            (Cell::State(TableState(top)), _) => (SHIFT, top, only.kind?),
            (_, Some(ParseAction::Gap(gap, top))) => {
                let is_tested = self.parser.lexer.tested_gaps.contains(&gap);
                (if is_tested { TAKE_GAP } else { TAKE_BLANKS }, top, 0)
            }
            (_, Some(ParseAction::Reduce(index))) => return self.reduction(state, more, index),
            (_, Some(ParseAction::Accept)) => {
                return Some(Shortcut { more, ..Shortcut::bare(ACCEPT, 0) })
            }
            _ => return None,
        };
        Some(self.pushing(Shortcut { action, state, more, kind, next: Next::Row(top) }, top))
    }

    /// The unit reductions that must follow are made at once, so that more rows are the same.
    fn pushing(&mut self, shortcut: Shortcut, top: usize) -> Shortcut {
        let below = shortcut.state;
        let (top, added) = self.past_default_units(top, &|head| Some(self.moves.goto(below, head)));
        let next = Next::Row(self.context(below, top));
        Shortcut { kind: shortcut.kind + added, next, ..shortcut }
    }

    fn reduction(&mut self, state: usize, more: usize, index: usize) -> Option<Shortcut> {
        let production = &self.parser.productions.all[index];
        let (kind, more) = match self.parser.kinds.of_productions[index] {
            _ if production.trim.is_some() => return None,
            Writing::Record(kind) => (kind, more),
            Writing::UnitReduce(added) => (0, more + added),
        };
        let next = Next::Goto(production.head);
        Some(match u32::try_from(production.body.len()).ok()? {
            0 => {
                let top = self.moves.goto(state, production.head);
                self.pushing(Shortcut { action: REDUCE_EMPTY, state, more, kind, next }, top)
            }
            len => Shortcut { action: REDUCE + len - 1, state: 0, more, kind, next },
        })
    }

    /// A second token is known only after a first that has just one end.
    fn peek(
        &mut self,
        top: usize,
        state: usize,
        more: usize,
        candidates: &[Candidate],
    ) -> Option<Shortcut> {
        let mut by_class = BTreeMap::<usize, Vec<Candidate>>::new();
        for &candidate in candidates {
            candidate.kind?;
            for second in self.moves.seconds(state, candidate.terminal, candidate.cell)?.iter() {
                for &class in &self.classes_of[second] {
                    by_class.entry(class).or_default().push(candidate);
                }
            }
        }
        let cells = Vec::from_iter(by_class.into_iter().filter_map(|(class, candidates)| {
            let shortcut = self.last_move(state, more, only_move(&candidates)?)?;
            let chosen = Row::Chosen(top, self.intern(shortcut));
            let chosen = Shortcut::bare(PEEK, self.rows.insert_full(chosen).0);
            Some((FIRST_CLASS as usize + class, self.intern(chosen)))
        }));
        (!cells.is_empty()).then(|| Shortcut::bare(PEEK, self.rows.insert_full(Row::Peek(cells)).0))
    }

    fn lay_out(&self, lexer: Vec<[u16; 2]>, rows: &[Vec<(usize, Cell)>]) -> Option<Shortcuts> {
        let states = &self.parser.placement.offsets;
        let width = self.goto_column(NonterminalId(self.parser.productions.nonterminals.len()));
        let offsets = overlap(rows, width);
        let len = offsets.iter().max()? + width;
        let mask = (1 << CLASS_BITS) - 1;
        let classes = FIRST_CLASS as usize + self.classes.len();
        if classes > mask || len > LARGEST_VALUE {
            return None;
        }
        let name = |row: usize| match rows[row][0].0 == ANY_TOKEN as usize {
            true => offsets[row] << CLASS_BITS,
            false => offsets[row] << CLASS_BITS | mask,
        };
        // An empty cell names no column. Zeros are the shortest bytes to write.
        let mut cells = u128::from(u16::MAX).to_le_bytes().repeat(len);
        for (row, offset) in rows.iter().zip(&offsets) {
            for &(column, cell) in row {
                let it = match cell {
                    Cell::State(row) => Shortcut::bare(0, row.0),
                    Cell::Action(shortcut) => self.shortcuts[shortcut.0],
                    Cell::Verdict(_) => continue,
                };
                let next = match it.next {
                    Next::Row(row) => name(row),
                    Next::Goto(head) => self.goto_column(head),
                };
                let mut bytes = Vec::new();
                for half in [column, it.action as usize, it.more, it.kind] {
                    bytes.extend(u16::try_from(half).ok()?.to_le_bytes());
                }
                bytes.extend(
                    [states[it.state], next].into_iter().flat_map(|it| (it as u32).to_le_bytes()),
                );
                cells[16 * (offset + column)..][..16].copy_from_slice(&bytes);
            }
        }
        let state_shift = self.parser.placement.least_distance().ilog2();
        let mut by_state = vec![0; (self.parser.placement.len >> state_shift) + 1];
        for (row, state) in states.iter().enumerate() {
            by_state[state >> state_shift] = name(row) as u32;
        }
        Some(Shortcuts { lexer, cells, rows: by_state, state_shift })
    }
}

impl Shortcut {
    /// One that leaves the stack alone.
    fn bare(action: u32, row: usize) -> Shortcut {
        Shortcut { action, state: 0, more: 0, kind: 0, next: Next::Row(row) }
    }
}

/// The head of a production that leaves no record of its own for its only symbol, and what it adds
/// to the kind of the last record.
fn unit(parser: &Plain<'_>, index: usize) -> Option<(NonterminalId, usize)> {
    let production = &parser.productions.all[index];
    match (production.body.len(), parser.kinds.of_productions[index]) {
        (1, Writing::UnitReduce(added)) => Some((production.head, added)),
        (1, Writing::Record(0)) => Some((production.head, 0)),
        _ => None,
    }
}

/// The move that all the candidates make. Only a shift depends on which token it is.
fn only_move(candidates: &[Candidate]) -> Option<Candidate> {
    let first = *candidates.first()?;
    let is_shift = matches!(first.cell, Cell::State(_));
    let is_same = |it: &Candidate| it.cell == first.cell && (!is_shift || it.kind == first.kind);
    candidates.iter().all(is_same).then_some(first)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::parsing::fixture::parser;

    /// The action of each cell that has a move, and what it adds to the last record's kind.
    fn moves(rules: &str) -> Vec<(u32, u32)> {
        let cells = parser("tokens", &format!("%longest-match\n{rules}")).shortcuts.unwrap().cells;
        let half = |cell: &[u8], at: usize| u32::from(u16::from_le_bytes([cell[at], cell[at + 1]]));
        let used = cells.chunks(16).filter(|cell| half(cell, 0) != u16::MAX.into());
        used.map(|cell| (half(cell, 2), half(cell, 4))).collect()
    }

    #[test]
    fn a_chain_of_unit_reductions_is_a_part_of_the_next_move() {
        let moves = moves("e = e '+' t | t\nt = t '*' f | f\nf = f '!' | 'x'");
        assert!(moves.iter().any(|&(action, more)| action == SHIFT && more > 0));
        assert!(moves.iter().all(|&(action, _)| action != PEEK));
    }

    #[test]
    fn a_second_token_is_looked_at_only_where_it_decides() {
        let peeks = |rules| moves(rules).iter().any(|&(action, _)| action == PEEK);
        assert!(peeks("s = a '.' '1' | b '.' '2'\na = 'x' 'y'\nb = 'x' 'y'"));
        assert!(!peeks("s = a '.' '.' '1' | b '.' '.' '2'\na = 'x' 'y'\nb = 'x' 'y'"));
    }
}
