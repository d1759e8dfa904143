//! Exact counts, and texts that are all equally likely.

use super::lengths::{check_fit, stretch_of, CANNOT_BE_COUNTED};
use crate::runtime::api::generator::{limit_for, Generator};
use crate::runtime::count::{survey, CountTable, Counted};
use crate::runtime::generate::Rng;
use crate::runtime::measure::{Bounds, NormalForm};
use crate::runtime::suites::{Distinct, Supply, EXHAUSTED, MOST_DISTINCT};
use crate::runtime::tables::{Cause, Error, ErrorKind, SymbolId};
use num_bigint::BigUint;
use std::fmt;
use std::sync::Arc;

/// The derivations that are looked through for texts that chance has not found.
const MOST_RANKS: usize = 2 * MOST_DISTINCT;
const TOO_MANY_RANKS: Cause = Cause(
    ErrorKind::WorkLimit,
    "has no more texts that differ within the limit of 20 million derivations",
);

/// How many texts a symbol has. It displays as a decimal number of any size, or as `infinite`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Count {
    number: Option<BigUint>,
    counted: Counted,
}

impl Count {
    /// Whether there is no end of texts.
    pub fn is_infinite(&self) -> bool {
        self.number.is_none()
    }

    /// Whether a text counts once for each of its derivations. That is so only for a grammar that
    /// may be ambiguous, at lengths where its texts are too many to be told apart.
    pub fn is_of_derivations(&self) -> bool {
        self.counted == Counted::Derivations
    }

    /// The number, if it is finite and fits.
    pub fn to_u128(&self) -> Option<u128> {
        self.number.as_ref()?.try_into().ok()
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.number {
            Some(number) => number.fmt(f),
            None => f.pad("infinite"),
        }
    }
}

/// An endless run of texts that are all equally likely.
#[derive(Clone)]
pub struct Uniform {
    count_table: Arc<CountTable>,
    counted: Counted,
    symbol: &'static str,
    rng: Rng,
}

impl Uniform {
    /// Whether it is derivations that are equally likely, as in [`Count::is_of_derivations`].
    pub fn is_of_derivations(&self) -> bool {
        self.counted == Counted::Derivations
    }

    /// The same, but no text twice. It ends as [`Generator::unique`] does.
    pub fn unique(self) -> impl Iterator<Item = Result<String, Error>> {
        let count_table = Arc::clone(&self.count_table);
        let symbol = self.symbol;
        let ranks = usize::try_from(&count_table.total).ok().filter(|&ranks| ranks <= MOST_RANKS);
        let rest =
            (0..ranks.unwrap_or(MOST_RANKS)).map(move |rank| Ok(count_table.text(&rank.into())));
        let supplies = vec![Supply::Random(Box::new(self.map(Ok))), Supply::List(Box::new(rest))];
        Distinct::new(supplies, symbol, ranks.map_or(TOO_MANY_RANKS, |_| EXHAUSTED))
    }
}

impl Iterator for Uniform {
    type Item = String;

    fn next(&mut self) -> Option<String> {
        Some(self.count_table.text(&self.count_table.random_rank(&mut self.rng)))
    }
}

impl fmt::Debug for Uniform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Uniform").finish_non_exhaustive()
    }
}

/// What is counted. It stands apart from a grammar's tables, so the command can get it from a
/// grammar file's program, which has no big integers.
pub struct Subject {
    pub normal_form: NormalForm,
    pub symbol: &'static str,
    pub min_len: usize,
    pub max_len: Option<usize>,
}

impl Subject {
    pub fn count(&self) -> Result<Count, Error> {
        let is_infinite =
            self.normal_form.sccs.iter().any(|scc| self.normal_form.is_recursive(scc));
        if is_infinite && self.max_len.is_none() {
            return Ok(Count { number: None, counted: Counted::Texts });
        }
        let (count_table, counted) =
            self.count_table(self.max_len.map_or(u64::MAX, |bytes| bytes as u64))?;
        Ok(Count { number: Some(count_table.total), counted })
    }

    pub fn uniform(&self, seed: Option<u64>) -> Result<Uniform, Error> {
        let limit = limit_for(self.min_len, self.max_len);
        check_fit(
            &stretch_of(self.normal_form.clone(), self.symbol)?,
            self.min_len,
            limit,
            self.symbol,
        )?;
        let (count_table, counted) = self.count_table(limit as u64)?;
        let rng = seed.map_or_else(Rng::unseeded, Rng::new);
        Ok(Uniform { count_table: Arc::new(count_table), counted, symbol: self.symbol, rng })
    }

    fn count_table(&self, most: u64) -> Result<(CountTable, Counted), Error> {
        let found = survey(&self.normal_form, Bounds { least: self.min_len as u64, most });
        found.map_err(|cause| Error::new(cause, self.symbol))
    }
}

impl<S: Copy + Into<SymbolId>> Generator<S> {
    /// The exact number of texts of `symbol` within [`min_len`](Self::min_len) and
    /// [`max_len`](Self::max_len). Without the second, there is no length limit.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::TooLongToCount`], at once, if it would take too long, and
    /// [`ErrorKind::UsesValues`].
    ///
    /// ```
    /// use bnfkiln::grammars::phrase_generator::{Generator, Symbol};
    ///
    /// assert_eq!(Generator::new().count(Symbol::IntransSentence)?.to_u128(), Some(1_389_920));
    /// # Ok::<(), bnfkiln::Error>(())
    /// ```
    pub fn count(&self, symbol: S) -> Result<Count, Error> {
        self.subject(symbol.into())?.count()
    }

    /// Texts of `symbol` within the lengths, each as likely as any other, whatever the weights.
    ///
    /// # Errors
    ///
    /// If no text fits, or as [`count`](Self::count).
    pub fn uniform(&mut self, symbol: S) -> Result<Uniform, Error> {
        self.subject(symbol.into())?.uniform(Some(self.writer.chooser.rng.draw()))
    }

    fn subject(&self, symbol: SymbolId) -> Result<Subject, Error> {
        if self.uses_values(symbol) {
            return Err(self.grammar.error(symbol, CANNOT_BE_COUNTED));
        }
        let normal_form = self.grammar.countable_form(symbol)?;
        let symbol = self.grammar.names.name_of(symbol);
        Ok(Subject { normal_form, symbol, min_len: self.min_len, max_len: self.max_len })
    }
}
