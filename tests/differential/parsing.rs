//! `parse` against the oracle, node for node.

use crate::inputs::{self, as_input};
use crate::model::SymbolId;
use crate::oracle::{is_valid_tree, parse, Chart, Node, Parse, Properties};
use crate::sample::{Case, SAMPLE};
use serde_json::Value;
use std::cell::Cell;
use std::ops::Range;

/// How many trees were checked.
#[derive(Debug, Default)]
pub struct Tally {
    /// Against the one that the oracle chose.
    compared: Cell<usize>,
    /// Those of them whose text has other derivations too.
    ambiguous: Cell<usize>,
    /// Those that would differ if the blanks after an item made it longer.
    pub beat_blanks: Cell<usize>,
    /// Only for being some derivation.
    validated: Cell<usize>,
}

#[test]
fn trees_agree_with_the_oracle() {
    let tally = Tally::default();
    SAMPLE.check_each(|case| {
        let lines = inputs::lines(case);
        check_trees(case, &inputs::charts(&case.grammar, &lines), &tally);
    });
    tally.assert_enough();
}

impl Tally {
    pub fn assert_enough(&self) {
        println!("{self:?}");
        let compared = self.compared.get();
        assert!(self.ambiguous.get() > compared / 20, "too few texts have several derivations");
        assert!(compared > self.validated.get(), "too few trees are specified");
    }
}

pub fn check_trees(case: &Case, charts: &[(&str, Chart)], tally: &Tally) {
    let properties = Properties::of(&case.grammar);
    for symbol in case.grammar.symbol_ids() {
        check_parse(case, symbol, &properties, charts, tally);
    }
}

fn check_parse(
    case: &Case,
    symbol: SymbolId,
    properties: &Properties,
    charts: &[(&str, Chart)],
    tally: &Tally,
) {
    let answer = case.run("parse", symbol, "--format json", &as_input(charts));
    let (matching, others): (Vec<_>, Vec<_>) =
        charts.iter().partition(|(_, chart)| chart.matches(symbol));
    answer.assert_status(i32::from(!others.is_empty()));
    let printed = answer.ran.lines();
    assert_eq!(printed.len(), matching.len(), "the lines of `{}`", answer.command);

    let count = |counter: &Cell<usize>| counter.set(counter.get() + 1);
    for ((line, chart), json) in matching.into_iter().zip(printed) {
        let request = format!("`{}` on {line:?}", answer.command);
        let found = read_tree(json, line).unwrap_or_else(|why| panic!("{request}: {why}: {json}"));
        if let Parse::Chosen { tree, is_one_of_several, beat_blanks } = parse(chart, symbol) {
            assert!(found == tree, "{request}\n   gives {found}\n     not {tree}");
            count(&tally.compared);
            if is_one_of_several {
                count(&tally.ambiguous);
            }
            if beat_blanks {
                count(&tally.beat_blanks);
            }
        } else {
            let is_valid = found.symbol == symbol && is_valid_tree(chart, properties, &found);
            assert!(is_valid, "{request} gives {found}, which is no derivation");
            count(&tally.validated);
        }
    }
}

fn read_tree(json: &str, line: &str) -> Result<Node, String> {
    let root = serde_json::from_str(json).map_err(|error| error.to_string())?;
    read_node(&root, line, &(0..line.len()))
}

/// Also checks what a [`Node`] leaves out: the text, and the place of a node that has none.
fn read_node(value: &Value, line: &str, parent: &Range<usize>) -> Result<Node, String> {
    let number = |key| value[key].as_u64().map(|n| n as usize).ok_or(format!("no {key}"));
    let name = value["symbol"].as_str().ok_or("no symbol")?;
    let symbol = name.strip_prefix('s').and_then(|id| id.parse().ok()).ok_or("a strange symbol")?;
    let bytes = number("start")?..number("end")?;
    let text = line.get(bytes.clone()).ok_or(format!("{name} has no text at {bytes:?}"))?;
    if bytes.start < parent.start || parent.end < bytes.end {
        return Err(format!("{name} at {bytes:?} is outside {parent:?}"));
    }
    let children = value["children"].as_array().ok_or("no children")?;
    if value.get("text") != children.is_empty().then(|| Value::from(text)).as_ref() {
        return Err(format!("{name} at {bytes:?} has the text {}", value["text"]));
    }
    let characters = |bytes: usize| line[..bytes].chars().count();
    let children = children.iter().map(|child| read_node(child, line, &bytes));
    Ok(Node {
        symbol,
        alternative: number("alternative")?,
        span: (!text.is_empty()).then(|| characters(bytes.start)..characters(bytes.end)),
        children: children.collect::<Result<_, _>>()?,
    })
}

#[test]
fn reading_a_tree_checks_its_texts_and_places() {
    let json = r#"{"symbol":"s0","start":1,"end":4,"alternative":1,"children":[
        {"symbol":"s1","start":1,"end":3,"alternative":0,"children":[],"text":"é"},
        {"symbol":"s2","start":4,"end":4,"alternative":2,"children":[],"text":""}]}"#;
    let read = |json: &str| read_tree(json, " éa ").map(|tree| tree.to_string());
    assert_eq!(read(json).as_deref(), Ok("s0/1@1..3(s1/0@1..2 s2/2)"));
    let faults = [("é", "e"), (r#","text":"""#, ""), (r#"4,"end":4"#, r#"5,"end":5"#)];
    for (right, wrong) in faults {
        assert!(read(&json.replace(right, wrong)).is_err(), "{right} as {wrong}");
    }
}
