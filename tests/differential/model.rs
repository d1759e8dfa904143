//! A grammar as plain data, which prints itself as a `.bnf` file.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};

/// An index into [`Grammar::symbols`]. Symbol 2 is named `s2`.
pub type SymbolId = usize;

#[derive(Default)]
pub struct Grammar {
    pub symbols: Vec<Symbol>,
    pub policy: Policy,
    pub folding: Folding,
    /// The bodies of the symbols that `%skip` names. They use no symbol, and no rule uses them.
    pub comments: Vec<Item>,
    /// `%shortest` names them too. Only with a lexer.
    pub has_shortest_comments: bool,
    /// `%longest-match`. Each symbol then has one spacing, those without gaps use no others, and
    /// no fixed text in a rule with gaps has a blank or touches another.
    pub has_lexer: bool,
    /// `%blanks`.
    pub blanks: Option<&'static [char]>,
    /// The levels of precedence, from the loosest, each with its keywords.
    pub levels: Vec<(Fixity, Vec<&'static str>)>,
    pub nearest: Option<&'static str>,
    pub otherwise: Option<&'static str>,
    pub stop: Option<SymbolId>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Fixity {
    Left,
    Right,
    Unary,
}

/// What `%ignore-case` applies to.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Folding {
    #[default]
    Nothing,
    Keywords,
    Everything,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Policy {
    #[default]
    Random,
    PerSymbol,
    Global,
}

#[derive(Default)]
pub struct Symbol {
    pub capitalized: bool,
    /// `%reserve` names it. Each of its texts must be the start of a longer one.
    pub reserved: bool,
    /// `%token` names it.
    pub is_token: bool,
    /// `%leaf` names it.
    pub is_leaf: bool,
    /// `%hide` names it.
    pub is_hidden: bool,
    pub rules: Vec<Rule>,
}

pub struct Rule {
    pub notation: Notation,
    pub spacing: Spacing,
    /// The `%spacing` above it, which a `%token` may have overruled.
    pub written_spacing: Spacing,
    pub alternatives: Vec<Alternative>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Notation {
    Plain,
    Ebnf,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Spacing {
    Words,
    Tokens,
    None,
}

pub struct Alternative {
    pub items: Vec<Item>,
    pub output: Option<Vec<Output>>,
    pub weight: u32,
}

pub enum Item {
    /// Fixed text, and the spacing of its rule.
    Text(String, Spacing),
    /// A blank between two items. Under [`Spacing::None`] it means nothing.
    Blank(Spacing),
    Class(Class),
    Symbol(SymbolId),
    Group(Vec<Alternative>),
    Repeat(Box<Repeat>),
    Exclusion(Box<Exclusion>),
}

/// `kept - removed`. Neither has a gap, a blank, an output, recursion or another exclusion.
pub struct Exclusion {
    pub kept: Item,
    pub removed: Item,
}

/// Negated and with no members, it is `.`.
pub struct Class {
    pub negated: bool,
    /// In code point order.
    pub members: Vec<char>,
}

pub struct Repeat {
    pub item: Item,
    pub min: usize,
    pub max: Option<usize>,
    pub spacing: Spacing,
}

pub enum Output {
    Text(String),
    Gap,
    /// `$n`, counted from 1.
    Placeholder(usize),
}

impl Grammar {
    pub fn symbol_ids(&self) -> std::ops::Range<SymbolId> {
        0..self.symbols.len()
    }

    pub fn alternatives(&self, symbol: SymbolId) -> impl Iterator<Item = &Alternative> + Clone {
        self.symbols[symbol].rules.iter().flat_map(|rule| &rule.alternatives)
    }

    /// Each alternative with the spacing of its rule.
    pub fn spaced_alternatives(
        &self,
        symbol: SymbolId,
    ) -> impl Iterator<Item = (Spacing, &Alternative)> {
        let rules = self.symbols[symbol].rules.iter();
        rules.flat_map(|rule| rule.alternatives.iter().map(|option| (rule.spacing, option)))
    }

    /// The spacing of the gaps around a whole text.
    pub fn margin(&self, symbol: SymbolId) -> Spacing {
        self.symbols[symbol].rules[0].spacing
    }

    /// Whether case is ignored in the fixed text of a rule under `spacing`.
    pub fn folds_text(&self, spacing: Spacing) -> bool {
        self.folds_classes() || self.folding == Folding::Keywords && spacing != Spacing::None
    }

    pub fn folds_classes(&self) -> bool {
        self.folding == Folding::Everything
    }

    /// The items of every rule, at any depth.
    pub fn items(&self) -> Vec<&Item> {
        let alternatives = self.symbol_ids().flat_map(|symbol| self.alternatives(symbol));
        alternatives
            .flat_map(|alternative| &alternative.items)
            .flat_map(Item::with_nested)
            .collect()
    }

    /// The fixed texts of the rules under `words` or `tokens`.
    pub fn keywords(&self) -> Vec<&str> {
        let keywords = self.items().into_iter().filter_map(|item| match item {
            Item::Text(text, Spacing::Words | Spacing::Tokens) => Some(text.as_str()),
            _ => None,
        });
        Vec::from_iter(BTreeSet::from_iter(keywords.filter(|text| !text.is_empty())))
    }

    /// The keywords, classes and symbols without gaps that the rules with gaps use.
    pub fn terminals(&self) -> Vec<&Item> {
        let has_gaps = |&symbol: &SymbolId| self.margin(symbol) != Spacing::None;
        let is_terminal = |item: &&Item| match item {
            Item::Symbol(symbol) => !has_gaps(symbol),
            _ => matches!(item, Item::Text(..) | Item::Class(_)),
        };
        let alternatives = self.symbol_ids().filter(has_gaps).flat_map(|it| self.alternatives(it));
        let items = alternatives.flat_map(|alternative| &alternative.items);
        items.flat_map(Item::with_nested).filter(is_terminal).collect()
    }

    pub fn has_exclusion(&self) -> bool {
        self.items().iter().any(|item| matches!(item, Item::Exclusion(_)))
    }

    pub fn has_reserved(&self) -> bool {
        self.symbols.iter().any(|symbol| symbol.reserved)
    }

    /// Whether the odds, the cyclic order and the alternatives to cover are all specified.
    pub fn has_plain_choices(&self) -> bool {
        !self.has_exclusion() && !self.has_reserved()
    }

    /// Names `symbol` in `%token`, and puts all that it reaches under [`Spacing::None`].
    pub fn declare_token(&mut self, symbol: SymbolId) {
        self.symbols[symbol].is_token = true;
        let mut due = vec![symbol];
        let mut done = BTreeSet::new();
        while let Some(symbol) = due.pop() {
            if done.insert(symbol) {
                for rule in &mut self.symbols[symbol].rules {
                    rule.spacing = Spacing::None;
                    close_gaps(&mut rule.alternatives, &mut due);
                }
            }
        }
    }
}

fn close_gaps(alternatives: &mut [Alternative], used: &mut Vec<SymbolId>) {
    let items = alternatives.iter_mut().flat_map(|alternative| &mut alternative.items);
    items.for_each(|item| item.close_gaps(used));
}

impl Rule {
    pub fn new(notation: Notation, spacing: Spacing, alternatives: Vec<Alternative>) -> Rule {
        Rule { notation, spacing, written_spacing: spacing, alternatives }
    }
}

impl Alternative {
    pub fn of(items: impl IntoIterator<Item = Item>) -> Alternative {
        Alternative { items: Vec::from_iter(items), output: None, weight: 1 }
    }
}

impl Symbol {
    /// One that is just `item`, in EBNF under [`Spacing::None`].
    pub fn lexical(item: Item) -> Symbol {
        let rule = Rule::new(Notation::Ebnf, Spacing::None, vec![Alternative::of([item])]);
        Symbol { rules: vec![rule], ..Symbol::default() }
    }
}

/// Items for rules under [`Spacing::None`].
impl Item {
    pub fn text(text: impl Into<String>) -> Item {
        Item::Text(text.into(), Spacing::None)
    }

    pub fn one_of(members: &str) -> Item {
        Item::Class(Class::of(members, false))
    }

    pub fn none_of(members: &str) -> Item {
        Item::Class(Class::of(members, true))
    }

    pub fn sequence(items: impl IntoIterator<Item = Item>) -> Item {
        Item::Group(vec![Alternative::of(items)])
    }

    pub fn or(self, other: Item) -> Item {
        Item::Group(vec![Alternative::of([self]), Alternative::of([other])])
    }

    pub fn times(self, min: usize, max: Option<usize>) -> Item {
        Item::Repeat(Box::new(Repeat { item: self, min, max, spacing: Spacing::None }))
    }

    pub fn without(self, removed: Item) -> Item {
        Item::Exclusion(Box::new(Exclusion { kept: self, removed }))
    }
}

impl Class {
    fn of(members: &str, negated: bool) -> Class {
        Class { negated, members: Vec::from_iter(BTreeSet::from_iter(members.chars())) }
    }
}

impl Item {
    /// Itself and the items written inside it.
    pub fn with_nested(&self) -> Vec<&Item> {
        let inner = match self {
            Item::Group(options) => options.iter().flat_map(|option| &option.items).collect(),
            Item::Repeat(repeat) => vec![&repeat.item],
            Item::Exclusion(exclusion) => vec![&exclusion.kept, &exclusion.removed],
            _ => Vec::new(),
        };
        [self].into_iter().chain(inner.into_iter().flat_map(Item::with_nested)).collect()
    }

    /// Puts it under [`Spacing::None`], and adds the symbols that it names to `used`.
    fn close_gaps(&mut self, used: &mut Vec<SymbolId>) {
        match self {
            Item::Text(_, spacing) | Item::Blank(spacing) => *spacing = Spacing::None,
            Item::Class(_) => {}
            Item::Symbol(symbol) => used.push(*symbol),
            Item::Group(alternatives) => close_gaps(alternatives, used),
            Item::Repeat(repeat) => {
                repeat.spacing = Spacing::None;
                repeat.item.close_gaps(used);
            }
            Item::Exclusion(exclusion) => {
                exclusion.kept.close_gaps(used);
                exclusion.removed.close_gaps(used);
            }
        }
    }

    /// Whether a `$n` can stand for it.
    pub fn is_numbered(&self) -> bool {
        !matches!(self, Item::Text(..) | Item::Blank(_))
    }
}

impl Repeat {
    /// What stands before the next turn when `taken` turns are done.
    pub fn spacing_after(&self, taken: usize) -> Spacing {
        if taken == 0 {
            Spacing::None
        } else {
            self.spacing
        }
    }
}

impl Display for Grammar {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let policy = match self.policy {
            Policy::Random => "random",
            Policy::PerSymbol => "per-symbol",
            Policy::Global => "global",
        };
        writeln!(f, "%start <s0>\n%choice {policy}")?;
        writeln!(f, "%allow dead-alternative misread-range misspelt-name other-notation")?;
        writeln!(f, "%allow split-keyword split-comment no-precedence dangling-else")?;
        writeln!(f, "%allow greedy-comment skipped-line-end")?;
        match self.folding {
            Folding::Nothing => {}
            Folding::Keywords => writeln!(f, "%ignore-case keywords")?,
            Folding::Everything => writeln!(f, "%ignore-case")?,
        }
        for (id, symbol) in self.symbols.iter().enumerate() {
            let directives = [
                ("capitalize", symbol.capitalized),
                ("reserve", symbol.reserved),
                ("token", symbol.is_token),
                ("leaf", symbol.is_leaf),
                ("hide", symbol.is_hidden),
            ];
            for (directive, _) in directives.iter().filter(|(_, applies)| *applies) {
                writeln!(f, "%{directive} <s{id}>")?;
            }
        }
        if !self.comments.is_empty() {
            let names: String = (0..self.comments.len()).map(|id| format!(" <c{id}>")).collect();
            writeln!(f, "%skip{names}")?;
            if self.has_shortest_comments {
                writeln!(f, "%shortest{names}")?;
            }
        }
        if self.has_lexer {
            writeln!(f, "%longest-match")?;
        }
        if let Some(blanks) = self.blanks {
            writeln!(f, "%blanks {:?}", String::from_iter(blanks))?;
        }
        for (fixity, keywords) in &self.levels {
            let directive = match fixity {
                Fixity::Left => "%left",
                Fixity::Right => "%right",
                Fixity::Unary => "%unary",
            };
            writeln!(f, "{directive} \"{}\"", keywords.join("\" \""))?;
        }
        if let Some(keyword) = self.nearest {
            writeln!(f, "%nearest {keyword:?}")?;
        }
        if let Some(text) = self.otherwise {
            writeln!(f, "%otherwise {text:?}")?;
        }
        if let Some(symbol) = self.stop {
            writeln!(f, "%stop <s{symbol}>")?;
        }
        let mut in_force = None;
        for symbol in self.symbol_ids() {
            for Rule { notation, written_spacing: spacing, alternatives, .. } in
                &self.symbols[symbol].rules
            {
                if in_force.replace((notation, spacing)) != Some((notation, spacing)) {
                    writeln!(f, "%notation {notation}\n%spacing {spacing}")?;
                }
                writeln!(f, "<s{symbol}> ::= {}", spell_choice(alternatives, *notation))?;
            }
        }
        for (index, comment) in self.comments.iter().enumerate() {
            let body = spell_item(comment, Notation::Ebnf);
            writeln!(f, "%notation ebnf\n%spacing none\n<c{index}> ::= {body}")?;
        }
        Ok(())
    }
}

impl Display for Notation {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(match self {
            Notation::Plain => "plain",
            Notation::Ebnf => "ebnf",
        })
    }
}

impl Display for Spacing {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(match self {
            Spacing::Words => "words",
            Spacing::Tokens => "tokens",
            Spacing::None => "none",
        })
    }
}

fn spell_choice(alternatives: &[Alternative], notation: Notation) -> String {
    let spell = |alternative| spell_alternative(alternative, notation);
    alternatives.iter().map(spell).collect::<Vec<_>>().join(" | ")
}

fn spell_alternative(alternative: &Alternative, notation: Notation) -> String {
    let mut text: String =
        alternative.items.iter().map(|item| spell_item(item, notation)).collect();
    if let Some(output) = &alternative.output {
        text += " => ";
        text.extend(output.iter().map(|part| match part {
            Output::Text(text) => spell_text(text, Notation::Plain),
            Output::Gap => " ".to_owned(),
            Output::Placeholder(number) => format!("${number}"),
        }));
    }
    if alternative.weight != 1 {
        text += &format!(" %weight {}", alternative.weight);
    }
    text
}

fn spell_item(item: &Item, notation: Notation) -> String {
    match item {
        Item::Text(text, _) => spell_text(text, notation),
        Item::Blank(_) => " ".to_owned(),
        Item::Class(Class { members, .. }) if members.is_empty() => ".".to_owned(),
        Item::Class(Class { negated, members }) => {
            let runs = members.chunk_by(|&low, &high| low as u32 + 1 == high as u32);
            let members = String::from_iter(runs.map(spell_run));
            let members = members.replace('\t', "\\t").replace('\n', "\\n");
            format!("[{}{members}]", if *negated { "^" } else { "" })
        }
        Item::Symbol(symbol) => format!("<s{symbol}>"),
        Item::Group(alternatives) => format!("({})", spell_choice(alternatives, notation)),
        Item::Repeat(repeat) => spell_repeat(repeat),
        Item::Exclusion(exclusion) => {
            let Exclusion { kept, removed } = &**exclusion;
            format!("({} - {})", spell_item(kept, notation), spell_item(removed, notation))
        }
    }
}

fn spell_run(neighbours: &[char]) -> String {
    match neighbours {
        [low, .., high] => format!("{low}-{high}"),
        _ => String::from_iter(neighbours),
    }
}

fn spell_text(text: &str, notation: Notation) -> String {
    let is_word = !text.is_empty() && text.chars().all(char::is_alphabetic);
    if is_word && notation == Notation::Plain {
        text.to_owned()
    } else {
        format!("{text:?}")
    }
}

fn spell_repeat(repeat: &Repeat) -> String {
    let item = spell_item(&repeat.item, Notation::Ebnf);
    match (repeat.min, repeat.max, &repeat.item) {
        (0, Some(1), Item::Symbol(_)) => format!("[{item}]"),
        (0, Some(1), _) => format!("{item}?"),
        (0, None, Item::Text(..)) => format!("{{ {item} }}"),
        (0, None, _) => format!("{item}*"),
        (1, None, _) => format!("{item}+"),
        (min, None, _) => format!("{item}{{{min},}}"),
        (min, Some(max), _) if min == max => format!("{item}{{{min}}}"),
        (min, Some(max), _) => format!("{item}{{{min},{max}}}"),
    }
}
