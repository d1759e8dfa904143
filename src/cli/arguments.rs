//! The command line, as clap reads it.

use super::grammar::{Name, NameParser};
use super::jobs::{Expand, Generate, Match, Parse, Reading, Start};
use clap::{Args, Parser, Subcommand, ValueEnum};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  bnfkiln list
  bnfkiln generate story -n 5 --seed 1
  echo '(1 + 2) * 3' | bnfkiln translate postfix
  echo '(1 + 2) * 3' | bnfkiln parse postfix
  bnfkiln match json --whole --explain data.json
  bnfkiln match homework.bnf < answers.txt
  bnfkiln check homework.bnf --ambiguity
  bnfkiln export incitatus > submission.rs

NAME is a grammar that is compiled in, or else a file. A file is built with rustc the first
time, and then kept in the cache folder, or under the one that BNFKILN_CACHE names.

Exit status: 0 all well, 1 some input was rejected, 2 bad usage, I/O failure or a limit.";

const MACHINES: &str = "\
Machines, the fastest first:
  DFA            a table, for a regular symbol
  deterministic  a table and a stack. This does not mean unambiguous: the table follows
                 several readings at once where they stay in step.
  forking        the same table, which forks at a conflict until one reading is left.
                 The line shows the rules in conflict and a shortest text that leads there.
  general        the symbol's parser, since a table would be too large. The line names the
                 budget that ran out.
  search         generated functions that may back up, for a symbol that uses values

Under %longest-match the parser matches, and is deterministic or forking. After the symbols
come the conflicts at which the parser of the start symbol forks, and the rules that
they make worse than linear.";

const GENERATE_EXAMPLES: &str = "\
Examples:
  bnfkiln generate story -n 5 --seed 1
  bnfkiln generate json --min-len 1000000
  bnfkiln generate incitatus -n 10 --uniform --unique --count-line
  bnfkiln generate problem.bnf --set n=200000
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

const CHECK_EXAMPLES: &str = "\
It needs no rustc. The exit status is 1 if a file has an error, or an ambiguous text is found.

Examples:
  bnfkiln check grammars/*.bnf
  bnfkiln check homework.bnf --ambiguity";

const NAME: &str = "The grammar: a file, or one that is compiled in";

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
        #[arg(value_name = "NAME", value_parser = NameParser, help = NAME)]
        name: Option<Name>,
    },
    /// Print texts of a grammar, one a line
    #[command(after_help = GENERATE_EXAMPLES)]
    Generate(On<Generate>),
    /// Print the exact number of texts, or `infinite`
    #[command(after_help = "Example:\n  bnfkiln count json --max-len 10")]
    Count(On<Count>),
    /// Read symbol names, one a line, and print an expansion of each
    #[command(after_help = "Example:\n  echo noun-phrase | bnfkiln expand phrase-generator")]
    Expand(On<Expand>),
    /// Print `yes` or `no` for each line
    #[command(after_help = "Example:\n  echo '[1, 2,]' | bnfkiln match json --explain")]
    Match(On<Match>),
    /// Print the translation of each line
    #[command(after_help = "Example:\n  echo '(1 + 2) * 3' | bnfkiln translate postfix")]
    Translate(On<Reading>),
    /// Print the parse tree of each line
    #[command(after_help = PARSE_EXAMPLES)]
    Parse(On<Parse>),
    /// Report each grammar file's errors and warnings, unused symbols and slow machines
    #[command(after_help = CHECK_EXAMPLES)]
    Check(Check),
    /// Print the Rust that was generated for a grammar
    Code(On<Code>),
    /// Print an HTML page of railroad diagrams
    #[command(after_help = "Example:\n  bnfkiln diagram json > json.html")]
    Diagram(On<Diagram>),
    /// Print one Rust file with no dependencies, for an online judge
    #[command(
        after_help = "Example:\n  bnfkiln export incitatus --max-size 50000 > main.rs && rustc -O main.rs"
    )]
    Export(On<Export>),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(bnfkiln completions bash)")]
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct On<Options: Args> {
    #[arg(value_name = "NAME", value_parser = NameParser, help = NAME)]
    pub name: Name,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Args)]
pub struct Count {
    #[command(flatten)]
    pub start: Start,
    /// Count only texts of at least this many bytes
    #[arg(long, value_name = "BYTES", default_value_t = 0, hide_default_value = true)]
    pub min_len: usize,
    /// Count only texts of at most this many bytes
    #[arg(long, value_name = "BYTES")]
    pub max_len: Option<usize>,
}

#[derive(Args)]
pub struct Check {
    /// The grammar files
    #[arg(value_name = "FILE", required = true)]
    pub paths: Vec<PathBuf>,
    /// Also search for a shortest text with two derivations, and show both
    #[arg(long)]
    pub ambiguity: bool,
    /// The longest text that the search tries, up to 10000
    #[arg(long, value_name = "BYTES", default_value_t = 100, requires = "ambiguity")]
    #[arg(value_parser = clap::value_parser!(u16).range(..=10_000))]
    pub max_len: u16,
}

#[derive(Args)]
pub struct Code {
    /// Print where it lies instead
    #[arg(long)]
    pub path: bool,
    /// Print the files of tables that it includes instead
    #[arg(long, conflicts_with = "path")]
    pub tables: bool,
}

#[derive(Args)]
pub struct Diagram {}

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
