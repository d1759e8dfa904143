//! The machines that match.

use super::numbers::Numbers;
use super::transitions::{Cell, State, Table};

/// How a symbol is matched.
#[derive(Clone, Copy)]
pub enum Machine {
    Dfa(&'static Dfa),
    /// The grammar's pushdown automaton, from this state.
    Deterministic(&'static Pushdown, State),
    /// As `Deterministic`, where a text can reach a fork.
    Forking(&'static Pushdown, State),
    /// The symbol's parser, which then keeps no tree.
    Parser,
    /// The generated functions of a symbol that uses values.
    Search,
}

/// A minimal DFA. The end column holds a verdict, which is 0 for "no".
pub struct Dfa {
    pub start: State,
    pub table: Table,
}

pub struct Pushdown {
    pub table: Table,
    /// A cell from this value on is an index into `actions`; a lower one is a state.
    pub first_action: u32,
    pub actions: &'static [Action],
    /// The rows of the pops, which overlap. Each has a cell for each frame that its pop can find.
    pub gotos: Numbers,
}

#[derive(Clone, Copy)]
pub enum Action {
    /// Shifts the byte, pushes these frames and goes to this state.
    Push(&'static [u32], State),
    /// Pops a frame, and goes on with its cell in the row of `gotos` at this offset.
    Pop(u32),
    /// Goes on with both these cells.
    Fork(Cell, Cell),
    Accept,
}
