//! Every mistake of a text, and the tree of the text that repairs them.

use super::matcher::Matcher;
use super::tree::Tree;
use crate::runtime::matching::Mismatch;
use crate::runtime::parse::{Edits, Goal, Repair, Repairer};
use crate::runtime::tables::{Cause, Error, ErrorKind, SymbolId};
use crate::runtime::text::Places;

const NO_LEXER: Cause = Cause(
    ErrorKind::NoRecovery,
    "cannot recover from a mistake, which needs `%longest-match` and a symbol with gaps",
);
const USES_VALUES: Cause =
    Cause(ErrorKind::NoRecovery, "cannot recover from a mistake, since it uses values");
const NO_REPAIR: Cause = Cause(ErrorKind::NoRecovery, "has found no way to repair this text");

/// What has been found in a text so far.
#[derive(Default)]
struct Findings {
    mismatches: Vec<Mismatch>,
    edits: Edits,
    places: Places,
}

impl<S: Copy + Into<SymbolId>> Matcher<S> {
    /// As [`parse`](Self::parse), but it goes on after a mistake. It gives the tree of the repaired
    /// text, and a [`Mismatch`] for each repair. A text that matches has none, and takes no longer.
    ///
    /// The tree has all that the rules require. [`Node::is_missing`](crate::Node::is_missing) and
    /// [`Node::is_broken`](crate::Node::is_broken) tell what was not in the text.
    ///
    /// ```
    /// use bnfkiln::grammars::script::{Matcher, Symbol};
    ///
    /// let (tree, mismatches) = Matcher::new().recover(Symbol::START, "a = 1 +;\nb = 2;\nf(c;")?;
    /// assert_eq!(Vec::from_iter(mismatches.iter().map(|it| it.line())), [1, 3]);
    /// let sound = tree.root().children().filter(|statement| !statement.is_broken());
    /// assert_eq!(Vec::from_iter(sound.map(|statement| statement.text())), ["b = 2;"]);
    /// # Ok::<(), bnfkiln::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the grammar has neither `%longest-match` nor ANTLR's notation, the symbol uses values,
    /// or a limit is reached.
    pub fn recover<'text>(
        &mut self,
        symbol: S,
        text: &'text str,
    ) -> Result<(Tree<'text, S>, Vec<Mismatch>), Error> {
        let symbol = symbol.into();
        let mut findings = Findings::default();
        let tree = self.repaired_tree(symbol, text, &mut findings);
        self.engines.deriver.edits = Edits::default();
        Ok((tree.map_err(|cause| self.grammar().error(symbol, cause))?, findings.mismatches))
    }

    fn repaired_tree<'text>(
        &mut self,
        symbol: SymbolId,
        text: &'text str,
        findings: &mut Findings,
    ) -> Result<Tree<'text, S>, Cause> {
        if self.grammar().values_of(symbol).is_some() {
            return Err(USES_VALUES);
        }
        let (parser, start) = self.grammar().parsers[symbol.0];
        let tables = self.grammar().expectations[symbol.0];
        let bytes = text.as_bytes();
        let mut repairer = Repairer::new(parser, tables, bytes).ok_or(NO_LEXER)?;
        if !self.engines.deriver.derive(parser, start, Goal::Derivation, bytes)? {
            let result = self.repair_all(symbol, bytes, &mut repairer, findings);
            if result.is_err() && self.engines.deriver.origin() > 0 {
                findings.add(repairer.give_up(&mut self.engines.deriver, start)?);
            } else {
                self.engines.deriver.end_repairs();
                result?;
            }
            self.engines.deriver.edits = std::mem::take(&mut findings.edits);
            if !self.engines.deriver.derive(parser, start, Goal::Derivation, bytes)? {
                return Err(NO_REPAIR);
            }
        }
        Tree::take(&mut self.engines.deriver, parser, text)
    }

    fn repair_all(
        &mut self,
        symbol: SymbolId,
        text: &[u8],
        repairer: &mut Repairer<'_>,
        findings: &mut Findings,
    ) -> Result<(), Cause> {
        let (parser, start) = self.grammar().parsers[symbol.0];
        let words = &self.grammar().expectations[symbol.0].words;
        loop {
            let mut diagnosis = self.explainer(symbol).diagnose_whole(text)?;
            let repair =
                repairer.repair(&mut self.engines.deriver, diagnosis.has_open_comment())?;
            if let Some(edit) = repair.edits.first().filter(|_| !diagnosis.has_open_comment()) {
                let supplied = edit.supplied.first().map_or("", |token| words.nth(token.0));
                diagnosis.set_repair(text, edit, supplied);
            }
            findings.mismatches.push(Mismatch::new(text, diagnosis, &mut findings.places));
            let is_last = repair.is_last;
            findings.add(repair);
            if is_last || self.engines.deriver.derive(parser, start, Goal::Verdict, text)? {
                return Ok(());
            }
        }
    }
}

impl Findings {
    fn add(&mut self, repair: Repair) {
        repair.edits.into_iter().for_each(|edit| self.edits.push(edit));
    }
}
