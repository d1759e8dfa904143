//! Parsers for unit tests.

use super::parsers::{Parser, Parsers};
use crate::compiler::ir::fixture::lowered;
use crate::compiler::machines::Matchers;

pub fn parsers(spacing: &str, rules: &str) -> Vec<Parser> {
    let (grammar, facts) = lowered(&format!("%notation ebnf\n%spacing {spacing}\n{rules}"));
    Parsers::build(&grammar, &facts, &Matchers::build(&grammar, &facts)).all
}

/// That for the trees of the start symbol.
pub fn parser(spacing: &str, rules: &str) -> Parser {
    parsers(spacing, rules).swap_remove(0)
}
