//! The command line, as clap reads it.

use super::catalogue::{self, Entry};
use bnfkiln::console::{Failure, LenientNames};
use bnfkiln::runtime::prelude::{Grammar, SymbolId};
use bnfkiln::Generator;
use clap::{Args, Parser, Subcommand, ValueEnum};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  bnfkiln list
  bnfkiln generate story -n 5 --seed 1
  echo '(1 + 2) * 3' | bnfkiln translate postfix
  echo '(1 + 2) * 3' | bnfkiln parse postfix
  bnfkiln match json --whole --explain data.json
  bnfkiln export incitatus > submission.rs

Grammars are compiled in. To add one, put NAME.bnf in grammars/ and run `cargo build`,
or build with BNFKILN_GRAMMARS set to a folder of your own.

Exit status: 0 all well, 1 some input was rejected, 2 bad usage, I/O failure or a limit.";

const MACHINES: &str = "\
Machines, the fastest first:
  DFA            a table, for a regular symbol
  deterministic  a table and a stack. This does not mean unambiguous: the table follows
                 several readings at once where they stay in step.
  forking        the same table, which forks at a conflict until one reading is left.
                 The line shows the rules in conflict and a shortest text that leads there.
  general        no table, and far slower. The line names the budget that ran out.";

const GENERATE_EXAMPLES: &str = "\
Examples:
  bnfkiln generate story -n 5 --seed 1
  bnfkiln generate incitatus --all
  bnfkiln generate json --all --max-len 3
  bnfkiln generate phrase-generator --cover
  bnfkiln generate incitatus --invalid -n 20 --seed 1";

const PARSE_EXAMPLES: &str = "\
Each use of a named symbol is a node; `%leaf` and `%hide` in the grammar prune the tree.
A text that does not match is explained on standard error, and makes the exit status 1.

Examples:
  echo '(1 + 2) * 3' | bnfkiln parse postfix
  echo '(1 + 2) * 3' | bnfkiln parse postfix --format dot | dot -Tsvg > tree.svg
  bnfkiln parse json --whole --format counts data.json";

/// Generates, matches, parses and translates texts with compiled BNF grammars.
#[derive(Parser)]
#[command(name = "bnfkiln", version, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// List the grammars, or one grammar's symbols and the kind of machine each got
    #[command(after_help = MACHINES)]
    List {
        /// The grammar: a file NAME.bnf that was compiled in
        #[arg(value_name = "NAME", value_parser = catalogue::Parser)]
        grammar: Option<&'static Entry>,
    },
    /// Print texts of a grammar, one a line
    #[command(after_help = GENERATE_EXAMPLES)]
    Generate(Generate),
    /// Read symbol names, one a line, and print an expansion of each
    #[command(after_help = "Example:\n  echo noun-phrase | bnfkiln expand phrase-generator")]
    Expand {
        #[command(flatten)]
        grammar: Name,
        #[command(flatten)]
        choice: Choice,
        #[command(flatten)]
        files: Files,
    },
    /// Print `yes` or `no` for each line
    #[command(after_help = "Example:\n  echo '[1, 2,]' | bnfkiln match json --explain")]
    Match {
        #[command(flatten)]
        reading: Reading,
        /// Say on standard error where each rejected text fails and what was expected
        #[arg(long)]
        explain: bool,
    },
    /// Print the translation of each line
    #[command(after_help = "Example:\n  echo '(1 + 2) * 3' | bnfkiln translate postfix")]
    Translate(Reading),
    /// Print the parse tree of each line
    #[command(after_help = PARSE_EXAMPLES)]
    Parse {
        #[command(flatten)]
        reading: Reading,
        /// How to print the trees
        #[arg(long, value_enum, default_value_t = Format::Tree)]
        format: Format,
    },
    /// Print the Rust that was generated for a grammar
    Code {
        #[command(flatten)]
        grammar: Name,
        /// Print where it lies instead
        #[arg(long)]
        path: bool,
        /// Print the files of tables that it includes instead
        #[arg(long, conflicts_with = "path")]
        tables: bool,
    },
    /// Print an HTML page of railroad diagrams
    #[command(after_help = "Example:\n  bnfkiln diagram json > json.html")]
    Diagram(Name),
    /// Print one Rust file with no dependencies, for an online judge
    #[command(
        after_help = "Example:\n  bnfkiln export incitatus --max-size 50000 > main.rs && rustc -O main.rs"
    )]
    Export(Export),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(bnfkiln completions bash)")]
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Name {
    /// The grammar: a file NAME.bnf that was compiled in
    #[arg(value_name = "NAME", value_parser = catalogue::Parser)]
    pub entry: &'static Entry,
}

#[derive(Args)]
pub struct Start {
    #[command(flatten)]
    pub grammar: Name,
    /// Start at this symbol instead of the grammar's own start
    #[arg(long, value_name = "S")]
    pub symbol: Option<String>,
}

#[derive(Args)]
pub struct Choice {
    /// Choose at random from this seed, whatever `%choice` says
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    /// The longest text, in bytes [default: 4096, but none for --all and --cover]
    #[arg(long, value_name = "BYTES")]
    pub max_len: Option<usize>,
}

#[derive(Args)]
pub struct Files {
    /// The files to read; none, or `-`, is standard input
    #[arg(value_name = "FILE")]
    pub paths: Vec<PathBuf>,
}

#[derive(Args)]
pub struct Reading {
    #[command(flatten)]
    pub start: Start,
    /// Take each file as one text, with its bytes as they are
    #[arg(long)]
    pub whole: bool,
    #[command(flatten)]
    pub files: Files,
}

#[derive(Args)]
pub struct Generate {
    #[command(flatten)]
    pub start: Start,
    /// How many texts [default: 1, or with --all as many as there are]
    #[arg(short = 'n', value_name = "N")]
    pub count: Option<u64>,
    #[command(flatten)]
    pub choice: Choice,
    /// End each text with NUL instead of a line feed
    #[arg(short = '0')]
    pub nul: bool,
    /// Every text once, in byte order; an infinite language needs --max-len
    #[arg(long, conflicts_with_all = ["cover", "invalid", "seed"])]
    pub all: bool,
    /// A small set of texts that together use every alternative
    #[arg(long, conflicts_with_all = ["invalid", "seed", "count"])]
    pub cover: bool,
    /// Texts that are one small edit from a valid one and do not match
    #[arg(long)]
    pub invalid: bool,
}

#[derive(Args)]
pub struct Export {
    #[command(flatten)]
    pub start: Start,
    /// The command that the file carries out [default: the judge of that name]
    #[arg(long = "as", value_name = "COMMAND")]
    pub job: Option<Job>,
    /// Take all the input as one text, with `--as match` or `--as translate`
    #[arg(long)]
    pub whole: bool,
    /// Drop comments, indentation and optional tables until the file is no larger
    #[arg(long, value_name = "BYTES", default_value_t = 512_000)]
    pub max_size: usize,
    /// End with status 0 after a rejected line, which online judges would take for a crash
    #[arg(long)]
    pub exit_zero: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Job {
    Match,
    Translate,
    Expand,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    /// Indented, for people
    Tree,
    /// One line of JSON for each text
    Json,
    /// One Graphviz graph for each text
    Dot,
    /// Each symbol's number of nodes over all the input
    Counts,
}

impl Start {
    pub fn resolve(&self) -> Result<(&'static Grammar, SymbolId), Failure> {
        let grammar = self.grammar.entry.grammar;
        let find = |name: &String| LenientNames::new(grammar.names).resolve(name);
        let symbol = self.symbol.as_ref().map_or(Ok(grammar.start_symbol), find);
        Ok((grammar, symbol.map_err(Failure::new)?))
    }
}

impl Choice {
    pub fn generator(&self, grammar: &'static Grammar) -> Generator<SymbolId> {
        let seeded = self.seed.map(|seed| Generator::seeded_of(grammar, seed));
        let generator = seeded.unwrap_or_else(|| Generator::of(grammar)).without_counting();
        match self.max_len {
            Some(bytes) => generator.max_len(bytes),
            None => generator,
        }
    }
}
