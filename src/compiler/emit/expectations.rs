//! What the states of the parsers stand for.

use super::data::{optional, saturated, Lists};
use super::emitter::Emitter;
use super::names::ident;
use crate::compiler::ir::RuleId;
use crate::compiler::parsing::{column, Expected, Parser, TerminalId};
use proc_macro2::TokenStream;
use quote::quote;
use std::iter::repeat_n;

/// A symbol counts as a range through so many rules that are just one other.
const DEEPEST_RANGE: usize = 8;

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
        let descriptions = self.data.words(expectations.descriptions.as_flattened(), 0);
        let narrowing = self.narrowing();
        let completions = optional(self.completions(parser));
        let name = ident(&format!("EXPECTATIONS_{index}"));
        Some(quote! {
            static #name: Expectations = Expectations {
                states: #states, rows: #rows, lists: #lists, symbols: #symbols, words: #words,
                descriptions: #descriptions, #narrowing, completions: #completions,
            };
        })
    }

    /// Three fields.
    fn narrowing(&self) -> TokenStream {
        let grammar = &self.program.grammar;
        let reserving =
            Vec::from_iter(grammar.symbol_ids().filter(|it| grammar.symbols[it.0].is_reserved));
        let words = grammar.reserved.iter().filter(|_| !reserving.is_empty());
        let words = words.filter(|it| it.starts_with(char::is_alphabetic)).map(|it| &it.written);
        let words = self.data.words(&Vec::from_iter(words), 0);
        let reserving = self.data.numbers(reserving.iter().map(|it| saturated(it.0)));
        let only_callee = |rule: &RuleId| match &grammar[*rule].alternatives[..] {
            [only] if only.items.len() == 1 => only.items[0].callee(),
            _ => None,
        };
        let range = |symbol: RuleId| {
            let mut chain = std::iter::successors(Some(symbol), only_callee).take(DEEPEST_RANGE);
            let numerals = chain.find(|&it| grammar.integers(it).is_some())?;
            Some([symbol, grammar[numerals].owner].map(|it| saturated(it.0)))
        };
        let ranges = self.data.numbers(grammar.symbol_ids().filter_map(range).flatten());
        quote!(reserved: #words, reserving: #reserving, ranges: #ranges)
    }

    fn completions(&self, parser: &Parser) -> Option<TokenStream> {
        let completions = &parser.expectations.as_ref()?.completions;
        completions.first()?;
        let mut states = Vec::from_iter(parser.placement.offsets.iter().enumerate());
        states.sort_unstable_by_key(|state| state.1);
        let mut lists = Lists::default();
        let places = states.iter().map(|&(state, _)| {
            let own = completions.get(state).into_iter().flatten().flat_map(|it| {
                [it.item.production, it.item.dot]
                    .into_iter()
                    .chain(it.rest.iter().map(|&it| column(it)))
            });
            saturated(lists.add(own))
        });
        let places = self.data.numbers(places);
        let lists = self.data.numbers(lists.numbers);
        let terminals = (0..parser.productions.terminals.len()).map(TerminalId);
        let kinds = self.data.numbers(terminals.map(|it| saturated(parser.kinds.of_token(it, 0))));
        Some(quote!(&Completions { places: #places, lists: #lists, kinds: #kinds }))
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
