//! Exported files build with rustc alone and behave like the binaries.

use crate::judges::{samples, JUDGES};
use crate::support::{fresh_folder, run, Binaries};
use crate::{BUNDLED, EXTENDED};
use std::process::Command;

/// `BNFKILN_OLD_RUSTC` can name an older compiler to try.
#[track_caller]
pub fn exported(binaries: &Binaries, arguments: &str) -> Command {
    let source = binaries.cli(&format!("export {arguments}"), "").ok();
    assert!(source.len() <= 512_000);
    let folder = fresh_folder(&format!("export/{}", arguments.replace(' ', "")));
    std::fs::write(folder.join("main.rs"), source).unwrap();
    let mut rustc = Command::new(std::env::var_os("BNFKILN_OLD_RUSTC").unwrap_or("rustc".into()));
    run(rustc.args(["--edition", "2021", "-O", "main.rs"]).current_dir(&folder), "").ok();
    Command::new(folder.join("main"))
}

#[test]
fn exported_judges_answer_like_the_binaries() {
    for judge in JUDGES {
        let mut program = exported(&BUNDLED, judge);
        let [_, (long, _)] = samples(judge);
        for input in [long.as_bytes(), b"\xef\xbb\xbfnuon\r\nthe holy \xff grail", b"\xff\xfe"] {
            let (ours, theirs) = (BUNDLED.judge(judge, input), run(&mut program, input));
            assert_eq!(
                (ours.status, ours.bytes, ours.stderr),
                (theirs.status, theirs.bytes, theirs.stderr)
            );
        }
    }
}

#[test]
fn any_grammar_exports_as_a_command() {
    assert_eq!(run(&mut exported(&BUNDLED, "postfix --as translate"), "1+2*3").ok(), "1 2 3 * +\n");
    assert_eq!(
        run(&mut exported(&BUNDLED, "json --as match --symbol number"), "1e3\n[]").stdout,
        "yes\nno\n"
    );
}

#[test]
fn a_large_grammar_is_compacted_and_a_larger_one_refused() {
    assert_eq!(
        run(&mut exported(&EXTENDED, "short-chain --as match"), "( b a3 )\n( b a2 )").stdout,
        "yes\nno\n"
    );
    assert!(!EXTENDED.cli("export short-chain --as match", "").ok().contains("\n "));
    let ran = EXTENDED.cli("export words --as match", "");
    assert!(ran.status == 2 && ran.stderr.contains("the limit is 512 KB"), "{}", ran.stderr);
}

#[test]
fn a_grammar_without_a_judge_needs_a_command() {
    let ran = BUNDLED.cli("export json", "");
    assert!(ran.status == 2 && ran.stderr.contains("--as match"));
}
