//! The program that an exported file runs.

use crate::cli::arguments::{Export, Job};
use crate::cli::grammar::Grammar;
use crate::cli::jobs::{Start, Traits};
use bnfkiln::console::Failure;

pub struct Driver {
    pub sources: Vec<String>,
    /// The symbols that it matches or translates. It needs no machine for the others.
    pub symbols: Vec<usize>,
    pub traits: Traits,
}

impl Driver {
    pub fn of(grammar: &Grammar, options: &Export) -> Result<Driver, Failure> {
        let name = grammar.name();
        let traits = grammar.traits(Start { symbol: options.start.symbol.clone() })?;
        let (about, function) = match (options.job, options.whole) {
            (Some(Job::Match), false) => ("Prints yes or no for each line.", "match_each_line"),
            (Some(Job::Match), true) => ("Prints yes or no for the input.", "match_whole"),
            (Some(Job::Translate), false) => ("Prints the translation of each line.", "translate"),
            (Some(Job::Translate), true) => {
                ("Prints the translation of the input.", "translate_whole")
            }
            (Some(Job::Expand), false) => ("Prints an expansion for each symbol name.", "expand"),
            (Some(Job::Expand) | None, true) => {
                return Err(Failure::new("--whole needs `--as match` or `--as translate`"))
            }
            (None, false) => {
                let advice =
                    "say what the file is to do: `--as match`, `--as translate` or `--as expand`";
                return judge(grammar, traits)
                    .filter(|_| options.start.symbol.is_none())
                    .ok_or_else(|| Failure::new(advice));
            }
        };
        let reading = format!("&mut crate::Matcher::of(&GRAMMAR), SymbolId({})", traits.symbol);
        let (arguments, symbols) = match options.job {
            Some(Job::Match) => (reading, vec![traits.symbol]),
            Some(Job::Translate) => (reading, translating(&traits, options.whole)),
            _ => ("&mut Generator::new()".to_owned(), Vec::new()),
        };
        let source = format!(
            "fn main() {{\n    judge({name:?}, {:?}, {about:?}, |input, output| {{\n        \
             {function}({arguments}, input, output)\n    }})\n}}\n",
            env!("CARGO_PKG_VERSION"),
        );
        Ok(Driver { sources: vec![source], symbols, traits })
    }
}

/// By lines, a table of answers knows `%stop` too.
fn translating(traits: &Traits, whole: bool) -> Vec<usize> {
    std::iter::once(traits.symbol)
        .chain(traits.stop.filter(|_| whole || !traits.has_answers))
        .collect()
}

fn judge(grammar: &Grammar, traits: Traits) -> Option<Driver> {
    let (sources, symbols): (&[&str], _) = match grammar.name() {
        "incitatus" => (&[include_str!("../../bin/incitatus.rs")], translating(&traits, false)),
        "phrase-generator" => (&[include_str!("../../bin/phrase-generator.rs")], Vec::new()),
        "taunt-bot" => (
            &[
                include_str!("../../bin/taunt-bot.rs"),
                include_str!("../../bin/taunt-bot/tokens.rs"),
            ],
            vec![grammar.traits(Start { symbol: Some("holy-grail".to_owned()) }).ok()?.symbol],
        ),
        _ => return None,
    };
    Some(Driver {
        sources: sources.iter().map(|&source| source.to_owned()).collect(),
        symbols,
        traits,
    })
}
