//! `A - B`, `%reserve`, `%token` and `%ignore-case keywords`, through each command.

use crate::{all_code, assert_verdicts, read, BUNDLED, EXTENDED};
use bnfkiln::compiler::Compiled;
use std::collections::BTreeSet;
use std::path::Path;

const SYMBOLS: [&str; 7] = [
    "exclusion",
    "exclusion --symbol remark",
    "exclusion --symbol count",
    "reserved",
    "reserved --symbol name",
    "token-rule",
    "keyword-case",
];

#[track_caller]
fn generated(arguments: &str) -> String {
    EXTENDED.cli(&format!("generate {arguments}"), "").ok()
}

#[test]
fn an_exclusion_matches_one_side_less_the_other() {
    assert_verdicts(&EXTENDED, "exclusion", &["aa", "ba", "bb"], &["ab", "a", "aaa"]);
    let remark = "exclusion --symbol remark";
    assert_verdicts(&EXTENDED, remark, &["<>", "<-a->", "<é>>"], &["<-->", "<a--b>"]);
}

#[test]
fn a_negated_class_leaves_out_the_neighbours_of_the_surrogates() {
    let (yes, no) = (["\u{d7fe}", "\u{e001}"], ["\u{d7ff}", "\u{e000}"]);
    assert_verdicts(&EXTENDED, "exclusion --symbol edge", &yes, &no);
    assert!(EXTENDED.cli("diagram exclusion", "").ok().contains("[^\\u{d7ff}-\\u{e000}]</text>"));
}

#[test]
fn a_keyword_is_no_name_but_may_start_one() {
    assert_verdicts(
        &EXTENDED,
        "reserved",
        &["if i", "if iff", "fi fif"],
        &["if if", "if fi", "ifi"],
    );
}

#[test]
fn a_token_has_no_gaps_and_no_margin() {
    assert_verdicts(&EXTENDED, "token-rule", &[" go  #01 "], &["go # 01", "go #0 1"]);
    assert_verdicts(&EXTENDED, "token-rule --symbol bits", &["01"], &[" 01", "0 1"]);
}

#[test]
fn only_keywords_are_folded_and_they_are_reserved_in_every_case() {
    let (yes, no) = (["GO TO Rome", "go hOmE", "go x"], ["go to rome", "go X", "go to gO"]);
    assert_verdicts(&EXTENDED, "keyword-case", &yes, &no);
}

#[test]
fn all_lists_what_is_left_as_it_is_written() {
    assert_eq!(generated("exclusion --all"), "aa\nba\nbb\n");
    assert_eq!(generated("exclusion --symbol consonant --all"), "b\nc\nf\n");
    assert_eq!(generated("reserved --symbol name --all --max-len 2"), "f\nff\ni\nii\n");
    assert_eq!(generated("token-rule --all"), "go #00\ngo #01\ngo #10\ngo #11\n");
    assert_eq!(generated("keyword-case --all"), "Go HOME\nGo home\nGo to Rome\nGo to a\nGo x\n");
}

#[test]
fn what_is_generated_matches_and_near_misses_do_not() {
    for symbol in SYMBOLS {
        let verdicts = |options: &str| {
            let texts = generated(&format!("{symbol} {options}"));
            let ran = EXTENDED.cli(&format!("match {symbol}"), texts);
            Vec::from_iter(BTreeSet::from_iter(ran.lines())).join(" ")
        };
        assert_eq!(verdicts("-n 500 --seed 1"), "yes", "{symbol}");
        assert_eq!(verdicts("--cover"), "yes", "{symbol}");
        assert_eq!(verdicts("--invalid -n 10 --seed 1"), "no", "{symbol}");
    }
}

#[test]
fn translation_copies_what_was_typed() {
    let translated = |name: &str, input| EXTENDED.cli(&format!("translate {name}"), input).ok();
    assert_eq!(translated("exclusion --symbol count", "0x\n120x\n"), "(0)\n(120)\n");
    assert_eq!(translated("reserved", "if  iff\nfi f\n"), "when iff\ndone f\n");
    assert_eq!(translated("token-rule", "go #10\n"), "#10!\n");
    assert_eq!(translated("keyword-case", "gO TO Rome\nGO HOME\ngo x\n"), "gO Rome\nGO 0\ngo 2\n");
}

#[test]
fn the_bundled_language_generates_varied_programs_that_match() {
    let yes = ["TO tower(a) Repeat 4 turn 90; END end", "let to2 = 0.05*10;"];
    assert_verdicts(&BUNDLED, "turtle", &yes, &["let End = 1;", "turn 01;", "turn 1 . 5;"]);
    assert_verdicts(&BUNDLED, "turtle --symbol block-comment", &["/***/"], &["/* */ */"]);
    let cover = BUNDLED.cli("generate turtle --cover", "").ok();
    assert!(cover.len() < 2000, "{cover}");
    let programs = BUNDLED.cli("generate turtle -n 300 --seed 1", "").ok();
    assert_eq!(BUNDLED.cli("match turtle", cover + &programs).status, 0);
    let names = BUNDLED.cli("generate turtle --symbol name -n 1000 --seed 1", "").ok();
    assert!(BTreeSet::from_iter(names.lines()).len() > 400);
    assert!((2800..3200).contains(&names.len()), "two characters and a line end, on average");
}

#[test]
fn diagrams_and_comments_show_the_rules_as_written() {
    let compiled = Compiled::new(Path::new("turtle.bnf"), read("grammars/turtle.bnf").as_bytes());
    let page = compiled.diagram().unwrap();
    let code = all_code(&compiled);
    for note in ["%reserve: ", "%shortest: ", "%token: ", "%skip: ", "%ignore-case keywords: "] {
        assert!(page.contains(note) && code.contains(note), "{note}");
    }
    assert_eq!(page.matches("except</text>").count(), 1);
    assert_eq!(page.matches("shortest</text>").count(), 1);
    assert_eq!(page.matches("except keywords</text>").count(), 1);
    assert!(page.contains("[0-9A-Z_a-z]</text>"));
    assert!(code.contains("0: (<digit>+ - (\"0\" <digit>+)) → 1"));
}

#[test]
fn a_class_may_name_sets_of_unicode() {
    assert_verdicts(&EXTENDED, "unicode", &["größe2", "_λ", "变量"], &["2x", "a-b", "a×b"]);
    assert_verdicts(&EXTENDED, "unicode --symbol greek", &["λ7\x0b"], &["l\x0b", "λ٣\x0b"]);
    let others = generated("unicode --symbol other --all");
    assert_eq!(others.lines().count(), 95 - 52, "the printable ASCII that is no letter");
    assert_eq!(EXTENDED.cli("match unicode", generated("unicode -n 200 --seed 1")).status, 0);
}
