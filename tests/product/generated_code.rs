//! The generated file is something that people read.

use crate::judges::JUDGES;
use crate::{all_code, files_in, BUNDLED};
use bnfkiln::compiler::Compiled;
use std::fs::read_to_string;
use std::path::{Path, PathBuf};

#[test]
fn a_small_grammar() {
    let grammar = "%spacing none\n<s> ::= <bit> | (<s>) => [$1]\n<bit> ::= 0 %weight 3 | 1\n";
    let compiled = Compiled::new(Path::new("grammars/bits.bnf"), grammar.as_bytes());
    insta::assert_snapshot!(all_code(&compiled));
}

#[test]
fn a_judge_is_a_short_file_that_names_its_tables() {
    for judge in JUDGES {
        let path = PathBuf::from(BUNDLED.cli(&format!("code {judge} --path"), "").ok().trim_end());
        let code = read_to_string(&path).unwrap();
        let copy = BUNDLED.cli(&format!("code {judge} --tables"), "").ok();
        assert!(code.lines().count() <= 800, "{judge}");
        let included: Vec<&str> =
            code.split("include!(\"").skip(1).filter_map(|rest| rest.split('"').next()).collect();
        assert_eq!(included.len(), 7);
        for file in included {
            assert!(copy.contains(&read_to_string(path.with_file_name(file)).unwrap()), "{file}");
        }
    }
}

/// The binary's copy came from another process, another build of the compiler and another path.
#[test]
fn builds_are_reproducible() {
    for (file, text) in files_in("grammars") {
        let compiled = Compiled::new(&Path::new("/elsewhere/grammars").join(&file), &text);
        let name = Path::new(&file).file_stem().unwrap().display();
        assert!(
            compiled.code().unwrap() == BUNDLED.cli(&format!("code {name}"), "").ok(),
            "{name}"
        );
        let tables = BUNDLED.cli(&format!("code {name} --tables"), "").ok();
        assert!(
            compiled.rust().unwrap().tables.iter().all(|(_, text)| tables.contains(text)),
            "{name}"
        );
        assert!(
            compiled.diagram().unwrap() == BUNDLED.cli(&format!("diagram {name}"), "").ok(),
            "{name}"
        );
    }
}

#[test]
fn a_grammar_file_means_the_same_however_it_was_saved() {
    let code = |bytes: &[u8]| all_code(&Compiled::new(Path::new("g.bnf"), bytes));
    let clean = "%ignore-case\n<s> ::= é <a b> => $1!\n  | \"x y\"\n<a b> ::= a | b\n";
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
    };
    let marked = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    let variants = [
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(clean, u16::to_le_bytes),
        marked.into(),
        clean.replace('\n', "\r").into(),
        clean.trim_end().into(),
    ];
    for variant in variants {
        assert!(code(&variant) == code(clean.as_bytes()));
    }
    // The comments quote each rule with its own blanks.
    let without_comments = |code: String| {
        code.lines().filter(|line| !line.trim().starts_with("//")).collect::<String>()
    };
    for blank in ["\t", "\u{a0}", "\u{202f} "] {
        let variant = clean.replace(' ', blank).replace(&format!("x{blank}y"), "x y");
        assert!(
            without_comments(code(variant.as_bytes())) == without_comments(code(clean.as_bytes()))
        );
    }
}

#[test]
fn a_diagram_has_only_characters_that_xml_allows() {
    let grammar =
        "%notation ebnf\n%spacing none\n<s\u{ffff}> = '\u{fffe}\\x01' [\u{ffff}a] '\\uFFFF'";
    let page = Compiled::new(Path::new("g.bnf"), grammar.as_bytes()).diagram().unwrap();
    assert!(page.contains(r"\u{ffff}") && !page.contains(['\x01', '\u{fffe}', '\u{ffff}']));
}
