//! The oracle against cases that were worked out from the specification.

use super::{translate, viable_lengths, Chart, Properties, ShortTexts, Unspecified};
use crate::model::*;

/// A symbol whose items are the words of `body`. A number is a symbol and `ε` is empty.
fn phrase(spacing: Spacing, body: &str) -> Symbol {
    let item =
        |word: &str| word.parse().map_or(Item::Text(word.replace('ε', ""), spacing), Item::Symbol);
    let alternative = |words: &str| {
        let items = words.split(' ').flat_map(|word| [Item::Blank(spacing), item(word)]);
        Alternative::of(items.skip(1))
    };
    let rule = Rule::new(Notation::Ebnf, spacing, body.split(" | ").map(alternative).collect());
    Symbol { rules: vec![rule], ..Symbol::default() }
}

fn grammar(symbols: impl IntoIterator<Item = Symbol>) -> Grammar {
    Grammar { symbols: Vec::from_iter(symbols), ..Grammar::default() }
}

fn word(letters: &str) -> Item {
    Item::one_of(letters).times(1, None)
}

/// With `#` to the end of the line, and `{ }`.
fn commented(symbols: impl IntoIterator<Item = Symbol>) -> Grammar {
    let rest = |end| Item::none_of(end).times(0, None);
    let line = Item::sequence([Item::text("#"), rest("\n")]);
    let braces = Item::sequence([Item::text("{"), rest("}"), Item::text("}")]);
    Grammar { comments: vec![line, braces], ..grammar(symbols) }
}

#[track_caller]
fn assert_language(grammar: &Grammar, matched: &[&str], rejected: &[&str]) {
    for text in matched.iter().chain(rejected) {
        assert_eq!(Chart::new(grammar, text).matches(0), matched.contains(text), "{text:?}");
    }
}

fn viable(grammar: &Grammar, text: &str) -> usize {
    viable_lengths(grammar, text)[0]
}

fn texts(grammar: &Grammar, symbol: SymbolId, max_len: usize) -> Vec<String> {
    let all = ShortTexts::of(grammar).probabilities(symbol).into_keys();
    all.filter(|text| text.len() <= max_len).collect()
}

fn translation(grammar: &Grammar, text: &str) -> Result<String, Unspecified> {
    translate(&Chart::new(grammar, text), &Properties::of(grammar), 0).map(Option::unwrap)
}

#[test]
fn an_exclusion_takes_texts_and_dead_prefixes_away() {
    let removed = Item::sequence([Item::text("ab"), Item::one_of("ab").times(0, None)]);
    let grammar = grammar([Symbol::lexical(word("ab").without(removed.or(Item::text("b"))))]);
    assert_language(&grammar, &["a", "aa", "bab"], &["", "b", "ab", "abba"]);
    assert_eq!(["b", "ab", "aab"].map(|text| viable(&grammar, text)), [1, 1, 3]);
    assert_eq!(texts(&grammar, 0, 2), ["a", "aa", "ba", "bb"]);
}

#[test]
fn a_keyword_is_no_name_but_may_start_one() {
    let name = Symbol { reserved: true, ..Symbol::lexical(word("abA")) };
    let mut grammar = grammar([phrase(Spacing::Tokens, "ab 1 | 1 ="), name]);
    assert_language(&grammar, &["ab abb", "a=", "Ab="], &["ab ab", "ab=", "AB a", "aba"]);
    assert_eq!(["ab ab", "ab ab ", "ab="].map(|text| viable(&grammar, text)), [5, 5, 2]);
    grammar.folding = Folding::Keywords;
    assert_language(&grammar, &["AB a", "Abb="], &["Ab=", "ab B"]);
    assert_eq!(texts(&grammar, 1, 2), ["A", "AA", "Aa", "a", "aA", "aa", "b", "bA", "ba", "bb"]);
}

#[test]
fn a_token_closes_the_gaps_of_all_that_it_reaches() {
    let mut grammar = grammar(["x 1", "a 2", "b c"].map(|body| phrase(Spacing::Words, body)));
    grammar.declare_token(1);
    assert_language(&grammar, &[" x abc"], &["x a bc", "x ab c", "xabc"]);
    assert_eq!(grammar.keywords(), ["x"]);
}

#[test]
fn a_comment_is_a_blank_and_runs_as_far_as_it_can() {
    let grammar = commented([phrase(Spacing::Words, "a ε b | x # y")]);
    let matched = ["a{}b", "{x} a #\nb# c", "a {{}{} b", "x # y", "x{}#{}y"];
    assert_language(&grammar, &matched, &["ab", "a#b", "a { b", "x# y", "x #\n{}"]);
    assert_eq!(["a { b", "a{}c", "a#b", "}"].map(|text| viable(&grammar, text)), [5, 3, 3, 0]);
}

#[test]
fn a_comment_does_not_fall_back_to_a_shorter_one() {
    let comment = Item::sequence([Item::text("#"), Item::text("bc").times(0, Some(1))]);
    let symbol = phrase(Spacing::Tokens, "a b | a d");
    let grammar = Grammar { comments: vec![comment], ..grammar([symbol]) };
    assert_language(&grammar, &["a#d", "a#bcb", "a# b"], &["a#b"]);
}

#[test]
fn a_copy_drops_only_the_comments_at_its_ends() {
    let mut outer = phrase(Spacing::Tokens, "( 1 )");
    outer.rules[0].alternatives[0].output = Some(vec![Output::Placeholder(1)]);
    let grammar = commented([outer, phrase(Spacing::Tokens, "ε a b ε | ε | { }")]);
    assert_eq!(translation(&grammar, "({1}a{2} b {3 } {4}) #"), Ok("a{2} b".to_owned()));
    assert_eq!(translation(&grammar, "( {1} )"), Ok(String::new()));

    let grammar = commented([phrase(Spacing::Tokens, "a | a # | b #")]);
    assert_eq!(translation(&grammar, "{} b # # c "), Ok("b #".to_owned()));
    assert_eq!(translation(&grammar, "a #"), Err(Unspecified));
}
