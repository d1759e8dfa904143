//! The rules that write ANTLR's tokens. A parser never looks inside one.

use super::grammar::{
    Alternative, Case, Effect, Gap, Grammar, Item, ModeChange, Pattern, Repeat, Rule, RuleId,
    RuleKind, Text, TokenId,
};
use rustc_hash::FxHashMap;

pub struct TokenRules<'a> {
    grammar: &'a mut Grammar,
    patterns: &'a [Pattern],
    /// The symbol to which new rules belong.
    owner: RuleId,
    /// By mode.
    leads: FxHashMap<usize, Option<Item>>,
}

fn is_token(pattern: &Pattern) -> bool {
    matches!(pattern.effect, Effect::Token(_))
}

impl<'a> TokenRules<'a> {
    pub fn new(grammar: &'a mut Grammar, patterns: &'a [Pattern]) -> Self {
        TokenRules { grammar, patterns, owner: RuleId(0), leads: FxHashMap::default() }
    }

    /// The rule for the texts of `makers`.
    pub fn add(
        &mut self,
        token: TokenId,
        owner: RuleId,
        makers: &[&Pattern],
        has_gap: bool,
    ) -> RuleId {
        self.owner = owner;
        let body = |maker: &&Pattern| {
            Vec::from_iter(self.lead(maker.mode).into_iter().chain([maker.item.clone()]))
        };
        let bodies = makers.iter().map(body).collect();
        let never = || Item::Text(Text { written: char::MAX.into(), case: Case::Exact });
        let texts = self.choice(bodies).unwrap_or_else(never);
        let gap = has_gap.then_some(Item::Gap(Gap::Tokens));
        self.rule(RuleKind::Token(token), vec![gap.into_iter().chain([texts]).collect()])
    }

    /// What may have to come before a token of `mode`: a pattern that enters the mode and makes no
    /// token, and then any number with `more`.
    fn lead(&mut self, mode: usize) -> Option<Item> {
        if let Some(known) = self.leads.get(&mode) {
            return known.clone();
        }
        let patterns = self.patterns.iter();
        let (tokens, others): (Vec<_>, Vec<_>) =
            patterns.clone().filter(|it| self.enters(it, mode)).partition(|it| is_token(it));
        let mut entries = Vec::from_iter(others.iter().map(|it| vec![it.item.clone()]));
        if !entries.is_empty() && (mode == 0 || !tokens.is_empty()) {
            entries.insert(0, Vec::new());
        }
        let stays = |it: &&Pattern| it.mode == mode && it.changes.is_empty();
        let more = patterns.filter(stays).filter(|it| it.effect == Effect::More);
        let more = self.choice(more.map(|it| vec![it.item.clone()]).collect());
        let parts = [self.choice(entries), more.map(|turn| self.repeat(turn))];
        let parts = Vec::from_iter(parts.into_iter().flatten());
        let lead = self.choice(Vec::from_iter((!parts.is_empty()).then_some(parts)));
        self.leads.insert(mode, lead.clone());
        lead
    }

    /// A pop counts only if a token leaves `mode` for that of `pattern`.
    fn enters(&self, pattern: &Pattern, mode: usize) -> bool {
        let leads_to = |pattern: &Pattern, mode: usize| matches!(pattern.changes[..], [.., ModeChange::Push(it) | ModeChange::Set(it)] if it == mode);
        let mut tokens = self.patterns.iter().filter(|it| it.mode == mode && is_token(it));
        match pattern.changes[..] {
            [.., ModeChange::Pop] => tokens.any(|token| leads_to(token, pattern.mode)),
            _ => leads_to(pattern, mode),
        }
    }

    fn choice(&mut self, bodies: Vec<Vec<Item>>) -> Option<Item> {
        match &bodies[..] {
            [] => None,
            [only] if only.len() == 1 => Some(only[0].clone()),
            _ => Some(Item::Call(self.rule(RuleKind::Group, bodies))),
        }
    }

    fn repeat(&mut self, turn: Item) -> Item {
        let own = Item::Call(RuleId(self.grammar.rules.len()));
        let first = self.rule(RuleKind::Turns, vec![Vec::new(), vec![turn, own.clone()]]);
        self.grammar.repeats.push(Repeat { first, last: None });
        own
    }

    fn rule(&mut self, kind: RuleKind, bodies: Vec<Vec<Item>>) -> RuleId {
        let owner = self.owner;
        let span = self.grammar.symbols[owner.0].head;
        let sequence = |items| Alternative::of(items, false, span);
        let point = self.grammar.add_choice_point();
        let alternatives = bodies.into_iter().map(sequence).collect();
        self.grammar.rules.push(Rule { kind, owner, point, capitalized: false, alternatives });
        RuleId(self.grammar.rules.len() - 1)
    }
}
