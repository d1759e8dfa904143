//! The jobs that generate texts.

use super::files::each_file;
use super::generate;
use super::job::{tell, Job};
use super::normal_form::SymbolForm;
use super::options::{Expand, Generate, Start};
use super::wire::{Wire, Words};
use bnfkiln::console::{self, Failure, Output};
use bnfkiln::runtime::prelude::Grammar;
use std::ffi::OsString;

pub enum GeneratingJob {
    Generate(Generate),
    Expand(Expand),
    /// Tells the `SymbolForm` of a symbol.
    Normalise(Start),
}

#[allow(dead_code)] // Only a grammar file's program calls it.
pub fn serve(grammar: &'static Grammar) {
    super::job::serve::<GeneratingJob>(grammar)
}

impl Job for GeneratingJob {
    const FAMILY: &str = "generating";

    fn run(&self, grammar: &'static Grammar, output: &mut Output) -> Result<(), Failure> {
        match self {
            Self::Generate(options) => generate::run(grammar, options, output),
            Self::Expand(Expand { choice, files }) => {
                let mut generator = choice.generator(grammar);
                each_file(files, output, |input, output| {
                    console::expand(&mut generator, input, output)
                })
            }
            Self::Normalise(start) => tell(&SymbolForm::of(grammar, start)?, output),
        }
    }
}

impl Wire for GeneratingJob {
    fn put(&self, words: &mut Vec<OsString>) {
        let (name, options) = match self {
            Self::Generate(options) => ("generate", options.to_words()),
            Self::Expand(options) => ("expand", options.to_words()),
            Self::Normalise(options) => ("normalise", options.to_words()),
        };
        words.extend([name.into()].into_iter().chain(options));
    }

    fn take(words: Words<'_>) -> Option<Self> {
        match words.next()?.to_str()? {
            "generate" => Wire::take(words).map(Self::Generate),
            "expand" => Wire::take(words).map(Self::Expand),
            "normalise" => Wire::take(words).map(Self::Normalise),
            _ => None,
        }
    }
}
