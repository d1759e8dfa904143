//! `count` and `--uniform`.

use crate::generating::assert_share;
use crate::support::ROOT;
use crate::{generated, refusal, EXTENDED};
use bnfkiln::grammars::phrase_generator::{Generator, Symbol};

#[track_caller]
fn count(arguments: &str) -> String {
    EXTENDED.cli(&format!("count {arguments}"), "").ok().trim_end().to_owned()
}

#[test]
fn counts_are_exact_however_large() {
    let catalan_100 = "896519947090131496687170070074100632420837521538745909320";
    assert_eq!(count("steered --symbol balanced --min-len 200 --max-len 200"), catalan_100);
    assert_eq!(count("steered --symbol balanced --min-len 201 --max-len 201"), "0");
    assert_eq!(count("steered --symbol balanced --min-len 4"), "infinite");
    assert_eq!(count("phrase-generator --symbol intrans-sentence"), "1389920");
    assert_eq!(count("steered"), "11000000000");
    assert_eq!(count("steered --symbol wide"), (1u128 << 65).to_string());
    assert_eq!(count("steered --symbol letters --max-len 100"), ((1u128 << 101) - 2).to_string());
}

#[test]
fn an_ambiguous_grammar_has_its_texts_counted_or_says_that_it_has_not() {
    assert_eq!(
        count("steered --symbol sum --max-len 9"),
        generated("steered --symbol sum --all --max-len 9").len().to_string()
    );
    for command in ["count steered", "generate steered --uniform -n 3"] {
        let ran = EXTENDED.cli(&format!("{command} --symbol sum --max-len 100"), "");
        assert_eq!((ran.status, ran.stderr.lines().count()), (0, 1), "{}", ran.stderr);
        assert!(
            ran.stderr.starts_with("bnfkiln: note: <sum>") && ran.stderr.contains("derivations")
        );
    }
}

#[test]
#[ignore = "slow without optimisation; .ci/run includes it"]
fn too_long_a_count_is_refused_with_the_most_that_would_work() {
    let said = refusal("count steered --symbol balanced --max-len 1000000");
    let (_, advice) = said.split_once("; give --max-len ").expect(&said);
    let bytes: usize = advice.trim_end_matches(" or less").parse().unwrap();
    assert!(bytes >= 4096, "{said}");
    assert_eq!(
        refusal(&format!("generate steered --symbol balanced --uniform --max-len {}", bytes + 1)),
        said
    );
}

#[test]
fn uniform_texts_are_equally_likely_whatever_the_weights_and_derivations() {
    for options in [
        "--symbol balanced --min-len 2 --max-len 8",
        "--symbol sum --max-len 5",
        "--symbol rare --max-len 4",
    ] {
        let all = generated(&format!("steered {options} --all"));
        let texts = generated(&format!("steered {options} --uniform -n 5000 --seed 1"));
        assert!(texts.iter().all(|text| all.contains(text)));
        all.iter().for_each(|one| assert_share(&texts, 1.0 / all.len() as f64, |text| text == one));
    }
    // Of the C(100) texts, C(99) start with an empty pair.
    let texts = generated(
        "steered --symbol balanced --min-len 200 --max-len 200 --uniform -n 500 --seed 1",
    );
    assert_share(&texts, 101.0 / 398.0, |text| text.starts_with("()"));

    let texts =
        Vec::from_iter(Generator::seeded(1).uniform(Symbol::NounPhrase).unwrap().take(10_000));
    assert_share(&texts, 10.0 / 170.0, |text| text.matches(' ').count() == 1);
}

#[test]
fn a_grammar_file_gives_the_same_counts_and_texts() {
    for options in [
        "count NAME --max-len 9",
        "generate NAME --symbol atom --uniform -n 9 --max-len 9 --seed 1",
    ] {
        let [compiled_in, file] = ["postfix", "grammars/postfix.bnf"].map(|name| {
            crate::support::run(
                EXTENDED.command(&options.replace("NAME", name)).current_dir(ROOT),
                "",
            )
            .ok()
        });
        assert_eq!(compiled_in, file);
    }
}
