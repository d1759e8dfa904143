//! `--count-line`, `--out-dir`, and texts that end with NUL.

use crate::support::{fresh_folder, run};
use crate::{generated, BUNDLED, EXTENDED};
use std::fs;

#[test]
fn a_count_line_comes_before_the_same_texts() {
    for options in [
        "story -n 3 --seed 1",
        "incitatus --all",
        "incitatus --all -n 999",
        "postfix --cover",
        "json -n 0",
    ] {
        let texts = generated(options);
        assert_eq!(
            generated(&format!("{options} --count-line")),
            [&[texts.len().to_string()], &texts[..]].concat()
        );
    }
}

#[test]
fn a_folder_gets_each_text_exactly_and_loses_nothing() {
    let folder = fresh_folder("out-dir");
    let into = |options: &str| {
        run(BUNDLED.command(&format!("generate {options} --out-dir a/b")).current_dir(&folder), "")
    };
    let files = || crate::files_in(folder.join("a/b").to_str().unwrap());
    assert_eq!(into("json -n 12 --seed 1").ok(), "");
    let numbered = generated("json -n 12 --seed 1").into_iter().zip(1..);
    assert_eq!(
        files(),
        Vec::from_iter(
            numbered.map(|(text, number)| (format!("{number:02}.txt"), text.into_bytes()))
        )
    );

    fs::remove_file(folder.join("a/b/01.txt")).unwrap();
    let before = files();
    let ran = into("json -n 10 --seed 2");
    assert!(ran.status == 2 && ran.stderr.contains("02.txt exists already"), "{}", ran.stderr);
    assert_eq!(files(), before);
}

#[test]
fn texts_that_end_with_nul_keep_their_bytes() {
    let ran = BUNDLED.cli("match json -0", "[1,\n2]\0\0\u{feff}1\0\"\r\"\0 2\r\n");
    assert_eq!((ran.status, ran.stdout.as_str()), (1, "yes\nno\nno\nno\nyes\n"));
    assert_eq!(BUNDLED.cli("match json -0", "").ok(), "");
    let many = generated("json -n 20000 --seed 1").join("\0") + "\0";
    assert_eq!(BUNDLED.cli("match json -0", &many).ok(), "yes\n".repeat(20000));

    assert_eq!(BUNDLED.cli("translate postfix -0", "1 +\n2\0 3\0").ok(), "1 2 +\n3\n");
    assert_eq!(
        BUNDLED.cli("translate incitatus -0", "what is\none and one\0no\0").ok(),
        "clop clop.\nNeigh!\n"
    );
    assert!(BUNDLED.cli("parse json -0 --format counts", "[\n]\0[]\0").ok().contains("<array>\t2"));
}

#[test]
fn a_mistake_is_placed_by_its_text_and_its_line_there() {
    for command in ["match json --explain", "translate json", "parse json"] {
        let ran = BUNDLED.cli(&format!("{command} -0"), "1\0[1,\n 2,]\0");
        assert!(
            ran.status == 1 && ran.stderr.starts_with("<stdin>, text 2:2:4: expected"),
            "{}",
            ran.stderr
        );
    }
}

#[test]
fn what_generate_counts_a_framed_judge_reads() {
    let answers = |flag: &str| {
        let cases =
            EXTENDED.cli(&format!("generate framed -n 3 --seed 1 --count-line {flag}"), "").ok();
        EXTENDED.cli(&format!("translate framed {flag}"), cases).ok()
    };
    assert_eq!(answers("-0"), answers(""));
}
