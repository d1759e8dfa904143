//! The exact text of every diagnostic.

use bnfkiln::compiler::Compiled;
use std::path::Path;

fn shown(grammar: impl AsRef<[u8]>) -> String {
    let compiled = Compiled::new(Path::new("grammars/g.bnf"), grammar.as_ref());
    let text = compiled.diagnostics().collect::<Vec<_>>().join("\n");
    assert_eq!(
        compiled.code().is_none(),
        text.lines().any(|line| line.starts_with("error")),
        "{text}"
    );
    text
}

fn ebnf(rules: &str) -> String {
    format!("%notation ebnf\n%spacing none\n{rules}")
}

/// One snapshot for each group of grammars.
macro_rules! snapshots {
    ($($name:ident: [$($grammar:expr),+ $(,)?])+) => {$(
        #[test]
        fn $name() {
            let texts = [$(shown($grammar)),+];
            assert!(texts.iter().all(|text| !text.is_empty()));
            insta::assert_snapshot!(texts.join("\n\n"));
        }
    )+};
}

snapshots! {
    encodings: [
        b"<s> ::= caf\xe9\n",
        b"\xff\xfe<\0s\0\0\xd8",
        b"\xff\xfe\0\0<\0\0\0",
        vec![b'#'; (16 << 20) + 1],
        "<s> ::= “hello” | ‘a’",
        "%otherwise “no”\n<s> ::= a",
        "<s> ::= a\u{200b}b",
    ]
    lines: [
        "# nothing here\n",
        "hello world\n",
        "<s> ::= a\n   b c\n",
        "<s> ::= a\n<t> := b\n",
        "<s> ::= a <t> ::= b\n",
        "/* never closed\n<s> ::= a\n",
        "<s> ::= a # b | c\n",
        format!("<s> ::= {}<t> {}", "word ".repeat(100), "word ".repeat(100)),
    ]
    alternatives: [
        "<s> ::= a | | b",
        "<s> ::= | a",
        "<s> ::= a |\n<t> ::= b",
        "<s> ::=\n",
        "<s> ::= a %weight 0 | b",
        "<s> ::= a %weight 2 b",
        format!("<s> ::= a{}", " | b %weight 1000000".repeat(4300)),
    ]
    quotes: [
        "<s> ::= <s>'s hat | a",
        "<s> ::= a \"\\q\"",
        "<s> ::= a \"\\uD800\"",
    ]
    directives: [
        "%spaceing none\n<s> ::= a",
        "%choice cyclic\n<s> ::= a",
        "%start\n<s> ::= a",
        "%start <sentense>\n<sentence> ::= a",
        "%stop <s>\n%stop <s>\n<s> ::= a",
        "%ignore-case yes\n<s> ::= a",
        "%capitalize\n<s> ::= a",
        "%capitalize <s>\n<s> ::= a",
        "%first-line number\n<s> ::= a",
        "%prefix Case\n<s> ::= a",
        "%header \"a\"\n%header \"b\"\n<s> ::= a",
    ]
    never_guess: [
        "<s> ::= \"a\" \"b\"",
        "%notation ebnf\n<s> ::= \"a\"",
        "<s> ::= a [ b ]",
        "<s> ::= ( a | b )",
        "<s> ::= <t>+\n<t> ::= a",
        "<s> ::= a ;",
        "<s> ::= a\n;",
        "<digit> ::= 0 | 1\n<pair> ::= <digit> <digit>\n<list> ::= <pair> | <pair> <list>",
        "%notation ebnf\n%spacing words\n<s> ::= [0-9]+",
    ]
    ebnf_syntax: [
        ebnf("<s> ::= (\"a\""),
        ebnf("<s> ::= \"a\")"),
        ebnf("<s> ::= * \"a\""),
        ebnf("<s> ::= \"a\", \"b\""),
        ebnf("s ::= digt\ndigit ::= [0-9]"),
        ebnf("<s> ::= [a-z"),
        ebnf("<s> ::= []"),
        ebnf("<s> ::= [z-a]"),
        ebnf("<s> ::= [^\\x01-\\u{10FFFF}]"),
        ebnf("<s> ::= \"a\"{3,2}"),
        ebnf("s ::= [digti] [<sing>]\ndigit ::= [0-9]\n<sign> ::= [+-]"),
    ]
    limits: [
        ebnf("<big> ::= ((\"a\"{1000}){1000}){1000}"),
        ebnf(&"<s> ::= \"a\"{10000}\n".repeat(21)),
        ebnf(&format!("<s> ::= {}\"a\"{}", "(".repeat(65), ")".repeat(65))),
        ebnf("<s> ::= \"a\"?????"),
    ]
    outputs: [
        "<s> ::= a <t> => $2\n<t> ::= b",
        "<s> ::= a => $1",
        "<s> ::= <t> <t> => $0\n<t> ::= b",
        "<s> ::= a => <s>",
        "<s> ::= a =>",
        "<s> ::= a => b => c",
        ebnf("<s> ::= (\"a\" => b\n | \"c\")"),
        "%spacing none\n<a> ::= <b> => A$1 | x => a\n<b> ::= <a> => B$1 | x => b",
    ]
    exclusions: [
        ebnf("s ::= - 'a'"),
        ebnf("s ::= 'a' - | 'b'"),
        ebnf("s ::= 'a'-'z'"),
        ebnf("s ::= t - 'x'\nt ::= '(' t ')' | 'x'"),
        ebnf("s ::= .* - 'y' - t\nt ::= '(' t ')' | 'x'"),
        ebnf("s ::= ('a' s?) - 'aa'"),
        ebnf("s ::= [ab] - [a-z]"),
        ebnf("s ::= t - 'a'\nt ::= [ab] => x"),
        ebnf("s ::= [ab]* - ([ab]* 'a' [ab]{20})"),
        ebnf("s ::= ([ab]{101})* - ([ab]{103})*"),
        ebnf("s ::= ('a'?){5000} - 'a'*"),
        "%notation ebnf\n%spacing tokens\ns ::= ('a' | 'b')+ - 'a'",
    ]
    token_directives: [
        "%reserve\n%skip 'x'\n%token\n<s> ::= a",
        "%reserve <t>\n%skip <u>\n%token <v>\n<s> ::= a",
        "%ignore-case keywords\n%capitalize <s>\n<s> ::= a",
        "%reserve <s>\n<s> ::= a | b",
        "%reserve <s>\n<s> ::= a b",
        "%reserve <s>\n%spacing none\n<s> ::= a<s>b | c",
        "%reserve <s>\n%spacing none\n<s> ::= a => b",
        "%skip <c>\n<s> ::= a b\n<c> ::= ! x",
        "%skip <c>\n%token <c>\n<s> ::= a b\n<c> ::= (<c>) | x",
        ebnf("%skip c\ns ::= 'a'\nc ::= .* 'a' .{20}"),
        "%skip <c>\n<c> ::= !\n<s> ::= a b",
    ]
    all_errors_at_once: [
        "<s> ::= <noun-prase> <u> <verb>\n<noun-phrase> ::= a |\n\n<u> ::= <u> x\n<v> ::= <u>",
    ]
}

#[test]
fn a_flood_of_errors_is_counted() {
    let text = shown((0..150).map(|n| format!("<s> ::= <missing {n}>\n")).collect::<String>());
    assert_eq!(text.matches("is not defined").count(), 100);
    assert!(text.ends_with("\nand 50 more in grammars/g.bnf"));
}
