//! The step from what pest matched to the syntax tree.

use super::values;
use crate::compiler::syntax::diagnostic::{Diagnostic, Parsed};
use crate::compiler::syntax::modes::{Modes, Standard};
use crate::compiler::syntax::pair::{odd_character, Pair};
use crate::compiler::syntax::source::{Source, Span};
use crate::compiler::syntax::tree::{
    Alternative, Class, Count, Item, ItemKind, Name, Rule, Spacing, DEEPEST, MOST_OPERATORS,
};
use crate::compiler::syntax::vocabulary::Vocabulary;
use pest::RuleType;

/// What a pest rule is to the syntax tree.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Rule,
    /// ABNF's `=/`.
    Adds,
    Choice,
    Sequence,
    /// An operand, less those after it.
    Exclusion,
    /// An operand among its counts.
    Repetition,
    Count,
    Bracket(Option<Count>),
    Terminal,
    /// `…` as an alternative.
    Ellipsis,
    /// Nothing follows a `-`.
    NoException,
    /// The rules below have no gaps.
    Terminals,
    TooDeep,
    Stray,
    Punctuation,
}

pub trait Notation: Sized {
    type Rule: RuleType;
    const STANDARD: Standard;
    const HAS_BLANK_ALTERNATIVES: bool;

    /// The last one marks where they end.
    fn pairs(source: &Source, span: Span) -> (Self, Vec<Pair<'_, Self::Rule>>);
    fn shape(matched: Self::Rule) -> Shape;
    /// At least one item.
    fn terminal(&self, pair: &Pair<'_, Self::Rule>) -> Parsed<Vec<Item>>;
    fn count(pair: &Pair<'_, Self::Rule>) -> Parsed<Count>;
    /// For text that fits nowhere.
    fn advice(stray: &str) -> Option<&'static str>;
}

/// A rule, with the modes that it stands under. Its own `spacing` is not yet set.
pub struct Published {
    pub rule: Rule,
    pub modes: Modes,
    pub standard: Standard,
    /// Whether it says that it adds alternatives to another.
    pub adds: bool,
}

/// The rules between two directives.
pub struct Section {
    pub rules: Vec<Published>,
    pub diagnostics: Vec<Diagnostic>,
    /// Where it ends, and the modes from there on.
    pub end: usize,
    pub modes: Modes,
    /// Whether all of it could be read.
    pub is_whole: bool,
    /// In ANTLR's notation: the grammars that it names, each with the modes to read it in.
    pub includes: Vec<(Name, Modes)>,
    pub vocabulary: Option<Vocabulary>,
}

impl Section {
    pub fn empty(end: usize, modes: Modes) -> Section {
        let (rules, diagnostics, includes) = Default::default();
        Section { rules, diagnostics, end, modes, is_whole: true, includes, vocabulary: None }
    }
}

pub fn read<N: Notation>(source: &Source, span: Span, modes: Modes) -> Section {
    let (notation, mut pairs) = N::pairs(source, span);
    let end = pairs.pop().map_or(span.end, |end| end.span().end);
    let mut section = Section::empty(end, modes);
    for pair in &pairs {
        match N::shape(pair.rule()) {
            Shape::Rule => Converter(&notation).add_rule(pair, &mut section),
            Shape::Terminals => section.modes.set_spacing(Spacing::None),
            _ => section.diagnostics.push(stray::<N>(pair, true)),
        }
    }
    section
}

struct Converter<'a, N>(&'a N);

impl<N: Notation> Converter<'_, N> {
    fn add_rule(&self, pair: &Pair<'_, N::Rule>, section: &mut Section) {
        let parts = Vec::from_iter(pair.parts());
        let find = |shape| parts[1..].iter().find(|part| N::shape(part.rule()) == shape);
        let head = Name { text: parts[0].name(), span: parts[0].span() };
        let body = match (find(Shape::Stray), find(Shape::Choice), find(Shape::Terminal)) {
            (Some(text), ..) => Err(stray::<N>(text, false)),
            (None, Some(choice), _) => self.choice(choice),
            (None, None, prose) => {
                let items = prose.map_or(Ok(Vec::new()), |prose| self.0.terminal(prose));
                items.map(|items| vec![Alternative::of(items, pair.span())])
            }
        };
        let alternatives = body.unwrap_or_else(|error| {
            section.diagnostics.push(error);
            Vec::new()
        });
        let rule = Rule { head, span: pair.span(), spacing: Spacing::None, alternatives };
        let modes = section.modes;
        let adds = find(Shape::Adds).is_some();
        section.rules.push(Published { rule, modes, standard: N::STANDARD, adds });
    }

    fn choice(&self, pair: &Pair<'_, N::Rule>) -> Parsed<Vec<Alternative>> {
        let parts = Vec::from_iter(pair.parts());
        let mut alternatives = Vec::new();
        for part in &parts {
            alternatives.push(self.sequence(part)?);
        }
        for (index, part) in parts.iter().enumerate() {
            if N::shape(part.rule()) == Shape::Ellipsis {
                alternatives[index].items = vec![elided(&alternatives, index)?];
            }
        }
        Ok(alternatives)
    }

    fn sequence(&self, pair: &Pair<'_, N::Rule>) -> Parsed<Alternative> {
        let mut items = Vec::new();
        for part in pair.parts().filter(|part| N::shape(part.rule()) != Shape::Punctuation) {
            items.extend(self.items(&part)?);
        }
        if let Some(class) = items.iter().find_map(empty_class) {
            return Err(values::no_character(class.span));
        }
        if items.is_empty() && !N::HAS_BLANK_ALTERNATIVES {
            let error = Diagnostic::error(pair.span(), "this alternative is blank");
            return Err(error.help("for the empty text, write `\"\"`"));
        }
        Ok(Alternative::of(items, pair.span()))
    }

    /// One, unless it has several names in a row. An operator then takes only the nearest.
    fn items(&self, pair: &Pair<'_, N::Rule>) -> Parsed<Vec<Item>> {
        match N::shape(pair.rule()) {
            Shape::Exclusion => self.exclusion(pair),
            Shape::Repetition => self.repetition(pair),
            Shape::Bracket(count) => {
                let mut parts = pair.parts();
                let span = pair.span();
                let choice = parts.next().map_or(Ok(Vec::new()), |choice| self.choice(&choice))?;
                if parts.next().is_some() {
                    let opener = Span::from(span.start..span.start + 1);
                    return Err(Diagnostic::error(opener, "this bracket is not closed"));
                }
                let group = Item::of(ItemKind::Group(choice), span);
                Ok(vec![match count {
                    Some(count) => Item::of(ItemKind::Repeat(Box::new(group), count), span),
                    None => group,
                }])
            }
            Shape::TooDeep => {
                let opener = Span::from(pair.span().start..pair.span().start + 1);
                Err(Diagnostic::error(
                    opener,
                    format!("brackets nest deeper than the limit of {DEEPEST}"),
                ))
            }
            _ => self.0.terminal(pair),
        }
    }

    fn repetition(&self, pair: &Pair<'_, N::Rule>) -> Parsed<Vec<Item>> {
        let (counts, operands): (Vec<_>, Vec<_>) =
            pair.parts().partition(|part| N::shape(part.rule()) == Shape::Count);
        if let Some(extra) = counts.get(MOST_OPERATORS) {
            let message = format!("more operators in a row than the limit of {MOST_OPERATORS}");
            return Err(Diagnostic::error(extra.span(), message));
        }
        let mut items = self.items(&operands[0])?;
        for count in &counts {
            let is_before = count.span() < operands[0].span();
            let index = if is_before { 0 } else { items.len() - 1 };
            let item = items.remove(index);
            let span =
                if is_before { count.span().to(item.span) } else { item.span.to(count.span()) };
            let count = N::count(count)?;
            let repeated = |item| Item::of(ItemKind::Repeat(item, count), span);
            items.insert(
                index,
                match item.kind {
                    // `2 * a-b` is `2 * a - b`.
                    ItemKind::Exclusion(kept, removed) if is_before => {
                        Item::of(ItemKind::Exclusion(Box::new(repeated(kept)), removed), span)
                    }
                    _ => repeated(Box::new(item)),
                },
            );
        }
        Ok(items)
    }

    fn exclusion(&self, pair: &Pair<'_, N::Rule>) -> Parsed<Vec<Item>> {
        let mut items: Vec<Item> = Vec::new();
        for part in pair.parts() {
            let is_blank = N::shape(part.rule()) == Shape::NoException;
            let mut operand = match is_blank {
                true => vec![Item::of(ItemKind::Text(String::new()), part.span())].into_iter(),
                false => self.items(&part)?.into_iter(),
            };
            if let Some(kept) = items.pop() {
                items.extend(operand.next().map(|removed| without(kept, removed, is_blank)));
            }
            items.extend(operand);
        }
        Ok(items)
    }
}

fn without(kept: Item, removed: Item, is_blank: bool) -> Item {
    let span = kept.span.to(removed.span);
    let kind = match kept.kind {
        _ if empty_class(&removed).is_some() => return kept,
        // `{x}-` is how ISO says "one or more", also of what is not regular.
        ItemKind::Repeat(item, Count::ANY) if is_blank => {
            ItemKind::Repeat(item, Count { needs_text: true, ..Count::SOME })
        }
        ItemKind::Exclusion(item, mut others) => {
            others.push(removed);
            ItemKind::Exclusion(item, others)
        }
        _ => ItemKind::Exclusion(Box::new(kept), vec![removed]),
    };
    Item::of(kind, span)
}

/// One of nothing but surrogates, which can only be taken away.
fn empty_class(item: &Item) -> Option<&Item> {
    match &item.kind {
        ItemKind::Class(class) => {
            (!class.negated && class.members.ranges().is_empty()).then_some(item)
        }
        ItemKind::Repeat(inner, _) | ItemKind::Exclusion(inner, _) => empty_class(inner),
        _ => None,
    }
}

/// The characters that the `…` at `index` stands for, as in `"a" | … | "z"`.
fn elided(alternatives: &[Alternative], index: usize) -> Parsed<Item> {
    let span = alternatives[index].span;
    let character = |index: usize| match &alternatives.get(index)?.items[..] {
        [only] => only.character(),
        _ => None,
    };
    let between = character(index - 1).zip(character(index + 1)).and_then(|(low, high)| {
        let mut inner = low..high;
        let first = inner.nth(1)?;
        Some(Class::between(first, inner.next_back().unwrap_or(first)))
    });
    let fault =
        || Diagnostic::error(span, "this needs a character on each side, with others between them");
    Ok(Item::of(ItemKind::Class(between.ok_or_else(fault)?), span))
}

fn stray<N: Notation>(pair: &Pair<'_, N::Rule>, is_alone: bool) -> Diagnostic {
    let text = pair.text();
    let start = pair.span().start;
    let first = text.chars().next().unwrap_or_default();
    let span = Span::from(start..start + first.len_utf8().min(text.len()));
    let is_closed = text.lines().next().is_some_and(|line| line.matches(first).count() > 1);
    let has_classes = matches!(N::STANDARD, Standard::W3c | Standard::Gbnf);
    let message = match first {
        _ if text.starts_with("/*") && N::STANDARD != Standard::Gbnf => {
            "this comment is not closed".to_owned()
        }
        '(' if text.starts_with("(*") && N::STANDARD == Standard::Iso => {
            format!("this comment is not closed, or nests deeper than the limit of {DEEPEST}")
        }
        _ if is_alone => "this is not a rule, a directive or a comment".to_owned(),
        '"' | '\'' if is_closed => format!("unexpected text in {}", N::STANDARD.title()),
        '"' if N::STANDARD == Standard::Gbnf => "this quote is not closed in its rule".to_owned(),
        '"' => "this quote is not closed on its line".to_owned(),
        '\'' if matches!(N::STANDARD, Standard::W3c | Standard::Iso) => {
            "this quote is not closed on its line".to_owned()
        }
        '[' if has_classes => "this class is empty, or not closed on its line".to_owned(),
        ')' | ']' | '}' => format!("this `{first}` closes nothing"),
        _ => format!("unexpected `{first}` in {}", N::STANDARD.title()),
    };
    let error = odd_character(first, span).unwrap_or_else(|| Diagnostic::error(span, message));
    let form = is_alone.then(|| {
        format!("a rule in {} looks like `{}`", N::STANDARD.title(), N::STANDARD.example())
    });
    let is_quoted =
        is_closed && matches!(N::STANDARD, Standard::W3c | Standard::Iso) && "\"'".contains(first);
    N::advice(text)
        .filter(|_| !is_quoted)
        .map(str::to_owned)
        .or(form)
        .into_iter()
        .fold(error, Diagnostic::help)
}
