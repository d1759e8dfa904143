//! Every text, a covering set, and near misses.

use crate::runtime::api::generator::{Generator, LONGEST_TEXT};
use crate::runtime::api::matcher::Matcher;
use crate::runtime::generate::{Rng, Strategy, Writer};
use crate::runtime::suites::{
    All, Cover, Language, NearMisses, Oversteps, Routes, LONGEST_UNASKED,
};
use crate::runtime::tables::{Cause, Error, ErrorKind, ReadBack, SymbolId};

const CANNOT_BE_LISTED: Cause =
    Cause(ErrorKind::UsesValues, "cannot have all its texts listed, since they depend on values");
/// A near miss is made from a text whose counts keep within so much of their low ends.
const TURNS_OF_NEAR_MISSES: u64 = 5;

impl<S: Copy + Into<SymbolId>> Generator<S> {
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
        self.twin().every_text(symbol.into(), self.max_len)
    }

    /// A small set of texts, always the same, that together use every alternative
    /// reachable from `symbol`, and both ends of every count and integer range. An error is the
    /// last item.
    pub fn cover(&self, symbol: S) -> impl Iterator<Item = Result<String, Error>> {
        let grammar = self.grammar;
        let symbol = symbol.into();
        let mut twin = self.twin();
        twin.min_len = 0;
        let must_match = twin.must_match(symbol);
        let writer = self.planned_writer(symbol);
        let root = &grammar.roots[symbol.0];
        let cover = Cover::new(grammar.generating, writer, root, self.routes(symbol), self.max_len);
        let texts = must_match.is_ok().then_some(cover).into_iter().flatten();
        let texts = texts
            .map(move |text| text.map_err(|cause| grammar.error_with_least_length(symbol, cause)));
        must_match.err().map(Err).into_iter().chain(twin.only_readable(symbol, texts))
    }

    /// An endless run of texts that are one small edit from a text of `symbol`, or one past the end
    /// of a count or integer range, and do not match it. It ends with an error if none can be
    /// found.
    pub fn invalid(&mut self, symbol: S) -> impl Iterator<Item = Result<String, Error>> {
        self.offshoot().near_misses(symbol.into())
    }
}

impl<S> Generator<S> {
    /// A generator that gives the same texts as this one did when it was new, if it still is.
    #[doc(hidden)]
    pub fn twin(&self) -> Generator<SymbolId> {
        let chooser = &self.writer.chooser;
        self.lend_lengths(Generator::choosing(self.grammar, chooser.strategy, chooser.rng))
    }

    /// A random generator, for an iterator that does not borrow this one.
    pub(super) fn offshoot(&mut self) -> Generator<SymbolId> {
        let seeded = Generator::seeded_of(self.grammar, self.writer.chooser.rng.draw());
        self.lend_lengths(seeded)
    }

    fn lend_lengths(&self, other: Generator<SymbolId>) -> Generator<SymbolId> {
        let mut other = other.without_counting();
        (other.min_len, other.max_len) = (self.min_len, self.max_len);
        other.writer.fixed.clone_from(&self.writer.fixed);
        other.stretches = self.stretches.clone();
        other
    }

    fn planned_writer(&self, symbol: SymbolId) -> Writer {
        let strategy = if self.uses_values(symbol) { Strategy::Guided } else { Strategy::Planned };
        let mut writer = Writer::new(self.grammar.generating, strategy, Rng::new(0));
        writer.fixed.clone_from(&self.writer.fixed);
        writer
    }

    /// Whether a text that its rules have written may still not match. It fails if none can be
    /// written.
    fn must_match(&mut self, symbol: SymbolId) -> Result<bool, Error> {
        match self.uses_values(symbol) {
            true => self.check_start(symbol),
            false => Ok(self.grammar.read_back == ReadBack::Always),
        }
    }

    pub(super) fn routes(&self, symbol: SymbolId) -> Routes {
        Routes::new(self.grammar.generating, &self.grammar.spelling.network, symbol)
    }
}

impl Generator<SymbolId> {
    pub(super) fn every_text(
        mut self,
        symbol: SymbolId,
        max_len: Option<usize>,
    ) -> impl Iterator<Item = Result<String, Error>> {
        let grammar = self.grammar;
        let limit = max_len.unwrap_or(LONGEST_TEXT);
        let misfit = match self.uses_values(symbol) {
            true => Some(grammar.error(symbol, CANNOT_BE_LISTED)),
            false => (self.min_len > 0).then(|| self.stretch_up_to(symbol, limit).err()).flatten(),
        };
        let all = || All::new(grammar.spelling, grammar.generating, symbol, self.min_len, max_len);
        let texts = misfit.is_none().then(all).into_iter().flatten();
        let texts = texts.map(move |text| text.map_err(|cause| grammar.error(symbol, cause)));
        misfit.map(Err).into_iter().chain(self.only_readable(symbol, texts))
    }

    /// Leaves out the texts that `%longest-match` would cut otherwise than they were written.
    pub(super) fn only_readable(
        mut self,
        symbol: SymbolId,
        texts: impl Iterator<Item = Result<String, Error>>,
    ) -> impl Iterator<Item = Result<String, Error>> {
        let must_match = self.must_match(symbol) == Ok(true);
        texts.filter_map(move |text| match text {
            Ok(text) if must_match => {
                self.checker().matches(symbol, &text).map(|is| is.then_some(text)).transpose()
            }
            text => Some(text),
        })
    }

    pub(super) fn near_misses(
        mut self,
        symbol: SymbolId,
    ) -> impl Iterator<Item = Result<String, Error>> {
        let grammar = self.grammar;
        let limit = self.max_len.unwrap_or(LONGEST_UNASKED);
        let oversteps = Oversteps::new(
            grammar.generating,
            self.planned_writer(symbol),
            &grammar.roots[symbol.0],
            self.routes(symbol),
            limit,
        );
        self.most_turns = TURNS_OF_NEAR_MISSES;
        let fault = self.must_match(symbol).err();
        let language = SymbolLanguage { symbol, generator: self, matcher: Matcher::of(grammar) };
        let texts = fault.is_none().then(|| NearMisses::new(language, oversteps));
        fault.map(Err).into_iter().chain(texts.into_iter().flatten())
    }

    pub(super) fn text_of(&mut self, symbol: SymbolId) -> Result<String, Error> {
        let mut text = Vec::new();
        self.generate(symbol, &mut text)?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    }
}

struct SymbolLanguage {
    symbol: SymbolId,
    generator: Generator<SymbolId>,
    matcher: Matcher<SymbolId>,
}

impl Language for SymbolLanguage {
    fn rng(&mut self) -> &mut Rng {
        &mut self.generator.writer.chooser.rng
    }

    fn lengths(&self) -> std::ops::RangeInclusive<usize> {
        match self.generator.uses_values(self.symbol) {
            true => 0..=self.generator.max_len.unwrap_or(LONGEST_TEXT),
            false => self.generator.min_len..=self.generator.limit(),
        }
    }

    fn random_text(&mut self) -> Result<String, Error> {
        self.generator.text_of(self.symbol)
    }

    fn foreign_text(&mut self) -> String {
        let symbols = self.generator.grammar.roots.len();
        let any = SymbolId(self.rng().below(symbols));
        let min_len = std::mem::take(&mut self.generator.min_len);
        let fixed = std::mem::take(&mut self.generator.writer.fixed);
        let text = self.generator.text_of(any);
        self.generator.writer.fixed = fixed;
        self.generator.min_len = min_len;
        text.unwrap_or_default()
    }

    /// A line that matches `%stop` would end a judge's input, so it is no near miss.
    fn rejects(&mut self, text: &str) -> Result<bool, Error> {
        Ok(!self.matcher.matches(self.symbol, text)? && !self.matcher.is_stop(text.as_bytes())?)
    }

    fn blame(&self, cause: Cause) -> Error {
        self.generator.grammar.error(self.symbol, cause)
    }
}
