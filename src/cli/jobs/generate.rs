//! `bnfkiln generate`, but for `--uniform`, which needs big integers.

use super::options::Generate;
use super::texts::{deliver, Texts};
use bnfkiln::console::{Failure, Output};
use bnfkiln::runtime::prelude::Grammar;
use std::collections::BTreeSet;

pub fn run(
    grammar: &'static Grammar,
    options: &Generate,
    output: &mut Output,
) -> Result<(), Failure> {
    let symbol = options.start.resolve(grammar)?;
    let mut generator = options.choice.generator(grammar).min_len(options.min_len);
    for setting in &options.settings {
        let fault = |why: &str| Failure::new(format!("--set {setting}: {why}"));
        let (label, value) = setting.split_once('=').ok_or_else(|| fault("write LABEL=VALUE"))?;
        generator = generator.set(label, value).map_err(|_| fault(&no_such_label(grammar)))?;
    }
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

fn no_such_label(grammar: &Grammar) -> String {
    let names = BTreeSet::from_iter(grammar.settable.iter().map(|site| site.name));
    match Vec::from_iter(names).join(", ") {
        names if names.is_empty() => "the grammar has no label that can be set".to_owned(),
        names => format!("no label has that name; the grammar has {names}"),
    }
}
