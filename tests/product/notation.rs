//! Each spelling of the grammar language means what the manual says.

use bnfkiln::compiler::Compiled;
use std::path::Path;

/// The generated code without its comments, which quote the rules as they were written.
#[track_caller]
fn meaning(grammar: &str) -> String {
    let compiled = Compiled::new(Path::new("g.bnf"), grammar.as_bytes());
    assert_eq!(compiled.diagnostics().collect::<Vec<_>>(), [""; 0], "{grammar}");
    crate::all_code(&compiled).lines().filter(|line| !line.trim().starts_with("//")).collect()
}

#[track_caller]
fn assert_same(prefix: &str, grammars: &[&str]) {
    let first = meaning(&format!("{prefix}{}", grammars[0]));
    for grammar in &grammars[1..] {
        assert!(
            meaning(&format!("{prefix}{grammar}")) == first,
            "{grammar:?} differs from {:?}",
            grammars[0]
        );
    }
    assert!(meaning(&format!("{prefix}{}\n | \"other\"", grammars[0])) != first);
}

const EBNF: &str = "%notation ebnf\n%spacing none\n";

#[test]
fn separators_heads_and_continuations() {
    assert_same(
        "",
        &[
            "<s> ::= a <s> | b",
            "s := a s | b",
            "s = a <s>|b",
            "s->a s | b",
            "<s> → a <s>\n  | b",
            "<s> ::= a <s> |\n  b",
            "<s> ::=\n  | a <s>\n\n  # why\n  | b",
            "<s> ::=\n  a <s> | b",
            "<s> ::= a <s>\n<s> ::= b",
            "<s> ::= a <s> | <s> ::= b",
            "<s> ::= a <s> |\n<s> ::= b",
        ],
    );
}

#[test]
fn comments() {
    assert_same(
        "",
        &[
            "<s> ::= a",
            "# one\n; two\n// three\n<s> ::= a # four",
            "/* one\n<t> ::= b */\n(* two *) <s> ::= a",
        ],
    );
    assert_same(EBNF, &["s ::= 'a' 'b'", "s ::= 'a' /* x\n */ (* y *) // z\n; w\n 'b'#v\n;"]);
}

#[test]
fn plain_text() {
    assert_same(
        "%spacing words\n",
        &[
            r##"<s> ::= "don't" "a#b" "#c" "<" "=" "$1" "(" "//" ")""##,
            "<s> ::= don't a#b #c < = $1 ( // )",
        ],
    );
    assert_same(
        "%spacing words\n",
        &[r#"<s> ::= "A\t\"'é-""#, r#"<s> ::= '\x41\u0009"\'\u{e9}\-'"#],
    );
    assert_same("", &[r#"<s> ::= a | """#, "<s> ::= a | ''", "<s> ::= a | ε"]);
    assert_same("", &["<s> ::= a => b %weight 2 | c", "<s> ::= a %weight 2 => b | c"]);
    assert_same("%spacing words\n", &["<t> ::= 't' <t> | b", "<t> ::= t <t> | b"]);
}

#[test]
fn ebnf_operators() {
    assert_same(
        EBNF,
        &["s ::= ('a' 'b')*", "s ::= { 'a' 'b' }", "s ::= ('a' 'b') *", "s ::= ('a' 'b'){0,}"],
    );
    assert_same(EBNF, &["s ::= ('-')?", "s ::= [ \"-\" ]", "s ::= ('-'){0,1}", "s ::= [\n'-'\n]"]);
    assert_same(
        EBNF,
        &["s ::= (t)?\nt ::= 'a'", "s ::= [t]; t ::= 'a';", "s ::= [<t>]\nt ::= 'a'"],
    );
    assert_same(
        EBNF,
        &["s ::= [a-c\\-] [\\x22\\x27]", "s ::= [abc-] [\"']", "s ::= [-cba]\n ['\"]"],
    );
}
