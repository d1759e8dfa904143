//! `match`, `parse` and `translate` with a whole input as one text. None of them reads on in a
//! pipe once the text cannot match, so an endless input ends too.

use super::failure::Failure;
use super::input::{Input, NO_MEMORY};
use super::line::Line;
use super::matching::{report_mismatch, write_verdicts};
use super::output::Output;
use super::parsing::Parsing;
use super::translate::{answer_text, Outcome};
use crate::format::is_blank;
use crate::runtime::api::Matcher;
use crate::runtime::matching::{Checkpoints, Mismatch, Run};
use crate::runtime::tables::{could_grow, Cause, Optional, SymbolId};
use std::fmt;

/// The most bytes that are kept of one text.
const LARGEST_WHOLE: u64 = 1 << 30;

/// Prints whether the input matches, and keeps none of it.
pub fn match_whole<S: Copy + Into<SymbolId>>(
    matcher: &mut Matcher<S>,
    symbol: S,
    input: &mut Input,
    output: &mut Output,
) -> Result<(), Failure> {
    begin(matcher, symbol.into(), input)?;
    let matches = stream(matcher, symbol.into(), None, input)?;
    write_verdicts(&[u32::from(matches)], output);
    if !matches {
        input.blame_encoding(output)?;
    }
    Ok(())
}

/// As `match_whole`, and says why after a `no`.
pub fn explain_whole<S: Copy + Into<SymbolId>>(
    matcher: &mut Matcher<S>,
    symbol: S,
    input: &mut Input,
    output: &mut Output,
) -> Result<(), Failure> {
    let symbol = symbol.into();
    begin(matcher, symbol, input)?;
    let mut text = Vec::new();
    let mut checkpoints = Checkpoints::new();
    let matches = stream_with(matcher, symbol, Some(&mut text), input, |run, bytes| {
        checkpoints.follow(run, bytes)
    })?;
    write_verdicts(&[u32::from(matches)], output);
    if !matches {
        read_rest_of_word(&mut text, input)?;
        let why = matcher.explain_after(symbol, &text, &checkpoints);
        report_in_whole(&text, &why.map_err(|error| limit_in(&input.name, error))?, input, output)?;
        input.blame_encoding(output)?;
    }
    Ok(())
}

/// Prints the translation of the input.
pub fn translate_whole<S: Copy + Into<SymbolId>>(
    matcher: &mut Matcher<S>,
    symbol: S,
    input: &mut Input,
    output: &mut Output,
) -> Result<(), Failure> {
    begin(matcher, symbol.into(), input)?;
    let mut text = Vec::new();
    if !read_file(&mut text, input)? {
        for wanted in matcher.grammar().framing.stop.into_iter().chain(Some(symbol.into())) {
            stream(matcher, wanted, Some(&mut text), input)?;
        }
    }
    let outcome = answer_text(matcher, symbol, &text, output.buffer());
    match outcome.map_err(|error| limit_in(&input.name, error))? {
        // That is `%otherwise`, since no UTF-8 starts so.
        Outcome::Answered if matches!(text.first(), Some(0xfe | 0xff)) => {
            input.blame_encoding(output)?
        }
        Outcome::Answered => {}
        Outcome::Rejected => reject_whole(matcher, symbol, text, input, output)?,
        Outcome::Stopped => input.stopped = true,
    }
    Ok(())
}

/// Shows the tree of the input, or says why it has none.
pub fn parse_whole(
    parsing: &mut Parsing<'_>,
    input: &mut Input,
    output: &mut Output,
) -> Result<(), Failure> {
    let origin = begin(parsing.matcher, parsing.symbol, input)?;
    let mut text = Vec::new();
    if parsing.recovers {
        while keep_next(&mut text, input)? > 0 {}
    } else if !read_file(&mut text, input)?
        && !stream(parsing.matcher, parsing.symbol, Some(&mut text), input)?
    {
        return reject_whole(parsing.matcher, parsing.symbol, text, input, output);
    }
    let line = Line { file: &input.name, number: 1, bytes: &text };
    if !parsing.parse(line, origin, output, &|error| limit_in(&input.name, error))? {
        input.blame_encoding(output)?;
    }
    Ok(())
}

/// Returns the offset in the input at which the text starts.
fn begin<S>(matcher: &Matcher<S>, symbol: SymbolId, input: &mut Input) -> Result<usize, Failure> {
    input.begin_whole(matcher.grammar().framing.marked_symbols.contains(&(symbol.0 as u32)))
}

/// Adds the next bytes of the input to `text`, and returns how many they are.
fn keep_next(text: &mut Vec<u8>, input: &mut Input) -> Result<usize, Failure> {
    let size = input.size;
    let bytes = input.next_bytes()?;
    if size.max((text.len() + bytes.len()) as u64) > LARGEST_WHOLE {
        Err(limit_in(&input.name, "the text is longer than the limit of 1 GiB"))
    } else if could_grow(text, bytes.len()) {
        text.extend_from_slice(bytes);
        Ok(bytes.len())
    } else {
        Err(limit_in(&input.name, NO_MEMORY))
    }
}

/// Reads a file that is known to end and to fit, which spares matching it on the way. Returns
/// whether `text` then has all the input.
fn read_file(text: &mut Vec<u8>, input: &mut Input) -> Result<bool, Failure> {
    let size = input.size;
    if size == 0 || size > LARGEST_WHOLE || !could_grow(text, size as usize) {
        return Ok(false);
    }
    while text.len() as u64 <= size {
        if keep_next(text, input)? == 0 {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether what was `kept` and the rest of the input match together. What it reads is kept too.
fn stream<S>(
    matcher: &mut Matcher<S>,
    symbol: SymbolId,
    kept: Option<&mut Vec<u8>>,
    input: &mut Input,
) -> Result<bool, Failure> {
    stream_with(matcher, symbol, kept, input, |run, bytes| run.feed(bytes))
}

/// As `stream`, where `feed` hands the bytes to the run.
fn stream_with<S>(
    matcher: &mut Matcher<S>,
    symbol: SymbolId,
    mut kept: Option<&mut Vec<u8>>,
    input: &mut Input,
    mut feed: impl FnMut(&mut Run<'_>, &[u8]) -> Result<bool, Cause>,
) -> Result<bool, Failure> {
    let grammar = matcher.grammar();
    let name = input.name.clone();
    let failure = |cause| limit_in(&name, grammar.error(symbol, cause));
    let mut run = matcher.start_run(symbol);
    let mut is_alive = feed(&mut run, kept.as_ref().map_or(&[], |text| text)).map_err(failure)?;
    while is_alive {
        let bytes = match &mut kept {
            Some(text) => {
                let count = keep_next(text, input)?;
                &text[text.len() - count..]
            }
            None => input.next_bytes()?,
        };
        is_alive = !bytes.is_empty() && feed(&mut run, bytes).map_err(failure)?;
    }
    run.finish().map_err(failure)
}

/// `text` is the input as far as it was read.
fn reject_whole<S: Copy + Into<SymbolId>>(
    matcher: &mut Matcher<S>,
    symbol: S,
    mut text: Vec<u8>,
    input: &mut Input,
    output: &mut Output,
) -> Result<(), Failure> {
    if Optional::Explanations.is_kept() {
        read_rest_of_word(&mut text, input)?;
        let mismatch =
            matcher.explain(symbol, &text).map_err(|error| limit_in(&input.name, error))?;
        mismatch.map_or(Ok(()), |why| report_in_whole(&text, &why, input, output))?;
    } else {
        output.reject_with(format_args!("{}: does not match", input.name))?;
    }
    input.blame_encoding(output)
}

/// The word that was found may go on past what was read.
fn read_rest_of_word(text: &mut Vec<u8>, input: &mut Input) -> Result<(), Failure> {
    if !matches!(text.last(), Some(&byte) if is_blank(byte)) {
        text.extend_from_slice(input.next_bytes()?);
    }
    Ok(())
}

fn report_in_whole(
    text: &[u8],
    why: &Mismatch,
    input: &Input,
    output: &mut Output,
) -> Result<(), Failure> {
    report_mismatch(Line { file: &input.name, number: 1, bytes: text }, why, output)
}

fn limit_in(name: &str, cause: impl fmt::Display) -> Failure {
    Failure::new(format_args!("{}: {}", name, cause))
}
