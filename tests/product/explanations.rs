//! What `--explain` says, of short texts and of long ones.

use crate::support::Binaries;
use crate::{BUNDLED, EXTENDED};
use bnfkiln::grammars::{json, postfix};

/// What is said of `text`, from its line number on.
#[track_caller]
fn said(binaries: &Binaries, grammar: &str, text: impl AsRef<[u8]>) -> String {
    let ran = binaries.cli(&format!("match {grammar} --whole --explain"), text);
    assert_eq!((ran.status, ran.stdout.as_str(), ran.stderr.lines().count()), (1, "no\n", 1));
    ran.stderr.trim_end().strip_prefix("<stdin>:").unwrap().to_owned()
}

#[track_caller]
fn assert_said(binaries: &Binaries, grammar: &str, cases: &[(&str, &str)]) {
    for (text, message) in cases {
        assert_eq!(said(binaries, grammar, text), *message, "{text}");
    }
}

#[test]
fn an_open_string_names_its_quote_and_its_rule() {
    assert_eq!(
        said(&BUNDLED, "json", "\"abc"),
        r#"1:5: expected '"', "\\" or more of <string>, found the end of the text; the '"' of <string> at column 1 is still open"#
    );
}

#[test]
fn a_word_that_goes_wrong_is_quoted_whole_and_placed_where_it_does() {
    let cases = [
        ("if c then x els x", r#"1:16: expected "else" or the end of the text, found "els""#),
        ("if c then x elsex", r#"1:17: expected "else" or the end of the text, found "elsex""#),
        ("if c than x", r#"1:8: expected "then", found "than""#),
    ];
    assert_said(&EXTENDED, "if-else", &cases);
    let cases = [
        ("let to = 1;", r#"1:5: expected <name>, found "to", which is reserved"#),
        ("PEN Dow;", r#"1:8: expected "down" or "up", found "Dow""#),
        // The name could have become `forward`, or any longer name.
        ("forw!", r#"1:5: expected "(", found "!""#),
    ];
    assert_said(&BUNDLED, "turtle", &cases);
    let why = postfix::Matcher::new().explain(postfix::Symbol::START, "1 + 12x").unwrap().unwrap();
    assert_eq!((why.offset(), why.span()), (6, 4..7));
}

#[test]
fn latin_1_is_called_not_utf8() {
    assert_eq!(
        said(&BUNDLED, "json", b"\"caf\xe9\""),
        "1:5: the text is not UTF-8: found the byte 0xE9"
    );
}

#[test]
fn symbols_are_named_and_few_words_are_listed() {
    let cases = [
        ("1 + * 2", r#"1:5: expected <number>, <variable> or "(", found "*""#),
        ("1 2", r#"1:3: expected "*", "+", "-", "/", "^" or the end of the text, found "2""#),
    ];
    assert_said(&BUNDLED, "postfix", &cases);
    let cases = [
        ("-x", r#"1:2: expected a digit, found "x"; the <number> at column 1 is not finished"#),
        (
            "[,",
            r#"1:2: expected <number>, <string>, "[", "]", "false", "null", "true" or "{", found ","; the "[" at column 1 is still open"#,
        ),
    ];
    assert_said(&BUNDLED, "json", &cases);
    assert_said(
        &BUNDLED,
        "json --symbol number",
        &[("x", r#"1:1: expected a digit or "-", found "x""#)],
    );
}

#[test]
fn the_innermost_open_bracket_is_told_where_it_may_be_the_trouble() {
    let cases = [
        (
            "[[1],\n [\"[(\", 2\n",
            r#"3:1: expected "," or "]", found the end of the text; the "[" at line 2, column 2 is still open"#,
        ),
        ("[{]", r#"1:3: expected <string> or "}", found "]"; the "{" at column 2 is still open"#),
        ("{\"a\" 1}", r#"1:6: expected ":", found "1""#),
    ];
    assert_said(&BUNDLED, "json", &cases);
}

#[test]
fn a_quote_that_is_only_data_is_not_open() {
    assert_eq!(said(&EXTENDED, "row", "\"a"), r#"1:3: expected ",", found the end of the text"#);
}

#[test]
fn countless_words_are_told_by_their_first_letters() {
    assert_eq!(said(&EXTENDED, "blow-up", "a!"), r#"1:2: expected "a" or "b", found "!""#);
}

/// Each case has a start, an item to repeat and an end. However much of the middle is cut out,
/// the message must be that of a short text, but for its line.
#[test]
fn a_long_text_is_explained_like_a_short_one_on_every_kind_of_table() {
    let cases = [
        ("json", "[", "{\"a]\": [1.5, \"é[\"]},\n", "{\"b\": [tru]}]"),
        ("json", "{\"a\": [[0], ", "[1, 2], \n", "3}"),
        ("turtle", "to f() ", "repeat 2 say \"(\"; /* ( */ end\n", "turn (1 + 2;"),
        ("dangling-else", "", "if c then x else\n", "if c then x els"),
        ("dangling-else", "if c then if c then x else ", "{ é }\n", "x x"),
        ("records", "", "(2026,\"\n\",only) ", "(on,202)"),
    ];
    for (grammar, start, item, end) in cases {
        let short = said(&EXTENDED, grammar, [start, item, end].concat());
        for count in [100, 1_000, 20_011] {
            let long = said(&EXTENDED, grammar, [start, &item.repeat(count), end].concat());
            assert_eq!(long, format!("{}{}", count + 1, short.strip_prefix('2').unwrap()));
        }
    }
}

/// A table cannot tell the second list from the first.
#[test]
fn a_far_opener_is_not_taken_for_its_twin() {
    let remark = |text: String| {
        let why = json::Matcher::new().explain(json::Symbol::START, text).unwrap().unwrap();
        why.to_string().split_once("; ").unwrap().1.to_owned()
    };
    let numbers = "1,".repeat(50_000);
    let letters = "a\\\"".repeat(50_000);
    assert_eq!(
        remark(format!("[[{numbers}1],[{numbers}1")),
        r#"the "[" at column 100006 is still open"#
    );
    assert_eq!(
        remark(format!("[\"{letters}\",\"{letters}")),
        r#"the '"' of <string> at column 150005 is still open"#
    );
    // Here counting finds the bracket in the string.
    assert_eq!(remark(format!("[[{numbers}\"[\",{numbers}1")), r#"an earlier "[" is still open"#);
}

#[cfg(target_os = "linux")]
#[test]
fn a_late_mistake_needs_little_more_memory_than_the_text() {
    let texts = [
        ("json", format!("[{}]", "{\"a\": [1]},".repeat(500_000))),
        ("dangling-else", format!("if c then if c then x else {} x x", "{ } ".repeat(1_000_000))),
    ];
    for (grammar, text) in texts {
        let mut command = EXTENDED.in_megabytes(20, &format!("match {grammar} --whole --explain"));
        let ran = crate::support::run(&mut command, text);
        assert_eq!(ran.status, 1, "{}", ran.stderr);
    }
}
