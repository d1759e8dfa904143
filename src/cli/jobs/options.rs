//! The options of the jobs.

use super::wire::{wired, Wire, Words};
use bnfkiln::console::{Failure, LenientNames};
use bnfkiln::runtime::prelude::{Grammar, SymbolId};
use bnfkiln::Generator;
use std::ffi::OsString;
use std::path::PathBuf;

wired! {
    #[derive(clap::Args)]
    pub struct Start {
        /// Start at this symbol instead of the grammar's own start
        #[arg(long, value_name = "S")]
        pub symbol: Option<String>,
    }

    #[derive(clap::Args)]
    pub struct Choice {
        /// Choose at random from this seed, whatever `%choice` says
        #[arg(long, value_name = "S")]
        pub seed: Option<u64>,
        /// The longest text, in bytes [default: 4096 or twice --min-len, but none for --all,
        /// --cover and values]
        #[arg(long, value_name = "BYTES")]
        pub max_len: Option<usize>,
    }

    #[derive(clap::Args)]
    pub struct Files {
        /// The files to read; none, or `-`, is standard input
        #[arg(value_name = "FILE")]
        pub paths: Vec<PathBuf>,
    }

    #[derive(clap::Args)]
    pub struct Reading {
        #[command(flatten)]
        pub start: Start,
        /// Take each file as one text, with its line ends as they are
        #[arg(long)]
        pub whole: bool,
        /// Texts end with NUL, as `generate -0` writes them, and keep their bytes as they are
        #[arg(short = '0', conflicts_with = "whole")]
        pub nul: bool,
        #[command(flatten)]
        pub files: Files,
    }

    #[derive(clap::Args)]
    pub struct Generate {
        #[command(flatten)]
        pub start: Start,
        /// How many texts [default: 1, or with --all as many as there are]
        #[arg(short = 'n', value_name = "N")]
        pub count: Option<u64>,
        #[command(flatten)]
        pub choice: Choice,
        /// The shortest text, in bytes
        #[arg(long, value_name = "BYTES", default_value_t = 0, hide_default_value = true, conflicts_with = "cover")]
        pub min_len: usize,
        /// Fix the value of every label of this name
        #[arg(long = "set", value_name = "LABEL=VALUE", conflicts_with_all = ["all", "uniform", "min_len"])]
        pub settings: Vec<String>,
        /// Make every text within the lengths equally likely, whatever the weights
        #[arg(long, conflicts_with_all = ["all", "cover", "invalid"])]
        pub uniform: bool,
        /// No text twice; the status is 2 if they run out
        #[arg(long, conflicts_with_all = ["all", "cover"])]
        pub unique: bool,
        /// End each text with NUL instead of a line feed
        #[arg(short = '0')]
        pub nul: bool,
        /// First print the number of texts
        #[arg(long)]
        pub count_line: bool,
        /// Write each text to a new numbered file in this folder, with nothing after it
        #[arg(long, value_name = "DIR", conflicts_with_all = ["nul", "count_line"])]
        pub out_dir: Option<PathBuf>,
        /// Every text once, in byte order; an infinite language needs --max-len
        #[arg(long, conflicts_with_all = ["cover", "invalid", "seed"])]
        pub all: bool,
        /// A small set of texts that together use every alternative, and both ends of every count
        /// and range
        #[arg(long, conflicts_with_all = ["invalid", "seed", "count"])]
        pub cover: bool,
        /// Texts that are one small edit from a valid one, or one past an end, and do not match
        #[arg(long)]
        pub invalid: bool,
    }

    #[derive(clap::Args)]
    pub struct Expand {
        #[command(flatten)]
        pub choice: Choice,
        #[command(flatten)]
        pub files: Files,
    }

    #[derive(clap::Args)]
    pub struct Match {
        #[command(flatten)]
        pub reading: Reading,
        /// Say on standard error where each rejected text fails and what was expected
        #[arg(long)]
        pub explain: bool,
        /// As --explain, and go on after each mistake; it needs %longest-match or ANTLR's notation
        #[arg(long)]
        pub recover: bool,
    }

    #[derive(clap::Args)]
    pub struct Parse {
        #[command(flatten)]
        pub reading: Reading,
        /// How to print the trees
        #[arg(long, value_enum, default_value_t = Format::Tree)]
        pub format: Format,
        /// Go on after each mistake, and print the tree of the repaired text; it needs
        /// %longest-match or ANTLR's notation
        #[arg(long)]
        pub recover: bool,
        /// Add a node for each token that has none, such as fixed text
        #[arg(long)]
        pub tokens: bool,
        /// Add a node for each skipped text that is more than blanks
        #[arg(long)]
        pub comments: bool,
        /// Add the line and the column at which each node starts
        #[arg(long)]
        pub positions: bool,
    }
}

#[derive(Clone, Copy)]
#[cfg_attr(feature = "bundled", derive(clap::ValueEnum))]
pub enum Format {
    /// Indented, for people
    Tree,
    /// One line of JSON for each text
    Json,
    /// One Graphviz graph for each text
    Dot,
    /// Each symbol's number of nodes over all the input
    Counts,
    /// One line for each text, as ANTLR prints a tree
    Lisp,
}

impl Wire for Format {
    fn put(&self, words: &mut Vec<OsString>) {
        (*self as usize).put(words);
    }

    fn take(words: Words<'_>) -> Option<Self> {
        [Format::Tree, Format::Json, Format::Dot, Format::Counts, Format::Lisp]
            .get(usize::take(words)?)
            .copied()
    }
}

impl Generate {
    /// How many texts, unless it is as many as there are.
    pub fn wanted(&self) -> Option<u64> {
        self.count.or((!self.all && !self.cover).then_some(1))
    }
}

impl Start {
    pub fn resolve(&self, grammar: &'static Grammar) -> Result<SymbolId, Failure> {
        let find = |name: &String| LenientNames::new(grammar.names).resolve(name);
        self.symbol.as_ref().map_or(Ok(grammar.start_symbol), find).map_err(Failure::new)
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
