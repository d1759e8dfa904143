//! What all the searches of a grammar share, and how their messages call things.

use super::comment::{class_text, comment, describe, excerpt};
use super::data::{number, optional, saturated};
use super::emitter::Emitter;
use super::names::ident;
use super::parser::parser_name;
use super::program::Program;
use crate::compiler::ir::integers::Integers;
use crate::compiler::ir::values::Operation;
use crate::compiler::ir::{Described, Item, NameId, RuleId, RuleKind};
use crate::compiler::search::{DfaId, Shown, Site};
use crate::compiler::syntax::{End, Ends};
use crate::format::{FIRST_SYMBOL, LIFTED, TEXT};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

const LONGEST_QUOTED: usize = 40;

pub fn dfa_name(dfa: DfaId) -> Ident {
    ident(&format!("ITEM_{}", dfa.0))
}

/// Fixed text, as a message shows it.
pub fn quoted(text: &str) -> String {
    let start: String = text.chars().take(LONGEST_QUOTED).collect();
    format!("{:?}", if start.len() < text.len() { start + "…" } else { start })
}

impl Emitter<'_> {
    /// How a message calls `item`.
    pub(super) fn what(&self, item: &Item) -> String {
        let grammar = &self.program.grammar;
        let rule = match item {
            Item::Text(text) => return quoted(text),
            Item::Class(class) => return class_text(&grammar[*class].matched),
            Item::Gap(_) => return "a space".to_owned(),
            Item::Call(rule) => *rule,
        };
        let described = grammar.descriptions.iter().find(|it| it.0 == Described::Symbol(rule));
        let alternatives = &grammar[rule].alternatives;
        match (described, grammar.values.operations.get(&rule), grammar[rule].kind) {
            (Some((_, phrase)), ..) => phrase.clone(),
            (_, _, RuleKind::Symbol) => describe(grammar, rule),
            (_, Some((_, span)), _) => excerpt(self.program, *span),
            (_, _, RuleKind::Exclusion(exclusion)) => {
                excerpt(self.program, grammar[exclusion].span)
            }
            _ => excerpt(
                self.program,
                alternatives[0].span.to(alternatives[alternatives.len() - 1].span),
            ),
        }
    }

    /// What a message calls a turn of `repeat`, and how many such stand just before the repeat.
    pub(super) fn noun(&self, repeat: RuleId, turn: RuleId) -> (&str, usize) {
        let grammar = &self.program.grammar;
        let inner = |&rule: &RuleId| {
            grammar[rule].callees().next().filter(|_| rule.0 >= grammar.symbols.len())
        };
        let core =
            |rule: RuleId| std::iter::successors(Some(rule), inner).take(16).last().unwrap_or(rule);
        let own = core(turn);
        let has_class = grammar[own].items().any(|item| matches!(item, Item::Class(_)));
        let noun = match grammar[own].kind {
            _ if grammar.is_range(own) => "number",
            RuleKind::Symbol => grammar.name(own),
            _ if own == turn && has_class && grammar[own].items().count() == 1 => "character",
            _ => "item",
        };
        let users = grammar.rules.iter().filter(|rule| rule.owner == grammar[repeat].owner);
        let follows_one = users.flat_map(|rule| &rule.alternatives).any(|alternative| {
            let callees = Vec::from_iter(alternative.callees());
            let is_labelled = |rule: RuleId| {
                alternative.labels.iter().any(|it| alternative.items[it.item] == Item::Call(rule))
            };
            callees
                .windows(2)
                .any(|pair| pair[1] == repeat && core(pair[0]) == own && !is_labelled(pair[0]))
        });
        (noun, usize::from(follows_one))
    }

    pub(super) fn interval(&self, ends: &Ends<NameId>, is_signed: bool) -> TokenStream {
        let [low, high] = [ends.low, ends.high.unwrap_or(End::constant(u64::MAX))]
            .map(|end| format!("Endpoint({:?}, {})", end.label.map(|it| it.0), end.offset));
        self.data.inline(format!("Interval {{ low: {low}, high: {high}, is_signed: {is_signed} }}"))
    }

    /// That of a range symbol.
    pub(super) fn interval_of(&self, symbol: RuleId) -> TokenStream {
        let grammar = &self.program.grammar;
        let hull = grammar
            .numerals(symbol)
            .and_then(|it| grammar.integers(it))
            .unwrap_or(Integers::only(0));
        let ends = match grammar.values.of(symbol) {
            Some(Operation::Range(ends)) => *ends,
            _ => Ends { low: End::constant(hull.low), high: Some(End::constant(hull.high)) },
        };
        self.interval(&ends, hull.low < 0)
    }

    pub(super) fn item_dfas(&self) -> TokenStream {
        let dfas = self.program.searches.dfas.iter().enumerate().map(|(index, (item, dfa))| {
            let about = comment(&self.what(item));
            let name = dfa_name(DfaId(index));
            let (dfa, cells) = self.dfa(&name, &dfa.table, |_| "yes".to_owned());
            quote!(#about #[allow(dead_code)] static #name: Dfa = #dfa; #cells)
        });
        dfas.collect()
    }

    /// `VALUED` and what it refers to, if some symbol uses values.
    pub(super) fn search_tables(&self) -> Option<TokenStream> {
        let Program { grammar, facts, .. } = self.program;
        let symbols = Vec::from_iter(grammar.symbol_ids().filter(|&it| facts.values.is_valued[it]));
        symbols.first()?;
        let valued = symbols.iter().map(|&symbol| self.valued(symbol));
        let entries =
            self.data.lines(grammar.symbol_ids().map(|symbol| {
                match facts.values.is_valued[symbol] {
                    true => format!("Some(&{}),", self.names.table("VALUED", symbol)),
                    false => "None,".to_owned(),
                }
            }));
        let count = number(grammar.symbols.len());
        let shared = self.shared_tables();
        Some(quote! {
            static VALUED: [Option<&Valued>; #count] = [#entries];
            #(#valued)*
            #shared
        })
    }

    fn valued(&self, symbol: RuleId) -> TokenStream {
        let Program { grammar, facts, searches, parsers, .. } = self.program;
        let whole = ident(&format!("whole_{}", self.names.stem(symbol)));
        let steps = searches.roots.contains_key(&symbol).then_some(whole);
        let unbound = optional(facts.values.needs[symbol].keys().next().map(|&label| {
            format!(
                "cannot be the start, since it uses ${}, which a rule above it binds",
                grammar.names[label]
            )
        }));
        let comments = searches.comments.iter().map(|&dfa| dfa_name(dfa));
        let skipping = match parsers.for_trees[symbol.0].filter(|_| facts.is_lexed(grammar, symbol))
        {
            Some(start) => {
                let parser = parser_name(start.parser);
                quote!(Skipping::ByLexer(&#parser))
            }
            None if searches.comments.is_empty() => quote!(Skipping::Nothing),
            None => quote!(Skipping::Comments(&[#(&#comments),*])),
        };
        let name = self.names.table("VALUED", symbol);
        quote! {
            static #name: Valued = Valued { steps: &[#steps], unbound: #unbound, skipping: #skipping, tables: &SEARCHING };
        }
    }

    fn shared_tables(&self) -> TokenStream {
        let Program { grammar, searches, .. } = self.program;
        let nodes = Vec::from_iter(grammar.symbol_ids().flat_map(|symbol| {
            grammar
                .as_written(symbol)
                .iter()
                .enumerate()
                .map(move |(index, it)| (symbol, index, it.name))
        }));
        // Kind 0 is for no record, and the last for text.
        let first_kinds =
            Vec::from_iter((1..).zip(&nodes).filter(|it| it.1 .1 == 0).map(|it| it.0));
        let roles = nodes.iter().flat_map(|node| [FIRST_SYMBOL + saturated(node.0 .0), 0]);
        let roles = self.data.numbers([LIFTED, 0].into_iter().chain(roles).chain([TEXT, 0]));
        let alternatives = self
            .data
            .numbers([0].into_iter().chain(nodes.iter().map(|it| saturated(it.1))).chain([0]));
        let names =
            nodes.iter().flat_map(|node| [node.2.map_or(0, |name| saturated(name.0 + 1)), 0]);
        let by_kind = self.data.numbers([0, 0].into_iter().chain(names).chain([0, 0]));
        let names = self.data.words(&Vec::from_iter(&grammar.names), 0);
        let sites = self
            .data
            .lines(searches.sites.iter().map(|site| site_row(site, &first_kinds, nodes.len() + 1)));
        let first_kinds = self.data.numbers(first_kinds.into_iter().map(saturated));
        let (labels, sets) = (grammar.names.iter(), grammar.values.sets.iter());
        let (folds, blanks) = (grammar.ignore_case, number(grammar.blanks.0));
        quote! {
            static SEARCHING: SearchTables = SearchTables {
                label_names: &[#(#labels),*], set_names: &[#(#sets),*], folds: #folds, blanks: Blanks(#blanks),
                sites: &[#sites], first_kinds: #first_kinds,
                kinds: Kinds {
                    roles: #roles, alternatives: #alternatives,
                    labels: Some(&Labels { names: #names, by_kind: #by_kind, lists: Numbers::Plain(&[]) }),
                },
            };
        }
    }
}

fn site_row(site: &Site, first_kinds: &[usize], text_kind: usize) -> String {
    let Site { is_hidden, is_leaf, is_word, .. } = site;
    let shown = match site.shown {
        Shown::Nothing => "Nothing".to_owned(),
        Shown::Node(symbol, alternative) => {
            format!("Node({})", first_kinds[symbol.0] + alternative)
        }
        Shown::Text => format!("Node({text_kind})"),
        Shown::Subtree(symbol) => format!("Subtree(SymbolId({}))", symbol.0),
    };
    let label = site.label.map_or(0, |label| label.0 + 1);
    format!("Site {{ shown: Shown::{shown}, label: {label}, is_hidden: {is_hidden}, is_leaf: {is_leaf}, is_word: {is_word} }},")
}
