//! `bnfkiln generate`, but for `--uniform`, which needs big integers.

use super::options::Generate;
use super::texts::{deliver, Texts};
use bnfkiln::console::{Failure, Output};
use bnfkiln::runtime::prelude::Grammar;

pub fn run(
    grammar: &'static Grammar,
    options: &Generate,
    output: &mut Output,
) -> Result<(), Failure> {
    let symbol = options.start.resolve(grammar)?;
    let mut generator = options.choice.generator(grammar).min_len(options.min_len);
    match options {
        Generate { all: true, .. } => deliver(options, output, || generator.all(symbol)),
        Generate { cover: true, .. } => deliver(options, output, || generator.cover(symbol)),
        Generate { invalid: true, unique: true, .. } => {
            deliver(options, output, || generator.twin().unique_invalid(symbol))
        }
        Generate { invalid: true, .. } => {
            deliver(options, output, || generator.twin().invalid(symbol))
        }
        Generate { unique: true, .. } => {
            deliver(options, output, || generator.twin().unique(symbol))
        }
        _ => {
            Texts::open(options, options.wanted(), output)?.write_batches(|most, separator, out| {
                generator.generate_some(symbol, most, separator, out)
            })
        }
    }
}
