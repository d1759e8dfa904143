//! Matching, parsing and translating: runs the kind of machine that the compiler gave each symbol.

use super::grammar::{Grammar, Symbol};
use super::searched::searched_tree;
use super::tree::Tree;
use crate::format::{ANSWER_BLOCK, ANSWER_SHIFT};
use crate::runtime::matching::{Checkpoints, Engines, Explainer, Lanes, Mismatch, Run};
use crate::runtime::parse::{Assembler, Goal};
use crate::runtime::search::Searcher;
use crate::runtime::tables::{
    make_room, Cause, Error, Machine, Optional, Parser, SymbolId, Translation, NO_DERIVATION,
};
use crate::runtime::text::{find_line_feeds, Batch};
use std::fmt;
use std::marker::PhantomData;
use std::ops::Range;

/// `match_lines` takes a text in batches of about this many bytes.
const BATCH_SIZE: usize = 64 << 10;

/// A text that a parse has skipped.
pub struct Comment {
    pub span: Range<usize>,
    pub symbol: Option<SymbolId>,
}

/// Matches, parses and translates texts. It keeps its scratch space between calls.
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
    /// The line ends of a batch.
    feeds: Vec<u32>,
    pub(super) engines: Engines,
    searcher: Searcher,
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
        let mut rest = text.as_ref();
        let mut feeds = std::mem::take(&mut self.feeds);
        let mut found = Vec::new();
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
        self.feeds = feeds;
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
        let grammar = self.grammar;
        let symbol = symbol.into();
        let text = text.as_ref();
        let mut checkpoints = Checkpoints::new();
        let result = match grammar.machines[symbol.0] {
            Machine::Parser => self.match_by_parser(symbol, text),
            _ => {
                let mut run = self.start_run(symbol);
                checkpoints.follow(&mut run, text).and_then(|_| run.finish())
            }
        };
        if result.map_err(|cause| grammar.error(symbol, cause))? {
            return Ok(None);
        }
        self.explain_after(symbol, text, &checkpoints).map(Some)
    }

    /// How `text` is derived from `symbol`, or where and why it does not match. Of several
    /// derivations it gives the one that [`translate`](Self::translate) uses.
    ///
    /// ```
    /// use bnfkiln::grammars::postfix::{Matcher, Symbol};
    ///
    /// let tree = Matcher::new().parse(Symbol::START, "12 * (x + 3)")?.unwrap();
    /// let numbers = tree.root().descendants().filter(|node| node.symbol() == Symbol::Number);
    /// assert_eq!(Vec::from_iter(numbers.map(|node| node.text())), ["12", "3"]);
    /// # Ok::<(), bnfkiln::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a work or memory limit is reached.
    pub fn parse<'text, T: AsRef<[u8]> + ?Sized>(
        &mut self,
        symbol: S,
        text: &'text T,
    ) -> Result<Result<Tree<'text, S>, Mismatch>, Error> {
        let id = symbol.into();
        let bytes = text.as_ref();
        let tree = match (std::str::from_utf8(bytes), self.grammar.values_of(id)) {
            (Err(_), _) => Ok(None),
            (Ok(text), Some(valued)) => searched_tree(
                self.grammar,
                valued,
                text,
                &mut self.searcher,
                &mut self.engines.deriver,
            ),
            (Ok(text), None) => {
                let (parser, start) = self.grammar.parsers[id.0];
                let matches = self.find_derivation(id, parser, start, bytes)?;
                matches.then(|| Tree::take(&mut self.engines.deriver, parser, text)).transpose()
            }
        };
        if let Some(tree) = tree.map_err(|cause| self.grammar.error(id, cause))? {
            return Ok(Ok(tree));
        }
        self.explain(symbol, bytes)?.map(Err).ok_or_else(|| self.grammar.error(id, NO_DERIVATION))
    }

    /// Takes back the buffer of `tree`, which spares the next [`parse`](Self::parse) its
    /// allocations.
    pub fn recycle(&mut self, tree: Tree<'_, S>) {
        self.engines.deriver.give_tape(tree.0.tape);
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
        let symbol = symbol.into();
        let text = text.as_ref();
        match self.grammar.translations[symbol.0] {
            Translation::AsTyped(trim) => {
                let matches = self.matches_id(symbol, text)?;
                if matches {
                    self.append(symbol, trim.apply(text), out)?;
                }
                Ok(matches)
            }
            Translation::WithoutComments(parser, start, trim) => {
                let matches = self.find_derivation(symbol, parser, start, text)?;
                if matches {
                    let root = self.engines.deriver.tape()[self.engines.deriver.tape().len() - 1];
                    self.append(
                        symbol,
                        &text[trim.around(root.start as usize..root.end as usize, 0..text.len())],
                        out,
                    )?;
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
                let matches = self.find_derivation(symbol, tables.parser, start, text)?;
                if matches {
                    let result =
                        self.assembler.assemble(tables, self.engines.deriver.tape(), text, out);
                    result.map_err(|cause| self.grammar.error(symbol, cause))?;
                }
                Ok(matches)
            }
            Translation::Searched(tables) => {
                let Matcher { grammar, searcher, assembler, .. } = self;
                let result =
                    searcher.tape_of(grammar.values_of(symbol), text).and_then(|tape| match tape {
                        Some(tape) => {
                            assembler.assemble(tables, &tape.records, text, out).map(|()| true)
                        }
                        None => Ok(false),
                    });
                result.map_err(|cause| grammar.error(symbol, cause))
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
            feeds: Vec::new(),
            engines: Engines::default(),
            searcher: Searcher::default(),
            assembler: Assembler::default(),
            symbols: PhantomData,
        }
    }

    /// From now on, its trees know their tokens.
    #[doc(hidden)]
    pub fn keep_tokens(&mut self) {
        self.engines.deriver.keep_tokens();
    }

    /// The comments of `tree`, which knows its tokens. Each has the first symbol that matches it.
    pub(crate) fn comments(
        &mut self,
        symbol: SymbolId,
        tree: &Tree<'_, S>,
    ) -> Result<Vec<Comment>, Error> {
        let grammar = self.grammar;
        let text = tree.text().as_bytes();
        let spans =
            self.engines.deriver.comments(grammar.parsers[symbol.0].0, text, &tree.0.tokens);
        let comment = |span: Range<usize>| {
            let mut skips = grammar.skip_symbols.iter().map(|&it| SymbolId(it as usize));
            let symbol = skips.find(|&it| self.matches_id(it, &text[span.clone()]) == Ok(true));
            Comment { span, symbol }
        };
        Ok(spans.map_err(|cause| grammar.error(symbol, cause))?.into_iter().map(comment).collect())
    }

    pub(crate) fn grammar(&self) -> &'static Grammar {
        self.grammar
    }

    /// Starts a text that comes a stretch at a time.
    #[inline(always)]
    pub(crate) fn start_run(&mut self, symbol: SymbolId) -> Run<'_> {
        let grammar = self.grammar;
        match grammar.machines[symbol.0] {
            Machine::Search => Run::Whole(self.searcher.begin_search(grammar.values_of(symbol))),
            machine => self.engines.start_machine(machine, || grammar.parsers[symbol.0]),
        }
    }

    #[inline]
    pub(super) fn matches_id(&mut self, symbol: SymbolId, text: &[u8]) -> Result<bool, Error> {
        let grammar = self.grammar;
        let result = match grammar.machines[symbol.0] {
            Machine::Parser => self.match_by_parser(symbol, text),
            _ => {
                let mut run = self.start_run(symbol);
                run.feed(text).and_then(|_| run.finish())
            }
        };
        result.map_err(|cause| grammar.error(symbol, cause))
    }

    #[inline(never)]
    fn match_by_parser(&mut self, symbol: SymbolId, text: &[u8]) -> Result<bool, Cause> {
        let (parser, start) = self.grammar.parsers[symbol.0];
        self.engines.deriver.derive(parser, start, Goal::Verdict, text)
    }

    /// Why `text` was rejected by the run that left `checkpoints`.
    pub(crate) fn explain_after(
        &mut self,
        symbol: SymbolId,
        text: &[u8],
        checkpoints: &Checkpoints,
    ) -> Result<Mismatch, Error> {
        let mismatch = match self.grammar.machines[symbol.0] {
            Machine::Search => self.explain_values(symbol, text),
            _ => self.explainer(symbol).mismatch(text, checkpoints),
        };
        mismatch.map_err(|cause| self.grammar.error(symbol, cause))
    }

    /// Of a mistake inside a recursive symbol without values, the parser of the skeleton knows more.
    fn explain_values(&mut self, symbol: SymbolId, text: &[u8]) -> Result<Mismatch, Cause> {
        let (own, is_in_symbol) =
            self.searcher.mismatch_of(self.grammar.values_of(symbol), text)?;
        if !is_in_symbol || self.match_by_parser(symbol, text) != Ok(false) {
            return Ok(own);
        }
        let fuller = self.explainer(symbol).mismatch(text, &Checkpoints::new()).ok();
        Ok(fuller.filter(|it| it.offset() <= own.offset()).unwrap_or(own))
    }

    pub(super) fn explainer(&mut self, symbol: SymbolId) -> Explainer<'_> {
        let Grammar { parsers, expectations, names, .. } = *self.grammar;
        let (parser, start) = parsers[symbol.0];
        let tables = expectations[symbol.0];
        Explainer { deriver: &mut self.engines.deriver, parser, start, tables, names, symbol }
    }

    /// Whether `line` matches the grammar's `%stop` symbol.
    pub(crate) fn is_stop(&mut self, line: &[u8]) -> Result<bool, Error> {
        if Optional::StopSymbol.is_kept() {
            self.grammar.framing.stop.map_or(Ok(false), |stop| self.matches_id(stop, line))
        } else {
            Ok(false)
        }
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
            Machine::Deterministic(..)
            | Machine::Forking(..)
            | Machine::Parser
            | Machine::Search => {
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

    fn find_derivation(
        &mut self,
        symbol: SymbolId,
        parser: &Parser,
        start: u32,
        text: &[u8],
    ) -> Result<bool, Error> {
        match self.engines.deriver.derive(parser, start, Goal::Derivation, text) {
            Err(_) if self.needs_no_derivation(symbol, text) => Ok(false),
            result => result.map_err(|cause| self.grammar.error(symbol, cause)),
        }
    }

    /// Matching needs far less than parsing, so it may still say no where the parser hit a limit.
    fn needs_no_derivation(&mut self, symbol: SymbolId, text: &[u8]) -> bool {
        Optional::ParserShortcuts.is_kept() && self.matches_id(symbol, text) == Ok(false)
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
