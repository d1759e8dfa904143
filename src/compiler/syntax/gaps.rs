//! What a rule's spacing does to its items, once `%token` has had its say.

use super::diagnostic::Diagnostic;
use super::tree::{Alternative, Item, ItemKind, Rule, Spacing};

/// In W3C's standards, `'INSERT DATA'` is two tokens.
pub fn split_quoted_words(rule: &mut Rule) {
    if rule.spacing == Spacing::None {
        return;
    }
    rule.for_each_item(&mut |item| match &item.kind {
        ItemKind::Text(text) if text.trim() == text && text.contains([' ', '\t']) => {
            let words = text.split([' ', '\t']).filter(|word| !word.is_empty());
            let words = words.map(|word| Item::of(ItemKind::Text(word.to_owned()), item.span));
            item.kind = ItemKind::Group(vec![Alternative::of(words.collect(), item.span)]);
        }
        _ => {}
    });
}

/// `[0-9]+` with gaps is seldom meant.
pub fn refuse_repeated_class(rule: &mut Rule, diagnostics: &mut Vec<Diagnostic>) {
    let repeats_class = |item: &&Item| match &item.kind {
        ItemKind::Repeat(inner, count) => {
            matches!(inner.kind, ItemKind::Class(_)) && count.can_repeat()
        }
        _ => false,
    };
    let found = rule.items().find(repeats_class).map(|item| item.span);
    if let Some(span) = found.filter(|_| rule.spacing != Spacing::None) {
        diagnostics.push(
            Diagnostic::error(span, "this repeat would put a gap between its characters, as in `1 2`")
                .help("for characters that touch, give it a rule of its own below this line:\n%spacing none")
                .help(format!("or name this rule in a line of its own: `%token <{}>`", rule.head.text))
                .help("if the gaps are meant, put the class in `( )`"),
        );
        rule.alternatives.clear();
    }
}

#[cfg(test)]
mod tests {
    use crate::compiler::syntax::fixture::{errors, shown};

    #[test]
    fn a_blank_inside_w3c_text_is_a_gap_only_in_a_rule_with_gaps() {
        assert_eq!(
            shown("%notation w3c\n%spacing tokens\na ::= 'x  y' ' ' b\n@terminals\nb ::= 'x y'"),
            ["a: ('x' 'y') ' ' <b>", "b: 'x y'"]
        );
    }

    #[test]
    fn a_class_repeats_only_in_brackets_or_without_gaps() {
        let count = |text: &str| errors(&format!("%notation w3c\n%spacing tokens\n{text}")).len();
        let texts = ["a ::= [0-9]+", "a ::= ([0-9])+", "a ::= [0-9]?", "%token a\na ::= [0-9]+"];
        assert_eq!(texts.map(count), [1, 0, 0, 0]);
    }
}
