//! `--min-len` and `--unique`.

use crate::{generated, refusal, EXTENDED};
use bnfkiln::grammars::{incitatus, json, phrase_generator};
use bnfkiln::ErrorKind;
use std::collections::BTreeSet;

#[test]
fn a_long_text_is_wide_and_varied() {
    let mut text = Vec::new();
    json::Generator::seeded(1).min_len(100_000).generate(json::Symbol::START, &mut text).unwrap();
    assert!((100_000..=200_000).contains(&text.len()));
    let text = String::from_utf8(text).unwrap();
    let tree = json::Matcher::new().parse(json::Symbol::START, &text).unwrap().unwrap();
    for symbol in
        [json::Symbol::Array, json::Symbol::Object, json::Symbol::Number, json::Symbol::String]
    {
        let count = tree.root().descendants().filter(|node| node.symbol() == symbol).count();
        assert!(count > 500, "{count} of {symbol:?}");
    }
    let mut level = vec![tree.root()];
    let mut depth = 0;
    while !level.is_empty() {
        level = level.iter().flat_map(|node| node.children()).collect();
        depth += 1;
    }
    assert!((20..400).contains(&depth), "{depth}");
}

#[test]
fn an_explosive_rule_is_not_avoided() {
    let text = generated("arithmetic --min-len 20000 --max-len 20010 --seed 1").remove(0);
    assert!(['+', '*', '('].iter().all(|&mark| text.matches(mark).count() > 500), "{text}");
}

#[test]
fn lengths_spread_between_the_bounds() {
    let lengths = |options: &str| {
        let texts = generated(&format!("steered --symbol letters -n 200 --seed 1 {options}"));
        BTreeSet::from_iter(texts.iter().map(String::len))
    };
    assert_eq!(lengths("--min-len 200"), [200].into());
    assert_eq!(lengths("--min-len 100 --max-len 103"), (100..=103).collect());
    assert!(lengths("--min-len 80").len() > 50);
}

#[test]
fn where_nothing_fits_the_nearest_lengths_are_named() {
    for mode in ["", "--all", "--uniform", "--unique", "--invalid", "--count-line"] {
        assert_eq!(
            refusal(&format!("generate steered --symbol balanced --min-len 7 --max-len 7 {mode}")),
            "<balanced> has no text within those lengths; the nearest lengths that it has are 6 and 8"
        );
    }
    assert!(refusal("generate incitatus --min-len 25")
        .ends_with("; the greatest length that it has is 24"));
    assert!(refusal("generate json --min-len 18446744073709551615").contains("1073741824 bytes"));
    for mode in ["", "--seed 1", "--cover", "--uniform", "--unique"] {
        assert_eq!(
            refusal(&format!("generate phrase-generator --max-len 9 {mode}")),
            "<sentence> does not finish within the limit of 9 bytes; the least length that it has is 10"
        );
    }
}

#[test]
fn unique_finds_every_text_however_unlikely() {
    assert_eq!(BTreeSet::from_iter(generated("steered --symbol bits --unique -n 64")).len(), 64);
    let mut texts = generated("steered --symbol rare --unique -n 40 --max-len 20 --seed 1");
    texts.sort();
    assert_eq!(texts, generated("steered --symbol rare --all --max-len 20"));
    let texts = generated("incitatus --unique --invalid -n 300 --seed 1");
    assert_eq!(BTreeSet::from_iter(texts).len(), 300);
}

#[test]
fn unique_prints_what_there_is_and_then_fails() {
    for mode in ["", "--uniform"] {
        let ran = EXTENDED
            .cli(&format!("generate steered --symbol bits --unique -n 65 --count-line {mode}"), "");
        assert_eq!(
            (ran.status, ran.stderr.as_str()),
            (2, "bnfkiln: <bits> has no more texts that differ\n")
        );
        assert_eq!(
            (ran.lines()[0], ran.lines().len(), BTreeSet::from_iter(ran.lines()).len()),
            ("64", 65, 65)
        );
    }
    assert!(refusal("generate json --unique -n 10000001")
        .starts_with("--unique remembers at most 10000000"));

    let texts = Vec::from_iter(incitatus::Generator::seeded(1).unique(incitatus::Symbol::START));
    assert_eq!((texts.len(), texts[243].as_ref().unwrap_err().kind()), (244, ErrorKind::Exhausted));
    let in_turn = phrase_generator::Generator::new().unique(phrase_generator::Symbol::NounPhrase);
    assert_eq!(in_turn.map_while(Result::ok).count(), 170);
}

#[test]
fn a_generator_can_still_move_between_threads() {
    let mut generator = json::Generator::seeded(1).min_len(50);
    let mut text = Vec::new();
    std::thread::scope(|scope| {
        scope.spawn(|| generator.generate(json::Symbol::START, &mut text)).join()
    })
    .unwrap()
    .unwrap();
    assert!(text.len() >= 50);
}
