//! A function for each rule, which writes one expansion.

use super::data::number;
use super::emitter::Emitter;
use super::loops::{loops, Looping};
use super::names::{class_name, ident};
use super::operations::Around;
use super::parser::parser_name;
use super::program::Program;
use crate::compiler::ir::fragment::Fragment;
use crate::compiler::ir::{Alternative, Grammar, Item, PerRule, Policy, RuleId, RuleKind, TokenId};
use crate::format::WORD_BLOCK;
use proc_macro2::{Ident, TokenStream};
use quote::{quote, ToTokens};

/// A rule that can take more steps than this, or that recurses, is deep: it runs as a step
/// of the writer, which may put it off to check the limits. The rest are called directly.
const SHALLOW_STEPS: usize = 256;
/// rustc's time and memory grow faster than a function does, so functions stay small.
const MOST_STATEMENTS: usize = 32;
const MOST_ARMS: usize = 64;
/// A rule with more alternatives of fixed text than this gets a table of them.
const MOST_TEXT_ARMS: usize = 8;
/// With more texts and choices in its code than this, a grammar has them not inlined.
const MOST_INLINED: usize = 300;
/// In any other grammar, a rule of up to so many steps is inlined.
const MOST_INLINED_STEPS: usize = 8;
/// rustc follows the functions that a function names on its own stack, which a long chain
/// overflows. With more deep rules than this, they name each other through one table.
const MOST_CHAINED: usize = 1000;
/// Steps that come so often in a row are written once.
const FEWEST_TIMES: usize = 4;
/// A longer list of words goes among the tables.
const MOST_WORDS_SHOWN: usize = 64;

/// The most steps that each rule can take.
fn steps_of_rules(program: &Program) -> PerRule<usize> {
    let grammar = &program.grammar;
    // A callee that has no count yet is one that calls back.
    let mut steps = PerRule::filled(grammar, usize::MAX);
    for rule in program.facts.callees_first() {
        let of_item = |item: &Item| item.callee().map_or(1, |callee| steps[callee]);
        let of_alternative = |alternative: &Alternative| {
            alternative.items.iter().map(of_item).fold(1, usize::saturating_add)
        };
        steps[rule] = grammar[rule].alternatives.iter().map(of_alternative).max().unwrap_or(0);
    }
    // A dead end is passed on as a lack of fuel is.
    let is_valued = &program.facts.values.is_valued;
    PerRule(
        grammar.rule_ids().map(|it| if is_valued[it] { usize::MAX } else { steps[it] }).collect(),
    )
}

fn is_large(grammar: &Grammar) -> bool {
    let alternatives = grammar.rules.iter().flat_map(|rule| &rule.alternatives);
    let with_code = alternatives.filter(|alternative| fixed_text(&alternative.items).is_none());
    grammar.rules.len() + with_code.map(|alternative| alternative.items.len() / 2).sum::<usize>()
        > MOST_INLINED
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

pub struct Functions<'a> {
    emitter: &'a Emitter<'a>,
    steps: PerRule<usize>,
    deep: PerRule<bool>,
    pub loops: PerRule<Looping>,
    is_large: bool,
    /// The deep rules in order, if they are named through a table.
    tabled: Vec<RuleId>,
    tables: TokenStream,
}

impl<'a> Functions<'a> {
    pub fn new(emitter: &'a Emitter<'a>) -> Self {
        let steps = steps_of_rules(emitter.program);
        let deep = PerRule(steps.0.iter().map(|&steps| steps > SHALLOW_STEPS).collect());
        let is_large = is_large(&emitter.program.grammar);
        let Program { grammar, facts, .. } = emitter.program;
        let loops = loops(grammar, facts, &deep);
        let has_function = |rule: RuleId| facts.used[rule] && loops[rule] != Looping::Later;
        let mut tabled: Vec<RuleId> =
            grammar.rule_ids().filter(|&rule| deep[rule] && has_function(rule)).collect();
        if tabled.len() <= MOST_CHAINED {
            tabled.clear();
        }
        Functions { emitter, steps, deep, loops, is_large, tabled, tables: TokenStream::new() }
    }

    /// What the functions need that is too long to stand among them.
    pub fn into_tables(self) -> TokenStream {
        let Functions { emitter, tabled, tables, .. } = self;
        let table = (!tabled.is_empty()).then(|| {
            let names = tabled.iter().map(|&rule| format!("{},", emitter.names.function(rule)));
            let names = emitter.data.lines(names);
            let count = number(tabled.len());
            quote!(static DEEP_RULES: [Step; #count] = [#names];)
        });
        quote!(#tables #table)
    }

    fn queued(&self, rule: RuleId) -> TokenStream {
        match self.tabled.binary_search(&rule).map(number) {
            Ok(index) => quote!(DEEP_RULES[#index]),
            Err(_) => self.emitter.names.function(rule).into_token_stream(),
        }
    }

    fn method(&self, name: &str) -> Ident {
        ident(&format!("{name}{}", if self.is_large { "_apart" } else { "" }))
    }

    fn choosing(&self) -> Ident {
        match self.emitter.program.grammar.policy {
            Policy::PerSymbol if !self.is_large => ident("choose_in_turn"),
            _ => self.method("choose"),
        }
    }

    pub fn function(&mut self, id: RuleId) -> TokenStream {
        let program = self.emitter.program;
        let names = &self.emitter.names;
        let rule = &program.grammar[id];
        let index = number(id.0);
        let enter = self.method("enter");
        let enter = (rule.kind == RuleKind::Symbol).then(|| quote!(w.#enter(#index);));
        let (before, after) = match (rule.capitalized, program.facts.nullable[id], self.deep[id]) {
            (false, ..) => (quote!(), quote!()),
            (true, false, _) => (quote!(w.capital();), quote!()),
            (true, true, false) => (quote!(w.capital();), quote!(w.end_capital();)),
            (true, true, true) => (quote!(w.capital();), quote!(w.then(&[Writer::end_capital]);)),
        };
        let name = names.function(id);
        if let Some((body, table)) = self.emitter.operation(id, |it| self.queued(it)) {
            self.tables.extend(table);
            return quote!(#[inline] fn #name(w: &mut Writer) { #enter #before #body #after });
        } else if let Some(table) = self.emitter.hazardous(id) {
            self.tables.extend(table);
            let hazards = names.table("HAZARDS", id);
            let (body, support) = self.dispatching(id);
            let alternative =
                ident(if rule.alternatives.len() > 1 { "alternative" } else { "_alternative" });
            return quote! {
                fn #name(w: &mut Writer) {
                    if let Some(#alternative) = w.attempt(&#hazards, #name) { #enter #before #body #after w.commit(); }
                }
                #support
            };
        }
        let (body, support) = match (self.loops[id], &rule.alternatives[..]) {
            (Looping::First(_), _) => {
                let second = names.function(RuleId(id.0 - 1));
                (quote!(w.start_loop(); #second(w);), quote!())
            }
            (Looping::Second(turns), _) => (self.looping(RuleId(id.0 + 1), turns), quote!()),
            _ if program.grammar.integers(id).is_some() => {
                let range = names.table("RANGE", id);
                (quote!(w.integer(&#range);), quote!())
            }
            (_, [only]) => match rule.kind {
                RuleKind::Token(token) => (self.token(token, &only.items), quote!()),
                _ => (self.statements(id, only), quote!()),
            },
            _ => {
                let (dispatch, support) = self.dispatching(id);
                let (choose, choice) = (self.choosing(), names.table("CHOICE", id));
                (quote!(let alternative = w.#choose(&#choice); #dispatch), support)
            }
        };
        let writer = ident(if enter.is_none() && body.is_empty() { "_" } else { "w" });
        let is_tiny = !self.is_large && self.steps[id] <= MOST_INLINED_STEPS;
        let hint = is_tiny.then(|| quote!(#[inline(always)]));
        quote! {
            #hint
            fn #name(#writer: &mut Writer) { #enter #before #body #after }
            #support
        }
    }

    /// The writer asks the lexer whether it reads the token as it was meant.
    fn token(&self, token: TokenId, items: &[Item]) -> TokenStream {
        let Program { grammar, facts, parsers, .. } = self.emitter.program;
        let lexed = grammar.start_first().filter(|&symbol| facts.is_lexed(grammar, symbol));
        let parser = lexed.filter_map(|symbol| parsers.for_trees[symbol.0]).next();
        let (has_gap, texts) = (items.len() > 1, &items[items.len() - 1..]);
        let write = texts[0].callee().map_or_else(|| self.step(texts), |it| self.queued(it));
        let Some(parser) = parser.map(|start| parser_name(start.parser)) else {
            return quote!(w.then(&[#write]););
        };
        let token = number(token.0);
        quote!(w.token(&#parser.lexer, #token, #has_gap, #write);)
    }

    /// The first turn goes on to the second, which is this function. The last leaves the loop.
    fn looping(&self, first: RuleId, turns: usize) -> TokenStream {
        let [again, last] = [first, RuleId(first.0 + 1 - turns)]
            .map(|rule| self.statements(rule, &self.emitter.program.grammar[rule].alternatives[1]));
        let choice = self.emitter.names.table("CHOICE", first);
        let turns = number(turns);
        quote!(match w.choose_turn(&#choice, #turns) { 0 => {} 1 => { #again } _ => { #last } })
    }

    /// What writes the `alternative` of a rule, and the items that it needs.
    fn dispatching(&mut self, id: RuleId) -> (TokenStream, TokenStream) {
        let emitter = self.emitter;
        let names = &self.emitter.names;
        let alternatives = &emitter.program.grammar[id].alternatives;
        let mut support = TokenStream::new();
        let texts: Vec<Option<String>> = alternatives
            .iter()
            .map(|it| fixed_text(&it.items).filter(|_| !self.has_bindings(it)))
            .collect();
        let fixed = texts.iter().flatten().count();
        let has_table = fixed == texts.len() || fixed > MOST_TEXT_ARMS;
        let otherwise = has_table.then(|| {
            let name = names.table("WORDS", id);
            let with_space = |text: &Option<String>| {
                text.as_ref().filter(|text| !text.is_empty()).map(|text| format!(" {text}"))
            };
            let spaced: Vec<String> =
                texts.iter().map(|text| with_space(text).unwrap_or_default()).collect();
            let words = emitter.data.words(&spaced, WORD_BLOCK);
            let place = if fixed > MOST_WORDS_SHOWN { &mut self.tables } else { &mut support };
            place.extend(quote!(static #name: Words = #words;));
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
        (dispatch(&arms, otherwise.as_ref()), support)
    }

    /// Whether it has a label that may get a value.
    fn has_bindings(&self, alternative: &Alternative) -> bool {
        self.emitter.program.grammar.antlr.is_none() && alternative.labels.iter().any(|it| it.binds)
    }

    /// Everything up to the first deep call happens at once, and the rest are steps.
    fn statements(&self, rule: RuleId, alternative: &Alternative) -> TokenStream {
        let around = self.emitter.around_rule(rule, alternative);
        if self.has_bindings(alternative) || !around.after.is_empty() {
            return self.with_values(rule, alternative, around);
        }
        let mut runs = self.runs(rule, &alternative.items).peekable();
        let now = runs.next_if(|run| !self.is_deep(&run[0])).map(|run| self.direct(run));
        let later = self.queue(&Vec::from_iter(runs));
        let before = around.before;
        quote!(#before #now #later)
    }

    fn is_deep(&self, item: &Item) -> bool {
        item.callee().is_some_and(|callee| self.deep[callee])
    }

    /// Each is one deep call, or has none.
    fn runs<'i>(
        &self,
        rule: RuleId,
        items: &'i [Item],
    ) -> impl Iterator<Item = &'i [Item]> + use<'i, '_, 'a> {
        let most = if self.deep[rule] { MOST_STATEMENTS } else { SHALLOW_STEPS };
        items
            .chunk_by(|a, b| !self.is_deep(a) && !self.is_deep(b))
            .flat_map(move |run| run.chunks(most))
    }

    /// As `statements`, with what labels and operations add.
    fn with_values(&self, rule: RuleId, alternative: &Alternative, around: Around) -> TokenStream {
        // Each step but the last ends with a deep call.
        let mut steps = vec![around.before];
        let mut add = |statements: TokenStream, is_deep: bool| {
            steps.last_mut().into_iter().for_each(|step| step.extend(statements.clone()));
            steps.extend(is_deep.then(TokenStream::new));
        };
        let labels =
            alternative.labels.iter().filter(|it| it.binds && self.has_bindings(alternative));
        let mut ending = TokenStream::new();
        let mut done = 0;
        for label in labels.map(Some).chain([None]) {
            let end = label.map_or(alternative.items.len(), |label| label.item);
            self.runs(rule, &alternative.items[done..end])
                .for_each(|run| add(self.call(run), self.is_deep(&run[0])));
            let Some(label) = label else { break };
            let item = &alternative.items[end..=end];
            let binding = self.emitter.around_label(alternative, label);
            ending.extend(binding.as_ref().map(|_| quote!(w.unbind();)));
            let Around { before, after } = binding.unwrap_or_default();
            let write = self.emitter.unless_fixed(label, &item[0], self.call(item));
            add(quote!(#before #write), self.is_deep(&item[0]));
            add(after, false);
            done = end + 1;
        }
        add(ending, false);
        add(around.after, false);
        let has_steps = steps.len() > 1;
        steps.retain(|step| !step.is_empty());
        let then = self.method("then");
        if has_steps {
            quote!(w.#then(&[#(|w| { #steps }),*]);)
        } else {
            quote!(#(#steps)*)
        }
    }

    /// For one run, at the end of a step.
    fn call(&self, run: &[Item]) -> TokenStream {
        match run[0].callee().filter(|&callee| self.deep[callee]).map(|callee| self.queued(callee))
        {
            Some(function) => quote!(#function(w);),
            None => self.direct(run),
        }
    }

    /// The turns that a count must take come first, and are one step each, or two with a gap.
    fn queue(&self, runs: &[&[Item]]) -> Option<TokenStream> {
        let steps = |runs: &[&[Item]]| {
            let steps = runs.iter().map(|run| self.step(run));
            quote!(&[#(#steps),*])
        };
        for len in [1, 2] {
            let times = runs.chunks_exact(len).take_while(|&turn| turn == &runs[..len]).count();
            if times >= FEWEST_TIMES {
                let [turn, rest] = [&runs[..len], &runs[times * len..]].map(steps);
                let times = number(times);
                return Some(quote!(w.then_times(#times, #turn, #rest);));
            }
        }
        let steps = (!runs.is_empty()).then(|| steps(runs))?;
        let then = self.method("then");
        Some(quote!(w.#then(#steps);))
    }

    fn step(&self, items: &[Item]) -> TokenStream {
        match *items {
            [Item::Call(callee)] if self.deep[callee] => self.queued(callee),
            // The commonest by far, and each closure is one more function to compile.
            [Item::Gap(_)] if self.is_large => quote!(Writer::gap_apart),
            _ => {
                let statements = self.direct(items);
                quote!(|w| { #statements })
            }
        }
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
                    let method = self.method("text");
                    let text = fixed_text(&items[..taken]);
                    quote!(w.#method(#text);)
                }
                Item::Gap(_) => {
                    let method = self.method("gap");
                    quote!(w.#method();)
                }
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
            let last = number(group[group.len() - 1].0);
            let inner = dispatch(group, otherwise);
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
        (None, [(_, only)]) => return only.clone(),
        (None, [listed @ .., (_, last)]) => (listed, last),
        (Some(otherwise), _) => (arms, otherwise),
        (None, []) => return TokenStream::new(),
    };
    let (numbers, bodies): (Vec<_>, Vec<_>) =
        listed.iter().map(|(index, body)| (number(*index), body)).unzip();
    quote!(match alternative { #(#numbers => { #bodies })* _ => { #last } })
}
