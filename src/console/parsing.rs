//! `parse`: a tree for each line, or for a whole input.

use super::failure::Failure;
use super::input::Input;
use super::matching::report_mismatch;
use super::output::Output;
use crate::runtime::api::{Matcher, Node};
use crate::runtime::tables::SymbolId;

/// What is done with the root of each tree.
pub type ShowTree<'a> = &'a mut dyn FnMut(Node<'_, SymbolId>, &mut Output) -> Result<(), Failure>;

/// Shows the tree of each line that matches `symbol`, and explains the others.
pub fn parse_each_line(
    matcher: &mut Matcher<SymbolId>,
    symbol: SymbolId,
    input: &mut Input,
    output: &mut Output,
    show: ShowTree<'_>,
) -> Result<(), Failure> {
    while let Some(line) = input.next_line(output)? {
        match matcher.parse(symbol, line.text()).map_err(|error| line.failure(error))? {
            Ok(tree) => {
                show(tree.root(), output)?;
                matcher.recycle(tree);
            }
            Err(why) => report_mismatch(line, &why, output)?,
        }
    }
    Ok(())
}
