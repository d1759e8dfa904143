//! The tables that find how a text was derived.

use super::matching::Dfa;
use super::numbers::Numbers;
use super::shortcuts::Shortcuts;
use super::symbols::SymbolId;
use super::transitions::{Lookup, Table};
use super::words::Words;
use crate::format::{Blanks, Label, Trim, DEFAULT_REDUCTION, FIRST_SYMBOL, OTHERWISE};

/// An LR automaton over tokens, which may fork.
pub struct Parser {
    pub lexer: Lexer,
    /// If one kind of gap stands between all tokens: its test. The grid then has no moves for gaps.
    pub implied_gap: Option<Label<u32>>,
    pub grid: Grid,
    /// A cell from this value on is an index into `actions`. A lower one is a state that takes the
    /// token.
    pub first_action: u32,
    pub actions: &'static [ParseAction],
    pub preference: Preference,
    /// Three numbers for each production, by which one derivation is chosen of several: its rank,
    /// of which the lowest wins; its alternative; and a bit for each optional item that it lacks.
    pub ranks: Numbers,
    /// Pairs, in two tables, of a symbol in a production and the index of another production that
    /// precedence forbids at its right edge. The first table ascends.
    pub clashing_symbols: Numbers,
    pub clashing_productions: Numbers,
    pub kinds: Kinds,
    /// Whether a record below the root can have no text.
    pub has_empty_nodes: bool,
    pub shortcuts: Option<&'static Shortcuts>,
}

/// What each kind of record is in a tree.
pub struct Kinds {
    /// For each, the pair that `role_of` gives.
    pub roles: Numbers,
    pub alternatives: Numbers,
    pub labels: Option<&'static Labels>,
}

/// A name is given as its index plus one, so that 0 stands for none.
pub struct Labels {
    /// Those of the labels and of the alternatives.
    pub names: Words,
    /// For each kind of record: the name of its alternative, and the place in `lists` of the labels
    /// of the records right below it. Such a label is twice a name, plus one if it is on text.
    pub by_kind: Numbers,
    pub lists: Numbers,
}

/// Which of two derivations wins, where one production divides a text in two ways.
#[derive(Clone, Copy)]
pub enum Preference {
    LongestItem,
    /// ANTLR's: the one whose first choice that differs is the earlier.
    EarliestChoice,
}

/// A DFA for all the tokens.
pub struct Lexer {
    pub start: u32,
    pub table: Table,
    /// A cell from this value on is the number of an accept action: tokens end before the byte. The
    /// first has no token. The column for the end has one for every state.
    pub first_accept: u32,
    /// Four numbers for each: the state after the byte, or 0; `PLAIN` or another mark; and the
    /// places in `lists` of its tokens, and of the terminals that can still be reached.
    pub accepts: Numbers,
    /// A token is a terminal and a kind.
    pub lists: Numbers,
    pub blanks: Blanks,
    pub scanning: Scanning,
}

#[derive(Clone, Copy)]
pub enum Scanning {
    /// Every token that the parser wants is tried. These are the `%skip` symbols.
    ContextAware(&'static [Dfa]),
    /// `%longest-match`, with the tokens that no DFA can read.
    LongestMatch(&'static [Nested]),
    /// ANTLR's longest match.
    Modal(&'static Modes),
}

pub struct Modes {
    /// For each mode, the state between two tokens: in the lexer's table, and in the shortcuts'.
    pub starts: Numbers,
    /// For each accept action, the place in `lists` of the commands of its pattern.
    pub commands: Numbers,
}

pub struct Nested {
    /// It takes the longest start of a text that it can, from this state.
    pub parser: &'static Parser,
    pub start: u32,
    /// 0 for a `%skip` symbol.
    pub terminal: u32,
    /// The kind of record for each alternative, or one for all.
    pub kinds: &'static [u32],
}

/// The cells of a parser. A state is the offset of its row, and 0 rejects.
#[derive(Clone, Copy)]
pub enum Grid {
    Full(Rows),
    Overlapped(Comb),
}

/// Row by row.
#[derive(Clone, Copy)]
pub struct Rows(pub &'static [u16]);

/// Row displacement: each place is a pair of its column plus one and its cell.
#[derive(Clone, Copy)]
pub struct Comb(pub Numbers);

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

/// The end of a production. They come first in `actions`, in the order of the productions.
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

impl Kinds {
    /// A record stands for a chain of nodes with one span. This gives `LIFTED`, `TURN`, `TEXT` or the top
    /// node's symbol from `FIRST_SYMBOL` on, and the kind of the rest of the chain or 0.
    #[inline(always)]
    pub fn role_of(&self, kind: u32) -> (u32, u32) {
        let pair = self.roles.range(2 * kind);
        (pair.start, pair.end)
    }

    pub fn text_kind(&self) -> u32 {
        self.alternatives.count() - 1
    }

    /// Those of the nodes that a record stands for.
    pub fn symbols_of(&self, kind: u32) -> impl Iterator<Item = SymbolId> + '_ {
        let inner =
            move |&(_, inner): &(u32, u32)| Some(self.role_of(inner)).filter(|_| inner != 0);
        let roles = std::iter::successors(Some(self.role_of(kind)), inner);
        roles.filter_map(|(role, _)| Some(SymbolId(role.checked_sub(FIRST_SYMBOL)? as usize)))
    }
}

impl Parser {
    #[inline(always)]
    pub fn action_of(&self, cell: u32) -> Option<&ParseAction> {
        self.actions.get(cell.wrapping_sub(self.first_action) as usize)
    }

    pub fn reduction_of(&self, cell: u32) -> Option<&Reduction> {
        match self.action_of(cell)? {
            ParseAction::Reduce(reduction) => Some(reduction),
            ParseAction::UnitReduce(reduction) => Some(reduction),
            ParseAction::Copy(reduction, _) => Some(reduction),
            _ => None,
        }
    }

    pub fn default_reduction(&self, state: u32) -> u32 {
        self.grid.cell(state, DEFAULT_REDUCTION)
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
    pub fn goto(&self, cells: impl Lookup, below: u32) -> u32 {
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

impl Lookup for Comb {
    #[inline(always)]
    fn cell(self, state: u32, column: u32) -> u32 {
        let pair = self.0.range(2 * (state + column));
        pair.end * u32::from(pair.start == column + 1)
    }
}

impl Lookup for Grid {
    #[inline(always)]
    fn cell(self, state: u32, column: u32) -> u32 {
        match self {
            Grid::Full(cells) => cells.cell(state, column),
            Grid::Overlapped(cells) => cells.cell(state, column),
        }
    }
}
