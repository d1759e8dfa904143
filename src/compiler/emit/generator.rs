//! A function for each rule, which writes one expansion.

use super::comment::{class_text, comment, describe, rule_comment};
use super::data::{number, optional, row, saturated};
use super::emitter::Emitter;
use super::names::ident;
use crate::compiler::ir::fragment::Fragment;
use crate::compiler::ir::{
    characters, Alternative, ClassId, Item, PerRule, Policy, RuleId, RuleKind,
};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{quote, ToTokens};

/// A rule that can take more steps than this, or that recurses, is deep: it is
/// called through the heap stack, where limits are checked. The rest are called directly.
const SHALLOW_STEPS: usize = 256;
/// rustc's time and memory grow faster than a function does, so functions stay small.
const MOST_STATEMENTS: usize = 32;
const MOST_ARMS: usize = 64;
/// A rule with more alternatives of fixed text than this gets a table of them.
const MOST_TEXT_ARMS: usize = 8;
/// With more texts and choices in its code than this, a grammar has them not inlined.
const MOST_INLINED: usize = 300;

impl Emitter<'_> {
    pub(super) fn generator(&self) -> TokenStream {
        let grammar = &self.program.grammar;
        let with_code = grammar
            .rules
            .iter()
            .flat_map(|rule| &rule.alternatives)
            .filter(|alternative| fixed_text(&alternative.items).is_none());
        let inlined = grammar.rules.len()
            + with_code.map(|alternative| alternative.items.len() / 2).sum::<usize>();
        let functions =
            Functions { emitter: self, deep: self.deep_rules(), is_large: inlined > MOST_INLINED };
        let mut rules: Vec<RuleId> = grammar.rule_ids().collect();
        rules.sort_by_key(|&rule| grammar[rule].owner);
        let functions = rules.into_iter().map(|rule| functions.function(rule));
        let classes = (0..grammar.classes.len()).map(|class| self.class(ClassId(class)));
        let (tables, fused, cycle) = (self.generator_tables(), self.fused(), self.cycle());
        quote!(#(#functions)* #(#classes)* #tables #cycle #fused)
    }

    fn deep_rules(&self) -> PerRule<bool> {
        let grammar = &self.program.grammar;
        // A callee that has no count yet is one that calls back.
        let mut steps = PerRule::filled(grammar, usize::MAX);
        for rule in self.program.facts.callees_first() {
            let of_item = |item: &Item| item.callee().map_or(1, |callee| steps[callee]);
            let of_alternative = |alternative: &Alternative| {
                alternative.items.iter().map(of_item).fold(1, usize::saturating_add)
            };
            steps[rule] = grammar[rule].alternatives.iter().map(of_alternative).max().unwrap_or(0);
        }
        PerRule(steps.0.into_iter().map(|steps| steps > SHALLOW_STEPS).collect())
    }

    fn choice(&self, id: RuleId) -> TokenStream {
        let (grammar, facts) = (&self.program.grammar, &self.program.facts);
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
        let extra = self.data.numbers(
            alternatives.iter().map(|alternative| saturated(reserve(alternative) - least)),
        );
        let is_weighted =
            alternatives.iter().any(|alternative| alternative.weight != alternatives[0].weight);
        let totals = alternatives.iter().scan(0, |total, alternative| {
            *total += alternative.weight;
            Some(*total)
        });
        let weights = optional(is_weighted.then(|| self.data.numbers(totals)));
        let name = self.names.table("CHOICE", id);
        let [rule, point, alternatives, shortest] =
            [id.0, grammar[id].point.0, alternatives.len(), shortest].map(number);
        quote! {
            static #name: Choice = Choice {
                rule: #rule, point: #point, alternatives: #alternatives, shortest: #shortest, extra: #extra, weights: #weights,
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
        let (name, point, size) = (class_name(id), number(class.point.0), number(class.size()));
        let reserve = number(self.program.facts.reserve(grammar, &Item::Class(id)));
        quote! {
            #about
            static #name: Class = Class { point: #point, size: #size, reserve: #reserve, ranges: &[#(#ranges),*] };
        }
    }

    fn generator_tables(&self) -> TokenStream {
        let program = self.program;
        let grammar = &program.grammar;
        let policy = match grammar.policy {
            Policy::Random => quote!(Policy::Random),
            Policy::PerSymbol => quote!(Policy::PerSymbol),
            Policy::Global => quote!(Policy::Global),
        };
        let mut fused = PerRule::filled(grammar, "None".to_owned());
        for &(symbol, _) in &program.fused.machines {
            fused[symbol] = format!("Some(&{})", self.names.table("FUSED", symbol));
        }
        let roots = self.data.lines(grammar.symbol_ids().map(|symbol| {
            let reserve = saturated(program.facts.reserve(grammar, &Item::Call(symbol)));
            let (write, explosive) =
                (self.names.function(symbol), program.growth.explosive[symbol]);
            format!(
                "Root {{ write: {write}, reserve: {reserve}, explosive: {explosive}, fused: {} }},",
                fused[symbol]
            )
        }));
        let capitals =
            self.data.lines(program.spelling.capitals.iter().map(|&(letter, capital)| {
                format!("({}, {}),", Literal::character(letter), Literal::character(capital))
            }));
        let (choice_points, uses, tallies) =
            (number(grammar.choice_points), self.uses(), self.tallies());
        let cycle = optional(program.cycle.as_ref().map(|_| quote!(&CYCLE)));
        quote! {
            pub static TABLES: GeneratorTables = GeneratorTables {
                policy: #policy,
                roots: &[#roots],
                choice_points: #choice_points,
                capitals: &[#capitals],
                uses: #uses,
                cycle: #cycle,
                tallies: &[#tallies],
            };
        }
    }

    fn uses(&self) -> TokenStream {
        let grammar = &self.program.grammar;
        let mut triples = Vec::new();
        for rule in grammar.rule_ids() {
            for (index, alternative) in grammar[rule].alternatives.iter().enumerate() {
                triples.extend(
                    alternative.callees().map(|callee| [rule.0, index, callee.0].map(saturated)),
                );
            }
        }
        triples.sort_unstable();
        triples.dedup();
        let edges = self.data.packed(triples.as_flattened()).unwrap_or_else(|| {
            let rows = self
                .data
                .lines(triples.chunk_by(|a, b| a[0] == b[0]).map(|same| row(same.as_flattened())));
            quote!(Plain(&[#rows]))
        });
        let choosing = grammar.rule_ids().filter(|&rule| grammar[rule].alternatives.len() > 1);
        let choices =
            self.data.lines(choosing.map(|rule| format!("&{},", self.names.table("CHOICE", rule))));
        let rules = number(grammar.rules.len());
        quote!(Uses { rules: #rules, choices: &[#choices], edges: #edges })
    }
}

fn class_name(class: ClassId) -> Ident {
    ident(&format!("CLASS_{}", class.0))
}

/// The alternative's text, if it is nothing but text.
fn fixed_text(items: &[Item]) -> Option<String> {
    let mut whole = Fragment::default();
    for item in items {
        whole.append(&match item {
            Item::Text(text) => Fragment::of(text),
            Item::Gap(_) => Fragment::gap(),
            Item::Class(_) | Item::Call(_) => return None,
        });
    }
    (!whole.gap_before && !whole.gap_after).then_some(whole.text)
}

struct Functions<'a> {
    emitter: &'a Emitter<'a>,
    deep: PerRule<bool>,
    is_large: bool,
}

impl Functions<'_> {
    fn method(&self, name: &str) -> Ident {
        ident(&format!("{name}{}", if self.is_large { "_apart" } else { "" }))
    }

    fn function(&self, id: RuleId) -> TokenStream {
        let (program, names) = (self.emitter.program, &self.emitter.names);
        let rule = &program.grammar[id];
        let (about, enter) = match (rule.kind, number(id.0)) {
            (RuleKind::Symbol, index) => (rule_comment(program, id), quote!(w.enter(#index);)),
            _ => (comment(&describe(&program.grammar, id)), quote!()),
        };
        let (before, after) = match (rule.capitalized, program.facts.nullable[id], self.deep[id]) {
            (false, ..) => (quote!(), quote!()),
            (true, false, _) => (quote!(w.capital();), quote!()),
            (true, true, false) => (quote!(w.capital();), quote!(w.end_capital();)),
            (true, true, true) => (quote!(w.capital(); w.then(&[Writer::end_capital]);), quote!()),
        };
        let (body, support) = match &rule.alternatives[..] {
            [only] => (self.statements(id, only), quote!()),
            _ => self.choosing(id),
        };
        let name = names.function(id);
        let writer = ident(if enter.is_empty() && body.is_empty() { "_" } else { "w" });
        quote! {
            #about
            fn #name(#writer: &mut Writer) { #enter #before #body #after }
            #support
        }
    }

    /// The body of a rule with several alternatives, and the items that it needs.
    fn choosing(&self, id: RuleId) -> (TokenStream, TokenStream) {
        let (emitter, names) = (self.emitter, &self.emitter.names);
        let alternatives = &emitter.program.grammar[id].alternatives;
        let (choice, mut support) = (names.table("CHOICE", id), emitter.choice(id));
        let texts: Vec<Option<String>> =
            alternatives.iter().map(|alternative| fixed_text(&alternative.items)).collect();
        let fixed = texts.iter().flatten().count();
        let has_table = fixed == texts.len() || fixed > MOST_TEXT_ARMS;
        let otherwise = has_table.then(|| {
            let name = names.table("WORDS", id);
            let with_space = |text: &Option<String>| {
                text.as_ref().filter(|text| !text.is_empty()).map(|text| format!(" {text}"))
            };
            let spaced: Vec<String> =
                texts.iter().map(|text| with_space(text).unwrap_or_default()).collect();
            let words = emitter.data.words(&spaced);
            support.extend(quote!(static #name: Words = #words;));
            let word = self.method("word");
            quote!(w.#word(&#name, alternative);)
        });
        let with_code = alternatives
            .iter()
            .enumerate()
            .filter(|&(index, _)| !has_table || texts[index].is_none());
        let arms: Vec<Arm> = with_code
            .map(|(index, alternative)| (index, self.statements(id, alternative)))
            .collect();
        let dispatch = dispatch(&arms, otherwise.as_ref());
        let choose = self.method("choose");
        (quote!(let alternative = w.#choose(&#choice); #dispatch), support)
    }

    /// Everything up to the first deep call happens at once, and the rest is queued.
    fn statements(&self, rule: RuleId, alternative: &Alternative) -> TokenStream {
        let deep_callee = |item: &Item| item.callee().filter(|&callee| self.deep[callee]);
        let most = if self.deep[rule] { MOST_STATEMENTS } else { SHALLOW_STEPS };
        let (mut now, mut later) = (TokenStream::new(), Vec::new());
        let runs = alternative.items.chunk_by(|a, b| deep_callee(a).or(deep_callee(b)).is_none());
        for (index, items) in runs.flat_map(|run| run.chunks(most)).enumerate() {
            if let Some(callee) = deep_callee(&items[0]) {
                later.push(self.emitter.names.function(callee).into_token_stream());
            } else if index == 0 {
                now = self.direct(items);
            } else {
                let statements = self.direct(items);
                later.push(quote!(|w| { #statements }));
            }
        }
        let later = (!later.is_empty()).then(|| quote!(w.then(&[#(#later),*]);));
        quote!(#now #later)
    }

    fn direct(&self, mut items: &[Item]) -> TokenStream {
        let mut statements = TokenStream::new();
        while let Some(item) = items.first() {
            let mut taken = 1;
            statements.extend(match item {
                Item::Text(_) => {
                    // A gap between two texts is always a space.
                    while let Some([Item::Gap(_), Item::Text(_)]) = items.get(taken..taken + 2) {
                        taken += 2;
                    }
                    let (method, text) = (self.method("text"), fixed_text(&items[..taken]));
                    quote!(w.#method(#text);)
                }
                Item::Gap(_) => quote!(w.gap();),
                Item::Class(class) => {
                    let name = class_name(*class);
                    quote!(w.class(&#name);)
                }
                Item::Call(callee) => {
                    let name = self.emitter.names.function(*callee);
                    quote!(#name(w);)
                }
            });
            items = &items[taken..];
        }
        statements
    }
}

/// An alternative's number and its statements.
type Arm = (usize, TokenStream);

/// Runs the arm for `alternative`, or `otherwise` if it has none. Many arms are
/// shared out among nested functions.
fn dispatch(arms: &[Arm], otherwise: Option<&TokenStream>) -> TokenStream {
    if arms.len() > MOST_ARMS {
        let groups: Vec<&[Arm]> =
            arms.chunks(MOST_ARMS.max(arms.len().div_ceil(MOST_ARMS))).collect();
        let parts = groups.iter().enumerate().map(|(index, group)| {
            let (last, inner) = (number(group[group.len() - 1].0), dispatch(group, otherwise));
            let pattern = if index + 1 == groups.len() {
                quote!(_)
            } else {
                quote!(_ if alternative <= #last)
            };
            quote! {
                #pattern => {
                    #[inline(never)]
                    fn part(w: &mut Writer, alternative: u32) { #inner }
                    part(w, alternative);
                }
            }
        });
        return quote!(match alternative { #(#parts)* });
    }
    let (listed, last) = match (otherwise, arms) {
        (Some(otherwise), []) => return otherwise.clone(),
        (None, [listed @ .., (_, last)]) => (listed, last),
        (Some(otherwise), _) => (arms, otherwise),
        (None, []) => return TokenStream::new(),
    };
    let (numbers, bodies): (Vec<_>, Vec<_>) =
        listed.iter().map(|(index, body)| (number(*index), body)).unzip();
    quote!(match alternative { #(#numbers => { #bodies })* _ => { #last } })
}
