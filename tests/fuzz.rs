//! No grammar text panics or hangs the compiler: each gives code or a diagnostic.
//!
//! For a longer run, set `PROPTEST_CASES` and `PROPTEST_RNG_SEED`.

use bnfkiln::compiler::Compiled;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{select, Index};
use proptest::test_runner::RngSeed;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

/// Far longer than any of these small grammars needs, even on a busy machine.
const PATIENCE: Duration = Duration::from_secs(30);

const BUNDLED: &[&str] = &[
    include_str!("../grammars/incitatus.bnf"),
    include_str!("../grammars/json.bnf"),
    include_str!("../grammars/phrase-generator.bnf"),
    include_str!("../grammars/postfix.bnf"),
    include_str!("../grammars/script.bnf"),
    include_str!("../grammars/story.bnf"),
    include_str!("../grammars/taunt-bot.bnf"),
    include_str!("../grammars/turtle.bnf"),
    include_str!("grammars/valued.bnf"),
];

const DIRECTIVES: &[&str] = &[
    "%notation plain\n",
    "%notation ebnf\n",
    "%notation abnf\n",
    "%notation w3c\n",
    "%notation iso\n",
    "%notation gbnf\n",
    "%allow misread-class\n",
    "%spacing words\n",
    "%spacing tokens\n",
    "%spacing none\n",
    "%start <b>\n",
    "%stop <b>\n",
    "%ignore-case\n",
    "%ignore-case\n%capitalize <a> <b>\n",
    "%ignore-case keywords\n",
    "%reserve <a>\n",
    "%reserve <b>\n",
    "%reserve <b>\n%soft \"x\"\n",
    "%ignore-case keywords\n%keep-case \"y\"\n",
    "%shortest <b>\n",
    "%longest-match\n",
    "%longest-match\n%spacing tokens\n%token <b>\n",
    "%longest-match\n%blanks \" \"\n",
    "%longest-match\n%split \"x\"\n",
    "%left \"x\"\n",
    "%unary <b>\n",
    "%nearest \"x\"\n",
    "%skip <b>\n",
    "%token <b>\n",
    "%scope <b>\n",
    "%choice per-symbol\n",
    "%choice global\n",
    "%otherwise \"?\"\n",
];

/// Each is a whole item in both notations, though not always the same one.
#[rustfmt::skip]
const ITEMS: &[&str] = &[
    "<a>", "<b>", "<a>?", "<b>*", "[<b>]", "{ <a> }", "(<a> | <b>)", "(\"\")+", "\"x\"", "'y z'",
    "\"\"", "ε", "\" \"", "\"\\r\\n\"", "\"\\x00\"", "\"é\"", "\"ſ\"", "\"\\u{10FFFF}\"", ".",
    "[a-z]", "[^a]", "[^ -~]", "[\\uD7FF-\\uE000]", "\"x\"{0}", "<b>{0}", "<b>{2,}", "\"x\"{1,9}",
    "<b> - \"x\"", ". - [a-z]", ".* - <b>", "[a-z]+ - \"b\" - \"\"", "(<a> - <b>)*", "[^a] - [ -~]",
    "[\\d\\p{Zl}]", "[^\\S\\d]",
    "(n:<0..3> <b>{$n-1} <$n..4>)", "(t:<b> $t)", "(t:. <a> - $t)", "(s+:<b> $s)", "(s+:([a-c] - $s))*",
];

#[rustfmt::skip]
const MARKS: &[&str] = &[
    "\n", "\n", "\r\n", "\r", " ", " ", "\t", "\n<a> ::= ", "\n<b> ::= ", "\nc = ", "<a b>", "<>",
    "::=", ":=", "=", "->", "→", "|", "|", "=>", "$1", "$2", "$0", "$", "(", ")", "[", "[^", "]",
    "{", "}", "{3,1}", "{99999999999999999999}", "?", "*", "+", ",", "-", ";", "<", ">", "\"", "'",
    "\\", "\\x", "\\uD800", "\\u{110000}", "\\u{}", "#", "//", "/*", "*/", "(*", "*)", "%",
    "%weight", "%weight 0", "%weight 4294967295", "%start", "%capitalize", "c", "it's", "0",
    " - ", "%reserve", "%skip", "%token", "keywords", "%include", "%allow", "..", "…", "#x20", "/", "||",
    "\\p{", "\\P", "\\w", "n:", "n+:", "$n", "{$n", "<$n..", "%scope",
];

const PUBLISHED: &[&str] = &[
    include_str!("grammars/header.abnf"),
    include_str!("grammars/commands.ebnf"),
    include_str!("grammars/in-iso.bnf"),
    include_str!("grammars/in-gbnf.bnf"),
];

#[rustfmt::skip]
const PUBLISHED_MARKS: &[&str] = &[
    "\na = ", "\nA =/ ", "\nroot ::= ", "\n[1] a ::= ", "\nb c = ", "a", "b c", "root", "DIGIT", " ", " ",
    "\n", "\n ", "/", "|", ",", ";", ".", "-", "(", ")", "[", "]", "{", "}", "(/", ":)", "(*", "*)", "/*",
    "*/", "*", "2*", "0", "3 *", "+", "?", "{2,}", "\"x\"", "'y'", "`z`", "\"", "\\", "\"a\"..\"z\"", "...",
    "%x41", "%x0-FFFFFFFFF", "%d1.2", "%s", "%", "#xD800", "#x", "[^", "[a-]", "[^]", "<a>", "<p q>", "? p ?",
    "<>", "[ wfc:", "@terminals", "\\U00110000", "%weight", "\n%start a\n", "é",
];

const ANTLR: &[&str] = &[
    include_str!("antlr/Choices.g4"),
    include_str!("antlr/Ends.g4"),
    include_str!("antlr/Lazy.g4"),
    include_str!("antlr/Longest.g4"),
    include_str!("antlr/Operators.g4"),
    include_str!("antlr/TemplateLexer.g4"),
];

#[rustfmt::skip]
const ANTLR_MARKS: &[&str] = &[
    " e ", " text ", " NAME ", " EOF ", " . ", " ~", " | ", "*", "+?", "??", " 'a' ", " ( ) ", " [é] ", ";",
    "\nA : ", "\na : ", "\nmode M;", "\nfragment ", " -> skip", " -> more", " -> popMode", ", type(NAME)",
    "{", "'\\uD800'", "\n%start NAME\n", "\n%shortest NAME\n", "\n%hide e\n", "\n%stop text\n",
    "\n%notation ebnf\n%spacing tokens\nx = e{2} => $1\n", "\n%token e\n",
];

const INCLUDES: &[&str] = &[
    "%include \"a.bnf\"\n",
    "%include \"b.abnf\"\n",
    "%include \"./b.abnf\"\n",
    "%include \"fuzz.bnf\"\n",
    "%include \"\"\n",
    "%include \"\\x00\"\n",
];

/// Characters that are invisible, wide, combining, or a line end to some programs.
const ODD_CHARACTERS: &[char] = &[
    '\0',
    '\x0b',
    '\x0c',
    '\x1b',
    '\x7f',
    '\u{85}',
    '\u{a0}',
    '\u{ad}',
    'İ',
    'ǅ',
    '\u{301}',
    '\u{200d}',
    '\u{2028}',
    '\u{202e}',
    '\u{2066}',
    '\u{212a}',
    '\u{3000}',
    '漢',
    'ﬁ',
    '\u{feff}',
    '\u{ffff}',
    '🦀',
    '\u{10ffff}',
    '\r',
    '“',
    '’',
];

fn token() -> impl Strategy<Value = String> {
    prop_oneof![
        1 => select(DIRECTIVES).prop_map(|directive| format!("\n{directive}")),
        4 => select(ITEMS).prop_map(String::from),
        8 => select(MARKS).prop_map(String::from),
        1 => select(ODD_CHARACTERS).prop_map(String::from),
    ]
}

fn soup() -> impl Strategy<Value = String> {
    let parts = (vec(select(DIRECTIVES), 0..4), vec(token(), 0..24));
    parts.prop_map(|(directives, tokens)| directives.concat() + "<a> ::= " + &tokens.concat())
}

/// Soup seldom gets past the parser. These often do, and so reach the later stages.
fn well_formed() -> impl Strategy<Value = String> {
    let ending = select(&["", "", "", " => out", " => \"\"", " <b> => $1 $1", " %weight 999"][..]);
    let alternative = (vec(select(ITEMS), 1..3), ending);
    let alternative = alternative.prop_map(|(items, ending)| items.join(" ") + ending);
    let body = vec(alternative, 1..3).prop_map(|alternatives| alternatives.join(" | "));
    (vec(select(DIRECTIVES), 0..4), body.clone(), body).prop_map(|(directives, a, b)| {
        let directives = directives.concat();
        format!("%notation ebnf\n%spacing none\n{directives}<a> ::= {a}\n<b> ::= {b} | \"b\"\n")
    })
}

fn published_token() -> impl Strategy<Value = String> {
    prop_oneof![
        12 => select(PUBLISHED_MARKS).prop_map(String::from),
        1 => select(ODD_CHARACTERS).prop_map(String::from),
    ]
}

fn notation() -> impl Strategy<Value = String> {
    let parts = (select(&["abnf", "w3c", "iso", "gbnf"][..]), select(&["none", "tokens"][..]));
    parts.prop_map(|(notation, spacing)| format!("%notation {notation}\n%spacing {spacing}\n"))
}

fn published_soup() -> impl Strategy<Value = String> {
    let parts = (notation(), select(&["a = ", "root ::= "][..]), vec(published_token(), 0..16));
    parts.prop_map(|(notation, head, tokens)| notation + head + &tokens.concat())
}

/// The text of one of three files that include each other.
fn including() -> impl Strategy<Value = String> {
    let lines = prop_oneof![
        select(INCLUDES).prop_map(String::from),
        select(DIRECTIVES).prop_map(String::from),
        select(&["<a> ::= x <b>\n", "b = \"y\" / A\n", "a = <prose>\n", "B =/ 2b\n"][..])
            .prop_map(String::from),
    ];
    vec(lines, 0..5).prop_map(|lines| lines.concat())
}

/// One of `originals` with a few stretches replaced by tokens.
fn mutant(
    originals: &'static [&'static str],
    token: impl Strategy<Value = String>,
) -> impl Strategy<Value = String> {
    let edit = (any::<Index>(), 0..12usize, prop::option::of(token));
    (select(originals), vec(edit, 1..5)).prop_map(|(original, edits)| {
        let mut text: Vec<char> = original.chars().collect();
        for (place, removed, inserted) in edits {
            let start = place.index(text.len());
            let end = text.len().min(start + removed);
            text.splice(start..end, inserted.unwrap_or_default().chars());
        }
        String::from_iter(text)
    })
}

/// Odd characters in each place that is copied into code, a diagram or a message.
fn odd_unicode() -> impl Strategy<Value = String> {
    let character = prop_oneof![3 => select(ODD_CHARACTERS), 1 => any::<char>()];
    let odd = vec(character, 1..4).prop_map(String::from_iter);
    let places = [
        "<@> ::= a | b <@>",
        "@ ::= a",
        "<a> ::= <@>",
        "<a> ::= @ => @",
        "<a> ::= b # @",
        "%@\n<a> ::= b",
        "%otherwise \"@\"\n%ignore-case\n%capitalize <a>\n%spacing none\n<a> ::= \"@\"",
        "%notation ebnf\n%spacing none\n%ignore-case\n<a> ::= [@] [^@] (* @ *)",
    ];
    (select(places.to_vec()), odd).prop_map(|(place, odd)| place.replace('@', &odd))
}

fn compile(path: &Path, bytes: &[u8]) {
    let compiled = Compiled::new(path, bytes);
    let code = compiled.code();
    let diagnostics = Vec::from_iter(compiled.diagnostics());
    assert_eq!(code.is_some(), compiled.diagram().is_some());
    let has_error = diagnostics.iter().any(|text| text.starts_with("error"));
    assert_eq!(code.is_none(), has_error, "{diagnostics:?}");
    assert!(!code.is_some_and(|code| code.contains("compile_error!")));
    // A CR could end a line early in what the build script tells Cargo.
    assert!(diagnostics.iter().all(|text| !text.contains('\r')), "{diagnostics:?}");
}

fn survives(text: impl Into<Vec<u8>>) -> Result<(), TestCaseError> {
    survives_at("fuzz.bnf".into(), text)
}

/// Compiles on a thread of its own, so that a hang is a failure that shows its input.
fn survives_at(path: PathBuf, text: impl Into<Vec<u8>>) -> Result<(), TestCaseError> {
    let bytes = text.into();
    let (done, finished) = mpsc::channel();
    std::thread::spawn(move || {
        compile(&path, &bytes);
        done.send(())
    });
    finished.recv_timeout(PATIENCE).map_err(|why| match why {
        RecvTimeoutError::Timeout => TestCaseError::fail("the compiler hangs"),
        RecvTimeoutError::Disconnected => TestCaseError::fail("it panicked, as shown above"),
    })
}

/// A fixed seed and `cases` cases, unless proptest's own variables say otherwise.
fn config(cases: u32) -> ProptestConfig {
    proptest::test_runner::contextualize_config(ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        max_shrink_time: 60_000,
        ..ProptestConfig::default()
    })
}

proptest! {
    #![proptest_config(config(1000))]

    #[test]
    fn token_soup(text in soup()) {
        survives(text)?;
    }

    #[test]
    fn token_soup_in_published_notations(text in published_soup()) {
        survives(text)?;
    }

    #[test]
    fn mutated_published_grammars(notation in notation(), text in mutant(PUBLISHED, published_token())) {
        survives(notation + &text)?;
    }

    #[test]
    fn files_that_include_each_other(texts in [including(), including(), including()]) {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in ["fuzz.bnf", "a.bnf", "b.abnf"].iter().zip(&texts) {
            std::fs::write(folder.path().join(name), text).unwrap();
        }
        survives_at(folder.path().join("fuzz.bnf"), texts[0].clone())?;
    }

    #[test]
    fn arbitrary_bytes(start in select(&["", "<a> ::= "][..]), bytes in vec(any::<u8>(), 0..40)) {
        survives([start.as_bytes(), &bytes].concat())?;
    }
}

// These reach code generation, which takes far longer than refusing a text.
proptest! {
    #![proptest_config(config(50))]

    #[test]
    fn well_formed_grammars(text in well_formed()) {
        survives(text)?;
    }

    #[test]
    fn mutated_bundled_grammars(text in mutant(BUNDLED, token())) {
        survives(text)?;
    }

    #[test]
    fn mutated_antlr_grammars(text in mutant(ANTLR, select(ANTLR_MARKS).prop_map(String::from))) {
        survives(format!("%notation antlr\n{text}"))?;
    }

    #[test]
    fn odd_unicode_anywhere(text in odd_unicode()) {
        survives(text)?;
    }
}
