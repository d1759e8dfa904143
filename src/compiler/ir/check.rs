//! The faults that only show in a whole grammar.

use super::facts::Facts;
use super::grammar::{Alternative, Antlr, Effect, Grammar, Item, RuleId, RuleKind, Spacing};
use super::operators::Operators;
use crate::compiler::syntax::diagnostic::{Diagnostic, MOST_SHOWN};
use crate::compiler::syntax::Warning;

const NO_WAY_OUT: &str = "it leads back to itself with no way out; add an alternative that ends";

pub fn check(grammar: &Grammar, facts: &Facts, diagnostics: &mut Vec<Diagnostic>) {
    every_symbol_finishes(grammar, facts, diagnostics);
    no_translation_is_circular(grammar, facts, diagnostics);
    super::check_values::check(grammar, facts, diagnostics);
    Operators::of(grammar, facts).check(grammar, diagnostics);
    if let Some(antlr) = &grammar.antlr {
        lexer_rules_move_on(grammar, antlr, facts, diagnostics);
    }
    for &skip in grammar.skips.iter().filter(|&&skip| grammar.longest_match && facts.has_gaps[skip])
    {
        let message = format!("`<{}>` cannot be skipped: it can hold a gap", grammar.name(skip));
        let error = Diagnostic::error(grammar.symbols[grammar[skip].owner.0].head, message);
        diagnostics.push(error.help("put its rules under `%spacing none`, or name it in `%token`"));
    }
    for rule in
        grammar.rule_ids().filter(|&rule| grammar[rule].total_weight() > u64::from(u32::MAX))
    {
        let message =
            format!("the weights of one choice here add up to more than the limit of {}", u32::MAX);
        diagnostics.push(Diagnostic::error(grammar.symbols[grammar[rule].owner.0].head, message));
    }
}

/// Each must take a character before it calls itself, or gives a token.
fn lexer_rules_move_on(
    grammar: &Grammar,
    antlr: &Antlr,
    facts: &Facts,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let leading = |alternative: &Alternative| {
        let empty = alternative.items.iter().take_while(|item| facts.is_nullable(item)).count();
        Vec::from_iter(alternative.items.iter().take(empty + 1).filter_map(|item| item.callee()))
    };
    let component = grammar.graph(|_, alternative| leading(alternative)).component_numbers();
    let mut fault = |symbol: RuleId, what: &str, help: &str| {
        let message = format!("the lexer rule `{}` {what}", grammar.name(symbol));
        diagnostics.push(Diagnostic::error(grammar.symbols[symbol.0].head, message).help(help));
    };
    for symbol in grammar.symbol_ids().filter(|it| grammar.symbols[it.0].spacing == Spacing::None) {
        let mut callees = grammar[symbol].alternatives.iter().flat_map(leading);
        if callees.any(|callee| component[callee.0] == component[symbol.0]) {
            fault(symbol, "is left-recursive", "write a repeat, as in `DIGIT+`");
        }
    }
    for pattern in antlr.patterns.iter().filter(|pattern| !pattern.changes.is_empty()) {
        let is_token = matches!(pattern.effect, Effect::Token(_));
        if let Some(symbol) = pattern.item.callee().filter(|&it| is_token && facts.nullable[it]) {
            fault(
                symbol,
                "changes the mode and may be an empty token",
                "empty tokens are not supported",
            );
        }
    }
}

/// Those that are the cause, not those that merely need them.
fn endless_symbols(grammar: &Grammar, facts: &Facts) -> Vec<RuleId> {
    let is_stuck = |rule: RuleId| facts.shortest[rule].is_none();
    let needs = grammar.graph(|rule, alternative| {
        alternative.callees().filter(move |&callee| is_stuck(rule) && is_stuck(callee))
    });
    let component = needs.component_numbers();
    let is_cause = |&symbol: &RuleId| {
        let mut callees = grammar[symbol].callees();
        callees.any(|callee| is_stuck(callee) && component[callee.0] == component[symbol.0])
    };
    grammar.symbol_ids().filter(|&symbol| is_stuck(symbol)).filter(is_cause).collect()
}

fn every_symbol_finishes(grammar: &Grammar, facts: &Facts, diagnostics: &mut Vec<Diagnostic>) {
    for symbol in endless_symbols(grammar, facts) {
        let message = format!("`<{}>` can never finish", grammar.name(symbol));
        diagnostics
            .push(Diagnostic::error(grammar.symbols[symbol.0].head, message).help(NO_WAY_OUT));
    }
}

/// ANTLR allows a rule that can never finish. It gets an alternative of the token `never`.
pub(super) fn end_endless_rules(
    grammar: &mut Grammar,
    never: RuleId,
    diagnostics: &mut Vec<Diagnostic>,
) {
    for symbol in endless_symbols(grammar, &Facts::of(grammar)) {
        let span = grammar.symbols[symbol.0].head;
        let message = format!("`{}` can never finish, so it never matches", grammar.name(symbol));
        diagnostics.push(Diagnostic::warning(Warning::EndlessRule, span, message).help(NO_WAY_OUT));
        let alternatives = &mut grammar.rules[symbol.0].alternatives;
        let items = vec![Item::Call(never)];
        alternatives.push(Alternative::of(items, alternatives[0].is_spaced, span));
    }
}

/// If a symbol can derive just itself, a text has derivations without end, and
/// which output it gets would depend on the symbols above it.
fn no_translation_is_circular(grammar: &Grammar, facts: &Facts, diagnostics: &mut Vec<Diagnostic>) {
    let derives_just = |rule: RuleId, alternative: &Alternative| -> Vec<RuleId> {
        let solid = alternative.items.iter().filter(|item| !facts.is_nullable(item)).count();
        let alone =
            alternative.items.iter().filter(|item| solid == usize::from(!facts.is_nullable(item)));
        // A repeat never takes an empty turn, so it does not derive just its own rest.
        let is_own_rest = |callee: RuleId| callee == rule && grammar[rule].kind == RuleKind::Turns;
        alone
            .filter_map(|item| item.callee())
            .filter(|&callee| facts.translates[callee] && !is_own_rest(callee))
            .collect()
    };
    let graph = grammar.graph(derives_just);
    let component = graph.component_numbers();
    let mut reported = vec![false; component.len()];
    for symbol in grammar.symbol_ids().filter(|&symbol| facts.shortest[symbol].is_some()) {
        let circling = grammar[symbol].alternatives.iter().find_map(|alternative| {
            let next = derives_just(symbol, alternative)
                .into_iter()
                .find(|next| component[next.0] == component[symbol.0])?;
            Some((alternative.span, next))
        });
        let Some((span, next)) = circling else { continue };
        if std::mem::replace(&mut reported[component[symbol.0]], true)
            || diagnostics.len() > MOST_SHOWN
        {
            continue;
        }
        let cycle = std::iter::once(symbol.0)
            .chain(graph.path(next.0, symbol.0).unwrap_or_default())
            .map(RuleId);
        let named = cycle.filter(|&rule| grammar[rule].kind == RuleKind::Symbol);
        let names: Vec<String> = named.map(|rule| format!("<{}>", grammar.name(rule))).collect();
        let message = format!(
            "`{}` reaches `=>` and can derive just itself, so its translation has no end",
            names[0]
        );
        diagnostics.push(
            Diagnostic::error(span, message).help(format!("the cycle is {}", names.join(" → "))),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::ir::fixture::lowered;
    use crate::compiler::syntax::{diagnostic::render, source::Source};
    use std::path::Path;

    /// Checks that there is one error for each of `parts`, which holds that part.
    #[track_caller]
    fn assert_errors(text: &str, parts: &[&str]) {
        let (grammar, facts) = lowered(text);
        let mut diagnostics = Vec::new();
        check(&grammar, &facts, &mut diagnostics);
        let errors = render(diagnostics, &Source::decode(Path::new("test.bnf"), text.as_bytes()).0);
        assert_eq!(errors.len(), parts.len(), "{errors:?}");
        for ((_, error), part) in errors.iter().zip(parts) {
            assert!(error.contains(part), "{error}");
        }
    }

    #[test]
    fn the_symbols_that_never_finish_are_blamed_and_not_their_callers() {
        assert_errors(
            "<top> ::= <a>\n<a> ::= x <b>\n<b> ::= y <a>",
            &["`<a>` can never finish", "`<b>` can never finish"],
        );
        assert_errors("<top> ::= <a>\n<a> ::= x <b>\n<b> ::= y <a> | z", &[]);
    }

    #[test]
    fn a_circular_translation_is_reported_once_even_past_empty_items() {
        let rules = "<a> ::= <maybe> <b> | x => y\n<b> ::= <a>\n<maybe> ::= z";
        assert_errors(&format!("{rules} | ε"), &["the cycle is <a> → <b> → <a>"]);
        assert_errors(rules, &[]);
    }

    #[test]
    fn a_cycle_without_outputs_and_a_repeat_of_empty_turns_are_allowed() {
        assert_errors("<top> ::= <a> => $1\n<a> ::= <a> | x", &[]);
        assert_errors("%notation ebnf\n%spacing none\ns = t*\nt = 'x' => y | ''", &[]);
    }

    #[test]
    fn the_weights_of_a_choice_must_add_up_to_32_bits() {
        let rule = |count| format!("<s> ::= x{}", "\n| x %weight 1000000".repeat(count));
        assert_errors(&rule(4294), &[]);
        assert_errors(&rule(4295), &["add up to more than the limit"]);
    }
}
