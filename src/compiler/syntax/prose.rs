//! Prose, which a published grammar has in place of a definition.

use super::bnf::{Entry, Heads, Lexed};
use super::diagnostic::Diagnostic;
use super::tree::{Count, ItemKind, Name};
use super::warning::Warning;
use std::collections::HashMap;

/// A rule that is all prose gives way to another of its name, which takes its place in the order.
pub fn replace_rules(lexed: &mut Lexed) {
    let mut replacements = HashMap::new();
    for (index, entry) in lexed.entries.iter().enumerate().rev() {
        if !entry.is_prose() && !entry.adds() {
            replacements.insert(entry.head().text.clone(), index);
        }
    }
    let mut entries = Vec::from_iter(std::mem::take(&mut lexed.entries).into_iter().map(Some));
    for index in 0..entries.len() {
        let prose = entries[index].as_ref().filter(|entry| entry.is_prose());
        let taken = prose.and_then(|entry| replacements.get(&entry.head().text)).copied();
        lexed.entries.extend(entries[taken.unwrap_or(index)].take());
    }
    lexed.heads = Heads::of(&lexed.entries);
}

/// Other prose means the rule that it names. What is left is an error if it can be reached, and
/// otherwise the rules that need it are left out.
pub fn resolve(lexed: &mut Lexed, separator: &str, diagnostics: &mut Vec<Diagnostic>) {
    let mut missing = Vec::new();
    for entry in &mut lexed.entries {
        let is_whole = entry.is_prose();
        let Entry::Published(published) = entry else { continue };
        let head = published.rule.head.clone();
        published.rule.for_each_item(&mut |item| match &item.kind {
            // RFC 3986 writes the empty text as `0<pchar>`.
            ItemKind::Repeat(inner, Count { max: Some(0), .. })
                if matches!(inner.kind, ItemKind::Prose(_)) =>
            {
                item.kind = ItemKind::Text(String::new())
            }
            ItemKind::Prose(text) if lexed.heads.0.contains_key(text) && *text != head.text => {
                item.kind = ItemKind::Reference(text.clone())
            }
            ItemKind::Prose(text) => {
                let wanted = if is_whole { &head.text } else { text };
                missing.push((head.clone(), Name { text: wanted.clone(), span: item.span }));
            }
            _ => {}
        });
    }
    if missing.is_empty() {
        return;
    }
    let graph = lexed.graph();
    let has_start = lexed.settings.start.is_some();
    let ours = lexed.entries.iter().filter(|entry| entry.standard().is_none()).map(Entry::head);
    let roots = ours.chain(lexed.settings.names());
    let roots = roots.filter_map(|name| lexed.heads.0.get_index_of(&name.text));
    let is_reached = graph.reached_from(roots.chain((!has_start).then_some(0)));
    let place = |head: &Name| lexed.heads.0.get_index_of(&head.text).unwrap_or(0);
    let (reached, unreached): (Vec<_>, Vec<_>) =
        missing.iter().partition(|(head, _)| is_reached[place(head)]);
    let line = |wanted: &Name| format!("<{}> {separator} …", wanted.text);
    for (head, wanted) in &reached {
        let error = Diagnostic::error(
            wanted.span,
            format!("`{}` needs this, which is only prose", head.text),
        );
        let help = format!("say what it is, in the file that includes this one or below these lines:\n%notation ebnf\n%spacing none\n{}", line(wanted));
        diagnostics.push(error.help(help));
    }
    if let Some((head, wanted)) = unreached.first().filter(|_| !has_start) {
        let message =
            format!("`{}` needs prose, so it and the rules that use it are left out", head.text);
        let help = format!("add `{}`, or name the rule that you need in `%start`", line(wanted));
        diagnostics.push(Diagnostic::warning(Warning::LeftOut, wanted.span, message).help(help));
    }
    let needs_prose = graph.reaching(unreached.iter().map(|(head, _)| place(head)));
    lexed.retain(|place| !needs_prose[place]);
}

#[cfg(test)]
mod tests {
    use crate::compiler::syntax::fixture::{errors, shown, warnings};

    #[test]
    fn a_rule_replaces_prose_of_its_name_where_that_stood() {
        let text = "%notation abnf\nhost = <see elsewhere>\nb = host\n%notation plain\n%start b\n<HOST> ::= x";
        assert_eq!(shown(text), ["host: 'x'", "b: <host>"]);
    }

    #[test]
    fn prose_is_a_rule_that_it_names_or_nothing_if_it_has_no_turns() {
        assert_eq!(shown("%notation abnf\na = <B> 0<c>\nb = \"1\""), ["a: <b> ''", "b: '1'"]);
    }

    #[test]
    fn prose_may_hold_its_opening_bracket() {
        let text = "%notation abnf\na = 1*<all but \"<\">\n%notation plain\n<all but \" \"> ::= x";
        assert_eq!(shown(text)[0], "a: <all but \" \">{1,}");
    }

    #[test]
    fn prose_is_an_error_only_if_it_can_be_reached() {
        let rules = "%notation abnf\na = \"1\"\nb = c\nc = <far away>";
        assert_eq!(shown(&format!("%start a\n{rules}")), ["a: '1'"]);
        assert_eq!(warnings(rules), ["left-out"]);
        assert!(errors(&format!("%start b\n{rules}"))[0].contains("<c> ::= …"));
    }
}
