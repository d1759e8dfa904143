//! Which machine a symbol gets, what `list` says of it, and what each machine can take.

use crate::support::run;
use crate::{assert_verdicts, read, BUNDLED, EXTENDED};
use bnfkiln::compiler::{Ambiguity, Compiled};

fn listed(grammar: &str, symbol: &str) -> String {
    let list = EXTENDED.cli(&format!("list {grammar}"), "").ok();
    list.lines().find_map(|line| line.strip_prefix(symbol)).unwrap().trim().to_owned()
}

#[test]
fn list_names_the_conflict_or_the_budget() {
    let conflict = listed("dangling-else", "<s>");
    assert!(conflict.starts_with("forking  (start)  at the last byte of \"if c then x e\""));
    assert!(conflict.ends_with("dangling-else.bnf:6) may go on, or end before it"), "{conflict}");
    let budget = listed("blow-up", "<s>");
    assert!(budget.starts_with("general  (start)  the budget of") && budget.ends_with("ran out"));
    assert!(BUNDLED.cli("list turtle", "").ok().contains("deterministic  (start)\n"));
    assert!(BUNDLED.cli("list --help", "").ok().contains("unambiguous"));
}

/// Its optional parts end before keywords that could also start a name.
#[test]
fn a_whole_lr_language_has_no_fork() {
    let path = "tests/grammars/listed/modular.bnf";
    let code = Compiled::new(path.as_ref(), read(path).as_bytes()).code().unwrap();
    assert!(code.contains("Machine::Deterministic"));
    assert!(!code.contains("Machine::Forking") && !code.contains("Machine::Parser"));
}

#[test]
fn readings_fork_and_come_together_at_any_depth() {
    let nest = |ifs: usize, elses: usize| "if c then ".repeat(ifs) + "x" + &" else x".repeat(elses);
    let chain = "if c then x else ".repeat(100_000) + "x";
    assert_verdicts(
        &EXTENDED,
        "dangling-else",
        &[
            &nest(100, 100),
            &nest(100, 50),
            &nest(100_000, 1),
            &chain,
            "if{}c then x{a}else x # else",
        ],
        &[&nest(100, 101), "if c then # x", "x {"],
    );
}

#[test]
fn skipped_text_stands_wherever_a_blank_may() {
    let yes =
        ["/**/let/* a */a=b--c", "let a = b /*/*/ / (/**/c) --", "let a = b - -c", "let a=b/c*d"];
    let no = ["let a/**/b = c", "le/**/t a = b", "let a = b /* c", "let a = b /**/ */"];
    assert_verdicts(&EXTENDED, "skipped", &yes, &no);
    assert_verdicts(&EXTENDED, "skipped --symbol pair", &["go/**/a--b c"], &["go--a", "goa"]);
    let ran = EXTENDED.cli("match skipped --explain", "let a /* b");
    assert_eq!(
        ran.stderr,
        "<stdin>:1:11: expected the rest of a comment, found the end of the text; \
         the comment at column 7 is still open\n"
    );
    assert_eq!(EXTENDED.cli("match skipped --symbol pair --whole", "go -- a\r\nb").ok(), "yes\n");
}

#[test]
fn a_translation_keeps_skipped_text_inside_what_it_copies_but_not_at_the_ends() {
    let input = "let /*1*/ a /*2*/ = /*3*/ b /*4*/ * c /*5*/";
    assert_eq!(EXTENDED.cli("translate skipped", input).ok(), "a=[b /*4*/ * c]\n");
}

#[cfg(target_os = "linux")]
#[test]
fn a_lack_of_memory_is_an_error_that_keeps_the_earlier_answers() {
    let brackets = "(".repeat(20_000_000);
    let forked = "if c then ".repeat(2_000_000) + "x else x";
    let jobs =
        [("nesting", &brackets), ("nesting --explain", &brackets), ("dangling-else", &forked)];
    for (job, line) in jobs {
        let ran =
            run(&mut EXTENDED.in_megabytes(55, &format!("match {job}")), format!("x\n{line}"));
        assert_eq!((ran.status, ran.stdout.as_str()), (2, "yes\n"), "{job}: {}", ran.stderr);
        assert!(ran.stderr.contains("<stdin>:2: ") && ran.stderr.contains("more memory"), "{job}");
    }
}

fn compiled(path: &str, edit: impl Fn(String) -> String) -> Compiled {
    Compiled::new(path.as_ref(), edit(read(path)).as_bytes())
}

fn ambiguous_text(compiled: &Compiled) -> Result<String, usize> {
    match compiled.ambiguity(100).unwrap() {
        Ambiguity::Found { text, .. } => Ok(text),
        Ambiguity::NoneBelow(len) => Err(len),
    }
}

#[test]
fn a_language_is_ambiguous_only_where_no_directive_decides() {
    let path = "grammars/script.bnf";
    assert_eq!(ambiguous_text(&compiled(path, |text| text)), Err(101));
    let found = ambiguous_text(&compiled(path, |text| text.replace("%nearest \"else\"", "")));
    assert_eq!(found.as_deref(), Ok("if ( 0 ) if ( 0 ) { } else { }"));
}

/// Keywords that start alike, as `do` and `div`, are conflicts with countless short texts.
#[test]
fn a_dangling_else_is_found_among_conflicts_that_lead_nowhere() {
    let pascal = compiled("tests/grammars/listed/pascal.bnf", |text| text + "%longest-match\n");
    let text = "program a ; begin if 0 then if 0 then a else a end .";
    assert_eq!(ambiguous_text(&pascal).as_deref(), Ok(text));
}

#[test]
#[ignore = "slow without optimisation; .ci/run includes it"]
fn a_search_by_characters_that_reaches_its_limit_goes_on_by_tokens() {
    let found = compiled("tests/grammars/listed/pascal.bnf", |text| text).ambiguity(100);
    assert!(matches!(found, Some(Ambiguity::Found { is_shortest: false, .. })));
}

#[test]
fn check_tells_a_conflict_once_and_list_names_what_is_worse_than_linear() {
    let pascal = compiled("tests/grammars/listed/pascal.bnf", |text| text);
    assert_eq!(Vec::from_iter(pascal.slow_symbols().iter().map(|it| it.0)), ["program", "if"]);
    assert!(listed("arithmetic", "parsing <e>").ends_with("\"1 + 1\" and then many \"+ 1\""));
    for name in ["json", "postfix", "script", "story", "turtle"] {
        assert!(!BUNDLED.cli(&format!("list {name}"), "").ok().contains("linear"), "{name}");
    }
}
