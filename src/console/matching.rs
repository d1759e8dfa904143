//! `match`: a `yes` or a `no` for each line.

use super::caret::caret_lines;
use super::failure::Failure;
use super::input::{Input, Terminator};
use super::line::Line;
use super::output::Output;
use crate::runtime::api::Matcher;
use crate::runtime::matching::Mismatch;
use crate::runtime::tables::{Optional, SymbolId};

/// Prints whether each line matches `symbol`.
pub fn match_each_line<S: Copy + Into<SymbolId>>(
    matcher: &mut Matcher<S>,
    symbol: S,
    input: &mut Input,
    output: &mut Output,
) -> Result<(), Failure> {
    let mut verdicts = Vec::new();
    match input.terminator {
        Terminator::LineFeed => {
            while let Some(lines) = input.next_lines(output)? {
                let result = matcher.match_batch(symbol.into(), lines.batch, &mut verdicts);
                write_verdicts(&verdicts, output);
                result.map_err(|error| lines.line_at(verdicts.len()).failure(error))?;
            }
        }
        // Only lines come in batches.
        Terminator::Nul(_) => {
            while let Some(text) = input.next_line(output)? {
                let matches = matcher.matches(symbol, text.text());
                write_verdicts(&[u32::from(matches.map_err(|error| text.failure(error))?)], output);
            }
        }
    }
    Ok(())
}

/// As `match_each_line`, and says why after each `no`.
pub fn explain_each_line<S: Copy + Into<SymbolId>>(
    matcher: &mut Matcher<S>,
    symbol: S,
    input: &mut Input,
    output: &mut Output,
) -> Result<(), Failure> {
    while let Some(line) = input.next_line(output)? {
        let mismatch = matcher.explain(symbol, line.text()).map_err(|error| line.failure(error))?;
        write_verdicts(&[u32::from(mismatch.is_none())], output);
        if let Some(why) = mismatch {
            report_mismatch(line, &why, output)?;
        }
    }
    Ok(())
}

/// Rejects a line that does not match.
pub(super) fn explain_line<S: Copy + Into<SymbolId>>(
    matcher: &mut Matcher<S>,
    symbol: S,
    line: Line<'_>,
    output: &mut Output,
) -> Result<(), Failure> {
    if Optional::Explanations.is_kept() {
        let mismatch = matcher.explain(symbol, line.text()).map_err(|error| line.failure(error))?;
        mismatch.map_or(Ok(()), |why| report_mismatch(line, &why, output))
    } else {
        output.reject(line, "does not match")
    }
}

/// Rejects `text`, which may have several lines.
pub(super) fn report_mismatch(
    text: Line<'_>,
    why: &Mismatch,
    output: &mut Output,
) -> Result<(), Failure> {
    let number = text.number + why.line() as u64 - 1;
    let carets = caret_lines(text.bytes, why);
    output.reject_with(format_args!("{}:{}:{}: {}{}", text.file, number, why.column(), why, carets))
}

/// Writes four bytes for every verdict and steps back one after a `no`, with no branch.
pub(super) fn write_verdicts(verdicts: &[u32], output: &mut Output) {
    const WORDS: [&[u8; 4]; 2] = [b"no\n ", b"yes\n"];
    let start = output.pending.len();
    output.pending.resize(start + 4 * verdicts.len(), 0);
    let out = &mut output.pending[start..];
    let mut len = 0;
    for &verdict in verdicts {
        let yes = usize::from(verdict != 0);
        out[len..len + 4].copy_from_slice(WORDS[yes]);
        len += 3 + yes;
    }
    output.pending.truncate(start + len);
    if len < 4 * verdicts.len() {
        output.note_rejection();
    }
}
