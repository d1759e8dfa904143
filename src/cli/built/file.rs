//! Finds a grammar file's code and program in the cache, or makes them.

use super::cache::{key, Cache};
use super::notice::Notice;
use super::program::Program;
use super::rustc::Rustc;
use super::setup::{write_files, Setup, FAMILIES};
use crate::cli::jobs::{Job, ReadingJob, Wire};
use crate::cli::sources::COMPILER_FINGERPRINT;
use crate::compiler::{fingerprint, Compiled, LARGEST_GRAMMAR};
use bnfkiln::console::Failure;
use std::cell::Cell;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};

// Beside the Rust, whose files all end in `.rs` or `.tables`.
const WARNINGS: &str = "warnings.txt";
const TABLES: &str = "tables.txt";
const DIAGRAM: &str = "diagram.html";
const FOR_READING: &str = "for-reading.txt";

/// As much as the compiler needs to see that it is too large.
pub fn read_grammar(path: &Path) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::new();
    let read = File::open(path)
        .and_then(|file| file.take(LARGEST_GRAMMAR as u64 + 1).read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|error| Failure::of_input(path.display(), error))
}

/// One spelling for `g.bnf`, `./g.bnf` and its whole path, so that they share a build.
fn shortest_form(path: &Path) -> PathBuf {
    let below_here = || {
        let folder = fs::canonicalize(Path::new(".").join(path).parent()?).ok()?;
        Some(folder.strip_prefix(fs::canonicalize(".").ok()?).ok()?.join(path.file_name()?))
    };
    below_here()
        .unwrap_or_else(|| path.components().filter(|it| *it != Component::CurDir).collect())
}

pub struct GrammarFile {
    path: PathBuf,
    name: String,
    bytes: Vec<u8>,
    fingerprint: u64,
    cache: Cache,
    has_warned: Cell<bool>,
}

/// What the compiler wrote.
pub struct Code<'a> {
    file: &'a GrammarFile,
    entry: PathBuf,
}

impl GrammarFile {
    pub fn open(path: &Path) -> Result<GrammarFile, Failure> {
        let bytes = read_grammar(path)?;
        let path = &shortest_form(path);
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let fingerprint = fingerprint(path, &bytes);
        let cache = Cache::open()?;
        Ok(GrammarFile {
            path: path.to_owned(),
            name,
            bytes,
            fingerprint,
            cache,
            has_warned: Cell::new(false),
        })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Warnings and generated comments cite the path.
    fn code_key(&self) -> String {
        key("code", (COMPILER_FINGERPRINT, &self.path, self.fingerprint))
    }

    pub fn code(&self) -> Result<Code<'_>, Failure> {
        let entry = self.cache.find(&self.code_key()).map_or_else(|| self.compile(), Ok)?;
        self.warn(&entry)?;
        Ok(Code { file: self, entry })
    }

    fn compile(&self) -> Result<PathBuf, Failure> {
        let path = self.path.display();
        let (compiled, rust) = Notice::during(&format!("compiling {path}"), || {
            let compiled = Compiled::new(&self.path, &self.bytes);
            let rust = compiled.rust();
            (compiled, rust)
        });
        let diagnostics =
            String::from_iter(compiled.diagnostics().map(|text| format!("{text}\n\n")));
        let Some((rust, diagram)) = rust.zip(compiled.diagram()) else {
            let _ = io::stderr().write_all(diagnostics.as_bytes());
            return Err(Failure::new(format!("{path} has errors")));
        };
        if compiled.fingerprint != self.fingerprint {
            return Err(Failure::new(format!(
                "a file that {path} includes has just changed; try again"
            )));
        }
        // A path may have any character but NUL.
        let list = Vec::from_iter(rust.tables.iter().map(|table| &table.0[..])).join("\0");
        let others = [
            (WARNINGS, diagnostics),
            (TABLES, list),
            (DIAGRAM, diagram),
            (FOR_READING, rust.for_reading),
        ]
        .map(|(name, text)| (name.to_owned(), text));
        let files =
            rust.tables.into_iter().chain(others).chain([(format!("{}.rs", self.name), rust.main)]);
        self.cache.make(&self.code_key(), |entry| {
            write_files(entry, files).map_err(|error| self.cache.failure(error))
        })
    }

    /// Lets the file's program do `job` in place of this process, and returns only if it cannot.
    pub fn take_over<J: Job>(&self, job: &J) -> Result<(), Failure> {
        self.program(J::FAMILY)?.take_over(job)
    }

    /// What the file's program tells for `job`.
    pub fn ask<J: Job, T: Wire>(&self, job: &J) -> Result<T, Failure> {
        self.program(J::FAMILY)?.ask(job)
    }

    /// A program for reading has only that family of jobs. One for generating has all the code,
    /// and so every family that was set up when it was built.
    fn program_key(&self, families: &[&str], setup: &Setup<'_>) -> String {
        key("program", (self.code_key(), setup.version(), families))
    }

    fn program(&self, family: &'static str) -> Result<Program, Failure> {
        // The grammar's own errors come first, as they need no `rustc`.
        let rustc =
            Rustc::find(self.cache.folder()).or_else(|failure| self.code().and(Err(failure)))?;
        let setup = Setup { cache: &self.cache, rustc };
        let find = |families: &[&str]| self.cache.find(&self.program_key(families, &setup));
        let found = find(&FAMILIES).or_else(|| find(&[family]));
        let entry = found.map_or_else(|| self.build(family, &setup), Ok)?;
        self.warn(&entry)?;
        Ok(Program::in_entry(&entry))
    }

    fn build(&self, family: &'static str, setup: &Setup<'_>) -> Result<PathBuf, Failure> {
        let warnings = self.code()?.entry.join(WARNINGS);
        let (library, mut families) = setup.crates(family)?;
        let mut root = format!("{}.rs", self.name);
        if family == ReadingJob::FAMILY {
            families.retain(|jobs| jobs.name == family);
            root = FOR_READING.to_owned();
        }
        let key = self.program_key(&Vec::from_iter(families.iter().map(|jobs| jobs.name)), setup);
        self.cache.make(&key, |entry| {
            fs::copy(warnings, entry.join(WARNINGS)).map_err(|error| self.cache.failure(error))?;
            let code = format!("{}/{root}", self.code_key());
            Notice::during(&format!("building {}", self.path.display()), || {
                Program::build(&code, &library, &families, entry, setup)
            })
        })
    }

    /// A run says the same whether or not it finds the cache filled.
    fn warn(&self, entry: &Path) -> Result<(), Failure> {
        if !self.has_warned.replace(true) {
            let _ = io::stderr().write_all(self.read(&entry.join(WARNINGS))?.as_bytes());
        }
        Ok(())
    }

    fn read(&self, path: &Path) -> Result<String, Failure> {
        fs::read_to_string(path).map_err(|error| self.cache.failure(error))
    }
}

impl Code<'_> {
    pub fn path(&self) -> PathBuf {
        self.entry.join(format!("{}.rs", self.file.name))
    }

    pub fn main(&self) -> Result<String, Failure> {
        self.file.read(&self.path())
    }

    /// Each one's path from the folder of `main`, and its text.
    pub fn tables(&self) -> Result<Vec<(String, String)>, Failure> {
        let list = self.file.read(&self.entry.join(TABLES))?;
        list.split('\0')
            .map(|path| Ok((path.to_owned(), self.file.read(&self.entry.join(path))?)))
            .collect()
    }

    pub fn diagram(&self) -> Result<String, Failure> {
        self.file.read(&self.entry.join(DIAGRAM))
    }
}
