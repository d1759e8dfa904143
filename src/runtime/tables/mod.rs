//! The static types that generated code fills in, and errors.

mod error;
mod explaining;
mod framing;
mod fused;
mod generating;
mod matching;
mod network;
mod numbers;
mod optional;
mod parsing;
mod room;
mod shortcuts;
mod symbols;
mod transitions;
mod translating;
mod words;

pub use error::{Cause, Error, ErrorKind, NO_DERIVATION};
pub use explaining::{Completions, Expectations};
pub use framing::{Extent, Framing, Prefix, Unmatched};
pub use fused::{piece, slots, step, AliasSlot, Budget, Fused, Move, Piece, Unsteered, NOTHING};
pub use generating::{
    Choice, Class, Cycle, GeneratorTables, IntegerRange, Inventory, ReadBack, Spelling, Tally,
    Turns, NO_TEXT,
};
pub use matching::{Action, Dfa, Machine, Pushdown};
pub use network::{Network, NIL};
pub use numbers::Numbers;
pub use optional::Optional;
pub use parsing::{
    Comb, Grid, Kinds, Labels, Lexer, Modes, Nested, ParseAction, Parser, Preference, Reduction,
    Rows, Scanning,
};
pub use room::{could_grow, keep_room, make_room};
pub use shortcuts::{bytes_at, Shortcuts};
pub use symbols::{SymbolId, SymbolNames};
pub use transitions::{dense, Cell, Cells, Columns, Lookup, State, Table, DEAD, REJECT};
pub use translating::{Answers, Order, OutputOp, Then, Translation, TranslatorTables};
pub use words::{append_start, Words};
