//! No text twice.

use crate::runtime::api::generator::Generator;
use crate::runtime::generate::Rng;
use crate::runtime::measure::Bounds;
use crate::runtime::suites::{Distinct, Supply, EXHAUSTED};
use crate::runtime::tables::{Cause, Error, ErrorKind, SymbolId};
use std::iter::{repeat_with, successors};

/// Stretched texts get this many bytes to spare at first, and then twice as many each time.
const FIRST_SPARE: u64 = 16;
const NO_NEW_TEXT: Cause = Cause(
    ErrorKind::Exhausted,
    "has no more texts that chance can find, and values rule out a list",
);
const NO_NEW_NEAR_MISS: Cause =
    Cause(ErrorKind::Exhausted, "has no more near misses that the search can find");

impl<S: Copy + Into<SymbolId>> Generator<S> {
    /// Texts of `symbol` as [`generate`](Self::generate) chooses them, but none twice. Once those
    /// mostly repeat, it turns to rarer ones, so it finds every text that is within the lengths.
    /// With values, it finds only those that chance does.
    ///
    /// An error is the last item: [`ErrorKind::Exhausted`] if the texts run out, and
    /// [`ErrorKind::MemoryLimit`] after ten million.
    ///
    /// ```
    /// use bnfkiln::grammars::phrase_generator::{Generator, Symbol};
    ///
    /// let nouns = Generator::seeded(1).unique(Symbol::Noun).map_while(Result::ok);
    /// assert_eq!(nouns.count(), 5);
    /// ```
    pub fn unique(&mut self, symbol: S) -> impl Iterator<Item = Result<String, Error>> {
        let symbol = symbol.into();
        let name = self.grammar.names.name_of(symbol);
        // First, so that the twins share it.
        let stretch = (!self.uses_values(symbol)).then(|| self.stretch_up_to(symbol, self.limit()));
        let mut usual = self.twin();
        usual.writer.chooser.rng = self.split_rng();
        let mut supplies =
            vec![Supply::Random(Box::new(repeat_with(move || usual.text_of(symbol))))];
        let Some(stretch) = stretch else { return Distinct::new(supplies, name, NO_NEW_TEXT) };
        let least = self.min_len as u64;
        let limit = self.limit() as u64;
        // If the lengths cannot be had, the first supply says why, or the last does without them.
        if let Ok(stretch) = stretch {
            let doubled = |&spare: &u64| (least + spare < limit).then_some(2 * spare);
            for spare in successors(Some(FIRST_SPARE), doubled) {
                let stretch = stretch.clone();
                let grammar = self.grammar;
                let mut rng = self.split_rng();
                let texts = repeat_with(move || {
                    let mut text = Vec::new();
                    let wanted = Bounds { least, most: limit.min(least + spare) };
                    stretch
                        .write_within(wanted, &mut rng, &mut text)
                        .map_err(|cause| grammar.error(symbol, cause))?;
                    Ok(String::from_utf8_lossy(&text).into_owned())
                });
                supplies.push(Supply::Random(Box::new(self.twin().only_readable(symbol, texts))));
            }
        }
        supplies.push(Supply::List(Box::new(self.twin().every_text(symbol, Some(self.limit())))));
        Distinct::new(supplies, name, EXHAUSTED)
    }

    /// As [`invalid`](Self::invalid), but no text twice. It ends as [`unique`](Self::unique) does.
    pub fn unique_invalid(&mut self, symbol: S) -> impl Iterator<Item = Result<String, Error>> {
        let supply = Supply::Random(Box::new(self.offshoot().near_misses(symbol.into())));
        Distinct::new(vec![supply], self.grammar.names.name_of(symbol.into()), NO_NEW_NEAR_MISS)
    }

    fn split_rng(&mut self) -> Rng {
        Rng::new(self.writer.chooser.rng.draw())
    }
}
