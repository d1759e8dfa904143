//! `match` and `translate` against the oracle.

use crate::inputs::{self, as_input, Batch};
use crate::model::SymbolId;
use crate::oracle::{translate, Chart, Properties};
use crate::sample::{Case, SAMPLE};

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
        let charts: Vec<_> =
            lines.iter().map(|line| (line.as_str(), Chart::new(&case.grammar, line))).collect();
        for (symbol, machine) in case.machines().iter().enumerate() {
            // Without optimisation, the general machine is too slow for many long lines.
            let batch = match (machine.as_str(), symbol) {
                ("general", 0) => Batch::Padded,
                ("general", _) => Batch::Small,
                _ => Batch::Large,
            };
            check_match(case, symbol, &charts, batch);
            check_translate(case, symbol, &charts, batch);
        }
    });
}

fn check_match(case: &Case, symbol: SymbolId, charts: &[(&str, Chart)], batch: Batch) {
    let expected: Vec<_> =
        charts.iter().map(|(line, chart)| (*line, verdict(chart.matches(symbol)))).collect();
    let rejected: Vec<usize> =
        (1..=expected.len()).filter(|number| expected[number - 1].1 == "no").collect();

    let lines = batch.of(&expected);
    let answer = case.run("match", symbol, "", &as_input(&lines));
    answer.assert_lines(&lines);
    answer.assert_status(i32::from(!rejected.is_empty()));

    let answer = case.run("match", symbol, "--explain", &as_input(&expected));
    answer.assert_lines(&expected);
    let line_number = |report: &str| report.split(':').find_map(|field| field.parse().ok());
    let explained: Vec<usize> = answer.ran.stderr.lines().filter_map(line_number).collect();
    assert_eq!(explained, rejected, "the lines that `{}` explains", answer.command);
}

fn check_translate(case: &Case, symbol: SymbolId, charts: &[(&str, Chart)], batch: Batch) {
    let grammar = &case.grammar;
    let properties = Properties::of(grammar);
    let (stops, others): (Vec<_>, Vec<_>) =
        charts.iter().partition(|(_, chart)| grammar.stop.is_some_and(|stop| chart.matches(stop)));
    let translations: Vec<_> =
        others.iter().map(|(line, chart)| (*line, translate(chart, &properties, symbol))).collect();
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
