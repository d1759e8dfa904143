//! Grammars in ANTLR's notation. `benches/antlr/ask.py` has ANTLR write the expected trees.

use crate::files_in;
use crate::support::Binaries;
use bnfkiln::compiler::Compiled;
use std::path::Path;
use std::sync::LazyLock;

const TRANSLATING: &str = r#"
%include "Operators.g4"
%notation ebnf
%spacing tokens
%replace e
e = e "*" e => $1 $2 mul | e "+" e => $1 $2 add | "(" e ")" => $1 | NAME
"#;
const WITH_CODE: &str = "grammar Code;\ns : {ready()}? 'a' {done();} ;\n";
const ALLOWING: &str = "%allow ignored-predicate ignored-action\n%include \"Code.g4\"\n";

static GRAMMARS: LazyLock<Binaries> = LazyLock::new(|| {
    let mut files = files_in("tests/antlr");
    let own =
        [("translating.bnf", TRANSLATING), ("Code.g4", WITH_CODE), ("allowing.bnf", ALLOWING)];
    files.extend(own.map(|(name, text)| (name.to_owned(), text.into())));
    Binaries::with("antlr", &files)
});

/// Each grammar that has a table, with its texts and what ANTLR says of them.
fn tables() -> Vec<(String, Vec<(String, String)>)> {
    let case = |row: &str| {
        let (text, tree) = row.split_once('\t').unwrap();
        let unescaped = |part: &str| part.replace(r"\n", "\n").replace(r"\t", "\t");
        (Vec::from_iter(text.split(r"\\").map(unescaped)).join(r"\"), tree.to_owned())
    };
    let table = |(name, rows): (String, Vec<u8>)| {
        let name = name.strip_suffix(".tsv")?.to_owned();
        Some((name, String::from_utf8(rows).unwrap().lines().map(case).collect()))
    };
    files_in("tests/antlr").into_iter().filter_map(table).collect()
}

#[test]
fn trees_and_verdicts_are_those_of_antlr() {
    let tables = tables();
    assert!(tables.len() >= 9);
    for (name, cases) in tables {
        for (text, tree) in cases {
            let ran = GRAMMARS.cli(&format!("parse {name} --whole --format lisp"), &text);
            let own = if ran.status == 1 { "no" } else { ran.stdout.trim_end_matches('\n') };
            assert_eq!(own, tree, "{name}: {text:?}");
            assert_eq!(GRAMMARS.cli(&format!("match {name} --whole"), &text).status, ran.status);
        }
    }
}

#[test]
fn generated_texts_have_the_tokens_of_every_mode() {
    let texts = GRAMMARS.cli("generate Template -n 200 --seed 1 -0", "").ok();
    let trees = texts.split('\0').filter(|text| text.contains("{{")).take(20);
    let trees = trees.map(|text| GRAMMARS.cli("parse Template --whole", text).ok());
    let trees = String::from_iter(trees);
    assert!(["<TEXT>", "<NAME>", "<STRING>"].iter().all(|token| trees.contains(token)), "{trees}");
}

#[test]
fn modes_hold_across_the_pieces_of_a_long_text() {
    let text = "a }} {{ {{ b }} | c }} {{ \"d }}\" }}".repeat(20_000);
    assert_eq!(GRAMMARS.cli("match Template --whole", &text).ok(), "yes\n");
    assert_eq!(GRAMMARS.cli("match Template --whole", text + "{{").status, 1);
}

#[test]
fn a_token_that_nests_too_deeply_is_an_error_and_not_a_no() {
    let nested = |depth| GRAMMARS.cli("match Nested", "{".repeat(depth) + &"}".repeat(depth));
    assert_eq!(nested(60).ok(), "yes\n");
    let ran = nested(100);
    assert!(ran.status == 2 && ran.stderr.contains("nests deeper than the limit"), "{ran:?}");
}

#[test]
fn a_wrapper_can_add_outputs_and_allow_predicates() {
    assert_eq!(GRAMMARS.cli("translate translating", "a + b*(c+d)").ok(), "a b c d add mul add\n");
    assert_eq!(GRAMMARS.cli("match allowing", "a").ok(), "yes\n");
}

#[test]
fn a_mismatch_names_the_tokens_that_could_come() {
    let ran = GRAMMARS.cli("match Template --explain", "a {{ b c }}");
    assert!(ran.stderr.contains(r#"1:8: expected "|" or "}}", found "c""#), "{}", ran.stderr);
}

#[test]
fn ambiguity_is_over_tokens_and_leaves_precedence_out() {
    let found = |name| GRAMMARS.cli(&format!("check {name} --ambiguity"), "").stdout;
    assert!(found("Choices").contains("is a shortest ambiguous text"));
    for name in ["Operators", "Longest", "Ends"] {
        assert!(found(name).contains("no ambiguous text was found"), "{name}");
    }
}

#[test]
fn what_cannot_be_honoured_is_named_with_its_place() {
    let cases = [
        ("s : {p()}? 'a' ;", "error: this predicate is code", "1:5"),
        ("s : 'a' {x();} ;", "warning[ignored-action]", "1:9"),
        ("s : 'a' | B ;", "warning[undefined-token]", "1:11"),
        ("s : 'a' | t ; t : 'b' t ;", "warning[endless-rule]", "1:15"),
        ("s : A ; A : A 'a' | 'a' ;", "error: the lexer rule `A` is left-recursive", "1:9"),
        ("s : A ; A : 'a' -> pushMode(M) ;", "error: no mode is named `M`", "1:29"),
        ("s : A ; A : 'a' -> hide ;", "error: this is no lexer command", "1:20"),
        ("s : A ; A : [\\p{InGreek}] ;", "is no Unicode class", "1:13"),
        ("s : A ; A : 'a'* -> popMode ;", "may be an empty token", "1:9"),
        ("s : [a-z] ;", "error: a parser rule reads tokens", "1:5"),
        ("s : 'a'\nt : 'b' ;", "a `;` may be missing", "2:3"),
    ];
    for (text, message, place) in cases {
        let compiled = Compiled::new(Path::new("G.g4"), text.as_bytes());
        let said = String::from_iter(compiled.diagnostics());
        assert!(said.contains(message) && said.contains(&format!("G.g4:{place}")), "{said}");
    }
}
