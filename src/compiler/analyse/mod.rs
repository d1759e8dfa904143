//! What `bnfkiln check` says of a grammar that builds.
//!
//! # The search for an ambiguous text
//!
//! *Lineage.* It is the search for unifying counterexamples of Isradisaikul and Myers (2015), as in
//! Bison, made A* so that the first text is a shortest one. It reads characters, so it also sees
//! what is ambiguous inside a token, and in how a text is cut into tokens.
//!
//! *Invariant.* Two derivations of one text make the same moves of an LR parser up to some point,
//! where `conflicts` finds them. What came before that is shared, so each symbol there can be its
//! shortest text. From there `search` runs two left-corner parsers over the same characters. Each
//! *claims* the symbols to its left only when it needs them, and the other must then claim the
//! same. Once both have made one symbol of one stretch, any shortest context will do.
//!
//! *Over tokens.* Under `%longest-match`, or when the search has reached its limit, it runs on rules
//! in which each token ends in a *cut*, which both parsers must read at once, and each gap has a
//! blank. That removes most conflicts, and `rounds` searches from each of the others by itself.
//! The conflicts are never the parser's own: its table drops a move that always loses, as at a
//! dangling `else`, and that is an ambiguity too. Only those that a directive decides are left out.
//!
//! *Limits.* Ambiguity is undecidable, so the search is bounded by length and by work, and says
//! how far it got. It tries no text with a `%skip` symbol in a gap. The inside of `A - B` or of a
//! reserved symbol is one derivation, as it is in a tree.

mod bounds;
mod conflicts;
mod declared;
mod report;
mod rounds;
mod rules;
mod seams;
mod search;
mod side;
mod witness;

pub use report::{ambiguity, unreached, unsearched, Ambiguity};
