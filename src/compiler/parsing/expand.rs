//! Turns rules into productions that an LR parser takes with few moves and few conflicts.
//!
//! An optional item is expanded: `a b?` gives `a b` and `a`. So the ten levels of
//! `sum = term ("+" term)*` above an operand are unit reductions, and nothing has to be decided
//! before an item that turns out to be absent.

use super::climbing::{bound_at_end, operators};
use super::nodes::{as_typed, only_gap, Kind, Nodes, OutputPart, Role, Tokens, View};
use super::productions::{
    Draft, Extent, Form, Gap, Nonterminal, NonterminalId, Production, Slot, Symbol, Terminal,
    TerminalId,
};
use crate::compiler::ir::{self, Alternative, Item, RuleId, RuleKind, Spacing};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// Of more optional items in one alternative, only the first and the last are expanded.
const MOST_EXPANDED: usize = 3;
/// The runtime has a bit for each item of an expanded alternative.
const MOST_ITEMS: usize = 32;
/// How many rules deep the empty text is looked for, to leave it out.
const DEEPEST_EMPTY: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Head {
    /// A whole text, with its margins.
    Text,
    Rule,
    /// The texts of a rule that are not empty.
    NonEmpty,
    /// The turns of an endless repeat, side by side.
    List,
    /// The same where a turn may be empty, and must then count for its gaps.
    Turns,
    /// One turn of such a repeat.
    Turn,
    /// A rule with what gaps took at its ends, to be copied.
    WithGaps,
    /// ANTLR's expressions whose outer operators are alternatives before this one.
    Bounded(usize),
    /// Their alternatives that are no operators after an operand, and the rest of one that is.
    Operand,
    Rest(usize),
}

pub struct Expansion<'a> {
    nodes: &'a Nodes<'a>,
    tokens: Tokens,
    terminals: IndexSet<Terminal, FxBuildHasher>,
    heads: IndexSet<(Head, RuleId, View), FxBuildHasher>,
    defined: Vec<(Nonterminal, Vec<Production>)>,
    can_drop_empty: FxHashMap<(RuleId, View), bool>,
    roots: usize,
}

impl<'a> Expansion<'a> {
    /// Unless `is_open`, the roots are leaves.
    pub fn of(nodes: &'a Nodes<'a>, roots: &[RuleId], is_open: bool, tokens: Tokens) -> Self {
        let view =
            |root| View { is_shown: true, is_open: is_open && nodes.root_view(root).is_open };
        let mut expansion = Expansion {
            nodes,
            tokens,
            terminals: IndexSet::from_iter([Terminal::End]),
            heads: roots.iter().map(|&root| (Head::Text, root, view(root))).collect(),
            defined: Vec::new(),
            can_drop_empty: FxHashMap::default(),
            roots: roots.len(),
        };
        while let Some(&(head, rule, view)) = expansion.heads.get_index(expansion.defined.len()) {
            let extent = match head {
                Head::Rule | Head::NonEmpty | Head::Bounded(_) => Extent::Whole,
                Head::List | Head::Turns | Head::Turn | Head::Operand | Head::Rest(_) => {
                    Extent::Part
                }
                Head::Text | Head::WithGaps => Extent::Wrapper,
            };
            let mut productions = expansion.define(head, rule, view);
            if head == Head::Rule && expansion.is_greedy(rule) {
                productions.iter_mut().for_each(|it| it.rank = usize::from(it.rank == 0));
            }
            expansion.defined.push((Nonterminal { rule, extent }, productions));
        }
        expansion
    }

    /// Whether `symbol` is here as it would be as a start, which then costs little more.
    pub fn has_root(&self, symbol: RuleId) -> bool {
        let view = self.nodes.root_view(symbol);
        self.heads.contains(&(Head::Rule, symbol, view))
            || !view.is_open
                && self.terminals.contains(&Terminal::Rule { rule: symbol, is_shown: true })
    }

    pub fn into_draft(self) -> Draft {
        Draft {
            terminals: Vec::from_iter(self.terminals),
            nonterminals: self.defined,
            roots: self.roots,
        }
    }

    fn define(&mut self, head: Head, rule: RuleId, view: View) -> Vec<Production> {
        let nodes = self.nodes;
        let alternatives = &nodes.grammar[rule].alternatives;
        match head {
            Head::Text => {
                let has_margins =
                    nodes.grammar.symbols[rule.0].spacing != Spacing::None && !self.is_antlr();
                let margin = has_margins.then_some(Symbol::Gap(Gap::Margin));
                let body = [margin, Some(self.call(rule, view)), margin];
                vec![self.production(body.into_iter().flatten().collect(), 0, None)]
            }
            Head::Rule if self.is_antlr() && nodes.grammar.is_end(rule) => {
                let kind = nodes.kind(rule, view.is_shown, 0, Vec::new());
                vec![Production { is_end: true, ..self.production(Vec::new(), 0, kind) }]
            }
            Head::Rule if self.climbs(rule) => self.expression(rule, view, usize::MAX),
            Head::Bounded(bound) => self.expression(rule, view, bound),
            Head::Operand => {
                let operators = operators(nodes.grammar, rule);
                let others = (0..alternatives.len()).filter(|nth| !operators.contains(nth));
                others.flat_map(|nth| self.variants(rule, view, nth, None)).collect()
            }
            Head::Rest(nth) => {
                let mut productions = self.variants(rule, view, nth, None);
                for production in &mut productions {
                    production.body.remove(0);
                    production.slots.remove(0);
                    production.kind = None;
                }
                productions
            }
            Head::Rule if nodes.is_token(rule, view, self.tokens) => {
                let token = self.non_empty(rule, view);
                let is_nullable =
                    |it: &Alternative| it.items.iter().all(|item| nodes.facts.is_nullable(item));
                let empty = nodes.written(rule).iter().position(is_nullable).unwrap_or(0);
                let kind = nodes.token_kind(rule, view.is_shown, empty);
                vec![self.production(vec![token], 0, None), self.production(Vec::new(), 1, kind)]
            }
            Head::Rule if self.is_optional(rule, view, 0) => {
                let kind = nodes.kind(rule, false, 0, nodes.output(rule, &alternatives[0], &[]));
                let turns = self.non_empty(rule, view);
                vec![self.production(Vec::new(), 0, kind), self.production(vec![turns], 1, None)]
            }
            Head::Rule if self.is_endless(rule) && nodes.facts.translates[rule] => {
                let turns = self.nonterminal(Head::Turns, rule, view);
                vec![self.production(vec![turns], 0, Some(children(false)))]
            }
            Head::Rule => (0..alternatives.len())
                .flat_map(|nth| self.variants(rule, view, nth, None))
                .collect(),
            Head::NonEmpty if self.is_endless(rule) => {
                let list = self.nonterminal(Head::List, rule, view);
                let kind = match nodes.facts.translates[rule] {
                    true => children(self.has_gap(rule)),
                    false => Kind::of(Role::Lifted, as_typed()),
                };
                vec![self.production(vec![list], 0, Some(kind))]
            }
            Head::NonEmpty => {
                let mut productions = Vec::new();
                for (nth, alternative) in
                    alternatives.iter().enumerate().filter(|it| !it.1.items.is_empty())
                {
                    let is_turn = nodes.grammar[rule].kind == RuleKind::Turns;
                    let is_nullable =
                        alternative.items.iter().all(|item| nodes.facts.is_nullable(item));
                    let solid = (is_turn || is_nullable).then(|| first_ink(alternative));
                    productions.extend(self.variants(rule, view, nth, solid));
                }
                productions
            }
            Head::List => {
                let turn = &alternatives[1];
                let solid = first_ink(turn);
                let body = Vec::from_iter(
                    (0..=solid).map(|index| self.item(rule, view, turn, index, index == solid)),
                );
                let later = [&[self.nonterminal(Head::List, rule, view)], &body[..]].concat();
                let turn = |body, form| Production { form, ..self.production(body, 0, None) };
                vec![turn(body, Form::FirstTurn), turn(later, Form::LaterTurn)]
            }
            Head::Turns => {
                let mut productions =
                    [0, 1].map(|nth| self.variants(rule, view, nth, None)).concat();
                productions.iter_mut().for_each(|production| production.kind = None);
                productions
            }
            Head::Turn => {
                let item =
                    self.item(rule, view, &alternatives[1], first_ink(&alternatives[1]), false);
                let gap = self.has_gap(rule).then(only_gap);
                let output = gap.into_iter().chain([(OutputPart::Child(0), false)]).collect();
                vec![self.production(vec![item], 0, Some(Kind::of(Role::Turn, output)))]
            }
            Head::WithGaps => {
                let inside = self.call(rule, view);
                let kind = Some(Kind::of(Role::Lifted, as_typed()));
                vec![Production {
                    trim: Some(nodes.facts.trim(rule)),
                    ..self.production(vec![inside], 0, kind)
                }]
            }
        }
    }

    fn is_antlr(&self) -> bool {
        self.tokens == Tokens::Longest && self.nodes.grammar.antlr.is_some()
    }

    /// Whether `rule` is turns that ANTLR would rather take, though its first alternative stops.
    fn is_greedy(&self, rule: RuleId) -> bool {
        let grammar = self.nodes.grammar;
        self.is_antlr() && grammar[rule].kind == RuleKind::Turns && !grammar.is_lazy(rule)
    }

    fn climbs(&self, rule: RuleId) -> bool {
        self.is_antlr() && !operators(self.nodes.grammar, rule).is_empty()
    }

    /// A repeat, whose first turn is an operand. The operators from `bound` on are left out.
    fn expression(&mut self, rule: RuleId, view: View, bound: usize) -> Vec<Production> {
        let nodes = self.nodes;
        let operand = self.nonterminal(Head::Operand, rule, view);
        let mut productions =
            vec![Production { form: Form::FirstTurn, ..self.production(vec![operand], 0, None) }];
        for (rank, nth) in
            operators(nodes.grammar, rule).into_iter().enumerate().filter(|it| it.1 < bound)
        {
            let alternative = &nodes.grammar[rule].alternatives[nth];
            let left = self.bounded(rule, nodes.view(view, alternative, rule), bound);
            let body = vec![left, self.nonterminal(Head::Rest(nth), rule, view)];
            let kind = nodes.kind_of_variant(rule, view, alternative, nth, &[]);
            productions
                .push(Production { form: Form::LaterTurn, ..self.production(body, rank, kind) });
        }
        productions
    }

    fn bounded(&mut self, rule: RuleId, view: View, bound: usize) -> Symbol {
        let has_all = operators(self.nodes.grammar, rule).iter().all(|&nth| nth < bound);
        self.nonterminal(if has_all { Head::Rule } else { Head::Bounded(bound) }, rule, view)
    }

    fn production(&self, body: Vec<Symbol>, alternative: usize, kind: Option<Kind>) -> Production {
        Production { kind, ..Production::of(NonterminalId(self.defined.len()), body, alternative) }
    }

    /// The productions of one alternative, those with the earliest optional items first. The item
    /// at `solid` must not be empty.
    fn variants(
        &mut self,
        rule: RuleId,
        view: View,
        nth: usize,
        solid: Option<usize>,
    ) -> Vec<Production> {
        let nodes = self.nodes;
        let alternative = &nodes.grammar[rule].alternatives[nth];
        let items = &alternative.items;
        let has_empty_turns =
            nodes.grammar[rule].kind == RuleKind::Turns && solid.is_none() && !self.is_antlr();
        let bound = self.climbs(rule).then(|| bound_at_end(nodes.grammar, rule, nth)).flatten();
        // All the variants of an operator have one output and one row of labels.
        let counts_items = nodes.facts.translates[rule] || !alternative.labels.is_empty();
        let has_variants = !(has_empty_turns || self.climbs(rule) && counts_items);
        let mut optional = Vec::new();
        for (index, item) in
            items.iter().enumerate().filter(|_| items.len() <= MOST_ITEMS && has_variants)
        {
            let Some(callee) =
                item.callee().filter(|&it| Some(index) != solid && !self.is_copied(rule, it))
            else {
                continue;
            };
            optional.extend(
                self.is_optional(callee, nodes.view(view, alternative, callee), 0).then_some(index),
            );
        }
        if optional.len() > MOST_EXPANDED {
            optional.drain(1..optional.len() - 1);
        }
        let symbol = |index: usize| match items[index].callee() {
            Some(_) if bound.is_some() && index + 1 == items.len() => {
                self.bounded(rule, nodes.view(view, alternative, rule), bound.unwrap_or(0))
            }
            Some(callee)
                if has_empty_turns && callee != rule && index == first_ink(alternative) =>
            {
                self.nonterminal(Head::Turn, rule, view)
            }
            Some(callee) if has_empty_turns && callee == rule && nodes.facts.translates[rule] => {
                self.nonterminal(Head::Turns, rule, view)
            }
            _ => self.item(
                rule,
                view,
                alternative,
                index,
                Some(index) == solid || optional.contains(&index),
            ),
        };
        let symbols = Vec::from_iter((0..items.len()).map(symbol));
        let variant = |bits: usize| {
            let lacks = |&(place, _): &(usize, &usize)| bits >> place & 1 == 1;
            let absent =
                Vec::from_iter(optional.iter().rev().enumerate().filter(lacks).map(|it| *it.1));
            let slot = |index| match (optional.contains(&index), absent.contains(&index)) {
                (false, _) => Slot::Required,
                (true, false) => Slot::Present,
                (true, true) => Slot::Absent,
            };
            let body = (0..items.len())
                .filter(|index| !absent.contains(index))
                .map(|index| symbols[index]);
            let written = if nodes.narrowed(rule).is_some() { 0 } else { nth };
            let mut kind = nodes.kind_of_variant(rule, view, alternative, written, &absent);
            // Such a turn writes its own gap, or none.
            if let Some(kind) = kind.as_mut().filter(|_| has_empty_turns) {
                kind.output.retain(|part| *part != only_gap());
            }
            Production {
                slots: (0..items.len()).map(slot).collect(),
                ..self.production(body.collect(), nth, kind)
            }
        };
        (0..1 << optional.len()).map(variant).collect()
    }

    fn is_endless(&self, rule: RuleId) -> bool {
        let turns = &self.nodes.grammar[rule];
        turns.kind == RuleKind::Turns && turns.callees().any(|callee| callee == rule)
    }

    fn has_gap(&self, rule: RuleId) -> bool {
        self.is_antlr() || self.nodes.grammar[rule].items().any(|item| matches!(item, Item::Gap(_)))
    }

    /// Whether `rule` is the turns of a repeat, of which none need ever be empty.
    fn is_optional(&mut self, rule: RuleId, view: View, depth: usize) -> bool {
        let nodes = self.nodes;
        if nodes.grammar[rule].kind != RuleKind::Turns || nodes.is_token(rule, view, self.tokens) {
            return false;
        }
        let turn = &nodes.grammar[rule].alternatives[1];
        match turn.items.get(first_ink(turn)) {
            // ANTLR's empty turn is a turn, and leaves its nodes.
            item if self.is_antlr() => {
                self.is_greedy(rule) && item.is_some_and(|item| !nodes.facts.is_nullable(item))
            }
            Some(&Item::Call(item)) if nodes.facts.nullable[item] => {
                let view = nodes.view(view, turn, item);
                item != rule
                    && !nodes.facts.has_gaps[rule]
                    && self.can_drop_empty(item, view, depth + 1)
            }
            item => item.is_some(),
        }
    }

    /// Whether `Head::NonEmpty` can be defined for `rule`, which can be empty.
    fn can_drop_empty(&mut self, rule: RuleId, view: View, depth: usize) -> bool {
        let nodes = self.nodes;
        if let Some(&known) = self.can_drop_empty.get(&(rule, view)) {
            return known;
        }
        self.can_drop_empty.insert((rule, view), false);
        let mut has_one_empty_item = |it: &Alternative| match it.items[..] {
            [Item::Call(only)] if nodes.facts.nullable[only] => {
                self.can_drop_empty(only, nodes.view(view, it, only), depth + 1)
            }
            _ => it.items.is_empty() || !it.items.iter().all(|item| nodes.facts.is_nullable(item)),
        };
        let can = depth < DEEPEST_EMPTY
            && match nodes.grammar[rule].kind {
                RuleKind::Turns => self.is_optional(rule, view, depth),
                _ => nodes.grammar[rule].alternatives.iter().all(&mut has_one_empty_item),
            };
        let can = can || nodes.is_token(rule, view, self.tokens);
        self.can_drop_empty.insert((rule, view), can);
        can
    }

    fn is_copied(&self, rule: RuleId, callee: RuleId) -> bool {
        let translates = &self.nodes.facts.translates;
        translates[rule] && !translates[callee] && self.nodes.is_copied_with_gaps(callee)
    }

    /// The symbol for an item of `alternative`, or if `is_solid` for its texts that are not empty.
    fn item(
        &mut self,
        rule: RuleId,
        around: View,
        alternative: &Alternative,
        index: usize,
        is_solid: bool,
    ) -> Symbol {
        match self.nodes.first_like(&alternative.items[index]) {
            Item::Gap(ir::Gap::Words) => Symbol::Gap(Gap::Words),
            Item::Gap(ir::Gap::Tokens) if self.tokens == Tokens::Longest => {
                Symbol::Gap(Gap::Untested)
            }
            Item::Gap(ir::Gap::Tokens) => Symbol::Gap(Gap::Tokens),
            item @ (Item::Text(_) | Item::Class(_)) => self.terminal(Terminal::Item(item)),
            Item::Call(callee) => {
                let view = self.nodes.view(around, alternative, callee);
                if self.is_copied(rule, callee) {
                    self.nonterminal(Head::WithGaps, callee, view)
                } else if is_solid {
                    self.non_empty(callee, view)
                } else {
                    self.call(callee, view)
                }
            }
        }
    }

    fn call(&mut self, rule: RuleId, view: View) -> Symbol {
        match self.nodes.facts.nullable[rule] {
            true => self.nonterminal(Head::Rule, rule, view),
            false => self.non_empty(rule, view),
        }
    }

    fn non_empty(&mut self, rule: RuleId, view: View) -> Symbol {
        let nodes = self.nodes;
        let is_bare =
            nodes.grammar[rule].kind == RuleKind::Turns && !nodes.is_counted(&Item::Call(rule));
        match &nodes.grammar[rule].alternatives[..] {
            _ if self.is_antlr() && nodes.is_set(rule) => {
                self.terminal(Terminal::Set { rule, view })
            }
            _ if nodes.is_token(rule, view, self.tokens) => {
                self.terminal(Terminal::Rule { rule, is_shown: view.is_shown })
            }
            _ if !nodes.facts.nullable[rule] => self.nonterminal(Head::Rule, rule, view),
            _ if is_bare && self.is_endless(rule) => self.nonterminal(Head::List, rule, view),
            [_, turn] if is_bare && turn.items.len() == 1 => self.item(rule, view, turn, 0, true),
            _ => self.nonterminal(Head::NonEmpty, rule, view),
        }
    }

    fn terminal(&mut self, terminal: Terminal) -> Symbol {
        Symbol::Terminal(TerminalId(self.terminals.insert_full(terminal).0))
    }

    fn nonterminal(&mut self, head: Head, rule: RuleId, view: View) -> Symbol {
        Symbol::Nonterminal(NonterminalId(self.heads.insert_full((head, rule, view)).0))
    }
}

/// The place of the first item that is no gap.
fn first_ink(alternative: &Alternative) -> usize {
    alternative.items.iter().take_while(|item| matches!(item, Item::Gap(_))).count()
}

fn children(have_gaps: bool) -> Kind {
    Kind::of(Role::Lifted, vec![(OutputPart::Children(have_gaps), false)])
}
