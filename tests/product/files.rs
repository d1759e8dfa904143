//! Grammar files that are not compiled in, their cache, and `check`.

use crate::support::{cache, fresh_folder, run, Ran, ROOT};
use crate::BUNDLED;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A folder with some files, and a cache of its own.
struct Desk(PathBuf);

impl Desk {
    fn with(label: &str, files: &[(&str, &str)]) -> Desk {
        let desk = Desk(fresh_folder(&format!("desks/{label}")));
        files.iter().for_each(|(name, text)| desk.write(name, text));
        desk
    }

    /// Setting up takes long, so its result is copied from the cache that the tests share.
    fn set_up(self) -> Desk {
        run(BUNDLED.command("generate grammars/story.bnf").current_dir(ROOT), "").ok();
        for library in ["library", "jobs"].iter().flat_map(|kind| entries(&cache(), kind)) {
            let copy = self.0.join("cache/bnfkiln/builds").join(library.file_name().unwrap());
            fs::create_dir_all(&copy).unwrap();
            for file in library.read_dir().unwrap().map(Result::unwrap) {
                fs::copy(file.path(), copy.join(file.file_name())).unwrap();
            }
        }
        self
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.join(name), text).unwrap();
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = BUNDLED.command(arguments);
        command.current_dir(&self.0).env("BNFKILN_CACHE", self.0.join("cache"));
        command
    }

    fn cli(&self, arguments: &str, input: &str) -> Ran {
        run(&mut self.command(arguments), input)
    }

    fn without_rustc(&self, arguments: &str) -> Ran {
        run(self.command(arguments).env("RUSTC", "no-such-rustc"), "")
    }

    fn entries(&self, kind: &str) -> Vec<PathBuf> {
        entries(&self.0.join("cache"), kind)
    }
}

fn entries(cache: &Path, kind: &str) -> Vec<PathBuf> {
    let all = cache.join("bnfkiln/builds").read_dir().unwrap().map(Result::unwrap);
    all.filter(|entry| entry.file_name().to_string_lossy().starts_with(kind))
        .map(|entry| entry.path())
        .collect()
}

#[test]
fn every_command_answers_for_a_file_as_for_the_grammar_compiled_in() {
    let commands = [
        "list postfix",
        "generate postfix -n 20 --seed 7 --max-len 30 -0",
        "generate postfix --all --max-len 1 --symbol Atom",
        "generate postfix --all",
        "generate postfix --cover",
        "generate postfix --invalid -n 5 --seed 1",
        "expand postfix --seed 2",
        "match postfix --explain - missing.txt",
        "match postfix --whole --symbol sun",
        "translate postfix",
        "translate postfix --whole",
        "parse postfix --format json",
        "parse postfix --format counts",
        "code postfix",
        "code postfix --tables",
        "diagram postfix",
        "export postfix --as match --symbol atom",
        "export postfix --as match --symbol sun",
        "export postfix",
    ];
    for command in commands {
        let answer = |command: &str| {
            let Ran { status, bytes, stderr, .. } =
                run(BUNDLED.command(command).current_dir(ROOT), "(1 + 2) * x\natom\n");
            (status, bytes, stderr)
        };
        assert!(
            answer(command) == answer(&command.replace("postfix", "grammars/postfix.bnf")),
            "{command}"
        );
    }
    let path = run(BUNDLED.command("code grammars/postfix.bnf --path").current_dir(ROOT), "").ok();
    assert!(fs::read_to_string(path.trim_end()).unwrap() == BUNDLED.cli("code postfix", "").ok());
}

#[test]
fn an_edit_counts_at_once_also_in_an_included_file_and_warnings_are_always_shown() {
    let desk = Desk::with(
        "edits",
        &[
            ("it's \"odd\".bnf", "%include \"b.abnf\""),
            ("b.abnf", "s = \"one\""),
            ("json", "<s> ::= a"),
        ],
    )
    .set_up();
    let generate = || run(desk.command("generate").arg("it's \"odd\".bnf"), "");
    assert_eq!(generate().ok(), "one\n");
    desk.write("b.abnf", "s =/ \"two\"");
    let (first, second) = (generate(), generate());
    assert!(
        first.stderr.starts_with("warning[nothing-to-add-to]") && first.stderr == second.stderr
    );
    assert_eq!([first.stdout, second.stdout], ["two\n"; 2]);
    assert_eq!(desk.entries("program").len(), 2);
    assert_eq!(desk.cli("match json", "[]").ok(), "yes\n", "a compiled-in name goes before a file");
}

#[test]
fn runs_at_once_and_after_a_kill_or_damage_give_the_right_answer() {
    let desk = Desk::with("trouble", &[("a.bnf", "<s> ::= a | b")]).set_up();
    let answer = || assert_eq!(desk.cli("generate a.bnf --all", "").ok(), "a\nb\n");
    let mut killed =
        desk.command("generate a.bnf").stdout(std::process::Stdio::null()).spawn().unwrap();
    while desk.entries("code").is_empty()
        || desk.entries("unfinished").len() + desk.entries("program").len() == 0
    {
        assert!(killed.try_wait().unwrap().is_none_or(|status| status.success()));
    }
    killed.kill().and_then(|()| killed.wait()).unwrap();
    std::thread::scope(|scope| (0..3).for_each(|_| drop(scope.spawn(answer))));
    assert_eq!(desk.entries("program").len(), 1);

    for file in [desk.entries("program")[0].join("grammar"), desk.entries("code")[0].join("a.rs")] {
        let file = file
            .with_extension(file.extension().unwrap_or(std::env::consts::EXE_EXTENSION.as_ref()));
        let mut bytes = fs::read(&file).unwrap();
        let middle = bytes.len() / 2;
        bytes[middle..].fill(0);
        fs::write(file, bytes).unwrap();
    }
    answer();
}

#[test]
#[cfg(unix)]
fn a_set_up_that_is_killed_keeps_what_it_had_finished() {
    use std::os::unix::fs::PermissionsExt;
    // It notes each crate that it is asked for, and kills its caller rather than build the jobs.
    let rustc = r#"#!/bin/sh
        case "$*" in
            -vV) echo rustc 1.999 ;;
            *crate-name=bnfkiln*) echo library >>"${0%rustc}asked" ;;
            *) echo jobs >>"${0%rustc}asked"; kill -9 $PPID ;;
        esac"#;
    let desk = Desk::with("killed", &[("a.bnf", "<s> ::= a"), ("rustc", rustc)]);
    fs::set_permissions(desk.0.join("rustc"), fs::Permissions::from_mode(0o700)).unwrap();
    for _ in 0..2 {
        let status = desk.command("list a.bnf").env("RUSTC", "./rustc").status().unwrap();
        assert_eq!(status.code(), None);
    }
    assert_eq!(fs::read_to_string(desk.0.join("asked")).unwrap(), "library\njobs\njobs\n");
}

#[test]
#[cfg(unix)]
fn the_cache_is_private_and_one_that_cannot_be_made_is_an_error() {
    use std::os::unix::fs::PermissionsExt;
    let desk = Desk::with("private", &[("a.bnf", "<s> ::= a")]);
    fs::create_dir_all(desk.0.join("cache/bnfkiln/builds")).unwrap();
    desk.cli("diagram a.bnf", "").ok();
    assert_eq!(
        fs::metadata(desk.0.join("cache/bnfkiln/builds")).unwrap().permissions().mode() & 0o777,
        0o700
    );
    let ran = run(desk.command("match a.bnf").env("BNFKILN_CACHE", "a.bnf/cache"), "");
    assert!(ran.status == 2 && ran.stderr.contains("set BNFKILN_CACHE"), "{}", ran.stderr);
}

#[test]
fn the_spellings_of_a_path_share_one_build() {
    let desk = Desk::with("spellings", &[("a.bnf", "<s> ::= a")]);
    for path in
        ["a.bnf".into(), "./a.bnf".into(), "../spellings/a.bnf".into(), desk.0.join("a.bnf")]
    {
        run(desk.command("code").arg(path), "").ok();
    }
    assert_eq!(desk.entries("code").len(), 1);
}

#[test]
#[cfg(unix)]
fn rustc_runs_below_no_toolchain_file_and_an_old_one_is_to_be_updated() {
    use std::os::unix::fs::PermissionsExt;
    let rustc = "#!/bin/sh\necho rustc 1.70.0-in-$PWD";
    let desk = Desk::with("old", &[("a.bnf", "<s> ::= a"), ("rustc", rustc)]);
    fs::set_permissions(desk.0.join("rustc"), fs::Permissions::from_mode(0o700)).unwrap();
    let said = run(desk.command("list a.bnf").env("RUSTC", "./rustc"), "").stderr;
    assert!(said.contains("this is 1.70.0-in-/; run `rustup update`"), "{said}");
}

#[test]
#[cfg(unix)]
fn the_folders_of_another_user_are_neither_trusted_nor_written_to() {
    let desk = Desk::with("owners", &[("a.bnf", "<s> ::= a")]);
    let [home, temporary] = ["home", "tmp"].map(|name| desk.0.join(name));
    let builds = desk.0.join("cache/bnfkiln/builds");
    for folder in [&home, &temporary, &builds] {
        fs::create_dir_all(folder).unwrap();
    }
    if [&home, &builds]
        .iter()
        .any(|folder| std::os::unix::fs::chown(folder, Some(4321), None).is_err())
    {
        return eprintln!("only root can give a folder away");
    }
    let ran = desk.cli("code a.bnf", "");
    assert!(ran.status == 2 && ran.stderr.contains("builds belongs to another user"), "{ran:?}");

    let mut command = desk.command("code a.bnf --path");
    command.env_remove("BNFKILN_CACHE").env_remove("XDG_CACHE_HOME");
    let path = run(command.env("HOME", &home).env("TMPDIR", &temporary), "").ok();
    assert!(Path::new(&path).starts_with(temporary) && home.read_dir().unwrap().count() == 0);
}

#[test]
fn without_rustc_a_file_can_be_checked_and_read_but_not_run() {
    let desk = Desk::with("no-rustc", &[("a.bnf", "<s> ::= a"), ("bad.bnf", "<s> ::= <t>")]);
    let ran = desk.without_rustc("match a.bnf");
    assert!(ran.status == 2 && ran.stderr.contains("https://rustup.rs"), "{}", ran.stderr);
    assert!(desk.without_rustc("code a.bnf").ok().contains("<s> ::= a"));
    assert_eq!(desk.without_rustc("check a.bnf").ok(), "a.bnf: no errors\n");
    let ran = desk.without_rustc("match bad.bnf");
    assert!(
        ran.status == 2
            && ran.stderr.contains("bad.bnf:1:9")
            && ran.stderr.ends_with("bnfkiln: bad.bnf has errors\n")
    );
}

#[test]
fn check_reports_on_each_file() {
    let files = [
        ("sum.bnf", "<e> ::= <e> + <e> | n\n<spare> ::= λ"),
        ("bad.bnf", "<s> ::= <t>"),
        ("loop.bnf", "<s> ::= <s> | a"),
        ("mirror.bnf", "%spacing none\n<p> ::= a<p>a | b<p>b | a | b"),
        ("runs.bnf", "%notation ebnf\n%spacing none\ns = [ab]+ [bc]+"),
    ];
    let desk = Desk::with("check", &files);
    let status = |arguments: &str| desk.cli(&format!("check {arguments}"), "").status;
    let cases = [
        "sum.bnf",
        "sum.bnf --ambiguity",
        "sum.bnf --ambiguity --max-len 8",
        "bad.bnf sum.bnf",
        "gone.bnf bad.bnf",
        "sum.bnf --max-len 8",
    ];
    assert_eq!(cases.map(status), [0, 1, 0, 1, 2, 2]);
    let ran = desk.cli(
        "check sum.bnf gone.bnf bad.bnf loop.bnf mirror.bnf runs.bnf --ambiguity --max-len 9",
        "",
    );
    assert!(ran.stderr.starts_with("bnfkiln: gone.bnf: "));
    insta::assert_snapshot!(ran.stdout);

    let closed = std::io::pipe().unwrap().1;
    assert_eq!(
        desk.command("check sum.bnf bad.bnf").stdout(closed).status().unwrap().code(),
        Some(1)
    );
}
