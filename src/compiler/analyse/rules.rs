//! The grammar as productions over characters, with one derivation for each of the user's.

use crate::compiler::ir::facts::Facts;
use crate::compiler::ir::{
    automaton_of, characters, Alternative, Gap, Grammar, Item, PerRule, RuleId, RuleKind, Spacing,
};
use crate::compiler::parsing::TokenTexts;
use crate::format::BLANKS;
use indexmap::IndexSet;
use regex_syntax::hir::ClassUnicode;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Node(pub usize);

impl Node {
    /// The start symbol, its margins and the end of the text.
    pub const TOP: Node = Node(0);
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Symbol {
    Call(Node),
    /// One of `Rules::sets`.
    Character(usize),
    Gap(Gap),
    /// The end of a token, in a search over tokens. Both parsers must read it at once.
    Cut,
    End,
}

/// A production, and how many of its symbols have been read.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LrItem {
    pub production: u32,
    pub dot: u32,
}

impl LrItem {
    pub fn next(self) -> LrItem {
        LrItem { dot: self.dot + 1, ..self }
    }
}

pub struct Production {
    pub node: Node,
    pub symbols: Vec<Symbol>,
    /// The alternative that it stands for, if one can be shown.
    pub alternative: Option<usize>,
}

pub struct Rules {
    pub productions: Vec<Production>,
    pub sets: Vec<ClassUnicode>,
    /// For each set, a member that a gap can skip.
    pub blanks: Vec<Option<char>>,
    /// What a blank in a gap adds to the length of a text. Between tokens it adds nothing, so that
    /// the search's estimates are exact.
    pub blank_len: u32,
    /// For each node: the rule that it is a view of, where its productions start, and where it is
    /// called.
    pub rules: Vec<Option<RuleId>>,
    pub starts: Vec<Vec<LrItem>>,
    pub uses: Vec<Vec<LrItem>>,
}

impl Rules {
    /// With `tokens`, each token ends in a cut and each gap needs a blank. Each of ANTLR's has
    /// just one of `texts`.
    pub fn of(
        grammar: &Grammar,
        facts: &Facts,
        tokens: Option<&PerRule<bool>>,
        texts: Option<&TokenTexts<'_>>,
    ) -> Rules {
        let mut builder = Builder {
            grammar,
            facts,
            tokens,
            texts,
            views: IndexSet::new(),
            sets: IndexSet::new(),
            productions: Vec::new(),
        };
        builder.node(grammar.start, View::Top);
        let mut done = 0;
        while let Some(&(rule, view, is_cut)) = builder.views.get_index(done) {
            builder.tokens = tokens.filter(|_| is_cut);
            builder.define(Node(done), rule, view);
            done += 1;
        }
        let is_shown = |view| matches!(view, View::Any | View::Solid | View::Void);
        let sets = Vec::from_iter(builder.sets.into_iter().map(characters::set));
        let blank_in = |set| {
            let mut blanks = BLANKS.into_iter().rev().filter(|&blank| grammar.is_blank(blank));
            blanks.find(|&blank| characters::contains(set, blank))
        };
        let mut rules = Rules {
            blanks: sets.iter().map(blank_in).collect(),
            blank_len: tokens.is_none().into(),
            sets,
            rules: builder
                .views
                .iter()
                .map(|&(rule, view, _)| is_shown(view).then_some(rule))
                .map(|rule| {
                    rule.and_then(|rule| grammar.token(rule).map_or(Some(rule), |it| it.symbol))
                })
                .collect(),
            starts: vec![Vec::new(); done],
            uses: vec![Vec::new(); done],
            productions: builder.productions,
        };
        for (production, Production { node, symbols, .. }) in (0..).zip(&rules.productions) {
            rules.starts[node.0].push(LrItem { production, dot: 0 });
            for (dot, symbol) in (0..).zip(symbols) {
                if let Symbol::Call(callee) = symbol {
                    rules.uses[callee.0].push(LrItem { production, dot });
                }
            }
        }
        rules
    }

    pub fn production(&self, place: LrItem) -> &Production {
        &self.productions[place.production as usize]
    }

    pub fn before(&self, place: LrItem) -> &[Symbol] {
        &self.production(place).symbols[..place.dot as usize]
    }

    pub fn after(&self, place: LrItem) -> &[Symbol] {
        &self.production(place).symbols[place.dot as usize..]
    }
}

/// Some of a rule's derivations. A repeat never takes an empty turn, so it needs `Solid` ones.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum View {
    Top,
    Any,
    /// Those with some text, and those with none.
    Solid,
    Void,
    /// Those of a token that can be empty, and then has no cut.
    Token,
    /// The texts that lead to this state of its automaton, but for the empty one.
    Leading(usize),
}

struct Builder<'a> {
    grammar: &'a Grammar,
    facts: &'a Facts,
    /// The rules that are tokens, unless the node that is being defined is not cut into any.
    tokens: Option<&'a PerRule<bool>>,
    texts: Option<&'a TokenTexts<'a>>,
    /// Each with whether it is cut into tokens.
    views: IndexSet<(RuleId, View, bool)>,
    sets: IndexSet<Vec<(char, char)>>,
    productions: Vec<Production>,
}

impl Builder<'_> {
    fn node(&mut self, rule: RuleId, view: View) -> Node {
        let view = if view == View::Solid && !self.facts.nullable[rule] { View::Any } else { view };
        let is_cut = self
            .tokens
            .is_some_and(|tokens| !tokens[rule] || matches!(view, View::Top | View::Token));
        Node(self.views.insert_full((rule, view, is_cut)).0)
    }

    fn call(&mut self, rule: RuleId, view: View) -> Vec<Symbol> {
        let is_token = self.tokens.is_some_and(|tokens| tokens[rule]);
        match view {
            View::Any if is_token && self.facts.nullable[rule] => {
                vec![Symbol::Call(self.node(rule, View::Token))]
            }
            View::Any | View::Solid if is_token => {
                vec![Symbol::Call(self.node(rule, view)), Symbol::Cut]
            }
            _ => vec![Symbol::Call(self.node(rule, view))],
        }
    }

    fn add(&mut self, node: Node, symbols: Vec<Symbol>, alternative: Option<usize>) {
        self.productions.push(Production { node, symbols, alternative });
    }

    fn character(&mut self, set: &ClassUnicode) -> Symbol {
        Symbol::Character(self.sets.insert_full(characters::ranges(set).collect()).0)
    }

    fn define(&mut self, node: Node, rule: RuleId, view: View) {
        let grammar = self.grammar;
        match view {
            View::Top => {
                let has_margins =
                    self.tokens.is_none() && grammar.symbols[rule.0].spacing != Spacing::None;
                let margin = Vec::from_iter(has_margins.then_some(Symbol::Gap(Gap::Tokens)));
                let start = self.call(rule, View::Any);
                self.add(node, [&margin[..], &start, &margin, &[Symbol::End]].concat(), None);
            }
            View::Token => {
                for view in [View::Solid, View::Void] {
                    let body = self.call(rule, view);
                    self.add(node, body, None);
                }
            }
            View::Leading(_) => {}
            _ if self.define_by_text(node, rule) || self.define_by_automaton(node, rule, view) => {}
            _ => {
                // `EOF` is empty here, so a choice must not take it in the middle of a text.
                let ends = |it: &Alternative| it.callees().any(|callee| grammar.is_end(callee));
                let must_end = grammar[rule].alternatives.iter().all(ends) || rule == grammar.start;
                let alternatives = grammar[rule].alternatives.iter().enumerate();
                for (index, alternative) in alternatives.filter(|it| must_end || !ends(it.1)) {
                    let bodies = match grammar[rule].kind {
                        RuleKind::Turns if index > 0 => self.turns(rule, &alternative.items, view),
                        _ => self.bodies(&alternative.items, view),
                    };
                    bodies.into_iter().for_each(|body| self.add(node, body, Some(index)));
                }
            }
        }
    }

    /// A loop recurses to the left, so that the parsers' stacks stay low.
    fn turns(&mut self, rule: RuleId, items: &[Item], view: View) -> Vec<Vec<Symbol>> {
        let rest = items
            .last()
            .and_then(Item::callee)
            .filter(|&rest| self.grammar[rest].point == self.grammar[rule].point);
        let turn = &items[..items.len() - usize::from(rest.is_some())];
        let mut bodies =
            if view == View::Void { Vec::new() } else { self.bodies(turn, View::Solid) };
        for body in &mut bodies {
            if let Some(rest) = rest {
                body.insert(
                    if rest == rule { 0 } else { body.len() },
                    Symbol::Call(self.node(rest, View::Any)),
                );
            }
        }
        bodies
    }

    fn bodies(&mut self, items: &[Item], view: View) -> Vec<Vec<Symbol>> {
        let empty = items.iter().take_while(|item| self.facts.is_nullable(item)).count();
        match view {
            View::Void if empty < items.len() => Vec::new(),
            View::Solid if empty == items.len() => {
                let firsts = (0..empty).filter(|&first| !matches!(items[first], Item::Gap(_)));
                let view_of = |first: usize, index: usize| match index.cmp(&first) {
                    std::cmp::Ordering::Less => View::Void,
                    std::cmp::Ordering::Equal => View::Solid,
                    std::cmp::Ordering::Greater => View::Any,
                };
                firsts.map(|first| self.symbols(items, |index| view_of(first, index))).collect()
            }
            View::Void => vec![self.symbols(items, |_| View::Void)],
            _ => vec![self.symbols(items, |_| View::Any)],
        }
    }

    fn symbols(&mut self, items: &[Item], view_of: impl Fn(usize) -> View) -> Vec<Symbol> {
        let cut = self.tokens.map(|_| Symbol::Cut);
        let mut symbols = Vec::new();
        for (index, item) in items.iter().enumerate() {
            match item {
                Item::Text(text) => {
                    symbols.extend(text.chars().map(|one| self.character(&text.case.matched(one))));
                    symbols.extend(cut);
                }
                Item::Gap(gap) => symbols.push(Symbol::Gap(cut.map_or(*gap, |_| Gap::Words))),
                Item::Class(class) => {
                    symbols.push(self.character(&self.grammar[*class].matched));
                    symbols.extend(cut);
                }
                Item::Call(callee) => symbols.extend(self.call(*callee, view_of(index))),
            }
        }
        symbols
    }

    fn define_by_text(&mut self, node: Node, rule: RuleId) -> bool {
        let (RuleKind::Token(token), Some(texts)) = (self.grammar[rule].kind, self.texts) else {
            return false;
        };
        if let Some(text) = texts.of_token(token) {
            let gap = self.facts.has_gaps[rule].then_some(Symbol::Gap(Gap::Words));
            let own = text.chars().map(|one| self.character(&characters::set([(one, one)])));
            let symbols = gap.into_iter().chain(own).collect();
            self.add(node, symbols, None);
        }
        true
    }

    /// What `-` or `%reserve` leaves has no nodes inside, and a DFA has one path for each text.
    fn define_by_automaton(&mut self, node: Node, rule: RuleId, view: View) -> bool {
        let is_narrowed =
            self.grammar.symbols.get(rule.0).is_some_and(|symbol| symbol.as_written.is_some());
        let is_opaque = is_narrowed || matches!(self.grammar[rule].kind, RuleKind::Exclusion(_));
        let Some(states) = is_opaque.then(|| automaton_of(self.grammar, rule)).flatten() else {
            return false;
        };
        let known = self.views.len();
        let leading =
            Vec::from_iter((0..states.len()).map(|state| self.node(rule, View::Leading(state))));
        let is_first_view = self.views.len() > known;
        let mut bodies =
            Vec::from_iter((states[0].accepts && view != View::Solid).then(|| (node, Vec::new())));
        for (from, state) in states.iter().enumerate() {
            bodies.extend(
                (state.accepts && view != View::Void)
                    .then(|| (node, vec![Symbol::Call(leading[from])])),
            );
            for (set, to) in state.edges.iter().filter(|_| is_first_view) {
                let character = self.character(set);
                bodies.push((leading[*to], vec![Symbol::Call(leading[from]), character]));
                bodies.extend((from == 0).then(|| (leading[*to], vec![character])));
            }
        }
        bodies.into_iter().for_each(|(node, body)| self.add(node, body, None));
        true
    }
}
