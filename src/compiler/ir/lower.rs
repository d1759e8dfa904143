//! Syntax tree to IR: resolves names and turns EBNF and spacing into plain rules.

use super::grammar::{
    push_item, Alternative, Case, ChoicePoint, Described, Exclusion, ExclusionId, Gap, Grammar,
    IntegersId, Item, Label, NameId, Output, Policy, Repeat, Rule, RuleId, RuleKind, Spacing,
    Symbol, Text,
};
use super::integers::{Block, Integers};
use super::precedence::Precedence;
use super::tokens::{self, Tokens};
use super::undefined::Undefined;
use super::values::{Operation, Removed, Values};
use super::variables::{Variable, Variables};
use super::{characters, check, exclusion, keywords, operators, skeleton};
use crate::compiler::syntax::diagnostic::{Diagnostic, Severity};
use crate::compiler::syntax::source::Span;
use crate::compiler::syntax::{self, Binding, Count, End, Ends, ItemKind, OutputKind};
use crate::format::{Blanks, BLANKS};
use indexmap::{IndexMap, IndexSet};
use std::collections::HashSet;

/// The most turns that a count may ask for, multiplied through the repeats around it.
const MOST_TURNS: u64 = 10_000;
/// The most turns of all the counts in a file together.
const MOST_TURNS_IN_ALL: u64 = 200_000;
/// About what the weights of a range's blocks may add up to.
const MOST_WEIGHT: u128 = 1 << 31;

/// Whatever is faulty is reported and replaced by some text, so later checks can still run.
pub fn lower(file: &syntax::File, diagnostics: &mut Vec<Diagnostic>) -> Grammar {
    let settings = &file.settings;
    let is_antlr = settings.vocabulary.is_some();
    let usual_blanks = String::from_iter(BLANKS.into_iter().filter(|_| !is_antlr));
    let blanks = settings.blanks.as_ref().map_or(usual_blanks, |it| it.text.clone());
    let (usual, unusual): (Vec<char>, Vec<char>) =
        blanks.chars().partition(|it| BLANKS.contains(it));
    let variables = Variables::of(file, diagnostics);
    let sets = variables.sets.iter().map(|&name| name.to_owned()).collect();
    let grammar = Grammar {
        symbols: Vec::new(),
        rules: Vec::new(),
        classes: Vec::new(),
        exclusions: Vec::new(),
        ranges: Vec::new(),
        repeats: Vec::new(),
        choice_points: 0,
        start: RuleId(0),
        stop: None,
        skips: Vec::new(),
        blanks: Blanks(usual.into_iter().fold(0, |bits, blank| bits | 1 << u32::from(blank))),
        longest_match: settings.longest_match || is_antlr,
        split: settings.split.iter().map(|keyword| keyword.text.clone()).collect(),
        precedence: Precedence::default(),
        antlr: None,
        names: IndexSet::new(),
        values: Values { sets, ..Values::default() },
        is_typed: settings.is_typed,
        descriptions: Vec::new(),
        reserved: Vec::new(),
        framing: settings.framing.clone(),
        policy: settings.policy.unwrap_or(Policy::Random),
        ignore_case: settings.ignore_case,
    };
    let mut lowering = Lowering {
        grammar,
        names: IndexSet::new(),
        diagnostics,
        owner: RuleId(0),
        settings,
        gap: None,
        case: Case::Exact,
        tokens: None,
        reads_tokens: false,
        turns: 0,
        undefined: Undefined::default(),
        variables,
        never_empty: HashSet::new(),
        shared: HashSet::new(),
    };
    let owners: Vec<RuleId> = file
        .rules
        .iter()
        .map(|rule| lowering.declare(&rule.head.text, rule.head.span, rule.span, rule.spacing))
        .collect();
    let mut ranges = Vec::new();
    for rule in &file.rules {
        lowering.declare_ranges(&rule.alternatives, &mut ranges);
    }
    for (symbol, range) in ranges {
        lowering.define_range(symbol, range);
    }
    if let Some(vocabulary) = &settings.vocabulary {
        let Lowering { names, grammar, diagnostics, .. } = &mut lowering;
        lowering.tokens = Some(tokens::declare(file, vocabulary, names, grammar, diagnostics));
    }
    for (rule, owner) in file.rules.iter().zip(owners) {
        lowering.define(rule, owner);
    }
    for (symbol, hull) in skeleton::complete(&mut lowering.grammar) {
        lowering.define_range(symbol, hull);
    }
    let mut resolve = |name: &syntax::Name| lowering.resolve(&name.text, name.span);
    let start = settings.start.as_ref().and_then(&mut resolve).unwrap_or(RuleId(0));
    let stop = settings.stop.as_ref().and_then(&mut resolve);
    let [capitalized, tokens, reserved, skips] =
        [&settings.capitalized, &settings.tokens, &settings.reserved, &settings.skips]
            .map(|names| lowering.resolve_all(names));
    let [leaves, hidden, shortest, scopes] =
        [&settings.leaves, &settings.hidden, &settings.shortest, &settings.scopes]
            .map(|names| lowering.resolve_all(names));
    let operator_symbols =
        Vec::from_iter(settings.levels.iter().map(|level| lowering.resolve_all(&level.symbols)));
    for syntax::Description { phrase, keywords, symbols } in &settings.descriptions {
        let symbols = lowering.resolve_all(symbols).into_keys().map(Described::Symbol);
        let all = symbols.chain(keywords.iter().map(|it| Described::Keyword(it.text.clone())));
        lowering.grammar.descriptions.extend(all.map(|it| (it, phrase.clone())));
    }
    let more_blanks = settings.blanks.as_ref().and_then(|it| lowering.one_of(&unusual, it.span));
    lowering.undefined.report(&lowering.names, file, lowering.diagnostics);
    let never_empty = lowering.never_empty;
    let mut grammar = Grammar {
        start,
        stop,
        skips: skips.keys().copied().chain(more_blanks).collect(),
        ..lowering.grammar
    };
    if let Some(tokens) = lowering.tokens {
        check::end_endless_rules(&mut grammar, tokens.never(), diagnostics);
    }
    for rule in capitalized.keys() {
        grammar.rules[rule.0].capitalized = true;
    }
    for (index, symbol) in grammar.symbols.iter_mut().enumerate() {
        let id = RuleId(index);
        symbol.is_token = tokens.contains_key(&id);
        symbol.is_leaf |= leaves.contains_key(&id);
        symbol.is_hidden = hidden.contains_key(&id);
        symbol.is_scope = scopes.contains_key(&id);
        symbol.is_reserved = reserved.contains_key(&id);
        symbol.is_shortest = shortest.contains_key(&id);
    }
    // What stands in for a fault would only draw more errors here.
    if diagnostics.iter().all(|diagnostic| diagnostic.severity() == Severity::Warning) {
        let keywords = keywords::reserved(file, diagnostics);
        grammar.precedence = operators::declare(settings, &operator_symbols, &grammar, diagnostics);
        let named = exclusion::Named { reserved, shortest, skips, never_empty };
        exclusion::apply(&mut grammar, &named, &keywords, diagnostics);
        grammar.reserved = keywords;
    }
    grammar
}

struct Lowering<'a> {
    grammar: Grammar,
    names: IndexSet<&'a str>,
    diagnostics: &'a mut Vec<Diagnostic>,
    settings: &'a syntax::Settings,
    /// The symbol being defined, what a blank means in this definition, and the case of its text.
    owner: RuleId,
    gap: Option<Gap>,
    case: Case,
    /// Those of ANTLR, and whether the items of this definition stand for them.
    tokens: Option<Tokens<'a>>,
    reads_tokens: bool,
    turns: u64,
    undefined: Undefined,
    never_empty: HashSet<RuleId>,
    /// The names that are used after they are declared. For a range, that is a second use.
    shared: HashSet<&'a str>,
    variables: Variables<'a>,
}

fn stand_in() -> Item {
    Item::Text(Text { written: "?".to_owned(), case: Case::Exact })
}

impl<'a> Lowering<'a> {
    fn sequence(&self, items: Vec<Item>, span: Span) -> Alternative {
        Alternative::of(items, self.gap.is_some() || self.reads_tokens, span)
    }

    fn declare(&mut self, name: &'a str, head: Span, whole: Span, spacing: Spacing) -> RuleId {
        let (index, is_new) = self.names.insert_full(name);
        if is_new {
            self.grammar.symbols.push(Symbol {
                name: name.to_owned(),
                head,
                definitions: Vec::new(),
                spacing,
                as_written: None,
                is_reserved: false,
                is_shortest: false,
                is_token: false,
                is_leaf: false,
                is_hidden: false,
                is_scope: false,
                has_folded_text: false,
            });
            self.owner = RuleId(index);
            let point = self.grammar.add_choice_point();
            self.add_rule(RuleKind::Symbol, point, Vec::new());
        }
        self.grammar.symbols[index].definitions.push(whole);
        RuleId(index)
    }

    /// Makes a symbol of each name that is a range and has no rule.
    fn declare_ranges(
        &mut self,
        alternatives: &'a [syntax::Alternative],
        ranges: &mut Vec<(RuleId, Integers)>,
    ) {
        let mut items = Vec::from_iter(alternatives.iter().flat_map(|one| &one.items).rev());
        while let Some(item) = items.pop() {
            match &item.kind {
                ItemKind::Group(inner) => self.declare_ranges(inner, ranges),
                ItemKind::Repeat(inner, _) => items.push(inner),
                ItemKind::Exclusion(kept, removed) => {
                    items.extend(removed.iter().rev().chain([&**kept]))
                }
                ItemKind::Reference(name) if !self.names.contains(name.as_str()) => {
                    let range = match Ends::of_range(name) {
                        Some(Ok(ends)) => {
                            let symbol = self.declare(name, item.span, item.span, Spacing::None);
                            let operation = Operation::Range(self.ends(&ends, item.span));
                            self.grammar.values.operations.insert(symbol, (operation, item.span));
                            continue;
                        }
                        Some(Err(cause)) => Some(Err(cause)),
                        None => Integers::named(name),
                    };
                    let Some(range) = range else { continue };
                    let range = range.unwrap_or_else(|cause| {
                        let message = format!("`<{name}>` is no range: {cause}");
                        self.diagnostics.push(Diagnostic::error(item.span, message));
                        Integers { low: 0, high: 0 }
                    });
                    ranges.push((self.declare(name, item.span, item.span, Spacing::None), range));
                }
                ItemKind::Reference(name) => self.shared.extend([name.as_str()]),
                _ => {}
            }
        }
    }

    fn define_range(&mut self, symbol: RuleId, range: Integers) {
        (self.owner, self.gap) = (symbol, None);
        let span = self.grammar.symbols[symbol.0].head;
        let mut classes = IndexMap::new();
        let mut alternatives = Vec::new();
        for block in range.blocks() {
            let weight = (block.count() / range.count().div_ceil(MOST_WEIGHT)).max(1) as u32;
            let Block { start, next, free } = block;
            let mut items = Vec::new();
            let text = |written: String| Item::Text(Text { written, case: Case::Exact });
            push_item(&mut items, text(start));
            for digits in std::iter::once(next).chain((0..free).map(|_| ('0', '9'))) {
                let set = || characters::set([digits]);
                let add = || Item::Class(self.grammar.add_class(set(), set(), symbol));
                let is_one = digits.0 == digits.1;
                push_item(
                    &mut items,
                    if is_one {
                        text(digits.0.into())
                    } else {
                        classes.entry(digits).or_insert_with(add).clone()
                    },
                );
            }
            alternatives.push(Alternative { weight, ..self.sequence(items, span) });
        }
        let kind = RuleKind::Integers(IntegersId(self.grammar.ranges.len()));
        self.grammar.ranges.push(range);
        let point = self.grammar.add_choice_point();
        let numerals = Item::Call(self.add_rule(kind, point, alternatives));
        self.grammar.rules[symbol.0].alternatives = vec![self.sequence(vec![numerals], span)];
    }

    fn define(&mut self, rule: &syntax::Rule, owner: RuleId) {
        self.owner = owner;
        self.reads_tokens = self.tokens.is_some() && rule.spacing != Spacing::None;
        self.gap = match rule.spacing {
            _ if self.reads_tokens => None,
            Spacing::Words => Some(Gap::Words),
            Spacing::Tokens => Some(Gap::Tokens),
            Spacing::None => None,
        };
        self.case = keywords::case(self.settings, rule.spacing);
        if let Some(antlr) = &mut self.grammar.antlr {
            let numbered =
                (self.grammar.rules[owner.0].alternatives.len()..).zip(&rule.alternatives);
            let to_the_right = numbered.filter(|it| it.1.is_right_associative);
            antlr.right_associative.extend(to_the_right.map(|it| (owner, it.0)));
        }
        let mut alternatives = self.alternatives(&rule.alternatives, 1);
        if alternatives.is_empty() {
            alternatives.push(self.sequence(vec![stand_in()], rule.span));
        }
        self.grammar.rules[owner.0].alternatives.append(&mut alternatives);
    }

    fn resolve(&mut self, name: &str, span: Span) -> Option<RuleId> {
        let found = self.names.get_index_of(name).map(RuleId);
        if found.is_none() {
            self.undefined.add(name, span);
        }
        found
    }

    /// Each symbol once, with a place where the directive names it.
    fn resolve_all(&mut self, names: &[syntax::Name]) -> IndexMap<RuleId, Span> {
        names
            .iter()
            .filter_map(|name| Some((self.resolve(&name.text, name.span)?, name.span)))
            .collect()
    }

    fn add_rule(
        &mut self,
        kind: RuleKind,
        point: ChoicePoint,
        alternatives: Vec<Alternative>,
    ) -> RuleId {
        self.grammar.rules.push(Rule {
            kind,
            owner: self.owner,
            point,
            capitalized: false,
            alternatives,
        });
        RuleId(self.grammar.rules.len() - 1)
    }

    /// A rule for one of `characters`, if there are any.
    fn one_of(&mut self, characters: &[char], span: Span) -> Option<RuleId> {
        let set = characters::set(characters.iter().map(|&character| (character, character)));
        characters.first()?;
        let class = Item::Class(self.grammar.add_class(set.clone(), set, self.owner));
        self.group(vec![self.sequence(vec![class], span)]).callee()
    }

    /// Under `%longest-match` the lexer skips the blanks in a text, so they are gaps.
    fn push_text(&self, items: &mut Vec<Item>, text: Text) {
        let Some(gap) = self.gap.filter(|_| self.grammar.longest_match) else {
            return push_item(items, Item::Text(text));
        };
        for (index, word) in text.split(|it| self.grammar.is_blank(it)).enumerate() {
            if index > 0 {
                push_item(items, Item::Gap(gap));
            }
            push_item(items, Item::Text(Text { written: word.to_owned(), case: text.case }));
        }
    }

    fn group(&mut self, alternatives: Vec<Alternative>) -> Item {
        let point = self.grammar.add_choice_point();
        Item::Call(self.add_rule(RuleKind::Group, point, alternatives))
    }

    /// `copies` is the product of the counts of the repeats around these alternatives.
    fn alternatives(
        &mut self,
        alternatives: &[syntax::Alternative],
        copies: u64,
    ) -> Vec<Alternative> {
        alternatives.iter().map(|alternative| self.alternative(alternative, copies)).collect()
    }

    fn alternative(&mut self, alternative: &syntax::Alternative, copies: u64) -> Alternative {
        let mut items = Vec::new();
        let mut numbered = Vec::new();
        let mut labels = Vec::new();
        let texts = self.fixed_texts(&alternative.items);
        for (index, (item, pieces)) in alternative.items.iter().zip(texts).enumerate() {
            if let Some(gap) = self.gap.filter(|_| index > 0 && item.after_blank) {
                push_item(&mut items, Item::Gap(gap));
            }
            if let Some(label) = &item.label {
                let next = alternative.items.get(index + 1);
                let is_apart =
                    (index == 0 || item.after_blank) && next.is_none_or(|it| it.after_blank);
                labels.push(Label {
                    item: items.len(),
                    name: self.name(&label.text),
                    is_on_text: item.is_plain_text(),
                    binds: item.binding == Binding::Value,
                });
                numbered.extend(item.text().is_none().then_some(items.len()));
                let mut lowered = self.labelled(item, is_apart && self.gap.is_some(), copies);
                // In a group of its own, this use of a range has its own ends for `--cover`.
                let is_shared = item.name().is_some_and(|name| self.shared.contains(name));
                let is_range = lowered.callee().is_some_and(|it| self.grammar.is_range(it));
                if self.variables.are_used && is_shared && is_range {
                    lowered = self.group(vec![self.sequence(vec![lowered], item.span)]);
                }
                items.push(match self.variables.find(&label.text, label.span) {
                    Ok(Variable::Set(set)) if item.binding == Binding::Member => self.operation(
                        RuleKind::Group,
                        Operation::Add(set),
                        vec![lowered],
                        item.span,
                    ),
                    _ => lowered,
                });
            } else if item.text().is_some() && self.tokens.is_some() {
                let lowered = self.item(item, copies);
                push_item(&mut items, lowered);
            } else if item.text().is_some() {
                pieces.into_iter().for_each(|piece| self.push_text(&mut items, piece));
            } else {
                let lowered = self.item(item, copies);
                push_item(&mut items, lowered);
                numbered.push(items.len() - 1);
            }
        }
        let output = alternative.output.as_ref().map(|output| lower_output(output, &numbered));
        let name = alternative.name.as_ref().map(|name| self.name(&name.text));
        let weight = alternative.weight;
        Alternative { output, weight, labels, name, ..self.sequence(items, alternative.span) }
    }

    fn name(&mut self, name: &str) -> NameId {
        NameId(self.grammar.names.insert_full(name.to_owned()).0)
    }

    /// A rule for `operation`, with an alternative for each of `items` as its skeleton.
    fn operation(
        &mut self,
        kind: RuleKind,
        operation: Operation,
        items: Vec<Item>,
        span: Span,
    ) -> Item {
        let alternatives = items.into_iter().map(|item| self.sequence(vec![item], span)).collect();
        let point = self.grammar.add_choice_point();
        let rule = self.add_rule(kind, point, alternatives);
        self.grammar.values.operations.insert(rule, (operation, span));
        Item::Call(rule)
    }

    /// What `$name` stands for, as it would after a `-`.
    fn value(&mut self, name: &str, span: Span) -> Option<Removed> {
        match self.variables.find(name, span).map_err(|error| self.diagnostics.push(error)).ok()? {
            Variable::Label => Some(Removed::Value(self.name(name))),
            Variable::Set(set) => Some(Removed::Members(set)),
        }
    }

    fn ends(&mut self, ends: &Ends<String>, span: Span) -> Ends<NameId> {
        let mut end = |end: &End<String>| {
            let label = end.label.as_ref().and_then(|name| match self.value(name, span)? {
                Removed::Value(label) => Some(label),
                _ => {
                    let error =
                        Diagnostic::error(span, format!("`${name}` is a set, not a number"));
                    self.diagnostics.push(
                        error.help(format!("for any number of its members, write `${name}*`")),
                    );
                    None
                }
            });
            End { label, offset: end.offset }
        };
        let low = end(&ends.low);
        let high = ends.high.as_ref().map(|high| if *high == ends.low { low } else { end(high) });
        Ends { low, high }
    }

    /// In a grammar with values, a repeat is also an operation.
    fn counted(&mut self, turn: Item, count: Count, item: &syntax::Item) -> Item {
        let span = item.span;
        let rule = turn.callee().unwrap_or_else(|| {
            let mut items = Vec::new();
            push_item(&mut items, turn);
            let point = self.grammar.add_choice_point();
            self.add_rule(RuleKind::Group, point, vec![self.sequence(items, span)])
        });
        let written = Ends { low: End::constant(count.min), high: count.max.map(End::constant) };
        let ends = item.ends.as_ref().map_or(written, |ends| self.ends(ends, span));
        let spacing = match self.gap {
            Some(Gap::Words) => Spacing::Words,
            Some(Gap::Tokens) => Spacing::Tokens,
            None => Spacing::None,
        };
        let operation = Operation::Repeat(rule, ends, spacing);
        let counts =
            if operation.is_on_values() { &[Count::ANY, Count::SOME][..] } else { &[count] };
        let skeletons = counts.iter().map(|&it| self.repeat(&Item::Call(rule), it, span)).collect();
        self.operation(RuleKind::Group, operation, skeletons, span)
    }

    /// It stays one item: text that `is_apart` from no other, or is empty, becomes a group.
    fn labelled(&mut self, item: &syntax::Item, is_apart: bool, copies: u64) -> Item {
        match self.item(item, copies) {
            Item::Text(text) if text.is_empty() || !is_apart => {
                let items = Vec::from_iter((!text.is_empty()).then_some(Item::Text(text)));
                self.group(vec![self.sequence(items, item.span)])
            }
            lowered => lowered,
        }
    }

    fn fixed_texts(&mut self, items: &[syntax::Item]) -> Vec<Vec<Text>> {
        let texts = keywords::pieces(items, self.case, &self.settings.kept_case);
        let is_folded =
            |text: &Text| text.case == Case::Any && text.written.contains(char::is_alphabetic);
        self.grammar.symbols[self.owner.0].has_folded_text |= texts.iter().flatten().any(is_folded);
        texts
    }

    /// What `item` is in a rule that reads ANTLR's tokens, unless it is the same in any rule.
    fn token(&mut self, item: &syntax::Item) -> Option<Item> {
        let tokens = self.tokens.as_ref().filter(|_| self.reads_tokens)?;
        let single = |item: &syntax::Item| match item.text() {
            Some(text) => tokens.of_literal(text),
            None => tokens.of_symbol(RuleId(self.names.get_index_of(item.name()?)?)),
        };
        let is_any = |item: &syntax::Item| matches!(&item.kind, ItemKind::Class(it) if it.negated && it.members.ranges().is_empty());
        let removed = match &item.kind {
            _ if is_any(item) => &[][..],
            ItemKind::Exclusion(kept, removed) if is_any(kept) => removed,
            ItemKind::Class(_) | ItemKind::Exclusion(..) => {
                let message = "beside ANTLR's rules, a rule with gaps reads only whole tokens";
                let error = Diagnostic::error(item.span, message);
                self.diagnostics.push(error.help("give this a rule under `%spacing none`"));
                return Some(stand_in());
            }
            _ => return single(item).map(Item::Call),
        };
        let removed = Vec::from_iter(removed.iter().filter_map(single));
        let mut kept =
            Vec::from_iter(tokens.live.iter().copied().filter(|it| !removed.contains(it)));
        kept.extend(kept.is_empty().then(|| tokens.never()));
        let alternatives = kept.iter().map(|&it| self.sequence(vec![Item::Call(it)], item.span));
        Some(self.group(alternatives.collect()))
    }

    fn item(&mut self, item: &syntax::Item, copies: u64) -> Item {
        if let Some(token) = self.token(item) {
            return token;
        }
        match &item.kind {
            ItemKind::Text(text) | ItemKind::Caseless(text) if self.tokens.is_some() => {
                let case = if self.case == Case::Any { self.case } else { tokens::case_of(item) };
                Item::Text(Text { written: text.clone(), case })
            }
            ItemKind::Text(_) | ItemKind::Caseless(_) => {
                let mut items = Vec::new();
                for piece in self.fixed_texts(std::slice::from_ref(item)).concat() {
                    self.push_text(&mut items, piece);
                }
                match &items[..] {
                    [] => Item::Text(Text { written: String::new(), case: self.case }),
                    [text @ Item::Text(_)] => text.clone(),
                    _ => self.group(vec![self.sequence(items, item.span)]),
                }
            }
            ItemKind::Prose(_) => stand_in(),
            ItemKind::Value(name) => {
                let operation = match self.value(name, item.span) {
                    Some(Removed::Value(label)) => Operation::Again(label),
                    Some(Removed::Members(set)) => Operation::Member(set),
                    _ => return stand_in(),
                };
                self.operation(RuleKind::Value, operation, vec![stand_in()], item.span)
            }
            ItemKind::Exclusion(kept, removed) => self.less(kept, removed, item.span, copies),
            ItemKind::Reference(name) => {
                self.resolve(name, item.span).map_or_else(stand_in, Item::Call)
            }
            ItemKind::Class(class) => self.class(class, item.span),
            ItemKind::Group(alternatives) => {
                let alternatives = self.alternatives(alternatives, copies);
                self.group(alternatives)
            }
            ItemKind::Repeat(inner, count) => {
                let turns = u64::from(count.max.unwrap_or(count.min).max(1));
                self.turns += turns - 1;
                let (limit, what) = if turns * copies > MOST_TURNS {
                    (MOST_TURNS, "this repeat, multiplied by those around it, has")
                } else if turns > 1 && self.turns > MOST_TURNS_IN_ALL {
                    (MOST_TURNS_IN_ALL, "the repeats up to this one have")
                } else {
                    let inner = self.item(inner, turns * copies);
                    return match self.variables.are_used {
                        true => self.counted(inner, *count, item),
                        false => self.repeat(&inner, *count, item.span),
                    };
                };
                self.turns -= turns - 1;
                let error = Diagnostic::error(
                    item.span,
                    format!("{what} more turns than the limit of {limit}"),
                );
                self.diagnostics.push(error.help("`*` and `+` have no such limit"));
                stand_in()
            }
        }
    }

    /// Texts are taken from `kept` at build time, and values when they are known.
    fn less(
        &mut self,
        kept: &syntax::Item,
        removed: &[syntax::Item],
        span: Span,
        copies: u64,
    ) -> Item {
        let mut texts = Vec::new();
        let mut values = Vec::new();
        for item in removed {
            match &item.kind {
                ItemKind::Value(name) => values.extend(self.value(name, item.span)),
                _ => texts.push(item),
            }
        }
        let left = match texts[..] {
            [] => self.labelled(kept, false, copies),
            _ => self.exclusion(kept, &texts, span, copies),
        };
        if values.is_empty() {
            return left;
        }
        self.operation(RuleKind::Value, Operation::Except(values), vec![left], span)
    }

    /// The rule has all the texts of `kept` until `exclusion::apply` takes the others out.
    fn exclusion(
        &mut self,
        kept: &syntax::Item,
        removed: &[&syntax::Item],
        span: Span,
        copies: u64,
    ) -> Item {
        let kept = self.side(&[kept], copies);
        let removed = self.side(removed, copies);
        let kind = RuleKind::Exclusion(ExclusionId(self.grammar.exclusions.len()));
        self.grammar.exclusions.push(Exclusion { kept, removed, span });
        let point = self.grammar.add_choice_point();
        Item::Call(self.add_rule(kind, point, vec![self.sequence(vec![Item::Call(kept)], span)]))
    }

    /// A group with an alternative for each of `operands`.
    fn side(&mut self, operands: &[&syntax::Item], copies: u64) -> RuleId {
        let alternative = |operand: &&syntax::Item| {
            let mut items = Vec::new();
            push_item(&mut items, self.item(operand, copies));
            self.sequence(items, operand.span)
        };
        let alternatives = operands.iter().map(alternative).collect();
        let point = self.grammar.add_choice_point();
        self.add_rule(RuleKind::Group, point, alternatives)
    }

    fn class(&mut self, class: &syntax::Class, span: Span) -> Item {
        let mut matched = class.members.clone();
        if self.grammar.ignore_case {
            matched.case_fold_simple();
        }
        let generated = if class.negated {
            matched = characters::complement(&matched);
            characters::generated_by_negation(&matched)
        } else {
            Some(class.members.clone())
        };
        // ANTLR's sets often have nothing but surrogates, which no text has.
        let generated = match &self.tokens {
            Some(tokens) if matched.ranges().is_empty() => return Item::Call(tokens.never()),
            Some(_) => generated.or(Some(matched.clone())),
            None => generated,
        };
        let Some(generated) = generated else {
            let error = Diagnostic::error(span, "this class leaves no character to generate");
            self.diagnostics.push(error.help(
                "`[^…]` never generates a line end or NUL; list those in a class without `^`",
            ));
            return stand_in();
        };
        Item::Class(self.grammar.add_class(matched, generated, self.owner))
    }

    /// `x{2,4}` becomes `x x T`, where `T ::= "" | x U` and `U ::= "" | x`.
    fn repeat(&mut self, item: &Item, count: Count, span: Span) -> Item {
        // A long text is named once instead of being copied for each turn.
        let item = &match item {
            Item::Text(text) if text.len() > 16 => {
                self.group(vec![self.sequence(vec![item.clone()], span)])
            }
            _ => item.clone(),
        };
        let gap = self.gap;
        let add_turn = |items: &mut Vec<Item>, is_first: bool| {
            if let Some(gap) = gap.filter(|_| !is_first) {
                push_item(items, Item::Gap(gap));
            }
            push_item(items, item.clone());
        };
        let optional_turns = match count.max {
            Some(max) => max - count.min,
            // The first turn has no gap before it, so it cannot be the one that loops.
            None => 1 + u32::from(count.min == 0 && gap.is_some()),
        };
        let point = self.grammar.add_choice_point();
        let last = RuleId(self.grammar.rules.len());
        let mut rest = count.max.is_none().then_some(last);
        for turn in (0..optional_turns).rev() {
            let mut items = Vec::new();
            add_turn(&mut items, count.min + turn == 0);
            items.extend(rest.map(Item::Call));
            rest = Some(self.add_rule(
                RuleKind::Turns,
                point,
                vec![self.sequence(Vec::new(), span), self.sequence(items, span)],
            ));
        }
        if let Some(antlr) = self.grammar.antlr.as_mut().filter(|_| count.is_lazy) {
            antlr.lazy.extend(rest);
        }
        let first = rest.filter(|_| count.max != Some(1));
        self.grammar
            .repeats
            .extend(first.map(|first| Repeat { first, last: count.max.map(|_| last) }));
        let mut items = Vec::new();
        for turn in 0..count.min {
            add_turn(&mut items, turn == 0);
        }
        match rest {
            Some(rest) if count.min == 0 => Item::Call(rest),
            _ => {
                items.extend(rest.map(Item::Call));
                let whole = self.group(vec![self.sequence(items, span)]);
                let can_be_rewritten = count.needs_text && !self.variables.are_used;
                self.never_empty.extend(whole.callee().filter(|_| can_be_rewritten));
                whole
            }
        }
    }
}

/// `numbered` holds the index of the item that each `$n` stands for.
fn lower_output(output: &[syntax::OutputItem], numbered: &[usize]) -> Vec<Output> {
    let mut parts = Vec::new();
    for (index, item) in output.iter().enumerate() {
        if index > 0 && item.after_blank {
            parts.push(Output::Gap);
        }
        match (&item.kind, &mut parts[..]) {
            (OutputKind::Placeholder(number), _) => parts.push(Output::Item(numbered[*number])),
            (OutputKind::Text(text), _) if text.is_empty() => {}
            (OutputKind::Text(text), [.., Output::Text(before)]) => before.push_str(text),
            (OutputKind::Text(text), [.., Output::Text(before), Output::Gap]) => {
                before.push(' ');
                before.push_str(text);
                parts.pop();
            }
            (OutputKind::Text(text), _) => parts.push(Output::Text(text.clone())),
        }
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::ir::fixture::lowered;
    use crate::compiler::ir::grammar::Class;

    /// A rule with its groups and repeats in place. `_` is a gap of words and `~` of tokens.
    fn show(grammar: &Grammar, rule: RuleId) -> String {
        let item = |item: &Item| match *item {
            Item::Text(ref text) => text.written.clone(),
            Item::Gap(Gap::Words) => "_".to_owned(),
            Item::Gap(Gap::Tokens) => "~".to_owned(),
            Item::Class(_) => "CLASS".to_owned(),
            Item::Call(callee) if callee == rule => "AGAIN".to_owned(),
            Item::Call(callee) if grammar[callee].kind == RuleKind::Symbol => {
                format!("<{}>", grammar.name(callee))
            }
            Item::Call(callee) => format!("({})", show(grammar, callee)),
        };
        let alternative = |alternative: &Alternative| match &alternative.items[..] {
            [] => "ε".to_owned(),
            items => Vec::from_iter(items.iter().map(item)).join(" "),
        };
        Vec::from_iter(grammar[rule].alternatives.iter().map(alternative)).join(" | ")
    }

    fn ebnf(spacing: &str, body: &str) -> String {
        let (grammar, _) = lowered(&format!("%notation ebnf\n%spacing {spacing}\ns = {body}"));
        show(&grammar, grammar.start)
    }

    #[test]
    fn touching_texts_are_glued_and_gaps_in_a_row_are_one() {
        let body = "'a''b' '' 'c' | ''";
        assert_eq!(ebnf("words", body), "ab _ c | ε");
        assert_eq!(ebnf("tokens", body), "ab ~ c | ε");
        assert_eq!(ebnf("none", body), "abc | ε");
    }

    #[test]
    fn a_repeat_stops_before_it_goes_on_and_has_gaps_only_between_turns() {
        assert_eq!(ebnf("none", "'x'*"), "(ε | x AGAIN)");
        assert_eq!(ebnf("words", "'x'*"), "(ε | x (ε | _ x AGAIN))");
        assert_eq!(ebnf("words", "'x'+"), "(x (ε | _ x AGAIN))");
        assert_eq!(ebnf("words", "'x'?"), "(ε | x)");
        assert_eq!(ebnf("words", "'x'{2,4}"), "(x _ x (ε | _ x (ε | _ x)))");
    }

    #[test]
    fn a_second_rule_adds_its_alternatives_in_order_under_its_own_spacing() {
        let (grammar, _) =
            lowered("<s> ::= a <t> | b\n<t> ::= c\n%spacing none\n<s> ::= a <t> | b");
        assert_eq!(show(&grammar, grammar.start), "a _ <t> | b | a <t> | b");
        assert!(grammar.symbols[0].spacing == Spacing::Words);
    }

    #[test]
    fn a_placeholder_counts_only_items_that_are_not_fixed_text() {
        let (grammar, _) = lowered("<s> ::= a <t> b<t> => $2 x y$1\n<t> ::= c");
        assert_eq!(show(&grammar, grammar.start), "a _ <t> _ b <t>");
        assert!(matches!(
            grammar.rules[0].alternatives[0].output.as_deref().unwrap(),
            [Output::Item(5), Output::Gap, Output::Text(text), Output::Item(2)] if text == "x y"
        ));
    }

    #[test]
    fn keywords_are_the_text_of_rules_with_gaps_that_no_token_reaches() {
        let rules = "<s> ::= a <t>\n<t> ::= b\n%spacing none\n<u> ::= c";
        let folded = |directives: &str| {
            let (grammar, _) = lowered(&format!("{directives}\n{rules}"));
            Vec::from_iter(grammar.symbols.iter().map(|symbol| symbol.has_folded_text))
        };
        assert_eq!(folded("%ignore-case keywords"), [true, true, false]);
        assert_eq!(folded("%ignore-case keywords\n%token <t>"), [true, false, false]);
        assert_eq!(folded("%ignore-case keywords\n%ignore-case"), [true, true, true]);
    }

    #[test]
    fn skips_add_up_and_count_once() {
        let (grammar, _) = lowered("%skip <b>\n%skip <a> <b>\n<s> ::= x y\n<a> ::= !\n<b> ::= ?");
        assert_eq!(grammar.skips, [RuleId(2), RuleId(1)]);
    }

    #[test]
    fn a_class_is_folded_before_it_is_negated_and_generated_as_written() {
        let (grammar, _) = lowered("%notation ebnf\n%spacing none\n%ignore-case\ns = [a] [^a]");
        let [plain, negated] = [&grammar.classes[0], &grammar.classes[1]];
        let matches =
            |class: &Class| ['a', 'A', 'b'].map(|c| characters::contains(&class.matched, c));
        assert_eq!(matches(plain), [true, true, false]);
        assert_eq!(matches(negated), [false, false, true]);
        assert_eq!(String::from_iter(plain.characters()), "a");
        assert_eq!(negated.size(), 95 - 2);
    }
}
