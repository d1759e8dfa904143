//! Incitatus: the horse answers each question, as `grammars/incitatus.bnf` translates it.

use bnfkiln::console::{commands::Check, Console};
use bnfkiln::grammars::incitatus::GRAMMAR;

const ABOUT: &str = "Answers each question on standard input as the horse of \"Incitatus\" would.";

fn main() {
    Console::judge("incitatus", ABOUT, |console, input| {
        Check::new(&GRAMMAR, GRAMMAR.start()).translate_lines(console, input)
    })
}
