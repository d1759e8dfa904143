//! Random and cyclic choice: exact probabilities, exact counts, and variety.

use crate::{BUNDLED, EXTENDED};
use bnfkiln::grammars::{json, phrase_generator, story};
use bnfkiln::{ErrorKind, Generator, Symbol};
use std::collections::BTreeSet;

const DRAWS: usize = 100_000;

fn draw<S: Symbol>(generator: &mut Generator<S>, symbol: S) -> Vec<String> {
    let mut one = || {
        let mut text = Vec::new();
        generator.generate(symbol, &mut text).unwrap();
        String::from_utf8(text).unwrap()
    };
    (0..DRAWS).map(|_| one()).collect()
}

/// Allows five standard deviations.
#[track_caller]
pub fn assert_share(texts: &[String], probability: f64, test: impl Fn(&str) -> bool) {
    let seen = texts.iter().filter(|text| test(text)).count() as f64;
    let expected = texts.len() as f64 * probability;
    assert!(
        (seen - expected).abs() <= 5.0 * (expected * (1.0 - probability)).sqrt(),
        "{seen} for {expected}"
    );
}

/// Straight-line code serves the default limit. The lower one is too near for it.
#[test]
fn sentences_have_the_probabilities_of_their_rules() {
    for max_len in [4096, 112] {
        let texts = draw(
            &mut phrase_generator::Generator::seeded(1).max_len(max_len),
            phrase_generator::Symbol::Sentence,
        );
        assert_share(&texts, 1.0 / 20.0, |text| text.starts_with("the dog "));
        assert_share(&texts, 1.0 / 480.0, |text| text.starts_with("a nearly rabid fish "));
        assert_share(&texts, 1.0 / 8.0, |text| text.contains(" swam"));
        assert_share(&texts, 1.0 / 20.0 / 8.0 / 2.0 / 2.0, |text| text == "a man slept");
        assert_share(&texts, 1.0 / 6.0 / 20.0, |text| text.ends_with(" over the man"));
    }
}

#[test]
fn recursive_and_weighted_rules_have_their_probabilities() {
    let texts = draw(&mut json::Generator::seeded(2), json::Symbol::Json);
    assert_share(&texts, 1.0 / 7.0, |text| text.trim() == "null");
    assert_share(&texts, 1.0 / 7.0 / 2.0 / 7.0, |text| {
        text.split_whitespace().collect::<String>().starts_with("[[")
    });
    let texts = draw(&mut story::Generator::seeded(3), story::Symbol::Story);
    assert_share(&texts, 3.0 / 4.0 / 10.0, |text| text.starts_with("Long ago, a dragon"));
    assert_share(&texts, 2.0 / 3.0, |text| text.matches('.').count() == 3);
}

#[test]
fn expansion_counts_are_exact_under_every_policy() {
    use phrase_generator::{Generator, Symbol};
    for mut generator in [Generator::new(), Generator::seeded(4), Generator::seeded(4).max_len(30)]
    {
        let texts = draw(&mut generator, Symbol::Sentence);
        let count = |words: &[&str]| {
            texts
                .iter()
                .flat_map(|text| text.split(' '))
                .filter(|word| words.contains(word))
                .count() as u64
        };
        assert_eq!(generator.expansions(Symbol::Sentence), DRAWS as u64);
        assert_eq!(generator.expansions(Symbol::Noun), count(&["the", "a"]));
        assert_eq!(
            generator.expansions(Symbol::Adverb),
            count(&["nearly", "suddenly", "restlessly"])
        );
        assert_eq!(
            generator.expansions(Symbol::Empty),
            DRAWS as u64 - count(&["on", "over", "through"])
        );
    }
}

/// At this limit the tables are used, and some of their texts have to be abandoned.
#[test]
fn abandoned_texts_are_not_counted() {
    let mut generator = json::Generator::seeded(5).max_len(600);
    let texts = draw(&mut generator, json::Symbol::Array);
    assert!(texts.iter().all(|text| text.len() <= 600));
    let mut generator = json::Generator::seeded(5).max_len(600);
    let texts = draw(&mut generator, json::Symbol::Json);
    assert!(
        texts.iter().all(|text| text.len() <= 600) && texts.iter().any(|text| text.len() > 400)
    );
    let quotes: usize = texts
        .iter()
        .map(|text| text.replace("\\\\", "").replace("\\\"", "").matches('"').count())
        .sum();
    assert_eq!(generator.expansions(json::Symbol::String), quotes as u64 / 2);
    assert_eq!(generator.expansions(json::Symbol::Json), DRAWS as u64);
}

#[test]
fn a_seed_gives_the_same_texts_by_every_route() {
    let one_by_one =
        draw(&mut json::Generator::seeded(6).max_len(600), json::Symbol::START).join("\n") + "\n";
    let mut batched = Vec::new();
    json::Generator::seeded(6)
        .max_len(600)
        .generate_lines(json::Symbol::START, DRAWS as u64, &mut batched)
        .unwrap();
    assert!(batched == one_by_one.as_bytes());
    assert!(
        BUNDLED.cli(&format!("generate json --seed 6 --max-len 600 -n {DRAWS}"), "").ok()
            == one_by_one
    );
}

#[test]
fn without_a_seed_each_run_differs() {
    assert_ne!(
        BUNDLED.cli("generate story -n 20", "").ok(),
        BUNDLED.cli("generate story -n 20", "").ok()
    );
}

#[test]
fn the_limit_is_exact_even_where_gaps_vanish() {
    use phrase_generator::{Generator, Symbol};
    let mut out = b"kept ".to_vec();
    let error = Generator::seeded(7).max_len(9).generate(Symbol::Sentence, &mut out).unwrap_err();
    assert_eq!((error.kind(), &out[..]), (ErrorKind::TooLong(9), &b"kept "[..]));
    Generator::seeded(7).max_len(10).generate(Symbol::Sentence, &mut out).unwrap();
    assert!([&b"kept a man swam"[..], b"kept a dog swam"].contains(&&out[..]));
}

#[test]
fn arithmetic_varies_in_size_and_shape() {
    let output = EXTENDED.cli("generate arithmetic --seed 1 -n 1000", "").ok();
    let texts: Vec<&str> = output.lines().collect();
    for sizes in [1..10, 10..100, 100..4097] {
        assert!(texts.iter().filter(|text| sizes.contains(&text.len())).count() > 50, "{sizes:?}");
    }
    assert!(texts.iter().filter(|text| text.len() > 4000).count() < 100);
    assert!(texts.iter().any(|text| text.len() > 800));
    let opening_brackets: BTreeSet<usize> =
        texts.iter().map(|text| text.split(' ').take_while(|word| *word == "(").count()).collect();
    assert!(
        opening_brackets.len() > 3 && opening_brackets.last() < Some(&20),
        "{opening_brackets:?}"
    );
}

#[test]
fn under_a_tight_limit_what_fits_keeps_its_odds() {
    let draw = |options: &str| {
        let texts = EXTENDED.cli(&format!("generate tight -n 20000 --seed 1 {options}"), "").ok();
        Vec::from_iter(texts.lines().map(str::to_owned))
    };
    assert_share(&draw("--max-len 2"), 0.1, |text| text == "a");
    let words = draw("--symbol word --max-len 1");
    let letters = draw("--symbol letter --max-len 2");
    for (texts, fitting) in [(words, "xyz"), (letters, "abé")] {
        fitting
            .chars()
            .for_each(|one| assert_share(&texts, 1.0 / 3.0, |text| text.starts_with(one)));
    }
}

#[test]
fn texts_on_a_budget_match_fit_and_keep_the_odds_of_short_ones() {
    for limit in [1000, 1024, 4096] {
        let texts = crate::generated(&format!("json-lists --seed 1 -n 10000 --max-len {limit}"));
        let longest = texts.iter().map(String::len).max().unwrap();
        assert!((limit / 5..=limit).contains(&longest), "{longest}");
        assert_share(&texts, 1.0 / 5.0 / 4.0, |text| text == "[]");
        assert_share(&texts, 0.15 * 0.75 * 0.25 * 0.05 * 0.2, |text| {
            ["[[],true]", "[[],false]", "[[],null]"].contains(&text)
        });
        assert_eq!(EXTENDED.cli("match json-lists", texts.join("\n")).status, 0);
    }
}
