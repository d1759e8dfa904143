//! The program that an exported file runs.

use crate::cli::arguments::{Export, Job};
use bnfkiln::console::Failure;
use bnfkiln::runtime::prelude::{Grammar, SymbolId, Translation};

pub struct Driver {
    pub sources: Vec<String>,
    /// The symbols that it matches or translates. It needs no machine for the others.
    pub symbols: Vec<SymbolId>,
}

impl Driver {
    pub fn of(options: &Export) -> Result<Driver, Failure> {
        let (name, (grammar, symbol)) =
            (options.start.grammar.entry.name, options.start.resolve()?);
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
                return judge(name, grammar)
                    .filter(|_| options.start.symbol.is_none())
                    .ok_or_else(|| Failure::new(advice));
            }
        };
        let reading = format!("&mut crate::Matcher::of(&GRAMMAR), SymbolId({})", symbol.0);
        let (arguments, symbols) = match options.job {
            Some(Job::Match) => (reading, vec![symbol]),
            Some(Job::Translate) => (reading, translating(grammar, symbol, options.whole)),
            _ => ("&mut Generator::new()".to_owned(), Vec::new()),
        };
        let source = format!(
            "fn main() {{\n    judge({name:?}, {:?}, {about:?}, |input, output| {{\n        \
             {function}({arguments}, input, output)\n    }})\n}}\n",
            env!("CARGO_PKG_VERSION"),
        );
        Ok(Driver { sources: vec![source], symbols })
    }
}

/// By lines, a table of answers knows `%stop` too.
fn translating(grammar: &Grammar, symbol: SymbolId, whole: bool) -> Vec<SymbolId> {
    let is_tabled = !whole && matches!(grammar.translations[symbol.0], Translation::Answers(_));
    std::iter::once(symbol).chain(grammar.framing.stop.filter(|_| !is_tabled)).collect()
}

fn judge(name: &str, grammar: &Grammar) -> Option<Driver> {
    let (sources, symbols): (&[&str], _) = match name {
        "incitatus" => (
            &[include_str!("../../bin/incitatus.rs")],
            translating(grammar, grammar.start_symbol, false),
        ),
        "phrase-generator" => (&[include_str!("../../bin/phrase-generator.rs")], Vec::new()),
        "taunt-bot" => (
            &[
                include_str!("../../bin/taunt-bot.rs"),
                include_str!("../../bin/taunt-bot/tokens.rs"),
            ],
            vec![grammar.names.exactly("holy-grail")?],
        ),
        _ => return None,
    };
    Some(Driver { sources: sources.iter().map(|&source| source.to_owned()).collect(), symbols })
}
