//! One automaton for each rule. Left and right recursion become loops here, and
//! small callees are copied in, so that few calls are left.

use super::alphabet::Alphabet;
use super::automaton::{Automaton, Label, StateId};
use super::determinise::minimal;
use crate::compiler::ir::facts::Facts;
use crate::compiler::ir::{Alternative, Grammar, Item, PerRule, RuleId, RuleKind};

/// The largest automaton that is copied into its callers, in states and in edges.
const SMALL: (usize, usize) = (64, 512);
/// The most states of an automaton with calls that is merged into its one user.
const MOST_MERGED: usize = 100;
/// Nothing more is copied into an automaton that has grown to this many states.
const CROWDED: usize = 10_000;
/// Each of a set of rules that are left-recursive through each other holds the
/// alternatives of them all. Past this many items in all, they keep their calls.
const MOST_SHARED_ITEMS: usize = 50_000;

pub fn build(grammar: &Grammar, facts: &Facts, alphabet: Alphabet<'_>) -> PerRule<Automaton> {
    let mut builder = Builder {
        grammar,
        alphabet,
        built: PerRule::filled(grammar, Automaton::default()),
        copyable: PerRule::filled(grammar, false),
    };
    let left_corners = grammar.graph(|_, alternative| left_corner(alternative));
    let sccs = left_corners.components();
    let scc_of = left_corners.component_numbers();
    // Copying an SCC's rules into each other pays only if that leaves no recursion at all.
    let is_shared = |scc: &Vec<usize>| {
        let items: usize = scc.iter().map(|&rule| grammar.rules[rule].items().count()).sum();
        alphabet == Alphabet::Tables
            && scc.len() == facts.components[facts.component[RuleId(scc[0])]].len()
            && scc.len() * items <= MOST_SHARED_ITEMS
    };
    let is_shared: Vec<bool> = sccs.iter().map(is_shared).collect();
    let has_one_user = rules_with_one_user(grammar);
    let roots = grammar.start_first().chain(grammar.rule_ids()).map(|rule| rule.0);
    for rule in grammar
        .graph(|_, alternative| alternative.callees())
        .postorder(roots)
        .into_iter()
        .map(RuleId)
    {
        let scc = scc_of[rule.0];
        let scc = if is_shared[scc] { &sccs[scc] } else { std::slice::from_ref(&rule.0) };
        let mut automaton = builder.automaton(rule, scc, &[]);
        if alphabet == Alphabet::Tables {
            automaton = builder.with_callees_merged(rule, scc, automaton, &has_one_user);
        }
        let stays_named = matches!(alphabet, Alphabet::Items(_))
            && !matches!(grammar[rule].kind, RuleKind::Group | RuleKind::Turns);
        builder.copyable[rule] = is_small_and_closed(&automaton) && !stays_named;
        builder.built[rule] = automaton;
    }
    builder.built
}

/// Whether each rule is used by the rules of at most one symbol, besides by itself.
fn rules_with_one_user(grammar: &Grammar) -> PerRule<bool> {
    let mut user = PerRule::filled(grammar, None);
    let mut has_one = PerRule::filled(grammar, true);
    for rule in &grammar.rules {
        for callee in rule.callees().filter(|&callee| callee != rule.owner) {
            has_one[callee] &= *user[callee].get_or_insert(rule.owner) == rule.owner;
        }
    }
    has_one
}

struct Builder<'a> {
    grammar: &'a Grammar,
    alphabet: Alphabet<'a>,
    built: PerRule<Automaton>,
    copyable: PerRule<bool>,
}

impl Builder<'_> {
    /// The automaton of `rule`, with the small rules and those of `merged` copied in.
    fn automaton(&self, rule: RuleId, scc: &[usize], merged: &[RuleId]) -> Automaton {
        let loose = self.loose(rule, scc, merged);
        let mut automaton = minimal(&loose).unwrap_or(loose);
        turn_tail_calls_into_jumps(&mut automaton);
        automaton
    }

    /// Copies in the callees that nobody else uses, if that makes no second copy of them. The
    /// levels of an operator grammar then become one loop, and need one frame instead of many.
    fn with_callees_merged(
        &self,
        rule: RuleId,
        scc: &[usize],
        plain: Automaton,
        has_one_user: &PerRule<bool>,
    ) -> Automaton {
        let size = |rule: RuleId| self.built[rule].states.len();
        let mut merged: Vec<RuleId> = plain
            .edges()
            .filter_map(|edge| match edge.label {
                Label::Call(callee) => Some(callee),
                // A jump is free, and the name is worth keeping for reports of conflicts.
                Label::Jump(callee) if self.grammar[callee].kind != RuleKind::Symbol => {
                    Some(callee)
                }
                _ => None,
            })
            .filter(|&callee| has_one_user[callee] && (1..=MOST_MERGED).contains(&size(callee)))
            .collect();
        merged.sort_unstable();
        merged.dedup();
        let most = plain.states.len() + merged.iter().map(|&callee| size(callee)).sum::<usize>();
        let whole = (!merged.is_empty()).then(|| self.automaton(rule, scc, &merged));
        whole.filter(|whole| whole.states.len() <= most).unwrap_or(plain)
    }

    /// A nondeterministic automaton for `rule`, by the left-corner construction: each
    /// rule of `scc`, a strongly connected component, has a state for "just finished", and an
    /// alternative that starts with one of them carries on from that state.
    fn loose(&self, rule: RuleId, scc: &[usize], merged: &[RuleId]) -> Automaton {
        let mut automaton = Automaton::default();
        let start = automaton.add_state();
        let finished: Vec<StateId> = scc.iter().map(|_| automaton.add_state()).collect();
        let finished_state =
            |rule: RuleId| scc.binary_search(&rule.0).ok().map(|index| finished[index]);
        for (&member, &end) in scc.iter().zip(&finished) {
            automaton.states[end.index()].returns = member == rule.0;
            for alternative in &self.grammar.rules[member].alternatives {
                let (from, items) = match left_corner(alternative).and_then(finished_state) {
                    Some(from) => (from, &alternative.items[1..]),
                    None => (start, &alternative.items[..]),
                };
                let (items, to) = match items {
                    [before @ .., Item::Call(last)] if scc == [last.0] => (before, StateId::START),
                    _ => (items, end),
                };
                let last = items
                    .iter()
                    .fold(from, |at, item| self.add_item(&mut automaton, at, item, merged));
                automaton.add_edge(last, Label::Skip, to);
            }
        }
        automaton
    }

    fn add_item(
        &self,
        automaton: &mut Automaton,
        from: StateId,
        item: &Item,
        merged: &[RuleId],
    ) -> StateId {
        let Some(callee) = item.callee().filter(|callee| {
            (self.copyable[*callee] || merged.binary_search(callee).is_ok())
                && automaton.states.len() < CROWDED
        }) else {
            return self.alphabet.add_item(self.grammar, automaton, from, item);
        };
        let to = automaton.add_state();
        let copy = automaton.append(&self.built[callee]);
        automaton.add_edge(from, Label::Skip, copy);
        for state in self.built[callee].ids().map(|state| state.after(copy)) {
            for edge in &mut automaton.states[state.index()].edges {
                edge.label = edge.label.callee().map_or(edge.label, Label::Call);
            }
            if std::mem::take(&mut automaton.states[state.index()].returns) {
                automaton.add_edge(state, Label::Skip, to);
            }
        }
        to
    }
}

fn left_corner(alternative: &Alternative) -> Option<RuleId> {
    alternative.items.first()?.callee()
}

fn is_small_and_closed(automaton: &Automaton) -> bool {
    automaton.states.len() <= SMALL.0
        && automaton.edges().count() <= SMALL.1
        && automaton.edges().all(|edge| edge.label.callee().is_none())
}

fn turn_tail_calls_into_jumps(automaton: &mut Automaton) {
    let is_end = |state: StateId| automaton[state].returns && automaton[state].edges.is_empty();
    let only_ends = |state: StateId| {
        is_end(state)
            || matches!(automaton[state].edges[..], [edge] if edge.label == Label::Skip && is_end(edge.to))
    };
    let ends: Vec<bool> = automaton.ids().map(only_ends).collect();
    for edge in automaton.states.iter_mut().flat_map(|state| &mut state.edges) {
        match edge.label {
            Label::Call(callee) if ends[edge.to.index()] => edge.label = Label::Jump(callee),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::ir::fixture::lowered;

    /// The first rule's automaton.
    fn automaton(rules: &str) -> Automaton {
        let (grammar, facts) = lowered(&format!("%spacing none\n{rules}"));
        build(&grammar, &facts, Alphabet::Tables).0.swap_remove(0)
    }

    fn calls(automaton: &Automaton) -> Vec<Label> {
        automaton.edges().map(|edge| edge.label).filter(|label| label.callee().is_some()).collect()
    }

    /// The texts of up to four bytes, in order, of an automaton that may only take bytes.
    fn short_texts(automaton: &Automaton) -> Vec<String> {
        let mut texts = Vec::new();
        let mut pending = vec![(StateId::START, String::new())];
        while let Some((state, text)) = pending.pop() {
            for edge in automaton[state].edges.iter().filter(|_| text.len() < 4) {
                let Label::Range(low, high) = edge.label else {
                    panic!("{:?} is left", edge.label)
                };
                pending.extend(
                    (low..=high).map(|byte| (edge.to, format!("{text}{}", byte as u8 as char))),
                );
            }
            texts.extend(automaton[state].returns.then_some(text));
        }
        texts.sort();
        texts
    }

    #[test]
    fn left_and_right_recursion_become_loops() {
        assert_eq!(short_texts(&automaton("<s> ::= <s>a | b")), ["b", "ba", "baa", "baaa"]);
        assert_eq!(short_texts(&automaton("<s> ::= a<s> | b")), ["aaab", "aab", "ab", "b"]);
        let both = automaton("<s> ::= a<s> | <s>b | cc");
        assert_eq!(short_texts(&both), ["aacc", "acc", "accb", "cc", "ccb", "ccbb"]);
    }

    #[test]
    fn left_recursion_through_another_rule_becomes_a_loop() {
        let automaton = automaton("<s> ::= <t>x | a\n<t> ::= <s>y | b");
        assert_eq!(short_texts(&automaton), ["a", "ayx", "bx", "bxyx"]);
    }

    #[test]
    fn a_small_callee_is_copied_in_afresh_for_each_call() {
        let automaton = automaton("<s> ::= <t>x | y<t>\n<t> ::= a | b");
        assert_eq!(short_texts(&automaton), ["ax", "bx", "ya", "yb"]);
    }

    #[test]
    fn a_call_stays_where_text_follows_and_is_a_jump_where_none_can() {
        let last_calls = |body: &str| {
            calls(&automaton(&format!("<s> ::= {body}\n<t> ::= (<t>) | x\n<u> ::= <t>")))
        };
        assert_eq!(last_calls("<t>a"), [Label::Call(RuleId(1))]);
        assert_eq!(last_calls("a<t>"), [Label::Jump(RuleId(1))]);
        assert_eq!(last_calls("a<t> | a<t>b"), [Label::Call(RuleId(1))]);
    }
}
