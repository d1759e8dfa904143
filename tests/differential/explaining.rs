//! `match --explain` against the oracle: where a text stops, and what could have come there.

use crate::inputs::{self, as_input};
use crate::model::{Grammar, Item, Spacing, SymbolId};
use crate::oracle::{same, viable_lengths, Chart, Place, Places, BLANKS};
use crate::sample::{Case, SAMPLE};
use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

/// For each symbol, what was expected is checked on about this many lines.
const LINES_IN_DEPTH: usize = 24;
const END: &str = "the end of the text";

#[test]
fn explanations_agree_with_the_oracle() {
    let kinds = RefCell::new(BTreeSet::new());
    SAMPLE.check_each(|case| {
        let lines = inputs::lines(case);
        let charts = inputs::charts(&case.grammar, &lines);
        let viable: Vec<_> = lines.iter().map(|line| viable_lengths(&case.grammar, line)).collect();
        let oracle = Oracle::new(case);
        for (symbol, machine) in case.machines().into_iter().enumerate() {
            let rejections = check_explain(case, symbol, &charts, &viable);
            for rejection in rejections.iter().step_by(rejections.len() / LINES_IN_DEPTH + 1) {
                oracle.check_expected(symbol, rejection);
                kinds.borrow_mut().insert(machine.clone());
            }
        }
    });
    let used = SAMPLE.cases.iter().flat_map(Case::machines);
    assert_eq!(kinds.into_inner(), BTreeSet::from_iter(used));
}

/// A rejected line, and what was said of it.
struct Rejection {
    line: Vec<char>,
    stop: usize,
    report: String,
    expected: Vec<Expected>,
    found: String,
}

#[derive(Debug, PartialEq)]
enum Expected {
    Word(String),
    /// A word that has begun.
    RestOf(String),
    Symbol(SymbolId),
    Ranges(Vec<(char, char)>),
    Blank,
    End,
    /// A class or a list that is too large to show, or a comment.
    Unlisted,
    NonAscii,
}

/// Each rejected line is explained at the first character that no matching text has there.
/// `viable` holds the `viable_lengths` of each line.
fn check_explain(
    case: &Case,
    symbol: SymbolId,
    charts: &[(&str, Chart)],
    viable: &[Vec<usize>],
) -> Vec<Rejection> {
    let verdict = |chart: &Chart| if chart.matches(symbol) { "yes" } else { "no" };
    let lines = Vec::from_iter(charts.iter().map(|(line, chart)| (*line, verdict(chart))));
    let answer = case.run("match", symbol, "--explain", &as_input(&lines));
    answer.assert_lines(&lines);

    let mut reports = answer.ran.stderr.lines();
    let mut rejections = Vec::new();
    for (index, (line, _)) in lines.iter().enumerate().filter(|(_, line)| line.1 == "no") {
        let report = reports.next().unwrap_or_default();
        let stop = viable[index][symbol];
        // A reserved word is blamed from its start, though a longer one could stand there.
        if report.contains(", which is reserved") {
            let [_, _, column, message] = Vec::from_iter(report.splitn(4, ':'))[..] else {
                panic!()
            };
            let (expected, found) = parse_message(message.trim_start_matches(" expected "));
            let start = column.parse::<usize>().unwrap() - 1;
            let rest = String::from_iter(line.chars().skip(start));
            assert!(
                rest.starts_with(&found) && (start..=start + found.len()).contains(&stop),
                "{line:?}: {report}"
            );
            assert!(!expected.contains(&Expected::Word(found)), "{line:?}: {report}");
            continue;
        }
        let place = format!("<stdin>:{}:{}: expected ", index + 1, stop + 1);
        let context = format!("`{}` on {line:?} says {report}", answer.command);
        let message =
            report.strip_prefix(&place).unwrap_or_else(|| panic!("{context}: not {place}"));
        let (expected, found) = parse_message(message);
        let rejection =
            Rejection { line: line.chars().collect(), stop, report: context, expected, found };
        assert!(rejection.origins().next().is_some(), "{}: not found", rejection.report);
        rejections.push(rejection);
    }
    assert_eq!(reports.next(), None, "`{}` explains too many lines", answer.command);
    rejections
}

impl Rejection {
    /// Where the text that was found may start: at the stop, or in the word before it.
    fn origins(&self) -> impl Iterator<Item = usize> + '_ {
        let found = Vec::from_iter(self.found.chars());
        (self.stop.saturating_sub(found.len())..=self.stop).filter(move |&from| {
            self.line[from..].starts_with(&found) && found.is_empty() == (from == self.line.len())
        })
    }
}

/// What a message lists after `expected`, and the text that it found.
fn parse_message(mut message: &str) -> (Vec<Expected>, String) {
    let mut expected = Vec::new();
    loop {
        expected.push(take_expected(&mut message));
        if let Some(mut rest) = message.strip_prefix(", found ") {
            let found = if rest.starts_with(END) { String::new() } else { take_quoted(&mut rest) };
            return (expected, found);
        }
        message = message.strip_prefix(", ").or(message.strip_prefix(" or ")).expect(message);
    }
}

fn take_expected(message: &mut &str) -> Expected {
    let phrases = [
        ("a digit", Expected::Ranges(vec![('0', '9')])),
        ("a letter", Expected::Ranges(vec![('a', 'z'), ('A', 'Z')])),
        ("a blank", Expected::Blank),
        (END, Expected::End),
        ("a non-ASCII character", Expected::NonAscii),
        ("the rest of a comment", Expected::Unlisted),
        ("almost any character", Expected::Unlisted),
        ("another word", Expected::Unlisted),
    ];
    let mut take = |start: &str| message.strip_prefix(start).map(|rest| *message = rest).is_some();
    if let Some((_, expected)) = phrases.into_iter().find(|phrase| take(phrase.0)) {
        return expected;
    }
    let is_more = take("more of ");
    let is_rest = take("the rest of ");
    if take("<") {
        let (name, rest) = message.split_once('>').unwrap();
        *message = rest;
        return if is_more {
            Expected::Unlisted
        } else {
            Expected::Symbol(name[1..].parse().unwrap())
        };
    }
    let word = take_quoted(message);
    match message.strip_prefix("..") {
        Some(rest) => {
            *message = rest;
            Expected::Ranges(vec![(word.parse().unwrap(), take_quoted(message).parse().unwrap())])
        }
        None if is_rest => Expected::RestOf(word),
        None => Expected::Word(word),
    }
}

fn take_quoted(message: &mut &str) -> String {
    let mut rest = message.chars();
    let mut text = String::new();
    let quote = rest.next().filter(|&quote| quote == '"' || quote == '\'').expect(message);
    while let Some(next) = rest.next().filter(|&next| next != quote) {
        text.push(match (next == '\\').then(|| rest.next().unwrap()) {
            None => next,
            Some('t') => '\t',
            Some('r') => '\r',
            Some('n') => '\n',
            Some(other) => other,
        });
    }
    *message = rest.as_str();
    text
}

/// Asks of prefixes whether they can go on, and remembers the answers.
struct Oracle<'a> {
    case: &'a Case,
    alphabet: BTreeSet<char>,
    charts: RefCell<HashMap<Vec<char>, Rc<Chart<'a>>>>,
}

impl<'a> Oracle<'a> {
    fn new(case: &'a Case) -> Self {
        Oracle { case, alphabet: alphabet(&case.grammar), charts: RefCell::default() }
    }

    fn chart(&self, prefix: &[char], more: &str) -> Rc<Chart<'a>> {
        let text = Vec::from_iter(prefix.iter().copied().chain(more.chars()));
        let fill = |text: &Vec<char>| Rc::new(Chart::of_prefix(&self.case.grammar, text));
        self.charts.borrow_mut().entry(text).or_insert_with_key(fill).clone()
    }

    /// Whether the symbol's own text, with no gap before it, can start with `text`.
    fn starts(&self, symbol: SymbolId, text: &[char]) -> bool {
        let chart = self.chart(text, "");
        chart.spans(&[Item::Symbol(symbol)], Place::at(0), chart.end())
    }

    fn check_expected(&self, symbol: SymbolId, rejection: &Rejection) {
        let faults = rejection.origins().map(|from| {
            let prefix = &rejection.line[..from];
            let is_wrong = |expected: &&Expected| !self.can_come(symbol, prefix, expected);
            let is_missing = |&&next: &&char| {
                self.chart(prefix, &next.to_string()).matches(symbol)
                    && !rejection.expected.iter().any(|said| self.covers(said, prefix, next))
                    && !self.goes_without_saying(prefix, next)
            };
            let can_end =
                Chart::new(&self.case.grammar, &String::from_iter(prefix)).matches(symbol);
            let mut faults = Vec::from_iter(
                rejection.expected.iter().filter(is_wrong).map(|said| format!("{said:?} is wrong")),
            );
            faults.extend(
                self.alphabet.iter().filter(is_missing).map(|c| format!("{c:?} is missing")),
            );
            let says_end = rejection.expected.contains(&Expected::End);
            // Before more text, the end of a comment or of a gap is no end of the text.
            let may_hide_end = from < rejection.line.len()
                && [Expected::Blank, Expected::Unlisted]
                    .iter()
                    .any(|said| rejection.expected.contains(said));
            faults.extend(
                (says_end != can_end && (says_end || !may_hide_end)).then(|| "the end".to_owned()),
            );
            faults
        });
        let faults = Vec::from_iter(faults);
        assert!(faults.iter().any(Vec::is_empty), "{}: {faults:?}", rejection.report);
    }

    /// A gap may still have to end before it, and a comment too.
    fn can_come(&self, symbol: SymbolId, prefix: &[char], expected: &Expected) -> bool {
        let fits = |text: &str| {
            ["", " ", "\n"]
                .iter()
                .any(|gap| self.chart(prefix, &format!("{gap}{text}")).matches(symbol))
        };
        match expected {
            Expected::Word(word) => fits(word),
            Expected::RestOf(word) => {
                self.rests(word, prefix).any(|rest| self.chart(prefix, rest).matches(symbol))
            }
            Expected::Symbol(named) => {
                let texts = self.case.short_texts.probabilities(*named).into_keys();
                texts.filter(|text| !text.is_empty()).take(3).all(|text| fits(&text))
            }
            Expected::Ranges(ranges) => {
                ranges.iter().all(|&(low, high)| fits(&low.to_string()) && fits(&high.to_string()))
            }
            Expected::Blank => BLANKS.iter().any(|blank| fits(&blank.to_string())),
            Expected::NonAscii => {
                fits("語") || self.alphabet.iter().any(|c| !c.is_ascii() && fits(&c.to_string()))
            }
            Expected::End | Expected::Unlisted => true,
        }
    }

    /// What is left of `word` after each start of it that `prefix` ends with.
    fn rests<'w>(&self, word: &'w str, prefix: &[char]) -> impl Iterator<Item = &'w str> {
        let typed = String::from_iter(prefix);
        let cuts = word.char_indices().skip(1).map(|(at, _)| word.split_at(at));
        cuts.filter(move |cut| typed.ends_with(cut.0)).map(|cut| cut.1)
    }

    fn covers(&self, expected: &Expected, prefix: &[char], next: char) -> bool {
        let is_first = |text: &str| text.starts_with(|first| same(first, next, true));
        match expected {
            Expected::Word(word) => is_first(word),
            Expected::RestOf(word) => self.rests(word, prefix).any(is_first),
            Expected::Symbol(named) => self.starts(*named, &[next]),
            Expected::Ranges(ranges) => {
                ranges.iter().any(|range| (range.0..=range.1).contains(&next))
            }
            Expected::NonAscii => !next.is_ascii(),
            Expected::Unlisted => true,
            Expected::Blank | Expected::End => false,
        }
    }

    /// Whether `next` may be the start or the inside of a comment, or may follow a whole text
    /// of a symbol that has no gap, to make a longer one or a keyword.
    fn goes_without_saying(&self, prefix: &[char], next: char) -> bool {
        let grammar = &self.case.grammar;
        let longer = self.chart(prefix, &next.to_string());
        let chart = Chart::new(grammar, &String::from_iter(prefix));
        let starts_keyword = |typed: &[char]| {
            grammar.keywords().iter().any(|keyword| {
                let alike = keyword.chars().zip(typed).take_while(|&(a, &b)| same(a, b, true));
                alike.count() == typed.len()
            })
        };
        let ends_here = |symbol: SymbolId, start: usize| {
            let ends = |chart: &Chart| {
                chart.item(&Item::Symbol(symbol), Places::at(start)).has(chart.end())
            };
            ends(&chart) && (ends(&longer) || starts_keyword(&longer.text[start..]))
        };
        let mut lexical = grammar.symbol_ids().filter(|&symbol| !reaches_gap(grammar, symbol));
        longer.comments.iter().any(|comment| comment.contains(&prefix.len()))
            || lexical.any(|symbol| (0..prefix.len()).any(|start| ends_here(symbol, start)))
    }
}

fn reaches_gap(grammar: &Grammar, symbol: SymbolId) -> bool {
    let mut due = vec![symbol];
    let mut done = BTreeSet::from([symbol]);
    while let Some(symbol) = due.pop() {
        let items = grammar.alternatives(symbol).flat_map(|alternative| &alternative.items);
        for item in items.flat_map(Item::with_nested) {
            match item {
                Item::Blank(spacing) if *spacing != Spacing::None => return true,
                Item::Symbol(used) if done.insert(*used) => due.push(*used),
                _ => {}
            }
        }
    }
    false
}

/// The characters that the rules have, and two that they have not.
fn alphabet(grammar: &Grammar) -> BTreeSet<char> {
    let mut all = BTreeSet::from(['~', '語']);
    for item in grammar.items() {
        match item {
            Item::Text(text, _) => all.extend(text.chars()),
            Item::Class(class) => all.extend(&class.members),
            _ => {}
        }
    }
    all.into_iter().filter(|character| !BLANKS.contains(character)).collect()
}
