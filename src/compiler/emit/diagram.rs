//! One self-contained HTML page: each symbol's rule, railroad diagram, kind of
//! machine and shortest text.

use super::comment::{class_text, definition, notes, operation_text};
use super::program::Program;
use super::reasons::machine_of;
use crate::compiler::ir::fragment::Fragment;
use crate::compiler::ir::values::Operation;
use crate::compiler::ir::{Alternative, Item, RuleId, RuleKind};
use crate::compiler::syntax::diagnostic::printable;
use railroad::svg::encode_minimal as escape;
use railroad::{
    Choice, Comment, Diagram, Empty, LabeledBox, Link, Node, NonTerminal, Optional, Repeat,
    Sequence, SimpleEnd, SimpleStart, Stack, Terminal,
};

/// A drawing is cut short past these, since nobody could read it.
const MOST_DIAGRAMS: usize = 2000;
const MOST_ALTERNATIVES: usize = 40;
const MOST_NODES: usize = 400;
const ITEMS_PER_ROW: usize = 6;
const LONGEST_LABEL: usize = 48;
const MOST_EXAMPLE_BYTES: u64 = 400;
const MOST_EXAMPLE_EXPANSIONS: u64 = 400;

const STYLE: &str = "\
body { font: 16px/1.5 system-ui, sans-serif; max-width: 64rem; margin: 2rem auto; padding: 0 1rem; color: #1d1d1f; }
nav a { margin-right: .75em; white-space: nowrap; }
section { border-top: 1px solid #ddd; margin-top: 1.5rem; }
section:target h2 { background: #fff3bf; }
h2 { font: bold 1.15rem ui-monospace, monospace; margin-bottom: .25rem; }
p { margin: .25rem 0; color: #555; }
pre, samp { background: #f5f5f7; color: #1d1d1f; border-radius: 4px; white-space: pre-wrap; overflow-wrap: anywhere; }
pre { padding: .5rem .75rem; }
samp { padding: .1rem .3rem; }
figure { margin: 0; overflow-x: auto; }
svg.railroad { background: none; }
svg.railroad rect.railroad_canvas { fill: none; }
svg.railroad a:hover rect { fill: #fff3bf; }";

pub fn page(program: &Program) -> String {
    let grammar = &program.grammar;
    let title = text(&program.source.name);
    let links: String = (grammar.symbol_ids().take(MOST_DIAGRAMS))
        .map(|symbol| format!("<a href=\"#s{}\">{}</a>\n", symbol.0, text(grammar.name(symbol))))
        .collect();
    let sections: String = grammar.symbol_ids().map(|symbol| section(program, symbol)).collect();
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>{title}</title>\n\
         <style>\n{}\n{STYLE}\n</style>\n</head>\n<body>\n<h1>{title}</h1>\n<nav>\n{links}</nav>\n{sections}</body>\n</html>\n",
        railroad::DEFAULT_CSS,
    )
}

/// Grammar text as HTML text.
fn text(raw: &str) -> String {
    escape(&printable(raw)).into_owned()
}

fn section(program: &Program, symbol: RuleId) -> String {
    let (place, rule) = definition(program, symbol);
    let example = match example(program, symbol) {
        _ if program.facts.values.is_valued[symbol] => "it depends on values".to_owned(),
        Some(example) if example.is_empty() => "the empty text".to_owned(),
        Some(example) => format!("<samp>{}</samp>", text(&example)),
        None => "too long to show".to_owned(),
    };
    let notes: String =
        notes(&program.grammar, symbol).map(|note| format!("<p>{}</p>\n", text(note))).collect();
    let drawing = if symbol.0 < MOST_DIAGRAMS { figure(program, symbol) } else { String::new() };
    format!(
        "<section id=\"s{}\">\n<h2>&lt;{}&gt;</h2>\n<p>{} · Machine: {} · Shortest: {example}</p>\n<pre>{}</pre>\n{notes}{drawing}</section>\n",
        symbol.0,
        text(program.grammar.name(symbol)),
        text(&place),
        machine_of(program, symbol).0,
        text(&rule),
    )
}

fn example(program: &Program, symbol: RuleId) -> Option<String> {
    fn expand(program: &Program, id: RuleId) -> Option<Fragment> {
        let rule = &program.grammar[id];
        let mut whole = Fragment::default();
        for item in &rule.alternatives[program.facts.shortest[id]?.alternative].items {
            whole.append(&match item {
                Item::Text(text) => Fragment::of(text),
                Item::Gap(_) => Fragment::gap(),
                Item::Class(class) => Fragment::of(program.grammar[*class].characters().next()?),
                Item::Call(callee) => expand(program, *callee)?,
            });
        }
        if rule.capitalized {
            whole.capitalize();
        }
        Some(whole)
    }
    // The bound on expansions also bounds the recursion.
    program.facts.shortest[symbol].filter(|way| {
        way.bytes <= MOST_EXAMPLE_BYTES && way.expansions <= MOST_EXAMPLE_EXPANSIONS
    })?;
    Some(expand(program, symbol)?.text)
}

fn figure(program: &Program, symbol: RuleId) -> String {
    let track = Drawing { program, nodes_left: MOST_NODES }.alternatives(symbol);
    let diagram = Diagram::new(Sequence::<Box<dyn Node>>::new(vec![
        Box::new(SimpleStart),
        track,
        Box::new(SimpleEnd),
    ]));
    format!("<figure style=\"width: min(100%, {}px)\">{diagram}</figure>\n", diagram.width())
}

struct Drawing<'a> {
    program: &'a Program,
    nodes_left: usize,
}

fn note(text: impl Into<String>) -> Box<dyn Node> {
    Box::new(Comment::new(text.into()))
}

fn label(raw: &str) -> String {
    let shown = printable(raw).replace('\n', "\\n").replace('\t', "\\t");
    match shown.char_indices().nth(LONGEST_LABEL) {
        Some((cut, _)) => format!("{}…", &shown[..cut]),
        None if shown.trim() != shown => format!("\"{shown}\""),
        None => shown,
    }
}

impl<'a> Drawing<'a> {
    fn alternatives(&mut self, rule: RuleId) -> Box<dyn Node> {
        let grammar = &self.program.grammar;
        let narrowed = grammar
            .symbols
            .get(rule.0)
            .and_then(|symbol| Some((symbol, symbol.as_written.as_ref()?)));
        match (grammar.values.of(rule), operation_text(self.program, rule)) {
            (Some(&Operation::Repeat(turn, ..)), Some(text)) => {
                let count = text.rfind('{').map_or("…", |start| &text[start..]);
                return Box::new(Repeat::new(self.item(&Item::Call(turn)), note(label(count))));
            }
            (Some(Operation::Add(set)), _) => {
                let added = note(label(&format!("added to {}", grammar.values.sets[set.0])));
                return Box::new(LabeledBox::new(self.choice(&grammar[rule].alternatives), added));
            }
            (_, Some(text)) => return Box::new(NonTerminal::new(label(&text))),
            (_, None) => {}
        }
        if let Some(range) = grammar.integers(rule) {
            return Box::new(Terminal::new(format!(
                "an integer from {} to {}",
                range.low, range.high
            )));
        }
        match (grammar[rule].kind, narrowed) {
            (RuleKind::Exclusion(exclusion), _) => {
                let kept = self.alternatives(grammar[exclusion].kept);
                let removed = self.alternatives(grammar[exclusion].removed);
                Box::new(LabeledBox::new(kept, Sequence::new(vec![note("except"), removed])))
            }
            (_, Some((symbol, written))) => {
                let notes =
                    [(symbol.is_shortest, "shortest"), (symbol.is_reserved, "except keywords")];
                let notes = Vec::from_iter(notes.iter().filter(|note| note.0).map(|note| note.1));
                Box::new(LabeledBox::new(self.choice(written), note(notes.join(", "))))
            }
            _ => self.choice(&grammar[rule].alternatives),
        }
    }

    fn choice(&mut self, alternatives: &[Alternative]) -> Box<dyn Node> {
        let mut tracks: Vec<_> = alternatives
            .iter()
            .take(MOST_ALTERNATIVES)
            .map(|alternative| self.sequence(alternative))
            .collect();
        if alternatives.len() > MOST_ALTERNATIVES {
            tracks.push(note(format!("and {} more", alternatives.len() - MOST_ALTERNATIVES)));
        }
        if tracks.len() == 1 {
            return tracks.remove(0);
        }
        Box::new(Choice::new(tracks))
    }

    fn sequence(&mut self, alternative: &Alternative) -> Box<dyn Node> {
        let mut items = visible(alternative);
        // `x+` is lowered to `x` and then turns of `x`.
        if let [item, Item::Call(rest)] = items[..] {
            if self.turns(*rest) == Some((item, None)) {
                return Box::new(Repeat::new(self.item(item), Empty));
            }
        }
        let cut = items.len() > self.nodes_left;
        items.truncate(self.nodes_left);
        let mut nodes = Vec::new();
        for same in items.chunk_by(|a, b| a == b) {
            match same.len() {
                1 | 2 => nodes.extend(same.iter().map(|item| self.item(item))),
                times => nodes.push(Box::new(Repeat::new(
                    self.item(same[0]),
                    note(format!("{times} times")),
                ))),
            }
        }
        nodes.extend(cut.then(|| note("…")));
        if nodes.len() <= ITEMS_PER_ROW {
            return Box::new(Sequence::new(nodes));
        }
        let mut nodes = nodes.into_iter().peekable();
        let rows = std::iter::from_fn(|| {
            nodes.peek().is_some().then(|| nodes.by_ref().take(ITEMS_PER_ROW).collect::<Vec<_>>())
        });
        Box::new(Stack::new(rows.map(Sequence::new).collect()))
    }

    fn item(&mut self, item: &Item) -> Box<dyn Node> {
        let grammar = &self.program.grammar;
        self.nodes_left = self.nodes_left.saturating_sub(1);
        match *item {
            Item::Text(ref text) => Box::new(Terminal::new(label(text))),
            Item::Class(class) => {
                Box::new(Terminal::new(label(&class_text(&grammar[class].matched))))
            }
            Item::Gap(_) => Box::new(Empty),
            Item::Call(rule) if grammar[rule].kind == RuleKind::Symbol => Box::new(Link::new(
                NonTerminal::new(label(grammar.name(rule))),
                format!("#s{}", rule.0),
            )),
            Item::Call(rule) => match self.turns(rule) {
                None if grammar[rule].kind == RuleKind::Turns => Box::new(Empty),
                None => self.alternatives(rule),
                Some((item, Some(1))) => Box::new(Optional::new(self.item(item))),
                Some((item, None)) => Box::new(Optional::new(Repeat::new(self.item(item), Empty))),
                Some((item, Some(most))) => Box::new(Optional::new(Repeat::new(
                    self.item(item),
                    note(format!("up to {most} times")),
                ))),
            },
        }
    }

    /// If `rule` is the optional turns of a repeat: their item, and how many there can be.
    fn turns(&self, first: RuleId) -> Option<(&'a Item, Option<usize>)> {
        let grammar = &self.program.grammar;
        let turn = |rule: RuleId| {
            grammar[rule]
                .alternatives
                .get(1)
                .filter(|_| grammar[rule].kind == RuleKind::Turns)
                .map(visible)
        };
        // A repeat of the empty text has no item, only the call of its own rest.
        let is_own_rest = |item: &&Item| {
            item.callee().is_some_and(|rest| grammar[rest].point == grammar[first].point)
        };
        let item = turn(first)?.first().copied().filter(|item| !is_own_rest(item))?;
        let mut rule = first;
        let mut count = 1;
        while let Some(rest) = turn(rule)?.get(1).and_then(|rest| rest.callee()) {
            if rest == rule {
                return Some((item, None));
            }
            (rule, count) = (rest, count + 1);
        }
        Some((item, Some(count)))
    }
}

fn visible(alternative: &Alternative) -> Vec<&Item> {
    alternative.items.iter().filter(|item| !matches!(item, Item::Gap(_))).collect()
}
