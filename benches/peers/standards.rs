//! Published grammars and their accepted cases, from the folder that `BNFKILN_SHARED` names.

use crate::generators::Plain;
use crate::inputs::TEN_MEGABYTES;
use std::fs;
use std::path::{Path, PathBuf};

pub struct Standard {
    pub title: &'static str,
    wrapper: &'static str,
    /// The published file. Its cases have the same stem.
    grammar: PathBuf,
    symbol: &'static str,
    /// Whether cases in a row are one text of the language. If not, each is a line.
    is_whole: bool,
}

impl Standard {
    /// None without that folder.
    pub fn all() -> Vec<Standard> {
        let Some(shared) = std::env::var_os("BNFKILN_SHARED") else { return Vec::new() };
        let standard = |(title, wrapper, file, symbol, is_whole)| {
            let grammar = Path::new(&shared).join("standards").join::<&str>(file);
            Standard { title, wrapper, grammar, symbol, is_whole }
        };
        let all = [
            ("Turtle", "w3c-turtle", "turtle.ebnf", "turtleDoc", true),
            ("SPARQL", "sparql", "sparql.ebnf", "QueryUnit", false),
            ("TOML", "toml", "toml.abnf", "toml", true),
            ("e-mail addresses", "rfc5322-email", "rfc5322-email.abnf", "addr-spec", false),
        ];
        all.map(standard).into()
    }

    /// Their names and texts.
    pub fn files(&self) -> [(String, String); 2] {
        let wrapper =
            format!("{}/../tests/standards/{}.bnf", env!("CARGO_MANIFEST_DIR"), self.wrapper);
        [Path::new(&wrapper), &self.grammar].map(|path| {
            (
                path.file_name().unwrap().to_string_lossy().into_owned(),
                fs::read_to_string(path).unwrap(),
            )
        })
    }

    pub fn command(&self) -> String {
        format!("bnfkiln match {}{}", self.wrapper, if self.is_whole { " --whole" } else { "" })
    }

    /// Accepted cases in a random order.
    pub fn input(&self) -> Vec<u8> {
        let suite = fs::read_to_string(self.grammar.with_extension("jsonl")).unwrap();
        let cases =
            suite.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
        let accepted = cases.filter(|case| case["accept"] == true && case["symbol"] == self.symbol);
        let texts = accepted.map(|case| case["text"].as_str().unwrap().to_owned());
        let texts = Vec::from_iter(texts.filter_map(|text| {
            if self.is_whole {
                Some(text)
            } else {
                one_line(&text)
            }
        }));
        let mut plain = Plain::new();
        while plain.out.len() < TEN_MEGABYTES {
            let index = plain.below(texts.len());
            plain.text(&texts[index]);
            plain.text("\n");
        }
        plain.out
    }
}

/// `text` without its lines of comment, unless it has other line ends that blanks cannot replace.
fn one_line(text: &str) -> Option<String> {
    let lines = Vec::from_iter(text.lines().filter(|line| !line.trim_start().starts_with('#')));
    let has_comment = |line: &&str| line.rsplit('>').next().is_some_and(|end| end.contains('#'));
    let can_be_joined = !text.contains('\r')
        && (!text.contains('\n') || lines.len() > 1 && !lines.iter().any(has_comment));
    Some(lines.join(" ")).filter(|line| can_be_joined && !line.is_empty())
}
