//! Grammars in other people's notations, and `%include`.

use crate::support::{fresh_folder, run};
use crate::{assert_verdicts, EXTENDED};
use bnfkiln::compiler::Compiled;
use std::fs;
use std::path::Path;

#[test]
fn abnf() {
    let yes = ["key: 0f", "KEY: AAαω", "Exact: (ab(zz))", "!!: zz"];
    let no = ["exact: 00", "\u{212a}ey: 00", "key: ", "key: ββββ", "key:  00", "!: 00", "key: ZZ"];
    assert_verdicts(&EXTENDED, "in-abnf", &yes, &no);
    assert_eq!(EXTENDED.cli("match in-abnf --whole", "key: 00\r\n").ok(), "yes\n");
    assert_eq!(EXTENDED.cli("match in-abnf --symbol unused", "").status, 2);
}

#[test]
fn w3c() {
    let yes = ["shut   Down", "SHUT !now DOWN; go\\a-b\\cons", r#"say "a\"b" """#];
    let no = ["SHUTDOWN", "go \\con", "go \\A", "go \\a \\b", r#"say "\""#, "say"];
    assert_verdicts(&EXTENDED, "in-w3c", &yes, &no);
}

#[test]
fn iso() {
    assert_verdicts(
        &EXTENDED,
        "in-iso",
        &["AF1", "CD\\313!??"],
        &["A1", "AG1", "AB", "AB7", "AB1?!"],
    );
    assert_verdicts(
        &EXTENDED,
        "in-iso --symbol wirth",
        &["\"abz", "\"\"a", "\"a,b,xy"],
        &["\"", "\"d", "\"a,abc"],
    );
}

#[test]
fn a_repeat_with_an_empty_exception_has_text_and_keeps_its_nodes() {
    assert_verdicts(&EXTENDED, "non-empty", &["x", "y x", "( ( ) ) y"], &["", " ", "( y )"]);
    let tree = EXTENDED.cli("parse non-empty --format lisp", "y").ok();
    assert_eq!(tree, "(list (why y))\n");
    assert!(crate::generated("non-empty -n 200 --seed 1").iter().all(|text| !text.is_empty()));
    assert!(EXTENDED.cli("diagram non-empty", "").ok().contains("<svg"));
}

#[test]
fn gbnf() {
    assert_verdicts(&EXTENDED, "in-gbnf", &["ab]", "a  b🦀]]"], &["b]", "a   b]", "a]]"]);
}

#[test]
fn what_each_notation_generates_matches_and_has_a_tree() {
    for name in ["in-abnf", "in-w3c", "in-iso", "in-gbnf"] {
        let texts = EXTENDED.cli(&format!("generate {name} -n 12 --seed 1 -0"), "").ok();
        for text in texts.split_terminator('\0') {
            assert!(
                EXTENDED.cli(&format!("parse {name} --whole"), text).ok().starts_with('<'),
                "{text}"
            );
        }
    }
}

#[test]
fn code_and_diagrams_cite_the_file_that_has_the_rule() {
    for command in ["code", "diagram"] {
        let text = EXTENDED.cli(&format!("{command} in-abnf"), "").ok();
        for place in
            ["grammars/header.abnf:5", "grammars/in-abnf.bnf:3", "the core rules of RFC 5234:9"]
        {
            assert!(text.contains(place), "{command}: {place}");
        }
    }
}

/// Compiles the first of `files` in a folder of its own.
fn compiled(label: &str, files: &[(&str, &[u8])]) -> (Compiled, String) {
    let folder = fresh_folder(&format!("includes/{label}/grammars"));
    for (name, bytes) in files {
        fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        fs::write(folder.join(name), bytes).unwrap();
    }
    let compiled = Compiled::new(&folder.join(files[0].0), files[0].1);
    let shown = Vec::from_iter(compiled.diagnostics()).join("\n").replace('\\', "/");
    (compiled, shown.replace(&folder.display().to_string().replace('\\', "/"), "grammars"))
}

#[test]
fn an_included_file_keeps_its_directives_to_itself_and_is_read_once() {
    let files: [(&str, &[u8]); 4] = [
        ("main.bnf", b"<s> ::= <a> (b) <d>\n%include \"in/a.bnf\"\n%include \"d.ABNF\"\n<s> ::= x y"),
        ("in/a.bnf", b"%notation ebnf\n%spacing none\n%start b\n<a> ::= [d] s?\nb ::= 'b'\n%include \"../d.ABNF\""),
        ("d.ABNF", b"\xef\xbb\xbfd = \"1\"\r\n  \"2\"\r\n"),
        ("unused.bnf", b"no rule"),
    ];
    let (compiled, shown) = compiled("scopes", &files);
    assert_eq!(shown, "");
    let code = compiled.code().unwrap();
    for part in ["start_symbol: SymbolId(0)", "\"x\" → ", "gap → ", "<d> → ", "<s> → ", "\"12\" → "]
    {
        assert!(code.contains(part), "{part}: {code}");
    }
    assert_eq!(code.matches("d = \"1\"").count(), 1);
}

#[test]
fn a_replaced_rule_keeps_its_place_and_loses_its_faults() {
    let files: [(&str, &[u8]); 3] = [
        ("main.bnf", b"%include \"mid.bnf\"\n%replace <pair> <digit> <pair>\n<digit> ::= d\n<pair> ::= <side>"),
        ("mid.bnf", b"%include \"in.abnf\"\n<DIGIT> ::= gone"),
        ("in.abnf", b"PAIR = 1*( oops\nside = Digit \"!\"\nDIGIT = \"old\"\npair =/ \"more\""),
    ];
    let (compiled, shown) = compiled("replaced", &files);
    assert_eq!(shown, "");
    let code = compiled.code().unwrap();
    assert!(code.contains("START: Symbol = Symbol::Pair") && code.contains("0: <digit> → "));
    assert!(
        ["gone", "\"old\"", "\"more\"", "%x30"].iter().all(|old| !code.contains(old)),
        "{code}"
    );
}

#[test]
fn a_replacement_needs_a_rule_on_both_sides() {
    let main = b"%include \"in.abnf\"\n%replace <sdie> <side>\n<sdie> ::= x";
    let (_, shown) = compiled("unreplaced", &[("g.bnf", main), ("in.abnf", b"side = \"1\"")]);
    let parts = ["includes defines `<sdie>`", "did you mean `<side>`?", "has no rule for `<side>`"];
    assert!(parts.iter().all(|part| shown.contains(part)), "{shown}");
}

#[test]
fn allow_holds_for_its_file_and_those_that_it_includes() {
    let warnings = |label, main: &str, inner: &str| {
        let main = format!("{main}\n<s> ::= <t> | λ\n%include \"t.bnf\"");
        let inner = format!("{inner}\n<t> ::= a | λ");
        compiled(label, &[("main.bnf", main.as_bytes()), ("t.bnf", inner.as_bytes())])
            .0
            .diagnostics()
            .count()
    };
    let allow = "%allow hash-comment epsilon-as-text";
    assert_eq!(
        [
            warnings("none", "%allow hash-comment", ""),
            warnings("inner", "", allow),
            warnings("outer", allow, "")
        ],
        [2, 1, 0]
    );
}

#[test]
fn faults_of_includes() {
    let half = vec![b'#'; 8 << 20];
    let cases: [&[(&str, &[u8])]; 8] = [
        &[("g.bnf", b"%include \"gone.abnf\"\n%include \"in\"\n%include gone"), ("in/x", b"")],
        &[("g.bnf", b"%include \"../g.bnf\"\n%include \"/g.bnf\"")],
        &[
            ("g.bnf", b"%include \"a.bnf\""),
            ("a.bnf", b"%include \"in/b.bnf\""),
            ("in/b.bnf", b"%include \"../a.bnf\""),
        ],
        &[("g.bnf", b"%include \"a.bnf\"\n%include \"b.bnf\""), ("a.bnf", &half), ("b.bnf", &half)],
        &[("g.bnf", b"%include \"a.abnf\""), ("a.abnf", b"a = \"caf\xe9\"")],
        &[
            ("g.bnf", b"<s> ::= <a>\n%include \"a.abnf\""),
            ("a.abnf", b"a = b / c\n\nb = \"1\" )\nc = <see [RFC1], section 2>"),
        ],
        &[("g.bnf", b"%include \"a.ebnf\""), ("a.ebnf", b"a = \"x\", {b};\nb = \"y\", a;")],
        &[("g.bnf", b"%allow misspelled-name\n%allow\n<s> ::= a")],
    ];
    let shown =
        cases.iter().enumerate().map(|(index, files)| compiled(&format!("fault-{index}"), files).1);
    // The system has its own words for a missing file.
    let missing = fs::metadata("gone.abnf").unwrap_err().to_string();
    insta::assert_snapshot!(Vec::from_iter(shown).join("\n\n").replace(&missing, "(not found)"));
}

#[test]
fn includes_nest_as_deep_as_brackets() {
    let chain = |len: usize| {
        let texts = Vec::from_iter((0..=len).map(|n| {
            (
                format!("{n}.bnf"),
                if n < len {
                    format!("%include \"{}.bnf\"", n + 1)
                } else {
                    "<s> ::= a".to_owned()
                },
            )
        }));
        compiled(
            &format!("chain-{len}"),
            &Vec::from_iter(texts.iter().map(|(name, text)| (&name[..], text.as_bytes()))),
        )
        .1
    };
    assert_eq!(chain(64), "");
    assert!(chain(65).contains("includes nest deeper than the limit of 64"));
}

#[test]
#[cfg(unix)]
fn an_include_does_not_follow_a_link_out_of_the_folder_or_wait_for_a_pipe() {
    let folder = fresh_folder("includes/special/grammars");
    fs::write(folder.join("../outside.bnf"), "<s> ::= a").unwrap();
    std::os::unix::fs::symlink("../outside.bnf", folder.join("link")).unwrap();
    run(std::process::Command::new("mkfifo").arg(folder.join("pipe")), "").ok();
    for (name, cause) in [("link", "through a link"), ("pipe", "it is not a file")] {
        let compiled =
            Compiled::new(&folder.join("g.bnf"), format!("%include \"{name}\"").as_bytes());
        assert!(compiled.diagnostics().next().unwrap().contains(cause), "{name}");
    }
}

#[test]
fn no_depth_of_brackets_or_comments_overflows_the_stack() {
    for (notation, head, opener, closer) in [
        ("abnf", "a = ", "[", "]"),
        ("w3c", "a ::= ", "(", ")"),
        ("iso", "a = ", "{", "}"),
        ("gbnf", "root ::= ", "(", ")"),
    ] {
        let shown = |opener: &str, closer: &str, depth: usize| {
            let text = format!(
                "%notation {notation}\n%spacing none\n{head}{}\"x\"{}",
                opener.repeat(depth),
                closer.repeat(depth)
            );
            String::from_iter(Compiled::new(Path::new("g.bnf"), text.as_bytes()).diagnostics())
        };
        assert_eq!(shown(opener, closer, 64), "", "{notation}");
        for depth in [65, 20_000] {
            assert!(shown(opener, closer, depth).contains("than the limit of 64"), "{notation}");
        }
        assert!(shown("(* ", " *)", 20_000).starts_with("error"), "{notation}");
    }
}
