//! Puts an exported file together, and makes it fit.

use super::compact::compact;
use super::driver::Driver;
use super::flatten::{flatten, Docs, StandIn};
use super::shake::shake;
use crate::cli::arguments::Export;
use crate::cli::catalogue::SOURCES;
use crate::cli::grammar::{Code, Grammar};
use crate::cli::note::note;
use bnfkiln::console::{Failure, Output};

const HEADING: &str =
    concat!("// Exported by bnfkiln ", env!("CARGO_PKG_VERSION"), ". Build it with `rustc -O`.\n");

/// The library imports these for their methods, and need not name them.
const TRAITS: [&str; 6] = ["BuildHasher", "Hasher", "Read", "TryFrom", "TryInto", "Write"];

const NEVER_COPIED: [&str; 5] = [
    "src/cli/",
    "src/runtime/measure/",
    "src/runtime/count/",
    "src/runtime/suites/",
    "src/runtime/api/steering/",
];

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
                Some("leaves out tables, matches many times more slowly, and gives no reasons")
            }
        }
    }
}

struct Assembled {
    text: String,
    can_reject: bool,
}

pub fn run(grammar: &Grammar, options: &Export, output: &mut Output) -> Result<(), Failure> {
    let (driver, code, mut least) = (Driver::of(grammar, options)?, grammar.code()?, usize::MAX);
    let unreadable = |error| Failure::new(format!("cannot read the code to export: {error}"));
    for saving in Saving::ALL {
        let Assembled { mut text, can_reject } =
            assemble(&code, options, &driver, saving).map_err(unreadable)?;
        if HEADING.len() + text.len() > options.max_size {
            text = compact(&text).map_err(unreadable)?;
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

/// The library's items that are not as they are in the binaries.
fn library_stand_ins(
    options: &Export,
    driver: &Driver,
    saving: Saving,
) -> Vec<(&'static str, StandIn)> {
    let value = |text: &str| StandIn::Value(text.to_owned());
    // Old compilers cannot ask for a terminal, for memory or for a file descriptor.
    let mut items = vec![
        ("is_terminal", value("false")),
        ("caret_lines", value("String::new()")),
        ("could_grow", value("true")),
        ("write_out", value("io::stdout().write_all(bytes)")),
    ];
    // No export has options for lengths.
    items.extend([
        ("Measured", value("()")),
        ("write_measured", value("Err(self.blame(symbol, Cause::too_long(self.limit())))")),
        ("blame", value("self.grammar.error(symbol, cause)")),
        ("write_nearest", value("Ok(())")),
        ("limit_for", value("DEFAULT_MAX_LEN")),
    ]);
    // No export makes trees, but a call of `str::parse` would keep them.
    items.push(("parse", StandIn::Absent));
    if driver.traits.stop.is_none() {
        items.push(("is_stop", value("Ok(false)")));
    }
    if options.exit_zero {
        items.push(("REJECTED", value("0")));
    }
    if saving >= Saving::GeneratorTables {
        items.extend([("write_one_fused", value("false")), ("write_cyclic", value("false"))]);
    }
    if saving >= Saving::Explanations {
        items.push(("explain_line", value(r#"output.reject(line, "does not match")"#)));
        items.push((
            "reject_whole",
            value(r#"output.reject_with(format_args!("{}: does not match", input.name))"#),
        ));
    }
    if saving >= Saving::ParserSpeed {
        items.extend([("begin_text", value("")), ("cuts_from", value("&[UNCUT]"))]);
        items.push(("needs_no_derivation", value("false")));
    }
    items
}

fn grammar_stand_ins(driver: &Driver, saving: Saving) -> [(&'static str, StandIn); 2] {
    let asked_for = StandIn::Entries(driver.symbols.clone());
    let symbols = driver.traits.symbols;
    let machines = match saving {
        Saving::MatcherTables => StandIn::Value(format!("[Machine::General; {symbols}]")),
        _ => asked_for.clone(),
    };
    [("MACHINES", machines), ("TRANSLATIONS", asked_for)]
}

/// The files that an export copies from. A `mod.rs` holds no items.
fn library() -> impl Iterator<Item = &'static (&'static str, &'static str)> {
    let has_items = |path: &str| {
        !path.ends_with("/mod.rs")
            && path != "src/lib.rs"
            && !NEVER_COPIED.iter().any(|folder| path.starts_with(folder))
    };
    SOURCES.iter().filter(move |(path, _)| has_items(path))
}

fn assemble(
    generated: &Code,
    options: &Export,
    driver: &Driver,
    saving: Saving,
) -> syn::Result<Assembled> {
    // Edition 2015 does not have these in its prelude.
    let mut imports = ["std::convert::TryFrom", "std::convert::TryInto"].map(str::to_owned).into();
    let code =
        flatten(&generated.main, &grammar_stand_ins(driver, saving), Docs::Dropped, &mut imports)?;
    let mut flat = Vec::new();
    for source in &driver.sources {
        flat.push(flatten(source, &[], Docs::Kept, &mut imports)?);
    }
    let stand_ins = library_stand_ins(options, driver, saving);
    for (_, source) in library() {
        flat.push(flatten(source, &stand_ins, Docs::Dropped, &mut imports)?);
    }

    let tables = generated.tables.iter().map(|table| &*table.1);
    let sources: Vec<&str> =
        [&code[..]].into_iter().chain(tables).chain(flat.iter().map(String::as_str)).collect();
    let shaken = shake(&sources)?;
    let (generated, rest) = shaken.sources.split_at(1 + generated.tables.len());
    let (program, used) = rest.split_at(driver.sources.len());

    let mut text = String::from("#![allow(unused, irrefutable_let_patterns)]\n\n");
    let is_used = |path: &&String| {
        path.rsplit("::").next().is_some_and(|name| shaken.names(name) || TRAITS.contains(&name))
    };
    text.extend(imports.iter().filter(is_used).map(|path| format!("use {path};\n")));
    text.push_str("\nfn main() {\n    program::enter()\n}\n\nmod program {\nuse crate::*;\n\npub fn enter() {\n    main()\n}\n");
    let has_code = |source: &&String| {
        source.lines().any(|line| !line.is_empty() && !line.trim_start().starts_with("//"))
    };
    text.extend(
        program.iter().chain(generated).filter(has_code).map(|source| format!("\n{source}\n")),
    );
    text.push_str("}\n\n");
    // The library is the same for every grammar, and is best read at its source.
    for (source, (path, _)) in used.iter().zip(library()).filter(|(source, _)| has_code(source)) {
        text.push_str(&format!("// {}\n{}", path.trim_start_matches("src/"), compact(source)?));
    }
    Ok(Assembled { text, can_reject: shaken.calls_method("note_rejection") })
}
