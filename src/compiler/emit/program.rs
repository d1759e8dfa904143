//! What the earlier stages hand over.

use crate::compiler::ir::{self, facts::Facts, growth::Growth, hazards::Hazards};
use crate::compiler::machines::{answers::Answers, names::NameTable, Matchers};
use crate::compiler::network::{outline::Outline, spelling::Spelling};
use crate::compiler::parsing::Parsers;
use crate::compiler::sampling::{cycle::Cycle, generators::FusedGenerators, tally::Tallies};
use crate::compiler::search::Searches;
use crate::compiler::syntax::source::Source;
use std::rc::Rc;

/// Everything that is worked out for one grammar, ready to be written.
pub struct Program {
    pub source: Rc<Source>,
    pub grammar: Rc<ir::Grammar>,
    pub facts: Rc<Facts>,
    pub growth: Growth,
    pub matchers: Matchers,
    pub parsers: Parsers,
    pub searches: Searches,
    pub hazards: Hazards,
    pub outline: Outline,
    pub name_table: NameTable,
    pub spelling: Spelling,
    pub answers: Vec<Option<Answers>>,
    pub cycle: Option<Cycle>,
    pub fused: FusedGenerators,
    pub tallies: Tallies,
}
