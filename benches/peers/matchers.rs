//! Other people's matchers, on the same languages as ours.

use pest::Parser;
use regex_automata::dfa::{dense, Automaton, StartKind};
use regex_automata::{util::syntax, Anchored, Input};

pub fn question_pattern() -> String {
    let number = "(?:one|two|three|four|five|six|seven|eight|nine)";
    format!("what (?:is {number} (?:and|plus)|are {number} and) {number}")
}

pub const ORDER_PATTERN: &str = "(?:one|two|three|a dozen) (?:small|medium|large) \
    (?:tea|coffee|cocoa|lemonade)(?: with (?:milk|sugar|ice|milk and sugar))?";

/// regex-automata's dense DFA for a whole line, where a space in `pattern` is any blanks.
pub fn dense_dfa(pattern: &str) -> impl Fn(&[u8]) -> bool {
    let dfa = dense::Builder::new()
        .syntax(syntax::Config::new().case_insensitive(true).unicode(false))
        .configure(dense::Config::new().start_kind(StartKind::Anchored))
        .build(&format!(r"[\x20\t]*{}[\x20\t]*$", pattern.replace(' ', r"[\x20\t]+")))
        .unwrap();
    move |line| dfa.try_search_fwd(&Input::new(line).anchored(Anchored::Yes)).unwrap().is_some()
}

mod question {
    #[derive(pest_derive::Parser)]
    #[grammar = "peers/question.pest"]
    pub struct Question;
}

mod json {
    #[derive(pest_derive::Parser)]
    #[grammar = "peers/json.pest"]
    pub struct Json;
}

/// These matchers take `&str`, and ours checks UTF-8 as it goes, so they pay for that check.
fn as_text(bytes: &[u8], matches: impl Fn(&str) -> bool) -> bool {
    std::str::from_utf8(bytes).is_ok_and(matches)
}

pub fn pest_question(line: &[u8]) -> bool {
    as_text(line, |line| question::Question::parse(question::Rule::question, line).is_ok())
}

pub fn pest_json(text: &[u8]) -> bool {
    as_text(text, |text| json::Json::parse(json::Rule::json, text).is_ok())
}

pub fn serde_json(text: &[u8]) -> bool {
    as_text(text, |text| serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok())
}

/// `line:column: why`, if `text` is not JSON.
pub fn serde_complaint(text: &str) -> Option<String> {
    let error = serde_json::from_str::<serde::de::IgnoredAny>(text).err()?;
    Some(format!("{}:{}: {error}", error.line(), error.column()))
}

pub fn peg_json(text: &[u8]) -> bool {
    as_text(text, |text| pegs::json(text).is_ok())
}

pub fn peg_lisp(text: &[u8]) -> bool {
    as_text(text, |text| pegs::form(text).is_ok())
}

peg::parser! {
    grammar pegs() for str {
        pub rule json() = ws() value()
        rule value() = ("false" / "null" / "true" / object() / array() / number() / string()) ws()
        rule object() = "{" ws() (member() ("," ws() member())*)? "}"
        rule member() = string() ws() ":" ws() value()
        rule array() = "[" ws() (value() ("," ws() value())*)? "]"
        rule ws() = [' ' | '\t' | '\n' | '\r']*
        rule number() = "-"? ("0" / ['1'..='9'] digit()*) ("." digit()+)? (['e' | 'E'] ['+' | '-']? digit()+)?
        rule digit() = ['0'..='9']
        rule string() = "\"" ([^ '"' | '\\' | '\0'..='\x1f'] / "\\" escape())* "\""
        rule escape() = ['"' | '\\' | '/' | 'b' | 'f' | 'n' | 'r' | 't'] / "u" ['0'..='9' | 'a'..='f' | 'A'..='F']*<4>

        pub rule form() = ['a'..='z']+ / digit()+ / "(" form() (" " form())* ")" / "'" form()
    }
}
