//! Which uses of a rule leave a node on the tape, and which can be read as one token.

use super::roles::{self, roles};
use crate::compiler::ir::characters;
use crate::compiler::ir::facts::Facts;
use crate::compiler::ir::operators::Operators;
use crate::compiler::ir::template::{template, Part as Piece};
use crate::compiler::ir::{
    Alternative, ClassId, Grammar, Item, Label, PerRule, Rule, RuleId, RuleKind, Spacing,
};
use crate::compiler::network::automaton::Automaton;
use crate::compiler::network::Network;
use rustc_hash::{FxHashMap, FxHashSet};

/// A choice of so many of ANTLR's tokens is one terminal.
const SMALLEST_SET: usize = 24;

/// Where a part of the output of a record on the tape comes from.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum OutputPart {
    Text(String),
    /// The record's input as typed.
    Typed,
    /// The output of the child that has so many before it.
    Child(u32),
    /// Those of all its children, and whether a gap goes before each.
    Children(bool),
    /// The translation of its input as this symbol, which is a token here.
    Inside(RuleId),
}

/// A part of an output, and whether a gap follows it.
pub type Part = (OutputPart, bool);

pub fn as_typed() -> Vec<Part> {
    vec![(OutputPart::Typed, false)]
}

/// What a node on the tape stands for.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Kind {
    pub role: Role,
    pub output: Vec<Part>,
    /// The labels of the records right below it, with their places as their items.
    pub labels: Vec<Label>,
}

impl Kind {
    pub fn of(role: Role, output: Vec<Part>) -> Kind {
        Kind { role, output, labels: Vec::new() }
    }
}

/// What a node on the tape is in a tree.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    /// Only translation needs it.
    Lifted,
    /// A turn of a repeat that may have no text, and then counts for nothing.
    Turn,
    Symbol {
        symbol: RuleId,
        alternative: usize,
    },
}

/// What a tree shows of one use of a rule.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct View {
    pub is_shown: bool,
    /// Whether the symbols inside it are shown.
    pub is_open: bool,
}

/// The rules that may be tokens.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tokens {
    Regular,
    /// Those that call no other, and the reserved ones.
    Flat,
    None,
    /// Those of `%longest-match`, which may nest.
    Longest,
}

pub struct Nodes<'a> {
    pub grammar: &'a Grammar,
    pub facts: &'a Facts,
    /// The automata of the rules that reach no gap.
    pub gapless: Network,
    pub operators: Operators<'a>,
    pub roles: PerRule<roles::Role>,
    /// Whether a rule without gaps can nest.
    pub nests: PerRule<bool>,
    /// For a class, a group or a repeat: the first that is the same to a parser. One nonterminal
    /// for both has no conflict with itself.
    firsts: FxHashMap<Item, Item>,
    /// Whether a rule is regular, and its output can be told from its text and alternative.
    can_be_token: PerRule<bool>,
    has_shown_callee: PerRule<bool>,
    /// The items that leave one node each, so that outputs and labels can find them by counting.
    counted: FxHashSet<Item>,
}

impl<'a> Nodes<'a> {
    pub fn new(grammar: &'a Grammar, facts: &'a Facts, automata: &PerRule<Automaton>) -> Self {
        let has_gaps = &facts.has_gaps;
        let gapless =
            Network::join(grammar, automata, grammar.rule_ids().filter(|&rule| !has_gaps[rule]));
        let needs_stack = gapless.needs_stack();
        let can_be_token = grammar.rule_ids().map(|rule| {
            let has_own_output =
                |alternative| token_output(grammar, facts, rule, alternative).is_some();
            !has_gaps[rule]
                && !needs_stack[rule]
                && grammar[rule].alternatives.iter().all(has_own_output)
        });
        let is_shown = |rule: RuleId| shown_symbol(grammar, rule).is_some();
        let mut counted = FxHashSet::default();
        for rule in grammar.rule_ids().filter(|&rule| facts.translates[rule]) {
            counted.extend([rule].into_iter().chain(grammar[rule].callees()).map(Item::Call));
            for alternative in &grammar[rule].alternatives {
                for source in template(grammar, facts, rule, alternative) {
                    if let Piece::Typed(item) = source {
                        counted.insert(alternative.items[item].clone());
                    }
                }
            }
        }
        let has_labels =
            |rule: RuleId| grammar[rule].alternatives.iter().any(|it| !it.labels.is_empty());
        for rule in grammar.rule_ids().filter(|&rule| has_labels(rule)) {
            let items = grammar[rule].alternatives.iter().flat_map(|it| before_labels(grammar, it));
            counted.extend(items.cloned().chain([Item::Call(rule)]));
        }
        let mut nodes = Nodes {
            can_be_token: PerRule(can_be_token.collect()),
            has_shown_callee: facts
                .reaches(|rule| has_labels(rule) || grammar[rule].callees().any(is_shown)),
            grammar,
            facts,
            gapless,
            operators: Operators::of(grammar, facts),
            roles: roles(grammar, facts),
            nests: needs_stack,
            firsts: FxHashMap::default(),
            counted,
        };
        nodes.find_equals();
        nodes
    }

    fn find_equals(&mut self) {
        let grammar = self.grammar;
        let mut classes = FxHashMap::default();
        for (index, class) in grammar.classes.iter().enumerate() {
            let item = Item::Class(ClassId(index));
            let key = (Vec::from_iter(characters::ranges(&class.matched)), self.is_counted(&item));
            self.firsts.insert(item.clone(), classes.entry(key).or_insert(item).clone());
        }
        let mut rules = FxHashMap::default();
        let is_part =
            |&rule: &RuleId| matches!(grammar[rule].kind, RuleKind::Group | RuleKind::Turns);
        for rule in grammar.rule_ids().filter(is_part) {
            let call = Item::Call(rule);
            let item = |item: &Item| (*item != call).then(|| self.first_like(item));
            let alternatives = grammar[rule].alternatives.iter();
            let bodies = alternatives
                .map(|it| (it.is_spaced, &it.labels, Vec::from_iter(it.items.iter().map(item))));
            let traits = [
                grammar[rule].kind == RuleKind::Turns,
                grammar.is_lazy(rule),
                self.is_counted(&call),
                self.operators.is_opened[rule],
            ];
            let key = (Vec::from_iter(bodies), traits, self.named_owner(rule));
            self.firsts.insert(call.clone(), rules.entry(key).or_insert(call).clone());
        }
    }

    pub fn first_like(&self, item: &Item) -> Item {
        self.firsts.get(item).unwrap_or(item).clone()
    }

    /// The symbol that `rule` is or is a part of, if explanations call that by name.
    pub fn named_owner(&self, rule: RuleId) -> Option<RuleId> {
        Some(self.grammar[rule].owner).filter(|&owner| self.roles[owner].is_named)
    }

    pub fn root_view(&self, symbol: RuleId) -> View {
        View { is_shown: true, is_open: self.can_open(symbol) }
    }

    /// The view of `callee` where `alternative` uses it, and has the view `around`.
    pub fn view(&self, around: View, alternative: &Alternative, callee: RuleId) -> View {
        let symbol = self.grammar.symbols.get(callee.0);
        let is_word =
            alternative.is_spaced && symbol.is_some_and(|symbol| symbol.spacing == Spacing::None);
        View {
            is_shown: around.is_open && shown_symbol(self.grammar, callee).is_some(),
            is_open: around.is_open && !is_word && self.can_open(callee),
        }
    }

    /// What `-` or `%reserve` leaves is no longer derived by the rules as written.
    fn can_open(&self, rule: RuleId) -> bool {
        self.has_shown_callee[rule]
            && match self.grammar[rule].kind {
                RuleKind::Symbol => {
                    !self.grammar.symbols[rule.0].is_leaf && self.narrowed(rule).is_none()
                }
                RuleKind::Group | RuleKind::Turns => true,
                RuleKind::Exclusion(_)
                | RuleKind::Remainder
                | RuleKind::Integers(_)
                | RuleKind::Token(_)
                | RuleKind::Value => false,
            }
    }

    /// Whether `rule` is a long choice of ANTLR's tokens.
    pub fn is_set(&self, rule: RuleId) -> bool {
        let is_token = |alternative: &Alternative| match alternative.items[..] {
            [Item::Call(only)] => {
                self.grammar.token(only).is_some() && alternative.labels.is_empty()
            }
            _ => false,
        };
        let alternatives = &self.grammar[rule].alternatives;
        alternatives.len() >= SMALLEST_SET
            && !self.facts.translates[rule]
            && alternatives.iter().all(is_token)
    }

    pub fn is_token(&self, rule: RuleId, view: View, tokens: Tokens) -> bool {
        if tokens == Tokens::Longest && self.grammar.antlr.is_some() {
            return self.grammar.token(rule).is_some() || self.is_set(rule);
        }
        let Rule { kind, alternatives, .. } = &self.grammar[rule];
        // As a token, `","?` would be a rival of `","`.
        let is_option = *kind == RuleKind::Turns && alternatives[1].items.len() == 1;
        let can_be = self.can_be_token[rule] && !view.is_open && !is_option;
        let is_flat =
            || self.narrowed(rule).is_some() || self.grammar[rule].callees().next().is_none();
        !self.operators.is_opened[rule]
            && match (tokens, kind) {
                (Tokens::Regular, _) => can_be,
                (Tokens::Flat, _) => can_be && is_flat(),
                (Tokens::None, _) => false,
                (Tokens::Longest, RuleKind::Symbol) => {
                    let is_word = self.grammar.symbols[rule.0].spacing == Spacing::None;
                    !self.facts.has_gaps[rule] && (is_word || self.narrowed(rule).is_some())
                }
                (Tokens::Longest, RuleKind::Group | RuleKind::Turns) => {
                    can_be && !alternatives[0].is_spaced
                }
                (Tokens::Longest, _) => true,
            }
    }

    pub fn is_counted(&self, item: &Item) -> bool {
        self.counted.contains(item)
    }

    /// Whether copying a text of `rule` also copies what gaps took at one of its ends.
    pub fn is_copied_with_gaps(&self, rule: RuleId) -> bool {
        let trim = self.facts.trim(rule);
        self.facts.has_gaps[rule] && !(trim.start && trim.end)
    }

    /// The alternatives as written of a symbol that `%reserve` or `%shortest` has narrowed.
    pub fn narrowed(&self, rule: RuleId) -> Option<&'a [Alternative]> {
        self.grammar.symbols.get(rule.0)?.as_written.as_deref()
    }

    pub fn written(&self, rule: RuleId) -> &'a [Alternative] {
        self.grammar.as_written(rule)
    }

    /// The node that `alternative` of `rule` leaves, if it leaves one.
    pub fn kind(
        &self,
        rule: RuleId,
        is_shown: bool,
        alternative: usize,
        output: Vec<Part>,
    ) -> Option<Kind> {
        let symbol = symbol_of(self.grammar, rule).unwrap_or(rule);
        let role = if is_shown { Role::Symbol { symbol, alternative } } else { Role::Lifted };
        (is_shown || self.is_counted(&Item::Call(rule))).then_some(Kind::of(role, output))
    }

    /// The node of an alternative without the items that are `absent`. It is told as the `nth`.
    pub fn kind_of_variant(
        &self,
        rule: RuleId,
        view: View,
        alternative: &Alternative,
        nth: usize,
        absent: &[usize],
    ) -> Option<Kind> {
        let leaves_record =
            |&index: &usize| self.is_counted(&alternative.items[index]) && !absent.contains(&index);
        let labels = alternative.labels.iter().filter(|it| view.is_open && leaves_record(&it.item));
        let labels =
            labels.map(|&it| Label { item: (0..it.item).filter(leaves_record).count(), ..it });
        let kind = self.kind(rule, view.is_shown, nth, self.output(rule, alternative, absent))?;
        Some(Kind { labels: labels.collect(), ..kind })
    }

    /// As `kind`, where `rule` is a token.
    pub fn token_kind(&self, rule: RuleId, is_shown: bool, alternative: usize) -> Option<Kind> {
        let output = token_output(self.grammar, self.facts, rule, &self.written(rule)[alternative]);
        let inside =
            || vec![(OutputPart::Inside(symbol_of(self.grammar, rule).unwrap_or(rule)), false)];
        self.kind(rule, is_shown, alternative, output.unwrap_or_else(inside))
    }

    /// The output of `alternative`, in terms of the nodes of its items that are not `absent`.
    pub fn output(&self, rule: RuleId, alternative: &Alternative, absent: &[usize]) -> Vec<Part> {
        if !self.facts.translates[rule] {
            return as_typed();
        }
        let mut before = vec![0; alternative.items.len()];
        let mut count = 0;
        for (index, item) in alternative.items.iter().enumerate() {
            before[index] = count;
            count += u32::from(self.is_counted(item) && !absent.contains(&index));
        }
        let nothing = (OutputPart::Text(String::new()), false);
        let of_item = |item| match absent.contains(&item) {
            true => nothing.0.clone(),
            false => OutputPart::Child(before[item]),
        };
        let mut parts = parts(self.grammar, self.facts, rule, alternative, of_item);
        parts.retain(|part| *part != nothing);
        parts
    }
}

/// The labelled items, and those before them that may leave records.
fn before_labels<'a>(
    grammar: &'a Grammar,
    alternative: &'a Alternative,
) -> impl Iterator<Item = &'a Item> {
    let Alternative { items, labels, .. } = alternative;
    let may_leave = |item: &&Item| {
        item.callee().is_some_and(|it| grammar.token(it).is_none_or(|token| token.symbol.is_some()))
    };
    let before = items[..labels.last().map_or(0, |last| last.item)].iter().filter(may_leave);
    before.chain(labels.iter().map(|label| &items[label.item]))
}

/// The symbol that `rule` is, or whose token it reads.
pub fn symbol_of(grammar: &Grammar, rule: RuleId) -> Option<RuleId> {
    match grammar[rule].kind {
        RuleKind::Symbol => Some(rule),
        _ => grammar.token(rule)?.symbol,
    }
}

fn shown_symbol(grammar: &Grammar, rule: RuleId) -> Option<RuleId> {
    symbol_of(grammar, rule).filter(|symbol| !grammar.symbols[symbol.0].is_hidden)
}

/// The template of `alternative`, with each gap joined to what comes before it.
pub fn parts(
    grammar: &Grammar,
    facts: &Facts,
    rule: RuleId,
    alternative: &Alternative,
    of_item: impl Fn(usize) -> OutputPart,
) -> Vec<Part> {
    let mut parts: Vec<Part> = Vec::new();
    for piece in template(grammar, facts, rule, alternative) {
        match (piece, parts.last_mut()) {
            (Piece::Gap, Some(before)) => before.1 = true,
            (Piece::Gap, None) => parts.push(only_gap()),
            (Piece::Text(text), _) => parts.push((OutputPart::Text(text), false)),
            (Piece::Typed(item) | Piece::Translated(item) | Piece::Turn(item), _) => {
                parts.push((of_item(item), false))
            }
        }
    }
    parts
}

pub fn only_gap() -> Part {
    (OutputPart::Text(String::new()), true)
}

/// The output of an alternative without gaps, if that needs no more than its whole text.
fn token_output(
    grammar: &Grammar,
    facts: &Facts,
    rule: RuleId,
    alternative: &Alternative,
) -> Option<Vec<Part>> {
    if alternative.output.is_none() && alternative.callees().all(|callee| !facts.translates[callee])
    {
        return Some(as_typed());
    }
    let is_whole = |item: usize| {
        alternative.items.len() == 1
            && alternative.items[item].callee().is_none_or(|callee| !facts.translates[callee])
    };
    let parts = parts(grammar, facts, rule, alternative, |item| {
        if is_whole(item) {
            OutputPart::Typed
        } else {
            OutputPart::Child(0)
        }
    });
    parts.iter().all(|part| part.0 != OutputPart::Child(0)).then_some(parts)
}
