//! The grammar as a parser has it: productions over tokens and gaps, for some start symbols.

use super::nodes::{Kind, View};
use crate::compiler::ir::operators::Operands;
use crate::compiler::ir::precedence::Level;
use crate::compiler::ir::{Item, RuleId};
use crate::compiler::network::automaton::Label;
use crate::format::Trim;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;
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
    /// A long choice of ANTLR's tokens, such as the keywords that may be names. As one terminal it
    /// takes one cell in each row.
    Set {
        rule: RuleId,
        view: View,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Gap {
    /// At an end of the text.
    Margin,
    /// Under `%longest-match`, where the lexer keeps words apart.
    Untested,
    Words,
    Tokens,
}

impl Gap {
    pub const ALL: [Gap; 4] = [Gap::Margin, Gap::Untested, Gap::Words, Gap::Tokens];

    pub fn test(self) -> Label {
        match self {
            Gap::Margin | Gap::Untested => Label::Skip,
            Gap::Words => Label::WordEdge,
            Gap::Tokens => Label::TokenEdge,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Symbol {
    Terminal(TerminalId),
    Gap(Gap),
    /// Takes nothing. It keeps the productions of a callee out of its caller's states.
    Enter(NonterminalId),
    Nonterminal(NonterminalId),
}

/// What a production has for one item of its alternative.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Slot {
    Required,
    /// The item is optional. Another production lacks it, or has it.
    Present,
    Absent,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Alternative(usize),
    /// An endless repeat is left-recursive, so that it needs no stack.
    FirstTurn,
    LaterTurn,
}

#[derive(Clone)]
pub struct Production {
    pub head: NonterminalId,
    pub body: Vec<Symbol>,
    pub slots: Vec<Slot>,
    pub form: Form,
    /// Of two productions for one text, that with the lower rank wins.
    pub rank: usize,
    /// If precedence applies to it.
    pub operator: Option<(Level, Operands)>,
    pub kind: Option<Kind>,
    /// The ends where its node leaves out what gaps took, unless that is both.
    pub trim: Option<Trim>,
    /// Whether it is ANTLR's `EOF`: empty, and only at the end of the text.
    pub is_end: bool,
}

impl Production {
    pub fn of(head: NonterminalId, body: Vec<Symbol>, alternative: usize) -> Production {
        Production {
            head,
            slots: vec![Slot::Required; body.len()],
            body,
            form: Form::Alternative(alternative),
            rank: 2 * alternative,
            operator: None,
            kind: None,
            trim: None,
            is_end: false,
        }
    }

    /// Those of the symbols in its body.
    pub fn filled_slots(&self) -> impl Iterator<Item = Slot> + '_ {
        self.slots.iter().copied().filter(|&slot| slot != Slot::Absent)
    }
}

/// What a nonterminal is to the rule that it comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// All its texts, or all that are not empty.
    Whole,
    Part,
    /// It only leads to the rule.
    Wrapper,
}

#[derive(Clone, Copy)]
pub struct Nonterminal {
    pub rule: RuleId,
    pub extent: Extent,
}

/// Productions that can still be added to.
pub struct Draft {
    pub terminals: Vec<Terminal>,
    /// The first are the whole texts.
    pub nonterminals: Vec<(Nonterminal, Vec<Production>)>,
    pub roots: usize,
}

pub struct Productions {
    pub terminals: Vec<Terminal>,
    pub nonterminals: Vec<Nonterminal>,
    /// By head, and then from the one that wins a tie.
    pub all: Vec<Production>,
    /// Where each nonterminal's are in `all`.
    ranges: Vec<Range<usize>>,
    pub roots: usize,
    /// Whether each call is a move of its own.
    pub enters_calls: bool,
    /// The fixed texts whose tokens leave a record that writes them.
    pub echoes: BTreeMap<TerminalId, String>,
}

impl From<Draft> for Productions {
    fn from(Draft { terminals, nonterminals: drafted, roots }: Draft) -> Productions {
        let mut nonterminals = Vec::new();
        let mut all = Vec::new();
        let mut ranges = Vec::new();
        for (nonterminal, productions) in drafted {
            let first = all.len();
            // Of two with one body, the second never wins.
            let mut bodies = FxHashSet::default();
            all.extend(productions.into_iter().filter(|it| bodies.insert(it.body.clone())));
            nonterminals.push(nonterminal);
            ranges.push(first..all.len());
        }
        Productions {
            terminals,
            nonterminals,
            all,
            ranges,
            roots,
            enters_calls: false,
            echoes: BTreeMap::new(),
        }
    }
}

impl Productions {
    pub fn of(&self, head: NonterminalId) -> Range<usize> {
        self.ranges[head.0].clone()
    }

    pub fn rule_of(&self, production: usize) -> RuleId {
        self.nonterminals[self.all[production].head.0].rule
    }

    pub fn has_gap(&self, gap: Gap) -> bool {
        self.all.iter().any(|production| production.body.contains(&Symbol::Gap(gap)))
    }

    pub fn has_gaps(&self) -> bool {
        Gap::ALL.into_iter().any(|gap| self.has_gap(gap))
    }

    pub fn drop_gaps(&mut self) {
        for Production { body, slots, .. } in &mut self.all {
            let mut symbols = body.iter();
            slots.retain(|&slot| {
                slot == Slot::Absent || !matches!(symbols.next(), Some(Symbol::Gap(_)))
            });
            body.retain(|symbol| !matches!(symbol, Symbol::Gap(_)));
        }
    }

    /// Puts each call of a nonterminal behind an `Enter`, but for that of a repeat's earlier turns.
    pub fn enter_calls(&mut self) {
        let count = self.nonterminals.len();
        for production in &mut self.all {
            let own = usize::from(production.form == Form::LaterTurn);
            for symbol in &mut production.body[own..] {
                if let Symbol::Nonterminal(callee) = symbol {
                    callee.0 += count;
                }
            }
        }
        for callee in (0..count).map(NonterminalId) {
            let body = vec![Symbol::Enter(callee), Symbol::Nonterminal(callee)];
            self.ranges.push(self.all.len()..self.all.len() + 1);
            self.all.push(Production::of(NonterminalId(count + callee.0), body, 0));
            self.nonterminals
                .push(Nonterminal { extent: Extent::Wrapper, ..self.nonterminals[callee.0] });
        }
        self.enters_calls = true;
    }
}
