//! How each symbol is translated: its table of answers, or the outputs of its alternatives.

use super::comment::{comment, describe};
use super::data::{number, optional, saturated};
use super::emitter::Emitter;
use super::parser::parser_name;
use super::program::Program;
use crate::compiler::ir::{FirstLine, RuleId};
use crate::format::{Trim, ANSWER_BLOCK, ANSWER_SHIFT, MATCH};
use proc_macro2::TokenStream;
use quote::quote;

impl Emitter<'_> {
    pub(super) fn translations(&self) -> TokenStream {
        let program = self.program;
        let grammar = &self.program.grammar;
        let translations = self.data.lines(grammar.symbol_ids().map(|symbol| {
            let ends = trim(program.facts.trim(symbol));
            let start = program.parsers.for_translation[symbol.0];
            let start = start.map(|start| (start.parser, program.parsers.state(start)));
            let translation = match (&program.answers[symbol.0], start) {
                _ if self.is_searched(symbol) => "Searched(&SITE_OUTPUTS)".to_owned(),
                (Some(_), _) => format!("Answers(&{})", self.names.table("ANSWERS", symbol)),
                (None, Some((parser, start))) if program.facts.translates[symbol] => {
                    format!("Derived(&OUTPUTS_{parser}, {start})")
                }
                (None, Some((parser, start))) if !grammar.has_plain_gaps() => {
                    format!("WithoutComments(&{}, {start}, {ends})", parser_name(parser))
                }
                (None, _) => format!("AsTyped({ends})"),
            };
            format!("Translation::{translation}, // {}", describe(grammar, symbol))
        }));
        let about = comment("What translates each symbol.");
        let count = number(grammar.symbols.len());
        quote! {
            #about
            static TRANSLATIONS: [Translation; #count] = [#translations];
        }
    }

    /// Whether the translation of `symbol` needs the derivation that its search finds.
    fn is_searched(&self, symbol: RuleId) -> bool {
        let Program { grammar, facts, .. } = self.program;
        facts.values.is_valued[symbol] && (facts.translates[symbol] || !grammar.has_plain_gaps())
    }

    pub(super) fn framing(&self) -> TokenStream {
        let grammar = &self.program.grammar;
        let framing = &self.program.grammar.framing;
        let extent = match framing.first_line {
            None => quote!(Extent::EveryLine),
            Some(FirstLine::Count) => quote!(Extent::Counted),
        };
        let [header, footer] = [&framing.header, &framing.footer]
            .map(|line| line.as_ref().map_or_else(String::new, |line| format!("{line}\n")));
        let prefix = framing.prefix.as_ref().map_or(quote!(Prefix::Absent), |prefix| {
            let parts = prefix.split("{n}");
            quote!(Prefix::Parts(&[#(#parts),*]))
        });
        let unmatched = framing
            .otherwise
            .as_ref()
            .map_or(quote!(Unmatched::Rejected), |text| quote!(Unmatched::Answered(#text)));
        let stop =
            optional(grammar.stop.map(|stop| number(stop.0)).map(|stop| quote!(SymbolId(#stop))));
        let marked = self.program.facts.symbols_starting_with(grammar, '\u{feff}');
        let marked =
            self.data.array(&Vec::from_iter(marked.iter().map(|symbol| saturated(symbol.0))));
        quote! {
            static FRAMING: Framing = Framing {
                extent: #extent, header: #header, footer: #footer, prefix: #prefix, unmatched: #unmatched, stop: #stop,
                marked_symbols: &#marked,
            };
        }
    }

    pub(super) fn translator_tables(&self) -> TokenStream {
        let program = self.program;
        let answers = self.answers();
        let outputs = (0..program.parsers.all.len()).filter(|&it| self.has_outputs(it));
        let outputs = outputs.map(|index| self.outputs(index));
        let of_sites = program
            .grammar
            .symbol_ids()
            .any(|it| self.is_searched(it))
            .then(|| self.site_outputs());
        quote!(#answers #(#outputs)* #of_sites)
    }

    fn answers(&self) -> TokenStream {
        let tabled = self.program.grammar.symbol_ids().zip(&self.program.answers);
        let tables = tabled.filter_map(|(symbol, answers)| {
            let answers = answers.as_ref()?;
            let name = self.names.table("ANSWERS", symbol);
            let lines: Vec<String> = answers.texts.iter().map(|text| format!("{text}\n")).collect();
            let texts = self.data.words(&lines, ANSWER_BLOCK);
            let (dfa, cells) =
                self.dfa(&name, &answers.dfa.table, |verdict| match verdict & MATCH {
                    0 => format!("text {}", verdict >> ANSWER_SHIFT),
                    _ => "stop".to_owned(),
                });
            let about = comment(&format!(
                "Every translation of {}. Text 0 is `%otherwise`.",
                describe(&self.program.grammar, symbol)
            ));
            Some(quote! {
                #about
                static #name: Answers = Answers { dfa: #dfa, texts: #texts };
                #cells
            })
        });
        tables.collect()
    }
}

pub fn trim(Trim { start, end }: Trim) -> String {
    format!("Trim {{ start: {start}, end: {end} }}")
}
