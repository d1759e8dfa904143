//! Runs the lexer alone: for what a parse has skipped, or for the tokens of a text.

use super::input::Input;
use super::parser::Deriver;
use crate::format::is_blank;
use crate::runtime::tables::{Cause, Parser, Scanning};
use std::cmp::Reverse;
use std::ops::Range;

impl Deriver {
    /// The skipped texts around `tokens` that are more than blanks, in order.
    pub fn comments(
        &mut self,
        parser: &Parser,
        text: &[u8],
        tokens: &[Range<u32>],
    ) -> Result<Vec<Range<usize>>, Cause> {
        self.scanner.modes.clear();
        self.forget_positions();
        self.renew_steps(text.len());
        self.scanner.skipped = Some(Vec::new());
        let result = self.read_gaps(parser, text, tokens);
        let mut skipped = self.scanner.skipped.take().unwrap_or_default();
        skipped.sort_by_key(|span| (span.start, Reverse(span.end)));
        let mut end = 0;
        skipped.retain(|span| {
            let is_comment =
                span.start >= end && !text[span.clone()].iter().all(|&it| is_blank(it));
            end = if is_comment { span.end } else { end };
            is_comment
        });
        result.map(|()| skipped)
    }

    /// Under `%longest-match`: tells each token of `text`, and whether `%split` names it.
    pub fn each_token(
        &mut self,
        parser: &Parser,
        text: &[u8],
        mut tell: impl FnMut(Range<usize>, bool),
    ) -> Result<(), Cause> {
        self.forget_positions();
        self.renew_steps(text.len());
        let mut at = 0;
        while at < text.len() {
            let span = self.lexeme(parser, Input::of(text, true), at as u32)?.span;
            at = span.end as usize;
            tell(span.start as usize..at, self.scanner.split == (span.start as usize..at));
        }
        Ok(())
    }

    fn read_gaps(
        &mut self,
        parser: &Parser,
        text: &[u8],
        tokens: &[Range<u32>],
    ) -> Result<(), Cause> {
        let mut at = 0;
        if let Scanning::ContextAware(_) = parser.lexer.scanning {
            let end = text.len() as u32;
            for token in tokens.iter().cloned().chain(Some(end..end)) {
                self.lexeme(parser, Input::of(&text[..token.start as usize], true), at)?;
                at = token.end;
            }
        } else {
            while (at as usize) < text.len() {
                at = self.lexeme(parser, Input::of(text, true), at)?.span.end;
            }
        }
        Ok(())
    }
}
