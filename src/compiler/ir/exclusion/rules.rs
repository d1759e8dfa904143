//! A product as plain rules: a rule for each node, and a tail call for each production to one.

use super::nfa::NfaState;
use super::product::{Node, NodeId, Product, Production};
use crate::compiler::ir::characters;
use crate::compiler::ir::grammar::{
    push_item, Alternative, Case, ChoicePoint, ClassId, Grammar, Item, Rule, RuleId, RuleKind, Text,
};
use crate::compiler::syntax::source::Span;
use indexmap::IndexSet;
use regex_syntax::hir::ClassUnicode;
use rustc_hash::FxHashMap;

/// About what the weights of a node add up to.
const TOTAL_WEIGHT: f64 = 65536.0;

/// Gives `target` the texts of `product` in place of its own.
pub fn write(grammar: &mut Grammar, product: &Product, target: RuleId, span: Span) {
    let productions = product.nodes.iter().flat_map(|node| &node.productions);
    let called: IndexSet<NodeId> = productions.filter_map(|production| production.next).collect();
    let mut writer = Writer {
        owner: grammar[target].owner,
        first_rule: grammar.rules.len(),
        grammar,
        called: &called,
        span,
        classes: FxHashMap::default(),
        points: FxHashMap::default(),
    };
    for node in &called {
        writer.add_rule(&product.nodes[node.0]);
    }
    let alternatives = writer.alternatives(&product.nodes[0]);
    grammar.rules[target.0].alternatives = alternatives;
}

struct Writer<'a> {
    grammar: &'a mut Grammar,
    owner: RuleId,
    span: Span,
    /// The nodes that get a rule, in the order of those rules from `first_rule` on.
    called: &'a IndexSet<NodeId>,
    first_rule: usize,
    /// By the ranges that they match and generate.
    classes: FxHashMap<[Vec<(char, char)>; 2], ClassId>,
    points: FxHashMap<(NfaState, usize), ChoicePoint>,
}

impl Writer<'_> {
    fn add_rule(&mut self, node: &Node) {
        let point = self.point(node);
        let alternatives = self.alternatives(node);
        let kind = RuleKind::Remainder;
        let owner = self.owner;
        self.grammar.rules.push(Rule { kind, owner, point, capitalized: false, alternatives });
    }

    /// Nodes at one place of the written rule share a point if they have as many productions, or
    /// `--cover` would spell out every start of every keyword. Those on a loop do not: under
    /// `%choice per-symbol` they could hand each other the turns that never leave it.
    fn point(&mut self, node: &Node) -> ChoicePoint {
        if node.is_on_a_loop {
            return self.grammar.add_choice_point();
        }
        let shared = self.points.entry((node.place, node.productions.len()));
        *shared.or_insert_with(|| self.grammar.add_choice_point())
    }

    fn alternatives(&mut self, node: &Node) -> Vec<Alternative> {
        let total = node
            .productions
            .iter()
            .map(|production| production.odds)
            .sum::<f64>()
            .max(f64::MIN_POSITIVE);
        let alternative = |production: &Production| {
            let weight = ((production.odds / total * TOTAL_WEIGHT).round() as u32).max(1);
            Alternative { weight, ..Alternative::of(self.items(production), false, self.span) }
        };
        node.productions.iter().map(alternative).collect()
    }

    fn items(&mut self, production: &Production) -> Vec<Item> {
        let first = production
            .character
            .as_ref()
            .map(|(matched, generated)| self.character(matched, generated));
        let next = production.next.and_then(|next| self.called.get_index_of(&next));
        let call = next.map(|place| Item::Call(RuleId(self.first_rule + place)));
        let mut items = Vec::new();
        for item in first.into_iter().chain(production.items.iter().cloned()).chain(call) {
            push_item(&mut items, item);
        }
        items
    }

    fn character(&mut self, matched: &ClassUnicode, generated: &ClassUnicode) -> Item {
        if characters::count(matched) == 1 {
            return Item::Text(Text {
                written: matched.ranges()[0].start().into(),
                case: Case::Exact,
            });
        }
        let key = [matched, generated].map(|class| characters::ranges(class).collect());
        let add = || self.grammar.add_class(matched.clone(), generated.clone(), self.owner);
        Item::Class(*self.classes.entry(key).or_insert_with(add))
    }
}
