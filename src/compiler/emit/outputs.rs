//! The outputs of a parser's records, as the ops that write them.

use super::comment::{comment, describe};
use super::data::saturated;
use super::emitter::Emitter;
use super::names::ident;
use super::parser::parser_name;
use crate::compiler::parsing::{own_part, OutputPart, Part, Postfix, Role};
use crate::format::{AS_TYPED, FIRST_OP, OP_BLOCK};
use indexmap::IndexMap;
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
            let is_derived = program.answers[symbol.0].is_none()
                || program.grammar.longest_match
                || !program.searches.sites.is_empty();
            let start = program.parsers.for_translation[symbol.0];
            program.facts.translates[symbol]
                && is_derived
                && start.is_some_and(|it| it.parser == index)
        })
    }

    pub(super) fn outputs(&self, index: usize) -> TokenStream {
        let parser = &self.program.parsers.all[index];
        let kinds = parser.kinds.chains.iter().map(|chain| (&chain.output[..], chain.role));
        self.translator(&format!("OUTPUTS_{index}"), index, kinds, parser.postfix.as_ref())
    }

    /// Those of the records that a search leaves. No parser derives them, so any may be named.
    pub(super) fn site_outputs(&self) -> TokenStream {
        let sites = self.program.searches.sites.iter().map(|site| (&site.output[..], Role::Lifted));
        self.translator("SITE_OUTPUTS", 0, sites, None)
    }

    /// `kinds` are the output and the role of each kind of record.
    fn translator<'k>(
        &self,
        name: &str,
        parser: usize,
        kinds: impl Iterator<Item = (&'k [Part], Role)>,
        postfix: Option<&Postfix>,
    ) -> TokenStream {
        let mut rows = Vec::new();
        let mut count = 0;
        let mut firsts = IndexMap::new();
        let mut all_texts = String::new();
        let mut texts = IndexMap::new();
        let mut span_of = |text: &str| {
            let start = *texts.entry(text.to_owned()).or_insert_with(|| {
                all_texts.push_str(text);
                all_texts.len() - text.len()
            });
            [start, start + text.len()].map(saturated)
        };
        let mut outputs = Vec::new();
        for (output, role) in kinds {
            let only = match output {
                parts if postfix.is_some() => Some(own_part(parts)),
                [(part @ (OutputPart::Typed | OutputPart::Text(_)), false)] => Some(Some(part)),
                _ => None,
            };
            let key = (output, role == Role::Turn);
            outputs.extend(match only {
                // A dictionary's many fixed outputs compile far faster without an op each.
                Some(Some(OutputPart::Text(text))) => span_of(text),
                Some(Some(_)) => [AS_TYPED, 0],
                Some(None) => [0, 0],
                None => {
                    let first = *firsts.entry(key).or_insert_with(|| {
                        let ops = self.ops(output, key.1);
                        rows.push(format!("{}.and_end(),{}", ops.join(", "), self.example(role)));
                        count += ops.len();
                        count - ops.len()
                    });
                    [FIRST_OP + saturated(first), 0]
                }
            });
        }
        let outputs = self.data.numbers(outputs);
        let rows = self.data.lines(rows);
        let texts = all_texts + &" ".repeat(OP_BLOCK);
        let order = match postfix {
            Some(Postfix { has_gaps }) => quote!(Order::Postfix { has_gaps: #has_gaps }),
            None => quote!(Order::TopDown),
        };
        let name = ident(name);
        let parser = parser_name(parser);
        let about = comment(
            "An output is a pair: the span of a fixed text, `1, 0` for a text as typed, or its first\n\
             op, counted from 2, and 0. An op writes a gap or not, a text, a gap or not, and more.",
        );
        quote! {
            #about
            static #name: TranslatorTables = TranslatorTables {
                parser: &#parser, outputs: #outputs, ops: &[#rows], texts: #texts, order: #order,
            };
        }
    }

    fn example(&self, role: Role) -> String {
        match role {
            Role::Symbol { symbol, alternative } => {
                let symbol = describe(&self.program.grammar, symbol);
                format!(" // as in alternative {alternative} of {symbol}")
            }
            Role::Lifted | Role::Turn => String::new(),
        }
    }

    fn ops(&self, parts: &[Part], is_turn: bool) -> Vec<String> {
        let mut ops = Vec::from_iter(
            is_turn.then(|| Op { then: Some("EndIfEmpty".to_owned()), ..Op::default() }),
        );
        let mut open = Op::default();
        let mut passed = 0;
        let mut is_after_gap = false;
        for (part, has_gap) in parts {
            if open.then.is_some() {
                ops.push(std::mem::take(&mut open));
            }
            open.gap_then |= std::mem::replace(&mut is_after_gap, *has_gap);
            open.then = match *part {
                OutputPart::Text(ref text) => {
                    for text in blocks(text) {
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
                OutputPart::Child(before)
                    if std::mem::replace(&mut passed, before + 1) == before =>
                {
                    Some("NextChild".to_owned())
                }
                OutputPart::Child(before) => Some(format!("Child({before})")),
                OutputPart::Children(have_gaps) => Some(format!("Children({have_gaps})")),
                OutputPart::Inside(symbol) => {
                    let parsers = &self.program.parsers;
                    let start = parsers.for_translation[symbol.0];
                    start.map(|it| format!("Inside(&OUTPUTS_{}, {})", it.parser, parsers.state(it)))
                }
            };
        }
        if is_after_gap && open.then.is_some() {
            ops.push(std::mem::take(&mut open));
        }
        open.gap_then |= is_after_gap;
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

fn blocks(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (block, rest) = (1..=OP_BLOCK).rev().find_map(|len| text.split_at_checked(len))?;
        text = rest;
        Some(block)
    })
}
