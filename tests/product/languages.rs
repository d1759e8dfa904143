//! A lexer, precedence, and the grammars that people write without either.

use crate::{assert_verdicts, generated, refusal, BUNDLED, EXTENDED};
use serde_json::Value;

#[track_caller]
fn assert_translations(arguments: &str, cases: &[(&str, &str)]) {
    let input = String::from_iter(cases.iter().map(|case| format!("{}\0", case.0)));
    let printed = EXTENDED.cli(&format!("translate {arguments} -0"), input).ok();
    let lines = Vec::from_iter(printed.lines().map(str::trim).filter(|line| !line.is_empty()));
    assert_eq!(lines, Vec::from_iter(cases.iter().map(|case| case.1)));
}

/// The text of `node`, with brackets around each `<e>` and `<statement>` that holds another.
fn bracketed(node: &Value, text: &str) -> String {
    let number = |node: &Value, key: &str| node[key].as_u64().unwrap() as usize;
    let children = node["children"].as_array().unwrap();
    let mut shown = String::new();
    let mut at = number(node, "start");
    for child in children {
        shown += &text[at..number(child, "start")];
        shown += &bracketed(child, text);
        at = number(child, "end");
    }
    shown += &text[at..number(node, "end")];
    match children.iter().any(|child| child["symbol"] == node["symbol"]) {
        true => format!("⟨{shown}⟩"),
        false => shown,
    }
}

#[test]
fn the_bundled_language_has_the_trees_that_its_directives_promise() {
    let cases = [
        ("1+2*3;", "⟨1+⟨2*3⟩⟩;"),
        ("a-b-c;", "⟨⟨a-b⟩-c⟩;"),
        ("-2**2**-n;", "⟨-⟨2**⟨2**⟨-n⟩⟩⟩⟩;"),
        ("!f(x)[0].y&&z;", "⟨⟨!⟨⟨⟨f(x)⟩[0]⟩.y⟩⟩&&z⟩;"),
        ("a?b:c?d:e;", "⟨a?b:⟨c?d:e⟩⟩;"),
        ("if(p)if(q)a;else b;", "⟨if(p)⟨if(q)a;else b;⟩⟩"),
        ("x/*a*/ /y/*b*/;//z", "⟨x/*a*/ /y⟩/*b*/;"),
    ];
    for (text, expected) in cases {
        let tree = serde_json::from_str(&BUNDLED.cli("parse script --format json", text).ok());
        assert_eq!(bracketed(&tree.unwrap(), text), expected);
    }
    let listing = BUNDLED.cli("list script", "").ok();
    assert!(!listing.contains("fork"), "{listing}");
    let texts = BUNDLED.cli("generate script -n 300 --seed 1", "").ok();
    assert_eq!(BUNDLED.cli("match script", texts).ok(), "yes\n".repeat(300));
}

#[test]
fn a_token_that_does_not_fit_is_blamed_whole() {
    let ran = BUNDLED.cli("match script --explain", "let if = 1;\nlet a == 1;\nf(\"a\nf(1 $\n");
    let expected = [
        r#"<stdin>:1:5: expected <name>, found "if", which is reserved"#,
        r#"<stdin>:2:7: expected "=", found "==""#,
        r#"<stdin>:3:5: expected '"', "\\" or more of <string>, found the end of the text; the '"' of <string> at column 3 is still open"#,
        r#"<stdin>:4:5: expected <operator>, "(", ")", ",", ".", "?" or "[", found "$"; the "(" at column 2 is still open"#,
    ];
    assert_eq!(Vec::from_iter(ran.stderr.lines()), expected);
}

#[test]
fn operators_of_every_shape_get_their_level() {
    let cases = [
        ("1+2*3-4", "((1+(2*3))-4)"),
        ("1*2^3^4", "(1*(2^(3^4)))"),
        ("-1^2*-3!", "((-(1^2))*(-(3!)))"),
        ("1*not 2+3?4:5", "((1*(~(2+3)))?4:5)"),
        ("1?2:3?4+5:6[7+8]", "(1?2:(3?(4+5):(6[(7+8)])))"),
        ("1+2 in 3 is not 4*5", "(((1+2)@3)@(4*5))"),
    ];
    assert_translations("operators", &cases);
}

#[test]
fn precedence_loses_no_text() {
    let cases = [
        ("<1+2*>", "(1+2)"),
        ("<1+2*3+4*>", "((1+(2*3))+4)"),
        ("if 1 if 2 3 else 4", "if(1,if(2,3,4))"),
        ("try if 1 2 else !", "try(if(1,2))"),
        ("try if 1 if 2 3 else 4 else !", "try(if(1,if(2,3,4)))"),
    ];
    assert_translations("operators", &cases);
}

#[test]
fn the_lexer_takes_the_longest_token_but_for_what_it_is_told() {
    let cases = [
        ("let a<b<c>>\n", "a[b[c]]"),
        ("a>>b\n", "shift(a,b)"),
        ("order \u{a0} by a\n", "by(a)"),
        ("a×b\n", "times(a,b)"),
        ("as as\n", "as(as)"),
        ("@a (* b (* c *) d *)\n", "at(a)"),
        ("say \"a\\nb\"\n", "aNLb"),
        ("do {a {b}}\n", "{a {b}}"),
        ("- -a\n", "twice(a)"),
    ];
    assert_translations("longest", &cases);
    let no = ["--a", "order bya", "@ a", "let let", "a> >b", "do {a {b}", "-- (* a (* b *)"];
    assert_verdicts(&EXTENDED, "longest --symbol line", &["--", "-- (* a *)"], &no);
    assert_eq!(EXTENDED.cli("match longest --whole", "--\n\n").stdout, "no\n");
}

#[test]
fn a_lexed_text_is_matched_as_it_streams_in() {
    let text = "let a<b<c>> (* a (* b *) *)\nsay \"a b\"\n".repeat(20_000);
    assert_eq!(EXTENDED.cli("match longest --whole", &text).ok(), "yes\n");
    let ran = EXTENDED.cli("match longest --whole --explain", text + "let a<b>>\n");
    assert_eq!(ran.stderr, "<stdin>:40001:9: expected \"\\n\", found \">\"\n");
}

#[test]
fn no_text_is_generated_that_the_lexer_would_misread() {
    assert_eq!(generated("misread --all"), ["<=", "== !"]);
    assert!(generated("misread -n 100 --seed 1").iter().all(|text| text != "=="));
    assert!(refusal("count misread").contains("cannot be counted"));
    assert_eq!(BUNDLED.cli("count script --max-len 1", "").ok(), "0\n");
}

#[test]
fn blanks_after_an_item_never_change_its_derivation() {
    assert_translations("margins", &[("stop;", "HALT ;"), ("stop ;", "HALT ;")]);
    for symbol in ["first", "last"] {
        let cases = [("x", "first"), ("x ", "first"), ("!x  ", "!first")];
        assert_translations(&format!("margins --symbol {symbol}"), &cases);
    }
    assert_eq!(EXTENDED.cli("parse margins --symbol cycle", "a ").ok(), "<cycle> 0..1 \"a\"\n");
}

/// Each would pass the work limit, or the memory given here, if it were not linear.
#[cfg(target_os = "linux")]
#[test]
fn natural_grammars_parse_in_linear_time_and_memory() {
    let long = |piece: &str| piece.repeat(1_000_000 / piece.len());
    let cases = [
        ("words", long("a"), "<word>\t1\n"),
        ("prose", long("word "), "<word>\t200000\n"),
        ("page", format!("{0}{{a}}{0}", long("a b")), "<text>\t2\n"),
        ("box", format!("({0}zz{0})", long("a")), "<run>\t2\n"),
        ("line", format!("a =  {}", long("b ")), "<ws>\t3\n"),
        ("many", "a".repeat(100), "<maybe>\t1000\n"),
        ("near", long("if x else ") + "x", "<near>\t200001\n"),
        ("far", long("if x else ") + "x", "<far>\t200001\n"),
    ];
    for (symbol, text, count) in cases {
        let job = format!("parse natural --symbol {symbol} --format counts");
        let counts = crate::support::run(&mut EXTENDED.in_megabytes(25, &job), text).ok();
        assert!(counts.contains(count), "{symbol}: {counts}");
    }
    let ran = EXTENDED.cli("match natural --symbol far --explain", long("if ") + "?");
    assert_eq!(ran.stderr, "<stdin>:1:1000000: expected \"if\" or \"x\", found \"?\"\n");
}

#[test]
#[ignore = "slow without optimisation; .ci/run includes it"]
fn a_lexer_past_its_budget_is_an_error_of_the_grammar() {
    let text = "%notation ebnf\n%spacing tokens\n%longest-match\n%token t\n\
                s = t+\nt = [ab]* 'a' [ab]{20}";
    let compiled = bnfkiln::compiler::Compiled::new("g.bnf".as_ref(), text.as_bytes());
    let shown = String::from_iter(compiled.diagnostics());
    assert!(!compiled.is_sound());
    assert!(shown.contains("the lexer of `<s>` has too many states") && shown.contains("g.bnf:5"));
}
