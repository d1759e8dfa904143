//! The grammar as plain BNF with typed ids. Groups and repeats are rules of their
//! own here, and blanks are explicit gaps.

use super::characters;
pub use super::ids::*;
use super::integers::Integers;
use super::precedence::Precedence;
use super::values::{Operation, Values};
use crate::compiler::graph::Graph;
use crate::compiler::syntax::source::Span;
use crate::compiler::syntax::{lower_and_upper, End};
pub use crate::compiler::syntax::{FirstLine, Framing, Spacing};
pub use crate::format::Policy;
use crate::format::{Blanks, BLANKS};
use indexmap::IndexSet;
use regex_syntax::hir::ClassUnicode;
use rustc_hash::FxHashSet;

pub struct Grammar {
    pub symbols: Vec<Symbol>,
    pub rules: Vec<Rule>,
    pub classes: Vec<Class>,
    pub exclusions: Vec<Exclusion>,
    pub ranges: Vec<Integers>,
    pub repeats: Vec<Repeat>,
    pub choice_points: usize,
    pub start: RuleId,
    pub stop: Option<RuleId>,
    /// Rules without gaps, whose texts a gap takes as it takes a blank: the `%skip` symbols, and a
    /// group for what `%blanks` adds. They are regular, unless tokens are the longest matches.
    pub skips: Vec<RuleId>,
    pub blanks: Blanks,
    pub longest_match: bool,
    /// The keywords of `%split`.
    pub split: Vec<String>,
    pub precedence: Precedence,
    /// If it has rules in ANTLR's notation. Its rules with gaps then read whole tokens, and of two
    /// derivations the one with the earlier first choice wins.
    pub antlr: Option<Antlr>,
    pub names: IndexSet<String>,
    pub values: Values,
    pub is_typed: bool,
    /// What messages say of symbols and keywords, and the keywords of `%reserve`.
    pub descriptions: Vec<(Described, String)>,
    pub reserved: Vec<Text>,
    pub framing: Framing,
    pub policy: Policy,
    /// `%ignore-case` for the whole file. Each text and class already says what it matches.
    pub ignore_case: bool,
}

#[derive(PartialEq)]
pub enum Described {
    Symbol(RuleId),
    Keyword(String),
}

/// What ANTLR's notation means beyond plain rules.
pub struct Antlr {
    pub tokens: Vec<TokenType>,
    /// From the one that wins a tie.
    pub patterns: Vec<Pattern>,
    pub modes: usize,
    /// `EOF`, which is empty and stands only at the end of the text.
    pub end: RuleId,
    /// The turns that would rather stop.
    pub lazy: FxHashSet<RuleId>,
    pub right_associative: FxHashSet<(RuleId, usize)>,
}

pub struct TokenType {
    /// The rule by which others read and write it.
    pub rule: RuleId,
    /// A literal that no lexer rule is has none.
    pub symbol: Option<RuleId>,
    /// Its only text, if that is a literal.
    pub text: Option<String>,
    /// Whether no pattern gives it to the parser.
    pub is_dead: bool,
}

/// A lexer rule, or a literal of a parser rule.
pub struct Pattern {
    pub item: Item,
    pub mode: usize,
    pub effect: Effect,
    pub changes: Vec<ModeChange>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Token(TokenId),
    Skip,
    /// Its text is the start of the next token.
    More,
}

#[derive(Clone, Copy)]
pub enum ModeChange {
    Push(usize),
    Set(usize),
    Pop,
}

pub struct Symbol {
    pub name: String,
    pub head: Span,
    /// Each rule of the file that has this head.
    pub definitions: Vec<Span>,
    /// That of its first rule. It says whether blanks may surround a whole text.
    pub spacing: Spacing,
    /// If `%reserve` or `%shortest` names it, its alternatives as written. Its rule has what is
    /// left of them.
    pub as_written: Option<Vec<Alternative>>,
    pub is_reserved: bool,
    pub is_shortest: bool,
    /// Whether `%token` names it.
    pub is_token: bool,
    /// Whether `%leaf` names it, and whether `%hide` does.
    pub is_leaf: bool,
    pub is_hidden: bool,
    /// Whether `%scope` does.
    pub is_scope: bool,
    /// Whether its definition has text that is folded.
    pub has_folded_text: bool,
}

/// `A - B` as written, for people to read. Each side is a group.
#[derive(Clone, Copy)]
pub struct Exclusion {
    pub kept: RuleId,
    pub removed: RuleId,
    pub span: Span,
}

/// The turns that a repeat other than `?` may take.
#[derive(Clone, Copy)]
pub struct Repeat {
    pub first: RuleId,
    /// `None` if there is no most.
    pub last: Option<RuleId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RuleKind {
    Symbol,
    /// Brackets, or the turns that a repeat must take.
    Group,
    /// The turns that a repeat may take: nothing, or one and then the rest.
    Turns,
    /// `A - B`. Its alternatives spell out the texts that are left.
    Exclusion(ExclusionId),
    /// What can follow some start of a text that `-` or `%reserve` leaves.
    Remainder,
    /// The numerals of a range, in blocks with weights by their size. Its generator draws a number.
    Integers(IntegersId),
    /// One of ANTLR's tokens: a gap if the lexer skips a space there, and one item for its texts.
    Token(TokenId),
    /// `$name`, or an exclusion that tests a value.
    Value,
}

#[derive(Clone)]
pub struct Rule {
    pub kind: RuleKind,
    /// The symbol in whose definition it stands.
    pub owner: RuleId,
    pub point: ChoicePoint,
    pub capitalized: bool,
    pub alternatives: Vec<Alternative>,
}

#[derive(Clone)]
pub struct Alternative {
    pub items: Vec<Item>,
    pub output: Option<Vec<Output>>,
    pub weight: u32,
    /// Whether it stands under `%spacing words` or `tokens`.
    pub is_spaced: bool,
    /// By ascending item.
    pub labels: Vec<Label>,
    pub name: Option<NameId>,
    pub span: Span,
}

/// It goes to the nodes of an item, but for those that have a label from further inside.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Label {
    pub item: usize,
    pub name: NameId,
    /// Whether the item has no nodes, and so gets one.
    pub is_on_text: bool,
    /// Whether it also names the text of the item.
    pub binds: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Item {
    /// Never empty.
    Text(Text),
    Gap(Gap),
    Class(ClassId),
    Call(RuleId),
}

/// Fixed text. It reads as the `str` that is generated.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Text {
    pub written: String,
    pub case: Case,
}

/// Which other cases of its letters a text matches.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Case {
    Exact,
    /// `k` matches `K`, and not the Kelvin sign.
    AnyAscii,
    /// As `AnyAscii`, for the letters of every script.
    LowerOrUpper,
    Any,
}

impl Case {
    pub fn matched(self, character: char) -> ClassUnicode {
        let only = |character| (character, character);
        match self {
            Case::Exact => characters::set([only(character)]),
            Case::AnyAscii => characters::set(
                [character.to_ascii_lowercase(), character.to_ascii_uppercase()].map(only),
            ),
            Case::LowerOrUpper => characters::set(lower_and_upper(character).map(only)),
            Case::Any => characters::cases(character),
        }
    }
}

impl std::ops::Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.written
    }
}

impl Text {
    /// Whether its first word is `keyword`, in any case that it matches.
    pub fn starts_with_keyword(&self, keyword: &str) -> bool {
        self.first_word().is_some_and(|word| match self.case {
            Case::Exact => word == keyword,
            _ => word.to_lowercase() == keyword.to_lowercase(),
        })
    }

    pub fn first_word(&self) -> Option<&str> {
        self.written.split(BLANKS).find(|word| !word.is_empty())
    }
}

impl From<&Text> for String {
    fn from(text: &Text) -> String {
        text.written.clone()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Gap {
    Words,
    Tokens,
}

#[derive(Clone)]
pub enum Output {
    Text(String),
    Gap,
    /// The translation of the alternative's item at this index.
    Item(usize),
}

pub struct Class {
    pub matched: ClassUnicode,
    /// A subset of `matched`, never empty.
    pub generated: ClassUnicode,
    pub point: ChoicePoint,
    pub owner: RuleId,
}

impl Class {
    /// The generated characters in order.
    pub fn characters(&self) -> impl Iterator<Item = char> + '_ {
        self.generated.iter().flat_map(|range| range.start()..=range.end())
    }

    pub fn size(&self) -> usize {
        characters::count(&self.generated)
    }
}

impl Item {
    pub fn callee(&self) -> Option<RuleId> {
        match *self {
            Item::Call(rule) => Some(rule),
            _ => None,
        }
    }
}

/// Appends `item`, joining it to text or a gap before it.
pub fn push_item(items: &mut Vec<Item>, item: Item) {
    match (items.last_mut(), item) {
        (_, Item::Text(text)) if text.is_empty() => {}
        (Some(Item::Text(before)), Item::Text(text)) if before.case == text.case => {
            before.written.push_str(&text)
        }
        (Some(Item::Gap(_)), Item::Gap(_)) => {}
        (_, item) => items.push(item),
    }
}

impl Alternative {
    pub fn of(items: Vec<Item>, is_spaced: bool, span: Span) -> Alternative {
        Alternative {
            items,
            output: None,
            weight: 1,
            is_spaced,
            labels: Vec::new(),
            name: None,
            span,
        }
    }

    pub fn callees(&self) -> impl Iterator<Item = RuleId> + '_ {
        self.items.iter().filter_map(Item::callee)
    }
}

impl Rule {
    pub fn callees(&self) -> impl Iterator<Item = RuleId> + '_ {
        self.alternatives.iter().flat_map(Alternative::callees)
    }

    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.alternatives.iter().flat_map(|alternative| &alternative.items)
    }

    pub fn total_weight(&self) -> u64 {
        self.alternatives.iter().map(|alternative| u64::from(alternative.weight)).sum()
    }
}

impl Grammar {
    pub fn add_choice_point(&mut self) -> ChoicePoint {
        self.choice_points += 1;
        ChoicePoint(self.choice_points - 1)
    }

    pub fn add_class(
        &mut self,
        matched: ClassUnicode,
        generated: ClassUnicode,
        owner: RuleId,
    ) -> ClassId {
        let point = self.add_choice_point();
        self.classes.push(Class { matched, generated, point, owner });
        ClassId(self.classes.len() - 1)
    }

    pub fn rule_ids(&self) -> impl Iterator<Item = RuleId> + use<> {
        (0..self.rules.len()).map(RuleId)
    }

    pub fn symbol_ids(&self) -> impl Iterator<Item = RuleId> + use<> {
        (0..self.symbols.len()).map(RuleId)
    }

    /// The range that `rule` spells out, if it does.
    pub fn integers(&self, rule: RuleId) -> Option<Integers> {
        match self[rule].kind {
            RuleKind::Integers(range) => Some(self.ranges[range.0]),
            _ => None,
        }
    }

    /// The token that `rule` reads, if it is the rule of one.
    pub fn token(&self, rule: RuleId) -> Option<&TokenType> {
        match self[rule].kind {
            RuleKind::Token(token) => Some(&self.antlr.as_ref()?.tokens[token.0]),
            _ => None,
        }
    }

    /// Its alternatives before `%reserve` or `%shortest` narrowed them.
    pub fn as_written(&self, rule: RuleId) -> &[Alternative] {
        let narrowed = self.symbols.get(rule.0).and_then(|it| it.as_written.as_deref());
        narrowed.unwrap_or(&self[rule].alternatives)
    }

    pub fn is_end(&self, rule: RuleId) -> bool {
        self.antlr.as_ref().is_some_and(|antlr| antlr.end == rule)
    }

    pub fn is_lazy(&self, rule: RuleId) -> bool {
        self.antlr.as_ref().is_some_and(|antlr| antlr.lazy.contains(&rule))
    }

    /// The rules whose texts a gap or ANTLR's lexer skips.
    pub fn skipped(&self) -> impl Iterator<Item = RuleId> + '_ {
        let patterns = self.antlr.iter().flat_map(|it| &it.patterns);
        let skipping = patterns.filter(|it| it.effect == Effect::Skip);
        skipping.filter_map(|it| it.item.callee()).chain(self.skips.iter().copied())
    }

    /// Whether gaps skip just the usual blanks, so that a text tells by itself what they took.
    pub fn has_plain_gaps(&self) -> bool {
        self.skips.is_empty() && BLANKS.iter().all(|&blank| self.is_blank(blank))
    }

    pub fn is_blank(&self, character: char) -> bool {
        u8::try_from(character).is_ok_and(|byte| self.blanks.contains(byte))
    }

    /// The symbols in the order in which they are served from a budget.
    pub fn start_first(&self) -> impl Iterator<Item = RuleId> + '_ {
        std::iter::once(self.start).chain(self.symbol_ids().filter(|&symbol| symbol != self.start))
    }

    /// The name of the symbol that `rule` is, or is a part of.
    pub fn name(&self, rule: RuleId) -> &str {
        &self.symbols[self[rule].owner.0].name
    }

    /// The rules that are expanded in place of its skeleton, if it has an operation that says so.
    pub fn operands(&self, rule: RuleId) -> Option<&[RuleId]> {
        match self.values.of(rule)? {
            Operation::Again(_) | Operation::Member(_) => Some(&[]),
            Operation::Repeat(_, ends, _) if ends.high == Some(End::constant(0)) => Some(&[]),
            Operation::Repeat(turn, ..) => Some(std::slice::from_ref(turn)),
            Operation::Range(_) | Operation::Add(_) | Operation::Except(_) => None,
        }
    }

    /// A graph from each rule to those that it expands. The rules that pass `is_operated` do so by
    /// their operation.
    pub fn expansions(&self, is_operated: impl Fn(RuleId) -> bool) -> Graph {
        let mut pairs = Vec::new();
        for rule in self.rule_ids() {
            match self.operands(rule).filter(|_| is_operated(rule)) {
                Some(operands) => pairs.extend(operands.iter().map(|it| (rule.0, it.0))),
                None => pairs.extend(self[rule].callees().map(|it| (rule.0, it.0))),
            }
        }
        Graph::new(self.rules.len(), pairs)
    }

    /// The range symbols of which each text of `rule` is a text, if it is just a choice of those.
    pub fn ranges_of(&self, rule: RuleId) -> Option<Vec<RuleId>> {
        let mut ranges = Vec::new();
        let mut rules = IndexSet::from([rule]);
        let mut done = 0;
        while let Some(&rule) = rules.get_index(done) {
            done += 1;
            if self.is_range(rule) {
                ranges.push(rule);
                continue;
            }
            let is_open = match self[rule].kind {
                RuleKind::Symbol | RuleKind::Group | RuleKind::Value => {
                    self.operands(rule).is_none()
                }
                _ => false,
            };
            for alternative in &self[rule].alternatives {
                let (true, [Item::Call(only)]) = (is_open, &alternative.items[..]) else {
                    return None;
                };
                rules.insert(*only);
            }
        }
        Some(ranges).filter(|ranges| !ranges.is_empty())
    }

    /// The range that is all of a group, or from which an exclusion takes values.
    pub fn range_in(&self, rule: RuleId) -> Option<RuleId> {
        let is_plain = match self.values.of(rule) {
            Some(Operation::Except(removed)) => removed.iter().all(|it| it.rule().is_none()),
            Some(_) => false,
            None => self[rule].kind == RuleKind::Group,
        };
        let [only] = &self[rule].alternatives[..] else { return None };
        let [Item::Call(range)] = only.items[..] else { return None };
        (is_plain && self.is_range(range)).then_some(range)
    }

    /// `item`, or the range if it is just one in brackets.
    pub fn unbracketed<'a>(&'a self, item: &'a Item) -> &'a Item {
        match item
            .callee()
            .filter(|&it| self.values.of(it).is_none() && self.range_in(it).is_some())
        {
            Some(group) => &self[group].alternatives[0].items[0],
            None => item,
        }
    }

    /// Whether `rule` is a symbol such as `<1..9>` or `<1..$n>`.
    pub fn is_range(&self, rule: RuleId) -> bool {
        matches!(self.values.of(rule), Some(Operation::Range(_))) || self.numerals(rule).is_some()
    }

    /// The rule that spells out the range symbol `rule`.
    pub fn numerals(&self, rule: RuleId) -> Option<RuleId> {
        let first = self[rule].callees().next().filter(|_| self[rule].kind == RuleKind::Symbol)?;
        self.integers(first).map(|_| first)
    }

    /// A graph from each rule to the rules that `edges` finds in its alternatives.
    pub fn graph<'a, I>(&'a self, edges: impl Fn(RuleId, &'a Alternative) -> I) -> Graph
    where
        I: IntoIterator<Item = RuleId>,
    {
        let mut pairs = Vec::new();
        for rule in self.rule_ids() {
            let targets =
                self[rule].alternatives.iter().flat_map(|alternative| edges(rule, alternative));
            pairs.extend(targets.map(|target| (rule.0, target.0)));
        }
        Graph::new(self.rules.len(), pairs)
    }
}

impl std::ops::Index<RuleId> for Grammar {
    type Output = Rule;

    fn index(&self, rule: RuleId) -> &Rule {
        &self.rules[rule.0]
    }
}

impl std::ops::Index<ClassId> for Grammar {
    type Output = Class;

    fn index(&self, class: ClassId) -> &Class {
        &self.classes[class.0]
    }
}

impl std::ops::Index<ExclusionId> for Grammar {
    type Output = Exclusion;

    fn index(&self, exclusion: ExclusionId) -> &Exclusion {
        &self.exclusions[exclusion.0]
    }
}

/// A value for each rule.
#[derive(Clone)]
pub struct PerRule<T>(pub Vec<T>);

impl<T: Clone> PerRule<T> {
    pub fn filled(grammar: &Grammar, value: T) -> Self {
        PerRule(vec![value; grammar.rules.len()])
    }
}

impl<T> std::ops::Index<RuleId> for PerRule<T> {
    type Output = T;

    fn index(&self, rule: RuleId) -> &T {
        &self.0[rule.0]
    }
}

impl<T> std::ops::IndexMut<RuleId> for PerRule<T> {
    fn index_mut(&mut self, rule: RuleId) -> &mut T {
        &mut self.0[rule.0]
    }
}
