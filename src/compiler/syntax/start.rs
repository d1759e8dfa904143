//! The start symbol of a grammar that names none.

use super::bnf::{Entry, Lexed};
use super::diagnostic::Diagnostic;
use super::modes::Standard;
use super::tree::{Name, Spacing};
use super::warning::Warning;
use crate::compiler::graph::Graph;
use std::cmp::Reverse;

/// So many rules that nothing uses are weighed, and so many of them offered.
const MOST_WEIGHED: usize = 100;
const MOST_OFFERED: usize = 3;

/// GBNF starts at `root`.
pub fn of_gbnf(lexed: &mut Lexed, diagnostics: &mut Vec<Diagnostic>) {
    let first = lexed.entries.first().filter(|first| first.standard() == Some(Standard::Gbnf));
    let (Some(span), None) = (first.map(|first| first.head().span), &lexed.settings.start) else {
        return;
    };
    if lexed.heads.0.contains_key("root") {
        lexed.settings.start = Some(Name { text: "root".to_owned(), span });
    } else {
        let error = Diagnostic::error(span, "GBNF starts at `root`, and no rule has that name");
        diagnostics.push(error.help("add such a rule, or name another in `%start`"));
    }
}

/// A first rule that is used by a rule it cannot reach is probably not the start. A published
/// grammar cannot be edited to say so, and gets only a warning.
pub fn check(lexed: &Lexed, diagnostics: &mut Vec<Diagnostic>) {
    let (Some(first), None) = (lexed.entries.first(), &lexed.settings.start) else { return };
    let heads = &lexed.heads;
    let mut uses = lexed.uses();
    // A rule with gaps uses what they skip. That only matters here for the first rule.
    if heads.places(&lexed.settings.skips).any(|skip| skip == 0) {
        let has_gaps = |entry: &&Entry| entry.modes().spacing != Some(Spacing::None);
        let spaced = lexed.entries.iter().filter(has_gaps);
        uses.extend(
            spaced.filter_map(|entry| Some((heads.0.get_index_of(&entry.head().text)?, 0))),
        );
    }
    let graph = Graph::new(heads.0.len(), uses.iter().copied());
    let reached = graph.reached_from([0]);
    let Some(&(user, _)) = uses.iter().find(|&&(user, used)| used == 0 && !reached[user]) else {
        return;
    };

    // A root is the first rule of a cycle that nothing outside it uses.
    let cycle = graph.component_numbers();
    let leads_to_first = graph.reaching([0]);
    let mut is_taken = vec![false; cycle.len()];
    for &(user, used) in &uses {
        is_taken[cycle[used]] |= cycle[user] != cycle[used];
    }
    let is_root = |&rule: &usize| {
        leads_to_first[rule] && !std::mem::replace(&mut is_taken[cycle[rule]], true)
    };
    let mut roots = Vec::from_iter((0..cycle.len()).filter(is_root).take(MOST_WEIGHED));
    roots.sort_by_cached_key(|&root| {
        Reverse(graph.reached_from([root]).iter().filter(|&&is| is).count())
    });

    let names = Vec::from_iter(heads.names());
    let show = |index: usize| heads.spelling(names[index]);
    let message = format!(
        "the first rule is used by `{}`, which it cannot reach, so it may not be the start",
        show(user)
    );
    let lines: String =
        roots.iter().take(MOST_OFFERED).map(|&root| format!("\n%start {}", show(root))).collect();
    let help = match roots.len() {
        1 => format!("to start at the rule that no other uses, add this line:{lines}"),
        _ => format!("to start at a rule that no other uses, add one of these lines:{lines}"),
    };
    let diagnostic = match first.standard() {
        Some(_) => Diagnostic::warning(Warning::UnclearStart, first.head().span, message),
        None => Diagnostic::error(first.head().span, message),
    };
    diagnostics.push(
        diagnostic.help(help).help("`%start` can also name any other rule, the first one too"),
    );
}

#[cfg(test)]
mod tests {
    use crate::compiler::syntax::fixture::{errors, warnings};

    fn offered(text: &str) -> Vec<String> {
        let lines = errors(text).concat();
        lines
            .lines()
            .filter_map(|line| line.trim().strip_prefix("%start "))
            .map(str::to_owned)
            .collect()
    }

    #[test]
    fn a_first_rule_that_is_skipped_is_used_by_the_rules_with_gaps() {
        assert_eq!(offered("%skip <note>\n<note> ::= !\n<list> ::= a b"), ["<list>"]);
        assert!(errors("%skip <note>\n<list> ::= a b\n<note> ::= !").is_empty());
    }

    #[test]
    fn only_roots_are_offered_and_the_one_that_reaches_most_goes_first() {
        let rules = "<d> ::= 1\n<pair> ::= <d> <d>\n<n> ::= <d>\n<sum> ::= <n> | <term>\n<term> ::= ( <sum> )";
        assert_eq!(offered(rules), ["<sum>", "<pair>"]);
        assert!(errors(&format!("%start <d>\n{rules}")).is_empty());
        assert!(errors("<a> ::= <b> | x\n<b> ::= y <a>").is_empty());
    }

    #[test]
    fn a_published_grammar_gets_a_warning_and_gbnf_starts_at_root() {
        assert_eq!(warnings("%notation abnf\na = \"1\"\nb = a a"), ["unclear-start"]);
        assert!(warnings("%notation gbnf\na ::= \"1\"\nroot ::= a a").is_empty());
        assert_eq!(errors("%notation gbnf\na ::= \"1\"").len(), 1);
    }
}
