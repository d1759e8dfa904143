//! Tests of the product as its users meet it.

mod antlr;
mod build;
mod cargo;
mod cli;
mod counting;
mod delivery;
mod diagnostics;
mod docs;
mod explanations;
mod export;
mod files;
mod framing;
mod generated_code;
mod generating;
mod hard_cases;
mod input;
mod judges;
mod labels;
mod languages;
mod large_texts;
mod layout;
mod machines;
mod matching;
mod notation;
mod public_files;
mod published;
mod ranges;
mod recovery;
mod steering;
#[path = "../support/mod.rs"]
mod support;
mod test_data;
mod tokens;
mod trees;
mod values;

use std::sync::LazyLock;
use support::Binaries;

static BUNDLED: LazyLock<Binaries> = LazyLock::new(Binaries::bundled);

/// The binaries with every file in `tests/grammars`, and three of the benchmark's.
static EXTENDED: LazyLock<Binaries> = LazyLock::new(|| {
    let mut files = files_in("tests/grammars");
    files.extend(hard_cases::computed_grammars());
    for name in ["escape.bnf", "json-lists.bnf", "minify.bnf"] {
        files.push((name.to_owned(), read(&format!("benches/grammars/{name}")).into()));
    }
    Binaries::with("extended", &files)
});

/// The name and contents of each file in a folder of the repository, in order.
fn files_in(folder: &str) -> Vec<(String, Vec<u8>)> {
    let entries = std::fs::read_dir(std::path::Path::new(support::ROOT).join(folder)).unwrap();
    let read = |entry: std::fs::DirEntry| {
        (entry.file_name().into_string().unwrap(), std::fs::read(entry.path()).unwrap())
    };
    let mut files: Vec<_> =
        entries.map(Result::unwrap).filter(|entry| entry.path().is_file()).map(read).collect();
    files.sort();
    files
}

fn read(path: &str) -> String {
    std::fs::read_to_string(std::path::Path::new(support::ROOT).join(path)).unwrap()
}

/// The texts of `bnfkiln generate ARGUMENTS`.
#[track_caller]
fn generated(arguments: &str) -> Vec<String> {
    let output = EXTENDED.cli(&format!("generate {arguments} -0"), "").ok();
    output.split_terminator('\0').map(str::to_owned).collect()
}

/// What `bnfkiln ARGUMENTS` says as it ends with status 2 and no output.
#[track_caller]
fn refusal(arguments: &str) -> String {
    let ran = EXTENDED.cli(arguments, "");
    assert_eq!((ran.status, ran.stdout.as_str()), (2, ""), "{arguments}");
    ran.stderr.trim_start_matches("bnfkiln: ").trim_end().to_owned()
}

/// Checks what `bnfkiln match ARGUMENTS` says of each text.
#[track_caller]
fn assert_verdicts(binaries: &Binaries, arguments: &str, yes: &[&str], no: &[&str]) {
    let input: String = yes.iter().chain(no).map(|text| format!("{text}\n")).collect();
    let ran = binaries.cli(&format!("match {arguments}"), input);
    assert_eq!(ran.stdout, "yes\n".repeat(yes.len()) + &"no\n".repeat(no.len()), "{}", ran.stderr);
    assert_eq!(ran.status, i32::from(!no.is_empty()));
}

/// The main file of a grammar that compiled, and then its tables.
fn all_code(compiled: &bnfkiln::compiler::Compiled) -> String {
    let rust = compiled.rust().unwrap();
    rust.tables.into_iter().fold(rust.main, |code, (_, table)| code + &table)
}
