//! Input as people really save it, and output that cannot be written.

use crate::judges::{samples, JUDGES};
use crate::BUNDLED;
use std::io::{Read, Write};
use std::process::{Command, Stdio};

#[test]
fn crlf_a_byte_order_mark_and_no_final_newline_change_nothing() {
    for judge in JUDGES {
        let [_, (input, output)] = samples(judge);
        let crlf = input.replace('\n', "\r\n");
        let cut = |text: &str| text.strip_suffix('\n').unwrap().to_owned();
        for variant in
            [format!("\u{feff}{input}"), cut(&input), cut(&crlf), format!("\u{feff}{crlf}"), crlf]
        {
            assert_eq!(BUNDLED.judge(judge, variant).ok(), output, "{judge}");
        }
    }
}

#[test]
fn empty_input_gives_empty_output() {
    for judge in JUDGES {
        assert_eq!(BUNDLED.judge(judge, "").ok(), "");
        assert_eq!(BUNDLED.judge(judge, "\u{feff}").ok(), "");
    }
}

#[test]
fn utf16_and_bare_cr_are_named() {
    for judge in JUDGES {
        let [(input, _), _] = samples(judge);
        let utf16 =
            |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
        let marked = format!("\u{feff}{input}");
        let variants: [(Vec<u8>, &str); 6] = [
            (utf16(&marked, u16::to_le_bytes), "UTF-16"),
            (utf16(&marked, u16::to_be_bytes), "UTF-16"),
            (utf16(&input, u16::to_le_bytes), "UTF-16"),
            (utf16(&input, u16::to_be_bytes), "UTF-16"),
            (input.replace('\n', "\r").into(), "bare CR"),
            ((input.replace('\n', "\r") + "\n").into(), "bare CR"),
        ];
        for (variant, cause) in variants {
            let ran = BUNDLED.judge(judge, variant);
            assert_eq!((ran.status, ran.stdout.as_str()), (2, ""));
            assert!(ran.stderr.contains(cause), "{}", ran.stderr);
        }
    }
}

#[test]
fn a_line_past_the_limit_is_refused_after_the_answers_before_it() {
    let ran = BUNDLED.judge("incitatus", format!("hello\n{}\n", "x".repeat((64 << 20) + 1)));
    assert_eq!((ran.status, ran.stdout.as_str()), (2, "Neigh!\n"));
    assert_eq!(ran.stderr, "incitatus: <stdin>:2: the line is longer than the limit of 64 MiB\n");
}

#[test]
fn each_line_is_answered_before_the_next_is_read() {
    let dialogues = [
        ("incitatus", "what is one and one\n", "clop clop.\n"),
        ("phrase-generator", "noun\n", "dog\n"),
        ("taunt-bot", "hi\n", "Knight: hi \nTaunter: Your mother was a hamster."),
    ];
    for (judge, question, expected) in dialogues {
        let mut child = Command::new(BUNDLED.path(judge))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdin.as_mut().unwrap().write_all(question.as_bytes()).unwrap();
        let mut answer = vec![0; expected.len()];
        child.stdout.as_mut().unwrap().read_exact(&mut answer).unwrap();
        assert_eq!(answer, expected.as_bytes());
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let mut command = Command::new(BUNDLED.path("bnfkiln"));
    command
        .args(["generate", "story", "-n", "1000000000000"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_one_error() {
    for judge in JUDGES {
        let input =
            std::fs::File::open(format!("{}/tests/samples/{judge}.in", crate::support::ROOT))
                .unwrap();
        let full = std::fs::File::create("/dev/full").unwrap();
        let output = Command::new(BUNDLED.path(judge)).stdin(input).stdout(full).output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert_eq!(
            stderr,
            format!("{judge}: cannot write the output: No space left on device (os error 28)\n")
        );
    }
}
