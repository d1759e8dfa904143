//! The command line's own behaviour: files, errors, exit status and help.

use crate::support::{fresh_folder, run, Binaries};
use crate::BUNDLED;
use std::process::Command;

#[track_caller]
fn assert_usage_error(arguments: &str, says: &str) {
    let ran = BUNDLED.cli(arguments, "");
    assert_eq!((ran.status, ran.stdout.as_str()), (2, ""), "{arguments}");
    assert!(ran.stderr.contains(says) && !ran.stderr.contains('\x1b'), "{}", ran.stderr);
}

#[test]
fn misspelt_names_get_a_suggestion() {
    assert_usage_error("match incitatis", "the nearest is \"incitatus\"");
    assert_usage_error("list elsewhere/json.bnf", "the nearest is \"json\"");
    assert_usage_error("generate story --symbol heor", "the nearest is \"hero\"");
    assert_usage_error("genrate story", "generate");
}

#[test]
fn modes_that_conflict_are_refused() {
    for modes in
        ["--all --cover", "--all --invalid", "--cover --invalid", "--all --seed 1", "--cover -n 2"]
    {
        assert_usage_error(&format!("generate story {modes}"), "cannot be used with");
    }
}

#[test]
fn help_version_and_completions() {
    assert!(BUNDLED.cli("--help", "").ok().contains("Examples:"));
    assert_eq!(
        BUNDLED.cli("--version", "").ok(),
        format!("bnfkiln {}\n", env!("CARGO_PKG_VERSION"))
    );
    for shell in ["bash", "zsh", "fish"] {
        assert!(BUNDLED.cli(&format!("completions {shell}"), "").ok().contains("explain"));
    }
    assert!(BUNDLED.cli("completions bash", "").ok().contains("taunt-bot"));
}

#[test]
fn code_prints_the_file_at_its_path() {
    let path = BUNDLED.cli("code taunt-bot --path", "").ok();
    assert_eq!(
        BUNDLED.cli("code taunt-bot", "").ok(),
        std::fs::read_to_string(path.trim_end()).unwrap()
    );
}

#[test]
fn several_files_are_read_past_one_that_is_missing() {
    let folder = fresh_folder("files");
    std::fs::write(folder.join("good"), "[1,\n 2]").unwrap();
    std::fs::write(folder.join("bad"), "[\"é\",\n \"é\" 2]").unwrap();
    let arguments = ["match", "json", "--whole", "--explain", "good", "missing", "bad", "-"];
    let ran = run(Command::new(BUNDLED.path("bnfkiln")).args(arguments).current_dir(folder), "?");
    assert_eq!((ran.status, ran.stdout.as_str()), (2, "yes\nno\nno\n"));
    let complaints: Vec<&str> = ran.stderr.lines().collect();
    assert!(complaints[0].starts_with("bnfkiln: missing: "));
    assert_eq!(
        complaints[1],
        r#"bad:2:6: expected "," or "]", found "2"; the "[" at line 1, column 1 is still open"#
    );
    assert!(complaints[2].starts_with("<stdin>:1:1: expected"));
}

#[test]
fn a_folder_or_utf16_file_is_reported_and_the_rest_are_read() {
    let folder = fresh_folder("unreadable");
    std::fs::write(folder.join("good"), "1\n").unwrap();
    std::fs::write(folder.join("wide"), b"\xff\xfe1\0").unwrap();
    let cases = [
        ("match . wide", "yes\n"),
        ("match . --whole", "yes\n"),
        ("translate . --whole", "1\n"),
        ("translate . wide", "1\n"),
    ];
    for (arguments, answer) in cases {
        let (command, middle) = arguments.split_once(' ').unwrap();
        let mut bnfkiln = Command::new(BUNDLED.path("bnfkiln"));
        let ran = run(
            bnfkiln
                .args([command, "postfix", "good"])
                .args(middle.split(' '))
                .arg("good")
                .current_dir(&folder),
            "",
        );
        assert_eq!((ran.status, ran.stdout), (2, answer.repeat(2)), "{arguments}");
        assert!(ran.stderr.starts_with("bnfkiln: .: "), "{}", ran.stderr);
        assert_eq!(ran.stderr.contains("wide: the input is UTF-16"), middle.ends_with("wide"));
    }
}

#[test]
fn a_line_that_cannot_be_translated_is_explained() {
    let ran = BUNDLED.cli("translate postfix", b"1+2\n(1\n1+\xff\n3\n");
    assert_eq!((ran.status, ran.stdout.as_str()), (1, "1 2 +\n3\n"));
    insta::assert_snapshot!(ran.stderr);
}

#[test]
fn whole_texts_are_translated() {
    assert_eq!(BUNDLED.cli("translate postfix --whole", "1 +\r\n2\n").ok(), "1 2 +\n");
}

#[test]
fn texts_can_end_in_nul() {
    assert_eq!(
        BUNDLED.cli("generate phrase-generator --symbol article -n 2 -0", "").ok(),
        "a\0the\0"
    );
    assert_eq!(BUNDLED.cli("generate story -n 0", "").ok(), "");
}

#[test]
fn the_diagram_has_every_symbol_and_no_outside_resource() {
    let page = BUNDLED.cli("diagram postfix", "").ok();
    assert_eq!(page.matches("<svg").count(), 6);
    assert!(
        page.contains("<h2>&lt;atom&gt;</h2>")
            && page.contains("Machine: deterministic · Shortest: <samp>0</samp>")
    );
    for link in page.split("href=\"").skip(1) {
        let target =
            link.split('"').next().unwrap().strip_prefix('#').expect("links stay in the page");
        assert!(page.contains(&format!("<section id=\"{target}\">")));
    }
    assert!(!page.contains("src=") && !page.contains("url("));
}

#[test]
fn a_whole_text_loses_its_byte_order_mark_unless_the_symbol_can_start_with_one() {
    for command in ["match", "match --explain", "translate"] {
        let whole = |text| BUNDLED.cli(&format!("{command} postfix --whole"), text).ok();
        assert_eq!(whole("\u{feff}1 +\r\n2"), whole("1 +\r\n2"), "{command}");
    }
    let file = fresh_folder("marked").join("sum");
    std::fs::write(&file, "\u{feff}12").unwrap();
    let tree =
        run(BUNDLED.command("parse postfix --whole --positions --format json").arg(file), "").ok();
    assert!(tree.contains(r#""start":3,"end":5"#) && tree.contains(r#""column":1"#), "{tree}");
    let ran = BUNDLED.cli("match postfix --whole --explain", "\u{feff}\u{feff}1");
    assert!(ran.stderr.starts_with("<stdin>:1:1: expected"), "{}", ran.stderr);

    let grammar = "%notation ebnf\n%spacing none\nany = 'x'? [^,]* => [$2]\nplain = 'a'";
    let binaries = Binaries::with("marked-grammar", &[("g.bnf", grammar)]);
    assert_eq!(binaries.cli("translate g --whole", "\u{feff}a").ok(), "[\u{feff}a]\n");
    assert_eq!(binaries.cli("translate g --whole --symbol plain", "\u{feff}a").ok(), "a\n");
}

#[test]
fn a_whole_text_in_utf16_is_rejected_with_that_cause() {
    let commands = [
        "match json",
        "match json --explain",
        "parse json",
        "translate json",
        "parse script --recover",
    ];
    for (command, text) in
        commands.into_iter().flat_map(|it| [(it, &b"\xff\xfe1\0"[..]), (it, b"[\x001\0]\0")])
    {
        let ran = BUNDLED.cli(&format!("{command} --whole"), text);
        let cause = "bnfkiln: <stdin>: the input is UTF-16; save it as UTF-8\n";
        assert!(ran.status == 1 && ran.stderr.ends_with(cause), "{command}: {ran:?}");
    }
}

#[test]
fn a_symbol_may_be_named_like_an_option() {
    let binaries = Binaries::with("dashes", &[("g.bnf", "<s> ::= a\n<--> ::= b\n<-n> ::= c")]);
    assert_eq!(binaries.cli("match g --symbol=-- -", "b").ok(), "yes\n");
    assert_eq!(binaries.cli("match g --symbol=-n -", "c").ok(), "yes\n");
}
