//! Other people's parsers, building a tree of JSON and counting its nodes.
//!
//! They keep a list as a list. `benches/grammars/minify.bnf` has a left-recursive node for each
//! entry besides, and the peers count those without having to build them.

use pest::Parser;
use std::io::{Error, Result, Write};

#[derive(Default)]
pub struct Counts {
    values: usize,
    objects: usize,
    members: usize,
    arrays: usize,
    numbers: usize,
    strings: usize,
}

impl Counts {
    /// As `bnfkiln parse minify --format counts` does.
    pub fn write(&self, out: &mut impl Write) -> Result<()> {
        let rows = [
            ("value", self.values),
            ("object", self.objects),
            ("members", self.members),
            ("member", self.members),
            ("array", self.arrays),
            // Each value but the root is in an object or in an array.
            ("elements", self.values - self.members - 1),
            ("number", self.numbers),
            ("string", self.strings),
        ];
        let mut used = rows.iter().filter(|(_, count)| *count > 0);
        used.try_for_each(|(name, count)| writeln!(out, "<{name}>\t{count}"))
    }

    fn add(&mut self, value: &Value<'_>) {
        self.values += 1;
        match value {
            Value::Object(members) => {
                self.objects += 1;
                self.members += members.len();
                self.strings += members.len();
                members.iter().for_each(|(_, value)| self.add(value));
            }
            Value::Array(elements) => {
                self.arrays += 1;
                elements.iter().for_each(|value| self.add(value));
            }
            Value::String(_) => self.strings += 1,
            Value::Number(_) => self.numbers += 1,
            Value::Word(_) => {}
        }
    }
}

/// Its leaves borrow their text as it stands, like ours.
#[allow(dead_code)] // Counting does not read that text.
pub enum Value<'a> {
    Object(Vec<(&'a str, Value<'a>)>),
    Array(Vec<Value<'a>>),
    String(&'a str),
    Number(&'a str),
    Word(&'a str),
}

pub fn peg_counts(text: &str) -> Result<Counts> {
    let mut counts = Counts::default();
    counts.add(&std::hint::black_box(tree::json(text).map_err(Error::other)?));
    Ok(counts)
}

peg::parser! {
    grammar tree() for str {
        pub rule json() -> Value<'input> = _ value:value() _ { value }
        rule value() -> Value<'input>
            = "{" _ members:(member() ** ("," _)) "}" { Value::Object(members) }
            / "[" _ elements:(element() ** ("," _)) "]" { Value::Array(elements) }
            / text:string() { Value::String(text) }
            / text:number() { Value::Number(text) }
            / text:$("true" / "false" / "null") { Value::Word(text) }
        rule member() -> (&'input str, Value<'input>)
            = name:string() _ ":" _ value:element() { (name, value) }
        rule element() -> Value<'input> = value:value() _ { value }
        rule number() -> &'input str
            = $("-"? ("0" / ['1'..='9'] digit()*) ("." digit()+)? (['e' | 'E'] ['+' | '-']? digit()+)?)
        rule digit() = ['0'..='9']
        rule string() -> &'input str = $("\"" ([^ '"' | '\\' | '\0'..='\x1f'] / "\\" escape())* "\"")
        rule escape()
            = ['"' | '\\' | '/' | 'b' | 'f' | 'n' | 'r' | 't'] / "u" ['0'..='9' | 'a'..='f' | 'A'..='F']*<4>
        rule _ = quiet!{ [' ' | '\t' | '\n' | '\r']* }
    }
}

#[derive(pest_derive::Parser)]
#[grammar = "peers/json-tree.pest"]
struct PestTree;

pub fn pest_counts(text: &str) -> Result<Counts> {
    let mut counts = Counts::default();
    for pair in PestTree::parse(Rule::json, text).map_err(Error::other)?.flatten() {
        match pair.as_rule() {
            Rule::value => counts.values += 1,
            Rule::object => counts.objects += 1,
            Rule::member => counts.members += 1,
            Rule::array => counts.arrays += 1,
            Rule::number => counts.numbers += 1,
            Rule::string => counts.strings += 1,
            _ => {}
        }
    }
    Ok(counts)
}
