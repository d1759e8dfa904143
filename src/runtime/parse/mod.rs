//! Translating: looks the answer up, or finds the derivation and fills in its outputs.

mod chart;
mod output;

pub use crate::format::Trim;
pub use output::Part;

use crate::runtime::api::grammar::SymbolId;
use crate::runtime::matching::{Dfa, Machine, Recogniser};
use crate::runtime::tables::error::Error;
use crate::runtime::tables::numbers::Numbers;
use crate::runtime::tables::words::Words;
use chart::Chart;
use output::Assembler;

/// How a symbol is translated.
#[derive(Clone, Copy)]
pub enum Translation {
    /// It reaches no `=>`, so its input is its output.
    AsTyped(Trim),
    Answers(&'static Answers),
    /// By its derivation, found from this state of the network.
    Derived(u32),
}

/// A DFA whose verdicts are the few outputs that its symbol has.
pub struct Answers {
    /// A verdict is twice the index of a text, plus one if the line matches `%stop`.
    pub dfa: Dfa,
    /// Each ends in a line feed. The first stands for "no match" and is `%otherwise`.
    pub texts: Words,
}

pub struct TranslatorTables {
    pub translations: &'static [Translation],
    pub otherwise: Option<&'static str>,
    pub stop: Option<usize>,
    /// The network's states from this one on keep their alternatives apart.
    pub first_state: u32,
    /// For each of those: 0 inside an item, 1 between items, and otherwise two
    /// more than the index of an output, counting `templates` and then `constants`.
    pub marks: Numbers,
    pub templates: &'static [&'static [Part]],
    pub constants: Words,
}

impl TranslatorTables {
    pub const NONE: TranslatorTables = TranslatorTables {
        translations: &[],
        otherwise: None,
        stop: None,
        first_state: 0,
        marks: Numbers::Plain(&[]),
        templates: &[],
        constants: Words::NONE,
    };
}

/// Scratch space.
#[derive(Default)]
pub(crate) struct Translator {
    chart: Chart,
    assembler: Assembler,
}

impl Recogniser {
    /// Appends the translation of `text` if it matches, and returns whether it does.
    pub fn translate(
        &mut self,
        symbol: SymbolId,
        text: &[u8],
        out: &mut Vec<u8>,
    ) -> Result<bool, Error> {
        match self.grammar.matcher.translator.translations[symbol.0] {
            Translation::AsTyped(trim) => {
                let matches = self.matches(symbol, text)?;
                if matches {
                    out.extend_from_slice(trim.apply(text));
                }
                Ok(matches)
            }
            Translation::Answers(answers) => {
                let index = answers.dfa.run(text) / 2;
                if index != 0 {
                    answers.texts.append::<64>(index, out);
                    out.pop();
                }
                Ok(index != 0)
            }
            Translation::Derived(start) => self.derive(symbol, start, text, out),
        }
    }

    fn derive(
        &mut self,
        symbol: SymbolId,
        start: u32,
        text: &[u8],
        out: &mut Vec<u8>,
    ) -> Result<bool, Error> {
        let grammar = self.grammar;
        let has_quick_no = !matches!(grammar.matcher.machines[symbol.0], Machine::General);
        if has_quick_no && !self.matches(symbol, text)? {
            return Ok(false);
        }
        let tables = &grammar.matcher.translator;
        let Translator { chart, assembler } = &mut self.translator;
        chart.reset(tables.first_state);
        let matches =
            self.general.run(start, text, chart).map_err(|kind| grammar.error(symbol, kind))?;
        if matches {
            assembler.run(tables, chart, text, out).map_err(|kind| grammar.error(symbol, kind))?;
        }
        Ok(matches)
    }
}
