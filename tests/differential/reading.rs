//! `match` and `translate` against the oracle.

use crate::inputs::{self, as_input, Batch};
use crate::model::SymbolId;
use crate::oracle::{translate, Chart, Properties, Unspecified};
use crate::sample::{is_slow, Case, SAMPLE};

fn verdict(matches: bool) -> &'static str {
    if matches {
        "yes"
    } else {
        "no"
    }
}

#[test]
fn match_and_translate_agree_with_the_oracle() {
    SAMPLE.check_each(|case| {
        let lines = inputs::lines(case);
        check_reading(case, &inputs::charts(&case.grammar, &lines));
    });
}

pub fn check_reading(case: &Case, charts: &[(&str, Chart)]) {
    for (symbol, machine) in case.machines().iter().enumerate() {
        let batch = match (is_slow(machine), symbol) {
            (true, 0) => Batch::Padded,
            (true, _) => Batch::Small,
            _ => Batch::Large,
        };
        check_match(case, symbol, charts, batch);
        check_translate(case, symbol, charts, batch);
    }
}

/// Only in a whole text can something follow a comment that runs to the end of its line.
#[test]
fn comments_end_at_line_ends_as_the_oracle_says() {
    SAMPLE.check_each(check_line_ends);
}

pub fn check_line_ends(case: &Case) {
    for text in inputs::commented_texts(case) {
        let expected = verdict(Chart::new(&case.grammar, &text).matches(0));
        case.run("match", 0, "--whole", &text).assert_lines(&[(&text, expected)]);
    }
}

fn verdicts<'a>(symbol: SymbolId, charts: &[(&'a str, Chart)]) -> Vec<(&'a str, &'static str)> {
    charts.iter().map(|(line, chart)| (*line, verdict(chart.matches(symbol)))).collect()
}

fn check_match(case: &Case, symbol: SymbolId, charts: &[(&str, Chart)], batch: Batch) {
    let lines = batch.of(&verdicts(symbol, charts));
    let answer = case.run("match", symbol, "", &as_input(&lines));
    answer.assert_lines(&lines);
    answer.assert_status(i32::from(lines.iter().any(|line| line.1 == "no")));
}

fn check_translate(case: &Case, symbol: SymbolId, charts: &[(&str, Chart)], batch: Batch) {
    let grammar = &case.grammar;
    let properties = Properties::of(grammar);
    let (stops, others): (Vec<_>, Vec<_>) =
        charts.iter().partition(|(_, chart)| grammar.stop.is_some_and(|stop| chart.matches(stop)));
    let translations: Vec<_> = others
        .iter()
        .filter_map(|(line, chart)| match translate(chart, &properties, symbol) {
            Ok(translation) => Some((*line, translation)),
            Err(Unspecified) => None,
        })
        .collect();
    let answers: Vec<_> = translations
        .iter()
        .map(|(line, translation)| (*line, translation.as_deref().or(grammar.otherwise)))
        .collect();

    let lines = batch.of(&answers);
    let mut input = as_input(&lines);
    if let Some((stop, _)) = stops.get(stops.len() / 2) {
        input = format!("{input}{stop}\n{input}");
    }
    let expected: Vec<_> =
        lines.iter().filter_map(|&(line, answer)| Some((line, answer?))).collect();
    let answer = case.run("translate", symbol, "", &input);
    answer.assert_lines(&expected);
    answer.assert_status(i32::from(expected.len() < lines.len()));
}
