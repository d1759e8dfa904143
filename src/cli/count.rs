//! `bnfkiln count` and `bnfkiln generate --uniform`.

use super::arguments::Count;
use super::grammar::Grammar;
use super::jobs::{deliver, with_advice, Generate, Start, SymbolForm};
use super::note::note;
use bnfkiln::console::{Failure, Output};
use bnfkiln::runtime::api::Subject;

pub fn run(grammar: &Grammar, options: &Count, output: &mut Output) -> Result<(), Failure> {
    let subject = subject(grammar, &options.start, options.min_len, options.max_len)?;
    let count = subject.count().map_err(with_advice)?;
    if count.is_of_derivations() {
        note_derivations(&subject, "this is the number of its derivations");
    }
    output.write(format!("{count}\n"))
}

pub fn generate_uniformly(
    grammar: &Grammar,
    options: &Generate,
    output: &mut Output,
) -> Result<(), Failure> {
    let subject = subject(grammar, &options.start, options.min_len, options.choice.max_len)?;
    let texts = subject.uniform(options.choice.seed).map_err(with_advice)?;
    if texts.is_of_derivations() {
        note_derivations(&subject, "it is derivations that are equally likely");
    }
    if options.unique {
        deliver(options, output, || texts.clone().unique())
    } else {
        deliver(options, output, || texts.clone().map(Ok))
    }
}

fn subject(
    grammar: &Grammar,
    start: &Start,
    min_len: usize,
    max_len: Option<usize>,
) -> Result<Subject, Failure> {
    let SymbolForm { symbol, normal_form } =
        grammar.normal_form(Start { symbol: start.symbol.clone() })?;
    Ok(Subject { normal_form, symbol: symbol.leak(), min_len, max_len })
}

fn note_derivations(Subject { symbol, .. }: &Subject, consequence: &str) {
    note(&format!(
        "<{symbol}> may be ambiguous and its texts of these lengths cannot be counted, so {consequence}"
    ));
}
