//! Texts of a least length, and what to say when no text fits.

use crate::runtime::api::generator::{Generator, LONGEST_TEXT};
use crate::runtime::api::grammar::Grammar;
use crate::runtime::measure::{spell_out, Bounds, NormalForm, Stretch};
use crate::runtime::tables::{Cause, Error, ErrorKind, Machine, ReadBack, SymbolId};
use std::collections::hash_map::Entry;
use std::sync::Arc;

const NO_SUCH_LENGTH: Cause = Cause(ErrorKind::NoSuchLength, "has no text within those lengths");
pub(super) const CANNOT_BE_COUNTED: Cause =
    Cause(ErrorKind::UsesValues, "cannot be counted, since its texts depend on values");
const MAY_BE_MISREAD: Cause = Cause(
    ErrorKind::WorkLimit,
    "cannot be counted, since its lexer may cut its texts into other tokens than it means",
);

impl<S> Generator<S> {
    /// Makes each text at least `bytes` long. Choice is then random whatever `%choice` says, and
    /// [`expansions`](Self::expansions) stands still. [`cover`](Self::cover) takes no notice.
    ///
    /// ```
    /// use bnfkiln::grammars::json::{Generator, Symbol};
    ///
    /// let mut text = Vec::new();
    /// Generator::seeded(1).min_len(10_000).max_len(10_000).generate(Symbol::START, &mut text)?;
    /// assert_eq!(text.len(), 10_000);
    /// # Ok::<(), bnfkiln::Error>(())
    /// ```
    #[must_use]
    pub fn min_len(mut self, bytes: usize) -> Self {
        self.min_len = bytes;
        self
    }

    /// The symbol's lengths, of which one is within `min_len` and `limit`.
    pub(super) fn stretch_up_to(
        &mut self,
        symbol: SymbolId,
        limit: usize,
    ) -> Result<Arc<Stretch>, Error> {
        let name = self.grammar.names.name_of(symbol);
        let stretch = match self.stretches.entry(symbol.0) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                place.insert(Arc::new(stretch_of(self.grammar.normal_form(symbol), name)?))
            }
        };
        check_fit(stretch, self.min_len, limit, name)?;
        Ok(Arc::clone(stretch))
    }

    pub(in crate::runtime::api) fn write_stretched(
        &mut self,
        symbol: SymbolId,
        out: &mut Vec<u8>,
    ) -> Result<(), Error> {
        let stretch = self.stretch_up_to(symbol, self.limit())?;
        let wanted = Bounds { least: self.min_len as u64, most: self.limit() as u64 };
        // The default limit is no wish for texts that long.
        let most = self.max_len.map_or(wanted.most.min(2 * wanted.least), |_| wanted.most);
        let rng = &mut self.writer.chooser.rng;
        if stretch.try_freely(wanted, rng, out) {
            return Ok(());
        }
        let written = stretch.write_within(Bounds { most, ..wanted }, rng, out);
        written.map_err(|cause| self.grammar.error(symbol, cause))
    }
}

pub fn stretch_of(normal_form: NormalForm, symbol: &'static str) -> Result<Stretch, Error> {
    Stretch::new(normal_form).map_err(|cause| Error::new(cause, symbol))
}

pub fn check_fit(
    stretch: &Stretch,
    least: usize,
    most: usize,
    symbol: &'static str,
) -> Result<(), Error> {
    if least > LONGEST_TEXT {
        return Err(Error::new(Cause::too_long(LONGEST_TEXT), symbol));
    }
    let cause = if least == 0 { Cause::too_long(most) } else { NO_SUCH_LENGTH };
    let misfit = stretch.misfit(Bounds { least: least as u64, most: most as u64 });
    misfit.map_or(Ok(()), |nearest| Err(Error::new(cause, symbol).with_nearest(nearest)))
}

impl Grammar {
    pub fn normal_form(&self, symbol: SymbolId) -> NormalForm {
        spell_out(&self.spelling.network, self.generating, symbol)
    }

    /// As `normal_form`, if all its texts match.
    pub fn countable_form(&self, symbol: SymbolId) -> Result<NormalForm, Error> {
        match (self.read_back, self.machines[symbol.0]) {
            (_, Machine::Search) => Err(self.error(symbol, CANNOT_BE_COUNTED)),
            (ReadBack::Always, Machine::Parser) => Err(self.error(symbol, MAY_BE_MISREAD)),
            _ => Ok(self.normal_form(symbol)),
        }
    }

    /// As `error`, and if no text at all fits a limit, with the least length that would do.
    pub(in crate::runtime::api) fn error_with_least_length(
        &self,
        symbol: SymbolId,
        cause: Cause,
    ) -> Error {
        let least = match cause.0 {
            _ if self.values_of(symbol).is_some() => None,
            ErrorKind::TooLong(limit) if limit < self.roots[symbol.0].reserve as usize => {
                let normal_form = self.normal_form(symbol);
                Some(normal_form.bounds()[normal_form.root].least)
                    .filter(|&least| least > limit as u64)
            }
            _ => None,
        };
        self.error(symbol, cause).with_nearest([None, least])
    }
}
