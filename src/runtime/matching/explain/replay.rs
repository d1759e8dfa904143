//! Runs the general machine over what is kept of a text, and notes what is open.

use super::brackets::{is_closing_bracket, is_quote, partner_of};
use crate::format::{Label, LEXICAL, NAMED};
use crate::runtime::matching::general::{Frontier, General, Trace};
use crate::runtime::tables::{make_room, Cause, MatcherTables, SymbolId};
use std::ops::Range;

/// The frame of the threads that have called nothing.
pub(super) const OUTERMOST: u32 = 0;

/// A call of a lexical rule.
#[derive(Clone, Copy)]
struct LexicalCall {
    frame: u32,
    rule: u32,
    /// Its position in the kept bytes.
    at: u32,
}

struct LexicalCalls {
    tables: &'static MatcherTables,
    /// In the order of their frames.
    made: Vec<LexicalCall>,
}

impl Trace for LexicalCalls {
    fn called(&mut self, rule: u32, frame: u32, at: u32) {
        let is_new = self.made.last().map_or(true, |last| last.frame < frame);
        let is_lexical = self.tables.roles.get(rule) & LEXICAL != 0;
        // Without memory, the machine itself is about to say so.
        if is_new && is_lexical && make_room(&mut self.made, 1).is_ok() {
            self.made.push(LexicalCall { frame, rule, at });
        }
    }
}

/// A named symbol whose text has begun.
#[derive(Clone, Copy)]
pub(super) struct Lexeme {
    pub symbol: SymbolId,
    pub frame: u32,
    pub offset: usize,
    /// Whether it is the symbol that the whole text is to match.
    pub is_whole: bool,
}

/// How things stood before the byte at `offset`.
pub(super) struct Pause {
    pub offset: usize,
    pub frontier: Frontier,
}

pub(super) struct Replay<'a> {
    pub general: &'a mut General,
    pub tables: &'static MatcherTables,
    pub text: &'a [u8],
    /// The offsets of the brackets and quotes that are open, the innermost last.
    pub brackets: Vec<usize>,
    kept: &'a [Range<usize>],
    start: u32,
    offset: usize,
    lexical: LexicalCalls,
}

impl<'a> Replay<'a> {
    pub fn new(
        general: &'a mut General,
        tables: &'static MatcherTables,
        symbol: SymbolId,
        text: &'a [u8],
        kept: &'a [Range<usize>],
    ) -> Self {
        let start = tables.starts.get(symbol.0 as u32);
        let lexical = LexicalCalls { tables, made: Vec::new() };
        general.begin(start);
        Replay { general, tables, text, brackets: Vec::new(), kept, start, offset: 0, lexical }
    }

    /// The offset of the first byte that the machine cannot take. It then begins again.
    pub fn find_the_stop(&mut self) -> Result<usize, Cause> {
        for stretch in self.kept {
            if !self.general.take_bytes(&self.text[stretch.clone()], &mut ())? {
                break;
            }
        }
        let stop = self.offset_of(self.general.furthest().0);
        self.general.begin(self.start);
        Ok(stop)
    }

    /// Takes the kept bytes before `end`.
    pub fn pause_at(&mut self, end: usize) -> Result<Pause, Cause> {
        for stretch in self.kept {
            for offset in stretch.start.max(self.offset)..stretch.end.min(end) {
                self.general.take_bytes(&self.text[offset..=offset], &mut self.lexical)?;
                self.track_brackets(offset)?;
            }
        }
        self.offset = end;
        let frontier = self.general.frontier(self.text.get(end).copied());
        Ok(Pause { offset: end, frontier })
    }

    /// The named symbols that a thread of `frame` is inside of, from the innermost.
    pub fn lexemes(&self, mut frame: u32) -> Vec<Lexeme> {
        let calls = &self.lexical.made;
        let mut lexemes = Vec::new();
        while let Ok(index) = calls.binary_search_by_key(&frame, |call| call.frame) {
            let LexicalCall { rule, at, .. } = calls[index];
            let caller = self.general.callers(frame).map(|caller| caller.1).min();
            if self.tables.roles.get(rule) & NAMED != 0 {
                let symbol = SymbolId(rule as usize);
                let offset = self.offset_of(at as usize);
                lexemes.push(Lexeme { symbol, frame, offset, is_whole: caller == Some(OUTERMOST) });
            }
            frame = caller.filter(|&caller| caller < frame).unwrap_or(OUTERMOST);
        }
        lexemes
    }

    /// Where in the text the kept byte at this position lies.
    fn offset_of(&self, mut at: usize) -> usize {
        for stretch in self.kept {
            if at < stretch.len() {
                return stretch.start + at;
            }
            at -= stretch.len();
        }
        self.text.len()
    }

    fn track_brackets(&mut self, offset: usize) -> Result<(), Cause> {
        let text = self.text;
        let byte = self.text[offset];
        if !partner_of(byte).map_or(false, |partner| self.is_structure(byte, partner)) {
            return Ok(());
        }
        let is_escaped =
            || text[..offset].iter().rev().take_while(|&&b| b == b'\\').count() % 2 == 1;
        if is_closing_bracket(byte) {
            // A quote that stays open inside of brackets was a mere sign.
            while self.brackets.pop().map_or(false, |open| is_quote(text[open])) {}
        } else if is_quote(byte) && self.brackets.last().map(|&open| text[open]) == Some(byte) {
            self.brackets.truncate(self.brackets.len() - usize::from(!is_escaped()));
        } else if !(is_quote(byte) && is_escaped()) {
            make_room(&mut self.brackets, 1)?;
            self.brackets.push(offset);
        }
        Ok(())
    }

    /// Whether the byte that was just taken is a part of the grammar's own text. In a string,
    /// its partner would have done as well.
    fn is_structure(&self, byte: u8, partner: u8) -> bool {
        let target = |state: u32, byte: u8| {
            self.tables.network.edges(state).find_map(|edge| match edge {
                (Label::Range(low, high), to) if (low..=high).contains(&byte.into()) => Some(to),
                _ => None,
            })
        };
        let mut takers = self.general.furthest().1.filter(|&state| target(state, byte).is_some());
        let differs = |state: u32| target(state, byte) != target(state, partner);
        takers.next().map_or(false, differs) && takers.all(differs)
    }
}
