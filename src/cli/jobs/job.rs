//! Carries out a job with a grammar.

use super::equations::Spelt;
use super::files::{each_file, each_input};
use super::options::{Expand, Generate, Match, Parse, Reading, Start};
use super::wire::{wired, Wire, Words};
use super::{generate, list, parse};
use bnfkiln::console::{self, Failure, Input, Output};
use bnfkiln::runtime::prelude::{Grammar, SymbolId, Translation};
use bnfkiln::Matcher;
use std::ffi::OsString;

type Reader = fn(&mut Matcher<SymbolId>, SymbolId, &mut Input, &mut Output) -> Result<(), Failure>;

pub enum Job {
    List,
    Generate(Generate),
    Expand(Expand),
    Match(Match),
    Translate(Reading),
    Parse(Parse),
    /// Prints the `Traits` of a symbol, a word a line.
    Describe(Start),
    /// Prints the `Spelt` of a symbol in the same way.
    Spell(Start),
}

impl Job {
    pub fn run(&self, grammar: &'static Grammar, output: &mut Output) -> Result<(), Failure> {
        let mut read = |reading: &Reading, reader: Reader| {
            let (symbol, mut matcher) = (reading.start.resolve(grammar)?, Matcher::of(grammar));
            each_input(reading, output, |input, output| reader(&mut matcher, symbol, input, output))
        };
        match self {
            Job::Match(Match { reading, explain }) => match (reading.whole, explain) {
                (false, false) => read(reading, console::match_each_line),
                (false, true) => read(reading, console::explain_each_line),
                (true, false) => read(reading, console::match_whole),
                (true, true) => read(reading, console::explain_whole),
            },
            Job::Translate(reading) if reading.whole => read(reading, console::translate_whole),
            Job::Translate(reading) => read(reading, console::translate),
            Job::Parse(options) => parse::run(grammar, options, output),
            Job::Generate(options) => generate::run(grammar, options, output),
            Job::Expand(Expand { choice, files }) => {
                let mut generator = choice.generator(grammar);
                each_file(files, output, |input, output| {
                    console::expand(&mut generator, input, output)
                })
            }
            Job::List => output.write(list::symbols(grammar)),
            Job::Describe(start) => tell(&Traits::of(grammar, start)?, output),
            Job::Spell(start) => tell(&Spelt::of(grammar, start)?, output),
        }
    }
}

fn tell(answer: &impl Wire, output: &mut Output) -> Result<(), Failure> {
    answer
        .to_words()
        .iter()
        .try_for_each(|word| output.write(format!("{}\n", word.to_string_lossy())))
}

impl Wire for Job {
    fn put(&self, words: &mut Vec<OsString>) {
        let (name, options) = match self {
            Job::List => ("list", Vec::new()),
            Job::Generate(options) => ("generate", options.to_words()),
            Job::Expand(options) => ("expand", options.to_words()),
            Job::Match(options) => ("match", options.to_words()),
            Job::Translate(options) => ("translate", options.to_words()),
            Job::Parse(options) => ("parse", options.to_words()),
            Job::Describe(options) => ("describe", options.to_words()),
            Job::Spell(options) => ("spell", options.to_words()),
        };
        words.extend([name.into()].into_iter().chain(options));
    }

    fn take(words: Words<'_>) -> Option<Job> {
        match words.next()?.to_str()? {
            "list" => Some(Job::List),
            "generate" => Wire::take(words).map(Job::Generate),
            "expand" => Wire::take(words).map(Job::Expand),
            "match" => Wire::take(words).map(Job::Match),
            "translate" => Wire::take(words).map(Job::Translate),
            "parse" => Wire::take(words).map(Job::Parse),
            "describe" => Wire::take(words).map(Job::Describe),
            "spell" => Wire::take(words).map(Job::Spell),
            _ => None,
        }
    }
}

wired! {
    /// What `export` must know of a symbol and its grammar.
    pub struct Traits {
        pub symbol: usize,
        pub stop: Option<usize>,
        /// Whether a table has its translations.
        pub has_answers: bool,
    }
}

impl Traits {
    pub fn of(grammar: &'static Grammar, start: &Start) -> Result<Traits, Failure> {
        let SymbolId(symbol) = start.resolve(grammar)?;
        let has_answers = matches!(grammar.translations[symbol], Translation::Answers(_));
        Ok(Traits { symbol, stop: grammar.framing.stop.map(|stop| stop.0), has_answers })
    }
}
