//! Going on after a mistake, and the messages that name its likely cause.

use crate::support::Binaries;
use crate::{read, BUNDLED};
use bnfkiln::grammars::script::{Matcher, Symbol};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::Value;
use std::sync::LazyLock;

const SETTINGS: &str = r#"
%notation ebnf
%spacing tokens
%token name comment
%reserve name
%skip comment
%shortest comment
%describe "a sign" sign "="
file = (("let" name | name) ("=" | sign) size (sign size)* ";")*
sign = "+" | "-" | "*" | "/"
size = <1..1000>
name = [a-z]+
comment = "/*" .* "*/"
"#;

static GRAMMARS: LazyLock<Binaries> = LazyLock::new(|| {
    let files = [
        ("plain.bnf", SETTINGS.to_owned()),
        ("lexed.bnf", format!("%longest-match{SETTINGS}")),
        ("mini.bnf", read("benches/typed/src/mini.bnf")),
        ("Queries.g4", read("tests/antlr/Queries.g4")),
        ("Template.g4", read("tests/antlr/Template.g4")),
        ("TemplateLexer.g4", read("tests/antlr/TemplateLexer.g4")),
    ];
    Binaries::with("recovery", &files)
});

fn messages(grammar: &str, text: &str) -> String {
    GRAMMARS.cli(&format!("match {grammar} --whole --explain"), text).stderr.replace("<stdin>:", "")
}

#[test]
fn a_message_names_the_likely_cause() {
    let missing = "a = 1 /* x */\nb = 2;";
    let hint =
        r#"2:1: expected ";" or a sign, found "b"; a ";" may be missing at line 1, column 6"#;
    assert_eq!(messages("plain", missing).trim_end(), hint);
    let moved = r#"1:6: expected ";" or a sign, found "b" on a later line"#;
    assert_eq!(messages("lexed", missing).trim_end(), moved);
    let cases = [
        ("let let = 1;", "1:5: expected <name>, found \"let\", which is reserved\n"),
        ("a = 1001;", "expected <size>, found \"1001\", which is not in <1..1000>\n"),
        ("a = 1;\n /* b\n\n", "; the comment at line 2, column 2 is still open\n"),
    ];
    for text in ["a = 10?", "let?"] {
        assert!(messages("plain", text).ends_with("found \"?\"\n"), "{}", messages("plain", text));
    }
    for (text, end) in cases {
        assert!(messages("plain", text).ends_with(end), "{}", messages("plain", text));
        let end = end.replace("line 2, ", "");
        assert!(messages("lexed", text).ends_with(&end), "{}", messages("lexed", text));
    }
}

#[test]
fn a_mismatch_is_an_error_with_its_parts() {
    let why = Matcher::new().explain(Symbol::START, "let x == 1;").unwrap().unwrap();
    assert_eq!((why.expected(), why.found()), (&["\"=\"".to_owned()][..], Some("==")));
    assert_eq!(Box::<dyn std::error::Error>::from(why).to_string(), r#"expected "=", found "==""#);
}

#[test]
fn the_tree_shows_what_was_supplied_and_left_out() {
    let ran =
        GRAMMARS.cli("parse lexed --whole --recover --format json", "let = 1;\na = 2 ? ;\nb = 3");
    assert_eq!((ran.status, ran.stderr.lines().count()), (1, 3), "{}", ran.stderr);
    let root: Value = serde_json::from_str(&ran.stdout).unwrap();
    let children = root["children"].as_array().unwrap().iter();
    let flaws = children.filter(|it| it["missing"] == true || it["symbol"] == "error");
    let flaws =
        Vec::from_iter(flaws.map(|it| format!("{} {}..{}", it["symbol"], it["start"], it["end"])));
    assert_eq!(flaws, ["\"name\" 3..3", "\"error\" 15..16", "null 24..24"]);
}

#[test]
fn a_string_that_is_not_closed_is_not_read_as_code() {
    let text = "a = \"b c d;\ne; f(g +);";
    let (tree, mismatches) = Matcher::new().recover(Symbol::START, text).unwrap();
    assert_eq!(Vec::from_iter(mismatches.iter().map(|it| it.line())), [1, 2]);
    assert_eq!(tree.left_out().next(), Some(4..11));
}

#[test]
fn a_grammar_without_a_lexer_cannot_recover() {
    let ran = GRAMMARS.cli("parse plain --recover", "a = 1;");
    assert!(ran.status == 2 && ran.stderr.contains("needs `%longest-match`"), "{ran:?}");
}

#[test]
fn any_soup_of_tokens_gets_a_tree_and_a_mismatch_only_if_it_is_wrong() {
    let words =
        Vec::from_iter("fn if else let a 1 \" ( ) { } [ ] , ; = + ? : . /* // \n é".split(' '));
    let mut random = StdRng::seed_from_u64(1);
    let mut matcher = Matcher::new();
    for _ in 0..300 {
        let count = random.random_range(0..25);
        let text = Vec::from_iter((0..count).map(|_| words[random.random_range(0..words.len())]))
            .join(" ");
        let (tree, mismatches) = matcher.recover(Symbol::START, &text).expect(&text);
        assert_eq!(
            mismatches.is_empty(),
            matcher.matches(Symbol::START, &text).unwrap(),
            "{text:?}"
        );
        assert_eq!(mismatches.is_empty(), !tree.root().is_broken(), "{text:?}");
        assert!(tree.root().descendants().all(|node| !node.is_missing() || node.text().is_empty()));
    }
    let marks = ["{{", "}}", "|", "\"", "a", " ", "#", "?"];
    let soup =
        |_| String::from_iter((0..12).map(|_| marks[random.random_range(0..marks.len())])) + "\n";
    let ran = GRAMMARS
        .cli("parse Template --recover --format lisp", String::from_iter((0..300).map(soup)));
    assert_eq!((ran.status, ran.lines().len()), (1, 300), "{}", ran.stderr);
}

#[test]
fn thousands_of_mistakes_each_get_their_line() {
    let ran = BUNDLED.cli("match script --whole --recover", "f(a, b);\nlet c = (1;\n".repeat(2000));
    assert_eq!(ran.stderr.lines().count(), 2000);
    assert!(ran.stderr.lines().last().unwrap().starts_with("<stdin>:4000:11: "));
}

/// A generated program, as its lines of tokens. Its strings could hold blanks, and are left out.
fn program(grammar: &str, seed: u64) -> Vec<Vec<String>> {
    let texts =
        GRAMMARS.cli(&format!("generate {grammar} -n 300 --max-len 200 --seed {seed} -0"), "").ok();
    let texts = texts.split('\0').filter(|text| text.len() > 40 && !text.contains(['"', '\'']));
    let tokens = Vec::from_iter(texts.take(20).flat_map(str::split_whitespace).map(str::to_owned));
    tokens.split_inclusive(|token| [";", "{"].contains(&&token[..])).map(<[_]>::to_vec).collect()
}

/// Of a hundred programs with a slip in each third, how many get just those three lines. A slip
/// leaves out a token, adds one or changes one, and is wrong by itself.
fn well_placed(grammar: &str) -> usize {
    let mut random = StdRng::seed_from_u64(2);
    let programs = [1, 2, 3].map(|seed| program(grammar, seed));
    let text = |lines: &[Vec<String>]| {
        String::from_iter(lines.iter().map(|it| it.join(" ") + "\n")) + "\0"
    };
    let mut slips = Vec::new();
    for (lines, third) in programs.iter().flat_map(|it| [0, 1, 2].map(|third| (it, third))) {
        let all = lines.concat();
        let places = lines
            .iter()
            .enumerate()
            .flat_map(|(number, line)| (0..line.len()).map(move |at| (number, at)));
        let places = Vec::from_iter(places);
        let slip = |_| {
            let (number, at) = places
                [random.random_range(all.len() * 3 * third / 9..all.len() * (3 * third + 2) / 9)];
            let mut line = lines[number].clone();
            let other = all[random.random_range(0..all.len())].clone();
            match random.random_range(0..3) {
                0 => drop(line.remove(at)),
                1 => line.insert(at, other),
                _ => line[at] = other,
            }
            (number, line)
        };
        let own = Vec::from_iter((0..70).map(slip));
        let alone = own.iter().map(|(at, line)| {
            text(&[&lines[..*at], std::slice::from_ref(line), &lines[at + 1..]].concat())
        });
        let verdicts = GRAMMARS.cli(&format!("match {grammar} -0"), String::from_iter(alone));
        slips.push(Vec::from_iter(
            own.into_iter().zip(verdicts.lines()).filter(|it| it.1 == "no").map(|it| it.0),
        ));
    }
    let is_well_placed = |&nth: &usize| {
        let mut lines = programs[nth % 3].clone();
        let own = [0, 1, 2].map(|third| &slips[nth % 3 * 3 + third][nth / 3]);
        own.iter().for_each(|(at, line)| lines[*at] = line.clone());
        let said = GRAMMARS
            .cli(&format!("match {grammar} --whole --recover"), text(&lines).trim_end_matches('\0'))
            .stderr;
        let numbers = said.lines().map(|line| line.split(':').nth(1).unwrap().parse().ok());
        numbers.eq(own.map(|slip| Some(slip.0 + 1)))
    };
    (0..100).filter(is_well_placed).count()
}

#[test]
#[ignore = "runs three hundred programs; .ci/run includes it"]
fn three_slips_get_three_messages_on_their_lines() {
    let shares = ["script", "mini", "Queries"].map(well_placed);
    println!("{shares:?}");
    assert!(shares[0] >= 85 && shares[1] >= 90 && shares[2] >= 90, "{shares:?}");
}
