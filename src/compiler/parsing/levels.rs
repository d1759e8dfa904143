//! Precedence, as a property of productions.
//!
//! `e = e op e` becomes one production for each level that `op` can have. Then one relation says
//! all: an operator *clashes* with a looser one at the right edge of its left operand. Of the
//! derivations with the fewest clashes, that with the longest left operand wins, which is the tree
//! that yacc builds. These are the deep priority conflicts of Afroozeh et al. (2013), but as a
//! preference and not a filter, so no text is lost. `%nearest` adds to the same relation.

use super::lookahead::{First, Measure};
use super::nodes::Nodes;
use super::productions::{
    Draft, Extent, Form, NonterminalId, Production, Productions, Symbol, Terminal, TerminalId,
};
use crate::compiler::bits::Bits;
use crate::compiler::ir::operators::{level_of, nearest_of, Operands};
use crate::compiler::ir::precedence::{Level, Place};
use crate::compiler::ir::{Item, RuleKind};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// What the first keyword of a text says.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Outcome {
    Level(Level),
    Undeclared,
    NoKeyword,
}

struct Splitter<'a> {
    nodes: &'a Nodes<'a>,
    draft: &'a Draft,
    outcomes: FxHashMap<(NonterminalId, Place), BTreeSet<Outcome>>,
    /// New nonterminals, each for the texts of an old one that have one outcome.
    copies: IndexSet<(NonterminalId, Place, Outcome)>,
}

pub fn split_by_level(nodes: &Nodes<'_>, draft: &mut Draft) {
    if nodes.grammar.precedence.fixities.is_empty() {
        return;
    }
    let mut splitter =
        Splitter { nodes, draft, outcomes: FxHashMap::default(), copies: IndexSet::new() };
    splitter.find_outcomes();
    let ids = (0..draft.nonterminals.len()).map(NonterminalId);
    let mut split =
        Vec::from_iter(ids.map(|id| (draft.nonterminals[id.0].0, splitter.operators(id))));
    while let Some(&(old, place, wanted)) =
        splitter.copies.get_index(split.len() - draft.nonterminals.len())
    {
        let head = NonterminalId(split.len());
        let mut productions = Vec::new();
        for production in &draft.nonterminals[old.0].1 {
            let bodies = splitter.bodies(&production.body, 0, place).into_iter();
            let bodies = bodies.filter(|(outcome, _)| *outcome == wanted);
            productions.extend(bodies.map(|(_, body)| Production {
                head,
                body,
                ..production.clone()
            }));
        }
        split.push((draft.nonterminals[old.0].0, productions));
    }
    draft.nonterminals = split;
}

impl Splitter<'_> {
    fn find_outcomes(&mut self) {
        let is_opened = &self.nodes.operators.is_opened;
        let opened =
            self.draft.nonterminals.iter().enumerate().filter(|(_, it)| is_opened[it.0.rule]);
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for (id, (_, productions)) in opened.clone() {
                for place in [Place::InFront, Place::AfterOperand] {
                    let mut found = BTreeSet::new();
                    for production in productions {
                        let mut own = BTreeSet::from([Outcome::NoKeyword]);
                        for &symbol in &production.body {
                            if own.remove(&Outcome::NoKeyword) {
                                own.extend(self.outcomes_of(symbol, place));
                            }
                        }
                        found.extend(own);
                    }
                    let known = self.outcomes.entry((NonterminalId(id), place)).or_default();
                    has_grown |= std::mem::replace(known, found.clone()) != found;
                }
            }
        }
    }

    fn outcomes_of(&self, symbol: Symbol, place: Place) -> BTreeSet<Outcome> {
        let operators = &self.nodes.operators;
        let only = match symbol {
            Symbol::Terminal(terminal) => match &self.draft.terminals[terminal.0] {
                Terminal::Item(Item::Text(text)) if text.first_word().is_some() => {
                    let level = level_of(&self.nodes.grammar.precedence, text, place);
                    level.map_or(Outcome::Undeclared, Outcome::Level)
                }
                _ => Outcome::NoKeyword,
            },
            Symbol::Nonterminal(id) => match self.draft.nonterminals[id.0].0.rule {
                rule if operators.is_operand[rule] => Outcome::Undeclared,
                rule if operators.is_opened[rule] => {
                    return self.outcomes.get(&(id, place)).cloned().unwrap_or_default()
                }
                _ => Outcome::NoKeyword,
            },
            Symbol::Gap(_) | Symbol::Enter(_) => Outcome::NoKeyword,
        };
        BTreeSet::from([only])
    }

    /// The parts of `body` by the first keyword from the symbol at `from` on.
    fn bodies(
        &mut self,
        body: &[Symbol],
        from: usize,
        place: Place,
    ) -> Vec<(Outcome, Vec<Symbol>)> {
        let mut parts = Vec::new();
        let mut open = Some(body.to_vec());
        for index in from..body.len() {
            let Some(before) = open.take() else { break };
            let outcomes = self.outcomes_of(body[index], place);
            for &outcome in &outcomes {
                let mut part = before.clone();
                if let (Symbol::Nonterminal(old), 2..) = (body[index], outcomes.len()) {
                    let copy = self.copies.insert_full((old, place, outcome)).0;
                    part[index] =
                        Symbol::Nonterminal(NonterminalId(self.draft.nonterminals.len() + copy));
                }
                match outcome {
                    Outcome::NoKeyword => open = Some(part),
                    _ => parts.push((outcome, part)),
                }
            }
        }
        parts.extend(open.map(|body| (Outcome::NoKeyword, body)));
        parts
    }

    /// The productions of `id`, with one level each.
    fn operators(&mut self, id: NonterminalId) -> Vec<Production> {
        let grammar = self.nodes.grammar;
        let (nonterminal, productions) = &self.draft.nonterminals[id.0];
        let symbol = nonterminal.rule;
        let is_symbol = nonterminal.extent == Extent::Whole
            && grammar[symbol].kind == RuleKind::Symbol
            && productions.iter().any(|production| production.body.len() > 1);
        let mut split = Vec::new();
        let mut first_rank = None;
        for production in productions {
            let operands = match production.form {
                Form::Alternative(nth) if is_symbol => {
                    Operands::of(grammar, symbol, &grammar[symbol].alternatives[nth])
                }
                _ => None,
            };
            let Some(operands) = operands else {
                split.push(production.clone());
                continue;
            };
            for (outcome, body) in
                self.bodies(&production.body, operands.left.into(), operands.place())
            {
                let mut part = Production { body, ..production.clone() };
                if let Outcome::Level(level) = outcome {
                    // One in front has no left operand, so it is the root only if no other can be.
                    part.rank = *first_rank.get_or_insert(part.rank) + usize::from(!operands.left);
                    part.operator = Some((level, operands));
                }
                split.push(part);
            }
        }
        split
    }
}

/// Whether `later` would rather take the right operand of `earlier`. `None` unless both are
/// operators of one symbol that can share an operand.
pub fn binds_first(
    nodes: &Nodes<'_>,
    productions: &Productions,
    later: usize,
    earlier: usize,
) -> Option<bool> {
    let (later_level, _) = productions.all[later].operator.filter(|it| it.1.left)?;
    let (earlier_level, _) = productions.all[earlier].operator.filter(|it| it.1.right)?;
    let is_one_symbol = productions.rule_of(later) == productions.rule_of(earlier);
    is_one_symbol.then(|| nodes.grammar.precedence.binds_first(later_level, earlier_level))
}

pub fn nearest(
    nodes: &Nodes<'_>,
    productions: &Productions,
    terminal: TerminalId,
) -> Option<usize> {
    let Terminal::Item(Item::Text(text)) = &productions.terminals[terminal.0] else { return None };
    nearest_of(&nodes.grammar.precedence, text)
}

/// A symbol of a production, and another production that should not be at its right edge.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Clash {
    pub production: usize,
    pub index: usize,
    pub forbidden: usize,
}

pub fn clashes(nodes: &Nodes<'_>, productions: &Productions) -> BTreeSet<Clash> {
    let all = &productions.all;
    let operators = Vec::from_iter((0..all.len()).filter(|&it| all[it].operator.is_some()));
    let mut clashes = BTreeSet::new();
    for &production in &operators {
        let is_looser =
            |&&other: &&usize| binds_first(nodes, productions, production, other) == Some(true);
        let looser = operators.iter().filter(is_looser);
        clashes.extend(looser.map(|&forbidden| Clash { production, index: 0, forbidden }));
    }
    if nodes.grammar.precedence.declared.iter().any(|declared| declared.level.is_none()) {
        add_nearest(nodes, productions, &mut clashes);
    }
    clashes
}

/// The symbol before a keyword should not end in a production that could have gone on with it.
fn add_nearest(nodes: &Nodes<'_>, productions: &Productions, clashes: &mut BTreeSet<Clash>) {
    let of_terminal =
        &|terminal| Bits::only(nearest(nodes, productions, terminal).map_or(0, |nth| nth + 1));
    let first = First::new(productions, Measure { of_terminal, of_gap: None });
    let mut by_body = FxHashMap::<&[Symbol], Vec<usize>>::default();
    for (index, production) in productions.all.iter().enumerate() {
        by_body.entry(&production.body).or_default().push(index);
    }
    let mut takers = Vec::new();
    let mut shorter = Vec::new();
    for (production, Production { head, body, .. }) in productions.all.iter().enumerate() {
        for dot in 0..body.len() {
            let keywords = first.of(&body[dot..]);
            let is_rival = |&&other: &&usize| dot > 1 || productions.all[other].head == *head;
            for &other in by_body.get(&body[..dot]).into_iter().flatten().filter(is_rival) {
                shorter.extend(keywords.iter().map(|keyword| (keyword, other)));
            }
            let is_after_call = dot > 0 && matches!(body[dot - 1], Symbol::Nonterminal(_));
            if is_after_call && !keywords.contains(0) && !first.can_vanish(&body[dot..]) {
                takers.extend(keywords.iter().map(|keyword| (keyword, production, dot - 1)));
            }
        }
    }
    for (keyword, production, index) in takers {
        let same = shorter.iter().filter(|other| other.0 == keyword);
        clashes.extend(same.map(|&(_, forbidden)| Clash { production, index, forbidden }));
    }
}
