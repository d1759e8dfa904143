//! Carries out a command.

use super::arguments::{Arguments, Command, Reading};
use super::catalogue::{Entry, CATALOGUE};
use super::files::each_file;
use super::{export, generate, parse};
use bnfkiln::console::{self, Failure, Input, Output};
use bnfkiln::runtime::prelude::{Grammar, Machine, SymbolId};
use bnfkiln::Matcher;
use clap::{CommandFactory, Parser};
use std::io::Write;
use std::path::Path;

type Reader = fn(&mut Matcher<SymbolId>, SymbolId, &mut Input, &mut Output) -> Result<(), Failure>;

pub fn run(output: &mut Output) -> Result<(), Failure> {
    match Arguments::try_parse() {
        Ok(arguments) => carry_out(arguments.command, output),
        Err(mistake) if mistake.use_stderr() => mistake.exit(),
        // clap's own `exit` would not notice that the help was lost.
        Err(help) => {
            help.print().and_then(|()| std::io::stdout().flush()).map_err(Failure::of_output)
        }
    }
}

fn carry_out(command: Command, output: &mut Output) -> Result<(), Failure> {
    match command {
        Command::Generate(options) => generate::run(&options, output),
        Command::Expand { grammar, choice, files } => {
            let mut generator = choice.generator(grammar.entry.grammar);
            each_file(&files, output, |input, output| {
                console::expand(&mut generator, input, output)
            })
        }
        Command::Match { reading, explain } => {
            let reader: Reader = match (reading.whole, explain) {
                (false, false) => console::match_each_line,
                (false, true) => console::explain_each_line,
                (true, false) => console::match_whole,
                (true, true) => console::explain_whole,
            };
            read(&reading, reader, output)
        }
        Command::Translate(reading) if reading.whole => {
            read(&reading, console::translate_whole, output)
        }
        Command::Translate(reading) => read(&reading, console::translate, output),
        Command::Parse { reading, format } => parse::run(&reading, format, output),
        Command::List { grammar: None } => {
            CATALOGUE.iter().try_for_each(|entry| output.write(format!("{}\n", entry.name)))
        }
        Command::List { grammar: Some(entry) } => output.write(list_symbols(entry.grammar)),
        Command::Code { grammar, path: true, .. } => output.write(code_path(grammar.entry)?),
        Command::Code { grammar, tables: true, .. } => grammar
            .entry
            .tables
            .iter()
            .try_for_each(|(path, text)| output.write(format!("// {path:?}\n{text}\n"))),
        Command::Code { grammar, .. } => output.write(grammar.entry.code),
        Command::Diagram(grammar) => output.write(grammar.entry.diagram),
        Command::Export(options) => export::run(&options, output),
        Command::Completions { shell } => {
            clap_complete::generate(shell, &mut Arguments::command(), "bnfkiln", output.buffer());
            Ok(())
        }
    }
}

fn read(reading: &Reading, reader: Reader, output: &mut Output) -> Result<(), Failure> {
    let (grammar, symbol) = reading.start.resolve()?;
    let mut matcher = Matcher::of(grammar);
    each_file(&reading.files, output, |input, output| reader(&mut matcher, symbol, input, output))
}

fn list_symbols(grammar: &Grammar) -> String {
    let widths = grammar.names.each().map(|(name, _)| name.chars().count() + 2);
    let width = widths.max().unwrap_or(0).min(60);
    let lines = grammar.names.each().map(|(name, symbol)| {
        let kind = match grammar.machines[symbol.0] {
            Machine::Dfa(_) => "DFA",
            Machine::Deterministic(..) => "deterministic",
            Machine::Forking(..) => "forking",
            Machine::General => "general",
        };
        let start = if symbol == grammar.start_symbol { "  (start)" } else { "" };
        let reason = grammar.reasons[symbol.0];
        let parting = if reason.is_empty() { "" } else { "  " };
        format!("{:width$}  {kind}{start}{parting}{reason}\n", format!("<{name}>"))
    });
    lines.collect()
}

fn code_path(Entry { path, name, .. }: &Entry) -> Result<String, Failure> {
    if Path::new(path).exists() {
        return Ok(format!("{path}\n"));
    }
    Err(Failure::new(format!(
        "{path} is gone with its build folder; `bnfkiln code {name}` prints a copy"
    )))
}
