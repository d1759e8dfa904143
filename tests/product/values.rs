//! Values: counts, repeated names and declared names.

use crate::export::exported;
use crate::support::run;
use crate::{assert_verdicts, generated, refusal, EXTENDED};
use std::collections::BTreeSet;

#[track_caller]
fn assert_explained(symbol: &str, cases: &[(&str, &str)]) {
    for (text, message) in cases {
        let ran = EXTENDED.cli(&format!("match valued --symbol {symbol} --whole --explain"), text);
        assert_eq!((ran.stdout.as_str(), ran.stderr), ("no\n", format!("<stdin>:{message}\n")));
    }
}

#[test]
fn a_refusal_says_which_value_was_broken() {
    assert_explained(
        "file",
        &[
            ("3\n1 2\n", "3:1: expected 3 cases, as line 1 says, but the input ends after 1"),
            ("1\n1 2\n1 2\n", "3:1: expected 1 case, as line 1 says, but there are more"),
            ("2\n3 0\n", "2:1: expected <1..2>, as line 1 says, found 3"),
        ],
    );
    assert_explained(
        "grid",
        &[
            ("2 1\n.\n", "3:1: expected 2 rows, as line 1 says, but the input ends after 1"),
            ("1 1\n.\n", "2:2: expected the end of the text, found \"\\n\""),
            ("1 1\r\n.", "1:4: expected \"\\n\", found \"\\r\""),
        ],
    );
    assert_explained(
        "span",
        &[
            ("5 2 7", "1:5: expected <2..5>, as column 1 says, found 7"),
            ("5 2 1", "1:5: expected <2..5>, as column 3 says, found 1"),
        ],
    );
    assert_explained("order", &[("9:7 1 7", "1:7: 7 is already in seen, at column 3")]);
    assert_explained("tree", &[("3:1,3>2,1>3", "1:5: \"3\" is not in placed")]);
    assert_explained("pair", &[("xx", "1:2: \"x\" is the same as a, at column 1")]);
    assert_explained("element", &[("<a></b>", "1:6: expected \"a\", as at column 2, found \"b\"")]);
}

#[test]
fn an_inner_label_hides_an_outer_one_and_a_scope_forgets() {
    let no = ["<a><b></a></b>", "<ab></a>"];
    assert_verdicts(&EXTENDED, "valued --symbol element", &["<a><b>text</b><a></a></a>"], &no);
    let yes = ["{let a;{use a;let b;}let b;}"];
    let no = ["{use a;}", "{{let a;}use a;}", "{let a;{let a;}}"];
    assert_verdicts(&EXTENDED, "valued --symbol block", &yes, &no);
}

#[test]
fn trees_and_translations_keep_the_values() {
    let tree = EXTENDED.cli("parse valued --symbol order --format lisp", "2:2 1").ok();
    assert_eq!(tree.matches("(fresh ").count(), 2, "{tree}");
    assert_eq!(EXTENDED.cli("translate valued --symbol pair", "xy\nyx").ok(), "[yx]\n[xy]\n");
}

#[test]
fn a_permutation_has_no_default_length_limit_and_every_order_occurs() {
    let text = generated("valued --symbol order --set n=20000 --seed 1").concat();
    let mut numbers =
        Vec::from_iter(text["20000:".len()..].split(' ').map(|it| it.parse::<u32>().unwrap()));
    assert!(!numbers.is_sorted());
    numbers.sort_unstable();
    assert!(numbers.into_iter().eq(1..=20000));
    assert_verdicts(&EXTENDED, "valued --symbol order", &[&text], &[&format!("{text} 1")]);
    let orders = generated("valued --symbol order --set n=3 -n 6 --unique --seed 1");
    assert_eq!(BTreeSet::from_iter(orders).len(), 6);
}

#[test]
fn no_text_passes_a_length_limit_or_takes_a_range_that_is_empty() {
    assert!(generated("valued -n 200 --max-len 60 --seed 1").iter().all(|text| text.len() <= 60));
    let texts = BTreeSet::from_iter(generated("valued --symbol rising -n 500 --seed 1"));
    let rising = (1..=5).flat_map(|low| (low + 1..=5).map(move |high| format!("{low} {high}")));
    assert_eq!(texts, rising.collect());
}

#[test]
fn a_cover_takes_the_ends_that_values_give_and_near_misses_pass_them() {
    let cover = generated("valued --symbol rising --cover --set a=2");
    assert_eq!(BTreeSet::from_iter(cover), ["2 3", "2 5"].map(String::from).into());
    let misses = generated("valued --symbol rising --invalid -n 6 --set a=2 --seed 1");
    assert!(["2 2", "2 6"].iter().all(|text| misses.contains(&text.to_string())), "{misses:?}");
}

#[test]
fn each_label_on_a_range_has_its_own_ends() {
    let sizes = |options: &str, place: usize| {
        let texts = generated(&format!("valued --symbol grid {options}"));
        BTreeSet::from_iter(
            texts.iter().filter_map(|it| it.split([' ', '\n']).nth(place)?.parse::<u32>().ok()),
        )
    };
    for place in 0..2 {
        assert!(sizes("--cover", place).is_superset(&[1, 9].into()));
        assert!(sizes("--invalid -n 30 --seed 1", place).is_superset(&[0, 10].into()));
    }
    assert_eq!(
        refusal("generate valued --symbol grid --set c=10"),
        "<grid> cannot have that value for c, which stands for <1..9>"
    );
}

#[test]
fn what_cannot_be_done_exactly_is_refused() {
    let generating =
        ["--all", "--uniform", "--min-len 9"].map(|it| format!("generate valued {it}"));
    for command in generating.into_iter().chain(["count valued".to_owned()]) {
        let said = refusal(&command);
        assert!(said.starts_with("<file> ") && said.contains("values"), "{said}");
    }
    assert!(refusal("generate valued --symbol case").contains("$n"));
    assert_eq!(
        refusal("generate valued --set n=0"),
        "<file> cannot have that value for n, which stands for <1..200000>"
    );
    assert!(refusal("generate valued --set m=1").contains("label"));
}

#[test]
#[ignore = "slow without optimisation; .ci/run includes it"]
fn a_search_with_too_many_ways_ends_at_the_work_limit() {
    let text = format!("{}!z!", "abcdefghijklmnopqrstuvwxy".repeat(2));
    let ran = EXTENDED.cli("match valued --symbol cuts", format!("abc!bc!\nabc!ac!\n{text}"));
    assert_eq!((ran.status, ran.stdout.as_str()), (2, "yes\nno\n"));
    assert!(ran.stderr.starts_with("bnfkiln: <stdin>:3: <cuts> "), "{}", ran.stderr);
}

#[test]
#[ignore = "builds many exports; .ci/run includes it"]
fn a_generator_and_a_validator_can_be_exported() {
    let mut generator = exported(&EXTENDED, "valued --as expand").program;
    let mut validator =
        exported(&EXTENDED, "valued --as match --symbol tree --max-size 65536").program;
    let trees = run(&mut generator, "tree\n".repeat(20)).ok();
    assert_eq!(run(&mut validator, trees + "2:1,1>1").stdout, "yes\n".repeat(20) + "no\n");
    let mut translator = exported(&EXTENDED, "valued --as translate --symbol pair").program;
    let ran = run(&mut translator, "xy\nxx");
    assert_eq!(ran.stdout, "[yx]\n");
    assert!(ran.stderr.contains("is the same as a"), "{}", ran.stderr);
}
