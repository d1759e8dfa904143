//! The library's `Matcher`, on the bundled grammars.

use bnfkiln::grammars::{incitatus, json, postfix};
use bnfkiln::{Matcher, Symbol};

/// More bytes than `match_lines` takes in one batch.
const PAST_A_BATCH: usize = 70_000;

#[track_caller]
fn assert_matches<S: Symbol>(symbol: S, yes: &[&str], no: &[&str]) {
    for (texts, expected) in [(yes, true), (no, false)] {
        for text in texts {
            assert_eq!(Matcher::new().matches(symbol, text), Ok(expected), "{text:?}");
            let mismatch = Matcher::new().explain(symbol, text).unwrap();
            assert_eq!(mismatch.is_none(), expected, "{text:?}");
        }
    }
}

#[test]
fn a_text_matches_only_as_a_whole() {
    assert_matches(
        incitatus::Symbol::START,
        &["what is one plus two", " WHAT\tare Nine\nand nine "],
        &["", "what is one plus", "what is one plus two!", "whatis one plus two"],
    );
    assert_matches(postfix::Symbol::START, &["1+2", " ( x ^ 2 ) "], &["1 2", "(1", "1)", "01"]);
    assert_matches(json::Symbol::START, &["[]", "{\"é\":\r\n[1e3]}\n"], &["[1,]", "[]]", "[}"]);
    assert_matches(json::Symbol::Number, &["-0.5"], &[" 1", "1\n", "[]"]);
}

#[test]
fn bytes_that_are_not_utf8_are_a_no_and_not_an_error() {
    let mut matcher = json::Matcher::new();
    assert_eq!(matcher.matches(json::Symbol::START, b"\"\xc3\xa9\""), Ok(true));
    for text in [&b"\"\xe9\""[..], b"\"\xc3\"", b"\"\xc0\xaf\"", b"\"\xed\xa0\x80\""] {
        assert_eq!(matcher.matches(json::Symbol::START, text), Ok(false), "{text:x?}");
    }
}

/// Checks `match_lines` against `matches`, with each line end, and with and without the last.
#[track_caller]
fn assert_lines_agree<S: Symbol>(symbol: S, lines: &[&str]) {
    let mut matcher = Matcher::new();
    let expected = Vec::from_iter(lines.iter().map(|line| matcher.matches(symbol, line).unwrap()));
    assert!(expected.contains(&true) && expected.contains(&false));
    for (between, last) in [("\n", "\n"), ("\n", ""), ("\r\n", "\r\n"), ("\r\n", "")] {
        let mut verdicts = Vec::new();
        matcher.match_lines(symbol, lines.join(between) + last, &mut verdicts).unwrap();
        let first_wrong =
            verdicts.iter().zip(&expected).position(|(found, wanted)| found != wanted);
        assert_eq!((verdicts.len(), first_wrong), (lines.len(), None), "{between:?}, {last:?}");
    }
}

#[test]
fn match_lines_agrees_with_matches_on_few_lines_and_on_many() {
    // A number has a DFA and an array has not. Neither `1\r2` nor `[\r]` is two lines.
    let lines = ["1", "", "[[1], 2]", "01", "[[", "]]", "1\r2", "[\r]", "é", "-2.5e10", "[]", "7"];
    for copies in [1, 3 * PAST_A_BATCH / lines.concat().len()] {
        assert_lines_agree(json::Symbol::Number, &lines.repeat(copies));
        assert_lines_agree(json::Symbol::Array, &lines.repeat(copies));
    }
}

#[test]
fn match_lines_agrees_with_matches_on_very_long_lines() {
    // The middle lengths put the line end on either side of 64 KiB, and across it.
    for len in [5_000, 65_534, 65_535, 65_536, 3 * PAST_A_BATCH] {
        let good = "1".repeat(len);
        let bad = "1".repeat(len - 1) + "x";
        for symbol in [json::Symbol::Number, json::Symbol::START] {
            assert_lines_agree(symbol, &[&good, "x", "2", &bad, "3", &good]);
        }
    }
}

#[test]
fn match_lines_appends_a_verdict_for_each_line_and_none_for_no_text() {
    let cases: [(&str, &[bool]); 4] =
        [("", &[]), ("\n", &[false]), ("1", &[true]), ("1\r\n\n2\n", &[true, false, true])];
    for (text, expected) in cases {
        let mut verdicts = vec![true];
        Matcher::new().match_lines(json::Symbol::Number, text, &mut verdicts).unwrap();
        assert_eq!(verdicts, [&[true], expected].concat(), "{text:?}");
    }
}

#[test]
fn a_mismatch_has_an_offset_in_bytes_and_a_column_in_characters() {
    let cases: [(&[u8], _, &str); 7] = [
        (b"", (0, 1, 1), "the end of the text"),
        (b"[1, 2", (5, 1, 6), "the end of the text"),
        (b"[1] nul", (4, 1, 5), "\"nul\""),
        ("[\"é🦀\" x]".as_bytes(), (10, 1, 7), "\"x\""),
        ("[\"é\",\r\n\n \"é\" é]".as_bytes(), (15, 3, 6), "\"é\""),
        (b"\"a\nb\"", (2, 1, 3), "\"\\n\""),
        (b"\"a\xe2\x82\"", (2, 1, 3), "the byte 0xE2"),
    ];
    for (text, place, found) in cases {
        let why = Matcher::new().explain(json::Symbol::START, text).unwrap().unwrap();
        assert_eq!((why.offset(), why.line(), why.column()), place, "{why}");
        assert!(
            why.to_string().split("; ").next().unwrap().ends_with(&format!(" found {found}")),
            "{why}"
        );
    }
}

#[track_caller]
fn assert_translates<S: Symbol>(symbol: S, text: &str, translation: &str, rejected: &str) {
    let mut matcher = Matcher::new();
    let mut out = b"> ".to_vec();
    assert_eq!(matcher.translate(symbol, text, &mut out), Ok(true));
    assert_eq!(String::from_utf8_lossy(&out), format!("> {translation}"));
    assert_eq!(matcher.translate(symbol, rejected, &mut out), Ok(false));
    assert_eq!(String::from_utf8_lossy(&out), format!("> {translation}"));
    assert_eq!(matcher.translate(symbol, text, &mut out), Ok(true));
    assert_eq!(String::from_utf8_lossy(&out), format!("> {translation}{translation}"));
}

#[test]
fn translate_appends_on_a_yes_and_leaves_the_output_alone_on_a_no() {
    assert_translates(postfix::Symbol::START, "1-2 - x^3^4", "1 2 - x 3 4 ^ ^ -", "1 + 2 +");
    assert_translates(incitatus::Symbol::Number, " Two ", "clop clop", "ten");
    assert_translates(json::Symbol::START, " [1,  2] ", " [1,  2] ", "[1,  2");
}

#[test]
fn translate_knows_nothing_of_otherwise_and_stop() {
    for rejected in ["hello", "stop"] {
        assert_translates(incitatus::Symbol::START, "what is one and one", "clop clop.", rejected);
    }
    assert_translates(incitatus::Symbol::Stop, "stop it", "stop it", "stopwatch");
}

#[test]
fn a_matcher_remembers_nothing_of_earlier_symbols_texts_or_rejections() {
    use postfix::Symbol::{Atom, Number, Sum};
    // Some texts are rejected with brackets open, which others would close.
    let calls = [
        (Sum, "((1 + ", None),
        (Sum, "2))", None),
        (Sum, "(1 + 2) * 3", Some("1 2 + 3 *")),
        (Atom, "(1 + 2) * 3", None),
        (Atom, "((x ?", None),
        (Atom, "(x / 4)", Some("x 4 /")),
        (Number, "x", None),
        (Number, "42", Some("42")),
    ];
    let mut matcher = postfix::Matcher::new();
    for earlier in calls {
        for later in calls {
            for (symbol, text, translation) in [earlier, later] {
                let is_match = translation.is_some();
                let mut out = Vec::new();
                assert_eq!(matcher.matches(symbol, text), Ok(is_match), "{text}");
                assert_eq!(matcher.explain(symbol, text), Matcher::new().explain(symbol, text));
                assert_eq!(matcher.translate(symbol, text, &mut out), Ok(is_match), "{text}");
                assert_eq!(String::from_utf8_lossy(&out), translation.unwrap_or_default());
            }
        }
    }
}
