//! The parsers, which find how a text was derived: for trees, translation and explanations. They
//! also match under `%longest-match`, and where no matcher's table fits.
//!
//! # Lineage
//!
//! The matching machines merge rules and delay pushes, so they cannot tell a derivation. A parser
//! is an LALR(1) automaton (DeRemer and Pennello 1982) over the rules as written. Its tokens are
//! the regular pieces whose insides neither a tree nor an output needs. Without `%longest-match`,
//! the lexer offers every token that the next byte and the parser's state allow, as in
//! context-aware scanning (Van Wyk and Schwerdfeger 2007). Where several tokens or moves are left,
//! the runtime forks on a graph of stacks (Tomita 1985) until one parse remains (McPeak 2002).
//!
//! # Invariant
//!
//! Each derivation of a text, with the blanks between two tokens given to the first gap there,
//! is one run of the automaton. Only moves that would fail, or lose to another derivation, are left
//! out. So the tables decide how fast the derivation is found, and never which one, nor whether.
//!
//! # Limits
//!
//! A lexer can be exponential in the grammar. Past its budget, tokens get smaller, down to fixed
//! texts and classes. The automaton can be exponential too, and quadratic when every symbol is
//! a start. Past its budget each call of a rule becomes a move of its own, which makes the
//! table linear in the grammar and the parser top-down, with many more forks.
//!
//! Each file uses only those above it:
//!
//! | File | Job |
//! |---|---|
//! | `roles.rs`, `nodes.rs` | Tell which rules have names, leave nodes or are tokens |
//! | `productions.rs`, `climbing.rs`, `expand.rs` | Turn rules into productions |
//! | `lookahead.rs` | Finds FIRST and FOLLOW sets |
//! | `levels.rs` | Gives each operator's production one level, and lists what precedence forbids |
//! | `recogniser.rs`, `patterns.rs`, `greedy.rs`, `lexer.rs`, `modal.rs` | Make the lexer |
//! | `misreading.rs` | Tells whether it reads generated tokens as they were written |
//! | `cuts.rs` | Tells the search for an ambiguous text what the tokens are |
//! | `states.rs`, `lalr.rs` | Make the LR(0) states and their lookahead |
//! | `settle.rs` | Drops the moves of a conflict that always lose |
//! | `automaton.rs`, `placement.rs` | Make the table |
//! | `kinds.rs` | Numbers the records of the tape |
//! | `sentences.rs` | Finds short sentences, and recognises them |
//! | `completions.rs` | Finds a short way from each state to the end, for recovery |
//! | `expectations.rs`, `forks.rs` | Say what the states stand for, and where they fork |
//! | `moves.rs`, `shortcuts.rs` | Make a faster table for the common moves |
//! | `postfix.rs` | Tells whether the outputs can be written in the order of the tape |
//! | `parsers.rs` | Shares the symbols out among parsers |
//! | `pitfalls.rs` | Warns of texts that are misread for lack of a directive |

mod automaton;
mod climbing;
mod completions;
mod cuts;
mod expand;
mod expectations;
#[cfg(test)]
mod fixture;
mod forks;
mod greedy;
mod kinds;
mod lalr;
mod levels;
mod lexer;
mod lookahead;
mod misreading;
mod modal;
mod moves;
mod nodes;
mod parsers;
mod patterns;
mod pitfalls;
mod placement;
mod postfix;
mod productions;
mod recogniser;
mod roles;
mod sentences;
mod settle;
mod shortcuts;
mod states;

pub use automaton::{column, ParseAction};
pub use cuts::{token_rules, TokenTexts};
pub use expectations::Expected;
pub use forks::Fork;
pub use kinds::Writing;
pub use lexer::{Accept, Lexed, Sort};
pub use nodes::{as_typed, only_gap, parts, OutputPart, Part, Role};
pub use parsers::{Parser, Parsers};
pub use patterns::Outcome;
pub use pitfalls::pitfalls;
pub use placement::Placement;
pub use postfix::{own_part, Postfix};
pub use productions::{Form, Gap, Slot, Terminal, TerminalId};
