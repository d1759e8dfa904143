//! Puts an exported file together, and makes it fit.

use super::compact::compact;
use super::driver::Driver;
use super::edits::Edits;
use super::flatten::{flatten, Docs};
use super::imports::imports;
use super::library::{self, Module};
use super::names::Names;
use super::optional::leave_out;
use super::per_symbol::{thin_out, Entries};
use super::rename::rename;
use super::shake::shake;
use super::shorten::shorten;
use crate::cli::arguments::Export;
use crate::cli::grammar::{Code, Grammar};
use crate::cli::note::note;
use bnfkiln::console::{Failure, Output};
use bnfkiln::runtime::prelude::Optional;
use std::collections::BTreeSet;

const HEADING: &str =
    concat!("// Exported by bnfkiln ", env!("CARGO_PKG_VERSION"), ". Build it with `rustc -O`.\n");

/// The driver and the grammar have a module of their own, where their names hide the library's.
const OPENING: &str = "
fn main() {
    program::enter()
}

mod program {
use crate::*;

pub fn enter() {
    main()
}
";

/// The library imports these for their methods, and need not name them.
const TRAITS: [&str; 6] = ["BuildHasher", "Hasher", "Read", "TryFrom", "TryInto", "Write"];

/// These only help the optimiser. A file with a parser gives them up with its shortcuts.
const HINTS: [&str; 4] = ["#[inline]", "#[inline(always)]", "#[inline(never)]", "#[cold]"];

/// What a file can do without, in the order in which it is given up.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Saving {
    Nothing,
    GeneratorTables,
    Explanations,
    ParserSpeed,
    MatcherTables,
}

impl Saving {
    const ALL: [Saving; 5] = [
        Saving::Nothing,
        Saving::GeneratorTables,
        Saving::Explanations,
        Saving::ParserSpeed,
        Saving::MatcherTables,
    ];

    fn consequence(self) -> Option<&'static str> {
        match self {
            Saving::Nothing => None,
            Saving::GeneratorTables => Some("leaves out tables, and generates more slowly"),
            Saving::Explanations => Some("does not say why a text is rejected"),
            Saving::ParserSpeed => Some("translates more slowly, and gives no reasons"),
            Saving::MatcherTables => {
                Some("leaves out tables, matches more slowly, and gives no reasons")
            }
        }
    }
}

struct Assembled {
    text: String,
    can_reject: bool,
}

/// What an export is made from.
struct Sources<'a> {
    generated: Code,
    driver: Driver,
    library: Vec<Module>,
    names: Names,
    options: &'a Export,
}

pub fn run(grammar: &Grammar, options: &Export, output: &mut Output) -> Result<(), Failure> {
    let unreadable = |error| Failure::new(format!("cannot read the code to export: {error}"));
    let driver = Driver::of(grammar, options)?;
    let mut library = library::modules().map_err(unreadable)?;
    let names = Names::of(&library);
    library.retain(Module::is_copied);
    let sources = Sources { generated: grammar.code()?, driver, library, names, options };
    let mut least = usize::MAX;
    for saving in Saving::ALL {
        let Assembled { mut text, can_reject } = sources.assemble(saving).map_err(unreadable)?;
        if HEADING.len() + text.len() > options.max_size {
            text = compact(&text).map_err(unreadable)?;
        }
        if HEADING.len() + text.len() > options.max_size {
            text = shorten(&text).and_then(|text| compact(&text)).map_err(unreadable)?;
        }
        least = least.min(HEADING.len() + text.len());
        if least <= options.max_size {
            if let Some(consequence) = saving.consequence() {
                note(&format!("to fit {} bytes, the file {consequence}", options.max_size));
            }
            if can_reject && !options.exit_zero {
                note("after a rejected line this program ends with status 1, which online judges report as a crash; export it with --exit-zero to get 0");
            }
            return output.write(HEADING.to_owned() + &text);
        }
    }
    Err(Failure::new(format!(
        "the file cannot be made smaller than {least} bytes, and --max-size is {}",
        options.max_size
    )))
}

impl Sources<'_> {
    fn left_out(&self, saving: Saving) -> Vec<Optional> {
        let parts = [
            (Optional::NewerStd, true),
            // No export has options for lengths.
            (Optional::ExactLengths, true),
            (Optional::TokenSpans, true),
            (Optional::Recovery, true),
            (Optional::Settings, true),
            (Optional::Values, !self.driver.traits.has_values),
            (Optional::StopSymbol, self.driver.traits.stop.is_none()),
            (Optional::RejectionStatus, self.options.exit_zero),
            (Optional::GeneratorTables, saving >= Saving::GeneratorTables),
            (Optional::Explanations, saving >= Saving::Explanations),
            (Optional::ParserShortcuts, saving >= Saving::ParserSpeed),
        ];
        parts.into_iter().filter_map(|(part, is_left_out)| is_left_out.then_some(part)).collect()
    }

    /// The grammar's main file, and then its tables.
    fn flat_grammar(&self, saving: Saving) -> syn::Result<Vec<String>> {
        let syntax = syn::parse_file(&self.generated.main)?;
        let mut edits = Edits::new(&self.generated.main);
        let machines = match saving {
            // No parser can stand in for a search.
            Saving::MatcherTables if !self.driver.traits.has_values => {
                Entries::All("Machine::Parser")
            }
            _ => Entries::Only(&self.driver.symbols),
        };
        thin_out("MACHINES", machines, &syntax, &mut edits)?;
        for name in ["PARSERS", "EXPECTATIONS", "TRANSLATIONS"] {
            thin_out(name, Entries::Only(&self.driver.symbols), &syntax, &mut edits)?;
        }
        flatten(Docs::Dropped, &syntax, &mut edits);
        let tables = self.generated.tables.iter().map(|(_, source)| {
            let mut edits = Edits::new(source);
            leave_out(&self.left_out(saving), &syn::parse_file(source)?, &mut edits);
            Ok(edits.apply())
        });
        std::iter::once(Ok(edits.apply())).chain(tables).collect()
    }

    fn flat_driver(&self) -> syn::Result<Vec<String>> {
        let flat = self.driver.sources.iter().map(|source| {
            let mut edits = Edits::new(source);
            flatten(Docs::Kept, &syn::parse_file(source)?, &mut edits);
            Ok(edits.apply())
        });
        flat.collect()
    }

    fn flat_library(&self, saving: Saving) -> Vec<String> {
        let left_out = self.left_out(saving);
        let flat = self.library.iter().map(|module| {
            let mut edits = Edits::new(module.source);
            leave_out(&left_out, &module.syntax, &mut edits);
            rename(&self.names.renames_in(module), &module.syntax, &mut edits);
            flatten(Docs::Dropped, &module.syntax, &mut edits);
            edits.apply()
        });
        flat.collect()
    }

    /// What the library imports from `std`, which the driver shares.
    fn std_imports(&self) -> BTreeSet<String> {
        let all = self.library.iter().flat_map(|module| imports(&module.syntax));
        let paths = all.filter(|import| import.is_from_std()).map(|import| import.path.join("::"));
        // Edition 2015 does not have these in its prelude.
        paths.chain(["std::convert::TryFrom", "std::convert::TryInto"].map(str::to_owned)).collect()
    }

    fn assemble(&self, saving: Saving) -> syn::Result<Assembled> {
        let program = [self.flat_driver()?, self.flat_grammar(saving)?].concat();
        let library = self.flat_library(saving);
        let shaken = shake(&Vec::from_iter(program.iter().chain(&library).map(String::as_str)))?;
        let (program, library) = shaken.sources.split_at(program.len());

        let mut text = String::from("#![allow(unused, irrefutable_let_patterns)]\n\n");
        let is_used = |path: &&String| {
            path.rsplit("::")
                .next()
                .is_some_and(|name| shaken.names(name) || TRAITS.contains(&name))
        };
        text.extend(self.std_imports().iter().filter(is_used).map(|path| format!("use {path};\n")));
        text.push_str(OPENING);
        text.extend(
            program.iter().filter(|source| has_code(source)).map(|source| format!("\n{source}\n")),
        );
        text.push_str("}\n\n");
        let drops_hints = saving >= Saving::ParserSpeed && shaken.calls_method("derive");
        // The library is the same for every grammar, and is best read at its source.
        for (source, module) in library.iter().zip(&self.library).filter(|used| has_code(used.0)) {
            let mut code = compact(source)?;
            for hint in HINTS.iter().filter(|_| drops_hints) {
                code = code.replace(hint, "");
            }
            text.push_str(&format!("// {}\n{code}", module.file));
        }
        Ok(Assembled { text, can_reject: shaken.calls_method("note_rejection") })
    }
}

fn has_code(source: &str) -> bool {
    source.lines().any(|line| !line.is_empty() && !line.trim_start().starts_with("//"))
}
