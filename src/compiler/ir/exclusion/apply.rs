//! Works out each exclusion after those that it reaches, and reports what cannot be.

use super::dfa::Dfa;
use super::empty;
use super::fault::{Fault, Work};
use super::nfa::Nfa;
use super::product::Product;
use super::rules;
use super::shape::Shape;
use crate::compiler::ir::facts;
use crate::compiler::ir::grammar::{Exclusion, Grammar, Item, RuleId, RuleKind, Text};
use crate::compiler::ir::values::{Operation, Removed};
use crate::compiler::syntax::diagnostic::Diagnostic;
use crate::compiler::syntax::source::Span;
use indexmap::IndexMap;
use std::collections::HashSet;

/// The symbols of each directive, with the place where it names them.
pub struct Named {
    pub reserved: IndexMap<RuleId, Span>,
    pub shortest: IndexMap<RuleId, Span>,
    pub skips: IndexMap<RuleId, Span>,
    /// No directive names these. They are the repeats written `{x}-`.
    pub never_empty: HashSet<RuleId>,
}

pub fn apply(
    grammar: &mut Grammar,
    named: &Named,
    keywords: &[Text],
    diagnostics: &mut Vec<Diagnostic>,
) {
    let needs = grammar.graph(|rule, alternative| {
        alternative.callees().chain(exclusion(grammar, rule).map(|exclusion| exclusion.removed))
    });
    let mut to_rewrite = named.never_empty.clone();
    if !to_rewrite.is_empty() {
        let nullable = facts::nullable(grammar);
        to_rewrite.retain(|&repeat| nullable[repeat]);
    }
    let mut pass = Pass { grammar, keywords, keyword_dfa: None, work: Work::default() };
    for members in needs.components() {
        let members: Vec<RuleId> = members.into_iter().map(RuleId).collect();
        for &repeat in members.iter().filter(|it| to_rewrite.contains(it)) {
            diagnostics.extend(empty::require_text(pass.grammar, repeat));
        }
        diagnostics.extend(pass.component(&members, named).err());
        // Everything after this would fail in the same way.
        if pass.work.is_spent() {
            return;
        }
    }
    for (operation, span) in pass.grammar.values.operations.clone().into_values() {
        let Operation::Except(removed) = operation else { continue };
        if let [Removed::Texts(rule)] = removed[..] {
            let fault = pass.dfa(rule).err();
            diagnostics
                .extend(fault.map(|it| it.error(pass.grammar, span, "the right side of this `-`")));
        }
    }
    for (&symbol, &span) in &named.skips {
        let fault = match pass.dfa(symbol) {
            Err(Fault::Nests(_)) if pass.grammar.longest_match => None,
            outcome => outcome.err(),
        };
        if let Some(fault) = fault {
            let subject = format!("`<{}>` cannot be skipped: it", pass.grammar.name(symbol));
            diagnostics.push(fault.error(pass.grammar, span, &subject));
        }
        if pass.work.is_spent() {
            return;
        }
    }
}

fn exclusion(grammar: &Grammar, rule: RuleId) -> Option<Exclusion> {
    match grammar[rule].kind {
        RuleKind::Exclusion(exclusion) => Some(grammar[exclusion]),
        _ => None,
    }
}

struct Pass<'a> {
    grammar: &'a mut Grammar,
    keywords: &'a [Text],
    keyword_dfa: Option<Dfa>,
    work: Work,
}

impl Pass<'_> {
    /// `members` are rules that need each other, in order.
    fn component(&mut self, members: &[RuleId], named: &Named) -> Result<(), Diagnostic> {
        for &rule in members {
            let Some(exclusion) = exclusion(self.grammar, rule) else { continue };
            if members.len() > 1 {
                let name = self.grammar.name(rule);
                let message = format!(
                    "this `-` is not regular, because a side of it leads back to `<{name}>`"
                );
                let error = Diagnostic::error(exclusion.span, message);
                return Err(
                    error.help("give the recursion a rule of its own, and exclude from that")
                );
            }
            self.exclude(rule, exclusion)?;
        }
        let is_named = |member: &RuleId| {
            named.reserved.contains_key(member) || named.shortest.contains_key(member)
        };
        if !members.iter().any(is_named) {
            return Ok(());
        }
        let copies = self.untouched_copies(members);
        for (&symbol, mut rule) in members.iter().zip(copies).filter(|(member, _)| is_named(member))
        {
            self.grammar.symbols[symbol.0].as_written =
                Some(self.grammar[symbol].alternatives.clone());
            if let Some(&span) = named.shortest.get(&symbol) {
                if self.shorten(symbol, rule, span)? {
                    rule = symbol;
                }
            }
            if let Some(&span) = named.reserved.get(&symbol) {
                self.reserve(symbol, rule, span)?;
            }
        }
        Ok(())
    }

    fn exclude(
        &mut self,
        rule: RuleId,
        Exclusion { kept, removed, span }: Exclusion,
    ) -> Result<(), Diagnostic> {
        let error = |grammar: &Grammar, fault: Fault, side: RuleId, which: &str| {
            let operands = &grammar[side].alternatives;
            let span = operands[0].span.to(operands[operands.len() - 1].span);
            fault.error(grammar, span, &format!("the {which} side of this `-`"))
        };
        let nfa =
            self.nfa_to_rewrite(kept).map_err(|fault| error(self.grammar, fault, kept, "left"))?;
        let dfa =
            self.dfa(removed).map_err(|fault| error(self.grammar, fault, removed, "right"))?;
        let product = Product::of(self.grammar, nfa, &dfa, &mut self.work)
            .map_err(|fault| fault.error(self.grammar, span, "this `-`"))?;
        if product.nodes[0].productions.is_empty() {
            let error = Diagnostic::error(span, "this `-` leaves no text");
            return Err(error.help("every text of its left side is a text of its right side"));
        }
        if product.excludes_any {
            // The first character no longer comes from the operand, so its capital moves here.
            let is_capitalized =
                self.grammar[kept].callees().any(|callee| self.grammar[callee].capitalized);
            self.grammar.rules[rule.0].capitalized = is_capitalized;
            rules::write(self.grammar, &product, rule, span);
        }
        Ok(())
    }

    /// Takes out the texts that start with another, and returns whether there were any. `written`
    /// has the texts of `symbol`.
    fn shorten(&mut self, symbol: RuleId, written: RuleId, span: Span) -> Result<bool, Diagnostic> {
        let subject = format!("`<{}>` cannot be made shortest: it", self.grammar.name(symbol));
        let error = |grammar: &Grammar, fault: Fault| fault.error(grammar, span, &subject);
        let nfa = self.nfa_to_rewrite(written).map_err(|fault| error(self.grammar, fault))?;
        let dfa = self.dfa(written).map_err(|fault| error(self.grammar, fault))?;
        if dfa.accepts(Dfa::START) {
            let error = Diagnostic::error(span, format!("{subject} matches the empty text"));
            return Err(error.help("it would always end before its first character"));
        }
        let product = Product::of(self.grammar, nfa, &dfa.into_extensions(), &mut self.work)
            .map_err(|fault| error(self.grammar, fault))?;
        if product.excludes_any {
            rules::write(self.grammar, &product, symbol, span);
        }
        Ok(product.excludes_any)
    }

    /// `written` has the texts of `symbol` with nothing reserved.
    fn reserve(&mut self, symbol: RuleId, written: RuleId, span: Span) -> Result<(), Diagnostic> {
        let subject = format!("`<{}>` cannot be reserved: it", self.grammar.name(symbol));
        let product = self
            .less_keywords(written)
            .map_err(|fault| fault.error(self.grammar, span, &subject))?;
        if product.nodes[0].productions.is_empty() {
            let error =
                Diagnostic::error(span, format!("{subject} has no text that is not a keyword"));
            return Err(error.help(
                "the text of its own rules counts too, unless they are under `%spacing none` or it is named in `%token`",
            ));
        }
        if product.excludes_any {
            rules::write(self.grammar, &product, symbol, span);
        }
        Ok(())
    }

    fn less_keywords(&mut self, rule: RuleId) -> Result<Product, Fault> {
        let nfa = self.nfa_to_rewrite(rule)?;
        let dfa = match self.keyword_dfa.take() {
            Some(dfa) => dfa,
            None => Dfa::of(
                self.grammar,
                Nfa::of_words(self.keywords, &mut self.work)?,
                &mut self.work,
            )?,
        };
        Product::of(self.grammar, nfa, self.keyword_dfa.insert(dfa), &mut self.work)
    }

    /// For each of `members`, a rule whose recursion the directives will not touch. In
    /// `<name> ::= <letter> | <name> <letter>`, the inner name of `iffy` may be `if`.
    fn untouched_copies(&mut self, members: &[RuleId]) -> Vec<RuleId> {
        let first = self.grammar.rules.len();
        let copy_of = |rule: RuleId| Some(RuleId(first + members.binary_search(&rule).ok()?));
        if self.grammar[members[0]].callees().all(|callee| copy_of(callee).is_none()) {
            return members.to_vec();
        }
        for &member in members {
            let mut copy = self.grammar[member].clone();
            for item in copy.alternatives.iter_mut().flat_map(|alternative| &mut alternative.items)
            {
                if let Some(callee) = item.callee().and_then(copy_of) {
                    *item = Item::Call(callee);
                }
            }
            if copy.kind == RuleKind::Symbol {
                (copy.kind, copy.point) = (RuleKind::Group, self.grammar.add_choice_point());
            }
            self.grammar.rules.push(copy);
        }
        members.iter().copied().filter_map(copy_of).collect()
    }

    /// The automaton of a rule whose derivations will be lost, and any outputs with them.
    fn nfa_to_rewrite(&mut self, rule: RuleId) -> Result<Nfa, Fault> {
        let shape = Shape::of(self.grammar, rule, &mut self.work)?;
        let has_output = |&rule: &RuleId| {
            self.grammar[rule].alternatives.iter().any(|alternative| alternative.output.is_some())
        };
        if let Some(rule) = shape.rules().find(has_output) {
            return Err(Fault::Output(rule));
        }
        Nfa::of_rule(self.grammar, &shape, &mut self.work)
    }

    fn dfa(&mut self, rule: RuleId) -> Result<Dfa, Fault> {
        let shape = Shape::of(self.grammar, rule, &mut self.work)?;
        let nfa = Nfa::of_rule(self.grammar, &shape, &mut self.work)?;
        Dfa::of(self.grammar, nfa, &mut self.work)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::ir::characters;
    use crate::compiler::ir::fixture::lowered;
    use crate::compiler::ir::grammar::PerRule;
    use crate::compiler::ir::growth::Growth;
    use std::collections::BTreeSet;

    const EBNF: &str = "%notation ebnf\n%spacing none\n";

    /// The texts over `a`, `b` and `A` of up to four characters that each rule matches, found
    /// with no automaton.
    fn short_texts(grammar: &Grammar) -> PerRule<BTreeSet<String>> {
        let mut known = PerRule::filled(grammar, BTreeSet::<String>::new());
        loop {
            let before = known.clone();
            for rule in grammar.rule_ids() {
                for alternative in &grammar[rule].alternatives {
                    let texts =
                        alternative.items.iter().fold(vec![String::new()], |starts, item| {
                            let ends = match *item {
                                Item::Text(ref text) => vec![text.written.clone()],
                                Item::Gap(_) => vec![" ".to_owned()],
                                Item::Call(callee) => Vec::from_iter(known[callee].iter().cloned()),
                                Item::Class(class) => ("abA".chars())
                                    .filter(|&c| characters::contains(&grammar[class].matched, c))
                                    .map(String::from)
                                    .collect(),
                            };
                            let joined = starts
                                .iter()
                                .flat_map(|a| ends.iter().map(move |b| format!("{a}{b}")));
                            joined.filter(|text| text.len() <= 4).collect()
                        });
                    known[rule].extend(texts);
                }
            }
            if before.0 == known.0 {
                return known;
            }
        }
    }

    #[test]
    fn an_exclusion_has_the_texts_of_one_side_that_the_other_lacks() {
        let sides = [
            "[ab]*",
            "'ab' | 'a' | '' | 'bab'",
            "SELF 'a' | SELF 'bb' | 'b'",
            "'a' SELF | 'b' SELF | 'b'",
            "('a'? 'b'?)* 'A'",
            ".* 'ab' .*",
            "SELF | [^b]{1,3}",
            "([ab]+ - 'ab' - 'b') 'a'?",
        ];
        for (left, right) in sides.iter().flat_map(|left| sides.map(|right| (left, right))) {
            // The long text keeps the result from being empty.
            let (left, right) = (left.replace("SELF", "l"), right.replace("SELF", "r"));
            let rules = format!("{EBNF}s = (l | 'zzzzz') - r\nl = {left}\nr = {right}");
            let texts = short_texts(&lowered(&rules).0).0;
            assert_eq!(texts[0], &texts[1] - &texts[2], "{rules}");
        }
    }

    #[test]
    fn a_repeat_with_an_empty_exception_loses_just_the_empty_text() {
        let others = "e = ['a'], ['b']; n = ['a', n, 'b']; l = {e}; r = e - 'a';";
        for turn in ["['a']", "e", "n", "l, 'A' | l", "r", "{n}-", "2 * ['b']"] {
            let rules = format!("s = {{{turn}}}-; t = {{{turn}}}; {others}");
            let texts =
                short_texts(&lowered(&format!("%notation iso\n%spacing none\n{rules}")).0).0;
            assert_eq!(texts[0], &texts[1] - &BTreeSet::from([String::new()]), "{turn}");
        }
    }

    #[test]
    fn a_reserved_symbol_loses_whole_keywords_and_not_the_texts_that_hold_them() {
        for name in
            ["[ab]+", "[ab] | n [ab]", "[ab] n?", "[ab] t\nt = '' | n", "t [ab]\nt = '' | n"]
        {
            let rules =
                format!("%reserve n\n%token n\n{EBNF}%spacing words\ns = 'ab' n 'b'\nn = {name}");
            let texts = &short_texts(&lowered(&rules).0)[RuleId(1)];
            assert_eq!(texts.len(), 2 + 4 + 8 + 16 - 2, "{name}");
            assert!(!texts.contains("ab") && !texts.contains("b"), "{name}");
        }
    }

    #[test]
    fn a_shortest_symbol_has_the_texts_that_start_with_no_other() {
        let bodies = [
            "'a' [abA]* 'bA'",
            "[ab]+",
            "s 'a' | s 'b' | 'A' | 'b' 'b'",
            "[ab] s | 'b'",
            "'ab' | 'ba'",
        ];
        for body in bodies {
            let texts = |directive| {
                short_texts(&lowered(&format!("{directive}\n{EBNF}s = {body}")).0).0.swap_remove(0)
            };
            let all = texts("");
            let is_shortest =
                |text: &&String| (0..text.len()).all(|end| !all.contains(&text[..end]));
            assert_eq!(
                texts("%shortest s"),
                all.iter().filter(is_shortest).cloned().collect(),
                "{body}"
            );
        }
    }

    #[test]
    fn a_symbol_is_made_shortest_before_it_is_reserved() {
        let rules =
            format!("%shortest n\n%reserve n\n{EBNF}n = [ab] n | 'b'\n%spacing words\ns = 'ab'");
        let texts = short_texts(&lowered(&rules).0).0.swap_remove(0);
        assert_eq!(Vec::from_iter(texts), ["aaab", "aab", "b"]);
    }

    #[test]
    fn a_folded_keyword_is_reserved_in_every_case() {
        let has_capital = |directive: &str| {
            let rules =
                format!("{directive}\n%reserve n\n{EBNF}n = [abA]+\n%spacing words\ns = 'ab'");
            short_texts(&lowered(&rules).0)[RuleId(0)].contains("Ab")
        };
        assert_eq!(
            ["", "%ignore-case keywords", "%ignore-case"].map(has_capital),
            [true, false, false]
        );
    }

    #[test]
    fn many_keywords_leave_names_their_length_and_add_few_choices() {
        let word = |n: usize| {
            String::from_iter([n, n / 26, n * 7, n / 3].map(|n| (b'a' + (n % 26) as u8) as char))
        };
        let keywords = Vec::from_iter((0..300).map(|n| format!("'{}'", word(n)))).join(" | ");
        let (grammar, facts) = lowered(&format!(
            "%reserve n\n{EBNF}n = [a-z] ([a-z] | [0-9])*\n%spacing words\ns = {keywords}"
        ));
        let mean = Growth::of(&grammar, &facts).mean[RuleId(0)].bytes;
        assert!((mean - 2.0).abs() < 0.01, "{mean}");
        let points = BTreeSet::from_iter(grammar.rules.iter().map(|rule| rule.point.0));
        assert!(grammar.rules.len() < 700 && points.len() < 12);
    }
}
