//! The keywords of a file: what `%reserve` keeps out and `%ignore-case keywords` folds.

use super::grammar::{Case, Text};
use crate::compiler::syntax::{Alternative, File, Item, ItemKind, Settings, Spacing};
use crate::format::BLANKS;
use indexmap::IndexSet;

/// That of the fixed text of a rule under `spacing`.
pub fn case(settings: &Settings, spacing: Spacing) -> Case {
    match settings.ignore_case || settings.ignore_keyword_case && spacing != Spacing::None {
        true => Case::Any,
        false => Case::Exact,
    }
}

/// The fixed text of the rules under `words` or `tokens`, cut at gaps, blanks and other items.
pub fn of(file: &File) -> Vec<Text> {
    let mut words = IndexSet::new();
    for rule in file.rules.iter().filter(|rule| rule.spacing != Spacing::None) {
        add_alternatives(&rule.alternatives, &mut words);
    }
    let case = case(&file.settings, Spacing::Words);
    words.into_iter().map(|written| Text { written, case }).collect()
}

fn add_alternatives(alternatives: &[Alternative], words: &mut IndexSet<String>) {
    for alternative in alternatives {
        add_items(&alternative.items, words);
    }
}

fn add_items(items: &[Item], words: &mut IndexSet<String>) {
    let mut line = String::new();
    for item in items {
        if item.after_blank || item.text().is_none() {
            line.push(' ');
        }
        match &item.kind {
            ItemKind::Text(text) | ItemKind::Caseless(text) => line.push_str(text),
            ItemKind::Group(alternatives) => add_alternatives(alternatives, words),
            // What follows a `-` is text that the rule does not have.
            ItemKind::Repeat(inner, _) | ItemKind::Exclusion(inner, _) => {
                add_items(std::slice::from_ref(inner), words)
            }
            ItemKind::Reference(_) | ItemKind::Prose(_) | ItemKind::Class(_) => {}
        }
    }
    words.extend(line.split(BLANKS).filter(|word| !word.is_empty()).map(str::to_owned));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::syntax::{parse, source::Source};
    use std::path::Path;

    #[test]
    fn a_keyword_is_a_run_of_fixed_text_without_blanks_in_a_rule_with_gaps() {
        let text = "%notation ebnf\n%spacing tokens\n%token t
            s = 'order by' 'un''do' t'x' ('or' | t - 'not')* 'if'? => out
            t = 'inner'";
        let (mut source, _) = Source::decode(Path::new("test.bnf"), text.as_bytes());
        let words = of(&parse(&mut source, &mut Vec::new()).unwrap());
        let words = Vec::from_iter(words.iter().map(String::from));
        assert_eq!(words, ["or", "if", "order", "by", "undo", "x"]);
    }
}
