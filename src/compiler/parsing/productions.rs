//! The grammar as a parser has it: productions over tokens and gaps, for some start symbols.

use super::nodes::{as_typed, only_gap, Kind, Nodes, OutputPart, Role, Tokens, View};
use crate::compiler::ir::{Alternative, Gap, Item, RuleId, RuleKind, Spacing};
use crate::format::Trim;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TerminalId(pub usize);

impl TerminalId {
    pub const END: TerminalId = TerminalId(0);
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NonterminalId(pub usize);

/// A token. None is empty, but for the end of the text.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Terminal {
    End,
    /// Fixed text or a class.
    Item(Item),
    Rule {
        rule: RuleId,
        is_shown: bool,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Nonterminal {
    /// A whole text, with its margins.
    Whole(RuleId),
    Rule(RuleId, View),
    /// The turns of an endless repeat, side by side under one node.
    Turns(RuleId, View),
    /// One turn of this repeat, whose item can be empty.
    Turn(RuleId, View),
    /// A rule with what gaps took at its ends, to be copied.
    WithGaps(RuleId, View),
    Entered(NonterminalId),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Symbol {
    Terminal(TerminalId),
    Gap(Gap),
    /// Takes nothing. It keeps the productions of a callee out of its caller's states.
    Enter(NonterminalId),
    Nonterminal(NonterminalId),
}

/// How productions use each other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Calls {
    Direct,
    Entered,
}

pub struct Production {
    pub head: NonterminalId,
    pub body: Vec<Symbol>,
    pub kind: Option<Kind>,
    /// The ends where its node leaves out what gaps took, unless that is both.
    pub trim: Option<Trim>,
    /// For people to read.
    pub rule: RuleId,
}

pub struct Productions {
    pub terminals: IndexSet<Terminal, FxBuildHasher>,
    nonterminals: IndexSet<Nonterminal, FxBuildHasher>,
    /// By head, and then from the one that wins a tie.
    pub all: Vec<Production>,
    /// Where each nonterminal's are in `all`. The first nonterminals are the whole texts.
    ranges: Vec<Range<usize>>,
    pub roots: usize,
    pub calls: Calls,
}

impl Productions {
    pub fn build(nodes: &Nodes<'_>, roots: &[RuleId], tokens: Tokens, calls: Calls) -> Productions {
        let made = Productions {
            terminals: IndexSet::from_iter([Terminal::End]),
            nonterminals: roots.iter().map(|&symbol| Nonterminal::Whole(symbol)).collect(),
            all: Vec::new(),
            ranges: Vec::new(),
            roots: roots.len(),
            calls,
        };
        let mut builder = Builder { nodes, tokens, made };
        while let Some(&head) = builder.made.nonterminals.get_index(builder.made.ranges.len()) {
            let first = builder.made.all.len();
            builder.define(head);
            builder.made.ranges.push(first..builder.made.all.len());
        }
        builder.made
    }

    pub fn nonterminals(&self) -> usize {
        self.ranges.len()
    }

    pub fn has_gaps(&self) -> bool {
        self.all
            .iter()
            .flat_map(|production| &production.body)
            .any(|symbol| matches!(symbol, Symbol::Gap(_)))
    }

    pub fn of(&self, head: NonterminalId) -> Range<usize> {
        self.ranges[head.0].clone()
    }

    /// If `head` is a token that can be empty, its terminal.
    pub fn token_of(&self, head: NonterminalId) -> Option<TerminalId> {
        let Nonterminal::Rule(rule, view) = self.nonterminals[head.0] else { return None };
        let terminal =
            self.terminals.get_index_of(&Terminal::Rule { rule, is_shown: view.is_shown });
        terminal
            .map(TerminalId)
            .filter(|&id| self.all[self.of(head).start].body == [Symbol::Terminal(id)])
    }

    /// Whether `symbol` is here as it would be as a start, which then costs little more.
    pub fn has_root(&self, nodes: &Nodes<'_>, symbol: RuleId) -> bool {
        let view = nodes.root_view(symbol);
        self.nonterminals.contains(&Nonterminal::Rule(symbol, view))
            || !view.is_open
                && self.terminals.contains(&Terminal::Rule { rule: symbol, is_shown: true })
    }
}

struct Builder<'a> {
    nodes: &'a Nodes<'a>,
    tokens: Tokens,
    made: Productions,
}

impl Builder<'_> {
    fn define(&mut self, head: Nonterminal) {
        let nodes = self.nodes;
        let grammar = self.nodes.grammar;
        match head {
            Nonterminal::Whole(symbol) => {
                let has_margins = grammar.symbols[symbol.0].spacing != Spacing::None;
                let margin = has_margins.then_some(Symbol::Gap(Gap::Tokens));
                let inside = self.call(symbol, nodes.root_view(symbol));
                self.add(
                    symbol,
                    [margin, Some(inside), margin].into_iter().flatten().collect(),
                    None,
                );
            }
            Nonterminal::Rule(rule, view) if nodes.is_token(rule, view, self.tokens) => {
                let token = self.terminal(Terminal::Rule { rule, is_shown: view.is_shown });
                self.add(rule, vec![token], None);
                let is_nullable = |alternative: &Alternative| {
                    alternative.items.iter().all(|item| nodes.facts.is_nullable(item))
                };
                let empty = nodes.written(rule).iter().position(is_nullable).unwrap_or(0);
                self.add(rule, Vec::new(), nodes.token_kind(rule, view.is_shown, empty));
            }
            Nonterminal::Rule(rule, view) if self.is_flattened(rule) => {
                let output = vec![(
                    OutputPart::Children(self.has_gap(rule) && self.empty_turn(rule).is_none()),
                    false,
                )];
                let turns = self.nonterminal(Nonterminal::Turns(rule, view));
                self.add(rule, vec![turns], Some(Kind { role: Role::Lifted, output }));
            }
            Nonterminal::Rule(rule, view) => {
                for (index, alternative) in grammar[rule].alternatives.iter().enumerate() {
                    let mut output = nodes.output(rule, alternative);
                    // Such a turn writes its own gap, or none.
                    output.retain(|part| *part != only_gap() || self.empty_turn(rule).is_none());
                    let written = if nodes.narrowed(rule).is_some() { 0 } else { index };
                    let body = self.body(rule, view, alternative);
                    self.add(rule, body, nodes.kind(rule, view.is_shown, written, output));
                }
            }
            Nonterminal::Turns(rule, view) => {
                for alternative in &grammar[rule].alternatives {
                    let body = self.body(rule, view, alternative);
                    self.add(rule, body, None);
                }
            }
            Nonterminal::Turn(rule, view) => {
                let turn = &grammar[rule].alternatives[1];
                let item = self
                    .empty_turn(rule)
                    .map(|callee| self.item(rule, view, turn, &Item::Call(callee)));
                let output = self
                    .has_gap(rule)
                    .then(only_gap)
                    .into_iter()
                    .chain([(OutputPart::Child(0), false)])
                    .collect();
                self.add(rule, Vec::from_iter(item), Some(Kind { role: Role::Turn, output }));
            }
            Nonterminal::WithGaps(rule, view) => {
                let inside = self.call(rule, view);
                let kind = Kind { role: Role::Lifted, output: as_typed() };
                self.add(rule, vec![inside], Some(kind)).trim = Some(nodes.facts.trim(rule));
            }
            Nonterminal::Entered(callee) => {
                self.add(
                    grammar.start,
                    vec![Symbol::Enter(callee), Symbol::Nonterminal(callee)],
                    None,
                );
            }
        }
    }

    fn add(&mut self, rule: RuleId, body: Vec<Symbol>, kind: Option<Kind>) -> &mut Production {
        let head = NonterminalId(self.made.ranges.len());
        let index = self.made.all.len();
        self.made.all.push(Production { head, body, kind, trim: None, rule });
        &mut self.made.all[index]
    }

    /// Whether `rule` is an endless repeat that translates.
    fn is_flattened(&self, rule: RuleId) -> bool {
        let turns = &self.nodes.grammar[rule];
        turns.kind == RuleKind::Turns
            && self.nodes.facts.translates[rule]
            && turns.callees().any(|callee| callee == rule)
    }

    fn has_gap(&self, rule: RuleId) -> bool {
        self.nodes.grammar[rule].items().any(|item| matches!(item, Item::Gap(_)))
    }

    /// If `rule` is the turns of a repeat whose item can be empty: that item.
    fn empty_turn(&self, rule: RuleId) -> Option<RuleId> {
        let turns = Some(&self.nodes.grammar[rule]).filter(|rule| rule.kind == RuleKind::Turns)?;
        let item = turns.items().find(|item| !matches!(item, Item::Gap(_)))?;
        item.callee().filter(|&callee| self.nodes.facts.nullable[callee])
    }

    fn body(&mut self, rule: RuleId, view: View, alternative: &Alternative) -> Vec<Symbol> {
        let empty_turn = self.empty_turn(rule);
        let is_flattened = self.is_flattened(rule);
        let symbol = |item: &Item| match item.callee() {
            Some(callee) if empty_turn == Some(callee) => {
                self.nonterminal(Nonterminal::Turn(rule, view))
            }
            Some(callee) if is_flattened && callee == rule => {
                self.nonterminal(Nonterminal::Turns(rule, view))
            }
            _ => self.item(rule, view, alternative, item),
        };
        alternative.items.iter().map(symbol).collect()
    }

    fn item(
        &mut self,
        rule: RuleId,
        around: View,
        alternative: &Alternative,
        item: &Item,
    ) -> Symbol {
        let nodes = self.nodes;
        let translates = &self.nodes.facts.translates;
        match *item {
            Item::Gap(gap) => Symbol::Gap(gap),
            Item::Text(_) | Item::Class(_) => self.terminal(Terminal::Item(item.clone())),
            Item::Call(callee) => {
                let view = nodes.view(around, alternative, callee);
                if translates[rule] && !translates[callee] && nodes.is_copied_with_gaps(callee) {
                    self.nonterminal(Nonterminal::WithGaps(callee, view))
                } else {
                    self.call(callee, view)
                }
            }
        }
    }

    fn call(&mut self, rule: RuleId, view: View) -> Symbol {
        if self.nodes.is_token(rule, view, self.tokens) && !self.nodes.facts.nullable[rule] {
            self.terminal(Terminal::Rule { rule, is_shown: view.is_shown })
        } else {
            self.nonterminal(Nonterminal::Rule(rule, view))
        }
    }

    fn terminal(&mut self, terminal: Terminal) -> Symbol {
        Symbol::Terminal(TerminalId(self.made.terminals.insert_full(terminal).0))
    }

    fn nonterminal(&mut self, nonterminal: Nonterminal) -> Symbol {
        let mut id = |nonterminal| NonterminalId(self.made.nonterminals.insert_full(nonterminal).0);
        let direct = id(nonterminal);
        Symbol::Nonterminal(match self.made.calls {
            Calls::Direct => direct,
            Calls::Entered => id(Nonterminal::Entered(direct)),
        })
    }
}
