//! Grammars that break implementations. Most are files in `tests/grammars`.

use crate::support::{run, Binaries};
use crate::{assert_verdicts, EXTENDED};

const MILLION: usize = 1_000_000;

fn words(count: usize) -> String {
    let words = (1..=count).map(|n| format!("<w> ::= w{n}x{}\n", n * 7919 % 100_003));
    "<s> ::= <w> <w> | the <w>\n".to_owned() + &words.collect::<String>()
}

fn chain(rules: usize) -> String {
    let links = (1..=rules)
        .map(|n| format!("<r{n}> ::= a{n} | ( <r{next}> ) | b <r{next}>\n", next = n + 1));
    links.collect::<String>() + &format!("<r{}> ::= z | x <r1> y\n", rules + 1)
}

fn doubling(last: &str) -> String {
    let rules = (1..=70).rev().map(|n| format!("<a{n}> ::= <a{half}> <a{half}>\n", half = n - 1));
    format!("%spacing none\n{}<a0> ::= {last}\n", rules.collect::<String>())
}

pub fn computed_grammars() -> Vec<(String, Vec<u8>)> {
    let users: String = (0..50).map(|n| format!("<u{n}> ::= \"{n}\" <s>\n")).collect();
    let wide: String =
        (0..300).map(|n| format!("<s> ::= k{n} <t> => {n}$1 | word{n} => W{n}\n")).collect();
    let tails: String = (0..24).map(|n| format!("<t{n}> ::= a<t{0}> | b<t{0}>\n", n + 1)).collect();
    let files = [
        ("top-down", format!("%spacing none\n<s> ::= a<s> | b<s> | a<t0> => [$1]\n{tails}<t24> ::= ε")),
        ("words", words(10_000)),
        ("chain", chain(500)),
        ("doubling", doubling("x")),
        ("doubling-empty", doubling("\"\"")),
        (
            "blow-up-users",
            format!("%start <s>\n{}{users}", crate::read("tests/grammars/blow-up.bnf")),
        ),
        ("wide", format!("%choice per-symbol\n{wide}<t> ::= a | b <t>\n")),
        (
            "counted",
            "%notation ebnf\n%spacing none\n%choice per-symbol\n<s> ::= [ab]{1000} \"c\"{0,300}"
                .to_owned(),
        ),
        (
            "forms",
            "<s> ::= <\u{e9}> <e\u{301}>\n<\u{e9}> ::= composed\n<e\u{301}> ::= decomposed\n<bell\x07> ::= x"
                .to_owned(),
        ),
    ];
    files.map(|(name, text)| (format!("{name}.bnf"), text.into())).into()
}

#[track_caller]
fn ok(arguments: &str, input: &str) -> String {
    EXTENDED.cli(arguments, input).ok()
}

#[track_caller]
fn assert_limit(arguments: &str, input: &str, output: &str, says: &str) {
    let ran = EXTENDED.cli(arguments, input);
    assert_eq!((ran.status, ran.stdout.as_str()), (2, output));
    assert!(ran.stderr.contains(says), "{}", ran.stderr);
}

fn kind(grammar: &str, symbol: &str) -> String {
    let list = ok(&format!("list {grammar}"), "");
    let line = list.lines().find_map(|line| line.strip_prefix(symbol)).unwrap();
    line.split_whitespace().next().unwrap().to_owned()
}

#[test]
fn random_generation_ends_even_if_it_writes_nothing() {
    assert_eq!(ok("generate runaway --seed 1 -n 1000 --max-len 10", ""), "\n".repeat(1000));
    assert_eq!(ok("generate runaway --seed 1 -n 100 --max-len 1000000000", ""), "\n".repeat(100));
    let texts = ok("generate runaway --symbol t --seed 1 -n 1000", "");
    assert_eq!(
        texts
            .lines()
            .filter(|text| text.len() % 2 == 1
                && text.len() <= 4096
                && text.trim_matches('x').is_empty())
            .count(),
        1000
    );
}

#[test]
fn cyclic_choice_that_never_ends_is_an_error() {
    assert_limit(
        "generate endless-per-symbol -n 2",
        "",
        "x\n",
        "<s> does not finish within the limit of 4096 bytes",
    );
    assert_eq!(ok("generate endless-per-symbol -n 2 --seed 1", "").lines().count(), 2);
    assert_limit("generate endless-global", "", "", "<s> does not finish");
    assert_limit("generate endless-silent", "", "", "expansions without output");
    assert_eq!(ok("generate ends-in-turn -n 2", ""), "c b a\nc b a\n");
}

#[test]
fn gaps_cross_rule_boundaries() {
    assert_eq!(ok("generate gaps-words -n 4", ""), "a b\n( c )\nd !\nfg\n");
    let wide = format!("a{}b", " ".repeat(MILLION));
    assert_verdicts(
        &EXTENDED,
        "gaps-words",
        &["a b", "( c )", "d !", "fg", "  a   b ", &wide],
        &["ab", "(c)", "d!", "f g"],
    );
    assert_verdicts(&EXTENDED, "gaps-tokens", &["let x=x", "let-x=-x", "let  x = x"], &["letx=x"]);
}

#[test]
fn text_with_blanks_matches_itself() {
    assert_eq!(
        ok("match blanks-in-text", &ok("generate blanks-in-text -n 4", "")),
        "yes\n".repeat(4)
    );
    assert_verdicts(&EXTENDED, "blanks-in-text", &["b  c"], &["b c"]);
}

#[test]
fn capitals_and_classes_respect_case_folding() {
    assert_eq!(ok("generate case --all", ""), "Éa\nßa\nıa\nﬁn\n");
    for limit in [4096, 4] {
        let texts = ok(&format!("generate case -n 200 --seed 1 --max-len {limit}"), "");
        assert!(
            texts.lines().all(|text| ["Éa", "ßa", "ıa", "ﬁn"].contains(&text))
                && texts.contains('É')
        );
    }
    assert_verdicts(&EXTENDED, "case --symbol n", &["1", "é"], &["a", "A", "\u{212a}"]);
    assert!(!ok("generate case --symbol n --all", "").contains(char::is_alphabetic));
    assert_eq!(
        ok("generate case --symbol d --all", ""),
        (' '..='~').flat_map(|c| [c, '\n']).collect::<String>()
    );
    let ran = EXTENDED.cli("match case --symbol d", b"\xff\n");
    assert_eq!((ran.status, ran.stdout.as_str()), (1, "no\n"));
}

#[test]
fn nullable_cycles_and_hidden_left_recursion() {
    assert_verdicts(&EXTENDED, "nullable-cycles", &["x", "yyxy"], &["", "xx", "y"]);
    assert_verdicts(
        &EXTENDED,
        "nullable-cycles --symbol h",
        &["a", "abb", "cab", "cabb"],
        &["ccab", "ca"],
    );
    assert_eq!(kind("nullable-cycles", "<h>"), "forking");
    assert_eq!(ok("generate nullable-cycles --all --max-len 2", ""), "x\nxy\nyx\n");
}

#[test]
fn translation_is_longest_first() {
    assert_eq!(ok("translate longest-first", "abc"), "ab,c\n");
    assert_eq!(
        ok("translate longest-first --symbol e", "1-2-3\n1*2-3\n1-2*3"),
        "((1-2)-3)\n((1*2)-3)\n(1-(2*3))\n"
    );
    for count in [3, MILLION] {
        let input = format!("{0}b\n{0}c", "a".repeat(count));
        assert!(
            ok("translate longest-first --symbol late", &input)
                == format!("B{}\nC{}\n", "l".repeat(count), "m".repeat(count))
        );
    }
}

#[test]
#[ignore = "slow without optimisation; .ci/run includes it"]
fn a_dfa_that_would_blow_up_is_given_up() {
    assert_verdicts(&EXTENDED, "blow-up", &[&format!("a{}", "b".repeat(24))], &[&"b".repeat(25)]);
    assert_eq!([kind("blow-up", "<s>"), kind("blow-up-users", "<u49>")], ["general"; 2]);
    assert_verdicts(
        &EXTENDED,
        "blow-up-users --symbol u7",
        &[&format!("7a{}", "b".repeat(24))],
        &["7a"],
    );
}

/// Neither a lexer nor an LR automaton can hold its last 25 letters.
#[test]
#[ignore = "slow without optimisation; .ci/run includes it"]
fn a_derivation_past_the_budgets_of_tables() {
    let head = "ab".repeat(500);
    let tail = "ba".repeat(12);
    assert_eq!(ok("translate top-down", &format!("{head}a{tail}")), format!("{head}[{tail}]\n"));
    assert!(ok("parse top-down --format counts", &format!("{head}a{tail}"))
        .starts_with("<s>\t1001\n<t0>\t1\n"));
    assert_eq!(EXTENDED.cli("parse top-down", format!("{head}b{tail}")).status, 1);
}

/// So many moves without a token are handed to the graph of stacks, with empty symbols on the
/// stack.
#[test]
fn a_large_tree_of_no_text() {
    let counts: String = (0..=13).map(|n| format!("<a{}>\t{}\n", 13 - n, 1 << n)).collect();
    assert_eq!(ok("parse doubling-empty --symbol a13 --format counts", "\n"), counts);
}

#[test]
#[ignore = "slow without optimisation; .ci/run includes it"]
fn an_exponential_shortest_text() {
    assert_verdicts(&EXTENDED, "doubling", &[], &["xx"]);
    assert_eq!(ok("generate doubling --symbol a3", ""), "xxxxxxxx\n");
    for options in ["", "--max-len 100", "--all", "--cover"] {
        assert_limit(&format!("generate doubling {options}"), "", "", "<a70> does not finish");
    }
    assert_limit("generate doubling-empty", "", "", "expansions without output");
    assert_verdicts(&EXTENDED, "doubling-empty", &[""], &["x"]);
}

fn assert_words_and_chain(binaries: &Binaries, words: usize, rules: usize) {
    assert_verdicts(binaries, "words", &["the w1x7919", "w2x15838 w1x7919"], &["the w1x7918"]);
    assert!(binaries.cli("list words", "").ok().lines().all(|line| line.contains("DFA")));
    assert_eq!(binaries.cli("generate words --symbol w --all", "").ok().lines().count(), words);
    assert_eq!(
        binaries.cli("match words", binaries.cli("generate words -n 1000", "").ok()).status,
        0
    );
    assert_verdicts(binaries, "chain", &["( b a3 )"], &["( b a2 )"]);
    assert_verdicts(binaries, &format!("chain --symbol r{rules}"), &["b x a1 y"], &["a1"]);
    assert!(binaries.cli("list chain", "").ok().lines().all(|line| line.contains("deterministic")));
}

#[test]
#[ignore = "slow without optimisation; .ci/run includes it"]
fn many_words_and_many_rules() {
    assert_words_and_chain(&EXTENDED, 10_000, 500);
    let cover = ok("generate chain --cover", "");
    assert!((1..=500).all(|n| cover.contains(&format!("a{n}"))) && cover.lines().count() < 510);
    assert_eq!(EXTENDED.cli("match chain", cover).status, 0);
}

#[test]
#[ignore = "takes minutes; run it with --ignored"]
fn the_most_words_and_the_most_rules() {
    let binaries =
        Binaries::with("largest", &[("words.bnf", words(100_000)), ("chain.bnf", chain(20_000))]);
    assert_words_and_chain(&binaries, 100_000, 20_000);
}

#[test]
fn wide_rules_and_large_counts() {
    let texts = ok("generate wide -n 600", "");
    assert!(texts.starts_with("k0 a\nword0\nk1 b a\n") && texts.ends_with("\nk299 b a\nword299\n"));
    assert_eq!(ok("translate wide", "k299 b  a\nword17"), "299b  a\nW17\n");
    assert_eq!(ok("generate counted -n 2", ""), format!("{0}\n{0}c\n", "ab".repeat(500)));
    let text = |count: usize| "b".repeat(1000) + &"c".repeat(count);
    assert_verdicts(&EXTENDED, "counted", &[&text(0), &text(300)], &[&text(301), &text(1)[1..]]);
}

/// The second grammar has two readings for as long as its brackets stay open.
#[test]
fn deep_nesting_and_long_lists() {
    let list = vec!["x"; MILLION].join(",");
    let nested = format!("{}x{}", "(".repeat(MILLION), ")".repeat(MILLION));
    for grammar in ["nesting", "nesting-ambiguous", "nesting-tokens"] {
        assert_eq!(kind(grammar, "<l>"), "deterministic");
        assert_verdicts(&EXTENDED, grammar, &[&list, &nested], &["(x", "x,"]);
    }
    let ran = EXTENDED.cli("match nesting --explain", &nested[..2 * MILLION]);
    assert_eq!(
        ran.stderr,
        "<stdin>:1:2000001: expected \")\" or \",\", found the end of the text; \
         the \"(\" at column 1 is still open\n"
    );
}

#[test]
fn cubic_ambiguity() {
    assert_verdicts(&EXTENDED, "cubic", &[&"a".repeat(200)], &[&("a".repeat(200) + "b")]);
    assert_eq!(ok("generate cubic --all --max-len 30", "").lines().count(), 30);
    assert_limit("generate cubic --all", "", "", "needs a length limit; give one with --max-len");
    assert_limit("generate anything --invalid", "", "", "no near miss");
}

#[test]
#[ignore = "slow without optimisation; .ci/run includes it"]
fn the_work_limit_is_never_a_no() {
    assert_limit(
        "match cubic",
        &format!("aa\n{}", "a".repeat(100_000)),
        "yes\n",
        "<stdin>:2: <s> is too ambiguous",
    );
}

#[test]
fn a_translation_past_the_limit_names_it() {
    let input = format!("ab\n{}{}", "a".repeat(15), "b".repeat(40_000));
    assert_limit(
        "translate doubled-output",
        &input,
        "bb\n",
        "<stdin>:2: <s> has a translation here that is longer than the limit of 1 GiB",
    );
}

#[test]
fn odd_names_and_text_stay_text() {
    assert_verdicts(&EXTENDED, "names", &["a b c d e f g h i j k */ /*"], &[]);
    assert_eq!(ok("expand names", "a-b\na_b\na b\nA-B"), "d\ne\nf\ng\n");
    assert_eq!(
        run(&mut crate::export::exported(&EXTENDED, "names --as expand").program, "<+>").ok(),
        "i\n"
    );
    let page = ok("diagram names", "");
    let code = ok("code names", "");
    assert!(page.contains("&lt;/svg&gt;&lt;b&gt;&amp;amp;]]&gt;") && !page.contains("<b>"));
    assert!(
        code.contains("```")
            && !code.lines().any(|line| line.trim().starts_with("///") && line.contains("```"))
    );
    assert_eq!(ok("generate forms", ""), "composed decomposed\n");
}

#[test]
fn the_notation_has_its_own_ambiguities() {
    assert_verdicts(&EXTENDED, "brackets", &["\"abc\""], &[""]);
    assert_verdicts(&EXTENDED, "brackets --symbol n", &["5x", "x"], &["dx"]);
    assert_eq!(ok("generate global-ebnf -n 2", ""), "abx\ncx\n");
}
