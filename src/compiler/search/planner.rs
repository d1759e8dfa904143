//! Turns the rules with values, and those that they need, into operations.

use super::lookahead::{Bytes, Lookahead, Lookaheads};
use super::plan::*;
use super::regular::{with_dfas, Regular};
use super::settings;
use crate::compiler::graph::Graph;
use crate::compiler::ir::facts::Facts;
use crate::compiler::ir::values::{Operation, Removed};
use crate::compiler::ir::{
    Alternative, Case, Gap, Grammar, Item, Label, PerRule, RuleId, RuleKind, Spacing,
};
use crate::compiler::machines::Matchers;
use crate::compiler::parsing::{as_typed, only_gap, parts, OutputPart};
use crate::format::END_BYTE;
use indexmap::{IndexMap, IndexSet};

pub fn plan(grammar: &Grammar, facts: &Facts, matchers: &Matchers) -> Searches {
    let has_values = grammar.symbol_ids().any(|symbol| facts.values.is_valued[symbol]);
    let labelled = settings::labels(grammar, facts).map(|label| label.2.clone());
    let mut items =
        Vec::from_iter(labelled.filter(|it| settings::plain_symbol(grammar, facts, it).is_none()));
    if has_values {
        items.extend(grammar.rule_ids().map(Item::Call));
        items.extend(
            grammar
                .rules
                .iter()
                .flat_map(|rule| rule.items())
                .filter(|it| it.callee().is_none())
                .cloned(),
        );
    }
    let (searches, dfas) = with_dfas(grammar, facts, matchers, items, |regular| {
        let searches = match has_values {
            true => Planner::new(grammar, facts, regular).finish(),
            false => Searches::default(),
        };
        Searches { settable: settings::settable(grammar, facts, regular), ..searches }
    });
    Searches { dfas, ..searches }
}

struct Planner<'a, 'dfas> {
    grammar: &'a Grammar,
    facts: &'a Facts,
    regular: &'a mut Regular<'dfas>,
    lookaheads: Lookaheads<'a>,
    /// Whether a group has a symbol or a label inside it, and so nodes.
    has_nodes: PerRule<bool>,
    is_in_token: PerRule<bool>,
    ends_in_gap: PerRule<bool>,
    /// The rules that need a function.
    wanted: IndexSet<RuleId>,
    sites: IndexSet<Site>,
    comments: Vec<DfaId>,
}

impl<'a, 'dfas> Planner<'a, 'dfas> {
    fn new(grammar: &'a Grammar, facts: &'a Facts, regular: &'a mut Regular<'dfas>) -> Self {
        let skips = grammar.skips.iter().filter(|_| !grammar.longest_match);
        let comments = skips.filter_map(|&skip| regular.bounded_dfa(&Item::Call(skip))).collect();
        for (operation, _) in grammar.values.operations.values() {
            let Operation::Except(removed) = operation else { continue };
            removed
                .iter()
                .filter_map(Removed::rule)
                .for_each(|rule| _ = regular.bounded_dfa(&Item::Call(rule)));
        }
        let is_open =
            |rule: RuleId| matches!(grammar[rule].kind, RuleKind::Group | RuleKind::Turns);
        let inside = grammar.graph(|rule, it| it.callees().filter(move |_| is_open(rule)));
        let has_node = |rule: &RuleId| {
            let has_label = grammar[*rule].alternatives.iter().any(|it| !it.labels.is_empty());
            grammar[*rule].kind == RuleKind::Symbol || is_open(*rule) && has_label
        };
        let tokens = grammar.symbol_ids().filter(|&symbol| !facts.is_lexed(grammar, symbol));
        let trailing = |alternative: &'a Alternative| {
            let empty =
                alternative.items.iter().rev().take_while(|it| facts.is_nullable(it)).count();
            alternative.items.iter().rev().take(empty + 1)
        };
        let has_last_gap = |rule: &RuleId| {
            grammar[*rule]
                .alternatives
                .iter()
                .flat_map(trailing)
                .any(|it| matches!(it, Item::Gap(_)))
        };
        let last_calls = grammar.graph(|_, it| trailing(it).filter_map(Item::callee));
        Planner {
            has_nodes: PerRule(inside.reaching(grammar.rule_ids().filter(has_node).map(|it| it.0))),
            is_in_token: PerRule(facts.values.expansions.reached_from(tokens.map(|it| it.0))),
            ends_in_gap: PerRule(
                last_calls.reaching(grammar.rule_ids().filter(has_last_gap).map(|it| it.0)),
            ),
            lookaheads: Lookaheads::of(grammar, facts),
            wanted: IndexSet::new(),
            sites: IndexSet::new(),
            grammar,
            facts,
            regular,
            comments,
        }
    }

    fn finish(mut self) -> Searches {
        let values = &self.facts.values;
        let symbols = self
            .grammar
            .symbol_ids()
            .filter(|&it| values.is_valued[it] && values.needs[it].is_empty());
        let roots = symbols.map(|symbol| (symbol, self.root(symbol))).collect();
        let mut functions = IndexMap::new();
        while let Some(&rule) = self.wanted.get_index(functions.len()) {
            functions.insert(rule, Function { body: self.body(rule), is_direct: false });
        }
        self.find_direct(&mut functions);
        functions.sort_by_cached_key(|&rule, _| (self.grammar[rule].owner, rule));
        Searches {
            functions,
            roots,
            sites: self.sites,
            comments: self.comments,
            ..Searches::default()
        }
    }

    fn root(&mut self, symbol: RuleId) -> Vec<Op> {
        self.wanted.insert(symbol);
        let margin =
            (self.grammar.symbols[symbol.0].spacing != Spacing::None).then(|| self.gap(None));
        margin
            .clone()
            .into_iter()
            .chain([Op::Call(symbol)])
            .chain(margin)
            .chain([Op::End])
            .collect()
    }

    fn find_direct(&self, functions: &mut IndexMap<RuleId, Function>) {
        let calls = functions.iter().flat_map(|(rule, function)| {
            function.body.ops().into_iter().filter_map(|op| Some((rule.0, op.callee()?.0)))
        });
        // A callee that has no count yet is one that calls back.
        let mut counts = PerRule::filled(self.grammar, usize::MAX);
        for rule in Graph::new(self.grammar.rules.len(), calls)
            .components()
            .into_iter()
            .flatten()
            .map(RuleId)
        {
            let Some(function) = functions.get_mut(&rule) else { continue };
            let of_op = |op: &Op| match op.callee() {
                _ if op.may_leave_choice() => usize::MAX,
                callee => callee.map_or(1, |callee| counts[callee]),
            };
            let count = function.body.ops().into_iter().map(of_op).fold(1, usize::saturating_add);
            function.is_direct =
                count <= MOST_DIRECT_OPS && self.is_predictable(rule, &function.body);
            counts[rule] = if function.is_direct { count } else { usize::MAX };
        }
    }

    fn is_predictable(&self, rule: RuleId, body: &Body) -> bool {
        let blanks = self.grammar.blanks;
        match (body, self.grammar.values.of(rule)) {
            (Body::Choice(branches), _) => {
                let add = |all: Lookahead, it: &Branch| {
                    (!all.meets(it.lookahead, blanks)).then_some(all | it.lookahead)
                };
                branches.iter().try_fold(Lookahead::default(), add).is_some()
            }
            (Body::Repeat(repeat), Some(Operation::Repeat(_, ends, _))) => {
                !repeat.may_be_empty
                    && (ends.high == Some(ends.low) || !repeat.more.meets(repeat.after, blanks))
            }
            _ => true,
        }
    }

    fn body(&mut self, rule: RuleId) -> Body {
        let grammar = self.grammar;
        if let Some(&Operation::Repeat(turn, _, spacing)) = grammar.values.of(rule) {
            return Body::Repeat(self.repeat(rule, turn, spacing));
        }
        let follow = self.lookaheads.follow[rule];
        let mut branches = Vec::new();
        for (index, alternative) in grammar[rule].alternatives.iter().enumerate() {
            let first = self.lookaheads.first_of(&alternative.items);
            let ops = self.alternative(rule, index, alternative);
            branches.push(Branch {
                lookahead: first.before(follow),
                may_be_empty: first.is_empty || first.is_gap,
                ops,
            });
        }
        match branches.len() {
            1 => Body::Sequence(branches.remove(0).ops),
            _ => Body::Choice(branches),
        }
    }

    fn repeat(&mut self, rule: RuleId, turn: RuleId, spacing: Spacing) -> Repeat {
        let mut gap = match spacing {
            Spacing::Words => vec![self.gap(Some(Gap::Words))],
            Spacing::Tokens => vec![self.gap(Some(Gap::Tokens))],
            Spacing::None => Vec::new(),
        };
        if !gap.is_empty() && self.is_logged(rule) && self.facts.translates[rule] {
            gap.extend(
                self.in_site(Site { output: vec![only_gap()], ..Site::default() }, Vec::new()),
            );
        }
        let user = &self.grammar[rule].alternatives[0];
        Repeat {
            gap,
            turn: self.item(rule, user, &Item::Call(turn), None, self.lookaheads.after_turn(rule)),
            more: self.lookaheads.before_turn(rule, turn, spacing),
            after: self.lookaheads.follow[rule],
            may_be_empty: self.facts.nullable[turn],
        }
    }

    fn alternative(&mut self, rule: RuleId, index: usize, alternative: &Alternative) -> Vec<Op> {
        let (grammar, facts) = (self.grammar, self.facts);
        let follows = self.lookaheads.after_each(&alternative.items, self.lookaheads.follow[rule]);
        let label_of = |place: usize| alternative.labels.iter().find(|label| label.item == place);
        let mut ops = Vec::new();
        let mut bound = 0;
        for (place, (item, follow)) in alternative.items.iter().zip(follows).enumerate() {
            let label = label_of(place);
            let own = self.item(rule, alternative, item, label, follow);
            match label.filter(|label| facts.values.need_of(alternative, label).is_some()) {
                Some(label) => {
                    ops.extend(self.captured(item, own).into_iter().chain([Op::Bind(label.name)]));
                    bound += 1;
                }
                None => ops.extend(own),
            }
        }
        ops.extend(std::iter::repeat_n(Op::Unbind, bound));
        match (grammar.values.of(rule), &alternative.items[..]) {
            (Some(&Operation::Add(set)), [item]) => {
                ops = [self.captured(item, ops), vec![Op::Add(set)]].concat()
            }
            (Some(Operation::Except(removed)), [item]) => {
                ops = self.captured(item, ops);
                ops.extend(removed.iter().filter_map(|removed| match *removed {
                    Removed::Value(label) => Some(Op::NotValue(label)),
                    Removed::Members(set) => Some(Op::NotMember(set)),
                    Removed::Texts(texts) => self.regular.dfa(&Item::Call(texts)).map(Op::NotText),
                }));
            }
            _ => {}
        }
        if !self.is_logged(rule) {
            return ops;
        }
        let has_site = |place: &usize| {
            self.has_site(rule, alternative, &alternative.items[*place], label_of(*place))
        };
        let child = |place: usize| OutputPart::Child((0..place).filter(has_site).count() as u32);
        let output = if facts.translates[rule] {
            parts(grammar, facts, rule, alternative, child)
        } else {
            as_typed()
        };
        let site =
            Site { output, is_leaf: grammar[rule].kind == RuleKind::Value, ..Site::default() };
        match grammar.symbols.get(rule.0) {
            Some(symbol) => {
                if symbol.is_scope {
                    ops = [vec![Op::OpenScope], ops, vec![Op::CloseScope]].concat();
                }
                let (is_hidden, is_leaf) = (symbol.is_hidden, symbol.is_leaf);
                self.in_site(
                    Site { shown: Shown::Node(rule, index), is_hidden, is_leaf, ..site },
                    ops,
                )
            }
            None if facts.translates[rule] || site.is_leaf && ops.iter().any(logs_or_calls) => {
                self.in_site(site, ops)
            }
            None => ops,
        }
    }

    /// `ops` read `item`. After these, its text is the last value.
    fn captured(&self, item: &Item, ops: Vec<Op>) -> Vec<Op> {
        match self.facts.capture(self.grammar, item) {
            Some(trim) => [vec![Op::Mark], ops, vec![Op::Capture(trim)]].concat(),
            None => ops,
        }
    }

    /// The tree and the translation of a symbol without values come from its own parser.
    fn is_logged(&self, rule: RuleId) -> bool {
        self.facts.values.is_valued[self.grammar[rule].owner]
    }

    /// The symbol that `item` calls, if no function of it logs its inside.
    fn subtree(&self, item: &Item) -> Option<RuleId> {
        let symbol = item.callee().filter(|callee| callee.0 < self.grammar.symbols.len())?;
        (!self.is_logged(symbol) || self.grammar.is_range(symbol)).then_some(symbol)
    }

    fn is_word(&self, user: &Alternative, item: &Item) -> bool {
        let symbol = item.callee().and_then(|callee| self.grammar.symbols.get(callee.0));
        user.is_spaced && symbol.is_some_and(|symbol| symbol.spacing == Spacing::None)
    }

    fn has_site(
        &self,
        rule: RuleId,
        user: &Alternative,
        item: &Item,
        label: Option<&Label>,
    ) -> bool {
        let is_fixed = match item {
            Item::Text(text) => text.case == Case::Exact,
            other => matches!(other, Item::Gap(_)),
        };
        let is_in_output = self.facts.translates[rule] && !is_fixed;
        self.is_logged(rule)
            && (is_in_output
                || label.is_some()
                || self.subtree(item).is_some()
                || self.is_word(user, item))
    }

    fn in_site(&mut self, site: Site, ops: Vec<Op>) -> Vec<Op> {
        [vec![Op::Open(self.sites.insert_full(site).0)], ops, vec![Op::Close]].concat()
    }

    /// What reads `item`, where it stands in the alternative `user` of `rule`.
    fn item(
        &mut self,
        rule: RuleId,
        user: &Alternative,
        item: &Item,
        label: Option<&Label>,
        after: Lookahead,
    ) -> Vec<Op> {
        let mut ops = self.reading(item, after, self.is_logged(rule));
        let is_token_level =
            self.grammar.longest_match && user.is_spaced && !self.is_in_token[rule];
        ops.extend((is_token_level && !matches!(item, Item::Gap(_))).then_some(Op::Edge));
        if !self.has_site(rule, user, item, label) {
            return ops;
        }
        let subtree = self.subtree(item);
        let symbol = subtree.map(|symbol| &self.grammar.symbols[symbol.0]);
        let output = match item.callee().filter(|&callee| self.facts.translates[callee]) {
            Some(_) => {
                vec![(subtree.map_or(OutputPart::Children(false), OutputPart::Inside), false)]
            }
            None => as_typed(),
        };
        let is_text = label.is_some_and(|label| label.is_on_text);
        let site = Site {
            shown: if is_text {
                Shown::Text
            } else {
                subtree.map_or(Shown::Nothing, Shown::Subtree)
            },
            label: label.map(|label| label.name),
            is_hidden: symbol.is_some_and(|it| it.is_hidden),
            is_leaf: symbol.is_some_and(|it| it.is_leaf),
            is_word: self.is_word(user, item),
            output,
        };
        self.in_site(site, ops)
    }

    fn reading(&mut self, item: &Item, after: Lookahead, is_logged: bool) -> Vec<Op> {
        let (grammar, facts) = (self.grammar, self.facts);
        let scan = |reader, is_open: bool| {
            vec![Op::Scan(Scan { item: item.clone(), reader, after: is_open.then_some(after) })]
        };
        // Without a lexer or comments, a gap cannot stand between two word bytes.
        let tests_words = !grammar.longest_match && grammar.skips.is_empty();
        let rule = match item {
            Item::Text(text) if text.case == Case::Exact => return vec![Op::Literal(text.into())],
            Item::Gap(gap) => return vec![self.gap(Some(*gap))],
            Item::Text(_) | Item::Class(_) => {
                let dfa = self.regular.bounded_dfa(item);
                return dfa.map_or(Vec::new(), |dfa| scan(Reader::Regular(dfa), false));
            }
            Item::Call(rule) => *rule,
        };
        match grammar.values.of(rule) {
            Some(&Operation::Again(label)) => return vec![Op::Again(label)],
            Some(&Operation::Member(set)) => return scan(Reader::Member(set), true),
            _ if grammar.is_range(rule) => {
                let can_follow =
                    |digit| after.at_once.has(digit) || !tests_words && after.after_gap.has(digit);
                return scan(Reader::Integer(rule), (b'0'..=b'9').any(can_follow));
            }
            _ => {}
        }
        let is_symbol = grammar[rule].kind == RuleKind::Symbol;
        let has_insides = facts.values.is_valued[rule]
            || grammar.ranges_of(rule).is_some()
            || is_logged && !is_symbol && self.has_nodes[rule];
        if let Some(dfa) = (!has_insides).then(|| self.regular.dfa(item)).flatten() {
            let blanks = Bytes([grammar.blanks.0, 0, 0, 0]);
            return scan(
                Reader::Regular(dfa),
                self.regular.may_overrun(dfa, after, blanks, tests_words),
            );
        }
        let is_narrowed = is_symbol && grammar.symbols[rule.0].as_written.is_some();
        if is_symbol && !has_insides && (is_narrowed || facts.is_recursive(grammar, rule)) {
            return self.symbol(rule, after);
        }
        self.wanted.insert(rule);
        vec![Op::Call(rule)]
    }

    /// Its machine knows nothing of what is around its text. So a gap that may be at one of its ends
    /// is read apart, if at all.
    fn symbol(&self, symbol: RuleId, mut after: Lookahead) -> Vec<Op> {
        let item = Item::Call(symbol);
        let first = self.lookaheads.first_of(std::slice::from_ref(&item));
        let starts_with_gap = first.is_gap || !first.bytes.after_gap.is_empty();
        let is_touched =
            after.at_once.iter().any(|byte| byte != END_BYTE) || after.after_gap.is_empty();
        let ends_with_gap = self.ends_in_gap[symbol] && is_touched;
        if ends_with_gap {
            after = after | self.lookaheads.gap().before(after);
        }
        let gap = |is_there: bool| is_there.then_some(Op::Gap(None, GapEnds::Optional));
        let scan = Op::Scan(Scan { item, reader: Reader::Symbol(symbol), after: Some(after) });
        gap(starts_with_gap).into_iter().chain([scan]).chain(gap(ends_with_gap)).collect()
    }

    fn gap(&self, test: Option<Gap>) -> Op {
        // A lexer keeps tokens apart by itself.
        let test = test.filter(|&gap| gap == Gap::Words || !self.grammar.longest_match);
        Op::Gap(test, if self.comments.is_empty() { GapEnds::One } else { GapEnds::Several })
    }
}

fn logs_or_calls(op: &Op) -> bool {
    matches!(op, Op::Open(_) | Op::Call(_))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::ir::fixture::lowered;

    /// The symbols that have a function, with a `!` after each that is not direct.
    fn functions(spacing: &str, rules: &str) -> String {
        let (grammar, facts) = lowered(&format!("%notation ebnf\n%spacing {spacing}\n{rules}"));
        let searches = plan(&grammar, &facts, &Matchers::build(&grammar, &facts));
        let of_symbol = |symbol: RuleId| {
            let mark = if searches.functions.get(&symbol)?.is_direct { "" } else { "!" };
            Some(format!("{}{mark}", grammar.name(symbol)))
        };
        Vec::from_iter(grammar.symbol_ids().filter_map(of_symbol)).join(" ")
    }

    #[test]
    fn a_format_that_the_next_byte_decides_is_read_directly() {
        let rules = "s = n:<1..9> '\\n' (row '\\n'){$n}\nrow = word (' ' <1..$n>)*\nword = [a-z]+";
        assert_eq!(functions("none", rules), "s row");
        assert_eq!(functions("words", "s = n:<1..9> <1..99>{$n}"), "s");
    }

    #[test]
    fn an_item_that_can_end_twice_needs_choice_points() {
        assert_eq!(functions("none", "s = t u\nt = a:[a-z]+ $a\nu = b:'x' $b"), "s! t! u");
    }

    #[test]
    fn a_recursive_symbol_without_values_is_left_to_its_machine() {
        assert_eq!(
            functions("none", "s = a:t $a\nt = '[' e ']'\ne = e e | '(' e ')' | 'x'"),
            "s! t!"
        );
    }
}
