//! How each symbol is translated: its table of answers, or the outputs of its alternatives.

use super::comment::{comment, describe};
use super::data::{number, optional, saturated};
use super::emitter::Emitter;
use super::names::ident;
use super::parser::parser_name;
use crate::compiler::ir::{FirstLine, RuleId};
use crate::compiler::parsing::{Parser, Part, Role};
use crate::format::{Trim, ANSWER_BLOCK, ANSWER_SHIFT, MATCH};
use indexmap::{IndexMap, IndexSet};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

impl Emitter<'_> {
    pub(super) fn translations(&self) -> TokenStream {
        let (program, grammar) = (self.program, &self.program.grammar);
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
        let (about, count) =
            (comment("What translates each symbol."), number(grammar.symbols.len()));
        quote! {
            #about
            static TRANSLATIONS: [Translation; #count] = [#translations];
        }
    }

    pub(super) fn framing(&self) -> TokenStream {
        let (grammar, framing) = (&self.program.grammar, &self.program.grammar.framing);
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
        let (answers, outputs) =
            (self.answers(), parsers.map(|(index, parser)| self.outputs(index, parser)));
        quote!(#answers #(#outputs)*)
    }

    fn answers(&self) -> TokenStream {
        let tabled = self.program.grammar.symbol_ids().zip(&self.program.answers);
        let tables = tabled.filter_map(|(symbol, answers)| {
            let (answers, name) = (answers.as_ref()?, self.names.table("ANSWERS", symbol));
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
        // A dictionary's many fixed outputs compile far faster as one string.
        let (mut templates, mut constants) = (IndexMap::new(), IndexSet::new());
        let places = parser.kinds.iter().map(|kind| {
            match kind.as_ref().map(|kind| (&kind.output[..], kind.role)) {
                None => Err(constants.insert_full("").0),
                Some(([Part::Text(text)], _)) => Err(constants.insert_full(text).0),
                Some((parts, role)) => {
                    let known = templates.entry(parts);
                    let place = known.index();
                    known.or_insert(role);
                    Ok(place)
                }
            }
        });
        let places: Vec<Result<usize, usize>> = places.collect();
        let outputs =
            self.data.numbers(places.into_iter().map(|place| {
                saturated(place.unwrap_or_else(|constant| templates.len() + constant))
            }));
        let templates = self.data.lines(templates.into_iter().map(|(parts, role)| {
            let example = match role {
                Role::Symbol { symbol, .. } => {
                    format!(" // as in {}", describe(&self.program.grammar, symbol))
                }
                Role::Lifted | Role::Turn => String::new(),
            };
            format!("&[{}],{example}", Vec::from_iter(parts.iter().map(part)).join(", "))
        }));
        let constants = self.data.words(&Vec::from_iter(constants), 0);
        let (name, parser) = (ident(&format!("OUTPUTS_{index}")), parser_name(index));
        let about = comment("For each kind of node the number of its output, counting the templates and then the constants.");
        quote! {
            #about
            static #name: TranslatorTables = TranslatorTables { parser: &#parser, outputs: #outputs, templates: &[#templates], constants: #constants };
        }
    }
}

fn part(part: &Part) -> String {
    match part {
        Part::Text(text) => format!("Part::Text({})", Literal::string(text)),
        Part::Gap => "Part::Gap".to_owned(),
        Part::Typed => "Part::Typed".to_owned(),
        Part::Child(number) => format!("Part::Child({number})"),
        Part::Children(has_gap) => format!("Part::Children({has_gap})"),
    }
}

fn trim(Trim { start, end }: Trim) -> String {
    format!("Trim {{ start: {start}, end: {end} }}")
}
