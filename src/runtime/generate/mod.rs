//! Generating: runs a symbol's functions, or a table that stands in for them.

mod choice;
mod cycle;
mod fused;
pub(crate) mod prefixes;
mod random;
mod writer;

pub use choice::{Choice, Class, Policy};
pub use cycle::{Cycle, Expansion};
pub use fused::{slots, AliasSlot, Fused, Move, Piece, NOTHING};
pub(crate) use random::Rng;
pub(crate) use writer::ENDLESS;
pub use writer::{Step, Writer};

use crate::runtime::api::grammar::{Grammar, SymbolId};
use crate::runtime::suites::{All, Uses};
use crate::runtime::tables::error::{Error, ErrorKind};

/// The length limit of a generated text unless the user sets one.
pub const DEFAULT_MAX_LEN: usize = 4096;
/// The highest length limit; a higher one counts as this.
pub const LONGEST_TEXT: usize = 1 << 30;

pub struct GeneratorTables {
    pub policy: Policy,
    pub roots: &'static [Root],
    /// How many places keep a turn of their own under `%choice per-symbol`.
    pub choice_points: usize,
    /// Non-ASCII characters and their capitals, in order.
    pub capitals: &'static [(char, char)],
    pub uses: Uses,
    pub cycle: Option<&'static Cycle>,
    /// How often each symbol is expanded by a precomputed text, which names one of these.
    pub tallies: &'static [&'static [(u32, u32)]],
}

impl GeneratorTables {
    /// Stands in for the generator in an exported file that has no use for it.
    pub const NONE: GeneratorTables = GeneratorTables {
        policy: Policy::Random,
        roots: &[],
        choice_points: 0,
        capitals: &[],
        uses: Uses::NONE,
        cycle: None,
        tallies: &[],
    };

    pub(crate) fn capital(&self, letter: char) -> char {
        if letter.is_ascii() {
            return letter.to_ascii_uppercase();
        }
        match self.capitals.binary_search_by_key(&letter, |pair| pair.0) {
            Ok(index) => self.capitals[index].1,
            Err(_) => letter,
        }
    }
}

/// How to start a text of one symbol.
pub struct Root {
    pub write: Step,
    /// Bytes that are enough to finish, counting one for every gap.
    pub reserve: u32,
    /// Whether random choice, left alone, may grow without end.
    pub explosive: bool,
    pub fused: Option<&'static dyn fused::Run>,
}

/// The untyped engine behind [`Generator`](crate::runtime::api::Generator).
pub struct Producer {
    grammar: &'static Grammar,
    max_len: Option<usize>,
    writer: Writer,
    /// How often each tally's texts were written.
    hits: Vec<u64>,
    counting: bool,
    scratch: fused::Scratch,
}

impl Producer {
    /// A seed selects random choice; without one the grammar's policy holds.
    pub fn new(grammar: &'static Grammar, seed: Option<u64>) -> Self {
        let policy = if seed.is_some() { Policy::Random } else { grammar.generator.policy };
        let rng = seed.map_or_else(Rng::unseeded, Rng::new);
        Producer {
            grammar,
            max_len: None,
            writer: Writer::new(grammar, policy, rng),
            hits: vec![0; grammar.generator.tallies.len()],
            counting: true,
            scratch: fused::Scratch::default(),
        }
    }

    pub fn set_max_len(&mut self, bytes: usize) {
        self.max_len = Some(bytes.min(LONGEST_TEXT));
    }

    /// For a caller that will not ask for `expansions`. The texts stay the same.
    pub fn stop_counting(&mut self) {
        self.counting = false;
    }

    pub fn max_len(&self) -> Option<usize> {
        self.max_len
    }

    pub(crate) fn limit(&self) -> usize {
        self.max_len.unwrap_or(DEFAULT_MAX_LEN)
    }

    pub(crate) fn rng(&mut self) -> &mut Rng {
        &mut self.writer.chooser.rng
    }

    /// A random producer with the same limit, seeded from this one.
    pub fn fork(&mut self) -> Producer {
        Producer { max_len: self.max_len, ..Producer::new(self.grammar, Some(self.rng().draw())) }
    }

    #[inline]
    pub fn generate(&mut self, symbol: SymbolId, out: &mut Vec<u8>) -> Result<(), Error> {
        let limit = self.limit();
        let chooser = &mut self.writer.chooser;
        let tabled = match (chooser.policy, self.grammar.generator.cycle) {
            (Policy::Global, Some(cycle)) => {
                cycle.write(symbol, limit, &mut chooser.choices_made, &mut self.hits, out)
            }
            (Policy::Random, _) => self.run_fused(symbol, 1, None, out) == 1,
            _ => false,
        };
        if tabled {
            Ok(())
        } else {
            self.run_functions(symbol, out)
        }
    }

    /// Appends between one and `most` texts, each ended by `separator`, and returns
    /// how many. They are the texts that so many calls of `generate` would give.
    pub fn generate_some(
        &mut self,
        symbol: SymbolId,
        most: u64,
        separator: u8,
        out: &mut Vec<u8>,
    ) -> Result<u64, Error> {
        if self.writer.chooser.policy == Policy::Random {
            let written = self.run_fused(symbol, most, Some(separator), out);
            if written > 0 {
                return Ok(written);
            }
        }
        self.generate(symbol, out)?;
        out.push(separator);
        Ok(1)
    }

    #[inline]
    pub fn expansions(&self, symbol: SymbolId) -> u64 {
        let uses_tables = self.writer.chooser.policy != Policy::PerSymbol;
        self.writer.expansions[symbol.0]
            + if uses_tables { self.tabled_expansions(symbol) } else { 0 }
    }

    fn tabled_expansions(&self, symbol: SymbolId) -> u64 {
        let in_tally = |tally: &[(u32, u32)]| {
            tally
                .binary_search_by_key(&(symbol.0 as u32), |pair| pair.0)
                .map_or(0, |index| tally[index].1)
        };
        let tallies = self.grammar.generator.tallies.iter().zip(&self.hits);
        tallies.map(|(tally, hits)| hits * u64::from(in_tally(tally))).sum()
    }

    fn run_fused(
        &mut self,
        symbol: SymbolId,
        most: u64,
        separator: Option<u8>,
        out: &mut Vec<u8>,
    ) -> u64 {
        let (max_len, rng) = (self.limit(), &mut self.writer.chooser.rng);
        let hits = if self.counting { &mut self.hits[..] } else { &mut [] };
        let job = fused::Job { most, separator, max_len, rng, hits };
        let fused = self.grammar.generator.roots[symbol.0].fused;
        fused.map_or(0, |fused| fused.run(job, &mut self.scratch, out))
    }

    #[inline]
    fn run_functions(&mut self, symbol: SymbolId, out: &mut Vec<u8>) -> Result<(), Error> {
        let root = &self.grammar.generator.roots[symbol.0];
        let limit = self.limit();
        if self.writer.chooser.policy == Policy::Random {
            match limit.checked_sub(root.reserve as usize) {
                Some(slack) => self.writer.chooser.steer(slack, root.explosive),
                None => return self.squeeze(symbol, out),
            }
        }
        self.writer.run(root.write, limit, out).map_err(|kind| self.grammar.error(symbol, kind))
    }

    /// Gaps that vanish can let a text fit a limit below the symbol's reserve.
    /// Only the spelling network knows such lengths exactly.
    #[cold]
    fn squeeze(&mut self, symbol: SymbolId, out: &mut Vec<u8>) -> Result<(), Error> {
        let (grammar, limit) = (self.grammar, self.limit());
        match All::any(grammar, symbol, limit, self.rng()) {
            Some(text) => text.map(|text| out.extend_from_slice(text.as_bytes())),
            None => Err(grammar.error(symbol, ErrorKind::TooLong(limit))),
        }
    }
}
