//! The command line's own behaviour: files, errors, exit status and help.

use crate::support::{fresh_folder, run};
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
    let ran =
        run(Command::new(BUNDLED.path("bnfkiln")).args(arguments).current_dir(folder), "\u{feff}1");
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
