//! Carries out a command.

use super::arguments::{Arguments, Command};
use super::jobs::{GeneratingJob, ReadingJob};
use super::{check, count, export};
use bnfkiln::catalogue::CATALOGUE;
use bnfkiln::console::{Failure, Output};
use clap::{CommandFactory, Parser};
use std::io::Write;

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
        Command::Generate(on) if on.options.uniform => {
            count::generate_uniformly(&on.name.open()?, &on.options, output)
        }
        Command::Count(on) => count::run(&on.name.open()?, &on.options, output),
        Command::Generate(on) => on.name.open()?.run(&GeneratingJob::Generate(on.options), output),
        Command::Expand(on) => on.name.open()?.run(&GeneratingJob::Expand(on.options), output),
        Command::Match(on) => on.name.open()?.run(&ReadingJob::Match(on.options), output),
        Command::Translate(on) => on.name.open()?.run(&ReadingJob::Translate(on.options), output),
        Command::Parse(on) => on.name.open()?.run(&ReadingJob::Parse(on.options), output),
        Command::List { name: Some(name) } => name.open()?.run(&ReadingJob::List, output),
        Command::List { name: None } => {
            CATALOGUE.iter().try_for_each(|entry| output.write(format!("{}\n", entry.name)))
        }
        Command::Code(on) if on.options.path => {
            output.write(format!("{}\n", on.name.open()?.code_path()?.display()))
        }
        Command::Code(on) if on.options.tables => {
            let tables = on.name.open()?.code()?.tables;
            tables
                .iter()
                .try_for_each(|(path, text)| output.write(format!("// {path:?}\n{text}\n")))
        }
        Command::Code(on) => output.write(&*on.name.open()?.code()?.main),
        Command::Diagram(on) => output.write(&*on.name.open()?.diagram()?),
        Command::Export(on) => export::run(&on.name.open()?, &on.options, output),
        Command::Check(options) => check::run(&options, output),
        Command::Completions { shell } => {
            clap_complete::generate(shell, &mut Arguments::command(), "bnfkiln", output.buffer());
            Ok(())
        }
    }
}
