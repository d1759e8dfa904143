//! A grammar as plain data, which prints itself as a `.bnf` file.

use std::fmt::{self, Display, Formatter};

/// An index into [`Grammar::symbols`]. Symbol 2 is named `s2`.
pub type SymbolId = usize;

pub struct Grammar {
    pub symbols: Vec<Symbol>,
    pub policy: Policy,
    pub ignore_case: bool,
    pub otherwise: Option<&'static str>,
    pub stop: Option<SymbolId>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Policy {
    Random,
    PerSymbol,
    Global,
}

pub struct Symbol {
    pub capitalized: bool,
    pub rules: Vec<Rule>,
}

pub struct Rule {
    pub notation: Notation,
    pub spacing: Spacing,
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
    Text(String),
    /// A blank between two items. Under [`Spacing::None`] it means nothing.
    Blank(Spacing),
    Class(Class),
    Symbol(SymbolId),
    Group(Vec<Alternative>),
    Repeat(Box<Repeat>),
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

    /// The spacing of the gaps around a whole text.
    pub fn margin(&self, symbol: SymbolId) -> Spacing {
        self.symbols[symbol].rules[0].spacing
    }
}

impl Item {
    /// Whether a `$n` can stand for it.
    pub fn is_numbered(&self) -> bool {
        !matches!(self, Item::Text(_) | Item::Blank(_))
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
        if self.ignore_case {
            writeln!(f, "%ignore-case")?;
        }
        for symbol in self.symbol_ids().filter(|&symbol| self.symbols[symbol].capitalized) {
            writeln!(f, "%capitalize <s{symbol}>")?;
        }
        if let Some(text) = self.otherwise {
            writeln!(f, "%otherwise {text:?}")?;
        }
        if let Some(symbol) = self.stop {
            writeln!(f, "%stop <s{symbol}>")?;
        }
        let mut in_force = None;
        for symbol in self.symbol_ids() {
            for Rule { notation, spacing, alternatives } in &self.symbols[symbol].rules {
                if in_force.replace((notation, spacing)) != Some((notation, spacing)) {
                    writeln!(f, "%notation {notation}\n%spacing {spacing}")?;
                }
                writeln!(f, "<s{symbol}> ::= {}", spell_choice(alternatives, *notation))?;
            }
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
        Item::Text(text) => spell_text(text, notation),
        Item::Blank(_) => " ".to_owned(),
        Item::Class(Class { members, .. }) if members.is_empty() => ".".to_owned(),
        Item::Class(Class { negated, members }) => {
            let runs = members.chunk_by(|&low, &high| low as u32 + 1 == high as u32);
            let members = String::from_iter(runs.map(spell_run)).replace('\t', "\\t");
            format!("[{}{members}]", if *negated { "^" } else { "" })
        }
        Item::Symbol(symbol) => format!("<s{symbol}>"),
        Item::Group(alternatives) => format!("({})", spell_choice(alternatives, notation)),
        Item::Repeat(repeat) => spell_repeat(repeat),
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
        (0, None, Item::Text(_)) => format!("{{ {item} }}"),
        (0, None, _) => format!("{item}*"),
        (1, None, _) => format!("{item}+"),
        (min, None, _) => format!("{item}{{{min},}}"),
        (min, Some(max), _) if min == max => format!("{item}{{{min}}}"),
        (min, Some(max), _) => format!("{item}{{{min},{max}}}"),
    }
}
