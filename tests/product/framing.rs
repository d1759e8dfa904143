//! A count line, a header, a footer and a prefix around the answers.

use crate::support::{fresh_folder, run};
use crate::EXTENDED;

/// Wants the same from a table of answers and from derivations.
#[track_caller]
fn assert_framed(grammar: &str, input: &str, expected: (i32, &str, &str)) {
    for symbol in ["digit", "list"] {
        let ran = EXTENDED.cli(&format!("translate {grammar} --symbol {symbol}"), input);
        assert_eq!((ran.status, ran.stdout.as_str(), ran.stderr.as_str()), expected, "{symbol}");
    }
}

#[test]
fn the_count_ends_the_input() {
    for input in ["2\none\ntwo", "\u{feff} 2\t\r\none\r\ntwo\r\n", "02\none\ntwo\nthree\n"] {
        assert_framed("framed", input, (0, "Begin\nCase #1 (1): 1\nCase #2 (2): 2\nEnd\n", ""));
    }
}

#[test]
fn header_and_footer_stand_around_no_cases_and_before_a_stop() {
    assert_framed("framed", "0\none\n", (0, "Begin\nEnd\n", ""));
    assert_framed("framed", "5\none\nhalt\ntwo", (0, "Begin\nCase #1 (1): 1\nEnd\n", ""));
    assert_framed("prefixed", "", (0, "\n", ""));
}

#[test]
fn a_missing_count_or_case_is_an_error_after_the_answers_so_far() {
    let wanted = "expected the number of cases on the first line";
    for first in ["one", "", "-1", "2 3", "1.0", "99999999999999999999"] {
        let complaint = format!("bnfkiln: <stdin>:1: {wanted}, found {first:?}\n");
        assert_framed("framed", &format!("{first}\none\n"), (2, "Begin\n", &complaint));
    }
    assert_framed(
        "framed",
        "",
        (2, "Begin\n", &format!("bnfkiln: <stdin>: {wanted}, but the input is empty\n")),
    );
    let complaint = "bnfkiln: <stdin>: the first line counts 3 cases, but the input ends after 1\n";
    assert_framed("framed", "3\none\n", (2, "Begin\nCase #1 (1): 1\n", complaint));
}

#[test]
fn a_rejected_case_keeps_its_number_and_its_line() {
    let complaint = "<stdin>:2:1: expected \"one\" or \"two\", found \"six\"\n";
    assert_framed("framed", "2\nsix\none", (1, "Begin\nCase #2 (2): 1\nEnd\n", complaint));
}

#[test]
fn otherwise_gets_the_prefix_too_over_many_batches() {
    let answers: String =
        (1..=40_000).map(|n| format!("{n}{{m}} {}\n", ["?", "1"][n % 2])).collect();
    assert_framed("prefixed", &"one\n\n".repeat(20_000), (0, &(answers + "\n"), ""));
}

#[test]
fn each_file_is_framed_on_its_own_and_other_commands_are_not() {
    let file = fresh_folder("framed").join("cases");
    std::fs::write(&file, "1\ntwo\n").unwrap();
    let ran = run(EXTENDED.command("translate framed").args([&file, &file]), "");
    assert_eq!(ran.ok(), "Begin\nCase #1 (1): 2\nEnd\n".repeat(2));
    assert_eq!(EXTENDED.cli("translate framed --whole", "one").ok(), "1\n");
    assert_eq!(EXTENDED.cli("match framed", "one").ok(), "yes\n");
}
