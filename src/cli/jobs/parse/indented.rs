//! The `tree` format: a line a node, indented by its depth.

use super::text::{push_char, write_quoted, write_title, EXCERPT};
use super::walk::{Visit, Walk};
use bnfkiln::console::{Failure, Output};

/// Indentation starts again after so many levels. A left-recursive list is as deep as it is
/// long, and would take a quadratic number of spaces.
const LEVELS: usize = 40;

pub fn write(walk: &Walk<'_>, output: &mut Output) -> Result<(), Failure> {
    walk.each(&|_| false, &mut |visit| {
        let Visit { ref span, has_children, depth, .. } = visit;
        let shown = depth % LEVELS;
        if depth > shown {
            output.write(format!("[+{}] ", depth - shown))?;
        }
        output.write(&[b' '; 2 * LEVELS][..2 * shown])?;
        write_title(walk, &visit, push_char, output)?;
        output.write(format!(" {span:?} "))?;
        let most = if has_children { EXCERPT } else { usize::MAX };
        write_quoted(visit.text, most, push_char, output)?;
        output.write("\n")
    })
}
