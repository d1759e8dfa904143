//! What the generator's functions choose with, and where a text of each symbol starts.

use super::comment::{class_text, comment, describe};
use super::data::{number, optional, saturated};
use super::emitter::Emitter;
use super::loops::Looping;
use super::names::class_name;
use crate::compiler::ir::integers::Integers;
use crate::compiler::ir::values::Operation;
use crate::compiler::ir::{
    characters, Alternative, ClassId, Item, PerRule, Policy, Repeat, RuleId,
};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

/// A choice with more alternatives than this does not fit on a line.
const MOST_ON_A_LINE: usize = 16;

impl Emitter<'_> {
    fn choice(&self, id: RuleId) -> TokenStream {
        let grammar = &self.program.grammar;
        let facts = &self.program.facts;
        let alternatives = &grammar[id].alternatives;
        let (least, shortest) =
            facts.shortest[id].map_or((0, 0), |way| (way.bytes, way.alternative));
        let reserve = |alternative: &Alternative| {
            alternative
                .items
                .iter()
                .map(|item| facts.reserve(grammar, item))
                .fold(0, u64::saturating_add)
        };
        let extra: Vec<u32> = alternatives
            .iter()
            .map(|alternative| saturated(reserve(alternative) - least))
            .collect();
        let is_weighted =
            alternatives.iter().any(|alternative| alternative.weight != alternatives[0].weight);
        let totals = alternatives.iter().scan(0, |total, alternative| {
            *total += alternative.weight;
            Some(*total)
        });
        let name = self.names.table("CHOICE", id);
        let rule = id.0;
        let point = grammar[id].point.0;
        let count = alternatives.len();
        if !is_weighted && count <= MOST_ON_A_LINE {
            let choice =
                self.data.inline(format!("Choice::even({rule}, {point}, {shortest}, &{extra:?})"));
            return quote!(static #name: Choice = #choice;);
        }
        let extra = self.data.numbers(extra);
        let weights = optional(is_weighted.then(|| self.data.numbers(totals)));
        let [rule, point, count, shortest] = [rule, point, count, shortest].map(number);
        quote! {
            static #name: Choice = Choice {
                rule: #rule, point: #point, alternatives: #count, shortest: #shortest, extra: #extra, weights: #weights,
            };
        }
    }

    fn class(&self, id: ClassId) -> TokenStream {
        let grammar = &self.program.grammar;
        let class = &grammar[id];
        let about = comment(&format!(
            "{} in {}",
            class_text(&class.generated),
            describe(grammar, class.owner)
        ));
        let mut before = 0;
        let ranges = characters::ranges(&class.generated).map(|(low, high)| {
            let count = number(before);
            before += high as u32 - low as u32 + 1;
            quote!((#low, #count))
        });
        let name = class_name(id);
        let point = number(class.point.0);
        let size = number(class.size());
        let reserve = number(self.program.facts.reserve(grammar, &Item::Class(id)));
        quote! {
            #about
            static #name: Class = Class { point: #point, size: #size, reserve: #reserve, ranges: &[#(#ranges),*] };
        }
    }

    pub(super) fn generator_tables(&self, loops: &PerRule<Looping>) -> TokenStream {
        let program = self.program;
        let grammar = &program.grammar;
        let policy = match grammar.policy {
            Policy::Random => quote!(Policy::Random),
            Policy::PerSymbol => quote!(Policy::PerSymbol),
            Policy::Global => quote!(Policy::Global),
        };
        let counts_recur = program.facts.reaches(|rule| match grammar.values.of(rule) {
            Some(repeat @ Operation::Repeat(turn, ..)) => {
                repeat.is_on_values() && program.hazards.recurs(rule, *turn)
            }
            _ => false,
        });
        let roots = self.data.lines(grammar.symbol_ids().map(|symbol| {
            let reserve = saturated(program.facts.reserve(grammar, &Item::Call(symbol)));
            let write = self.names.function(symbol);
            let explosive = program.growth.explosive[symbol];
            let ends = program.growth.mean[symbol].expansions.is_finite() && !counts_recur[symbol];
            format!("Root {{ write: {write}, reserve: {reserve}, explosive: {explosive}, ends_by_chance: {ends} }},")
        }));
        let capitals =
            self.data.lines(program.spelling.capitals.iter().map(|&(letter, capital)| {
                format!("({}, {}),", Literal::character(letter), Literal::character(capital))
            }));
        let [symbols, rules, choice_points] =
            [grammar.symbols.len(), grammar.rules.len(), grammar.choice_points].map(number);
        let cycle = optional(program.cycle.as_ref().map(|_| quote!(&CYCLE)));
        let cycle_texts = program.cycle.as_ref().map_or(0, |cycle| cycle.texts.len());
        let most_tallies = number(program.tallies.0.len().max(cycle_texts));
        let about_choices = comment("Each choice: its rule, where it keeps its turn, its shortest alternative, and how many\nbytes more each alternative needs.");
        let choices = self.choosing_rules(loops).into_iter().enumerate().map(|(index, rule)| {
            let about = (index == 0).then_some(&about_choices);
            let choice = self.choice(rule);
            quote!(#about #choice)
        });
        let classes =
            program.facts.used_classes(grammar).into_iter().map(|class| self.class(class));
        let inventory = self.inventory(loops);
        let precomputed = self.precomputed();
        let settable = self.settable();
        let [labels, sets] = [grammar.names.len(), grammar.values.sets.len()].map(number);
        let folds = grammar.ignore_case;
        quote! {
            static GENERATING: GeneratorTables = GeneratorTables {
                policy: #policy,
                symbols: #symbols,
                rules: #rules,
                choice_points: #choice_points,
                variables: (#labels, #sets, #folds),
                capital_pairs: &[#capitals],
                inventory: &INVENTORY,
                cycle: #cycle,
                most_tallies: #most_tallies,
                fused_tallies: &TALLIES,
            };
            static ROOTS: [Root; #symbols] = [#roots];
            #(#choices)*
            #inventory
            #(#classes)*
            #settable
            #precomputed
        }
    }

    /// The first turn of a loop chooses for the others.
    fn choosing_rules(&self, loops: &PerRule<Looping>) -> Vec<RuleId> {
        let grammar = &self.program.grammar;
        grammar
            .rule_ids()
            .filter(|&rule| self.program.facts.used[rule] && grammar[rule].alternatives.len() > 1)
            .filter(|&rule| self.program.facts.values.operands(grammar, rule).is_none())
            .filter(|&rule| matches!(loops[rule], Looping::Outside | Looping::First(_)))
            .collect()
    }

    fn range(&self, rule: RuleId, Integers { low, high }: Integers) -> TokenStream {
        let width = |value: i128| value.to_string().len();
        let [to_low, to_high] = [low, high].map(|end| width(end) - width(0.clamp(low, high)));
        let name = self.names.table("RANGE", rule);
        let point = self.program.grammar[rule].point.0;
        let ends = format!("Choice::even({}, {point}, 2, &[{to_low}, {to_high}, 0])", rule.0);
        let reserve = width(0.clamp(low, high));
        let range = self.data.inline(format!(
            "IntegerRange {{ low: {low}, high: {high}, reserve: {reserve}, ends: {ends} }}"
        ));
        quote!(static #name: IntegerRange = #range;)
    }

    /// A plan takes the ends of a repeat with values as it takes those of a range. All that matters
    /// of them here is whether they are one.
    fn ends_of(&self, rule: RuleId) -> Option<Integers> {
        let grammar = &self.program.grammar;
        match self.program.facts.values.operation(grammar, rule) {
            Some(Operation::Repeat(_, ends, _)) => {
                Some(Integers { low: 0, high: (ends.high != Some(ends.low)).into() })
            }
            _ => grammar
                .integers(self.own_range(rule).and_then(|it| grammar.numerals(it)).unwrap_or(rule)),
        }
    }

    fn inventory(&self, loops: &PerRule<Looping>) -> TokenStream {
        let grammar = &self.program.grammar;
        let used = &self.program.facts.used;
        let list = |kind: &str, rules: Vec<RuleId>| {
            self.data
                .lines(rules.into_iter().map(|rule| format!("&{},", self.names.table(kind, rule))))
        };
        let (rules, ranges): (Vec<_>, Vec<_>) = (grammar.rule_ids())
            .filter_map(|rule| Some((rule, self.range(rule, self.ends_of(rule)?))))
            .unzip();
        let mut single = self.choosing_rules(loops);
        single.retain(|&rule| loops[rule] == Looping::Outside);
        let choices = list("CHOICE", single);
        let loops = self.data.lines(grammar.rule_ids().filter_map(|rule| {
            let Looping::First(turns) = loops[rule] else { return None };
            Some(format!("(&{}, {turns}),", self.names.table("CHOICE", rule)))
        }));
        let listed = list("RANGE", rules);
        let repeats = grammar.repeats.iter().filter(|repeat| used[repeat.first]);
        let repeats = self.data.lines(repeats.map(|&Repeat { first, last }| {
            let last = last.map(|last| last.0);
            let about = describe(grammar, first);
            format!("Turns {{ first: {}, last: {last:?} }}, // {about}", first.0)
        }));
        quote! {
            #(#ranges)*
            static INVENTORY: Inventory = Inventory { choices: &[#choices], loops: &[#loops], ranges: &[#listed], repeats: &[#repeats] };
        }
    }
}
