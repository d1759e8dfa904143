//! The tables that find how a text was derived.

use super::matching::Dfa;
use super::numbers::Numbers;
use super::transitions::{Lookup, Table};
use crate::format::{Label, Trim, OTHERWISE};

/// An LR automaton over tokens, which may fork.
pub struct Parser {
    /// 0 or 1, as a grammar has at most two.
    pub number: usize,
    pub lexer: Lexer,
    pub grid: Grid,
    /// A cell from this value on is an index into `actions`. A lower one is a state that takes the
    /// token.
    pub first_action: u32,
    pub actions: &'static [ParseAction],
    /// For each kind of record, the pair that `role_of` gives.
    pub roles: Numbers,
    pub alternatives: Numbers,
}

/// A DFA for all the tokens.
pub struct Lexer {
    pub start: u32,
    pub table: Table,
    /// A cell from this value on is a place in `accepts`, where tokens end before the byte.
    pub first_accept: u32,
    /// Each has: the state after the byte, or 0; a count of tokens, and the terminal and kind of
    /// each; a count of the terminals that this state can lead to, or 0 for many, and those.
    pub accepts: Numbers,
    /// A bit for each blank that starts no token and no comment.
    pub passed_blanks: u64,
    /// Whether a blank can both start a token and be taken by a gap.
    pub blanks_are_both: bool,
    /// The `%skip` symbols.
    pub comments: &'static [Dfa],
}

/// The cells of a parser. A state is the offset of its row, and 0 rejects.
#[derive(Clone, Copy)]
pub enum Grid {
    Full(Rows),
    Listed(Lists),
}

/// Row by row.
#[derive(Clone, Copy)]
pub struct Rows(pub &'static [u16]);

/// Each row is a count, and so many pairs of a column and a cell, in order.
#[derive(Clone, Copy)]
pub struct Lists(pub Numbers);

#[derive(Clone, Copy)]
pub enum ParseAction {
    Reduce(Reduction),
    /// As `Reduce` of one symbol, whose record gets the node: `kind` is added to its own.
    UnitReduce(Reduction),
    /// As `Reduce`, for a node that leaves out what gaps took only at these ends.
    Copy(Reduction, Trim),
    /// Takes what lies before the token in sight, if that is something or the position passes
    /// this test, and goes to this state.
    Gap(Label<u32>, u32),
    /// Takes nothing, and goes to this state.
    Enter(u32),
    /// Goes on with both these cells.
    Fork(u32, u32),
    Accept,
}

/// The end of a production. Of two for one nonterminal, the earlier in `actions` is preferred.
#[derive(Clone, Copy)]
pub struct Reduction {
    pub len: u32,
    /// Of the record that it leaves, or 0 for none.
    pub kind: u32,
    /// The state that it leads to is the cell in this column, or failing that `default_goto`.
    pub column: u32,
    /// No other nonterminal of the same text has this one.
    pub default_goto: u32,
    /// Its symbols are numbered from this on, among those of all productions.
    pub first_symbol: u32,
}

impl Parser {
    /// A record stands for a chain of nodes with one span. This gives `LIFTED`, `TURN` or the top
    /// node's symbol from `FIRST_SYMBOL` on, and the kind of the rest of the chain or 0.
    #[inline(always)]
    pub fn role_of(&self, kind: u32) -> (u32, u32) {
        let pair = self.roles.range(2 * kind);
        (pair.start, pair.end)
    }

    #[inline(always)]
    pub fn action_of(&self, cell: u32) -> Option<&ParseAction> {
        self.actions.get(cell.wrapping_sub(self.first_action) as usize)
    }

    pub fn is_state(&self, cell: u32) -> bool {
        cell != 0 && cell < self.first_action
    }

    /// What `state` does before a token.
    #[inline(always)]
    pub fn cell_before(&self, state: u32, terminal: u32) -> u32 {
        match self.grid.cell(state, terminal) {
            0 => self.grid.cell(state, OTHERWISE),
            cell => cell,
        }
    }
}

impl Reduction {
    #[inline(always)]
    pub fn goto(&self, cells: Grid, below: u32) -> u32 {
        match cells.cell(below, self.column) {
            0 => self.default_goto,
            state => state,
        }
    }
}

impl ParseAction {
    pub const fn unit_reduce(kind: u32, column: u32, default_goto: u32) -> ParseAction {
        ParseAction::UnitReduce(Reduction { len: 1, kind, column, default_goto, first_symbol: 0 })
    }

    pub const fn reduce(
        len: u32,
        kind: u32,
        column: u32,
        default_goto: u32,
        first_symbol: u32,
    ) -> ParseAction {
        ParseAction::Reduce(Reduction { len, kind, column, default_goto, first_symbol })
    }
}

impl Lookup for Rows {
    #[inline(always)]
    fn cell(self, state: u32, column: u32) -> u32 {
        self.0[state as usize + column as usize].into()
    }
}

impl Lookup for Lists {
    #[inline(always)]
    fn cell(self, state: u32, column: u32) -> u32 {
        let mut first = state + 1;
        let mut count = self.0.get(state);
        while count > 1 {
            let half = count / 2;
            first += 2 * half * u32::from(self.0.get(first + 2 * half) <= column);
            count -= half;
        }
        if count == 1 && self.0.get(first) == column {
            self.0.get(first + 1)
        } else {
            0
        }
    }
}

impl Lookup for Grid {
    #[inline(always)]
    fn cell(self, state: u32, column: u32) -> u32 {
        match self {
            Grid::Full(cells) => cells.cell(state, column),
            Grid::Listed(cells) => cells.cell(state, column),
        }
    }
}
