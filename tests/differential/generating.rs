//! `generate` and `expand` against the oracle.

use crate::model::{Policy, SymbolId};
use crate::oracle::{unused_alternatives, Chart, Cyclic, Properties};
use crate::sample::{is_slow, Answer, Case, SAMPLE};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use std::collections::BTreeSet;

const DEFAULT_MAX_LEN: usize = 4096;
/// The oracle takes cubic time, so it is asked about no random text longer than this.
const AFFORDABLE: usize = 40;
/// So do the slow machines on an ambiguous grammar.
const AFFORDABLE_FOR_SLOW: usize = 80;

#[test]
fn cyclic_choice_gives_the_oracles_texts() {
    SAMPLE.check_each(|case| {
        if case.grammar.policy == Policy::Random {
            return;
        }
        if !case.grammar.has_plain_choices() {
            return case.grammar.symbol_ids().for_each(|symbol| assert_cyclic_match(case, symbol));
        }
        for symbol in case.grammar.symbol_ids() {
            let answer = case.run("generate", symbol, "-n 40", "");
            assert_cyclic(case, &answer, &[symbol; 40], DEFAULT_MAX_LEN);
        }
        let mut rng = StdRng::seed_from_u64(case.seed);
        let symbols: Vec<_> =
            (0..100).map(|_| rng.random_range(case.grammar.symbol_ids())).collect();
        let names: String = symbols.iter().map(|symbol| format!("s{symbol}\n")).collect();
        for max_len in [8, DEFAULT_MAX_LEN] {
            let answer = case.run_plain("expand", &format!("--max-len {max_len}"), &names);
            assert_cyclic(case, &answer, &symbols, max_len);
        }
    });
}

/// Whatever their order, and wherever a text that does not fit ends the run, the texts match.
fn assert_cyclic_match(case: &Case, symbol: SymbolId) {
    let answer = case.run("generate", symbol, &format!("-n 20 --max-len {AFFORDABLE}"), "");
    let texts = answer.ran.lines();
    answer.assert_status(if texts.len() == 20 { 0 } else { 2 });
    for text in texts {
        assert!(
            Chart::new(&case.grammar, text).matches(symbol),
            "`{}` gave {text:?}",
            answer.command
        );
    }
}

fn assert_cyclic(case: &Case, answer: &Answer, symbols: &[SymbolId], max_len: usize) {
    let mut oracle = Cyclic::new(&case.grammar);
    let texts = symbols.iter().map_while(|&symbol| oracle.expand(symbol, max_len));
    let expected: Vec<_> = texts.enumerate().collect();
    answer.assert_lines(&expected);
    answer.assert_status(if expected.len() == symbols.len() { 0 } else { 2 });
}

#[test]
fn a_tight_limit_fails_only_when_no_text_fits() {
    SAMPLE.check_each_symbol(|case, symbol| {
        let language = case.short_texts.probabilities(symbol);
        let known = case.short_texts.max_len;
        let shortest = language.keys().map(String::len).min().unwrap_or(known + 1);
        let limits = BTreeSet::from([shortest.saturating_sub(1), shortest, shortest + 1, known]);
        for &limit in limits.range(..=known) {
            let options = format!("-n 50 --seed {} --max-len {limit}", case.seed);
            let answer = case.run("generate", symbol, &options, "");
            answer.assert_status(if limit < shortest { 2 } else { 0 });
            assert_eq!(answer.ran.lines().len(), if limit < shortest { 0 } else { 50 });
            for text in answer.ran.lines() {
                let is_right = text.len() <= limit && language.contains_key(text);
                assert!(is_right, "`{}` gave {text:?}", answer.command);
            }
        }
    });
}

#[test]
fn random_texts_fit_and_match() {
    SAMPLE.check_each(|case| {
        for (symbol, machine) in case.machines().iter().enumerate() {
            let mut texts = random_texts(case, symbol, None);
            let shortest = texts.iter().map(String::len).min().unwrap();
            // Limits that some texts of the table-driven generator would pass.
            for spare in [0, 20, 100 + case.seed as usize % 400] {
                texts.extend(random_texts(case, symbol, Some(shortest + spare)));
            }
            texts.sort_unstable();
            texts.dedup();
            texts.retain(|text| !is_slow(machine) || text.len() <= AFFORDABLE_FOR_SLOW);
            assert_matched(case, symbol, &texts);
            for text in texts.iter().filter(|text| text.len() <= AFFORDABLE) {
                assert!(Chart::new(&case.grammar, text).matches(symbol), "<s{symbol}> {text:?}");
            }
        }
    });
}

fn random_texts(case: &Case, symbol: SymbolId, max_len: Option<usize>) -> Vec<String> {
    let limit = max_len.map_or(String::new(), |bytes| format!("--max-len {bytes}"));
    let answer = case.run("generate", symbol, &format!("-n 25 --seed {} {limit}", case.seed), "");
    let texts = answer.texts();
    assert_eq!(texts.len(), 25, "`{}`", answer.command);
    let too_long = texts.iter().find(|text| text.len() > max_len.unwrap_or(DEFAULT_MAX_LEN));
    assert_eq!(too_long, None, "from `{}`", answer.command);
    texts
}

pub fn assert_matched(case: &Case, symbol: SymbolId, texts: &[String]) {
    let input: String = texts.iter().map(|text| format!("{text}\n")).collect();
    let expected: Vec<_> = texts.iter().map(|text| (text, "yes")).collect();
    case.run("match", symbol, "", &input).assert_lines(&expected);
}

#[test]
fn short_texts_come_as_often_as_they_should() {
    const DRAWS: f64 = 2000.0;
    SAMPLE.check_each_symbol(|case, symbol| {
        // Such a symbol is steered to finish, which makes short texts likelier.
        if Properties::of(&case.grammar).can_grow_silently(symbol) {
            return;
        }
        let answer = case.run("generate", symbol, &format!("-n {DRAWS} --seed {}", case.seed), "");
        let mut texts = answer.texts();
        texts.retain(|text| text.len() <= case.short_texts.max_len);
        texts.sort_unstable();
        let language = case.short_texts.probabilities(symbol);
        let stranger = texts.iter().find(|text| !language.contains_key(*text));
        assert_eq!(stranger, None, "from `{}`", answer.command);
        if !case.grammar.has_plain_choices() {
            return;
        }

        let assert_near = |what: &str, seen: usize, probability: f64| {
            let expected = DRAWS * probability;
            // Five standard deviations, and a little more for the skew of small counts.
            let tolerance = 5.0 * (expected * (1.0 - probability)).abs().sqrt() + 6.0;
            let is_near = (seen as f64 - expected).abs() <= tolerance;
            assert!(is_near, "`{}` gave {what:?} {seen} times, not {expected}", answer.command);
        };
        assert_near("a short text", texts.len(), language.values().sum());
        for (text, &probability) in &language {
            let seen = texts.partition_point(|t| t <= text) - texts.partition_point(|t| t < text);
            assert_near(text, seen, probability);
        }
    });
}

#[test]
fn all_gives_the_oracles_set_in_byte_order() {
    SAMPLE.check_each_symbol(|case, symbol| {
        let options = format!("--all --max-len {}", case.short_texts.max_len);
        let answer = case.run("generate", symbol, &options, "");
        let expected = Vec::from_iter(case.short_texts.probabilities(symbol).into_keys());
        assert_eq!(answer.texts(), expected, "`{}`", answer.command);
    });
}

#[test]
fn cover_uses_every_alternative() {
    SAMPLE.check_each_symbol(|case, symbol| {
        let answer = case.run("generate", symbol, "--cover", "");
        let texts = answer.texts();
        assert_matched(case, symbol, &texts);
        let is_affordable = texts.iter().all(|text| text.len() <= Chart::LONGEST);
        if is_affordable && case.grammar.has_plain_choices() {
            let unused = unused_alternatives(&case.grammar, symbol, &texts);
            assert_eq!(unused, 0, "alternatives unused by `{}`: {texts:?}", answer.command);
        }
    });
}

#[test]
fn no_invalid_text_matches() {
    SAMPLE.check_each_symbol(|case, symbol| {
        let options = format!("--invalid -n 12 --max-len {} --seed {}", AFFORDABLE / 2, case.seed);
        let answer = case.run("generate", symbol, &options, "");
        let texts = answer.ran.lines();
        let complaint = &answer.ran.stderr;
        let has_none = complaint.contains("has no near miss");
        let nothing_fits = complaint.contains("does not finish within")
            && case.short_texts.probabilities(symbol).is_empty();
        if has_none || nothing_fits {
            answer.assert_status(2);
        } else {
            assert_eq!(answer.texts().len(), 12, "`{}`", answer.command);
        }
        for text in texts {
            let chart = Chart::new(&case.grammar, text);
            let matches = [symbol].into_iter().chain(case.grammar.stop).any(|s| chart.matches(s));
            assert!(!matches, "`{}` gave {text:?}", answer.command);
        }
    });
}
