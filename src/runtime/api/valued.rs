//! Generating a text with values.

use super::generator::{Generator, LONGEST_TEXT};
use super::matcher::Matcher;
use crate::runtime::generate::{Allowance, DEFAULT_MAX_LEN, MOST_WASTE};
use crate::runtime::tables::{Cause, Error, ErrorKind, Optional, ReadBack, SymbolId};

/// So often is a whole text begun, if it meets a dead end, is too long or does not match.
const TRIES: usize = 100;
/// Of those, so many may fail after much work.
const COSTLY_TRIES: usize = 4;
const NEVER_MATCHES: Cause =
    Cause(ErrorKind::DeadEnd, "has written 100 texts in a row that do not match it");
pub(super) const NO_LEAST_LENGTH: Cause = Cause(
    ErrorKind::UsesValues,
    "cannot be given a least length, since its texts depend on values",
);

impl<S> Generator<S> {
    #[inline(never)]
    pub(super) fn write_valued(
        &mut self,
        symbol: SymbolId,
        out: &mut Vec<u8>,
    ) -> Result<(), Error> {
        let grammar = self.grammar;
        let must_match = self.check_start(symbol)?;
        let root = &grammar.roots[symbol.0];
        let limit = self.max_len.unwrap_or(LONGEST_TEXT);
        let slack = match self.max_len {
            None if !root.ends_by_chance => DEFAULT_MAX_LEN,
            _ => limit.saturating_sub(root.reserve as usize),
        };
        let is_tight = self.max_len.is_some();
        let most_turns = if is_tight { self.most_turns.min(slack as u64) } else { self.most_turns };
        let mut allowance = Allowance { slack, most_turns, is_tight };
        let mut cause = NEVER_MATCHES;
        let mut costly = 0;
        for _ in 0..TRIES {
            let start = out.len();
            match self.writer.write_with_values(root, allowance, limit, out) {
                Ok(()) => {
                    let matches = if must_match {
                        self.checker().matches_id(symbol, &out[start..])
                    } else {
                        Ok(true)
                    };
                    if matches == Ok(true) {
                        return Ok(());
                    }
                    out.truncate(start);
                    matches?;
                }
                Err(failure) => {
                    cause = failure;
                    match failure.0 {
                        ErrorKind::TooLong(_) if is_tight => {
                            allowance.slack -= (allowance.slack + 3) / 4;
                            allowance.most_turns /= 2;
                        }
                        ErrorKind::DeadEnd => {
                            costly += usize::from(self.writer.bytes_wasted() > MOST_WASTE)
                        }
                        _ => break,
                    }
                }
            }
            if costly == COSTLY_TRIES {
                break;
            }
        }
        Err(grammar.error(symbol, cause))
    }

    /// Whether a text of `symbol` must be matched before it is given, if any can be written.
    pub(super) fn check_start(&mut self, symbol: SymbolId) -> Result<bool, Error> {
        let unbound = self.grammar.values_of(symbol).and_then(|valued| valued.unbound);
        let fault = unbound.map(|why| Cause(ErrorKind::UsesValues, why));
        if let Some(cause) = fault.or_else(|| Some(NO_LEAST_LENGTH).filter(|_| self.min_len > 0)) {
            return Err(self.grammar.error(symbol, cause));
        }
        let may_misread = matches!(self.grammar.read_back, ReadBack::Always);
        Ok(Optional::Settings.is_kept() && self.check_settings(symbol)? || may_misread)
    }

    pub(super) fn checker(&mut self) -> &mut Matcher<SymbolId> {
        let grammar = self.grammar;
        self.checker.get_or_insert_with(|| Box::new(Matcher::of(grammar)))
    }
}
