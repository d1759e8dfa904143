//! How each symbol is translated: its table of answers, or the outputs of its alternatives.

use super::comment::{comment, describe};
use super::data::{number, optional, saturated};
use super::emitter::Emitter;
use super::names::ident;
use super::parser::parser_name;
use crate::compiler::ir::{FirstLine, RuleId};
use crate::compiler::parsing::{OutputPart, Parser, Role};
use crate::format::{Trim, ANSWER_BLOCK, ANSWER_SHIFT, AS_TYPED, FIRST_TEMPLATE, MATCH};
use indexmap::{IndexMap, IndexSet};
use proc_macro2::TokenStream;
use quote::quote;

impl Emitter<'_> {
    pub(super) fn translations(&self) -> TokenStream {
        let program = self.program;
        let grammar = &self.program.grammar;
        let starts = self.parser_starts();
        let translations = self.data.lines(grammar.symbol_ids().map(|symbol| {
            let ends = trim(program.facts.trim(symbol));
            let translation = match (&program.answers[symbol.0], starts[symbol.0]) {
                (Some(_), _) => format!("Answers(&{})", self.names.table("ANSWERS", symbol)),
                (None, Some((parser, start))) if program.facts.translates[symbol] => {
                    format!("Derived(&OUTPUTS_{parser}, {start})")
                }
                (None, Some((parser, start))) if !grammar.skips.is_empty() => {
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
        quote! {
            static FRAMING: Framing = Framing {
                extent: #extent, header: #header, footer: #footer, prefix: #prefix, unmatched: #unmatched, stop: #stop,
            };
        }
    }

    pub(super) fn translator_tables(&self) -> TokenStream {
        let program = self.program;
        let is_derived = |symbol: &RuleId| {
            program.facts.translates[*symbol] && program.answers[symbol.0].is_none()
        };
        let parsers = program
            .parsers
            .0
            .iter()
            .enumerate()
            .filter(|(_, parser)| parser.roots.iter().any(is_derived));
        let answers = self.answers();
        let outputs = parsers.map(|(index, parser)| self.outputs(index, parser));
        quote!(#answers #(#outputs)*)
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

    fn outputs(&self, index: usize, parser: &Parser) -> TokenStream {
        let mut templates = IndexMap::new();
        let mut texts = IndexSet::new();
        for chain in &parser.kinds.chains {
            texts.extend(chain.output.iter().filter_map(|part| match &part.0 {
                OutputPart::Text(text) => Some(text),
                _ => None,
            }));
            // A dictionary's many fixed outputs compile far faster without a template each.
            if !matches!(chain.output[..], [(OutputPart::Text(_) | OutputPart::Typed, false)]) {
                templates.entry(&chain.output).or_insert(chain.role);
            }
        }
        let of_text = |text: &String| {
            FIRST_TEMPLATE + saturated(templates.len() + texts.get_index_of(text).unwrap_or(0))
        };
        let outputs =
            self.data.numbers(parser.kinds.chains.iter().map(|chain| match &chain.output[..] {
                [(OutputPart::Typed, false)] => AS_TYPED,
                [(OutputPart::Text(text), false)] => of_text(text),
                _ => FIRST_TEMPLATE + saturated(templates.get_index_of(&chain.output).unwrap_or(0)),
            }));
        let rows = self.data.lines(templates.iter().map(|(parts, role)| {
            let parts = parts.iter().map(|(source, has_gap)| match source {
                OutputPart::Text(text) => {
                    format!("(OutputPart::Text({}), {has_gap})", of_text(text))
                }
                OutputPart::Typed => format!("(OutputPart::Typed, {has_gap})"),
                OutputPart::Child(after) => format!("(OutputPart::Child({after}), {has_gap})"),
                OutputPart::Children(have_gaps) => {
                    format!("(OutputPart::Children({have_gaps}), {has_gap})")
                }
            });
            let example = match *role {
                Role::Symbol { symbol, alternative } => format!(
                    " // as in alternative {alternative} of {}",
                    describe(&self.program.grammar, symbol)
                ),
                Role::Lifted | Role::Turn => String::new(),
            };
            format!("&[{}],{example}", Vec::from_iter(parts).join(", "))
        }));
        let texts = self.data.words(&Vec::from_iter(texts), 0);
        let name = ident(&format!("OUTPUTS_{index}"));
        let parser = parser_name(index);
        let about = comment("Output 0 is a text as typed. Then come the templates, whose parts each say whether a gap\nfollows, and then the fixed texts. A child is known by how many come after it.");
        quote! {
            #about
            static #name: TranslatorTables = TranslatorTables { parser: &#parser, outputs: #outputs, templates: &[#rows], texts: #texts };
        }
    }
}

fn trim(Trim { start, end }: Trim) -> String {
    format!("Trim {{ start: {start}, end: {end} }}")
}
