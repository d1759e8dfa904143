//! `match` and `translate` against the oracle.

use crate::inputs::{self, as_input, Batch};
use crate::model::SymbolId;
use crate::oracle::{translate, viable_lengths, Chart, Properties, Unspecified};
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
        let charts: Vec<_> =
            lines.iter().map(|line| (line.as_str(), Chart::new(&case.grammar, line))).collect();
        let viable: Vec<_> = lines.iter().map(|line| viable_lengths(&case.grammar, line)).collect();
        for (symbol, machine) in case.machines().iter().enumerate() {
            let batch = match (is_slow(machine), symbol) {
                (true, 0) => Batch::Padded,
                (true, _) => Batch::Small,
                _ => Batch::Large,
            };
            check_match(case, symbol, &charts, batch);
            check_explain(case, symbol, &charts, &viable);
            check_translate(case, symbol, &charts, batch);
        }
    });
}

/// Only in a whole text can something follow a comment that runs to the end of its line.
#[test]
fn comments_end_at_line_ends_as_the_oracle_says() {
    SAMPLE.check_each(|case| {
        for text in inputs::commented_texts(case) {
            let expected = verdict(Chart::new(&case.grammar, &text).matches(0));
            case.run("match", 0, "--whole", &text).assert_lines(&[(&text, expected)]);
        }
    });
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

/// Each rejected line is explained at the first character that no matching text has there.
/// `viable` holds the `viable_lengths` of each line.
fn check_explain(case: &Case, symbol: SymbolId, charts: &[(&str, Chart)], viable: &[Vec<usize>]) {
    let lines = verdicts(symbol, charts);
    let answer = case.run("match", symbol, "--explain", &as_input(&lines));
    answer.assert_lines(&lines);

    let mut reports = answer.ran.stderr.lines();
    for (index, (line, _)) in lines.iter().enumerate().filter(|(_, line)| line.1 == "no") {
        let (report, length) = (reports.next().unwrap_or_default(), viable[index][symbol]);
        let place = format!("<stdin>:{}:{}: ", index + 1, length + 1);
        let rest: Vec<char> = line.chars().skip(length).collect();
        assert!(
            report.starts_with(&place) && names_as_found(report, &rest),
            "`{}` on {line:?} should stop at {place}{rest:?}, but says {report}",
            answer.command
        );
    }
    assert_eq!(reports.next(), None, "`{}` explains too many lines", answer.command);
}

/// Whether `report` ends by quoting the start of `rest`, or by saying that nothing is left.
fn names_as_found(report: &str, rest: &[char]) -> bool {
    let Some((_, found)) = report.rsplit_once(", found ") else { return false };
    match rest.len() {
        0 => found == "the end of the text",
        len => (1..=len).any(|len| found == format!("{:?}", String::from_iter(&rest[..len]))),
    }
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
