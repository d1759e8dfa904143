//! Input as people really save it, and output that cannot be written.

use crate::judges::{samples, JUDGES};
use crate::support::fresh_folder;
use crate::{BUNDLED, EXTENDED};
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
        let variants: [(Vec<u8>, &str); 5] = [
            (utf16(&marked, u16::to_le_bytes), "UTF-16"),
            (utf16(&marked, u16::to_be_bytes), "UTF-16"),
            (utf16(&input, u16::to_le_bytes), "UTF-16"),
            (utf16(&input, u16::to_be_bytes), "UTF-16"),
            (input.replace('\n', "\r").into(), "bare CR"),
        ];
        for (variant, cause) in variants {
            let ran = BUNDLED.judge(judge, variant);
            assert_eq!((ran.status, ran.stdout.as_str()), (2, ""));
            assert!(ran.stderr.contains(cause), "{}", ran.stderr);
        }
    }
}

/// A file is known to end there. A pipe is not, so its line is answered before the error.
#[test]
fn bare_crs_before_one_last_line_feed_are_named() {
    let input = "one\rtwo\r\n";
    let file = fresh_folder("bare-cr").join("input");
    std::fs::write(&file, input).unwrap();
    let from_file = Command::new(BUNDLED.path("bnfkiln"))
        .args(["translate", "incitatus"])
        .arg(&file)
        .output()
        .unwrap();
    assert_eq!((from_file.status.code(), &from_file.stdout[..]), (Some(2), &b""[..]));
    let piped = BUNDLED.judge("incitatus", input);
    assert_eq!((piped.status, piped.stdout.as_str()), (2, "Neigh!\n"));
    assert!(
        piped.stderr.contains("bare CR")
            && String::from_utf8(from_file.stderr).unwrap().contains("bare CR")
    );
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
        ("incitatus", "what\ris one and one\n", "clop clop.\n"),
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
        child.stdin.as_mut().unwrap().write_all(b"\n").unwrap();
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

#[test]
#[cfg(target_os = "linux")]
fn help_that_cannot_be_written_is_an_error() {
    for (program, flag) in
        [("bnfkiln", "--help"), ("bnfkiln", "--version"), ("incitatus", "--help")]
    {
        let full = std::fs::File::create("/dev/full").unwrap();
        let output = Command::new(BUNDLED.path(program)).arg(flag).stdout(full).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{program} {flag}");
    }
}

/// Feeds `line` to `command` until it stops reading, which must be within some megabytes.
fn run_on_endless(command: &mut Command, line: &str, closes_stderr: bool) -> std::process::Output {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stderr.take_if(|_| closes_stderr));
    let mut stdin = child.stdin.take().unwrap();
    let block = line.repeat(1000);
    assert!((0..2000).any(|_| stdin.write_all(block.as_bytes()).is_err()), "{command:?} reads on");
    child.wait_with_output().unwrap()
}

#[test]
fn a_closed_standard_error_is_a_closed_pipe() {
    let output = run_on_endless(
        Command::new(BUNDLED.path("bnfkiln")).args(["translate", "postfix"]),
        "+\n",
        true,
    );
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn an_endless_text_is_rejected_once_it_cannot_match() {
    let cases = [
        ("match json", "no\n"),
        ("match hi", "no\n"),
        ("match cubic", "no\n"),
        ("match json --explain", "no\n"),
        ("translate json", ""),
        ("translate incitatus", "Neigh!\n"),
    ];
    for (arguments, answer) in cases {
        let output = run_on_endless(EXTENDED.command(arguments).arg("--whole"), "y\n", false);
        assert_eq!(output.stdout, answer.as_bytes(), "{arguments}");
    }
}
