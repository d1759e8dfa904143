//! The typed face of a compiled grammar.

pub mod grammar;

use crate::console::Batch;
use crate::runtime::api::grammar::{Grammar, SymbolId};
use crate::runtime::generate::Producer;
use crate::runtime::matching::{Mismatch, Recogniser};
use crate::runtime::suites::{All, Cover, NearMisses};
use crate::runtime::tables::error::Error;
use std::fmt;
use std::marker::PhantomData;

/// A grammar's `Symbol` enum. Only generated code implements this trait.
pub trait Symbol: Copy {
    #[doc(hidden)]
    fn grammar() -> &'static Grammar;
    #[doc(hidden)]
    fn index(self) -> usize;
}

fn id<S: Symbol>(symbol: S) -> SymbolId {
    SymbolId(symbol.index())
}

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
    producer: Producer,
    symbols: PhantomData<S>,
}

impl<S: Symbol> Generator<S> {
    /// Chooses as the grammar's `%choice` says. Random choice gets a fresh seed.
    pub fn new() -> Self {
        Generator { producer: Producer::new(S::grammar(), None), symbols: PhantomData }
    }

    /// Chooses at random, whatever `%choice` says. One seed, grammar and release
    /// of bnfkiln give the same texts on every platform.
    pub fn seeded(seed: u64) -> Self {
        Generator { producer: Producer::new(S::grammar(), Some(seed)), symbols: PhantomData }
    }

    /// Limits each text to `bytes`. Without this, [`generate`](Self::generate) and
    /// [`invalid`](Self::invalid) keep to 4,096 bytes.
    #[must_use]
    pub fn max_len(mut self, bytes: usize) -> Self {
        self.producer.set_max_len(bytes);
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
        self.producer.generate(id(symbol), out)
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
            count -= self.producer.generate_some(id(symbol), count, b'\n', out)?;
        }
        Ok(())
    }

    /// How often `symbol` has been expanded so far, on its own or inside others.
    #[inline]
    pub fn expansions(&self, symbol: S) -> u64 {
        self.producer.expansions(id(symbol))
    }

    /// Every text of `symbol` once, in byte order.
    ///
    /// An error is the last item. It comes first if the language is infinite and
    /// [`max_len`](Self::max_len) was not set.
    ///
    /// ```
    /// use bnfkiln::grammars::phrase_generator::{Generator, Symbol};
    ///
    /// let texts: Result<Vec<_>, _> = Generator::new().all(Symbol::Article).collect();
    /// assert_eq!(texts?, ["a", "the"]);
    /// # Ok::<(), bnfkiln::Error>(())
    /// ```
    pub fn all(&self, symbol: S) -> impl Iterator<Item = Result<String, Error>> {
        All::new(S::grammar(), id(symbol), self.producer.max_len())
    }

    /// A small set of texts, always the same, that together use every alternative
    /// reachable from `symbol`. An error is the last item.
    pub fn cover(&self, symbol: S) -> impl Iterator<Item = Result<String, Error>> {
        Cover::new(S::grammar(), id(symbol), self.producer.max_len())
    }

    /// An endless run of texts that are one small edit from a text of `symbol` and
    /// do not match it. It ends with an error if none can be found.
    pub fn invalid(&mut self, symbol: S) -> impl Iterator<Item = Result<String, Error>> {
        NearMisses::new(S::grammar(), id(symbol), self.producer.fork())
    }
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

/// Matches and translates texts. It keeps its scratch space between calls.
///
/// ```
/// use bnfkiln::grammars::incitatus::{Matcher, Symbol};
///
/// let mut matcher = Matcher::new();
/// assert!(matcher.matches(Symbol::Number, "Seven")?);
///
/// let mut out = Vec::new();
/// assert!(matcher.translate(Symbol::START, "what is one plus two", &mut out)?);
/// assert_eq!(out, b"clop clop clop.");
/// # Ok::<(), bnfkiln::Error>(())
/// ```
pub struct Matcher<S> {
    recogniser: Recogniser,
    symbols: PhantomData<S>,
}

impl<S: Symbol> Matcher<S> {
    /// A matcher for every symbol of the grammar.
    pub fn new() -> Self {
        Matcher { recogniser: Recogniser::new(S::grammar()), symbols: PhantomData }
    }

    /// Whether the whole of `text` is in the language of `symbol`.
    ///
    /// # Errors
    ///
    /// If the general machine reaches its work or memory limit.
    #[inline]
    pub fn matches(&mut self, symbol: S, text: impl AsRef<[u8]>) -> Result<bool, Error> {
        self.recogniser.matches(id(symbol), text.as_ref())
    }

    /// Appends to `verdicts` whether each line of `text` matches `symbol`. Lines end in
    /// LF or CRLF. This is faster than [`matches`](Self::matches) on each line.
    ///
    /// ```
    /// use bnfkiln::grammars::incitatus::{Matcher, Symbol};
    ///
    /// let mut verdicts = Vec::new();
    /// Matcher::new().match_lines(Symbol::Number, "one\r\nzero\nnine", &mut verdicts)?;
    /// assert_eq!(verdicts, [true, false, true]);
    /// # Ok::<(), bnfkiln::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As `matches`. The verdicts before the line that failed stay in `verdicts`.
    pub fn match_lines(
        &mut self,
        symbol: S,
        text: impl AsRef<[u8]>,
        verdicts: &mut Vec<bool>,
    ) -> Result<(), Error> {
        let (mut rest, mut feeds, mut found) = (text.as_ref(), Vec::new(), Vec::new());
        while !rest.is_empty() {
            let taken = if let Some(batch) = Batch::at_start_of(rest, &mut feeds) {
                let result = self.match_batch(symbol, &batch, &mut found);
                verdicts.extend(found.iter().map(|&verdict| verdict != 0));
                result.map(|()| batch.bytes().len())?
            } else {
                let line = rest.split(|&byte| byte == b'\n').next().unwrap_or(rest);
                verdicts.push(self.matches(symbol, line.strip_suffix(b"\r").unwrap_or(line))?);
                rest.len().min(line.len() + 1)
            };
            rest = &rest[taken..];
        }
        Ok(())
    }

    /// Where and why `text` does not match `symbol`, or `None` if it does.
    ///
    /// # Errors
    ///
    /// If the general machine reaches its work or memory limit.
    pub fn explain(
        &mut self,
        symbol: S,
        text: impl AsRef<[u8]>,
    ) -> Result<Option<Mismatch>, Error> {
        self.recogniser.explain(id(symbol), text.as_ref())
    }

    /// Appends the translation of `text` to `out` and returns `true`, or returns
    /// `false` if `text` does not match. `%otherwise` and `%stop` play no part here.
    ///
    /// # Errors
    ///
    /// If a work or memory limit is reached. `out` is then as it was.
    #[inline]
    pub fn translate(
        &mut self,
        symbol: S,
        text: impl AsRef<[u8]>,
        out: &mut Vec<u8>,
    ) -> Result<bool, Error> {
        self.recogniser.translate(id(symbol), text.as_ref(), out)
    }

    /// For drivers: sets `verdicts` to 1 for each line of `batch` that matches, else 0.
    #[doc(hidden)]
    pub fn match_batch(
        &mut self,
        symbol: S,
        batch: &Batch<'_>,
        verdicts: &mut Vec<u32>,
    ) -> Result<(), Error> {
        self.recogniser.match_batch(id(symbol), batch, verdicts)
    }
}

impl<S: Symbol> Default for Matcher<S> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S> fmt::Debug for Matcher<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Matcher").finish_non_exhaustive()
    }
}
