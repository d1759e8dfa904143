//! The grammar that a command names: one that was compiled in, or a file.

use super::built::{read_grammar, GrammarFile};
use super::jobs::{GeneratingJob, Job, ReadingJob, Start, SymbolForm, Traits};
use super::note::note;
use crate::compiler::fingerprint;
use bnfkiln::catalogue::{Entry, CATALOGUE};
use bnfkiln::console::{nearest, Failure, Output};
use clap::builder::{PossibleValue, TypedValueParser};
use clap::error::ErrorKind;
use std::borrow::Cow;
use std::ffi::OsStr;
use std::io::{stderr, IsTerminal};
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub enum Name {
    CompiledIn(&'static Entry),
    File(PathBuf),
}

pub enum Grammar {
    CompiledIn(&'static Entry),
    File(GrammarFile),
}

pub struct Code {
    pub main: Cow<'static, str>,
    /// The files that `main` includes: each one's path from its folder, and its text.
    pub tables: Vec<(String, Cow<'static, str>)>,
}

impl Name {
    pub fn open(&self) -> Result<Grammar, Failure> {
        match self {
            Name::CompiledIn(entry) => {
                note_if_changed(entry);
                Ok(Grammar::CompiledIn(entry))
            }
            Name::File(path) => GrammarFile::open(path).map(Grammar::File),
        }
    }
}

/// Only for a person, since a script may rightly go on with the grammar that it has.
fn note_if_changed(Entry { source, name, fingerprint: built, .. }: &Entry) {
    let path = Path::new(source);
    if stderr().is_terminal()
        && read_grammar(path).is_ok_and(|bytes| fingerprint(path, &bytes) != *built)
    {
        let advice = "run `cargo build`, or name the file instead";
        note(&format!("{source} has changed since {name:?} was compiled in; {advice}"));
    }
}

impl Grammar {
    pub fn name(&self) -> &str {
        match self {
            Grammar::CompiledIn(entry) => entry.name,
            Grammar::File(file) => file.name(),
        }
    }

    pub fn run(&self, job: &impl Job, output: &mut Output) -> Result<(), Failure> {
        match self {
            Grammar::CompiledIn(entry) => job.run(entry.grammar, output),
            Grammar::File(file) => file.take_over(job),
        }
    }

    pub fn traits(&self, start: Start) -> Result<Traits, Failure> {
        match self {
            Grammar::CompiledIn(entry) => Traits::of(entry.grammar, &start),
            Grammar::File(file) => file.ask(&ReadingJob::Describe(start)),
        }
    }

    pub fn normal_form(&self, start: Start) -> Result<SymbolForm, Failure> {
        match self {
            Grammar::CompiledIn(entry) => SymbolForm::of(entry.grammar, &start),
            Grammar::File(file) => file.ask(&GeneratingJob::Normalise(start)),
        }
    }

    pub fn code(&self) -> Result<Code, Failure> {
        match self {
            Grammar::CompiledIn(entry) => {
                let tables =
                    entry.tables.iter().map(|&(path, text)| (path.to_owned(), text.into()));
                Ok(Code { main: entry.code.into(), tables: tables.collect() })
            }
            Grammar::File(file) => {
                let code = file.code()?;
                let tables = code.tables()?.into_iter().map(|(path, text)| (path, text.into()));
                Ok(Code { main: code.main()?.into(), tables: tables.collect() })
            }
        }
    }

    pub fn code_path(&self) -> Result<PathBuf, Failure> {
        match self {
            Grammar::CompiledIn(Entry { path, .. }) if Path::new(path).exists() => Ok(path.into()),
            Grammar::CompiledIn(Entry { path, name, .. }) => Err(Failure::new(format!(
                "{path} is gone with its build folder; `bnfkiln code {name}` prints a copy"
            ))),
            Grammar::File(file) => Ok(file.code()?.path()),
        }
    }

    pub fn diagram(&self) -> Result<Cow<'static, str>, Failure> {
        match self {
            Grammar::CompiledIn(entry) => Ok(entry.diagram.into()),
            Grammar::File(file) => Ok(file.code()?.diagram()?.into()),
        }
    }
}

fn names() -> impl Iterator<Item = &'static str> {
    CATALOGUE.iter().map(|entry| entry.name)
}

/// Reads a `Name` for clap, which also gets the compiled-in ones for completions.
#[derive(Clone)]
pub struct NameParser;

impl TypedValueParser for NameParser {
    type Value = Name;

    fn parse_ref(
        &self,
        command: &clap::Command,
        _: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<Name, clap::Error> {
        let entry = CATALOGUE.iter().find(|entry| value == entry.name);
        let path = Path::new(value);
        let file = || (path.exists() && !path.is_dir()).then(|| Name::File(path.to_owned()));
        entry.map(Name::CompiledIn).or_else(file).ok_or_else(|| {
            let message = format!(
                "no grammar is named {value:?}, and there is no such file; the nearest is {:?}\n\n\
                 `bnfkiln list` shows the grammars that are compiled in.",
                nearest(&path.file_stem().unwrap_or_default().to_string_lossy(), names())
                    .unwrap_or_default(),
            );
            command.clone().error(ErrorKind::InvalidValue, message)
        })
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(names().map(PossibleValue::new)))
    }
}
