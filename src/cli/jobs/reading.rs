//! The jobs that read texts, or only tell of the grammar.

use super::files::each_input;
use super::job::{tell, Job};
use super::options::{Match, Parse, Reading, Start};
use super::wire::{wired, Wire, Words};
use super::{list, parse};
use bnfkiln::console::{self, Failure, Input, Output};
use bnfkiln::runtime::prelude::{Grammar, SymbolId, Translation};
use bnfkiln::Matcher;
use std::ffi::OsString;

type Reader = fn(&mut Matcher<SymbolId>, SymbolId, &mut Input, &mut Output) -> Result<(), Failure>;

pub enum ReadingJob {
    List,
    Match(Match),
    Translate(Reading),
    Parse(Parse),
    /// Tells the `Traits` of a symbol.
    Describe(Start),
}

#[allow(dead_code)] // Only a grammar file's program calls it.
pub fn serve(grammar: &'static Grammar) {
    super::job::serve::<ReadingJob>(grammar)
}

impl Job for ReadingJob {
    const FAMILY: &str = "reading";

    fn run(&self, grammar: &'static Grammar, output: &mut Output) -> Result<(), Failure> {
        let mut read = |reading: &Reading, reader: Reader| {
            let symbol = reading.start.resolve(grammar)?;
            let mut matcher = Matcher::of(grammar);
            each_input(reading, output, |input, output| reader(&mut matcher, symbol, input, output))
        };
        match self {
            Self::Match(Match { reading, recover: true, .. }) => {
                parse::judge(grammar, reading, output)
            }
            Self::Match(Match { reading, explain, .. }) => match (reading.whole, explain) {
                (false, false) => read(reading, console::match_each_line),
                (false, true) => read(reading, console::explain_each_line),
                (true, false) => read(reading, console::match_whole),
                (true, true) => read(reading, console::explain_whole),
            },
            Self::Translate(reading) if reading.whole => read(reading, console::translate_whole),
            Self::Translate(reading) => read(reading, console::translate),
            Self::Parse(options) => parse::run(grammar, options, output),
            Self::List => output.write(list::symbols(grammar)),
            Self::Describe(start) => tell(&Traits::of(grammar, start)?, output),
        }
    }
}

impl Wire for ReadingJob {
    fn put(&self, words: &mut Vec<OsString>) {
        let (name, options) = match self {
            Self::List => ("list", Vec::new()),
            Self::Match(options) => ("match", options.to_words()),
            Self::Translate(options) => ("translate", options.to_words()),
            Self::Parse(options) => ("parse", options.to_words()),
            Self::Describe(options) => ("describe", options.to_words()),
        };
        words.extend([name.into()].into_iter().chain(options));
    }

    fn take(words: Words<'_>) -> Option<Self> {
        match words.next()?.to_str()? {
            "list" => Some(Self::List),
            "match" => Wire::take(words).map(Self::Match),
            "translate" => Wire::take(words).map(Self::Translate),
            "parse" => Wire::take(words).map(Self::Parse),
            "describe" => Wire::take(words).map(Self::Describe),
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
        /// Whether some symbol of the grammar uses values.
        pub has_values: bool,
    }
}

impl Traits {
    pub fn of(grammar: &'static Grammar, start: &Start) -> Result<Traits, Failure> {
        let SymbolId(symbol) = start.resolve(grammar)?;
        let has_answers = matches!(grammar.translations[symbol], Translation::Answers(_));
        Ok(Traits {
            symbol,
            stop: grammar.framing.stop.map(|stop| stop.0),
            has_answers,
            has_values: !grammar.valued.is_empty(),
        })
    }
}
