//! Matching and translating: runs the kind of machine that the compiler gave each symbol.

use super::grammar::{Grammar, Symbol};
use crate::format::{ANSWER_BLOCK, ANSWER_SHIFT};
use crate::runtime::matching::{Explainer, Forks, General, Lanes, Mismatch, Run, Trail};
use crate::runtime::parse::{Assembler, Chart};
use crate::runtime::tables::{
    make_room, Cause, Error, Machine, SymbolId, Translation, TranslatorTables,
};
use crate::runtime::text::{find_line_feeds, Batch};
use std::fmt;
use std::marker::PhantomData;

/// `match_lines` takes a text in batches of about this many bytes.
const BATCH_SIZE: usize = 64 << 10;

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
    grammar: &'static Grammar,
    pub(crate) lanes: Lanes,
    stack: Vec<u32>,
    forks: Forks,
    general: General,
    chart: Chart,
    assembler: Assembler,
    symbols: PhantomData<S>,
}

impl<S: Symbol> Matcher<S> {
    /// A matcher for every symbol of the grammar.
    pub fn new() -> Self {
        Matcher::of(S::grammar())
    }
}

impl<S: Copy + Into<SymbolId>> Matcher<S> {
    /// Whether the whole of `text` is in the language of `symbol`.
    ///
    /// # Errors
    ///
    /// If a work or memory limit is reached.
    #[inline]
    pub fn matches(&mut self, symbol: S, text: impl AsRef<[u8]>) -> Result<bool, Error> {
        self.matches_id(symbol.into(), text.as_ref())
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
            let count = find_line_feeds(&rest[..rest.len().min(BATCH_SIZE)], &mut feeds);
            let taken = if count > 0 {
                let batch = Batch { buffer: rest, start: 0, feeds: &feeds[..count] };
                let result = self.match_batch(symbol.into(), batch, &mut found);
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

    /// Where and why `text` does not match `symbol`, or `None` if it does. That takes little
    /// longer than [`matches`](Self::matches), so there is no need to call both.
    ///
    /// # Errors
    ///
    /// If a work or memory limit is reached.
    pub fn explain(
        &mut self,
        symbol: S,
        text: impl AsRef<[u8]>,
    ) -> Result<Option<Mismatch>, Error> {
        let (grammar, symbol, text) = (self.grammar, symbol.into(), text.as_ref());
        let (mut run, mut trail) = (self.start_run(symbol), Trail::new());
        let result = trail.follow(&mut run, text).and_then(|_| run.finish());
        if result.map_err(|cause| grammar.error(symbol, cause))? {
            return Ok(None);
        }
        self.explain_trail(symbol, text, &trail).map(Some)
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
        let (symbol, text) = (symbol.into(), text.as_ref());
        match self.grammar.translations[symbol.0] {
            Translation::AsTyped(trim) => {
                let matches = self.matches_id(symbol, text)?;
                if matches {
                    self.append(symbol, trim.apply(text), out)?;
                }
                Ok(matches)
            }
            Translation::WithoutComments(trim) => {
                let start = self.grammar.matching.starts.get(symbol.0 as u32);
                let result = self.general.traverse(start, text, &mut ());
                let matches = result.map_err(|cause| self.grammar.error(symbol, cause))?;
                if matches {
                    self.append(symbol, &text[self.general.ink.trim(0..text.len(), trim)], out)?;
                }
                Ok(matches)
            }
            Translation::Answers(answers) => {
                let index = answers.dfa.verdict(text) >> ANSWER_SHIFT;
                if index != 0 {
                    answers.texts.append::<ANSWER_BLOCK>(index, out);
                    out.pop();
                }
                Ok(index != 0)
            }
            Translation::Derived(tables, start) => {
                let has_quick_no = !matches!(self.grammar.machines[symbol.0], Machine::General);
                if has_quick_no && !self.matches_id(symbol, text)? {
                    return Ok(false);
                }
                self.derive(tables, start, text, out)
                    .map_err(|cause| self.grammar.error(symbol, cause))
            }
        }
    }
}

impl<S> Matcher<S> {
    /// As `new`, for a grammar that is chosen at run time.
    #[doc(hidden)]
    pub fn of(grammar: &'static Grammar) -> Self {
        Matcher {
            grammar,
            lanes: Lanes::default(),
            stack: Vec::new(),
            forks: Forks::new(),
            general: General::new(grammar.matching),
            chart: Chart::default(),
            assembler: Assembler::default(),
            symbols: PhantomData,
        }
    }

    pub(crate) fn grammar(&self) -> &'static Grammar {
        self.grammar
    }

    /// Starts a text that comes a stretch at a time.
    #[inline(always)]
    pub(crate) fn start_run(&mut self, symbol: SymbolId) -> Run<'_> {
        match self.grammar.machines[symbol.0] {
            Machine::Dfa(dfa) => Run::Dfa(dfa, dfa.start),
            Machine::Deterministic(pushdown, start) => {
                self.stack.clear();
                Run::Deterministic(pushdown, start, &mut self.stack)
            }
            Machine::Forking(pushdown, start) => {
                self.stack.clear();
                self.forks.begin_at(start);
                Run::Forking(pushdown, &mut self.forks, &mut self.stack)
            }
            Machine::General => {
                self.general.begin(self.grammar.matching.starts.get(symbol.0 as u32));
                Run::General(&mut self.general)
            }
        }
    }

    #[inline]
    fn matches_id(&mut self, symbol: SymbolId, text: &[u8]) -> Result<bool, Error> {
        let (grammar, mut run) = (self.grammar, self.start_run(symbol));
        run.feed(text).and_then(|_| run.finish()).map_err(|cause| grammar.error(symbol, cause))
    }

    /// Why `text` was rejected by the run that left `trail`.
    pub(crate) fn explain_trail(
        &mut self,
        symbol: SymbolId,
        text: &[u8],
        trail: &Trail,
    ) -> Result<Mismatch, Error> {
        let (grammar, general) = (self.grammar, &mut self.general);
        let mut explainer =
            Explainer { general, tables: grammar.matching, names: grammar.names, symbol };
        explainer.mismatch(text, trail).map_err(|cause| grammar.error(symbol, cause))
    }

    /// Whether `line` matches the grammar's `%stop` symbol.
    pub(crate) fn is_stop(&mut self, line: &[u8]) -> Result<bool, Error> {
        self.grammar.framing.stop.map_or(Ok(false), |stop| self.matches_id(stop, line))
    }

    /// Sets `verdicts` to a number for each line: 1 if it matches, else 0. After an error
    /// it holds those of the lines before.
    pub(crate) fn match_batch(
        &mut self,
        symbol: SymbolId,
        batch: Batch<'_>,
        verdicts: &mut Vec<u32>,
    ) -> Result<(), Error> {
        match self.grammar.machines[symbol.0] {
            Machine::Dfa(dfa) => self.lanes.judge_lines(dfa, batch, verdicts),
            Machine::Deterministic(..) | Machine::Forking(..) | Machine::General => {
                verdicts.clear();
                for line in batch.texts() {
                    verdicts.push(u32::from(self.matches_id(symbol, line)?));
                }
            }
        }
        Ok(())
    }

    fn append(&self, symbol: SymbolId, text: &[u8], out: &mut Vec<u8>) -> Result<(), Error> {
        // One more, for the line feed that callers add.
        make_room(out, text.len() + 1).map_err(|cause| self.grammar.error(symbol, cause))?;
        out.extend_from_slice(text);
        Ok(())
    }

    fn derive(
        &mut self,
        tables: &TranslatorTables,
        start: u32,
        text: &[u8],
        out: &mut Vec<u8>,
    ) -> Result<bool, Cause> {
        self.chart.reset(tables.first_state);
        let matches = self.general.traverse(start, text, &mut self.chart)?;
        if matches {
            self.assembler.assemble(tables, &mut self.chart, text, out)?;
        }
        Ok(matches)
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
