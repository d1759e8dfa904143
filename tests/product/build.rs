//! Real builds: edited grammars, faulty ones, and another crate's build script.

use crate::read;
use crate::support::{cargo, cargo_turn, fresh_folder, run, Binaries, ROOT};
use std::fs;
use std::path::Path;

#[test]
fn editing_a_grammar_changes_its_judge() {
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
    let edited = Binaries::with("edited", &files);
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
fn a_rebuild_follows_an_included_file_and_leaves_no_code_of_a_deleted_grammar() {
    let folder = fresh_folder("deleted");
    let build_and_run = |arguments: &[&str]| {
        run(
            cargo(["run", "--quiet"]).arg("--").args(arguments).env("BNFKILN_GRAMMARS", &folder),
            "",
        )
        .ok()
    };
    let _turn = cargo_turn();
    fs::write(folder.join("brief.bnf"), "<s> ::= a").unwrap();
    fs::write(folder.join("word.bnf"), "%include \"rfc/word.abnf\"").unwrap();
    let included = fresh_folder("deleted/rfc").join("word.abnf");
    fs::write(&included, "word = \"before\"").unwrap();
    let code = build_and_run(&["code", "brief", "--path"]);
    assert!(Path::new(code.trim_end()).exists());
    fs::remove_file(folder.join("brief.bnf")).unwrap();
    fs::write(&included, "word = \"after\"").unwrap();
    assert_eq!(build_and_run(&["generate", "word"]), "after\n");
    assert!(!build_and_run(&["list"]).contains("brief") && !Path::new(code.trim_end()).exists());
    assert!(!Path::new(code.trim_end()).with_extension("tables").exists());
}

#[test]
fn removing_a_symbol_that_a_driver_needs_is_one_error_that_names_it() {
    let grammar = read("grammars/taunt-bot.bnf").replace("<holy-grail> ::=", "<grail> ::=");
    let (_, ran) = Binaries::try_with("removed", &[("taunt-bot.bnf", grammar)]);
    assert_eq!(ran.stderr.matches("error[").count(), 1, "{}", ran.stderr);
    assert!(ran.status != 0 && ran.stderr.contains("must have a rule for <holy-grail>"));
}

#[test]
fn faulty_grammars_stop_the_build_with_all_their_errors() {
    let files = [
        ("one.bnf", "<s> ::= <nuon> | a\rstray\n<noun> ::= <noun> x\n"),
        ("two.bnf", "<s> ::= a |\n"),
    ];
    let (_, ran) = Binaries::try_with("faulty", &files);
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
fn another_crate_compiles_its_own_grammar() {
    let folder = fresh_folder("consumer");
    for (path, text) in crate::docs::files(&read("docs/library.md")) {
        fs::create_dir_all(folder.join(&path).parent().unwrap()).unwrap();
        fs::write(folder.join(path), text.replace("\"../bnfkiln\"", &format!("{ROOT:?}"))).unwrap();
    }
    // The same versions as here, and no workspace above it.
    fs::copy(Path::new(ROOT).join("Cargo.lock"), folder.join("Cargo.lock")).unwrap();
    fs::write(
        folder.join("Cargo.toml"),
        fs::read_to_string(folder.join("Cargo.toml")).unwrap() + "[workspace]\n",
    )
    .unwrap();
    let in_crate = |arguments: &[&str]| run(cargo(arguments).current_dir(&folder), "");

    let _turn = cargo_turn();
    assert_eq!(
        in_crate(&["run", "--quiet", "--bin", "greeter"]).ok(),
        "hello, world\nbonjour le monde\n"
    );
    let mut judge = cargo(["run", "--quiet", "--bin", "polite"]);
    let ran =
        run(judge.current_dir(&folder), "hello, friend\nhowdy\nhello, world\nbye\nhello, world");
    assert_eq!((ran.status, ran.stderr.as_str()), (1, "<stdin>:2: that is no greeting\n"));
    assert_eq!(ran.stdout, "bonjour mon ami\nbonjour le monde\n2 greeted\n");
    let configure =
        |text| run(cargo(["run", "--quiet", "--bin", "serve"]).current_dir(&folder), text);
    assert_eq!(
        configure("port = 8080  # not 80\nallow = [\"ann\", \"bob\"]\n").ok(),
        "Config { port: 8080, allow: [\"ann\", \"bob\"] }\n"
    );
    let ran = configure("port = 80\nallow = [\"ann\" \"bob\"]\n");
    assert!(ran.status == 1 && ran.stderr.starts_with("line 2, column 16: "), "{}", ran.stderr);
    let ran = configure("allow = []\nport = 80800\n");
    assert_eq!((ran.status, ran.stderr.as_str()), (1, "line 2: 80800 is too large for a port\n"));
    let linked = in_crate(&["tree", "--edges", "normal", "--prefix", "none"]).stdout;
    assert_eq!(
        linked.lines().map(|line| line.split(' ').next().unwrap()).collect::<Vec<_>>(),
        ["greeter", "bnfkiln"]
    );

    fs::write(
        folder.join("grammars/greeting.bnf"),
        "<greeting> ::= hello <wohm>\n<whom> ::= world",
    )
    .unwrap();
    let ran = in_crate(&["build"]);
    assert!(
        ran.status != 0
            && ran.stderr.contains("grammars/greeting.bnf:1:22")
            && ran.stderr.contains("did you mean `<whom>`?")
    );
}
