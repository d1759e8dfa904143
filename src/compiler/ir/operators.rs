//! Finds the alternatives that precedence applies to, and the keywords that give them a level.

use super::facts::Facts;
use super::grammar::{Alternative, Grammar, Item, PerRule, RuleId, RuleKind, Spacing, Text};
use super::precedence::{Declared, Level, Place, Precedence};
use crate::compiler::syntax::diagnostic::Diagnostic;
use crate::compiler::syntax::source::Span;
use crate::compiler::syntax::{Fixity, Settings, Warning};
use indexmap::{IndexMap, IndexSet};

/// `symbols` are those that each level names.
pub fn declare(
    settings: &Settings,
    symbols: &[IndexMap<RuleId, Span>],
    grammar: &Grammar,
    diagnostics: &mut Vec<Diagnostic>,
) -> Precedence {
    let mut declared = Vec::new();
    let mut known = IndexSet::new();
    for (index, (level, symbols)) in settings.levels.iter().zip(symbols).enumerate() {
        let mut keywords = IndexMap::<&str, Span>::new();
        keywords.extend(level.keywords.iter().map(|keyword| (&keyword.text[..], keyword.span)));
        for (&symbol, &span) in symbols {
            match keywords_of(grammar, symbol) {
                Some(texts) => keywords.extend(texts.into_iter().map(|text| (text, span))),
                None => {
                    let message = format!("`<{}>` is no choice of keywords", grammar.name(symbol));
                    let error = Diagnostic::error(span, message);
                    diagnostics
                        .push(error.help("quote the first keyword of each of its operators"));
                }
            }
        }
        for (keyword, span) in keywords {
            if !known.insert((keyword, level.fixity == Fixity::Unary)) {
                let error = Diagnostic::error(span, format!("{keyword:?} has a level already"));
                diagnostics.push(error.help("a keyword may have one in `%unary`, and one other"));
            }
            declared.push(Declared {
                keyword: keyword.to_owned(),
                level: Some(Level(index)),
                span,
            });
        }
    }
    let nearest = settings.nearest.iter();
    declared.extend(nearest.map(|it| Declared {
        keyword: it.text.clone(),
        level: None,
        span: it.span,
    }));
    Precedence { fixities: settings.levels.iter().map(|level| level.fixity).collect(), declared }
}

/// The first keyword of each text of `rule`, if it has only fixed texts.
fn keywords_of(grammar: &Grammar, rule: RuleId) -> Option<Vec<&str>> {
    let mut keywords = Vec::new();
    let mut rules = IndexSet::from([rule]);
    let mut done = 0;
    while let Some(&rule) = rules.get_index(done) {
        done += 1;
        for alternative in &grammar[rule].alternatives {
            let is_fixed = |item: &Item| matches!(item, Item::Text(_) | Item::Gap(_));
            match &alternative.items[..] {
                [Item::Call(callee)] => rules.extend([*callee]),
                [Item::Text(text), rest @ ..] if rest.iter().all(is_fixed) => {
                    keywords.push(text.first_word()?)
                }
                _ => return None,
            }
        }
    }
    Some(keywords)
}

/// The level of an alternative whose first keyword is in `text`. In front of an operand, any level
/// will do if `%unary` gives none.
pub fn level_of(precedence: &Precedence, text: &Text, place: Place) -> Option<Level> {
    let declared = precedence.declared.iter().filter(|it| text.starts_with_keyword(&it.keyword));
    let levels = declared.filter_map(|it| it.level);
    let levels = levels.filter(|&level| place == Place::InFront || !precedence.is_unary(level));
    levels.max_by_key(|&level| precedence.is_unary(level))
}

/// The place of its keyword among those that `%nearest` names.
pub fn nearest_of(precedence: &Precedence, text: &Text) -> Option<usize> {
    let is_it = |it: &Declared| it.level.is_none() && text.starts_with_keyword(&it.keyword);
    precedence.declared.iter().position(is_it)
}

/// The ends of an alternative at which its own symbol stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Operands {
    pub left: bool,
    pub right: bool,
}

impl Operands {
    pub fn of(grammar: &Grammar, symbol: RuleId, alternative: &Alternative) -> Option<Operands> {
        fn ends_with(grammar: &Grammar, alternative: &Alternative, symbol: RuleId) -> bool {
            alternative.items.last().and_then(Item::callee).is_some_and(|last| {
                // A group's own groups were made before it.
                let is_group = grammar[last].kind == RuleKind::Group
                    && grammar[last].callees().all(|it| it < last);
                let all =
                    || grammar[last].alternatives.iter().all(|it| ends_with(grammar, it, symbol));
                last == symbol || is_group && all()
            })
        }
        let left = alternative.items.first() == Some(&Item::Call(symbol));
        let right = ends_with(grammar, alternative, symbol);
        (alternative.items.len() > 1 && (left || right)).then_some(Operands { left, right })
    }

    pub fn place(self) -> Place {
        if self.left {
            Place::AfterOperand
        } else {
            Place::InFront
        }
    }
}

/// An alternative with an operand at an end, and each keyword that can be its first.
pub struct Operation<'a> {
    pub symbol: RuleId,
    pub span: Span,
    pub operands: Operands,
    pub keywords: Vec<&'a Text>,
}

pub struct Operators<'a> {
    operations: Vec<Operation<'a>>,
    /// The rules that a parser must look into to see a declared keyword.
    pub is_opened: PerRule<bool>,
    /// The symbols with an operand at an end of some alternative. No keyword is sought in them.
    pub is_operand: PerRule<bool>,
}

impl<'a> Operators<'a> {
    pub fn of(grammar: &'a Grammar, facts: &Facts) -> Operators<'a> {
        let nothing = PerRule::filled(grammar, false);
        let mut found =
            Operators { operations: Vec::new(), is_opened: nothing.clone(), is_operand: nothing };
        if !grammar.precedence.declared.is_empty() {
            found.search(grammar, facts);
        }
        found
    }

    fn search(&mut self, grammar: &'a Grammar, facts: &Facts) {
        let precedence = &grammar.precedence;
        let all = grammar.symbol_ids().flat_map(|symbol| {
            let alternatives = grammar[symbol].alternatives.iter();
            alternatives
                .filter_map(move |it| Some((symbol, it, Operands::of(grammar, symbol, it)?)))
        });
        let all = Vec::from_iter(all);
        all.iter().for_each(|&(symbol, ..)| self.is_operand[symbol] = true);
        let walk = Walk::new(grammar, facts, &self.is_operand);
        let is_declared = |text: &Text| {
            precedence.declared.iter().any(|it| text.starts_with_keyword(&it.keyword))
        };
        let has_text = |rule: RuleId, test: &dyn Fn(&Text) -> bool| {
            grammar[rule].items().any(|item| matches!(item, Item::Text(text) if test(text)))
        };
        let reaches_declared = facts.reaches(|rule| has_text(rule, &is_declared));
        for (symbol, alternative, operands) in all {
            let (keywords, rules) = walk.first_keywords(alternative, operands.left.into());
            rules.into_iter().for_each(|rule| self.is_opened[rule] |= reaches_declared[rule]);
            self.operations.push(Operation { symbol, span: alternative.span, operands, keywords });
        }
        let is_nearest = |text: &Text| nearest_of(precedence, text).is_some();
        for rule in grammar.rule_ids().filter(|&rule| has_text(rule, &is_nearest)) {
            self.is_opened[rule] |= keywords_of(grammar, rule).is_some();
        }
    }

    /// Those to which some keyword gives a level.
    pub fn with_levels(mut self, precedence: &Precedence) -> Vec<Operation<'a>> {
        self.operations.retain(|it| {
            it.keywords.iter().any(|text| level_of(precedence, text, it.operands.place()).is_some())
        });
        self.operations
    }

    pub fn check(&self, grammar: &Grammar, diagnostics: &mut Vec<Diagnostic>) {
        let precedence = &grammar.precedence;
        let level = |operation: &Operation<'_>, text: &Text| {
            level_of(precedence, text, operation.operands.place())
        };
        let is_used = |it: &Declared| {
            let is_it = |text: &Text| text.starts_with_keyword(&it.keyword);
            if it.level.is_none() {
                let mut items = grammar.rules.iter().flat_map(|rule| rule.items());
                return items.any(|item| matches!(item, Item::Text(text) if is_it(text)));
            }
            self.operations.iter().any(|operation| {
                let mut keywords = operation.keywords.iter();
                keywords.any(|text| is_it(text) && level(operation, text) == it.level)
            })
        };
        // A symbol may stand for more keywords than are used.
        for same in precedence.declared.chunk_by(|a, b| a.span == b.span) {
            if !same.iter().any(is_used) {
                diagnostics.push(unused(precedence, &same[0]));
            }
        }
        for of_symbol in self.operations.chunk_by(|a, b| a.symbol == b.symbol) {
            let has_level =
                |it: &Operation<'_>| it.keywords.iter().any(|text| level(it, text).is_some());
            for operation in of_symbol.iter().filter(|_| of_symbol.iter().any(has_level)) {
                let undeclared =
                    operation.keywords.iter().find(|text| level(operation, text).is_none());
                let Some(keyword) = undeclared.and_then(|text| text.first_word()) else { continue };
                let name = grammar.name(operation.symbol);
                let message =
                    format!("{keyword:?} has no level, though other operators of `<{name}>` have");
                let directive = if operation.operands.left { "%left" } else { "%unary" };
                let warning =
                    Diagnostic::warning(Warning::UndeclaredOperator, operation.span, message);
                diagnostics.push(warning.help(format!(
                    "only the order of the alternatives groups it; \
                     add it to a line such as `{directive} {keyword:?}`"
                )));
            }
        }
    }
}

fn unused(precedence: &Precedence, Declared { keyword, level, span }: &Declared) -> Diagnostic {
    let (what, help) = match level {
        None => ("is in no rule", "`%nearest` names a keyword such as `else`"),
        Some(level) if precedence.is_unary(*level) => (
            "stands in front of no operand",
            "it must be the first keyword of an alternative that ends with its own symbol",
        ),
        Some(_) => (
            "is no operator",
            "it must be the first keyword of an alternative with its own symbol at an end",
        ),
    };
    Diagnostic::error(*span, format!("{keyword:?} {what}")).help(help)
}

/// Looks for the keywords that can come first.
struct Walk<'a, 'b> {
    grammar: &'a Grammar,
    is_operand: &'b PerRule<bool>,
    /// Whether a rule has a text without a keyword or an operand.
    is_transparent: PerRule<bool>,
}

impl<'a, 'b> Walk<'a, 'b> {
    fn new(grammar: &'a Grammar, facts: &Facts, is_operand: &'b PerRule<bool>) -> Self {
        let mut walk =
            Walk { grammar, is_operand, is_transparent: PerRule::filled(grammar, false) };
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for rule in facts.callees_first() {
                let passes = |it: &Alternative| it.items.iter().all(|item| walk.passes(it, item));
                if !walk.is_transparent[rule] && grammar[rule].alternatives.iter().any(passes) {
                    walk.is_transparent[rule] = true;
                    has_grown = true;
                }
            }
        }
        walk
    }

    /// The fixed text in a number or a string is no keyword.
    fn is_token(&self, alternative: &Alternative, callee: RuleId) -> bool {
        match self.grammar.symbols.get(callee.0) {
            Some(symbol) if symbol.as_written.is_some() => true,
            Some(symbol) => {
                let is_word = alternative.is_spaced && symbol.spacing == Spacing::None;
                is_word && keywords_of(self.grammar, callee).is_none()
            }
            None => !matches!(self.grammar[callee].kind, RuleKind::Group | RuleKind::Turns),
        }
    }

    fn passes(&self, alternative: &Alternative, item: &Item) -> bool {
        match *item {
            Item::Text(ref text) => text.first_word().is_none(),
            Item::Gap(_) | Item::Class(_) => true,
            Item::Call(callee) => {
                self.is_token(alternative, callee)
                    || !self.is_operand[callee] && self.is_transparent[callee]
            }
        }
    }

    /// Those of `alternative` past so many items, and the rules that lead to them.
    fn first_keywords(
        &self,
        alternative: &'a Alternative,
        past: usize,
    ) -> (Vec<&'a Text>, IndexSet<RuleId>) {
        let mut keywords = Vec::new();
        let mut rules = IndexSet::new();
        let mut due = vec![(alternative, past)];
        while let Some((alternative, past)) = due.pop() {
            let items = &alternative.items[past..];
            let solid = items.iter().position(|item| !self.passes(alternative, item));
            for item in &items[..solid.map_or(items.len(), |index| index + 1)] {
                match *item {
                    Item::Text(ref text) if text.first_word().is_some() => keywords.push(text),
                    Item::Call(callee)
                        if self.is_operand[callee] || self.is_token(alternative, callee) => {}
                    Item::Call(callee) if rules.insert(callee) => {
                        due.extend(self.grammar[callee].alternatives.iter().rev().map(|it| (it, 0)))
                    }
                    _ => {}
                }
            }
        }
        (keywords, rules)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::ir::fixture::lowered;

    fn first_keywords(rules: &str) -> Vec<String> {
        let (grammar, facts) =
            lowered(&format!("%notation ebnf\n%spacing tokens\n%left '+'\n{rules}"));
        let operations = Operators::of(&grammar, &facts).operations;
        let words =
            |it: &Operation<'_>| Vec::from_iter(it.keywords.iter().map(|text| &text[..])).join(" ");
        operations.iter().map(words).collect()
    }

    #[test]
    fn the_first_keyword_may_lie_in_a_group_or_a_symbol_or_past_an_optional_one() {
        let rules = "e = e ('+' | '-') e | e op e | e 'not'? 'in' e | '!' e \
                     | e '?' e ':' e | 'x'\nop = '*' | '/'";
        assert_eq!(first_keywords(rules), ["+ -", "* /", "in not", "!", "?"]);
    }

    #[test]
    fn a_token_and_an_operand_have_no_keyword() {
        let rules = "%token n\ne = e n '+' e | e e | '(' e ')' | n\nn = '-'? [0-9]";
        assert_eq!(first_keywords(rules), ["+", ""]);
    }
}
