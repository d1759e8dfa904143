//! What the generator's functions do with values: their statements, and the statics of those.

use super::comment::{excerpt, one_line};
use super::data::{number, optional, saturated};
use super::emitter::Emitter;
use super::program::Program;
use super::search_tables::dfa_name;
use super::translator::trim;
use crate::compiler::ir::values::{Operation, Removed};
use crate::compiler::ir::{Alternative, Item, Label, NameId, RuleId, Spacing};
use crate::compiler::search::{Check, DfaId};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

/// The statements before an item, and those after it.
#[derive(Default)]
pub struct Around {
    pub before: TokenStream,
    pub after: TokenStream,
}

impl Emitter<'_> {
    /// The body of a rule that is all operation, and the static that it needs. `step` names the
    /// function of a rule.
    pub(super) fn operation(
        &self,
        rule: RuleId,
        step: impl Fn(RuleId) -> TokenStream,
    ) -> Option<(TokenStream, TokenStream)> {
        let Program { grammar, facts, hazards, .. } = self.program;
        let complaint = || self.complaint(rule);
        Some(match facts.values.operation(grammar, rule)? {
            Operation::Again(label) => {
                let label = number(label.0);
                (quote!(w.same_again(#label);), quote!())
            }
            Operation::Member(set) => {
                let (set, point, complaint) =
                    (number(set.0), number(grammar[rule].point.0), complaint());
                (quote!(w.any_member(#set, #point, #complaint);), quote!())
            }
            Operation::Range(_) => self.range_use(rule, rule, &[])?,
            Operation::Except(removed) => self.range_use(rule, grammar.range_in(rule)?, removed)?,
            Operation::Repeat(turn, ends, spacing) => {
                let [name, range] = ["COUNT", "RANGE"].map(|kind| self.names.table(kind, rule));
                let (interval, complaint) = (self.interval(ends, false), complaint());
                let has_gap = *spacing != Spacing::None;
                let recurs = hazards.recurs(rule, *turn);
                let reserve = number(
                    saturated(facts.reserve(grammar, &Item::Call(*turn)))
                        .saturating_add(has_gap.into()),
                );
                let turn = if facts.used[*turn] { step(*turn) } else { quote!(|_| {}) };
                let body = quote! {
                    fn turns(w: &mut Writer) { w.write_turns(&#name, #turn, turns); }
                    w.begin_turns(&#name);
                    turns(w);
                };
                let count = quote! {
                    static #name: TurnCount = TurnCount {
                        interval: #interval, ends: &#range, has_gap: #has_gap, recurs: #recurs, reserve: #reserve, complaint: #complaint,
                    };
                };
                (body, count)
            }
            Operation::Add(_) => return None,
        })
    }

    /// The range of which `rule` is one use, if a plan is to take the ends of that use.
    pub(super) fn own_range(&self, rule: RuleId) -> Option<RuleId> {
        let Program { grammar, facts, .. } = self.program;
        grammar
            .range_in(rule)
            .filter(|_| facts.used[rule] && facts.values.is_valued[grammar[rule].owner])
    }

    fn with_own_ends(&self, rule: RuleId) -> Option<TokenStream> {
        let ends = self.own_range(rule).map(|_| self.names.table("RANGE", rule))?;
        Some(quote!(w.with_ends(&#ends);))
    }

    fn range_use(
        &self,
        rule: RuleId,
        range: RuleId,
        removed: &[Removed],
    ) -> Option<(TokenStream, TokenStream)> {
        let name = self.names.table("USE", rule);
        let hull = self.names.table("RANGE", self.program.grammar.numerals(range)?);
        let (interval, complaint) = (self.interval_of(range), self.complaint(rule));
        let [labels, sets] = numbers_of(removed);
        let symbol = number(range.0);
        let enter = (rule != range).then(|| quote!(w.enter(#symbol);));
        let table = quote! {
            static #name: RangeUse = RangeUse { hull: &#hull, interval: #interval, labels: #labels, sets: #sets, complaint: #complaint };
        };
        let own_ends = self.with_own_ends(rule);
        Some((quote!(#enter #own_ends w.integer_in(&#name);), table))
    }

    fn complaint(&self, rule: RuleId) -> String {
        let grammar = &self.program.grammar;
        let why = match grammar.values.operations.get(&rule) {
            Some((operation, span)) => {
                let lack = match operation {
                    Operation::Member(_) => "has no member",
                    Operation::Repeat(..) => "has no such count",
                    _ => "has no value left",
                };
                format!(
                    "{} {lack} ({})",
                    excerpt(self.program, *span),
                    self.program.source.place(span.start)
                )
            }
            None => format!("<{}> needs a member of an empty set", one_line(grammar.name(rule))),
        };
        format!("found no text that keeps its values, since {why}")
    }

    /// What the operation or the scope of `rule` adds to each of its alternatives.
    pub(super) fn around_rule(&self, rule: RuleId, alternative: &Alternative) -> Around {
        let Program { grammar, facts, searches, .. } = self.program;
        let is_scope = grammar.symbols.get(rule.0).is_some_and(|it| it.is_scope)
            && facts.values.is_valued[rule];
        match (grammar.values.of(rule), &alternative.items[..]) {
            _ if is_scope => {
                Around { before: quote!(w.open_scope();), after: quote!(w.close_scope();) }
            }
            (Some(Operation::Add(set)), [item]) => {
                let set = number(set.0);
                self.captured(item, quote!(w.add_to(#set);))
            }
            (Some(Operation::Except(removed)), [item]) => {
                let [labels, sets] = numbers_of(removed);
                let dfa = removed
                    .iter()
                    .find_map(|it| searches.dfas.get_index_of(&Item::Call(it.rule()?)));
                let texts = optional(dfa.map(|it| dfa_name(DfaId(it))).map(|name| quote!(&#name)));
                let complaint = self.complaint(rule);
                self.captured(item, quote!(w.is_none_of(#labels, #sets, #texts, #complaint);))
            }
            _ => Around { before: self.with_own_ends(rule).unwrap_or_default(), after: quote!() },
        }
    }

    /// What binds `label`, if anything needs that.
    pub(super) fn around_label(&self, alternative: &Alternative, label: &Label) -> Option<Around> {
        self.program.facts.values.need_of(alternative, label)?;
        let slot = number(label.name.0);
        let mut around = self.captured(&alternative.items[label.item], quote!(w.bind(#slot);));
        around
            .before
            .extend(self.counts_turns(label.name).map(|recurs| quote!(w.counting(#recurs);)));
        Some(around)
    }

    /// If `label` is in a count: whether the turns of such a count can lead back to it.
    fn counts_turns(&self, label: NameId) -> Option<bool> {
        let Program { grammar, hazards, .. } = self.program;
        let repeats =
            grammar.values.operations.iter().filter_map(
                |(&rule, (operation, _))| match operation {
                    Operation::Repeat(turn, ends, _) if ends.labels().any(|&it| it == label) => {
                        Some(hazards.recurs(rule, *turn))
                    }
                    _ => None,
                },
            );
        repeats.max()
    }

    fn captured(&self, item: &Item, then: TokenStream) -> Around {
        match self.program.facts.capture(&self.program.grammar, item) {
            Some(ends) => {
                let ends = self.data.inline(trim(ends));
                Around { before: quote!(w.mark_start();), after: quote!(w.capture(#ends); #then) }
            }
            None => Around { before: quote!(), after: then },
        }
    }

    /// `write` writes `item`, unless its label has been given a value from outside.
    pub(super) fn unless_fixed(
        &self,
        label: &Label,
        item: &Item,
        write: TokenStream,
    ) -> TokenStream {
        let grammar = &self.program.grammar;
        let range = grammar.unbracketed(item).callee();
        let range = range.filter(|&it| matches!(grammar.values.of(it), Some(Operation::Range(_))));
        let check =
            range.map(|it| self.names.table("USE", it)).map(|name| quote!(w.check_fixed(&#name);));
        let slot = number(label.name.0);
        quote!(if w.is_fixed(#slot) { w.write_fixed(#slot); #check } else { #write })
    }

    /// The `Hazardous` of a rule that is written as an attempt.
    pub(super) fn hazardous(&self, rule: RuleId) -> Option<TokenStream> {
        let Program { grammar, facts, hazards, .. } = self.program;
        let redrawn = match grammar.values.of(rule) {
            Some(Operation::Except(removed)) => Some(
                removed.iter().filter_map(Removed::set).fold(0u64, |bits, set| bits | 1 << set.0),
            ),
            _ => None,
        };
        (redrawn.is_some() || hazards.is_retried(grammar, facts, rule)).then_some(())?;
        let alternatives = &grammar[rule].alternatives;
        let mut by_risk = Vec::from_iter(0..alternatives.len());
        by_risk.sort_by_cached_key(|&index| hazards.risk_of(&alternatives[index]));
        let mut ranks = vec![0; by_risk.len()];
        by_risk.into_iter().enumerate().for_each(|(rank, index)| ranks[index] = rank);
        let rows = self.data.lines(alternatives.iter().zip(ranks).map(|(it, rank)| {
            let (ways, adds) = (hazards.ways_of(it), hazards.adds_of(it));
            let recurs = it.callees().any(|callee| hazards.recurs(rule, callee));
            format!("Hazard {{ ways: &{ways:?}, adds: {adds}, rank: {rank}, recurs: {recurs} }},")
        }));
        let choice = self.names.table("CHOICE", rule);
        let choice = optional((alternatives.len() > 1).then(|| quote!(&#choice)));
        let (redrawn, complaint) = (optional(redrawn.map(number)), self.complaint(rule));
        let name = self.names.table("HAZARDS", rule);
        Some(quote! {
            static #name: Hazardous = Hazardous { choice: #choice, hazards: &[#rows], redrawn: #redrawn, complaint: #complaint };
        })
    }

    pub(super) fn settable(&self) -> TokenStream {
        let Program { grammar, searches, .. } = self.program;
        let rows = self.data.lines(searches.settable.iter().map(|site| {
            let check = match site.check {
                Check::Regular(dfa) => format!("Regular(&{})", dfa_name(dfa)),
                Check::Symbol(symbol) => format!("Symbol(SymbolId({}))", symbol.0),
                Check::Nothing => "Nothing".to_owned(),
            };
            let name = &grammar.names[site.label.0];
            let complaint = format!("cannot have that value for {name}, which stands for {}", self.what(&site.item));
            let [name, complaint] = [name, &complaint].map(|text| Literal::string(text));
            let (label, rule, is_sure) = (site.label.0, site.rule.0, site.is_sure);
            format!("Settable {{ name: {name}, label: {label}, rule: {rule}, check: Check::{check}, is_sure: {is_sure}, complaint: {complaint} }},")
        }));
        let count = number(searches.settable.len());
        quote!(static SETTABLE: [Settable; #count] = [#rows];)
    }
}

/// Slices of the labels, and of the sets.
fn numbers_of(removed: &[Removed]) -> [TokenStream; 2] {
    let labels = removed.iter().filter_map(Removed::label).map(|label| number(label.0));
    let sets = removed.iter().filter_map(Removed::set).map(|set| number(set.0));
    [quote!(&[#(#labels),*]), quote!(&[#(#sets),*])]
}
