//! `parse`: a tree for each line, or for a whole input.

use super::failure::Failure;
use super::input::Input;
use super::line::Line;
use super::matching::report_mismatch;
use super::output::Output;
use crate::runtime::api::{Comment, Matcher, Tree};
use crate::runtime::tables::{Error, SymbolId};

/// A tree, with what the library's does not have.
pub struct Parsed<'a> {
    /// That of the text, or of the text as it was repaired.
    pub tree: &'a Tree<'a, SymbolId>,
    /// The number of the text's first line.
    pub line: u64,
    /// The bytes before the text that its offsets are to count: those of a byte-order mark.
    pub origin: usize,
    /// Empty unless they were asked for.
    pub comments: &'a [Comment],
}

/// What is done with each text. `None` is for one that has no tree.
pub type ShowTree<'a> = &'a mut dyn FnMut(Option<Parsed<'_>>, &mut Output) -> Result<(), Failure>;

/// How texts are parsed.
pub struct Parsing<'a> {
    /// It must keep tokens if comments are wanted.
    pub matcher: &'a mut Matcher<SymbolId>,
    /// The symbol that each text is to match.
    pub symbol: SymbolId,
    /// Whether to go on after a mistake.
    pub recovers: bool,
    /// Whether to find the comments.
    pub wants_comments: bool,
    /// Called for each text, before its mistakes are reported.
    pub show: ShowTree<'a>,
}

/// Shows the tree of each line that matches, and explains the others.
pub fn parse_each_line(
    parsing: &mut Parsing<'_>,
    input: &mut Input,
    output: &mut Output,
) -> Result<(), Failure> {
    while let Some(line) = input.next_line(output)? {
        parsing.parse(line, 0, output, &|error| line.failure(error))?;
    }
    Ok(())
}

impl Parsing<'_> {
    /// Returns whether the text matches.
    pub(super) fn parse(
        &mut self,
        text: Line<'_>,
        origin: usize,
        output: &mut Output,
        failure: &dyn Fn(Error) -> Failure,
    ) -> Result<bool, Failure> {
        let Parsing { matcher, symbol, .. } = self;
        let (tree, mismatches) = match self.recovers.then(|| std::str::from_utf8(text.bytes)) {
            Some(Ok(valid)) => matcher.recover(*symbol, valid).map(|it| (Some(it.0), it.1)),
            _ => matcher.parse(*symbol, text.bytes).map(|result| match result {
                Ok(tree) => (Some(tree), Vec::new()),
                Err(why) => (None, vec![why]),
            }),
        }
        .map_err(failure)?;
        let comments = match &tree {
            Some(tree) if self.wants_comments => {
                matcher.comments(*symbol, tree).map_err(failure)?
            }
            _ => Vec::new(),
        };
        let parsed = tree.as_ref().map(|tree| Parsed {
            tree,
            line: text.number,
            origin,
            comments: &comments,
        });
        (self.show)(parsed, output)?;
        tree.into_iter().for_each(|tree| matcher.recycle(tree));
        mismatches.iter().try_for_each(|why| report_mismatch(text, why, output))?;
        Ok(mismatches.is_empty())
    }
}
