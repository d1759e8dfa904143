//! The pest parser for the pieces of a line.

#[derive(pest_derive::Parser)]
#[grammar = "compiler/syntax/bnf/bnf.pest"]
pub struct Bnf;

pub type Pair<'a> = crate::compiler::syntax::pair::Pair<'a, Rule>;
