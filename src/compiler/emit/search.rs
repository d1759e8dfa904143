//! The functions that match the rules with values, and the statics that each of them needs.

use super::comment::{comment, describe, operation_text};
use super::data::{number, optional};
use super::emitter::Emitter;
use super::names::ident;
use super::parser::parser_name;
use super::search_tables::{dfa_name, quoted};
use super::translator::trim;
use crate::compiler::ir::values::Operation;
use crate::compiler::ir::{Gap, Item, RuleId, Spacing};
use crate::compiler::search::{
    Body, Branch, Function, GapEnds, Lookahead, Op, Reader, Repeat, Scan, MOST_DIRECT_OPS,
};
use indexmap::IndexSet;
use proc_macro2::{Ident, TokenStream};
use quote::quote;

/// rustc's time grows faster than a function does, so a step has no more operations than this.
const MOST_OPS: usize = 64;
/// A message lists no more than so many things that could come, of those in so many rules.
const MOST_EXPECTED: usize = 24;
const MOST_RULES_LISTED: usize = 200;

pub struct Readers<'a> {
    emitter: &'a Emitter<'a>,
    lookaheads: IndexSet<Lookahead>,
    scans: IndexSet<Scan>,
    ranges: IndexSet<RuleId>,
    statics: TokenStream,
}

impl<'a> Readers<'a> {
    /// The functions, and the statics that are for them alone.
    pub fn of(emitter: &'a Emitter<'a>) -> (TokenStream, TokenStream) {
        let (lookaheads, scans, ranges, statics) = Default::default();
        let mut readers = Readers { emitter, lookaheads, scans, ranges, statics };
        let searches = &emitter.program.searches;
        let mut code = TokenStream::new();
        for (&symbol, ops) in &searches.roots {
            let about =
                comment(&format!("A whole text of {}", describe(&emitter.program.grammar, symbol)));
            let name = ident(&format!("whole_{}", emitter.names.stem(symbol)));
            let body = readers.sequence(ops);
            code.extend(quote!(#about fn #name(m: &mut Searcher) -> Matched { #body }));
        }
        code.extend(
            searches.functions.iter().map(|(&rule, function)| readers.function(rule, function)),
        );
        (code, readers.into_statics())
    }

    fn function(&mut self, rule: RuleId, function: &Function) -> TokenStream {
        let program = self.emitter.program;
        let written =
            operation_text(program, rule).map_or(String::new(), |text| format!(": {text}"));
        let about = comment(&format!("Reads {}{written}", describe(&program.grammar, rule)));
        let name = self.emitter.names.reader(rule);
        let body = match &function.body {
            Body::Sequence(ops) => self.sequence(ops),
            Body::Choice(branches) => self.choice(rule, branches, function.is_direct),
            Body::Repeat(repeat) => self.repeat(rule, repeat, function.is_direct),
        };
        let hint = function.is_direct.then(|| quote!(#[inline]));
        quote!(#about #hint fn #name(m: &mut Searcher) -> Matched { #body })
    }

    fn choice(&mut self, rule: RuleId, branches: &[Branch], is_direct: bool) -> TokenStream {
        let table = self.emitter.names.table("BRANCHES", rule);
        let lookaheads = Vec::from_iter(branches.iter().map(|it| self.lookahead(it.lookahead)));
        let fallback = optional(branches.iter().position(|it| it.may_be_empty).map(number));
        let expected = self.expected(branches.iter().map(|it| &it.ops[..]));
        self.statics.extend(quote! {
            static #table: Branches = Branches { lookaheads: &[#(&#lookaheads),*], fallback: #fallback, expected: &[#(#expected),*] };
        });
        let name = self.emitter.names.reader(rule);
        let taken =
            if is_direct { quote!(m.predict(&#table)?) } else { quote!(m.branch(&#table, #name)?) };
        let arms = branches.iter().enumerate().map(|(index, branch)| {
            let own = number(index);
            let pattern = if index + 1 == branches.len() { quote!(_) } else { quote!(#own) };
            let body = self.sequence(&branch.ops);
            quote!(#pattern => { #body })
        });
        quote!(match #taken { #(#arms)* })
    }

    fn repeat(&mut self, rule: RuleId, repeat: &Repeat, is_direct: bool) -> TokenStream {
        let emitter = self.emitter;
        let Some(Operation::Repeat(turn, ends, _)) = emitter.program.grammar.values.of(rule) else {
            return TokenStream::new();
        };
        let table = emitter.names.table("REPETITION", rule);
        let count = emitter.interval(ends, false);
        let [more, after] = [repeat.more, repeat.after].map(|it| self.lookahead(it));
        let expected = self.expected(std::iter::once(&repeat.turn[..]));
        let (noun, before) = emitter.noun(rule, *turn);
        let (before, may_be_empty) = (number(before), repeat.may_be_empty);
        self.statics.extend(quote! {
            static #table: Repetition = Repetition {
                count: #count, more: &#more, after: &#after, may_be_empty: #may_be_empty,
                expected: &[#(#expected),*], noun: #noun, before: #before,
            };
        });
        let first = self.sequence(&repeat.turn);
        let turn = if repeat.gap.is_empty() {
            quote!(|m, _| { #first })
        } else {
            let later = self.sequence(&[&repeat.gap[..], &repeat.turn].concat());
            quote!(|m, is_first| if is_first { #first } else { #later })
        };
        if is_direct {
            return quote!(m.every_turn(&#table, #turn));
        }
        quote! {
            static AGAIN: [ReadStep; 1] = [|m| m.one_turn(&#table, &AGAIN, #turn)];
            m.begin_turns(&AGAIN)
        }
    }

    /// A step ends where a choice point may be left. A function that is not direct is one by itself.
    fn sequence(&mut self, ops: &[Op]) -> TokenStream {
        let functions = &self.emitter.program.searches.functions;
        let is_step = |op: &Op| op.callee().is_some_and(|callee| !functions[&callee].is_direct);
        if !ops.iter().any(|op| is_step(op) || op.may_leave_choice())
            && ops.len() <= MOST_DIRECT_OPS
        {
            return self.direct(ops);
        }
        let runs = ops.chunk_by(|a, b| !a.may_leave_choice() && !is_step(a) && !is_step(b));
        let mut runs = runs.flat_map(|run| run.chunks(MOST_OPS)).peekable();
        let now = self.direct(runs.next_if(|run| !is_step(&run[0])).unwrap_or_default());
        let later =
            Vec::from_iter(runs.map(|run| match run[0].callee().filter(|_| is_step(&run[0])) {
                Some(callee) => {
                    let name = self.emitter.names.reader(callee);
                    quote!(#name)
                }
                None => {
                    let statements = self.direct(run);
                    quote!(|m| { #statements })
                }
            }));
        if later.is_empty() {
            return now;
        }
        let count = number(later.len());
        quote! {
            static REST: [ReadStep; #count] = [#(#later),*];
            m.after_this(&REST);
            #now
        }
    }

    fn direct(&mut self, ops: &[Op]) -> TokenStream {
        let statements = Vec::from_iter(ops.iter().map(|op| self.call(op)));
        quote!(#(#statements;)* Some(()))
    }

    fn call(&mut self, op: &Op) -> TokenStream {
        let emitter = self.emitter;
        let with = |method: &str, argument: usize| {
            let (method, argument) = (ident(method), number(argument));
            quote!(m.#method(#argument))
        };
        let tested = |call: TokenStream| quote!(#call?);
        match op {
            Op::Literal(text) => {
                let what = quoted(text);
                quote!(m.literal(#text, #what)?)
            }
            Op::Gap(test, ends) => {
                let test = match test {
                    Some(Gap::Words) => quote!(Label::WordEdge),
                    Some(Gap::Tokens) => quote!(Label::TokenEdge),
                    None => quote!(Label::Skip),
                };
                let is_optional = *ends == GapEnds::Optional;
                match ends {
                    GapEnds::One => quote!(m.plain_gap(#test)?),
                    _ => quote!(m.open_gap(#test, #is_optional)?),
                }
            }
            Op::Scan(scan) => self.scan(scan),
            Op::Call(rule) => {
                let name = emitter.names.reader(*rule);
                quote!(#name(m)?)
            }
            Op::Edge => quote!(m.token_edge()?),
            Op::End => quote!(m.end_of_text()?),
            Op::Mark => quote!(m.mark_start()),
            Op::Capture(ends) => {
                let ends = emitter.data.inline(trim(*ends));
                quote!(m.capture(#ends))
            }
            Op::Bind(label) => with("bind", label.0),
            Op::Unbind => quote!(m.unbind()),
            Op::Again(label) => tested(with("same_again", label.0)),
            Op::Add(set) => with("add_to", set.0),
            Op::NotValue(label) => tested(with("is_not_value", label.0)),
            Op::NotMember(set) => tested(with("is_not_member", set.0)),
            Op::NotText(dfa) => {
                let dfa = dfa_name(*dfa);
                quote!(m.is_not_text(&#dfa)?)
            }
            Op::OpenScope => quote!(m.open_scope()),
            Op::CloseScope => quote!(m.close_scope()),
            Op::Open(site) => with("open_site", *site),
            Op::Close => quote!(m.close_site()),
        }
    }

    fn scan(&mut self, scan: &Scan) -> TokenStream {
        let what = self.emitter.what(&scan.item);
        match (scan.reader, scan.after) {
            (Reader::Integer(range), None) => {
                let range = self.range(range);
                quote!(m.whole_integer(&#range, #what)?)
            }
            (Reader::Regular(dfa), None) => {
                let dfa = dfa_name(dfa);
                quote!(m.longest_text(&#dfa, #what)?)
            }
            _ => {
                let name = ident(&format!("SCAN_{}", self.scans.insert_full(scan.clone()).0));
                quote!(m.any_text(&#name)?)
            }
        }
    }

    fn range(&mut self, symbol: RuleId) -> Ident {
        self.ranges.insert(symbol);
        self.emitter.names.table("INTERVAL", symbol)
    }

    fn lookahead(&mut self, lookahead: Lookahead) -> Ident {
        ident(&format!("NEXT_{}", self.lookaheads.insert_full(lookahead).0))
    }

    /// What a message lists for a choice among `sequences`: the first items that they read.
    fn expected<'ops>(&self, sequences: impl Iterator<Item = &'ops [Op]>) -> Vec<String>
    where
        'a: 'ops,
    {
        let program = self.emitter.program;
        let mut sequences = Vec::from_iter(sequences);
        let mut things = IndexSet::new();
        let mut done = 0;
        while let Some(ops) = sequences.get(done).filter(|_| done < MOST_RULES_LISTED) {
            done += 1;
            for op in *ops {
                let item = match op {
                    Op::Literal(text) => {
                        things.insert(quoted(text));
                        break;
                    }
                    Op::Again(label) => {
                        things.insert(format!("${}", program.grammar.names[label.0]));
                        break;
                    }
                    Op::Scan(scan) => {
                        things.insert(self.emitter.what(&scan.item));
                        scan.item.clone()
                    }
                    Op::Call(callee) => {
                        match &program.searches.functions[callee].body {
                            Body::Sequence(ops) | Body::Repeat(Repeat { turn: ops, .. }) => {
                                sequences.push(ops)
                            }
                            Body::Choice(branches) => {
                                sequences.extend(branches.iter().map(|it| &it.ops[..]))
                            }
                        }
                        Item::Call(*callee)
                    }
                    _ => continue,
                };
                if !program.facts.is_nullable(&item) {
                    break;
                }
            }
        }
        things.into_iter().take(MOST_EXPECTED).collect()
    }

    fn into_statics(mut self) -> TokenStream {
        let emitter = self.emitter;
        let mut statics = std::mem::take(&mut self.statics);
        for (index, scan) in std::mem::take(&mut self.scans).into_iter().enumerate() {
            let reader = self.reader(scan.reader);
            let name = ident(&format!("SCAN_{index}"));
            let after = self.lookahead(scan.after.unwrap_or_default());
            let what = emitter.what(&scan.item);
            statics.extend(
                quote!(static #name: Scan = Scan { reader: #reader, after: &#after, what: #what };),
            );
        }
        for &symbol in &self.ranges {
            let name = emitter.names.table("INTERVAL", symbol);
            let interval = emitter.interval_of(symbol);
            statics.extend(quote!(static #name: Interval = #interval;));
        }
        for (index, Lookahead { at_once, after_gap }) in self.lookaheads.into_iter().enumerate() {
            let [now, later] =
                [at_once, after_gap].map(|it| Vec::from_iter(it.iter()).escape_ascii().to_string());
            let about = comment(&format!("At once: {now}\nAfter a gap: {later}"));
            let [now, later] =
                [at_once, after_gap].map(|it| it.0.map(|word| format!("{word:#x}")).join(", "));
            let lookahead = emitter.data.inline(format!("Lookahead([{now}], [{later}])"));
            let name = ident(&format!("NEXT_{index}"));
            statics.extend(quote!(#about static #name: Lookahead = #lookahead;));
        }
        statics
    }

    fn reader(&mut self, reader: Reader) -> TokenStream {
        let emitter = self.emitter;
        match reader {
            Reader::Integer(range) => {
                let range = self.range(range);
                quote!(Reader::Integer(&#range))
            }
            Reader::Regular(dfa) => {
                let dfa = dfa_name(dfa);
                quote!(Reader::Regular(&#dfa))
            }
            Reader::Member(set) => {
                let set = number(set.0);
                quote!(Reader::Member(#set))
            }
            Reader::Symbol(symbol) => {
                let program = emitter.program;
                let machine = emitter.data.inline(emitter.machine(symbol));
                let start = program.parsers.for_trees[symbol.0];
                let parser = parser_name(start.map_or(0, |it| it.parser));
                let start = number(start.map_or(0, |it| program.parsers.state(it)));
                let has_margins = program.grammar.symbols[symbol.0].spacing != Spacing::None;
                quote!(Reader::Symbol(&Callee { machine: #machine, parser: &#parser, start: #start, has_margins: #has_margins }))
            }
        }
    }
}
