//! What the functions of a search do.

use super::lookahead::Lookahead;
pub use super::regular::DfaId;
use super::settings::Settable;
use crate::compiler::ir::{Gap, Item, NameId, RuleId, SetId};
use crate::compiler::machines::dfa::Dfa;
use crate::compiler::parsing::Part;
use crate::format::Trim;
use indexmap::{IndexMap, IndexSet};

/// A function that can do more than this in one call is not direct, so the limits are tested in it.
pub const MOST_DIRECT_OPS: usize = 256;

#[derive(Default)]
pub struct Searches {
    pub functions: IndexMap<RuleId, Function>,
    /// For each symbol with values that needs no label from above: what reads a whole text.
    pub roots: IndexMap<RuleId, Vec<Op>>,
    pub sites: IndexSet<Site>,
    pub dfas: IndexMap<Item, Dfa>,
    /// Those of the `%skip` symbols, unless a lexer reads them.
    pub comments: Vec<DfaId>,
    pub settable: Vec<Settable>,
}

pub struct Function {
    pub body: Body,
    /// Whether it leaves neither a choice point nor a step for later.
    pub is_direct: bool,
}

pub enum Body {
    Sequence(Vec<Op>),
    Choice(Vec<Branch>),
    Repeat(Repeat),
}

pub struct Branch {
    pub lookahead: Lookahead,
    pub may_be_empty: bool,
    pub ops: Vec<Op>,
}

pub struct Repeat {
    /// What stands between two turns.
    pub gap: Vec<Op>,
    pub turn: Vec<Op>,
    pub more: Lookahead,
    pub after: Lookahead,
    pub may_be_empty: bool,
}

#[derive(Clone)]
pub enum Op {
    Literal(String),
    /// With no test, it may always be empty.
    Gap(Option<Gap>, GapEnds),
    Scan(Scan),
    Call(RuleId),
    /// Under `%longest-match`, a position that is not inside a token.
    Edge,
    End,
    Mark,
    Capture(Trim),
    Bind(NameId),
    Unbind,
    Again(NameId),
    Add(SetId),
    NotValue(NameId),
    NotMember(SetId),
    NotText(DfaId),
    OpenScope,
    CloseScope,
    /// A place in `Searches::sites`.
    Open(usize),
    Close,
}

#[derive(Clone, Copy, PartialEq)]
pub enum GapEnds {
    One,
    /// It may take comments or leave them.
    Several,
    /// It may also not be there.
    Optional,
}

/// An item that a machine reads.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Scan {
    pub item: Item,
    pub reader: Reader,
    /// What can follow, if the item may end in several places.
    pub after: Option<Lookahead>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Reader {
    /// A range symbol.
    Integer(RuleId),
    Regular(DfaId),
    Member(SetId),
    Symbol(RuleId),
}

/// What a stretch of a derivation is, in a tree and in a translation.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Site {
    pub shown: Shown,
    pub label: Option<NameId>,
    pub is_hidden: bool,
    pub is_leaf: bool,
    pub is_word: bool,
    pub output: Vec<Part>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Shown {
    #[default]
    Nothing,
    /// A symbol and its alternative.
    Node(RuleId, usize),
    Text,
    Subtree(RuleId),
}

impl Body {
    pub fn ops(&self) -> Vec<&Op> {
        match self {
            Body::Sequence(ops) => ops.iter().collect(),
            Body::Choice(branches) => branches.iter().flat_map(|branch| &branch.ops).collect(),
            Body::Repeat(repeat) => repeat.gap.iter().chain(&repeat.turn).collect(),
        }
    }
}

impl Op {
    pub fn may_leave_choice(&self) -> bool {
        match self {
            Op::Gap(_, ends) => *ends != GapEnds::One,
            Op::Scan(scan) => scan.after.is_some(),
            _ => false,
        }
    }

    pub fn callee(&self) -> Option<RuleId> {
        if let Op::Call(rule) = *self {
            Some(rule)
        } else {
            None
        }
    }
}
