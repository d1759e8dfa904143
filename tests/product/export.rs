//! Exported files build with rustc alone and behave like the binaries.

use crate::judges::{samples, JUDGES};
use crate::support::{fresh_folder, run, Binaries};
use crate::{BUNDLED, EXTENDED};
use std::ffi::OsStr;
use std::process::Command;

const STATUS_NOTE: &str = "--exit-zero";

pub struct Exported {
    source: String,
    notes: String,
    pub program: Command,
}

/// The file must draw no warning in either edition, from the compiler at hand and from an old
/// one if `BNFKILN_OLD_RUSTC` names it. The program is built as DOMjudge builds it.
#[track_caller]
pub fn exported(binaries: &Binaries, arguments: &str) -> Exported {
    let ran = binaries.cli(&format!("export {arguments}"), "");
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    let folder = fresh_folder(&format!("export/{}", arguments.replace(' ', "")));
    std::fs::write(folder.join("main.rs"), &ran.stdout).unwrap();
    let compile = |rustc: &OsStr, options: &str| {
        let mut command = Command::new(rustc);
        run(command.args(options.split_whitespace()).arg("main.rs").current_dir(&folder), "").ok();
    };
    let rustc = OsStr::new("rustc");
    compile(rustc, "--edition 2021 --emit metadata");
    compile(rustc, "");
    if let Some(old) = std::env::var_os("BNFKILN_OLD_RUSTC") {
        compile(&old, "--edition 2021 --emit metadata");
        compile(&old, "--emit metadata");
    }
    Exported { source: ran.stdout, notes: ran.stderr, program: Command::new(folder.join("main")) }
}

/// Exports `command` for `grammar`, and wants the same of both on each input.
#[track_caller]
fn assert_like_the_command(command: &str, grammar: &str, inputs: &[&str]) -> Exported {
    let mut export = exported(&EXTENDED, &format!("{grammar} --as {command}"));
    for input in inputs {
        let ours = EXTENDED.cli(&format!("{command} {grammar}"), input);
        let theirs = run(&mut export.program, input);
        let name = grammar.split(' ').next().unwrap();
        assert_eq!(
            (ours.status, ours.stdout, ours.stderr.replace("bnfkiln", name)),
            (theirs.status, theirs.stdout, theirs.stderr)
        );
    }
    export
}

#[test]
fn exported_judges_fit_the_smallest_limit_and_answer_like_the_binaries() {
    for judge in JUDGES {
        let Exported { source, notes, mut program } =
            exported(&BUNDLED, &format!("{judge} --max-size 50000"));
        assert!(source.len() <= 50_000 && !notes.contains("slowly"), "{notes}");
        assert_eq!(notes.contains(STATUS_NOTE), judge == "phrase-generator");
        for (input, output) in samples(judge) {
            assert_eq!(run(&mut program, input).ok(), output);
        }
        for input in [&b"\xef\xbb\xbfnuon\r\nthe holy \xff grail"[..], b"\xff\xfe"] {
            let (ours, theirs) = (BUNDLED.judge(judge, input), run(&mut program, input));
            assert_eq!(
                (ours.status, ours.bytes, ours.stderr),
                (theirs.status, theirs.bytes, theirs.stderr)
            );
        }
    }
}

#[test]
fn an_export_holds_only_what_its_command_uses() {
    let source = assert_like_the_command("match", "hi", &["hi\nho"]).source;
    assert!(source.len() < 21_000, "{}", source.len());
    let translating = BUNDLED.cli("export postfix --as translate", "").stdout;
    let expanding = BUNDLED.cli("export story --as expand", "").stdout;
    for (file, user) in [
        ("parse/survey.rs", &translating),
        ("matching/pushdown.rs", &translating),
        ("generate/writer.rs", &expanding),
    ] {
        assert!(user.contains(file) && !source.contains(file), "{file}");
    }
    assert!(!translating.contains("generate/") && !expanding.contains("matching/"));
    assert!([source, translating, expanding].iter().all(|file| !file.contains("is_kept")));
    assert!(exported(&BUNDLED, "taunt-bot").source.contains("// <noun> ::= hamster"));
}

#[test]
#[ignore = "builds many exports; .ci/run includes it"]
fn every_command_exports_with_every_kind_of_machine() {
    assert_like_the_command("translate", "postfix", &["1+2*3\n1+\n4"]);
    assert_like_the_command("translate --whole", "postfix", &["1+\n2", "1\n2"]);
    assert_like_the_command("translate --whole", "incitatus", &["what is\none and two", "stop"]);
    assert_like_the_command("translate", "incitatus --symbol stop", &["a\nstop"]);
    assert_like_the_command("match", "json --symbol number", &["1e3\n[]"]);
    assert_like_the_command("match --whole", "json", &["[1,\n2]", "[1,\n]"]);
    assert_like_the_command("match", "dangling-else", &["if c then {} x else x #\nx else x"]);
    assert_like_the_command("translate", "skipped", &["let a = /**/ b -- c\nlet"]);
    assert_like_the_command("match", "blow-up", &["abbbbbbbbbbbbbbbbbbbbbbbb\nb"]);
    assert_like_the_command("match", "cubic", &["aaa\nab"]);
    assert_like_the_command("expand", "global-ebnf", &["s\ns\nt"]);
    assert_like_the_command("translate", "framed", &["2\none\nsix\n", "3\none", "x"]);
    assert_like_the_command("translate", "framed --symbol list", &["2\none two\nsix\n"]);
    let stories =
        run(&mut exported(&BUNDLED, "story --as expand").program, "story\n".repeat(50)).ok();
    assert_eq!(BUNDLED.cli("match story", stories).ok(), "yes\n".repeat(50));
    for (grammar, names) in [("json-lists", "value\nword\n"), ("steered", "pair\nbits\n")] {
        let mut program = exported(&EXTENDED, &format!("{grammar} --as expand")).program;
        let texts = run(&mut program, names).ok();
        for (name, text) in names.lines().zip(texts.lines()) {
            EXTENDED.cli(&format!("match {grammar} --symbol {name}"), text).ok();
        }
    }
}

#[test]
fn long_counts_fit() {
    let row = |name: usize| format!("{},Zürich\n", "é".repeat(name));
    let mut program = exported(&EXTENDED, "row --as match").program;
    assert_eq!(run(&mut program, row(255) + &row(256) + &row(0)).stdout, "yes\nno\nno\n");
}

/// The size that `export ARGUMENTS` says is its least.
fn least_size(arguments: &str) -> usize {
    let ran = EXTENDED.cli(&format!("export {arguments} --max-size 1000"), "");
    assert_eq!((ran.status, ran.stdout.as_str()), (2, ""));
    ran.stderr.split(' ').find_map(|word| word.parse().ok()).unwrap()
}

#[test]
#[ignore = "builds many exports; .ci/run includes it"]
fn the_least_size_is_exact_and_its_file_still_answers() {
    let cases = [
        ("phrase-generator", "noun\nnoun", "generates more slowly", "dog\nfish\n"),
        (
            "framed --as translate",
            "2\nsix\none",
            "does not say why",
            "Begin\nCase #2 (2): 1\nEnd\n",
        ),
        ("postfix --as translate", "1+2*3", "translates more slowly", "1 2 3 * +\n"),
        ("tenth-last --as match", "a b b b b b b b b b\nb b", "matches more slowly", "yes\nno\n"),
    ];
    for (arguments, input, note, answer) in cases {
        let least = least_size(arguments);
        let mut export = exported(&EXTENDED, &format!("{arguments} --max-size {least}"));
        assert_eq!(export.source.len(), least);
        assert!(export.notes.contains(note), "{}", export.notes);
        assert_eq!(run(&mut export.program, input).stdout, answer);
    }
}

#[test]
#[ignore = "builds many exports; .ci/run includes it"]
fn short_names_change_no_answer_and_no_explanation() {
    let cases = [
        ("translate", "longest --whole", "let a<b<c>> (* a *)\nsay \"a\\nb\"\nlet"),
        ("match", "dangling-else", "if c then {} x else x #\nx else x"),
        ("expand", "global-ebnf", "s\ns\nt"),
    ];
    for (command, grammar, input) in cases {
        let smaller = |arguments: String| {
            let len = EXTENDED.cli(&format!("export {arguments}"), "").bytes.len();
            format!("{grammar} --as {command} --max-size {}", len - 1)
        };
        let compacted = smaller(format!("{grammar} --as {command}"));
        let mut export = exported(&EXTENDED, &smaller(compacted));
        assert!(!export.source.contains("GRAMMAR") && !export.notes.contains("to fit"));
        let ours = EXTENDED.cli(&format!("{command} {grammar}"), input);
        let theirs = run(&mut export.program, input);
        assert_eq!((theirs.stdout, theirs.stderr), (ours.stdout, ours.stderr));
    }
}

#[test]
fn a_small_recursive_translator_fits_the_smallest_limit() {
    assert!(least_size("postfix --as translate") <= 50_000);
    assert!(least_size("hi --as match") < 20_000);
}

#[test]
#[ignore = "slow without optimisation; .ci/run includes it"]
fn without_a_size_the_limit_is_512000_bytes() {
    let ran = EXTENDED.cli("export words --as match", "");
    assert!(ran.status == 2 && ran.stderr.contains("--max-size is 512000"), "{}", ran.stderr);
}

#[test]
fn exit_zero_keeps_a_rejection_from_looking_like_a_crash() {
    assert!(EXTENDED.cli("export hi --as match", "").stderr.contains(STATUS_NOTE));
    let Exported { notes, mut program, .. } = exported(&EXTENDED, "hi --as match --exit-zero");
    assert_eq!((notes.as_str(), run(&mut program, "ho").ok().as_str()), ("", "no\n"));
    assert_eq!(run(&mut program, b"\xff\xfe").status, 2);
}

#[test]
fn options_that_say_too_little_are_refused() {
    for arguments in
        ["json", "incitatus --whole", "json --as expand --whole", "incitatus --symbol number"]
    {
        let ran = BUNDLED.cli(&format!("export {arguments}"), "");
        assert!(ran.status == 2 && ran.stderr.contains("--as match"), "{arguments}");
    }
}
