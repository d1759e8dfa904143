//! Gives labels their values from outside.

use crate::runtime::api::generator::Generator;
use crate::runtime::generate::Check;
use crate::runtime::tables::{Cause, Error, ErrorKind, SymbolId};
use std::fmt::Display;

const NO_SUCH_LABEL: Cause =
    Cause(ErrorKind::BadSetting, "has no label of that name in its grammar");
const NOT_REACHED: Cause = Cause(ErrorKind::BadSetting, "does not reach a label that is set");

impl<S> Generator<S> {
    /// Fixes the value of every `label`. There is then no default length limit.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::BadSetting`] if the grammar has no such label. Generating gives that too, if the
    /// symbol does not reach the label, or reaches one whose item cannot have this value.
    pub fn set(mut self, label: &str, value: impl Display) -> Result<Self, Error> {
        let site = self.grammar.settable.iter().find(|site| site.name == label);
        let site =
            site.ok_or_else(|| self.grammar.error(self.grammar.start_symbol, NO_SUCH_LABEL))?;
        let fixed = &mut self.writer.fixed;
        fixed.resize(fixed.len().max(site.label as usize + 1), None);
        fixed[site.label as usize] = Some(value.to_string());
        self.checked = None;
        Ok(self)
    }

    /// Returns whether only matching a text can show that the values fit.
    pub(in crate::runtime::api) fn check_settings(
        &mut self,
        symbol: SymbolId,
    ) -> Result<bool, Error> {
        if self.writer.fixed.is_empty() {
            return Ok(false);
        } else if let Some((_, must_match)) = self.checked.filter(|known| known.0 == symbol) {
            return Ok(must_match);
        }
        let grammar = self.grammar;
        let mut is_reached = vec![false; grammar.generating.rules];
        self.routes(symbol).reached.iter().for_each(|&rule| is_reached[rule] = true);
        let mut must_match = false;
        for (label, value) in (0..).zip(self.writer.fixed.clone()) {
            let Some(value) = value else { continue };
            let sites = grammar
                .settable
                .iter()
                .filter(|it| it.label == label && is_reached[it.rule as usize]);
            sites.clone().next().ok_or_else(|| grammar.error(symbol, NOT_REACHED))?;
            for site in sites {
                let fits = match site.check {
                    Check::Regular(dfa) => dfa.verdict(value.as_bytes()) != 0,
                    Check::Symbol(item) => self.checker().matches(item, &value)?,
                    Check::Nothing => true,
                };
                fits.then_some(()).ok_or_else(|| {
                    grammar.error(symbol, Cause(ErrorKind::BadSetting, site.complaint))
                })?;
                must_match |= !site.is_sure;
            }
        }
        self.checked = Some((symbol, must_match));
        Ok(must_match)
    }
}
