//! What `%left`, `%right`, `%unary` and `%nearest` declare.

use crate::compiler::syntax::source::Span;
use crate::compiler::syntax::Fixity;

/// A later level binds tighter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Level(pub usize);

/// Where an operator stands.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Place {
    InFront,
    AfterOperand,
}

pub struct Declared {
    pub keyword: String,
    /// `None` for `%nearest`.
    pub level: Option<Level>,
    pub span: Span,
}

#[derive(Default)]
pub struct Precedence {
    pub fixities: Vec<Fixity>,
    pub declared: Vec<Declared>,
}

impl Precedence {
    /// Whether an operator of the level `later` takes the operand that it shares with `earlier`.
    pub fn binds_first(&self, later: Level, earlier: Level) -> bool {
        later > earlier || later == earlier && self.fixities[later.0] != Fixity::Left
    }

    pub fn is_unary(&self, level: Level) -> bool {
        self.fixities[level.0] == Fixity::Unary
    }
}
