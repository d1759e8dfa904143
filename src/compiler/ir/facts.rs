//! What the later stages need to know about each rule.

use super::characters;
use super::dependence::Dependence;
use super::grammar::{Alternative, ClassId, Grammar, Item, PerRule, RuleId, Spacing};
use super::values::Operation;
use crate::compiler::graph::Graph;
use crate::format::{Trim, BLANKS};
use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

/// The bytes of a token that never matches: more than any text may have, so none is generated.
const DEAD_TOKEN: u64 = 1 << 31;

/// A rule's quickest way to finish.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shortest {
    pub bytes: u64,
    pub expansions: u64,
    pub alternative: usize,
}

pub struct Facts {
    /// Rules that call each other, each set after the sets that it calls.
    pub components: Vec<Vec<RuleId>>,
    /// The place of each rule's set in `components`.
    pub component: PerRule<usize>,
    /// By the measure of [`Facts::reserve`]; `None` if the rule can never finish.
    pub shortest: PerRule<Option<Shortest>>,
    /// Whether it can generate no text, though perhaps gaps.
    pub nullable: PerRule<bool>,
    /// Whether it reaches a `=>`.
    pub translates: PerRule<bool>,
    /// Whether it reaches a gap.
    pub has_gaps: PerRule<bool>,
    /// Whether a symbol reaches it. None reaches the `B` of `A - B`, or the `x` of `x{0}`.
    pub used: PerRule<bool>,
    pub values: Dependence,
    /// Whether its own text, not a gap, can start with a blank, and end with one.
    starts_blank: PerRule<bool>,
    ends_blank: PerRule<bool>,
    calls: Graph,
    has_capitals: bool,
}

impl Facts {
    pub fn of(grammar: &Grammar) -> Facts {
        let calls = grammar.graph(|_, alternative| alternative.callees());
        let values = Dependence::of(grammar);
        let has_capitals = grammar.rules.iter().any(|rule| rule.capitalized);
        let nullable = nullable(grammar);
        let has_output = |rule: &RuleId| {
            grammar[*rule].alternatives.iter().any(|alternative| alternative.output.is_some())
        };
        let has_gap =
            |rule: &RuleId| grammar[*rule].items().any(|item| matches!(item, Item::Gap(_)));
        Facts {
            has_gaps: PerRule(
                calls.reaching(grammar.rule_ids().filter(has_gap).map(|rule| rule.0)),
            ),
            components: calls
                .components()
                .into_iter()
                .map(|members| members.into_iter().map(RuleId).collect())
                .collect(),
            component: PerRule(calls.component_numbers()),
            shortest: shortest(
                grammar,
                |item| own_reserve(grammar, item, has_capitals),
                |rule| token_bytes(grammar, rule, 0),
            ),
            translates: PerRule(
                values
                    .expansions
                    .reaching(grammar.rule_ids().filter(has_output).map(|rule| rule.0)),
            ),
            used: PerRule(values.expansions.reached_from(0..grammar.symbols.len())),
            starts_blank: blank_at_edge(grammar, &nullable, Edge::Start),
            ends_blank: blank_at_edge(grammar, &nullable, Edge::End),
            nullable,
            values,
            calls,
            has_capitals,
        }
    }

    /// Bytes that are enough to finish `item`: a gap counts as one, though it may
    /// vanish, and a first letter as wide as its capital.
    pub fn reserve(&self, grammar: &Grammar, item: &Item) -> u64 {
        match item.callee() {
            Some(rule) => self.shortest[rule].map_or(u64::MAX, |way| way.bytes),
            None => own_reserve(grammar, item, self.has_capitals),
        }
    }

    pub fn is_nullable(&self, item: &Item) -> bool {
        is_nullable(&self.nullable, item)
    }

    /// The symbols that have a text which starts with `character`, if only in what a gap skips.
    pub fn symbols_starting_with(&self, grammar: &Grammar, character: char) -> Vec<RuleId> {
        let starts = at_edge(grammar, &self.nullable, Edge::Start, &[character]);
        let is_skipped = grammar.skipped().any(|rule| starts[rule]);
        let skips = |symbol: RuleId| grammar.symbols[symbol.0].spacing != Spacing::None;
        grammar
            .symbol_ids()
            .filter(|&symbol| starts[symbol] || is_skipped && skips(symbol))
            .collect()
    }

    /// The ends of a text of `rule` where blanks can only be a gap's.
    pub fn trim(&self, rule: RuleId) -> Trim {
        Trim { start: !self.starts_blank[rule], end: !self.ends_blank[rule] }
    }

    /// How the text of `item` is made a value. An integer, or what an operation has just tested or
    /// added, is one already.
    pub fn capture(&self, grammar: &Grammar, item: &Item) -> Option<Trim> {
        let Some(rule) = item.callee() else { return Some(Trim { start: false, end: false }) };
        let is_tested =
            matches!(grammar.values.of(rule), Some(Operation::Add(_) | Operation::Except(_)));
        (!is_tested && grammar.ranges_of(rule).is_none()).then(|| match self.has_gaps[rule] {
            true => self.trim(rule),
            false => Trim { start: false, end: false },
        })
    }

    /// The classes that the generator draws from, in order.
    pub fn used_classes(&self, grammar: &Grammar) -> BTreeSet<ClassId> {
        let rules =
            grammar.rule_ids().filter(|&rule| self.used[rule] && grammar.integers(rule).is_none());
        let rules = rules.filter(|&rule| self.values.operands(grammar, rule).is_none());
        let class = |item: &Item| if let Item::Class(class) = *item { Some(class) } else { None };
        rules.flat_map(|rule| grammar[rule].items()).filter_map(class).collect()
    }

    /// Whether the texts of `symbol` are cut into the longest tokens. A token is matched as it is.
    pub fn is_lexed(&self, grammar: &Grammar, symbol: RuleId) -> bool {
        let is_token = grammar.symbols[symbol.0].spacing == Spacing::None && !self.has_gaps[symbol];
        grammar.longest_match && !is_token && !grammar.skips.contains(&symbol)
    }

    pub fn has_capitals(&self) -> bool {
        self.has_capitals
    }

    /// Whether `rule` can call itself.
    pub fn is_recursive(&self, grammar: &Grammar, rule: RuleId) -> bool {
        grammar[rule].callees().any(|callee| self.component[callee] == self.component[rule])
    }

    /// Every rule, after the rules that it calls unless they call it back.
    pub fn callees_first(&self) -> impl Iterator<Item = RuleId> + '_ {
        self.components.iter().flatten().copied()
    }

    /// For each rule, whether it or one that it reaches passes `test`.
    pub fn reaches(&self, test: impl Fn(RuleId) -> bool) -> PerRule<bool> {
        PerRule(self.calls.reaching((0..self.component.0.len()).filter(|&rule| test(RuleId(rule)))))
    }
}

pub(super) fn nullable(grammar: &Grammar) -> PerRule<bool> {
    // A lexer gives no empty token.
    let least_text = shortest(
        grammar,
        |item| u64::from(!matches!(item, Item::Gap(_))),
        |rule| token_bytes(grammar, rule, 1),
    );
    PerRule(least_text.0.iter().map(|way| way.is_some_and(|way| way.bytes == 0)).collect())
}

fn is_nullable(nullable: &PerRule<bool>, item: &Item) -> bool {
    matches!(item, Item::Gap(_)) || item.callee().is_some_and(|rule| nullable[rule])
}

fn own_reserve(grammar: &Grammar, item: &Item, has_capitals: bool) -> u64 {
    let (first, bytes) = match item {
        Item::Text(text) => (text.chars().next(), text.len()),
        Item::Class(class) => {
            let first = grammar[*class].characters().next();
            (first, first.map_or(0, char::len_utf8))
        }
        Item::Gap(_) | Item::Call(_) => (None, 1),
    };
    let widening =
        |letter: char| characters::capital(letter).len_utf8().saturating_sub(letter.len_utf8());
    (bytes + first.filter(|_| has_capitals).map_or(0, widening)) as u64
}

/// What a rule costs by itself, if it is one of ANTLR's tokens.
fn token_bytes(grammar: &Grammar, rule: RuleId, bytes: u64) -> u64 {
    grammar.token(rule).map_or(0, |it| if it.is_dead { DEAD_TOKEN } else { bytes })
}

/// Knuth's generalisation of Dijkstra's algorithm. A rule's way uses only rules
/// that were settled before it, so following these ways always ends.
pub(super) fn shortest(
    grammar: &Grammar,
    bytes_of: impl Fn(&Item) -> u64,
    own_bytes: impl Fn(RuleId) -> u64,
) -> PerRule<Option<Shortest>> {
    struct Candidate {
        rule: RuleId,
        way: Shortest,
        unsettled_calls: usize,
    }
    let mut candidates = Vec::new();
    let mut callers: PerRule<Vec<usize>> = PerRule::filled(grammar, Vec::new());
    let mut ready = BinaryHeap::new();
    for rule in grammar.rule_ids() {
        for (index, alternative) in grammar[rule].alternatives.iter().enumerate() {
            let bytes = alternative
                .items
                .iter()
                .filter(|item| item.callee().is_none())
                .map(&bytes_of)
                .fold(own_bytes(rule), u64::saturating_add);
            let way = Shortest { bytes, expansions: 1, alternative: index };
            let unsettled_calls = alternative
                .callees()
                .inspect(|&callee| callers[callee].push(candidates.len()))
                .count();
            if unsettled_calls == 0 {
                ready.push(Reverse((way, rule)));
            }
            candidates.push(Candidate { rule, way, unsettled_calls });
        }
    }
    let mut settled = PerRule::filled(grammar, None);
    while let Some(Reverse((way, rule))) = ready.pop() {
        if settled[rule].is_some() {
            continue;
        }
        settled[rule] = Some(way);
        for &caller in &callers[rule] {
            let candidate = &mut candidates[caller];
            candidate.way.bytes = candidate.way.bytes.saturating_add(way.bytes);
            candidate.way.expansions = candidate.way.expansions.saturating_add(way.expansions);
            candidate.unsettled_calls -= 1;
            if candidate.unsettled_calls == 0 {
                ready.push(Reverse((candidate.way, candidate.rule)));
            }
        }
    }
    settled
}

#[derive(Clone, Copy)]
enum Edge {
    Start,
    End,
}

fn blank_at_edge(grammar: &Grammar, nullable: &PerRule<bool>, edge: Edge) -> PerRule<bool> {
    let blanks = Vec::from_iter(BLANKS.into_iter().filter(|&blank| grammar.is_blank(blank)));
    at_edge(grammar, nullable, edge, &blanks)
}

/// For each rule, whether its own text can have one of `wanted` there.
fn at_edge(
    grammar: &Grammar,
    nullable: &PerRule<bool>,
    edge: Edge,
    wanted: &[char],
) -> PerRule<bool> {
    // The items that can be at the edge: up to the first that is never empty.
    fn exposed<'a>(
        alternative: &'a Alternative,
        nullable: &PerRule<bool>,
        edge: Edge,
    ) -> &'a [Item] {
        let items = &alternative.items;
        let is_solid = |item: &Item| !is_nullable(nullable, item);
        match edge {
            Edge::Start => {
                &items[..items.iter().position(is_solid).map_or(items.len(), |index| index + 1)]
            }
            Edge::End => &items[items.iter().rposition(is_solid).unwrap_or(0)..],
        }
    }
    let is_wanted = |item: &Item| match (item, edge) {
        (Item::Text(text), Edge::Start) => text.starts_with(wanted),
        (Item::Text(text), Edge::End) => text.ends_with(wanted),
        (Item::Class(class), _) => {
            wanted.iter().any(|&it| characters::contains(&grammar[*class].matched, it))
        }
        _ => false,
    };
    let has_wanted = |rule: &RuleId| {
        grammar[*rule]
            .alternatives
            .iter()
            .any(|alternative| exposed(alternative, nullable, edge).iter().any(is_wanted))
    };
    let graph = grammar.graph(|_, alternative| {
        exposed(alternative, nullable, edge).iter().filter_map(Item::callee)
    });
    PerRule(graph.reaching(grammar.rule_ids().filter(has_wanted).map(|rule| rule.0)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::ir::fixture::lowered;

    #[test]
    fn the_shortest_way_has_fewest_bytes_and_then_fewest_expansions() {
        let (_, facts) = lowered(
            "<pair> ::= abcdef | <pair> x | <word> <word>
         <word> ::= xyz | é
         <tie> ::= <word> | ab
         <stuck> ::= x <stuck>",
        );
        let way = |way: Shortest| (way.bytes, way.expansions, way.alternative);
        let ways = Vec::from_iter(facts.shortest.0.iter().map(|shortest| shortest.map(way)));
        assert_eq!(ways, [Some((5, 3, 2)), Some((2, 1, 1)), Some((2, 1, 1)), None]);
    }

    #[test]
    fn a_first_letter_reserves_room_for_a_wider_capital() {
        let reserve = |directives: &str| {
            let (grammar, facts) = lowered(&format!("%ignore-case\n{directives}\n<s> ::= ɐɐ"));
            facts.reserve(&grammar, &Item::Call(grammar.start))
        };
        assert_eq!(reserve(""), "ɐɐ".len() as u64);
        assert_eq!(reserve("%capitalize <s>"), "Ɐɐ".len() as u64);
    }

    #[test]
    fn what_no_symbol_reaches_is_not_used() {
        let (grammar, facts) = lowered("%notation ebnf\n%spacing none\ns = ([ab] | 'c'){0} [de]");
        assert_eq!(facts.used.0, [true, false, true]);
        assert_eq!(facts.used_classes(&grammar), [ClassId(1)].into());
    }

    #[test]
    fn gaps_alone_leave_a_rule_nullable() {
        let (_, facts) = lowered("<a> ::= <b> x\n<b> ::= <c> <c>\n<c> ::= y | ε\n<d> ::= <d>");
        assert_eq!(facts.nullable.0, [false, true, true, false]);
    }

    #[test]
    fn callers_translate_and_come_after_their_callees() {
        let (grammar, facts) =
            lowered("<a> ::= <b>\n<b> ::= x <c> => y | <d>\n<c> ::= <b>\n<d> ::= z");
        assert_eq!(facts.translates.0, [true, true, true, false]);
        assert_eq!(Vec::from_iter(facts.callees_first()), [3, 1, 2, 0].map(RuleId));
        let recursive = grammar.rule_ids().map(|rule| facts.is_recursive(&grammar, rule));
        assert_eq!(Vec::from_iter(recursive), [false, true, true, false]);
    }

    #[test]
    fn an_end_is_trimmed_unless_the_rules_own_text_can_put_a_blank_there() {
        let trim = |body: &str| {
            let rules =
                format!("%spacing words\n<s> ::= {body}\n<maybe> ::= x | ε\n<pad> ::= ' y'");
            let Trim { start, end } = lowered(&rules).1.trim(RuleId(0));
            (start, end)
        };
        assert_eq!(trim("<maybe> <pad>"), (false, true));
        assert_eq!(trim("x <pad>"), (true, true));
        assert_eq!(trim("'x ' <maybe>"), (true, false));
    }
}
