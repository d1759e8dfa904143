//! How each symbol is translated: its table of answers, or the outputs of its alternatives.

use super::comment::{comment, describe};
use super::data::{number, optional, saturated};
use super::emitter::Emitter;
use crate::compiler::ir::FirstLine;
use crate::compiler::network::translation::{Mark, Part};
use crate::format::{Trim, ANSWER_BLOCK, ANSWER_SHIFT, MATCH};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

impl Emitter<'_> {
    pub(super) fn translations(&self) -> TokenStream {
        let (program, grammar) = (self.program, &self.program.grammar);
        let translations = self.data.lines(grammar.symbol_ids().map(|symbol| {
            let translation =
                match (&program.answers[symbol.0], program.translator.starts[symbol.0]) {
                    (Some(_), _) => format!("Answers(&{})", self.names.table("ANSWERS", symbol)),
                    (None, Some(start)) => format!("Derived(&OUTPUTS, {})", start.0),
                    (None, None) if !grammar.skips.is_empty() => {
                        format!("WithoutComments({})", trim(program.facts.trim(symbol)))
                    }
                    (None, None) => format!("AsTyped({})", trim(program.facts.trim(symbol))),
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
        let mut derived = program.answers.iter().zip(&program.translator.starts);
        let has_derived = derived.any(|(answers, start)| answers.is_none() && start.is_some());
        let (answers, outputs) = (self.answers(), has_derived.then(|| self.outputs()));
        quote!(#answers #outputs)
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

    fn outputs(&self) -> TokenStream {
        let program = self.program;
        let (grammar, translator) = (&program.grammar, &program.translator);
        let states =
            program.matchers.general.network.automaton.ids().skip(translator.first_state.index());
        let marks = self.data.numbers(states.map(|state| match translator.marks.get(&state) {
            None => 0,
            Some(Mark::BetweenItems) => 1,
            Some(Mark::Template(index)) => saturated(2 + index),
            Some(Mark::Constant(index)) => saturated(2 + translator.templates.len() + index),
        }));
        let templates = self.data.lines(translator.templates.iter().map(|(parts, &rule)| {
            format!(
                "&[{}], // {}",
                parts.iter().map(part).collect::<Vec<_>>().join(", "),
                describe(grammar, rule)
            )
        }));
        let (constants, first_state) =
            (self.data.words(&translator.constants, 0), number(translator.first_state.0));
        let about = comment("A mark for each state that translates: 0 inside an item, 1 between items, and otherwise\ntwo more than the number of the output that starts there.");
        quote! {
            #about
            static OUTPUTS: TranslatorTables = TranslatorTables {
                first_state: #first_state,
                marks: #marks,
                templates: &[#templates],
                constants: #constants,
            };
        }
    }
}

fn part(part: &Part) -> String {
    match part {
        Part::Text(text) => format!("Part::Text({})", Literal::string(text)),
        Part::Gap => "Part::Gap".to_owned(),
        Part::Typed(item, ends) => format!("Part::Typed({item}, {})", trim(*ends)),
        Part::Translated(item) => format!("Part::Translated({item})"),
        Part::Turn(item) => format!("Part::Turn({item})"),
    }
}

fn trim(Trim { start, end }: Trim) -> String {
    format!("Trim {{ start: {start}, end: {end} }}")
}
