//! The `tree` format: a line a node, indented by its depth.

use super::text::{push_char, write_name, write_quoted, EXCERPT};
use super::walk::{walk, Visit};
use bnfkiln::console::{Failure, Output};
use bnfkiln::runtime::prelude::{SymbolId, SymbolNames};
use bnfkiln::Node;

/// Indentation starts again after so many levels. A left-recursive list is as deep as it is
/// long, and would take a quadratic number of spaces.
const LEVELS: usize = 40;

pub fn write(
    root: Node<'_, SymbolId>,
    names: &SymbolNames,
    output: &mut Output,
) -> Result<(), Failure> {
    walk(root, |Visit { node, has_children, depth, .. }| {
        let shown = depth % LEVELS;
        let span = node.span();
        if depth > shown {
            output.write(format!("[+{}] ", depth - shown))?;
        }
        output.write(&[b' '; 2 * LEVELS][..2 * shown])?;
        write_name(names.name_of(node.symbol_id()), push_char, output)?;
        output.write(format!(" {span:?} "))?;
        let most = if has_children { EXCERPT } else { usize::MAX };
        write_quoted(node.text(), most, push_char, output)?;
        output.write("\n")
    })
}
