//! The state that every symbol's generated function works on.

use super::choice::{Chooser, Strategy};
use super::memory::{DeadEnd, Hazardous, Memory, Snapshot};
use super::random::Rng;
use crate::format::WORD_BLOCK;
use crate::runtime::parse::Proofreader;
use crate::runtime::tables::{
    append_start, Cause, Choice, Class, GeneratorTables, IntegerRange, Lexer, Optional, Words,
};
use crate::runtime::text::append_numeral;
use crate::runtime::values::Value;
use std::ops::Range;

/// A symbol's function, or the rest of one of its alternatives.
pub type Step = fn(&mut Writer);

/// How to start a text of one symbol.
pub struct Root {
    pub write: Step,
    /// Bytes that are enough to finish, counting one for every gap.
    pub reserve: u32,
    /// Whether random choice, left alone, may grow without end.
    pub explosive: bool,
    /// Whether it is sure to end, with a finite mean length.
    pub ends_by_chance: bool,
}

/// The length limit of a generated text unless the user sets one.
pub const DEFAULT_MAX_LEN: usize = 4096;
/// How often one of ANTLR's tokens is written, until the lexer reads it as it was meant.
const TRIES_PER_TOKEN: usize = 24;
/// So many steps run between two checks of the limits. It also bounds the native stack.
pub(super) const FUEL: u32 = 256;

/// A step on the heap.
#[derive(Clone, Copy)]
pub(super) struct Waiting {
    pub step: Step,
    /// The slack that is set aside for it.
    pub share: usize,
    pub ends_attempt: bool,
}

/// A rule that is being written, and can be taken back.
pub(super) struct Attempt {
    /// The rule and its function, or `None` for a turn that a repeat can do without.
    pub rule: Option<(&'static Hazardous, Step)>,
    pub alternative: u32,
    pub tries: usize,
    /// Where its own alternatives start among those that are ruled out.
    pub first_ruled_out: usize,
    /// What is to blame for all of those.
    pub blame: DeadEnd,
    pub before: Snapshot,
}

#[derive(Default)]
pub(super) struct Attempts {
    pub open: Vec<Attempt>,
    pub ruled_out: Vec<u32>,
    /// Whether the function of the innermost is about to be run again.
    pub is_resuming: bool,
}

pub struct Writer {
    pub(super) tables: &'static GeneratorTables,
    pub(crate) chooser: Chooser,
    pub(crate) expansions: Vec<u64>,
    /// How many more steps may run before one is put off.
    pub(super) fuel: u32,
    /// The heap stack: what is left to write, the next step last.
    pub(super) waiting: Vec<Waiting>,
    /// For each loop over the turns of a count that has begun.
    pub(super) turns_taken: Vec<u32>,
    pub(super) out: Vec<u8>,
    /// Where the current text starts in `out`.
    pub(super) start: usize,
    pub(super) gap: bool,
    /// How many capitalised symbols are waiting for their first character.
    pub(super) capitals: u32,
    pub(super) limit: usize,
    /// For ANTLR's tokens. It is there from the first token of a text to one that was misread.
    proofreader: Option<Proofreader>,
    pub(super) memory: Memory,
    pub(super) attempts: Attempts,
    /// For each label, the value that it has been given from outside.
    pub(crate) fixed: Vec<Option<String>>,
}

impl Writer {
    pub(crate) fn new(tables: &'static GeneratorTables, strategy: Strategy, rng: Rng) -> Self {
        Writer {
            tables,
            chooser: Chooser::new(tables, strategy, rng),
            expansions: vec![0; tables.symbols],
            fuel: FUEL,
            waiting: Vec::new(),
            turns_taken: Vec::new(),
            out: Vec::new(),
            start: 0,
            gap: false,
            capitals: 0,
            limit: 0,
            proofreader: None,
            memory: Memory::default(),
            attempts: Attempts::default(),
            fixed: Vec::new(),
        }
    }

    /// Appends one whole text to `out`, or nothing.
    #[inline]
    pub(crate) fn write_text(
        &mut self,
        root: Step,
        limit: usize,
        out: &mut Vec<u8>,
    ) -> Result<(), Cause> {
        self.swap_in(out, limit);
        let result = self.run_to_the_end(root);
        self.swap_out(out, result)
    }

    /// Starts a text at the end of `out`, which it keeps until `swap_out`.
    #[inline(always)]
    pub(super) fn swap_in(&mut self, out: &mut Vec<u8>, limit: usize) {
        std::mem::swap(&mut self.out, out);
        self.start = self.out.len();
        self.gap = false;
        self.capitals = 0;
        self.limit = limit;
        self.fuel = FUEL;
    }

    #[inline(always)]
    pub(super) fn swap_out(
        &mut self,
        out: &mut Vec<u8>,
        result: Result<(), Cause>,
    ) -> Result<(), Cause> {
        std::mem::swap(&mut self.out, out);
        if result.is_err() {
            self.waiting.clear();
            self.turns_taken.clear();
            out.truncate(self.start);
        }
        result
    }

    #[inline(always)]
    pub(super) fn text_len(&self) -> usize {
        self.out.len() - self.start
    }

    /// Counts an expansion of a named symbol.
    #[inline(always)]
    pub fn enter(&mut self, symbol: usize) {
        self.expansions[symbol] += 1;
    }

    /// For a grammar whose choice is random. Any other strategy takes a call.
    #[inline(always)]
    pub fn choose(&mut self, choice: &Choice) -> u32 {
        match self.chooser.strategy {
            Strategy::Random => self.chooser.at_random(choice),
            _ => self.choose_apart(choice),
        }
    }

    /// The same for `%choice per-symbol`.
    #[inline(always)]
    pub fn choose_in_turn(&mut self, choice: &Choice) -> u32 {
        match self.chooser.strategy {
            Strategy::PerSymbol => self.chooser.own_turn(choice.point, choice.alternatives),
            _ => self.choose_apart(choice),
        }
    }

    /// Writes one of ANTLR's tokens. Under random choice it tries again, and without the gap, until
    /// `lexer` reads that type there. A text in which that fails is refused as a whole.
    #[inline(never)]
    pub fn token(&mut self, lexer: &Lexer, token: u32, has_gap: bool, write: Step) {
        let (len, slack, fuel) = (self.out.len(), self.chooser.slack, self.fuel);
        let left = self.waiting.len();
        let mut proofreader = self.proofreader.take();
        if len == self.start && matches!(self.chooser.strategy, Strategy::Random) {
            proofreader.get_or_insert_with(Proofreader::default).begin_text();
        }
        for attempt in 0..TRIES_PER_TOKEN {
            self.out.truncate(len);
            self.chooser.slack = slack;
            self.gap = has_gap && len > self.start && attempt % 4 != 3;
            let is_written = self.run_to_the_end(write).is_ok();
            // What a limit has left unwritten counts as put off, and so meets that limit again.
            self.waiting[left..].reverse();
            self.fuel = if is_written { fuel } else { 0 };
            let text = &self.out[self.start..];
            if !is_written || proofreader.as_mut().map_or(true, |it| it.accepts(lexer, text, token))
            {
                self.proofreader = proofreader;
                return;
            }
        }
    }

    #[inline(always)]
    pub fn gap(&mut self) {
        self.gap = self.out.len() > self.start;
    }

    /// Makes the next character a capital.
    #[inline(always)]
    pub fn capital(&mut self) {
        self.capitals += 1;
    }

    /// Takes back `capital` if the symbol turned out empty.
    #[inline(always)]
    pub fn end_capital(&mut self) {
        self.capitals = self.capitals.saturating_sub(1);
    }

    /// Writes a text that is not empty.
    #[inline(always)]
    pub fn text(&mut self, text: &str) {
        if text.len() >= WORD_BLOCK {
            return self.put_bytes(text.as_bytes());
        }
        // With or without its space, a short text is one store of a constant.
        let mut block = [b' '; WORD_BLOCK];
        block[1..=text.len()].copy_from_slice(text.as_bytes());
        let (spaced, has_gap) = (u128::from_le_bytes(block), std::mem::take(&mut self.gap));
        let at = self.out.len() + usize::from(has_gap);
        self.out.extend_from_slice(&if has_gap { spaced } else { spaced >> 8 }.to_le_bytes());
        self.out.truncate(at + text.len());
        self.close(at);
    }

    /// Writes the space of a gap that is pending, with no branch.
    #[inline(always)]
    pub(super) fn put_gap(&mut self) {
        let at = self.out.len() + usize::from(std::mem::take(&mut self.gap));
        self.out.push(b' ');
        self.out.truncate(at);
    }

    #[inline(always)]
    fn put_bytes(&mut self, text: &[u8]) {
        self.put_gap();
        let at = self.out.len();
        self.out.extend_from_slice(text);
        self.close(at);
    }

    /// Each word that is not empty starts with a space, in case a gap is pending.
    #[inline(always)]
    pub fn word(&mut self, words: &Words, index: u32) {
        let Range { start, end } = words.offsets.range(index);
        if start < end {
            let has_gap = std::mem::take(&mut self.gap);
            let at = self.out.len() + usize::from(has_gap);
            let start = start as usize + usize::from(!has_gap);
            append_start::<WORD_BLOCK>(
                &words.text.as_bytes()[start..],
                end as usize - start,
                &mut self.out,
            );
            self.close(at);
        }
    }

    // A large grammar calls these instead, which makes it compile several times faster.

    #[inline(never)]
    pub fn enter_apart(&mut self, symbol: usize) {
        self.enter(symbol);
    }

    #[inline(never)]
    pub fn gap_apart(&mut self) {
        self.gap();
    }

    #[inline(never)]
    pub fn choose_apart(&mut self, choice: &Choice) -> u32 {
        self.chooser.alternative(choice)
    }

    #[inline(never)]
    pub fn text_apart(&mut self, text: &str) {
        self.put_bytes(text.as_bytes());
    }

    #[inline(never)]
    pub fn word_apart(&mut self, words: &Words, index: u32) {
        self.word(words, index);
    }

    #[inline(never)]
    pub fn class(&mut self, class: &Class) {
        match self.chooser.character(class, self.tables) {
            letter if letter.is_ascii() => self.put_bytes(&[letter as u8]),
            letter => self.text_apart(letter.encode_utf8(&mut [0; 4])),
        }
    }

    #[inline]
    pub fn integer(&mut self, range: &IntegerRange) {
        let value = if Optional::Values.is_kept() {
            self.draw_between(range, range.low, range.high)
        } else {
            self.chooser.integer(range, (range.low, range.high), range.high)
        };
        self.put_integer(range, value);
    }

    #[inline(always)]
    pub(super) fn put_integer(&mut self, range: &IntegerRange, number: i128) {
        if self.gap {
            self.put_gap();
        }
        let start = self.out.len();
        append_numeral(number, &mut self.out);
        let len = self.out.len() - start;
        self.capitals = 0;
        self.chooser.slack =
            self.chooser.slack.saturating_sub(len.saturating_sub(range.reserve as usize));
        if Optional::Values.is_kept() {
            let end = self.text_len() as u32;
            self.memory.last = Value { start: end - len as u32, end, number };
        }
    }

    #[inline(always)]
    pub(super) fn close(&mut self, at: usize) {
        if self.capitals != 0 {
            self.capitalise(at);
        }
    }

    #[inline]
    fn capitalise(&mut self, at: usize) {
        self.capitals = 0;
        if self.out[at].is_ascii() {
            self.out[at].make_ascii_uppercase();
        } else {
            self.capitalise_non_ascii(at);
        }
    }

    #[cold]
    fn capitalise_non_ascii(&mut self, at: usize) {
        if let Some(first) = String::from_utf8_lossy(&self.out[at..]).chars().next() {
            let mut bytes = [0; 4];
            let capital = self.tables.capital_of(first).encode_utf8(&mut bytes);
            self.out.splice(at..at + first.len_utf8(), capital.bytes());
        }
    }
}
