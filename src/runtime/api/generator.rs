//! Generating: runs a symbol's functions, or a table that stands in for them.

use super::grammar::{Grammar, Symbol};
use super::matcher::Matcher;
use crate::runtime::generate::{Job, Rng, Scratch, Strategy, Writer, DEFAULT_MAX_LEN};
use crate::runtime::measure::Stretches;
use crate::runtime::parse::{Deriver, Goal};
use crate::runtime::tables::{Cause, Error, ErrorKind, Optional, ReadBack, SymbolId, Tally};
use std::fmt;
use std::marker::PhantomData;

/// The highest length limit; a higher one counts as this.
pub const LONGEST_TEXT: usize = 1 << 30;
/// So many texts in a row may be misread before generation gives up.
const MOST_MISREAD: usize = 1000;
const ALWAYS_MISREAD: Cause = Cause(
    ErrorKind::WorkLimit,
    "has written 1,000 texts in a row that its lexer cuts into other tokens than it meant",
);

/// Writes texts of a grammar.
///
/// ```
/// use bnfkiln::grammars::taunt_bot::{Generator, Symbol};
///
/// let mut generator = Generator::new();
/// let mut out = Vec::new();
/// generator.generate(Symbol::Taunt, &mut out)?;
/// assert_eq!(out, b"Your mother was a hamster");
/// assert_eq!(generator.expansions(Symbol::Noun), 1);
/// # Ok::<(), bnfkiln::Error>(())
/// ```
pub struct Generator<S> {
    pub(super) grammar: &'static Grammar,
    pub(super) min_len: usize,
    pub(super) max_len: Option<usize>,
    pub(super) writer: Writer,
    pub(super) stretches: Stretches,
    /// How often each precomputed text was written, by its tally.
    hits: Vec<u64>,
    is_counting: bool,
    scratch: Scratch,
    /// For `ReadBack`.
    deriver: Option<Box<Deriver>>,
    /// The same for a text with values, and for the values that are given from outside.
    pub(super) checker: Option<Box<Matcher<SymbolId>>>,
    /// The last symbol for which those were checked, and whether its texts must still be matched.
    pub(super) checked: Option<(SymbolId, bool)>,
    /// A number that counts turns keeps within so much of its low end.
    pub(super) most_turns: u64,
    symbols: PhantomData<S>,
}

impl<S: Symbol> Generator<S> {
    /// Chooses as the grammar's `%choice` says. Random choice gets a fresh seed.
    pub fn new() -> Self {
        Generator::of(S::grammar())
    }

    /// Chooses at random, whatever `%choice` says. One seed, grammar and release
    /// of bnfkiln give the same texts on every platform.
    pub fn seeded(seed: u64) -> Self {
        Generator::seeded_of(S::grammar(), seed)
    }
}

impl<S: Copy + Into<SymbolId>> Generator<S> {
    /// Limits each text to `bytes`. Without this, random and cyclic texts keep to 4,096 bytes, or
    /// to twice [`min_len`](Self::min_len) if that is more. Texts with values keep to 1 GiB.
    #[must_use]
    pub fn max_len(mut self, bytes: usize) -> Self {
        self.max_len = Some(bytes.min(LONGEST_TEXT));
        self
    }

    /// Appends one text of `symbol` to `out`, as UTF-8.
    ///
    /// # Errors
    ///
    /// If no text fits the length limit or cyclic choice does not end. `out` is
    /// then as it was.
    #[inline]
    pub fn generate(&mut self, symbol: S, out: &mut Vec<u8>) -> Result<(), Error> {
        self.generate_id(symbol.into(), out)
    }

    /// Appends `count` texts of `symbol`, each followed by a line feed. They are the
    /// texts that so many calls of [`generate`](Self::generate) would give, only faster.
    ///
    /// # Errors
    ///
    /// As `generate`. The texts before the one that failed stay in `out`.
    pub fn generate_lines(
        &mut self,
        symbol: S,
        mut count: u64,
        out: &mut Vec<u8>,
    ) -> Result<(), Error> {
        while count > 0 {
            count -= self.generate_some(symbol, count, b'\n', out)?;
        }
        Ok(())
    }

    /// How often `symbol` has been expanded so far, on its own or inside others. In a text with
    /// values, that includes what a dead end has taken back.
    #[inline]
    pub fn expansions(&self, symbol: S) -> u64 {
        let symbol = symbol.into();
        self.writer.expansions[symbol.0]
            + match self.writer.chooser.strategy {
                Strategy::Random => self.tallied(self.grammar.generating.fused_tallies, symbol),
                Strategy::Global => self
                    .grammar
                    .generating
                    .cycle
                    .map_or(0, |cycle| self.tallied(cycle.tallies, symbol)),
                Strategy::PerSymbol | Strategy::Planned | Strategy::Guided => 0,
            }
    }

    /// Appends between one and `most` texts, each ended by `separator`, and returns
    /// how many. They are the texts that so many calls of `generate` would give.
    #[doc(hidden)]
    pub fn generate_some(
        &mut self,
        symbol: S,
        most: u64,
        separator: u8,
        out: &mut Vec<u8>,
    ) -> Result<u64, Error> {
        let is_plain = self.min_len == 0 && !self.uses_values(symbol.into());
        if let (Strategy::Random, true, ReadBack::Never) =
            (self.writer.chooser.strategy, is_plain, self.grammar.read_back)
        {
            let written = self.write_fused(symbol.into(), most, separator, out);
            if written > 0 {
                return Ok(written);
            }
        }
        self.generate(symbol, out)?;
        out.push(separator);
        Ok(1)
    }
}

impl<S> Generator<S> {
    /// As `new`, for a grammar that is chosen at run time.
    #[doc(hidden)]
    pub fn of(grammar: &'static Grammar) -> Self {
        Generator::choosing(grammar, Strategy::of(grammar.generating.policy), Rng::unseeded())
    }

    /// As `seeded`, for a grammar that is chosen at run time.
    #[doc(hidden)]
    pub fn seeded_of(grammar: &'static Grammar, seed: u64) -> Self {
        Generator::choosing(grammar, Strategy::Random, Rng::new(seed))
    }

    /// For a caller that will not ask for `expansions`. The texts stay the same.
    #[doc(hidden)]
    pub fn without_counting(self) -> Self {
        Generator { is_counting: false, ..self }
    }

    pub(super) fn choosing(grammar: &'static Grammar, strategy: Strategy, rng: Rng) -> Self {
        let tables = grammar.generating;
        Generator {
            grammar,
            min_len: 0,
            max_len: None,
            stretches: Default::default(),
            writer: Writer::new(tables, strategy, rng),
            hits: vec![0; tables.most_tallies],
            is_counting: true,
            scratch: Scratch::default(),
            deriver: None,
            checker: None,
            checked: None,
            most_turns: u64::MAX,
            symbols: PhantomData,
        }
    }

    pub(crate) fn grammar(&self) -> &'static Grammar {
        self.grammar
    }

    pub(super) fn limit(&self) -> usize {
        if Optional::ExactLengths.is_kept() {
            limit_for(self.min_len, self.max_len)
        } else {
            DEFAULT_MAX_LEN
        }
    }

    #[inline]
    pub(crate) fn generate_id(&mut self, symbol: SymbolId, out: &mut Vec<u8>) -> Result<(), Error> {
        if Optional::Values.is_kept() && self.uses_values(symbol) {
            return self.write_valued(symbol, out);
        }
        match self.grammar.read_back {
            ReadBack::Never => self.write_any(symbol, out),
            ReadBack::Always => self.write_readable(symbol, out),
        }
    }

    /// Whether its rules do, or some label has its value from outside.
    #[inline(always)]
    pub(super) fn uses_values(&self, symbol: SymbolId) -> bool {
        self.grammar.values_of(symbol).is_some() || !self.writer.fixed.is_empty()
    }

    #[inline(never)]
    fn write_readable(&mut self, symbol: SymbolId, out: &mut Vec<u8>) -> Result<(), Error> {
        let start = out.len();
        for _ in 0..MOST_MISREAD {
            self.write_any(symbol, out)?;
            let is_readable = self.is_readable(symbol, &out[start..]);
            if is_readable == Ok(true) {
                return Ok(());
            }
            out.truncate(start);
            is_readable?;
        }
        Err(self.grammar.error(symbol, ALWAYS_MISREAD))
    }

    /// Whether `text`, which the rules of `symbol` have written, also matches.
    fn is_readable(&mut self, symbol: SymbolId, text: &[u8]) -> Result<bool, Error> {
        let grammar = self.grammar;
        let (parser, start) = grammar.parsers[symbol.0];
        let deriver = self.deriver.get_or_insert_with(Box::default);
        deriver
            .derive(parser, start, Goal::Verdict, text)
            .map_err(|cause| grammar.error(symbol, cause))
    }

    #[inline(always)]
    fn write_any(&mut self, symbol: SymbolId, out: &mut Vec<u8>) -> Result<(), Error> {
        let strategy = self.writer.chooser.strategy;
        let result = match strategy {
            _ if self.min_len > 0 => return self.write_measured(symbol, out),
            Strategy::Global
                if Optional::GeneratorTables.is_kept() && self.write_cyclic(symbol, out) =>
            {
                Ok(())
            }
            Strategy::Random
                if Optional::GeneratorTables.is_kept() && self.write_one_fused(symbol, out) =>
            {
                Ok(())
            }
            Strategy::Random => return self.write_steered(symbol, out),
            _ => self.writer.write_text(self.grammar.roots[symbol.0].write, self.limit(), out),
        };
        result.map_err(|cause| self.blame(symbol, cause))
    }

    /// Returns whether the table had the text.
    #[inline(always)]
    fn write_cyclic(&mut self, symbol: SymbolId, out: &mut Vec<u8>) -> bool {
        let limit = self.limit();
        let k = &mut self.writer.chooser.choices_made;
        let text =
            self.grammar.generating.cycle.and_then(|cycle| cycle.expand_at(symbol, k, limit, out));
        text.map(|text| self.hits[text] += 1).is_some()
    }

    /// Returns how many texts the tables gave.
    fn write_fused(
        &mut self,
        symbol: SymbolId,
        most: u64,
        separator: u8,
        out: &mut Vec<u8>,
    ) -> u64 {
        let max_len = self.limit();
        let rng = &mut self.writer.chooser.rng;
        let scratch = &mut self.scratch;
        let hits = if self.is_counting { &mut self.hits[..] } else { &mut [] };
        let job = Job { most, separator: Some(separator), max_len, rng, hits };
        self.grammar.fused[symbol.0].map_or(0, |fused| fused.write_texts(job, scratch, out))
    }

    #[inline]
    fn write_one_fused(&mut self, symbol: SymbolId, out: &mut Vec<u8>) -> bool {
        let max_len = self.limit();
        let rng = &mut self.writer.chooser.rng;
        let scratch = &mut self.scratch;
        let hits = if self.is_counting { &mut self.hits[..] } else { &mut [] };
        self.grammar.fused[symbol.0]
            .map_or(false, |fused| fused.write_one(max_len, rng, hits, scratch, out))
    }

    #[inline]
    fn write_steered(&mut self, symbol: SymbolId, out: &mut Vec<u8>) -> Result<(), Error> {
        let root = &self.grammar.roots[symbol.0];
        let limit = self.limit();
        match limit.checked_sub(root.reserve as usize) {
            Some(slack) => {
                self.writer.chooser.steer(slack, root.explosive);
                self.writer
                    .write_text(root.write, limit, out)
                    .map_err(|cause| self.blame(symbol, cause))
            }
            // Gaps that vanish can still let a text fit.
            None => self.write_measured(symbol, out),
        }
    }

    #[inline(never)]
    fn write_measured(&mut self, symbol: SymbolId, out: &mut Vec<u8>) -> Result<(), Error> {
        if Optional::ExactLengths.is_kept() {
            self.write_stretched(symbol, out)
        } else {
            Err(self.blame(symbol, Cause::too_long(self.limit())))
        }
    }

    #[cold]
    fn blame(&self, symbol: SymbolId, cause: Cause) -> Error {
        if Optional::ExactLengths.is_kept() {
            self.grammar.error_with_least_length(symbol, cause)
        } else {
            self.grammar.error(symbol, cause)
        }
    }

    fn tallied(&self, tallies: &[Tally], symbol: SymbolId) -> u64 {
        let in_tally = |tally: Tally| {
            tally
                .binary_search_by_key(&(symbol.0 as u32), |pair| pair.0)
                .map_or(0, |index| tally[index].1)
        };
        tallies.iter().zip(&self.hits).map(|(tally, hits)| hits * u64::from(in_tally(tally))).sum()
    }
}

#[inline]
pub(super) fn limit_for(min_len: usize, max_len: Option<usize>) -> usize {
    max_len.unwrap_or_else(|| min_len.saturating_mul(2).max(DEFAULT_MAX_LEN)).min(LONGEST_TEXT)
}

impl<S: Symbol> Default for Generator<S> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S> fmt::Debug for Generator<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Generator").finish_non_exhaustive()
    }
}
