//! Short sentences of the productions, and a test of whether some tokens are one.
//!
//! The test is Earley's recogniser (1970), which steps over a nullable symbol as it predicts it
//! (Aycock and Horspool 2002). It runs on a few dozen tokens at build time, before there are
//! tables. Gaps are not looked at. Past its budget it recognises nothing.

use super::lookahead::{First, Measure};
use super::productions::{NonterminalId, Production, Productions, Symbol, TerminalId};
use super::states::LrItem;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::cell::Cell;

/// Of a longer sentence, only the end is kept: one token more than this.
const LONGEST: usize = 40;
/// The passes over the productions in which shorter sentences are sought.
const MOST_PASSES: usize = 32;
/// The steps for all tests together.
const WORK: usize = 1_000_000;

pub type Sentence = Vec<TerminalId>;

pub struct Sentences<'a> {
    productions: &'a Productions,
    first: First<'a>,
    /// For each nonterminal: its shortest, and what lies around it in one of the first root.
    shortest: Vec<Option<Sentence>>,
    contexts: Vec<Option<[Sentence; 2]>>,
    work: Cell<usize>,
}

impl<'a> Sentences<'a> {
    pub fn new(productions: &'a Productions) -> Self {
        let count = productions.nonterminals.len();
        let mut sentences = Sentences {
            productions,
            first: First::new(productions, Measure::TERMINALS),
            shortest: vec![None; count],
            contexts: vec![None; count],
            work: Cell::new(WORK),
        };
        sentences.contexts[0] = Some(Default::default());
        for improve in [Sentences::shorten, Sentences::surround] {
            let _ = (0..MOST_PASSES).find(|_| !improve(&mut sentences));
        }
        sentences
    }

    /// Returns whether it found anything, as `surround` does.
    fn shorten(&mut self) -> bool {
        let mut has_changed = false;
        let productions = self.productions;
        let is_end = |symbol: &NonterminalId| {
            productions.of(*symbol).next().is_some_and(|it| productions.all[it].is_end)
        };
        for Production { head, body, .. } in productions.all.iter().rev() {
            // `EOF` is empty, but of no use in the middle of a text.
            let has_others = productions.of(*head).len() > 1;
            if has_others && matches!(&body[..], [Symbol::Nonterminal(only)] if is_end(only)) {
                continue;
            }
            let Some(found) = self.extended(Vec::new(), body) else { continue };
            let known = &mut self.shortest[head.0];
            let least = known.as_ref().map_or(usize::MAX, Vec::len);
            has_changed |= found.len() < least;
            // Of two that are as short, the earlier alternative is mostly the plainer.
            if found.len() <= least {
                *known = Some(found);
            }
        }
        has_changed
    }

    fn surround(&mut self) -> bool {
        let mut has_changed = false;
        for production in self.productions.all.iter().filter(|it| it.body.len() <= LONGEST) {
            for (index, symbol) in production.body.iter().enumerate() {
                let &Symbol::Nonterminal(callee) = symbol else { continue };
                let Some(found) = self.around(production, index) else { continue };
                let len = |[before, after]: &[Sentence; 2]| before.len() + after.len();
                let known = &mut self.contexts[callee.0];
                if known.as_ref().is_none_or(|known| len(&found) < len(known)) {
                    *known = Some(found);
                    has_changed = true;
                }
            }
        }
        has_changed
    }

    /// `None` if that is long.
    pub fn of(&self, symbols: &[Symbol]) -> Option<Sentence> {
        self.extended(Vec::new(), symbols).filter(|sentence| sentence.len() <= LONGEST)
    }

    /// The end of `sentence` with a shortest one of `symbols` after it.
    pub fn extended(&self, mut sentence: Sentence, symbols: &[Symbol]) -> Option<Sentence> {
        for symbol in symbols {
            match *symbol {
                Symbol::Terminal(terminal) => sentence.push(terminal),
                Symbol::Nonterminal(callee) => sentence.extend(self.shortest[callee.0].as_ref()?),
                Symbol::Gap(_) | Symbol::Enter(_) => {}
            }
            sentence.drain(..sentence.len().saturating_sub(LONGEST + 1));
        }
        Some(sentence)
    }

    /// What lies before and after the symbol at `index`, in a sentence of the first root.
    pub fn around(&self, production: &Production, index: usize) -> Option<[Sentence; 2]> {
        let [before, after] = self.contexts[production.head.0].as_ref()?;
        let before = [&before[..], &self.of(&production.body[..index])?].concat();
        let after = [&self.of(&production.body[index + 1..])?, &after[..]].concat();
        (before.len() + after.len() <= LONGEST).then_some([before, after])
    }

    pub fn derives(&self, root: NonterminalId, tokens: &[TerminalId]) -> bool {
        self.chart(root, tokens).is_some_and(|last| {
            last.iter().any(|&(item, origin)| {
                let head = self.productions.all[item.production].head;
                origin == 0 && head == root && item.rest(self.productions).is_empty()
            })
        })
    }

    /// In how many ways each production has begun after `tokens`, and can go on with `next`.
    pub fn open_ways(&self, tokens: &[TerminalId], next: TerminalId) -> FxHashMap<usize, usize> {
        let mut ways = FxHashMap::default();
        for (item, origin) in self.chart(NonterminalId(0), tokens).into_iter().flatten() {
            if origin < tokens.len() && self.can_start(item.rest(self.productions), next) {
                *ways.entry(item.production).or_default() += 1;
            }
        }
        ways
    }

    pub fn can_start(&self, symbols: &[Symbol], token: TerminalId) -> bool {
        self.first.can_start(symbols, token)
    }

    /// The items after the last token, each with the place where it began.
    fn chart(&self, root: NonterminalId, tokens: &[TerminalId]) -> Option<Column> {
        let productions = self.productions;
        let predicted = |head, at| {
            productions.of(head).map(move |production| (LrItem { production, dot: 0 }, at))
        };
        let mut columns = Vec::<Column>::new();
        let mut column = Column::from_iter(predicted(root, 0));
        loop {
            let at = columns.len();
            let mut done = 0;
            while let Some(&(item, origin)) = column.get_index(done) {
                done += 1;
                self.spend(1)?;
                match item.rest(productions).first() {
                    Some(Symbol::Terminal(_)) => {}
                    Some(&symbol) => {
                        if let Symbol::Nonterminal(callee) = symbol {
                            column.extend(predicted(callee, at));
                        }
                        let vanishes = self.first.is_nullable(symbol);
                        column.extend(vanishes.then_some((item.advanced(), origin)));
                    }
                    None if origin < at => {
                        let made = Symbol::Nonterminal(productions.all[item.production].head);
                        self.spend(columns[origin].len() / 16)?;
                        column.extend(self.past(&columns[origin], made));
                    }
                    None => {}
                }
            }
            let Some(&token) = tokens.get(at) else { return Some(column) };
            let next = self.past(&column, Symbol::Terminal(token)).collect();
            columns.push(std::mem::replace(&mut column, next));
        }
    }

    fn past<'c>(
        &'c self,
        column: &'c Column,
        symbol: Symbol,
    ) -> impl Iterator<Item = (LrItem, usize)> + 'c {
        let waiting =
            column.iter().filter(move |it| it.0.rest(self.productions).first() == Some(&symbol));
        waiting.map(|&(item, origin)| (item.advanced(), origin))
    }

    fn spend(&self, steps: usize) -> Option<()> {
        self.work.set(self.work.get().saturating_sub(steps));
        (self.work.get() > 0).then_some(())
    }
}

type Column = IndexSet<(LrItem, usize), FxBuildHasher>;
