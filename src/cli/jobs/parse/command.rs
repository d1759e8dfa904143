//! Parses each text and hands its tree to a format.

use super::super::files::each_input;
use super::super::options::{Format, Parse, Reading};
use super::counts::Counts;
use super::walk::Walk;
use super::{dot, indented, json, lisp};
use bnfkiln::console::{self, Failure, Output, Parsed, Parsing};
use bnfkiln::runtime::prelude::Grammar;
use bnfkiln::Matcher;

pub fn run(grammar: &'static Grammar, options: &Parse, output: &mut Output) -> Result<(), Failure> {
    let Parse { ref reading, format, recover, tokens, comments, positions } = *options;
    let symbol = reading.start.resolve(grammar)?;
    let is_lisp = matches!(format, Format::Lisp);
    let mut matcher = Matcher::of(grammar);
    if is_lisp || tokens || comments {
        matcher.keep_tokens();
    }
    let mut counts = Counts::new(grammar.kinds_of(symbol));
    let mut is_token = vec![false; grammar.parsers.len()];
    grammar.token_symbols.iter().for_each(|&symbol| is_token[symbol as usize] = true);
    let show = &mut |parsed: Option<Parsed<'_>>, output: &mut Output| {
        let Some(parsed) = parsed else { return Ok(()) };
        let walk = Walk {
            parsed,
            names: grammar.names,
            has_tokens: tokens || is_lisp,
            has_places: positions,
        };
        match format {
            Format::Tree => indented::write(&walk, output),
            Format::Json => json::write(&walk, output),
            Format::Dot => dot::write(&walk, output),
            Format::Lisp => lisp::write(&walk, &is_token, output),
            Format::Counts => {
                counts.add(walk.parsed.tree.root());
                Ok(())
            }
        }
    };
    let matcher = &mut matcher;
    parse(
        reading,
        Parsing { matcher, symbol, recovers: recover, wants_comments: comments, show },
        output,
    )?;
    counts.write(grammar.names, output)
}

/// `match --recover`.
pub fn judge(
    grammar: &'static Grammar,
    reading: &Reading,
    output: &mut Output,
) -> Result<(), Failure> {
    let symbol = reading.start.resolve(grammar)?;
    let show = &mut |parsed: Option<Parsed<'_>>, output: &mut Output| {
        output.write(if parsed.is_some_and(|it| !it.tree.root().is_broken()) {
            "yes\n"
        } else {
            "no\n"
        })
    };
    let matcher = &mut Matcher::of(grammar);
    parse(reading, Parsing { matcher, symbol, recovers: true, wants_comments: false, show }, output)
}

fn parse(reading: &Reading, mut parsing: Parsing<'_>, output: &mut Output) -> Result<(), Failure> {
    let read = if reading.whole { console::parse_whole } else { console::parse_each_line };
    each_input(reading, output, |input, output| read(&mut parsing, input, output))
}
