//! The outputs of a parser's records, as ops that write them from right to left.

use super::comment::{comment, describe};
use super::data::saturated;
use super::emitter::Emitter;
use super::names::ident;
use super::parser::parser_name;
use crate::compiler::parsing::{OutputPart, Part, Role};
use crate::format::{AS_TYPED, OP_BLOCK};
use indexmap::{IndexMap, IndexSet};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

/// The arguments of the runtime's `OutputOp::new`.
#[derive(Default)]
struct Op<'a> {
    gap_first: bool,
    text: &'a str,
    gap_then: bool,
    then: Option<String>,
}

impl Emitter<'_> {
    /// Whether the parser translates some symbol, or the inside of a token.
    pub(super) fn has_outputs(&self, index: usize) -> bool {
        let program = self.program;
        program.grammar.symbol_ids().any(|symbol| {
            let is_derived = program.answers[symbol.0].is_none() || program.grammar.longest_match;
            let start = program.parsers.for_translation[symbol.0];
            program.facts.translates[symbol]
                && is_derived
                && start.is_some_and(|it| it.parser == index)
        })
    }

    pub(super) fn outputs(&self, index: usize) -> TokenStream {
        let chains = &self.program.parsers.all[index].kinds.chains;
        let mut rows = vec!["OutputOp::new(false, \"\", false, Then::Nothing),".to_owned()];
        let mut count = 1;
        let mut firsts = IndexMap::new();
        let mut texts = IndexSet::new();
        for chain in chains {
            let key = (&chain.output, chain.role == Role::Turn);
            match &chain.output[..] {
                [(OutputPart::Typed, false)] => {}
                // A dictionary's many fixed outputs compile far faster without an op each.
                [(OutputPart::Text(text), false)] => {
                    texts.insert(text);
                }
                _ if firsts.contains_key(&key) => {}
                parts => {
                    let ops = self.ops(parts, key.1);
                    firsts.insert(key, count);
                    count += ops.len();
                    let example = match chain.role {
                        Role::Symbol { symbol, alternative } => {
                            format!(
                                " // as in alternative {alternative} of {}",
                                describe(&self.program.grammar, symbol)
                            )
                        }
                        Role::Lifted | Role::Turn => String::new(),
                    };
                    rows.push(format!("{}.and_end(),{example}", ops.join(", ")));
                }
            }
        }
        let outputs = self.data.numbers(chains.iter().map(|chain| match &chain.output[..] {
            [(OutputPart::Typed, false)] => AS_TYPED,
            [(OutputPart::Text(text), false)] => {
                saturated(count + texts.get_index_of(text).unwrap_or(0))
            }
            _ => saturated(firsts[&(&chain.output, chain.role == Role::Turn)]),
        }));
        let rows = self.data.lines(rows);
        let texts = self.data.words(&Vec::from_iter(texts), 0);
        let name = ident(&format!("OUTPUTS_{index}"));
        let parser = parser_name(index);
        let about = comment(
            "Output 0 is a text as typed. Then come those that start at an op, and then the fixed\n\
             texts. Ops go from right to left. Each writes a gap or not, a text, a gap or not,\n\
             and then more.",
        );
        quote! {
            #about
            static #name: TranslatorTables = TranslatorTables {
                parser: &#parser, outputs: #outputs, ops: &[#rows], texts: #texts,
            };
        }
    }

    fn ops(&self, parts: &[Part], is_turn: bool) -> Vec<String> {
        let mut ops = Vec::from_iter(
            is_turn.then(|| Op { then: Some("EndIfEmpty".to_owned()), ..Op::default() }),
        );
        let mut open = Op::default();
        let mut passed = 0;
        for (part, has_gap) in parts.iter().rev() {
            if open.then.is_some() {
                ops.push(std::mem::take(&mut open));
            }
            open.gap_then |= has_gap;
            open.then = match *part {
                OutputPart::Text(ref text) => {
                    for text in blocks_from_the_end(text) {
                        if !open.text.is_empty() {
                            let gap_then = std::mem::take(&mut open.gap_then);
                            ops.push(std::mem::replace(
                                &mut open,
                                Op { gap_then, ..Op::default() },
                            ));
                        }
                        open = Op { gap_first: open.gap_then, text, ..Op::default() };
                    }
                    None
                }
                OutputPart::Typed => Some("Typed".to_owned()),
                OutputPart::Child(after) if std::mem::replace(&mut passed, after + 1) == after => {
                    Some("NextChild".to_owned())
                }
                OutputPart::Child(after) => Some(format!("Child({after})")),
                OutputPart::Children(have_gaps) => Some(format!("Children({have_gaps})")),
                OutputPart::Inside(symbol) => {
                    let parsers = &self.program.parsers;
                    let start = parsers.for_translation[symbol.0];
                    start.map(|it| format!("Inside(&OUTPUTS_{}, {})", it.parser, parsers.state(it)))
                }
            };
        }
        let code = |Op { gap_first, text, gap_then, then }| {
            let then = then.unwrap_or("Nothing".to_owned());
            format!(
                "OutputOp::new({gap_first}, {}, {gap_then}, Then::{then})",
                Literal::string(text)
            )
        };
        ops.into_iter().chain([open]).map(code).collect()
    }
}

fn blocks_from_the_end(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let start = (text.len().saturating_sub(OP_BLOCK)..text.len())
            .find(|&at| text.is_char_boundary(at))?;
        let (rest, block) = text.split_at(start);
        text = rest;
        Some(block)
    })
}
