//! Works out the token types of an ANTLR grammar, and the patterns that make them.

use super::characters;
use super::grammar::{
    Antlr, Case, Effect, Grammar, Item, ModeChange, Pattern, RuleId, Spacing, Text, TokenId,
    TokenType,
};
use super::token_rules::TokenRules;
use crate::compiler::syntax::diagnostic::{Diagnostic, Parsed};
use crate::compiler::syntax::vocabulary::{Command, LexerRule, Vocabulary, DEFAULT_MODE, END};
use crate::compiler::syntax::{self, ItemKind, Name};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

/// So many rules deep a skipped space is looked for.
const DEEPEST_SPACE: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key<'a> {
    Symbol(RuleId),
    Literal(&'a str),
    /// What stands for a set of no characters.
    Never,
}

/// The rule that reads each token.
pub struct Tokens<'a> {
    rules: FxHashMap<Key<'a>, RuleId>,
    /// Those that the lexer can give.
    pub live: Vec<RuleId>,
}

impl Tokens<'_> {
    pub fn of_symbol(&self, symbol: RuleId) -> Option<RuleId> {
        self.rules.get(&Key::Symbol(symbol)).copied()
    }

    pub fn of_literal(&self, text: &str) -> Option<RuleId> {
        self.rules.get(&Key::Literal(text)).copied()
    }

    pub fn never(&self) -> RuleId {
        self.rules[&Key::Never]
    }
}

struct Collector<'a, 'b> {
    names: &'b IndexSet<&'a str>,
    /// The first definition of each symbol.
    definitions: FxHashMap<&'a str, &'a syntax::Rule>,
    modes: IndexSet<&'a str>,
    /// Each with the symbol in whose definition it stands.
    types: IndexMap<Key<'a>, RuleId>,
    /// The lexer rules that are just one literal.
    aliases: IndexMap<&'a str, RuleId>,
    patterns: Vec<Pattern>,
}

/// The symbols of `grammar` have been declared, and are `names`.
pub fn declare<'a>(
    file: &'a syntax::File,
    vocabulary: &'a Vocabulary,
    names: &IndexSet<&'a str>,
    grammar: &mut Grammar,
    diagnostics: &mut Vec<Diagnostic>,
) -> Tokens<'a> {
    let modes = vocabulary.modes.iter().map(String::as_str);
    let mut collector = Collector {
        names,
        definitions: file.rules.iter().rev().map(|rule| (&rule.head.text[..], rule)).collect(),
        modes: [DEFAULT_MODE].into_iter().chain(modes).collect(),
        types: IndexMap::from([(Key::Never, RuleId(0))]),
        aliases: IndexMap::new(),
        patterns: Vec::new(),
    };
    for rule in vocabulary.rules.iter().filter(|rule| rule.mode.is_some()) {
        diagnostics.extend(collector.add_rule(rule).err());
    }
    let own = vocabulary.rules.iter().map(|it| &it.name).chain(&vocabulary.declared);
    let own = IndexSet::<&str>::from_iter(own.map(|name| &name.text[..]));
    // A tree does not look inside a token.
    own.iter()
        .filter_map(|name| collector.symbol(name))
        .for_each(|it| grammar.symbols[it.0].is_leaf = true);
    let mut literals = Vec::new();
    for rule in file.rules.iter().filter(|rule| rule.spacing != Spacing::None) {
        for item in rule.items() {
            collector.add_use(item, rule, &own, grammar, &mut literals);
        }
    }
    collector.patterns.splice(..0, literals);
    collector.finish(grammar)
}

impl<'a> Collector<'a, '_> {
    fn symbol(&self, name: &str) -> Option<RuleId> {
        self.names.get_index_of(name).map(RuleId)
    }

    fn token(&mut self, key: Key<'a>, owner: RuleId) -> TokenId {
        let entry = self.types.entry(key);
        let token = TokenId(entry.index());
        entry.or_insert(owner);
        token
    }

    fn mode(&self, Name { text, span }: &Name) -> Parsed<usize> {
        let numbered = text.parse().ok().filter(|&number| number < self.modes.len());
        self.modes.get_index_of(&text[..]).or(numbered).ok_or_else(|| {
            let error = Diagnostic::error(*span, format!("no mode is named `{text}`"));
            error.suggest(text, self.modes.iter().copied(), str::to_owned)
        })
    }

    fn add_rule(&mut self, rule: &'a LexerRule) -> Parsed<()> {
        let Some(symbol) = self.symbol(&rule.name.text) else { return Ok(()) };
        let mut effect = Effect::Token(self.token(Key::Symbol(symbol), symbol));
        let mut is_off_channel = false;
        let mut changes = Vec::new();
        for command in &rule.commands {
            match command {
                Command::Skip => effect = Effect::Skip,
                Command::More => effect = Effect::More,
                Command::Type(Name { text, span }) => {
                    let named = self.symbol(text).filter(|_| text != END).ok_or_else(|| {
                        Diagnostic::error(
                            *span,
                            format!("`{text}` is no token that a rule can make"),
                        )
                        .help("name a lexer rule, or one of those in `tokens { … }`")
                    })?;
                    effect = Effect::Token(self.token(Key::Symbol(named), named));
                }
                Command::Channel { is_hidden } => is_off_channel = *is_hidden,
                Command::PushMode(mode) => changes.push(ModeChange::Push(self.mode(mode)?)),
                Command::SetMode(mode) => changes.push(ModeChange::Set(self.mode(mode)?)),
                Command::PopMode => changes.push(ModeChange::Pop),
            }
        }
        if is_off_channel && effect != Effect::More {
            effect = Effect::Skip;
        }
        if let Some(text) = self.only_text(symbol) {
            self.aliases.entry(text).or_insert(symbol);
        }
        let mode = rule.mode.as_deref().and_then(|mode| self.modes.get_index_of(mode)).unwrap_or(0);
        self.patterns.push(Pattern { item: Item::Call(symbol), mode, effect, changes });
        Ok(())
    }

    fn only_text(&self, symbol: RuleId) -> Option<&'a str> {
        match &self.definitions.get(self.names[symbol.0])?.alternatives[..] {
            [only] if only.items.len() == 1 => only.items[0].text(),
            _ => None,
        }
    }

    /// `item` stands in `user`, which reads tokens. `own` are the names of ANTLR's lexer rules.
    fn add_use(
        &mut self,
        item: &'a syntax::Item,
        user: &syntax::Rule,
        own: &IndexSet<&str>,
        grammar: &Grammar,
        literals: &mut Vec<Pattern>,
    ) {
        let known = self.types.len();
        let pattern = |item, token| Pattern {
            item,
            mode: 0,
            effect: Effect::Token(token),
            changes: Vec::new(),
        };
        if let Some(text) =
            item.text().filter(|it| !it.is_empty() && !self.aliases.contains_key(it))
        {
            let owner = self.symbol(&user.head.text).unwrap_or(RuleId(0));
            let token = self.token(Key::Literal(text), owner);
            let item = Item::Text(Text { written: text.to_owned(), case: case_of(item) });
            literals.extend((token.0 == known).then(|| pattern(item, token)));
        }
        let is_unspaced = |it: &RuleId| grammar.symbols[it.0].spacing == Spacing::None;
        let name = item.name().filter(|&name| name != END);
        if let Some(symbol) = name.and_then(|name| self.symbol(name)).filter(is_unspaced) {
            let token = self.token(Key::Symbol(symbol), symbol);
            // A wrapper's rule is a token after all of ANTLR's.
            let is_wrappers = !own.contains(self.names[symbol.0]);
            self.patterns.extend(
                (token.0 == known && is_wrappers).then(|| pattern(Item::Call(symbol), token)),
            );
        }
    }

    /// Whether `items` may start with a space.
    fn takes_space(&self, items: &[syntax::Item], depth: usize) -> bool {
        let any = |alternatives: &[syntax::Alternative]| {
            depth > 0 && alternatives.iter().any(|it| self.takes_space(&it.items, depth - 1))
        };
        items.first().is_some_and(|first| match &first.kind {
            ItemKind::Class(class) => characters::contains(&class.matched(), ' '),
            ItemKind::Group(alternatives) => any(alternatives),
            ItemKind::Repeat(inner, _) => self.takes_space(std::slice::from_ref(inner), depth),
            ItemKind::Reference(name) => {
                self.definitions.get(&name[..]).is_some_and(|rule| any(&rule.alternatives))
            }
            _ => first.text() == Some(" "),
        })
    }

    fn skips_space(&self, pattern: &Pattern) -> bool {
        let rule = pattern.item.callee().and_then(|it| self.definitions.get(self.names[it.0]));
        let mut alternatives = rule.iter().flat_map(|rule| &rule.alternatives);
        pattern.effect == Effect::Skip
            && alternatives.any(|it| self.takes_space(&it.items, DEEPEST_SPACE))
    }

    fn finish(self, grammar: &mut Grammar) -> Tokens<'a> {
        let mut has_gap = vec![false; self.modes.len()];
        let mut makers = vec![Vec::new(); self.types.len()];
        for pattern in &self.patterns {
            has_gap[pattern.mode] |= self.skips_space(pattern);
            if let Effect::Token(token) = pattern.effect {
                makers[token.0].push(pattern);
            }
        }
        let mut tokens = Vec::new();
        let mut rules = FxHashMap::default();
        let mut writers = TokenRules::new(grammar, &self.patterns);
        for ((&key, &owner), makers) in self.types.iter().zip(&makers) {
            let has_gap = makers.iter().any(|pattern| has_gap[pattern.mode]);
            let rule = writers.add(TokenId(tokens.len()), owner, makers, has_gap);
            let (symbol, text) = match key {
                Key::Symbol(symbol) => (Some(symbol), self.only_text(symbol)),
                Key::Literal(text) => (None, Some(text)),
                Key::Never => (None, None),
            };
            let text = text.filter(|_| makers.len() == 1).map(str::to_owned);
            tokens.push(TokenType { rule, symbol, text, is_dead: makers.is_empty() });
            rules.insert(key, rule);
        }
        for (&text, &symbol) in &self.aliases {
            rules.insert(Key::Literal(text), rules[&Key::Symbol(symbol)]);
        }
        let live = tokens.iter().filter(|token| !token.is_dead).map(|token| token.rule).collect();
        grammar.antlr = Some(Antlr {
            tokens,
            modes: self.modes.len(),
            end: self.symbol(END).unwrap_or(RuleId(0)),
            patterns: self.patterns,
            lazy: Default::default(),
            right_associative: Default::default(),
        });
        Tokens { rules, live }
    }
}

pub fn case_of(text: &syntax::Item) -> Case {
    match text.kind {
        ItemKind::Caseless(_) => Case::LowerOrUpper,
        _ => Case::Exact,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::ir::fixture::lowered;

    fn effects(rules: &str) -> Vec<(bool, Effect)> {
        let patterns = lowered(&format!("%notation antlr\n{rules}")).0.antlr.unwrap().patterns;
        patterns.iter().map(|it| (matches!(it.item, Item::Text(_)), it.effect)).collect()
    }

    #[test]
    fn a_literal_comes_before_the_lexer_rules_unless_it_is_one() {
        let token = |nth| Effect::Token(TokenId(nth));
        let own = effects("s : 'a' 'b' 'a' ; B : 'b' ; C : [a-z] ;");
        assert!(own == [(true, token(3)), (false, token(1)), (false, token(2))]);
    }

    #[test]
    fn a_token_on_another_channel_is_skipped() {
        let own = effects("s : A ; A : 'a' -> channel(0) ; B : 'b' -> type(A), channel(HIDDEN) ;");
        assert!(own == [(false, Effect::Token(TokenId(1))), (false, Effect::Skip)]);
    }
}
