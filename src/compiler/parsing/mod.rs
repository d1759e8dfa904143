//! The parsers, which find how a text was derived: for trees and for translation.
//!
//! # Lineage
//!
//! The matching machines merge rules and delay pushes, so they cannot tell a derivation. A parser
//! is an SLR(1) automaton (DeRemer 1971) over the rules as written. Its tokens are the regular
//! pieces whose insides neither a tree nor an output needs. There is no longest match: the lexer
//! offers every token that the next byte and the parser's state allow, as in context-aware
//! scanning (Van Wyk and Schwerdfeger 2007). Where several tokens or moves are left, the runtime
//! forks on a graph of stacks (Tomita 1985) until one parse remains (McPeak 2002).
//!
//! # Invariant
//!
//! Each derivation of a text, with the blanks between two tokens given to the first gap there,
//! is one run of the automaton. Only moves that would fail, or lose to another derivation, are left
//! out. So lookahead decides how fast the derivation is found, and never which one.
//!
//! # Limits
//!
//! A lexer can be exponential in the grammar. Past its budget, tokens get smaller, down to fixed
//! texts and classes. The automaton can be exponential too, and quadratic when every symbol is
//! a start. Past its budget each call of a rule becomes a move of its own, which makes the
//! table linear in the grammar and the parser top-down, with many more forks.

mod automaton;
mod greedy;
mod kinds;
mod lexer;
mod lookahead;
mod nodes;
mod parsers;
mod placement;
mod productions;
mod recogniser;

pub use automaton::{column, ParseAction};
pub use kinds::Writing;
pub use lexer::Accept;
pub use nodes::{OutputPart, Role};
pub use parsers::{Parser, Parsers};
pub use placement::Placement;
pub use productions::{Terminal, TerminalId};
