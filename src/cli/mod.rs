//! Carries out a command.

mod arguments;
mod catalogue;
mod export;
mod generate;

pub use arguments::Arguments;

use arguments::{Choice, Command, Files, Reading, Start};
use bnfkiln::console::commands::{Check, Expand};
use bnfkiln::console::{Console, Failure, Flow, Input, Names};
use bnfkiln::runtime::api::grammar::{Grammar, SymbolId};
use bnfkiln::runtime::generate::Producer;
use bnfkiln::runtime::matching::Machine;
use catalogue::{Entry, CATALOGUE};
use clap::CommandFactory;
use std::path::{Path, PathBuf};

pub fn run(command: Command, console: &mut Console) -> Result<(), Failure> {
    let text = match command {
        Command::Generate(options) => return generate::run(&options, console),
        Command::Expand { grammar, choice, files } => {
            let grammar = grammar.entry.grammar;
            let mut expand = Expand::new(grammar, choice.producer(grammar));
            return files.each(console, |console, input| expand.lines(console, input));
        }
        Command::Match { reading, explain } => {
            let mut check = reading.check()?;
            let read = if reading.whole { Check::match_whole } else { Check::match_lines };
            return reading
                .files
                .each(console, |console, input| read(&mut check, console, input, explain));
        }
        Command::Translate(reading) => {
            let mut check = reading.check()?;
            let read = if reading.whole { Check::translate_whole } else { Check::translate_lines };
            return reading.files.each(console, |console, input| read(&mut check, console, input));
        }
        Command::List { grammar: None } => {
            CATALOGUE.iter().map(|entry| format!("{}\n", entry.grammar.name)).collect()
        }
        Command::List { grammar: Some(entry) } => list_symbols(entry.grammar),
        Command::Code { grammar, path: false } => grammar.entry.code.to_owned(),
        Command::Code { grammar, path: true } => code_path(grammar.entry)?,
        Command::Diagram(grammar) => grammar.entry.diagram.to_owned(),
        Command::Export { start, job } => export::source(&start, job)?,
        Command::Completions { shell } => {
            clap_complete::generate(shell, &mut Arguments::command(), "bnfkiln", &mut console.out);
            return Ok(());
        }
    };
    console.out = text.into_bytes();
    Ok(())
}

fn list_symbols(grammar: &Grammar) -> String {
    let width =
        grammar.symbols.iter().map(|name| name.chars().count() + 2).max().unwrap_or(0).min(60);
    let lines = grammar.symbols.iter().zip(grammar.matcher.machines).enumerate().map(
        |(index, (name, machine))| {
            let kind = match machine {
                Machine::Dfa(_) => "DFA",
                Machine::Deterministic(_) => "deterministic",
                Machine::General => "general",
            };
            let start = if index == grammar.start { "  (start)" } else { "" };
            format!("{:width$}  {kind}{start}\n", format!("<{name}>"))
        },
    );
    lines.collect()
}

fn code_path(entry: &Entry) -> Result<String, Failure> {
    if Path::new(entry.path).exists() {
        return Ok(format!("{}\n", entry.path));
    }
    let name = entry.grammar.name;
    Err(Failure::Fatal(format!(
        "{} is gone with its build folder; `bnfkiln code {name}` prints a copy",
        entry.path
    )))
}

impl Start {
    fn resolve(&self) -> Result<(&'static Grammar, SymbolId), Failure> {
        let grammar = self.grammar.entry.grammar;
        let symbol =
            self.symbol.as_ref().map_or(Ok(grammar.start()), |name| Names::new(grammar).find(name));
        Ok((grammar, symbol.map_err(Failure::Fatal)?))
    }
}

impl Choice {
    fn producer(&self, grammar: &'static Grammar) -> Producer {
        let mut producer = Producer::new(grammar, self.seed);
        producer.stop_counting();
        if let Some(bytes) = self.max_len {
            producer.set_max_len(bytes);
        }
        producer
    }
}

impl Reading {
    fn check(&self) -> Result<Check, Failure> {
        self.start.resolve().map(|(grammar, symbol)| Check::new(grammar, symbol))
    }
}

impl Files {
    /// A file that cannot be opened is reported, and the rest are still read.
    fn each(
        &self,
        console: &mut Console,
        mut read: impl FnMut(&mut Console, Input) -> Result<Flow, Failure>,
    ) -> Result<(), Failure> {
        let standard_input = [PathBuf::from("-")];
        for path in if self.paths.is_empty() { &standard_input } else { &self.paths[..] } {
            match Input::open(path) {
                Ok(input) => match read(console, input)? {
                    Flow::Continue => console.flush()?,
                    Flow::Stop => break,
                },
                Err(message) => console.fail(message),
            }
        }
        Ok(())
    }
}
