//! The names of the variants and methods of `ast`.

use super::names::{camel_case, snake_case};
use crate::compiler::ir::{Alternative, Grammar, Item, RuleId, RuleKind};
use std::collections::BTreeSet;

/// A group with more alternatives is just a `Choice`.
const MOST_SPELT: usize = 3;

#[rustfmt::skip]
const SIGNS: [(char, &str); 36] = [
    ('!', "Bang"), ('"', "Quote"), ('#', "Hash"), ('$', "Dollar"), ('%', "Percent"), ('&', "And"),
    ('\'', "Apostrophe"), ('(', "Open"), (')', "Close"), ('*', "Star"), ('+', "Plus"), (',', "Comma"),
    ('-', "Minus"), ('.', "Dot"), ('/', "Slash"), (':', "Colon"), (';', "Semicolon"), ('<', "Less"),
    ('=', "Equals"), ('>', "Greater"), ('?', "Question"), ('@', "At"), ('[', "OpenSquare"),
    ('\\', "Backslash"), (']', "CloseSquare"), ('^', "Caret"), ('_', "Underscore"), ('`', "Backquote"),
    ('{', "OpenCurly"), ('|', "Bar"), ('}', "CloseCurly"), ('~', "Tilde"), (' ', "Space"),
    ('\t', "Tab"), ('\n', "Newline"), ('\r', "Return"),
];

/// Its `@Name`, or else its items spelt out. It never depends on the alternative's place, so that
/// no code changes its meaning when two are swapped.
pub fn variant_name(grammar: &Grammar, alternative: &Alternative) -> String {
    match alternative.name {
        Some(name) => camel_case(&grammar.names[name.0]),
        None if alternative.items.is_empty() => "Empty".to_owned(),
        None => {
            camel_case(&alternative.items.iter().map(|it| item(grammar, it)).collect::<String>())
        }
    }
}

/// Each word has a space after it.
fn item(grammar: &Grammar, item: &Item) -> String {
    match item {
        Item::Text(text) => spelt(text),
        Item::Gap(_) => String::new(),
        Item::Class(_) => "Character ".to_owned(),
        &Item::Call(callee) => rule(grammar, callee),
    }
}

/// A group or a repeat is told by how its alternatives start, in the order of the alphabet.
fn rule(grammar: &Grammar, rule: RuleId) -> String {
    match (grammar[rule].kind, grammar.token(rule)) {
        (RuleKind::Symbol, _) => format!("{} ", grammar.name(rule)),
        (_, Some(token)) => match token.symbol {
            Some(symbol) => format!("{} ", grammar.name(symbol)),
            None => spelt(token.text.as_deref().unwrap_or("Never")),
        },
        (RuleKind::Group | RuleKind::Turns, _) => {
            let start = |alternative: &Alternative| {
                let first = alternative.items.iter().find(|it| !matches!(it, Item::Gap(_)))?;
                (first.callee() != Some(rule)).then(|| item(grammar, first))
            };
            let starts = BTreeSet::from_iter(grammar[rule].alternatives.iter().filter_map(start));
            match Vec::from_iter(starts) {
                few if few.len() <= MOST_SPELT => few.join(" or "),
                _ => "Choice ".to_owned(),
            }
        }
        _ => "Text ".to_owned(),
    }
}

fn spelt(text: &str) -> String {
    let part = |character: char| match SIGNS.iter().find(|sign| sign.0 == character) {
        Some(sign) => format!(" {} ", sign.1),
        None if character.is_ascii_alphanumeric() => character.to_string(),
        None => format!(" u{:x} ", u32::from(character)),
    };
    text.chars().map(part).chain([" ".to_owned()]).collect()
}

/// `leftSide` gives `left_side`, and a keyword of Rust gets an underscore after it.
pub fn method_name(name: &str) -> String {
    let mut words = String::new();
    for character in name.chars() {
        if character.is_ascii_uppercase() && words.ends_with(|it: char| it.is_ascii_lowercase()) {
            words.push(' ');
        }
        words.push(character);
    }
    let name = snake_case(&words, "item");
    let is_keyword = syn::parse_str::<syn::Ident>(&name).is_err() || name == "gen";
    name + if is_keyword { "_" } else { "" }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::ir::fixture::lowered;

    #[test]
    fn a_variant_is_named_by_what_it_holds() {
        let rules = "e = e '<=' e | 'if' e ('else' e)? | [a-z] | '' | '×' | '1' | '-' e @negate | ('+' | '-') e";
        let (grammar, _) = lowered(&format!("%notation ebnf\n%spacing tokens\n{rules}"));
        let names = grammar[grammar.start].alternatives.iter().map(|it| variant_name(&grammar, it));
        let expected = "ELessEqualsE IfEElse Character Empty Ud7 Symbol1 Negate MinusOrPlusE";
        assert_eq!(Vec::from_iter(names).join(" "), expected);
    }

    #[test]
    fn a_method_is_a_plain_identifier() {
        let names = ["leftSide", "else", "add-op", "ID", "1..9"].map(method_name);
        assert_eq!(names, ["left_side", "else_", "add_op", "id", "item_1_9"]);
    }
}
