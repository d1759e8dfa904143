//! What each state stands for in an explanation: what it expects, and what it lies inside of.

use super::completions::{completions, Completion};
use super::nodes::{symbol_of, Nodes};
use super::productions::{Extent, Productions, Symbol, Terminal, TerminalId};
use super::states::{LrItem, State};
use crate::compiler::ir::{Alternative, Described, Grammar, Item, PerRule, RuleId, RuleKind};
use crate::compiler::syntax::diagnostic::printable;
use crate::format::Neighbour;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

const LONGEST_WORD: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Expected {
    Terminal(TerminalId),
    Symbol(RuleId),
}

#[derive(Default)]
pub struct Meaning {
    /// What can come next without a reduction: with names for what is like a token, and for all.
    pub detailed: BTreeSet<Expected>,
    pub brief: BTreeSet<Expected>,
    /// The named symbol that all its items are a part of, and the one that has just been read.
    pub inside: Option<RuleId>,
    pub ended: Option<RuleId>,
    /// The one bracket or quote in what has just been read.
    pub bracket: Option<char>,
}

pub struct Expectations {
    pub states: Vec<Meaning>,
    /// For each terminal: the named symbol that it is, and the first word of its fixed text.
    pub symbols: Vec<Option<RuleId>>,
    pub words: Vec<String>,
    /// For each state, if the parser has a lexer of its own.
    pub completions: Vec<Option<Completion>>,
    /// Pairs of a word or a symbol, and what `%describe` calls it.
    pub descriptions: Vec<[String; 2]>,
}

impl Expectations {
    pub fn of(nodes: &Nodes<'_>, productions: &Productions, states: &[State]) -> Expectations {
        let reader = Reader { nodes, productions, brackets: brackets(nodes) };
        let terminals = (0..productions.terminals.len()).map(|id| Symbol::Terminal(TerminalId(id)));
        let word =
            |terminal: &Terminal| reader.fixed_text(terminal).map_or(String::new(), first_word);
        let is_lexed = nodes.facts.is_lexed(nodes.grammar, productions.nonterminals[0].rule);
        Expectations {
            completions: if is_lexed { completions(productions, states) } else { Vec::new() },
            descriptions: descriptions(nodes.grammar),
            states: states.iter().map(|state| reader.meaning(state)).collect(),
            symbols: terminals.map(|terminal| reader.named(terminal)).collect(),
            words: productions.terminals.iter().map(word).collect(),
        }
    }
}

struct Reader<'a> {
    nodes: &'a Nodes<'a>,
    productions: &'a Productions,
    brackets: PerRule<Option<char>>,
}

impl Reader<'_> {
    fn meaning(&self, state: &State) -> Meaning {
        let productions = self.productions;
        let LrItem { production, dot } = state.kernel[0];
        let last = productions.all[production].body[..dot].last().copied();
        let owner = |item: &LrItem| {
            let head = productions.nonterminals[productions.all[item.production].head.0];
            self.nodes.named_owner(head.rule).filter(|_| head.extent != Extent::Wrapper)
        };
        let inside = owner(&state.kernel[0])
            .filter(|&first| state.kernel.iter().all(|it| owner(it) == Some(first)));
        let roles = &self.nodes.roles;
        let is_symbol = |rule: RuleId| {
            self.nodes.grammar[rule].kind == RuleKind::Symbol && !self.nodes.grammar.is_end(rule)
        };
        Meaning {
            detailed: self.expected(state, &|rule, user| {
                let descriptions = &self.nodes.grammar.descriptions;
                roles[rule].is_named_in(roles[user])
                    || is_symbol(rule) && self.nodes.is_set(rule)
                    || descriptions.iter().any(|it| it.0 == Described::Symbol(rule))
            }),
            brief: self.expected(state, &|rule, _| is_symbol(rule)),
            inside,
            ended: last.and_then(|last| self.named(last)),
            bracket: last.and_then(|last| self.bracket(last)),
        }
    }

    fn fixed_text<'t>(&'t self, terminal: &'t Terminal) -> Option<&'t str> {
        match terminal {
            Terminal::Item(Item::Text(text)) => Some(text),
            Terminal::Rule { rule, .. } => self.nodes.grammar.token(*rule)?.text.as_deref(),
            _ => None,
        }
    }

    /// The rule that `symbol` has the texts of.
    fn rule(&self, symbol: Symbol) -> Option<RuleId> {
        match symbol {
            Symbol::Terminal(id) => match self.productions.terminals[id.0] {
                ref fixed if self.fixed_text(fixed).is_some() => None,
                Terminal::Rule { rule, .. } | Terminal::Set { rule, .. } => {
                    symbol_of(self.nodes.grammar, rule).or(Some(rule))
                }
                _ => None,
            },
            Symbol::Nonterminal(id) => Some(self.productions.nonterminals[id.0])
                .filter(|it| it.extent == Extent::Whole)
                .map(|it| it.rule),
            Symbol::Gap(_) | Symbol::Enter(_) => None,
        }
    }

    fn named(&self, symbol: Symbol) -> Option<RuleId> {
        self.rule(symbol).filter(|&rule| self.nodes.roles[rule].is_named)
    }

    fn bracket(&self, symbol: Symbol) -> Option<char> {
        match symbol {
            Symbol::Terminal(id) if self.rule(symbol).is_none() => {
                let text = self.fixed_text(&self.productions.terminals[id.0])?;
                only(text.chars().filter(|&it| is_bracket(it)))
            }
            _ => self.brackets[self.rule(symbol)?],
        }
    }

    /// The closure of `state`, as far as the rules that `is_named` where another uses them.
    fn expected(
        &self,
        state: &State,
        is_named: &dyn Fn(RuleId, RuleId) -> bool,
    ) -> BTreeSet<Expected> {
        let productions = self.productions;
        let mut expected = BTreeSet::new();
        let mut opened = FxHashSet::default();
        let mut due = state.kernel.clone();
        while let Some(item) = due.pop() {
            let Some(&symbol) = item.rest(productions).first() else { continue };
            let head = productions.all[item.production].head;
            let user = productions.rule_of(item.production);
            // To name the whole text's own symbol would say nothing, nor would a token's own name.
            let is_news =
                |&rule: &RuleId| head.0 >= productions.roots && (item.dot > 0 || rule != user);
            match (self.rule(symbol).filter(|rule| is_news(rule) && is_named(*rule, user)), symbol)
            {
                (Some(rule), _) => {
                    expected.insert(Expected::Symbol(rule));
                }
                (None, Symbol::Terminal(terminal)) => {
                    expected.insert(Expected::Terminal(terminal));
                }
                (None, Symbol::Nonterminal(callee)) if opened.insert(callee) => due
                    .extend(productions.of(callee).map(|production| LrItem { production, dot: 0 })),
                _ => {}
            }
        }
        expected
    }
}

/// A symbol also stands for the keywords that are its alternatives.
fn descriptions(grammar: &Grammar) -> Vec<[String; 2]> {
    let mut pairs = Vec::new();
    let keyword = |alternative: &Alternative| match &alternative.items[..] {
        [Item::Text(text)] => Some(first_word(text)),
        [Item::Call(token)] => grammar.token(*token)?.text.as_deref().map(first_word),
        _ => None,
    };
    for (described, phrase) in &grammar.descriptions {
        let words = match described {
            Described::Keyword(text) => vec![first_word(text)],
            &Described::Symbol(symbol) => {
                let keywords = grammar[symbol].alternatives.iter().map(keyword);
                let mut words = keywords.collect::<Option<Vec<_>>>().unwrap_or_default();
                words.push(format!("<{}>", grammar.name(symbol)));
                words
            }
        };
        pairs.extend(words.into_iter().map(|word| [word, printable(phrase).replace('\n', " ")]));
    }
    pairs
}

/// For each rule that is one sequence with just one bracket or quote in it: that.
fn brackets(nodes: &Nodes<'_>) -> PerRule<Option<char>> {
    let mut brackets = PerRule::filled(nodes.grammar, None);
    for rule in nodes.facts.callees_first() {
        let [alternative] = &nodes.grammar[rule].alternatives[..] else { continue };
        let of_item = |item: &Item| match item {
            Item::Text(text) => Vec::from_iter(text.chars().filter(|&it| is_bracket(it))),
            _ => Vec::from_iter(item.callee().and_then(|callee| brackets[callee])),
        };
        brackets[rule] = only(alternative.items.iter().flat_map(of_item));
    }
    brackets
}

fn is_bracket(character: char) -> bool {
    "()[]{}\"".contains(character)
}

fn only(mut characters: impl Iterator<Item = char>) -> Option<char> {
    characters.next().filter(|_| characters.next().is_none())
}

/// The letters or the signs that `text` starts with, or else its first character.
fn first_word(text: &str) -> String {
    let sort = |it: char| match it {
        _ if !it.is_ascii() || Neighbour::of(it as u8) == Neighbour::Word => Some(true),
        _ => it.is_ascii_punctuation().then_some(false),
    };
    let first = text.chars().next().and_then(sort);
    let alike = text.chars().take_while(|&it| first.is_some() && sort(it) == first).count();
    text.chars().take(alike.clamp(1, LONGEST_WORD)).collect()
}
