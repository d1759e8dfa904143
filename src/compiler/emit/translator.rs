//! How each symbol is translated: its table of answers, or the outputs of its alternatives.

use super::comment::{comment, describe, rule_comment};
use super::data::{number, optional, saturated};
use super::emitter::Emitter;
use crate::compiler::network::translation::{Mark, Part};
use crate::format::Trim;
use proc_macro2::{Literal, TokenStream};
use quote::quote;

impl Emitter<'_> {
    pub(super) fn answers(&self) -> TokenStream {
        let tabled = self.program.grammar.symbol_ids().zip(&self.program.answers);
        let tables = tabled.filter_map(|(symbol, answers)| {
            let answers = answers.as_ref()?;
            let lines: Vec<String> = answers.texts.iter().map(|text| format!("{text}\n")).collect();
            let (name, dfa, texts) = (self.names.table("ANSWERS", symbol), self.dfa(&answers.dfa), self.data.words(&lines));
            let about = rule_comment(self.program, symbol);
            let note = comment("Every translation of this symbol. The end column holds twice a text's index, plus one for `%stop`.");
            Some(quote! {
                #about
                #note
                static #name: Answers = Answers { dfa: #dfa, texts: #texts };
            })
        });
        tables.collect()
    }

    pub(super) fn translator(&self) -> TokenStream {
        let program = self.program;
        let (grammar, translator) = (&program.grammar, &program.translator);
        let translations = self.data.lines(grammar.symbol_ids().map(|symbol| {
            let translation = match (&program.answers[symbol.0], translator.starts[symbol.0]) {
                (Some(_), _) => format!("Answers(&{})", self.names.table("ANSWERS", symbol)),
                (None, Some(start)) => format!("Derived({})", start.0),
                (None, None) => format!("AsTyped({})", trim(program.facts.trim(symbol))),
            };
            format!("Translation::{translation}, // {}", describe(grammar, symbol))
        }));
        let states = program.matchers.network.automaton.ids().skip(translator.first_state.index());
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
        let constants = if translator.constants.is_empty() {
            quote!(Words::NONE)
        } else {
            self.data.words(&translator.constants)
        };
        let (otherwise, stop) = (
            optional(grammar.otherwise.as_ref()),
            optional(grammar.stop.map(|stop| number(stop.0))),
        );
        let first_state = number(translator.first_state.0);
        quote! {
            TranslatorTables {
                translations: &[#translations],
                otherwise: #otherwise,
                stop: #stop,
                first_state: #first_state,
                marks: #marks,
                templates: &[#templates],
                constants: #constants,
            }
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
