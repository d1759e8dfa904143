//! The shapes that a symbol's nodes can have, for `%typed`: which children there are, and how many.

use super::grammar::{Alternative, Grammar, Item, NameId, RuleId, RuleKind, Spacing};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;

/// A `%hide` symbol that lies deeper in others is taken as one that recurs.
const DEEPEST_HIDDEN: usize = 4;

/// The children with one label, and those without one of the symbol with that name.
#[derive(Clone, Default)]
pub struct Field {
    pub label: Option<NameId>,
    pub symbol: Option<RuleId>,
    /// The symbols that they can have. `None` is text.
    pub targets: IndexSet<Option<RuleId>>,
    pub is_optional: bool,
    pub is_repeated: bool,
}

pub type Fields<'a> = IndexMap<&'a str, Field>;

pub struct Shapes<'a> {
    grammar: &'a Grammar,
    /// The symbols whose nodes have no children, in some place or in all.
    leaves: FxHashSet<RuleId>,
}

/// A child that an item leaves, or a rule whose children stand in its place.
enum Part {
    Child(Option<RuleId>),
    Rule(RuleId),
}

impl<'a> Shapes<'a> {
    pub fn of(grammar: &'a Grammar) -> Self {
        let alternatives = grammar.rules.iter().flat_map(|rule| &rule.alternatives);
        let words = alternatives.filter(|it| it.is_spaced).flat_map(Alternative::callees).filter(
            |callee| grammar.symbols.get(callee.0).is_some_and(|it| it.spacing == Spacing::None),
        );
        let is_leaf = |it: &RuleId| {
            grammar.symbols[it.0].is_leaf || grammar.symbols[it.0].as_written.is_some()
        };
        Shapes { grammar, leaves: grammar.symbol_ids().filter(is_leaf).chain(words).collect() }
    }

    pub fn is_leaf(&self, symbol: RuleId) -> bool {
        self.leaves.contains(&symbol)
    }

    /// Those of a node of `symbol` that has taken one of `alternatives`.
    pub fn fields(&self, symbol: RuleId, alternatives: &[&Alternative]) -> Fields<'a> {
        let open = alternatives.iter().filter(|_| !self.is_leaf(symbol));
        choice(open.map(|it| self.sequence(it, None, &mut Vec::new())))
    }

    /// `path` has the hidden symbols that lead here.
    fn sequence(
        &self,
        alternative: &Alternative,
        outer: Option<NameId>,
        path: &mut Vec<RuleId>,
    ) -> Fields<'a> {
        let mut fields = Fields::new();
        for (part, label) in self.parts(alternative, outer) {
            let more = match part {
                Part::Child(target) => self.child(target, label),
                Part::Rule(rule) => self.rule(rule, label, path),
            };
            for (name, field) in more {
                let known = fields.entry(name);
                let join = |known: &mut Field| {
                    known.add(&field);
                    known.is_optional &= field.is_optional;
                    known.is_repeated = true;
                };
                known.and_modify(join).or_insert(field);
            }
        }
        fields
    }

    fn parts(
        &self,
        alternative: &Alternative,
        outer: Option<NameId>,
    ) -> Vec<(Part, Option<NameId>)> {
        let part = |(index, item): (usize, &Item)| {
            let own = alternative.labels.iter().find(|label| label.item == index);
            let part = match own {
                Some(label) if label.is_on_text => Part::Child(None),
                _ => self.part(item.callee()?)?,
            };
            Some((part, own.map(|label| label.name).or(outer)))
        };
        alternative.items.iter().enumerate().filter_map(part).collect()
    }

    fn part(&self, callee: RuleId) -> Option<Part> {
        let grammar = self.grammar;
        match grammar[callee].kind {
            RuleKind::Symbol if !grammar.symbols[callee.0].is_hidden => {
                Some(Part::Child(Some(callee)))
            }
            RuleKind::Symbol | RuleKind::Group | RuleKind::Turns => {
                (!self.is_leaf(callee)).then_some(Part::Rule(callee))
            }
            RuleKind::Token(_) => self.part(grammar.token(callee)?.symbol?),
            RuleKind::Exclusion(_)
            | RuleKind::Remainder
            | RuleKind::Integers(_)
            | RuleKind::Value => None,
        }
    }

    fn child(&self, target: Option<RuleId>, label: Option<NameId>) -> Fields<'a> {
        let grammar = self.grammar;
        let name = label.map(|it| &grammar.names[it.0][..]).or(target.map(|it| grammar.name(it)));
        let symbol = target.filter(|_| label.is_none());
        let field = Field { label, symbol, targets: [target].into(), ..Field::default() };
        name.map(|name| (name, field)).into_iter().collect()
    }

    fn rule(&self, rule: RuleId, label: Option<NameId>, path: &mut Vec<RuleId>) -> Fields<'a> {
        let own = &self.grammar[rule];
        let has_more_turns = own.kind == RuleKind::Turns
            && own.callees().last().is_some_and(|last| self.grammar[last].point == own.point);
        let is_hidden = own.kind == RuleKind::Symbol;
        if has_more_turns || is_hidden && (path.contains(&rule) || path.len() == DEEPEST_HIDDEN) {
            return self.any_number(rule, label);
        }
        path.extend(is_hidden.then_some(rule));
        let fields = choice(own.alternatives.iter().map(|it| self.sequence(it, label, path)));
        path.pop_if(|_| is_hidden);
        fields
    }

    /// All the children that `rule` can leave, each any number of times.
    fn any_number(&self, rule: RuleId, label: Option<NameId>) -> Fields<'a> {
        let mut found = Vec::new();
        let mut rules = IndexSet::from([(rule, label)]);
        let mut done = 0;
        while let Some(&(rule, outer)) = rules.get_index(done) {
            done += 1;
            for (part, label) in
                self.grammar[rule].alternatives.iter().flat_map(|it| self.parts(it, outer))
            {
                match part {
                    Part::Child(target) => found.push(self.child(target, label)),
                    Part::Rule(rule) => rules.extend([(rule, label)]),
                }
            }
        }
        let mut fields = choice(found.into_iter().chain([Fields::new()]));
        fields.values_mut().for_each(|field| field.is_repeated = true);
        fields
    }
}

impl Field {
    fn add(&mut self, other: &Field) {
        self.label = self.label.or(other.label);
        self.symbol = self.symbol.or(other.symbol);
        self.targets.extend(&other.targets);
        self.is_repeated |= other.is_repeated;
    }
}

fn choice<'a>(alternatives: impl Iterator<Item = Fields<'a>>) -> Fields<'a> {
    let mut fields = Fields::new();
    let mut required = IndexMap::<&str, usize>::new();
    let mut count = 0;
    for alternative in alternatives {
        count += 1;
        for (name, field) in alternative {
            fields.entry(name).or_default().add(&field);
            *required.entry(name).or_default() += usize::from(!field.is_optional);
        }
    }
    fields.iter_mut().for_each(|(name, field)| field.is_optional = required[name] < count);
    fields
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::ir::fixture::lowered;

    fn shape(body: &str) -> String {
        let rules = "a = 'a'\nb = 'b'\n%hide list\nlist = a | list ',' a";
        let (grammar, _) =
            lowered(&format!("%notation ebnf\n%spacing tokens\ns = {body}\n{rules}"));
        let alternatives = Vec::from_iter(&grammar[grammar.start].alternatives);
        let fields = Shapes::of(&grammar).fields(grammar.start, &alternatives);
        let show = |(name, field): (&str, Field)| {
            let targets = field.targets.iter().map(|it| it.map_or("text", |it| grammar.name(it)));
            let count = if field.is_repeated { "*" } else { &"?"[..field.is_optional.into()] };
            format!("{name}:{}{count}", Vec::from_iter(targets).join("|"))
        };
        Vec::from_iter(fields.into_iter().map(show)).join(" ")
    }

    #[test]
    fn a_field_is_one_node_or_optional_or_repeated_as_the_rule_implies() {
        assert_eq!(shape("x:a y:a? z:b+ b"), "x:a y:a? z:b* b:b");
        assert_eq!(shape("(x:a | x:b y:b) a a"), "x:a|b y:b? a:a*");
        assert_eq!(shape("x:a | b"), "x:a? b:b?");
    }

    #[test]
    fn a_label_reaches_through_groups_and_hidden_symbols() {
        assert_eq!(shape("x:(a (',' a)*) y:list"), "x:a* y:a*");
        assert_eq!(shape("x:(a y:b)"), "x:a y:b");
    }

    #[test]
    fn text_gets_a_node_only_from_a_label() {
        assert_eq!(
            shape("'(' x:('+' | '-') y:'!'* z:'~'? w:([0-9]'.')+"),
            "x:text y:text* z:text? w:text"
        );
        assert_eq!(shape("x:(a | 'me')"), "x:a|text");
    }
}
