//! What the states of the parsers stand for.

use super::data::{saturated, Lists};
use super::emitter::Emitter;
use super::names::ident;
use crate::compiler::ir::RuleId;
use crate::compiler::parsing::{column, Expected, Parser, TerminalId};
use proc_macro2::TokenStream;
use quote::quote;
use std::iter::repeat_n;

impl Emitter<'_> {
    pub(super) fn expectations(&self) -> TokenStream {
        let parsers = self.program.parsers.all.iter().enumerate();
        parsers.filter_map(|(index, parser)| self.expectations_of(parser, index)).collect()
    }

    fn expectations_of(&self, parser: &Parser, index: usize) -> Option<TokenStream> {
        let expectations = parser.expectations.as_ref()?;
        // The state that accepts has no meaning.
        let meanings = expectations.states.iter().map(Some).chain([None]);
        let mut states = Vec::from_iter(parser.placement.offsets.iter().zip(meanings));
        states.sort_unstable_by_key(|state| state.0);
        let mut lists = Lists::default();
        let mut rows = Vec::new();
        for (_, meaning) in &states {
            rows.extend(meaning.map_or([0; 5], |it| {
                let detailed = lists.add(it.detailed.iter().map(entry));
                let brief = lists.add(it.brief.iter().map(entry));
                let bracket = it.bracket.map_or(0, |it| it as usize);
                [detailed, brief, from_one(it.inside), from_one(it.ended), bracket]
            }));
        }
        let others = column(TerminalId::END);
        let symbols = repeat_n(None, others).chain(expectations.symbols.iter().copied());
        let words = repeat_n("", others).chain(expectations.words.iter().map(String::as_str));
        let words = self.data.words(&Vec::from_iter(words), 0);
        let symbols = self.data.numbers(symbols.map(from_one).map(saturated));
        let states = self.data.numbers(states.iter().map(|state| saturated(*state.0)));
        let rows = self.data.numbers(rows.into_iter().map(saturated));
        let lists = self.data.numbers(lists.numbers);
        let name = ident(&format!("EXPECTATIONS_{index}"));
        Some(quote! {
            static #name: Expectations = Expectations {
                states: #states, rows: #rows, lists: #lists, symbols: #symbols, words: #words,
            };
        })
    }
}

fn entry(expected: &Expected) -> usize {
    match *expected {
        Expected::Terminal(terminal) => 2 * column(terminal),
        Expected::Symbol(symbol) => 2 * symbol.0 + 1,
    }
}

fn from_one(symbol: Option<RuleId>) -> usize {
    symbol.map_or(0, |symbol| symbol.0 + 1)
}
