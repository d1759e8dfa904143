//! The faults in how a grammar uses values.

use super::facts::Facts;
use super::grammar::{Alternative, Grammar, Item, RuleId, RuleKind};
use super::operators::{level_of, nearest_of, Operands};
use crate::compiler::graph::Graph;
use crate::compiler::syntax::diagnostic::Diagnostic;
use std::collections::BTreeSet;

pub fn check(grammar: &Grammar, facts: &Facts, diagnostics: &mut Vec<Diagnostic>) {
    let valued = facts.values.valued_callees_first();
    for root in std::iter::once(grammar.start).chain(grammar.stop) {
        for (&name, need) in &facts.values.needs[root] {
            let (name, root) = (&grammar.names[name], grammar.name(root));
            let message = format!("`${name}` has no value on some way here from `<{root}>`");
            diagnostics.push(Diagnostic::error(need.span, message).help(format!(
                "a label `{name}:` holds up to the end of its brackets or alternative, and in the rules that are used there"
            )));
        }
    }
    for &rule in &valued {
        for alternative in &grammar[rule].alternatives {
            numbers_are_integers(grammar, facts, alternative, diagnostics);
            diagnostics.extend(no_precedence(grammar, rule, alternative));
        }
    }
    no_left_recursion(grammar, facts, &valued, diagnostics);
}

fn numbers_are_integers(
    grammar: &Grammar,
    facts: &Facts,
    alternative: &Alternative,
    diagnostics: &mut Vec<Diagnostic>,
) {
    for label in &alternative.labels {
        let ranges = alternative.items[label.item].callee().and_then(|it| grammar.ranges_of(it));
        let need = facts.values.need_of(alternative, label);
        if let Some(need) = need.filter(|need| need.is_number && ranges.is_none()) {
            let name = &grammar.names[label.name.0];
            let message =
                format!("`${name}` is no number, since its label is not on an integer range");
            diagnostics.push(
                Diagnostic::error(need.span, message)
                    .help(format!("write, say, `{name}:<1..100>`")),
            );
        }
    }
}

/// The search takes the first derivation that keeps the values, and weighs no others.
fn no_precedence(grammar: &Grammar, rule: RuleId, alternative: &Alternative) -> Option<Diagnostic> {
    (grammar[rule].kind == RuleKind::Symbol).then_some(())?;
    let place = Operands::of(grammar, rule, alternative).map(Operands::place);
    let (directive, help) = alternative.items.iter().find_map(|item| match item {
        Item::Text(text) if nearest_of(&grammar.precedence, text).is_some() => Some((
            "`%nearest`",
            "put the keyword and what follows it in an optional, which the innermost rule takes",
        )),
        Item::Text(text) if level_of(&grammar.precedence, text, place?).is_some() => {
            Some(("a level", "give each level a rule of its own"))
        }
        _ => None,
    })?;
    let message =
        format!("{directive} cannot apply to `<{}>`, which uses values", grammar.name(rule));
    Some(Diagnostic::error(alternative.span, message).help(help))
}

fn no_left_recursion(
    grammar: &Grammar,
    facts: &Facts,
    valued: &[RuleId],
    diagnostics: &mut Vec<Diagnostic>,
) {
    let leading = |alternative: &Alternative| {
        let empty = alternative.items.iter().take_while(|item| facts.is_nullable(item)).count();
        Vec::from_iter(alternative.items.iter().take(empty + 1).filter_map(Item::callee))
    };
    let corners = |rule: RuleId| match grammar.operands(rule) {
        Some(operands) => operands.to_vec(),
        None => grammar[rule].alternatives.iter().flat_map(leading).collect(),
    };
    // The loop that stands for a repeat in a skeleton is not used, so its turns may be empty.
    let used = valued.iter().copied().filter(|&rule| facts.used[rule]);
    let edges = used.flat_map(|rule| corners(rule).into_iter().map(move |it| (rule.0, it.0)));
    let graph = Graph::new(grammar.rules.len(), edges);
    let mut symbols = BTreeSet::new();
    for members in graph.components() {
        let Some(&first) = members.iter().min() else { continue };
        if members.len() > 1 || graph.successors(first).any(|callee| callee == first) {
            symbols.insert(grammar[RuleId(first)].owner);
        }
    }
    for symbol in symbols {
        let message = format!("`<{}>` is left-recursive and uses values", grammar.name(symbol));
        let error = Diagnostic::error(grammar.symbols[symbol.0].head, message);
        diagnostics.push(error.help("write a repeat, as in `item (\",\" item)*`"));
    }
}
