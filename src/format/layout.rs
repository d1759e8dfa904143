//! The numbers in tables, and how texts are padded.

/// How alternatives are chosen: the argument of `%choice`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Policy {
    Random,
    PerSymbol,
    Global,
}

/// The verdict of a text that matches. In a table of answers it is the bit for `%stop`,
/// and the bits above it hold the index of the answer.
pub const MATCH: u32 = 1;
pub const ANSWER_SHIFT: u32 = 1;

/// The low bits of a sparse table's cell, which hold its column plus one.
pub const COLUMN_BITS: u32 = 9;

// The first columns of a parser's table.

/// The reduction of a state that has no other move, and so needs no token in sight.
pub const DEFAULT_REDUCTION: u32 = 0;
/// What a state does before any token that has no cell of its own.
pub const OTHERWISE: u32 = 1;
/// It is not 0 if a gap can come before the next token.
pub const MAY_SKIP: u32 = 2;
/// A column with no cell: for the nonterminals that always lead to the same state, and the tokens
/// that only another parser takes.
pub const NO_COLUMN: u32 = 3;
/// That of the end of the text. The other terminals come after it.
pub const FIRST_TERMINAL: u32 = 4;

// A parser's shortcuts.

/// A row is named by its offset, above a mask of so many bits for the class of a token. The mask is
/// 0 if the row makes one move before any token.
pub const CLASS_BITS: u32 = 13;
/// The column for no token, which has the move that a row makes before any.
pub const ANY_TOKEN: u32 = 0;
/// The column with the parser's own state, and the row's usual reduction if it has one.
pub const OWN_STATE: u32 = 1;
/// The classes of tokens come from here on, and then the nonterminals.
pub const FIRST_CLASS: u32 = 2;

/// What a shortcut does. From `REDUCE` on, it pops that many more symbols than one.
pub const SHIFT: u32 = 0;
pub const TAKE_GAP: u32 = 1;
/// Takes a gap that has a test, which holds if the gap is not empty.
pub const TAKE_BLANKS: u32 = 2;
pub const REDUCE_EMPTY: u32 = 3;
/// Makes the move that its row has for the token after the one in sight.
pub const PEEK: u32 = 4;
pub const ACCEPT: u32 = 5;
/// Leaves the move to the parser, in a row that has a usual reduction.
pub const NO_SHORTCUT: u32 = 6;
pub const REDUCE: u32 = 7;

// What a kind of node is in a tree. Kind 0 stands for no node at all.

/// No node: its children stand in its place.
pub const LIFTED: u32 = 0;
/// As `LIFTED`, but it is left out with its children if it has no text.
pub const TURN: u32 = 1;
/// A node for text. It is the role of a parser's last kind, which none of its moves writes.
pub const TEXT: u32 = 2;
/// The symbols' nodes start here.
pub const FIRST_SYMBOL: u32 = 3;

// What else a lexer's accept action says, besides its tokens.

pub const PLAIN: u32 = 0;
/// A text of a `%skip` symbol ends.
pub const SKIPPED: u32 = 1;
/// A keyword of `%split` ends.
pub const SPLITS: u32 = 2;
/// A token that nests may have begun.
pub const OPENS: u32 = 3;
/// One of ANTLR's patterns ends, and does more than give or skip a token.
pub const COMMANDS: u32 = 4;

// The commands of such a pattern. The first is one of these, where the token types come last.

pub const SKIP_TEXT: u32 = 0;
pub const READ_MORE: u32 = 1;
pub const TOO_DEEP: u32 = 2;
pub const FIRST_TYPE: u32 = 3;

// The others change the mode. Each has twice its mode added.

pub const POP_MODE: u32 = 0;
pub const PUSH_MODE: u32 = 1;
pub const SET_MODE: u32 = 2;

// The productions of an endless repeat have these in place of the number of an alternative.

pub const FIRST_TURN: u32 = 0;
pub const LATER_TURN: u32 = 1;
pub const FIRST_ALTERNATIVE: u32 = 2;

// Texts are copied in blocks of a fixed size, so each table of them is padded by one.

pub const WORD_BLOCK: usize = 16;
pub const PIECE_BLOCK: usize = 32;
pub const EXPANSION_BLOCK: usize = 64;
pub const ANSWER_BLOCK: usize = 96;

/// No text has this byte, so a search takes it for the end.
pub const END_BYTE: u8 = 0xff;
