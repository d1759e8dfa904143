//! The random grammars of this run, shared by all the tests.

use crate::model::{Grammar, SymbolId};
use crate::oracle::ShortTexts;
use crate::random_grammar::{random_grammar, random_language};
use crate::support::{Binaries, Ran};
use bnfkiln::compiler::Compiled;
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::path::Path;
use std::sync::{LazyLock, OnceLock};

pub static SAMPLE: LazyLock<Sample> = LazyLock::new(|| Sample::build("random", random_grammar, 1));
/// Those with a lexer or precedence. The oracle knows less of them, so they have tests of their own.
pub static LANGUAGES: LazyLock<Sample> =
    LazyLock::new(|| Sample::build("language", random_language, 5));

pub struct Sample {
    pub cases: Vec<Case>,
    /// The grammars that the compiler refused, each with what it said.
    pub refused: Vec<(Grammar, String)>,
}

/// A grammar that the compiler accepted.
pub struct Case {
    pub name: String,
    /// For the random inputs and the `--seed` of its tests.
    pub seed: u64,
    pub grammar: Grammar,
    pub short_texts: ShortTexts,
    /// Several tests read the same lines, and making them takes a process for each symbol.
    pub lines: OnceLock<Vec<String>>,
    binaries: Binaries,
}

pub fn setting(variable: &str, default: u64) -> u64 {
    std::env::var(variable).map_or(default, |value| value.parse().expect("a whole number"))
}

impl Sample {
    /// It has one grammar for each `period` that the run asks for.
    fn build(family: &str, make: fn(u64) -> Grammar, period: u64) -> Sample {
        let first = setting("DIFFERENTIAL_SEED", 0);
        let mut cases = Vec::new();
        let mut refused = Vec::new();
        for seed in first..first + setting("DIFFERENTIAL_GRAMMARS", 40) / period {
            let grammar = make(seed);
            let name = format!("{family}-{seed}");
            let text = grammar.to_string();
            let file = format!("{name}.bnf");
            let compiled = Compiled::new(Path::new(&file), text.as_bytes());
            if compiled.diagnostics().next().is_some() {
                refused.push((grammar, compiled.diagnostics().collect()));
            } else {
                let binaries = Binaries::with("differential", &[(file, text)]);
                let short_texts = ShortTexts::of(&grammar);
                cases.push(Case {
                    name,
                    seed,
                    grammar,
                    short_texts,
                    lines: OnceLock::new(),
                    binaries,
                });
            }
        }
        Sample { cases, refused }
    }

    /// Runs `check` on every case, and then shows all the grammars that failed it.
    pub fn check_each(&self, check: impl Fn(&Case)) {
        let fails = |case: &&Case| catch_unwind(AssertUnwindSafe(|| check(case))).is_err();
        let show = |case: &Case| format!("\n{}.bnf:\n{}", case.name, case.grammar);
        let failed: String = self.cases.iter().filter(fails).map(show).collect();
        assert!(failed.is_empty(), "these grammars failed:\n{failed}");
    }

    pub fn check_each_symbol(&self, check: impl Fn(&Case, SymbolId)) {
        self.check_each(|case| case.grammar.symbol_ids().for_each(|symbol| check(case, symbol)));
    }
}

impl Case {
    /// Runs `bnfkiln COMMAND NAME --symbol S OPTIONS`.
    pub fn run(&self, command: &str, symbol: SymbolId, options: &str, input: &str) -> Answer {
        self.run_plain(command, &format!("--symbol s{symbol} {options}"), input)
    }

    pub fn run_plain(&self, command: &str, options: &str, input: &str) -> Answer {
        let command = format!("{command} {} {options}", self.name);
        Answer { ran: self.binaries.cli(&command, input), command }
    }

    /// The kind of machine that each symbol got.
    pub fn machines(&self) -> Vec<String> {
        let listing = self.run_plain("list", "", "").texts();
        let kind = |line: &String| {
            let field = line.split_whitespace().nth(1).unwrap();
            field.trim_end_matches(|mark: char| mark.is_ascii_punctuation()).to_owned()
        };
        // The comments' symbols come last.
        listing[..self.grammar.symbols.len()].iter().map(kind).collect()
    }
}

/// Whether this kind of machine is too slow for long input when it is not optimised.
pub fn is_slow(machine: &str) -> bool {
    matches!(machine, "forking" | "general")
}

/// How a command ended.
pub struct Answer {
    pub command: String,
    pub ran: Ran,
}

impl Answer {
    /// The lines that it printed on its way to status 0.
    #[track_caller]
    pub fn texts(&self) -> Vec<String> {
        self.assert_status(0);
        self.ran.lines().into_iter().map(str::to_owned).collect()
    }

    #[track_caller]
    pub fn assert_status(&self, status: i32) {
        let complaint = self.ran.stderr.lines().last().unwrap_or_default();
        assert_eq!(self.ran.status, status, "the status of `{}`: {complaint}", self.command);
    }

    /// Compares its lines with `expected`, which pairs each with what asked for it.
    #[track_caller]
    pub fn assert_lines(&self, expected: &[(impl std::fmt::Debug, impl AsRef<str>)]) {
        let lines = self.ran.lines();
        let command = &self.command;
        for (line, (request, wanted)) in lines.iter().zip(expected) {
            assert_eq!(*line, wanted.as_ref(), "`{command}` on {request:?}");
        }
        let complaint = self.ran.stderr.lines().last().unwrap_or_default();
        assert_eq!(lines.len(), expected.len(), "the lines of `{command}`: {complaint}");
    }
}
