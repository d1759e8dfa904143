//! Translation of large texts, and what happens when memory runs out.

use crate::{BUNDLED, EXTENDED};

#[test]
fn a_line_of_two_megabytes_is_translated() {
    let line = vec!["(12 + x) * 3"; 130_000].join(" + ");
    let expected = "12 x + 3 *".to_owned() + &" 12 x + 3 * +".repeat(129_999) + "\n";
    assert!(BUNDLED.cli("translate postfix", line).ok() == expected);
}

#[test]
fn two_megabytes_of_json_are_minified() {
    let record = serde_json::json!({"a b": [1.5, null, {}, []], "note": " \"café\"\n", "n": -3});
    let records = serde_json::Value::Array(vec![record; 20_000]);
    let minified = EXTENDED.cli("translate minify --whole", format!("{records:#}\n")).ok();
    assert!(minified == format!("{records}\n"));
}

#[test]
fn two_megabytes_of_text_are_escaped() {
    let text = "a < b && é\r\n".repeat(160_000);
    let expected = text.replace('&', "&amp;").replace('<', "&lt;") + "\n";
    assert!(EXTENDED.cli("translate escape --whole", text).ok() == expected);
}

#[test]
fn outputs_longer_than_a_block_keep_their_order_and_their_gaps() {
    let word = "abcdefghijklmnopqrstuvwxyz".repeat(200);
    for word in [&word[..1], &word[..16], &word[..17], &word] {
        let translation = EXTENDED.cli("translate long-outputs", format!("{word}=x")).ok();
        assert_eq!(translation, format!("the value of the name {word} is now exactly «x»{word}\n"));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_lack_of_memory_ends_parse_and_translate_with_status_2() {
    let line = "(".repeat(6_000_000) + "x" + &")".repeat(6_000_000);
    for job in [
        "translate postfix",
        "translate postfix --whole",
        "parse postfix",
        "parse postfix --whole --format counts",
    ] {
        let ran = crate::support::run(&mut BUNDLED.in_megabytes(70, job), &line);
        assert_eq!((ran.status, ran.stdout.len()), (2, 0), "{job}: {}", ran.stderr);
        assert!(
            ran.stderr.starts_with("bnfkiln: <stdin>") && ran.stderr.contains("more memory"),
            "{job}: {}",
            ran.stderr
        );
    }
}
