//! Matching: runs the kind of machine that the compiler gave each symbol.

mod dfa;
mod explain;
mod general;
mod lanes;
mod pushdown;
pub(crate) mod seen;
mod table;

pub use dfa::Dfa;
pub use explain::Mismatch;
pub(crate) use general::{General, Trace};
pub use pushdown::{Action, Pushdown};
pub use table::{Cells, Table};

use crate::console::{Batch, Failure, Input};
use crate::runtime::api::grammar::{Grammar, SymbolId};
use crate::runtime::parse::{Translator, TranslatorTables};
use crate::runtime::tables::error::Error;
use crate::runtime::tables::network::Network;
use crate::runtime::tables::numbers::Numbers;
use lanes::Lanes;

/// How a symbol is matched.
#[derive(Clone, Copy)]
pub enum Machine {
    Dfa(&'static Dfa),
    /// The grammar's pushdown automaton, from this state.
    Deterministic(u32),
    /// The network on a graph-structured stack.
    General,
}

pub struct MatcherTables {
    pub machines: &'static [Machine],
    pub pushdown: Pushdown,
    pub network: Network,
    /// For each symbol, the state of the network where a whole text starts.
    pub starts: Numbers,
    /// For each automaton of the network, which of `byte_sets` its texts start with.
    pub openers: Numbers,
    pub byte_sets: &'static [[u64; 4]],
    pub translator: TranslatorTables,
}

impl MatcherTables {
    /// Stands in for the matcher in an exported file that has no use for it.
    pub const NONE: MatcherTables = MatcherTables {
        machines: &[],
        pushdown: Pushdown::NONE,
        network: Network::NONE,
        starts: Numbers::Plain(&[]),
        openers: Numbers::Plain(&[]),
        byte_sets: &[],
        translator: TranslatorTables::NONE,
    };
}

/// The untyped engine behind [`Matcher`](super::api::Matcher).
pub struct Recogniser {
    pub(crate) grammar: &'static Grammar,
    pub(crate) general: General,
    pub(crate) translator: Translator,
    stack: Vec<u32>,
    lanes: Lanes,
}

impl Recogniser {
    pub fn new(grammar: &'static Grammar) -> Self {
        Recogniser {
            grammar,
            general: General::new(grammar.matcher),
            translator: Translator::default(),
            stack: Vec::new(),
            lanes: Lanes::default(),
        }
    }

    #[inline]
    pub fn matches(&mut self, symbol: SymbolId, text: &[u8]) -> Result<bool, Error> {
        let tables = self.grammar.matcher;
        match tables.machines[symbol.0] {
            Machine::Dfa(dfa) => Ok(dfa.run(text) != 0),
            Machine::Deterministic(start) => {
                self.stack.clear();
                let state = tables.pushdown.feed(start, text, &mut self.stack);
                state.map(|state| tables.pushdown.accepts(state, &mut self.stack))
            }
            Machine::General => self.general.run(tables.starts.get(symbol.0 as u32), text, &mut ()),
        }
        .map_err(|kind| self.grammar.error(symbol, kind))
    }

    /// Matches all of `input` as one text. Only the general machine needs it in memory.
    pub fn matches_input(&mut self, symbol: SymbolId, input: &mut Input) -> Result<bool, Failure> {
        let (grammar, stack) = (self.grammar, &mut self.stack);
        let pushdown = &grammar.matcher.pushdown;
        let result = match grammar.matcher.machines[symbol.0] {
            Machine::Dfa(dfa) => {
                Ok(dfa.verdict(input.fold(dfa.start, |state, bytes| dfa.feed(state, bytes))?) != 0)
            }
            Machine::Deterministic(start) => {
                stack.clear();
                let state =
                    input.fold(Ok(start), |state, bytes| pushdown.feed(state?, bytes, stack))?;
                state
                    .map(|state| pushdown.accepts(state, stack))
                    .map_err(|kind| grammar.error(symbol, kind))
            }
            Machine::General => self.matches(symbol, &input.read_whole()?),
        };
        result.map_err(|error| input.failure(error))
    }

    /// Whether `line` matches the grammar's `%stop` symbol.
    pub fn is_stop(&mut self, line: &[u8]) -> Result<bool, Error> {
        match self.grammar.matcher.translator.stop {
            Some(stop) => self.matches(SymbolId(stop), line),
            None => Ok(false),
        }
    }

    /// Sets `verdicts` to a number for each line of `batch`: 1 if it matches, else 0.
    /// After an error it holds those of the lines before.
    pub fn match_batch(
        &mut self,
        symbol: SymbolId,
        batch: &Batch<'_>,
        verdicts: &mut Vec<u32>,
    ) -> Result<(), Error> {
        if let Machine::Dfa(dfa) = self.grammar.matcher.machines[symbol.0] {
            self.run_lines(dfa, batch, verdicts);
            return Ok(());
        }
        verdicts.clear();
        for line in batch.lines() {
            verdicts.push(u32::from(self.matches(symbol, line)?));
        }
        Ok(())
    }

    /// Sets `verdicts` to what `dfa` says of each line of `batch`.
    pub(crate) fn run_lines(
        &mut self,
        dfa: &'static Dfa,
        batch: &Batch<'_>,
        verdicts: &mut Vec<u32>,
    ) {
        verdicts.clear();
        if !self.lanes.run(dfa, batch, verdicts) {
            verdicts.extend(batch.lines().map(|line| dfa.run(line)));
        }
    }

    pub fn explain(&mut self, symbol: SymbolId, text: &[u8]) -> Result<Option<Mismatch>, Error> {
        let tables = self.grammar.matcher;
        match self.general.run(tables.starts.get(symbol.0 as u32), text, &mut explain::Thorough) {
            Ok(true) => Ok(None),
            Ok(false) => Ok(Some(explain::describe(&tables.network, &self.general, text))),
            Err(kind) => Err(self.grammar.error(symbol, kind)),
        }
    }
}
