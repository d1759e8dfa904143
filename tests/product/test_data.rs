//! `--all`, `--cover` and `--invalid` on the bundled grammars.

use crate::BUNDLED;
use bnfkiln::grammars::{incitatus, json, phrase_generator};
use bnfkiln::ErrorKind;
use std::collections::BTreeSet;

#[track_caller]
fn count_in_order(texts: impl Iterator<Item = Result<String, bnfkiln::Error>>) -> usize {
    let texts: Vec<String> = texts.map(Result::unwrap).collect();
    assert!(texts.is_sorted_by(|a, b| a < b));
    texts.len()
}

#[test]
fn all_gives_each_text_once_in_byte_order() {
    use phrase_generator::{Generator, Symbol};
    assert_eq!(count_in_order(incitatus::Generator::new().all(incitatus::Symbol::START)), 243);
    assert_eq!(count_in_order(Generator::new().all(Symbol::NounPhrase)), 170);
    assert_eq!(count_in_order(Generator::new().all(Symbol::PrepPhrase)), 511);
}

#[test]
#[ignore = "slow without optimisation; .ci/run includes it"]
fn all_intransitive_sentences() {
    use phrase_generator::{Generator, Symbol};
    assert_eq!(count_in_order(Generator::new().all(Symbol::IntransSentence)), 1_389_920);
}

#[test]
fn all_of_an_infinite_language_needs_a_limit() {
    let mut texts = json::Generator::new().all(json::Symbol::START);
    let error = texts.next().unwrap().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Infinite);
    assert_eq!(
        error.to_string(),
        "<json> has an infinite language, so listing it needs a length limit"
    );
    assert_eq!(texts.next(), None);
    assert_eq!(BUNDLED.cli("generate json --all --max-len 1 -n 3", "").ok(), "0\n1\n2\n");
}

#[test]
fn a_few_sentences_cover_the_phrase_grammar() {
    let output = BUNDLED.cli("generate phrase-generator --cover", "").ok();
    assert!((8..=12).contains(&output.lines().count()), "{output}");
    assert_eq!(output.split_whitespace().collect::<BTreeSet<_>>().len(), 25);
    assert_eq!(BUNDLED.cli("generate phrase-generator --cover", "").ok(), output);
    assert_eq!(BUNDLED.cli("match phrase-generator", output).status, 0);
}

#[test]
fn a_cover_that_cannot_fit_is_an_error() {
    let ran = BUNDLED.cli("generate phrase-generator --cover --max-len 12", "");
    assert_eq!(
        (ran.status, ran.stderr.as_str()),
        (2, "bnfkiln: <sentence> does not finish within the limit of 12 bytes\n")
    );
}

#[test]
fn near_misses_are_varied_subtle_and_rejected() {
    let output = BUNDLED.cli("generate incitatus --invalid -n 500 --seed 1", "").ok();
    assert_eq!(output.lines().collect::<BTreeSet<_>>().len(), 500);
    assert_eq!(BUNDLED.cli("translate incitatus", &output).ok(), "Neigh!\n".repeat(500));
    let is_are_plus = |line: &str| {
        matches!(line.split(' ').collect::<Vec<_>>()[..], ["what", "are", _, "plus", _])
    };
    assert!(output.lines().any(is_are_plus));
    assert_eq!(BUNDLED.cli("generate incitatus --invalid -n 500 --seed 1", "").ok(), output);
}
