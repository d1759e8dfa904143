//! The oracle against cases that were worked out from the specification.

use super::*;
use crate::model::*;
use crate::random_grammar::{random_grammar, BLOW_UP_PERIOD};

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

/// The chosen tree, which must also pass for a derivation.
#[track_caller]
fn chosen(grammar: &Grammar, text: &str) -> Node {
    let Parse::Chosen { tree, .. } = parse(&Chart::new(grammar, text), 0) else {
        panic!("no tree is chosen for {text:?}")
    };
    assert!(is_valid(grammar, text, &tree), "{tree} for {text:?}");
    tree
}

#[track_caller]
fn assert_tree(grammar: &Grammar, text: &str, expected: &str) {
    assert_eq!(chosen(grammar, text).to_string(), expected);
}

fn is_valid(grammar: &Grammar, text: &str, tree: &Node) -> bool {
    is_valid_tree(&Chart::new(grammar, text), &Properties::of(grammar), tree)
}

/// Makes the first item of `symbol` a repeat.
fn repeating(mut symbol: Symbol, min: usize) -> Symbol {
    let Rule { spacing, alternatives, .. } = &mut symbol.rules[0];
    let items = &mut alternatives[0].items;
    let repeat = Repeat { item: items.remove(0), min, max: None, spacing: *spacing };
    items.insert(0, Item::Repeat(Box::new(repeat)));
    symbol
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

#[test]
fn the_earliest_alternative_wins_and_its_first_items_are_greedy() {
    let grammar = grammar([phrase(Spacing::None, "0 - 0 | 0 * 0 | x")]);
    assert_tree(&grammar, "x-x-x", "s0/0@0..5(s0/0@0..3(s0/2@0..1 s0/2@2..3) s0/2@4..5)");
    assert_tree(&grammar, "x-x*x", "s0/0@0..5(s0/2@0..1 s0/1@2..5(s0/2@2..3 s0/2@4..5))");
    let is_ambiguous = |text| {
        let parsed = parse(&Chart::new(&grammar, text), 0);
        matches!(parsed, Parse::Chosen { is_one_of_several: true, .. })
    };
    assert_eq!(["x-x", "x-x-x", "x-x*x"].map(is_ambiguous), [false, true, true]);
    assert!(matches!(parse(&Chart::new(&grammar, "x-"), 0), Parse::Mismatch));
}

#[test]
fn blanks_after_an_item_do_not_change_the_winner() {
    let grammar = grammar(["1 ;", "x | x 2", "ε"].map(|body| phrase(Spacing::Tokens, body)));
    assert_tree(&grammar, "x;", "s0/0@0..2(s1/0@0..1)");
    assert_tree(&grammar, " x ; ", "s0/0@1..4(s1/0@1..2)");
}

#[test]
fn the_lexer_takes_the_longest_token_whatever_the_rules_expect() {
    let mut grammar = commented([phrase(Spacing::Tokens, "a - - b | -- a | a #")]);
    assert_language(&grammar, &["a--b", "a #"], &[]);
    grammar.has_lexer = true;
    assert_language(&grammar, &["a- -b", "a-{}-b", "--a#"], &["a--b", "- -a", "a #"]);
}

#[test]
fn a_loose_prefix_operator_takes_all_that_follows_it() {
    let mut grammar = grammar([phrase(Spacing::Tokens, "0 + 0 | 0 ^ 0 | - 0 | x")]);
    grammar.levels =
        vec![(Fixity::Unary, vec!["-"]), (Fixity::Left, vec!["+"]), (Fixity::Right, vec!["^"])];
    let tree = "s0/1@0..6(s0/3@0..1 s0/2@2..6(s0/0@3..6(s0/3@3..4 s0/3@5..6)))";
    assert_tree(&grammar, "x^-x+x", tree);
    assert_tree(&grammar, "x^x^x", "s0/1@0..5(s0/3@0..1 s0/1@2..5(s0/3@2..3 s0/3@4..5))");
}

#[test]
fn a_span_leaves_out_gaps_and_comments_but_not_blanks_that_are_text() {
    let spaced = commented(["1 2 1", "ε a ε", "ε"].map(|body| phrase(Spacing::Words, body)));
    assert_tree(&spaced, " a {} a #", "s0/0@1..7(s1/0@1..2 s2/0 s1/0@6..7)");

    // The gap comes first, so it takes the blanks that it can.
    let grammar = grammar([phrase(Spacing::Tokens, "( 1 )"), Symbol::lexical(word("a "))]);
    assert_tree(&grammar, "( a )", "s0/0@0..5(s1/0@2..4)");
}

#[test]
fn a_token_is_a_leaf_only_in_a_rule_with_gaps() {
    let mut outer = phrase(Spacing::Tokens, "( 1 )");
    outer.rules.extend(phrase(Spacing::None, "[ 1 ]").rules);
    let grammar = grammar([outer, phrase(Spacing::None, "b | 2 2"), phrase(Spacing::None, "a")]);
    assert_tree(&grammar, "(aa)", "s0/0@0..4(s1/1@1..3)");
    assert_tree(&grammar, "[aa]", "s0/1@0..4(s1/1@1..3(s2/0@1..2 s2/0@2..3))");
}

#[test]
fn leaves_have_no_children_and_hidden_symbols_lift_theirs() {
    let mut grammar = grammar(["( 0 ) | 1", "1 2 | 2", "a"].map(|it| phrase(Spacing::Tokens, it)));
    grammar.symbols[1].is_hidden = true;
    assert_tree(&grammar, "(a a)", "s0/0@0..5(s0/1@1..4(s2/0@1..2 s2/0@3..4))");
    grammar.symbols[0].is_hidden = true;
    assert_tree(&grammar, "(a a)", "s0/0@0..5(s2/0@1..2 s2/0@3..4)");
    (grammar.symbols[1].is_hidden, grammar.symbols[1].is_leaf) = (false, true);
    assert_tree(&grammar, "(a a)", "s0/0@0..5(s1/0@1..4)");
    (grammar.symbols[0].is_hidden, grammar.symbols[0].is_leaf) = (false, true);
    assert_tree(&grammar, " a a", "s0/1@1..4");
}

#[test]
fn exclusions_and_reserved_symbols_hold_no_nodes() {
    let letters = || Symbol::lexical(word("ab"));
    let exclusion = Symbol::lexical(Item::Symbol(1).without(Item::Symbol(2)));
    assert_tree(&grammar([exclusion, letters(), phrase(Spacing::None, "a")]), "ab", "s0/0@0..2");
    let name = Symbol { reserved: true, ..phrase(Spacing::None, "c | 2") };
    let grammar = grammar([phrase(Spacing::None, "1"), name, letters()]);
    assert_tree(&grammar, "ab", "s0/0@0..2(s1/1@0..2)");
}

#[test]
fn an_optional_turn_without_text_makes_no_node_and_no_output() {
    for turn in ["p | ε", "p | ε ε", "p ε | ε"] {
        let with_least = |min| {
            let mut list = repeating(phrase(Spacing::Words, "1 z"), min);
            let brackets = ["[", "]"].map(|text| Output::Text(text.to_owned()));
            let mut output = Vec::from(brackets);
            output.insert(1, Output::Placeholder(1));
            list.rules[0].alternatives[0].output = Some(output);
            let mut turn = phrase(Spacing::Words, turn);
            turn.rules[0].alternatives[0].output = Some(vec![Output::Text("P".to_owned())]);
            grammar([list, turn])
        };
        assert_eq!(translation(&with_least(0), "p z"), Ok("[P]".to_owned()));
        assert_eq!(translation(&with_least(0), "p  p  z"), Ok("[P P]".to_owned()));
        assert_tree(&with_least(0), "p z", "s0/0@0..3(s1/0@0..1)");
        assert_tree(&with_least(0), " z", "s0/0@1..2");
        assert_tree(&with_least(1), "z", "s0/0@0..1(s1/1)");
    }

    // Here the only way past the blank is a turn that is all gap.
    let glued = Item::sequence([Item::text("x"), Item::Symbol(1).times(0, None), Item::text("z")]);
    let grammar = grammar([Symbol::lexical(glued), phrase(Spacing::Words, "ε ε")]);
    assert_tree(&grammar, "x z", "s0/0@0..3");
}

#[test]
fn a_circle_leaves_the_tree_open_only_where_precedence_leads_into_it() {
    let grammar = grammar([phrase(Spacing::None, "a | 0 | 1 1"), phrase(Spacing::None, "b | c")]);
    assert_tree(&grammar, "a", "s0/0@0..1");
    assert!(matches!(parse(&Chart::new(&grammar, "bc"), 0), Parse::Unspecified));

    let letter = |at: usize| Node {
        symbol: 1,
        alternative: at,
        span: Some(at..at + 1),
        children: Vec::new(),
    };
    let children = vec![letter(0), letter(1)];
    let tree = Node { symbol: 0, alternative: 2, span: Some(0..2), children };
    assert!(is_valid(&grammar, "bc", &tree));
    let faults: [fn(&mut Node); 7] = [
        |tree| tree.alternative = 1,
        |tree| tree.alternative = 3,
        |tree| tree.span = Some(0..1),
        |tree| tree.children.truncate(1),
        |tree| tree.children.reverse(),
        |tree| tree.children[1].alternative = 0,
        |tree| tree.children[1].span = None,
    ];
    for spoil in faults {
        let mut spoilt = tree.clone();
        spoil(&mut spoilt);
        assert!(!is_valid(&grammar, "bc", &spoilt), "{spoilt}");
    }
}

/// Choosing and validating are written apart, so each checks the other.
#[test]
fn the_chosen_trees_of_random_grammars_are_valid() {
    for grammar in (0..BLOW_UP_PERIOD).map(random_grammar) {
        let properties = Properties::of(&grammar);
        if !properties.every_symbol_finishes() {
            continue;
        }
        for text in texts(&grammar, 0, usize::MAX).iter().take(20) {
            let chart = Chart::new(&grammar, text);
            if let Parse::Chosen { tree, .. } = parse(&chart, 0) {
                assert!(is_valid_tree(&chart, &properties, &tree), "{grammar}{text:?}: {tree}");
            }
        }
    }
}
