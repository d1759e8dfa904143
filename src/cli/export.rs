//! `bnfkiln export`: one Rust file made of the runtime, a grammar's code and a driver,
//! the very sources that the binaries are built from.

use super::arguments::{Job, Start};
use bnfkiln::console::Failure;

/// What online judges commonly accept.
const LARGEST: usize = 512_000;
const RUNTIME: &str = include_str!(concat!(env!("OUT_DIR"), "/runtime.rs"));

const FORMAT: &str = include_str!(concat!(env!("OUT_DIR"), "/format.rs"));
const CONSOLE: &str = include_str!(concat!(env!("OUT_DIR"), "/console.rs"));

/// A module of a generated file, and the type of its tables.
#[derive(Clone, Copy, PartialEq)]
struct Section(&'static str, &'static str);

const GENERATOR: Section = Section("generator", "GeneratorTables");
const MATCHER: Section = Section("matcher", "MatcherTables");
const SPELLING: Section = Section("spelling", "Spelling");

struct Driver {
    source: String,
    /// The module in which it looks for its grammar.
    module: String,
    needs: &'static [Section],
}

pub fn source(start: &Start, job: Option<Job>) -> Result<String, Failure> {
    let (grammar, symbol) = start.resolve()?;
    let driver = match job {
        Some(job) => command(job, grammar.name, symbol.0),
        None => judge(grammar.name).filter(|_| start.symbol.is_none()).ok_or_else(|| {
            Failure::Fatal(
                "say what the file is to do: `--as match`, `--as translate` or `--as expand`"
                    .to_owned(),
            )
        })?,
    };
    let unused = [GENERATOR, MATCHER, SPELLING]
        .into_iter()
        .filter(|section| !driver.needs.contains(section));
    let code = unused.fold(start.grammar.entry.code.to_owned(), without);
    let (version, Driver { source, module, .. }) = (env!("CARGO_PKG_VERSION"), driver);
    let file = format!(
        "// Exported by bnfkiln {version}. Build it with `rustc --edition 2021 -O`.\n\
         #![allow(dead_code, unused_imports)]\n\n\
         fn main() {{\n    driver::start()\n}}\n\n\
         mod driver {{\n{source}\npub fn start() {{\n    main()\n}}\n}}\n\n\
         extern crate self as bnfkiln;\n\
         pub use runtime::{{api::*, tables::error::*}};\n\
         const VERSION: &str = {version:?};\n\n\
         pub mod grammars {{\npub mod {module} {{\n{code}}}\n}}\n\n\
         pub mod runtime {{\n{RUNTIME}}}\npub mod format {{\n{FORMAT}}}\npub mod console {{\n{CONSOLE}}}\n"
    );
    let file = if file.len() > LARGEST { compact(&file) } else { file };
    if file.len() > LARGEST {
        let size = file.len() / 1000;
        return Err(Failure::Fatal(format!(
            "the file would have {size} KB, and the limit is {} KB",
            LARGEST / 1000
        )));
    }
    Ok(file)
}

fn judge(name: &str) -> Option<Driver> {
    let (source, needs): (&str, &[Section]) = match name {
        "incitatus" => (include_str!("../bin/incitatus.rs"), &[MATCHER]),
        "phrase-generator" => (include_str!("../bin/phrase-generator.rs"), &[GENERATOR]),
        "taunt-bot" => (include_str!("../bin/taunt-bot.rs"), &[GENERATOR, MATCHER]),
        _ => return None,
    };
    Some(Driver { source: source.to_owned(), module: name.replace('-', "_"), needs })
}

fn command(job: Job, name: &str, symbol: usize) -> Driver {
    let check = format!("commands::Check::new(grammar, SymbolId({symbol}))");
    let (about, call, needs): (_, _, &[Section]) = match job {
        Job::Match => (
            "Prints yes or no for each line.",
            format!("{check}.match_lines(console, input, false)"),
            &[MATCHER],
        ),
        Job::Translate => (
            "Prints the translation of each line.",
            format!("{check}.translate_lines(console, input)"),
            &[MATCHER],
        ),
        Job::Expand => (
            "Prints an expansion for each symbol name.",
            "commands::Expand::new(grammar, Producer::new(grammar, None)).lines(console, input)"
                .to_owned(),
            &[GENERATOR],
        ),
    };
    let source = format!(
        "use bnfkiln::console::{{commands, Console}};\n\
         use bnfkiln::runtime::{{generate::Producer, api::grammar::SymbolId}};\n\n\
         fn main() {{\n    let grammar = &bnfkiln::grammars::exported::GRAMMAR;\n    \
         Console::judge({name:?}, {about:?}, |console, input| {call})\n}}\n"
    );
    Driver { source, module: "exported".to_owned(), needs }
}

/// `code` with a section emptied. Only a section's own first and last lines start in column 1.
fn without(code: String, Section(name, tables): Section) -> String {
    let opening = format!("\nmod {name} {{\n");
    let Some((before, (_, after))) = code
        .split_once(&opening)
        .and_then(|(before, rest)| Some((before, rest.split_once("\n}\n")?)))
    else {
        return code;
    };
    format!("{before}{opening}    use ::bnfkiln::runtime::prelude::*;\n    pub static TABLES: {tables} = {tables}::NONE;\n}}\n{after}")
}

/// Drops indentation and comment lines, and from a row of numbers its blanks and
/// comment. No string in these sources spans lines, so none is touched.
fn compact(file: &str) -> String {
    let mut compact = String::new();
    for line in
        file.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("//"))
    {
        let code = line.split("//").next().unwrap_or(line);
        if code.bytes().all(|byte| byte.is_ascii_digit() || b", ".contains(&byte)) {
            compact.extend(code.split(' '));
        } else {
            compact.push_str(line);
        }
        compact.push('\n');
    }
    compact
}
