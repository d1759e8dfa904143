//! A grammar with values, and how it is written.

use std::fmt::{self, Display, Formatter};

#[derive(Clone, Copy, PartialEq)]
pub enum Spacing {
    None,
    Tokens,
    Words,
}

/// A label, which is one letter, and a constant.
#[derive(Clone, Copy)]
pub struct End(pub Option<char>, pub i64);

#[derive(Clone)]
pub enum Item {
    Text(&'static str),
    /// One `a` or `b`.
    Letter,
    Rule(usize),
    Group(Vec<Vec<Item>>),
    Repeat(Box<Item>, End, Option<End>),
    Range(End, End),
    /// A capital is a set, and any other letter a label.
    Named(char, Box<Item>),
    Value(char),
    Except(Box<Item>, Vec<Item>),
}

pub struct Rule {
    pub alternatives: Vec<Vec<Item>>,
    pub is_scope: bool,
    pub has_output: bool,
}

pub struct File {
    pub spacing: Spacing,
    pub rules: Vec<Rule>,
    /// The rules that need no label from above.
    pub starts: Vec<usize>,
}

impl Display for End {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            End(None, constant) => write!(f, "{constant}"),
            End(Some(label), 0) => write!(f, "${label}"),
            End(Some(label), constant) => write!(f, "${label}{constant:+}"),
        }
    }
}

fn joined(items: &[Item], between: &str) -> String {
    Vec::from_iter(items.iter().map(Item::to_string)).join(between)
}

impl Display for Item {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Item::Text(text) => write!(f, "{text:?}"),
            Item::Letter => write!(f, "([ab])"),
            Item::Rule(rule) => write!(f, "r{rule}"),
            Item::Group(all) => {
                write!(f, "({})", Vec::from_iter(all.iter().map(|it| joined(it, " "))).join(" | "))
            }
            Item::Repeat(turn, low, None) => write!(f, "({turn}){{{low},}}"),
            Item::Repeat(turn, low, Some(high)) => write!(f, "({turn}){{{low},{high}}}"),
            Item::Range(low, high) => write!(f, "<{low}..{high}>"),
            Item::Named(set, item) if set.is_uppercase() => write!(f, "{set}+:({item})"),
            Item::Named(label, item) => write!(f, "{label}:({item})"),
            Item::Value(name) => write!(f, "${name}"),
            Item::Except(kept, removed) => write!(f, "({kept} - {})", joined(removed, " - ")),
        }
    }
}

impl Display for File {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let spacing = ["none", "tokens", "words"][self.spacing as usize];
        writeln!(f, "%notation ebnf\n%spacing {spacing}\n%start r{}", self.starts[0])?;
        writeln!(f, "%allow spaced-characters dead-alternative")?;
        for (index, rule) in self.rules.iter().enumerate() {
            if rule.is_scope {
                writeln!(f, "%scope r{index}")?;
            }
            for items in &rule.alternatives {
                let has_part = items.iter().any(|item| !matches!(item, Item::Text(_)));
                let output = if rule.has_output && has_part { " => [$1]" } else { "" };
                writeln!(f, "r{index} = {}{output}", joined(items, " "))?;
            }
        }
        Ok(())
    }
}
