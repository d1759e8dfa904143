//! The three judges, on their samples and on the readings in `docs/judges.md`.

use crate::{read, BUNDLED};

pub const JUDGES: [&str; 3] = ["incitatus", "phrase-generator", "taunt-bot"];

/// Each sample of a judge, as input and output.
pub fn samples(judge: &str) -> [(String, String); 2] {
    ["", ".long"].map(|kind| {
        ["in", "out"].map(|side| read(&format!("tests/samples/{judge}{kind}.{side}"))).into()
    })
}

#[track_caller]
fn answer(judge: &str, input: impl AsRef<[u8]>) -> String {
    BUNDLED.judge(judge, input).ok()
}

#[test]
fn samples_are_answered_byte_for_byte() {
    for judge in JUDGES {
        for (input, output) in samples(judge) {
            assert_eq!(answer(judge, input), output, "{judge}");
        }
    }
}

#[test]
fn the_commands_do_what_the_judges_do() {
    for (judge, command) in [("incitatus", "translate"), ("phrase-generator", "expand")] {
        let [_, (input, output)] = samples(judge);
        assert_eq!(BUNDLED.cli(&format!("{command} {judge}"), input).ok(), output);
    }
}

#[test]
fn judges_take_only_help_and_version() {
    for judge in JUDGES {
        let with = |flag| {
            crate::support::run(std::process::Command::new(BUNDLED.path(judge)).arg(flag), "")
        };
        assert!(with("--help").ok().contains(&format!("Usage: {judge}")));
        assert_eq!(with("--version").ok(), format!("{judge} {}\n", env!("CARGO_PKG_VERSION")));
        assert_eq!(with("--seed").status, 2);
    }
}

#[test]
fn incitatus_ignores_case_and_spacing() {
    let input = "\tWHAT  is\tOne plus TWO  \n\nwhat is one plus two?\nwhatis one plus two\n";
    assert_eq!(answer("incitatus", input), "clop clop clop.\nNeigh!\nNeigh!\nNeigh!\n");
}

#[test]
fn incitatus_stops_at_the_word_stop() {
    for stop in ["stop", "  STOP", "stop now", "Stop!"] {
        assert_eq!(answer("incitatus", format!("hello\n{stop}\nhello\n")), "Neigh!\n", "{stop}");
    }
    assert_eq!(answer("incitatus", "stopwatch\nplease stop\n"), "Neigh!\nNeigh!\n");
}

#[test]
fn incitatus_answers_many_batches_and_stops_in_a_late_one() {
    let [_, (input, output)] = samples("incitatus");
    let questions = input.strip_suffix("stop\n").unwrap().repeat(40);
    assert_eq!(answer("incitatus", format!("{questions}stop\n{questions}")), output.repeat(40));
}

#[test]
fn phrase_requests_are_read_leniently() {
    let input = "  Sentence\t\n\n<noun>\n   \n<SENTENCE>\nempty\n";
    assert_eq!(
        answer("phrase-generator", input),
        read("tests/samples/phrase-generator.out") + "\n"
    );
}

#[test]
fn an_unknown_phrase_is_reported_and_changes_nothing() {
    let ran = BUNDLED.judge("phrase-generator", "sentence\nnuon\nnoun\nsentence\n");
    assert_eq!(ran.stdout, read("tests/samples/phrase-generator.out"));
    assert_eq!(ran.stderr, "<stdin>:2: unknown symbol \"nuon\"; the nearest is \"noun\"\n");
    assert_eq!(ran.status, 1);
}

#[test]
fn a_double_taunt_is_printed_whole_when_one_was_owed() {
    let expected = "Knight: a \nTaunter: Your mother was a hamster. \n\n\
                    Knight: b \nTaunter: Coconut! Your steed is a silly duck.\n";
    assert_eq!(answer("taunt-bot", "a\nb\n"), expected);
}

#[test]
fn taunt_bot_skips_blank_lines_and_only_echoes_wordless_ones() {
    assert_eq!(
        answer("taunt-bot", "\n  \n1 \t 2 ?\n\n...\n\t\n"),
        "Knight: 1 2 ? \n\nKnight: ...\n"
    );
}

#[test]
fn odd_bytes_are_echoed_and_do_not_hide_the_trigger() {
    let line = [b"The\xff_h\xc3\xa9oly".as_slice(), &[b'-'; 100_000], b" gr\0ail\xc3"].concat();
    let ran = BUNDLED.judge("taunt-bot", &line);
    assert_eq!(
        ran.bytes,
        [b"Knight: ", &line[..], b" \nTaunter: (A childish hand gesture).\n"].concat()
    );
}

#[test]
fn taunt_bot_counts_words_at_every_line_length() {
    for len in 1..200 {
        let line: String = " ab 1  -c- 22 d".chars().cycle().skip(len % 7).take(len).collect();
        let tokens: Vec<&str> = line.split_whitespace().collect();
        let words = tokens.iter().filter(|token| token.contains(char::is_alphabetic)).count();
        let output = answer("taunt-bot", &line);
        let echo =
            if tokens.is_empty() { String::new() } else { format!("Knight: {}", tokens.join(" ")) };
        assert_eq!(output.lines().next().unwrap_or_default().trim_end(), echo);
        // From a fresh start the lines hold one taunt, two, one, and so on round.
        let paid = |lines: usize| [1, 2, 1].iter().cycle().take(lines).sum::<usize>();
        let lines = (0..).find(|&lines| paid(lines) >= words.div_ceil(3)).unwrap();
        assert_eq!(output.matches("Taunter:").count(), lines, "{line:?}");
    }
}

#[test]
fn a_no_break_space_joins_words() {
    assert_eq!(
        answer("taunt-bot", "a\u{a0}b\u{a0}c\u{a0}d"),
        "Knight: a\u{a0}b\u{a0}c\u{a0}d \nTaunter: Your mother was a hamster.\n"
    );
}
