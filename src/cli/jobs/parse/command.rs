//! Parses each text and hands its tree to a format.

use super::super::files::each_input;
use super::super::options::{Format, Parse};
use super::counts::Counts;
use super::lisp::Lisp;
use super::{dot, indented, json};
use bnfkiln::console::{self, Failure, Output, ShowTree};
use bnfkiln::runtime::prelude::Grammar;
use bnfkiln::Matcher;

pub fn run(
    grammar: &'static Grammar,
    Parse { reading, format }: &Parse,
    output: &mut Output,
) -> Result<(), Failure> {
    let symbol = reading.start.resolve(grammar)?;
    let names = grammar.names;
    let mut matcher = Matcher::of(grammar);
    if let Format::Lisp = format {
        matcher.keep_tokens();
    }
    let read = if reading.whole { console::parse_whole } else { console::parse_each_line };
    let mut each_tree = |show: ShowTree<'_>| {
        each_input(reading, output, |input, output| read(&mut matcher, symbol, input, output, show))
    };
    match format {
        Format::Tree => each_tree(&mut |root, output| indented::write(root, names, output)),
        Format::Json => each_tree(&mut |root, output| json::write(root, names, output)),
        Format::Dot => each_tree(&mut |root, output| dot::write(root, names, output)),
        Format::Lisp => {
            let lisp = Lisp::new(grammar);
            each_tree(&mut |root, output| lisp.write(root, output))
        }
        Format::Counts => {
            let mut counts = Counts::new(grammar.parsers[symbol.0].0);
            each_tree(&mut |root, _| {
                counts.add(root);
                Ok(())
            })?;
            counts.write(names, output)
        }
    }
}
