//! `count`, `--uniform`, `--unique` and `--min-len` against the oracle's short texts.

use crate::model::SymbolId;
use crate::sample::{Case, SAMPLE};

/// Some lengths as options, and the texts that have them.
fn within_lengths(case: &Case, symbol: SymbolId) -> (String, Vec<String>) {
    let most = case.short_texts.max_len;
    let least = (case.seed as usize + symbol) % (most + 1);
    let texts =
        case.short_texts.probabilities(symbol).into_keys().filter(|text| text.len() >= least);
    (format!("--min-len {least} --max-len {most}"), texts.collect())
}

#[test]
fn count_is_the_number_of_texts() {
    SAMPLE.check_each_symbol(|case, symbol| {
        let (lengths, texts) = within_lengths(case, symbol);
        let answer = case.run("count", symbol, &lengths, "");
        assert_eq!(
            (answer.texts(), &answer.ran.stderr[..]),
            (vec![texts.len().to_string()], ""),
            "`{}`",
            answer.command
        );
    });
}

#[test]
fn unique_gives_the_whole_set_and_then_fails() {
    SAMPLE.check_each_symbol(|case, symbol| {
        let (lengths, texts) = within_lengths(case, symbol);
        let mode = ["", "--uniform"][symbol % 2];
        let options =
            format!("{lengths} --unique {mode} -n {} --seed {}", texts.len() + 1, case.seed);
        let answer = case.run("generate", symbol, &options, "");
        answer.assert_status(2);
        let mut found = answer.ran.lines();
        found.sort_unstable();
        assert_eq!(found, texts, "`{}`", answer.command);
    });
}

#[test]
fn uniform_texts_come_equally_often() {
    const DRAWS: f64 = 1000.0;
    SAMPLE.check_each_symbol(|case, symbol| {
        let (lengths, texts) = within_lengths(case, symbol);
        let answer = case.run(
            "generate",
            symbol,
            &format!("{lengths} --uniform -n {DRAWS} --seed {}", case.seed),
            "",
        );
        answer.assert_status(if texts.is_empty() { 2 } else { 0 });
        let mut seen = vec![0.0; texts.len()];
        for text in answer.ran.lines() {
            seen[texts.binary_search(&text.to_owned()).expect(&answer.command)] += 1.0;
        }
        // Pearson's statistic has the mean n - 1 and about twice that variance.
        let count = texts.len() as f64;
        let expected = DRAWS / texts.len() as f64;
        let statistic: f64 =
            seen.iter().map(|seen: &f64| (seen - expected).powi(2) / expected).sum();
        assert!(
            statistic <= count + 6.0 * (2.0 * count).sqrt() + 10.0,
            "`{}`: {statistic}",
            answer.command
        );
    });
}

#[test]
fn a_least_length_is_met_if_any_text_has_it() {
    SAMPLE.check_each_symbol(|case, symbol| {
        let (lengths, texts) = within_lengths(case, symbol);
        let answer =
            case.run("generate", symbol, &format!("{lengths} -n 20 --seed {}", case.seed), "");
        answer.assert_status(if texts.is_empty() { 2 } else { 0 });
        assert!(
            answer.ran.lines().iter().all(|&text| texts.contains(&text.to_owned())),
            "`{}`",
            answer.command
        );

        let answer = case.run(
            "generate",
            symbol,
            &format!("--min-len 30 --max-len 50 -n 5 --seed {}", case.seed),
            "",
        );
        if !answer.ran.stderr.contains("has no text within those lengths") {
            let texts = answer.texts();
            assert!(
                texts.iter().all(|text| (30..=50).contains(&text.len())),
                "`{}`",
                answer.command
            );
            crate::generating::assert_matched(case, symbol, &texts);
        }
    });
}
