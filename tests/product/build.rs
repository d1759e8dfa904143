//! Real builds: edited grammars, faulty ones, and another crate's build script.

use crate::cargo::Cargo;
use crate::read;
use crate::support::{folder_with, run, Binaries, ROOT};
use std::fs;
use std::path::Path;

/// Names of files that are no names of modules, or would be the same one.
const ODD_NAMES: [&str; 5] = ["type", "1", "a-b", "a_b", "é"];

#[test]
fn the_judges_follow_their_grammars() {
    let folder = folder_with("edited", &edited_judges());
    let cargo = Cargo::wait_for_turn();
    let judges = ["--quiet", "--bin=incitatus", "--bin=phrase-generator", "--bin=taunt-bot"];
    cargo.build(&judges, &folder).ok();
    assert_judges_are_edited(&cargo.binaries());

    let grammar = read("grammars/phrase-generator.bnf").replace("man | dog", "man | yak | dog");
    fs::write(folder.join("phrase-generator.BNF"), grammar).unwrap();
    cargo.build(&["--quiet", "--bin=phrase-generator"], &folder).ok();
    assert_eq!(cargo.binaries().judge("phrase-generator", "noun").ok(), "yak\n");
}

#[test]
#[ignore = "builds the compiler once more; .ci/run includes it"]
fn the_command_follows_added_removed_and_included_files() {
    let mut files =
        Vec::from(ODD_NAMES.map(|name| (format!("{name}.bnf"), format!("<s> ::= {name}"))));
    let others = [
        ("brief.bnf", "<s> ::= a"),
        ("word.bnf", "%include \"rfc/word.abnf\""),
        ("rfc/word.abnf", "word = \"before\""),
    ];
    files.extend(others.map(|(name, text)| (name.to_owned(), text.to_owned())));
    let folder = folder_with("added", &files);
    let cargo = Cargo::wait_for_turn();
    let built = cargo.binaries();

    cargo.build(&["--quiet", "--bin=bnfkiln"], &folder).ok();
    for name in ODD_NAMES {
        assert_eq!(built.cli(&format!("generate {name}"), "").ok(), format!("{name}\n"));
    }
    let code = built.cli("code brief --path", "").ok();
    let code = Path::new(code.trim_end());
    assert!(code.exists());
    assert_ne!(is_told_of_a_change(&built), Some(true));

    fs::remove_file(folder.join("brief.bnf")).unwrap();
    fs::write(folder.join("rfc/word.abnf"), "word = \"after\"").unwrap();
    assert_ne!(is_told_of_a_change(&built), Some(false));
    assert_eq!(built.cli("generate word", "").ok(), "before\n");

    cargo.build(&["--quiet", "--bin=bnfkiln"], &folder).ok();
    assert_eq!(built.cli("generate word", "").ok(), "after\n");
    assert!(!built.cli("list", "").ok().contains("brief"));
    assert!(!code.exists() && !code.with_extension("tables").exists());
}

#[test]
#[ignore = "builds three times; .ci/run includes it"]
fn the_include_of_a_named_file_is_still_watched_after_a_build_that_had_nothing_to_compile() {
    let files =
        [("phrase-generator.bnf", "%include \"noun.txt\""), ("noun.txt", "<noun> ::= before")];
    let folder = folder_with("watched", &files);
    let cargo = Cargo::wait_for_turn();
    let noun_after_writing = |(name, text)| {
        fs::write(folder.join(name), text).unwrap();
        cargo.build(&["--quiet", "--bin=phrase-generator"], &folder.join(files[0].0)).ok();
        cargo.binaries().judge("phrase-generator", "noun").ok()
    };
    let edits = [files[0], files[0], ("noun.txt", "<noun> ::= after")];
    assert_eq!(edits.map(noun_after_writing), ["before\n", "before\n", "after\n"]);
}

/// Whether a terminal hears that `word.bnf` has changed, where `script` can stand in for one.
fn is_told_of_a_change(built: &Binaries) -> Option<bool> {
    cfg!(target_os = "linux").then(|| {
        let line = format!("{:?} list word", built.path("bnfkiln"));
        let mut script = std::process::Command::new("script");
        let shown = run(script.args(["--quiet", "--command", &line, "/dev/null"]), "").stdout;
        shown.contains("word.bnf has changed since \"word\" was compiled in")
    })
}

fn edited_judges() -> Vec<(String, String)> {
    let ten = format!("<number> ::= ten => {}\n\n# The input", ["clop"; 10].join(" "));
    let files = [
        (
            "incitatus.bnf",
            read("grammars/incitatus.bnf").replace("# The input", &ten).replace("Neigh!", "Snort!"),
        ),
        (
            "phrase-generator.BNF",
            read("grammars/phrase-generator.bnf").replace("man | dog", "man | llama | dog"),
        ),
        (
            "taunt-bot.bnf",
            read("grammars/taunt-bot.bnf")
                .replace("hamster", "llama | hamster")
                .replace("childish", "rude"),
        ),
    ];
    files.map(|(name, text)| (name.to_owned(), text)).into()
}

fn assert_judges_are_edited(edited: &Binaries) {
    assert_eq!(
        edited.judge("incitatus", "what is ten plus one\nhi").ok(),
        ["clop"; 11].join(" ") + ".\nSnort!\n"
    );
    assert_eq!(edited.judge("phrase-generator", "noun").ok(), "llama\n");
    assert_eq!(
        edited.judge("taunt-bot", "seek the holy grail").ok(),
        "Knight: seek the holy grail \nTaunter: (A rude hand gesture). \nTaunter: Your mother was a llama.\n"
    );
}

#[test]
fn removing_a_symbol_that_a_driver_needs_is_one_error_that_names_it() {
    let grammar = read("grammars/taunt-bot.bnf").replace("<holy-grail> ::=", "<grail> ::=");
    let folder = folder_with("removed", &[("taunt-bot.bnf", grammar)]);
    let ran = Cargo::wait_for_turn().build(&["--bin=taunt-bot"], &folder);
    assert_eq!(ran.stderr.matches("error[").count(), 1, "{}", ran.stderr);
    assert!(ran.status != 0 && ran.stderr.contains("must have a rule for <holy-grail>"));
}

#[test]
fn faulty_grammars_stop_the_build_with_all_their_errors() {
    let files = [
        ("one.bnf", "<s> ::= <nuon> | a\rstray\n<noun> ::= <noun> x\n"),
        ("two.bnf", "<s> ::= a |\n"),
    ];
    let ran = Cargo::wait_for_turn().build(&[], &folder_with("faulty", &files));
    assert_ne!(ran.status, 0);
    let expected = [
        "one.bnf:1:9",
        "^^^^^^",
        "did you mean `<noun>`?",
        "one.bnf:2:1",
        "can never finish",
        "two.bnf:1:11",
    ];
    for part in expected {
        assert!(
            ran.stderr.lines().any(|line| line.starts_with("error: ") && line.contains(part)),
            "{part}: {}",
            ran.stderr
        );
    }
}

/// The crate is the one in `docs/library.md`.
#[test]
#[ignore = "builds the compiler once more; .ci/run includes it"]
fn another_crate_compiles_its_own_grammar() {
    let page = read("docs/library.md").replace("\"../bnfkiln\"", &format!("{ROOT:?}"));
    let folder = folder_with("consumer", &Vec::from_iter(crate::docs::files(&page)));
    // The same versions as here, and no workspace above it.
    fs::copy(Path::new(ROOT).join("Cargo.lock"), folder.join("Cargo.lock")).unwrap();
    fs::write(
        folder.join("Cargo.toml"),
        fs::read_to_string(folder.join("Cargo.toml")).unwrap() + "[workspace]\n",
    )
    .unwrap();
    let cargo = Cargo::wait_for_turn();
    let in_crate = |arguments| run(cargo.command(arguments).current_dir(&folder), "");
    let built = cargo.binaries();

    in_crate("build --quiet").ok();
    assert_eq!(built.judge("greeter", "").ok(), "hello, world\nbonjour le monde\n");
    let ran = built.judge("polite", "hello, friend\nhowdy\nhello, world\nbye\nhello, world");
    assert_eq!((ran.status, ran.stderr.as_str()), (1, "<stdin>:2: that is no greeting\n"));
    assert_eq!(ran.stdout, "bonjour mon ami\nbonjour le monde\n2 greeted\n");
    let configure = |text| built.judge("serve", text);
    assert_eq!(
        configure("port = 8080  # not 80\nallow = [\"ann\", \"bob\"]\n").ok(),
        "Config { port: 8080, allow: [\"ann\", \"bob\"] }\n"
    );
    let ran = configure("port = 80\nallow = [\"ann\" \"bob\"]\n");
    assert!(ran.status == 1 && ran.stderr.starts_with("line 2, column 16: "), "{}", ran.stderr);
    let ran = configure("allow = []\nport = 80800\n");
    assert_eq!((ran.status, ran.stderr.as_str()), (1, "line 2: 80800 is too large for a port\n"));
    let counting = "let n = 1; while n < 3 { print -n * 2 + 1; let n = n + 1; } # done";
    assert_eq!(built.judge("tally", counting).ok(), "-1\n-3\n");
    let ran = built.judge("tally", "let a = 1\nprint a + ;\nlet while = 2;\n");
    assert!(ran.status == 1 && page.contains(&format!("```text\n{}```", ran.stderr)), "{ran:?}");
    let linked = in_crate("tree --edges normal --prefix none").stdout;
    assert_eq!(
        linked.lines().map(|line| line.split(' ').next().unwrap()).collect::<Vec<_>>(),
        ["greeter", "bnfkiln"]
    );

    let tally = folder.join("grammars/tally.bnf");
    let optional =
        fs::read_to_string(&tally).unwrap().replace(r#""(" expr ")""#, r#""(" expr? ")""#);
    fs::write(tally, optional).unwrap();
    let refusal = in_crate("build --bin tally").stderr;
    assert!(refusal.contains("found `Option<Expr<"), "{refusal}");

    fs::write(
        folder.join("grammars/greeting.bnf"),
        "<greeting> ::= hello <wohm>\n<whom> ::= world",
    )
    .unwrap();
    let ran = in_crate("build");
    assert!(
        ran.status != 0
            && ran.stderr.contains("grammars/greeting.bnf:1:22")
            && ran.stderr.contains("did you mean `<whom>`?")
    );
}
