//! Incitatus: the horse answers each question, as `grammars/incitatus.bnf` translates it.

use bnfkiln::console::{judge, translate};
use bnfkiln::grammars::incitatus::{Matcher, Symbol};

const ABOUT: &str = "Answers each question on standard input as the horse of \"Incitatus\" would.";

fn main() {
    judge("incitatus", env!("CARGO_PKG_VERSION"), ABOUT, |input, output| {
        translate(&mut Matcher::new(), Symbol::START, input, output)
    })
}
